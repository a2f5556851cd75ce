"""The flat arrays that a mesh hands to its kernels. A point is a complex number: x real, y imaginary."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Points = NDArray[np.complex128]

AT_GOAL = -1
"""As a node's parent: it goes straight to the goal."""
UNREACHED = -2


class Walls(NamedTuple):
    """Every edge between faces, filed under the squares of a grid."""

    edges: Floats
    """x0, y0, x1, y1."""
    sides: Ints
    """The face to the left and the face to the right; -1 outside."""
    first: Ints
    """Where each square's list starts in `members`."""
    members: Ints
    size: float
    columns: int
    rows: int


class NodeArrays(NamedTuple):
    """Places on the edges of faces where a route can bend, sorted by face."""

    x: Floats
    y: Floats
    face: Ints
    first: Ints
    """Where each face's nodes start."""
    convex: Flags
    """For each face, whether all of it is in sight from anywhere in it."""
    wedges: Floats
    """Unit vectors back along its face's outline, and on along it."""
    juts: Flags
    """Whether it is a corner that juts into its face."""
    ends: Flags
    """Whether a leg can end here to cross into another face."""
    links: Ints
    """The same place in the faces across its two edges, or -1."""
    across: Ints
    """The edges that those links cross."""
