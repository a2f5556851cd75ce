from typing import get_args

import pytest

from rearguard.alphastrike import Unit
from rearguard.alphastrike.card import UnitType
from rearguard.alphastrike.combat.rolls import after_arm, arm_ready, result, rolls_for
from rearguard.alphastrike.hits import criticals_for


def unit(**card):
    return Unit(**{"name": "A", "move": '8"', "armor": 2, "structure": 4, "damage": "2/2/0"} | card)


@pytest.mark.parametrize(
    ("card", "hit", "twelve", "due"),
    [
        ({}, 2, False, ""),
        ({}, 2, True, "c"),
        ({}, 3, False, "c"),
        ({}, 6, True, ""),
        ({"type": "IM", "abilities": "BAR"}, 3, True, "cccc"),
        ({"type": "SV", "abilities": "BAR"}, 1, False, "cm"),
        ({"type": "SV", "abilities": "BAR"}, 0, True, ""),
        ({"type": "BA"}, 3, True, ""),
        ({"type": "BD", "abilities": "BAR"}, 3, True, ""),
        ({"abilities": "CASE, BAR"}, "ammo", False, ""),
        ({"type": "IM", "abilities": "CASE", "armor": 0}, "ammo", False, "c"),
        ({"type": "CV", "abilities": "CASE", "armor": 0}, "ammo", False, "c"),
        ({"damage": "0/0/0", "armor": 0}, "weapon", False, ""),
        ({"type": "CV", "move": '8"v', "armor": 0}, "motive-immobile", False, ""),
    ],
)
def test_the_rolls_that_a_hit_calls_for(card, hit, twelve, due):
    card = unit(**card)
    assert "".join(roll.kind[0] for roll in rolls_for(card, card.condition, hit, twelve)) == due


@pytest.mark.parametrize(
    ("move", "abilities", "first"),
    [
        ("t", "", 9),
        ("w", "", 8),
        ("w(b)", "", 8),
        ("h", "ARS", 9),
        ("v", "", 7),
        ("g", "", 7),
        ("n", "ARS", 10),
    ],
)
def test_motive_modifiers(move, abilities, first):
    card = unit(type="CV", move=f'8"{move}', abilities=abilities)
    table = [None] * (first - 2) + ["motive-minor"] * 2 + ["motive-major"] + ["motive-immobile"] * 3
    assert [result(card, "motive", dice) for dice in range(2, 13)] == table[:11]


def test_cr_and_ira_shift_the_critical_table():
    assert [result(unit(abilities="CR"), "critical", dice) for dice in (3, 4, 12)] == [
        None,
        "ammo",
        "fire-control",
    ]
    assert [result(unit(abilities="IRA"), "critical", dice) for dice in (11, 12)] == ["destroyed", "engine"]


@pytest.mark.parametrize("kind", get_args(UnitType))
def test_no_roll_gives_a_hit_that_the_unit_cannot_take(kind):
    card = unit(type=kind, abilities="IRA")
    assert {result(card, "critical", dice) for dice in range(2, 13)} <= {None, *criticals_for(card)}


def test_arm_ignores_one_critical_roll_and_no_motive_roll():
    card = unit(type="CV", abilities="ARM")
    assert arm_ready(card, [2, "motive-minor"])
    assert not any([arm_ready(card, [3]), arm_ready(card, ["weapon"]), arm_ready(unit(), [])])
    motive, both = (rolls_for(card, card.condition, points) for points in (1, 3))
    assert after_arm(motive, True) == (motive, True)
    assert after_arm(both, True) == (motive, False)
    assert after_arm(both, False) == (both, False)
