"""One turn at jump pace: from many places at once, the cheapest walk or jump to each target."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Allowance
from rearguard.alphastrike.movement.table.course import Course
from rearguard.alphastrike.movement.table.turns import Crowd, as_path
from rearguard.alphastrike.ruling import Move
from rearguard.alphastrike.scenario import TOUCHING
from rearguard.geometry.mesh import KERNELS, counting, distinct
from rearguard.geometry.mesh_arrays import AT_GOAL, UNREACHED, Flags, Floats, Ints, Points
from rearguard.geometry.routes import Goal, gap, nearest_feet, spread

EAGER = 1e-3
"""Added for each inch left to go, so that of two equal routes the one whose early turns go further wins."""

_DIRECTIONS = 16
_RIM_SPACING = 0.4
_MOST_RIM_PLACES = 12_000
_NOTHING = np.zeros(0, dtype=np.int64)


class Bends(NamedTuple):
    """The nodes that a turn's walks can bend at."""

    nodes: Ints = _NOTHING
    spent: Floats = np.zeros(0)
    origins: Ints = _NOTHING
    """The place that the walk to each starts from."""
    parents: Ints = _NOTHING
    """For every node of the course, the one before it."""


class Turn(NamedTuple):
    """The places where one turn can end, each with the cheapest way there."""

    points: Points
    faces: Ints
    costs: Floats
    by: Ints = _NOTHING
    """Twice the index of its last leg's source, plus 1 for a jump. Sources are the places of the turn before,
    and then `bends`. A move of the ground route from place `p` is -1 - p."""
    bends: Bends = Bends()

    def only(self, kept: Ints) -> "Turn":
        return Turn(self.points[kept], self.faces[kept], self.costs[kept], self.by[kept], self.bends)

    def source(self, place: int, before: "Turn") -> tuple[int, int]:
        """The place of the turn `before` that this one comes from, and the last node on the way or -1."""
        by = int(self.by[place])
        bend = by // 2 - len(before.points)
        if bend < 0:
            return (by // 2 if by >= 0 else -1 - by), -1
        return int(self.bends.origins[bend]), int(self.bends.nodes[bend])


def reach(allowance: Allowance) -> float:
    return allowance.reach


class Hops:
    def __init__(self, course: Course, home: Sequence[Goal], crowd: Crowd) -> None:
        self.course, self.home, self.crowd = course, home, crowd

    def anywhere(
        self, last: Turn, allowance: Allowance, within: float, also: Sequence[complex], fineness: int
    ) -> Turn:
        """To every place that may be worth reaching, and leaves at most `within` inches to go."""
        sources = self._sources(last, allowance)
        bends = self._bends(sources, allowance.ground, self.home, within)
        corners = self.course.nodes.points[bends.nodes]
        left = (allowance.ground - bends.spent) / self.course.faces.rate[
            self.course.nodes.arrays.face[bends.nodes]
        ]
        homeward = corners + left * np.exp(1j * np.angle(nearest_feet(corners, self.home) - corners))
        compass = np.exp(1j * np.linspace(0, 2 * np.pi, _DIRECTIONS * fineness, endpoint=False))
        rings = last.points[:, None, None] + sources[:, 5:7, None] * compass
        feet = [goal.nearest(starts) for goal in self.home for starts in (last.points, corners)]
        rims = _rims(self.course, _RIM_SPACING / fineness)
        rims = rims[_near(rims, last.points, reach(allowance))]
        targets = distinct(np.concatenate([rings.ravel(), homeward, *feet, rims, also]))
        return self._turn(last, sources, bends, allowance, targets[gap(targets, self.home) <= within])

    def among(self, last: Turn, allowance: Allowance, targets: Points) -> Turn:
        sources = self._sources(last, allowance)
        middle = complex(targets.mean())
        bends = self._bends(sources, allowance.ground, [Goal.at(middle)], np.abs(targets - middle).max())
        return self._turn(last, sources, bends, allowance, targets)

    def move(self, before: Turn, turn: Turn, place: int, start: complex | None) -> Move:
        """The walk or jump that ends at `place`. On the first turn, `start` is where the unit stands."""
        origin, node = turn.source(place, before)
        way = [complex(turn.points[place])]
        while node >= 0:
            way.append(complex(self.course.nodes.points[node]))
            node = int(turn.bends.parents[node])
        way.append(complex(before.points[origin]) if start is None else start)
        if turn.by[place] % 2:
            return Move("jump", round(abs(way[0] - way[1]), 5), as_path(way[::-1]))
        spent = turn.costs[place] - before.costs[origin] - EAGER * gap(turn.points[[place]], self.home)[0]
        return Move("ground", round(float(spent), 5), as_path(way[::-1]))

    def _sources(self, last: Turn, allowance: Allowance) -> Floats:
        terrain, rates = self.course.terrain, self.course.faces.rate[last.faces]
        walks = np.maximum(allowance.ground / rates, MINIMUM_MOVE * bool(allowance.ground)) * np.isfinite(
            rates
        )
        spots = [terrain.spots[face] for face in terrain.layout.mesh.locate(last.points)]
        jumps = [0 if spot.wet else allowance.jump for spot in spots]
        ceilings = [spot.ceiling(allowance.jump) for spot in spots]
        return _rows(last.points, last.faces, last.costs, rates, walks, jumps, ceilings)

    def _bends(self, sources: Floats, ground: float, goals: Sequence[Goal], within: float) -> Bends:
        """Of the walks that can still end `within` reach of `goals`."""
        course, nodes = self.course, self.course.nodes
        near = np.flatnonzero(_near(nodes.points, sources[:, 0] + 1j * sources[:, 1], ground))
        most = ground - np.maximum(gap(nodes.points[near], goals) - within, 0)
        afresh = sources * (1, 1, 1, 0, 1, 1, 0, 0)
        cost, by = self._hop(afresh, nodes.points[near], nodes.arrays.face[near], most)
        if (by < 0).all():
            return Bends()
        spent, (origins, parents) = (
            np.full(len(nodes.points), -np.inf),
            np.full((2, len(nodes.points)), UNREACHED),
        )
        spent[near], origins[near], parents[near] = cost, by // 2, np.where(by < 0, UNREACHED, AT_GOAL)
        spread(nodes, course.faces.rate, course.climbs, spent, parents)
        crossed = (parents >= 0) & (nodes.arrays.face != nodes.arrays.face[parents])
        bends = roots = np.flatnonzero((spent < ground) & (nodes.arrays.juts | crossed))
        while (parents[roots] >= 0).any():
            roots = np.where(parents[roots] >= 0, parents[roots], roots)
        return Bends(bends, spent[bends], origins[roots], parents)

    def _turn(self, last: Turn, sources: Floats, bends: Bends, allowance: Allowance, targets: Points) -> Turn:
        """Targets that can be stood on but not reached stay in it, at an infinite cost."""
        nodes, rates = self.course.nodes, self.course.faces.rate
        faces = nodes.arrays.face[bends.nodes]
        costs, left = last.costs[bends.origins] + bends.spent, (allowance.ground - bends.spent) / rates[faces]
        further = _rows(nodes.points[bends.nodes], faces, costs, rates[faces], left, 0, 0)
        faces, to_go = self.course.mesh.locate(targets), gap(targets, self.home)
        fit = np.isfinite(rates[faces]) & (self.crowd.clear(targets) | (to_go <= TOUCHING / 2))
        most = np.full(fit.sum(), np.inf)
        costs, by = self._hop(np.concatenate([sources, further]), targets[fit], faces[fit], most)
        return Turn(targets[fit], faces[fit], costs + EAGER * to_go[fit], by, bends)

    def _hop(self, sources: Floats, targets: Points, faces: Ints, most: Floats) -> tuple[Floats, Ints]:
        by = np.full(len(targets), -1)
        kernels = KERNELS.expecting(len(sources) * len(targets))
        kernels.hop(self.course.mesh.walls, self.course.terrain.ridges, sources, targets, faces, most, by)
        return most, by


@lru_cache(maxsize=16)
def _rims(course: Course, spacing: float) -> Points:
    """Places all along the edges of the ground, to take off from and land on."""
    mesh, nodes = course.mesh, course.nodes
    sheer = np.isfinite(course.faces.rate[mesh.face]) & ~nodes.crossable
    spacing = max(spacing, math.fsum(mesh.length[sheer]) / _MOST_RIM_PLACES)
    parts = np.ceil(mesh.length / spacing).astype(np.int64)
    edges, marks = counting(np.where(sheer, parts - 1, 0))
    return np.concatenate([nodes.points, mesh.along(edges, (marks + 1) / parts[edges])])


def _rows(points: Points, *columns: ArrayLike) -> Floats:
    """Sources as the `hop` kernel takes them."""
    rows = np.empty((len(points), 8))
    for column, values in enumerate((points.real, points.imag, *columns)):
        rows[:, column] = values
    rows[:, 5:7] += 1e-6 * (rows[:, 5:7] > 0)
    return rows


def _near(points: Points, others: Points, within: float) -> Flags:
    """Whether each point is `within` reach of the box around `others`."""
    x = points.real.clip(others.real.min(), others.real.max())
    y = points.imag.clip(others.imag.min(), others.imag.max())
    near: Flags = np.abs(points - (x + 1j * y)) <= within + 1e-4
    return near
