"""Routes over an open table against closed forms and brute force."""

import math

import numpy as np
import pytest
import shapely
from scipy.optimize import minimize
from scipy.sparse.csgraph import dijkstra
from tables import RATES, assert_keeps_clear, enemy, mech, random_table, shape_of, table

from rearguard.alphastrike.movement.withdrawal import rule

pytestmark = pytest.mark.usefixtures("compiled")


def ground(scenario):
    return rule(scenario, ["A"])[0].routes["ground"]


def brute_force(scenario, spacing=None):
    """Every pair of points on any outline is joined, and each line is priced with shapely."""
    unit, top = scenario.unit("A"), shapely.box(0, 0, scenario.table.width, scenario.table.depth)
    radius, areas = unit.base / 2, scenario.table.terrain
    closed = [
        shapely.Point(area.circle[:2]).buffer(area.circle[2] + radius, quad_segs=12)
        if area.circle
        else shape_of(area).buffer(radius, quad_segs=6)
        for area in areas
        if area.kind not in RATES
    ]
    closed += [shapely.Point(u.at).buffer(radius + u.base / 2, quad_segs=8) for u in scenario.units[1:]]
    room = top.buffer(-radius).difference(shapely.union_all(closed))
    dearer = [
        shapely.union_all([shape_of(area) for area in areas if RATES.get(area.kind, 0) > rate]).simplify(
            0.002
        )
        for rate in (1, 2)
    ]
    rims = [room, *(shapely.segmentize(zone.intersection(room), spacing) for zone in dearer if spacing)]
    points = np.vstack([unit.at, np.unique(shapely.get_coordinates(rims), axis=0)])
    count = len(points)
    points = np.vstack([points, points * (1, 0) + (0, radius)])
    a, b = np.triu_indices(count, 1)
    a, b = np.append(a, np.arange(count)), np.append(b, np.arange(count) + count)
    lines = shapely.linestrings(np.stack([points[a], points[b]], axis=1))
    roomy = room.buffer(1e-6)
    shapely.prepare(roomy)
    clear = shapely.contains(roomy, lines) | (shapely.length(lines) < 1e-9)
    a, b, lines = a[clear], b[clear], lines[clear]
    costs = shapely.length(lines) + 1e-6
    for zone in (zone.buffer(-1e-6) for zone in dearer if not zone.is_empty):
        costs += shapely.length(shapely.intersection(lines, zone))
    graph = np.zeros((2 * count, 2 * count))
    graph[a, b] = costs
    return dijkstra(graph, directed=False, indices=0)[count:].min()


def price_by_shapely(scenario, route):
    path = shapely.LineString([point for move in route.moves for point in move.path])
    zones = (
        shapely.union_all([shape_of(a) for a in scenario.table.terrain if RATES.get(a.kind, 0) > rate])
        for rate in (1, 2)
    )
    return path.length + sum(path.intersection(zone.buffer(-1e-4)).length for zone in zones)


@pytest.mark.parametrize("seed", range(24))
def test_the_way_around_obstacles_is_the_shortest(seed):
    scenario = random_table(
        seed, ["lava", "impassable"], pieces=13, width=24, base=[1.25, 1, 2][seed % 4 % 3]
    )
    route, best = ground(scenario), brute_force(scenario)
    assert (route is None) == math.isinf(best)
    if route:
        assert_keeps_clear(scenario, route.moves)
        assert route.cost == pytest.approx(best, rel=0.002)


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5, 6, 8, 9])
def test_the_way_through_cost_areas_is_no_dearer_than_brute_force(seed):
    kinds = ["woods", "woods", "heavy-woods", "heavy-woods", "lava"]
    scenario = random_table(seed, kinds, pieces=7, width=10, depth=16, enemies=0, move="12")
    route, best = ground(scenario), brute_force(scenario, spacing=0.5)
    assert_keeps_clear(scenario, route.moves)
    assert route.cost == pytest.approx(price_by_shapely(scenario, route), rel=0.002)
    assert route.cost <= best * 1.002


@pytest.mark.parametrize("slope", [0.13, 0.3, 0.55, -0.4])
@pytest.mark.parametrize("thick", [0.15, 1, 6])
@pytest.mark.parametrize("kind", ["woods", "heavy-woods"])
def test_a_slanted_belt_bends_the_route_as_it_would_light(slope, thick, kind):
    def rim(x, above):
        return 30 + slope * (x - 40) + above

    corners = [[-1, rim(-1, 0)], [81, rim(81, 0)], [81, rim(81, thick)], [-1, rim(-1, thick)]]
    scenario = table([{"kind": kind, "polygon": corners}], mech(at=(40.3, 42), move="12"), width=80, depth=60)

    def cost(xs):
        a, b = (xs[0], rim(xs[0], thick)), (xs[1], rim(xs[1], 0))
        return math.dist((40.3, 42), a) + RATES[kind] * math.dist(a, b) + b[1] - 0.625

    assert ground(scenario).cost == pytest.approx(minimize(cost, [40, 40]).fun, rel=1e-3)


def turned(shape, degrees):
    shape = shapely.affinity.rotate(shape, degrees, origin=(20, 15))
    return {"kind": "impassable", "polygon": shapely.get_coordinates(shape)[:-1].tolist()}


def gates(gap):
    """Walls across a 40 inch table, with one gap."""
    west, east = shapely.box(-30, 14, 20, 16), shapely.box(20 + gap, 14, 70, 16)
    wall = {"kind": "lava", "rect": [0, 14, 20, 16]}
    return {
        "walls": [wall, {"kind": "lava", "rect": [20 + gap, 14, 40, 16]}],
        "table side": [{"kind": "lava", "rect": [0, 14, 40 - gap, 16]}],
        "slanted walls": [turned(west, 17), turned(east, 17)],
        "one shape": [
            {"kind": "lava", "polygon": [[0, 0], [20, 0], [20, 16], [0, 16]]},
            {"kind": "lava", "polygon": [[20 + gap, 0], [40, 0], [40, 9], [20 + gap, 9]]},
        ],
        "corners": [wall, {"kind": "lava", "rect": [20 + 0.6 * gap, 16 + 0.8 * gap, 40, 22]}],
        "circle": [wall, {"kind": "lava", "circle": [20 + gap + 11, 15, 11]}],
        "two circles": [
            {"kind": "lava", "circle": [9, 10, 10]},
            {"kind": "lava", "circle": [9 + 0.96 * (22 + gap), 10 + 0.28 * (22 + gap), 12]},
        ],
        "point": [wall, {"kind": "lava", "polygon": [[20 + gap, 15], [41, 3], [41, 22]]}],
    }


@pytest.mark.parametrize("gate", gates(1))
@pytest.mark.parametrize("base", [0.5, 1, 1.25, 2, 3.3])
def test_a_base_passes_a_gap_of_its_own_width_and_no_less(gate, base):
    def route(gap):
        return ground(table(gates(gap)[gate], mech(at=(17, 36), base=base), width=40, depth=40))

    assert route(base) is not None
    assert route(base - 0.02) is None


@pytest.mark.parametrize("gate", gates(1))
def test_areas_that_touch_leave_no_gap_even_for_a_point(gate):
    def route(gap):
        return ground(table(gates(gap)[gate], mech(at=(17, 36), base=0), width=40, depth=40))

    assert route(0) is None
    assert route(0.02) is not None


def test_woods_that_touch_leave_no_lane_between_them():
    woods = [{"kind": "woods", "rect": [0, 5, 24, 15]}, {"kind": "rough", "rect": [24, 5, 48, 15]}]
    assert ground(table(woods, mech())).cost == pytest.approx(19.375 + 10)


def test_enemies_a_base_apart_let_it_through():
    line = [enemy(f"E{x}", (x, 10)) for x in (0.625, 3.125, 4.375)]
    route = ground(table([], mech(at=(1.875, 20)), *line, width=5))
    assert route.cost == pytest.approx(19.375, abs=0.001)
    assert all(abs(x - 1.875) < 0.05 for move in route.moves for x, _ in move.path)
