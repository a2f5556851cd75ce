"""The inner loops of routes on an open table. `kernels.Kernels` runs them plain or compiled."""

import math
from typing import Any

import numpy as np

from rearguard.geometry.mesh_arrays import AT_GOAL, UNREACHED, NodeArrays, Walls

# Nodes stand a hair inside their face, so a line along an edge misses it by about this much.
_GRAZE = 1e-6
_RUN = 16


def crosses(edges: Any, index: int, x0: float, y0: float, x1: float, y1: float) -> bool:
    """To touch is to cross, so that no line slips through a vertex where two walls meet."""
    ax, ay, bx, by = edges[index, 0] - x0, edges[index, 1] - y0, edges[index, 2] - x0, edges[index, 3] - y0
    dx, dy = x1 - x0, y1 - y0
    if (dx * ay - dy * ax) * (dx * by - dy * bx) > 0:
        return False
    ex, ey = bx - ax, by - ay
    return bool((ey * ax - ex * ay) * (ex * (dy - ay) - ey * (dx - ax)) <= 0)


def wall_between(walls: Walls, x0: float, y0: float, x1: float, y1: float) -> int:
    """A wall that the line meets, or -1. Only the squares along the line are searched."""
    edges, first, members, size = walls.edges, walls.first, walls.members, walls.size
    column = min(max(int(x0 / size), 0), walls.columns - 1)
    last = min(max(int(x1 / size), 0), walls.columns - 1)
    east, north = (1 if x1 >= x0 else -1), (1 if y1 >= y0 else -1)
    enters = y0
    while True:
        leaves = y1 if column == last else y0 + (y1 - y0) * ((column + (east > 0)) * size - x0) / (x1 - x0)
        low = min(max(int(enters / size), 0), walls.rows - 1)
        high = min(max(int(leaves / size), 0), walls.rows - 1)
        for row in range(low, high + north, north):
            square = row * walls.columns + column
            for member in range(first[square], first[square + 1]):
                if crosses(edges, members[member], x0, y0, x1, y1):
                    return int(members[member])
        if column == last:
            return -1
        column += east
        enters = leaves


def in_sight(walls: Walls, starts: Any, ends: Any) -> Any:
    seen = np.empty(len(starts), np.bool_)
    for i in range(len(starts)):
        seen[i] = wall_between(walls, starts[i].real, starts[i].imag, ends[i].real, ends[i].imag) < 0
    return seen


def locate(walls: Walls, points: Any) -> Any:
    """The face of each point, or -1: the east side of the nearest wall due west of it."""
    edges, size = walls.edges, walls.size
    faces = np.empty(len(points), np.int64)
    for i in range(len(points)):
        # The odd offset keeps the ray off every vertex.
        x, y = points[i].real, points[i].imag + 1.37e-10
        row = min(max(int(y / size), 0), walls.rows - 1)
        nearest, faces[i] = -math.inf, -1
        for column in range(min(max(int(x / size), 0), walls.columns - 1), -1, -1):
            square = row * walls.columns + column
            for member in range(walls.first[square], walls.first[square + 1]):
                wall = walls.members[member]
                y0, y1 = edges[wall, 1], edges[wall, 3]
                if (y0 > y) != (y1 > y):
                    at = edges[wall, 0] + (edges[wall, 2] - edges[wall, 0]) * (y - y0) / (y1 - y0)
                    if nearest < at <= x:
                        nearest, faces[i] = at, walls.sides[wall, 0 if y1 < y0 else 1]
            if nearest >= column * size:
                break
    return faces


def fits(wedges: Any, node: int, dx: float, dy: float, juts: bool, taut: bool, margin: float) -> bool:
    """Whether a leg can run this way from a node: into its face and, if `taut`, wrapped around its corner."""
    ahead = wedges[node, 2] * dy - wedges[node, 3] * dx
    behind = wedges[node, 1] * dx - wedges[node, 0] * dy
    least, most = min(ahead, behind), max(ahead, behind)
    if not juts:
        return bool(not taut and least >= -margin)
    return bool(most >= -margin and (not taut or least <= margin))


def spread(walls: Walls, nodes: NodeArrays, weights: Any, tolls: Any, cost: Any, parent: Any) -> None:
    """Dijkstra's search from the nodes already reached. For any other, `cost` is an upper bound."""
    xs, ys, wedges, juts, links = nodes.x, nodes.y, nodes.wedges, nodes.juts, nodes.links
    runs = _runs(xs, ys)
    # Costs fall far more often than nodes are settled, so each run's least beats a heap.
    waiting, least = np.full(len(runs) * _RUN, math.inf), np.full(len(runs), math.inf)
    for node in range(len(xs)):
        if parent[node] != UNREACHED:
            waiting[node], least[node // _RUN] = cost[node], min(cost[node], least[node // _RUN])
    while len(runs):
        node = _cheapest(waiting, least)
        if node < 0:
            return
        spent, face, x, y = cost[node], nodes.face[node], xs[node], ys[node]
        for side in range(2):
            twin, total = links[node, side], spent + tolls[nodes.across[node, side]]
            if twin >= 0 and total < cost[twin]:
                cost[twin], parent[twin], waiting[twin] = total, node, total
                least[twin // _RUN] = min(least[twin // _RUN], total)
        # Inside one face a best route bends only around a corner that juts into it.
        taut = spent > 1e-4 if parent[node] == AT_GOAL else nodes.face[parent[node]] == face
        if taut and not juts[node]:
            continue
        weight, begin, end, wall = weights[face], nodes.first[face], nodes.first[face + 1], -1
        convex, per_cost = nodes.convex[face], 1 / weight
        for run in range(begin // _RUN, (end + _RUN - 1) // _RUN):
            dx, dy, radius = runs[run, 0] - x, runs[run, 1] - y, runs[run, 2]
            reach = (runs[run, 3] - spent) * per_cost + radius
            if reach <= 0 or dx * dx + dy * dy >= reach * reach:
                continue
            if not fits(wedges, node, dx, dy, juts[node], taut, radius):
                continue
            dearest = -math.inf
            for other in range(run * _RUN, min(run * _RUN + _RUN, len(xs))):
                reach = (cost[other] - spent) * per_cost - 1e-9
                dx, dy = xs[other] - x, ys[other] - y
                if (
                    reach > 0
                    and dx * dx + dy * dy < reach * reach
                    and begin <= other < end
                    and fits(wedges, node, dx, dy, juts[node], taut, _GRAZE)
                    and fits(wedges, other, -dx, -dy, juts[other], not nodes.ends[other], _GRAZE)
                    and (wall < 0 or not crosses(walls.edges, wall, x, y, xs[other], ys[other]))
                ):
                    wall = -1 if convex else wall_between(walls, x, y, xs[other], ys[other])
                    if wall < 0:
                        total = spent + weight * math.sqrt(dx * dx + dy * dy)
                        cost[other], parent[other], waiting[other] = total, node, total
                        least[run] = min(least[run], total)
                dearest = max(dearest, cost[other])
            runs[run, 3] = dearest


def _cheapest(waiting: Any, least: Any) -> int:
    """Takes the cheapest node from those `waiting`; -1 if there is none."""
    run = least.argmin()
    if least[run] == math.inf:
        return -1
    nodes = waiting[run * _RUN : run * _RUN + _RUN]
    node = nodes.argmin()
    nodes[node] = math.inf
    least[run] = nodes[nodes.argmin()]
    return int(run * _RUN + node)


def _runs(xs: Any, ys: Any) -> Any:
    """For each run of nodes, a circle around them and their greatest cost, so that one test skips all."""
    runs = np.empty(((len(xs) + _RUN - 1) // _RUN, 4))
    for run in range(len(runs)):
        begin, end = run * _RUN, min(run * _RUN + _RUN, len(xs))
        x, y, radius = xs[(begin + end) // 2], ys[(begin + end) // 2], 0.0
        for node in range(begin, end):
            radius = max(radius, math.hypot(xs[node] - x, ys[node] - y))
        runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3] = x, y, radius + _GRAZE, math.inf
    return runs


def onward(
    walls: Walls, nodes: NodeArrays, weights: Any, cost: Any, points: Any, faces: Any, best: Any, by: Any
) -> None:
    """Lowers each point's `best` where going `by` a node in sight is cheaper."""
    xs, ys = nodes.x, nodes.y
    for i in range(len(points)):
        face, x, y, wall = faces[i], points[i].real, points[i].imag, -1
        if face < 0:
            continue
        for node in range(nodes.first[face], nodes.first[face + 1]):
            reach = (best[i] - cost[node]) / weights[face] - 1e-9 if cost[node] < math.inf else 0.0
            dx, dy = x - xs[node], y - ys[node]
            if (
                reach > 0
                and dx * dx + dy * dy < reach * reach
                and fits(nodes.wedges, node, dx, dy, nodes.juts[node], False, _GRAZE)
                and (wall < 0 or not crosses(walls.edges, wall, x, y, xs[node], ys[node]))
            ):
                wall = wall_between(walls, x, y, xs[node], ys[node])
                if wall < 0:
                    best[i], by[i] = cost[node] + weights[face] * math.sqrt(dx * dx + dy * dy), node


def ridge_between(ridges: Any, ceiling: float, x0: float, y0: float, x1: float, y1: float) -> int:
    """A ridge above `ceiling` that the line meets, or -1. Each is two ends and a height, highest first."""
    for ridge in range(len(ridges)):
        if ridges[ridge, 4] <= ceiling:
            break
        if crosses(ridges, ridge, x0, y0, x1, y1):
            return ridge
    return -1


def hop(walls: Walls, ridges: Any, sources: Any, targets: Any, faces: Any, best: Any, by: Any) -> None:
    """The cheapest straight leg to each target, on the ground or through the air.

    A source is x, y, face, cost so far, weight, reach on the ground, reach in the air, and ceiling. `by` gets
    twice the source's index, plus 1 for a leg through the air.
    """
    for i in range(len(targets)):
        x, y = targets[i].real, targets[i].imag
        for s in range(len(sources)):
            x0, y0, ground, air = sources[s, 0], sources[s, 1], sources[s, 5], sources[s, 6]
            squared = (x - x0) * (x - x0) + (y - y0) * (y - y0)
            if squared > max(ground, air) * max(ground, air):
                continue
            length = math.sqrt(squared)
            walked, flown = sources[s, 3] + sources[s, 4] * length, sources[s, 3] + length + 1e-3
            walks = length <= ground and sources[s, 2] == faces[i] and walked < best[i]
            if walks and wall_between(walls, x0, y0, x, y) < 0:
                best[i], by[i] = walked, 2 * s
            if length <= air and flown < best[i] and ridge_between(ridges, sources[s, 7], x0, y0, x, y) < 0:
                best[i], by[i] = flown, 2 * s + 1
