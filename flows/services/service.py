"""What a service is, and what it is given with each effect."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from flows.definition.bindings import Bindings
from flows.definition.flow import Flow
from flows.definition.values import Json, JsonObject
from flows.engine.step import Effect, Step

if TYPE_CHECKING:
    from flows.services.registry import Services

E = TypeVar("E", bound=Effect)


async def _no_history(strand: str, start: int, end: int) -> list[JsonObject]:
    return []


@dataclass
class Job:
    """One effect being performed. The defaults suit a trial outside any conversation."""

    key: str = ""
    """The same on every repeat of this effect, and on no other."""
    conversation: str | None = None
    preview: bool = True
    flows: dict[int, Flow[Step]] = field(default_factory=dict)
    history: Callable[[str, int, int], Awaitable[list[JsonObject]]] = _no_history
    stream: Callable[[str | None], None] = lambda text: None
    """Shows words as they come. None takes them all back."""
    secrets: list[str] = field(default_factory=list)
    """Masked in whatever the service gives back."""
    environment: str = ""
    bindings: Bindings = field(default_factory=Bindings)
    """The conversation's. They are applied before a service is handed the effect."""


class Service(Generic[E]):
    """One instance serves a whole process, on its event loop."""

    effect: type[E]
    echoes_secrets: ClassVar[bool] = True
    """Whether a result can hold a secret. An error always can."""

    def __init__(self, services: "Services") -> None:
        self.services = services
        self.open()

    def open(self) -> None:
        """Set up what `close` takes down."""

    async def perform(self, effect: E, job: Job) -> Json:
        """The effect's result. Raises StepError."""
        raise NotImplementedError

    def on_stop(self, conversation: str) -> None:
        """The user has stopped its steps: let go of what they held between two effects."""

    async def close(self) -> None:
        pass
