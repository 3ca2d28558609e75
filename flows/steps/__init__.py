"""One module per step type. A package adds its own through the entry point `patchbay.steps`."""

import importlib
import pkgutil
from functools import cache
from importlib.metadata import entry_points

from flows.engine.step import Step

SECTIONS = ("AI", "Conversation", "Logic", "Systems", "Flows")


@cache
def step_types() -> dict[str, type[Step]]:
    """Every step type by name, in the palette's order."""
    modules = [importlib.import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}.")]
    members = [member for module in modules for member in vars(module).values()]
    members += [entry.load() for entry in entry_points(group="patchbay.steps")]
    found = {m for m in members if isinstance(m, type) and issubclass(m, Step) and "type" in vars(m)}

    def place(step: type[Step]) -> tuple[int, str, int, str]:
        return (*SECTIONS, step.section).index(step.section), step.section, step.rank, step.title

    return {step.type: step for step in sorted(found, key=place)}
