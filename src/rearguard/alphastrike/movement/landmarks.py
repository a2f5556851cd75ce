"""The things on a table that a player can measure to: corners of terrain, round areas and bases."""

from collections.abc import Iterator, Sequence

import numpy as np

from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.scenario import Place, Unit
from rearguard.geometry.table import Table, bearing, compass

# A base passes a landmark if it comes within this many inches of it.
_NEAR = 0.3


class Landmarks:
    def __init__(self, table: Table, standing: Sequence[Unit]) -> None:
        marks = [*_of_terrain(table), *((unit.at, unit.base / 2, unit.name) for unit in standing if unit.at)]
        self._centres = np.array([complex(*at) for at, _, _ in marks], complex)
        self._radii = np.array([radius for _, radius, _ in marks], float)
        self._names = [name for _, _, name in marks]

    def passed(self, unit: Unit, start: Place, end: Place) -> str | None:
        """Names the last landmark that the unit's base brushes on a straight line, but none at its start."""
        line, offsets = complex(*end) - complex(*start), self._centres - complex(*start)
        if not line:
            return None
        along = (offsets / line).real
        gaps = abs(offsets - along.clip(0, 1) * line) - self._radii
        near = (gaps > -_NEAR) & (gaps < unit.base / 2 + _NEAR) & (along * abs(line) > _NEAR)
        brushed = [index for index in np.flatnonzero(near).tolist() if self._names[index] != unit.name]
        if not brushed:
            return None
        index = max(brushed, key=lambda index: (min(along[index], 1), -gaps[index]))
        if not self._radii[index]:
            return self._names[index]
        side = min(along[index], 1) * line - offsets[index]
        return f"the {compass(bearing((0, 0), (side.real, side.imag)))} side of {self._names[index]}"


def _of_terrain(table: Table) -> Iterator[tuple[Place, float, str]]:
    for area in table.terrain:
        if area.kind == "clear" and not (area.level or area.name):
            continue
        name = area.name or words(area.common_name)
        if area.circle:
            yield area.circle[:2], area.circle[2], name
            continue
        xs, ys = zip(*area.corners, strict=True)
        west, south, width, depth = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
        for x, y in area.corners:
            # The area counts as a square, so that each corner of a long belt has a word of its own.
            corner = compass(bearing((0.5, 0.5), ((x - west) / width, (y - south) / depth)))
            yield (x, y), 0, f"the {corner} corner of {name}"
