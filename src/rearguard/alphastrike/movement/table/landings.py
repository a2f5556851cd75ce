"""The places on an open table from which a unit that can jump is home in one turn, in two, and so on.

A jump can land anywhere, so no fixed graph holds the best route. Starting from the home edge, each wave tries
a grid of places and the rims of everything. Where one is just out of reach, the furthest point toward it is
kept as well, so that no turn loses an inch. The waves do not depend on where the unit stands, so every ruling
on it agrees with the last, and units that move alike share them.
"""

import math
import threading
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.movement.planner import UNSEEN, Allowance
from rearguard.alphastrike.movement.table.course import Course
from rearguard.alphastrike.movement.table.crowd import Crowd
from rearguard.alphastrike.movement.table.waves import Hops, Starts, Stops, Wave
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh import Mesh
from rearguard.geometry.mesh_arrays import BLUR, GRAZE, Flags, Floats, Ints, Points
from rearguard.geometry.mesh_walls import counting
from rearguard.geometry.routes import gaps

_MOST_GRID_PLACES = 20_000
# One place of the grid in this many is kept as a landing. The others only show how far a wave reaches.
_KEPT_IN = 3
_PLACES_AROUND_A_BASE = 12


class Landings:
    """Wave `n` holds the landings from which the unit is home in `n` turns."""

    def __init__(self, course: Course, allowance: Allowance, crowd: Crowd) -> None:
        self.course, self.home, self.allowance, self.crowd = course, course.home, allowance, crowd
        mesh = course.mesh
        self._step = max(
            min(allowance.reach / 4, 1), 0.5, math.sqrt(mesh.width * mesh.depth / _MOST_GRID_PLACES)
        )
        edge, nothing = self._edge(), np.zeros(0, dtype=np.int64)
        self._waves = [Wave(course, allowance, edge, spare=TAPE)]
        self._covered = [(edge.only(nothing), nothing)]
        """For each wave, these are the landings under just one base, and the numbers of those bases."""
        self._own: dict[tuple[int, int], Wave] = {}
        self._lock = threading.Lock()

    def waves(self, turns: int, own: int) -> list[Wave] | None:
        """Returns a wave, and the part of it under the unit's `own` base. There is none beyond the last."""
        with self._lock:
            while len(self._waves) <= turns and len(self._waves[-1].stops.points):
                self._grow()
            if turns >= len(self._waves):
                return None
            wave, (covered, bases) = self._waves[turns], self._covered[turns]
            if (turns, own) not in self._own:
                stops = covered.only(np.flatnonzero(bases == own))
                self._own[turns, own] = Wave(self.course, self.allowance, stops)
            return [one for one in (wave, self._own[turns, own]) if len(one.stops.points)]

    def _edge(self) -> Stops:
        mesh = self.course.mesh
        along = _centred(mesh.width, self._step / 2)[:, None] + 1j * _centred(mesh.depth, self._step / 2)[:1]
        across = _centred(mesh.width, self._step / 2)[:1] + 1j * _centred(mesh.depth, self._step / 2)
        feet = [goal.feet(along.ravel() if goal.x is None else across) for goal in self.home]
        corners = mesh.tail[gaps(mesh.tail, self.home) < BLUR]
        points, faces = self._standing(np.concatenate([*feet, corners]))
        return Stops(points, faces, np.zeros(len(points)), points)

    def _standing(self, places: Points) -> tuple[Points, Ints]:
        points, faces = self.course.mesh.walls.stand_all(places, self.course.ranking)
        return points[faces >= 0], faces[faces >= 0]

    @cached_property
    def _targets(self) -> "_Targets":
        mesh = self.course.mesh
        xs, ys = _centred(mesh.width, self._step), _centred(mesh.depth, self._step)
        steps_out = np.abs(np.arange(len(xs)) - len(xs) // 2)[:, None] + np.abs(
            np.arange(len(ys)) - len(ys) // 2
        )
        rims = self._rims()
        places = np.concatenate([(xs[:, None] + 1j * ys).ravel(), rims])
        kept = np.concatenate([steps_out.ravel() % _KEPT_IN == 0, np.ones(len(rims), dtype=bool)])
        points, faces = mesh.walls.stand_all(places, self.course.ranking)
        to_go = gaps(points, self.home)
        useful = (faces >= 0) & (to_go > TAPE)
        starts = Starts.standing(self.course, points[useful], faces[useful])
        return _Targets(starts, kept[useful], to_go[useful], np.full(int(useful.sum()), np.inf))

    def _rims(self) -> Points:
        """Returns places along every edge where a take-off or a landing changes, and around every base."""
        mesh, faces, spacing = self.course.mesh, self.course.faces, self._step / 2
        here, there = mesh.face, mesh.beyond
        changes = (faces.level[here] != faces.level[there]) | (faces.wet[here] != faces.wet[there])
        closes = ~np.isfinite(faces.rate[there])
        rim = np.isfinite(faces.rate[here]) & (changes | closes)
        # On the brink of a slope it would stand on the lower level.
        depth = np.where(~closes & (faces.level[here] > faces.level[there]), 3 * BLUR, BLUR / 100)
        parts = np.where(rim, np.ceil(4 * (mesh.length - GRAZE) / spacing), 0).astype(np.int64)
        edges, marks = counting(parts)
        points = mesh.along(edges, (marks + 0.5) / parts[edges], depth[edges])
        # Both edges of a corner count, or it would matter which way round the outline runs.
        sharp = np.flatnonzero((rim | rim[mesh.previous]) & (np.abs(mesh.opening - np.pi) > np.pi / 6))
        evenly = points[_one_in_each_square(mesh, points, here[edges], spacing)]
        corners = mesh.inside_corners(sharp, 2 * np.maximum(depth, depth[mesh.previous])[sharp])
        return np.concatenate([evenly, corners, self.crowd.rings(_PLACES_AROUND_A_BASE)])

    def _grow(self) -> None:
        last, targets = self._waves[-1], self._targets
        furthest = gaps(last.stops.points, self.home).max() + self.allowance.reach + TAPE + 2 * self._step
        tried = np.flatnonzero((targets.short > 0) & (targets.to_go <= furthest))
        kept = tried[targets.kept[tried]]
        hops = last.hops(targets.starts.only(kept), self.allowance)
        found = np.flatnonzero(hops.found)
        targets.short[kept[found]] = 0
        starts, further = self._frontier(last, tried[targets.short[tried] > 0])
        stops = Stops(
            np.concatenate([targets.starts.points[kept[found]], starts.points]),
            np.concatenate([targets.starts.faces[kept[found]], starts.faces]),
            np.concatenate([hops.costs[found], further.costs]),
            last.stops.points[np.concatenate([hops.landings[found], further.landings])],
        )
        # A landing under one base is still of use to the unit whose base it is.
        point, base = self.crowd.overlaps(stops.points)
        counts = np.bincount(point.astype(np.intp), minlength=len(stops.points))
        alone, free = counts[point] == 1, stops.only(np.flatnonzero(counts == 0))
        self._covered.append((stops.only(point[alone]), base[alone]))
        self._waves.append(Wave(self.course, self.allowance, free))

    def _frontier(self, last: Wave, tried: Ints) -> tuple[Starts, Hops]:
        """Returns the points that are just in reach, toward the targets that are just out of it."""
        targets, course = self._targets, self.course
        shortest, nearest = targets.short[tried] - UNSEEN, targets.starts.points[tried]
        nearer = np.zeros(len(tried), dtype=bool)
        for near, short, points in last.approaches(targets.starts.only(tried), 1.1 * self._step):
            targets.short[tried[near[short == 0]]] = shortest[near[short == 0]] = 0
            gains = np.flatnonzero(short < shortest[near])
            points, faces = course.mesh.walls.stand_all(points[gains], course.ranking)
            gains, points = gains[faces >= 0], points[faces >= 0]
            shortest[near[gains]], nearest[near[gains]], nearer[near[gains]] = short[gains], points, True
        chosen = np.flatnonzero(nearer & (shortest > 0))
        starts = Starts.standing(course, *self._standing(nearest[chosen]))
        hops = last.hops(starts, self.allowance)
        found = np.flatnonzero(hops.found)
        targets.short[tried[chosen]] = shortest[chosen]
        return starts.only(found), hops.only(found)


class _Targets(NamedTuple):
    starts: Starts
    kept: Flags
    """Whether each becomes a landing once it is reached."""
    to_go: Floats
    short: Floats
    """How far short of each the waves have fallen so far. It is 0 for one that is reached."""


def _centred(length: float, step: float) -> Floats:
    """Returns marks `step` apart, spread from the middle so that a mirrored table gets the same ones."""
    count = int(length / 2 / step)
    return length / 2 + step * np.arange(-count, count + 1)


def _one_in_each_square(mesh: Mesh, points: Points, faces: Ints, size: float) -> Ints:
    """Picks, for each face, the point that is nearest to the middle of each square of a grid."""
    squares = ((points - mesh.middle) / size).round(6)
    column, row = np.round(squares.real), np.round(squares.imag)
    off_centre = np.abs(squares - (column + 1j * row)) + mesh.leaning(points)
    order = np.lexsort((off_centre, row, column, faces))
    keys = np.column_stack([row, column, faces])[order]
    picked: Ints = order[np.append(True, (keys[1:] != keys[:-1]).any(axis=1))[: len(order)]]
    return picked


landings_of = lru_cache(maxsize=16)(Landings)
