"""The jump pace on an open table.

A jump can land anywhere, so no fixed graph holds the best route. Each turn tries full moves in many
directions and the rims of everything nearby, and keeps a few places in each square. The route that gets home
first is then slid, a little less each time, to where it is cheapest.
"""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from rearguard.alphastrike.movement.planner import Allowance, Speed
from rearguard.alphastrike.movement.table.jump_turn import EAGER, Hops, Turn, reach
from rearguard.alphastrike.ruling import Move, total_cost
from rearguard.alphastrike.scenario import TOUCHING, Place
from rearguard.geometry.mesh import points_of
from rearguard.geometry.mesh_arrays import Flags, Floats, Ints, Points
from rearguard.geometry.routes import gap, nearest_feet

_JOG = (np.arange(-2, 3)[:, None] + 1j * np.arange(-2, 3)).ravel() / 2
_FINER = 3
_NARROW = 10
_JOGS = (1.2, 0.6, 0.3, 0.15, 0.06, 0.02)


def with_jumps(
    hops: Hops, start: Place, speed: Speed, walk: tuple[Move, ...] | None
) -> tuple[Move, ...] | None:
    """The best mix of walking and jumping; `walk` itself where no jump improves on it."""
    if not any(speed.first):
        rest = with_jumps(hops, start, speed.next_turn, walk and walk[1:])
        return rest and (Move("ground", 0, (start,)), *rest)
    best = _Search(hops, complex(*start), speed, walk or ()).best()
    if walk and not (best and (len(best), total_cost(best) + 0.01) < (len(walk), total_cost(walk))):
        return walk
    return best


class _Search:
    """The ground route `walk` lends its turns, which know the minimum move and how to get clear."""

    def __init__(self, hops: Hops, start: complex, speed: Speed, walk: Sequence[Move]) -> None:
        self.hops, self.course, self.home = hops, hops.course, hops.home
        self.start, self.speed, self.walk = start, speed, walk
        self.stride = reach(speed.later)
        self.distance = float(gap(np.array([start]), self.home)[0])
        points, faces = map(np.array, zip(*self.course.footholds(start) or [(start, -1)], strict=True))
        self.first = Turn(points, faces, np.abs(points - start))

    def best(self) -> tuple[Move, ...] | None:
        fewest = 1 + max(math.ceil((self.distance - TOUCHING - reach(self.speed.first)) / self.stride), 0)
        if len(self.walk) == fewest and total_cost(self.walk) < self.distance + 0.01:
            return None
        if straight := self._straight_home(fewest):
            return straight
        if not (self.walk or self._may_connect()):
            return None
        # Most routes are nearly straight. A narrow search finds those, and their length proves them good.
        if found := self._search(fewest, 1, _NARROW):
            moves = self._moves(self._slid(found))
            if total_cost(moves) <= self.distance * 1.002:
                return moves
        # A tight bound on the turns keeps the search to a narrow cone, and nearly always holds.
        most = len(self.walk) or math.inf
        bounds = dict.fromkeys(min(turns, most) for turns in (fewest, fewest + 1, fewest + 3, most))
        found = next(filter(None, (self._search(turns, 1) for turns in bounds)), None)
        # What that search missed by a hair, a finer one may find.
        sooner = len(found) - 2 if found else most - 1
        found = (self._search(sooner, _FINER) if sooner >= fewest else None) or found
        return self._moves(self._slid(found)) if found else None

    def _allowance(self, done: int) -> Allowance:
        return self.speed.later if done else self.speed.first

    def _straight_home(self, turns: int) -> tuple[Move, ...] | None:
        """Full moves in a straight line cannot be bettered, if they cost no more than their length."""
        line = nearest_feet(np.array([self.start]), self.home) - self.start
        shares = (np.cumsum([reach(self._allowance(done)) for done in range(turns)]) / self.distance).clip(
            max=1
        )
        found = self._through([self.start + line * share for share in shares])
        cheap = self.distance * (1 + EAGER * turns) + 0.01
        return self._moves(found) if found and found[-1].costs[0] < cheap else None

    def _may_connect(self) -> bool:
        """False where some gap between the unit and home is wider than its jump."""
        faces = self.course.mesh.faces[np.isfinite(self.course.faces.rate[:-1])]
        tree = shapely.STRtree(faces)
        here = shapely.Point(self.start.real, self.start.imag)
        reached = fresh = set(tree.query(here, "dwithin", self.stride))
        while fresh:
            if gap(points_of(faces[list(fresh)]), self.home).min() <= TOUCHING:
                return True
            fresh = set(tree.query(faces[list(fresh)], "dwithin", self.speed.later.jump + 1e-4)[1]) - reached
            reached = reached | fresh
        return False

    def _search(self, most: float, fineness: int, width: int | None = None) -> list[Turn] | None:
        mesh = self.course.mesh
        size = max(min(self.stride / 3, 2) / fineness, 0.5, math.sqrt(mesh.width * mesh.depth) / 100)
        rows = int(mesh.depth / size) + 1
        # For each square, the furthest east, north, west and south that any turn has reached in it.
        records = np.full(((int(mesh.width / size) + 1) * rows, 4), -np.inf)
        turns = [self.first]
        while (done := len(turns) - 1) < most:
            walked = [complex(*move.end) for move in self.walk[done : done + 1]]
            within = (most - done - 1) * self.stride + TOUCHING
            turn = self._reached(
                turns, self.hops.anywhere(turns[-1], self._allowance(done), within, walked, fineness)
            )
            left = gap(turn.points, self.home)
            if (home := np.flatnonzero(left <= TOUCHING / 2)).size:
                return [*turns, turn.only(home[[turn.costs[home].argmin()]])]
            east, north = (turn.points.view(np.float64).reshape(-1, 2) / size).astype(np.int64).T
            square, extents = east * rows + north, (turn.points[:, None] * np.array([1, -1j, -1, 1j])).real
            kept = np.zeros(len(square), dtype=bool)
            for extent, record in zip(extents.T, records[square].T, strict=True):
                kept |= (extent > record + 0.02) & _least_in_each(square, -extent)
            np.maximum.at(records, square, extents)
            kept |= np.isin(square, square[kept]) & _least_in_each(square, turn.costs + left)
            if width:
                promise = np.where(kept, turn.costs + 1.02 * left, np.inf)
                kept[np.argsort(promise, kind="stable")[width:]] = False
            kept |= np.isin(turn.points, walked)
            if not kept.any():
                return None
            turns.append(turn.only(np.flatnonzero(kept)))
        return None

    def _reached(self, turns: list[Turn], turn: Turn) -> Turn:
        """`turn` with the ground route's move added, and without the places that nothing reaches."""
        last, done = turns[-1], len(turns) - 1
        for move in self.walk[done : done + 1]:
            sources = np.flatnonzero(last.points == complex(*move.path[0])) if done else [0]
            for source in sources:
                cost = last.costs[source] + move.cost + EAGER * gap(turn.points, self.home)
                better = (turn.points == complex(*move.end)) & (cost < turn.costs)
                turn.costs[better], turn.by[better] = cost[better], -1 - source
        return turn.only(np.flatnonzero(np.isfinite(turn.costs)))

    def _through(self, choices: Sequence[Points]) -> list[Turn] | None:
        """The cheapest route that ends each turn on one of that turn's choices."""
        turns = [self.first]
        for done, targets in enumerate(choices):
            turns.append(self._reached(turns, self.hops.among(turns[-1], self._allowance(done), targets)))
            if not len(turns[-1].points):
                return None
        return [*turns[:-1], turns[-1].only(np.array([turns[-1].costs.argmin()]))]

    def _slid(self, turns: list[Turn]) -> list[Turn]:
        for jog in _JOGS:
            if total_cost(self._moves(turns)) < self.distance * 1.001:
                break
            ends = [
                turn.points[place] + jog * _JOG for turn, place in zip(turns, _places(turns), strict=True)
            ]
            feet = np.unique(nearest_feet(np.concatenate(ends[-2:]), self.home))
            found = self._through([*ends[1:-1], feet])
            if found and found[-1].costs[0] < turns[-1].costs[0]:
                turns = found
        return turns

    def _moves(self, turns: list[Turn]) -> tuple[Move, ...]:
        return tuple(
            self.walk[done]
            if turn.by[place] < 0
            else self.hops.move(turns[done], turn, place, None if done else self.start)
            for done, (turn, place) in enumerate(zip(turns[1:], _places(turns)[1:], strict=True))
        )


def _places(turns: list[Turn]) -> list[int]:
    """Which of each turn's places the route goes through. The last turn has only one."""
    places = [0]
    for turn, before in zip(turns[:0:-1], turns[-2::-1], strict=True):
        places.append(turn.source(places[-1], before)[0])
    return places[::-1]


def _least_in_each(groups: Ints, values: Floats) -> Flags:
    marked, order = np.zeros(len(groups), dtype=bool), np.lexsort((values, groups))
    marked[order[np.diff(groups[order], prepend=-1) != 0]] = True
    return marked
