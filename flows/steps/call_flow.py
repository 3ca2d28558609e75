from pydantic import Field

from flows.definition.fields import Assignments, SaveAs
from flows.definition.flow import FlowKey
from flows.definition.values import Json
from flows.engine.step import Exit, Outcome, RanOut, RunFlow, Signal, Step
from flows.engine.visit import Visit
from flows.steps.effects import FindFlow


class CallFlow(Step):
    """Runs another flow and comes back with the outputs of its End step."""

    type = "call_flow"
    title = "Call flow"
    section = "Flows"
    icon = "subtask"
    summary = "{flow}"
    exits = {"success": "Success", "failure": "Failure"}

    flow: FlowKey = Field(description="Publishing fixes its version. The preview takes its draft.")
    inputs: Assignments = Field({}, description="The variables that it starts with.")
    save_as: SaveAs = None

    def flows_used(self) -> dict[str, bool]:
        return {self.flow: True}

    def enter(self, visit: Visit) -> Outcome:
        return FindFlow(key=self.flow, pinned_by=visit.version)

    def finish(self, visit: Visit, value: Json) -> Outcome:
        return RunFlow(value, visit.render(self.inputs))

    def resume(self, visit: Visit, signal: Signal) -> Outcome:
        if not isinstance(signal, RanOut):
            return super().resume(visit, signal)
        visit.produce(signal.output, self.save_as)
        return Exit("success")
