"""The inner loops of routes on an open table. `mesh_calls.run` runs them plain or compiled.

They call each other, and so must share one module.
"""

import heapq
import math
from typing import Any

from rearguard.geometry.mesh_arrays import (
    AT_GOAL,
    BLUR,
    NUDGE,
    UNREACHED,
    AimArrays,
    EdgeArrays,
    FieldArrays,
    NearRuns,
    NodeArrays,
    Runs,
    WallArrays,
)

# Nodes stand a hair inside their face, so a line along an edge misses it by about this much.
_GRAZE = 1e-6
# Sums of floats that differ by less than this are equal.
_TIE = 1e-9
# Two routes that differ by less than this are equally good, since corners have snapped to a grid.
_EVEN = 5e-6
# Rounding to tenths of an inch moves a point by at most this much.
_ROUNDED_BY = math.hypot(0.05, 0.05)
_FINEST_SLIDE = 1e-4
# A goal this near to a node is at the node.
_AT_NODE = 1e-4


def crosses(walls: WallArrays, wall: int, x0: float, y0: float, x1: float, y1: float) -> bool:
    """To touch a wall is to cross it, so that no line slips through a vertex where two walls meet."""
    ax, ay, bx, by = walls.x0[wall] - x0, walls.y0[wall] - y0, walls.x1[wall] - x0, walls.y1[wall] - y0
    dx, dy = x1 - x0, y1 - y0
    if (dx * ay - dy * ax) * (dx * by - dy * bx) > 0:
        return False
    # A wall that is in line with it may still lie wholly before its start or beyond its end.
    along_a, along_b, length = dx * ax + dy * ay, dx * bx + dy * by, dx * dx + dy * dy
    if (along_a < 0 and along_b < 0) or (along_a > length and along_b > length):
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
    column, highest, face = _square(x, walls.size, walls.columns), -math.inf, -1
    for row in range(_square(y, walls.size, walls.rows), -1, -1):
        square = column * walls.rows + row
        for member in range(walls.first[square], walls.first[square + 1]):
            wall = walls.members[member]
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


def stand(walls: WallArrays, ranks: Any, levels: Any, at: complex) -> tuple[complex, int]:
    """Returns the point and the face on which `at` stands. On a border that is the lower-ranking face.

    A point in whole tenths may have been rounded off a border, so it still stands on any lower level there.
    """
    point, face = nearest(walls, ranks, at, BLUR)
    if face >= 0 and abs(10 * at - complex(round(10 * at.real), round(10 * at.imag))) < _TIE:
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


def fits(back: complex, on: complex, juts: bool, dx: float, dy: float, taut: bool, margin: float) -> bool:
    """Whether a leg can run this way from a node: into its face and, if `taut`, wrapped around its corner."""
    ahead, behind = on.real * dy - on.imag * dx, back.imag * dx - back.real * dy
    if not juts:
        return not taut and ahead >= -margin and behind >= -margin
    return (ahead >= -margin or behind >= -margin) and (not taut or ahead <= margin or behind <= margin)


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
    near: NearRuns,
    weights: Any,
    climbs: Any,
    earliest: Any,
    dearest: Any,
    waiting: Any,
    cost: Any,
    parent: Any,
    taut: Any,
) -> None:
    """Runs Dijkstra's search. `waiting` has the cost of each node that is reached but not yet settled.

    For any other node `cost` is an upper bound, and `dearest` is the greatest cost in each run.
    `earliest` is the least of `waiting` in each run at the outset.
    """
    xs, ys, backs, ons, juts, links = nodes.x, nodes.y, nodes.back, nodes.on, nodes.juts, nodes.links
    run_xs, run_ys, first, near_runs = runs.x, runs.y, runs.first, near.runs
    radii: Any = runs.radius
    # Costs fall far more often than nodes are settled, so the heap holds only each run's least.
    heap = [(earliest[run], run) for run in range(len(radii)) if earliest[run] < math.inf]
    heapq.heapify(heap)
    while heap:
        node = _settle(heap, first, waiting)
        if node < 0:
            continue
        spent, face, x, y, wall = cost[node], nodes.face[node], xs[node], ys[node], -1
        for link in (2 * node, 2 * node + 1):
            twin, total = links[link], spent + climbs[nodes.across[link]]
            if twin >= 0 and total < cost[twin]:
                cost[twin], waiting[twin], parent[twin] = total, total, node
                heapq.heappush(heap, (total, nodes.run[twin]))
        # Inside one face a best route bends only around a corner that juts into it.
        wraps = spent > _AT_NODE if parent[node] <= AT_GOAL else nodes.face[parent[node]] == face
        taut[node], back, on, corner = wraps, backs[node], ons[node], juts[node]
        if wraps and not corner:
            continue
        per_cost, convex = 1 / weights[face], nodes.convex[face]
        column = face * near.columns + _square(x, near.size, near.columns)
        for run in near_runs[near.first[column] : near.first[column + 1]]:
            if dearest[run] <= spent:
                continue
            dx, dy, reach = run_xs[run] - x, run_ys[run] - y, (dearest[run] - spent) * per_cost + radii[run]
            if dx * dx + dy * dy >= reach * reach or not fits(back, on, corner, dx, dy, wraps, radii[run]):
                continue
            most, least = 0.0, math.inf
            for other in range(first[run], first[run + 1]):
                dx, dy, reach = xs[other] - x, ys[other] - y, (cost[other] - spent) * per_cost - _TIE
                if (
                    reach > 0
                    and dx * dx + dy * dy < reach * reach
                    and fits(backs[other], ons[other], juts[other], -dx, -dy, not nodes.linked[other], _GRAZE)
                    and fits(back, on, corner, dx, dy, wraps, _GRAZE)
                    and (wall < 0 or not crosses(walls, wall, x, y, xs[other], ys[other]))
                ):
                    wall = -1 if convex else wall_between(walls, x, y, xs[other], ys[other])
                    if wall < 0:
                        total = spent + weights[face] * math.sqrt(dx * dx + dy * dy)
                        cost[other], waiting[other], parent[other], least = (
                            total,
                            total,
                            node,
                            min(least, total),
                        )
                if cost[other] > most:
                    most = cost[other]
            dearest[run] = most
            if least < math.inf:
                heapq.heappush(heap, (least, run))


def _settle(heap: list[tuple[float, int]], first: Any, waiting: Any) -> int:
    """Takes the cheapest waiting node of the heap's first run, or returns -1 if that entry is out of date."""
    due, run = heapq.heappop(heap)
    node, least, second = -1, math.inf, math.inf
    for other in range(first[run], first[run + 1]):
        if waiting[other] < least:
            node, least, second = other, waiting[other], least
        elif waiting[other] < second:
            second = waiting[other]
    if least > due:
        return -1
    waiting[node] = math.inf
    if second < math.inf:
        heapq.heappush(heap, (second, run))
    return node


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
            if total >= bound or not fits(
                nodes.back[node], nodes.on[node], nodes.juts[node], dx, dy, field.taut[node], _GRAZE
            ):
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
            hint = nodes.run[node]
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
    aims: AimArrays,
    runs: Runs,
    cost: Any,
    least: Any,
    points: Any,
    faces: Any,
    weights: Any,
    budget: Any,
    best: Any,
    by: Any,
) -> None:
    """Lowers each point's `best` by the cheapest straight hop to an aim that no wall cuts off.

    Each inch counts for the point's weight, and with the aim's `spent` the hop must fit the point's `budget`.
    It stays in the point's face, unless that is -1. `least` is the least `cost` in each run.
    """
    xs, ys, spent, run_xs, run_ys, radii = aims.x, aims.y, aims.spent, runs.x, runs.y, runs.radius
    walled, columns, hint = len(walls.x0) > 0, len(aims.first_run) - 1, -1
    for i in range(len(points)):
        x, y, face, weight, purse = points[i].real, points[i].imag, faces[i], weights[i], budget[i]
        reach, lowest, wall = purse / weight, best[i], -1
        begin = aims.first_run[_square(x - reach, aims.size, columns)]
        end = aims.first_run[_square(x + reach, aims.size, columns) + 1]
        # The run that served the last point is tried first, since a good bound spares most of the others.
        for turn in range(begin - 1 if begin <= hint < end else begin, end):
            run = hint if turn < begin else turn
            dx, dy = run_xs[run] - x, run_ys[run] - y
            away = math.sqrt(dx * dx + dy * dy) - radii[run]
            if away > reach or least[run] + weight * away >= lowest:
                continue
            if face >= 0 and aims.face[runs.first[run]] != face:
                continue
            for aim in range(runs.first[run], runs.first[run + 1]):
                dx, dy = xs[aim] - x, ys[aim] - y
                inches = weight * math.sqrt(dx * dx + dy * dy)
                if cost[aim] + inches >= lowest or inches + spent[aim] > purse:
                    continue
                if walled and (wall < 0 or not crosses(walls, wall, x, y, xs[aim], ys[aim])):
                    wall = wall_between(walls, x, y, xs[aim], ys[aim])
                if wall < 0:
                    lowest, by[i], hint = cost[aim] + inches, aim, run
        best[i] = lowest
