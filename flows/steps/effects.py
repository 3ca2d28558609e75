"""The outside work that more than one step type asks for."""

from typing import Protocol

from pydantic import BaseModel

from flows.definition.arguments import Signature
from flows.definition.flow import Flow
from flows.definition.values import JsonObject
from flows.engine.step import Effect, Step


class RunCode(Effect):
    """Gives `{value, printed}`."""

    kind = "code"

    source: str
    names: JsonObject
    timezone: str


class FindFlow(Effect):
    """Gives the version to run."""

    kind = "flow"

    key: str
    pinned_by: int | None = None
    """The version that recorded which one to take. Without it, the latest is taken."""


class KeptPlans(Effect):
    """Keeps a plan that reached this goal or, with none to keep, gives those that reached similar ones."""

    kind = "kept_plans"

    flow: str
    step: str
    goal: str
    keep: JsonObject | None = None


class OffersFunctions(Protocol):
    def signatures(self, flow: Flow[Step]) -> dict[str, Signature]: ...


class CallModel(Effect):
    """Gives a `ModelReply`. History and functions are referred to, so its size does not grow with theirs."""

    kind = "model"

    integration: str
    system: str
    history: tuple[str, int, int] | None = None
    messages: list[JsonObject] = []
    """Sent after the history, for a call that is no part of the chat."""
    version: int
    step: str
    """The step that `OffersFunctions`."""
    functions: list[str]
    held: bool = False
    """Whether its words must not be shown as they come."""


class ModelCall(BaseModel):
    id: str = ""
    name: str
    arguments: str = "{}"
    cut_off: bool = False
    replay: JsonObject = {}


class ModelReply(BaseModel):
    text: str = ""
    calls: list[ModelCall] = []
    replay: JsonObject = {}
    """What the provider wants back with this reply in later requests, such as its reasoning."""
    model: str | None = None
    usage: dict[str, int] = {}
    cost: float | None = None
    sent_with: JsonObject | None = None
    """The integration's settings that shaped the request, so that the trace can show it as it was sent."""
