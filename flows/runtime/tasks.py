"""Keeps the table of tasks in step with a conversation's events."""

from flows.definition.values import JsonObject, dump
from flows.models import Task
from flows.models.job import enqueue
from flows.models.task import assignee_key

_IN_COLUMNS = ("seq", "at", "type", "task", "kind", "status", "assignee", "expires_in", "token")


def follow(conversation: str, events: list[JsonObject], at: float, notify: bool) -> None:
    for event in events:
        if not event["type"].startswith("task_"):
            continue
        id, rest = f"{conversation}-{event['task']}", {k: v for k, v in event.items() if k not in _IN_COLUMNS}
        expires_at = None if event.get("expires_in") is None else at + event["expires_in"]
        if event["type"] == "task_opened":
            Task.objects.create(
                id=id,
                conversation_id=conversation,
                kind=event["kind"],
                assignee=assignee_key(event.get("assignee", "")),
                description=dump(rest),
                token=event.get("token"),
                created_at=at,
                expires_at=expires_at,
            )
            if notify and event["kind"] != "event":
                enqueue("notify", id)
        elif event["type"] == "task_changed":
            Task.objects.filter(id=id).update(expires_at=expires_at)
        else:
            Task.objects.filter(id=id).update(status=event["status"], outcome=dump(rest), closed_at=at)
