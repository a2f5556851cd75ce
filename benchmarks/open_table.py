"""Routes over an open table, beside extremitypathfinder and scikit-fmm."""

import gc
import json
import math
import random
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
import shapely
import skfmm
from scipy.interpolate import RegularGridInterpolator
from scipy.optimize import minimize

import rearguard
from rearguard.alphastrike import Scenario
from rearguard.alphastrike.movement.warm_up import warm_up

PEER = ["uv", "run", "-q", "--isolated", "--no-project", "--with"]
CRIPPLED = {"side": "A", "move": 12, "armor": 0, "structure": 2, "damage": "1/1/1", "hits": [1]}


def timed_routes(width, depth, terrain, starts, base=0):
    """Each start's route and the seconds that it took. The first includes all preparation."""
    # The other rows have left much behind, and sweeping that up is no part of a route.
    gc.collect()
    began = time.process_time()
    scenario = Scenario(
        table={"width": width, "depth": depth, "terrain": terrain},
        sides={"A": {"home": "south"}},
        units=[
            CRIPPLED | {"name": f"Unit {index}", "at": at, "base": base} for index, at in enumerate(starts)
        ],
    )
    for unit in scenario.units:
        route = rearguard.rule(scenario, [unit.name])[0].route
        yield route, time.process_time() - began
        began = time.process_time()


def scattered(count, dice, base):
    """Polygons of five to eight corners, clockwise, some concave, that do not touch."""
    size, shapes = 14 / math.sqrt(count) - base / 4, []
    while len(shapes) < count:
        x, y = dice.uniform(size + 2, 70 - size), dice.uniform(size + 2, 43 - size)
        corners = dice.randint(5, 8)
        rays = [
            (size * dice.uniform(0.5, 1), -math.tau * (i + dice.random() / 2) / corners)
            for i in range(corners)
        ]
        shape = shapely.Polygon([(x + far * math.cos(turn), y + far * math.sin(turn)) for far, turn in rays])
        if not shapely.dwithin(shape, shapes, base + 0.2).any():
            shapes.append(shape)
    return [shapely.get_coordinates(shape)[:-1].tolist() for shape in shapes]


def obstacles(count, base, peer):
    dice = random.Random(count)
    holes = scattered(count, dice, base)
    # Each start has an obstacle between it and home, so that no route is a straight line.
    starts = [(statistics.mean(x for x, _ in hole), dice.uniform(44.5, 47)) for hole in holes[:20]]
    terrain = [{"kind": "impassable", "polygon": hole} for hole in holes]
    routes, ours = zip(*timed_routes(72, 48, terrain, starts, base), strict=True)
    # The peer moves a point. Its obstacles are grown for it, as coarsely as the lengths allow, off the clock.
    grown = shapely.orient_polygons(
        shapely.buffer([*map(shapely.Polygon, holes)], base / 2, quad_segs=2), exterior_cw=True
    )
    job = {
        "boundary": [(0, 0), (72, 0), (72, 48), (0, 48)],
        "holes": [shapely.get_coordinates(shape)[:-1].tolist() for shape in grown],
        "routes": [(start, route.moves[-1].end) for start, route in zip(starts, routes, strict=True)],
    }
    command = [*PEER, peer, "python", Path(__file__).with_name("polygon_peer.py")]
    theirs = json.loads(subprocess.check_output(command, input=json.dumps(job), text=True))
    if not np.allclose([route.cost for route in routes], theirs["lengths"], rtol=0.002):
        raise AssertionError(f"{peer} finds other lengths among {count} obstacles.")
    job = f"{count} obstacles, {'round base' if base else 'a point'}"
    yield f"First route, {job}", ours[0], peer, theirs["seconds"][0], 100 if base else 50
    further = statistics.mean(ours[1:]), peer, statistics.mean(theirs["seconds"][1:])
    yield f"Further route, {job}", *further, 20 if base else 15


def belts(dice):
    """Two slanted belts across a 48 by 36 inch table, where the best route is known by refraction."""
    slopes = dice.uniform(-0.12, 0.12), dice.uniform(-0.12, 0.12)
    rims = [
        (26, slopes[0]),
        (26 - dice.uniform(0.5, 5), slopes[0]),
        (12, slopes[1]),
        (12 - dice.uniform(0.5, 5), slopes[1]),
    ]
    start, rates = (dice.uniform(18, 30), dice.uniform(31, 35)), (1, 2, 1, 3)

    def on(rim, x):
        return x, rim[0] + rim[1] * (x - 24)

    def cost(xs):
        points = [start, *map(on, rims, xs)]
        return points[-1][1] + sum(rate * math.dist(*points[leg : leg + 2]) for leg, rate in enumerate(rates))

    terrain = [
        {"kind": kind, "polygon": [on(north, 0), on(north, 48), on(south, 48), on(south, 0)]}
        for kind, north, south in (("woods", *rims[:2]), ("heavy-woods", *rims[2:]))
    ]
    return terrain, start, minimize(cost, [start[0]] * 4).fun


def fast_marching(terrain, start):
    axes = np.linspace(0, 48, 481), np.linspace(0, 36, 361)
    x, y = np.meshgrid(*axes, indexing="ij")
    speed = np.ones(x.shape)
    for area, rate in zip(terrain, (2, 3), strict=True):
        speed[shapely.intersects_xy(shapely.Polygon(area["polygon"]), x, y)] = 1 / rate
    began = time.process_time()
    field = skfmm.travel_time(y, speed, dx=0.1)
    return time.process_time() - began, float(RegularGridInterpolator(axes, field)(start))


def cost_areas():
    dice, rows = random.Random(0), []
    for _ in range(20):
        terrain, start, best = belts(dice)
        ((route, ours),) = timed_routes(48, 36, terrain, [start])
        theirs, cost = fast_marching(terrain, start)
        rows.append((ours, theirs, abs(route.cost / best - 1), abs(cost / best - 1)))
    (ours, theirs), (our_error, their_error) = np.median(rows, axis=0)[:2], np.max(rows, axis=0)[2:]
    if max(our_error, their_error) > 0.02:
        raise AssertionError("A route through the belts is far from the known best.")
    yield "Route through cost areas", ours, "scikit-fmm", theirs, 2
    yield "Route through cost areas, worst error", our_error, "scikit-fmm", their_error, 10


def rows():
    warm_up()
    list(timed_routes(72, 48, [{"kind": "impassable", "polygon": [(1, 1), (9, 1), (5, 5)]}], [(5, 9)]))
    # The second is the peer's best case: a third as many corners, and its optional compiler.
    for base, peer in ((1.25, "extremitypathfinder"), (0, "extremitypathfinder[numba]")):
        for count in (30, 150):
            yield from obstacles(count, base, peer)
    yield from cost_areas()
