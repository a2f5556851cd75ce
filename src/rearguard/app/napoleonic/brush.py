"""A brush says what a touch on the melee board does with the tool that is chosen."""

from collections.abc import Sequence
from typing import NamedTuple

from rearguard.app.napoleonic.sides import sides_to_place
from rearguard.app.napoleonic.view_state import MeleeViewState
from rearguard.battle import Battle
from rearguard.napoleonic import Scenario, Unit
from rearguard.napoleonic.play.sheet import CounterSheet
from rearguard.napoleonic.series import HEXSIDES, KINDS, TERRAIN
from rearguard.views.data import Json


class Brush(NamedTuple):
    tool: str
    """This is the tool's name in static/tools.js."""
    event: Json
    """A touch sends these keys with its event."""
    kinds: Sequence[str] = ()
    paint: str | None = None
    sides: Sequence[str] = ()
    side: str | None = None


def brush(
    battle: Battle[Scenario, CounterSheet], view_state: MeleeViewState, losers: Sequence[Unit]
) -> Brush:
    scenario = battle.scenario
    match view_state.tool:
        case "place":
            kinds, paint = _palette("infantry", KINDS, view_state)
            sides = sides_to_place(battle)
            side = view_state.side if view_state.side in sides else _attacker(scenario, sides, losers)
            facing = scenario.series.facings[1 if side == sides[0] else 4]
            counter = {"name": f"{side} {paint}", "side": side, "kind": paint, "facing": facing}
            return Brush("counter", counter, kinds, paint, sides, side)
        case "terrain":
            kinds, paint = _palette("water", [*TERRAIN, *scenario.terrain], view_state)
            return Brush("hexes", {"terrain": paint}, kinds, paint)
        case "hexside":
            kinds, paint = _palette("creek", [*HEXSIDES, *scenario.hexsides], view_state)
            return Brush("hexside", {"terrain": paint, "present": view_state.shape != "erase"}, kinds, paint)
    return Brush("touch", {})


def _palette(first: str, kinds: Sequence[str], view_state: MeleeViewState) -> tuple[list[str], str]:
    paint = view_state.paint if view_state.paint and view_state.paint in kinds else first
    return list(dict.fromkeys([first, *kinds])), paint


def _attacker(scenario: Scenario, sides: Sequence[str], losers: Sequence[Unit]) -> str:
    """New counters are most often wanted against the stack that is being ruled on."""
    camps = scenario.camps
    defending = {camps[unit.side] for unit in losers}
    return next((side for side in sides if camps.get(side) not in defending), sides[0])
