"""Lays 2-inch hexes over an open table."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import shapely

from rearguard.alphastrike.movement.spot import Spot
from rearguard.alphastrike.movement.table.terrain import patches
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.movement.terrain import TerrainRule
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.layout import layout_of
from rearguard.geometry.shapes import outline
from rearguard.geometry.table import Area, Point, Table

_COLUMN = HEX * math.sqrt(3) / 2
_LEAST_WIDTH = HEX + 0.05


class Overlay:
    """The hexes are stretched a little to fill the table. Each takes the terrain at its centre."""

    def __init__(self, table: Table) -> None:
        self._table = table
        # With an even number of columns the map looks the same from opposite edges.
        self.columns = max(2 * round(table.width / _COLUMN / 2), 2)
        self.rows = max(round(table.depth / HEX), 1)

    def centres(self) -> dict[Hex, Point]:
        width, depth = self._table.width / self.columns, self._table.depth / self.rows
        return {
            (column, row): (
                (column - 0.5) * width,
                self._table.depth - (row - (0.75 if column % 2 else 0.25)) * depth,
            )
            for column in range(1, self.columns + 1)
            for row in range(1, self.rows + 1)
        }

    def map(self, rules: Mapping[str, TerrainRule]) -> HexMap:
        layout = layout_of(
            self._table.model_copy(update={"terrain": tuple(map(_widened, self._table.terrain))})
        )
        centres, found = self.centres(), patches(layout)
        faces = layout.mesh.locate(np.array([complex(*at) for at in centres.values()]))
        terrain = defaultdict[str, list[Hex]](list)
        levels, depths, heights = (defaultdict[int, list[Hex]](list) for _ in range(3))
        for at, face in zip(centres, faces.tolist(), strict=True):
            patch = found[face]
            spot = Spot.of(patch.layers, rules)
            # A hex has no order of layers, so what a road covers is left out, except the water under a deck.
            layers = [layer for layer in spot.layers if layer in spot.surface or rules[layer.kind].depth]
            for kind in sorted({layer.kind for layer in layers}):
                terrain[kind].append(at)
            if patch.level:
                levels[patch.level].append(at)
            if any(layer.depth is not None for layer in layers):
                depths[spot.depth].append(at)
            if any(layer.height is not None for layer in layers):
                heights[spot.top].append(at)
        parts = {"terrain": terrain, "levels": levels, "depths": depths, "heights": heights}
        return HexMap.read({"columns": self.columns, "rows": self.rows, **parts})


def _widened(area: Area) -> Area:
    """A wall, a stream or a bridge that is narrower than a hex would fall between the centres."""
    shape = outline(area)
    width = 2 * shapely.maximum_inscribed_circle(shape, 0.01).length
    if width >= _LEAST_WIDTH:
        return area
    wider = shape.buffer((_LEAST_WIDTH - width) / 2, join_style="mitre", mitre_limit=2)
    corners = tuple((x, y) for x, y in wider.exterior.coords[:-1])
    return area.model_copy(update={"rect": None, "circle": None, "polygon": corners})
