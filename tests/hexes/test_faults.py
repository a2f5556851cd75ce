"""Positions that were once ruled wrongly on hexes, and others of their kind."""

from pathlib import Path

import pytest
from hexes.positions import crippled, position

from rearguard import formats
from rearguard.alphastrike.movement.check import check, legal_ends
from rearguard.alphastrike.movement.withdrawal import rule

FAULTS = Path(__file__).parent / "faults"
LAKES = Path(__file__).parents[3] / "shared/data/megamek/boards/16x17_Large_Lakes_1.board"
TANK = {"move": '8"t', "type": "CV"}


def column(rows, *others, terrain, heights=None, at="0101", **card):
    board = {"columns": 1, "rows": rows, "terrain": terrain, "heights": heights or {}}
    return position(board, crippled("Runner", at, **card), *others)


def costs(ruling):
    return ruling.route and [move.cost for move in ruling.route.moves]


@pytest.mark.parametrize(
    ("name", "turns"),
    [
        # The first has to sprint, to get past its friend and into the water.
        ("amphibian", [[12, 2], [8, 4]]),
        ("off-road", [[8] * 6, [8] * 3]),
        ("ultra-jungle", [None]),
        ("umu-infantry", [[2, 2, 2]]),
        ("umu-mech", [[8]]),
        ("underpass", [[8]]),
    ],
)
def test_file(name, turns):
    assert list(map(costs, rule(formats.load(FAULTS / f"{name}.yaml").scenario))) == turns


@pytest.mark.skipif(not LAKES.exists(), reason="The MegaMek boards are not beside the repository.")
def test_the_nearest_legal_move_does_not_drown_it():
    scenario = position(formats.load(LAKES).scenario.map, crippled("U", "0711", hits=[2, "weapon"]))
    assert check(scenario, "U", "0716").nearest.end == (6, 10)
    assert legal_ends(scenario, "U").harmful_hexes == ((6, 11), (7, 12))


@pytest.mark.parametrize(("move", "turns"), [('8"/4"s', [4, 8]), ('2"/8"s', [8, 2, 2])])
def test_a_swimmer_uses_its_second_move_only_wholly_in_water(move, turns):
    lake = {"deep-water": [(1, row) for row in range(1, 6)]}
    scenario = column(7, terrain=lake, move=move, abilities="UMU")
    assert costs(rule(scenario)[0]) == turns


@pytest.mark.parametrize(
    ("card", "height", "under", "turns"),
    [
        ({}, 3, "rough", [8, 2]),
        ({}, 1, "rough", [6, 6]),
        ({}, 3, "water", None),
        (TANK, 1, "clear", [8]),
        (TANK, 3, "heavy-woods", None),
    ],
)
def test_who_passes_under_a_deck(card, height, under, turns):
    scenario = column(5, terrain={"bridge": ["0103"], under: ["0103"]}, heights={height: ["0103"]}, **card)
    assert costs(rule(scenario)[0]) == turns


def test_a_unit_that_stops_beneath_a_bridge_does_not_find_itself_on_it():
    board = {"columns": 3, "rows": 4, "levels": {5: ["0102", "0302"]}, "heights": {5: ["0202"]}}
    board["terrain"] = {"bridge": ["0202"]}
    verdict = check(position(board, crippled("Runner", "0201", '2"')), "Runner", "0202")
    assert (verdict.legal, verdict.move.under_bridge) == (True, True)
    assert verdict.move.text == "1 hex to 0202, beneath the bridge"
    beneath, on_deck = (
        rule(position(board, crippled("Runner", "0202", under_bridge=given)))[0] for given in (True, None)
    )
    assert (beneath.status, on_deck.status) == ("withdrawing", "cut-off")


def test_a_unit_is_beneath_a_deck_that_it_could_not_be_on():
    scenario = column(5, terrain={"bridge": ["0103"]}, heights={3: ["0103"]}, at="0103")
    assert costs(rule(scenario)[0]) == [4]


@pytest.mark.parametrize("kind", ["impassable", "lava", "fire", "building"])
def test_a_road_does_not_cancel_what_bars_it(kind):
    road = {"road": [(1, row) for row in range(1, 5)]}
    assert rule(column(4, terrain=road | {kind: ["0103"]}, **TANK))[0].status == "cut-off"


def test_a_jump_along_the_home_edge_is_measured_to_its_end():
    scenario = position({"columns": 9, "rows": 2}, crippled("Runner", "0101", '8"j'), home="north")
    assert not check(scenario, "Runner", "0901", pace="jump").legal


def test_a_bridge_crosses_lava():
    terrain = {"road": ["0101", "0102", "0104"], "bridge": ["0103"], "lava": ["0103"]}
    assert costs(rule(column(4, terrain=terrain, **TANK))[0]) == [6]
