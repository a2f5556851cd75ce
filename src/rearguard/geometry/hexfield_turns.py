"""Ways over a hex grid that are walked in turns: least harm, then fewest turns, then least cost."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rearguard.geometry.hexes import distance
from rearguard.geometry.hexfield import KERNELS, Array, Grid, blank, readable
from rearguard.geometry.hexfield_kernels import NEVER, TURN, UNLIMITED, UNSEEN, Course, Gait, Turns

# Rough counts of inner-loop steps, by which `Kernels` tells when compiling pays.
_STEPS_A_CELL = 60


class Stride(NamedTuple):
    """One turn: a cost to spend on steps, or a jump of so many hexes that clears so much height."""

    allowance: int
    hexes: int = 0
    clearance: int = 0
    hex_cost: int = 0


class Turn(NamedTuple):
    cost: int
    jumps: bool
    cells: list[int]


class TurnField:
    """Every cell's best way home at one stride, worked out as far from home as has been asked."""

    def __init__(self, grid: Grid, course: Course, home: Array, stride: Stride) -> None:
        self._grid, self._course, self._stride = grid, course, stride
        self._seeds = np.flatnonzero(home & course.stops)
        self._keys: Array | None = None
        self._final = -1

    def route(self, start: int, first: Stride) -> list[Turn] | None:
        """The turns from `start`, of which the first has its own stride."""
        keys = self._covering(start)
        kernels = KERNELS.expecting(0)
        course, seen = _readable(kernels, self._course), readable(kernels, keys)
        turns: list[Turn] = []
        left = _unvisited(kernels, self._grid)
        at, stride = start, first
        while keys[at] or not turns:
            # A shorter first turn may cost a turn; a longer one can go where the field knows of no way.
            bound = int(keys[at]) + (0 if stride == self._stride else TURN)
            if bound > NEVER or stride.allowance > self._stride.allowance:
                bound = NEVER
            gait = _gait(kernels, self._grid, stride)
            turn = Turn(*kernels.best_turn(at, gait, self._grid.width, course, seen, bound, left))
            if not turn.cells:
                return None
            turns.append(turn)
            at, stride = turn.cells[-1], self._stride
        return turns

    def _covering(self, start: int) -> Array:
        if self._keys is not None and min(int(self._keys[start]) + TURN, NEVER) <= self._final:
            return self._keys
        grid = self._grid
        # Asked a second time, it covers the map: cell 0 is in the margin, and is never reached.
        until = start if self._keys is None else 0
        hops = len(_hops(grid, self._stride.hexes, self._stride.hex_cost)) // 4
        kernels = KERNELS.expecting(grid.size * (_STEPS_A_CELL + hops))
        keys, spent = np.full(grid.size, NEVER), np.full((2, grid.size), UNSEEN, np.int16)
        course, gait = _readable(kernels, self._course), _gait(kernels, grid, self._stride)
        turns = Turns(course, gait, until, readable(kernels, spent[0]), readable(kernels, spent[1]))
        seeds, space = readable(kernels, self._seeds), blank(kernels, grid.space)
        self._final = kernels.spread(readable(kernels, keys), seeds, grid.width, space, turns)
        self._keys = keys
        return keys


def within(grid: Grid, course: Course, start: int, allowance: int = UNLIMITED) -> Array:
    """For each cell, 0 if steps from `start` cannot reach it, and otherwise its rank: the nearest is 1."""
    kernels = KERNELS.expecting(_STEPS_A_CELL * min(grid.size, allowance**2))
    ranks = np.zeros(grid.size, np.int64)
    kernels.flood(start, allowance, grid.width, _readable(kernels, course), readable(kernels, ranks))
    return ranks


def in_range(grid: Grid, start: int, hexes: int) -> Array:
    """The other cells of the map that are at most so many hexes from `start`."""
    hops = _hops(grid, hexes, 0).reshape(-1, 4)
    cells = start + hops[:, start & 1]
    column = start % grid.width + hops[:, 2] - grid.first - 2
    on_map = (
        (column >= 0) & (column < grid.columns) & (cells >= grid.width) & (cells < grid.size - grid.width)
    )
    return np.asarray(cells[on_map])


def way_between(grid: Grid, course: Course, start: int, end: int, allowance: int = UNLIMITED) -> list[int]:
    """The cells of the least harmful, then cheapest, way; none if there is none."""
    span = min(allowance, 4 * distance(grid.hex(start), grid.hex(end)))
    kernels = KERNELS.expecting(_STEPS_A_CELL * min(grid.size, span**2))
    return list(
        kernels.way(start, end, allowance, grid.width, _readable(kernels, course), _unvisited(kernels, grid))
    )


def _unvisited(kernels: Any, grid: Grid) -> Any:
    return readable(kernels, np.zeros(grid.size, np.int64))


def _readable(kernels: Any, course: Course) -> Course:
    return Course(*(readable(kernels, values) for values in course))


def _gait(kernels: Any, grid: Grid, stride: Stride) -> Gait:
    return Gait(
        stride.allowance, stride.clearance, readable(kernels, _hops(grid, stride.hexes, stride.hex_cost))
    )


@lru_cache(maxsize=64)
def _hops(grid: Grid, hexes: int, hex_cost: int) -> Array:
    across, down = min(hexes, grid.columns - 1), min(hexes, grid.rows + grid.columns // 2)
    east, south = np.mgrid[-across : across + 1, -down : down + 1].reshape(2, -1).astype(np.int64)
    length = np.max(np.abs([east, south, east + south]), axis=0)
    shifts = [(south + (east + 1 - parity) // 2) * grid.width + east for parity in (0, 1)]
    hops: Array = np.column_stack([*shifts, east, length * hex_cost])[(length > 0) & (length <= hexes)]
    return hops.ravel()
