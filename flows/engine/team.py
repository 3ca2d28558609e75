"""Work that one agent gives another. It is a call like any other, on a strand and with a history of its own."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from flows.definition.fields import Sees
from flows.definition.values import Json, JsonObject
from flows.engine import history
from flows.engine.state import Assignment, Call, Frame, State, Strand
from flows.engine.step import HandBack, Join, Step, StepError

if TYPE_CHECKING:
    from flows.engine.walk import Walk


def upwards(state: State, strand: Strand) -> Iterator[Strand]:
    """The strand, and those that wait for it."""
    yield strand
    if strand.parent:
        yield from upwards(state, state.strands[strand.parent])


def transfers(state: State) -> list[Strand]:
    """Each is inside the one before it, and the last has the conversation."""
    return [strand for strand in state.strands.values() if strand.assignment and strand.assignment.talks]


class Team:
    def __init__(self, walk: "Walk", strand: Strand, frame: Frame) -> None:
        self._walk, self._state, self._strand, self._frame = walk, walk.state, strand, frame
        self.assignment = strand.assignment
        """What the agent on this strand was given to do, if it works for another."""

    @property
    def _upwards(self) -> list[Strand]:
        return list(upwards(self._state, self._strand))

    @property
    def _assignments(self) -> list[Assignment]:
        return [strand.assignment for strand in self._upwards if strand.assignment]

    @property
    def speaker(self) -> str | None:
        """The agent that this path works for, if that works for another in turn."""
        return next((each.agent for each in self._assignments if each.kind != "review"), None)

    @property
    def is_reviewing(self) -> bool:
        return any(each.kind == "review" for each in self._assignments)

    @property
    def is_out_of_sight(self) -> bool:
        """Whether the nearest agent that this path works for does not talk with the user."""
        return any(not each.talks for each in self._assignments[:1])

    @property
    def waiting_steps(self) -> list[Step]:
        """Those that wait for this strand, at any remove."""
        return [self._walk.journal.step_of(frame) for strand in self._upwards[1:] for frame in strand.frames]

    def _share(self, sees: Sees, turns: int | None) -> list[JsonObject]:
        """What has been said on this path and, in a handler, with the agent that called it."""
        is_handler = self._strand.call and not self.assignment
        strands = self._upwards[1::-1] if is_handler else [self._strand]
        return [row for strand in strands for row in history.shared(strand, sees, turns)]

    def assign(self, assignment: Assignment, supervisor: str, sees: Sees, turns: int | None, **notes: Json) -> Join:
        """That step supervises it, with the notes as memory. Its history begins with what it `sees` of this one."""
        if assignment.talks and (others := [each for each in transfers(self._state) if each not in self._upwards]):
            holder = others[-1].assignment
            raise StepError("busy", f"The conversation is already with {holder and holder.agent}.")
        around = self._strand.call if self._strand.frames[0].scope == self._frame.scope else None
        name, args, absent = (around.name, dict(around.args), around.absent) if around else ("", {}, [])
        call = Call(self._walk.journal.new_id("c"), name, args, absent, assignment=assignment)
        self._walk.fork(self._strand, call, supervisor, notes)
        about = {"kind": assignment.kind, "agent": assignment.agent, "task": assignment.task}
        self._walk.journal.emit("agent_started", self._frame, call=call.id, **about, sees=sees, turns=turns)
        for row in (told := self._share(sees, turns)):
            self._walk.journal.remember(self._state.strands[call.id], row)
        assignment.briefed = len(told)
        return Join()

    def take_finished(self) -> Call | None:
        """The assignment that this step gave, once it is over."""
        over = [call for call in self._strand.returned if call.assignment]
        self._strand.take_returned()
        return over[-1] if over else None

    def pass_up(self, rows: list[JsonObject]) -> None:
        """Add to the history of the agent that this path works for. In a handler, they follow its result."""
        if self._strand.call and not self.assignment:
            self._strand.call.overheard += rows
        else:
            for row in rows:
                self._walk.journal.remember(self._strand, row)

    def hand_back(self, value: Json, to: str | None = None) -> HandBack | None:
        """Ends the transfer that led here or, given a step of this flow, the one that took the user from it."""
        chain = self._upwards
        if to is not None:
            holds = (any((f.scope, f.step) == (self._frame.scope, to) for f in strand.frames) for strand in chain)
            chain = chain[: next((depth for depth, found in enumerate(holds) if found), 0)][::-1]
        return next((HandBack(s.id, value) for s in chain if s.assignment and s.assignment.talks), None)
