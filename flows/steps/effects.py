"""The outside work that more than one step type asks for."""

from typing import Literal, Protocol

from pydantic import BaseModel, Field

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


class Notes(Effect):
    """Reading gives `{notes}`, each with its `topic`, `text`, `kept_for` and `by`. The others give `{ok}`."""

    kind = "notes"

    action: Literal["read", "write", "erase"]
    kept_for: Literal["conversation", "user"]
    """Reading the user's gives the conversation's too."""
    topic: str = ""
    """When empty, every note is erased."""
    text: str = ""
    by: str = ""


class OffersFunctions(Protocol):
    def signatures(self, flow: Flow[Step]) -> dict[str, Signature]: ...


class CallModel(Effect):
    """Gives a `ModelReply`. History and functions are referred to, so its size does not grow with theirs."""

    kind = "model"

    integration: str
    system: str
    history: tuple[str, int, int] | None = None
    summary: tuple[str, int, int] | None = None
    """Of what came before the history."""
    as_transcript: bool = False
    """Whether the history is material to read, in one message, and not a chat to go on with."""
    messages: list[JsonObject] = Field(default_factory=list)
    """Sent after the history, for a call that is no part of the chat."""
    version: int
    step: str
    """The step that `OffersFunctions`."""
    functions: list[str]
    own_functions: list[JsonObject] = Field(default_factory=list)
    """The signatures of those `functions` that the step does not declare."""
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
    summarise_to: int | None = None
    """In place of a reply: the history is too long, and the rows before this one should be summarised."""
    transcript_share: float = 1
    """How much of a transcript fitted."""
