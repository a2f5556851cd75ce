"""Cheapest routes over a mesh whose faces each have a cost for an inch, and whose edges a cost to cross."""

import cmath
import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rearguard.geometry import search_kernels, slide_kernels
from rearguard.geometry.mesh import Nodes
from rearguard.geometry.mesh_arrays import (
    AT_GOAL,
    BLUR,
    UNREACHED,
    FieldArrays,
    Flags,
    Floats,
    Ints,
    Points,
    Search,
)
from rearguard.geometry.mesh_calls import Packed, run

SPACING = 0.5
"""A search may cross from one face to another at places this many inches apart. They are slid afterwards."""

# A route that uses the corner of a face as a stair steps this far onto it.
_STAIR = 4 * BLUR
# A first search allows for routes this many inches dearer than a straight line.
_FIRST_SPARE = 3.0


class Goal(NamedTuple):
    """It is a point; or, with one of the two left open, anywhere on a line."""

    x: float | None
    y: float | None

    def foot(self, at: complex) -> complex:
        """Returns the point of the goal that is nearest to `at`."""
        x, y = self
        return complex(at.real if x is None else x, at.imag if y is None else y)

    def feet(self, points: Points) -> Points:
        feet = points.copy()
        if self.x is not None:
            feet.real = self.x
        if self.y is not None:
            feet.imag = self.y
        return feet

    @classmethod
    def at(cls, point: complex) -> "Goal":
        return cls(point.real, point.imag)


def nearest_foot(at: complex, goals: Sequence[Goal]) -> complex:
    if len(goals) == 1:
        return goals[0].foot(at)
    return min([goal.foot(at) for goal in goals], key=lambda foot: abs(foot - at))


def gaps(points: Points, goals: Sequence[Goal]) -> Floats:
    """Returns the straight distance from each point to the nearest goal."""
    least: Floats = np.minimum.reduce([np.abs(goal.feet(points) - points) for goal in goals])
    return least


class Stretch(NamedTuple):
    """A straight piece of a route, inside one face."""

    start: complex
    end: complex
    face: int
    edge: int = -1
    """The edge that the route crosses at the end, if it can slide along one."""


class Prices(NamedTuple):
    """What a route is charged. Infinity closes a face or an edge."""

    weights: Floats
    """What an inch of each face counts for. It is never less than 1."""
    climbs: Floats
    """The cost of crossing each edge out of its face."""


def _steps_to_search(nodes: int) -> float:
    """Returns about how many turns of an inner loop it takes to spread over so many nodes."""
    return nodes * (60 + 3 * math.sqrt(nodes))


class Tree:
    """The cheapest way from each node to some goal."""

    def __init__(self, nodes: Nodes, prices: Prices, goals: Points, cost: Floats, parent: Ints) -> None:
        """Spreads from the nodes that have a `parent`. Any other is reached only for less than its `cost`."""
        self.nodes, self.prices, self.cost, self.parent = nodes, prices, cost, parent
        self.taut: Flags = np.ones(len(cost), dtype=np.bool_)
        self.bends: Flags = np.zeros(len(cost), dtype=np.bool_)
        """Whether a best route can bend at each node."""
        waiting, dearest = np.where(parent == UNREACHED, np.inf, cost), nodes.in_each_run(np.maximum, cost)
        search = Search(
            cost,
            parent,
            waiting,
            nodes.in_each_run(np.minimum, waiting),
            dearest,
            nodes.in_each_block(np.maximum, dearest),
            self.taut,
            self.bends,
        )
        live = int(np.count_nonzero(cost))
        job = goals, prices.weights, prices.climbs[nodes.mesh.twin], search
        run(
            search_kernels.spread,
            _steps_to_search(live),
            nodes.mesh.walls.packed,
            nodes.packed,
            nodes.runs,
            nodes.blocks,
            *job,
        )
        cost[parent == UNREACHED] = np.inf

    def stretches(self, start: complex, face: int, node: int) -> tuple[list[Stretch], complex, int, int]:
        """Follows the way by `node`, and returns it with the start, face and goal of its last leg."""
        nodes, found = self.nodes.packed.lists, []
        while node >= 0:
            point, parent = complex(nodes.x[node], nodes.y[node]), self.parent.item(node)
            if parent < 0 or nodes.face[parent] == face:
                found.append(Stretch(start, point, face))
                start, node = point, parent
                continue
            edge = nodes.across[2 * node + (nodes.links[2 * node] != parent)]
            if found and abs(point - start) < BLUR and self._is_stair(found[-1], edge):
                stair = complex(self.nodes.mesh.inside_corners(self.nodes.edge[[node]], _STAIR)[0])
                found[-1] = found[-1]._replace(edge=-1)
                found += [Stretch(start, stair, face), Stretch(stair, point, face)]
            else:
                found.append(Stretch(start, point, face, edge))
            start, face = complex(nodes.x[parent], nodes.y[parent]), nodes.face[parent]
            # The way goes on from the far side, unless it crosses again at once.
            node = self.parent.item(parent)
            if node >= 0 and nodes.face[node] != face:
                node = parent
        return found, start, face, AT_GOAL - node

    def _is_stair(self, before: Stretch, edge: int) -> bool:
        """Whether a route pays both to get onto a face and to get off it by `edge`."""
        return bool(before.edge >= 0 and self.prices.climbs[before.edge] and self.prices.climbs[edge])


class Scope(NamedTuple):
    """The routes that a search is to find. The fewer they are, the less it has to try."""

    most: float = math.inf
    """They cost at most this, counting their start's distance from any `centre`."""
    centre: complex | None = None
    spare: float = math.inf
    """They cost at most this much more than a straight line."""

    def holds(self, start: complex, gap: float, cost: float) -> bool:
        """Whether it has every route of at most `cost` from `start`, which is `gap` from the goal."""
        away = 0 if self.centre is None else abs(start - self.centre)
        return cost + away <= self.most and cost <= gap + self.spare

    def bounds(self, points: Points, goals: Sequence[Goal]) -> Floats:
        """Returns the most that each point may cost, or 0 for one that cannot be of use."""
        straight = gaps(points, goals)
        most = self.most if self.centre is None else self.most - np.abs(points - self.centre)
        return np.where(straight < most, np.minimum(most, straight + self.spare), 0)


class Field:
    """The cheapest routes to the nearest goal, of those in its `scope`."""

    def __init__(self, nodes: Nodes, prices: Prices, goals: Sequence[Goal], scope: Scope) -> None:
        self.nodes, self.prices, self.goals, self.scope = nodes, prices, goals, scope
        marks = [complex(*(math.nan if part is None else part for part in goal)) for goal in goals]
        self._goals = np.array(marks)
        cost, parent = scope.bounds(nodes.points, goals), np.full(len(nodes.points), UNREACHED, np.int64)
        live = np.flatnonzero(cost > 0).astype(np.int64)
        walls = nodes.mesh.walls.packed
        run(
            search_kernels.seed,
            50 * len(live),
            walls,
            nodes.packed,
            prices.weights,
            self._goals,
            live,
            cost,
            parent,
        )
        self.tree = Tree(nodes, prices, self._goals, cost, parent)
        self._tails: dict[int, tuple[list[Stretch], int]] = {}
        self._gains: dict[tuple[int, int, int], float] = {}
        self._slid_tails: dict[int, list[Stretch]] = {}

    @cached_property
    def _arrays(self) -> tuple[object, ...]:
        nodes, tree = self.nodes, self.tree
        bends = np.where(tree.bends, tree.cost, np.inf)
        least = nodes.in_each_run(np.minimum, bends)
        field = FieldArrays(
            self.prices.weights, self._goals, bends, tree.taut, least, nodes.in_each_block(np.minimum, least)
        )
        return nodes.mesh.walls.packed, nodes.packed, nodes.runs, nodes.blocks, Packed(field)

    @cached_property
    def _steps_a_look(self) -> float:
        return 50 + 5 * math.sqrt(self.tree.bends.sum())

    def route_from(self, start: complex, face: int) -> list[Stretch] | None:
        by = self.first_leg(start, face)[1]
        return None if by == UNREACHED else self.route(start, face, by)

    def rough_route(self, start: complex, face: int, by: int, cost: float) -> list[Stretch]:
        """Returns a quick route for an answer of `first_legs`. Its start is moved to give it that cost."""
        if by < 0:
            return self.route(start, face, by)
        if by not in self._slid_tails:
            self._slid_tails[by] = self.route(complex(self.nodes.points[by]), face, by, fixed=1)[1:]
        node = complex(self.nodes.points[by])
        inches = max(cost - self.tree.cost.item(by), 0) / self.prices.weights.item(face)
        start = node + (start - node) * inches / abs(start - node) if start != node else node
        return [Stretch(start, node, face), *self._slid_tails[by]]

    def first_leg(self, start: complex, face: int) -> tuple[float, int, int]:
        """Returns the cost from `start`, the node or goal that its way goes to first, and any rival."""
        return run(search_kernels.onward, self._steps_a_look, *self._arrays, start, face, math.inf, -1)

    def first_legs(self, points: Points, faces: Ints, most: float) -> tuple[Floats, Ints]:
        """Does `first_leg` for many points. One that costs `most` or more is `UNREACHED`."""
        costs, by = np.full(len(points), float(most)), np.empty(len(points), dtype=np.int64)
        run(
            search_kernels.onward_all,
            self._steps_a_look * len(points),
            *self._arrays,
            points,
            faces,
            costs,
            by,
        )
        return np.where(by == UNREACHED, np.inf, costs), by

    def costs_near(self, points: Points, faces: Ints, limits: Floats) -> Floats:
        """Returns each point's cost. Where that is just over its limit, the crossings are slid into place."""
        costs, by = self.first_legs(points, faces, self.scope.most)
        for index in np.flatnonzero((by >= 0) & (costs > limits) & (costs < limits + 2 * SPACING)).tolist():
            point, node = complex(points[index]), int(by[index])
            # Points that lie alike from their first node gain alike.
            toward = point - complex(self.nodes.points[node])
            key = node, round(6 * cmath.phase(toward)), min(round(2 * abs(toward)), 4)
            if key not in self._gains:
                self._gains[key] = costs[index] - self._slid_cost(point, int(faces[index]), node)
            costs[index] -= max(self._gains[key], 0)
        return costs

    def _slid_cost(self, start: complex, face: int, node: int) -> float:
        def inches(route: Sequence[Stretch]) -> float:
            return sum(self.prices.weights.item(part.face) * abs(part.end - part.start) for part in route)

        slid, rest = self.route(start, face, node), self._tails[node][0][1:]
        return self.tree.cost.item(node) - inches(rest) + inches(slid)

    def route(self, start: complex, face: int, by: int, fixed: int = 0) -> list[Stretch]:
        """Returns the way that goes first to the node or goal `by`, with its crossings slid into place."""
        if by < 0:
            return [Stretch(start, self.goals[AT_GOAL - by].foot(start), face)]
        if by not in self._tails:
            found, last, last_face, goal = self.tree.stretches(start, face, by)
            self._tails[by] = [*found, Stretch(last, self.goals[goal].foot(last), last_face)], goal
        (first, *rest), goal = self._tails[by]
        route = [Stretch(start, first.end, face, -1 if fixed else first.edge), *rest]
        return self._slid(route, goal) if any(stretch.edge >= 0 for stretch in route) else route

    def _slid(self, route: list[Stretch], goal: int) -> list[Stretch]:
        mesh = self.nodes.mesh
        starts, ends, faces, edges = zip(*route, strict=True)
        legs = (
            self.prices.weights[list(faces)],
            np.array(edges, dtype=np.int64),
            np.array(starts),
            np.array(ends),
        )
        job = mesh.walls.packed, mesh.edges, complex(self._goals[goal]), *legs, SPACING / 2
        steps = 500 * len(route)
        points = run(slide_kernels.slide, steps, *job, False) or run(slide_kernels.slide, steps, *job, True)
        return list(map(Stretch, points[::2], points[1::2], faces))


class Router:
    """Finds routes to the same goals from many starts. A route is the same whichever search has found it.

    It searches only near the first `few` starts. After those, one search serves the whole table.
    """

    def __init__(self, nodes: Nodes, prices: Prices, goals: Sequence[Goal], few: int = 1) -> None:
        self.nodes, self.prices, self.goals, self.few = nodes, prices, goals, few
        self._field: Field | None = None
        self._centres: set[complex] = set()
        self._next_spare = _FIRST_SPARE

    def field(self, centre: complex, most: float) -> Field:
        """Returns a field that has the routes which cost at most `most`, with their way from `centre`."""
        field, gap, mesh = self._field, abs(nearest_foot(centre, self.goals) - centre), self.nodes.mesh
        if field and field.scope.holds(centre, gap, most):
            return field
        self._centres.add(centre)
        if most - gap > (mesh.width + mesh.depth) / 4:
            scope = Scope()
        elif len(self._centres) > self.few:
            scope = Scope(spare=max(most - gap + SPACING, self._next_spare))
            self._next_spare = 2 * scope.spare
        else:
            scope = Scope(most, centre)
        self._field = field = Field(self.nodes, self.prices, self.goals, scope)
        return field

    def routes(self, start: complex, face: int) -> list[list[Stretch]]:
        """Returns the cheapest route, if any. There are two where another is just as cheap."""
        gap, spare = abs(nearest_foot(start, self.goals) - start), _FIRST_SPARE
        field = self._field or self.field(start, gap + spare)
        while True:
            cost, first, rival = field.first_leg(start, face)
            if field.scope.holds(start, gap, cost):
                break
            field, spare = self.field(start, min(cost + SPACING, gap + spare)), 3 * spare
        routes = [field.route(start, face, by) for by in (first, rival) if by != UNREACHED]
        return routes if rival == UNREACHED else sorted(routes, key=self._tie_order)

    def _tie_order(self, route: Sequence[Stretch]) -> tuple[float, float, float]:
        """The route that bends nearer to the table's middle comes first, and then the eastern one."""
        bend = route[0].end
        return round(self.nodes.mesh.leaning(bend), 8), -round(bend.real, 3), bend.imag
