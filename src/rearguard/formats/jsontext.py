"""Reads JSON as a tree of text."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from rearguard.errors import MOST_PROBLEMS, KeyPath, Problem
from rearguard.formats import document, limits
from rearguard.formats.document import NOT_UTF8, TWICE, Document, Places, without_zeros
from rearguard.formats.source import Source
from rearguard.model import fold

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s"{}\[\],:]++|[{}\[\],\n]')


def parse(source: Source) -> Document:
    text = source.text("utf-8-sig", NOT_UTF8)
    if text.count(",") + text.count("[") + text.count("{") > limits.VALUES:
        raise source.error(document.TOO_MANY)
    if text.count("{") > limits.JSON_OBJECTS:
        raise source.error(f"The file has more than the limit of {limits.JSON_OBJECTS:,} objects.")
    repeats = False

    def checked_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal repeats
        if len(pairs) > limits.KEYS:
            raise source.error(document.TOO_MANY_KEYS)
        entries = dict(pairs)
        repeats |= len(entries) < len(pairs)
        return entries

    try:
        tree = json.loads(
            text,
            object_pairs_hook=checked_object,
            parse_int=str,
            parse_float=without_zeros,
            parse_constant=str,
        )
        root = _as_text(tree, 0, source)
    except json.JSONDecodeError as error:
        short = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = (
            "the file is cut short" if short else f"{error.msg.removesuffix(' at')} at column {error.colno}"
        )
        cure = "" if short else " JSON allows no comments, and no comma before a closing bracket."
        raise source.error(f"This is not valid JSON: {cause}.{cure}", error.lineno) from None
    except RecursionError:
        raise source.error(document.TOO_DEEP) from None
    problems = list(islice(_repeats(text), MOST_PROBLEMS + 1)) if repeats else []
    return Document(source, root, problems, lambda: _places(text))


def _as_text(value: Any, depth: int, source: Source) -> Any:
    """Spells out true and false in place, and refuses what is too deep or too long."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not isinstance(value, dict | list):
        return value
    if depth >= limits.NESTING:
        raise RecursionError
    for key, entry in value.items() if isinstance(value, dict) else enumerate(value):
        if type(entry) is str or entry is None:
            continue
        if type(entry) is list and len(entry) > document.LONGEST.get(fold(str(key)), limits.VALUES):
            raise source.error(document.too_long(key))
        value[key] = _as_text(entry, depth + 1, source)
    return value


def _places(text: str) -> Places:
    """Yields each key and list entry with its line. The text is known to be sound JSON."""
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


def _repeats(text: str) -> Iterator[Problem]:
    """Yields a problem for each key that its object gives twice."""
    # By depth, the keys met so far in each object that is still open.
    met: list[set[KeyPath]] = [set()]
    for path, line in _places(text):
        met[len(path) :] = [set()]
        if path in met[-2]:
            yield Problem(TWICE, path, line=line)
        met[-2].add(path)
