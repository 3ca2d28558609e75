"""How a step type gets a Test button in the editor."""

from pydantic import ConfigDict

from flows.definition.values import Json


def tried(warning: str = "", **when: list[Json]) -> ConfigDict:
    """A step's `model_config`. The warning shows while its settings, or its integration's, have the values `when`."""
    return ConfigDict(json_schema_extra={"x-test": {"warning": warning, "when": dict[str, Json](when)}})
