"""Heat on the way home, a withdrawal with no battlefield, and the words of each turn."""

import random
import re
from itertools import pairwise

import pytest
from hexes.positions import crippled, position

from rearguard import api
from rearguard.alphastrike import Scenario, rule
from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.movement.withdrawal import is_cut_off


def unplaced(to_edge, **card):
    unit = crippled("U", None, **card) | {"to_edge": to_edge}
    return rule(Scenario.read({"units": [unit]}))[0]


def on_a_table(terrain, at, **card):
    table = {"width": 48, "depth": 36, "terrain": terrain}
    return Scenario.read(
        {"table": table, "sides": {"A": {"home": "south"}}, "units": [crippled("U", at, **card)]}
    )


def lane(rows, terrain=None, turn=1, **card):
    board = {"columns": 1, "rows": rows, "terrain": terrain or {}}
    return rule(position(board, crippled("U", "0101", **card), turn=turn))[0]


def said(ruling, code):
    return " ".join(reason.text for reason in ruling.reasons if reason.code == code)


@pytest.mark.parametrize(
    ("to_edge", "card", "ground", "sprint", "jump"),
    [
        (22, {}, [8, 8, 6], [12, 10], None),
        (16, {"heat": 2}, [4, 8, 4], [6, 10], None),
        (9, {"heat": 4}, [0, 8, 1], [0, 9], None),
        (5, {"move": '1"'}, [2, 2, 1], [2, 2, 1], None),
        (13, {"move": '4"/6"j'}, [4, 4, 4, 1], [6, 6, 1], [6, 6, 1]),
        (7, {"move": '0"/4"j'}, None, None, [4, 3]),
    ],
)
def test_inches_to_the_edge_give_turns_and_paces(to_edge, card, ground, sprint, jump):
    routes = unplaced(to_edge, **card).routes.values()
    assert [route and [move.cost for move in route.moves] for route in routes] == [ground, sprint, jump]


def test_inches_to_the_edge_count_down_with_no_path():
    ruling = unplaced(13, move='4"/6"j')
    assert [(move.mode, move.path, move.to_edge) for move in ruling.route.moves] == [
        ("jump", (), 7),
        ("jump", (), 1),
        ("ground", (), 0),
    ]
    assert ruling.route.directions(1)[1:] == [
        ("Turn 2", "jumps 6 inches, with 1 inch still to go"),
        ("Turn 3", "1 inch, and leaves the field"),
    ]
    assert unplaced(0).status == "withdrawn"
    assert unplaced(5, hits=[]).routes is None


def test_the_ruling_says_what_firing_would_cost():
    for ruling in (lane(11, heat=2), unplaced(20, heat=2)):
        assert (ruling.route.turns, ruling.turns_if_firing) == (3, 5)
        assert said(ruling, "heat").endswith("If it keeps firing, it leaves on turn 5.")
    assert "has not left by turn 30" in said(lane(11, heat=2, move='4"'), "heat")
    assert "still leaves on turn 2" in said(lane(11, heat=1, move='10"j'), "heat")
    assert not said(lane(11), "heat")


def test_an_engine_hit_heats_a_unit_that_fires():
    # It goes 8, 6, 4 and 2 inches, shuts down, and goes the last 4.
    ruling = lane(13, hits=["weapon", "engine"])
    assert (ruling.route.turns, ruling.turns_if_firing) == (3, 6)


def test_the_plan_counts_the_heat_of_its_own_way():
    ruling = lane(9, {"fire": ["0101", "0102"]})
    assert [move.cost for move in ruling.route.moves] == [8, 6, 2]
    resort = lane(9, {"fire": ["0103"]}).last_resort
    assert [move.cost for move in resort.moves] == [8, 6, 2]
    burning = rule(on_a_table([{"kind": "fire", "rect": [0, 22, 48, 28]}], [24, 24]))[0]
    assert [round(move.cost) for move in burning.route.moves] == [8, 6, 8, 1]


def test_turns_count_from_the_turn_of_the_battle():
    ruling = lane(11, turn=4, heat=2)
    assert ruling.headline.endswith("It leaves on turn 6 at ground pace.")
    assert "leaves on turn 8" in said(ruling, "heat")
    assert re.findall(r"Turn \d", str(ruling)) == ["Turn 4", "Turn 5", "Turn 6"]


@pytest.mark.parametrize(
    ("area", "landmark"),
    [
        ({"kind": "lava", "rect": [10, 10, 26, 14]}, "the north-east corner of the lava"),
        ({"kind": "lava", "circle": [23, 13, 3], "name": "the vent"}, "east side of the vent"),
        ({"kind": "clear", "level": 5, "rect": [22, 10, 40, 14]}, "the north-west corner of the hill"),
    ],
)
def test_a_turn_names_what_it_passes(area, landmark):
    assert landmark in rule(on_a_table([area], [24, 20]))[0].route.moves[0].text


def test_a_turn_around_a_corner_is_one_short_sentence():
    turn = api.rule(api.load(api.examples()["thunderbolt"]))[0].route.moves[1].text
    assert re.fullmatch(
        r"[\d.]+ inches south, past the south-east corner of the lava, to [\d.]+, [\d.]+", turn
    )


def test_no_leg_has_the_compass_word_of_the_one_before():
    rng, bent = random.Random(0), 0
    for _ in range(10):
        pools = [{"kind": "lava", "circle": [x, rng.randint(8, 20), rng.randint(2, 5)]} for x in (14, 24, 34)]
        for move in rule(on_a_table(pools, [rng.randint(20, 28), 30], move='14"'))[0].route.moves:
            words = re.findall(r"inch(?:es)? ([a-z-]+),", move.text)
            assert words and all(a != b for a, b in pairwise(words))
            bent += "and on to" in move.text
    assert bent


def test_a_unit_that_fights_on_is_told_in_full_only_by_name():
    scenario = on_a_table([], [24, 20], hits=[])
    assert "[ ] structure" not in str(api.rule(scenario))
    assert "[ ] structure" in str(api.rule(scenario, "U"))


def test_cut_off_can_be_asked_alone():
    for terrain in ([], [{"kind": "lava", "rect": [0, 10, 48, 12]}]):
        scenario = on_a_table(terrain, [24, 20])
        assert is_cut_off(Battlefield(scenario), scenario.units[0]) == bool(terrain)


def test_a_drowned_unit_says_so():
    assert said(unplaced(5, hits=[2, "drowned"]), "destroyed") == "It went under water with no armor."
