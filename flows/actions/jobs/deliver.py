"""Tries one delivery. If that fails, the job is put back for later."""

import random
import time
from datetime import UTC, datetime

from django.utils import timezone

from flows.definition.values import load
from flows.engine.step import StepError
from flows.models import Delivery, Integration, database
from flows.runtime.jobs import Claim
from flows.services.integrations.channel import Channel, Notice, UndeliveredError
from flows.services.integrations.store import find
from flows.services.service import Job

_HOUR = 3600
_PAUSES = (5, 60, 300, _HOUR / 2, 2 * _HOUR, 5 * _HOUR, 10 * _HOUR, 24 * _HOUR)


async def _announce(claim: Claim, delivery: Delivery) -> str:
    task, about = delivery.task, load(delivery.task.description)
    opened = datetime.fromtimestamp(task.created_at, UTC)
    notice = Notice(
        delivery.id, opened, task.id, task.kind, about["title"], task.assignee, about["flow"], task.conversation_id
    )
    if not await database.read(Integration.objects.filter(name=delivery.channel).exists):
        raise UndeliveredError("This integration has been deleted.", final=True)
    return await (await find(delivery.channel, Channel, Job())).announce(notice, claim.runtime.services)


def retry_time(error: StepError, tries: int) -> float | None:
    wait, is_final = (error.wait, error.final) if isinstance(error, UndeliveredError) else (0, False)
    if is_final or tries > len(_PAUSES):
        return None
    return time.time() + min(max(wait, _PAUSES[tries - 1] * random.uniform(0.9, 1.1)), _PAUSES[-1])


def _record(claim: Claim, tries: int, status: str, note: str, retry_at: float | None = None) -> None:
    outcome = {"status": status, "note": note.replace("\0", "")[:1000], "retry_at": retry_at}
    if claim.row.exists():
        Delivery.objects.filter(id=claim.subject).update(**outcome, attempts=tries, updated_at=timezone.now())
        if retry_at:
            claim.put_back(retry_at)


async def run(claim: Claim) -> None:
    delivery = await database.read(Delivery.objects.select_related("task").filter(id=claim.subject).first)
    if not delivery or delivery.status not in ("sending", "retrying"):
        return
    if delivery.status == "retrying" and delivery.task.status != "open":
        await database.write(_record, claim, delivery.attempts, "dropped", delivery.note)
        return
    tries = delivery.attempts + 1
    try:
        if claim.hopeless:
            raise UndeliveredError("Sending it broke down again and again. The server's log has more.", final=True)
        note = await _announce(claim, delivery)
    except StepError as error:
        retry_at = retry_time(error, tries)
        await database.write(_record, claim, tries, "retrying" if retry_at else "failed", error.message, retry_at)
    else:
        await database.write(_record, claim, tries, "sent", note)
