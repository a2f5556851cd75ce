"""An army is one camp's units on a board: where each can get to, and which stacks they can attack."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy

from rearguard.geometry.hexes import Hex, distance, neighbours
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.closures import ALL_HEXES, Closures, closures
from rearguard.napoleonic.effort import Effort
from rearguard.napoleonic.melee import defence, fronts, hindrance
from rearguard.napoleonic.movement import Move, MovementRules, Place, Reach, place_of
from rearguard.napoleonic.placements import NO_EFFECT, Effect, effects
from rearguard.napoleonic.planning.targets import (
    ATTACKED_FROM,
    ATTACKS,
    CLOSED,
    FLANK,
    HELD,
    LED,
    Stance,
    Target,
    captures,
)
from rearguard.napoleonic.series import Melee
from rearguard.napoleonic.unit import Unit

_BLOCK = 8  # Units are filed by squares of this many columns and rows, to find those near a hex quickly.
_UNLIMITED = Effort(math.inf)


class Army:
    """Its own moves change no unit's reach, since friends never bar a path. An enemy's move may."""

    def __init__(self, board: Board, movement: MovementRules, figures: Melee, units: Sequence[Unit]) -> None:
        self.board, self.movement, self.figures = board, movement, figures
        self.units = {unit.name: unit for unit in units}
        self._farthest = {unit.name: movement.farthest(unit) for unit in units}
        self._farthest_of_all = max(self._farthest.values(), default=0)
        self._blocks: dict[Hex, list[Unit]] = {}
        for unit in units:
            self._blocks.setdefault((unit.at[0] // _BLOCK, unit.at[1] // _BLOCK), []).append(unit)
        self._reaches: dict[object, Reach] = {}
        self._before: Army | None = None
        self._changed: Collection[Hex] = ()

    def after(self, changed: Collection[Hex]) -> "Army":
        """Returns this army as it is once an enemy's move has changed who holds or covers these hexes."""
        later = copy(self)
        later._reaches, later._before, later._changed = {}, self, changed
        return later

    def near(self, at: Hex, within: int) -> list[Unit]:
        """Returns the units whose points might take them `within` this many hexes of `at`, nearest first."""
        span = within + self._farthest_of_all
        columns, rows = (range((middle - span) // _BLOCK, (middle + span) // _BLOCK + 1) for middle in at)
        blocks = [self._blocks.get((column, row), ()) for column in columns for row in rows]
        found = [(distance(unit.at, at), unit) for block in blocks for unit in block]
        found.sort(key=lambda pair: (pair[0], self.board.order[pair[1].name]))
        return [unit for far, unit in found if far <= within + self._farthest[unit.name]]

    def reach(self, unit: Unit, effort: Effort = _UNLIMITED) -> Reach:
        """Units of one kind that stand together share one reach."""
        alike = (unit.kind, unit.formation, place_of(unit), self.movement.points(unit))
        if alike not in self._reaches:
            earlier = self._before._reaches.get(alike) if self._before else None
            if (
                earlier
                and earlier.hexes.isdisjoint(self._changed)
                and earlier.refused.isdisjoint(self._changed)
            ):
                self._reaches[alike] = earlier
            else:
                self._reaches[alike] = self.movement.reach(self.board, unit)
                effort.spend(len(self._reaches[alike].costs) // 2)
        return self._reaches[alike]

    def move(self, name: str, place: Place) -> Move:
        """Returns a unit's cheapest move to a place that it can reach."""
        return self.reach(self.units[name]).move(self.units[name], place)

    def closures(self, at: Hex) -> Closures:
        """Returns the ways in which this army could capture units in `at`, if it could get anywhere."""
        can_hold = 0
        for direction, near in enumerate(neighbours(at)):
            if all(unit.name in self.units for unit in self.board.stack(near)):
                can_hold |= 1 << direction
        return closures(self.board, at, self.board.options, lambda unit: unit.name in self.units, can_hold)

    def targets(self, hexes: Iterable[Hex]) -> list[Target]:
        """Returns the stacks in `hexes` of which something might be captured."""
        found = []
        for at in hexes:
            if (units := self.near(at, 2)) and (target := self.target(at, self.closures(at), units)):
                found.append(target)
        return found

    def target(
        self, at: Hex, ways: Closures, units: Iterable[Unit], effort: Effort = _UNLIMITED
    ) -> Target | None:
        """Returns what `units` can do against the stack in `at`, or None if they can capture none of it."""
        if not ways.ways:
            return None
        board, stack = self.board, self.board.losers(at)
        useful = ATTACKS | ALL_HEXES << LED
        for way in ways.ways:
            useful |= way.hold << HELD | way.close << CLOSED
        surroundings = _Surroundings(self, at)
        nearby, stances, possible = [], {}, 0
        for unit in units:
            reach = self.reach(unit, effort)
            if reach.hexes.isdisjoint(surroundings.hexes):
                continue
            effort.spend(5)
            nearby.append(unit)
            if own := [stance for stance in surroundings.stances(unit, reach) if stance.work & useful]:
                stances[unit.name] = own
                for stance in own:
                    possible |= stance.work
        if not (possible & ATTACKS and (found := captures(stack, ways, possible))):
            return None
        climbs = tuple(board.ground.climb(near, at) for near in neighbours(at))
        return Target(at, defence(self.figures, stack), found, nearby, stances, climbs, ways.complete)

    def ends(self, unit: Unit, targets: Sequence[Target]) -> Iterator[Stance]:
        """Yields a move to every hex that a unit can reach, with each facing that matters there."""
        around = [effects(unit, target.at, self.board.series, self.board.options) for target in targets]
        seen = set()
        for (at, facing), cost in self.reach(unit).costs.items():
            does = (at, *(places.get(at, {}).get(facing, NO_EFFECT) for places in around))
            if does not in seen and (at, facing) != place_of(unit):
                yield Stance(cost, True, (at, facing), 0)
            seen.add(does)


class _Surroundings:
    """These are the hexes within two of a stack, from which a unit can do some work against it."""

    def __init__(self, army: Army, at: Hex) -> None:
        self._army, self._at, self._stack = army, at, army.board.stack(at)
        self._fronts = fronts(army.board, at)
        self.hexes = {far for near in neighbours(at) for far in neighbours(near)}
        self._stances: dict[tuple[Reach, bool], list[Stance]] = {}

    def stances(self, unit: Unit, reach: Reach) -> list[Stance]:
        """Returns each place in which the unit does any work, the cheapest first."""
        may_attack = not hindrance(unit, self._stack)
        if (reach, may_attack) not in self._stances:
            board, home, found = self._army.board, place_of(unit), []
            for at, by_facing in effects(unit, self._at, board.series, board.options).items():
                if at not in reach.hexes:
                    continue
                attacks = (
                    may_attack
                    and distance(at, self._at) == 1
                    and self._army.movement.can_enter(unit, at, self._at)
                )
                for facing, effect in by_facing.items():
                    if (cost := reach.costs.get((at, facing))) is not None:
                        work = self._work(unit, at, effect, attacks)
                        found.append(Stance(cost, (at, facing) != home, (at, facing), work))
            self._stances[reach, may_attack] = sorted(found)
        return self._stances[reach, may_attack]

    def _work(self, unit: Unit, at: Hex, effect: Effect, attacks: bool) -> int:
        work = effect.holds << HELD | (effect.holds | effect.covers) << CLOSED
        if unit.kind == "leader":
            work |= effect.holds << LED
        if attacks and effect.faces:
            work |= ATTACKS | effect.holds << ATTACKED_FROM | (0 if at in self._fronts else FLANK)
        return work
