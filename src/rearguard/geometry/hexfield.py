"""A hex map as flat arrays, and the least cost from each hex to an edge."""

import math
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rearguard.errors import InputError
from rearguard.geometry import hexfield_kernels
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexfield_kernels import BATCH, FIXED_SPACE, NEGATIVE, NEVER, OVERFLOW
from rearguard.geometry.kernels import Kernels
from rearguard.model import EdgeName, read_edge

Array = NDArray[Any]
KERNELS = Kernels(hexfield_kernels)

_called = False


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
    def space(self) -> int:
        """How many integers `spread` works in. A front that outgrows them is only slower."""
        return FIXED_SPACE + 4 * (BATCH + 9 * (self.columns + self.rows))

    def cell(self, at: Any) -> Any:
        """Of a column and a row, or of an array of each."""
        return (at[1] - self.first + 1) * self.width + at[0] + 2

    def cells(self, hexes: Collection[Hex]) -> Array:
        pairs = np.fromiter(chain.from_iterable(hexes), np.int64, 2 * len(hexes))
        return np.asarray(self.cell(pairs.reshape(-1, 2).T))

    def hex(self, cell: int) -> Hex:
        row, column = divmod(cell, self.width)
        return column - 2, row + self.first - 1

    def inside(self, values: Array) -> Array:
        """A view, rows by columns, that leaves out the margin."""
        return values.reshape(-1, self.width)[1:-1, self.first + 2 : self.first + 2 + self.columns]

    def edge(self, edge: EdgeName) -> Array:
        """The cells of the outermost row or column."""
        width = self.width
        start = width * (self.rows if edge == "south" else 1) + self.first + 2
        if edge in ("north", "south"):
            return np.arange(start, start + self.columns, dtype=np.int64)
        start += self.columns - 1 if edge == "east" else 0
        return np.arange(start, start + width * self.rows, width, dtype=np.int64)

    def edges(self, edges: Iterable[EdgeName]) -> Array:
        """Whether each cell is on one of these edges."""
        marked = np.zeros(self.size, bool)
        for edge in edges:
            marked[self.edge(edge)] = True
        return marked

    def around(self, cells: Array) -> Array:
        """Six neighbours for each of `cells`, clockwise from north."""
        shifts = np.array([hexfield_kernels.shifts(parity, self.width) for parity in (0, 1)])
        return np.asarray(cells[:, None] + shifts[cells & 1])


def readable(kernels: Any, values: Array) -> Any:
    """`values` in the form that these kernels read fastest."""
    return values.data if kernels is hexfield_kernels else values


def blank(kernels: Any, size: int) -> Any:
    """Working space, not yet filled."""
    return readable(kernels, np.empty(size, np.int64))


def joined(grid: Grid, passable: Array, seeds: Array) -> Array:
    """Whether each cell has a way to one of the cells `seeds`."""
    kernels, keys = KERNELS.expecting(30 * grid.size), ~passable.astype(np.int64)
    space = blank(kernels, grid.space)
    kernels.spread(readable(kernels, keys), readable(kernels, seeds), grid.width, space, None)
    return keys >= 0


def cost_to_edge(costs: ArrayLike, edge: str) -> NDArray[np.int64]:
    """The least cost from each hex to any passable hex of `edge`: 0 on it, -1 where there is no way.

    `costs` holds the cost to enter each hex, rows by columns, with 0 where it is impassable. Index [0, 0] is
    hex 0101, and even columns sit half a hex lower.
    """
    global _called
    given = _read_costs(costs)
    rows, columns = given.shape
    corner, width, size, space, seeds = _layout(columns, rows, str(edge))
    # A program that asks twice will ask many times, so it is worth the compiler.
    kernels = KERNELS.expecting(math.inf if _called else 30 * size)
    _called = True
    field = given.astype(np.int64, order="C")
    fault = kernels.edge_costs(
        readable(kernels, field.ravel()),
        columns,
        corner,
        width,
        readable(kernels, seeds),
        blank(kernels, size),
        blank(kernels, space),
    )
    if fault == NEGATIVE:
        row, column = np.argwhere(given < 0)[0]
        raise InputError(f"The cost at [{row}, {column}] is negative. Write 0 for an impassable hex.")
    if fault == OVERFLOW:
        raise InputError("The costs are so large that their sum does not fit in a 64-bit integer.")
    return field


@lru_cache(maxsize=16)
def _layout(columns: int, rows: int, edge: str) -> tuple[int, int, int, int, Array]:
    grid = Grid(columns, rows)
    try:
        return (
            grid.cell((1, 1)),
            grid.width,
            grid.size,
            grid.space,
            grid.edge(cast(EdgeName, read_edge(edge))),
        )
    except ValueError as error:
        raise InputError(str(error)) from None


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
