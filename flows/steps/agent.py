from typing import Annotated

from pydantic import Field, field_validator

from flows.definition.fields import ADVANCED, UNIQUE_NAMES, Code, Hint, Text
from flows.definition.functions import Function
from flows.definition.limits import LIMITS
from flows.definition.values import JsonObject
from flows.engine.step import Step
from flows.engine.visit import Visit
from flows.steps.code import run_code
from flows.steps.effects import RunCode

RESERVED_NAMES = ("goal_achieved", "switch_intent")


class Agent(Step):
    """An AI agent: its instructions, its model and the functions that it may call."""

    type = "agent"
    title = "Agent"
    section = "AI"
    rank = 0
    icon = "robot"
    summary = "{instructions}"

    instructions: Text = Field(
        "",
        title="Instructions and Context",
        description="Who the agent is, what it should achieve and what it must know. It is also told today's date.",
        examples=["You take table bookings for Luigi's. Find out the day and the party size, then book."],
    )
    integration: Annotated[str, Hint(widget="integration", kind="model")] = Field(
        "default", title="Model", description="The model integration that plays this agent."
    )
    functions: Annotated[list[Function], UNIQUE_NAMES, Hint(widget="functions", tab="Functions")] = Field(
        [], description="What the model can ask for. Each function gets a handler on the canvas."
    )
    code_extension: Annotated[Code | None, Hint(widget="code", tab="Code Extension")] = Field(
        None,
        title="Code Extension",
        description="Python that runs before each model call. It gets `prompt`, and its last expression replaces it.",
        examples=['prompt + "\\nThe kitchen closes at 22:00."'],
    )
    max_rounds: Annotated[int, ADVANCED] = Field(
        12, ge=1, le=1000, title="Most model calls in a row", description="Without a word from the user."
    )
    parallel_calls: Annotated[bool, ADVANCED] = Field(
        False, title="Run calls at once", description="Several calls in one reply otherwise run in order."
    )

    @field_validator("functions")
    @classmethod
    def _check_functions(cls, functions: list[Function]) -> list[Function]:
        if len(functions) > LIMITS.functions:
            raise ValueError(f"an agent has at most {LIMITS.functions} functions, and this one has {len(functions)}")
        for function in functions:
            if function.name in RESERVED_NAMES:
                raise ValueError(f"`{function.name}` is the name of a built-in function: choose another")
        return functions

    @classmethod
    def blueprint(cls) -> JsonObject:
        branches = {"conversation": "talk", "functions": "calls", "goal_achieved": "done", "switch_intent": "switch"}
        return {
            "steps": {
                "agent": {"type": "agent", "label": "Agent AI", "next": "run"},
                "run": {"type": "run_agent", "agent": "agent", "next": branches},
                "talk": {"type": "conversation"},
                "calls": {"type": "functions_call"},
                "done": {"type": "goal_achieved"},
                "switch": {"type": "switch_intent"},
            },
            "layout": {
                "agent": [0, 0],
                "run": [320, 0],
                "talk": [640, -130],
                "calls": [640, 0],
                "done": [640, 200],
                "switch": [640, 330],
            },
        }

    def names_set(self) -> list[str]:
        names = []
        for function in self.functions:
            call = f"calls.{function.name}"
            arguments = (f"{call}.args.{name}" for name in function.signature.argument_names())
            names += [call, f"{call}.result", f"{call}.args", *arguments]
        return names

    def names_in_settings(self) -> list[str]:
        return self.argument_names([f for f in self.functions if f.requires_approval])

    @staticmethod
    def argument_names(functions: list[Function]) -> list[str]:
        return [name for f in functions for name in ("args", *(f"args.{n}" for n in f.signature.argument_names()))]

    def prompt(self, visit: Visit) -> str | RunCode:
        """The system prompt, or the code that makes it."""
        # The date without the time, so that providers can cache the prompt.
        today = f"Today is {visit.now:%A, %Y-%m-%d} ({visit.now.tzinfo})."
        prompt = f"{today}\n\n{visit.text(self.instructions)}".strip()
        return run_code(visit, self.code_extension, prompt=prompt) if self.code_extension else prompt
