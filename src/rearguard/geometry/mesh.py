"""A table cut into faces by a set of outlines, and the nodes that routes run between."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from rearguard.geometry.mesh_arrays import (
    GRID,
    NUDGE,
    Blocks,
    EdgeArrays,
    Flags,
    Floats,
    Ints,
    NodeArrays,
    Points,
    Runs,
)
from rearguard.geometry.mesh_calls import Packed
from rearguard.geometry.mesh_walls import Walls, counting, points_of

_RUN = 12
LEANING = 1e-5
"""A tie goes toward the table's middle, which a mirror does not move, by this much for each inch."""


class Mesh:
    """An edge runs from `tail` to `head` with its `face` on the left. Its `twin` runs back beside it."""

    def __init__(self, outlines: Sequence[Any], width: float, depth: float) -> None:
        self.width, self.depth, self.middle = width, depth, complex(width, depth) / 2
        noded = shapely.union_all(outlines, grid_size=GRID)
        self.faces = shapely.orient_polygons(shapely.get_parts(shapely.polygonize([noded])))
        rings, owners = shapely.get_rings(self.faces, return_index=True)
        corners = points_of(rings)
        counts = shapely.get_num_coordinates(rings).astype(np.int64) - 1
        ring, place = counting(counts)
        index = np.arange(len(ring), dtype=np.int64)
        self.tail, self.head = corners[index + ring], corners[index + ring + 1]
        self.ring = ring
        """The closed outline that each edge is part of. A face with holes has several."""
        self.face: Ints = owners[ring].astype(np.int64)
        self.next: Ints = index - place + (place + 1) % counts[ring]
        self.previous: Ints = index - place + (place - 1) % counts[ring]
        self.length: Floats = np.abs(self.head - self.tail)
        self.heading: Points = (self.head - self.tail) / self.length
        vertex = np.unique(self.tail, return_inverse=True)[1].astype(np.int64)
        self._turn_at_pinches(vertex)
        self.opening: Floats = np.angle(-self.heading[self.previous] / self.heading) % (2 * np.pi)
        """The angle of the face at each edge's tail."""
        self.convex = np.bincount(self.face.astype(np.intp), self.opening > np.pi) == 0
        self.twin = self._twins(vertex)
        self.beyond: Ints = np.where(self.twin < 0, -1, self.face[self.twin])

    def _turn_at_pinches(self, vertex: Ints) -> None:
        """Where two rings of a face touch, its corners there lie between the rings, not around each."""
        places = vertex * len(self.faces) + self.face
        ordered = np.sort(places)
        for place in set(ordered[1:][ordered[1:] == ordered[:-1]].tolist()):
            leaving = np.flatnonzero(places == place)
            arriving = self.previous[leaving]
            openings = np.angle(-self.heading[arriving, None] / self.heading[leaving]) % (2 * np.pi)
            onward = leaving[openings.argmin(axis=1)]
            self.next[arriving], self.previous[onward] = onward, arriving

    def _twins(self, vertex: Ints) -> Ints:
        there, back = vertex * len(vertex) + vertex[self.next], vertex[self.next] * len(vertex) + vertex
        order = np.argsort(there)
        found = order[np.searchsorted(there, back, sorter=order).clip(max=len(order) - 1)]
        return np.where(there[found] == back, found, -1).astype(np.int64)

    @cached_property
    def inner_points(self) -> Points:
        """There is one point well inside each face."""
        return points_of(shapely.point_on_surface(self.faces))

    @cached_property
    def walls(self) -> Walls:
        kept = np.flatnonzero(self.twin < np.arange(len(self.twin)))
        return Walls(
            self.tail[kept], self.head[kept], self.face[kept], self.beyond[kept], self.width, self.depth
        )

    @cached_property
    def edges(self) -> Packed[EdgeArrays]:
        before = np.where(self.beyond[self.previous] == self.beyond, self.previous, -1)
        after = np.where(self.beyond[self.next] == self.beyond, self.next, -1)
        return Packed(EdgeArrays(self.tail, self.heading, self.length, before, after))

    def leaning(self, points: Any) -> Any:
        """Returns the tiny cost that settles a tie between points."""
        return LEANING * abs(points - self.middle)

    def locate(self, points: Points) -> Ints:
        """Returns the face that holds each point, or -1."""
        return self.walls.locate(points)

    def crossings(self, start: complex, end: complex) -> Floats:
        """Returns how far along the line, from 0 to 1, it meets each edge that it meets, in order."""
        return self.walls.crossings(start, end)

    def along(self, edges: Ints, shares: Floats, depth: Floats | float = NUDGE) -> Points:
        """Returns points part of the way along edges, and `depth` inside their faces."""
        inside: Points = self.tail[edges] + self.heading[edges] * (shares * self.length[edges] + 1j * depth)
        return inside

    def inside_corners(self, edges: Ints, depth: Floats | float = NUDGE) -> Points:
        """Returns points `depth` inside the faces at the tails of edges."""
        inside: Points = self.tail[edges] + depth * self.heading[edges] * np.exp(0.5j * self.opening[edges])
        return inside


def runs_of(points: Points, groups: Ints, most: int = _RUN, reach: Any = 100 * GRID) -> tuple[Runs, Ints]:
    """Cuts points into runs that each lie in one group, and says which run each point is in.

    A run's circle holds all that is within `reach` of its points.
    """
    begins = np.flatnonzero(np.diff(groups, prepend=-1 - groups[:1]))
    is_first = counting(np.diff(begins, append=len(points)))[1] % most == 0
    first, run = np.append(np.flatnonzero(is_first), len(points)), np.cumsum(is_first, dtype=np.int64) - 1
    middle = np.add.reduceat(points, first[:-1].astype(np.intp)) / np.diff(first)
    radius = np.maximum.reduceat(np.abs(points - middle[run]) + reach, first[:-1].astype(np.intp))
    return Runs(middle.real.copy(), middle.imag.copy(), radius, first.astype(np.int64)), run


def _blocks_of(mesh: Mesh, runs: Runs, faces: Ints) -> Blocks:
    """Makes about as many blocks as each has runs, so that a search of both is at its shortest."""
    across = math.ceil(len(faces) ** 0.25)
    column, row = (
        (runs.x * (across / mesh.width)).astype(np.int64),
        (runs.y * (across / mesh.depth)).astype(np.int64),
    )
    squares = (faces * (across + 1) + column) * (across + 1) + row
    order = squares.argsort(kind="stable")
    circles, block = runs_of((runs.x + 1j * runs.y)[order], squares[order], 4 * across**2, runs.radius[order])
    of_face = faces[order[circles.first[:-1]]].searchsorted(np.arange(len(mesh.faces) + 1))
    return Blocks(*circles, order.astype(np.int64), block[order.argsort()], of_face.astype(np.int64))


class Nodes:
    """The corners of the open faces, and pairs of points at most `spacing` apart along `crossable` edges."""

    def __init__(self, mesh: Mesh, open_faces: Flags, crossable: Flags, spacing: float) -> None:
        self.mesh = mesh
        parts = np.where(crossable, np.ceil(mesh.length / spacing - GRID), 1).astype(np.int64).clip(min=1)
        parts[~open_faces[mesh.face]] = 0
        # Edges are numbered around each face in turn, so the nodes come out in that order too.
        self.edge, mark = counting(parts)
        edge, first, corner = self.edge, np.cumsum(parts) - parts, mark == 0
        before, twin = np.where(corner, mesh.previous[edge], edge), mesh.twin[edge]
        self.points: Points = np.where(
            corner, mesh.inside_corners(edge), mesh.along(edge, mark / parts[edge])
        )
        self.face: Ints = mesh.face[edge]
        over_edge = np.where(corner, first[mesh.next[twin]], first[twin] + parts[edge] - mark)
        over_before = np.where(corner, first[mesh.twin[before]], -1)
        self.across: Ints = np.column_stack([edge, before])
        self.links: Ints = np.where(crossable[self.across], np.column_stack([over_edge, over_before]), -1)
        self.juts: Flags = corner & (mesh.opening[edge] > np.pi)
        runs, run = runs_of(self.points, mesh.ring[edge])
        self.runs = Packed(runs)
        self.blocks = Packed(_blocks_of(mesh, runs, self.face[runs.first[:-1]]))
        self.packed = Packed(
            NodeArrays(
                self.points.real.copy(),
                self.points.imag.copy(),
                self.face,
                mesh.convex,
                -mesh.heading[before],
                mesh.heading[edge],
                self.juts,
                run,
                self.links.max(axis=1) >= 0,
                self.links.ravel(),
                self.across.ravel(),
            )
        )

    def in_each_run(self, pick: np.ufunc, values: Floats) -> Floats:
        """Returns the least or the greatest of the nodes' values in each run."""
        picked: Floats = pick.reduceat(values, self.runs.arrays.first[:-1].astype(np.intp))
        return picked

    def in_each_block(self, pick: np.ufunc, values: Floats) -> Floats:
        """Returns the least or the greatest of the runs' values in each block."""
        blocks = self.blocks.arrays
        picked: Floats = pick.reduceat(values[blocks.runs], blocks.first[:-1].astype(np.intp))
        return picked
