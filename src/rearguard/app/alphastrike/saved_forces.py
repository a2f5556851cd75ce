"""Keeps the forces that players save for later battles. Each is a scenario file in the data folder."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rearguard import formats, limits
from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.card import Card
from rearguard.errors import InputError, quoted
from rearguard.store import StoreError
from rearguard.store.merging import Outcome

FILE_NAMES = r"force-[0-9a-f]{12}\.json"

_KEPT = {*Card.model_fields, "lance", "pilot", "base", "exempt"} - {"id"}


class SavedForce(NamedTuple):
    name: str
    units: tuple[Unit, ...]


def _path(folder: Path, name: str) -> Path:
    # A player's name for a force may be anything, so it is no part of the file's.
    digest = hashlib.sha256(name.casefold().encode(errors="replace")).hexdigest()
    return folder / f"force-{digest[:12]}.json"


def unhurt(name: str, units: Iterable[Unit]) -> SavedForce:
    """Returns the units as they would begin a battle, on no side."""
    fresh = (
        Unit.read({key: value for key, value in unit.written().items() if key in _KEPT}) for unit in units
    )
    return SavedForce(name, tuple(fresh))


def save(folder: Path, force: SavedForce) -> None:
    """Replaces any force of the same name."""
    scenario = Scenario(title=force.name, units=force.units)
    formats.save(_path(folder, force.name), formats.dump(scenario, "json"), overwrite=True)


def _read(path: Path) -> SavedForce | None:
    """Returns the force in a file, or None if that is absent or cannot be read."""
    try:
        scenario = formats.load(path).scenario
    except InputError:
        return None
    return SavedForce(scenario.title, scenario.units) if scenario.title else None


def named(folder: Path, name: str) -> SavedForce | None:
    return _read(_path(folder, name))


def all_saved(folder: Path) -> list[SavedForce]:
    """Returns the saved forces in the order of their names."""
    forces = filter(None, map(_read, folder.glob("force-*.json")))
    return sorted(forces, key=lambda force: force.name.casefold())


def merge(ours: Path, theirs: Path) -> list[Outcome]:
    """Adds the forces of the folder `theirs` to the folder `ours`."""
    return [_merge_one(ours, force) for force in all_saved(theirs)]


def _merge_one(folder: Path, force: SavedForce) -> Outcome:
    """Saves a force. If a different one has its name, that one stays, and this one is numbered."""
    name, number = force.name, 1
    while ours := named(folder, name):
        if ours.units == force.units:
            return "known"
        number += 1
        name = f"{force.name[: limits.NAME_LENGTH - 10]} ({number})"
    save(folder, force._replace(name=name))
    return "added"


def delete(folder: Path, name: str) -> None:
    try:
        _path(folder, name).unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"The force {quoted(name)} cannot be deleted: {error.strerror}.") from None
