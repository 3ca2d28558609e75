"""Keeps the table of tasks in step with a conversation's events."""

from flows.definition.values import JsonObject, dump
from flows.models import Task
from flows.models.audit import Actor, audit
from flows.models.job import enqueue
from flows.models.task import assignee_key

_IN_COLUMNS = ("seq", "at", "type", "task", "kind", "status", "assignee", "expires_in", "token")


def _audit_review(task: str, conversation: str, title: str, review: JsonObject) -> None:
    actor = Actor(f"{review['agent'][:140]} (an agent)".replace("\0", ""))
    action = "task.approved" if review["decision"] == "approve" else "task.rejected"
    audit(actor, action, task, title=title, conversation=conversation, comment=review["reasons"])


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
            if notify and event.get("review", {}).get("decided"):
                _audit_review(id, conversation, event["title"], event["review"])
            elif notify and event["kind"] != "event":
                enqueue("notify", id)
        elif event["type"] == "task_changed":
            Task.objects.filter(id=id).update(expires_at=expires_at)
        else:
            Task.objects.filter(id=id).update(status=event["status"], outcome=dump(rest), closed_at=at)
