"""Sends the requests of HTTP steps."""

import asyncio
import re
from dataclasses import replace
from urllib.parse import quote, urlencode, urlsplit

from aiohttp import web
from yarl import URL

from flows.definition.values import Json, dump, parse
from flows.engine.step import UNKNOWN_OUTCOME, StepError
from flows.services.integrations.http import HttpConfig
from flows.services.integrations.store import Slots, find
from flows.services.outbound import NoAnswerError, Outbound, Request, Response, same_origin
from flows.services.sample_restaurant import SAMPLE_URL, start_sample
from flows.services.service import Job, Service
from flows.steps.http_request import SendRequest

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_URL_SYNTAX = "%/?:@!$&'()*+,;=[]"


class HttpService(Service[SendRequest]):
    effect = SendRequest

    def open(self) -> None:
        self.outbound, self._slots = Outbound(), Slots()
        self._sample: asyncio.Task[web.AppRunner] | None = None

    async def perform(self, effect: SendRequest, job: Job) -> Json:
        if not effect.integration:
            return await self._send(effect, None, job)
        config = await find(effect.integration, HttpConfig, job)
        async with self._slots.take(effect.integration, config):
            return await self._send(effect, config, job)

    async def test(self, config: HttpConfig) -> str:
        status = (await self._send(SendRequest(method="GET", url=""), config, Job()))["status"]
        if status in (401, 403):
            raise StepError("http_status", f"The server refused the credentials with {status}.")
        if status >= 500:
            raise StepError("http_status", f"The server was reached, but it failed with {status}.")
        return f"The server answered a GET of its address with {status}."

    async def _send(self, effect: SendRequest, config: HttpConfig | None, job: Job) -> Json:
        request = _build(effect, config, job.key)
        if config and config.base_url == SAMPLE_URL:
            self._sample = self._sample or asyncio.create_task(start_sample())
            host, port = (await asyncio.shield(self._sample)).addresses[0]
            request = replace(request, url=request.url.with_host(host).with_port(port), trusted=True)
        try:
            response = await self.outbound.send(request, min(effect.timeout, config.timeout if config else 3600))
        except NoAnswerError as error:
            if effect.repeatable:
                raise
            raise StepError(UNKNOWN_OUTCOME, f"{error.message} The request may have taken effect.") from None
        return {"status": response.status, "body": _body(response)}

    async def close(self) -> None:
        await self.outbound.close()
        if self._sample:
            await (await self._sample).cleanup()


def _build(effect: SendRequest, config: HttpConfig | None, key: str) -> Request:
    address, query, headers = effect.url, effect.query, effect.headers
    if config and not re.match(r"https?://", address, re.IGNORECASE):
        address = f"{config.base_url.rstrip('/')}/{address.lstrip('/')}" if address else config.base_url
    if config:
        if not same_origin(_url(address, []), URL(config.base_url)):
            raise StepError("bad_url", f"The URL is not on {config.base_url}, the address of its integration.")
        query, headers = [*query, *config.auth.query.items()], headers | config.auth.headers
    if effect.method not in ("GET", "HEAD") and "idempotency-key" not in map(str.lower, headers):
        headers = headers | {"Idempotency-Key": key}
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name) or re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value):
            raise StepError("bad_header", f"The header {name!r} has a line break or another illegal character.")
    if effect.body is None:
        return Request(effect.method, _url(address, query), headers)
    return Request(effect.method, _url(address, query), headers, dump(effect.body).encode(), "application/json")


def _url(address: str, query: list[tuple[str, str]]) -> URL:
    """Keeps every percent escape as it is, which yarl by default would not."""
    try:
        parts = urlsplit(address)
        origin = URL(f"{parts.scheme}://{parts.netloc}")
    except ValueError as error:
        raise StepError("bad_url", f"The URL is not valid: {error}.") from None
    whole_query = "&".join(filter(None, [quote(parts.query, _URL_SYNTAX), urlencode(query, quote_via=quote)]))
    return URL(f"{origin}{quote(parts.path, _URL_SYNTAX)}{'?' if whole_query else ''}{whole_query}", encoded=True)


def _body(response: Response) -> Json:
    """JSON where it is JSON, and otherwise text."""
    text = response.text
    try:
        return parse(text) if "json" in response.content_type or text.lstrip()[:1] in ("{", "[") else text
    except ValueError:
        return text
