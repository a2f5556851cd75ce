"""The referee's verdict on a move over a table."""

import random

import pytest
import shapely
from table_promises import region
from tables import enemy, mech, random_table, table

from rearguard import InputError
from rearguard.alphastrike.movement.check import Referee, check, legal_ends
from rearguard.alphastrike.movement.withdrawal import rule

LAVA = [{"kind": "lava", "rect": [18, 10, 30, 14]}]
WALL = [{"kind": "impassable", "rect": [18, 15, 30, 16]}]


def faults(scenario, to, via=(), pace="ground"):
    verdict = check(scenario, "A", to, via, pace)
    return [] if verdict.legal else [reason.code for reason in verdict.reasons]


@pytest.mark.parametrize(
    ("to", "pace", "codes"),
    [
        ((24, 12), "ground", []),
        ((24, 11.8), "ground", []),
        ((24, 12.2), "ground", []),
        ((25.5, 12.15), "ground", []),
        ((24, 11.7), "ground", ["too-far"]),
        ((24, 12.3), "ground", ["too-slow"]),
        ((24, 20), "ground", ["too-slow"]),
        ((24, 30), "ground", ["too-far", "too-slow"]),
        ((24, 8), "sprint", []),
        ((24, 12), "sprint", ["too-slow"]),
    ],
)
def test_a_full_move_home_is_legal_to_within_a_quarter_inch(to, pace, codes):
    assert faults(table([], mech()), to, pace=pace) == codes


def test_measuring_error_is_not_an_extra_turn():
    assert faults(table([], mech(at=(24, 16.625))), (24.9, 8.8)) == []


def test_either_way_around_is_legal():
    scenario = table(LAVA, mech())
    assert faults(scenario, (30.06, 14.78)) == faults(scenario, (17.94, 14.78)) == []


def test_a_move_through_lava_is_legal_and_has_its_price():
    verdict = check(
        table([LAVA[0] | {"rect": [9, 10, 40, 14]}], mech(structure=8, hits=[5])), "A", (24, 13), [(24, 15)]
    )
    assert verdict.legal
    assert (verdict.toll.damage, verdict.toll.heat) == (2, 1)


def test_what_blocks_a_move_is_named():
    assert faults(table(WALL, mech()), (24, 12), [(24, 14)]) == ["blocked"]
    verdict = check(table([], mech(), enemy("E", (24, 16))), "A", (24, 12), [(24, 14)])
    assert [(reason.code, reason.by) for reason in verdict.reasons] == [("blocked", ("E",))]


def test_with_no_via_it_goes_around():
    assert faults(table([], mech(), enemy("E", (24, 16))), (25.2, 12.2)) == []


def test_it_may_pass_over_a_friend_but_not_stop_there():
    scenario = table([], mech(), mech("B", (24, 16), hits=[]), mech("C", (25.5, 12.1), hits=[]))
    assert faults(scenario, (24, 12)) == []
    assert faults(scenario, (25.2, 12.1)) == ["blocked"]


def test_it_leaves_only_by_its_own_edge():
    scenario = table([], mech(at=(3, 8.5)))
    assert check(scenario, "A", (3, -2)).withdrawn
    assert "blocked" in faults(scenario, (-1, 6))


def test_a_base_of_nothing_cannot_slip_between_areas_that_touch():
    walls = [{"kind": "impassable", "rect": rect} for rect in ([18, 15, 24, 16], [24, 15, 30, 16])]
    assert faults(table(walls, mech(base=0)), (24, 12), [(24, 14)]) == ["blocked"]


def test_the_minimum_move_is_never_too_far():
    scenario = table([{"kind": "heavy-woods", "rect": [0, 0, 48, 36]}], mech(move="2"))
    assert faults(scenario, (24, 18)) == []
    assert faults(scenario, (24, 17.5)) == ["too-far"]


def test_a_unit_that_still_fights_may_go_any_way():
    assert faults(table([], mech(hits=[])), (24, 28)) == []


def test_a_unit_that_is_shut_down_may_only_stand():
    scenario = table([], mech(heat=4))
    assert (faults(scenario, (24, 20)), faults(scenario, (24, 19))) == ([], ["too-far"])


def test_a_jump_is_judged_by_its_length_and_height():
    assert faults(table(WALL, mech(move="8j")), (24, 12), pace="jump") == []
    tower = [{"kind": "building", "rect": [0, 15, 40, 16], "height": 5}]
    assert "blocked" in faults(table(tower, mech(move="8j")), (24, 12), pace="jump")


@pytest.mark.parametrize(
    ("terrain", "unit"),
    [
        ([{"kind": "impassable", "rect": [13, 14, 20, 18]}], {"at": (16, 16), "move": "2", "base": 2}),
        (
            [{"kind": "water", "rect": [10, 7, 18, 13]}],
            {"at": (17, 11), "type": "CV", "move": "8t", "base": 0},
        ),
        (
            [{"kind": "woods", "rect": [5, 6, 34, 10]}],
            {"at": (20, 7), "type": "CV", "move": "10w", "base": 0},
        ),
        ([{"kind": "fire", "rect": [7, 3, 13, 9]}], {"at": (8, 9), "move": "4"}),
        ([{"kind": "building", "rect": [10, 30, 20, 35]}], {"at": (13, 34), "move": "2"}),
        (
            [{"kind": "lava", "rect": [2, 10, 12, 13]}, {"kind": "impassable", "circle": [6, 12, 1]}],
            {"at": (5, 12)},
        ),
        ([{"kind": "deep-water", "rect": [17, 10, 21, 12]}], {"at": (17, 11), "move": "4/10j", "base": 0}),
    ],
)
def test_the_planned_way_out_of_a_bad_place_is_legal(terrain, unit):
    scenario = table(terrain, mech(**unit))
    for pace, route in rule(scenario)[0].routes.items():
        if route:
            assert faults(scenario, route.moves[0].end, pace=pace) == []


def test_a_base_on_the_rim_of_a_wall_may_not_walk_on_through_it():
    assert faults(table(WALL, mech(at=(24, 16))), (24, 8), [(24, 14)]) == ["blocked"]


def test_an_illegal_move_is_offered_the_nearest_legal_one():
    scenario = table(LAVA, mech())
    nearest = check(scenario, "A", (15, 17)).nearest
    assert nearest.end == pytest.approx((17.9, 14.8), abs=0.5)
    assert faults(scenario, nearest.end) == []
    assert check(table([], mech()), "A", (25, 2)).nearest.cost < 8.05
    assert check(table([], mech(at=(24, 6))), "A", (24, 3)).nearest.end[1] == pytest.approx(0.625)


@pytest.mark.parametrize("bad", [{"to": "north"}, {"to": (1e9, 0)}, {"to": (1, 1), "pace": "run"}])
def test_a_bad_request_is_an_input_error(bad):
    with pytest.raises(InputError):
        check(table([], mech()), "A", **bad)


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("seed", range(24))
def test_all_that_is_shaded_is_legal(seed):
    move, pace = [("8", "ground"), ("6", "sprint"), ("6j", "jump"), ("2", "ground")][seed % 4]
    scenario = random_table(seed, ["woods", "hill", "lava"], friends=2, move=move, hits=[3] * (seed % 5 > 0))
    shaded = shapely.build_area(
        shapely.multilinestrings([*map(shapely.LineString, legal_ends(scenario, "A", pace).outlines)])
    )
    assert shaded.area > 0
    referee, dice = Referee(scenario, "A", pace), random.Random(seed)
    corners = shapely.get_coordinates(shaded.buffer(-0.07)).tolist()
    for end in dice.sample(corners, min(6, len(corners))):
        assert referee.verdict(tuple(end)).legal, referee.verdict(tuple(end))


HILL = [{"kind": "clear", "level": 3, "rect": [24, 10, 40, 18]}]


def test_a_path_may_be_a_quarter_inch_out_and_no_more():
    scenario = table(HILL, mech(hits=[]))
    assert check(scenario, "A", (24, 12), [(24.2, 15)]).move.cost == 8
    assert "blocked" in faults(scenario, (24, 12), [(24.4, 15)])


def test_the_quarter_inch_opens_no_gap_that_is_too_narrow():
    walls = [{"kind": "impassable", "rect": rect} for rect in ([0, 15, 23.45, 16], [24.55, 15, 48, 16])]
    scenario = table(walls, mech(hits=[]))
    assert faults(scenario, (24, 13)) == faults(scenario, (24, 13), [(24, 15)]) == ["blocked"]


def test_a_path_that_doubles_back_is_paid_for_in_full():
    verdict = check(table([], mech(hits=[])), "A", (24, 16), [(24, 26)])
    assert (verdict.legal, verdict.move.cost) == (False, 16)


def test_the_quarter_inch_never_adds_a_turn():
    scenario = table([], mech(at=(24, 16.8)))
    assert (faults(scenario, (24, 8.8)), faults(scenario, (24, 9))) == ([], ["too-slow"])


def test_ends_in_or_beyond_lava_are_shaded_as_harmful():
    ends = legal_ends(table([{"kind": "lava", "rect": [0, 16, 48, 17]}], mech(hits=[])), "A")
    shaded, harmful = region(ends.outlines), region(ends.harmful_outlines)
    points = [shapely.Point(24, y) for y in (25, 18, 16.5, 14, 12)]
    assert [(shaded.contains(at), harmful.contains(at)) for at in points] == [
        (True, False),
        (True, False),
        (True, True),
        (True, True),
        (False, False),
    ]


def test_the_nearest_legal_move_keeps_out_of_harm():
    scenario = table([{"kind": "deep-water", "rect": [18, 10, 30, 17]}], mech())
    nearest = check(scenario, "A", (24, 2)).nearest
    assert check(scenario, "A", nearest.end).toll is None


def test_the_last_resort_is_legal_at_its_own_pace():
    scenario = table(
        [{"kind": "lava", "rect": [0, 8, 48, 16]}], mech(at=(24, 18), move="8j", structure=8, hits=[5])
    )
    resort = rule(scenario)[0].last_resort
    assert faults(scenario, resort.moves[0].end, pace=resort.pace) == []


@pytest.mark.parametrize("gone", ["withdrawn", "bailed_out"])
def test_a_unit_that_is_out_of_the_battle_has_no_move(gone):
    with pytest.raises(InputError, match="no move to check"):
        check(table([], mech(**{gone: True})), "A", (24, 12))
