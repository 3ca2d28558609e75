"""Calls a model, with retries, a cap, a timeout and a fallback."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache

import httpx2
import openai

from flows.definition.arguments import Signature
from flows.definition.functions import Parameter, object_schema
from flows.definition.values import Json
from flows.engine.step import StepError
from flows.services.chat import window
from flows.services.chat.completions import Completions
from flows.services.chat.dialect import BrokenStreamError, Dialect
from flows.services.chat.prompt import Prompt, prompt_of
from flows.services.chat.responses import Responses
from flows.services.chat.rows import spelled_out
from flows.services.chat.stream import read_stream
from flows.services.integrations.model import ModelConfig
from flows.services.integrations.store import Slots, find
from flows.services.service import Job, Service
from flows.steps.effects import CallModel, ModelReply

_CONNECT_SECONDS = 10
_LEAST_SHARE = 1 / 32
_SHAPING = {"base_url", "api", "temperature", "max_tokens", "report_usage"}
_TRIAL = Prompt(
    "Answer by calling the function.",
    [{"role": "user", "text": "What is the weather in Oslo?"}],
    [Signature("get_weather", "Get the weather in a city.", object_schema([Parameter(name="city", required=True)]))],
)


class ChatService(Service[CallModel]):
    effect = CallModel
    echoes_secrets = False

    def open(self) -> None:
        self._slots = Slots()
        self.client = lru_cache(maxsize=64)(self._new_client)

    @cached_property
    def _connections(self) -> httpx2.AsyncClient:
        return openai.DefaultAioHttpClient()

    def _new_client(self, base_url: str, key: str) -> openai.AsyncOpenAI:
        # Without a key of its own, the client would send OPENAI_API_KEY to any address.
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        return openai.AsyncOpenAI(
            base_url=base_url, api_key=key or "none", timeout=timeout, http_client=self._connections
        )

    async def perform(self, effect: CallModel, job: Job) -> Json:
        if effect.messages or effect.held:  # no part of the chat, or not yet
            job.stream = lambda words: None
        reply = await (self._read if effect.as_transcript else self._go_on)(effect, job)
        return reply.model_dump(exclude_defaults=True)

    async def _go_on(self, effect: CallModel, job: Job) -> ModelReply:
        try:
            return await self.ask(effect.integration, await prompt_of(effect, job), job)
        except window.TooLongError as error:
            assert effect.history
            rows = await job.history(*effect.history)
            sizes = [window.size_of(await spelled_out([row], job)) for row in rows]
            return ModelReply(summarise_to=effect.history[1] + window.cut(rows, sizes, error.room))

    async def _read(self, effect: CallModel, job: Job, share: float = 1) -> ModelReply:
        """A transcript that is too long loses more and more of its middle."""
        prompt = replace(await prompt_of(effect, job, share), can_shorten=share > _LEAST_SHARE)
        try:
            return (await self.ask(effect.integration, prompt, job)).model_copy(update={"transcript_share": share})
        except window.TooLongError:
            return await self._read(effect, job, share / 2)

    async def ask(self, integration: str, prompt: Prompt, job: Job) -> ModelReply:
        """Goes down the chain of fallbacks until one model replies."""
        failures: dict[str, StepError] = {}
        name: str | None = integration
        while name and name not in failures:
            config = None
            try:
                config = await find(name, ModelConfig, job)
                async with self._slots.take(name, config):
                    return await self._ask(config, prompt, job.stream)
            except StepError as error:
                job.stream(None)
                if isinstance(error, window.TooLongError):
                    raise
                failures[name], name = error, config.fallback if config else None
        first = failures.pop(integration)
        later = "".join(f" So did its fallback `{name}`: {error.message}" for name, error in failures.items())
        raise StepError(first.kind, first.message + later)

    async def test(self, config: ModelConfig) -> str:
        reply = await self._ask(config, _TRIAL, lambda words: None)
        if not any(call.name == _TRIAL.functions[0].name for call in reply.calls):
            said = f" It said: “{reply.text[:200]}”" if reply.text else ""
            raise StepError("model", f"The model answered, but did not call the function that it was offered.{said}")
        return "The model answered, and it calls functions."

    async def _ask(self, config: ModelConfig, prompt: Prompt, show: Callable[[str | None], None]) -> ModelReply:
        window.check(config, prompt)
        try:
            async with asyncio.timeout(config.timeout):
                try:
                    return await self._attempt(config, prompt, show)
                except BrokenStreamError:  # the client retries only until the stream begins
                    show(None)
                    return await self._attempt(config, prompt, show)
        except TimeoutError:
            cause = f"it did not finish within {config.timeout:g} s"
        except BrokenStreamError as error:
            cause = str(error)
        except openai.APIStatusError as error:
            cause = _refusal(error)
        except openai.APIConnectionError:
            cause = f"{config.base_url} cannot be reached"
        window.check_refusal(config, prompt, cause)
        raise StepError("model", f"The model failed: {cause.rstrip('.')}.")

    async def _attempt(self, config: ModelConfig, prompt: Prompt, show: Callable[[str], None]) -> ModelReply:
        dialect = dialect_of(config)
        client = self.client(config.base_url, config.api_key.get_secret_value())
        response = await client.post(dialect.path, body=dialect.body(prompt), cast_to=httpx2.Response, stream=True)
        try:
            if re.search("html|application/json", response.headers.get("content-type", "")):
                raise StepError("model", f"{config.base_url} did not answer with a stream. Check the address.")
            await read_stream(response.aiter_bytes(), dialect, show)
        except httpx2.HTTPError:
            raise BrokenStreamError("the connection broke during the reply") from None
        finally:
            await response.aclose()
        reply = dialect.reply()
        reply.model = config.model
        reply.usage = reply.usage or _estimate(prompt, reply)
        reply.cost = config.cost_of(reply.usage)
        reply.sent_with = config.model_dump(include=_SHAPING, exclude_defaults=True)
        return reply

    async def close(self) -> None:
        if "_connections" in vars(self):
            await self._connections.aclose()


def dialect_of(config: ModelConfig) -> Dialect:
    return Responses(config) if config.api == "responses" else Completions(config)


def _estimate(prompt: Prompt, reply: ModelReply) -> dict[str, int]:
    """Budgets must hold on a server that reports no counts too. A token is about four characters."""
    sent = len(prompt.system) + sum(len(item["text"]) for item in prompt.history) + len(str(prompt.functions))
    written = len(reply.text) + sum(len(call.arguments) for call in reply.calls)
    return {"input_tokens": sent // 4, "output_tokens": written // 4}


def _refusal(error: openai.APIStatusError) -> str:
    reason = str(BrokenStreamError.of(error.body or "no reason was given"))[:500]
    advice = {401: " (check the API key)", 404: " (check the address and the model's name)"}.get(error.status_code, "")
    return f"the provider answered {error.status_code}{advice}: {reason}"
