"""The games' chances against exact ones, and the intervals against scipy's."""

import copy
import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from odds.dice_oracle import Target, every_throw
from scipy import stats
from simulation.battles import MECH, battle

from rearguard.alphastrike.simulation.dice import Purpose, TurnDice
from rearguard.alphastrike.simulation.moving import alternation
from rearguard.alphastrike.simulation.results import Estimate
from rearguard.simulating import simulate

HOLD = {"A": {"tactic": "hold"}, "B": {"tactic": "hold"}}


class Duellist:
    """A unit of the dice oracle that stands still at Medium range. Each state that it reaches is a key."""

    def __init__(self, card):
        self.skill, self.states, self.outcomes = card["skill"], {}, {}
        self.first = self.key(Target(card))

    def key(self, unit):
        key = repr(vars(unit))
        self.states[key] = unit
        return key

    def shot_at(self, own, enemy):
        """Returns the damage and the number needed, by section 6 of the rules."""
        unit, stood = self.states[own], 0 if self.states[own].type in ("BA", "CI") else -1
        immobile = enemy.stunned or not enemy.move
        needs = self.skill + 2 + stood + 2 * unit.fire_control + (enemy.type == "BA") - 4 * immobile
        return 0 if unit.stunned else unit.damage[1], needs

    def after(self, key, shot):
        def play(dice):
            unit = copy.deepcopy(self.states[key])
            unit.stunned = False
            unit.shoot(*shot, False, dice)
            return self.key(unit)

        if (key, shot) not in self.outcomes:
            self.outcomes[key, shot] = Counter()
            for state, chance in every_throw(play):
                self.outcomes[key, shot][state] += chance
        return self.outcomes[key, shot].items()

    def fights(self, key, forced_withdrawal):
        outcome = self.states[key].outcomes()[0]
        return outcome == "fighting" or (outcome == "crippled" and not forced_withdrawal)


def markov_chain(a, b, forced_withdrawal, turns):
    """Returns the chance of each winner, the mean number of turns, and the chance that A is destroyed."""
    running, wins, length, destroyed = {(a.first, b.first): 1.0}, Counter(), 0, 0
    for _ in range(turns):
        length += sum(running.values())
        following = defaultdict(float)
        for (one, other), chance in running.items():
            for next_one, p in a.after(one, b.shot_at(other, a.states[one])):
                for next_other, q in b.after(other, a.shot_at(one, b.states[other])):
                    following[next_one, next_other] += chance * p * q
        running = {}
        for (one, other), chance in following.items():
            fighting = a.fights(one, forced_withdrawal), b.fights(other, forced_withdrawal)
            if all(fighting):
                running[one, other] = chance
            else:
                wins["A" if fighting[0] else "B" if fighting[1] else None] += chance
                destroyed += chance * a.states[one].dead
    return wins, length, destroyed


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            {"type": "CV", "move": '6"t', "armor": 1, "structure": 3, "damage": "1/1/0", "skill": 3},
            {"type": "BA", "move": '6"j', "armor": 1, "structure": 2, "damage": "1/1/0", "skill": 4},
        ),
        (
            {"type": "PM", "move": '8"', "armor": 1, "structure": 2, "damage": "1/0*/0", "skill": 2},
            {"type": "CI", "move": '2"f', "armor": 1, "structure": 2, "damage": "1/0*/0", "skill": 3},
        ),
    ],
)
def test_a_standing_duel_follows_its_exact_markov_chain(one, other):
    games, turns = 8000, 8
    scenario = battle(
        {"A": [one | {"at": "0209"}], "B": [other | {"at": "0203"}]},
        {"columns": 3, "rows": 11},
        HOLD,
        turns=turns,
    )
    a, b = Duellist(one), Duellist(other)
    b.skill += one["type"] == "PM"  # A ProtoMech is harder to hit by one.
    for run in simulate(scenario, games, jobs=1).runs:
        wins, length, destroyed = markov_chain(a, b, run.forced_withdrawal, turns)
        for found, exact in (
            (run.sides["A"].wins, wins["A"]),
            (run.sides["B"].wins, wins["B"]),
            (run.draws, 1 - wins["A"] - wins["B"]),
            (run.turns, length),
            (run.sides["A"].destroyed, destroyed),
        ):
            # The interval is about four standard errors wide.
            assert abs(found.mean - exact) < found.high - found.low


def test_a_mirrored_battle_is_even():
    lance = [
        MECH,
        MECH | {"move": '10"j'},
        {"type": "CV", "move": '8"t', "armor": 2, "structure": 2, "damage": "3/2/0"},
    ]
    woods = [(2, 4), (3, 5), (6, 6)]
    board = {"columns": 8, "rows": 14, "terrain": {"woods": [*woods, *((9 - c, 15 - r) for c, r in woods)]}}
    games = 1500
    for run in simulate(battle({"A": lance, "B": lance}, board), games, jobs=1).runs:
        a, b = (run.sides[side].wins.mean for side in "AB")
        assert a + b > 0.8
        assert abs(a - b) < 3.5 * math.sqrt((a + b) / games)


def test_a_game_throws_the_same_dice_beside_any_others_and_they_are_fair():
    many = TurnDice(7, 3, np.arange(6000), 6).two(Purpose.TO_HIT)
    few = TurnDice(7, 3, np.array([17, 4000, 4002]), 6).two(Purpose.TO_HIT)
    assert (few == many[[17, 4000, 4002]]).all()
    ways = np.array([6 - abs(total - 7) for total in range(2, 13)])
    assert stats.chisquare(np.bincount(many.ravel())[2:], ways * 1000).pvalue > 0.001


@pytest.mark.parametrize(
    ("counts", "order"),
    [((2, 2), "ABAB"), ((4, 2), "AABAAB"), ((3, 5), "ABABBABB"), ((0, 2), "BB"), ((1, 2, 1), "ABBC")],
)
def test_the_larger_side_moves_its_share_before_each_pair(counts, order):
    sides = "".join(side * count for side, count in zip("ABC", counts, strict=False))
    assert "".join(sides[unit] for unit in alternation(counts, len(sides))) == order


@pytest.mark.parametrize(("count", "games"), [(0, 1), (0, 200), (3, 10), (517, 1000), (50, 50)])
def test_a_share_has_wilsons_interval(count, games):
    exact = stats.binomtest(count, games).proportion_ci(method="wilson")
    assert Estimate.of_share(count, games) == pytest.approx((count / games, *exact), abs=1e-12)


@pytest.mark.parametrize("games", [2, 5, 10, 11, 30, 2000])
def test_a_mean_has_students_interval(games):
    values = np.random.default_rng(games).integers(900, 1000, games)
    exact = stats.ttest_1samp(values, 0).confidence_interval()
    mean, low, high = Estimate.of_mean(int(values.sum()), int((values**2).sum()), games, most=10_000)
    assert mean == pytest.approx(values.mean())
    assert (mean - low, high - mean) == pytest.approx((mean - exact.low, exact.high - mean), rel=0.005)


def test_one_game_claims_nothing():
    assert Estimate.of_mean(7, 49, 1, most=20) == (7, 0, 20)
