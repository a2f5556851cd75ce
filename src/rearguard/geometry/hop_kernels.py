"""The inner loop that finds the best single turn from many places at once. `mesh_calls.run` runs it."""

import math
from typing import Any

from rearguard.geometry.mesh_arrays import AimArrays, Runs, WallArrays
from rearguard.geometry.wall_kernels import square_of, wall_between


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
    enough: float,
    best: Any,
    by: Any,
) -> None:
    """Lowers each point's `best` by the cheapest straight hop to an aim that no wall cuts off.

    Each inch counts for the point's weight, and with the aim's `spent` the hop must fit the point's `budget`.
    It stays in the point's face, unless that is -1. `least` is the least `cost` in each run.
    It looks no further once it has a hop that costs no more than `enough`.
    """
    xs, ys, spent, run_xs, run_ys, radii = aims.x, aims.y, aims.spent, runs.x, runs.y, runs.radius
    walled, columns, hint = len(walls.x0) > 0, len(aims.first_run) - 1, -1
    for i in range(len(points)):
        x, y, face, weight, purse = points[i].real, points[i].imag, faces[i], weights[i], budget[i]
        reach, lowest, wall = purse / weight, best[i], -1
        begin = aims.first_run[square_of(x - reach, aims.size, columns)]
        end = aims.first_run[square_of(x + reach, aims.size, columns) + 1]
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
                if walled:
                    wall = wall_between(walls, x, y, xs[aim], ys[aim], wall)
                if wall < 0:
                    lowest, by[i], hint = cost[aim] + inches, aim, run
            if lowest <= enough:
                break
        best[i] = lowest
