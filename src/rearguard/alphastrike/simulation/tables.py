"""These tables fill themselves by running a rule, which can then be read for many games at once."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from rearguard.geometry.hexfield import Array, Grid

Key = TypeVar("Key", bound=Hashable)

_MOST_BYTES = 256_000_000
_TILE = 8


def each(function: Callable[..., Any], *columns: Array) -> Array:
    """Calls `function` on each row of the columns, and returns its whole-number answers as an array."""
    return np.array([*map(function, *(column.tolist() for column in columns))], np.intp)


def tile_of(grid: Grid, cell: int, apart: int = 1) -> Array:
    """Returns the columns and rows of a small square of hexes, so many `apart`, that takes in `cell`."""
    side = _TILE * apart
    corner = (np.array(grid.hex(cell)) - grid.first) // side * side
    columns, rows = np.minimum(np.array([grid.columns, grid.rows]) - corner, side)
    return np.asarray(np.mgrid[:columns:apart, :rows:apart].reshape(2, -1).T + corner + grid.first)


def hexes_apart(grid: Grid, cells: Array, others: Array) -> Array:
    """Returns the distances between cells, as `hexes.distance` does for one pair."""
    (row, column), (other_row, other_column) = np.divmod(cells, grid.width), np.divmod(others, grid.width)
    across = other_column - column
    down = (other_row - (other_column + 1) // 2) - (row - (column + 1) // 2)
    return np.asarray(np.maximum(np.maximum(abs(across), abs(down)), abs(across + down)))


def _with_room(rows: Array, needed: int) -> Array:
    if needed <= len(rows):
        return rows
    larger = np.zeros((max(needed, 2 * len(rows)), *rows.shape[1:]), rows.dtype)
    larger[: len(rows)] = rows
    return larger


class Numbered(Generic[Key]):
    """Numbers keys as they come, and keeps a row of named figures for each.

    The numbers depend on what a process has played before, so no choice in a game may depend on them.
    """

    def __init__(self, columns: dict[str, DTypeLike], describe: Callable[[Key], dict[str, Any]]) -> None:
        self.keys: list[Key] = []
        self._numbers: dict[Key, int] = {}
        self._columns = {name: np.zeros(64, kind) for name, kind in columns.items()}
        self._describe = describe

    def __getitem__(self, column: str) -> Array:
        """Returns a column, which covers only the keys that have been numbered so far."""
        return self._columns[column]

    def number(self, key: Key) -> int:
        if (number := self._numbers.get(key)) is None:
            number = len(self.keys)
            for name, figure in self._describe(key).items():
                self._columns[name] = _with_room(self._columns[name], number + 1)
                self._columns[name][number] = figure
            self.keys.append(key)
            self._numbers[key] = number
        return number


class MapRows:
    """Keeps rows that hold a figure for each cell of a map. A row is found by a kind and a cell.

    Row 0 holds `blank` everywhere, and stands for every row that has not been added.
    """

    def __init__(self, cells: int, kind: DTypeLike, blank: int) -> None:
        self._rows = np.full((1, cells), blank, kind)
        self._slots = np.zeros((1, cells), np.intp)
        self._count = 1

    def forget_if_full(self) -> None:
        """Lets all rows go once they take too much memory, which only a very large map brings about."""
        if self._count * self._rows[0].nbytes > _MOST_BYTES:
            self._slots[:] = 0
            self._count = 1

    def find(self, kinds: Array, cells: Array) -> Array:
        """Returns the number of each row, or 0 where it has not been added."""
        self._slots = _with_room(self._slots, int(kinds.max(initial=0)) + 1)
        return np.asarray(self._slots[kinds, cells])

    def add(self, kind: int, cells: Array, rows: Array) -> None:
        first, self._count = self._count, self._count + len(rows)
        self._rows = _with_room(self._rows, self._count)
        self._rows[first : self._count] = rows
        self._slots[kind, cells] = np.arange(first, self._count)

    def at(self, rows: Array, cells: Array) -> Array:
        return np.asarray(self._rows[rows, cells])

    def read(self, rows: Array, counts: Array, cells: Array) -> Array:
        """Reads the first `counts[0]` cells in the first of `rows`, the next in the second, and so on."""
        places = np.repeat(rows * self._rows.shape[1], counts)
        places += cells
        return np.asarray(self._rows.take(places))
