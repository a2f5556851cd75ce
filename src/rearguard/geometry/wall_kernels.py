"""The inner loops that find what a line meets and where a point stands. `mesh_calls.run` runs them."""

import math
from typing import Any

from rearguard.geometry.mesh_arrays import BLUR, GRAZE, NUDGE, TIE, WallArrays

# Rounding to tenths of an inch moves a point by at most this much.
_ROUNDED_BY = math.hypot(0.05, 0.05)


def first_met(walls: WallArrays, begin: int, end: int, x0: float, y0: float, x1: float, y1: float) -> int:
    """Returns the first wall from `begin` up to `end` that the line meets, or -1.

    To touch a wall is to meet it, so that no line slips through a vertex where two walls join.
    """
    dx, dy, xs0, ys0, xs1, ys1 = x1 - x0, y1 - y0, walls.x0, walls.y0, walls.x1, walls.y1
    for wall in range(begin, end):
        ax, ay = xs0[wall] - x0, ys0[wall] - y0
        bx, by = xs1[wall] - x0, ys1[wall] - y0
        if (dx * ay - dy * ax) * (dx * by - dy * bx) > 0:
            continue
        # A wall that is in line with it may still lie wholly before its start or beyond its end.
        along_a, along_b, length = dx * ax + dy * ay, dx * bx + dy * by, dx * dx + dy * dy
        if (along_a < 0 and along_b < 0) or (along_a > length and along_b > length):
            continue
        ex, ey = bx - ax, by - ay
        if (ey * ax - ex * ay) * (ex * (dy - ay) - ey * (dx - ax)) <= 0:
            return wall
    return -1


def square_of(at: float, size: float, count: int) -> int:
    index = int(at / size)
    return 0 if index < 0 else index if index < count else count - 1


def wall_between(walls: WallArrays, x0: float, y0: float, x1: float, y1: float, likely: int) -> int:
    """Returns a wall that the line meets, or -1. It tries any `likely` wall, then the squares on its way."""
    if likely >= 0 and first_met(walls, likely, likely + 1, x0, y0, x1, y1) >= 0:
        return likely
    first, size, rows = walls.first, walls.size, walls.rows
    column, last = square_of(x0, size, walls.columns), square_of(x1, size, walls.columns)
    east, enters = (1 if x1 >= x0 else -1), square_of(y0, size, rows)
    while True:
        y = y1 if column == last else y0 + (y1 - y0) * ((column + (east > 0)) * size - x0) / (x1 - x0)
        leaves = square_of(y, size, rows)
        low, high = (enters, leaves) if enters < leaves else (leaves, enters)
        # The squares of one column are filed together.
        begin, end = first[column * rows + low], first[column * rows + high + 1]
        wall = first_met(walls, begin, end, x0, y0, x1, y1) if begin < end else -1
        if wall >= 0 or column == last:
            return wall
        column, enters = column + east, leaves


def is_cut(walls: WallArrays, start: complex, end: complex) -> bool:
    return start != end and wall_between(walls, start.real, start.imag, end.real, end.imag, -1) >= 0


def in_sight(walls: WallArrays, starts: Any, ends: Any, seen: Any) -> None:
    for i in range(len(starts)):
        seen[i] = not is_cut(walls, starts[i], ends[i])


def face_at(walls: WallArrays, x: float, y: float) -> int:
    """Returns the face of a point, or -1. It is the north side of the nearest wall due south of the point."""
    # The odd offset keeps the ray off every vertex.
    x += 1.37e-10
    column, highest, face = square_of(x, walls.size, walls.columns), -math.inf, -1
    for row in range(square_of(y, walls.size, walls.rows), -1, -1):
        square = column * walls.rows + row
        for wall in range(walls.first[square], walls.first[square + 1]):
            x0, x1 = walls.x0[wall], walls.x1[wall]
            if (x0 > x) != (x1 > x):
                at = walls.y0[wall] + (walls.y1[wall] - walls.y0[wall]) * (x - x0) / (x1 - x0)
                if highest < at <= y:
                    highest, face = at, walls.left[wall] if x1 > x0 else walls.right[wall]
        if highest >= row * walls.size:
            break
    return int(face)


def locate(walls: WallArrays, points: Any, faces: Any) -> None:
    for i in range(len(points)):
        faces[i] = face_at(walls, points[i].real, points[i].imag)


def nearest(walls: WallArrays, ranks: Any, at: complex, within: float) -> tuple[complex, int]:
    """Returns the nearest point of the lowest-ranking face `within` reach of `at`, and that face.

    The point lies on no wall. The face is -1 where all the ranks are infinite.
    """
    x, y, size = at.real, at.imag, walls.size
    own = face_at(walls, x, y)
    point, face, rank, least = at, -1, math.inf, math.inf
    low, high = square_of(y - within, size, walls.rows), square_of(y + within, size, walls.rows)
    for column in range(
        square_of(x - within, size, walls.columns), square_of(x + within, size, walls.columns) + 1
    ):
        for wall in range(
            walls.first[column * walls.rows + low], walls.first[column * walls.rows + high + 1]
        ):
            x0, x1 = walls.x0[wall] - x, walls.x1[wall] - x
            if (x0 > within and x1 > within) or (x0 < -within and x1 < -within):
                continue
            tail = complex(walls.x0[wall], walls.y0[wall])
            span = complex(walls.x1[wall], walls.y1[wall]) - tail
            share, margin = ((at - tail) / span).real, min(GRAZE / abs(span), 0.5)
            away = abs(tail + span * min(max(share, 0.0), 1.0) - at)
            if away > within:
                continue
            if away < NUDGE / 2:
                own = -1
            foot = tail + span * min(max(share, margin), 1 - margin)
            for side, turn in ((walls.left[wall], 1j), (walls.right[wall], -1j)):
                if ranks[side] < rank or (ranks[side] == rank < math.inf and away < least):
                    inside = foot + span * turn * (NUDGE / abs(span))
                    if face_at(walls, inside.real, inside.imag) == side:
                        point, face, rank, least = inside, side, ranks[side], away
    if ranks[own] <= rank and ranks[own] < math.inf:
        return at, own
    return point, face


def stand(walls: WallArrays, ranks: Any, levels: Any, at: complex) -> tuple[complex, int]:
    """Returns the point and the face on which `at` stands. On a border that is the lower-ranking face.

    A point in whole tenths may have been rounded off a border, so it still stands on any lower level there.
    """
    point, face = nearest(walls, ranks, at, BLUR)
    if face >= 0 and abs(10 * at - complex(round(10 * at.real), round(10 * at.imag))) < TIE:
        near_point, near_face = nearest(walls, ranks, at, _ROUNDED_BY)
        if levels[near_face] < levels[face]:
            return near_point, near_face
    return point, face


def stand_all(walls: WallArrays, ranks: Any, levels: Any, points: Any, xs: Any, ys: Any, faces: Any) -> None:
    for i in range(len(points)):
        point, faces[i] = stand(walls, ranks, levels, points[i])
        xs[i], ys[i] = point.real, point.imag


def nearest_all(
    walls: WallArrays, ranks: Any, within: float, points: Any, xs: Any, ys: Any, faces: Any
) -> None:
    for i in range(len(points)):
        point, faces[i] = nearest(walls, ranks, points[i], within)
        xs[i], ys[i] = point.real, point.imag
