"""Cheapest routes over a mesh whose faces each have a cost for an inch, and whose edges a cost to cross."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rearguard.geometry.mesh import KERNELS, Nodes
from rearguard.geometry.mesh_arrays import AT_GOAL, UNREACHED, Flags, Floats, Ints, Points

SPACING = 0.4
"""Inches between the places where the first search may cross from one face to another."""
_FINER = 5
_FOOTHOLD = 0.005
# How much dearer than the best a route may look at one spacing and still win at the next.
_MARGINS = (0.3, 0.03)


class Goal(NamedTuple):
    """A point; or, with one of the two left open, anywhere on a line."""

    x: float | None
    y: float | None

    def nearest(self, points: Points) -> Points:
        feet = points.copy()
        if self.x is not None:
            feet.real = self.x
        if self.y is not None:
            feet.imag = self.y
        return feet

    @classmethod
    def at(cls, point: complex) -> "Goal":
        return cls(point.real, point.imag)


def gap(points: Points, goals: Sequence[Goal]) -> Floats:
    """The straight distance from each point to the nearest goal."""
    least: Floats = np.minimum.reduce([np.abs(goal.nearest(points) - points) for goal in goals])
    return least


def nearest_feet(points: Points, goals: Sequence[Goal]) -> Points:
    """For each point, the nearest place on any goal."""
    feet = np.array([goal.nearest(points) for goal in goals])
    nearest: Points = feet[np.abs(feet - points).argmin(axis=0), np.arange(len(points))]
    return nearest


class Stretch(NamedTuple):
    """A straight piece of a route, inside one face."""

    start: complex
    end: complex
    face: int


class Field:
    """The least cost from every node to the nearest goal.

    `tolls[e]` is the cost of crossing edge `e` out of its face. Nodes dearer than their `bound` are left out.
    """

    def __init__(
        self, nodes: Nodes, weights: Floats, tolls: Floats, goals: Sequence[Goal], bound: Floats | None = None
    ) -> None:
        self.nodes, self.weights, self.tolls, self.goals = nodes, weights, tolls, goals
        self.cost = np.full(len(nodes.points), np.inf) if bound is None else bound
        self.parent = np.where(
            self._straight(nodes.points, nodes.arrays.face, self.cost) < 0, UNREACHED, AT_GOAL
        )
        spread(nodes, weights, tolls[nodes.mesh.twin], self.cost, self.parent)

    def _straight(self, points: Points, faces: Ints, cost: Floats) -> Ints:
        """Lowers `cost` where a goal is in sight, and says which."""
        which = np.full(len(points), -1)
        for index, goal in enumerate(self.goals):
            feet = goal.nearest(points)
            direct = self.weights[faces] * (np.abs(feet - points) + 1e-12)
            better = np.flatnonzero(direct < cost)
            better = better[self.nodes.mesh.in_sight(points[better], feet[better])]
            cost[better], which[better] = direct[better], index
        return which

    def cost_from(self, points: Points, faces: Ints, bound: float = np.inf) -> tuple[Floats, Ints]:
        """Each point's cost, or `bound` if that is less, and the first node on its way."""
        best = np.full(len(points), bound)
        by = np.where(self._straight(points, faces, best) < 0, UNREACHED, AT_GOAL)
        kernels = KERNELS.expecting(len(points) * len(self.cost))
        kernels.onward(
            self.nodes.mesh.walls, self.nodes.arrays, self.weights, self.cost, points, faces, best, by
        )
        return best, by

    def backward(self, start: complex, most: float) -> "Field":
        """The cost from `start` to each node that lies on some route costing at most `most`."""
        tolls = self.tolls[self.nodes.mesh.twin]
        return Field(self.nodes, self.weights, tolls, [Goal.at(start)], most - self.cost)

    @property
    def reached(self) -> Flags:
        return np.not_equal(self.parent, UNREACHED)

    def route(self, start: complex, face: int) -> list[Stretch] | None:
        """Searches again, more finely, near every route that comes close to the best."""
        field, best = self, self._traced(start, face)
        for margin in _MARGINS:
            if best is None or not field.nodes.arrays.ends.any():
                break
            dearest = max(self.weights[stretch.face] for stretch in best[1])
            near = field.backward(start, best[0] + margin * max(dearest / 10, 1)).reached
            if not field.nodes.arrays.ends[near].any():
                break
            field = Field(field.nodes.around(near, _FINER), self.weights, self.tolls, self.goals)
            finer = field._traced(start, face)
            if finer is None or finer[0] > best[0] + 1e-6:
                break
            best = finer
        return best[1] if best else None

    def _traced(self, start: complex, face: int) -> tuple[float, list[Stretch]] | None:
        cost, by = self.cost_from(np.array([start]), np.array([face]))
        if by[0] == UNREACHED:
            return None
        stretches, node = [], int(by[0])
        while node >= 0:
            point, parent = complex(self.nodes.points[node]), int(self.parent[node])
            if (beyond := int(self.nodes.arrays.face[node])) == face:
                stretches.append(Stretch(start, point, face))
            start, face = point, beyond
            if parent >= 0 and self._is_stepping_stone(stretches[-1].face, node, parent):
                foot = self.nodes.inward(node, _FOOTHOLD)
                stretches += [Stretch(point, foot, face), Stretch(foot, point, face)]
            node = parent
        here = np.array([start])
        goal = self.goals[self._straight(here, np.array([face]), np.array([np.inf]))[0]]
        return float(cost[0]), [*stretches, Stretch(start, complex(goal.nearest(here)[0]), face)]

    def _is_stepping_stone(self, before: int, node: int, after: int) -> bool:
        """Whether a route only touches this node's face at a corner, and pays to get on and off it."""
        nodes = self.nodes.arrays
        touches = before != nodes.face[node] != nodes.face[after] and (nodes.links[node] >= 0).all()
        return bool(touches and self.tolls[nodes.across[node]].all())


def spread(nodes: Nodes, weights: Floats, tolls: Floats, cost: Floats, parent: Ints) -> None:
    """Extends the search in `cost` and `parent` as far as it goes. What it does not reach costs infinity."""
    sizes = np.diff(nodes.arrays.first)
    kernels = KERNELS.expecting(float(sizes @ sizes) + 50 * len(cost))
    kernels.spread(nodes.mesh.walls, nodes.arrays, weights, tolls, cost, parent)
    cost[parent == UNREACHED] = np.inf
