"""A table's terrain as faces that do not overlap, each knowing the areas that cover it."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import shapely

from rearguard import limits
from rearguard.errors import InputError
from rearguard.geometry.mesh import Mesh
from rearguard.geometry.shapes import outline
from rearguard.geometry.table import Area, Table


class Layout:
    """It depends on no unit, so every question about a table shares one."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.top = shapely.box(0, 0, table.width, table.depth)
        shapes = np.array([outline(area) for area in table.terrain], dtype=object)
        rims = shapely.get_parts(shapely.intersection(shapely.boundary(shapes), self.top))
        rims = rims[shapely.get_dimensions(rims) == 1]
        _refuse_a_tangle(rims)
        self.mesh = Mesh([self.top.boundary, *rims], table.width, table.depth)
        inner = self.mesh.inner_points
        pairs = shapely.STRtree(np.asarray(shapely.points(inner.real, inner.imag))).query(
            shapes, predicate="contains"
        )
        covers: list[list[Area]] = [[] for _ in inner]
        for area, face in sorted(pairs.T.tolist()):
            covers[face].append(table.terrain[area])
        self.covers = tuple(map(tuple, covers))
        """The areas over each face are in the order listed."""

    @cached_property
    def _faces_of(self) -> dict[Area, set[int]]:
        faces = defaultdict(set)
        for face, areas in enumerate(self.covers):
            for area in areas:
                faces[area].add(face)
        return faces

    def surrounds(self, outer: Area, inner: Area) -> bool:
        """Whether `outer` covers all of `inner` that is on the table."""
        return self._faces_of[outer] >= self._faces_of[inner]


def _refuse_a_tangle(rims: Any) -> None:
    """Outlines that cross each other make faces by the square of their number, so count before cutting."""
    corners, rim = shapely.get_coordinates(rims, return_index=True)
    if len(corners) < 500:
        return
    sides = np.stack([corners[:-1], corners[1:]], axis=1)[rim[:-1] == rim[1:]]
    lines = np.asarray(shapely.linestrings(sides))
    tree, crossings = shapely.STRtree(lines), 0
    for first in range(0, len(lines), 200):
        crossings += tree.query(lines[first : first + 200], predicate="intersects").shape[1]
        # Each side also meets itself and its two neighbours, and each crossing is seen from both sides.
        if crossings - 3 * min(first + 200, len(lines)) > 2 * limits.TABLE_CROSSINGS:
            raise InputError(
                f"The outlines of the terrain cross more than the limit of {limits.TABLE_CROSSINGS:,} times."
            )


@lru_cache(maxsize=8)
def layout_of(table: Table) -> Layout:
    return Layout(table)
