"""What each part of an open table is to one kind of mover."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.movement.planner import Obstacle
from rearguard.alphastrike.movement.spot import Layer, Spot
from rearguard.alphastrike.movement.terrain import Mover, TerrainRule, at_depth
from rearguard.geometry.layout import Layout
from rearguard.geometry.mesh_arrays import Floats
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

    def ceiling(self, jump: float) -> float:
        """Returns the highest level that a jump from here clears."""
        return float(self.level + jump // 2)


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


_patches = patches


def _layer(area: Area) -> Layer:
    return Layer(area.kind, area.depth, area.height, erases=area.kind == "clear" and area.level is None)


def _level(layout: Layout, areas: Sequence[Area]) -> int:
    """Of two areas that give a level, the one listed later counts, unless it wholly covers the earlier."""
    counts, level = None, 0
    for area in areas:
        if area.level is not None and not (counts and layout.surrounds(area, counts)):
            counts, level = area, area.level
    return level


def _going(patch: Patch, mover: Mover, rules: Mapping[str, TerrainRule], opened: frozenset[str]) -> Going:
    spot = Spot.of(patch.layers, rules)
    footing = spot.footing(mover)
    damaging = None if footing.prohibited or footing.damaging in opened else footing.damaging
    level = 0 if mover.flies else patch.level + footing.feet
    hazard = footing.hazard if damaging else 0
    top = patch.level + spot.top
    return Going(footing.rate, level, top, footing.wet, footing.prohibited, damaging, hazard)


@dataclass(frozen=True)
class Terrain:
    """Movers that find a table the same share one of these, and so all the work of planning over it."""

    layout: Layout
    spots: tuple[Going, ...]
    climb_cost: int
    climb_limit: int

    @classmethod
    def of(
        cls, layout: Layout, mover: Mover, rules: Mapping[str, TerrainRule], opened: frozenset[str]
    ) -> "Terrain":
        faces = patches(layout)
        spots = {patch: _going(patch, mover, rules, opened) for patch in set(faces)}
        flat = len({spot.level for spot in spots.values()}) == 1
        climbs = (0, 0) if flat else (mover.climb_cost, mover.climb_limit)
        return _shared(cls(layout, tuple(map(spots.__getitem__, faces)), *climbs))

    @cached_property
    def barriers(self) -> list[Barrier]:
        """A circle that is closed all over keeps its true shape, so that a base can touch it."""
        closed = [spot.prohibited or spot.damaging for spot in self.spots]
        faces = list(zip(self.layout.covers, self.spots, closed, strict=True))
        broken = {area for areas, _, kind in faces for area in areas if area.circle and not kind}
        found: dict[Area, Barrier] = {}
        pieces = defaultdict(list)
        for face, (areas, spot, kind) in enumerate(faces):
            if not kind:
                continue
            causes = [area for area in areas if kind_of(area) == kind]
            obstacle = Obstacle(self.name(face, kind))
            if causes and all(area.circle and area not in broken for area in causes):
                for area in causes:
                    x, y, radius = area.circle or (0, 0, 0)
                    found[area] = Barrier(Shape(shapely.Point(x, y), radius), obstacle, kind, spot.hazard)
            else:
                pieces[obstacle, kind, spot.hazard].append(self.layout.mesh.faces[face])
        merged = [
            Barrier(Shape(part), *key)
            for key, polygons in pieces.items()
            for part in shapely.get_parts(shapely.union_all(polygons))
        ]
        return [*found.values(), *merged]

    def name(self, face: int, kind: str) -> str:
        """What a player calls the terrain of this kind on this face."""
        named = (area.name for area in self.layout.covers[face] if area.name and kind_of(area) == kind)
        return next(named, words(kind))

    @cached_property
    def ridges(self) -> Floats:
        """The edges where the height changes, as two ends and the greater height, the highest first."""
        mesh, top = self.layout.mesh, np.array([spot.top for spot in self.spots], dtype=np.float64)
        edges = np.flatnonzero((mesh.beyond >= 0) & (top[mesh.face] > top[mesh.beyond]))
        edges = edges[np.argsort(-top[mesh.face[edges]], kind="stable")]
        ends = np.column_stack([mesh.tail[edges], mesh.head[edges]]).view(np.float64)
        return np.column_stack([ends, top[mesh.face[edges]]])


@lru_cache(maxsize=64)
def _shared(terrain: Terrain) -> Terrain:
    return terrain
