"""The ground that one base can cover on an open table, and the cheapest ways over it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import shapely

from rearguard import limits
from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Obstacle
from rearguard.alphastrike.movement.table.terrain import Barrier, Terrain
from rearguard.alphastrike.movement.terrain import HAZARD, WOUNDING
from rearguard.alphastrike.scenario import TOUCHING
from rearguard.errors import InputError
from rearguard.geometry.mesh import Mesh, Nodes, points_of
from rearguard.geometry.mesh_arrays import Flags, Floats
from rearguard.geometry.routes import SPACING, Field, Goal, Stretch
from rearguard.geometry.shapes import Shape, kept_off, surroundings
from rearguard.model import EdgeName

Harm = Literal["avoided", "left", "risked", "suffered"]
"""Damaging terrain is never entered; or is left by the least damaging way; or, as a last resort, is crossed
where it takes no points; or even where it does."""

SIDES = get_args(EdgeName)
CLIFF = Obstacle("a change of level too steep for it")
# How many inches of safe ground a unit would rather walk than spend one inch of Move at hazard 1.
_DREAD = 16
_RIM = 0.25
_MOST_CROSSINGS = 12_000
# The first probe is the point itself, off any edge. The others forgive a position rounded onto a border.
_AROUND = np.exp(1j * (np.arange(12) + 0.37) * np.pi / 6)
PROBES = np.concatenate([[3e-8 + 1.7e-8j], 2e-6 * _AROUND, 1.5e-4 * _AROUND, 0.008 * _AROUND])


class Base(NamedTuple):
    name: str
    x: float
    y: float
    radius: float


class Leg(NamedTuple):
    """A straight piece of a path at one `rate`. The `climb` is paid as it starts."""

    start: complex
    end: complex
    rate: float
    climb: float = 0

    @property
    def cost(self) -> float:
        return self.climb + self.rate * abs(self.end - self.start)

    @property
    def is_easy(self) -> bool:
        """Whether it costs only its length."""
        return self.rate == 1 and not self.climb


class Course:
    """`terrain` with every barrier grown by the base's `radius`, so that the base can be taken as a point."""

    def __init__(self, terrain: Terrain, radius: float, bases: tuple[Base, ...], harm: Harm) -> None:
        self.terrain, self.radius, self.harm = terrain, radius, harm
        table = terrain.layout.table
        sides = zip(surroundings(table.width, table.depth), SIDES, strict=True)
        self.barriers = [
            *(Barrier(shape, Obstacle(f"the table's {side} edge")) for shape, side in sides),
            *terrain.barriers,
            *(Barrier(Shape(shapely.Point(x, y), size), Obstacle(name, name)) for name, x, y, size in bases),
        ]
        self.cores = np.array([barrier.shape.core for barrier in self.barriers], dtype=object)
        self.reach = np.array([barrier.shape.radius + radius for barrier in self.barriers])
        self._tree = shapely.STRtree(self.cores)
        self._fields: dict[tuple[tuple[Goal, ...], bytes], Field] = {}

    def overlaps(self, shape: Any) -> dict[int, float]:
        """By how many inches a base with its centre on `shape` reaches into each barrier that it touches."""
        near = np.sort(self._tree.query(shape, predicate="dwithin", distance=self.reach.max()))
        depths = self.reach[near] - shapely.distance(self.cores[near], shape)
        return {
            index: depth for index, depth in zip(near.tolist(), depths.tolist(), strict=True) if depth >= 0
        }

    @cached_property
    def grown(self) -> Any:
        return kept_off([barrier.shape for barrier in self.barriers], self.radius)

    @cached_property
    def _closed(self) -> Flags:
        worst = {"avoided": 0, "left": math.inf, "risked": WOUNDING, "suffered": HAZARD["drowning"]}[
            self.harm
        ]
        return np.array([not 0 < barrier.hazard < worst for barrier in self.barriers])

    @cached_property
    def room(self) -> Any:
        """Where its centre can be."""
        room = self.terrain.layout.top.difference(shapely.union_all(self.grown[self._closed]))
        shapely.prepare(room)
        return room

    @cached_property
    def mesh(self) -> Mesh:
        layout, spots = self.terrain.layout.mesh, self.terrain.spots
        shut = np.array([bool(spot.prohibited or (spot.hazard and self.harm == "avoided")) for spot in spots])
        values = np.array([(spot.rate, spot.level, spot.wet, spot.hazard) for spot in spots])
        face, beyond = layout.face, layout.beyond
        border = (beyond > face) & ~shut[face] & ~shut[beyond] & (values[face] != values[beyond]).any(axis=1)
        ends = np.column_stack([layout.tail[border], layout.head[border]]).view(np.float64).reshape(-1, 2, 2)
        borders = shapely.line_merge(shapely.multilinestrings(ends)) if len(ends) else None
        rims = shapely.boundary(self.grown[~self._closed])
        return Mesh([self.room.boundary, borders, *rims], layout.width, layout.depth)

    @cached_property
    def faces(self) -> "Faces":
        inner = self.mesh.inner_points
        spots = [self.terrain.spots[face] for face in self.terrain.layout.mesh.locate(inner)]
        rims = shapely.union_all(self.grown[~self._closed])
        hazard = np.maximum(
            [spot.hazard for spot in spots], _RIM * shapely.contains_xy(rims, inner.real, inner.imag)
        )
        rate = np.where(
            shapely.contains_xy(self.room, inner.real, inner.imag), [spot.rate for spot in spots], np.inf
        )
        # One more face, at index -1, stands for all that is outside the mesh.
        return Faces(
            np.append(rate, np.inf),
            np.array([*(spot.level for spot in spots), 0]),
            np.array([*(spot.wet for spot in spots), False]),
            np.append(hazard, 0),
        )

    @cached_property
    def climbs(self) -> Floats:
        """The cost of crossing each edge out of its face; infinite where that is not allowed."""
        faces, here, there = self.faces, self.mesh.face, self.mesh.beyond
        steps = np.abs(faces.level[here] - faces.level[there])
        allowed = np.isfinite(faces.rate[here] + faces.rate[there]) & (steps <= self.terrain.climb_limit)
        if self.harm == "left":
            allowed &= faces.hazard[there] <= faces.hazard[here]
        return np.where(allowed, steps * self.terrain.climb_cost, np.inf)

    @cached_property
    def nodes(self) -> Nodes:
        mesh = self.mesh
        if np.isfinite(self.faces.rate[mesh.face]).sum() > limits.TABLE_EDGES:
            raise InputError(
                f"The terrain and bases here make more than the limit of {limits.TABLE_EDGES:,} edges "
                "to plan around. Use fewer or simpler shapes."
            )
        crossable = (mesh.twin >= 0) & np.isfinite(np.minimum(self.climbs, self.climbs[mesh.twin]))
        spacing = max(SPACING, mesh.length[crossable].sum() / _MOST_CROSSINGS)
        return Nodes.spaced(mesh, np.isfinite(self.faces.rate), crossable, spacing)

    def weights(self, allowance: float) -> tuple[Floats, Floats]:
        """What an inch of each face, and each edge, counts for in choosing a route.

        The minimum move carries a slow unit through, so no 2 inches count for more than a whole turn.
        """

        def capped(costs: Floats, most: float) -> Floats:
            return np.minimum(costs, most) + 1e-4 * np.maximum(costs - most, 0)

        most = min(max(allowance, MINIMUM_MOVE), 1e6)
        weights = capped(self.faces.rate, most / MINIMUM_MOVE) * (1 + _DREAD * np.sqrt(self.faces.hazard))
        return weights, capped(self.climbs, most - MINIMUM_MOVE)

    def field(self, goals: tuple[Goal, ...], allowance: float) -> Field:
        """Shared by all allowances that weigh the table alike."""
        weights, tolls = self.weights(allowance)
        key = goals, weights.tobytes() + tolls[np.isfinite(tolls)].max(initial=0).tobytes()
        if key not in self._fields:
            self._fields[key] = Field(self.nodes, weights, tolls, goals)
        return self._fields[key]

    def footholds(self, at: complex) -> list[tuple[complex, int]]:
        """Where a base at `at` stands in the mesh: in several faces on a border, in none if it overlaps."""
        found: dict[int, complex] = {}
        for probe, face in zip((at + PROBES).tolist(), self.mesh.locate(at + PROBES).tolist(), strict=True):
            if self.faces.rate[face] < math.inf:
                found.setdefault(face, probe)
        return [(probe, face) for face, probe in found.items()]

    def clear_of(self, at: complex) -> Iterator[complex]:
        """The nearest clear places for a base that overlaps something, with no barrier on the way."""
        here = shapely.Point(at.real, at.imag)
        lines = shapely.shortest_line(here, self.mesh.faces[np.isfinite(self.faces.rate[:-1])])
        for line in lines[np.argsort(shapely.length(lines), kind="stable")][:8]:
            if not any(self._closed[index] for index in self.deepened(line, self.overlaps(line))):
                yield complex(points_of(line)[1])

    def deepened(self, line: Any, among: Iterable[int]) -> list[int]:
        """Those barriers that a base does more than get clear of along `line`, or walk out from inside."""
        start = shapely.get_point(line, 0)
        before, along = self.overlaps(start), self.overlaps(line)
        cores = {
            index: self.cores[index].buffer(self.reach[index] - self.radius - TOUCHING) for index in before
        }
        buried = any(core.contains(start) for core in cores.values())

        def deeper(index: int) -> bool:
            if index not in before:
                return along[index] > 0.05 or self.radius <= 0.05
            if cores[index].contains(start) or (buried and self.barriers[index].kind):
                return False
            return along[index] > before[index] + 0.05 or bool(cores[index].intersects(line))

        return list(filter(deeper, among))

    def legs(self, stretches: Sequence[Stretch]) -> list[Leg]:
        levels = self.faces.level[[stretch.face for stretch in stretches]]
        climbs = np.abs(np.diff(levels, prepend=levels[0])) * self.terrain.climb_cost
        return [
            Leg(start, end, float(self.faces.rate[face]), climb)
            for (start, end, face), climb in zip(stretches, climbs.tolist(), strict=True)
        ]


class Faces(NamedTuple):
    rate: Floats
    """Infinite where the base cannot be."""
    level: Floats
    wet: Flags
    hazard: Floats


course_of = lru_cache(maxsize=48)(Course)
