"""Finds each label a place where it covers no counter, route or other label."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rearguard.views.picture.svg import Box, Pixel

_CELL = 64
_MOST_STEPS = 200
_HALF_A_LINE = 4
# Below first, then above, beside and aslant.
_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))


class Room:
    """The part of a map that is still free."""

    def __init__(self, bounds: Box) -> None:
        self._bounds = bounds
        self._boxes: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
        self._line_points: defaultdict[tuple[int, int], list[Pixel]] = defaultdict(list)

    def take(self, box: Box) -> None:
        for cell in _cells(box):
            self._boxes[cell].append(box)

    def take_line(self, points: Sequence[Pixel]) -> None:
        for (x0, y0), (x1, y1) in pairwise(points):
            steps = min(math.ceil(math.hypot(x1 - x0, y1 - y0) / 14), _MOST_STEPS)
            for step in range(steps):
                x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
                self._line_points[int(x // _CELL), int(y // _CELL)].append((x, y))

    def claim(self, box: Box, over_lines: bool = False) -> bool:
        """Takes `box` if all of it is free."""
        left, top, right, bottom = box
        if not (self._bounds.holds((left, top)) and self._bounds.holds((right, bottom))):
            return False
        for cell in _cells(box):
            for other in self._boxes.get(cell, ()):
                if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                    return False
        if not over_lines and self._meets_a_line(box):
            return False
        self.take(box)
        return True

    def _meets_a_line(self, box: Box) -> bool:
        left, top = box.left - _HALF_A_LINE, box.top - _HALF_A_LINE
        right, bottom = box.right + _HALF_A_LINE, box.bottom + _HALF_A_LINE
        return any(
            left < x < right and top < y < bottom
            for cell in _cells(Box(left, top, right, bottom))
            for x, y in self._line_points.get(cell, ())
        )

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
