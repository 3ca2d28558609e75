from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from flows.definition.arguments import Signature
from flows.definition.fields import Hint
from flows.definition.flow import Flow
from flows.definition.limits import LIMITS
from flows.definition.problems import Problem
from flows.definition.templates import TemplateError
from flows.definition.values import Json
from flows.engine import step as engine
from flows.engine.state import Heard
from flows.engine.step import Listen, Outcome, Signal, Step, StepError
from flows.engine.visit import Visit
from flows.engine.walk import NOTHING_TO_REPORT
from flows.steps.agent import Agent
from flows.steps.code import value_of_code
from flows.steps.effects import CallModel, ModelReply, RunCode
from flows.steps.goal_achieved import GoalAchieved
from flows.steps.round import Round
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
    }
    failure_exit = "error"
    survives_stop = True
    reads_other_steps = True

    agent: Annotated[str, Hint(widget="step", kind="agent")] = Field(description="The Agent step to run.")
    speaks_first: bool = Field(
        False, title="Speaks first", description="Otherwise it waits for the user, unless a message is unanswered."
    )

    def agent_in(self, flow: Flow[Step]) -> Agent:
        agent = flow.steps.get(self.agent)
        return agent if isinstance(agent, Agent) else Agent(id=self.agent)

    def signatures(self, flow: Flow[Step]) -> dict[str, Signature]:
        offered = [function.signature for function in self.agent_in(flow).functions]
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

    def enter(self, visit: Visit) -> Outcome:
        if visit.caller == self.id:  # a handler that is drawn back to its agent
            return engine.Return(NOTHING_TO_REPORT if visit.output is None else visit.output)
        visit.leave_enclosing(RunAgent)
        notes = visit.since_user
        # An agent that is led back to has had its say, unless its last model call left no trace.
        had_its_say = notes.get(self._mark(visit), visit.history[2]) != visit.history[2] or self._is_spent(visit)
        wants_to_speak = (self.speaks_first or notes.get("unanswered")) and not had_its_say
        return self._prompt(visit) if wants_to_speak else Listen()

    def resume(self, visit: Visit, signal: Signal) -> Outcome:
        match signal:
            case Heard():
                visit.since_user["unanswered"] = True
                return self._prompt(visit)
            case engine.Performed(kind=RunCode.kind):
                return self._call_model(visit, value_of_code(visit, signal.value))
            case engine.Performed():
                return self._take_reply(visit, signal.id, ModelReply.model_validate(signal.value))
            case engine.Joined():
                return self._run_calls(visit)
            case engine.Failed(error):
                return self._give_up(visit, error)
            case _:  # a branch ran out, or the user pressed Stop
                self.abandon(visit)
                visit.since_user["unanswered"] = False
                return Listen()

    def abandon(self, visit: Visit) -> None:
        Round(visit).close()

    def _mark(self, visit: Visit) -> str:
        return f"asked {visit.version} {self.id}"

    def _is_spent(self, visit: Visit) -> bool:
        return bool(visit.since_user.get("rounds", 0) >= self.agent_in(visit.flow).max_rounds)

    def _prompt(self, visit: Visit) -> Outcome:
        if visit.read_unread():
            visit.since_user["unanswered"] = True
        if self._is_spent(visit):
            cause = f"The agent called its model {visit.since_user['rounds']} times with no word from the user."
            return self._give_up(visit, StepError("max_rounds", cause))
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
            offered = self._available(visit)
        except TemplateError as error:
            return self._give_up(visit, StepError("template", f"A function's `available_when` failed: {error}."))
        return CallModel(
            integration=self.agent_in(visit.flow).integration,
            system=prompt,
            history=visit.history,
            version=visit.version,
            step=self.id,
            functions=list(offered),
        )

    def _available(self, visit: Visit) -> dict[str, Signature]:
        functions = self.agent_in(visit.flow).functions
        hidden = {f.name for f in functions if f.available_when and not visit.evaluate(f.available_when)}
        return {name: signature for name, signature in self.signatures(visit.flow).items() if name not in hidden}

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
            Round(visit).open(reply.calls)
            return self._run_calls(visit)
        visit.since_user["unanswered"] = False
        return engine.Branch("conversation", reply.text)

    def _run_calls(self, visit: Visit) -> Outcome:
        round = Round(visit)
        if round.run(lambda: self._available(visit), at_once=self.agent_in(visit.flow).parallel_calls):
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
        return Listen()


NOT_A_PROMPT = 'The Code Extension must end with the new prompt as text, such as: prompt + " Be brief."'
