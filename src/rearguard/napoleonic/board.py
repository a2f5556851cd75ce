"""A board is a position indexed by hex, which says what a unit finds in the hexes around it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, neighbours
from rearguard.napoleonic.ground import Ground
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.series import Facing
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import covered, zone

_UnitsByHex = dict[Hex, tuple[Unit, ...]]


class Prospect(NamedTuple):
    """This is what the loser of a melee finds in one neighbouring hex."""

    off_map: bool = False
    barriers: Sequence[str] = ()
    """These keep it out, and are in words: 'water', 'the creek hexside'."""
    enemies: Sequence[Unit] = ()
    excess: str = ""
    """This says how far over the stacking limits it would take the hex."""
    zoc: Sequence[Unit] = ()
    """The ZOC of these enemies covers the hex."""
    friends: Sequence[Unit] = ()
    shelter: Sequence[Unit] = ()
    """These are the friends that hold the hex open."""


_EMPTY = Prospect()


class _Camps(dict[str, str]):
    """A side that the scenario does not know, as that of a seal's further units may be, is its own camp."""

    def __missing__(self, side: str) -> str:
        return side


class Board:
    """A board changes as units move and retreat. Changes made during a `trial` are taken back."""

    def __init__(self, scenario: Scenario, ground: Ground | None = None) -> None:
        self.series, self.options, self.camps = scenario.series, scenario.options, _Camps(scenario.camps)
        self.ground = ground or Ground(scenario)
        self.label = scenario.map.label
        self.order = {unit.name: index for index, unit in enumerate(scenario.units)}
        self._stacks: _UnitsByHex = {}
        for unit in scenario.units:
            self._stacks[unit.at] = (*self.stack(unit.at), unit)
        self._zoc = covered(scenario)
        self._history: list[tuple[_UnitsByHex, Hex, tuple[Unit, ...]]] = []

    @cached_property
    def names(self) -> set[str]:
        """Gives the names that the scenario's units have taken, without their letter case."""
        return {name.casefold() for name in self.order}

    def place(self, unit: Unit) -> None:
        self._set(self._stacks, unit.at, (*self.stack(unit.at), unit))
        for at in zone(unit, self.series, self.options):
            self._set(self._zoc, at, (*self.zoc(at), unit))

    def lift(self, unit: Unit) -> None:
        self._set(self._stacks, unit.at, _without(self.stack(unit.at), unit))
        for at in zone(unit, self.series, self.options):
            self._set(self._zoc, at, _without(self.zoc(at), unit))

    def move(self, unit: Unit, at: Hex, facing: Facing | None) -> Unit:
        """Moves or turns a unit, and returns it as it then stands."""
        if at == unit.at and facing in (None, unit.facing):
            return unit
        self.lift(unit)
        self.place(moved := unit.placed(at, facing))
        return moved

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Puts every unit back afterwards. Trials may be nested."""
        mark = len(self._history)
        try:
            yield
        finally:
            while len(self._history) > mark:
                table, at, units = self._history.pop()
                table[at] = units

    def _set(self, table: _UnitsByHex, at: Hex, units: tuple[Unit, ...]) -> None:
        self._history.append((table, at, table.get(at, ())))
        table[at] = units

    def stack(self, at: Hex) -> tuple[Unit, ...]:
        return self._stacks.get(at, ())

    def losers(self, at: Hex) -> list[Unit]:
        """Returns the units of a hex in the order in which they retreat, which is the file's."""
        return sorted(self.stack(at), key=lambda unit: self.order[unit.name])

    def zoc(self, at: Hex) -> tuple[Unit, ...]:
        """Returns the units of any side whose ZOC covers a hex."""
        return self._zoc.get(at, ())

    def are_enemies(self, unit: Unit, other: Unit) -> bool:
        return self.camps[unit.side] != self.camps[other.side]

    def enemies(self, unit: Unit, hexes: Iterable[Hex]) -> list[Unit]:
        """Returns the enemies of `unit` that stand in `hexes`."""
        camps, camp, stacks = self.camps, self.camps[unit.side], self._stacks
        return [other for at in hexes if at in stacks for other in stacks[at] if camps[other.side] != camp]

    def load(self, units: Iterable[Unit]) -> tuple[int, float]:
        """Returns what `units` count as against the stacking limits, in units and in men."""
        loads = [unit.load(self.series) for unit in units if unit.kind != "leader"]
        return len(loads), sum(loads)

    def fit(self, units: Iterable[Unit]) -> bool:
        """Says whether `units` are within the stacking limits of one hex."""
        return self.series.fits(*self.load(units))

    def excess(self, units: Iterable[Unit]) -> str:
        """Says how far `units` are over the stacking limits of one hex. It is empty if they fit."""
        return self.series.excess(*self.load(units))

    def has_room(self, unit: Unit, at: Hex) -> bool:
        """Says whether `unit` may stop in a hex with those that are there."""
        return at == unit.at or unit.kind == "leader" or self.fit([unit, *self.stack(at)])

    def prospects(self, unit: Unit, losers: Collection[str] = ()) -> list[Prospect]:
        """Looks at six hexes, clockwise from north. `losers` names all who retreat in the same ruling."""
        return [self._prospect(unit, at, losers) for at in neighbours(unit.at)]

    def _prospect(self, unit: Unit, at: Hex, losers: Collection[str]) -> Prospect:
        if not self.ground.map.holds(at):
            return Prospect(off_map=True)
        stack, zoc = self.stack(at), self.zoc(at)
        barriers = self.ground.barriers(unit.kind, unit.at, at)
        if not (stack or zoc or barriers):
            return _EMPTY
        hostile_zoc = [other for other in zoc if self.are_enemies(unit, other)]
        # Enemies never share a hex, so one unit speaks for its stack.
        if not stack or self.are_enemies(unit, stack[0]):
            return Prospect(barriers=barriers, enemies=stack, zoc=hostile_zoc)
        return Prospect(
            barriers=barriers,
            excess=self.excess([unit, *stack]),
            zoc=hostile_zoc,
            friends=stack,
            shelter=[one for one in stack if one.holds_open and one.name not in losers],
        )


def _without(units: Sequence[Unit], unit: Unit) -> tuple[Unit, ...]:
    return tuple([other for other in units if other.name != unit.name])
