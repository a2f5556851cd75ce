"""Finds each label a place where it covers no counter, route or other label."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rearguard.views.picture.svg import Box, Pixel

_CELL = 64
_MOST_STEPS = 200
# Below first, then above, beside and aslant.
_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))


class Room:
    """The part of a map that is still free."""

    def __init__(self, bounds: Box) -> None:
        self._bounds = bounds
        self._taken: defaultdict[tuple[int, int], list[tuple[Box, bool]]] = defaultdict(list)

    def take(self, box: Box, by_line: bool = False) -> None:
        for cell in _cells(box):
            self._taken[cell].append((box, by_line))

    def take_line(self, points: Sequence[Pixel]) -> None:
        for (x0, y0), (x1, y1) in pairwise(points):
            steps = min(math.ceil(math.hypot(x1 - x0, y1 - y0) / 14), _MOST_STEPS)
            for step in range(steps):
                at = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
                self.take(Box.around(at, 8, 8), by_line=True)

    def claim(self, box: Box, over_lines: bool = False) -> bool:
        """Takes `box` if all of it is free."""
        left, top, right, bottom = box
        if not (self._bounds.holds((left, top)) and self._bounds.holds((right, bottom))):
            return False
        for cell in _cells(box):
            for other, by_line in self._taken.get(cell, ()):
                meets = left < other[2] and other[0] < right and top < other[3] and other[1] < bottom
                if meets and not (by_line and over_lines):
                    return False
        self.take(box)
        return True

    def near(
        self, at: Pixel, gap: float, width: float, height: float, over_lines: bool = False
    ) -> Pixel | None:
        """Claims a box `gap` away from `at`, on whichever side has room, and gives its middle."""
        for east, south in _SIDES:
            middle = at[0] + east * (gap + width / 2), at[1] + south * (gap + height / 2)
            if self.claim(Box.around(middle, width, height), over_lines):
                return middle
        return None


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    for column in range(int(box.left // _CELL), int(box.right // _CELL) + 1):
        for row in range(int(box.top // _CELL), int(box.bottom // _CELL) + 1):
            yield column, row
