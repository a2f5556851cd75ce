"""The referee's tape: what a given path over an open table costs, and what it runs into."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from rearguard.alphastrike.movement.planner import Obstacle
from rearguard.alphastrike.movement.table.course import CLIFF, PROBES, SIDES, Course, Leg
from rearguard.alphastrike.movement.table.terrain import Barrier, Terrain
from rearguard.alphastrike.scenario import TOUCHING
from rearguard.geometry.mesh import KERNELS

SLACK = 0.25
"""Inches of measuring error that each comparison allows."""

# A piece of a path counts as on a face that it runs beside all along, as a rounded one on a border does.
_ALONG = np.array([0.03, 0.5, 0.97])
_ASIDE = np.array([0, 2e-6, -2e-6, 2e-4, -2e-4, TOUCHING, -TOUCHING]) * 1j


@dataclass(frozen=True, slots=True)
class _Reading:
    cost: float
    leg: Leg
    face: int
    before: "_Reading | None"


def measure(terrain: Terrain, path: Sequence[complex]) -> list[tuple[Leg, int]]:
    """The path cut at every border, with the face under each leg. On a border the cheaper side counts."""
    mesh, spots = terrain.layout.mesh, terrain.spots
    pieces = [
        (a + (b - a) * begin, a + (b - a) * end)
        for a, b in pairwise(path)
        if a != b
        for begin, end in pairwise([0.0, *mesh.crossings(a, b).tolist(), 1.0])
        if (end - begin) * abs(b - a) > 1e-5
    ]
    if not pieces:
        return []
    start, end = np.array(pieces).T[:, :, None, None]
    probes = start + (end - start) * (_ALONG + _ASIDE[:, None] / np.abs(end - start))
    inside = probes.real.clip(1e-6, mesh.width - 1e-6) + 1j * probes.imag.clip(1e-6, mesh.depth - 1e-6)
    probed = mesh.locate(inside.ravel()).reshape(len(pieces), len(_ASIDE), len(_ALONG)).tolist()
    # For each face that the last piece can be on, the cheapest reading of the path so far.
    readings: dict[int, _Reading] = {}
    for (a, b), rows in zip(pieces, probed, strict=True):
        before, readings = readings, {}
        for face in dict.fromkeys([rows[0][1], *(row[0] for row in rows if row[0] == row[1] == row[2])]):
            spot = spots[face]
            for last in before.values() or [None]:
                step = abs(spot.level - spots[last.face].level) if last else 0
                leg = Leg(a, b, spot.rate, step * terrain.climb_cost)
                faults = 1e6 * (step > terrain.climb_limit) + 1e3 * bool(spot.prohibited)
                faults += 3 * abs(b - a) * bool(spot.hazard)
                cost = (last.cost if last else 0) + leg.cost + faults
                if face not in readings or cost < readings[face].cost - 1e-9:
                    readings[face] = _Reading(cost, leg, face, last)
    legs = []
    reading: _Reading | None = min(readings.values(), key=lambda reading: reading.cost)
    while reading:
        legs.append((reading.leg, reading.face))
        reading = reading.before
    return legs[::-1]


def cliffs(terrain: Terrain, legs: Sequence[tuple[Leg, int]]) -> Iterator[Obstacle]:
    if any(leg.climb > terrain.climb_cost * terrain.climb_limit for leg, _ in legs):
        yield CLIFF


def exposure(terrain: Terrain, legs: Sequence[tuple[Leg, int]]) -> dict[str, float]:
    """Inches of Move that its centre spends in each kind of damaging terrain."""
    spent: dict[str, float] = defaultdict(float)
    for leg, face in legs:
        if kind := terrain.spots[face].damaging:
            spent[kind] += leg.cost - leg.climb
    return spent


def struck(course: Course, path: Sequence[complex], slack: float) -> list[Barrier]:
    """The barriers that a base reaches into by more than `slack` along `path`.

    One does not count while the base only gets clear of it, or walks out from inside it.
    """
    points = [(at.real, at.imag) for at in path]
    line = shapely.LineString(points) if len(points) > 1 else shapely.Point(points[0])
    overlaps = course.overlaps(line)
    deep = {index for index, depth in overlaps.items() if depth > slack}
    # A base too small to overlap by that much still cannot leave the table, or pass through or between areas.
    touched = [index for index in overlaps if course.reach[index] <= slack]
    sides = {index for index in touched if index < len(SIDES)}
    deep.update(
        index for index in sides if course.cores[index].buffer(course.radius - slack).intersects(line)
    )
    if areas := [index for index in touched if index not in sides]:
        inside = shapely.union_all(course.cores[areas]).buffer(1e-4).buffer(-TOUCHING).intersection(line)
        deep.update(index for index in areas if shapely.dwithin(course.cores[index], inside, 1e-3))
    if deep and len(points) > 1:
        before, after = (course.overlaps(shapely.Point(points[end])) for end in (0, -1))
        # Inside a polygon every depth is alike, so there nothing tells whether the base is on its way out.
        stays = {
            index
            for index in deep & after.keys()
            if max(slack, before.get(index, 0) - TOUCHING) < after[index] < course.radius
        }
        deep = stays.union(course.deepened(line, deep))
    return [course.barriers[index] for index in sorted(deep)]


def too_high(terrain: Terrain, start: complex, end: complex, jump: float) -> Iterator[Obstacle]:
    """What forbids a jump between these two points, apart from its landing place."""
    # On a border, the better side counts.
    spots = [terrain.spots[face] for face in terrain.layout.mesh.locate(start + PROBES) if face >= 0]
    if all(spot.wet for spot in spots):
        yield Obstacle("the water that it stands in (no jump starts there)")
    ceiling, ridges = max(spot.ceiling(jump) for spot in spots), terrain.ridges
    between, aside = KERNELS.expecting(len(ridges)).ridge_between, _ASIDE * np.exp(1j * np.angle(end - start))
    met = [
        between(ridges, ceiling, a.real, a.imag, b.real, b.imag)
        for a, b in zip(start + aside, end + aside, strict=True)
    ]
    if min(met) >= 0:
        yield Obstacle(f"a height of level {ridges[met[0], 4]:g} (its jump clears level {ceiling:g})")
