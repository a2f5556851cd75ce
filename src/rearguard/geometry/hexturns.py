"""Finds ways over a hex grid that are walked in turns: least harm, then fewest turns, then least cost."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rearguard.geometry import hexturn_kernels
from rearguard.geometry.hexes import distance
from rearguard.geometry.hexfield import Array, Grid, readable
from rearguard.geometry.hexfield_kernels import NEVER
from rearguard.geometry.hexturn_kernels import NO_SWIM, TURN, UNLIMITED, UNSEEN, Gait, HexGraph, Way
from rearguard.geometry.kernels import Kernels

KERNELS = Kernels(hexturn_kernels)

# This is a rough count of inner-loop steps, by which `Kernels` tells when compiling pays.
_STEPS_A_CELL = 30


class Stride(NamedTuple):
    """This is what one turn can do.

    It spends `allowance` on steps, takes one step at any cost, or jumps so many `hexes` over `clearance`.
    """

    allowance: int
    hexes: int = 0
    clearance: int = 0
    hex_cost: int = 0
    swim: int = NO_SWIM
    """It replaces `allowance` for a turn spent wholly in water."""


ANY_DISTANCE = Stride(UNLIMITED)


class Turn(NamedTuple):
    cost: int
    jumps: bool
    cells: list[int]


class TurnField:
    """Holds every cell's best way home at one stride, worked out as far from home as has been asked."""

    def __init__(self, grid: Grid, graph: HexGraph, home: Array, stride: Stride) -> None:
        self._grid, self._graph, self._stride = grid, graph, stride
        self._goals = np.flatnonzero(home & graph.stops).astype(np.int64)
        self._keys: Array | None = None
        self._final = -1
        self._turns: dict[tuple[int, Stride], Turn] = {}

    def route(self, start: int, first: Stride) -> list[Turn] | None:
        """Returns the turns from `start`, of which the first has its own stride."""
        keys = self._covering(start)
        turns: list[Turn] = []
        at, stride = start, first
        while keys[at] or not turns:
            # Ways home soon run together, so each turn is worked out once.
            if (at, stride) not in self._turns:
                self._turns[at, stride] = self._best_turn(keys, at, stride)
            turn = self._turns[at, stride]
            if not turn.cells:
                return None
            turns.append(turn)
            at, stride = turn.cells[-1], self._stride
        return turns

    def _best_turn(self, keys: Array, start: int, stride: Stride) -> Turn:
        kernels = KERNELS.expecting(0)
        # A shorter first turn may cost a turn; a longer one can go where the field knows of no way.
        bound = int(keys[start]) + (0 if stride == self._stride else TURN)
        # A swimmer's field is no bound either: the rest of a turn may be more than it can swim.
        if bound > NEVER or stride.allowance > self._stride.allowance or stride.swim != NO_SWIM:
            bound = NEVER
        graph, seen = _readable(kernels, self._graph), readable(kernels, keys)
        gait, left = _gait(kernels, self._grid, stride), _unvisited(kernels, self._graph)
        return Turn(*kernels.best_turn(start, gait, self._grid.width, graph, seen, bound, left))

    def is_nearer(self, cell: int, than: int) -> bool:
        """Says whether `cell` has a better way home than the cell `than`."""
        keys = self._covering(than)
        return bool(keys[cell] < keys[than])

    def _covering(self, start: int) -> Array:
        """Returns each cell's key, worked out at least as far as a turn past `start`."""
        if self._keys is not None and min(int(self._keys[start]) + TURN, NEVER) <= self._final:
            return self._keys
        grid = self._grid
        # Asked a second time, it covers the map: cell 0 is in the margin, and is never reached.
        until = start if self._keys is None else 0
        hops = len(_hops(grid, self._stride.hexes, self._stride.hex_cost)) // 4
        kernels = KERNELS.expecting(grid.size * (_STEPS_A_CELL + hops // 2))
        cells = len(self._graph.stops)
        keys = np.full(cells, NEVER, np.int64)
        least, best = (readable(kernels, np.full(size, UNSEEN, np.int16)) for size in (2 * cells, cells))
        graph, gait = _readable(kernels, self._graph), _gait(kernels, grid, self._stride)
        self._final = kernels.spread_turns(
            readable(kernels, keys),
            readable(kernels, self._goals),
            until,
            grid.width,
            graph,
            gait,
            least,
            best,
        )
        self._keys = keys
        return keys


def within(grid: Grid, graph: HexGraph, start: int, stride: Stride = ANY_DISTANCE) -> Array:
    """Ranks the cells that steps from `start` reach, from 1 for the nearest. The rest get 0."""
    kernels = _expecting(grid, stride)
    ranks = np.zeros(2 * len(graph.stops), np.int64)
    gait = _gait(kernels, grid, stride)
    kernels.flood(start, gait, grid.width, _readable(kernels, graph), readable(kernels, ranks))
    return ranks[: len(graph.stops)]


def ways_from(grid: Grid, graph: HexGraph, start: int, stride: Stride) -> list[Way]:
    """Returns one turn's ways on foot, the best first."""
    kernels = _expecting(grid, stride)
    gait, left = _gait(kernels, grid, stride), _unvisited(kernels, graph)
    return list(kernels.reach(start, -1, gait, grid.width, _readable(kernels, graph), left, NEVER, left))


def in_range(grid: Grid, start: int, hexes: int) -> Array:
    """Returns the other cells of the map that are at most so many hexes from `start`."""
    hops = _hops(grid, hexes, 0).reshape(-1, 4)
    cells = start + hops[:, start & 1]
    column = start % grid.width + hops[:, 2] - grid.first - 2
    on_map = (
        (column >= 0) & (column < grid.columns) & (cells >= grid.width) & (cells < grid.size - grid.width)
    )
    return np.asarray(cells[on_map])


def way_between(
    grid: Grid, graph: HexGraph, start: int, end: int, stride: Stride = ANY_DISTANCE
) -> list[int]:
    """Returns the cells of the least harmful and then cheapest way, or none."""
    apart = distance(grid.hex(start % grid.size), grid.hex(end % grid.size))
    kernels = _expecting(grid, Stride(min(stride.allowance, 4 * apart)))
    gait, left = _gait(kernels, grid, stride), _unvisited(kernels, graph)
    return list(kernels.way(start, end, gait, grid.width, _readable(kernels, graph), left))


def _expecting(grid: Grid, stride: Stride) -> Any:
    return KERNELS.expecting(_STEPS_A_CELL * min(grid.size, stride.allowance**2))


def _unvisited(kernels: Any, graph: HexGraph) -> Any:
    return readable(kernels, np.zeros(2 * len(graph.stops), np.int64))


def _readable(kernels: Any, graph: HexGraph) -> HexGraph:
    return HexGraph(*(readable(kernels, values) for values in graph))


def _gait(kernels: Any, grid: Grid, stride: Stride) -> Gait:
    hops = readable(kernels, _hops(grid, stride.hexes, stride.hex_cost))
    return Gait(stride.allowance, stride.swim, stride.clearance, hops)


@lru_cache(maxsize=64)
def _hops(grid: Grid, hexes: int, hex_cost: int) -> Array:
    """Lists every jump of up to so many hexes, as `Gait.hops` has them."""
    across, down = min(hexes, grid.columns - 1), min(hexes, grid.rows + grid.columns // 2)
    east, south = np.mgrid[-across : across + 1, -down : down + 1].reshape(2, -1).astype(np.int64)
    length = np.max(np.abs([east, south, east + south]), axis=0)
    shifts = [(south + (east + 1 - parity) // 2) * grid.width + east for parity in (0, 1)]
    hops: Array = np.column_stack([*shifts, east, length * hex_cost])[(length > 0) & (length <= hexes)]
    return hops.ravel()
