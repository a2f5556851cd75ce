"""A table's terrain as faces that do not overlap, each knowing the areas that cover it."""

from functools import lru_cache

import numpy as np
import shapely

from rearguard.geometry.mesh import Mesh
from rearguard.geometry.shapes import outline
from rearguard.geometry.table import Area, Table


class Layout:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.top = shapely.box(0, 0, table.width, table.depth)
        shapes = np.array([outline(area) for area in table.terrain], dtype=object)
        rims = shapely.get_parts(shapely.intersection(shapely.boundary(shapes), self.top))
        rims = rims[shapely.get_dimensions(rims) == 1]
        self.mesh = Mesh([self.top.boundary, *rims], table.width, table.depth)
        inner = self.mesh.inner_points
        pairs = shapely.STRtree(np.asarray(shapely.points(inner.real, inner.imag))).query(
            shapes, predicate="contains"
        )
        covers: list[list[Area]] = [[] for _ in inner]
        for area, face in pairs.T.tolist():
            covers[face].append(table.terrain[area])
        self.covers = tuple(map(tuple, covers))


@lru_cache(maxsize=8)
def layout_of(table: Table) -> Layout:
    return Layout(table)
