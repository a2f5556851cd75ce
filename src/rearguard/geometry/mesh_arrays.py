"""The flat arrays that a mesh hands to its kernels. A point is a complex number: x real, y imaginary."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Points = NDArray[np.complex128]

UNREACHED = -1
AT_GOAL = -2
"""A node that goes straight to goal number `g` has `AT_GOAL - g` as its parent."""

BLUR = 0.005
"""Curves are drawn this finely, so a point that is within this many inches of a border is on it."""
GRID = 1e-7
"""Vertices snap to this grid, so shapes that should touch do, whatever the rounding of their corners."""
NUDGE = GRID / 5
"""A point of an edge stands this far inside its face."""


class WallArrays(NamedTuple):
    """Straight walls, filed under the squares of a grid."""

    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    left: Ints
    """The face to the left of each wall, or -1 outside."""
    right: Ints
    first: Ints
    """Where each square's list starts in `members`."""
    members: Ints
    size: float
    columns: int
    rows: int


class Runs(NamedTuple):
    """Circles around short runs of places that lie close together, so that one test can skip a whole run."""

    x: Floats
    y: Floats
    radius: Floats
    first: Ints
    """Where each run's places start."""


class NearRuns(NamedTuple):
    """The runs that a leg may reach from each face, in each column of the table that is `size` wide."""

    runs: Ints
    first: Ints
    size: float
    columns: int


class NodeArrays(NamedTuple):
    """Places on the edges of faces where a route can bend, in order around each face."""

    x: Floats
    y: Floats
    face: Ints
    first_run: Ints
    """Where each face's runs start."""
    convex: Flags
    """For each face, whether all of it is in sight from anywhere in it."""
    back: Points
    """The unit vector back along the face's outline."""
    on: Points
    """The unit vector on along the face's outline."""
    juts: Flags
    """Whether the node is a corner that juts into its face."""
    run: Ints
    linked: Flags
    """Whether a leg can end at the node to cross into another face."""
    links: Ints
    """Each node has two entries: the same place in the face across either of its edges, or -1."""
    across: Ints
    """The edge that each link crosses."""


class FieldArrays(NamedTuple):
    """What a finished search knows of each node."""

    weights: Floats
    """What an inch of each face counts for."""
    goals: Points
    bends: Floats
    """Its cost to the goal, or infinity where no best route bends at it."""
    taut: Flags
    """Whether its way goes on in its own face."""
    least: Floats
    """The least of `bends` in each run."""


class EdgeArrays(NamedTuple):
    """The edges of faces, along which a route's crossings can slide."""

    tail: Points
    heading: Points
    length: Floats
    before: Ints
    """The previous edge, if it lies between the same two faces, or else -1."""
    after: Ints


class AimArrays(NamedTuple):
    """Places that a straight hop can be made to, filed in columns of the table that are `size` wide."""

    x: Floats
    y: Floats
    face: Ints
    spent: Floats
    """The part of the turn's inches that is needed beyond the place."""
    first_run: Ints
    """Where each column's runs start."""
    size: float
