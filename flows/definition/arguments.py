"""Checks the arguments that a model wrote against a function's schema."""

import contextlib
import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from jsonschema import Draft202012Validator, FormatChecker, ValidationError
from referencing import Registry
from referencing.exceptions import Unresolvable

from flows.definition.values import Json, JsonObject, dump, parse

Path = list[str | int]

_FORMATS = FormatChecker(["date"])
_FORMAT_HINTS = {"date": "a real date, written YYYY-MM-DD", "date-time": "a date and time, written YYYY-MM-DDTHH:MM"}


@_FORMATS.checks("date-time", raises=ValueError)
def _is_datetime(value: object) -> bool:
    # Looser than RFC 3339: a model that books "19:30" rarely knows the offset.
    return not isinstance(value, str) or (len(value) > 10 and bool(datetime.datetime.fromisoformat(value)))


def resolve(reference: str, root: JsonObject) -> Json:
    """What a `#/…` reference points at, or None."""
    start, *parts = unquote(reference).split("/")
    target: Json = root if start == "#" else None
    for part in parts:
        key = part.replace("~1", "/").replace("~0", "~")
        members = {str(index): item for index, item in enumerate(target)} if isinstance(target, list) else target
        target = members.get(key) if isinstance(members, dict) else None
    return target


def _followed(schema: Json, root: JsonObject) -> JsonObject:
    """The schema behind a reference or an optional (`anyOf` with null)."""
    if not isinstance(schema, dict):
        return {}
    options = [option for option in schema.get("anyOf", []) if option != {"type": "null"}]
    if len(options) == 1:
        return _followed(options[0], root)
    return _followed(resolve(schema["$ref"], root), root) if "$ref" in schema else schema


def coerce(value: Json, schema: JsonObject) -> Json:
    """The value in the declared type, where it can only mean one thing."""
    declared = schema.get("type", [])
    kinds = {declared} if isinstance(declared, str) else set(declared) - {"null"}
    if isinstance(value, str) and kinds and "string" not in kinds:
        with contextlib.suppress(ValueError):
            parsed = parse(value.lower() if kinds == {"boolean"} else value)
            value = value if parsed is None else parsed
    # Past 2**53 a float has already lost digits.
    if kinds == {"integer"} and isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value


def _explain(error: ValidationError) -> str:
    where = ".".join(map(str, error.absolute_path))
    reason = error.message
    if error.validator == "format":
        reason = f"{error.instance!r} is not {_FORMAT_HINTS[str(error.validator_value)]}"
    reason = re.sub(r"^(.{200}).{20,}(.{200})$", r"\1…\2", reason, flags=re.DOTALL)
    return f"{where}: {reason}" if where else reason


@dataclass(frozen=True)
class Signature:
    """A function as the model sees it."""

    name: str
    description: str
    parameters: JsonObject

    @cached_property
    def _validator(self) -> Draft202012Validator:
        # The empty registry keeps a reference from being fetched.
        return Draft202012Validator(self.parameters, format_checker=_FORMATS, registry=Registry())

    def read(self, text: str) -> tuple[JsonObject, list[Path]]:
        """The arguments, and the optional ones that were not given. Raises ValueError in words for the model."""
        try:
            given = parse(text.strip() or "{}")
        except ValueError as error:
            raise ValueError(f"The arguments are not valid JSON: {error}.") from None
        absent: list[Path] = []
        try:
            arguments = self._normalise({} if given is None else given, self.parameters, [], absent)
            reasons = [_explain(error) for error in self._validator.iter_errors(arguments)]
        except RecursionError:
            raise ValueError(f"The schema of {self.name} refers to itself without end.") from None
        except Unresolvable as error:
            raise ValueError(f"The schema of {self.name} refers to `{error.ref}`, which is not in it.") from None
        if reasons:
            raise ValueError(f"Wrong arguments for {self.name}. {'; '.join(reasons[:10])}.")
        return arguments, absent

    def _normalise(self, value: Json, schema: Json, path: Path, absent: list[Path]) -> Json:
        schema = _followed(schema, self.parameters)
        value = coerce(value, schema)
        if isinstance(value, list):
            return [self._normalise(item, schema.get("items"), [*path, i], absent) for i, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        properties = schema.get("properties", {})
        left_out = [name for name in properties if value.get(name) is None and name not in schema.get("required", [])]
        absent.extend([*path, name] for name in left_out)
        return {
            name: self._normalise(item, properties.get(name), [*path, name], absent)
            for name, item in value.items()
            if name not in left_out
        }

    def argument_names(self) -> Iterator[str]:
        """Each parameter, and the fields of those that are objects."""
        for name, schema in self.parameters.get("properties", {}).items():
            yield name
            if isinstance(schema, dict):
                yield from (f"{name}.{field}" for field in schema.get("properties", {}))


def read_values(schema: JsonObject, given: JsonObject) -> tuple[JsonObject, list[Path]]:
    """Like `Signature.read`, for what a person or a program gave."""
    try:
        return Signature("this", "", schema).read(dump(given))
    except ValueError as error:
        raise ValueError(str(error).removeprefix("Wrong arguments for this. ")) from None
