"""From wherever a base stands, the cheapest legs over a course."""

import math
from collections.abc import Sequence

import numpy as np

from rearguard.alphastrike.movement.table import measuring
from rearguard.alphastrike.movement.table.course import Course, Leg
from rearguard.geometry.routes import Field, Goal


def cost_of(legs: Sequence[Leg]) -> float:
    return sum(leg.cost for leg in legs)


def get_clear(course: Course, start: complex) -> tuple[list[tuple[complex, int]], list[Leg]]:
    """Its footholds, and the legs that a base which overlaps something first takes to get to them."""
    if holds := course.footholds(start):
        return holds, []
    for clear in course.clear_of(start):
        holds = course.footholds(clear)
        # A base of 0 is clear on the very border, where the level may change too.
        measured = measuring.measure(course.terrain, [start, clear])
        for point, face in holds[:1] if measured else ():
            step = abs(course.faces.level[face] - course.terrain.spots[measured[-1][1]].level)
            measured.append((Leg(clear, point, 1, float(step * course.terrain.climb_cost)), face))
        if holds and not any(measuring.cliffs(course.terrain, measured)):
            return holds, [leg for leg, _ in measured]
    return [], []


def follow(course: Course, field: Field, start: complex) -> list[Leg] | None:
    holds, lead = get_clear(course, start)
    if len(holds) > 1:
        # On a border it takes the other side only where that is really cheaper.
        points, faces = map(np.array, zip(*holds, strict=True))
        holds = [holds[(field.cost_from(points, faces)[0] + 0.05 * (np.arange(len(holds)) > 0)).argmin()]]
    if not holds or not (stretches := field.route(*holds[0])):
        return None
    legs = course.legs(stretches)
    return [*lead, Leg(lead[-1].end if lead else start, legs[0].start, legs[0].rate), *legs]


def cheapest_to(course: Course, start: complex, end: complex) -> list[Leg] | None:
    """To `end`; or, where a base there overlaps something a little, to the nearest clear place."""
    holds, last = get_clear(course, end)
    if sum(abs(leg.end - leg.start) for leg in last) > measuring.SLACK:
        return None
    weights, tolls = course.weights(math.inf)
    ways = []
    for goal, _ in holds:
        # Nearly every move is short, so search close by first.
        for most in (2 * abs(end - start) + 10, math.inf)[course.harm != "avoided" :]:
            bound = most - np.abs(course.nodes.points - start)
            legs = follow(course, Field(course.nodes, weights, tolls, [Goal.at(goal)], bound), start)
            if legs and cost_of(legs) <= most:
                ways.append(legs)
                break
    return min(ways, key=cost_of, default=None)
