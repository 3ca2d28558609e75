from pydantic import Field

from flows.definition.fields import SecondsTemplate, seconds
from flows.engine.step import Outcome, Sleep, Step, StepError
from flows.engine.visit import Visit


class Wait(Step):
    """Pauses for a time, at no cost. The wait survives a restart."""

    type = "wait"
    title = "Wait"
    section = "Logic"
    rank = 65
    icon = "clock"
    summary = "{seconds} seconds"

    seconds: SecondsTemplate = Field(title="How long")

    def enter(self, visit: Visit) -> Outcome:
        duration = visit.render(self.seconds)
        try:
            return Sleep(seconds(duration))
        except ValueError as error:
            raise StepError("not_a_duration", f"The wait failed: {error}.") from None
