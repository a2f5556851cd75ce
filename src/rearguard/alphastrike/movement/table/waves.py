"""One turn at jump pace: from many places at once, the cheapest jump or walk to any of a set of landings."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.movement.planner import Allowance
from rearguard.alphastrike.movement.table.aims import Aims, Origins
from rearguard.alphastrike.movement.table.course import Course, Gait
from rearguard.geometry.mesh_arrays import AT_GOAL, BLUR, UNREACHED, Flags, Floats, Ints, Points
from rearguard.geometry.mesh_walls import Walls
from rearguard.geometry.routes import Stretch, Tree

JUMPED = -1
"""This stands for the gait of a hop that is a jump."""

# Each inch left to go counts for this much more, so that of two equal hops the longer wins.
_EAGER = 0.01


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
        self._walks: dict[int, _Walks] = {}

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
    def _landings(self) -> Aims:
        return Aims.at(self.course.mesh, self.stops.points, self.stops.faces)

    def _walk(self, gait: int) -> "_Walks":
        if gait not in self._walks:
            tree, direct = self._tree(self.gaits[gait]), self._landings
            bends = np.flatnonzero(tree.bends)
            landings, paid = self._followed(tree, bends)
            aims = Aims(
                self.course.mesh,
                np.concatenate([direct.points, tree.nodes.points[bends]]),
                np.concatenate([self.stops.faces[direct.landings], tree.nodes.face[bends]]),
                np.concatenate([direct.spent, tree.cost[bends]]),
                np.concatenate([direct.landings, landings]),
                np.concatenate([direct.nodes, bends]),
            )
            self._walks[gait] = _Walks(aims, tree, np.where(aims.nodes < 0, 0, paid[aims.nodes]))
        return self._walks[gait]

    def _followed(self, tree: Tree, bends: Ints) -> tuple[Ints, Floats]:
        """Returns the landing that each bend leads to, and for every node that is one its cost in Move.

        The tree's own costs will not do, since those of the minimum move are plain inches.
        """
        nodes, faces, climb_cost = tree.nodes, self.course.faces, self.course.terrain.climb_cost
        rate, level = faces.rate[nodes.face], faces.level[nodes.face]
        paid, last = np.zeros(len(rate)), bends.copy()
        going = np.arange(len(bends))
        while len(going := going[tree.parent[last[going]] >= 0]):
            here, there = last[going], tree.parent[last[going]]
            inches = np.abs(nodes.points[there] - nodes.points[here])
            paid[bends[going]] += rate[here] * inches + climb_cost * np.abs(level[there] - level[here])
            last[going] = there
        landings = AT_GOAL - tree.parent[last]
        paid[bends] += rate[last] * np.abs(self.stops.points[landings] - nodes.points[last])
        return landings, paid

    def _tree(self, gait: Gait) -> Tree:
        """Returns the cheapest walk from each node to a landing, where one turn pays for it."""
        nodes, direct, inches = self.course.nodes, self._landings, gait.inches(self.allowance) + self.spare
        if self._only_from is None:
            cost = np.where(_near(nodes.points, self.stops.points, inches), float(inches), 0.0)
        else:
            cost = np.maximum(inches + BLUR - np.abs(nodes.points - self._only_from), 0).clip(max=inches)
        near, parent = np.flatnonzero(cost), np.full(len(cost), UNREACHED, dtype=np.int64)
        starts = Origins(nodes.points[near], nodes.face[near], gait.prices.weights[nodes.face[near]])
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
                Origins(starts.points[users], anywhere, by_length),
                allowance.jump,
            )
        hindered = starts.wet | (ceilings < terrain.highest)
        for number, gait in enumerate(self.gaits):
            inches, weights = gait.inches(allowance), gait.prices.weights[starts.faces]
            # A walk gains nothing over a jump that is as long, unless water or a height forbids the jump.
            users = np.flatnonzero(np.isfinite(weights) & (hindered | (inches > allowance.jump)))
            if inches and len(users):
                walkers = Origins(starts.points[users], starts.faces[users], weights[users])
                yield _Try(number, users, self.course.mesh.walls, walkers, inches)

    def _aims(self, gait: int) -> Aims:
        return self._landings if gait == JUMPED else self._walk(gait).aims

    def hops(self, starts: Starts, allowance: Allowance) -> Hops:
        count = len(starts.points)
        scores, best = (
            np.full(count, np.inf),
            Hops(np.full(count, np.inf), *np.full((3, count), -1, dtype=np.int64)),
        )
        for gait, users, walls, origins, inches in self._tries(starts, allowance):
            aims = self._aims(gait)
            to_go = self.stops.costs[aims.landings]
            paid = aims.spent if gait == JUMPED else self._walk(gait).paid
            reach = np.full(len(users), inches + self.spare + BLUR)
            score, by = aims.cheapest(
                walls, paid + to_go * (1 + _EAGER), origins, reach, scores[users] + BLUR
            )
            if gait != JUMPED:
                unpaid = self.course.faces.rate[origins.faces] - origins.weights
                score += unpaid * np.abs(aims.points[by] - origins.points)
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
            found, start, face, _ = self._walk(int(hop.gaits[0])).tree.stretches(
                start, face, int(hop.nodes[0])
            )
        return [*found, Stretch(start, complex(self.stops.points[hop.landings[0]]), face)]


class _Walks(NamedTuple):
    """The walks of one gait that end on a wave's landings."""

    aims: Aims
    """These are the landings, and every bend from which one of them is less than a turn's walk away."""
    tree: Tree
    paid: Floats
    """The cost in Move from each aim to its landing."""


class _Try(NamedTuple):
    gait: int
    users: Ints
    walls: Walls
    origins: Origins
    inches: float


def _near(points: Points, others: Points, within: float) -> Flags:
    """Returns whether each point is in the box around `others`, with a margin of `within`."""
    near: Flags = (points.real >= others.real.min() - within) & (points.real <= others.real.max() + within)
    near &= (points.imag >= others.imag.min() - within) & (points.imag <= others.imag.max() + within)
    return near
