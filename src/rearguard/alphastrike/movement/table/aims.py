"""The best first leg of a turn, from many places at once."""

from typing import NamedTuple

import numpy as np

from rearguard.geometry import hop_kernels
from rearguard.geometry.mesh import Mesh, runs_of
from rearguard.geometry.mesh_arrays import UNREACHED, AimArrays, Floats, Ints, Points
from rearguard.geometry.mesh_calls import Packed, run
from rearguard.geometry.mesh_walls import Walls

_SQUARE = 3.0
_MOST_STEPS_A_HOP = 150


class Origins(NamedTuple):
    """Places to hop from, and what an inch from each counts for."""

    points: Points
    faces: Ints
    """A walk stays in its face. It is -1 for a jump."""
    weights: Floats


class Aims:
    """The places that the first straight leg of a turn can make for: landings, and the bends of walks."""

    def __init__(
        self, mesh: Mesh, points: Points, faces: Ints, spent: Floats, landings: Ints, nodes: Ints
    ) -> None:
        column, row = (
            np.maximum(inches // _SQUARE, 0).astype(np.int64) for inches in (points.real, points.imag)
        )
        squares = (column * (faces.max() + 1) + faces) * (row.max() + 1) + row
        order = np.argsort(squares, kind="stable")
        self.points, self.spent = points[order], spent[order]
        self.landings, self.nodes = landings[order], nodes[order]
        self._leaning = mesh.leaning(self.points)
        runs = runs_of(self.points, squares[order])[0]
        self._runs, self._firsts = Packed(runs), runs.first[:-1].astype(np.intp)
        first_run = np.searchsorted(column[order][self._firsts], np.arange(column.max() + 2)).astype(np.int64)
        xs, ys = self.points.real.copy(), self.points.imag.copy()
        self._aims = Packed(AimArrays(xs, ys, faces[order], self.spent, first_run, _SQUARE))

    @classmethod
    def at(cls, mesh: Mesh, points: Points, faces: Ints) -> "Aims":
        numbers = np.arange(len(points), dtype=np.int64)
        return cls(mesh, points, faces, np.zeros(len(points)), numbers, np.full_like(numbers, -1))

    def cheapest(
        self, walls: Walls, costs: Floats, starts: Origins, inches: Floats, most: Floats, enough: float = 0
    ) -> tuple[Floats, Ints]:
        """Returns each start's least cost by an aim that its `inches` reach, and that aim.

        The aim is -1 where none costs less than `most`. Any cost of at most `enough` serves for the least.
        """
        best, by = most.copy(), np.full(len(most), UNREACHED, dtype=np.int64)
        leaning = costs + self._leaning
        aims = self._aims, self._runs, Packed(leaning), Packed(np.minimum.reduceat(leaning, self._firsts))
        steps = len(most) * min(len(self.points), _MOST_STEPS_A_HOP)
        run(hop_kernels.hop, steps, walls.packed, *aims, *starts, inches, float(enough), best, by)
        return best - self._leaning[by], by
