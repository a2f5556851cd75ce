"""Draws lines of sight over a hex map or a table, and has `sight_rule` judge them.

A line that runs along a border is drawn a hair to each side, and the side better for the target counts.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from rearguard.alphastrike.card import Card
from rearguard.alphastrike.combat import landscape
from rearguard.alphastrike.combat.fire import is_flying
from rearguard.alphastrike.combat.landscape import NOTHING, Landscape
from rearguard.alphastrike.combat.sight import Sight
from rearguard.alphastrike.combat.sight_rule import HAIR, NEAR, Findings, Lines, Stature, explain, judge
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.tape import HEX
from rearguard.alphastrike.movement.terrain import Mover, TerrainRule
from rearguard.alphastrike.scenario import Place, Scenario
from rearguard.geometry.hexes import label
from rearguard.geometry.hexfield import Array
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.table import Table, point_label

_MECH_HEIGHT, _VTOL_HEIGHT, _OTHER_HEIGHT = 2, 4, 1
_LINES_A_BATCH = 4096
_NEAR_CUT = NEAR + 2 * HAIR
"""Terrain that begins exactly 2 inches from a unit is near it, so a line on a table is cut just beyond."""
_ASIDE = 1e-5
"""How many inches to the side a line on a table is drawn."""


class _Drawing(NamedTuple):
    """Says where lines run. Each stretch lies on one cell, and has a row; each line has a column."""

    cell: Array
    solid: Array
    inches: Array | float
    near_attacker: Array
    near_target: Array


class SightLines(ABC):
    """Sight on one battlefield. Units block no sight, so it holds wherever they stand."""

    def __init__(self, land: Landscape) -> None:
        self.land = land
        self._feet = cache(land.feet)
        self._statures: dict[tuple[int, bool, bool, bytes], Stature] = {}

    def stature(self, card: Card, now: Condition, under_bridge: bool = False) -> Stature:
        """Returns the same object for all units that look alike here, so that it can key a table."""
        mover = Mover.of(card, now)
        feet, is_mech, flies = self._feet(mover, under_bridge), card.family == "mech", is_flying(card, now)
        height = _MECH_HEIGHT if is_mech else _VTOL_HEIGHT if flies and mover.flies else _OTHER_HEIGHT
        key = height, is_mech, flies, feet.tobytes()
        return self._statures.setdefault(key, Stature(height, is_mech, flies, feet))

    def cover(self, attacker: Stature, starts: ArrayLike, target: Stature, ends: ArrayLike) -> Array:
        """Returns the `Cover` of each line. Give a list of places for each end, or one place for all."""
        starts, ends = np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2)))
        covers = np.zeros(len(starts), np.int8)
        for first in range(0, len(starts), _LINES_A_BATCH):
            batch = slice(first, first + _LINES_A_BATCH)
            pair, _, found = self._judge(attacker, starts[batch], target, ends[batch])
            np.maximum.at(covers[batch], pair, found.cover)
        return covers

    def sight(self, attacker: Stature, start: Place, target: Stature, end: Place) -> Sight:
        """Returns one line's cover with its reason."""
        _, lines, found = self._judge(attacker, np.array([start]), target, np.array([end]))
        line = int(found.cover.argmax())

        def wall_at(stretch: int) -> str:
            cell, level = lines.cell[stretch, line], lines.solid[stretch, line]
            what = "a building" if level > self.land.ground[cell] else "high ground"
            return f"{what} {self._where(lines, stretch, line, start, end)}, which reaches level {level}"

        return explain(found, line, wall_at)

    def in_water(self, unit: Stature, places: ArrayLike) -> Array:
        """Says for each place whether the unit would stand in water there, which cools it."""
        cells = self._stands_on(unit, np.reshape(places, (-1, 2)))
        return np.asarray(unit.feet[cells] < self.land.surface[cells])

    def _judge(
        self, attacker: Stature, starts: Array, target: Stature, ends: Array
    ) -> tuple[Array, _Drawing, Findings]:
        pair, drawn = self._draw(starts, ends)
        canopy, woods = self.land.canopy[drawn.cell], self.land.density[drawn.cell] * drawn.inches
        lines = Lines(drawn.solid, canopy, woods, drawn.near_attacker, drawn.near_target)
        start, end = self._stands_on(attacker, starts)[pair], self._stands_on(target, ends)[pair]
        return pair, drawn, judge(self.land, lines, attacker, start, target, end)

    @abstractmethod
    def _stands_on(self, unit: Stature, places: Array) -> Array:
        """Returns the cell that the unit would stand on at each place."""

    @abstractmethod
    def _draw(self, starts: Array, ends: Array) -> tuple[Array, _Drawing]:
        """Returns one or two lines for each pair of places, after the pair that each line belongs to."""

    @abstractmethod
    def _where(self, lines: _Drawing, stretch: int, line: int, start: Place, end: Place) -> str:
        """Tells a player where a stretch lies."""


class HexSight(SightLines):
    """A line crosses every hex whose inside it touches, except the attacker's own."""

    def __init__(self, board: HexMap, rules: Mapping[str, TerrainRule]) -> None:
        self.grid, land = landscape.of_map(board, rules)
        super().__init__(land)

    def _stands_on(self, unit: Stature, places: Array) -> Array:
        return np.asarray(self.grid.cell(places.astype(np.intp).T))

    def _draw(self, starts: Array, ends: Array) -> tuple[Array, _Drawing]:
        starts, ends = starts.astype(np.intp), ends.astype(np.intp)
        # A line has the same shape wherever it starts, among columns of the same parity.
        parity, (east, south) = starts[:, 0] & 1, (ends - starts).T
        keys = (south * 2 * self.grid.width + east) * 2 + parity
        _, examples, shape = np.unique(keys, return_index=True, return_inverse=True)
        courses = zip(*(column[examples].tolist() for column in (parity, east, south)), strict=True)
        sides = [hex_line(*course, self.grid.width) for course in courses]

        has_two_sides = np.array([len(both) == 2 for both in sides])
        pair = np.concatenate([np.arange(len(starts)), np.flatnonzero(has_two_sides[shape])])
        drawn = [both[0] for both in sides] + [both[-1] for both in sides]
        line = np.concatenate([shape, len(sides) + shape[pair[len(starts) :]]])
        steps = np.zeros((3, max(len(side[0]) for side in drawn), len(drawn)), np.int32)
        for index, side in enumerate(drawn):
            steps[:, : len(side[0]), index] = side
        offset, from_attacker, from_target = steps

        cell = np.where((from_attacker > 0)[:, line], self.grid.cell(starts.T)[pair] + offset[:, line], -1)
        solid = np.where((from_target > 0)[:, line], self.land.roof[cell], NOTHING)
        return pair, _Drawing(cell, solid, HEX, (from_attacker == 1)[:, line], (from_target <= 1)[:, line])

    def _where(self, lines: _Drawing, stretch: int, line: int, start: Place, end: Place) -> str:
        return f"in hex {label(self.grid.hex(int(lines.cell[stretch, line])))}"


@lru_cache(maxsize=8192)
def hex_line(parity: int, east: int, south: int, width: int) -> tuple[Array, ...]:
    """Returns the hexes that a line crosses, or those on each side of a line that runs along hexsides.

    The three rows hold each hex's offset on a grid `width` wide, and its distances from the two ends.
    """
    # In cube coordinates the three axes sum to 0, and a straight line stays straight.
    q = east
    r = south - (parity + east + 1) // 2 + (parity + 1) // 2
    length = max(abs(q), abs(r), abs(q + r))
    corner = max(abs(q - r), abs(2 * q + r), abs(q + 2 * r))
    along_hexsides = length > 0 and corner == 3 * length / 2
    left, right = [], []
    for step in range(1, length + 1):
        low_q, low_r = q * step // length, r * step // length
        for hex_q, hex_r in ((low_q, low_r), (low_q + 1, low_r), (low_q, low_r + 1), (low_q + 1, low_r + 1)):
            if max(abs(hex_q), abs(hex_r), abs(hex_q + hex_r)) != step:
                continue
            row = hex_r + (parity + hex_q + 1) // 2 - (parity + 1) // 2
            to_go = max(abs(q - hex_q), abs(r - hex_r), abs(q + r - hex_q - hex_r))
            entry = row * width + hex_q, step, to_go
            # How far the hex's centre is off the line, on the scale where its farthest corner is `corner`.
            aside = 3 * (q * hex_r - r * hex_q)
            if abs(aside) < corner or (along_hexsides and aside == corner):
                left.append(entry)
            if abs(aside) < corner or (along_hexsides and aside == -corner):
                right.append(entry)
    sides = (left, right) if along_hexsides else (left,)
    return tuple(np.array(side, np.int32).reshape(-1, 3).T for side in sides)


class TableSight(SightLines):
    """A line runs between the centres of two bases, and is cut wherever the terrain changes."""

    def __init__(self, table: Table, rules: Mapping[str, TerrainRule]) -> None:
        from rearguard.geometry.layout import layout_of

        self._mesh = layout_of(table).mesh
        super().__init__(landscape.of_table(table, rules))

    def _stands_on(self, unit: Stature, places: Array) -> Array:
        """A centre on a border stands on the lower side, and at equal levels in the woods."""
        around = (places @ [1, 1j])[:, None] + _ASIDE * np.exp(1j * (0.3 + np.pi / 2 * np.arange(4)))
        cells = self._mesh.locate(around.ravel()).reshape(around.shape)
        rank = np.where(cells < 0, np.inf, unit.feet[cells] - (self.land.density[cells] > 0) / 2)
        return np.asarray(cells[np.arange(len(cells)), rank.argmin(axis=1)])

    def _draw(self, starts: Array, ends: Array) -> tuple[Array, _Drawing]:
        pair = np.tile(np.arange(len(starts)), 2)
        start, end = (starts @ [1, 1j])[pair], (ends @ [1, 1j])[pair]
        length, heading = np.abs(end - start), np.exp(1j * np.angle(end - start))
        start = start + 1j * heading * np.repeat([_ASIDE, -_ASIDE], len(starts))

        cuts = [self._cuts(*line) for line in zip(start, heading, length, strict=True)]
        marks = np.tile(length, (max(map(len, cuts)), 1))
        for line, distances in enumerate(cuts):
            marks[: len(distances), line] = distances
        inches, middle = np.diff(marks, axis=0), (marks[:-1] + marks[1:]) / 2
        # A line that only grazes a corner does not cross what lies there.
        crossed = inches > HAIR
        cell = np.full(inches.shape, -1)
        cell[crossed] = self._mesh.locate((start + heading * middle)[crossed])

        ground, roof = self.land.ground[cell], self.land.roof[cell]
        indoors = (roof > ground) | ~crossed
        own_building = np.logical_and.accumulate(indoors) | np.logical_and.accumulate(indoors[::-1])[::-1]
        solid = np.where(own_building, ground, roof)
        return pair, _Drawing(cell, solid, inches, middle < _NEAR_CUT, length - middle < _NEAR_CUT)

    def _cuts(self, start: complex, heading: complex, length: float) -> Array:
        """Returns the distances along a line at which a stretch begins or ends, in order."""
        borders = self._mesh.crossings(start, start + heading * length) * length if length else np.empty(0)
        return np.sort(np.append(borders, [0, _NEAR_CUT, length - _NEAR_CUT, length])).clip(0, length)

    def _where(self, lines: _Drawing, stretch: int, line: int, start: Place, end: Place) -> str:
        inches = cast(Array, lines.inches)[:, line]
        share = inches[:stretch].sum() / inches.sum()
        return (
            f"at {point_label(cast(Place, tuple(np.add(start, share * np.subtract(end, start)).tolist())))}"
        )


def sight_lines(scenario: Scenario) -> SightLines:
    """Returns the sight of a scenario that has a map or a table."""
    if scenario.map:
        return HexSight(scenario.map, scenario.terrain_rules)
    return TableSight(cast(Table, scenario.table), scenario.terrain_rules)
