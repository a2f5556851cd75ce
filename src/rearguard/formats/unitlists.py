"""The JSON of the Master Unit List, and of Jeff's BattleTech Tools, whose groups can hold its records."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from rearguard.errors import KeyPath, Problem
from rearguard.formats import jeff, mul
from rearguard.formats.document import Document, value_of
from rearguard.formats.force import FieldError, Force, text
from rearguard.formats.source import Draft
from rearguard.model import fold

_FAVOURITES = "favoriteasgroups"
_HOLDERS = ("currentasforce", _FAVOURITES, "groups", "members", "units")


def read(document: Document) -> Draft:
    force = Force(document.source)
    force.problems += document.problems
    _mind_favourites(document.root, force)
    for path, written in _records(document.root, ()):
        place = Problem("", path)
        if not isinstance(written, dict):
            force.refuse("This is not a unit's record.", place)
            continue
        record = dict(zip(_folded(tuple(written)), written.values(), strict=True))
        try:
            if unit := (jeff if "structure" in record and "bfmove" not in record else mul).card(
                record, force
            ):
                force.add(jeff.in_play(unit, record, force), place)
            else:
                force.no_cards += 1
        except FieldError as error:
            force.refuse(error, place)
    draft = force.draft({"rules": "alpha-strike"})
    return replace(draft, locate=lambda problems: document.locate(list(draft.locate(problems))))


def _records(value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """The records in a backup, a force, a group, a reply or a list of any of them."""
    if isinstance(value, list):
        for index, entry in enumerate(value):
            yield from _records(entry, (*path, index))
    elif isinstance(value, dict) and (holders := _holders(tuple(value))):
        for key in holders:
            if value[key]:
                yield from _records(value[key], (*path, key))
    elif value is not None:
        yield path, value


@lru_cache(maxsize=16)
def _folded(keys: tuple[str, ...]) -> tuple[str, ...]:
    """The records of one file nearly all have the same keys."""
    return tuple(map(fold, keys))


def _holders(keys: tuple[str, ...]) -> list[str]:
    folded = _folded(keys)
    return [keys[folded.index(holder)] for holder in _HOLDERS if holder in folded]


def _mind_favourites(backup: Any, force: Force) -> None:
    favourites = value_of(backup, _FAVOURITES)
    current = value_of(value_of(backup, "currentasforce"), "groups")
    if not (current and isinstance(current, list) and isinstance(favourites, list)):
        return
    fielded = set(map(_identity, current))
    for index, group in enumerate(favourites):
        name = text(value_of(group, "name")) or "unnamed"
        if _identity(group) in fielded:
            favourites[index] = None
            force.remark("Favourite groups left out because the current force has them", name)
        else:
            force.remark("Favourite groups listed after the current force", name)


def _identity(group: Any) -> tuple[str, ...]:
    members = (text(value_of(record, "name")) for _, record in _records(group, ()))
    return text(value_of(group, "name")), *sorted(members)
