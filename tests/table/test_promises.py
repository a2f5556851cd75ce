"""The referee's promises on seeded random tables. benchmarks/table_sweep.py tries many more."""

import pytest
from table_promises import PROMISES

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


@pytest.mark.parametrize("seed", [41424, 43091], ids=["fire", "lava"])
def test_the_shading_counts_the_heat_of_the_way_out(seed):
    assert list(PROMISES["shading"](seed)) == []


@pytest.mark.parametrize("seed", [43299, 44587], ids=["a ridge 2 inches wide", "a friend in the way"])
def test_the_shading_counts_the_way_home_as_it_is_planned(seed):
    assert list(PROMISES["shading"](seed)) == []


def test_areas_that_touch_at_a_corner_give_no_free_way_through_either():
    assert list(PROMISES["shading"](61205)) == []
