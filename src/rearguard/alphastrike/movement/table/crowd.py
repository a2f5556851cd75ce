"""The bases on an open table, which a unit may pass over if they are friends but can never stop on."""

import math
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from rearguard.alphastrike.movement.planner import ROUNDING
from rearguard.geometry.mesh_arrays import Floats, Ints, Points


class Base(NamedTuple):
    name: str
    centre: complex
    radius: float


class Crowd:
    """All the `bases`, as a base of the given `radius` meets them."""

    def __init__(self, bases: tuple[Base, ...], radius: float) -> None:
        self.bases, self.radius = bases, radius
        self.centres = np.array([base.centre for base in bases], dtype=np.complex128)
        self.reach = np.array([base.radius + radius for base in bases])
        self._size = max(2 * float(self.reach.max(initial=0)), 1)
        self._squares: dict[tuple[float, float], list[Base]] = defaultdict(list)
        for base in bases:
            x, y, reach = base.centre.real, base.centre.imag, base.radius + radius
            columns, rows = ({(at - reach) // self._size, (at + reach) // self._size} for at in (x, y))
            for square in product(columns, rows):
                self._squares[square].append(base)

    def under(self, at: complex, own: str, slack: float = ROUNDING) -> list[Base]:
        """Returns the bases that the unit called `own` would overlap by more than `slack` at `at`."""
        near = self._squares.get((at.real // self._size, at.imag // self._size), ())
        reach = self.radius - slack
        return [base for base in near if abs(base.centre - at) < base.radius + reach and base.name != own]

    def touches(self, start: complex, toward: complex) -> Floats:
        """Returns how far along a line a base would first touch each other that is not behind it."""
        seen = (self.centres - start) * abs(toward - start) / (toward - start)
        met = (np.abs(seen.imag) < self.reach) & (seen.real > -self.reach)
        inches: Floats = seen.real[met] - np.sqrt(self.reach[met] ** 2 - seen.imag[met] ** 2)
        return inches

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.points(self.centres.real, self.centres.imag)))

    def overlaps(self, points: Points, slack: float = ROUNDING) -> tuple[Ints, Ints]:
        """Returns the pairs of a point and a base that overlap by more than `slack`, as two arrays."""
        places = np.asarray(shapely.points(points.real, points.imag))
        point, base = self._tree.query(places, "dwithin", float(self.reach.max(initial=0)))
        deep = np.abs(points[point] - self.centres[base]) < self.reach[base] - slack
        return point[deep], base[deep]

    def index(self, name: str) -> int:
        """Returns the number of the named unit's base, or -1 if it has none on the table."""
        return next((index for index, base in enumerate(self.bases) if base.name == name), -1)

    def rings(self, count: int) -> Points:
        """Returns `count` places around each base where another would just touch it."""
        around = np.exp(1j * math.tau * np.arange(count) / count)
        rings: Points = (self.centres[:, None] + self.reach[:, None] * around).ravel()
        return rings


crowd_of = lru_cache(maxsize=16)(Crowd)
