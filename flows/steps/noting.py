"""What the steps on notes share."""

from typing import Annotated, Literal

from pydantic import Field

from flows.definition.fields import Hint
from flows.definition.values import Json
from flows.engine.step import Exit, Outcome, Step
from flows.engine.visit import Visit

_WHOSE = {"conversation": "This conversation", "user": "This user, across conversations"}


class Noting(Step):
    section = "Data"
    exits = {"success": "Success", "failure": "Failure"}

    kept_for: Annotated[Literal["conversation", "user"], Hint(labels=_WHOSE)] = Field(
        "conversation", description="Where no user is named, a user's notes last only for the conversation."
    )

    def finish(self, visit: Visit, value: Json) -> Outcome:
        visit.produce(value, getattr(self, "save_as", None))
        return Exit("success")
