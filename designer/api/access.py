"""Who is asking, and what their role allows."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from designer.models import ApiKey, Role, User

_NO_KEY = "Sign in, or send a valid API key as `Authorization: Bearer KEY`."


def check_role(role: Role | None, needed: Role) -> None:
    if role is None:
        raise NotAuthenticated(_NO_KEY)
    if not role.covers(needed):
        raise PermissionDenied(f"This needs the role {needed.value}, and yours is {role.value}.")


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Role] | None:
        if not (header := request.headers.get("Authorization")):
            return None
        if role := ApiKey.role_of(header):
            return AnonymousUser(), role
        raise AuthenticationFailed(_NO_KEY)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasRole(BasePermission):
    """Any role may read. Changing takes the view's `role_to_change`."""

    def has_permission(self, request: Request, view: Any) -> bool:
        user = request.user
        role = request.auth if isinstance(request.auth, Role) else Role(user.role) if isinstance(user, User) else None
        check_role(role, Role.VIEWER if request.method in SAFE_METHODS else getattr(view, "role_to_change", Role.ADMIN))
        return True
