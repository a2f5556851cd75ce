"""What the simulated players choose."""

import random
from collections import Counter

import numpy as np
import pytest
from simulation.battles import MECH, battle, played

import rearguard
from rearguard.alphastrike.combat.aim import Declared, Gunnery, on_foot
from rearguard.alphastrike.simulation import closing, engaging
from rearguard.alphastrike.simulation.study import Study

TANK = {"type": "CV", "move": '8"t', "armor": 3, "structure": 3, "damage": "2/0/0"}
HOLDS = {"tactic": "hold"}


def test_engage_beats_a_random_mover(monkeypatch):
    exchange, rng = engaging._exchange, np.random.default_rng(0)

    def at_random_for_b(turn, games, units, enemies, counts, cells, case):
        dealt, taken = yield from exchange(turn, games, units, enemies, counts, cells, case)
        aimless = np.repeat(turn.setup.side[units] == 1, counts)
        return np.where(aimless, 1, dealt), np.where(aimless, rng.integers(0, 10_000, len(taken)), taken)

    monkeypatch.setattr(engaging, "_exchange", at_random_for_b)
    board = {"columns": 10, "rows": 14, "terrain": {"woods": ["0304", "0811", "0507", "0608"]}}
    tally, _ = played(battle({"A": [MECH] * 3, "B": [MECH] * 3}, board), 300)
    assert tally.wins[0] > 2 * tally.wins[1]


@pytest.mark.parametrize("bridge", [1, 12])
def test_engage_closes_across_a_river_by_its_bridge(bridge):
    river = [(column, row) for column in range(1, 13) for row in range(5, 10)]
    deck = [(bridge, row) for row in range(5, 10)]
    board = {"columns": 12, "rows": 14, "terrain": {"deep-water": river, "bridge": deck}}
    units = {"A": [TANK | {"at": "0612"}], "B": [TANK | {"at": "0602", "damage": "0/0/0"}]}
    tally, journals = played(battle(units, board, {"B": HOLDS}), 10)
    assert tally.wins.tolist() == [10, 0]
    for events in journals.values():
        moves = [event for event in events if event["kind"] == "move" and event["unit"] == "A1"]
        assert set(deck) <= {tuple(at) for move in moves for at in (*move["via"], move["to"])}


def test_a_unit_that_cannot_reach_its_enemy_goes_as_near_as_it_can():
    river = [(column, row) for column in range(1, 7) for row in (4, 5)]
    board = {"columns": 6, "rows": 20, "terrain": {"deep-water": river}}
    units = {"A": [TANK | {"at": "0120"}], "B": [TANK | {"at": "0603", "damage": "0/0/0"}]}
    assert played(battle(units, board, {"B": HOLDS}), 5)[0].wins.tolist() == [5, 0]


def exchange_at(scenario, end, moved):
    """Returns A1's best expected damage, less its enemies', by asking `combat` about each attack."""
    units = [unit.changed(at=end) if unit.name == "A1" else unit for unit in scenario.units]
    own, *enemies = units
    gunnery = Gunnery(scenario.changed(units=units), {unit.name: "stood" for unit in enemies} | {"A1": moved})

    def expected(attacker, target):
        shots = (
            gunnery.aim(attacker, target, Declared(rear=False, physical=by_hand)).shot
            for by_hand in (False, True)
        )
        return max(
            sum(blow.points * blow.chance for blow in shot.blows(target)) if shot else 0 for shot in shots
        )

    dealt = max(expected(own, enemy) for enemy in enemies)
    return dealt - sum(expected(enemy, own) for enemy in enemies) if dealt else -np.inf


@pytest.mark.parametrize("seed", range(6))
def test_engage_takes_the_best_exchange_of_all_the_legal_moves(seed):
    rng = random.Random(seed)
    hexes = rng.sample([(column, row) for column in range(1, 6) for row in range(2, 10)], 16)
    terrain = {"woods": hexes[3:8], "water": hexes[8:10], "impassable": hexes[10:13]}
    board = {"columns": 5, "rows": 10, "terrain": terrain, "levels": {1: hexes[13:]}}
    own = MECH | {"at": hexes[0], "move": '6"j' if seed % 2 else '8"', "size": 4, "damage": "3/1/1"}
    enemies = [MECH | {"at": hexes[1]}, TANK | {"at": hexes[2], "size": 1, "damage": "1/2/0*"}]
    scenario = Study.of(battle({"A": [own], "B": enemies}, board, {"B": HOLDS}, turns=1)).scenario(0)

    options = {}
    for pace in ("ground", "jump"):
        for end in rearguard.legal_ends(scenario, "A1", pace).hexes:
            move = rearguard.check(scenario, "A1", end, pace=pace).move
            moved = "jump" if move.mode == "jump" else on_foot(2 * (len(move.path) - 1))
            options[end, moved] = exchange_at(scenario, end, moved)
    for events in played(scenario, 4)[1].values():
        move = events[0] if events[0]["kind"] == "move" else {"to": hexes[0], "pace": "stood"}
        moved = on_foot(2 + 2 * len(move["via"])) if move["pace"] == "ground" else move["pace"]
        assert options[tuple(move["to"]), moved] == pytest.approx(max(options.values()))


def first_attacks(shooter, enemies, games=5, **side):
    units = {"A": [shooter | {"at": "0208"}], "B": enemies}
    scenario = battle(units, {"columns": 3, "rows": 40}, {"A": HOLDS | side, "B": HOLDS}, turns=1)
    scenario = scenario.changed(sides=scenario.sides | {"B": scenario.sides["B"].changed(home="south")})
    events = (event for events in played(scenario, games)[1].values() for event in events)
    return [event for event in events if event["kind"] == "attack" and event["unit"] == "A1"]


@pytest.mark.parametrize(
    ("targets", "fresh_at", "chosen"),
    [("fighting", "0101", "B1"), ("finish", "0101", "B2"), ("fighting", "0135", "B2")],
)
def test_a_withdrawing_unit_is_shot_by_finish_or_for_want_of_another(targets, fresh_at, chosen):
    enemies = [MECH | {"at": fresh_at}, MECH | {"at": "0305", "hits": [4]}]
    assert Counter(event["target"] for event in first_attacks(MECH, enemies, targets=targets)) == {chosen: 5}


@pytest.mark.parametrize(("armor", "overheat"), [(1, 0), (3, 2), (5, 0)])
def test_a_unit_overheats_only_as_far_as_makes_the_hit_decisive(armor, overheat):
    attacks = first_attacks(MECH | {"overheat": 3}, [MECH | {"at": "0202", "armor": armor}])
    assert {event["overheat"] for event in attacks} == {overheat}


@pytest.mark.parametrize(("heat", "fires"), [(1, True), (3, False)])
def test_a_unit_holds_fire_when_heat_takes_most_of_its_chance(heat, fires):
    assert bool(first_attacks(MECH | {"heat": heat, "skill": 6}, [MECH | {"at": "0202"}])) == fires


def test_on_a_large_map_engage_closes_all_the_way(monkeypatch):
    monkeypatch.setattr(closing, "_MOST_GOALS", 10)
    brawler = MECH | {"size": 4, "damage": "0/0/0", "at": "0101"}
    units = {"B": [TANK | {"at": "0914", "damage": "0/0/0"}], "A": [brawler]}
    tally, _ = played(battle(units, {"columns": 10, "rows": 16}, {"B": HOLDS}), 10)
    assert tally.wins.tolist() == [0, 10]
