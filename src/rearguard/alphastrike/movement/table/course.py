"""The ground that one base can cover on an open table, and what it is charged there."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import shapely

from rearguard import limits
from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Allowance, Obstacle
from rearguard.alphastrike.movement.table.crowd import Base
from rearguard.alphastrike.movement.table.terrain import Barrier, Terrain
from rearguard.alphastrike.movement.table.trail import Leg
from rearguard.alphastrike.movement.terrain import HAZARD, WOUNDING
from rearguard.errors import InputError
from rearguard.geometry.mesh import Mesh, Nodes
from rearguard.geometry.mesh_arrays import BLUR, Flags, Floats, Ints
from rearguard.geometry.mesh_calls import KERNELS, Packed
from rearguard.geometry.mesh_walls import Ranking
from rearguard.geometry.routes import SPACING, Goal, Prices, Router, Stretch
from rearguard.geometry.shapes import SEAM, Shape, kept_off, surroundings
from rearguard.model import EdgeName

Harm = Literal["avoided", "left", "risked", "suffered"]
"""Damaging terrain is never entered; or is left by the least damaging way; or, as a last resort, is crossed
where it takes no points; or even where it does."""

SIDES = get_args(EdgeName)
CLIFF = Obstacle("a change of level too steep for it")

# Damaging terrain is open where its hazard is below this.
_HAZARD_LIMITS = {"avoided": 0, "left": math.inf, "risked": WOUNDING, "suffered": HAZARD["drowning"]}
# A unit would rather walk this many inches of safe ground than spend one inch of Move at hazard 1.
_SAFE_INCHES = 16
# This is the hazard where only the rim of a base is in damaging terrain.
_RIM_HAZARD = 0.25
# The places to cross a border are closer on a table with few borders, and further apart on one with many.
_FEWEST_CROSSINGS = 500
_MOST_CROSSINGS = 12_000
# Checking a move plans from two places: its start and its end.
_FEW_STARTS = 2


class Faces(NamedTuple):
    """What each face of a course is like. The last, at index -1, is all that lies outside the mesh."""

    rate: Floats
    """It is infinite where the base cannot be."""
    level: Ints
    wet: Flags
    hazard: Floats


class Gait(NamedTuple):
    """One of the ways to pay for a turn on foot."""

    name: Literal["ground", "swim", "minimum"]
    prices: Prices

    def inches(self, allowance: Allowance) -> float:
        if self.name == "minimum":
            return MINIMUM_MOVE if allowance.walk else 0
        return allowance.ground if self.name == "ground" else allowance.swim or 0


class Course:
    """It is `terrain` with every barrier grown by the base's `radius`, so that the base is a point."""

    def __init__(
        self,
        terrain: Terrain,
        radius: float,
        bases: tuple[Base, ...],
        harm: Harm,
        edges: tuple[EdgeName, ...],
    ) -> None:
        self.terrain, self.radius, self.harm = terrain, radius, harm
        table = terrain.layout.table
        inset = max(radius, 2 * SEAM)
        lines = (
            Goal(None, table.depth - inset),
            Goal(table.width - inset, None),
            Goal(None, inset),
            Goal(inset, None),
        )
        self.home = tuple(line for line, side in zip(lines, SIDES, strict=True) if side in edges)
        """These are the lines on which its centre lies when the base touches one of its home `edges`."""
        sides = zip(surroundings(table.width, table.depth), SIDES, strict=True)
        self.barriers = [
            *(Barrier(shape, Obstacle(f"the table's {side} edge")) for shape, side in sides),
            *terrain.barriers,
            *(
                Barrier(Shape(shapely.Point(at.real, at.imag), size), Obstacle(name, name))
                for name, at, size in bases
            ),
        ]
        self.cores = np.array([barrier.shape.core for barrier in self.barriers], dtype=object)
        self.reach = np.array([barrier.shape.radius + radius for barrier in self.barriers])
        self.closed = np.array([not 0 < barrier.hazard < _HAZARD_LIMITS[harm] for barrier in self.barriers])
        self._routers: dict[float, Router] = {}
        self._joined: dict[int, Flags] = {}

    @cached_property
    def _boxes(self) -> Floats:
        boxes: Floats = shapely.bounds(self.cores).T + np.outer([-1, -1, 1, 1], self.reach)
        return boxes

    def overlaps(self, shape: Any, within: float = 0) -> dict[int, float]:
        """Returns how deep a base with its centre on `shape` reaches into each barrier `within` reach."""
        (x0, y0, x1, y1), (west, south, east, north) = shape.bounds, self._boxes
        beside = (west <= x1 + within) & (east >= x0 - within)
        near = np.flatnonzero(beside & (south <= y1 + within) & (north >= y0 - within))
        depths = (self.reach[near] - shapely.distance(self.cores[near], shape)).tolist()
        return {index: depth for index, depth in zip(near.tolist(), depths, strict=True) if depth >= -within}

    @cached_property
    def grown(self) -> Any:
        return kept_off([barrier.shape for barrier in self.barriers], self.radius)

    @cached_property
    def room(self) -> Any:
        """This is where the base's centre can be."""
        room = self.terrain.layout.top.difference(shapely.disjoint_subset_union_all(self.grown[self.closed]))
        return _without_ledges(room, self.terrain.brinks) if self.terrain.climb_limit else room

    @cached_property
    def rims(self) -> Any:
        """This is where the base touches damaging terrain that is open to it."""
        return shapely.union_all(self.grown[~self.closed])

    @cached_property
    def borders(self) -> list[Any]:
        """These are the lines across which the going changes."""
        layout, goings = self.terrain.layout.mesh, self.terrain.goings
        shut = np.array(
            [bool(going.prohibited or (going.hazard and self.harm == "avoided")) for going in goings]
        )
        values = np.array([(going.rate, going.level, going.wet, going.hazard) for going in goings])
        face, beyond = layout.face, layout.beyond
        border = (beyond > face) & ~shut[face] & ~shut[beyond] & (values[face] != values[beyond]).any(axis=1)
        ends = np.column_stack([layout.tail[border], layout.head[border]]).view(np.float64).reshape(-1, 2, 2)
        lines = [shapely.line_merge(shapely.multilinestrings(ends))] if len(ends) else []
        rims = shapely.intersection(shapely.boundary(self.grown[~self.closed]), self.terrain.layout.top)
        return [*lines, *rims[shapely.length(rims) > 0]]

    @cached_property
    def mesh(self) -> Mesh:
        table = self.terrain.layout.table
        return Mesh([self.room.boundary, *self.borders], table.width, table.depth)

    @cached_property
    def faces(self) -> Faces:
        inner = self.mesh.inner_points
        goings = [self.terrain.goings[face] for face in self.terrain.layout.mesh.locate(inner)]
        in_room = shapely.contains_xy(self.room, inner.real, inner.imag)
        on_rim = shapely.contains_xy(self.rims, inner.real, inner.imag)
        return Faces(
            np.append(np.where(in_room, [going.rate for going in goings], np.inf), np.inf),
            np.array([*(going.level for going in goings), 0], dtype=np.int64),
            np.array([*(going.wet for going in goings), False]),
            np.append(np.maximum([going.hazard for going in goings], _RIM_HAZARD * on_rim), 0),
        )

    @cached_property
    def _goings(self) -> list[tuple[float, int, bool]]:
        return list(zip(*(column.tolist() for column in self.faces[:3]), strict=True))

    def leg(self, start: complex, end: complex, face: int) -> Leg:
        return Leg(start, end, face, *self._goings[face])

    def legs(self, stretches: Sequence[Stretch]) -> list[Leg]:
        goings = self._goings
        return [Leg(start, end, face, *goings[face]) for start, end, face, _ in stretches]

    def is_easy(self, start: complex, end: complex, face: int) -> bool:
        """Whether the straight line is safe and costs only its length, so that no way is better."""
        return self._goings[face][0] == 1 and not self.faces.hazard[face] and self.mesh.walls.sees(start, end)

    @cached_property
    def ranking(self) -> Ranking:
        """On a border a centre stands on the lower level, and of two alike on the better ground."""
        faces = self.faces
        ranks = np.argsort(np.lexsort((faces.rate, faces.wet, faces.hazard, faces.level)))
        return Ranking(Packed(np.where(np.isfinite(faces.rate), ranks, np.inf)), Packed(faces.level))

    @cached_property
    def stand(self) -> Callable[[complex], tuple[complex, int]]:
        """It gives the point and face on which a base stands. The face is -1 if the base is not clear."""
        # A turn's end is asked about again as the next turn's start.
        return lru_cache(maxsize=8)(partial(self.mesh.walls.stand, ranking=self.ranking))

    @cached_property
    def prices(self) -> Prices:
        """These are the true costs in inches of Move."""
        faces, here, there = self.faces, self.mesh.face, self.mesh.beyond
        steps = np.abs(faces.level[here] - faces.level[there])
        allowed = np.isfinite(faces.rate[here] + faces.rate[there]) & (steps <= self.terrain.climb_limit)
        if self.harm == "left":
            allowed &= faces.hazard[there] <= faces.hazard[here]
        return Prices(faces.rate, np.where(allowed, steps * self.terrain.climb_cost, np.inf))

    @cached_property
    def dearest(self) -> tuple[float, float]:
        """These are the greatest costs of an inch and of a step."""
        rate, climb = (float(costs[np.isfinite(costs)].max(initial=0)) for costs in self.prices)
        return rate, climb

    def gaits(self, allowance: Allowance) -> list[Gait]:
        """Returns the gaits that may take the unit somewhere that those before them do not."""
        (rates, climbs), (rate, climb), wet = self.prices, self.dearest, self.faces.wet
        gaits = [Gait("ground", self.prices)]
        if allowance.swim and wet.any():
            in_water = wet[self.mesh.face] & wet[self.mesh.beyond]
            gaits.append(
                Gait("swim", Prices(np.where(wet, rates, np.inf), np.where(in_water, climbs, np.inf)))
            )
        if allowance.ground < MINIMUM_MOVE * rate + 2 * climb:
            lengths = Prices(np.where(rates < np.inf, 1.0, np.inf), np.where(climbs < np.inf, 0.0, np.inf))
            gaits.append(Gait("minimum", lengths))
        return [gait for gait in gaits if gait.inches(allowance)]

    def joined(self, face: int) -> Flags:
        """Returns whether each face can be walked to from this one, in any number of turns."""
        if face not in self._joined:
            mesh, reached = self.mesh, np.zeros(len(self.faces.rate), dtype=bool)
            passable = np.isfinite(self.prices.climbs)
            here, there = mesh.face[passable], mesh.beyond[passable]
            reached[face] = True
            while (more := reached[here] & ~reached[there]).any():
                reached[there[more]] = True
            self._joined[face] = reached
        return self._joined[face]

    @cached_property
    def nodes(self) -> Nodes:
        mesh, climbs = self.mesh, self.prices.climbs
        if np.isfinite(self.faces.rate[mesh.face]).sum() > limits.TABLE_EDGES:
            raise InputError(
                f"The terrain and bases here make more than the limit of {limits.TABLE_EDGES:,} edges "
                "to plan around. Use fewer or simpler shapes."
            )
        crossable = (mesh.twin >= 0) & np.isfinite(np.minimum(climbs, climbs[mesh.twin]))
        borders = float(mesh.length[crossable].sum())
        spacing = max(min(SPACING, borders / _FEWEST_CROSSINGS), SPACING / 2, borders / _MOST_CROSSINGS)
        return Nodes(mesh, np.isfinite(self.faces.rate), crossable, spacing)

    def preferences(self, allowance: float) -> Prices:
        """Returns what each inch and step counts for in choosing a route, with harm counting for much.

        The minimum move carries a slow unit through, so no 2 inches count for more than a whole turn.
        """

        def capped(costs: Floats, most: float) -> Floats:
            # Of two that are both over the cap, the cheaper still wins a tie.
            return np.minimum(costs, most) + 1e-4 * np.maximum(costs - most, 0)

        most, (rates, climbs) = self._telling(allowance), self.prices
        weights = capped(rates, most / MINIMUM_MOVE) * (1 + _SAFE_INCHES * np.sqrt(self.faces.hazard))
        return Prices(weights, capped(climbs, most - MINIMUM_MOVE))

    def _telling(self, allowance: float) -> float:
        """Returns the allowance, or one that caps nothing if it caps nothing either."""
        rate, climb = self.dearest
        return min(max(allowance, MINIMUM_MOVE), max(MINIMUM_MOVE * rate, MINIMUM_MOVE + climb))

    def router(self, allowance: float) -> Router:
        """Returns the router to home. All allowances that weigh the table alike share one."""
        key = self._telling(allowance)
        if key not in self._routers:
            # Compiled, a search of the whole table takes less time than its mesh did.
            few = 0 if KERNELS.are_compiled else _FEW_STARTS
            self._routers[key] = Router(self.nodes, self.preferences(allowance), self.home, few)
        return self._routers[key]


class Corridor(Course):
    """The part of a course that lies within `width` of a path."""

    def __init__(self, course: Course, path: Sequence[complex], width: float) -> None:
        self.terrain, self.harm, self.rims = course.terrain, course.harm, course.rims
        strip = shapely.LineString([(at.real, at.imag) for at in path]).buffer(width + BLUR, quad_segs=4)
        pieces = shapely.get_parts(course.room.intersection(strip))
        self.room = shapely.multipolygons(pieces[shapely.get_dimensions(pieces) == 2])
        near = shapely.get_parts(shapely.clip_by_rect(course.borders, *strip.buffer(1).bounds))
        self.borders = list(near)
        self._joined = {}


def _without_ledges(room: Any, brinks: Any) -> Any:
    """Where a base fits beside a barrier only with its centre on a brink, it is on the lower level."""
    rim = room.boundary
    shapely.prepare(rim)
    open_brinks = shapely.get_parts(shapely.intersection(brinks[shapely.dwithin(rim, brinks, SEAM)], room))
    inland = shapely.offset_curve(open_brinks[shapely.length(open_brinks) > BLUR], SEAM / 2)
    ledges = shapely.get_parts(shapely.difference(inland, room))
    ledges = ledges[shapely.length(ledges) > BLUR]
    return room.difference(shapely.union_all(shapely.buffer(ledges, SEAM / 2))) if len(ledges) else room


course_of = lru_cache(maxsize=48)(Course)
