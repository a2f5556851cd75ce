import random
from collections import Counter

import pytest
from napoleonic import oracle
from napoleonic.positions import CENTRE, NE, NW, SE, SW, N, S, enemy, friend, loser, position, ring
from napoleonic.random_games import random_game, random_unit

from rearguard.errors import InputError
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.retreat import rule
from rearguard.napoleonic.seal import seal, sealed


def assert_captures(scenario, game, found):
    placed = sealed(scenario, found)
    assert rule(placed)[0].status == "eliminated"
    units = [unit.model_dump(exclude_none=True) for unit in placed.units]
    assert oracle.is_sealed(game, units, units[0])
    for one in found.placements:
        assert (one.was and one.was.at == one.at) or oracle.can_enter(
            game, one.was.kind if one.was else "infantry", one.at
        )


@pytest.mark.parametrize(
    ("rules", "unit", "off", "on"),
    [
        ("napoleonic", loser(), 3, 3),
        ("napoleonic", loser(routed=True), 3, 6),
        ("napoleonic", loser(kind="skirmisher"), 3, 3),
        ("napoleonic", loser(kind="artillery"), 1, 1),
        ("civil-war", loser(facing="N"), 2, 4),
        ("civil-war", loser(facing="N", routed=True), 2, 6),
    ],
)
def test_open_ground(rules, unit, off, on):
    found = seal(position(unit, rules=rules), "IR 3")
    assert [(one.weak_zoc, one.needed) for one in (found, found.other)] == [(False, off), (True, on)]


def test_with_weak_zoc_on_two_stand_in_the_rear():
    assert {SW, NW} < {one.at for one in seal(position(loser(), weak_zoc=True), "IR 3").placements}


def test_seals_are_as_few_as_brute_force_finds_and_really_capture():
    sizes = Counter()
    for seed in range(100):
        game = random_game(seed, crowd=7)
        scenario = Scenario.read(game)
        both = seal(scenario, "U0")
        for found in (both, both.other):
            game["options"]["weak_zoc"] = found.weak_zoc
            assert found.needed == oracle.fewest_new(game, game["units"][0]), seed
            sizes[found.needed] += 1
            if found.needed is None:
                assert found.reasons
            else:
                assert_captures(scenario, game, found)
    assert {None, 1, 2, 3, 4} <= set(sizes)


def a_seal_disturbed(seed, count, reach):
    """Few random positions can be sealed with the units at hand, so this starts from one that is."""
    game, dice = random_game(seed, crowd=5), random.Random(seed)
    game["units"] = [unit for unit in game["units"] if unit["side"] != "Sweden"]
    game["retreat"] = ["U0"]
    placements = seal(Scenario.read(game), "U0").placements
    game["units"] += [one.unit.model_dump(exclude_none=True) | {"side": "France"} for one in placements]
    defended = {unit["at"] for unit in game["units"] if unit["side"] != "France"}
    named = [unit for unit in game["units"] if unit["side"] == "France"][-count:]
    for unit in named:
        spots = [
            at for at in oracle.within(unit["at"], reach) if oracle.on_map(game, at) and at not in defended
        ]
        other = random_unit(dice, game, unit["name"], "France", dice.choice(spots))
        unit.update(
            {"formation": None} | other if dice.random() < 0.3 else {k: other[k] for k in ("at", "facing")}
        )
    return game, [unit["name"] for unit in named]


def test_real_units_move_as_few_as_brute_force_finds_and_really_capture():
    sizes = Counter()
    for seed in range(90):
        count, reach = [(1, 2), (2, 0), (3, 0)][seed % 3] if seed % 15 else (2, 1)
        game, names = a_seal_disturbed(seed, count, reach)
        scenario = Scenario.read(game)
        found = seal(scenario, "U0", names, reach)
        assert found.needed == oracle.fewest_moved(game, game["units"][0], names, reach), seed
        sizes[found.needed] += 1
        if found.needed is None:
            assert found.reasons
        else:
            assert_captures(scenario, game, found)
            assert all(one.at in oracle.within(one.was.at, reach) for one in found.placements)
    assert {None, 0, 1, 2} <= set(sizes)


def test_a_turn_on_the_spot_counts_as_one_unit():
    scenario = position(loser(), enemy(NW, "SE"), enemy(NE, "W"), enemy(S, "SW"))
    found = seal(scenario, "IR 3", ["Ligne 44", "Ligne 64", "Ligne 56"], reach=0)
    assert [str(one) for one in found.placements] == [
        "Ligne 56 turns in 0506 from SW to NE: closes 0605 and 0506; can make the melee."
    ]
    assert (found.other.needed, found.other.reasons[0].code) == (None, "out-of-reach")


def test_a_unit_that_moves_no_longer_closes_what_it_did():
    found = seal(position(loser(), *ring()[:2]), "IR 3", ["Ligne 44", "Ligne 64"], reach=5)
    assert (found.needed, found.reasons[0].code) == (None, "too-few")


def test_closed_hexes_are_not_enough_without_an_attacker():
    guns = [unit | {"kind": "artillery"} for unit in ring()]
    (attacker,) = seal(position(loser(), *guns), "IR 3").placements
    assert (attacker.attacks, attacker.closes) == (True, ())
    assert seal(position(loser(), *ring()), "IR 3").needed == 0


@pytest.mark.parametrize(
    ("scenario", "code", "by"),
    [
        (position(loser(), friend(SW)), "friendly-unit", ("IR 7",)),
        (position(loser(), friend(SW, kind="leader"), weak_zoc=True), "weak-zoc", ("IR 7",)),
        (position(loser(), terrain={"water": [N, NE, SE, S, SW, NW]}), "no-attacker", ()),
        (
            position(
                loser(),
                friend(N, kind="wagon"),
                terrain={"water": [at for at in oracle.around(N) if at != CENTRE]},
            ),
            "no-post",
            ("IR 7",),
        ),
    ],
)
def test_why_no_seal_exists(scenario, code, by):
    found = seal(scenario, "IR 3")
    assert (found.needed, found.placements) == (None, ())
    assert [(reason.code, reason.by) for reason in found.reasons] == [(code, by)]


def test_new_units_take_no_name_that_is_in_use():
    scenario = position(loser(), enemy((9, 9), name="New unit 1"))
    assert len(sealed(scenario, seal(scenario, "IR 3")).units) == 5


@pytest.mark.parametrize(
    ("using", "reach", "problem"),
    [
        (["IR 3"], 1, "IR 3 is not an enemy"),
        (["Ligne 54", "Swede"], 1, "Use the units of one side"),
        (["Ligne 45"], 1, "Did you mean 'Ligne 54'"),
        (["Ligne 54"], -1, "from 0 to 2,000"),
        (["Ligne 54"], 10**30, "from 0 to 2,000"),
    ],
)
def test_units_that_cannot_be_used(using, reach, problem):
    with pytest.raises(InputError, match=problem):
        seal(position(loser(), enemy(N), enemy(S, name="Swede", side="Sweden")), "IR 3", using, reach)
