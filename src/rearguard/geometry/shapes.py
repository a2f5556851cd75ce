"""Round and straight-sided shapes as polygons, and the room that they leave for a round base."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from rearguard.geometry.mesh_arrays import GRID
from rearguard.geometry.mesh_walls import points_of
from rearguard.geometry.table import Area

# A curve becomes straight sides that lie outside it, and at most this many inches from it.
_BULGE = 0.004
# A gap exactly one base wide must stay open after its corners have snapped to the grid.
_PLAY = 4 * GRID
SEAM = 1e-5
"""Even a base of 0 keeps this far off, so that shapes which touch leave no gap."""


class Shape(NamedTuple):
    """It is everything within `radius` of `core`: a disc around a point, or a polygon with radius 0."""

    core: Any
    radius: float = 0


def _sides(radius: float) -> int:
    return 8 * math.ceil(math.pi * math.sqrt(radius / (2 * _BULGE)) / 8)


def disc(x: float, y: float, radius: float) -> Any:
    sides = _sides(radius)
    turns = np.exp(2j * np.pi * (np.arange(sides) + 0.5) / sides)
    corners = complex(x, y) + radius / math.cos(math.pi / sides) * turns
    return shapely.polygons(corners.view(np.float64).reshape(-1, 2))


def outline(area: Area) -> Any:
    return disc(*area.circle) if area.circle else shapely.polygons(area.corners)


def surroundings(width: float, depth: float) -> list[Shape]:
    """Returns what lies beyond a table's north, east, south and west sides."""
    far = 10_000
    boxes = ((-far, depth, far, far), (width, -far, far, far), (-far, -far, far, 0), (-far, -far, 0, far))
    return [Shape(shapely.box(*box)) for box in boxes]


def kept_off(shapes: Sequence[Shape], clearance: float) -> Any:
    """Returns, for each shape, where the centre of a base of radius `clearance` cannot be."""
    margin = max(clearance - _PLAY, SEAM)
    cores = np.array([shape.core for shape in shapes], dtype=object)
    radii = np.array([shape.radius for shape in shapes])
    discs = shapely.get_type_id(cores) == shapely.GeometryType.POINT
    grown = np.empty(len(shapes), dtype=object)
    grown[discs] = [
        disc(at.real, at.imag, radius + margin)
        for at, radius in zip(points_of(cores[discs]), radii[discs], strict=True)
    ]
    if margin == SEAM:
        grown[~discs] = shapely.buffer(cores[~discs], SEAM, join_style="mitre", mitre_limit=2)
        return grown
    # A plain buffer cuts its corners. Rounding minutely and then mitring keeps each side outside the curve.
    rounded = shapely.buffer(cores[~discs], SEAM, quad_segs=_sides(margin) // 4)
    grown[~discs] = shapely.buffer(rounded, margin - SEAM, join_style="mitre")
    _reopen_gaps(grown, cores, radii + margin)
    return grown


def _reopen_gaps(grown: Any, cores: Any, reach: Any) -> None:
    """Shaves the bulge off wherever it alone closes a gap between two shapes."""
    a, b = shapely.STRtree(grown).query(grown, predicate="intersects")
    a, b = a[a != b], b[a != b]
    tight = shapely.distance(cores[a], cores[b]) > reach[a] + reach[b]
    for own, other in zip(a[tight], b[tight], strict=True):
        start, end = points_of(shapely.shortest_line(cores[own], cores[other]))
        out = (end - start) / abs(end - start)
        half = 2.2 * reach[own] * math.tan(math.pi / _sides(reach[own]))
        corners = start + out * (
            reach[own] + np.array([-1j, 1j, 1j, -1j]) * half + np.array([0, 0, 3, 3]) * _BULGE
        )
        grown[own] = grown[own].difference(shapely.polygons(corners.view(np.float64).reshape(-1, 2)))
