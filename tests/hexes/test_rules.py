"""One small map for each rule of movement on hexes, with an answer that can be counted out."""

import subprocess
import sys
from pathlib import Path

import pytest
from hexes.positions import crippled, planner_for, position

from rearguard.alphastrike.movement.check import check
from rearguard.alphastrike.movement.hexes import planner as hexplanner
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.errors import InputError

CASES = Path(__file__).parents[1] / "cases"
TANK = {"move": '8"t', "type": "CV"}
BARE = {"hits": [2, "weapon"]}


def lane(rows, *others, terrain=None, levels=None, heights=None, depths=None, **card):
    """A map one hex wide, with a unit in row 1 that is bound for the last. Hexes are given by their rows."""
    layers = {"terrain": terrain, "levels": levels, "heights": heights, "depths": depths}
    board = {
        key: {name: [(1, row) for row in listed] for name, listed in (layer or {}).items()}
        for key, layer in layers.items()
    }
    return position({"columns": 1, "rows": rows} | board, crippled("Runner", (1, 1), **card), *others)


def costs(scenario, pace="ground"):
    route = rule(scenario)[0].routes[pace]
    return route and [move.cost for move in route.moves]


def said(scenario, code):
    return [reason.text for reason in rule(scenario)[0].reasons if reason.code == code]


def blockers(scenario):
    return [obstacle.what for obstacle in planner_for(scenario).blockers(scenario.units[0].at)]


def test_unspent_inches_are_lost():
    assert costs(lane(4, terrain={"woods": [2, 3, 4]}, move='6"')) == [4, 4, 4]


def test_fewer_turns_beat_a_lower_cost():
    board = {"columns": 2, "rows": 4, "terrain": {"heavy-woods": ["0102"]}}
    assert costs(position(board, crippled("Slow", "0101", '2"'))) == [6, 2, 2]
    assert costs(position(board, crippled("Fast", "0101", '10"'))) == [8]


def test_the_minimum_move_pays_any_cost_but_enters_nothing_prohibited():
    assert costs(lane(3, terrain={"jungle": [2]}, levels={2: [2]}, move='1"')) == [10, 6]
    assert costs(lane(3, levels={3: [2]}, move='2"')) is None


def test_friends_are_passed_but_not_stopped_on_except_at_home():
    friends = [crippled(f"Friend {row}", (1, row), exempt=True) for row in (3, 5, 6)]
    assert costs(lane(6, *friends, move='4"')) == [2, 4, 4]
    stuck = lane(6, *friends, move='2"')
    assert costs(stuck) is None
    assert blockers(stuck) == ["Friend 3", "Friend 5"]


def test_enemies_block_all_but_a_vtol_and_a_jump():
    enemy = crippled("Dragon", (1, 3), side="B", exempt=True)
    assert costs(lane(5, enemy, move='8"j')) is None
    assert blockers(lane(5, enemy)) == ["Dragon"]
    assert costs(lane(5, enemy, move='8"j'), "jump") == [8]
    assert costs(lane(5, enemy, move='4"v', type="CV")) == [2, 4, 2]
    assert blockers(lane(3, enemy, move='4"v', type="CV")) == ["Dragon"]


@pytest.mark.parametrize(
    ("card", "turns"),
    [
        ({"heat": 2}, [4, 8, 4]),
        ({"heat": 4}, [0, 8, 8]),
        ({"heat": 2, "move": '4"'}, [0, 4, 4, 4, 4]),
        ({"heat": 2, "abilities": "TSM", "move": '8"'}, [6, 8, 2]),
        ({"heat": 1, "abilities": "TSM"}, [10, 6]),
        ({"stunned": True} | TANK, [0, 8, 8]),
    ],
)
def test_the_first_turn_can_differ(card, turns):
    assert costs(lane(9, **card)) == turns


def test_a_turn_spent_standing_is_not_a_sprint():
    first = rule(lane(3, heat=4))[0].routes["sprint"].moves[0]
    assert (first.mode, first.path) == ("ground", ((1, 1),))


def test_a_wader_walks_on_the_bottom():
    assert costs(lane(3, terrain={"water": [2]}, move='20"')) == [4 + 2 + 2 + 2]
    assert costs(lane(3, terrain={"deep-water": [2]}, move='20"')) == [8 + 4 + 2 + 4]
    assert costs(lane(3, terrain={"deep-water": [2]}, depths={3: [2]})) is None
    assert costs(lane(3, terrain={"deep-water": [2]}, move='8"h', type="CV")) == [4]


def test_a_road_counts_from_one_road_hex_to_the_next():
    assert costs(lane(4, terrain={"woods": [2, 3], "road": [2, 3]}, move='20"')) == [4 + 2 + 2]


def test_bridges():
    river = {"deep-water": [3, 4], "bridge": [3, 4]}
    assert costs(lane(5, terrain=river, **TANK)) == [8]
    assert costs(lane(5, terrain=river | {"road": [2]}, **TANK)) == [8]
    assert costs(lane(5, terrain=river, levels={-3: [3, 4]}, heights={3: [3, 4]}, **TANK)) == [8]
    assert costs(lane(5, terrain=river, heights={2: [3, 4]}, **TANK)) is None
    assert costs(lane(3, terrain={"water": [2], "bridge": [2], "road": [3]}, **TANK)) is None
    boat = lane(3, terrain={"water": [1, 2, 3], "bridge": [2]}, heights={3: [2]}, move='4"n', type="CV")
    assert costs(boat) == [4]


@pytest.mark.parametrize(
    ("ground", "turns"),
    [
        ({"levels": {3: [2]}}, [6]),
        ({"levels": {4: [2]}}, None),
        ({"levels": {4: [4]}}, None),
        ({"levels": {9: [1, 2]}}, [6]),
        ({"terrain": {"building": [2]}, "levels": {3: [2]}}, None),
        ({"terrain": {"building": [2]}, "heights": {3: [2]}}, [6]),
        ({"terrain": {"water": [1], "impassable": [2]}}, None),
        ({"terrain": {"water": [1], "bridge": [1], "impassable": [2]}}, [6]),
    ],
)
def test_what_a_jump_clears(ground, turns):
    assert costs(lane(4, move='2"/7"j', **ground), "jump") == turns


@pytest.mark.parametrize(("towers", "legal"), [(["0201"], True), (["0202"], True), (["0201", "0202"], False)])
def test_a_jump_along_a_hexside_takes_the_lower_side(towers, legal):
    board = {"columns": 3, "rows": 3, "levels": {5: towers}}
    scenario = position(board, crippled("Runner", "0102", '2"/4"j'), home="east")
    assert check(scenario, "Runner", "0302", pace="jump").legal == legal


def test_it_takes_the_nearer_of_two_home_edges():
    scenario = position({"columns": 9, "rows": 9}, crippled("Runner", "0703"), home=["south", "east"])
    assert rule(scenario)[0].route.moves[0].end == (9, 3)


def test_on_open_ground_it_keeps_to_its_row():
    scenario = position({"columns": 21, "rows": 15}, crippled("Runner", "0108"), home="east")
    assert [move.end for move in rule(scenario)[0].route.moves] == [(column, 8) for column in range(5, 22, 4)]


def test_it_leaves_damaging_terrain_by_the_least_damaging_way():
    board = {"columns": 3, "rows": 4, "terrain": {"lava": ["0102", "0103", "0202"]}}
    route = rule(position(board, crippled("Runner", "0102")))[0].route
    assert (route.moves[0].path[1], route.cost, route.toll) == ((2, 1), 8, None)


def test_standing_in_fire_does_not_open_the_lava_beside_it():
    assert costs(lane(4, terrain={"fire": [1], "lava": [2]})) is None
    assert costs(lane(4, terrain={"lava": [1], "fire": [2]})) == [6]


def test_it_walks_out_of_prohibited_terrain_but_not_further_in():
    assert costs(lane(3, terrain={"heavy-woods": [1]}, **TANK)) == [4]
    assert costs(lane(3, terrain={"heavy-woods": [1, 2]}, **TANK)) is None


def test_the_last_resort_crosses_lava_but_never_drowns():
    ruling = rule(lane(3, terrain={"lava": [2]}, **BARE))[0]
    assert (ruling.status, ruling.last_resort.toll.damage) == ("cut-off", 3)
    assert rule(lane(3, terrain={"deep-water": [2]}, **BARE))[0].last_resort is None


def test_only_what_stands_between_it_and_home_is_named():
    terrain = {"lava": [(column, 7) for column in range(1, 7)], "impassable": ["0303", "0101"]}
    gap, idle = (
        crippled(name, at, side="B", exempt=True) for name, at in [("Gap", "0707"), ("Idle", "0504")]
    )
    scenario = position({"columns": 7, "rows": 9, "terrain": terrain}, crippled("Runner", "0401"), gap, idle)
    assert blockers(scenario) == ["the lava", "Gap"]
    assert blockers(lane(3, levels={3: [2]})) == ["a slope too steep for it"]
    assert blockers(lane(3, terrain={"water": [1]}, move='4"n', type="CV")) == ["dry land"]


@pytest.mark.parametrize("kind", ["lava", "heavy-woods"])
def test_a_route_says_what_it_goes_around(kind):
    scenario = position({"columns": 3, "rows": 6, "terrain": {kind: ["0303"]}}, crippled("Runner", "0301"))
    (text,) = said(scenario, "detour")
    assert f"goes around the {kind.replace('-', ' ')}: 2 inches longer" in text
    assert not said(lane(4, terrain={"woods": [2]}), "detour")


def test_a_straight_move_between_two_hexes_takes_the_open_one():
    for wall, gap in [((2, 1), (2, 2)), ((2, 2), (2, 1))]:
        scenario = position(
            {"columns": 3, "rows": 3, "terrain": {"impassable": [wall]}}, crippled("A", "0102")
        )
        assert planner_for(scenario).straight([(1, 2), (3, 2)]) == ((1, 2), gap, (3, 2))


@pytest.mark.parametrize("pace", ["ground", "jump"])
@pytest.mark.parametrize("to", [[0, 1], [1, 0], [900, -900]])
def test_a_move_off_the_map_is_blocked(pace, to):
    verdict = check(lane(4, move='8"j'), "Runner", to, pace=pace)
    assert any("the edge of the map" in reason.text for reason in verdict.reasons)


@pytest.mark.parametrize("pace", ["ground", "jump"])
def test_only_a_withdrawing_unit_runs_off_its_home_edge(pace):
    verdict = check(lane(4, move='8"j'), "Runner", "0106", pace=pace)
    assert (verdict.legal, verdict.withdrawn, verdict.move.end, verdict.move.cost) == (True, True, (1, 4), 6)
    assert not check(lane(4, move='8"j', exempt=True), "Runner", "0105", pace=pace).legal


def test_units_that_move_alike_share_one_search(monkeypatch):
    made = []

    class Counted(hexplanner.TurnField):
        def __init__(self, *arguments):
            made.append(self)
            super().__init__(*arguments)

    monkeypatch.setattr(hexplanner, "TurnField", Counted)
    lance = [crippled(f"Runner {column}", (column, 1), heat=column % 3) for column in range(1, 9)]
    assert all(ruling.route for ruling in rule(position({"columns": 8, "rows": 12}, *lance)))
    assert len(made) == len(["ground", "sprint"])


def test_an_absurd_jump_on_a_huge_map_is_refused():
    with pytest.raises(InputError, match="limit for a map of this size"):
        rule(position({"columns": 300, "rows": 300}, crippled("Runner", "0101", '2"/900"j', heat=4)))


def test_a_small_ruling_does_not_load_numba():
    script = """
import sys
from rearguard import formats
from rearguard.alphastrike.movement import withdrawal
from rearguard.alphastrike.movement import check
scenario = formats.load(sys.argv[1]).scenario
status, legal = withdrawal.rule(scenario)[0].status, check.check(scenario, "Jumper", "0309").legal
print(status, legal, "numba" in sys.modules)
"""
    command = [sys.executable, "-c", script, str(CASES / "hex-lava.yaml")]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["withdrawing", "False", "False"]
