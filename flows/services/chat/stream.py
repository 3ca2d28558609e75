"""Reads server-sent events. All that one network read holds is handled at once, as plain JSON."""

import json
from collections.abc import AsyncIterator, Callable

from flows.definition.values import encodable
from flows.services.chat.dialect import BrokenStreamError, Dialect


async def read_stream(chunks: AsyncIterator[bytes], dialect: Dialect, show: Callable[[str], None]) -> None:
    rest, data = b"", list[bytes]()
    async for chunk in _with_last_line(chunks):
        *lines, rest = (rest + chunk).split(b"\n")
        words = []
        for line in lines:
            if line.startswith(b"data:"):
                data.append(line[5:])
            elif data and not line.strip():
                words.append(_dispatch(b"\n".join(data), dialect))
                data = []
        if text := "".join(words):
            show(encodable(text))
    if not dialect.finished:
        raise BrokenStreamError("the stream ended before the reply was complete")


async def _with_last_line(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    async for chunk in chunks:
        yield chunk
    yield b"\n\n"


def _dispatch(data: bytes, dialect: Dialect) -> str:
    if data.strip() in (b"[DONE]", b""):
        dialect.finished |= bool(data.strip())
        return ""
    try:
        return dialect.feed(json.loads(data.decode()))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BrokenStreamError(
            f"the stream holds something unexpected: {data[:200].decode(errors='replace')}"
        ) from None
