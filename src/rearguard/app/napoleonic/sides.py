"""Works out the sides that a page offers, and what a change of alliance makes of them."""

from collections.abc import Iterable

from rearguard.battle import Battle
from rearguard.battle.events import SetSide
from rearguard.battle.journal import Played
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.play.sheet import CounterSheet

_USUAL = {"napoleonic": ("France", "Coalition"), "civil-war": ("Union", "Confederacy")}


def sides_to_place(battle: Battle[Scenario, CounterSheet]) -> list[str]:
    """Lists the battle's sides, made up to two with usual names that the players have not given up."""
    usual = _USUAL[battle.scenario.rules]
    sides = list(dict.fromkeys(sheet.unit.side for sheet in battle.sheets.values()))
    if len(sides) < 2:
        events = (entry.event for entry in battle.journal() if isinstance(entry, Played))
        given_up = {event.side for event in events if isinstance(event, SetSide) and event.rename}
        spare = [name for name in usual if name not in given_up] + ["Enemy", "Friend"]
        sides = list(dict.fromkeys(sides + spare))[:2]
    return sorted(sides, key=lambda side: side != usual[0])


def armies(scenario: Scenario) -> dict[str, list[str]]:
    """Gives one side of each camp, with all the sides of that camp."""
    camps = _by_camp(scenario.camps.items())
    return {sides[0]: sides for sides in camps}


def alliances(scenario: Scenario, side: str, joins: str | None) -> list[list[str]]:
    """Returns the option `allies` once `side` has left its friends, to be alone or with `joins`."""
    camps = _by_camp((scenario.camps | {side: joins and scenario.camps[joins]}).items())
    return [sides for sides in camps if len(sides) > 1]


def _by_camp(camps: Iterable[tuple[str, str | None]]) -> list[list[str]]:
    sides: dict[str | None, list[str]] = {}
    for side, camp in camps:
        sides.setdefault(camp, []).append(side)
    return list(sides.values())
