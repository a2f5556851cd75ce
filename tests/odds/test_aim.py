import pytest

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.odds import odds
from rearguard.errors import InputError

CARD = {"move": '10"j', "armor": 4, "structure": 4, "damage": "3/2/1", "base": 1}
TABLE = {
    "width": 60,
    "depth": 60,
    "terrain": [{"kind": "woods", "circle": [30, 10, 2]}, {"kind": "heavy-woods", "rect": [20, 8, 24, 12]}],
}


def duel(attacker=None, target=None, **field):
    """Unless changed: Medium range, and a target with TMM 2, so the shot needs 8."""
    units = [
        CARD | {"name": "Dragon", "side": "K", "at": [10, 20]} | (attacker or {}),
        CARD | {"name": "Wasp", "side": "D", "at": [10, 10]} | (target or {}),
    ]
    return Scenario(
        sides={"K": {"home": "north"}, "D": {"home": "south"}}, units=units, **field or {"table": TABLE}
    )


def shot(scenario, **how):
    (fired,) = odds(scenario, "Wasp", attackers=["dragon"], **how).shots
    return fired


@pytest.mark.parametrize(
    ("attacker", "target", "how", "needs"),
    [
        ({}, {}, {}, 8),
        ({"skill": 2, "heat": 1, "hits": ["fire-control"] * 2}, {}, {}, 11),
        ({}, {}, {"stood": ["Dragon"]}, 7),
        ({"move": '0"'}, {}, {}, 7),
        ({}, {}, {"jumped": ["Dragon"]}, 10),
        ({"type": "BA"}, {}, {"jumped": ["Dragon"]}, 8),
        ({"type": "CI"}, {}, {"stood": ["Dragon"]}, 8),
        ({}, {}, {"stood": ["Wasp"]}, 6),
        ({}, {"move": '2"', "tmm": 1}, {}, 6),
        ({}, {}, {"jumped": ["Wasp"]}, 9),
        ({}, {"abilities": "JMPS2"}, {"jumped": ["Wasp"]}, 11),
        ({}, {"abilities": "JMPW1"}, {"jumped": ["Wasp"]}, 8),
        ({}, {"abilities": "JMPS2"}, {}, 8),
        ({}, {"heat": 1}, {}, 8),
        ({}, {"heat": 2}, {}, 7),
        ({}, {"heat": 4}, {}, 2),
        ({}, {"hits": ["mp"]}, {}, 7),
        ({}, {"hits": ["mp"] * 3}, {}, 2),
        ({}, {"type": "CV", "hits": ["crew-stunned"]}, {}, 2),
        ({}, {"at": [30, 11]}, {}, 9),
        ({}, {"at": [21, 11]}, {}, 9),
        ({}, {"type": "PM"}, {}, 9),
        ({}, {"type": "CV", "move": '10"g'}, {}, 9),
        ({}, {"type": "CV", "move": '10"v', "at": [21, 11]}, {}, 9),
        *(
            ({}, {"abilities": "STL"}, {"inches": inches}, needs)
            for inches, needs in ((6, 6), (24, 9), (42, 12))
        ),
        *(
            ({}, {"type": "BA", "abilities": "STL"}, {"inches": inches}, needs)
            for inches, needs in ((6, 8), (24, 10), (42, 13))
        ),
    ],
)
def test_the_number_to_hit(attacker, target, how, needs):
    fired = shot(duel(attacker, target), **how)
    assert fired.needs == needs == sum(line.value for line in fired.modifiers)
    assert all(line.text and line.source for line in fired.modifiers)


@pytest.mark.parametrize(("north", "damage"), [(17, 3), (17.1, 2), (35, 2), (35.1, 1), (53, 1)])
def test_range_is_from_base_to_base(north, damage):
    assert shot(duel({"at": [10, north]})).damage == damage


def test_on_a_map_a_hex_is_two_inches():
    field = {"map": {"columns": 30, "rows": 30, "terrain": {"woods": ["1010"]}}}
    assert [shot(duel({"at": [10, row]}, **field)).needs for row in (13, 14, 22, 23)] == [7, 9, 9, 11]
    assert shot(duel(target={"facing": "N"}, **field)).rear
    assert not shot(duel(target={"facing": "S"}, **field)).rear


@pytest.mark.parametrize(
    ("facing", "rear"), [(None, False), (0, False), (150, False), (151, True), (209, True)]
)
def test_the_rear_follows_the_target_s_facing(facing, rear):
    scenario = duel(target={"facing": facing})
    assert shot(scenario).rear == rear
    typed = odds(scenario, "Wasp", ["2@8r" if rear else "2@8"] * 2)
    assert odds(scenario, "Wasp", attackers=["Dragon"] * 2).destroyed == typed.destroyed


@pytest.mark.parametrize(
    ("attacker", "cause"),
    [
        ({"at": [10, 53.1]}, "beyond Long range"),
        ({"damage": "3/0/0"}, "no damage at Medium range"),
        ({"heat": 4}, "shut down"),
        ({"type": "CV", "hits": ["crew-stunned"]}, "stunned"),
        ({"hits": [8]}, "destroyed"),
        ({"hits": [6], "at": [10, 60]}, "withdrawn"),
    ],
)
def test_an_attacker_with_no_shot_says_why(attacker, cause):
    found = odds(duel(attacker), "Wasp", attackers=["Dragon"])
    assert (found.shots, found.fighting) == ((), 1)
    assert cause in found.reasons[0].text


@pytest.mark.parametrize(
    ("attacker", "how", "cause"),
    [
        ({"at": None}, {}, "give the range"),
        ({"type": "AF", "move": "5a"}, {}, "aerospace"),
        ({"move": '8"'}, {"jumped": ["Dragon"]}, "cannot jump"),
        ({}, {"jumped": ["Dragon"], "stood": ["dragon"]}, "both"),
        ({}, {"inches": float("nan")}, "0 inches or more"),
        ({}, {"attackers": ["Wasp"]}, "itself"),
        ({}, {"attackers": ["Dragn"]}, "Did you mean 'Dragon'"),
        ({}, {"attackers": [], "stood": ["Wasp"]}, "from an attacker"),
    ],
)
def test_refusals(attacker, how, cause):
    with pytest.raises(InputError, match=cause):
        odds(duel(attacker), "Wasp", **{"attackers": ["Dragon"]} | how)
