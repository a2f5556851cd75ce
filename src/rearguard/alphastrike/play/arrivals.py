"""Follows each unit of a battle back to how it came in, through any changes of its name."""

from typing import Any, NamedTuple

from rearguard.alphastrike.scenario import Unit
from rearguard.battle import Battle
from rearguard.battle.events import AddUnits, ChangeUnit
from rearguard.model import fold, read_name


class Arrival(NamedTuple):
    unit: Unit
    """This is the unit as it came into the battle."""
    at_start: bool
    """It says whether the battle began with it. If not, it was added."""


def arrivals(battle: Battle[Any, Any]) -> dict[str, Arrival]:
    """Returns each unit's arrival by the name that it has now. One that a campaign sent later has none."""
    found = {unit.name: Arrival(unit, at_start=True) for unit in battle.start.units}
    for line in battle.log():
        event = line.event
        if isinstance(event, AddUnits):
            found |= {unit.name: Arrival(unit, at_start=False) for unit in map(Unit.read, event.units)}
        elif isinstance(event, ChangeUnit) and event.unit in found:
            changes = {fold(key): value for key, value in event.changes.items()}
            if "name" in changes:
                found[read_name(changes["name"])] = found.pop(event.unit)
    return found
