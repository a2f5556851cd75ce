"""One turn at jump pace: from many places at once, the cheapest jump or walk to any of a set of landings."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.movement.planner import Allowance
from rearguard.alphastrike.movement.table.course import Course, Gait
from rearguard.geometry import hop_kernels
from rearguard.geometry.mesh import Mesh, runs_of
from rearguard.geometry.mesh_arrays import AT_GOAL, BLUR, UNREACHED, AimArrays, Flags, Floats, Ints, Points
from rearguard.geometry.mesh_calls import Packed, run
from rearguard.geometry.mesh_walls import Walls
from rearguard.geometry.routes import Stretch, Tree

JUMPED = -1
"""This stands for the gait of a hop that is a jump."""

# Each inch left to go counts for this much more, so that of two equal hops the longer wins.
_EAGER = 0.01
_SQUARE = 3.0
_MOST_STEPS_A_HOP = 150


class Starts(NamedTuple):
    """Places where a turn may start."""

    points: Points
    faces: Ints
    """The face is -1 where the unit can only jump."""
    levels: Ints
    wet: Flags

    @classmethod
    def standing(cls, course: Course, points: Points, faces: Ints) -> "Starts":
        return cls(points, faces, course.faces.level[faces], course.faces.wet[faces])

    def only(self, kept: Ints) -> "Starts":
        return Starts(self.points[kept], self.faces[kept], self.levels[kept], self.wet[kept])


class Hops(NamedTuple):
    """The best turn from each of some starts."""

    costs: Floats
    """The cost of the whole way home, or infinity where no landing is in reach."""
    landings: Ints
    gaits: Ints
    nodes: Ints
    """The node at which a walk first bends, or -1."""

    @property
    def found(self) -> Flags:
        return np.isfinite(self.costs)

    def only(self, kept: Ints) -> "Hops":
        return Hops(self.costs[kept], self.landings[kept], self.gaits[kept], self.nodes[kept])


class _From(NamedTuple):
    """Places to hop from, and what an inch from each counts for."""

    points: Points
    faces: Ints
    """A walk stays in its face. It is -1 for a jump."""
    weights: Floats


class _Aims:
    """The places that the first straight leg of a turn can make for: landings, and the bends of walks."""

    def __init__(
        self, mesh: Mesh, points: Points, faces: Ints, spent: Floats, landings: Ints, nodes: Ints
    ) -> None:
        column, row = (
            np.maximum(inches // _SQUARE, 0).astype(np.int64) for inches in (points.real, points.imag)
        )
        squares = (column * (faces.max() + 1) + faces) * (row.max() + 1) + row
        order = np.argsort(squares, kind="stable")
        self.points, self.spent = points[order], spent[order]
        self.landings, self.nodes = landings[order], nodes[order]
        self._leaning = mesh.leaning(self.points)
        runs = runs_of(self.points, squares[order])[0]
        self._runs, self._firsts = Packed(runs), runs.first[:-1].astype(np.intp)
        first_run = np.searchsorted(column[order][self._firsts], np.arange(column.max() + 2)).astype(np.int64)
        xs, ys = self.points.real.copy(), self.points.imag.copy()
        self._aims = Packed(AimArrays(xs, ys, faces[order], self.spent, first_run, _SQUARE))

    @classmethod
    def at(cls, mesh: Mesh, points: Points, faces: Ints) -> "_Aims":
        numbers = np.arange(len(points), dtype=np.int64)
        return cls(mesh, points, faces, np.zeros(len(points)), numbers, np.full_like(numbers, -1))

    def cheapest(
        self, walls: Walls, costs: Floats, starts: _From, inches: Floats, most: Floats, enough: float = 0
    ) -> tuple[Floats, Ints]:
        """Returns each start's least cost by an aim that its `inches` reach, and that aim.

        The aim is -1 where none costs less than `most`. Any cost of at most `enough` serves for the least.
        """
        best, by = most.copy(), np.full(len(most), UNREACHED, dtype=np.int64)
        leaning = costs + self._leaning
        aims = self._aims, self._runs, Packed(leaning), Packed(np.minimum.reduceat(leaning, self._firsts))
        steps = len(most) * min(len(self.points), _MOST_STEPS_A_HOP)
        run(hop_kernels.hop, steps, walls.packed, *aims, *starts, inches, float(enough), best, by)
        return best - self._leaning[by], by


class Stops(NamedTuple):
    """Places where a turn may end."""

    points: Points
    faces: Ints
    costs: Floats
    """The cost of the rest of the way home."""
    onward: Points
    """The place where the next turn ends."""

    def only(self, kept: Ints) -> "Stops":
        return Stops(self.points[kept], self.faces[kept], self.costs[kept], self.onward[kept])


class Wave:
    """Landings that are all the same number of turns from home. A turn may fall `spare` inches short."""

    def __init__(self, course: Course, allowance: Allowance, stops: Stops, spare: float = 0) -> None:
        self.course, self.allowance, self.stops, self.spare = course, allowance, stops, spare
        self._only_from: complex | None = None
        self._walks: dict[int, tuple[_Aims, Tree]] = {}

    def walked_from(self, start: complex) -> "Wave":
        """Returns a wave that has the same walks from `start`, and spares the work for all other starts."""
        if self._walks:
            return self
        near = Wave(self.course, self.allowance, self.stops, self.spare)
        near._only_from, near._landings = start, self._landings
        return near

    @cached_property
    def gaits(self) -> list[Gait]:
        return self.course.gaits(self.allowance)

    @cached_property
    def _landings(self) -> _Aims:
        return _Aims.at(self.course.mesh, self.stops.points, self.stops.faces)

    def _walk(self, gait: int) -> tuple[_Aims, Tree]:
        """Returns the landings and every bend from which one of them is less than a turn's walk away."""
        if gait not in self._walks:
            tree, direct = self._tree(self.gaits[gait]), self._landings
            bends = np.flatnonzero(tree.bends)
            roots = bends
            while (goes_on := tree.parent[roots] >= 0).any():
                roots = np.where(goes_on, tree.parent[roots], roots)
            aims = _Aims(
                self.course.mesh,
                np.concatenate([direct.points, tree.nodes.points[bends]]),
                np.concatenate([self.stops.faces[direct.landings], tree.nodes.face[bends]]),
                np.concatenate([direct.spent, tree.cost[bends]]),
                np.concatenate([direct.landings, AT_GOAL - tree.parent[roots]]),
                np.concatenate([direct.nodes, bends]),
            )
            self._walks[gait] = aims, tree
        return self._walks[gait]

    def _tree(self, gait: Gait) -> Tree:
        """Returns the cheapest walk from each node to a landing, where one turn pays for it."""
        nodes, direct, inches = self.course.nodes, self._landings, gait.inches(self.allowance) + self.spare
        if self._only_from is None:
            cost = np.where(_near(nodes.points, self.stops.points, inches), float(inches), 0.0)
        else:
            cost = np.maximum(inches + BLUR - np.abs(nodes.points - self._only_from), 0).clip(max=inches)
        near, parent = np.flatnonzero(cost), np.full(len(cost), UNREACHED, dtype=np.int64)
        starts = _From(nodes.points[near], nodes.face[near], gait.prices.weights[nodes.face[near]])
        spent, by = direct.cheapest(
            self.course.mesh.walls, direct.spent, starts, cost[near], cost[near] + BLUR
        )
        seeds = by >= 0
        cost[near[seeds]], parent[near[seeds]] = spent[seeds], AT_GOAL - direct.landings[by[seeds]]
        return Tree(nodes, gait.prices, self.stops.points, cost, parent)

    def _tries(self, starts: Starts, allowance: Allowance) -> Iterator["_Try"]:
        """Yields each way of spending a turn, with the starts that can use it."""
        terrain, dry = self.course.terrain, ~starts.wet
        ceilings = np.minimum(starts.levels + allowance.jump // 2, terrain.highest)
        for ceiling in sorted(set(ceilings[dry].tolist())) if allowance.jump else ():
            users = np.flatnonzero(dry & (ceilings == ceiling))
            anywhere, by_length = np.full(len(users), -1, dtype=np.int64), np.ones(len(users))
            yield _Try(
                JUMPED,
                users,
                terrain.heights(ceiling),
                _From(starts.points[users], anywhere, by_length),
                allowance.jump,
            )
        hindered = starts.wet | (ceilings < terrain.highest)
        for number, gait in enumerate(self.gaits):
            inches, weights = gait.inches(allowance), gait.prices.weights[starts.faces]
            # A walk gains nothing over a jump that is as long, unless water or a height forbids the jump.
            users = np.flatnonzero(np.isfinite(weights) & (hindered | (inches > allowance.jump)))
            if inches and len(users):
                walkers = _From(starts.points[users], starts.faces[users], weights[users])
                yield _Try(number, users, self.course.mesh.walls, walkers, inches)

    def _aims(self, gait: int) -> _Aims:
        return self._landings if gait == JUMPED else self._walk(gait)[0]

    def hops(self, starts: Starts, allowance: Allowance) -> Hops:
        count = len(starts.points)
        scores, best = (
            np.full(count, np.inf),
            Hops(np.full(count, np.inf), *np.full((3, count), -1, dtype=np.int64)),
        )
        for gait, users, walls, origins, inches in self._tries(starts, allowance):
            aims = self._aims(gait)
            to_go, paid = self.stops.costs[aims.landings], aims.spent
            if gait != JUMPED and self.gaits[gait].name == "minimum":
                # It is needed only where it costs more than the unit's Move.
                paid = paid + self.allowance.ground
            reach = np.full(len(users), inches + self.spare + BLUR)
            score, by = aims.cheapest(
                walls, paid + to_go * (1 + _EAGER), origins, reach, scores[users] + BLUR
            )
            better = (by >= 0) & (score < scores[users])
            users, score, by = users[better], score[better], by[better]
            scores[users], best.costs[users] = score, score - _EAGER * to_go[by]
            best.landings[users], best.gaits[users], best.nodes[users] = (
                aims.landings[by],
                gait,
                aims.nodes[by],
            )
        return best

    def approaches(self, starts: Starts, margin: float) -> Iterator[tuple[Ints, Floats, Points]]:
        """Yields, for each way of spending a turn, the starts that it leaves at most `margin` inches short.

        With them come those inches, which are 0 for a start in reach, and the nearest points in reach.
        """
        for gait, users, walls, origins, inches in self._tries(starts, self.allowance):
            aims, (points, _, weights), inches = self._aims(gait), origins, inches + self.spare
            reach = inches + margin * weights
            needed, by = aims.cheapest(walls, aims.spent, origins, reach, reach + BLUR, enough=inches)
            near = np.flatnonzero(by >= 0)
            toward = np.exp(1j * np.angle(aims.points[by[near]] - points[near]))
            short = np.maximum(needed[near] - inches, 0) / weights[near]
            yield users[near], short, points[near] + short * toward

    def stretches(self, start: complex, face: int, hop: Hops) -> list[Stretch]:
        """Returns the path of a walk that `hops` has found for one start."""
        found: list[Stretch] = []
        if hop.nodes[0] >= 0:
            found, start, face, _ = self._walk(int(hop.gaits[0]))[1].stretches(start, face, int(hop.nodes[0]))
        return [*found, Stretch(start, complex(self.stops.points[hop.landings[0]]), face)]


class _Try(NamedTuple):
    gait: int
    users: Ints
    walls: Walls
    origins: _From
    inches: float


def _near(points: Points, others: Points, within: float) -> Flags:
    """Returns whether each point is in the box around `others`, with a margin of `within`."""
    near: Flags = (points.real >= others.real.min() - within) & (points.real <= others.real.max() + within)
    near &= (points.imag >= others.imag.min() - within) & (points.imag <= others.imag.max() + within)
    return near
