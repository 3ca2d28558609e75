"""What a model is sent, in a form that strict servers accept."""

import asyncio
import importlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import cast

from flows.definition.arguments import Signature
from flows.definition.functions import legal_name
from flows.definition.values import JsonObject
from flows.services.chat.rows import spelled_out, transcript
from flows.services.service import Job
from flows.steps.effects import CallModel, OffersFunctions

_LONGEST_CALL_ID = 40
# Some servers refuse a history with no user in it, and others continue a last message of their own.
_YOUR_TURN = {"role": "user", "text": "(It is your turn to speak.)"}


@dataclass(frozen=True)
class Prompt:
    system: str
    history: list[JsonObject]
    functions: list[Signature]
    can_shorten: bool = False
    """Whether the caller has something shorter to send, should this be too long."""


async def prompt_of(effect: CallModel, job: Job, transcript_share: float = 1) -> Prompt:
    flow = job.flows[effect.version]
    signatures = cast(OffersFunctions, flow.steps[effect.step]).signatures(flow)
    signatures |= {own["name"]: Signature(**own) for own in effect.own_functions}
    rows, own = await job.history(*effect.history) if effect.history else [], effect.messages
    history = await spelled_out([*(await job.history(*effect.summary) if effect.summary else []), *rows], job)
    if effect.as_transcript:
        history = [transcript(history, transcript_share)]
    # What the user has just said is never summarised.
    is_long = len(rows) > 1 or any(row["role"] == "shared" for row in rows)
    if job.conversation and any(item.get("files") for item in [*history, *own]):
        attachments = await asyncio.to_thread(importlib.import_module, f"{__package__}.attachments")
        own = [await attachments.with_documents(item, job) if item.get("files") else item for item in own]
        history, own = await attachments.with_images([*history, *own], job), []
    history = list(paired([*history, *own]))
    if not history or history[-1]["role"] == "assistant":
        history.append(_YOUR_TURN)
    return Prompt(
        effect.system, history, [signatures[name] for name in effect.functions], is_long and not effect.messages
    )


def paired(history: list[JsonObject]) -> Iterator[JsonObject]:
    """Gives each call a usable id, and each result the id of its call. Results are stored in call order."""
    used: set[str] = set()
    spare = (f"call{number:05}" for number in count(1))
    unanswered: list[str] = []
    for item in history:
        if item["role"] == "tool":
            yield item | {"call": unanswered.pop(0)}
        elif item["role"] == "assistant":
            calls = []
            for call in item.get("calls", []):
                call_id = call.get("id", "")
                while not 0 < len(call_id) <= _LONGEST_CALL_ID or call_id in used:
                    call_id = next(spare)
                used.add(call_id)
                unanswered.append(call_id)
                arguments = _replayable(call.get("arguments", ""))
                calls.append(call | {"id": call_id, "name": legal_name(call["name"]), "arguments": arguments})
            yield {"text": ""} | item | {"calls": calls}
        else:
            yield item | {"role": "user"}


def _replayable(arguments: str) -> str:
    """Servers parse earlier calls again, and refuse the request if one is broken."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"
