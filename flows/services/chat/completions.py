"""Chat Completions, with the liberties that real servers take in their streams."""

import json

from flows.definition.values import Json, JsonObject, as_text, encodable
from flows.services.chat.dialect import BrokenStreamError, Dialect, without_unset
from flows.services.chat.prompt import Prompt
from flows.services.integrations.model import ModelConfig
from flows.steps.effects import ModelCall, ModelReply


class Completions(Dialect):
    path = "/chat/completions"

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self._words: list[str] = []
        self._calls: list[tuple[int | None, ModelCall]] = []
        self._reasoning: JsonObject = {}
        self._usage: JsonObject = {}
        self._cut_off = False

    def body(self, prompt: Prompt) -> JsonObject:
        config = self.config
        # OpenAI's reasoning models refuse the older name, and some other servers ignore the newer.
        is_openai = ".openai." in config.base_url
        return without_unset(
            {
                "model": config.model,
                "messages": [{"role": "system", "content": prompt.system}, *map(self._message, prompt.history)],
                "tools": [
                    {
                        "type": "function",
                        "function": {"name": f.name, "description": f.description, "parameters": f.parameters},
                    }
                    for f in prompt.functions
                ],
                "stream": True,
                "stream_options": {"include_usage": True} if config.report_usage else None,
                "temperature": config.temperature,
                "max_completion_tokens" if is_openai else "max_tokens": config.max_tokens,
            }
        )

    def _message(self, item: JsonObject) -> JsonObject:
        if item["role"] == "tool":
            return {"role": "tool", "tool_call_id": item["call"], "content": item["text"]}
        if not item.get("calls"):
            return {"role": item["role"], "content": self.content_of(item)} | self.replay_of(item)
        calls = [
            {"id": call["id"], "type": "function", "function": {"name": call["name"], "arguments": call["arguments"]}}
            | self.replay_of(call)
            for call in item["calls"]
        ]
        return {"role": "assistant", "content": item["text"] or None, "tool_calls": calls} | self.replay_of(item)

    def parts(self, text: str, images: list[str]) -> list[JsonObject]:
        return [{"type": "text", "text": text}, *({"type": "image_url", "image_url": {"url": url}} for url in images)]

    def feed(self, event: JsonObject) -> str:
        if error := event.get("error"):
            raise BrokenStreamError.of(error)
        self._usage = event.get("usage") or self._usage
        if not event.get("choices"):
            return ""
        choice = event["choices"][0]
        if reason := choice.get("finish_reason"):
            if reason == "error":
                raise BrokenStreamError("the provider ended the reply with an error")
            self.finished, self._cut_off = True, reason in ("length", "content_filter")
        delta = choice.get("delta") or {}
        for fragment in delta.get("tool_calls") or ():
            self._add_to_call(fragment)
        for name in ("reasoning_content", "reasoning"):
            if isinstance(delta.get(name), str):
                self._reasoning[name] = self._reasoning.get(name, "") + delta[name]
        if details := delta.get("reasoning_details"):
            self._reasoning.setdefault("reasoning_details", []).extend(details)
        words = _words(delta.get("content") or delta.get("refusal") or "")
        self._words.append(words)
        return words

    def _add_to_call(self, fragment: JsonObject) -> None:
        function = fragment.get("function") or {}
        index, call_id, name = fragment.get("index"), fragment.get("id") or "", function.get("name") or ""
        arguments = function.get("arguments")
        arguments = "" if arguments is None else as_text(arguments)
        call = self._continued_by(index, call_id, name, arguments)
        if call is None:
            call = ModelCall(name="", arguments="")
            self._calls.append((index, call))
        call.id = call.id or call_id
        call.name += "" if name == call.name else name
        call.arguments += arguments
        if extra := fragment.get("extra_content"):
            call.replay = self.signed({"extra_content": extra})

    def _continued_by(self, index: int | None, call_id: str, name: str, arguments: str) -> ModelCall | None:
        """The call that a fragment belongs to. Neither its index nor its id alone can be trusted."""
        candidates = [call for at, call in reversed(self._calls) if index is None or at == index]
        call = next((c for c in candidates if call_id and c.id == call_id), next(iter(candidates), None))
        if call is None or not (name and call.name):
            return call
        if call_id and call.id and call_id != call.id and (index is None or name != call.name or not _is_open(call)):
            return None
        is_whole = bool(call.arguments.strip()) and not _is_open(call)
        begins_anew = arguments.lstrip().startswith("{") and (is_whole or name != call.name)
        return None if begins_anew or (is_whole and name != call.name) else call

    def reply(self) -> ModelReply:
        calls = [call for _, call in self._calls]
        if calls and self._cut_off:
            calls[-1].cut_off = True
        counts = {
            "input_tokens": self._usage.get("prompt_tokens"),
            "output_tokens": self._usage.get("completion_tokens"),
        }
        return ModelReply(
            text=encodable("".join(self._words)),
            calls=calls,
            replay=self.signed({name: value for name, value in self._reasoning.items() if value}),
            usage=without_unset(counts),
        )


def _is_open(call: ModelCall) -> bool:
    """Whether its arguments have begun and are not yet whole JSON."""
    try:
        json.loads(call.arguments.strip() or "{}")
    except (ValueError, RecursionError):
        return True
    return False


def _words(content: Json) -> str:
    if isinstance(content, list):  # typed parts, among which may be reasoning
        return "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return as_text(content)
