"""What the author of a step type may well write must not jam a conversation."""

import pytest

from flows.definition.validation import read_flow
from flows.engine import inputs
from flows.engine.advance import advance
from flows.engine.state import State
from flows.engine.step import Effect, Listen, Step
from tests.support.documents import flow


class Send(Effect):
    kind = "send"


def started(outcome):
    class Own(Step):
        type = "own"

        def enter(self, visit):
            return outcome

    flows = {1: read_flow(flow(only={"type": "own"}), {"own": Own})}
    return flows, advance(flows, State(), inputs.Start(at=0, version=1)).state


def test_a_question_may_be_plain_text():
    assert started(Listen("Which code?"))[1].question.text == "Which code?"


def test_a_step_that_returns_nothing_fails():
    assert "gave None" in started(None)[1].error.message


@pytest.mark.parametrize("usage", [None, "high", {"credits": 3, "tokens": "few"}])
def test_a_result_may_have_a_usage_of_its_own(usage):
    flows, state = started(Send())
    state = advance(flows, state, inputs.EffectResult(at=0, effect=state.effects[0].id, value={"usage": usage})).state
    assert (state.outcome, state.tokens) == ("ended", 0)
