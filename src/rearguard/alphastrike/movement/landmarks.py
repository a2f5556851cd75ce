"""The things on a table that a player can measure to: corners of terrain, round areas and bases."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.scenario import Place, Unit
from rearguard.geometry.table import Table, bearing, compass

# A base passes a landmark if it comes within this many inches of it.
_NEAR = 0.3


class _Mark(NamedTuple):
    centre: complex
    radius: float
    name: str


class Landmarks:
    def __init__(self, table: Table, standing: Sequence[Unit]) -> None:
        marks, centres, radii = _fixed_marks(table)
        bases = [_Mark(complex(*unit.at), unit.base / 2, unit.name) for unit in standing if unit.at]
        self._marks = marks + bases
        self._centres = np.concatenate([centres, [base.centre for base in bases]])
        self._radii = np.concatenate([radii, [base.radius for base in bases]])

    def passed(self, unit: Unit, start: Place, end: Place) -> str | None:
        """Names the last landmark that the unit's base brushes on a straight line, but none at its start."""
        origin, line = complex(*start), complex(*end) - complex(*start)
        if not line:
            return None
        heading, reach = line / abs(line), unit.base / 2 + _NEAR
        beside = abs(((self._centres - origin) / heading).imag) < self._radii + reach
        brushed = []
        for index in beside.nonzero()[0].tolist():
            centre, radius, name = self._marks[index]
            along = min(((centre - origin) / heading).real, abs(line))
            side = origin + along * heading - centre
            if along > _NEAR and -_NEAR < abs(side) - radius < reach and name != unit.name:
                brushed.append((along, radius - abs(side), index, side))
        if not brushed:
            return None
        _, _, index, side = max(brushed)
        _, radius, name = self._marks[index]
        return f"the {compass(bearing((0, 0), (side.real, side.imag)))} side of {name}" if radius else name


@lru_cache(maxsize=8)
def _fixed_marks(table: Table) -> tuple[list[_Mark], NDArray[Any], NDArray[Any]]:
    marks = list(_of_terrain(table))
    return (
        marks,
        np.array([mark.centre for mark in marks], complex),
        np.array([mark.radius for mark in marks]),
    )


def _of_terrain(table: Table) -> Iterator[_Mark]:
    for area in table.terrain:
        if area.kind == "clear" and not (area.level or area.name):
            continue
        name = area.name or words(area.common_name)
        if area.circle:
            yield _Mark(complex(*area.circle[:2]), area.circle[2], name)
            continue
        xs, ys = zip(*area.corners, strict=True)
        west, south, width, depth = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
        for x, y in area.corners:
            # The area counts as a square, so that each corner of a long belt has a word of its own.
            corner = compass(bearing((0.5, 0.5), ((x - west) / width, (y - south) / depth)))
            yield _Mark(complex(x, y), 0, f"the {corner} corner of {name}")
