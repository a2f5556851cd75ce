"""The inner loops of routes on an open table. `mesh_calls.run` runs them plain or compiled."""

import heapq
import math
from typing import Any

from rearguard.geometry.mesh_arrays import (
    AT_GOAL,
    NUDGE,
    UNREACHED,
    EdgeArrays,
    FieldArrays,
    NodeArrays,
    Origins,
    Runs,
    WallArrays,
)

# Nodes stand a hair inside their face, so a line along an edge misses it by about this much.
_GRAZE = 1e-6
# Sums of floats that differ by less than this are equal.
_TIE = 1e-9
# Two routes that differ by less than this are equally good, since corners have snapped to a grid.
_EVEN = 5e-6
_FINEST_SLIDE = 1e-4
# A goal this near to a node is at the node.
_AT_NODE = 1e-4


def crosses(walls: WallArrays, wall: int, x0: float, y0: float, x1: float, y1: float) -> bool:
    """To touch a wall is to cross it, so that no line slips through a vertex where two walls meet."""
    ax, ay, bx, by = walls.x0[wall] - x0, walls.y0[wall] - y0, walls.x1[wall] - x0, walls.y1[wall] - y0
    dx, dy = x1 - x0, y1 - y0
    if (dx * ay - dy * ax) * (dx * by - dy * bx) > 0:
        return False
    ex, ey = bx - ax, by - ay
    return bool((ey * ax - ex * ay) * (ex * (dy - ay) - ey * (dx - ax)) <= 0)


def _square(at: float, size: float, count: int) -> int:
    index = int(at / size)
    return 0 if index < 0 else index if index < count else count - 1


def wall_between(walls: WallArrays, x0: float, y0: float, x1: float, y1: float) -> int:
    """Returns a wall that the line meets, or -1. Only the squares along the line are searched."""
    first, members, size, rows = walls.first, walls.members, walls.size, walls.rows
    column, last = _square(x0, size, walls.columns), _square(x1, size, walls.columns)
    east, enters = (1 if x1 >= x0 else -1), _square(y0, size, rows)
    while True:
        y = y1 if column == last else y0 + (y1 - y0) * ((column + (east > 0)) * size - x0) / (x1 - x0)
        leaves = _square(y, size, rows)
        low, high = (enters, leaves) if enters < leaves else (leaves, enters)
        # The squares of one column are filed together.
        for member in range(first[column * rows + low], first[column * rows + high + 1]):
            if crosses(walls, members[member], x0, y0, x1, y1):
                return int(members[member])
        if column == last:
            return -1
        column, enters = column + east, leaves


def is_cut(walls: WallArrays, start: complex, end: complex) -> bool:
    return start != end and wall_between(walls, start.real, start.imag, end.real, end.imag) >= 0


def in_sight(walls: WallArrays, starts: Any, ends: Any, seen: Any) -> None:
    for i in range(len(starts)):
        seen[i] = not is_cut(walls, starts[i], ends[i])


def face_at(walls: WallArrays, x: float, y: float) -> int:
    """Returns the face of a point, or -1. It is the north side of the nearest wall due south of the point."""
    # The odd offset keeps the ray off every vertex.
    x += 1.37e-10
    column, nearest, face = _square(x, walls.size, walls.columns), -math.inf, -1
    for row in range(_square(y, walls.size, walls.rows), -1, -1):
        square = column * walls.rows + row
        for member in range(walls.first[square], walls.first[square + 1]):
            wall = walls.members[member]
            x0, x1 = walls.x0[wall], walls.x1[wall]
            if (x0 > x) != (x1 > x):
                at = walls.y0[wall] + (walls.y1[wall] - walls.y0[wall]) * (x - x0) / (x1 - x0)
                if nearest < at <= y:
                    nearest, face = at, walls.left[wall] if x1 > x0 else walls.right[wall]
        if nearest >= row * walls.size:
            break
    return int(face)


def locate(walls: WallArrays, points: Any, faces: Any) -> None:
    for i in range(len(points)):
        faces[i] = face_at(walls, points[i].real, points[i].imag)


def stand(walls: WallArrays, ranks: Any, at: complex, within: float) -> tuple[complex, int]:
    """Returns the nearest point of the lowest-ranking face `within` reach of `at`, and that face.

    The point lies on no wall. The face is -1 where all the ranks are infinite.
    """
    x, y, size = at.real, at.imag, walls.size
    own = face_at(walls, x, y)
    point, face, rank, least = at, -1, math.inf, math.inf
    low, high = _square(y - within, size, walls.rows), _square(y + within, size, walls.rows)
    for column in range(
        _square(x - within, size, walls.columns), _square(x + within, size, walls.columns) + 1
    ):
        for member in range(
            walls.first[column * walls.rows + low], walls.first[column * walls.rows + high + 1]
        ):
            wall = walls.members[member]
            tail = complex(walls.x0[wall], walls.y0[wall])
            span = complex(walls.x1[wall], walls.y1[wall]) - tail
            share, margin = ((at - tail) / span).real, min(_GRAZE / abs(span), 0.5)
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


def stand_all(
    walls: WallArrays, ranks: Any, points: Any, within: float, xs: Any, ys: Any, faces: Any
) -> None:
    for i in range(len(points)):
        point, faces[i] = stand(walls, ranks, points[i], within)
        xs[i], ys[i] = point.real, point.imag


def fits(nodes: NodeArrays, node: int, dx: float, dy: float, taut: bool, margin: float) -> bool:
    """Whether a leg can run this way from a node: into its face and, if `taut`, wrapped around its corner."""
    on, back = nodes.on[node], nodes.back[node]
    ahead, behind = on.real * dy - on.imag * dx, back.imag * dx - back.real * dy
    if not nodes.juts[node]:
        return bool(not taut and ahead >= -margin and behind >= -margin)
    enters = ahead >= -margin or behind >= -margin
    return bool(enters and (not taut or ahead <= margin or behind <= margin))


def straight(
    walls: WallArrays, goals: Any, x: float, y: float, weight: float, best: float
) -> tuple[float, int]:
    """Lowers `best` by a straight leg to a goal in sight. A goal that is a line has a NaN for x or y."""
    by = UNREACHED
    for goal in range(len(goals)):
        to_x = x if math.isnan(goals[goal].real) else goals[goal].real
        to_y = y if math.isnan(goals[goal].imag) else goals[goal].imag
        cost = weight * math.hypot(to_x - x, to_y - y)
        if cost < best and (cost == 0 or wall_between(walls, x, y, to_x, to_y) < 0):
            best, by = cost, AT_GOAL - goal
    return best, by


def seed(
    walls: WallArrays, nodes: NodeArrays, weights: Any, goals: Any, live: Any, cost: Any, parent: Any
) -> None:
    for node in live:
        weight = weights[nodes.face[node]]
        cost[node], parent[node] = straight(walls, goals, nodes.x[node], nodes.y[node], weight, cost[node])


def spread(
    walls: WallArrays,
    nodes: NodeArrays,
    runs: Runs,
    weights: Any,
    climbs: Any,
    live: Any,
    dearest: Any,
    cost: Any,
    parent: Any,
    taut: Any,
) -> None:
    """Runs Dijkstra's search from the `live` nodes that are already reached.

    For any other node `cost` is an upper bound, and `dearest` is the greatest cost in each run.
    """
    xs, ys, links, run_xs, run_ys = nodes.x, nodes.y, nodes.links, runs.x, runs.y
    radii: Any = runs.radius
    waiting = [(cost[node], node) for node in live if parent[node] != UNREACHED]
    heapq.heapify(waiting)
    unsettled = [
        [run for run in range(nodes.first_run[face], nodes.first_run[face + 1]) if dearest[run] > 0]
        for face in range(len(nodes.convex))
    ]
    while waiting:
        spent, node = heapq.heappop(waiting)
        if spent > cost[node]:
            continue
        for link in (2 * node, 2 * node + 1):
            twin, total = links[link], spent + climbs[nodes.across[link]]
            if twin >= 0 and total < cost[twin]:
                cost[twin], parent[twin] = total, node
                heapq.heappush(waiting, (total, twin))
        face, x, y, wall = nodes.face[node], xs[node], ys[node], -1
        # Inside one face a best route bends only around a corner that juts into it.
        taut[node] = spent > _AT_NODE if parent[node] <= AT_GOAL else nodes.face[parent[node]] == face
        if taut[node] and not nodes.juts[node]:
            continue
        weight, convex = weights[face], nodes.convex[face]
        for run in unsettled[face]:
            if dearest[run] <= spent:
                continue
            dx, dy, reach = run_xs[run] - x, run_ys[run] - y, (dearest[run] - spent) / weight + radii[run]
            if dx * dx + dy * dy >= reach * reach or not fits(nodes, node, dx, dy, taut[node], radii[run]):
                continue
            most = -math.inf
            for other in range(runs.first[run], runs.first[run + 1]):
                dx, dy, reach = xs[other] - x, ys[other] - y, (cost[other] - spent) / weight - _TIE
                if (
                    reach > 0
                    and dx * dx + dy * dy < reach * reach
                    and fits(
                        nodes, other, -dx, -dy, links[2 * other] < 0 and links[2 * other + 1] < 0, _GRAZE
                    )
                    and fits(nodes, node, dx, dy, taut[node], _GRAZE)
                    and (wall < 0 or not crosses(walls, wall, x, y, xs[other], ys[other]))
                ):
                    wall = -1 if convex else wall_between(walls, x, y, xs[other], ys[other])
                    if wall < 0:
                        cost[other], parent[other] = spent + weight * math.sqrt(dx * dx + dy * dy), node
                        heapq.heappush(waiting, (cost[other], other))
                if cost[other] > most:
                    most = cost[other]
            dearest[run] = most


def onward(
    walls: WallArrays,
    nodes: NodeArrays,
    runs: Runs,
    field: FieldArrays,
    at: complex,
    face: int,
    best: float,
    hint: int,
) -> tuple[float, int, int]:
    """Lowers `best` by the cheapest first leg from `at`, and says which node or goal that goes to.

    It also names a node in another direction that is just as good, if there is one. The run `hint` is tried
    first, since a good bound spares most tests of sight.
    """
    x, y, xs, ys, cost, least = at.real, at.imag, nodes.x, nodes.y, field.bends, field.least
    weight, wall, rival = field.weights[face], -1, UNREACHED
    best, by = straight(walls, field.goals, x, y, weight, best)
    begin, count = nodes.first_run[face], nodes.first_run[face + 1] - nodes.first_run[face]
    skip, bound = hint - begin if 0 <= hint - begin < count else 0, best - _EVEN
    for turn in range(count):
        run = begin + (turn + skip) % count
        if least[run] >= bound:
            continue
        if least[run] + weight * (math.hypot(runs.x[run] - x, runs.y[run] - y) - runs.radius[run]) >= bound:
            continue
        for node in range(runs.first[run], runs.first[run + 1]):
            if cost[node] >= bound:
                continue
            dx, dy = x - xs[node], y - ys[node]
            total = cost[node] + weight * math.sqrt(dx * dx + dy * dy)
            if total >= bound or not fits(nodes, node, dx, dy, field.taut[node], _GRAZE):
                continue
            if wall < 0 or not crosses(walls, wall, x, y, xs[node], ys[node]):
                wall = wall_between(walls, x, y, xs[node], ys[node])
            if wall < 0 and total < best - _EVEN:
                best, by, rival, bound = total, node, UNREACHED, total + _EVEN
            elif wall < 0 and abs(dx * (y - ys[by]) - dy * (x - xs[by])) > _AT_NODE:
                rival = node
    return best, by, rival


def onward_all(
    walls: WallArrays,
    nodes: NodeArrays,
    runs: Runs,
    field: FieldArrays,
    points: Any,
    faces: Any,
    best: Any,
    by: Any,
) -> None:
    """Runs `onward` for each point. A first leg may also cross a border between two nodes."""
    hint = -1
    for i in range(len(points)):
        best[i], node, _ = onward(walls, nodes, runs, field, points[i], faces[i], best[i], hint)
        by[i] = node
        if node >= 0:
            hint = field.run[node]
            for other in (node - 1, node + 1):
                if 0 <= other < len(nodes.x) and not (field.taut[node] or field.taut[other]):
                    best[i] = min(best[i], _between(nodes, field, points[i], min(node, other)))


def _between(nodes: NodeArrays, field: FieldArrays, at: complex, node: int) -> float:
    """Returns the least cost from `at` by the border between a node and the next, as light would cross it."""
    tail = complex(nodes.x[node], nodes.y[node])
    span = complex(nodes.x[node + 1], nodes.y[node + 1]) - tail
    adjacent = nodes.face[node] == nodes.face[node + 1] and abs((span / nodes.on[node]).imag) < _GRAZE
    if not adjacent or abs(span) < _GRAZE or field.bends[node] + field.bends[node + 1] == math.inf:
        return math.inf
    weight, slope = field.weights[nodes.face[node]], (field.bends[node + 1] - field.bends[node]) / abs(span)
    if abs(slope) >= weight:
        return math.inf
    seen = (at - tail) * abs(span) / span
    along = min(max(seen.real - abs(seen.imag) * slope / math.sqrt(weight**2 - slope**2), 0.0), abs(span))
    return float(field.bends[node] + slope * along + weight * abs(seen - along))


def _along(edges: EdgeArrays, edge: int, inches: float) -> tuple[int, float]:
    """Returns the place that lies `inches` from an edge's tail, along the border that the edge is part of."""
    while inches < 0 and edges.before[edge] >= 0:
        edge = edges.before[edge]
        inches += edges.length[edge]
    while inches > edges.length[edge] and edges.after[edge] >= 0:
        inches -= edges.length[edge]
        edge = edges.after[edge]
    margin = min(_GRAZE, edges.length[edge] / 2)
    return edge, min(max(inches, margin), edges.length[edge] - margin)


def slide(
    walls: WallArrays,
    edges: EdgeArrays,
    goal: complex,
    weights: Any,
    crossed: Any,
    starts: Any,
    ends: Any,
    step: float,
    careful: bool,
) -> list[complex]:
    """Slides a route's crossings along their borders to where it is cheapest, by ever smaller steps.

    Leg `i` ends on the edge `crossed[i]`, or at a corner where that is -1. The answer holds the start and
    end of each leg. Only a `careful` search keeps the legs clear of walls; any other is tested afterwards,
    and gives an empty answer if it fails.
    """
    count = len(starts)
    # Each joint is the edge that it is on, the inches along it, and its points before and after crossing.
    joints = [(-1, 0.0, starts[0], starts[0])]
    for leg in range(count - 1):
        edge = crossed[leg]
        inches = ((ends[leg] - edges.tail[edge]) / edges.heading[edge]).real
        joints.append((edge, inches, ends[leg], starts[leg + 1]))
    while step > _FINEST_SLIDE:
        choices, costs, sources = [[joints[0]]], [0.0], [[0]]
        for leg in range(1, count):
            options = [joints[leg]]
            if joints[leg][0] >= 0:
                for shift in (-step, step):
                    edge, inches = _along(edges, joints[leg][0], joints[leg][1] + shift)
                    point, aside = (
                        edges.tail[edge] + edges.heading[edge] * inches,
                        edges.heading[edge] * 1j * NUDGE,
                    )
                    options.append((edge, inches, point + aside, point - aside))
            totals, picks = [math.inf] * len(options), [0] * len(options)
            for new in range(len(options)):
                end = options[new][2]
                for old in range(len(costs)):
                    start = choices[-1][old][3]
                    total = costs[old] + weights[leg - 1] * abs(end - start)
                    if total < totals[new] - _TIE and not (
                        careful and old + new and is_cut(walls, start, end)
                    ):
                        totals[new], picks[new] = total, old
            choices.append(options)
            sources.append(picks)
            costs = totals
        best, pick = math.inf, 0
        for old in range(len(costs)):
            start = choices[-1][old][3]
            total = costs[old] + weights[count - 1] * abs(_foot(goal, start) - start)
            if total < best - _TIE and not (careful and old and is_cut(walls, start, _foot(goal, start))):
                best, pick = total, old
        moved = False
        for leg in range(count - 1, 0, -1):
            moved = moved or pick > 0
            joints[leg], pick = choices[leg][pick], sources[leg][pick]
        if not moved:
            step /= 4
    points = [starts[0]]
    for leg in range(1, count):
        points += [joints[leg][2], joints[leg][3]]
    points.append(_foot(goal, points[-1]))
    for leg in range(0 if careful else count):
        if is_cut(walls, points[2 * leg], points[2 * leg + 1]):
            points.clear()
            break
    return points


def _foot(goal: complex, at: complex) -> complex:
    x = at.real if math.isnan(goal.real) else goal.real
    return complex(x, at.imag if math.isnan(goal.imag) else goal.imag)


def hop(
    walls: WallArrays,
    origins: Origins,
    runs: Runs,
    cost: Any,
    points: Any,
    faces: Any,
    weights: Any,
    budget: Any,
    best: Any,
    by: Any,
) -> None:
    """Lowers each point's `best` by the cheapest straight hop to an origin that no wall cuts off.

    The hop counts for the point's weight an inch, and with the origin's `spent` it must fit the point's
    `budget`. It stays in the point's face, unless that is -1.
    """
    xs, ys, spent, run_xs, run_ys, radii = origins.x, origins.y, origins.spent, runs.x, runs.y, runs.radius
    for i in range(len(points)):
        x, y, face, weight, purse, wall = points[i].real, points[i].imag, faces[i], weights[i], budget[i], -1
        found = [(best[i], UNREACHED)]
        for run in range(len(radii)):
            dx, dy, reach = run_xs[run] - x, run_ys[run] - y, purse / weight + radii[run]
            if dx * dx + dy * dy > reach * reach or (face >= 0 and origins.face[runs.first[run]] != face):
                continue
            for origin in range(runs.first[run], runs.first[run + 1]):
                dx, dy = xs[origin] - x, ys[origin] - y
                inches = weight * math.sqrt(dx * dx + dy * dy)
                if inches + spent[origin] <= purse:
                    found.append((cost[origin] + inches, origin))
        heapq.heapify(found)
        while found[0][1] != UNREACHED:
            total, origin = heapq.heappop(found)
            if wall < 0 or not crosses(walls, wall, x, y, xs[origin], ys[origin]):
                wall = wall_between(walls, x, y, xs[origin], ys[origin])
                if wall < 0:
                    best[i], by[i] = total, origin
                    break
