import random

import pytest
from napoleonic import turn_oracle
from napoleonic.positions import CENTRE, NE, SE, enemy, friend, loser, position
from napoleonic.random_games import random_ground, random_unit

from rearguard.errors import InputError
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.movement import reach


def costs(scenario, name="IR 3"):
    return {(move.at, move.facing): move.cost for move in reach(scenario, name)}


def test_every_end_cost_and_path_is_the_oracles():
    ends = 0
    for seed in range(60):
        dice = random.Random(seed)
        rules, options = dice.choice(["napoleonic", "civil-war"]), {"weak_zoc": dice.random() < 0.5}
        game = {"rules": rules, "options": options, "map": {"columns": 5, "rows": 5}}
        hexes = dice.sample(random_ground(dice, game, 8), 5)
        game["units"] = [random_unit(dice, game, f"U{n}", "ABA"[n % 3], at) for n, at in enumerate(hexes)]
        mover, *others = game["units"]
        mover |= dice.choice([{}, {}, {}, {"disordered": True}, {"points_left": 4}, {"fixed": seed % 3 == 0}])
        expected = {
            place: cost
            for place, cost in turn_oracle.reach(game, mover).items()
            if turn_oracle.within_limits(game, [turn_oracle.placed(mover, place), *others])
        }
        moves = reach(Scenario.read(game), "U0")
        assert {(move.at, move.facing): move.cost for move in moves} == expected, seed
        for move in moves[::7]:
            turn_oracle.check_move(game, move)
        ends += len(moves)
    assert ends > 1000


def test_a_move_says_its_path_facing_and_cost():
    (move,) = [move for move in reach(position(loser()), "IR 3") if (move.at, move.facing) == ((7, 4), "NE")]
    assert str(move) == "IR 3 moves from 0505 by 0604 to 0704, facing NE (8 points)."


def test_a_zoc_ends_a_move_and_a_full_hex_is_only_passed_through():
    found = costs(position(loser(formation="column"), enemy((7, 4), "W"), friend(SE, strength=1500)))
    assert (found[NE, "E"], found[NE, "SE"]) == (2, 4)
    assert (SE, "E") not in found
    assert found[(7, 6), "E"] == 4


def test_a_scenario_changes_the_table():
    tables = {
        "movement": {"allowance": {"line": 4}, "turn": "closed", "about_face": "-", "terrain": {"forest": 4}}
    }
    scenario = position(loser(), terrain={"forest": [NE], "marsh": [(4, 4), (4, 5)]}, tables=tables)
    assert costs(scenario) == {(CENTRE, "E"): 0, (SE, "E"): 3, (NE, "E"): 4}
    assert Scenario.read(scenario.written()) == scenario


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        ({"movement": {"terrain": {"forrest": 3}}}, "Did you mean 'forest'"),
        ({"movement": {"allowance": 100}}, "from 0 to 99"),
        ({"movement": {"climb": {"line": 1.5}}}, "whole number"),
        ({"melee": {"attacker_low": 200}}, "low figure is above"),
    ],
)
def test_a_wrong_table_is_refused(tables, problem):
    with pytest.raises(InputError, match=problem):
        position(loser(), tables=tables)
