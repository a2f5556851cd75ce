"""The jump pace on an open table."""

import math
import random

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree
from tables import assert_keeps_clear, enemy, forbidden, mech, random_table, table

from rearguard.alphastrike.movement.withdrawal import rule

pytestmark = pytest.mark.usefixtures("compiled")


def belt(kind, south, north, **more):
    return {"kind": kind, "rect": [0, south, 48, north], **more}


def jump(terrain, *units):
    return rule(table(terrain, *units), ["A"])[0].routes["jump"]


def modes(route):
    return [move.mode for move in route.moves]


def test_where_a_jump_gains_nothing_it_walks():
    found = rule(table([], mech(move="8j")))[0]
    assert (found.recommended, modes(found.routes["jump"])) == ("ground", ["ground"] * 3)


def test_it_jumps_over_woods_in_a_straight_line():
    found = rule(table([belt("heavy-woods", 3, 19)], mech(move="8j")))[0]
    assert found.recommended == "jump"
    assert [move.cost for move in found.route.moves] == pytest.approx([8, 8, 3.375])


def test_it_walks_to_the_rim_of_lava_that_its_jump_just_clears():
    route = jump([belt("lava", 9.25, 14)], mech(move="10/6j"))
    assert modes(route) == ["ground", "jump", "ground"]
    assert route.cost == pytest.approx(19.375, rel=0.002)
    assert jump([belt("lava", 9.2, 14)], mech(move="10/6j")) is None


def test_it_goes_far_out_of_its_way_to_the_one_place_that_it_can_cross():
    lava = [belt("lava", 10, 12), {"kind": "lava", "rect": [0, 5, 43, 16]}]
    route = jump(lava, mech(at=(4, 20), move="10/4j"))
    assert all(move.path[0][0] > 41 for move in route.moves if move.mode == "jump")
    assert route.turns == 7


def test_it_hops_by_a_small_island():
    lava = [belt("lava", 5, 18), {"kind": "bridge", "circle": [27.3, 11.5, 0.8]}]
    route = jump(lava, mech(move="4/8j"))
    assert any(math.dist(move.end, (27.3, 11.5)) < 0.2 for move in route.moves)


@pytest.mark.parametrize(("height", "clears"), [(3, True), (4, False)])
def test_it_clears_half_its_jump_in_height(height, clears):
    assert bool(jump([belt("building", 10, 12, height=height)], mech(move="7j"))) == clears


def test_any_drop_is_safe():
    assert jump([belt("clear", 15, 36, level=9)], mech(move="8j")).turns == 3


def test_it_cannot_jump_out_of_water():
    route = jump([belt("water", 19, 22), belt("lava", 10, 14)], mech(move="8j"))
    assert modes(route)[0] == "ground"


def test_it_does_not_land_on_anyone():
    others = enemy("E", (24, 12)), mech("B", (24, 4), hits=[])
    route = jump([belt("heavy-woods", 0, 36)], mech(move="2/8j"), *others)
    assert route.turns == 3
    assert all(math.dist(move.end, other["at"]) > 1.249 for move in route.moves for other in others)


def test_heat_does_not_shorten_a_jump():
    assert jump([], mech(move="8j", heat=3)).moves[0].end == pytest.approx((24, 12))


def fewest_jumps_on_a_grid(scenario, reach, step=0.4):
    xs, ys = np.meshgrid(
        np.arange(0, scenario.table.width, step), np.arange(0.625, scenario.table.depth, step)
    )
    free = ~shapely.contains_xy(forbidden(scenario).buffer(0.01), xs, ys + 0.02 * (ys == 0.625))
    left, reached = np.column_stack([xs[free], ys[free]]), np.array([scenario.unit("A").at])
    for turns in range(1, 40):
        near = KDTree(reached).query(left)[0] <= reach
        reached, left = left[near], left[~near]
        if not len(reached):
            return math.inf
        if reached[:, 1].min() == 0.625:
            return turns
    raise AssertionError


@pytest.mark.parametrize("seed", range(30))
def test_no_chain_of_jumps_over_a_fine_grid_is_quicker(seed):
    reach = 3 + seed % 4
    scenario = random_table(seed, ["lava"], pieces=45, enemies=0, move=f"0/{reach}j")
    route = rule(scenario, ["A"])[0].routes["jump"]
    assert (route.turns if route else math.inf) <= fewest_jumps_on_a_grid(scenario, reach)
    if route:
        assert_keeps_clear(scenario, route.moves)
        *jumps, last = (math.dist(*move.path) for move in route.moves)
        # The last jump is measured to the edge, though a quarter inch short of it is home.
        assert max(jumps, default=0) < reach + 0.05
        assert last < reach + 0.26


def fewest_turns_over_a_river(start, south, north, walk, leap):
    """Each turn goes straight at the edge, as far as it can without ending in the river."""
    near, far, turns = north + 0.625, south - 0.625, 0
    while start > 0.875:
        if start <= far:
            start -= max(walk, leap)
        elif start - leap <= far:
            start -= leap
        elif start == near:
            return None
        else:
            start = max(start - max(walk, leap), near)
        turns += 1
    return turns


@pytest.mark.parametrize("seed", range(60))
def test_it_finds_every_exact_fit_at_one_river(seed):
    dice = random.Random(seed)
    walk, leap = dice.choice([(4, 4), (6, 6), (8, 8), (10, 6), (4, 8), (6, 4)])
    south, x = dice.randint(8, 40) / 4, dice.randint(40, 440) / 10
    north = south + dice.choice([dice.randint(1, 4 * leap - 5) / 4, leap - 1.25, leap - 1])
    start = north + 0.625 + dice.randint(0, 96) / 8
    route = jump([belt("lava", south, north)], mech(at=(x, start), move=f"{walk}/{leap}j"))
    assert (route and route.turns) == fewest_turns_over_a_river(start, south, north, walk, leap)
