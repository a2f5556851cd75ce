"""The best way home over an open table at one pace, and how near home that leaves many places."""

import math

import numpy as np

from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, UNSEEN, Duty, Speed
from rearguard.alphastrike.movement.table.course import Course
from rearguard.alphastrike.movement.table.footholds import Footholds, settle_all
from rearguard.alphastrike.movement.table.journey import HOME, Way, after_standing
from rearguard.alphastrike.movement.table.jumps import Jumper, landings_for
from rearguard.alphastrike.movement.table.straight import StraightLine, fewest_turns
from rearguard.alphastrike.movement.table.trail import Trail
from rearguard.alphastrike.movement.table.view import View
from rearguard.alphastrike.movement.table.walks import best_walk, into_turns
from rearguard.alphastrike.movement.table.waves import Starts
from rearguard.alphastrike.scenario import TAPE
from rearguard.geometry.mesh_arrays import Flags, Points
from rearguard.geometry.places import Place
from rearguard.geometry.routes import gaps


def best_way(view: View, start: Place, speed: Speed) -> Way | None:
    """Returns the safe way of the fewest turns and then the least cost. It jumps only for a gain."""
    here = complex(*start)
    if view.is_home(here):
        return HOME
    if not speed.first.reach:
        return after_standing(start, best_way(view, start, speed.next_turn)) if speed.later.reach else None
    in_harm = view.in_harm(here)
    walk = best_walk(view, start, speed, "left" if in_harm else "avoided")[0]
    if not speed.later.jump:
        return walk
    gap = view.gap(here)
    if walk and not in_harm and walk.turns == fewest_turns(gap, speed) and walk.cost < gap + UNSEEN:
        return walk
    # A jump is the least damaging way out of harm, even where walking is quicker.
    leap = Jumper(view, start, speed).best_way(walk.turns if walk and not in_harm else math.inf)
    if not (leap or walk) and speed.first != speed.later:
        return after_standing(start, best_way(view, start, speed.next_turn))
    if leap and (in_harm or not walk or (leap.turns, leap.cost + UNSEEN) < (walk.turns, walk.cost)):
        return leap
    return walk


def may_meet(view: View, duty: Duty, places: Points) -> Flags:
    """Returns whether each place would meet the duty on an empty table."""
    to_go = gaps(places, view.home)
    hopeful: Flags = duty.is_met(fewest_turns(to_go, duty.speed), to_go)
    return hopeful


def meets(view: View, duty: Duty, places: Points, start: complex) -> Flags:
    """Returns whether `best_way` from each place, a turn's move from `start`, meets the duty."""
    met, speed = np.zeros(len(places), dtype=bool), duty.speed
    left = np.flatnonzero(may_meet(view, duty, places))
    for harm in ("avoided", "left") if view.in_harm(start) else ("avoided",):
        course = view.course_with(harm)
        footholds = settle_all(course, places[left])
        standing = footholds.faces >= 0
        tried, footholds, left = left[standing], footholds.only(standing), left[~standing]
        if speed.later.jump and len(tried):
            met[tried] = _jumps_meet(view, course, duty, footholds)
            tried, footholds = tried[~met[tried]], footholds.only(~met[tried])
        if speed.later.ground and len(tried):
            met[tried] = _walks_meet(view, course, duty, footholds, start)
    # What is left is still getting clear of something that it stood in.
    for index in left.tolist():
        met[index] = _is_met_from(view, duty, complex(places[index]))
    return met


def _is_met_from(view: View, duty: Duty, place: complex, spent: float = 0) -> bool:
    """Plans each turn from one place, as `check` does. The unit has `spent` some inches to get there."""
    moves = duty.way_from(view.marked(((place.real, place.imag),))[0])
    return duty._replace(cost=duty.cost - spent).is_met_by(moves)


def _jumps_meet(view: View, course: Course, duty: Duty, footholds: Footholds) -> Flags:
    landings, own = landings_for(view, duty.speed), view.crowd.index(view.unit.name)
    starts = Starts.standing(course, footholds.points, footholds.faces)
    if course is not view.course:
        starts = starts._replace(faces=np.full_like(starts.faces, -1))
    met, left = np.zeros(len(starts.points), dtype=bool), np.arange(len(starts.points))
    for turns in range(fewest_turns(float(gaps(starts.points, view.home).min()), duty.speed), duty.turns + 1):
        costs = np.full(len(left), np.inf)
        for wave in landings.waves(turns - 1, own) or ():
            costs = np.minimum(costs, wave.hops(starts.only(left), duty.speed.first).costs)
        found = np.isfinite(costs)
        met[left[found]] = duty.is_met(turns, costs[found] + footholds.overlaps[left[found]])
        left = left[~found]
    for index in np.flatnonzero(~met & (starts.faces >= 0) & (footholds.overlaps == 0)).tolist():
        line = StraightLine(view, complex(starts.points[index]), duty.speed)
        met[index] = duty.is_met(line.fewest, line.length) and bool(line.turns(int(starts.faces[index])))
    return met


def _dearest_of_use(course: Course, duty: Duty) -> float:
    """Returns the most that a route can count for and still meet the duty."""
    if course.harm != "avoided":
        return math.inf
    (rate, climb), walk = course.dearest, duty.speed.later.walk
    dearest_turn = max(walk, min(MINIMUM_MOVE * rate + climb, 2 * walk))
    return max(duty.cost, (duty.turns - 1) * dearest_turn) + MINIMUM_MOVE


def _walks_meet(view: View, course: Course, duty: Duty, footholds: Footholds, start: complex) -> Flags:
    speed, (points, faces, overlaps), most = duty.speed, footholds, _dearest_of_use(course, duty)
    reach = max(speed.later.reach, float(np.abs(points - start).max())) + 2 * TAPE
    field = course.router(speed.later.ground).field(start, most + reach)
    weighed, first_nodes = field.first_legs(points, faces, most)
    met = np.zeros(len(points), dtype=bool)
    for index in np.flatnonzero(np.isfinite(weighed)).tolist():
        point, face = complex(points[index]), int(faces[index])
        legs = course.legs(field.rough_route(point, face, int(first_nodes[index]), float(weighed[index])))
        if overlap := float(overlaps[index]):
            legs.insert(0, course.leg(legs[0].start + overlap, legs[0].start, face))
        trail = Trail(legs, course.terrain.climb_cost)
        taken, _, friend = into_turns(view, trail, speed)
        met[index] = bool(taken and duty.is_met(taken, trail.cost))
        # A friend in the way, or heat from the way out of harm, has each turn planned afresh.
        if friend or (met[index] and course.harm == "left" and duty.may_heat):
            met[index] = _is_met_from(view, duty, point, overlap)
    return met
