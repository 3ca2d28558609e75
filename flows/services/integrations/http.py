import base64
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from flows.definition.fields import Hint, Settings
from flows.services.integrations.config import NO_SECRET, Address, Config, Secret

if TYPE_CHECKING:
    from flows.services.registry import Services

_NEEDS = {
    "none": (),
    "bearer": ("token",),
    "header": ("name", "value"),
    "query": ("name", "value"),
    "basic": ("username",),
}


def _when(*types: str) -> Hint:
    return Hint(shown_when={"type": list(types)})


class Auth(Settings):
    type: Literal["none", "bearer", "header", "query", "basic"] = "none"
    token: Annotated[Secret, _when("bearer")] = NO_SECRET
    name: Annotated[str, _when("header", "query")] = Field("", examples=["X-API-Key"])
    value: Annotated[Secret, _when("header", "query")] = NO_SECRET
    username: Annotated[str, _when("basic")] = ""
    password: Annotated[Secret, _when("basic")] = NO_SECRET

    @model_validator(mode="after")
    def _check_complete(self) -> Self:
        if missing := [field for field in _NEEDS[self.type] if not getattr(self, field)]:
            raise ValueError(f"{self.type} authentication needs a {' and a '.join(missing)}")
        return self

    @property
    def basic(self) -> str:
        return base64.b64encode(f"{self.username}:{self.password.get_secret_value()}".encode()).decode()

    @property
    def headers(self) -> dict[str, str]:
        return {
            "bearer": {"Authorization": f"Bearer {self.token.get_secret_value()}"},
            "basic": {"Authorization": f"Basic {self.basic}"},
            "header": {self.name: self.value.get_secret_value()},
        }.get(self.type, {})

    @property
    def query(self) -> dict[str, str]:
        return {self.name: self.value.get_secret_value()} if self.type == "query" else {}


class HttpConfig(Config):
    """An HTTP API that handlers call, with its address and credentials."""

    kind = "http"
    label = "HTTP API"

    base_url: Address = Field(title="Address", examples=["https://api.example.com/v1"])
    auth: Auth = Field(Auth(), title="Authentication")

    def masked(self) -> list[str]:
        return [*super().masked(), *([self.auth.basic] if self.auth.type == "basic" else [])]

    async def test(self, services: "Services") -> str:
        return await services.http.test(self)
