"""The kinds of field that players write: keywords, names, lists, tables and edges."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, WrapValidator

from rearguard import limits
from rearguard.errors import MOST_PROBLEMS, InputError, Problem, printable, quoted, suggestion
from rearguard.model.problems import TOO_MANY, problems_in

MOST_KEYS = 250
"""This limits a table whose keys the player chooses, such as sides, kinds of terrain or levels."""

_LISTS = (list, tuple, set, frozenset)
_SEPARATORS = re.compile(r"[\s_-]+")


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """Gives a key or keyword its one spelling: `Heavy_Woods` is `heavy-woods`, `Armour` is `armor`."""
    return _SEPARATORS.sub("-", word.strip().casefold()).replace("armour", "armor")


def choose(what: str, choices: Iterable[str], aliases: Mapping[str, str] = {}) -> Callable[[object], str]:
    """Returns a reader of one of `choices`, however it is spelled."""
    choices = tuple(choices)
    known = {fold(word): word for word in choices} | dict(aliases)

    def read(value: object) -> str:
        if isinstance(value, str) and (word := known.get(fold(value))):
            return word
        raise ValueError(f"{quoted(value)} is not {what}.{suggestion(value, choices)}")

    return read


def keyword(what: str, literal: object, aliases: Mapping[str, str] = {}) -> BeforeValidator:
    """Annotates a `Literal` so that it ignores letter case and suggests the nearest word."""
    return BeforeValidator(choose(what, get_args(literal), aliases))


def tidy_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    return name if name.isprintable() else printable(name)


def read_name(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"A name must be text, not {quoted(value)}.")
    name = tidy_name(str(value))
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise ValueError(f"A name has from 1 to {limits.NAME_LENGTH} characters.")
    return name


Name = Annotated[str, BeforeValidator(read_name)]
Text = Annotated[str, AfterValidator(printable)]
"""A stored sentence, which can come back from a file that anyone wrote."""
Level = Annotated[int, Field(ge=-limits.LEVEL, le=limits.LEVEL)]
_Handler = Callable[[Any], Any]


def _in_batches(entries: Sequence[Any], size: int, handler: _Handler) -> tuple[Any, ...]:
    """Stops at enough problems. pydantic would keep an exception for each of a million bad entries."""
    if len(entries) <= size:
        return tuple(handler(entries))
    sound: list[Any] = []
    problems: dict[Problem, None] = {}
    for start in range(0, len(entries), size):
        try:
            sound += handler(entries[start : start + size])
        except ValidationError as error:
            problems |= dict.fromkeys(_moved(problem, start) for problem in problems_in(error))
            if len(problems) > MOST_PROBLEMS:
                break
    if problems:
        raise InputError(problems)
    return tuple(sound)


def _moved(problem: Problem, by: int) -> Problem:
    match problem.path:
        case (int(index), *rest):
            return replace(problem, path=(index + by, *rest))
    return problem


def _one_or_many(value: Any, handler: _Handler) -> tuple[Any, ...]:
    return _in_batches(list(value) if isinstance(value, _LISTS) else [value], 1000, handler)


ONE_OR_MANY = WrapValidator(_one_or_many)
"""Annotates a `tuple` whose one entry needs no brackets. A `max_length` must be under 1,000 to hold."""


def up_to(most: int) -> WrapValidator:
    """Annotates a `tuple` that can be long, in place of `max_length`."""

    def read(value: object, handler: _Handler) -> Any:
        if not isinstance(value, list | tuple):
            return handler(value)
        if len(value) > most:
            raise ValueError(TOO_MANY.format(max_length=most))
        return _in_batches(value, 16, handler)

    return WrapValidator(read)


def keyed_by(read: Callable[[Any], object]) -> BeforeValidator:
    """Annotates a `dict` whose keys `read` respells, so that one never silently replaces another."""

    def respell(value: object) -> object:
        if not isinstance(value, Mapping):
            return value
        if len(value) > MOST_KEYS:
            raise ValueError(TOO_MANY.format(max_length=MOST_KEYS))
        entries: dict[object, object] = {}
        for key, entry in value.items():
            if (known := read(key)) in entries:
                raise InputError([Problem(f"{quoted(key)} is given twice.", (str(key),))])
            entries[known] = entry
        return entries

    return BeforeValidator(respell)


EdgeName = Literal["north", "east", "south", "west"]
read_edge = choose("an edge", get_args(EdgeName), {edge[0]: edge for edge in get_args(EdgeName)})
Edge = Annotated[EdgeName, BeforeValidator(read_edge)]


def _read_home(value: object) -> object:
    given = value if isinstance(value, list | tuple) else [value]
    return get_args(EdgeName) if any(fold(str(edge)) == "nearest" for edge in given) else value


Home = Annotated[
    tuple[Edge, ...],
    ONE_OR_MANY,
    BeforeValidator(_read_home, json_schema_input_type=Edge | Literal["nearest"] | list[Edge]),
]
"""A home is one edge, several, or `nearest`, which is all four."""
