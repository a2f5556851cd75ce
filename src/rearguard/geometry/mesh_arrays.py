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
GRAZE = 1e-6
"""Nodes stand a hair inside their face, so a line along an edge misses it by about this much."""
TIE = 1e-9
"""Sums of floats that differ by less than this are equal."""


class WallArrays(NamedTuple):
    """Straight walls, listed square by square of a grid. A wall stands in the list of each that it is in."""

    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    left: Ints
    """The face to the left of each wall, or -1 outside."""
    right: Ints
    first: Ints
    """Where each square's list starts."""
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


class Blocks(NamedTuple):
    """Circles around the runs that lie near each other in one face."""

    x: Floats
    y: Floats
    radius: Floats
    first: Ints
    """Where each block's list starts in `runs`."""
    runs: Ints
    of_run: Ints
    """The block that holds each run."""
    of_face: Ints
    """Where each face's blocks start."""


class NodeArrays(NamedTuple):
    """Places on the edges of faces where a route can bend, in order around each face."""

    x: Floats
    y: Floats
    face: Ints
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


class Search(NamedTuple):
    """What a search knows as it goes. The kernel writes to all of it."""

    cost: Floats
    """For a node that is not yet settled, it is an upper bound."""
    parent: Ints
    waiting: Floats
    """The cost of each node that is reached but not yet settled."""
    earliest: Floats
    """The least of `waiting` in each run, at the outset."""
    dearest: Floats
    """The greatest cost in each run."""
    dearest_in_block: Floats
    taut: Flags
    """Whether each node's way goes on in its own face."""
    bends: Flags
    """Whether a best route can bend at each node."""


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
    least_in_block: Floats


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
