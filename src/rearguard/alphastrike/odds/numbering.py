"""Numbers stand in for values, so that numpy can apply a rule of the game to a whole array of them."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Key = TypeVar("Key", bound=Hashable)
Numbers = NDArray[np.intp]

_UNASKED = -1


class Register(Generic[Key]):
    """Numbers values in the order that they are met."""

    def __init__(self) -> None:
        self.values: list[Key] = []
        self._numbers: dict[Key, int] = {}

    def number(self, value: Key) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


class Answers:
    """A table of what a rule gives for a pair of numbers. The rule is asked once about each pair."""

    def __init__(self, rule: Callable[[int, int], tuple[int, int]]) -> None:
        self._rule = rule
        self._table = np.full((2, 16, 64), _UNASKED, np.intp)

    def look_up(self, rows: Numbers | int, columns: Numbers) -> tuple[Numbers, Numbers]:
        """Returns both parts of the rule's answer, for each pair that the two arguments broadcast to."""
        self._make_room(int(np.max(rows, initial=0)), int(columns.max(initial=0)))
        width = self._table.shape[2]
        first, second = self._table.reshape(2, -1)
        cells = rows * width + columns
        found = first[cells]
        if found.min(initial=0) == _UNASKED:
            for cell in np.unique(cells[found == _UNASKED]).tolist():
                first[cell], second[cell] = self._rule(*divmod(cell, width))
            found = first[cells]
        return found, second[cells]

    def _make_room(self, row: int, column: int) -> None:
        _, height, width = self._table.shape
        if row >= height or column >= width:
            more = (0, 0), (0, row if row >= height else 0), (0, column if column >= width else 0)
            self._table = np.pad(self._table, more, constant_values=_UNASKED)
