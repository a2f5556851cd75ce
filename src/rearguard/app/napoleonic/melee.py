"""What goes on the melee board, and beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rearguard import api, napoleonic
from rearguard.app.map_window import map_window
from rearguard.app.napoleonic.view_state import MeleeViewState
from rearguard.geometry.hexes import Hex, read_hex
from rearguard.napoleonic.ruling import HexRuling, Seal
from rearguard.napoleonic.seal import seal
from rearguard.napoleonic.zoc import zones
from rearguard.views.picture.sheet import Picture


@dataclass(frozen=True)
class Touched:
    """One hex, and all that bears on it."""

    at: Hex
    terrain: Sequence[str]
    units: Sequence[napoleonic.Unit]
    zoc: Sequence[napoleonic.Unit]
    ways: Sequence[tuple[napoleonic.Ruling, HexRuling]]
    """As each loser next to it finds it."""


@dataclass(frozen=True)
class Melee:
    picture: Picture
    rulings: Sequence[napoleonic.Ruling]
    touched: Touched | None
    seal: Seal | None

    @property
    def retreats(self) -> dict[str, Hex | None]:
        return {ruling.unit: ruling.to for ruling in self.rulings}


def melee(scenario: napoleonic.Scenario, view_state: MeleeViewState) -> Melee:
    """It rules on the chosen unit, or else the melee's losers, or else the counter that was touched."""
    at = read_hex(view_state.hex) if view_state.hex else None
    stack = [unit for unit in scenario.units if unit.at == at]
    chosen = [unit.name for unit in scenario.units if unit.name == view_state.unit]
    rulings = api.rule(scenario, chosen or scenario.retreat or [unit.name for unit in stack[-1:]]).rulings
    found = seal(scenario, rulings[0].unit) if view_state.seal and rulings else None
    touched = None
    if at:
        ways = [(ruling, way) for ruling in rulings for way in ruling.hexes if way.at == at]
        terrain = [kind for kind, hexes in scenario.map.terrain.items() if at in hexes]
        touched = Touched(at, terrain, stack, zones(scenario).get(at, ()), ways)
    placements = found.placements if found else ()
    picture = api.draw(scenario, rulings, placements=placements, window=map_window(scenario, view_state))
    return Melee(picture, rulings, touched, found)


def alliances(scenario: napoleonic.Scenario, side: str, joins: str | None) -> list[list[str]]:
    """The option `allies` once `side` has left its friends, to stand alone or with the side it `joins`."""
    camps: dict[str | None, list[str]] = {}
    for one, camp in (scenario.camps | {side: joins and scenario.camps[joins]}).items():
        camps.setdefault(camp, []).append(one)
    return [sides for sides in camps.values() if len(sides) > 1]
