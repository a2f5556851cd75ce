"""Reads the JSON of the Master Unit List, and of Jeff's BattleTech Tools, which can hold its records."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from rearguard.errors import KeyPath, Problem
from rearguard.formats import jeff, master_unit_list
from rearguard.formats.document import Document, value_of
from rearguard.formats.force import FieldError, Force, label, text
from rearguard.formats.source import Draft
from rearguard.model import fold

_FAVOURITES = "favoriteasgroups"
_HOLDERS = ("currentasforce", _FAVOURITES, "groups", "members", "units")


def read(document: Document) -> Draft:
    force = Force(document.source)
    force.problems += document.problems
    _drop_fielded_favourites(document.root, force)
    for path, lance, written in _records(document.root):
        with force.record(place := Problem("", path)):
            if not isinstance(written, dict):
                raise FieldError("This is not a unit's record.")
            record = dict(zip(_folded(tuple(written)), written.values(), strict=True))
            tool = jeff if "structure" in record and "bfmove" not in record else master_unit_list
            if unit := tool.card(record, force):
                force.card_names.append(unit["name"])
                force.add(jeff.in_play(unit, record, force) | {"lance": lance}, place)
            else:
                force.no_cards += 1
    return force.draft({"rules": "alpha-strike"}, document)


def _records(value: Any, path: KeyPath = (), lance: str = "") -> Iterator[tuple[KeyPath, str, Any]]:
    """Yields each record, with its path and group, in a backup, a force, a group, a reply or a list."""
    if isinstance(value, list):
        for index, entry in enumerate(value):
            yield from _records(entry, (*path, index), lance)
    elif isinstance(value, dict) and (holders := _holders(tuple(value))):
        group = label(value_of(value, "customname")) or label(value_of(value, "name"))
        for key in holders:
            if value[key]:
                yield from _records(value[key], (*path, key), group)
    elif value is not None:
        yield path, lance, value


@lru_cache(maxsize=16)
def _folded(keys: tuple[str, ...]) -> tuple[str, ...]:
    """Folds a record's keys. The records of one file nearly all have the same ones."""
    return tuple(map(fold, keys))


def _holders(keys: tuple[str, ...]) -> list[str]:
    folded = _folded(keys)
    return [keys[folded.index(holder)] for holder in _HOLDERS if holder in folded]


def _drop_fielded_favourites(backup: Any, force: Force) -> None:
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
    members = (text(value_of(record, "name")) for _, _, record in _records(group))
    return text(value_of(group, "name")), *sorted(members)
