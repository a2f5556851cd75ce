"""The inner loop that slides a route's crossings into place. `mesh_calls.run` runs it."""

import math
from typing import Any

from rearguard.geometry.mesh_arrays import GRAZE, NUDGE, TIE, EdgeArrays, WallArrays
from rearguard.geometry.search_kernels import foot
from rearguard.geometry.wall_kernels import is_cut

_FINEST_SLIDE = 1e-4


def _along(edges: EdgeArrays, edge: int, inches: float) -> tuple[int, float]:
    """Returns the place that lies `inches` from an edge's tail, along the border that the edge is part of."""
    while inches < 0 and edges.before[edge] >= 0:
        edge = edges.before[edge]
        inches += edges.length[edge]
    while inches > edges.length[edge] and edges.after[edge] >= 0:
        inches -= edges.length[edge]
        edge = edges.after[edge]
    margin = min(GRAZE, edges.length[edge] / 2)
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
                    if total < totals[new] - TIE and not (
                        careful and old + new and is_cut(walls, start, end)
                    ):
                        totals[new], picks[new] = total, old
            choices.append(options)
            sources.append(picks)
            costs = totals
        best, pick = math.inf, 0
        for old in range(len(costs)):
            start = choices[-1][old][3]
            total = costs[old] + weights[count - 1] * abs(foot(goal, start) - start)
            if total < best - TIE and not (careful and old and is_cut(walls, start, foot(goal, start))):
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
    points.append(foot(goal, points[-1]))
    for leg in range(0 if careful else count):
        if is_cut(walls, points[2 * leg], points[2 * leg + 1]):
            points.clear()
            break
    return points
