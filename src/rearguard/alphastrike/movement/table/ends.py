"""Where on an open table a unit may end its move, as outlines to shade."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Allowance, Speed
from rearguard.alphastrike.movement.table.course import PROBES, Course
from rearguard.alphastrike.movement.table.paths import cost_of, get_clear
from rearguard.alphastrike.ruling import Move, total_cost
from rearguard.alphastrike.scenario import Place
from rearguard.geometry.mesh import KERNELS
from rearguard.geometry.mesh_arrays import Flags, Floats, Points
from rearguard.geometry.routes import Field, Goal, gap, nearest_feet

if TYPE_CHECKING:
    from rearguard.alphastrike.movement.table.planner import TablePlanner

# Less than the referee allows, so that all that is shaded is legal although it is drawn from a grid.
_SLACK = 0.17
_FINEST = 0.06


def outlines(planner: "TablePlanner", start: Place, speed: Speed) -> tuple[tuple[Place, ...], ...]:
    here, first = complex(*start), speed.first
    if not any(first):
        return ()
    bound = planner.ground.scenario.must_withdraw(planner.unit, planner.now)
    plan = planner.route(start, speed) if bound else None
    reach = first.reach + _SLACK
    step = max(reach / (130 if plan else 60), _FINEST)
    across = np.arange(-math.ceil(reach / step), math.ceil(reach / step) + 1) * step
    # The planned end is always legal, so it is a point of the grid.
    offset = complex(*plan[0].end) - here if plan else 0j
    middle = here + complex(offset.real % step, offset.imag % step) + PROBES[0]
    grid = middle + across + 1j * across[:, None]
    maybe = np.abs(grid - here) <= reach
    if plan:
        maybe &= gap(grid, planner.home) <= total_cost(plan[1:]) + _SLACK
    course, points = planner.course, grid[maybe]
    legal = np.isfinite(course.faces.rate[course.mesh.locate(points)]) & planner.crowd.clear(points)
    if plan:
        legal[legal] = _keeps_pace(planner, points[legal], speed, plan[1:])
    ends = points[legal]
    jumps = _jumps(course, np.full(len(ends), here), ends, first.jump, _SLACK)
    legal[legal] = jumps | _walks(planner, here, ends, first.ground)
    maybe[maybe] = legal
    shape = _traced(grid, maybe, step)
    if plan:
        shape = shape.union(shapely.Point(plan[0].end).buffer(_FINEST, quad_segs=2))
    rings = shapely.get_rings(shapely.get_parts(shape))
    return tuple(tuple(map(tuple, shapely.get_coordinates(ring).round(3).tolist())) for ring in rings)


def _walks(planner: "TablePlanner", start: complex, ends: Points, allowance: float) -> Flags:
    course = planner.course_from((start.real, start.imag))
    holds, lead = get_clear(course, start)
    if not (allowance and holds):
        return np.zeros(len(ends), dtype=bool)
    most = allowance + _SLACK - cost_of(lead)
    mesh, nodes = course.mesh, course.nodes
    bound = np.where(np.abs(nodes.points - start) < most, most, -np.inf)
    field = Field(nodes, course.faces.rate, course.climbs[mesh.twin], [Goal.at(holds[0][0])], bound)
    walks = field.cost_from(ends, mesh.locate(ends), most)[0] < most
    near = np.flatnonzero(~walks & (np.abs(ends - start) <= MINIMUM_MOVE + _SLACK))
    walks[near] = mesh.in_sight(np.full(len(near), holds[0][0]), ends[near])
    return walks


def _jumps(course: Course, starts: Points, ends: Points, jump: float, slack: float) -> Flags:
    """Whether a jump clears from each start to its end."""
    clears: Flags = np.abs(ends - starts) < jump + slack * bool(jump)
    terrain, tried = course.terrain, np.flatnonzero(clears)
    kernels = KERNELS.expecting(len(tried) * (1 + len(terrain.ridges)))
    for index, face in zip(tried.tolist(), terrain.layout.mesh.locate(starts[tried]).tolist(), strict=True):
        spot, a, b = terrain.spots[face], starts[index], ends[index]
        ceiling = spot.ceiling(jump)
        high = len(terrain.ridges) and terrain.ridges[0, 4] > ceiling
        clears[index] = not spot.wet and not (
            high and kernels.ridge_between(terrain.ridges, ceiling, a.real, a.imag, b.real, b.imag) >= 0
        )
    return clears


def _keeps_pace(planner: "TablePlanner", points: Points, speed: Speed, rest: Sequence[Move]) -> Flags:
    """Whether a route from each point is known that takes no more turns than `rest`, and costs no more."""
    course, keeps = planner.course, np.zeros(len(points), dtype=bool)
    if not rest:
        return ~keeps
    if all(move.mode != "jump" for move in rest):
        field = course.field(planner.home, speed.later.ground)
        holds = course.footholds(complex(*rest[0].path[0])) or [(0j, -1)]
        planned, faces = map(np.array, zip(*holds, strict=True))
        due = field.cost_from(planned, faces)[0].min()
        most = float(due) + _SLACK if due < math.inf else 0
        return np.less(field.cost_from(points, course.mesh.locate(points), most)[0], most)
    # With jumps there is no field to look up. So try the planned turns, as they are and moved along with it.
    for share in (0, 0.5, 1):
        left = np.flatnonzero(~keeps)
        here, cost = points[left], np.zeros(len(left))
        shift = share * (here - complex(*rest[0].path[0]))
        for move in rest:
            there = nearest_feet(here, planner.home) if move is rest[-1] else complex(*move.end) + shift
            cost += _straight_turn(course, here, there, speed.later)
            cost[~planner.crowd.clear(there) & (move is not rest[-1])] = np.inf
            here = there
        keeps[left] = cost <= total_cost(rest) + _SLACK
    return keeps


def _straight_turn(course: Course, starts: Points, ends: Points, allowance: Allowance) -> Floats:
    """What a jump or a straight walk from each start to its end costs; infinite where neither can be made."""
    lengths, rates = np.abs(ends - starts), course.faces.rate[course.mesh.locate(ends)]
    walks = (lengths * rates <= allowance.ground + 1e-6) & course.mesh.in_sight(starts, ends)
    jumps = np.isfinite(rates) & _jumps(course, starts, ends, allowance.jump, 1e-6)
    return np.where(jumps, lengths, np.where(walks, lengths * rates, np.inf))


def _traced(grid: Points, legal: Flags, step: float) -> Any:
    rows, columns = np.nonzero(np.diff(legal, axis=1, prepend=False, append=False))
    west, east = grid[rows[::2], columns[::2]], grid[rows[1::2], columns[1::2] - 1]
    half = step / 2
    runs = shapely.box(west.real - half, west.imag - half * 1.01, east.real + half, east.imag + half * 1.01)
    # Growing and shrinking again rounds off the grid's steps.
    return shapely.union_all(runs).buffer(step, quad_segs=2).buffer(-1.3 * step, quad_segs=2).simplify(half)
