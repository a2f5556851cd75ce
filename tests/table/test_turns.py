"""How a route over a table is cut into turns, and what levels, friends, heat and harm do to it."""

import math
import random

import pytest
import shapely
from table_promises import region
from tables import assert_keeps_clear, enemy, mech, random_table, table

from rearguard import InputError
from rearguard.alphastrike.movement.check import Referee, legal_ends
from rearguard.alphastrike.movement.withdrawal import rule

pytestmark = pytest.mark.usefixtures("compiled")


def belt(kind, south, north, **more):
    return {"kind": kind, "rect": [0, south, 48, north], **more}


def ruling(terrain, *units, **more):
    return rule(table(terrain, *units, **more), ["A"])[0]


def ends(route):
    return [round(move.end[1], 2) for move in route.moves]


def reason(found, code):
    return next(reason for reason in found.reasons if reason.code == code)


def test_each_turn_goes_as_far_as_it_can_pay_for():
    routes = ruling([belt("woods", 10, 14)], mech()).routes
    assert ends(routes["ground"]) == [13, 8, 0.62]
    assert [move.cost for move in routes["sprint"].moves] == [12, 11.375]


def test_a_route_of_exactly_two_moves_takes_two_turns():
    assert ruling([belt("woods", 5, 9)], mech(at=(24.3, 12.625))).route.turns == 2


def test_the_minimum_move_carries_a_slow_unit_through():
    route = ruling([{"kind": "heavy-woods", "rect": [21, 2, 27, 8]}], mech(at=(24, 8.625), move="2")).route
    assert ends(route) == [6.7, 4.7, 2.7, 0.62]
    assert route.cost == 20


def test_a_turn_that_would_end_on_a_friend_stops_short():
    assert ends(ruling([], mech(), mech("B", (24, 12), hits=[])).route) == [13.3, 5.3, 0.62]


def test_a_unit_too_slow_to_pass_over_a_friend_goes_around_it():
    route = ruling([], mech(at=(24, 8), move="2"), mech("B", (24, 5), hits=[])).route
    assert route.turns == 4
    assert all(math.dist(move.end, (24, 5)) > 1.249 for move in route.moves)


@pytest.mark.parametrize(
    ("unit", "level", "cost"),
    [
        ({}, 1, 4),
        ({}, 2, 8),
        ({}, 3, None),
        ({}, -2, 8),
        ({"type": "CV", "move": "8t"}, 1, 8),
        ({"type": "CV", "move": "8t"}, 2, None),
        ({"type": "CV", "move": "8v"}, 9, 0),
    ],
)
def test_a_ridge_is_paid_for_up_and_down(unit, level, cost):
    found = ruling([belt("clear", 8, 11, level=level)], mech(**unit))
    if cost is None:
        assert found.status == "cut-off"
        assert "too steep" in reason(found, "cut-off").text
    else:
        assert found.route.cost == pytest.approx(19.375 + cost)


def test_a_slope_that_it_cannot_pay_for_waits_for_the_next_turn():
    assert ends(ruling([belt("clear", 0, 13, level=1)], mech()).route) == [13, 7, 0.62]


def test_a_minimum_move_that_just_reaches_a_slope_climbs_it():
    route = ruling([belt("clear", 18, 36, level=2)], mech(move="4")).route
    assert (ends(route)[:2], route.moves[0].cost) == ([18, 14], 6)


def test_terraces_make_a_cliff_climbable():
    assert ruling([belt("clear", 0, 12, level=2), belt("clear", 0, 9, level=4)], mech()).route.cost == 27.375


def test_wading_costs_the_water_and_both_banks_but_a_hovercraft_skims():
    river = [belt("water", 10, 12)]
    assert ruling(river, mech()).route.cost == 19.375 + 2 + 4
    assert ruling(river, mech(type="CV", move="8h")).route.cost == 19.375


def test_a_tank_finds_the_bridge():
    river, tank = belt("water", 10, 12), mech(type="CV", move="8t")
    assert "the water" in reason(ruling([river], tank), "cut-off").text
    route = ruling([river, {"kind": "bridge", "rect": [30, 9, 32, 13]}], tank).route
    assert route.moves[-1].end == pytest.approx((30.625, 0.625), abs=0.1)


def test_a_boat_keeps_to_the_water_and_passes_under_a_bridge():
    river = {"kind": "water", "rect": [20, 0, 28, 36]}
    boat = mech(type="CV", move="8n")
    assert ruling([river, belt("bridge", 9, 11, height=2)], boat).route.cost == 19.375
    assert "dry land" in reason(ruling([river | {"rect": [20, 5, 28, 36]}], boat), "cut-off").text


def test_deep_water_stops_only_a_mech_with_no_armor():
    lake = [belt("deep-water", 10, 12)]
    bare = ruling(lake, mech())
    assert (bare.status, bare.last_resort) == ("cut-off", None)
    assert ruling(lake, mech(hits=["weapon", "weapon"])).route.cost == 19.375 + 6 + 8


def test_a_vtol_flies_over_all_but_impassable_ground():
    vtol = mech(type="CV", move="8v")
    assert ruling([belt("lava", 10, 12)], vtol, enemy("E", (24, 15))).route.cost == 19.375
    assert ruling([belt("impassable", 10, 12)], vtol).status == "cut-off"


def test_a_scenario_can_change_the_terrain_table():
    scenario = table([belt("woods", 10, 14)], mech()).changed(terrain={"woods": {"extra": 2}})
    assert rule(scenario)[0].route.cost == 19.375 + 8


def test_heat_slows_the_first_turn_only():
    found = ruling([], mech(heat=2))
    assert ends(found.route) == [16, 8, 0.62]
    assert "holds fire once" in reason(found, "heat").text


@pytest.mark.parametrize("unit", [{"heat": 4}, {"type": "CV", "move": "8t", "hits": [3, "crew-stunned"]}])
def test_a_unit_that_cannot_move_stands_for_a_turn(unit):
    first, *rest = ruling([], mech(**unit)).route.moves
    assert (first.path, first.cost, first.may_fire, len(rest)) == (((24, 20),), 0, False, 3)


def test_it_takes_the_nearer_of_several_edges_and_with_no_enemy_faces_away_from_it():
    move = ruling([], mech(at=(40, 20)), home=["south", "east"]).route.moves[-1]
    assert (move.end, move.facing) == ((47.375, 20), 270)


def test_cut_off_names_the_fence_and_not_the_bystanders():
    terrain = [{"kind": "impassable", "rect": [0, 10, 46, 12]}, {"kind": "lava", "circle": [9, 25, 2]}]
    found = reason(ruling(terrain, mech(), enemy("Plug", (47, 11)), enemy("Idle", (30, 30))), "cut-off")
    assert found.by == ("Plug",)
    assert "impassable" in found.text
    assert "lava" not in found.text


def test_the_last_resort_crosses_where_the_lava_is_thinnest_if_the_unit_survives_that():
    lava = [belt("lava", 10, 11), {"kind": "lava", "rect": [0, 7, 30, 14]}]
    found = ruling(lava, mech(structure=8, hits=[5]))
    assert (found.status, found.recommended) == ("cut-off", None)
    assert (found.last_resort.toll.damage, found.last_resort.toll.heat) == (2, 1)
    assert ruling(lava, mech()).last_resort is None


def test_a_unit_in_lava_leaves_by_the_shortest_way_even_away_from_home():
    found = ruling([{"kind": "lava", "rect": [18, 10, 30, 20.4]}], mech(structure=8, hits=[5]))
    assert found.status == "withdrawing"
    assert max(y for _, y in found.route.moves[0].path) > 21
    assert found.route.toll.damage == 1


def test_a_jump_out_of_lava_is_recommended_over_a_walk_that_kills():
    found = ruling([{"kind": "lava", "rect": [22, 18, 26, 22]}], mech(move="12/4j"))
    assert (found.routes["ground"].fatal, found.recommended) == (True, "jump")


def test_the_last_resort_takes_heat_before_damage_and_does_not_wander():
    belts = [{"kind": "lava", "rect": [0, 10, 40, 10.2]}, {"kind": "fire", "rect": [40, 1, 48, 19]}]
    assert ruling(belts, mech(structure=8, hits=[5])).last_resort.toll.damage == 0
    fire = {"kind": "fire", "rect": [23.1, 7, 25.3, 8]}
    assert ruling([belt("lava", 6, 7), fire], mech(structure=8, hits=[5])).last_resort.cost < 21


def test_the_last_resort_may_need_a_jump():
    found = ruling([belt("impassable", 17, 18), belt("fire", 3, 13)], mech(move="6j"))
    assert (found.status, found.last_resort.pace) == ("cut-off", "jump")


@pytest.mark.parametrize("at", [(0, 36), (48, 20), (0.3, 20)])
def test_a_base_that_hangs_over_the_side_first_gets_onto_the_table(at):
    assert 0.624 < ruling([], mech(at=at)).route.moves[0].end[0] < 47.376


@pytest.mark.parametrize(
    "scene",
    [
        ([], [enemy("E", (24, 19.2))]),
        ([{"kind": "impassable", "rect": [20, 19.6, 28, 19.7]}], []),
        ([{"kind": "lava", "rect": [20, 12, 28, 19.7]}], []),
    ],
    ids=["enemy", "thin wall", "lava"],
)
def test_a_base_that_overlaps_something_first_backs_clear_of_it(scene):
    path = ruling(scene[0], mech(), *scene[1]).route.moves[0].path
    assert path[1][0] == pytest.approx(24, abs=0.01)
    assert path[1][1] > 20.3


@pytest.mark.parametrize("seed", range(60))
def test_every_planned_move_is_legal_and_planning_again_keeps_the_promise(seed):
    dice = random.Random(seed)
    move, base = dice.choice(["8", "4", "2", "6j", "8/4j", "4/8j"]), dice.choice([1.25, 1.25, 0, 2, 1])
    scenario = random_table(seed, ["woods", "heavy-woods", "hill", "lava"], friends=3, move=move, base=base)
    for pace, route in rule(scenario, ["A"])[0].routes.items():
        if not route:
            continue
        assert_keeps_clear(scenario, route.moves)
        position = scenario
        for turn in range(route.turns):
            referee = Referee(position, "A", pace)
            plan = referee.planner.route(referee.start, referee.speed)
            assert len(plan) <= route.turns - turn
            verdict = referee.verdict(plan[0].end, plan[0].path[1:-1])
            assert verdict.legal, verdict
            if verdict.withdrawn:
                break
            moved = position.units[0].changed(at=[round(inches, 4) for inches in plan[0].end])
            position = position.changed(units=[moved, *position.units[1:]])
        assert verdict.withdrawn


def test_a_tangle_of_outlines_is_refused_before_it_is_cut_up():
    strips = [[0, n / 8, 48, n / 8 + 0.05] for n in range(1, 200)]
    terrain = [
        {"kind": "woods", "rect": rect}
        for x0, y0, x1, y1 in strips
        for rect in ([x0, y0, x1, y1], [y0, x0, y1, 36])
    ]
    with pytest.raises(InputError, match="cross more than the limit"):
        ruling(terrain, mech())


@pytest.mark.parametrize(
    ("areas", "climbed"),
    [
        ([("clear", 0, 12, 2), ("clear", 4, 8, 1)], 4),
        ([("clear", 4, 8, 1), ("clear", 0, 12, 2)], 4),
        ([("clear", 0, 12, 2), ("clear", 8, 14, 1)], 2),
        ([("clear", 8, 14, 3), ("clear", 0, 12, 2)], None),
    ],
    ids=["valley", "valley listed first", "ramp", "cliff"],
)
def test_the_later_level_counts_unless_it_covers_the_earlier(areas, climbed):
    route = ruling(
        [belt(kind, south, north, level=level) for kind, south, north, level in areas], mech()
    ).route
    assert (route and route.cost) == (climbed and 19.375 + 2 * climbed)


def test_clear_ground_with_no_level_erases_what_was_listed_before_it():
    woods, clearing = belt("woods", 5, 15), belt("clear", 8, 12)
    assert [ruling(areas, mech()).route.cost for areas in ([woods, clearing], [clearing, woods])] == [
        25.375,
        29.375,
    ]


def test_an_amphibian_floats_and_cannot_drown():
    tank = mech(type="CV", move="8t", abilities="AMP")
    assert ruling([belt("deep-water", 10, 12)], tank).route.cost == 19.375 + 6


def test_a_swimmer_uses_its_move_in_water_only_for_a_turn_wholly_in_it():
    diver = mech(move="4/8s", abilities="UMU", hits=["weapon", "weapon"])
    assert ends(ruling([belt("water", 0, 36)], diver).route) == [12, 4, 0.62]
    assert ends(ruling([belt("water", 0, 18)], diver).route)[:2] == [16, 8]


def test_a_truck_is_slow_off_the_road_unless_it_is_built_for_that():
    truck = mech(type="SV", move="8w")
    road = {"kind": "road", "rect": [23, 0, 25, 36]}
    cases = [([], truck), ([road], truck), ([], truck | {"abilities": "ORO"})]
    assert [ruling(areas, unit).route.cost for areas, unit in cases] == [38.75, 19.375, 19.375]


def test_the_heat_of_the_fire_that_it_starts_in_slows_its_second_turn():
    route = ruling([belt("fire", 19.5, 23)], mech()).route
    assert [move.cost for move in route.moves[:2]] == [8, 6]


def test_of_two_ways_that_cost_the_same_it_takes_the_one_of_fewer_turns():
    for x in (21.5, 26.5):
        others = enemy("E", (24, 10.5)), mech("B", (x, 10.5), hits=[])
        assert ruling([], mech(at=(24, 20.5), move="10", base=2), *others).route.turns == 2


def test_a_turn_ends_on_tenths_unless_only_a_finer_point_fits():
    assert ends(ruling([], mech(at=(24.03, 20.04))).route) == [12.1, 4.1, 0.62]
    assert ruling([], mech(at=(24, 16.84))).route.moves[0].end == (24, 8.8)
    assert ruling([], mech(at=(24, 16.87))).route.moves[0].end == (24, 8.87)


CANYON = [
    {"kind": "clear", "level": 3, "rect": [0, 0, 20, 36]},
    {"kind": "clear", "level": 3, "rect": [28, 0, 48, 36]},
    {"kind": "bridge", "height": 3, "rect": [20, 10, 28, 14]},
]


@pytest.mark.parametrize(
    ("unit", "height", "passes"), [({}, 3, True), ({"type": "CV", "move": "8t"}, 1, True), ({}, 1, False)]
)
def test_it_passes_beneath_a_deck_that_is_high_enough(unit, height, passes):
    route = ruling([belt("bridge", 10, 14, height=height)], mech(**unit)).route
    assert (route.cost, route.moves[0].under_bridge) == ((19.375, True) if passes else (23.375, None))


def test_one_unit_crosses_the_bridge_that_another_passes_beneath():
    assert ruling(CANYON, mech()).route.cost == 19.375
    over = ruling(CANYON, mech(at=(16, 12)), home="east").route
    assert (over.cost, over.moves[0].under_bridge) == (31.375, False)


@pytest.mark.parametrize("beneath", [True, False])
def test_a_unit_at_a_bridge_keeps_to_its_own_storey(beneath):
    scenario = table(CANYON, mech(at=(24, 12), hits=[], under_bridge=beneath))
    referee = Referee(scenario, "A", "ground")
    assert (referee.verdict((24, 6)).legal, referee.verdict((30, 12)).legal) == (beneath, not beneath)
    shaded = region(legal_ends(scenario, "A").outlines)
    assert [shaded.contains(shapely.Point(at)) for at in ((24, 6), (30, 12))] == [beneath, not beneath]


@pytest.mark.parametrize(("level", "cost"), [(-1, 23), (-3, None), (3, 19)])
def test_a_base_that_fits_only_with_its_centre_on_a_border_is_on_the_lower_side(level, cost):
    beside = {"kind": "clear", "level": level, "rect": [1, 8, 48, 18]}
    route = ruling([beside], mech(at=(1, 20), base=2)).route
    assert (route and route.cost) == (cost and pytest.approx(cost, abs=0.001))


def test_a_unit_on_the_border_of_a_deck_is_on_the_ground_and_may_go_beneath():
    assert ruling([belt("bridge", 16, 20, height=3)], mech()).route.cost == 19.375
