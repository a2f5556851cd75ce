"""The referee's promises on seeded random tables. benchmarks/table_sweep.py tries many more."""

import pytest
import shapely
from table_promises import PROMISES, random_position, region, scenario_of

from rearguard.alphastrike.movement.check import check, legal_ends
from rearguard.alphastrike.movement.withdrawal import rule

pytestmark = pytest.mark.usefixtures("compiled")


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("promise", PROMISES)
def test_the_promise_is_kept(promise, seed):
    assert list(PROMISES[promise](seed)) == []


@pytest.mark.parametrize("seed", [41541, 44060, 41749], ids=["along a brink", "along a cliff", "in a wedge"])
def test_a_move_beside_a_drop_is_legal_as_printed(seed):
    assert list(PROMISES["printed"](seed)) == []


@pytest.mark.parametrize("seed", [43662, 44163, 40529, 41219, 42258])
def test_a_base_with_its_rim_in_harm_is_shaded_as_it_is_judged(seed):
    assert list(PROMISES["shading"](seed)) == []


@pytest.mark.parametrize(
    "seed", [41424, 43091, 247, 393], ids=["fire", "lava", "too hot to move", "behind a friend"]
)
def test_the_shading_counts_the_heat_of_the_way_out(seed):
    assert list(PROMISES["shading"](seed)) == []


@pytest.mark.parametrize("seed", [43299, 44587], ids=["a ridge 2 inches wide", "a friend in the way"])
def test_the_shading_counts_the_way_home_as_it_is_planned(seed):
    assert list(PROMISES["shading"](seed)) == []


def test_areas_that_touch_at_a_corner_give_no_free_way_through_either():
    assert list(PROMISES["shading"](61205)) == []


@pytest.mark.parametrize(
    ("seed", "pace", "end", "legal"),
    [
        pytest.param(62170, "jump", (1.84, 16.22), True, id="a thin strip beside a shore"),
        pytest.param(60219, "sprint", (1.65, 13.2), False, id="behind three friends"),
        pytest.param(61606, "jump", (12.67, 18.05), False, id="a minimum move out of a river"),
        pytest.param(101621, "jump", (8.36, 5.69), True, id="fire makes the duty easier"),
        pytest.param(61606, "jump", (11.87, 17.95), True, id="straight over the river"),
    ],
)
def test_an_end_is_shaded_as_it_is_judged(seed, pace, end, legal):
    scenario = scenario_of(*random_position(seed))
    assert check(scenario, "A", end, pace=pace).legal == legal
    assert region(legal_ends(scenario, "A", pace).outlines).contains(shapely.Point(end)) == legal


@pytest.mark.parametrize(
    "seed",
    [41278, 101764, 103648, 103842],
    ids=["along a border", "two ways around an enemy", "the corners of a ridge", "out of a pond"],
)
def test_the_mirror_agrees_on_a_close_call(seed):
    assert list(PROMISES["mirror"](seed)) == []


@pytest.mark.parametrize("promise", ["printed", "offers"])
def test_a_safe_way_over_a_bridge_comes_before_a_harmful_one_beneath_it(promise):
    assert list(PROMISES[promise](101949)) == []


@pytest.mark.parametrize("seed", [81471, 200860, 205748])
def test_a_way_out_of_a_rock_is_legal_as_printed(seed):
    assert list(PROMISES["printed"](seed)) == []


def test_a_friend_on_the_shortest_way_out_of_a_rock_is_named():
    ruling = rule(scenario_of(*random_position(81471)), ["A"])[0]
    assert ruling.status == "cut-off"
    assert "blocked by impassable terrain and B2." in str(ruling)
