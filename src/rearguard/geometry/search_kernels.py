"""The inner loops of the search for cheapest routes over a mesh. `mesh_calls.run` runs them."""

import heapq
import math
from typing import Any

from rearguard.geometry.mesh_arrays import (
    AT_GOAL,
    GRAZE,
    TIE,
    UNREACHED,
    Blocks,
    FieldArrays,
    NodeArrays,
    Runs,
    Search,
    WallArrays,
)
from rearguard.geometry.wall_kernels import is_cut, wall_between

# Two routes that differ by less than this are equally good, since corners have snapped to a grid.
_EVEN = 5e-6
# A goal this near to a node is at the node.
_AT_NODE = 1e-4
# Corners have snapped to a grid, so a route may seem to bend the wrong way by this small turn.
_WOBBLE = complex(1, 1e-3)

_Fan = tuple[complex, complex, bool]
"""It is a range of directions: its two bounds as `fits` takes them, and whether it is over half a turn."""


def foot(goal: complex, at: complex) -> complex:
    """Returns the goal's nearest point. A goal that is a line has a NaN for x or y."""
    x = at.real if math.isnan(goal.real) else goal.real
    return complex(x, at.imag if math.isnan(goal.imag) else goal.imag)


def fits(back: complex, on: complex, juts: bool, dx: float, dy: float, taut: bool, margin: float) -> bool:
    """Whether a leg can run this way from a node: into its face and, if `taut`, wrapped around its corner."""
    ahead, behind = on.real * dy - on.imag * dx, back.imag * dx - back.real * dy
    if not juts:
        return not taut and ahead >= -margin and behind >= -margin
    return (ahead >= -margin or behind >= -margin) and (not taut or ahead <= margin or behind <= margin)


def straight(walls: WallArrays, goals: Any, at: complex, weight: float, best: float) -> tuple[float, int]:
    """Lowers `best` by a straight leg to a goal in sight."""
    by = UNREACHED
    for goal in range(len(goals)):
        end = foot(goals[goal], at)
        cost = weight * abs(end - at)
        if cost < best and not is_cut(walls, at, end):
            best, by = cost, AT_GOAL - goal
    return best, by


def seed(
    walls: WallArrays, nodes: NodeArrays, weights: Any, goals: Any, live: Any, cost: Any, parent: Any
) -> None:
    for node in live:
        at, weight = complex(nodes.x[node], nodes.y[node]), weights[nodes.face[node]]
        cost[node], parent[node] = straight(walls, goals, at, weight, cost[node])


def _fan(nodes: NodeArrays, node: int, heading: complex) -> tuple[_Fan, bool]:
    """Returns the directions in which a best route can leave a node, and whether there are any.

    It came in on `heading`, which is 0 if it has just crossed into the face. Inside one face a route bends
    only around a corner that juts into it, and only toward that corner.
    """
    back, on, juts = nodes.back[node], nodes.on[node], nodes.juts[node]
    if not juts or abs(heading) < _AT_NODE:
        return (back, on, juts), juts or not heading
    if ((on - back) / heading).real > 0:
        back = heading / abs(heading) * _WOBBLE
    else:
        on = heading / abs(heading) / _WOBBLE
    opening = back / on
    return (back, on, opening.imag < 0), opening.imag >= 0 or opening.real <= 0


def spread(
    walls: WallArrays,
    nodes: NodeArrays,
    runs: Runs,
    blocks: Blocks,
    goals: Any,
    weights: Any,
    climbs: Any,
    search: Search,
) -> None:
    """Runs Dijkstra's search, in which a node's neighbours are those in sight of it in its face."""
    xs, ys, cost, parent, waiting = nodes.x, nodes.y, search.cost, search.parent, search.waiting
    # Costs fall far more often than nodes are settled, so the heap holds only each run's least.
    heap = [(search.earliest[run], run) for run in range(len(runs.x)) if search.earliest[run] < math.inf]
    heapq.heapify(heap)
    while heap:
        node = _settle(heap, runs.first, waiting)
        if node < 0:
            continue
        face, here, source = nodes.face[node], complex(xs[node], ys[node]), parent[node]
        for link in (2 * node, 2 * node + 1):
            twin, total = nodes.links[link], cost[node] + climbs[nodes.across[link]]
            if twin >= 0 and total < cost[twin]:
                cost[twin], waiting[twin], parent[twin] = total, total, node
                heapq.heappush(heap, (total, nodes.run[twin]))
        if source <= AT_GOAL:
            taut = cost[node] > _AT_NODE
            before = foot(goals[AT_GOAL - source], here)
        else:
            taut, before = nodes.face[source] == face, complex(xs[source], ys[source])
        fan, bends = _fan(nodes, node, here - before if taut else 0j)
        search.taut[node], search.bends[node] = taut, bends
        if bends:
            _look_around(walls, nodes, runs, blocks, search, heap, node, weights[face], fan)


def _look_around(
    walls: WallArrays,
    nodes: NodeArrays,
    runs: Runs,
    blocks: Blocks,
    search: Search,
    heap: list[tuple[float, int]],
    node: int,
    weight: float,
    fan: _Fan,
) -> None:
    """Lowers the cost of each node that a straight leg from `node` reaches in these directions."""
    dearest, dearest_in_block = search.dearest, search.dearest_in_block
    x, y, spent, face, wall = nodes.x[node], nodes.y[node], search.cost[node], nodes.face[node], -1
    for block in range(blocks.of_face[face], blocks.of_face[face + 1]):
        reach = (dearest_in_block[block] - spent) / weight
        if reach <= 0 or not _meets(
            fan, reach, blocks.x[block] - x, blocks.y[block] - y, blocks.radius[block]
        ):
            continue
        most = 0.0
        for entry in range(blocks.first[block], blocks.first[block + 1]):
            run = blocks.runs[entry]
            reach = (dearest[run] - spent) / weight
            if reach > 0 and _meets(fan, reach, runs.x[run] - x, runs.y[run] - y, runs.radius[run]):
                least, wall = _lower_run(walls, nodes, runs, search, node, weight, fan, run, wall)
                if least < math.inf:
                    heapq.heappush(heap, (least, run))
            if dearest[run] > most:
                most = dearest[run]
        dearest_in_block[block] = most


def _meets(fan: _Fan, reach: float, dx: float, dy: float, radius: float) -> bool:
    """Whether a leg of at most `reach` in these directions may meet the circle at this offset."""
    back, on, wide = fan
    return dx * dx + dy * dy < (reach + radius) ** 2 and fits(back, on, wide, dx, dy, False, radius)


def _lower_run(
    walls: WallArrays,
    nodes: NodeArrays,
    runs: Runs,
    search: Search,
    node: int,
    weight: float,
    fan: _Fan,
    run: int,
    wall: int,
) -> tuple[float, int]:
    """Lowers the costs in one run. It returns the least that it set, and the last wall in the way."""
    (back, on, wide), xs, ys, cost = fan, nodes.x, nodes.y, search.cost
    x, y, spent, least, most = xs[node], ys[node], cost[node], math.inf, 0.0
    for other in range(runs.first[run], runs.first[run + 1]):
        dx, dy, reach = xs[other] - x, ys[other] - y, (cost[other] - spent) / weight - TIE
        if reach > 0 and dx * dx + dy * dy < reach * reach and fits(back, on, wide, dx, dy, False, GRAZE):
            wraps = not nodes.linked[other]
            if fits(nodes.back[other], nodes.on[other], nodes.juts[other], -dx, -dy, wraps, GRAZE):
                convex = nodes.convex[nodes.face[node]]
                wall = -1 if convex else wall_between(walls, x, y, xs[other], ys[other], wall)
                if wall < 0:
                    cost[other] = search.waiting[other] = spent + weight * math.sqrt(dx * dx + dy * dy)
                    search.parent[other], least = node, min(least, cost[other])
        if cost[other] > most:
            most = cost[other]
    search.dearest[run] = most
    return least, wall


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
    blocks: Blocks,
    field: FieldArrays,
    at: complex,
    face: int,
    best: float,
    hint: int,
) -> tuple[float, int, int]:
    """Lowers `best` by the cheapest first leg from `at`, and says which node or goal that goes to.

    It also names a node in another direction that is just as good, if there is one. The block `hint` is
    tried first, since a good bound spares most tests of sight.
    """
    x, y, xs, ys, cost, least = at.real, at.imag, nodes.x, nodes.y, field.bends, field.least
    weight, wall, rival = field.weights[face], -1, UNREACHED
    best, by = straight(walls, field.goals, at, weight, best)
    begin, count = blocks.of_face[face], blocks.of_face[face + 1] - blocks.of_face[face]
    skip, bound = hint - begin if 0 <= hint - begin < count else 0, best - _EVEN
    for turn in range(count):
        block = begin + (turn + skip) % count
        away = math.hypot(blocks.x[block] - x, blocks.y[block] - y) - blocks.radius[block]
        if field.least_in_block[block] + weight * away >= bound:
            continue
        for entry in range(blocks.first[block], blocks.first[block + 1]):
            run = blocks.runs[entry]
            if (
                least[run] + weight * (math.hypot(runs.x[run] - x, runs.y[run] - y) - runs.radius[run])
                >= bound
            ):
                continue
            for node in range(runs.first[run], runs.first[run + 1]):
                if cost[node] >= bound:
                    continue
                dx, dy = x - xs[node], y - ys[node]
                total = cost[node] + weight * math.sqrt(dx * dx + dy * dy)
                if total >= bound or not fits(
                    nodes.back[node], nodes.on[node], nodes.juts[node], dx, dy, field.taut[node], GRAZE
                ):
                    continue
                wall = wall_between(walls, x, y, xs[node], ys[node], wall)
                if wall < 0 and total < best - _EVEN:
                    best, by, rival, bound = total, node, UNREACHED, total + _EVEN
                elif wall < 0 and _parts_from(complex(dx, dy), complex(x - xs[by], y - ys[by])):
                    rival = node
    return best, by, rival


def _parts_from(leg: complex, other: complex) -> bool:
    """Whether two legs from one point run in different directions."""
    turn = leg * other.conjugate()
    return abs(turn.imag) > _AT_NODE or turn.real < -_AT_NODE


def onward_all(
    walls: WallArrays,
    nodes: NodeArrays,
    runs: Runs,
    blocks: Blocks,
    field: FieldArrays,
    points: Any,
    faces: Any,
    best: Any,
    by: Any,
) -> None:
    """Runs `onward` for each point. A first leg may also cross a border between two nodes."""
    hint = -1
    for i in range(len(points)):
        best[i], node, _ = onward(walls, nodes, runs, blocks, field, points[i], faces[i], best[i], hint)
        by[i] = node
        if node >= 0:
            hint = blocks.of_run[nodes.run[node]]
            for other in (node - 1, node + 1):
                if 0 <= other < len(nodes.x) and not (field.taut[node] or field.taut[other]):
                    best[i] = min(best[i], _between(nodes, field, points[i], min(node, other)))


def _between(nodes: NodeArrays, field: FieldArrays, at: complex, node: int) -> float:
    """Returns the least cost from `at` by the border between a node and the next, as light would cross it."""
    tail = complex(nodes.x[node], nodes.y[node])
    span = complex(nodes.x[node + 1], nodes.y[node + 1]) - tail
    adjacent = nodes.face[node] == nodes.face[node + 1] and abs((span / nodes.on[node]).imag) < GRAZE
    if not adjacent or abs(span) < GRAZE or field.bends[node] + field.bends[node + 1] == math.inf:
        return math.inf
    weight, slope = field.weights[nodes.face[node]], (field.bends[node + 1] - field.bends[node]) / abs(span)
    if abs(slope) >= weight:
        return math.inf
    seen = (at - tail) * abs(span) / span
    along = min(max(seen.real - abs(seen.imag) * slope / math.sqrt(weight**2 - slope**2), 0.0), abs(span))
    return float(field.bends[node] + slope * along + weight * abs(seen - along))
