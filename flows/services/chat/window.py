"""Tells when a history has outgrown a model's window, and where to cut it."""

import re
from itertools import accumulate

from flows.definition.values import JsonObject
from flows.engine.step import StepError
from flows.services.chat.prompt import Prompt
from flows.services.integrations.model import ModelConfig

# Providers have no common code for it, only their own words.
_REFUSAL = re.compile(
    r"context[ _](length|window|size|limit)|(prompt|input) is too long|maximum prompt length"
    r"|input tokens? (count|exceed)|reduce the length of the messages",
    re.IGNORECASE,
)
_BYTES_A_TOKEN = 3.5


class TooLongError(StepError):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__("model", "The history is too long for the model.")
        self.room = _room(config)


def _room(config: ModelConfig) -> float:
    """In bytes, with space left for the reply."""
    if not (window := config.context_window):
        return float("inf")
    return (window - min(config.max_tokens or window // 8, window // 2)) * _BYTES_A_TOKEN


def size_of(items: list[JsonObject]) -> int:
    texts = (text for item in items for text in (item.get("text", ""), *map(str, item.get("calls", []))))
    return sum(len(text.encode()) for text in texts)


def check(config: ModelConfig, prompt: Prompt) -> None:
    """Some servers drop the start of a long prompt without a word, so it is measured before it is sent."""
    if prompt.can_shorten and config.context_window:
        room, history = _room(config), size_of(prompt.history)
        # Where the instructions take nearly all of it, no summary would help.
        if history > max(room - len(f"{prompt.system}{prompt.functions}".encode()), room / 4):
            raise TooLongError(config)


def check_refusal(config: ModelConfig, prompt: Prompt, cause: str) -> None:
    if prompt.can_shorten and _REFUSAL.search(cause):
        raise TooLongError(config)


def cut(rows: list[JsonObject], sizes: list[int], room: float) -> int:
    """How many rows to summarise: all but about a third, at the start of a turn if it can be, never at a result."""
    before = [0, *accumulate(sizes)]
    safe = [index for index in range(1, len(rows)) if rows[index]["role"] != "tool"] or [len(rows)]
    readable = [index for index in safe if before[index] <= room * 0.8] or safe[:1]
    enough = [index for index in readable if before[-1] - before[index] <= min(before[-1], room) / 3]
    turns = [index for index in enough if index < len(rows) and rows[index]["role"] == "user"]
    return (turns or enough or readable[-1:])[0]
