"""A table cut into faces by a set of outlines, and the nodes that routes run between."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray

from rearguard.geometry import mesh_kernels
from rearguard.geometry.kernels import Kernels
from rearguard.geometry.mesh_arrays import Flags, Floats, Ints, NodeArrays, Points, Walls

KERNELS = Kernels(mesh_kernels)

# Vertices snap to this grid, so shapes that should touch do, whatever the rounding of their corners.
GRID = 1e-7
_NUDGE = GRID / 5
_Number = TypeVar("_Number", np.int64, np.float64, np.complex128)


def points_of(shapes: Any) -> Points:
    return shapely.get_coordinates(shapes).view(np.complex128).ravel()


def counting(counts: Ints) -> tuple[Ints, Ints]:
    """For counts 2, 3: the owners 0 0 1 1 1, and the places 0 1 0 1 2."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def distinct(values: NDArray[_Number]) -> NDArray[_Number]:
    """In order. `np.unique` hashes, which at these sizes takes several times as long."""
    values = np.sort(values)
    return values.compress(np.append(True, values[1:] != values[:-1])[: len(values)])


class Mesh:
    """An edge runs from `tail` to `head` with its `face` on the left. Its `twin` runs back beside it."""

    def __init__(self, outlines: Sequence[Any], width: float, depth: float) -> None:
        self.width, self.depth = width, depth
        noded = shapely.union_all(outlines, grid_size=GRID)
        self.faces = shapely.orient_polygons(shapely.get_parts(shapely.polygonize([noded])))
        rings, owners = shapely.get_rings(self.faces, return_index=True)
        corners = points_of(rings)
        counts = shapely.get_num_coordinates(rings).astype(np.int64) - 1
        ring, place = counting(counts)
        index = np.arange(len(ring))
        self.tail, self.head = corners[index + ring], corners[index + ring + 1]
        self.face: Ints = owners[ring].astype(np.int64)
        self.next: Ints = index - place + (place + 1) % counts[ring]
        self.previous: Ints = index - place + (place - 1) % counts[ring]
        self.length: Floats = np.abs(self.head - self.tail)
        self.heading: Points = (self.head - self.tail) / self.length
        self.opening: Floats = np.angle(-self.heading[self.previous] / self.heading) % (2 * np.pi)
        """The angle of the face at each edge's tail."""
        self.convex = np.bincount(self.face, self.opening > np.pi) == 0
        self.twin = self._twins()
        self.beyond: Ints = np.where(self.twin < 0, -1, self.face[self.twin])

    def _twins(self) -> Ints:
        vertex = np.unique(self.tail, return_inverse=True)[1]
        there, back = vertex * len(vertex) + vertex[self.next], vertex[self.next] * len(vertex) + vertex
        order = np.argsort(there)
        found = order[np.searchsorted(there, back, sorter=order).clip(max=len(order) - 1)]
        return np.where(there[found] == back, found, -1)

    @cached_property
    def inner_points(self) -> Points:
        """One point well inside each face."""
        return points_of(shapely.point_on_surface(self.faces))

    @cached_property
    def walls(self) -> Walls:
        kept = np.flatnonzero(self.twin < np.arange(len(self.twin)))
        edges = np.column_stack([self.tail[kept], self.head[kept]]).view(np.float64)
        size = (
            max(math.sqrt(self.width * self.depth / (len(kept) + 1)), (self.width + self.depth) / 2000) * 1.4
        )
        columns, rows = int(self.width / size) + 1, int(self.depth / size) + 1
        low, high = (
            (corner / size).astype(np.int64).clip(0, (columns - 1, rows - 1))
            for corner in (
                np.minimum(edges[:, :2], edges[:, 2:]) - GRID,
                np.maximum(edges[:, :2], edges[:, 2:]) + GRID,
            )
        )
        span = high - low + 1
        wall, place = counting(span[:, 0] * span[:, 1])
        column, row = low[wall, 0] + place % span[wall, 0], low[wall, 1] + place // span[wall, 0]
        # A long slanted wall passes through few of the squares in the box around it.
        along = self.heading[kept][wall]
        aside = (((column + 0.5 + 1j * (row + 0.5)) * size - self.tail[kept][wall]) / along).imag
        near = np.abs(aside) < size * 0.71
        square, wall = (row * columns + column)[near], wall[near]
        order = np.argsort(square, kind="stable")
        first = np.searchsorted(square[order], np.arange(columns * rows + 1)).astype(np.int64)
        sides = np.column_stack([self.face[kept], self.beyond[kept]])
        return Walls(edges, sides, first, wall[order], size, columns, rows)

    def locate(self, points: Points) -> Ints:
        """The face that holds each point, or -1."""
        faces: Ints = KERNELS.expecting(30 * len(points)).locate(self.walls, points)
        return faces

    def in_sight(self, starts: Points, ends: Points) -> Flags:
        """Whether each line stays inside one face."""
        seen: Flags = KERNELS.expecting(30 * len(starts)).in_sight(self.walls, starts, ends)
        return seen

    def crossings(self, start: complex, end: complex) -> Floats:
        """How far along the line, from 0 to 1, it meets each wall that it meets, in order."""
        ends = (self.walls.edges.view(np.complex128) - start) / (end - start)
        a, b = ends[(ends[:, 0].imag * ends[:, 1].imag <= 0) & (ends[:, 0].imag != ends[:, 1].imag)].T
        along = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
        return distinct(along[(along > 0) & (along < 1)])

    def along(self, edges: Ints, shares: Floats) -> Points:
        """Points part of the way along edges, a hair inside their faces."""
        inside: Points = self.tail[edges] + self.heading[edges] * (shares * self.length[edges] + 1j * _NUDGE)
        return inside


class Nodes:
    """Corners of faces, and pairs of points on either side of the edges that can be crossed.

    Edge `e` is cut into `parts[e]` equal parts, and `marks` says which cuts of `edges` get a pair.
    """

    def __init__(
        self, mesh: Mesh, crossable: Flags, parts: Ints, corners: Ints, edges: Ints, marks: Ints
    ) -> None:
        self.mesh, self.crossable, self.parts = mesh, crossable, parts
        edge = np.concatenate([corners, edges, mesh.twin[edges]])
        mark = np.concatenate([np.zeros_like(corners), marks, parts[edges] - marks])
        self._stride = int(parts.max(initial=0)) + 1
        # Edges are numbered around each face in turn, so this also sorts the nodes by face.
        self._keys = distinct(edge * self._stride + mark)
        self.edge, self.mark = edge, mark = np.divmod(self._keys, self._stride)
        corner = mark == 0
        before = np.where(corner, mesh.previous[edge], edge)
        on, back, turn = mesh.heading[edge], -mesh.heading[before], mesh.opening[edge]
        inward = mesh.tail[edge] + _NUDGE * on * np.exp(0.5j * turn)
        self.points: Points = np.where(corner, inward, mesh.along(edge, mark / parts[edge]))
        twin = mesh.twin[edge]
        links = np.column_stack(
            [
                self._find(np.where(corner, mesh.next[twin], twin), np.where(corner, 0, parts[edge] - mark)),
                np.where(corner, self._find(mesh.twin[before], mark), -1),
            ]
        )
        across = np.column_stack([edge, before])
        links[~crossable[across]] = -1
        face = mesh.face[edge]
        self.arrays = NodeArrays(
            self.points.real.copy(),
            self.points.imag.copy(),
            face,
            np.searchsorted(face, np.arange(len(mesh.faces) + 1)).astype(np.int64),
            mesh.convex,
            np.column_stack([back, on]).view(np.float64),
            corner & (turn > np.pi),
            (links[:, 0] >= 0) | (links[:, 1] >= 0),
            links,
            across,
        )

    def _find(self, edges: Ints, marks: Ints) -> Ints:
        keys = edges * self._stride + marks
        found = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[found] == keys, found, -1)

    def inward(self, node: int, depth: float) -> complex:
        """A point this far into the face from a corner node."""
        step = complex(self.points[node] - self.mesh.tail[self.edge[node]])
        return complex(self.points[node]) + depth * step / abs(step)

    @classmethod
    def spaced(cls, mesh: Mesh, open_faces: Flags, crossable: Flags, spacing: float) -> "Nodes":
        parts = np.where(crossable, np.ceil(mesh.length / spacing), 1).astype(np.int64)
        edges, marks = counting(np.where(mesh.twin > np.arange(len(parts)), parts - 1, 0))
        return cls(mesh, crossable, parts, np.flatnonzero(open_faces[mesh.face]), edges, marks + 1)

    def around(self, chosen: Flags, finer: int) -> "Nodes":
        """The chosen nodes and their neighbours, with `finer` times as many crossing places among them."""
        mesh, parts = self.mesh, self.parts * finer
        edge, mark = self.edge[chosen], self.mark[chosen] * finer
        corners = edge[mark == 0]
        before = mesh.previous[corners]
        edge, mark = np.concatenate([edge, before]), np.concatenate([mark, parts[before]])
        edge, mark = edge[self.crossable[edge]], mark[self.crossable[edge]]
        twin = mesh.twin[edge]
        corners = np.concatenate([corners, edge, mesh.next[edge], twin, mesh.next[twin]])
        marks = mark[:, None] + np.arange(-finer, finer + 1)
        row, column = np.nonzero((marks > 0) & (marks < parts[edge, None]))
        return Nodes(mesh, self.crossable, parts, corners, edge[row], marks[row, column])
