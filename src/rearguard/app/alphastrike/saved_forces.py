"""Forces that players keep for later battles. Each is a scenario file of its own in the data folder."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rearguard import formats
from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.card import Card
from rearguard.errors import InputError, quoted
from rearguard.store import StoreError

PATTERN = "force-*.json"

_KEPT = {*Card.model_fields, "lance", "pilot", "base", "exempt"} - {"id"}


class SavedForce(NamedTuple):
    name: str
    units: tuple[Unit, ...]


def _path(folder: Path, name: str) -> Path:
    # A player's name for a force may be anything, so it is no part of the file's.
    digest = hashlib.sha256(name.casefold().encode(errors="replace")).hexdigest()
    return folder / PATTERN.replace("*", digest[:12])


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
    """A file that is absent or cannot be read holds no force."""
    try:
        scenario = formats.load(path).scenario
    except InputError:
        return None
    return SavedForce(scenario.title, scenario.units) if scenario.title else None


def named(folder: Path, name: str) -> SavedForce | None:
    return _read(_path(folder, name))


def all_saved(folder: Path) -> list[SavedForce]:
    """Returns the saved forces in the order of their names."""
    return sorted(filter(None, map(_read, folder.glob(PATTERN))), key=lambda force: force.name.casefold())


def delete(folder: Path, name: str) -> None:
    try:
        _path(folder, name).unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"The force {quoted(name)} cannot be deleted: {error.strerror}.") from None
