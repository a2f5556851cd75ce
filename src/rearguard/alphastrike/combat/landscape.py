"""The ground as sight needs it: how high each spot stands, and what grows or is built on it."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from rearguard.alphastrike.movement.hexes.terrain import Relief
from rearguard.alphastrike.movement.spot import Layer, Spot
from rearguard.alphastrike.movement.terrain import Mover, TerrainRule
from rearguard.geometry.hexfield import Array, Grid
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.table import Table

WOODS = {"woods": 1.0, "heavy-woods": 1.5, "jungle": 1.5, "ultra-woods": 3.0}
"""How many inches of woods an inch of each kind counts for."""
WOODS_HEIGHT = 2
NOTHING = -10_000
"""The height of what is not there."""


class Landscape:
    """Each array has an entry for each cell, which is a hex or a face of a table's layout.

    One more entry follows for what is off the battlefield, so the index -1 means that nothing is there.
    """

    def __init__(self, level: Array, kind: Array, spots: Sequence[Spot], densities: Sequence[float]) -> None:
        """`kind` says which of the few different `spots`, and of their `densities`, each cell has."""
        self._level, self._kind, self._spots = level, kind, spots
        self.surface = self._raised([0] * len(spots))
        """The level of the ground, or of the water over it."""
        self.ground = self._raised([-spot.depth for spot in spots])
        self.roof = self._raised([_built(spot) or -spot.depth for spot in spots])
        """The top of a building, or else the ground."""
        self.density = np.append(np.array(densities)[kind], 0).astype(np.float32)
        self.canopy = np.where(self.density > 0, self.surface + WOODS_HEIGHT, NOTHING).astype(np.int16)

    def feet(self, mover: Mover, under_bridge: bool) -> Array:
        """Returns the level that a unit stands at in each cell."""
        spots = [spot.underpass(mover) or spot for spot in self._spots] if under_bridge else self._spots
        return self._raised([spot.footing(mover).feet for spot in spots])

    def _raised(self, heights: Sequence[int]) -> Array:
        return np.append(self._level + np.array(heights)[self._kind], NOTHING).astype(np.int16)


def _built(spot: Spot) -> int:
    """Returns the height of what is solid on a spot. Sight passes under a deck, and through woods."""
    solid = (layer for layer in spot.surface if not (spot.table[layer.kind].paves or layer.kind in WOODS))
    return Spot(tuple(solid), spot.table).top


def _density(layers: Iterable[Layer]) -> float:
    return max((WOODS.get(layer.kind, 0) for layer in layers), default=0)


def of_map(board: HexMap, rules: Mapping[str, TerrainRule]) -> tuple[Grid, Landscape]:
    """Returns the grid that numbers a map's hexes, and the landscape of its cells."""
    relief = Relief(board, rules)
    level = np.where(relief.on_map, relief.level, NOTHING)
    # A road takes up only part of its hex, so the woods beside it still stand.
    densities = [_density(spot.layers) for spot in relief.spots]
    return relief.grid, Landscape(level, relief.mix, relief.spots, densities)


def of_table(table: Table, rules: Mapping[str, TerrainRule]) -> Landscape:
    """Returns the landscape of the faces of a table's layout."""
    from rearguard.alphastrike.movement.table.terrain import patches
    from rearguard.geometry.layout import layout_of

    faces = patches(layout_of(table))
    level = np.array([face.level for face in faces])
    kinds = {layers: number for number, layers in enumerate({face.layers: None for face in faces})}
    kind = np.array([kinds[face.layers] for face in faces])
    spots = [Spot.of(layers, rules) for layers in kinds]
    return Landscape(level, kind, spots, [_density(spot.surface) for spot in spots])
