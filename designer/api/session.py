from django.contrib import auth
from django.middleware.csrf import get_token
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from designer.accounts import create_first_admin
from designer.api.base import View
from designer.models import Role, User
from flows.definition.problems import InvalidError


class Account(BaseModel):
    username: str
    role: Role


class Session(BaseModel):
    user: Account | None
    needs_setup: bool


class Credentials(BaseModel):
    username: str = Field(min_length=1, max_length=150, pattern="^[^\\x00]*$")
    password: str = Field(min_length=1, max_length=1000)


class FirstAdmin(Credentials):
    token: str


class OpenView(View):
    permission_classes = ()

    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        super().initial(request, *args, **kwargs)
        # DRF checks only those who are signed in, which would let another site sign a visitor in.
        SessionAuthentication().enforce_csrf(request)

    def session(self, user: object) -> Response:
        get_token(self.request)
        account = Account(username=user.username, role=Role(user.role)) if isinstance(user, User) else None
        return Response(Session(user=account, needs_setup=not User.objects.exists()))


class SessionView(OpenView):
    @extend_schema(responses=Session)
    def get(self, request: Request) -> Response:
        return self.session(request.user)

    @extend_schema(request=Credentials, responses=Session)
    def post(self, request: Request) -> Response:
        user = auth.authenticate(request, **self.body(Credentials).model_dump())
        if user is None:
            raise InvalidError("The username or the password is wrong.")
        auth.login(request._request, user)
        return self.session(user)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        auth.logout(request._request)
        return Response(status=204)


class Setup(OpenView):
    @extend_schema(request=FirstAdmin, responses=Session)
    def post(self, request: Request) -> Response:
        user = create_first_admin(**self.body(FirstAdmin).model_dump())
        auth.login(request._request, user)
        return self.session(user)


ROUTES = {"session": SessionView, "setup": Setup}
