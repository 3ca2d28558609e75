"""What a step can see and do while the walk is at it."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from flows.definition import templates
from flows.definition.values import Json, JsonObject
from flows.engine import scope
from flows.engine.state import Call, Error, Frame, Heard, Strand
from flows.engine.step import StepError

if TYPE_CHECKING:
    from flows.engine.walk import Walk


class Visit:
    def __init__(self, walk: "Walk", strand: Strand, frame: Frame) -> None:
        self._walk, self._journal, self._state = walk, walk.journal, walk.state
        self._strand, self._frame = strand, frame
        self._scope = walk.state.scopes[frame.scope]
        self.flow = walk.journal.flow_of(frame)
        self.version = self._scope.version
        self.memory = frame.memory
        """JSON that the step keeps until it is left."""

    @property
    def since_user(self) -> JsonObject:
        """JSON that all steps on this strand share, until the user speaks again."""
        return self._strand.since_user

    @property
    def now(self) -> datetime:
        return datetime.fromtimestamp(self._journal.at, ZoneInfo(self._state.timezone or self.flow.header.timezone))

    @property
    def locale(self) -> str:
        return self._state.locale or self.flow.header.locale

    @property
    def output(self) -> Json:
        """The last output on this path."""
        return self._frame.output

    @property
    def call(self) -> Call | None:
        """The function call that this step handles. A subflow does not see its caller's."""
        return self._strand.call if self._strand.frames[0].scope == self._frame.scope else None

    @property
    def caller(self) -> str | None:
        """The step of this flow that waits for `call`."""
        parent = self._strand.parent
        return self._state.strands[parent].frames[-1].step if parent and self.call else None

    @property
    def names(self) -> JsonObject:
        return scope.names(self._state, self._frame, self.call, self.now)

    @property
    def code_names(self) -> JsonObject:
        return scope.names(self._state, self._frame, self.call, self.now, list_absent=True)

    def render(self, template: Json) -> Json:
        return templates.render(template, self.names)

    def text(self, template: str) -> str:
        return templates.render_text(template, self.names)

    def evaluate(self, expression: str) -> Json:
        return templates.evaluate(expression, self.names)

    def is_connected(self, exit: str) -> bool:
        return self.flow.steps[self._frame.step].target(exit, self.flow) is not None

    def assign(self, name: str, value: Json) -> None:
        self._scope.variables[name] = value
        self.emit("variable_set", name=name, value=value)

    def produce(self, output: Json, save_as: str | None = None) -> None:
        self._frame.output = output
        if save_as:
            self.assign(save_as, output)

    def emit(self, type: str, /, **details: Json) -> None:
        self._journal.emit(type, self._frame, **details)

    def report(self, error: StepError) -> None:
        """Put a failure in the turn's reply, while the conversation goes on."""
        self._state.error = Error(error.kind, error.message, self._frame.step)
        self.emit("step_failed", kind=error.kind, message=error.message)

    def say(self, text: str, quick_replies: Sequence[str] = ()) -> None:
        if text.strip():
            self.show(text, quick_replies=list(quick_replies))
            self.remember({"role": "assistant", "text": text})

    def show(self, text: str, id: str | None = None, **extras: Json) -> None:
        """Say something without adding it to the history."""
        if text and not self._strand.call:
            extras["sources"], self._state.sources = self._state.sources, []
        self._journal.show(self._frame, "assistant", text, id, **extras)

    def cite(self, sources: list[JsonObject]) -> None:
        """List these, each with a `title` and a `url`, under the next words that are said outside a handler."""
        self._state.sources = [*{source["url"]: source for source in [*self._state.sources, *sources]}.values()]

    def remember(self, item: JsonObject) -> None:
        self._journal.remember(self._strand, item)

    @property
    def history(self) -> tuple[str, int, int]:
        """This strand, and the range of its history that holds the latest whole turns."""
        return self._strand.id, self._strand.turn_starts[0], self._strand.history_size

    def read_unread(self) -> list[Heard]:
        """Take every message that waits."""
        unread, self._state.unread = self._state.unread, []
        for heard in unread:
            self._walk.hear(self._strand, heard)
        return unread

    def new_call(self, name: str) -> Call:
        return Call(self._journal.new_id("c"), name, {})

    def start_call(self, call: Call, exit: str) -> None:
        """Walk the path from this exit on a strand of its own. `Join` waits for it."""
        self._walk.fork(self._strand, call, exit)

    def take_returned(self) -> list[Call]:
        returned, self._strand.returned = self._strand.returned, []
        return returned

    def is_inside(self, step: str) -> bool:
        """Whether a branch of that step led here."""
        return any((frame.scope, frame.step) == (self._frame.scope, step) for frame in self._strand.frames[:-1])

    def leave_enclosing(self, step_type: type) -> None:
        """Take the place of a step of this type whose branch led here."""
        frames = self._strand.frames
        for index, frame in enumerate(frames[:-1]):
            if frame.scope == self._frame.scope and isinstance(self.flow.steps[frame.step], step_type):
                del frames[index:-1]
                return
