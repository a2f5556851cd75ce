"""JSON to a tree of text."""

import json
import re
from typing import Any

from rearguard.errors import KeyPath, Problem
from rearguard.formats import limits
from rearguard.formats.document import CURE, TOO_DEEP, TOO_MANY, TWICE, Document, Places
from rearguard.formats.source import Source

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s"{}\[\],:]++|[{}\[\],\n]')


def parse(source: Source) -> Document:
    text = source.text("utf-8-sig", CURE)
    if text.count(",") + text.count("[") > limits.VALUES:
        raise source.error(TOO_MANY)
    if text.count("{") > limits.JSON_OBJECTS:
        raise source.error(f"The file has more than the limit of {limits.JSON_OBJECTS:,} objects.")
    repeats = False

    def keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal repeats
        entries = dict(pairs)
        repeats |= len(entries) < len(pairs)
        return entries

    try:
        tree = json.loads(text, object_pairs_hook=keys, parse_int=str, parse_float=str, parse_constant=str)
        root = _as_text(tree, 0)
    except json.JSONDecodeError as error:
        short = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = (
            "the file is cut short" if short else f"{error.msg.removesuffix(' at')} at column {error.colno}"
        )
        raise source.error(f"This is not valid JSON: {cause}.", error.lineno) from None
    except RecursionError:
        raise source.error(TOO_DEEP) from None
    return Document(source, root, _repeats(text) if repeats else [], lambda: _places(text))


def _as_text(value: Any, depth: int) -> Any:
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, dict | list):
        return value
    if depth >= limits.NESTING:
        raise RecursionError
    for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
        if type(entry) is not str:
            value[key] = _as_text(entry, depth + 1)
    return value


def _places(text: str) -> Places:
    """The text is known to be sound JSON."""
    path: list[Any] = []
    line, entry_next = 1, False
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token == "\n":
            line += 1
        elif token == ",":
            entry_next = True
        elif token in ("}", "]"):
            path.pop()
        else:
            if entry_next:
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else json.loads(token)
                yield tuple(path), line
            if entry_next := token in ("{", "["):
                path.append("" if token == "{" else -1)


def _repeats(text: str) -> list[Problem]:
    problems: list[Problem] = []
    # By depth, the keys met so far in each object that is still open.
    met: list[set[KeyPath]] = []
    for path, line in _places(text):
        met = [*met[: len(path)], set()]
        if len(met) == len(path):
            met.append(set())
        if path in (siblings := met[len(path) - 1]):
            problems.append(Problem(TWICE, path, line=line))
        siblings.add(path)
    return problems
