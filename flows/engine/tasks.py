"""A task waits for a person or an outside system. It is told in events, and belongs to its step until that is left."""

from flows.definition.values import Json
from flows.engine.journal import Journal
from flows.engine.state import Frame, OpenEffect, OpenTask


def open(journal: Journal, frame: Frame, kind: str, **description: Json) -> OpenTask:
    task = OpenTask(journal.new_id("t"), kind)
    journal.emit("task_opened", frame, task=task.id, kind=kind, **description)
    return task


def close(journal: Journal, frame: Frame, status: str, **details: Json) -> None:
    if frame.task:
        journal.emit("task_closed", frame, task=frame.task.id, status=status, **details)
        frame.task = None


def open_check(journal: Journal, frame: Frame, effect: OpenEffect, cause: str) -> None:
    """Nothing waits for this one."""
    step = journal.step_of(frame)
    request = {name: value for name, value in effect.request.items() if value not in (None, "", [], {})}
    title = f"Check whether “{step.label or step.title}” took effect"
    open(journal, frame, "check", title=title, reasons=cause, details=request, effect=effect.id)
