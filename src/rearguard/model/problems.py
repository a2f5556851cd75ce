"""Puts what pydantic finds wrong with a value into a player's words."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from rearguard.errors import MOST_PROBLEMS, InputError, Problem, quoted

TOO_MANY = "There are more than the limit of {max_length:,} entries."

_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "on or off",
    "string": "text",
    "tuple": "a list",
    "list": "a list",
    "dict": "a set of keys and values",
    "model": "a set of keys and values",
}
_BOUNDS = {
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than": "less than {lt}",
    "less_than_equal": "at most {le}",
    "multiple_of": "a multiple of {multiple_of}",
    "literal_error": "{expected}",
}


def problems_in(error: ValidationError) -> list[Problem]:
    return problems_among(error.errors(include_url=False))


def problems_among(findings: Sequence[Mapping[str, Any]]) -> list[Problem]:
    """Puts pydantic's findings in a player's words."""
    problems: list[Problem] = []
    for found in findings[: MOST_PROBLEMS + 1]:
        kind, context = found["type"], found.get("ctx", {})
        path = tuple(key for key in found["loc"] if key != "[key]")
        if isinstance(inner := context.get("error"), InputError):
            problems += [problem.under(*path) for problem in inner.problems]
            continue
        if inner:
            cause = str(inner)
        elif kind == "missing":
            cause = "This is missing."
        elif kind in _BOUNDS:
            cause = f"It must be {_BOUNDS[kind].format(**context)}, not {quoted(found['input'])}."
        elif kind == "extra_forbidden":
            cause = "Unknown key."
        elif kind == "too_short":
            cause = f"It needs at least {context['min_length']}."
        elif kind == "json_invalid":
            cause = "This is not JSON."
        elif kind == "too_long":
            cause = TOO_MANY.format(**context)
        elif kind.endswith(("_type", "_parsing", "_float", "_number")) and (
            expected := _EXPECTED.get(kind.partition("_")[0])
        ):
            cause = f"It must be {expected}, not {quoted(found['input'])}."
        else:
            cause = f"{quoted(found.get('input'))} cannot be used here."
        problems.append(Problem(cause, path))
    return problems
