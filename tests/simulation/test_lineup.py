"""How a scenario is made ready, which settings it can be varied by, and what is refused."""

import pytest
from simulation.battles import MECH, battle

import rearguard
from rearguard import InputError, limits
from rearguard.alphastrike import Scenario
from rearguard.alphastrike.simulation.lineup import line_up
from rearguard.alphastrike.simulation.settings import variants
from rearguard.simulating import simulate

PAIR = {"A": [MECH], "B": [MECH]}


def roster(*sides, **keys):
    return Scenario.read(
        {"units": [MECH | {"name": f"U{n}", "side": side} for n, side in enumerate(sides)]} | keys
    )


def on_a_table(terrain, units=PAIR):
    return battle({"A": [], "B": []}).changed(
        table={"width": 36, "depth": 24, "terrain": terrain},
        units=[card | {"name": side, "side": side} for side, (card,) in units.items()],
    )


def test_a_roster_faces_off_over_open_ground():
    scenario, notes = line_up(roster("A", "A", "A", "B", "B", "B"))
    assert (scenario.map.columns, scenario.map.rows, scenario.map.terrain) == (24, 24, {})
    assert [side.home for side in scenario.sides.values()] == [("south",), ("north",)]
    ours, theirs = ([unit.at for unit in scenario.units if unit.side == side] for side in "AB")
    assert {row for _, row in ours} == {24} and len(set(ours)) == 3
    assert theirs == [(25 - column, 25 - row) for column, row in ours]
    assert [note.code for note in notes] == ["battlefield", "home-edges", "deployment"]


def test_a_side_with_no_home_faces_the_one_that_has_one():
    scenario, _ = line_up(roster("A", "B", sides={"A": {}, "B": {"home": "east"}}))
    assert scenario.sides["A"].home == ("west",)


def test_units_start_where_they_can_stand_and_behind_each_other_if_they_must():
    board = {"columns": 3, "rows": 6, "terrain": {"lava": ["0106"], "impassable": ["0306"]}}
    scenario, _ = line_up(battle({"A": [MECH] * 3, "B": [MECH]}, board))
    assert sorted(unit.at[1] for unit in scenario.units if unit.side == "A") == [5, 5, 6]
    assert not {(1, 6), (3, 6)} & {unit.at for unit in scenario.units}


def test_a_table_keeps_its_terrain_and_its_places():
    terrain = [
        {"kind": "woods", "rect": [0, 12, 18, 24]},
        {"kind": "clear", "level": 1, "circle": [27, 6, 4]},
    ]
    scenario, _ = line_up(on_a_table(terrain, {"A": [MECH | {"at": [27, 6]}], "B": [MECH | {"at": [4, 20]}]}))
    board = scenario.map
    assert (board.columns, board.rows) == (20, 12)
    assert set(board.terrain["woods"]) == {(column, row) for column in range(1, 11) for row in range(1, 7)}
    assert scenario.unit("A").at in board.levels[1] and scenario.unit("B").at in board.terrain["woods"]


@pytest.mark.parametrize("y", [10.1, 10.6, 11.2, 11.7])
def test_a_thin_wall_still_closes_the_way_and_a_narrow_bridge_still_opens_it(y):
    def status(terrain):
        crippled = {"type": "CV", "move": '8"t', "at": [5, 20], "hits": [5]}
        scenario, _ = line_up(on_a_table(terrain, {"A": [MECH | crippled], "B": [MECH]}))
        return rearguard.rule(scenario)["A"].status

    assert status([{"kind": "impassable", "rect": [0, y, 36, y + 0.25]}]) == "cut-off"
    river = {"kind": "water", "rect": [0, 8, 36, 13]}
    assert status([river, {"kind": "bridge", "rect": [y, 7, y + 1.3, 14]}]) == "withdrawing"


def test_aerospace_units_and_unpriced_cards_are_named_in_the_model():
    fighter = {"type": "AF", "move": "6a", "armor": 2, "structure": 2, "damage": "2/2/0"}
    found = simulate(
        battle({"A": [MECH, fighter], "B": [MECH | {"size": None}]}, {"columns": 3, "rows": 6}), 5
    )
    named = {reason.code: reason.by for reason in found.model if reason.by}
    assert named == {"aerospace": ("A2",), "unpriced": ("B1",)}
    assert list(found.runs[0].units) == ["A1", "B1"]


def test_a_battle_under_way_has_only_the_turns_that_are_left():
    scenario = battle({"A": [MECH | {"armor": 50}], "B": [MECH | {"armor": 50}]}, {"columns": 3, "rows": 6})
    assert simulate(scenario.changed(turn=19), 5).runs[0].turns.mean == pytest.approx(2, abs=0.2)


BROKEN = battle(
    {"A": [MECH], "B": [MECH, MECH | {"hits": [9]}]}, {"columns": 3, "rows": 6}, {"B": {"break_at": 50}}
)
OVER = "With Forced Withdrawal the battle is over before it starts"


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        (BROKEN, "B has reached its break point"),
        (battle({"A": [MECH], "B": [MECH | {"hits": [5]}]}), "B has no unit that still fights"),
    ],
)
def test_games_that_the_rule_ends_before_they_start_say_why(scenario, cause):
    found = simulate(scenario, 5)
    assert found.runs[0].turns.mean == 0 < found.runs[1].turns.mean
    assert found.json()["summary"].startswith(f"{OVER}: {cause}. Without the rule ")


def test_a_setting_that_ends_games_before_they_start_is_named():
    found = simulate(BROKEN, 5, vary={"B.break_at": [50, 90]})
    assert found.headline.endswith(f"{OVER} at B.break_at=50: B has reached its break point.")


WALLED = {
    "columns": 4,
    "rows": 9,
    "terrain": {"impassable": [(c, 5) for c in range(1, 5)]},
    "levels": {3: [(c, 5) for c in range(1, 5)]},
}
HOLDING = {"A": {"tactic": "hold"}, "B": {"tactic": "hold"}}


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (roster("A", "A"), "two sides with ground units in play, and only A has any"),
        (roster(None, None), "no unit in play has a side"),
        (roster(), "no unit in play has a side"),
        (roster("A", "B", None), "Give one to U2"),
        (battle({"A": [MECH], "B": [MECH | {"hits": [9]}]}), "only A has any"),
        (battle(PAIR, WALLED), "The sides never meet: in 20 turns .* terrain that keeps them apart"),
        (battle(PAIR, sides=HOLDING), "The sides never meet: .* Every side holds its ground"),
        (battle({"A": [MECH], "B": [MECH | {"ordered_home": True}]}), "over before it starts: B has no unit"),
        (battle(PAIR).changed(turn=21), "past its last, which is 20"),
        (roster(*"AB" * 51), f"at most {limits.SIMULATED_UNITS} units"),
        (battle(PAIR, {"columns": 200, "rows": 101}), "at most 20,000 hexes"),
        (
            battle({"A": [MECH | {"type": "CV", "move": '8"n'}], "B": [MECH]}),
            "no free hex that A1 can stand in",
        ),
    ],
)
def test_what_cannot_be_played_is_refused_at_once(scenario, words):
    with pytest.raises(InputError, match=words):
        simulate(scenario, limits.SIMULATED_GAMES, jobs=1)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"games": 0}, "from 1 to 10,000,000 games"),
        ({"games": limits.SIMULATED_GAMES + 1}, "from 1 to 10,000,000 games"),
        ({"seed": -1}, "A seed is a whole number"),
        ({"jobs": 0}, "from 1 to .* processes"),
        ({"jobs": 2, "dask": "tcp://127.0.0.1:1"}, "no number of jobs"),
        ({"repairs": "ace"}, "Did you mean 'aces'"),
        ({"vary": {"A.target": ["finish"]}}, "A.target: .* Did you mean 'targets'"),
        ({"vary": {"C.targets": ["finish"]}}, "no side called 'C'"),
        ({"vary": {"A.skill": [3, "good"]}}, "A.skill: It must be a whole number"),
        ({"vary": {"A.turns": [3]}}, "an option of the whole battle"),
        ({"vary": {"forced_withdrawal": ["on"]}}, "both with Forced Withdrawal and without"),
        ({"vary": {"skill": range(6), "turns": range(1, 7)}}, "at most 32 settings"),
        ({"vary": {"skill": []}}, "no values to try"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(keys, words):
    with pytest.raises(InputError, match=words):
        simulate(battle(PAIR), **keys)


@pytest.mark.parametrize(
    ("key", "skills"),
    [
        ("skill", [2, 2, 2]),
        ("a.Skill", [2, 2, 4]),
        ("sides.A.skill", [2, 2, 4]),
        ("units.A2.skill", [4, 2, 4]),
    ],
)
def test_a_units_key_is_varied_for_all_for_a_side_or_for_one(key, skills):
    (variant,) = variants(battle({"A": [MECH, MECH], "B": [MECH]}), {key: ["2"]})
    assert [unit.skill for unit in variant.scenario.units] == skills


def test_several_keys_give_every_combination():
    found = variants(roster("A", "B"), {"B.targets": ["fighting", "finish"], "turns": [5, 6]})
    assert [(one.scenario.sides["B"].targets, one.scenario.options.turns) for one in found] == [
        ("fighting", 5),
        ("fighting", 6),
        ("finish", 5),
        ("finish", 6),
    ]
    assert found[2].settings == {"B.targets": "finish", "turns": "5"}
