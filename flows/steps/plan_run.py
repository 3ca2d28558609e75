"""Takes a plan from its goal to its end. `memory["then"]` names the method that gets the next signal."""

import contextlib
from typing import TYPE_CHECKING, Any

from flows.definition import templates
from flows.definition.arguments import Signature
from flows.definition.plans import read_steps
from flows.definition.values import Json, JsonObject, dump
from flows.engine.step import Branch, Exit, Failed, Outcome, RanOut, Signal, StepError
from flows.engine.visit import Visit
from flows.steps import plan_prompts as prompts
from flows.steps.deciding import confirm, duration, propose, verdict_of
from flows.steps.effects import CallModel, KeptPlans, ModelReply
from flows.steps.guards import Ruling
from flows.steps.plan_checklist import Checklist, as_planned
from flows.steps.typed_answer import read_answer, repair_messages

if TYPE_CHECKING:
    from flows.steps.plan import Plan

_ATTEMPTS = 3


class PlanRun:
    def __init__(self, plan: "Plan", visit: Visit) -> None:
        self.plan, self.visit, self.memory, self.list = plan, visit, visit.memory, Checklist(visit)

    def begin(self) -> Outcome:
        self.memory.update(goal=self.visit.text(self.plan.goal), id="", title="", steps=[], examples=[], agreed=None)
        self.memory["changes"] = 0
        return self._wait(self._kept_plans(), "recalled") if self.plan.learns else self._write()

    def go_on(self, signal: Signal) -> Outcome:
        try:
            # Kept plans only help, so a plan does not fail for want of them.
            if isinstance(signal, Failed) and self.memory["then"] not in ("recalled", "kept"):
                raise signal.error
            outcome: Outcome = getattr(self, f"_{self.memory['then']}")(signal)
        except StepError as error:
            done = ", ".join(step["function"] for step in self.list.having("done"))
            cause = f"{error.message} These steps of the plan had been done: {done}." if done else error.message
            raise StepError(error.kind, cause, self._end("failed", error.message)) from None
        return outcome

    def _wait(self, outcome: Outcome, then: str) -> Outcome:
        self.memory["then"] = then
        return outcome

    def _ask(self, integration: str | None, system: str, text: str, functions: list[str], then: str) -> Outcome:
        agent = self.plan.runner_in(self.visit.flow).agent_in(self.visit.flow)
        asked = CallModel(
            integration=integration or agent.integration,
            system=f"Today is {self.visit.now:%A, %Y-%m-%d}.\n\n{system} Answer with one function call.",
            messages=[{"role": "user", "text": text}],
            version=self.visit.version,
            step=self.plan.id,
            functions=functions,
        )
        self.memory.update(asked=asked.model_dump(), attempt=1)
        return self._wait(asked, then)

    def _ask_again(self, reply: ModelReply, fault: ValueError) -> Outcome:
        if self.memory["attempt"] >= _ATTEMPTS:
            raise StepError("bad_answer", f"The model gave no usable answer in {_ATTEMPTS} attempts. {fault}")
        self.visit.emit("log", level="warning", text=f"The answer went back to the model: {fault}")
        self.memory["attempt"] += 1
        self.memory["asked"]["messages"] = [*self.memory["asked"]["messages"], *repair_messages(reply, str(fault))]
        return CallModel.model_validate(self.memory["asked"])

    def _hook(self, exit: str, then: str, **about: Json) -> Outcome:
        return self._wait(Branch(exit, lend={"guard": {"function": None}, "plan": self.list.shown | about}), then)

    def _blocked(self) -> Outcome | None:
        reason = Ruling.of(self.visit).blocked
        return None if reason is None else self._leave("stopped", reason)

    def _kept_plans(self, keep: JsonObject | None = None) -> KeptPlans:
        return KeptPlans(flow=self.visit.flow.header.key, step=self.plan.id, goal=self.memory["goal"], keep=keep)

    # Writing and agreeing

    def _recalled(self, signal: Any) -> Outcome:
        self.memory["examples"] = [] if isinstance(signal, Failed) else signal.value
        return self._write()

    def _write(self, feedback: str = "") -> Outcome:
        text = prompts.for_planner(self.memory, self.plan.usable(self.visit), feedback)
        system = f"{prompts.PLANNER} {self.visit.text(self.plan.instructions)}".strip()
        return self._ask(self.plan.planner, system, text, ["write_plan"], "written")

    def _schemas(self) -> dict[str, JsonObject]:
        return {function.name: function.signature.parameters for function in self.plan.usable(self.visit)}

    def _written(self, signal: Any) -> Outcome:
        reply = ModelReply.model_validate(signal.value)
        try:
            answer = read_answer(self.plan.signatures(self.visit.flow)["write_plan"], reply)
            self.list.replace_rest(read_steps(answer["steps"], self._schemas(), self.list.outputs))
        except ValueError as fault:
            return self._ask_again(reply, fault)
        self.memory.update(id=self.visit.new_id("p"), title=answer["title"])
        return self._hook("after_plan", "seen")

    def _seen(self, signal: RanOut) -> Outcome:
        return self._blocked() or self._propose()

    def _propose(self, fault: str = "") -> Outcome:
        plan, control = self.plan, {"type": "plan"} | self.list.shown
        is_agreed = not plan.needs_approval or [*map(as_planned, self.list.having("waiting"))] == self.memory["agreed"]
        editing = {"functions": self._editable(), "outputs": list(self.list.outputs)}
        if plan.by == "user" and not is_agreed:
            text, timeout = f"{fault}\n\n{self.list.text}".strip(), duration(self.visit, plan.expires_in)
            return self._wait(confirm(self.visit, text, control | editing | {"fault": fault}, timeout), "decided")
        if plan.show_in_chat:
            self.visit.show(self.list.text, control=control)
        if is_agreed:
            return self._next()
        about = {"plan": self.list.shown | editing, "reasons": self.visit.reasons}
        return self._wait(
            propose(self.visit, plan, self.memory["title"], self.memory["goal"], "plan", **about), "decided"
        )

    def _editable(self) -> dict[str, JsonObject]:
        """A user cannot bring in a function that the plan does not have."""
        planned = {step["function"] for step in self.list.having("waiting")}
        return {name: s for name, s in self._schemas().items() if self.plan.by == "operator" or name in planned}

    def _decided(self, signal: Signal) -> Outcome:
        verdict = verdict_of(self.visit, signal)
        if verdict.status != "approved":
            return (verdict.comment and self._change(verdict.comment)) or self._leave(verdict.status, verdict.comment)
        if verdict.edit is not None:
            try:
                self.list.replace_rest(read_steps(verdict.edit.get("steps"), self._editable(), self.list.outputs))
            except ValueError as fault:
                return self._propose(str(fault))
            self.list.announce()
        return self._next()

    def _change(self, feedback: str) -> Outcome | None:
        self.memory["changes"] += 1
        return self._write(feedback) if self.memory["changes"] <= self.plan.max_changes else None

    # Running

    def _holds(self, condition: str) -> bool | None:
        """None when it names something that the outputs do not have, so that the executor must judge."""
        try:
            return not condition.strip() or bool(templates.evaluate(condition, self.list.outputs))
        except templates.TemplateError:
            return None

    def _next(self) -> Outcome:
        for step in self.list.having("waiting"):
            if self._holds(step["when"]) is not False:
                self.list.mark([step], "running")
                return self._hook("before_step", "cleared", step=as_planned(step))
            self.list.mark([step], "skipped")
        if not (self.plan.learns and self.plan.needs_approval) or self.list.having("failed"):
            return self._leave("done")
        steps = [as_planned(step) | {"inputs": list(step["inputs"])} for step in self.memory["steps"]]
        return self._wait(self._kept_plans({"title": self.memory["title"], "steps": steps}), "kept")

    def _kept(self, signal: Signal) -> Outcome:
        return self._leave("done")

    def _settled(self) -> JsonObject:
        """The arguments that the approved plan fixes, whatever the executor writes."""
        step = self.list.running
        settled: JsonObject = dict(step["inputs"])
        schema: JsonObject = self._schemas().get(step["function"], {}) | {"required": []}
        for name, path in step["inputs_from"].items():
            with contextlib.suppress(ValueError):  # the executor finds it, or puts it in the right form
                value = dump({name: templates.evaluate(path, self.list.outputs)})
                settled |= Signature("", "", schema).read(value)[0]
        return settled

    def _cleared(self, signal: RanOut) -> Outcome:
        if stopped := self._blocked():
            return stopped
        step = self.list.running
        condition = step["when"] if self._holds(step["when"]) is None else ""
        text = prompts.for_executor(step, self._settled(), self.list.outputs, condition)
        offered = [step["function"], prompts.SKIP.name]
        return self._ask(self.plan.executor or self.plan.planner, prompts.EXECUTOR, text, offered, "prepared")

    def _prepared(self, signal: Any) -> Outcome:
        reply, step = ModelReply.model_validate(signal.value), self.list.running
        try:
            if any(call.name == prompts.SKIP.name for call in reply.calls):
                return self._record("skipped", read_answer(prompts.SKIP, reply))
            written = read_answer(self.plan.signatures(self.visit.flow)[step["function"]], reply)
        except ValueError as fault:
            return self._ask_again(reply, fault)
        arguments = {name: written.get(name) for name in step["inputs_from"]} | self._settled()
        try:
            return self._wait(self.plan.call(self.visit, step["function"], arguments, step["purpose"]), "returned")
        except ValueError as refusal:
            return self._record("failed", {"error": str(refusal)})

    def _returned(self, signal: Signal) -> Outcome:
        (call,) = self.visit.take_returned()
        self.list.running["inputs"] |= {
            name: call.args[name] for name in self.list.running["inputs"].keys() & call.args
        }
        is_error = call.failed or (isinstance(call.result, dict) and bool(call.result.get("error")))
        return self._record("failed" if is_error else "done", call.result)

    def _record(self, status: str, result: Json) -> Outcome:
        step = self.list.running
        step["result"] = result
        self.list.mark([step], status)
        self.memory["agreed"] = [*map(as_planned, self.list.having("waiting"))]
        return self._hook("after_step", "recorded", step=as_planned(step) | {"status": status, "result": result})

    def _recorded(self, signal: RanOut) -> Outcome:
        if stopped := self._blocked():
            return stopped
        system = f"{prompts.REVIEWER} {self.visit.text(self.plan.instructions)}".strip()
        return self._ask(
            self.plan.planner, system, prompts.for_reviewer(self.memory), [prompts.REVIEW.name], "reviewed"
        )

    def _reviewed(self, signal: Any) -> Outcome:
        reply = ModelReply.model_validate(signal.value)
        try:
            review = read_answer(prompts.REVIEW, reply)
        except ValueError as fault:
            return self._ask_again(reply, fault)
        self.visit.emit("plan_reviewed", plan=self.memory["id"], **review)
        if review["decision"] in ("replan", "stop"):
            changed = review["decision"] == "replan" and self._change(review["reason"])
            return changed or self._leave("stopped", review["reason"])
        if review["decision"] == "skip":
            self.list.mark(self.list.having("waiting")[:1], "skipped")
        return self._next()

    # Ending

    def cancel_rest(self) -> None:
        self.list.mark(self.list.having("waiting", "running"), "cancelled")

    def _end(self, status: str, reason: str) -> JsonObject:
        self.cancel_rest()
        steps = [{name: step.get(name) for name in ("function", "status", "result")} for step in self.memory["steps"]]
        output = {"status": status, "reason": reason, "title": self.memory["title"], "steps": steps}
        self.visit.produce(output, self.plan.save_as)
        return output

    def _leave(self, status: str, reason: str = "") -> Exit:
        self._end(status, reason)
        return Exit("rejected" if status == "expired" else status)
