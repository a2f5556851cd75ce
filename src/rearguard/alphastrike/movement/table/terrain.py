"""What each part of an open table is to one kind of mover."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.movement.planner import Obstacle
from rearguard.alphastrike.movement.terrain import Mover, TerrainRule, at_depth
from rearguard.geometry.layout import Layout
from rearguard.geometry.mesh_arrays import Floats
from rearguard.geometry.shapes import Shape
from rearguard.geometry.table import Area


class Patch(NamedTuple):
    """One face of the layout, before anyone walks on it."""

    areas: frozenset[tuple[str, int | None, int | None]]
    """The kind, depth and height of each area over it. What is None follows the terrain table."""
    level: int


class Spot(NamedTuple):
    """One face of the layout, to one mover."""

    rate: float
    level: int
    """Of its feet."""
    top: int
    """The level that a jump must clear."""
    wet: bool
    prohibited: str | None
    damaging: str | None
    hazard: int

    def ceiling(self, jump: float) -> float:
        """The highest level that a jump from here clears."""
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
def _patches(layout: Layout) -> list[Patch]:
    def patch(areas: tuple[Area, ...]) -> Patch:
        levels = (area.level for area in areas if area.level is not None)
        level = max(levels, key=lambda level: (abs(level), level), default=0)
        return Patch(frozenset((kind_of(area), area.depth, area.height) for area in areas), level)

    return list(map(patch, layout.covers))


def _spot(patch: Patch, mover: Mover, rules: Mapping[str, TerrainRule], opened: frozenset[str]) -> Spot:
    footing = mover.footing({kind for kind, _, _ in patch.areas}, rules)
    depths = [
        rules[kind].depth if depth is None else depth for kind, depth, _ in patch.areas if rules[kind].depth
    ]
    heights = [(rules[kind].height if height is None else height, kind) for kind, _, height in patch.areas]
    decks = [height for height, kind in heights if rules[kind].paves and not mover.floats]
    level = patch.level + max(decks, default=0) - (max(depths) if footing.wades else 0)
    top = patch.level + max((height for height, _ in heights), default=0)
    damaging = None if footing.prohibited or footing.damaging in opened else footing.damaging
    hazard = footing.hazard if damaging else 0
    return Spot(
        footing.rate, 0 if mover.flies else level, top, footing.wades, footing.prohibited, damaging, hazard
    )


@dataclass(frozen=True)
class Terrain:
    """Movers that find a table the same share one of these, and so all the work of planning over it."""

    layout: Layout
    spots: tuple[Spot, ...]
    climb_cost: int
    climb_limit: int

    @classmethod
    def of(
        cls, layout: Layout, mover: Mover, rules: Mapping[str, TerrainRule], opened: frozenset[str]
    ) -> "Terrain":
        patches = _patches(layout)
        spots = {patch: _spot(patch, mover, rules, opened) for patch in set(patches)}
        flat = len({spot.level for spot in spots.values()}) == 1
        climbs = (0, 0) if flat else (mover.climb_cost, mover.climb_limit)
        return _shared(cls(layout, tuple(map(spots.__getitem__, patches)), *climbs))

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
