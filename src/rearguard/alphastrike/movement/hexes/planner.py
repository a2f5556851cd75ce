"""Plans routes home over a hex map, and prices any path over it."""

import math
import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product, takewhile
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.movement.hexes.blockers import blockers, detour
from rearguard.alphastrike.movement.hexes.view import OccupiedMap, View, hex_at, stride_of
from rearguard.alphastrike.movement.planner import Allowance, Judge, Obstacle, Priced, Speed
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.movement.terrain import Mover
from rearguard.alphastrike.ruling import Beneath, LegalEnds, Move, OnDeck, Pace, total_cost
from rearguard.alphastrike.scenario import Place, Unit
from rearguard.errors import InputError
from rearguard.geometry.hexes import centre, distance
from rearguard.geometry.hexfield import Array
from rearguard.geometry.hexlines import hex_lines
from rearguard.geometry.hexturn_kernels import too_high
from rearguard.geometry.hexturns import Stride, TurnField, in_range, way_between, ways_from, within

_MOST_JUMPS = 2_000_000_000
"""A route may have to weigh at most this many pairs of take-off and landing hexes."""

_OFF_MAP = Obstacle("the edge of the map")


class HexGround(OccupiedMap):
    def planner(self, unit: Unit, now: Condition) -> "HexPlanner":
        return HexPlanner(self, unit, now, Mover.of(unit, now))


class Reach(NamedTuple):
    """These are one turn's safe moves. The first three arrays have an entry for each way on foot."""

    cells: Array
    before: Array
    """This is the index of the way that each extends. The start comes first, and has -1."""
    stops: Array
    """This marks the ways on which a move may end. Only the best way to a cell is marked."""
    landings: Array
    """A jump may end in these cells."""


class _Trouble(NamedTuple):
    """These make one reading of a path worse than another. The gravest comes first."""

    obstacles: float
    exposure: float
    cost: float

    def plus(self, other: "_Trouble") -> "_Trouble":
        return _Trouble._make(map(operator.add, self, other))


@dataclass
class HexPlanner(View):
    """This is the `Planner` for a hex map, where the measures are exact."""

    slack: float = 0
    _latest: tuple[tuple[int, Speed], tuple[Move, ...] | None] | None = field(default=None, init=False)
    """This keeps the latest route under its start and speed, since its detour is asked about next."""

    def opening(self, kinds: frozenset[str]) -> "HexPlanner":
        return replace(self, opened=self.opened | kinds)

    def starts_in_harm(self, start: Place) -> bool:
        damaging = self.going.footing(self.cell(start)).damaging
        return damaging is not None and damaging not in self.opened

    def route(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        asked = self.cell(start), speed
        if not self._latest or self._latest[0] != asked:
            self._latest = asked, self._route(start, speed, desperate=False)
        return self._latest[1]

    def last_resort(self, start: Place, speed: Speed) -> tuple[Move, ...] | None:
        return self._route(start, speed, desperate=True)

    def blockers(self, start: Place) -> Sequence[Obstacle]:
        return blockers(self, start)

    def detour(self, start: Place, speed: Speed) -> tuple[Sequence[Obstacle], tuple[Move, ...]]:
        return detour(self, start, speed, self.route(start, speed) or ())

    def way_to(self, start: Place, end: Place, mode: Pace) -> tuple[Place, ...] | None:
        board, grid = self.ground.map, self.ground.grid
        if mode == "jump":
            if not self._on_map([end]):
                end = self._cut_at_home(hex_lines(hex_at(start), hex_at(end), board.holds)[0])[-1]
            return start, self.places([self.ground.cell(end)])[0] if self._on_map([end]) else end
        if not board.holds(hex_at(end)):
            return None
        graph, here, ends = self.graph(), self.cell(start), self._cells_meant(end)
        # A way that this turn can pay for comes first: the minimum move may not be the cheapest way.
        stride = stride_of(Speed.of(self.unit, self.now, mode).first)
        ways = [way for there in ends if (way := way_between(grid, graph, here, there, stride))]
        ways = ways or [way_between(grid, graph, here, there) for there in ends if self.pocket(here)[there]]
        return self._likeliest(ways, mode) if ways else None

    def price(self, path: Sequence[Place], mode: Pace, jump: float = 0) -> Priced:
        if mode == "jump":
            return self._price_jump(path[0], path[-1], jump)
        places = self.straight(path, mode)
        if not self._on_map(places):
            length = sum(distance(hex_at(a), hex_at(b)) for a, b in pairwise(places))
            return Priced(HEX * length, length <= 1, (_OFF_MAP,), {})
        return self._price_walk([self.cell(at) for at in places])

    def straight(self, path: Sequence[Place], mode: Pace = "ground") -> tuple[Place, ...]:
        places = [path[0]]
        for end in path[1:]:
            lines = hex_lines(hex_at(places[-1]), hex_at(end), self.ground.map.holds)
            if len(lines[0]) > 1:
                legs = [[places[-1], *line[1:-1], end] for line in lines]
                places += (legs[0] if len(legs) == 1 else min(legs, key=self._least_trouble))[1:]
        walk = self._cut_at_home(places)
        if self.going.storeys == 1 or not self._on_map(walk):
            return walk
        return self._likeliest([cells for _, cells in self._cells_along(walk)], mode)

    def readings(
        self, path: Sequence[Place], mode: Pace, speed: Speed
    ) -> Iterator[tuple[tuple[Place, ...], Priced]]:
        for way in self._ways_meant(path, mode):
            yield way, self.price(way, mode, speed.later.jump)

    def _ways_meant(self, path: Sequence[Place], mode: Pace) -> Iterator[tuple[Place, ...]]:
        start, *via, end = path
        if mode == "jump":
            yield self.way_to(start, end, mode) or (start, end)
            return
        if via:
            yield self.straight(path, mode)
            return
        if safe := self.way_to(start, end, mode):
            yield safe
        risky = None
        if not safe or self.starts_in_harm(start):
            risky = self.opening(self.ground.kinds).way_to(start, end, mode)
        if risky and risky != safe:
            yield risky
        # The cheapest way can be longer than the minimum move where the straight one is not.
        if not (safe or risky) or distance(hex_at(start), hex_at(end)) <= 1:
            straight = self.straight(path, mode)
            if straight not in (safe, risky):
                yield straight

    def offers(self, start: Place, speed: Speed, judge: Judge, wanted: Place) -> Iterable[Place]:
        target = centre(hex_at(wanted))
        ends = self.legal_ends(start, speed, judge).hexes
        return sorted(ends, key=lambda at: round(math.dist(centre(hex_at(at)), target), 9))

    def legal_ends(self, start: Place, speed: Speed, judge: Judge) -> LegalEnds:
        grid, stride, here = self.ground.grid, stride_of(speed.first), self.cell(start)
        anywhere = self.opening(self.ground.kinds).graph()
        reached = within(grid, anywhere, here, stride).reshape(-1, grid.size).max(axis=0)
        reached[in_range(grid, here % grid.size, stride.hexes)] = 1
        verdicts = {at: judge.verdict(at) for at in sorted(map(grid.hex, np.flatnonzero(reached).tolist()))}
        legal = tuple(at for at, verdict in verdicts.items() if verdict.legal)
        harmful = tuple(at for at in legal if verdicts[at].toll)
        return LegalEnds(self.unit.name, speed.pace, hexes=legal, harmful_hexes=harmful)

    def reach(self, start: Place, speed: Speed) -> Reach:
        """Returns the safe moves of this turn, whether or not they lead home."""
        grid, graph, here, stride = self.ground.grid, self.graph(), self.cell(start), stride_of(speed.first)
        _, _, cells, before, paid = np.array(ways_from(grid, graph, here, stride), np.int64).T
        payable = np.flatnonzero(paid)
        stops = np.zeros(len(cells), bool)
        stops[payable[np.unique(cells[payable], return_index=True)[1]]] = True
        stops &= graph.stops[cells] | (cells == here)
        near = in_range(grid, here % grid.size, stride.hexes)
        ceiling = int(graph.floors[here]) + stride.clearance
        landings = near[(graph.landings[near] == 0) & graph.stops[near] & (graph.tops[near] <= ceiling)]
        if (graph.tops[near] > ceiling).any():
            tops = graph.tops.data
            landings = landings[
                [too_high(here, at, ceiling, grid.width, tops) < 0 for at in landings.tolist()]
            ]
        return Reach(cells, before, stops, landings)

    def _route(self, start: Place, speed: Speed, desperate: bool) -> tuple[Move, ...] | None:
        grid, cell, stride = self.ground.grid, self.cell(start), stride_of(speed.later)
        if self.ground.scenario.at_home(self.unit, start):
            return ()
        if grid.size * min(3 * stride.hexes**2, grid.size) > _MOST_JUMPS:
            most = HEX * math.isqrt(_MOST_JUMPS // (3 * grid.size))
            raise InputError(
                f'{self.unit.name} jumps further than the limit for a map of this size, {most}".'
            )
        # The field that its friends share counts its own hex as taken. That loses nothing unless the way
        # could come back to that hex: from further off, or onto the deck after passing beneath.
        to_home = self._field(stride, desperate, None)
        own = self.ground.cell(self.unit.at or start)
        vacated = [] if any(self.others(own)) else self.going.cells_of(own)
        if any(to_home.is_nearer(back, cell) for back in vacated if back != cell):
            to_home = self._field(stride, desperate, own)
        turns = to_home.route(cell, stride_of(speed.first))
        if turns is None:
            return None
        return tuple(
            Move("jump" if jumps else speed.on_foot if cost else "ground", cost, self.places(cells))
            for cost, jumps, cells in turns
        )

    def _field(self, stride: Stride, desperate: bool, vacated: int | None) -> TurnField:
        return self.ground.position_memo.get(
            (self.mover, self.unit.side, self.opened, desperate, vacated, stride),
            lambda: TurnField(self.ground.grid, self.graph(desperate, vacated), self.home, stride),
        )

    def _on_map(self, places: Sequence[Place]) -> bool:
        return all(self.ground.map.holds(hex_at(at)) for at in places)

    def _cut_at_home(self, path: Sequence[Place]) -> tuple[Place, ...]:
        """Ends the path at the home edge, if a withdrawing unit would run off the map there."""
        scenario = self.ground.scenario
        on_map = list(takewhile(lambda at: self._on_map([at]), path))
        if len(on_map) < len(path) and scenario.must_withdraw(self.unit, self.now):
            for count, at in enumerate(on_map, 1):
                if scenario.at_home(self.unit, at):
                    return tuple(path[:count])
        return tuple(path)

    def _cells_meant(self, at: Place) -> list[int]:
        """Returns the cells that a player may mean by a hex: its deck, or the ground beneath."""
        if isinstance(at, Beneath | OnDeck):
            return [self.cell(at)]
        return self.going.cells_of(self.ground.cell(at))

    def _cells_along(self, walk: Sequence[Place]) -> list[tuple[_Trouble, list[int]]]:
        """Returns the least troubled cells along `walk`, for each cell that it may end in."""
        start = self.cell(walk[0])
        choices = [[start], *map(self._cells_meant, walk[1:])]
        troubles = self._troubles([step for pair in pairwise(choices) for step in product(*pair)])
        ways = [(_Trouble(0, 0, 0), [start])]
        for ends in choices[1:]:
            ways = [
                min((so_far.plus(troubles[cells[-1], end]), [*cells, end]) for so_far, cells in ways)
                for end in ends
            ]
        return ways

    def _troubles(self, steps: list[tuple[int, int]]) -> dict[tuple[int, int], _Trouble]:
        """Prices all these steps between cells at once."""
        priced = self.going.steps(*np.array(steps, np.intp).reshape(-1, 2).T)
        troubles = {}
        for step, cost, footing, steep in zip(steps, *(column.tolist() for column in priced), strict=True):
            obstacles = len(set(self.in_the_way(step[1], footing, steep)))
            troubles[step] = _Trouble(obstacles, cost if self.going.footings[footing].damaging else 0, cost)
        return troubles

    def _least_trouble(self, walk: Sequence[Place]) -> _Trouble:
        if not self._on_map(walk):
            return _Trouble(math.inf, math.inf, math.inf)
        return min(self._cells_along(walk))[0]

    def _likeliest(self, ways: list[list[int]], mode: Pace) -> tuple[Place, ...]:
        """Returns the reading that serves the unit best, of a move that may end on a deck or beneath it."""
        speed = Speed.of(self.unit, self.now, mode)

        def drawbacks(cells: list[int]) -> tuple[float, ...]:
            priced = self._price_walk(cells)
            too_far = priced.cost > speed.first.on_foot(priced.wet) and not priced.minimum
            left: Sequence[Move] | None = ()
            if self.ground.scenario.must_withdraw(self.unit, self.now):
                left = self.route(self.places(cells)[-1], speed.next_turn)
            to_go = (math.inf, math.inf) if left is None else (len(left), total_cost(left))
            return len(priced.obstacles), too_far, sum(priced.exposure.values()), *to_go, priced.cost

        return self.places(ways[0] if len(ways) == 1 else min(ways, key=drawbacks))

    def _price_walk(self, walk: list[int]) -> Priced:
        cells, going = np.array(walk), self.going
        steps = going.steps(cells[:-1], cells[1:])
        exposure: Counter[str] = Counter()
        for cost, footing in zip(steps.cost.tolist(), steps.footing.tolist(), strict=True):
            if kind := going.footings[footing].damaging:
                exposure[kind] += cost
        obstacles: list[Obstacle] = []
        for step in zip(walk[1:], steps.footing.tolist(), steps.steep.tolist(), strict=True):
            obstacles += self.in_the_way(*step)
        obstacles += self.occupants_at_end(walk[0], walk[-1])
        cost, wet = int(steps.cost.sum()), bool(going.in_water[cells].all())
        return Priced(cost, len(walk) <= 2, tuple(dict.fromkeys(obstacles)), dict(exposure), wet=wet)

    def _price_jump(self, start: Place, end: Place, jump: float) -> Priced:
        cost = HEX * distance(hex_at(start), hex_at(end))
        if not self._on_map([end]):
            return Priced(cost, False, (_OFF_MAP,), {})
        if not cost:
            return Priced(0, False, (), {})
        going, relief, grid = self.going, self.ground.relief, self.ground.grid
        here, there = self.cell(start), self.ground.cell(end)
        footing, obstacles = going.footing(there), list(self.occupants_at_end(here, there))
        if going.in_water[here]:
            obstacles.append(Obstacle("the water that it stands in, where no jump can start"))
        if here >= grid.size:
            obstacles.append(Obstacle("the bridge above it"))
        if footing.prohibited:
            obstacles.append(Obstacle(words(footing.prohibited)))
        clearance, feet = stride_of(Allowance(0, jump)).clearance, int(going.height[here])
        peak = too_high(here % grid.size, there, feet + clearance, grid.width, relief.tops)
        if peak >= 0:
            place, rise = self.ground.scenario.place_label(grid.hex(peak)), relief.tops[peak] - feet
            obstacles.append(Obstacle(f"the height at {place}, {rise} up where its jump clears {clearance}"))
        return Priced(cost, False, tuple(obstacles), {footing.damaging: 0} if footing.damaging else {})
