"""Holds what YAML and JSON share: a tree whose scalars are all text, and the way from a key to its line."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rearguard import limits as model_limits
from rearguard.errors import KeyPath, Problem
from rearguard.formats import limits
from rearguard.formats.source import Source
from rearguard.model import fold

TOO_DEEP = f"Lists and keys are nested deeper than the limit of {limits.NESTING}."
TOO_MANY = f"The file has more than the limit of {limits.VALUES:,} values."
TOO_MANY_KEYS = f"A set of keys has more than the limit of {limits.KEYS:,}."
TWICE = "This key is given twice."
NOT_UTF8 = "The text is not UTF-8: its encoding is unknown. Save the file as UTF-8."

# The models have the same limits; here they stop a huge list before anything more is done with it.
LONGEST = {
    "units": model_limits.UNITS,
    "retreat": model_limits.UNITS,
    "terrain": model_limits.TABLE_AREAS,
    "polygon": model_limits.POLYGON_CORNERS,
    "hits": model_limits.HITS,
}

_FIGURE = re.compile(r"-?[0-9]{1,9}(\.[0-9]+)?([eE]\+?0?[0-9])?")

Places = Iterable[tuple[KeyPath, int]]


@dataclass(frozen=True)
class Document:
    source: Source
    root: Any
    problems: list[Problem]
    places: Callable[[], Places]
    """This lists each key and entry with its line. It reads the file again, so only a refusal calls it."""

    def locate(self, problems: Sequence[Problem]) -> list[Problem]:
        """Puts each problem on the line of its key, or else of the nearest thing that holds it."""
        paths = {problem.path for problem in problems if problem.path and not (problem.line or problem.file)}
        wanted = {_folded(path[:length]) for path in paths for length in range(len(path) + 1)}
        exact: dict[KeyPath, int] = {}
        alike: dict[KeyPath, int] = {}
        # A key that is missing is never met, so the search also gives it up on leaving what should hold it.
        waiting = defaultdict[KeyPath, set[KeyPath]](set)
        for path in paths:
            waiting[_folded(path[:2])].add(path)
        within: KeyPath = ()
        for path, line in self.places() if waiting else ():
            if (folded := _folded(path)) in wanted:
                exact.setdefault(path, line)
                alike.setdefault(folded, line)
                paths.discard(path)
            if folded[:2] != within:
                paths -= waiting.pop(within, set())
                within = folded[:2]
            if not paths:
                break

        def line_of(path: KeyPath) -> int:
            return exact.get(path) or alike.get(_folded(path)) or (line_of(path[:-1]) if path else 1)

        return [p if p.line or p.file else replace(p, line=line_of(p.path)) for p in problems]


def _folded(path: KeyPath) -> KeyPath:
    return tuple([fold(key) if isinstance(key, str) else key for key in path])


def too_long(key: object) -> str:
    return f"{key} has more than the limit of {LONGEST[fold(str(key))]:,} entries."


def without_zeros(written: str) -> str:
    """Returns `7` for the `7.0` or `7E+00` that another program wrote."""
    if _FIGURE.fullmatch(written) and not written.isdecimal():
        return str(int(number)) if (number := float(written)).is_integer() else written
    return written


def key_of(entries: object, name: str) -> str | None:
    """Returns how `entries` spells the key `name`, if it has it."""
    if not isinstance(entries, dict):
        return None
    for key in entries:
        if isinstance(key, str) and fold(key) == name:
            return key
    return None


def value_of(entries: Any, name: str) -> Any:
    return None if (key := key_of(entries, name)) is None else entries[key]
