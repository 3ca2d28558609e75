from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Annotated

from pydantic import Field

from flows.definition.arguments import Signature
from flows.definition.fields import ADVANCED, Hint, Seconds
from flows.definition.flow import Flow
from flows.definition.functions import Function
from flows.definition.limits import LIMITS
from flows.definition.problems import Problem
from flows.definition.templates import TemplateError
from flows.definition.values import Json, JsonObject, as_text
from flows.engine import step as engine
from flows.engine.state import Heard
from flows.engine.step import Listen, Outcome, Signal, Step, StepError
from flows.engine.visit import Visit
from flows.steps import guards
from flows.steps.agent import RESERVED_NAMES, Agent
from flows.steps.code import value_of_code
from flows.steps.effects import CallModel, ModelReply, RunCode
from flows.steps.goal_achieved import GoalAchieved
from flows.steps.round import Round
from flows.steps.supervision import Supervision
from flows.steps.switch_intent import SwitchIntent


class RunAgent(Step):
    """Lets the agent talk with the user and call its functions, until it reaches its goal."""

    type = "run_agent"
    title = "Run Agent"
    section = "AI"
    rank = 80
    icon = "player-play"
    exits = {
        "conversation": "Conversational",
        "functions": "Functions call",
        "goal_achieved": "Goal achieved",
        "switch_intent": "Switch intent",
        "error": "Error",
        "on_message": "On the user's message",
        "before_function": "Before each function",
        "after_function": "After each function",
        "before_reply": "Before the reply",
    }
    optional_exits = {
        "on_message": "A guard that sees each message before the agent does.",
        "before_function": "A guard that sees each call's arguments, ahead of its approval and its handler.",
        "after_function": "A guard that sees each result before the agent does.",
        "before_reply": "A guard that sees each reply before the user does. Its words then come whole, not streamed.",
    }
    failure_exit = "error"
    survives_stop = True
    reads_other_steps = True

    agent: Annotated[str, Hint(widget="step", kind="agent")] = Field(description="The Agent step to run.")
    speaks_first: bool = Field(
        False, title="Speaks first", description="Otherwise it waits for the user, unless a message is unanswered."
    )
    token_budget: Annotated[int | None, ADVANCED] = Field(
        None, ge=1, description="Once the conversation has used this many tokens, the Error exit is taken."
    )
    time_budget: Annotated[Seconds | None, ADVANCED, Hint(widget="seconds")] = Field(
        None, description="The same for the time that its models and steps have worked. Waiting does not count."
    )

    def agent_in(self, flow: Flow[Step]) -> Agent:
        agent = flow.steps.get(self.agent)
        return agent if isinstance(agent, Agent) else Agent(id=self.agent)

    def signatures(self, flow: Flow[Step]) -> dict[str, Signature]:
        offered = [function.offer for function in self.agent_in(flow).functions]
        for kind in (GoalAchieved, SwitchIntent):
            if target := self.target(kind.type, flow):
                step = flow.steps.get(target)
                offered.append((step if isinstance(step, kind) else kind(id=target)).signature)
        return {signature.name: signature for signature in offered}

    def check(self, flow: Flow[Step]) -> Iterator[Problem]:
        if not isinstance(flow.steps.get(self.agent), Agent):
            yield self.error("agent", f"there is no Agent step `{self.agent}`: choose one")
        if self.agent_in(flow).functions and not self.target("functions", flow):
            yield self.error("next.functions", "connect this exit to a Functions call, or the functions cannot run")
        if (count := len(self.signatures(flow))) > LIMITS.functions:
            cause = f"with its built-in ones the agent has {count} functions, and the limit is {LIMITS.functions}"
            yield self.error("agent", cause)

    def names_on_exit(self, exit: str, flow: Flow[Step]) -> Iterable[str]:
        arguments = Agent.argument_names(self.agent_in(flow).functions) if exit.endswith("_function") else []
        return [*guards.NAMES, *arguments] if exit in self.optional_exits else super().names_on_exit(exit, flow)

    def available(self, visit: Visit) -> list[Function]:
        functions = self.agent_in(visit.flow).functions
        return [f for f in functions if not f.available_when or visit.evaluate(f.available_when)]

    def supervise(self, visit: Visit, signal: Signal | None) -> Outcome:
        assert visit.call
        function = next(f for f in self.agent_in(visit.flow).functions if f.name == visit.call.name)
        return Supervision(visit, function).go_on(signal)

    def enter(self, visit: Visit) -> Outcome:
        if visit.go_back(lambda frame: frame.step == self.id):  # a handler or guard that is drawn back to its agent
            return engine.Exit(None)
        visit.leave_enclosing(RunAgent)
        notes = visit.since_user
        # An agent that is led back to has had its say, unless its last model call left no trace.
        had_its_say = notes.get(self._mark(visit), visit.history[2]) != visit.history[2] or self._spent(visit)
        wants_to_speak = (self.speaks_first or notes.get("unanswered")) and not had_its_say
        return self._prompt(visit) if wants_to_speak else _listen(visit)

    def resume(self, visit: Visit, signal: Signal) -> Outcome:
        match signal:
            case Heard():
                if not visit.is_connected("on_message"):
                    visit.since_user["unanswered"] = True
                return self._prompt(visit, is_owed=not visit.is_connected("on_message"))
            case engine.RanOut() if "held_message" in visit.memory:
                return self._admit(visit, guards.Ruling.of(visit), **visit.memory.pop("held_message"))
            case engine.RanOut() if "held_reply" in visit.memory:
                return self._release(visit, guards.Ruling.of(visit), **visit.memory.pop("held_reply"))
            case engine.Performed(kind=RunCode.kind):
                return self._call_model(visit, value_of_code(visit, signal.value))
            case engine.Performed():
                return self._hold(visit, signal.id, ModelReply.model_validate(signal.value))
            case engine.Joined():
                return self._run_calls(visit)
            case engine.Failed(error):
                self.abandon(visit)
                return self._give_up(visit, error)
            case _:  # a branch ran out, or the user pressed Stop
                self.abandon(visit)
                visit.since_user["unanswered"] = False
                return _listen(visit)

    def abandon(self, visit: Visit) -> None:
        Round(visit).close()
        visit.memory.clear()

    def _mark(self, visit: Visit) -> str:
        return f"asked {visit.version} {self.id}"

    def _spent(self, visit: Visit) -> StepError | None:
        (tokens, seconds), rounds = visit.spent, visit.since_user.get("rounds", 0)
        if rounds >= self.agent_in(visit.flow).max_rounds:
            return StepError("max_rounds", f"The agent called its model {rounds} times with no word from the user.")
        if self.token_budget and tokens >= self.token_budget:
            return StepError("budget", f"The conversation has used its budget of {self.token_budget:,} tokens.")
        if self.time_budget and seconds >= self.time_budget:
            return StepError("budget", f"The conversation has used its budget of {self.time_budget:g} seconds.")
        return None

    def _admit(self, visit: Visit, ruling: guards.Ruling, heard: JsonObject, is_owed: bool) -> Outcome:
        if ruling.blocked is None:
            visit.hear(replace(Heard(**heard), text=as_text(ruling.value)))
            visit.since_user["unanswered"] = True
        else:
            visit.hear(None)
            if ruling.blocked.strip():
                visit.show(ruling.blocked)
        return self._prompt(visit, is_owed or ruling.blocked is None)

    def _prompt(self, visit: Visit, is_owed: bool = True) -> Outcome:
        """`is_owed` says whether the model has something to answer besides the messages that are unread."""
        if visit.is_connected("on_message") and (heard := visit.take_unread()):
            visit.memory["held_message"] = {"heard": asdict(heard), "is_owed": is_owed}
            return guards.screen("on_message", heard.text)
        if not is_owed:
            return _listen(visit)
        if visit.read_unread():
            visit.since_user["unanswered"] = True
        if spent := self._spent(visit):
            return self._give_up(visit, spent)
        visit.since_user["rounds"] = visit.since_user.get("rounds", 0) + 1
        visit.since_user[self._mark(visit)] = visit.history[2]
        try:
            prompt = self.agent_in(visit.flow).prompt(visit)
        except TemplateError as error:
            return self._give_up(visit, StepError("template", f"The agent's instructions failed: {error}."))
        return prompt if isinstance(prompt, RunCode) else self._call_model(visit, prompt)

    def _call_model(self, visit: Visit, prompt: Json) -> Outcome:
        if not isinstance(prompt, str):
            return self._give_up(visit, StepError("code", NOT_A_PROMPT))
        try:
            offered = self._offered(visit)
        except TemplateError as error:
            return self._give_up(visit, StepError("template", f"A function's `available_when` failed: {error}."))
        return CallModel(
            integration=self.agent_in(visit.flow).integration,
            system=prompt,
            history=visit.history,
            version=visit.version,
            step=self.id,
            functions=list(offered),
            held=visit.is_connected("before_reply"),
        )

    def _offered(self, visit: Visit) -> dict[str, Signature]:
        shown = {*RESERVED_NAMES, *(function.name for function in self.available(visit))}
        return {name: signature for name, signature in self.signatures(visit.flow).items() if name in shown}

    def _hold(self, visit: Visit, message_id: str, reply: ModelReply) -> Outcome:
        if not (reply.text.strip() and visit.is_connected("before_reply")):
            return self._take_reply(visit, message_id, reply)
        visit.memory["held_reply"] = {"message_id": message_id, "reply": reply.model_dump()}
        return guards.screen("before_reply", reply.text)

    def _release(self, visit: Visit, ruling: guards.Ruling, message_id: str, reply: JsonObject) -> Outcome:
        visit.since_user["spoke"] = True  # a guard may leave nothing to say
        text = as_text(ruling.value) if ruling.blocked is None else ruling.blocked
        return self._take_reply(visit, message_id, ModelReply.model_validate(reply | {"text": text}))

    def _take_reply(self, visit: Visit, message_id: str, reply: ModelReply) -> Outcome:
        if has_words := bool(reply.text.strip()):
            visit.show(reply.text, message_id)
            visit.since_user["spoke"] = True
        if has_words or reply.calls:
            visit.remember(
                {"role": "assistant"} | reply.model_dump(include={"text", "calls", "replay"}, exclude_defaults=True)
            )
        elif not visit.since_user.get("spoke"):
            return self._give_up(visit, StepError("model", "The model's reply was empty."))
        if reply.calls:
            Round(visit).open(reply.calls, reply.text)
            return self._run_calls(visit)
        visit.since_user["unanswered"] = False
        return engine.Branch("conversation", reply.text)

    def _run_calls(self, visit: Visit) -> Outcome:
        round = Round(visit)
        if round.run(lambda: self._offered(visit), at_once=self.agent_in(visit.flow).parallel_calls):
            return engine.Join()
        match round.close():
            case GoalAchieved.type, arguments:
                visit.since_user.pop(self._mark(visit), None)
                visit.since_user["unanswered"] = False
                visit.produce(arguments)
                return engine.Exit("goal_achieved")
            case SwitchIntent.type, arguments:
                return engine.Branch("switch_intent", arguments["intent"])
        return self._prompt(visit)

    def _give_up(self, visit: Visit, error: StepError) -> Outcome:
        if visit.is_connected("error"):
            raise error
        visit.report(error)
        return _listen(visit)


def _listen(visit: Visit) -> Listen:
    return Listen(peek=visit.is_connected("on_message"))


NOT_A_PROMPT = 'The Code Extension must end with the new prompt as text, such as: prompt + " Be brief."'
