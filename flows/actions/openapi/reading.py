"""The text of an OpenAPI document as values, fast enough for one of many megabytes."""

import json
import re

from yaml import MarkedYAMLError, YAMLError
from yaml.composer import Composer
from yaml.constructor import SafeConstructor
from yaml.cyaml import CParser  # type: ignore[attr-defined]
from yaml.resolver import BaseResolver

from flows.definition.limits import LIMITS
from flows.definition.problems import InvalidError
from flows.definition.values import JsonObject, parse, plain


class _Loader(Composer, CParser, SafeConstructor, BaseResolver):  # type: ignore[misc]
    """libyaml's parser under Python's composer, in which deep nesting is an error and not a crash."""

    def __init__(self, text: str) -> None:
        CParser.__init__(self, text)
        for base in (Composer, SafeConstructor, BaseResolver):
            base.__init__(self)


# OpenAPI asks for YAML 1.2, in which `no`, `on`, `010` and a date are text.
for _tag, _pattern in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9]\d*)",
    "float": r"[-+]?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)


def check_size(size: int) -> None:
    if size > LIMITS.value_characters:
        raise InvalidError(f"An OpenAPI document is at most {LIMITS.value_characters:,} bytes, and this is {size:,}.")


def read_openapi(content: bytes) -> JsonObject:
    """Raises InvalidError."""
    check_size(len(content))
    try:
        text = content.decode(json.detect_encoding(content))
        if text.lstrip().startswith("<"):
            raise InvalidError("This is a web page or XML. Give the JSON or YAML document, such as /openapi.json.")
        document = parse(text) if re.match(r'\s*\{\s*"', text) else plain(_Loader(text).get_single_data())
    except InvalidError:
        raise
    except UnicodeDecodeError:
        raise InvalidError("The document is not UTF-8 text: save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise InvalidError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InvalidError(f"Line {line} is not valid YAML: {error.problem}.") from None
    except RecursionError:
        raise InvalidError(f"The document is nested more than {LIMITS.value_depth} deep.") from None
    except (YAMLError, ValueError) as error:
        raise InvalidError(f"The document cannot be read: {error}.") from None
    version = str(document.get("openapi", document.get("swagger", ""))) if isinstance(document, dict) else ""
    if version.partition(".")[0] not in ("2", "3"):
        raise InvalidError("This is not an OpenAPI document, which has `openapi: 3.…` or `swagger: '2.0'`.")
    return dict(document)
