"""Lays a hex map out as flat arrays, and finds each hex's least cost and way to an edge or a goal."""

import math
import operator
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import chain
from types import ModuleType
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rearguard.errors import InputError, quoted
from rearguard.geometry import hexfield_kernels
from rearguard.geometry.hexes import STEPS, Hex, neighbours
from rearguard.geometry.hexfield_kernels import HEADING, NEGATIVE, NEVER, OVERFLOW, space_for
from rearguard.geometry.kernels import Kernels
from rearguard.model import EdgeName, read_edge

Array = NDArray[Any]
Index = tuple[int, int]
"""An array has a hex at its row and then its column, from 0."""

KERNELS = Kernels(hexfield_kernels)
_STEPS_A_CELL = 30
"""This is a rough count of the inner-loop steps of `spread`, by which `Kernels` tells when to compile."""

_asked_before = False


class Grid(NamedTuple):
    """Numbers the hexes row by row, inside a margin, so that a search never has to look for the map's side.

    A cell's number is odd where its column is.
    """

    columns: int
    rows: int
    first: int = 1

    @property
    def width(self) -> int:
        return (self.columns + 5) // 2 * 2

    @property
    def size(self) -> int:
        return (self.rows + 2) * self.width

    @property
    def shifts(self) -> Array:
        """Gives the shifts to a cell's neighbours, clockwise from north, for an even and an odd column."""
        return _shifts(self.width)

    def cell(self, at: Any) -> Any:
        """Returns the cell of a column and a row, or the cells of an array of each."""
        return (at[1] - self.first + 1) * self.width + at[0] + 2

    def cells(self, hexes: Collection[Hex]) -> Array:
        pairs = np.fromiter(chain.from_iterable(hexes), np.int64, 2 * len(hexes))
        return np.asarray(self.cell(pairs.reshape(-1, 2).T))

    def hex(self, cell: int) -> Hex:
        row, column = divmod(cell, self.width)
        return column - 2, row + self.first - 1

    def inside(self, values: Array) -> Array:
        """Returns a view, rows by columns, that leaves out the margin."""
        return values.reshape(-1, self.width)[1:-1, self.first + 2 : self.first + 2 + self.columns]

    def edge(self, edge: EdgeName) -> Array:
        """Returns the cells of the outermost row or column."""
        width = self.width
        start = width * (self.rows if edge == "south" else 1) + self.first + 2
        if edge in ("north", "south"):
            return np.arange(start, start + self.columns, dtype=np.int64)
        start += self.columns - 1 if edge == "east" else 0
        return np.arange(start, start + width * self.rows, width, dtype=np.int64)

    def edges(self, edges: Iterable[EdgeName]) -> Array:
        """Marks the cells that are on one of these edges."""
        marked = np.zeros(self.size, bool)
        for edge in edges:
            marked[self.edge(edge)] = True
        return marked

    def around(self, cells: Array) -> Array:
        """Returns six neighbours for each of `cells`, clockwise from north."""
        return np.asarray(cells[:, None] + self.shifts[cells & 1])


@lru_cache(maxsize=16)
def _shifts(width: int) -> Array:
    return np.array([[east + south * width for east, south in steps] for steps in STEPS], np.int64)


def fans(grid: Grid) -> Array:
    """Returns what `spread` adds to a cell to get the queue's entries for its neighbours.

    Each parity of column has eight, from north-west round to north again, so that the three ahead of any
    heading lie side by side.
    """
    sides = np.arange(-1, 7, dtype=np.int64) % 6
    return np.asarray(grid.shifts[:, sides] + sides * HEADING).ravel()


def readable(kernels: Any, values: Array) -> Any:
    """Returns `values` in the form that these kernels read fastest."""
    return values.data if isinstance(kernels, ModuleType) else values


def blank(kernels: Any, size: int) -> Any:
    """Returns working space that is not yet filled."""
    return readable(kernels, np.empty(size, np.int64))


def joined(grid: Grid, passable: Array, goals: Array) -> Array:
    """Returns whether each cell has a way to one of the cells `goals`."""
    kernels, keys = KERNELS.expecting(_STEPS_A_CELL * grid.size), ~passable.astype(np.int64)
    given = [readable(kernels, values) for values in (keys, goals, fans(grid))]
    kernels.spread(*given, blank(kernels, grid.size), blank(kernels, space_for(len(goals))))
    return keys >= 0


class _Layout(NamedTuple):
    grid: Grid
    size: int
    shape: tuple[int, int, int, int]
    fans: Array
    edges: Array


def cost_to_edge(
    costs: ArrayLike, edge: str | Iterable[str] = (), *, goals: Iterable[Index] | None = None
) -> NDArray[np.int64]:
    """Returns the least cost from each hex to any passable hex of `edge`: 0 on it, -1 where there is no way.

    `costs` holds the cost to enter each hex, rows by columns, with 0 where it is impassable. Index [0, 0] is
    hex 0101, and even columns sit half a hex lower. `edge` may be several edges. `goals` are hexes to make
    for as well or instead, each as (row, column).
    """
    global _asked_before
    given = _read_costs(costs)
    rows, columns = given.shape
    several = not isinstance(edge, str) and isinstance(edge, Iterable)
    edges = tuple(map(str, edge)) if several else (str(edge),)
    if not edges and goals is None:
        raise InputError("Name an edge, such as 'south', or give goals.")
    layout = _layout(columns, rows, edges)
    targets = layout.edges
    if goals is not None:
        hexes = [_hex(_read_index(goal, given)) for goal in goals]
        targets = np.concatenate([targets, layout.grid.cells(hexes)])
    # A program that asks twice will ask many times, so it is worth the compiler.
    kernels = KERNELS.expecting(math.inf if _asked_before else _STEPS_A_CELL * layout.size)
    _asked_before = True
    room = np.empty(layout.size, np.int64)
    field = room[: given.size].reshape(rows, columns)
    field[...] = given
    fault = kernels.edge_costs(
        readable(kernels, room),
        layout.shape,
        readable(kernels, targets),
        readable(kernels, layout.fans),
        blank(kernels, layout.size),
        blank(kernels, space_for(len(targets))),
    )
    if fault == NEGATIVE:
        row, column = np.argwhere(given < 0)[0]
        raise InputError(f"The cost at [{row}, {column}] is negative. Write 0 for an impassable hex.")
    if fault == OVERFLOW:
        raise InputError("The costs are so large that their sum does not fit in a 64-bit integer.")
    return field


def way_to_edge(costs: ArrayLike, field: ArrayLike, start: Index) -> list[Index] | None:
    """Returns a cheapest way from `start` to its edge or goal, with both ends, or None if it has none.

    `field` is what `cost_to_edge` gave for `costs`, and serves any number of starts. Hexes are (row, column).
    """
    given, left = _read_costs(costs), _read_costs(field)
    mismatch = "The field is not the one that cost_to_edge gives for these costs."
    if given.shape != left.shape:
        raise InputError(mismatch)
    rows, columns = given.shape
    way = [_read_index(start, given)]
    while (to_go := left.item(way[-1])) > 0:
        for column, row in neighbours(_hex(way[-1])):
            step = row - 1, column - 1
            on_map = 0 < row <= rows and 0 < column <= columns
            if on_map and 0 <= left.item(step) < to_go and left.item(step) + given.item(step) == to_go:
                way.append(step)
                break
        else:
            raise InputError(mismatch)
    return way if to_go == 0 else None


def _hex(index: Index) -> tuple[int, int]:
    return index[1] + 1, index[0] + 1


@lru_cache(maxsize=16)
def _layout(columns: int, rows: int, edges: tuple[str, ...]) -> _Layout:
    grid = Grid(columns, rows)
    try:
        cells = [grid.edge(cast(EdgeName, read_edge(edge))) for edge in edges]
    except ValueError as error:
        raise InputError(str(error)) from None
    shape = rows, columns, grid.cell((1, 1)), grid.width
    return _Layout(grid, grid.size, shape, fans(grid), np.concatenate([np.empty(0, np.int64), *cells]))


def _read_index(index: Any, costs: Array) -> Index:
    try:
        row, column = map(operator.index, index)
    except (TypeError, ValueError):
        raise InputError(f"{quoted(index)} is not a hex. Write its row and column, from 0: (4, 7).") from None
    rows, columns = costs.shape
    if not (0 <= row < rows and 0 <= column < columns):
        raise InputError(f"({row}, {column}) is off the map, which has {rows} rows and {columns} columns.")
    return row, column


def _read_costs(costs: ArrayLike) -> Array:
    try:
        given = np.asarray(costs)
    except ValueError:
        raise InputError("Every row of the costs must have the same length.") from None
    if given.ndim != 2 or not given.size:
        raise InputError(f"The costs must be rows by columns of hexes, not an array of shape {given.shape}.")
    if given.dtype.kind not in "iub":
        raise InputError(f"The costs must be integers of up to 64 bits, not {given.dtype.name}.")
    return np.minimum(given, np.uint64(NEVER)) if given.dtype.kind == "u" and given.itemsize == 8 else given
