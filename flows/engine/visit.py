"""What a step can see and do while the walk is at it."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import takewhile
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from flows.definition import templates
from flows.definition.values import Json, JsonObject
from flows.engine import history, scope, tasks
from flows.engine.history import Range
from flows.engine.state import Call, Error, Frame, Heard, Mock, Strand
from flows.engine.step import StepError
from flows.engine.team import Team

if TYPE_CHECKING:
    from flows.engine.walk import Walk


class Visit:
    def __init__(self, walk: "Walk", strand: Strand, frame: Frame) -> None:
        self._walk, self._journal, self._state = walk, walk.journal, walk.state
        self._strand, self._frame = strand, frame
        self._scope = walk.state.scopes[frame.scope]
        self.flow = walk.journal.flow_of(frame)
        self.version, self.step = self._scope.version, frame.step
        self.memory = frame.memory
        """JSON that the step keeps until it is left."""
        self.own_names: JsonObject = {}
        """What the step's own templates may read besides, during this visit."""

    @property
    def team(self) -> Team:
        return Team(self._walk, self._strand, self._frame)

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
    def _call_in_scope(self) -> Call | None:
        """The call whose `args` this step reads."""
        _, *inner = dict.fromkeys(frame.scope for frame in self._strand.frames or [self._frame])
        return self._strand.call if all(self._state.scopes[name].same_path for name in inner) else None

    @property
    def supervisor(self) -> str:
        """The step that supervises `call`."""
        return self._strand.frames[0].step

    @property
    def reasons(self) -> str:
        """What the agent gave as its reasons for the call that led here."""
        return str(self._strand.frames[0].memory.get("reasons", "")) if self._strand.call else ""

    @property
    def _enclosing(self) -> list[Frame]:
        """The steps of this flow whose branches led here, the outermost first."""
        return [frame for frame in self._strand.frames[:-1] if frame.scope == self._frame.scope]

    @property
    def borrowed(self) -> JsonObject:
        """The names that enclosing steps lend to this path. A change inside one is seen by its lender."""
        return {name: value for frame in self._enclosing for name, value in (frame.lent or {}).items()}

    def take_back(self) -> JsonObject:
        """What this step lent to the branch that has just ended."""
        lent, self._frame.lent = self._frame.lent, None
        return lent or {}

    @property
    def names(self) -> JsonObject:
        return scope.names(self._state, self._frame, self._call_in_scope, self.now) | self.borrowed | self.own_names

    @property
    def code_names(self) -> JsonObject:
        return scope.names(self._state, self._frame, self._call_in_scope, self.now, list_absent=True) | self.borrowed

    @property
    def spent(self) -> tuple[int, float]:
        """The tokens, and the seconds of work, of the whole conversation."""
        return self._state.tokens, self._state.busy_seconds

    def render(self, template: Json) -> Json:
        return templates.render(template, self.names)

    def text(self, template: str) -> str:
        return template if templates.is_literal(template) else templates.render_text(template, self.names)

    def evaluate(self, expression: str) -> Json:
        return templates.evaluate(expression, self.names)

    def is_at_breakpoint(self) -> bool:
        if not (debugging := self._state.debugging):
            return False
        here = [
            point for point in debugging.breakpoints if (point.flow, point.step) == (self.flow.header.key, self.step)
        ]
        try:
            return debugging.stepping or any(not point.when.strip() or self.evaluate(point.when) for point in here)
        except templates.TemplateError as error:
            self.emit("log", level="warning", text=f"The breakpoint's condition failed: {error}.")
            return True

    @property
    def mock(self) -> Mock | None:
        """What stands in for the handler of `call`."""
        return self._state.debugging.mocks.get(self.call.name) if self._state.debugging and self.call else None

    def is_connected(self, exit: str) -> bool:
        return self.flow.steps[self._frame.step].target(exit, self.flow) is not None

    def assign(self, name: str, value: Json) -> None:
        scope.assign(self._state, self._scope, name, value)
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

    def say(self, text: str, quick_replies: Sequence[str] = (), **extras: Json) -> None:
        if text.strip():
            self.show(text, quick_replies=list(quick_replies), **extras)
            self.remember({"role": "assistant", "text": text})

    def show(self, text: str, id: str | None = None, **extras: Json) -> None:
        """Say something without adding it to the history."""
        if text and (not self._strand.call or (self._strand.assignment and self._strand.assignment.talks)):
            extras["sources"], self._state.sources = self._state.sources, []
        if self._strand.call:
            extras["agent"] = extras.get("agent") or self.team.speaker
        self._journal.show(self._frame, "assistant", text, id, **extras)

    def relay(self, text: str, name: str) -> None:
        """Show what an operator wrote."""
        self._journal.show(self._frame, "operator", text, name=name)

    def cite(self, sources: list[JsonObject]) -> None:
        """List these, each with a `title` and a `url`, under the next words that are said outside a handler."""
        if self.team.is_reviewing:  # what a reviewer looks up is no part of any reply
            return
        self._state.sources = [*{source["url"]: source for source in [*self._state.sources, *sources]}.values()]

    def forget_sources(self) -> None:
        self._state.sources = []

    def remember(self, item: JsonObject) -> None:
        self._journal.remember(self._strand, item)

    @property
    def history(self) -> Range:
        """This strand, and the range of its history that holds the latest whole turns."""
        return history.latest(self._strand)

    @property
    def summary(self) -> Range | None:
        """Of what came before `history`."""
        return history.summary(self._strand)

    @property
    def turn_starts(self) -> list[int]:
        """Of the turns in `history`."""
        return sorted({start for start in self._strand.turn_starts if start >= self._strand.summarised})

    def summarise(self, up_to: int, text: str) -> None:
        """From now on the text stands for the history before that row."""
        self._journal.summarise(self._strand, up_to, text)

    def read_unread(self) -> list[Heard]:
        """Take every message that waits."""
        unread, self._state.unread = self._state.unread, []
        for heard in unread:
            self._walk.hear(self._strand, heard)
        return unread

    def take_unread(self) -> Heard | None:
        """Take the first message that waits, and keep it out of the history until `hear`."""
        if not self._state.unread:
            return None
        self._state.message = self._state.unread[0].text
        return self._state.unread.pop(0)

    def hear(self, heard: Heard | None) -> None:
        """None forgets the message that was taken."""
        self._state.message = heard.text if heard else ""
        if heard:
            self._walk.hear(self._strand, heard)

    def open_task(self, kind: str, **description: Json) -> None:
        """`Await` waits for it. It is cancelled if the step is left first."""
        self._frame.task = tasks.open(self._journal, self._frame, kind, **description)

    def update_task(self, **changes: Json) -> None:
        assert self._frame.task
        self.emit("task_changed", task=self._frame.task.id, **changes)

    def close_task(self, status: str, **details: Json) -> None:
        tasks.close(self._journal, self._frame, status, **details)

    def new_id(self, prefix: str) -> str:
        return self._journal.new_id(prefix)

    def start_call(self, call: Call, supervisor: str, **notes: Json) -> None:
        """Have that step supervise the call on a strand of its own, with the notes as memory. `Join` waits for it."""
        self._walk.fork(self._strand, call, supervisor, notes)

    def take_returned(self) -> list[Call]:
        return self._strand.take_returned()

    def is_in_doubt(self, function: str) -> bool:
        """Whether a call of it has had an unknown outcome since the user spoke, here or further out."""
        strand: Strand | None = self._strand
        while strand and function not in strand.since_user.get("in_doubt", []):
            strand = self._state.strands.get(strand.parent or "")
        return strand is not None

    def is_inside(self, step: str) -> bool:
        """Whether a branch of that step led here."""
        return any(frame.step == step for frame in self._enclosing)

    def go_back(self, overseer: Callable[[Frame], bool]) -> bool:
        """Make `Exit(None)` return to the nearest such step that oversees this path. Says whether there is one."""
        found = [frame for frame in self._enclosing if frame.lent is not None and overseer(frame)]
        while found and self._strand.frames[-2] is not found[-1]:
            self._walk.drop(self._strand, -2)
        return bool(found)

    def leave_enclosing(self, step_type: type) -> None:
        """Take the place of a step of this type whose branch led here, unless that would escape an overseer."""
        free = list(takewhile(lambda frame: frame.lent is None, reversed(self._enclosing)))
        depths = [depth for depth, frame in enumerate(free, 1) if isinstance(self.flow.steps[frame.step], step_type)]
        for _ in range(max(depths, default=0)):
            self._walk.drop(self._strand, -2)
