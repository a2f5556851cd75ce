"""Straight walls on a table: which face a point is in, and whether a line meets a wall."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

from rearguard.geometry import wall_kernels
from rearguard.geometry.mesh_arrays import GRID, Flags, Floats, Ints, Points, WallArrays
from rearguard.geometry.mesh_calls import Packed, run

_Number = TypeVar("_Number", np.int64, np.float64, np.complex128)
_STEPS_A_LOOK = 30


def points_of(shapes: Any) -> Points:
    return shapely.get_coordinates(shapes).view(np.complex128).ravel()


def counting(counts: Ints) -> tuple[Ints, Ints]:
    """For counts 2 and 3, returns the owners 0 0 1 1 1 and the places 0 1 0 1 2."""
    owners = np.repeat(np.arange(len(counts), dtype=np.int64), counts.astype(np.intp))
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def distinct(values: NDArray[_Number]) -> NDArray[_Number]:
    """Returns each value once, in order. At these sizes `np.unique` takes several times as long."""
    values = np.sort(values)
    return values.compress(np.append(True, values[1:] != values[:-1])[: len(values)])


class Ranking(NamedTuple):
    """It says which face a point on a border stands on. The last entries are for all that is outside."""

    ranks: Packed[Floats]
    """The lowest wins, and no point stands on a face of infinite rank."""
    levels: Packed[Ints]


class Walls:
    """Each wall runs from its tail to its head, with the face `left` on one side and `right` on the other."""

    def __init__(
        self, tails: Points, heads: Points, left: Ints, right: Ints, width: float, depth: float
    ) -> None:
        self.tails, self.heads = tails, heads
        size = max(math.sqrt(width * depth / (len(tails) + 1)), (width + depth) / 2000) * 1.4
        columns, rows = int(width / size) + 1, int(depth / size) + 1
        x0, y0, x1, y1 = tails.real, tails.imag, heads.real, heads.imag

        def squares(a: Floats, b: Floats, count: int) -> tuple[Ints, Ints]:
            low, high = (
                np.minimum(np.maximum(at / size, 0), count - 1).astype(np.int64)
                for at in (np.minimum(a, b) - GRID, np.maximum(a, b) + GRID)
            )
            return low, high - low + 1

        (west, wide), (south, deep) = squares(x0, x1, columns), squares(y0, y1, rows)
        wall, place = counting(wide * deep)
        column, row = west[wall] + place // deep[wall], south[wall] + place % deep[wall]
        # A long slanted wall passes through few of the squares in the box around it.
        along = (heads - tails) / np.abs(heads - tails)
        aside = (((column + 0.5 + 1j * (row + 0.5)) * size - tails[wall]) / along[wall]).imag
        near = np.abs(aside) < size * 0.71
        square, wall = (column * rows + row)[near], wall[near]
        order = np.argsort(square, kind="stable")
        first = np.searchsorted(square[order], np.arange(columns * rows + 1)).astype(np.int64)
        filed = wall[order]
        self.packed = Packed(
            WallArrays(
                x0[filed],
                y0[filed],
                x1[filed],
                y1[filed],
                left[filed],
                right[filed],
                first,
                size,
                columns,
                rows,
            )
        )

    @classmethod
    def around(cls, shapes: Any, width: float, depth: float) -> "Walls":
        """Returns the outlines of polygons as walls that only block lines."""
        corners, ring = shapely.get_coordinates(
            shapely.get_rings(shapely.get_parts(shapes)), return_index=True
        )
        points = corners.view(np.complex128).ravel()
        sides = np.flatnonzero((ring[:-1] == ring[1:]) & (points[:-1] != points[1:]))
        outside = np.full(len(sides), -1, dtype=np.int64)
        return cls(points[sides], points[sides + 1], outside, outside, width, depth)

    def locate(self, points: Points) -> Ints:
        """Returns the face that holds each point, or -1."""
        faces = np.empty(len(points), dtype=np.int64)
        run(wall_kernels.locate, _STEPS_A_LOOK * len(points), self.packed, points, faces)
        return faces

    def stand(self, at: complex, ranking: Ranking) -> tuple[complex, int]:
        """Returns a point on no wall and the face on which `at` stands. The face is -1 for none."""
        return run(wall_kernels.stand, _STEPS_A_LOOK, self.packed, *ranking, at)

    def stand_all(self, points: Points, ranking: Ranking) -> tuple[Points, Ints]:
        return self._placed(wall_kernels.stand_all, points, *ranking)

    def nearest_all(self, points: Points, chosen: Flags, within: float) -> tuple[Points, Ints]:
        """Returns the nearest point and face, of the `chosen` faces `within` reach of each point."""
        return self._placed(wall_kernels.nearest_all, points, Packed(np.where(chosen, 0.0, np.inf)), within)

    def _placed(self, kernel: Callable[..., None], points: Points, *terms: object) -> tuple[Points, Ints]:
        xs, ys, faces = np.empty(len(points)), np.empty(len(points)), np.empty(len(points), dtype=np.int64)
        run(kernel, _STEPS_A_LOOK * len(points), self.packed, *terms, points, xs, ys, faces)
        return xs + 1j * ys, faces

    def sees(self, start: complex, end: complex) -> bool:
        """Whether the line between two points meets no wall."""
        return not run(wall_kernels.is_cut, _STEPS_A_LOOK, self.packed, start, end)

    def in_sight(self, starts: Points, ends: Points) -> Flags:
        seen = np.empty(len(starts), dtype=np.bool_)
        run(wall_kernels.in_sight, _STEPS_A_LOOK * len(starts), self.packed, starts, ends, seen)
        return seen

    def crossings(self, start: complex, end: complex) -> Floats:
        """Returns how far along the line, from 0 to 1, it meets each wall that it meets, in order."""
        tails, heads = (self.tails - start) / (end - start), (self.heads - start) / (end - start)
        met = np.flatnonzero((tails.imag * heads.imag <= 0) & (tails.imag != heads.imag))
        a, b = tails[met], heads[met]
        along = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
        return distinct(along[(along > 0) & (along < 1)])
