"""Keeps the range and the cover between any two hexes, as `combat` finds them, packed into one byte."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from rearguard.alphastrike.card import Card
from rearguard.alphastrike.combat.fire import BANDS, band_at, cover_modifiers, total
from rearguard.alphastrike.combat.sight import Cover
from rearguard.alphastrike.combat.sight_fan import Fan
from rearguard.alphastrike.combat.sight_lines import HexSight
from rearguard.alphastrike.combat.sight_rule import Stature
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.simulation.tables import MapRows, tile_of
from rearguard.geometry.hexfield import Array, Grid

ADJACENT = 0
"""This is the range of the next hex. The other ranges are 1 more than their index in `BANDS`."""
RANGES = 1 + len(BANDS)
BLOCKED = 3
"""It stands in place of the modifier for cover, which is 0, 1 or 2, where there is no line of fire."""
COVERS = BLOCKED + 1
LINES = RANGES * COVERS
"""A line is numbered `range * COVERS + cover`."""

_BITS = 4
_NO_LINE = BLOCKED + BLOCKED * LINES
FARTHEST = BANDS[-1].inches // HEX
_COVER_OF = np.array(
    [BLOCKED if cover & Cover.BLOCKED else total(cover_modifiers(cover)) for cover in range(8)], np.uint8
)


def _range_of(hexes: int) -> int:
    band = band_at(HEX * hexes)
    return ADJACENT if hexes <= 1 or band is None else 1 + band


_RANGE_OF = np.array([_range_of(hexes) for hexes in range(FARTHEST + 1)], np.uint8)


def outward(both_ways: Array) -> Array:
    """Returns the line from a unit to its enemy, out of the byte that holds both."""
    return both_ways & (LINES - 1)


def inward(both_ways: Array) -> Array:
    """Returns the line from the enemy back to the unit."""
    return both_ways >> _BITS


class LinesOfFire:
    """Keeps a row for each hex that an enemy has stood in, with the lines to it from every other hex."""

    def __init__(self, grid: Grid, sight: HexSight) -> None:
        self._grid, self._sight = grid, sight
        self._statures: list[Stature] = []
        self._pairs = np.zeros((0, 0), np.intp)
        self._kinds: list[tuple[int, int]] = []
        self.rows = MapRows(grid.size, np.uint8, _NO_LINE)
        self._fans = [Fan(sight, parity, FARTHEST) for parity in (0, 1)]
        self.in_water = cache(self._in_water)

    def stature(self, card: Card, now: Condition, under_bridge: bool) -> int:
        """Returns a number that all units share which look alike on this map."""
        stature = self._sight.stature(card, now, under_bridge)
        if stature not in self._statures:
            self._statures.append(stature)
            self._pairs = np.pad(self._pairs, (0, 1))
            last = len(self._statures) - 1
            for own, other in {(last, index) for index in range(last + 1)} | {(i, last) for i in range(last)}:
                self._pairs[own, other] = len(self._kinds)
                self._kinds.append((own, other))
        return self._statures.index(stature)

    def prepare(self, own: Array, theirs: Array, cells: Array, present: Array) -> Iterator[None]:
        """Works out the rows that `find` is about to need, and pauses after each part of the map."""
        self.rows.forget_if_full()
        kinds = self._pairs[own, theirs]
        while (missing := present & (self.rows.find(kinds, cells) == 0)).any():
            first = np.flatnonzero(missing)[0]
            self._add_tile(int(kinds.flat[first]), int(cells.flat[first]))
            yield

    def find(self, own: Array, theirs: Array, cells: Array, present: Array) -> Array:
        """Returns the row for each enemy, by the two statures and its cell. An absent one has no lines."""
        return np.asarray(self.rows.find(self._pairs[own, theirs], cells) * present)

    def _in_water(self, stature: int, cell: int) -> bool:
        return bool(self._sight.in_water(self._statures[stature], self._grid.hex(cell))[0])

    def _add_tile(self, kind: int, cell: int) -> None:
        """Adds the rows of a whole square of hexes, since sight is quickest on many lines of one shape."""
        grid, (own, theirs) = self._grid, self._kinds[kind]
        tile = tile_of(grid, cell)
        for parity, fan in enumerate(self._fans):
            if not len(enemies := tile[tile[:, 0] % 2 == parity]):
                continue
            found = fan.covers(enemies, self._statures[theirs], self._statures[own])
            ranges = _RANGE_OF[found.hexes] * COVERS
            out, back = ranges + _COVER_OF[found.to_centre], ranges + _COVER_OF[found.from_centre]
            rows = np.full((len(enemies), grid.size), _NO_LINE, np.uint8)
            rows[found.centre, found.cell] = out + back * LINES
            self.rows.add(kind, grid.cell(enemies.T), rows)
