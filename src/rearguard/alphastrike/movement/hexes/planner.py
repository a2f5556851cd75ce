"""Routes home over a hex map, and the price of any path over it."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, repeat, takewhile
from typing import Any, TypeVar, cast

import numpy as np

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.movement.hexes.terrain import Going, Relief
from rearguard.alphastrike.movement.planner import Allowance, Obstacle, Planner, Priced, Speed
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.movement.terrain import Mover
from rearguard.alphastrike.ruling import LegalEnds, Move, Pace
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.errors import InputError
from rearguard.geometry.hexes import Hex, distance
from rearguard.geometry.hexfield import Array, joined
from rearguard.geometry.hexfield_kernels import Course, too_high
from rearguard.geometry.hexfield_lines import hex_lines
from rearguard.geometry.hexfield_turns import Stride, TurnField, in_range, way_between, within
from rearguard.geometry.hexmap import HexMap

JUMPS = 2_000_000_000
"""The most pairs of take-off and landing hexes that a route may have to weigh."""

# Each thing remembered takes up to 20 bytes a cell.
_CELLS_REMEMBERED = 12_000_000
_OFF_MAP = Obstacle("the edge of the map")
T = TypeVar("T")


def _hex(at: Place) -> Hex:
    return int(at[0]), int(at[1])


def _stride(allowance: Allowance) -> Stride:
    # Steps cost whole inches, and any ground Move at all brings the minimum move.
    ground = max(int(allowance.ground), allowance.ground > 0)
    return Stride(int(ground), int(allowance.jump // HEX), int(allowance.jump // 2), HEX)


class HexGround:
    """A scenario's map with `standing` on it. Units that move alike share what is worked out for them."""

    def __init__(self, scenario: Scenario, standing: Sequence[Unit]) -> None:
        self.scenario = scenario
        self.map = cast(HexMap, scenario.map)
        self.relief = Relief(self.map, scenario.terrain_rules)
        self.grid = self.relief.grid
        self.units: dict[int, list[Unit]] = {}
        for unit in standing:
            if unit.at is not None:
                self.units.setdefault(self.grid.cell(_hex(unit.at)), []).append(unit)
        self._known: dict[Hashable, Any] = {}

    def planner(self, unit: Unit, now: Condition) -> Planner:
        return HexPlanner(self, unit, now, Mover.of(unit, now))

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gave for `key`, unless so much has been asked for since that it was let go."""
        value: T = self._known.pop(key) if key in self._known else make()
        self._known[key] = value
        if len(self._known) * self.grid.size > _CELLS_REMEMBERED:
            del self._known[next(iter(self._known))]
        return value


@dataclass(slots=True)
class HexPlanner:
    """See `Planner`."""

    ground: HexGround
    unit: Unit
    now: Condition
    mover: Mover
    opened: frozenset[str] = frozenset()
    slack: float = 0

    def opening(self, kinds: frozenset[str]) -> Planner:
        return replace(self, opened=self.opened | kinds)

    def starts_in_harm(self, start: Place) -> bool:
        damaging = self._going.footings[self._going.standing[self._cell(start)]].damaging
        return damaging is not None and damaging not in self.opened

    def route(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        return self._route(start, speed, desperate=False)

    def last_resort(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        return self._route(start, speed, desperate=True)

    def blockers(self, start: Place) -> Sequence[Obstacle]:
        grid, home, course = self.ground.grid, self._home, self._course()
        ranks = self._pocket(self._cell(start))
        pocket = np.flatnonzero(ranks)
        if len(exits := pocket[(home & course.stops)[pocket]]):
            # It has a way home, but nowhere to stop on it.
            way = way_between(grid, course, self._cell(start), int(exits[ranks[exits].argmin()]))
            return [other for cell in way[1:-1] for other in self._others(cell)]
        # Only what has home on its far side closes the unit in: not a pond that it can walk around.
        beyond = joined(grid, self.ground.relief.on_map & (ranks == 0), np.flatnonzero(home))
        around = grid.around(pocket)
        index, side = np.nonzero(beyond[around])
        found = Counter(self._hindrances(pocket[index], around[index, side], damage=True))
        found.update(other for cell in pocket[home[pocket]].tolist() for other in self._others(cell))
        return [obstacle for obstacle, _ in found.most_common()]

    def detour(self, start: Place, speed: Speed) -> tuple[Sequence[Obstacle], tuple[Move, ...]]:
        line, moves = self._beeline(_hex(start)), self.route(start, speed) or ()
        direct = _over_empty_ground(line, speed)
        if len(moves) <= len(direct) and sum(m.cost for m in moves) <= sum(m.cost for m in direct):
            return (), direct
        walked = {step for move in moves if move.mode != "jump" for step in pairwise(move.path)}
        missed = [step for step in pairwise(line) if step not in walked]
        starts, ends = (self.ground.grid.cells([step[side] for step in missed]) for side in (0, 1))
        # What merely slows it is named only where nothing closes the straight way.
        obstacles = [*self._hindrances(starts, ends, damage=True)] or [*self._delays(starts, ends)]
        if missed and not obstacles:
            for move in direct:
                obstacles += self._in_the_end(self._cell(start), self._cell(move.end))
        return list(dict.fromkeys(obstacles)), direct

    def way_to(self, start: Place, end: Place, mode: Pace) -> tuple[Place, ...] | None:
        if mode == "jump":
            return start, self._leaving(hex_lines(_hex(start), _hex(end), self.ground.map.holds)[0])[-1]
        if not self.ground.map.holds(_hex(end)):
            return None
        grid, course, here, there = self.ground.grid, self._course(), self._cell(start), self._cell(end)
        # A way that this turn can pay for comes first: the minimum move may not be the cheapest way.
        allowance = _stride(Speed.of(self.unit, self.now, mode).first).allowance
        cells = way_between(grid, course, here, there, allowance)
        if not cells and self._pocket(here)[there]:
            cells = way_between(grid, course, here, there)
        return tuple(map(grid.hex, cells)) or None

    def price(self, path: Sequence[Place], mode: Pace, jump: float = 0) -> Priced:
        if mode == "jump":
            return self._price_jump(_hex(path[0]), _hex(path[-1]), jump)
        hexes = [_hex(at) for at in self.straight(path)]
        if not all(map(self.ground.map.holds, hexes)):
            length = sum(distance(a, b) for a, b in pairwise(hexes))
            return Priced(HEX * length, length <= 1, (_OFF_MAP,), {})
        cells, going = self.ground.grid.cells(hexes), self._going
        steps = going.steps(cells[:-1], cells[1:])
        exposure: Counter[str] = Counter()
        for cost, footing in zip(steps.cost.tolist(), steps.footing.tolist(), strict=True):
            if kind := going.footings[footing].damaging:
                exposure[kind] += cost
        obstacles = [*self._hindrances(cells[:-1], cells[1:]), *self._in_the_end(cells[0], cells[-1])]
        return Priced(int(steps.cost.sum()), len(hexes) <= 2, tuple(dict.fromkeys(obstacles)), dict(exposure))

    def straight(self, path: Sequence[Place]) -> tuple[Place, ...]:
        hexes = [_hex(path[0])]
        for end in map(_hex, path[1:]):
            lines = hex_lines(hexes[-1], end, self.ground.map.holds)
            hexes += (lines[0] if len(lines) == 1 else min(lines, key=self._trouble))[1:]
        return self._leaving(hexes)

    def legal_ends(self, start: Place, speed: Speed, legal: Callable[[Place], bool]) -> LegalEnds:
        grid, stride = self.ground.grid, _stride(speed.first)
        anywhere = replace(self, opened=frozenset(self.ground.relief.table))._course()
        cells = within(grid, anywhere, self._cell(start), stride.allowance)
        cells[in_range(grid, self._cell(start), stride.hexes)] = 1
        ends = map(grid.hex, np.flatnonzero(cells).tolist())
        return LegalEnds(self.unit.name, speed.pace, hexes=tuple(filter(legal, sorted(ends))))

    def _cell(self, at: Place) -> int:
        return int(self.ground.grid.cell(_hex(at)))

    @property
    def _going(self) -> Going:
        return self.ground.shared(self.mover, lambda: Going(self.ground.relief, self.mover))

    @property
    def _home(self) -> Array:
        edges = self.ground.scenario.home(self.unit)
        return self.ground.shared(edges, lambda: self.ground.grid.edges(edges))

    def _course(self, desperate: bool = False, vacated: int | None = None) -> Course:
        def among_units() -> Course:
            course = self._going.course(self.opened, desperate)
            units, side = self.ground.units, self.unit.side
            enemies = [cell for cell, held in units.items() if any(unit.side != side for unit in held)]
            stops = course.stops.copy()
            stops[[cell for cell in units if cell != vacated]] = False
            stops |= self._home
            stops[enemies] = False
            if not self.mover.flies:
                course.costs.reshape(-1, 6)[enemies] = 0
            return course._replace(stops=stops)

        return self.ground.shared((self.mover, self.unit.side, self.opened, desperate, vacated), among_units)

    def _pocket(self, start: int) -> Array:
        """Where the unit can get to from `start` in any number of turns, as `within` gives it."""
        key = self.mover, self.unit.side, self.opened, start
        return self.ground.shared(key, lambda: within(self.ground.grid, self._course(), start))

    def _route(self, start: Place, speed: Speed, desperate: bool) -> tuple[Move, ...] | None:
        grid, cell, stride = self.ground.grid, self._cell(start), _stride(speed.later)
        if self.ground.scenario.at_home(self.unit, start):
            return ()
        if grid.size * min(3 * stride.hexes**2, grid.size) > JUMPS:
            most = HEX * math.isqrt(JUMPS // (3 * grid.size))
            raise InputError(
                f'{self.unit.name} jumps further than the limit for a map of this size, {most}".'
            )
        # No best route comes back to its start, so from its own hex a unit can share its friends' field.
        own = None if self.unit.at is None else self._cell(self.unit.at)
        vacated = own if own is not None and own != cell and not any(self._others(own)) else None
        field = self.ground.shared(
            (self.mover, self.unit.side, self.opened, desperate, vacated, stride),
            lambda: TurnField(grid, self._course(desperate, vacated), self._home, stride),
        )
        turns = field.route(cell, _stride(speed.first))
        if turns is None:
            return None
        return tuple(
            Move("jump" if jumps else speed.on_foot if cost else "ground", cost, tuple(map(grid.hex, cells)))
            for cost, jumps, cells in turns
        )

    def _others(self, cell: int, friends: bool = True) -> Iterator[Obstacle]:
        for other in self.ground.units.get(cell, ()):
            if other.name != self.unit.name and (friends or other.side != self.unit.side):
                yield Obstacle(other.name, other.name)

    def _in_the_end(self, start: int, end: int) -> Iterator[Obstacle]:
        if end != start:
            yield from self._others(end, friends=not self._home[end])

    def _hindrances(self, starts: Array, ends: Array, damage: bool = False) -> Iterator[Obstacle]:
        """What closes each step and, if asked, what makes it hurt."""
        going = self._going
        steps = going.steps(starts, ends)
        for end, index, steep in zip(ends.tolist(), steps.footing.tolist(), steps.steep, strict=True):
            footing = going.footings[index]
            if not self.mover.flies:
                yield from self._others(end, friends=False)
            if footing.prohibited:
                yield Obstacle(words(footing.prohibited))
            elif damage and footing.damaging and footing.damaging not in self.opened:
                yield Obstacle(words(footing.damaging))
            elif steep:
                yield Obstacle("a slope too steep for it")

    def _delays(self, starts: Array, ends: Array) -> Iterator[Obstacle]:
        going = self._going
        steps = going.steps(starts, ends)
        for cost, index in zip(steps.cost.tolist(), steps.footing.tolist(), strict=True):
            if going.footings[index].rate > 1:
                yield Obstacle(words(going.dearest(index)))
            elif cost > HEX:
                yield Obstacle("a change of level")

    def _beeline(self, start: Hex) -> tuple[Hex, ...]:
        """Along its own column or row to the nearest home edge."""
        board, (column, row) = self.ground.map, start
        south, east = board.first + board.rows, board.first + board.columns
        lines = {
            "north": zip(repeat(column), range(row, board.first - 1, -1)),
            "south": zip(repeat(column), range(row, south)),
            "west": zip(range(column, board.first - 1, -1), repeat(row)),
            "east": zip(range(column, east), repeat(row)),
        }
        return min(
            (tuple(lines[edge]) for edge in dict.fromkeys(self.ground.scenario.home(self.unit))),
            key=len,
            default=(start,),
        )

    def _leaving(self, path: list[Hex]) -> tuple[Hex, ...]:
        """A withdrawing unit that would run off the map by its home edge stops there, and is removed."""
        scenario = self.ground.scenario
        on_map = list(takewhile(self.ground.map.holds, path))
        if len(on_map) < len(path) and scenario.must_withdraw(self.unit, self.now):
            for count, at in enumerate(on_map, 1):
                if scenario.at_home(self.unit, at):
                    return tuple(path[:count])
        return tuple(path)

    def _trouble(self, line: list[Hex]) -> tuple[float, float, float]:
        if not all(map(self.ground.map.holds, line)):
            return math.inf, math.inf, math.inf
        priced = self.price(line, "ground")
        return len(priced.obstacles), sum(priced.exposure.values()), priced.cost

    def _price_jump(self, start: Hex, end: Hex, jump: float) -> Priced:
        cost = HEX * distance(start, end)
        if not self.ground.map.holds(end):
            return Priced(cost, False, (_OFF_MAP,), {})
        if start == end:
            return Priced(0, False, (), {})
        going, relief, here, there = self._going, self.ground.relief, self._cell(start), self._cell(end)
        footing = going.footings[going.standing[there]]
        obstacles = list(self._in_the_end(here, there))
        if going.in_water[here]:
            obstacles.append(Obstacle("the water that it stands in, where no jump can start"))
        if footing.prohibited:
            obstacles.append(Obstacle(words(footing.prohibited)))
        clearance = _stride(Allowance(0, jump)).clearance
        peak = too_high(here, there, int(going.height[here]) + clearance, relief.grid.width, relief.tops)
        if peak >= 0:
            place = self.ground.scenario.place_label(relief.grid.hex(peak))
            rise = relief.tops[peak] - going.height[here]
            obstacles.append(Obstacle(f"the height at {place}, {rise} up where its jump clears {clearance}"))
        return Priced(cost, False, tuple(obstacles), {footing.damaging: 0} if footing.damaging else {})


def _over_empty_ground(line: tuple[Hex, ...], speed: Speed) -> tuple[Move, ...]:
    moves: list[Move] = []
    done = 0
    while done < len(line) - 1:
        stride = _stride(speed.later if moves else speed.first)
        walks = max(stride.allowance // HEX, min(stride.allowance, 1))
        hexes = min(max(walks, stride.hexes), len(line) - 1 - done)
        if moves and not hexes:
            return ()
        path = line[done : done + hexes + 1]
        if hexes > walks:
            moves.append(Move("jump", HEX * hexes, (path[0], path[-1])))
        else:
            moves.append(Move(speed.on_foot if hexes else "ground", HEX * hexes, path))
        done += hexes
    return tuple(moves)
