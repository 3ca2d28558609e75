from dataclasses import dataclass

from django.db import models

from flows.definition.values import Json, dump


@dataclass(frozen=True)
class Actor:
    """Who is doing something: a user, or a key by its name."""

    name: str
    is_key: bool = False


class AuditEntry(models.Model):
    at = models.DateTimeField(auto_now_add=True)
    actor = models.CharField(max_length=150)
    actor_is_key = models.BooleanField()
    action = models.CharField(max_length=50, help_text="Such as `task.approved` or `flow.published`.")
    subject = models.CharField(max_length=150, db_index=True)
    details = models.TextField()


def audit(actor: Actor, action: str, subject: str, **details: Json) -> None:
    """Call it in the transaction of the change."""
    entry = {"actor": actor.name, "actor_is_key": actor.is_key, "action": action, "subject": subject}
    AuditEntry.objects.create(**entry, details=dump(details))
