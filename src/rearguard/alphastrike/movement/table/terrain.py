"""What each part of an open table is to one kind of mover."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely

from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.movement.planner import Obstacle
from rearguard.alphastrike.movement.spot import Layer, Spot
from rearguard.alphastrike.movement.terrain import TERRAIN, Mover, TerrainRule, at_depth
from rearguard.alphastrike.scenario import Scenario
from rearguard.geometry.layout import Layout
from rearguard.geometry.mesh_arrays import BLUR
from rearguard.geometry.mesh_calls import Packed
from rearguard.geometry.mesh_walls import Ranking, Walls
from rearguard.geometry.shapes import Shape
from rearguard.geometry.table import Area


class Patch(NamedTuple):
    """One face of the layout, before anyone walks on it."""

    layers: tuple[Layer, ...]
    """The areas over it are in the order listed, as `Spot.of` takes them."""
    level: int


class Going(NamedTuple):
    """What one face of the layout is to one mover."""

    rate: float
    level: int
    """The level of its feet."""
    top: int
    """The level that a jump must clear."""
    wet: bool
    prohibited: str | None
    damaging: str | None
    hazard: int
    two_storeys: bool
    """Whether it has a deck that the mover can also pass beneath."""


class Barrier(NamedTuple):
    """What the whole base must keep clear of. It damages if it has a `hazard`, or else prohibits."""

    shape: Shape
    obstacle: Obstacle
    kind: str | None = None
    hazard: int = 0


def kind_of(area: Area) -> str:
    return at_depth(area.kind, area.depth)


@lru_cache(maxsize=8)
def patches(layout: Layout) -> list[Patch]:
    """Returns a patch for each face of the layout's mesh."""
    return [Patch(tuple(map(_layer, areas)), _level(layout, areas)) for areas in layout.covers]


def _layer(area: Area) -> Layer:
    return Layer(area.kind, area.depth, area.height, erases=area.kind == "clear" and area.level is None)


def _level(layout: Layout, areas: Sequence[Area]) -> int:
    """Of two areas that give a level, the one listed later counts, unless it wholly covers the earlier."""
    counts, level = None, 0
    for area in areas:
        if area.level is not None and not (counts and layout.surrounds(area, counts)):
            counts, level = area, area.level
    return level


def _going(
    patch: Patch, mover: Mover, rules: Mapping[str, TerrainRule], opened: frozenset[str], beneath: bool
) -> Going:
    spot = Spot.of(patch.layers, rules)
    underpass = spot.underpass(mover)
    footing = (underpass if underpass and beneath else spot).footing(mover)
    damaging = None if footing.prohibited or footing.damaging in opened else footing.damaging
    level = 0 if mover.flies else patch.level + footing.feet
    hazard, top = footing.hazard if damaging else 0, patch.level + spot.top
    return Going(footing.rate, level, top, footing.wet, footing.prohibited, damaging, hazard, bool(underpass))


@dataclass(frozen=True, eq=False)
class Terrain:
    """Movers that find a table the same share one of these, and so all the work of planning over it."""

    layout: Layout
    goings: tuple[Going, ...]
    climb_cost: int
    climb_limit: int

    @cached_property
    def barriers(self) -> list[Barrier]:
        """A circle that is closed all over keeps its true shape, so that a base can touch it."""
        closed = [going.prohibited or going.damaging for going in self.goings]
        faces = list(zip(self.layout.covers, self.goings, closed, strict=True))
        broken = {area for areas, _, kind in faces for area in areas if area.circle and not kind}
        found: dict[Area, Barrier] = {}
        pieces = defaultdict(list)
        for face, (areas, going, kind) in enumerate(faces):
            if not kind:
                continue
            causes = [area for area in areas if kind_of(area) == kind]
            obstacle = Obstacle(self.name(face, kind))
            if causes and all(area.circle and area not in broken for area in causes):
                for area in causes:
                    x, y, radius = area.circle or (0, 0, 0)
                    found[area] = Barrier(Shape(shapely.Point(x, y), radius), obstacle, kind, going.hazard)
            else:
                pieces[obstacle, kind, going.hazard].append(self.layout.mesh.faces[face])
        merged = [
            Barrier(Shape(part), *key)
            for key, polygons in pieces.items()
            for part in shapely.get_parts(shapely.disjoint_subset_union_all(polygons))
        ]
        return [*found.values(), *merged]

    def name(self, face: int, kind: str) -> str:
        """Returns what a player calls the terrain of this kind on this face."""
        named = (area.name for area in self.layout.covers[face] if area.name and kind_of(area) == kind)
        return next(named, words(kind))

    @cached_property
    def ranking(self) -> Ranking:
        """On a border a centre stands on open ground before any other, and then on the lower level."""
        keys = [
            (bool(going.prohibited), bool(going.damaging), going.level, going.rate) for going in self.goings
        ]
        order = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        levels = np.array([*(going.level for going in self.goings), 0], dtype=np.int64)
        return Ranking(Packed(np.array([*map(order.__getitem__, keys), np.inf])), Packed(levels))

    def face_at(self, at: complex) -> int:
        """Returns the face that a centre stands on. One that is off the table takes the nearest."""
        mesh = self.layout.mesh
        on_table = complex(min(max(at.real, 0), mesh.width), min(max(at.imag, 0), mesh.depth))
        return mesh.walls.stand(on_table, self.ranking)[1]

    def going_at(self, at: complex) -> Going:
        return self.goings[self.face_at(at)]

    @cached_property
    def hazards(self) -> dict[str, int]:
        """Each damaging kind on the table has its hazard here."""
        return {going.damaging: going.hazard for going in self.goings if going.damaging}

    @cached_property
    def brinks(self) -> Any:
        """These are the edges where the level changes, each as a line with the upper level on its left."""
        mesh, level = self.layout.mesh, self.ranking.levels.arrays
        edges = np.flatnonzero((mesh.beyond >= 0) & (level[mesh.face] > level[mesh.beyond]))
        ends = np.column_stack([mesh.tail[edges], mesh.head[edges]]).view(np.float64)
        return shapely.linestrings(ends.reshape(-1, 2, 2))

    @cached_property
    def has_underpass(self) -> bool:
        return any(going.two_storeys for going in self.goings)

    @cached_property
    def highest(self) -> int:
        return max(going.top for going in self.goings)

    @cached_property
    def _heights(self) -> dict[float, Walls]:
        return {}

    def heights(self, ceiling: float) -> Walls:
        """Returns walls around all that is above `ceiling`. A line along its side or corner passes."""
        ceiling = min(ceiling, self.highest)
        if ceiling not in self._heights:
            mesh = self.layout.mesh
            high = shapely.union_all(mesh.faces[[going.top > ceiling for going in self.goings]])
            shrunk = shapely.buffer(high, -BLUR, join_style="mitre")
            self._heights[ceiling] = Walls.around(shrunk, mesh.width, mesh.depth)
        return self._heights[ceiling]


def terrain_of(
    layout: Layout, mover: Mover, scenario: Scenario, opened: frozenset[str], beneath: bool
) -> Terrain:
    """The mover goes `beneath` every deck that it has room under, or else over them all."""
    if scenario.terrain:
        return _terrain(layout, mover, opened, beneath, scenario.terrain_rules)
    return _by_the_book(layout, mover, opened, beneath)


def _terrain(
    layout: Layout,
    mover: Mover,
    opened: frozenset[str],
    beneath: bool,
    rules: Mapping[str, TerrainRule] = TERRAIN,
) -> Terrain:
    faces = patches(layout)
    goings = {patch: _going(patch, mover, rules, opened, beneath) for patch in set(faces)}
    flat = len({going.level for going in goings.values()}) == 1
    climbs = (0, 0) if flat else (mover.climb_cost, mover.climb_limit)
    return _shared(layout, tuple(map(goings.__getitem__, faces)), *climbs)


_by_the_book = lru_cache(maxsize=64)(_terrain)
_shared = lru_cache(maxsize=64)(Terrain)
