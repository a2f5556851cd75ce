import random

import pytest
from napoleonic import oracle, turn_oracle
from napoleonic.positions import CENTRE, NE, NW, SE, enemy, friend, loser, position
from napoleonic.random_games import random_game

from rearguard.errors import InputError
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.melee import odds


def attacker(at=NE, facing="W", **fields):
    return enemy(at, facing, name="57e", strength=1000) | fields


def test_two_to_one_wins_five_times_in_eight():
    found = odds(position(loser(), attacker()), "0505", "57e")
    assert (found.chance, found.attack, found.defence, found.modifiers) == (0.625, 1000, 500, ())


def test_each_modifier_is_listed():
    leaders = [enemy(NW, name="Ney", kind="leader"), friend(CENTRE, kind="leader")]
    scenario = position(loser(), attacker(NW, "SE"), *leaders)
    found = odds(scenario.changed(map=scenario.map.changed(levels={2: [CENTRE]})), "IR 3", ["57e"])
    assert [reason.code for reason in found.modifiers] == [
        "flank",
        "attacking-leader",
        "climb",
        "defending-leader",
    ]
    assert found.chance == pytest.approx(
        odds(position(loser(strength=600), attacker(strength=1400)), "IR 3", "57e").chance
    )


def test_who_may_attack_and_their_chance_are_the_oracles():
    fought = 0
    for seed in range(250):
        game, dice = random_game(seed), random.Random(seed)
        game["map"]["levels"] = {
            2: [
                at
                for at in oracle.within(game["units"][0]["at"], 1)
                if oracle.on_map(game, at) and dice.random() < 0.5
            ]
        }
        scenario, units, at = Scenario.read(game), game["units"], game["units"][0]["at"]
        for unit in units:
            if oracle.may_attack(game, units, unit, at):
                fought += 1
                assert odds(scenario, "U0", unit["name"]).chance == pytest.approx(
                    turn_oracle.chance(game, units, [unit], at)
                )
            else:
                with pytest.raises(InputError, match="cannot attack"):
                    odds(scenario, "U0", unit["name"])
    assert fought > 30


@pytest.mark.parametrize(
    ("figures", "chance"),
    [
        ({"attacker_low": 100, "attacker_high": 100}, 0.625),
        ({"defender_low": 50, "defender_high": 50}, 0.5),
        ({"attacker_low": 100, "attacker_high": 100, "defender_low": 50, "defender_high": 50}, 0),
    ],
)
def test_a_loss_may_be_one_figure_and_a_tie_is_no_win(figures, chance):
    assert odds(position(loser(), attacker(), tables={"melee": figures}), "IR 3", "57e").chance == chance


def test_attackers_keep_to_the_stacking_limit():
    with pytest.raises(InputError, match="2,000 men where 1,800 fit"):
        odds(position(loser(), attacker(), attacker(SE, name="3e")), "IR 3", ["57e", "3e"])
