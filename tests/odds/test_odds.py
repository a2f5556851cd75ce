import random
from collections import Counter

import pytest
from odds.dice_oracle import Target, Thrown, every_throw

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.combat.fire import Shot
from rearguard.alphastrike.odds.shots import MOST_SHOTS, odds, percent
from rearguard.errors import InputError

MECH = {"move": '4"', "armor": 2, "structure": 4, "damage": "2/1/0"}
TANK = MECH | {"type": "CV", "move": '4"t'}


def roster(card, **scenario):
    return Scenario(units=[{"name": "A", **card}], **scenario)


def figures(found):
    return {
        "fighting": found.fighting,
        "crippled": found.crippled,
        "destroyed": found.destroyed,
        **found.crippled_by,
    }


def play(card, shots, dice):
    target = Target(card)
    for shot in shots:
        target.shoot(shot.damage, shot.needs, shot.rear, dice)
    return target.outcomes()


def assert_enumerates(card, shots):
    shots = [Shot.read(shot) for shot in shots]
    expected = Counter()
    for outcomes, chance in every_throw(lambda dice: play(card, shots, dice)):
        expected.update(dict.fromkeys(outcomes, chance))
    found = odds(roster(card), "A", shots)
    assert figures(found) == pytest.approx({name: expected[name] for name in figures(found)}, abs=1e-11)
    assert found.fighting + found.crippled + found.destroyed == pytest.approx(1, abs=1e-15)
    assert sum(found.destroyed_by.values()) == pytest.approx(found.destroyed)


@pytest.mark.parametrize(
    ("card", "shots"),
    [
        (MECH, "3@7 1@9"),
        (MECH, "0*@4r 0*@2"),
        (MECH | {"damage": "0*/0*/0", "move": '2"'}, "3@7 1@4"),
        (MECH | {"abilities": ["CASE"]}, "2@5 1@8"),
        (MECH | {"abilities": ["CASE", "ARM"]}, "1@5 2@8"),
        (MECH | {"abilities": ["CASEII", "CR"]}, "3@5 1@12"),
        (MECH | {"abilities": ["ENE", "IRA"]}, "3@5 1@13"),
        (MECH | {"type": "IM", "abilities": ["CASE"]}, "3@7"),
        (MECH | {"type": "IM", "abilities": ["BAR", "ARM"]}, "3@7"),
        (MECH | {"type": "PM"}, "3@7 1@7"),
        (MECH | {"type": "AF", "move": '1"a'}, "3@7 1@7"),
        (MECH | {"type": "BA", "move": '2"f'}, "2@7r 2@4 0*@3r"),
        (MECH | {"type": "BD", "move": '0"', "abilities": ["BAR"]}, "3@7r 2@4"),
        (MECH | {"armor": 0, "structure": 1}, "0*@7 0@2r"),
        (TANK | {"abilities": ["CASE"]}, "3@7"),
        (TANK | {"move": '4"w', "abilities": ["ARS"]}, "1@7 0*@12"),
        (TANK | {"move": '2"v', "structure": 2}, "3@7"),
        (TANK | {"type": "SV", "move": '3"h', "abilities": ["BAR"]}, "3@7"),
    ],
)
def test_agrees_with_every_throw_of_the_dice(card, shots):
    assert_enumerates(card, shots.split())


@pytest.mark.parametrize("seed", range(40))
def test_one_shot_at_any_card_agrees_with_every_throw(seed):
    pick = random.Random(seed)
    kind, letter = pick.choice([("BM", ""), ("PM", ""), ("CI", "f"), *(("CV", letter) for letter in "twhvg")])
    card = {
        "type": kind,
        "move": f'{pick.choice([0, 1, 2, 3, 4, 10])}"{letter}',
        "armor": pick.randrange(3),
        "structure": pick.randint(1, 4),
        "damage": "/".join(pick.choices(["0", "0*", "1", "2"], k=3)),
        "abilities": pick.sample(["ARM", "ARS", "CASE", "CR", "ENE", "IRA"], 2),
    }
    assert_enumerates(card, [f"{pick.choice(['0*', 1, 2, 3])}@{pick.randint(2, 12)}{pick.choice(['', 'r'])}"])


@pytest.mark.parametrize(
    "card",
    [
        {"move": '6"', "armor": 10, "structure": 8, "damage": "5/5/2", "abilities": ["CASE", "ARM"]},
        {
            "type": "IM",
            "move": '8"',
            "armor": 12,
            "structure": 9,
            "damage": "2/2/0*",
            "abilities": ["BAR", "CR"],
        },
        {"type": "CV", "move": '16"h', "armor": 14, "structure": 6, "damage": "3/3/1", "abilities": ["CASE"]},
    ],
)
def test_twelve_shots_agree_with_thrown_dice(card):
    shots = [Shot([0.5, 2, 3, 4][index % 4], 5 + index % 6, rear=index % 5 == 0) for index in range(12)]
    dice, games = Thrown(random.Random(5)), 8000
    seen = Counter(outcome for _ in range(games) for outcome in play(card, shots, dice))
    for name, chance in figures(odds(roster(card), "A", shots)).items():
        assert seen[name] / games == pytest.approx(
            chance, abs=4 * (chance * (1 - chance) / games) ** 0.5 + 1e-4
        )


def test_a_worked_example():
    # 2 damage leaves structure 2 of 4. Of the 21 throws that hit, one is a 12 and rolls twice.
    found = odds(roster(MECH | {"armor": 0}), "A", ["2@7"])
    once, twice = 2 / 36, 1 - (34 / 36) ** 2 + (4 / 36) ** 2
    assert found.fighting == pytest.approx(15 / 36)
    assert found.destroyed == pytest.approx(20 / 36 * once + 1 / 36 * twice)


def test_listed_hits_count_and_can_spend_arm():
    card = MECH | {"structure": 8, "abilities": ["ARM"]}
    assert odds(roster(card | {"hits": [2]}), "A", ["1@2"]).destroyed == pytest.approx(2 / 36 / 36)
    plain = odds(roster(card | {"hits": [2], "abilities": []}), "A", ["1@2"])
    for hits in ([3], [2, "fire-control"]):
        assert odds(roster(card | {"hits": hits}), "A", ["1@2"]).destroyed == pytest.approx(plain.destroyed)


def test_the_scenario_s_rounding_is_used():
    card = MECH | {"type": "BA", "armor": 0, "structure": 5}
    assert odds(roster(card), "A", ["2@2"]).crippled == 1
    assert odds(roster(card, options={"half_structure": "down"}), "A", ["2@2"]).fighting == 1


def test_what_is_already_so_stays_so():
    assert odds(roster(MECH | {"hits": ["ammo"]}), "A", ["1@7", "2@9"]).destroyed == 1
    found = odds(roster(MECH | {"hits": [4], "exempt": True}), "A", ["1@7"])
    assert found.fighting == 0
    assert [reason.code for reason in found.reasons] == ["fights-on"]


@pytest.mark.parametrize(
    ("text", "shot"),
    [("3@7", Shot(3, 7)), (" 3 @ 7+ ", Shot(3, 7)), ("0*@-1", Shot(0.5, -1)), ("2@9 Rear", Shot(2, 9, True))],
)
def test_reads_a_shot(text, shot):
    assert Shot.read(text) == shot


@pytest.mark.parametrize("text", ["", "3", "@7", "3@", "-1@7", "1.5@7", "3@7@2", "1*@7", "9" * 5000 + "@7"])
def test_refuses_what_is_not_a_shot(text):
    with pytest.raises(InputError, match="is not a shot"):
        Shot.read(text)


def test_refuses_too_much_work(monkeypatch):
    with pytest.raises(InputError, match=f"limit of {MOST_SHOTS} shots"):
        odds(roster(MECH), "A", ["1@7"] * (MOST_SHOTS + 1))
    monkeypatch.setattr("rearguard.alphastrike.odds.distribution.MOST_STATES", 500)
    with pytest.raises(InputError, match="too many ways"):
        odds(roster(MECH | {"structure": 10_000, "abilities": ["CASE"]}), "A", ["3@7"] * 50)


def test_a_percentage_does_not_round_a_risk_away():
    assert list(map(percent, [0, 1e-9, 0.25, 0.99999, 1])) == ["0%", "<0.1%", "25.0%", ">99.9%", "100%"]
