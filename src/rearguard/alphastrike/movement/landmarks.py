"""The things on a table that a player can measure to: corners of terrain, round areas and bases."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rearguard.alphastrike.movement.harm import words
from rearguard.alphastrike.scenario import Place, Unit
from rearguard.geometry.table import Area, Table, bearing, compass

# A base passes a landmark if it comes within this many inches of it.
_NEAR = 0.3


class _Mark(NamedTuple):
    centre: complex
    radius: float
    owner: Area | str
    """It is a piece of terrain, or the name of the unit whose base it is."""


class Landmarks:
    """The landmarks of a table with these units standing on it."""

    def __init__(self, table: Table, standing: Sequence[Unit]) -> None:
        marks, centres, radii = _fixed_marks(table)
        bases = [_Mark(complex(*unit.at), unit.base / 2, unit.name) for unit in standing if unit.at]
        self._marks = marks + bases
        self._centres = np.concatenate([centres, [base.centre for base in bases]])
        self._margins = np.concatenate([radii, [base.radius for base in bases]]) + _NEAR

    def passed(self, unit: Unit, start: Place, end: Place) -> str | None:
        """Names the last landmark that the unit's base brushes on a straight line, but none at its start."""
        origin, line = complex(*start), complex(*end) - complex(*start)
        if not line:
            return None
        inches, heading, own_radius = abs(line), line / abs(line), unit.base / 2
        seen = (self._centres - origin) * heading.conjugate()
        beside = abs(seen.imag) < self._margins + own_radius
        brushed = []
        for index, at in zip(beside.nonzero()[0].tolist(), seen[beside].tolist(), strict=True):
            if at.real > _NEAR:
                _, radius, owner = self._marks[index]
                along = min(at.real, inches)
                clearance = abs(at - along) - radius
                if along > _NEAR and -_NEAR < clearance < own_radius + _NEAR and owner != unit.name:
                    brushed.append((along, -clearance, index))
        if not brushed:
            return None
        along, _, index = max(brushed)
        return _named(self._marks[index], origin + along * heading)


def _named(mark: _Mark, seen_from: complex) -> str:
    (x, y), owner = (mark.centre.real, mark.centre.imag), mark.owner
    name = owner if isinstance(owner, str) else owner.name or words(owner.common_name)
    if mark.radius:
        return f"the {compass(bearing((x, y), (seen_from.real, seen_from.imag)))} side of {name}"
    if isinstance(owner, str):
        return name
    xs, ys = zip(*owner.corners, strict=True)
    # The area counts as a square, so that each corner of a long belt has a word of its own.
    place = (x - min(xs)) / (max(xs) - min(xs)), (y - min(ys)) / (max(ys) - min(ys))
    return f"the {compass(bearing((0.5, 0.5), place))} corner of {name}"


@lru_cache(maxsize=8)
def _fixed_marks(table: Table) -> tuple[list[_Mark], NDArray[Any], NDArray[Any]]:
    marks = []
    for area in table.terrain:
        if area.kind == "clear" and not (area.level or area.name):
            continue
        if area.circle:
            marks.append(_Mark(complex(*area.circle[:2]), area.circle[2], area))
        else:
            marks += [_Mark(complex(x, y), 0, area) for x, y in area.corners]
    centres = np.array([mark.centre for mark in marks], complex)
    return marks, centres, np.array([mark.radius for mark in marks])
