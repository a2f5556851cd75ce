"""Positions that were once ruled wrongly. The first line of each file in faults/ has its right answer."""

import random
from pathlib import Path

import pytest
import shapely
from table_promises import after, printed_moves_arrive_on_time, region

import rearguard
from rearguard import check, legal_ends


def fault(name):
    return rearguard.load(Path(__file__).with_name("faults") / f"{name}.yaml")


def ruling(scenario):
    return rearguard.rule(scenario, ["U"])[0]


def codes(verdict):
    return [reason.code for reason in verdict.reasons]


def test_a_tank_at_the_foot_of_a_cliff_is_still_below_it():
    scenario = fault("cliff-foot")
    assert ruling(scenario).status == "cut-off"
    assert "blocked" in codes(check(scenario, "U", (18, 6)))
    assert codes(check(scenario, "U", (18, 13.9))) == ["blocked"]
    assert ruling(after(scenario, (18, 13.99))).status == "withdrawing"


def test_a_stop_on_the_border_does_not_skip_the_climb():
    scenario = fault("free-climb")
    assert check(scenario, "U", (18, 14)).move.cost == 6
    assert check(after(scenario, (18, 14)), "U", (18, 10)).move.cost == 8
    assert ruling(scenario).route.cost == 19.375 + 4


def test_a_move_that_saves_a_turn_is_legal():
    assert check(fault("faster-move"), "U", (3.09, 16.57)).legal


def test_a_jump_route_finds_an_exact_fit():
    assert ruling(fault("jump-exact-fit")).routes["jump"].turns == 4


@pytest.mark.parametrize("pace", ["ground", "sprint", "jump"])
def test_a_unit_that_must_jump_may_not_walk_away(pace):
    scenario = fault("jumper-walks-away")
    verdict = check(scenario, "U", (24, 24), pace=pace)
    assert codes(verdict) == ["too-slow"]
    assert verdict.nearest_pace == ("sprint" if pace == "sprint" else "jump")
    assert check(scenario, "U", verdict.nearest.end, pace=verdict.nearest_pace).legal


def test_a_quarter_inch_from_the_edge_is_home():
    scenario = fault("loiter")
    assert check(scenario, "U", (18, 0.85)).withdrawn
    assert ruling(after(scenario, (18, 0.85))).status == "withdrawn"
    assert codes(check(scenario, "U", (18, 0.9))) == ["too-slow"]


@pytest.mark.parametrize("pace", ["ground", "sprint"])
def test_a_mirrored_table_has_the_mirrored_route(pace):
    one, other = (ruling(fault(name)).routes[pace] for name in ("mirror-a", "mirror-b"))
    assert (one.turns, one.cost) == (other.turns, pytest.approx(other.cost, abs=0.001))
    assert [48 - move.end[0] for move in one.moves] == pytest.approx(
        [move.end[0] for move in other.moves], abs=0.01
    )


def test_check_charges_a_planned_move_what_the_plan_does():
    scenario = fault("own-move")
    move = ruling(scenario).route.moves[0]
    verdict = check(scenario, "U", move.end, move.path[1:-1])
    assert (verdict.legal, verdict.move.cost) == (True, pytest.approx(move.cost, abs=0.01))


def test_a_move_rounded_onto_a_hill_is_read_as_skirting_it():
    scenario = fault("printed-move")
    assert check(scenario, "U", (36.9, 42.8), [(37.9, 43.9)]).legal
    # It is still at the foot of the hill, and has the climb to pay for.
    assert check(after(scenario, (36.9, 42.8)), "U", (37.7, 42.2)).move.cost == pytest.approx(3, abs=0.05)


def test_a_ramp_is_climbed():
    assert ruling(fault("ramp")).route.cost == 19.375 + 8


def test_a_road_does_not_cancel_what_is_built_on_it():
    found = ruling(fault("roadblock"))
    assert (found.status, found.last_resort) == ("cut-off", None)


def test_the_shading_knows_what_it_costs_to_get_clear():
    scenario, end = fault("shaded-but-refused"), (32.39, 12.59)
    shaded = region(legal_ends(scenario, "U").outlines).contains(shapely.Point(end))
    assert shaded == check(scenario, "U", end).legal


@pytest.mark.parametrize(
    "name",
    [
        "faster-move",
        "free-climb",
        "jump-exact-fit",
        "mirror-a",
        "own-move",
        "printed-move",
        "shaded-but-refused",
    ],
)
def test_the_printed_plan_can_be_played_out(name):
    scenario = fault(name)
    renamed = scenario.changed(units=[scenario.units[0].changed(name="A"), *scenario.units[1:]])
    assert list(printed_moves_arrive_on_time(renamed, random.Random(0))) == []
