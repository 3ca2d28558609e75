import hashlib
import secrets
from dataclasses import dataclass
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from flows.models.audit import Actor
from flows.models.database import rows


class Role(models.TextChoices):
    """Each may do all that the ones before it may."""

    VIEWER = "viewer"
    OPERATOR = "operator"
    AUTHOR = "author"
    ADMIN = "admin"

    def covers(self, needed: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(needed)


class User(AbstractBaseUser):
    USERNAME_FIELD = "username"

    username = models.CharField(max_length=150, unique=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.VIEWER)
    groups = models.JSONField(default=list, help_text="Names that tasks can be assigned to.")

    objects: ClassVar[BaseUserManager[Any]] = BaseUserManager()


class ApiKey(models.Model):
    name = models.CharField(max_length=100)
    role = models.CharField(max_length=10, choices=Role)
    digest = models.CharField(max_length=64, unique=True, help_text="The key itself is shown once and not kept.")
    created_at = models.DateTimeField(auto_now_add=True)

    @classmethod
    def issue(cls, name: str, role: Role) -> str:
        key = f"pb_{secrets.token_urlsafe(32)}"
        cls.objects.create(name=name, role=role, digest=_digest(key))
        return key

    @staticmethod
    def caller(authorization: str) -> "Caller | None":
        """The holder of the key in an Authorization header."""
        scheme, _, key = authorization.partition(" ")
        found = scheme.lower() == "bearer" and rows(
            "SELECT name, role FROM designer_apikey WHERE digest = %s", _digest(key.strip())
        )
        return Caller(Actor(found[0][0], is_key=True), Role(found[0][1])) if found else None


@dataclass(frozen=True)
class Caller:
    """A user who is signed in, or a key."""

    actor: Actor
    role: Role
    groups: tuple[str, ...] = ()

    @staticmethod
    def of(user: object) -> "Caller | None":
        return Caller(Actor(user.username), Role(user.role), tuple(user.groups)) if isinstance(user, User) else None


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
