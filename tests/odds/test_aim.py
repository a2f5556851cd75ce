import pytest

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.combat.heat import heat_after_turn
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
        ({}, {"heat": 2}, {"jumped": ["Wasp"]}, 9),
        ({"abilities": "BFC, SHLD"}, {}, {}, 10),
        ({"type": "SV", "move": '8"t'}, {}, {}, 10),
        ({"type": "SV", "move": '8"t', "abilities": "BFC"}, {}, {}, 9),
        ({"type": "SV", "move": '8"t', "abilities": "AFC"}, {}, {}, 8),
        ({}, {"abilities": "MAS"}, {"stood": ["Wasp"]}, 9),
        ({}, {"abilities": "LMAS"}, {"stood": ["Wasp"]}, 8),
        ({}, {"abilities": "MAS"}, {}, 8),
        *(({}, {"abilities": large}, {}, 7) for large in ("LG", "VLG", "SLG")),
        ({"size": 2, "heat": 2, "hits": ["fire-control"], "at": [10, 12]}, {}, {"physical": ["Dragon"]}, 6),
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
        ({"hits": [6], "bailed_out": True}, "bailed out"),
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
        ({"overheat": 1}, {"overheat": 2}, "has OV 1"),
        ({"overheat": 1}, {"overheat": 1, "inches": 30}, "no OVL"),
        ({}, {"physical": ["Dragon"], "inches": 1}, "its size"),
        ({}, {"attackers": ["Dragn"]}, "Did you mean 'Dragon'"),
        ({}, {"attackers": [], "stood": ["Wasp"]}, "from an attacker"),
    ],
)
def test_refusals(attacker, how, cause):
    with pytest.raises(InputError, match=cause):
        odds(duel(attacker), "Wasp", **{"attackers": ["Dragon"]} | how)


@pytest.mark.parametrize(
    ("attacker", "target", "how", "damage", "heat"),
    [
        ({"overheat": 2}, {}, {"overheat": 2}, 4, 0),
        ({"overheat": 2, "abilities": "OVL"}, {}, {"overheat": {"dragon": 1}, "inches": 30}, 2, 0),
        ({}, {"abilities": "AMS"}, {}, 2, 0),
        ({"abilities": "LRM1/1/1"}, {"abilities": "AMS"}, {}, 1, 0),
        ({"abilities": "TUR(2/2/0,IF0*)"}, {"abilities": "AMS"}, {}, 1, 0),
        ({"abilities": "IF1"}, {"abilities": "AMS"}, {"inches": 30}, 1, 0),
        ({"abilities": "SRM2/2"}, {"abilities": "AMS", "facing": "S"}, {}, 2, 0),
        ({}, {"abilities": "SHLD"}, {"inches": 30}, 0, 0),
        ({"abilities": "HT2/1/-"}, {}, {}, 2, 1),
        ({"abilities": "HT2/1/-"}, {}, {"inches": 30}, 1, 0),
        ({"abilities": "HT2/1/-"}, {"type": "CV"}, {"inches": 3}, 5, 0),
        ({"size": 3}, {"abilities": "SHLD"}, {"physical": ["Dragon"], "inches": 1}, 3, 0),
        ({"size": 3, "abilities": "MEL"}, {}, {"physical": ["Dragon"], "inches": 2}, 4, 0),
    ],
)
def test_what_a_hit_does(attacker, target, how, damage, heat):
    fired = shot(duel(attacker, target), **how)
    assert (fired.damage, fired.heat) == (damage, heat)


def test_a_shield_does_not_stop_the_point_from_the_rear():
    scenario = duel(target={"abilities": "SHLD", "facing": "S"})
    blows = shot(scenario, inches=30).blows(scenario.unit("Wasp"))
    assert {blow.points for blow in blows} == {0, 1}


def test_a_physical_attack_reaches_an_inch_or_the_next_hex():
    def reaches(attacker, **field):
        scenario = duel({"size": 2} | attacker, **field)
        return bool(odds(scenario, "Wasp", attackers=["Dragon"], physical=["Dragon"]).shots)

    board = {"columns": 30, "rows": 30}
    assert [reaches({"at": [10, north]}) for north in (12, 12.1)] == [True, False]
    assert [reaches({"at": [10, row]}, map=board) for row in (11, 12)] == [True, False]
    assert not reaches({"at": [10, 12], "type": "CV"})


def test_abilities_that_are_not_worked_out_are_named():
    scenario = duel({"abilities": "CASE, C3S, FLK1/1/1, ARTAIS-1"}, {"abilities": "RFA, ENE"})
    reasons = odds(scenario, "Wasp", attackers=["Dragon"]).reasons
    assert [reason.text for reason in reasons if reason.code == "not-counted"] == [
        "Not counted: Dragon's C3S, FLK and ARTAIS.",
        "Not counted: Wasp's RFA.",
    ]


@pytest.mark.parametrize(
    ("hits", "turn", "after"),
    [
        ([], {"fired": False}, 0),
        ([], {"fired": True}, 1),
        ([], {"fired": True, "overheat": 2}, 3),
        ([], {"fired": True, "overheat": 2, "in_water": True}, 2),
        (["engine"], {"fired": True}, 2),
        (["engine"], {"fired": False, "from_weapons": 5}, 2),
        ([], {"fired": True, "overheat": 3, "from_terrain": 1}, 4),
    ],
)
def test_heat_after_a_turn_that_began_at_heat_1(hits, turn, after):
    unit = duel({"hits": hits}).unit("Dragon")
    assert heat_after_turn(unit, unit.condition, 1, **turn) == after
