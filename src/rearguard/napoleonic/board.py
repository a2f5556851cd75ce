"""A position indexed by hex: what a unit finds in the hexes around it."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, neighbours
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.series import HEXSIDES, STRENGTHS, TERRAIN, HexsideRule, Kind
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import zone

_ROUNDING = 1e-6  # Fourteen guns of 1,800 / 14 men each fill a hex exactly.


class Prospect(NamedTuple):
    """What the loser of a melee finds in one neighbouring hex."""

    off_map: bool = False
    barriers: Sequence[str] = ()
    """What keeps it out, in words: 'water', 'a creek hexside'."""
    enemies: Sequence[Unit] = ()
    excess: str = ""
    """How far over the stacking limits it would take the hex, in words."""
    zoc: Sequence[Unit] = ()
    """The enemies whose ZOC covers the hex."""
    friends: Sequence[Unit] = ()
    shelter: Sequence[Unit] = ()
    """Those of the friends that hold the hex open."""


_EMPTY = Prospect()


class Ground:
    """The part of a map that stops anyone."""

    def __init__(self, scenario: Scenario) -> None:
        self.map = scenario.map
        self._hexes: dict[Hex, dict[str, tuple[Kind, ...]]] = {}
        self._hexsides: dict[tuple[Hex, Hex], dict[str, tuple[Kind, ...]]] = {}
        for kind, hexes in self.map.terrain.items():
            if closed_to := scenario.terrain[kind].closed_to if kind in scenario.terrain else TERRAIN[kind]:
                for at in hexes:
                    self._hexes.setdefault(at, {})[kind] = closed_to
        for kind, sides in self.map.hexsides.items():
            rule = scenario.hexsides.get(kind) or HexsideRule(closed_to=HEXSIDES[kind])
            if rule.closed_to:
                crossed = {side for way in rule.unless for side in self.map.hexsides.get(way, ())}
                for a, b in sides:
                    if (a, b) not in crossed and (b, a) not in crossed:
                        self._hexsides.setdefault((a, b), {})[kind] = rule.closed_to
                        self._hexsides.setdefault((b, a), {})[kind] = rule.closed_to
        # A hex that lists no terrain is clear, and a scenario may close even that.
        self._clear = {"clear": scenario.terrain["clear"].closed_to} if "clear" in scenario.terrain else {}
        if self._clear:
            for hexes in self.map.terrain.values():
                for at in hexes:
                    self._hexes.setdefault(at, {})

    def forbids(self, kind: Kind, at: Hex) -> list[str]:
        """The terrain in `at` that this kind of unit cannot enter."""
        found = self._hexes.get(at, self._clear)
        return [terrain for terrain, closed_to in found.items() if kind in closed_to] if found else []

    def barriers(self, kind: Kind, start: Hex, at: Hex) -> list[str]:
        barriers = self.forbids(kind, at)
        if found := self._hexsides.get((start, at)):
            barriers += [f"the {side} hexside" for side, closed_to in found.items() if kind in closed_to]
        return barriers


class Board:
    """It changes as units retreat, so each sequence of rulings has its own."""

    def __init__(self, scenario: Scenario, ground: Ground | None = None) -> None:
        self.series, self.options, self.camps = scenario.series, scenario.options, scenario.camps
        self.ground = ground or Ground(scenario)
        self.names = {unit.name.casefold() for unit in scenario.units}
        self._stacks: dict[Hex, list[Unit]] = {}
        self._zoc: dict[Hex, list[Unit]] = {}
        for unit in scenario.units:
            self.place(unit)

    def place(self, unit: Unit) -> None:
        self._stacks.setdefault(unit.at, []).append(unit)
        for at in zone(unit, self.series, self.options):
            self._zoc.setdefault(at, []).append(unit)

    def lift(self, unit: Unit) -> None:
        self._stacks[unit.at] = [other for other in self._stacks[unit.at] if other is not unit]
        for at in zone(unit, self.series, self.options):
            self._zoc[at] = [other for other in self._zoc[at] if other is not unit]

    def stack(self, at: Hex) -> Sequence[Unit]:
        return self._stacks.get(at, ())

    def are_enemies(self, unit: Unit, other: Unit) -> bool:
        return self.camps[unit.side] != self.camps[other.side]

    def enemies(self, unit: Unit, hexes: Iterable[Hex]) -> list[Unit]:
        """The enemies of `unit` that stand in `hexes`."""
        camps, camp, stacks = self.camps, self.camps[unit.side], self._stacks
        return [other for at in hexes if at in stacks for other in stacks[at] if camps[other.side] != camp]

    def prospects(self, unit: Unit, losers: Collection[str] = ()) -> list[Prospect]:
        """Clockwise from north. `losers` names the units that retreat in the same ruling."""
        alone = self._excess(unit, ())
        return [self._prospect(unit, at, losers, alone) for at in neighbours(unit.at)]

    def _prospect(self, unit: Unit, at: Hex, losers: Collection[str], alone: str) -> Prospect:
        if not self.ground.map.holds(at):
            return Prospect(off_map=True)
        stack, zoc = self._stacks.get(at, ()), self._zoc.get(at, ())
        barriers = self.ground.barriers(unit.kind, unit.at, at)
        if not (stack or zoc or barriers or alone):
            return _EMPTY
        # Enemies never share a hex, so one unit speaks for its stack.
        enemies, friends = (stack, ()) if stack and self.are_enemies(unit, stack[0]) else ((), stack)
        return Prospect(
            False,
            barriers,
            enemies,
            self._excess(unit, friends) if friends else alone,
            zoc and [other for other in zoc if self.are_enemies(unit, other)],
            friends,
            friends and [f for f in friends if f.kind not in ("leader", "wagon") and f.name not in losers],
        )

    def _excess(self, unit: Unit, friends: Sequence[Unit]) -> str:
        units, men = 1, self._men(unit)
        for friend in friends:
            units += friend.kind != "leader"
            men += self._men(friend)
        over = []
        if units > self.series.units:
            over.append(f"{units} units where {self.series.units} fit")
        if men > self.series.men + _ROUNDING:
            over.append(f"{round(men, 1):,.10g} men where {self.series.men:,} fit")
        return ", and ".join(over)

    def _men(self, unit: Unit) -> float:
        kind = unit.kind
        if kind not in STRENGTHS:
            return 0
        strength = STRENGTHS[kind] if unit.strength is None else unit.strength
        if kind == "artillery":
            return strength * self.series.gun
        return strength * self.series.cavalryman if kind == "cavalry" else strength
