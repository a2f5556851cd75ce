"""`cost_to_edge` against scipy, and on every kind of array that a caller may have."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hexes.positions import crippled, planner_for, position
from scipy.sparse import lil_array
from scipy.sparse.csgraph import dijkstra

from rearguard.alphastrike.movement.planner import Speed
from rearguard.errors import InputError
from rearguard.geometry.hexes import neighbours
from rearguard.geometry.hexfield import cost_to_edge, way_to_edge

EDGES = {"north": np.s_[0], "east": np.s_[:, -1], "south": np.s_[-1], "west": np.s_[:, 0]}
SAMPLE = np.array([[1, 2, 3], [4, 0, 6], [7, 8, 0]])
SOLVED = [[11, 11, 13], [7, -1, 13], [0, 0, -1]]
MOST = 2**63 - 1


def by_scipy(costs, *edges, goals=()):
    number = np.arange(costs.size).reshape(costs.shape)
    backward = lil_array((costs.size, costs.size))
    for row, column in np.argwhere(costs):
        for x, y in neighbours((column + 1, row + 1)):
            if 0 < y <= costs.shape[0] and 0 < x <= costs.shape[1] and costs[y - 1, x - 1]:
                backward[number[row, column], number[y - 1, x - 1]] = costs[row, column]
    seeds = [seed for at in (*map(EDGES.get, edges), *goals) for seed in number[at].flat if costs.flat[seed]]
    found = dijkstra(backward.tocsr(), indices=seeds, min_only=True).reshape(costs.shape)
    return np.where(np.isfinite(found), found, -1)


@pytest.mark.parametrize("dearest", [1, 6, 1030, 3000, 10**12])
def test_agrees_with_scipy(either_way, dearest):
    rng = np.random.default_rng(dearest)
    for shape in [(1, 1), (1, 9), (9, 1), (2, 150), *rng.integers(2, 15, (6, 2))]:
        costs = rng.choice(rng.integers(1, dearest + 1, 5), shape) * (rng.random(shape) > rng.random() / 2)
        for edge in EDGES:
            assert np.array_equal(cost_to_edge(costs, edge), by_scipy(costs, edge))


@pytest.mark.parametrize("dearest", [6, 3000])
def test_several_edges_and_goals_and_the_way_to_them(either_way, dearest):
    rng = np.random.default_rng(dearest)
    for round in range(12):
        costs = rng.integers(1, dearest, rng.integers(1, 12, 2))
        costs[rng.random(costs.shape) < 0.3] = 0
        edges, goals = list(EDGES)[: round % 4], [tuple(rng.integers(costs.shape)) for _ in range(3)] * 2
        field = cost_to_edge(costs, edges, goals=goals)
        assert np.array_equal(field, by_scipy(costs, *edges, goals=goals))
        for start, cost in np.ndenumerate(field):
            if (way := way_to_edge(costs, field, start)) is None:
                assert cost == -1
                continue
            assert (way[0], field[way[-1]], sum(costs[at] for at in way[1:])) == (start, 0, cost)
            assert all((b[1] + 1, b[0] + 1) in neighbours((a[1] + 1, a[0] + 1)) for a, b in pairwise(way))


@pytest.mark.parametrize(
    ("at", "cause"), [((3, 0), "off the map"), ((-1, 0), "off the map"), ("a", "not a hex")]
)
def test_a_goal_or_start_must_be_a_hex_of_the_map(at, cause):
    with pytest.raises(InputError, match=cause):
        cost_to_edge(SAMPLE, goals=[at])
    with pytest.raises(InputError, match=cause):
        way_to_edge(SAMPLE, SOLVED, at)


def test_a_way_needs_the_field_of_its_own_costs():
    with pytest.raises(InputError, match="not the one"):
        way_to_edge(SAMPLE * 50, SOLVED, (0, 0))


def test_cheap_and_dear_hexes_mix(either_way):
    costs = np.random.default_rng(0).choice([0, 1, 2, 1023, 1024, 1025, 10**9], (20, 20))
    assert np.array_equal(cost_to_edge(costs, "west"), by_scipy(costs, "west"))


def test_a_front_as_large_as_the_map(either_way):
    costs = np.random.default_rng(0).integers(900, 1000, (60, 60))
    costs[:, ::3] = 1
    assert np.array_equal(cost_to_edge(costs, "south"), by_scipy(costs, "south"))


def test_the_planner_pays_what_the_field_says():
    woods = np.random.default_rng(1).random((9, 8)) < 0.5
    hexes = [(int(column) + 1, int(row) + 1) for row, column in np.argwhere(woods)]
    scenario = position({"columns": 8, "rows": 9, "terrain": {"woods": hexes}}, crippled("A", "0101", '99"'))
    unit, planner = scenario.units[0], planner_for(scenario)
    speed = Speed.of(unit, unit.condition, "ground")
    for (row, column), cost in np.ndenumerate(cost_to_edge(2 + 2 * woods, "south")):
        assert sum(move.cost for move in planner.route((column + 1, row + 1), speed)) == cost


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4", ">u8"])
def test_any_integer_type(either_way, dtype):
    field = cost_to_edge(SAMPLE.astype(dtype), "south")
    assert field.tolist() == SOLVED
    assert field.dtype == np.int64


def test_any_layout_and_the_costs_are_left_alone(either_way):
    frozen, plain = SAMPLE.copy(), SAMPLE.copy()
    frozen.flags.writeable = False
    views = [np.asfortranarray(SAMPLE), np.repeat(SAMPLE, 2, axis=1)[:, ::2], SAMPLE[::-1].copy()[::-1]]
    for costs in [plain, frozen, SAMPLE.tolist(), *views]:
        assert cost_to_edge(costs, "South").tolist() == SOLVED
        assert np.array_equal(costs, SAMPLE)
    assert cost_to_edge(np.ones((3, 1), bool), "n").tolist() == [[0], [1], [2]]


def test_huge_costs_are_exact_or_refused(either_way):
    assert cost_to_edge([[1], [2**61 + 1], [2**62]], "south").tolist() == [[2**62 + 2**61 + 1], [2**62], [0]]
    for wall in (np.int64(MOST), np.uint64(2**64 - 1)):
        costs = np.ones((3, 2), wall.dtype)
        costs[1, 0] = wall
        assert cost_to_edge(costs, "south").tolist() == [[3, 2], [1, 1], [0, 0]]
    with pytest.raises(InputError, match="64-bit"):
        cost_to_edge([[1], [2**62], [2**62]], "south")


@pytest.mark.parametrize(
    ("costs", "edge", "cause"),
    [
        ([1, 2], "south", "rows by columns"),
        ([[]], "south", "rows by columns"),
        (None, "south", "rows by columns"),
        ([[1, 2], [3]], "south", "same length"),
        ([[1.5]], "south", "integers"),
        ([["1"]], "south", "integers"),
        ([[2**70]], "south", "64 bits"),
        ([[1, 1], [1, -1]], "south", r"\[1, 1\] is negative"),
        ([[1]], "sooth", "Did you mean 'south'"),
        ([[1]], ["south", 5], "not an edge"),
        ([[1]], None, "not an edge"),
        ([[1]], [], "Name an edge"),
    ],
)
def test_bad_input(either_way, costs, edge, cause):
    with pytest.raises(InputError, match=cause):
        cost_to_edge(costs, edge)


def test_only_a_repeated_call_loads_numba():
    script = """
import sys
from rearguard.geometry.hexfield import cost_to_edge
for call in range(2):
    cost_to_edge([[1] * 32] * 34, "south")
    print("numba" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "True"]
