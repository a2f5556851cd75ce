"""Judges at once all the lines of sight between some hexes and every hex around them.

The stretches in the middle of a line, which are near neither unit, are all judged against one height. So they
are summed up first, as their highest ground and their woods at each height, and that serves both directions.
"""

from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.combat.landscape import NOTHING, Landscape
from rearguard.alphastrike.combat.sight_lines import HexSight, hex_line
from rearguard.alphastrike.combat.sight_rule import Lines, Stature, judge
from rearguard.alphastrike.movement.tape import HEX
from rearguard.geometry.hexes import distance
from rearguard.geometry.hexfield import Array

_END, _BESIDE_CENTRE, _BESIDE_END, _MIDDLE = range(4)
"""A fan lists the hexes of a line in this order. The middle has all the rest."""


class Covers(NamedTuple):
    """Each array has an entry for each pair of a centre and another hex."""

    centre: Array
    """This is its place among the centres."""
    cell: Array
    hexes: Array
    to_centre: Array
    """This is the `Cover` of a shot from the other hex at the centre."""
    from_centre: Array


class Fan:
    """Holds the lines from a hex in a column of one parity to all others within `reach`.

    A line along hexsides is drawn twice, and its two sides follow each other.
    """

    def __init__(self, sight: HexSight, parity: int, reach: int) -> None:
        self._grid, self._land = sight.grid, sight.land
        across = min(reach, self._grid.columns)
        drawn = [
            (east, south, hexes, side[0].tolist())
            for east in range(-across, across + 1)
            for south in range(-reach, reach + 1)
            if 0 < (hexes := distance((parity, 0), (parity + east, south))) <= reach
            for side in hex_line(parity, east, south, self._grid.width)
        ]
        *courses, lines = zip(*drawn, strict=True)
        self._east, self._south, self._hexes = (np.array(column, np.intp) for column in courses)
        self._shifts = np.array(sorted({shift for line in lines for shift in line}), np.intp)
        self._crossed = np.full((max(*map(len, lines), _MIDDLE + 1), len(lines)), -1, np.intp)
        """Names each line's hexes by their places in `_shifts`, and by -1 where it has no more."""
        places = {shift: place for place, shift in enumerate(self._shifts.tolist())}
        for index, (*between, end) in enumerate(lines):
            in_order = [end, *between[:1], *reversed(between[1:])]
            self._crossed[: len(in_order), index] = [places[shift] for shift in in_order]

    def covers(self, hexes: Array, at_centre: Stature, around: Stature) -> Covers:
        """Judges the lines to and from each of `hexes`, the centres, which are given as column and row."""
        grid, land = self._grid, self._land
        column = self._east[:, None] + hexes[:, 0] - grid.first
        row = self._south[:, None] + hexes[:, 1] - grid.first
        on_map = (column >= 0) & (column < grid.columns) & (row >= 0) & (row < grid.rows)
        wanted = np.flatnonzero(on_map.any(axis=1))
        on_map, length, crossed = on_map[wanted], self._hexes[wanted], self._crossed[:, wanted]
        two_sided = np.flatnonzero((np.diff(self._east[wanted]) == 0) & (np.diff(self._south[wanted]) == 0))

        # A line that ends off the map is judged on whatever cells it comes to, and is then left out.
        centres = grid.cell(hexes.T)
        cells = np.vstack([(self._shifts[:, None] + centres).clip(0, grid.size), np.full_like(centres, -1)])
        ends, between = cells[crossed[_END]], _between(land, cells, crossed)
        near_centre, near_end = np.zeros((2, len(between[0]), len(length), 1), bool)
        near_centre[0] = near_end[1] = True
        near_end[0, length == 2] = True

        inward = _with_target(land, Lines(*between, near_end, near_centre), centres, length)
        outward = _with_target(land, Lines(*between, near_centre, near_end), ends, length)
        to_centre = judge(land, inward, around, ends, at_centre, centres).cover
        from_centre = judge(land, outward, at_centre, centres, around, ends).cover
        for cover in (to_centre, from_centre):
            cover[two_sided] = cover[two_sided + 1] = np.maximum(cover[two_sided], cover[two_sided + 1])
        line, centre = np.nonzero(on_map)
        return Covers(centre, ends[on_map], length[line], to_centre[on_map], from_centre[on_map])


def _between(land: Landscape, cells: Array, crossed: Array) -> tuple[Array, Array, Array]:
    """Returns the solid ground, the canopy and the woods between the ends of each line.

    The hexes beside the two ends come first. The middle follows, as a stretch for each height of canopy.
    """
    solid, canopy = land.roof[cells], land.canopy[cells]
    woods = (HEX * land.density[cells]).astype(np.int16)  # A hex holds whole inches, of any kind of woods.
    beside, middle = crossed[[_BESIDE_CENTRE, _BESIDE_END]], crossed[_MIDDLE:]
    # With no woods at all there is one height, which is NOTHING, so that the middle still has a stretch.
    heights = np.union1d(canopy[woods > 0], canopy.max())
    shape = len(heights), crossed.shape[1], cells.shape[1]
    highest = solid.take(middle, axis=0).max(axis=0)
    inches = [(woods * (canopy == one)).take(middle, axis=0).sum(axis=0, dtype=np.int16) for one in heights]
    return (
        np.concatenate([solid[beside], np.broadcast_to(highest, shape)]),
        np.concatenate([canopy[beside], np.broadcast_to(heights[:, None, None], shape)]),
        np.concatenate([woods[beside], inches]),
    )


def _with_target(land: Landscape, between: Lines, target: Array, length: Array) -> Lines:
    """Adds the stretch in the target's own hex, where woods count and solid ground does not."""
    cells, is_next = np.broadcast_to(target, between.solid.shape[1:]), (length == 1)[:, None]
    own = Lines(
        solid=np.full(cells.shape, NOTHING, np.int16),
        canopy=land.canopy[cells],
        woods=HEX * land.density[cells],
        near_attacker=is_next,
        near_target=np.ones_like(is_next),
    )
    return Lines(*(np.concatenate([stretches, [last]]) for stretches, last in zip(between, own, strict=True)))
