import re
from collections.abc import Iterator
from http.client import responses
from typing import Annotated, Literal

from pydantic import Field, field_validator

from flows.definition.fields import ADVANCED, Hint, KeyValues, SaveAs, Seconds, Template, Value
from flows.definition.flow import Flow
from flows.definition.problems import Problem
from flows.definition.templates import render_given, render_url
from flows.definition.values import Json, as_text
from flows.engine.step import Effect, Exit, Outcome, Step, StepError
from flows.engine.visit import Visit

_WITH_BODY = Hint(shown_when={"method": ["POST", "PUT", "PATCH", "DELETE"]})


class SendRequest(Effect):
    """Gives `{status, body}`."""

    kind = "http"

    method: str
    url: str
    query: list[tuple[str, str]] = []
    headers: dict[str, str] = {}
    body: Json = None
    integration: str | None = None
    timeout: float = 30
    safe_to_repeat: bool = False

    @property
    def repeatable(self) -> bool:
        return self.safe_to_repeat or self.method in ("GET", "HEAD")


class HttpRequest(Step):
    """Calls an HTTP API. Its output has the `status` and the `body` of the response."""

    type = "http_request"
    title = "HTTP request"
    section = "Systems"
    rank = 0
    icon = "world"
    summary = "{method} {url}"
    exits = {"success": "Success", "failure": "Failure"}
    output_fields = ("status", "body")

    integration: Annotated[str | None, Hint(widget="integration", kind="http")] = Field(
        None, description="Holds the API's address and credentials. With one, the URL can be just a path."
    )
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] = "GET"
    url: Template = Field(min_length=1, title="URL", examples=["https://api.example.com/orders/{{ args.id }}"])
    query: KeyValues = Field({}, description="A list repeats its name.")
    body: Annotated[Value, _WITH_BODY] = Field(None, alias="json", title="JSON body")
    save_as: SaveAs = None
    headers: Annotated[KeyValues, ADVANCED] = Field({}, description="Keep secrets in an integration, not here.")
    timeout: Annotated[Seconds, ADVANCED] = Field(30, le=3600)
    safe_to_repeat: Annotated[bool, ADVANCED, _WITH_BODY] = Field(
        False,
        title="Safe to repeat",
        description="Send it again after a crash, with the same Idempotency-Key header. GET and HEAD always are.",
    )

    @field_validator("method", mode="before")
    @classmethod
    def _accept_any_case(cls, method: Json) -> Json:
        return method.upper() if isinstance(method, str) else method

    def check(self, flow: Flow[Step]) -> Iterator[Problem]:
        if not self.integration and not re.match(r"\s*(https?://|\{)", self.url, re.IGNORECASE):
            yield self.error("url", "start the URL with https://, or choose an integration that has the address")

    def enter(self, visit: Visit) -> Outcome:
        names = visit.names
        query = render_given(self.query, names)
        headers = render_given(self.headers, names)
        return SendRequest(
            method=self.method,
            url=render_url(self.url, names),
            query=[
                (name, as_text(item))
                for name, value in query.items()
                for item in (value if isinstance(value, list) else [value])
                if item is not None
            ],
            headers={name: as_text(value) for name, value in headers.items() if value is not None},
            body=render_given(self.body, names),
            integration=self.integration,
            timeout=self.timeout,
            safe_to_repeat=self.safe_to_repeat,
        )

    def finish(self, visit: Visit, value: Json) -> Outcome:
        visit.produce(value, self.save_as)
        if not 200 <= (status := value["status"]) < 300:
            answer = f"{status} {responses.get(status, '')}".strip()
            raise StepError("http_status", f"The server answered {answer}: {as_text(value['body'])[:1000]}", value)
        return Exit("success")
