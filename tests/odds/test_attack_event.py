import pytest

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.combat.aim import Gunnery
from rearguard.alphastrike.odds.targets import rank_targets, targets_of
from rearguard.battle import Battle, read_event
from rearguard.errors import InputError, Stale

CARD = {"move": '10"j', "armor": 4, "structure": 4, "damage": "3/2/1", "size": 2, "base": 1}


def begin(dragon=None, wasp=None, terrain=(), placed=True):
    """Unless changed: Medium range, and a target with TMM 2, so that an attack needs 8."""
    units = [
        CARD | {"name": "Dragon", "side": "K", "at": [10, 24], "overheat": 2} | (dragon or {}),
        CARD | {"name": "Panther", "side": "K", "at": [14, 24]} | (dragon or {}) | {"at": [14, 24]},
        CARD | {"name": "Wasp", "side": "D", "at": [10, 10]} | (wasp or {}),
    ]
    if not placed:
        return Battle.begin(Scenario(units=[unit | {"at": None} for unit in units]))
    table = {"width": 30, "depth": 40, "terrain": terrain}
    return Battle.begin(
        Scenario(table=table, sides={"K": {"home": "north"}, "D": {"home": "south"}}, units=units)
    )


def play(battle, kind, **event):
    return battle.play(read_event({"kind": kind, **event}), dice=lambda: 5)


def attack(battle, **event):
    return play(battle, "attack", **{"unit": "dragon", "target": "wasp"} | event)


def needed(battle):
    return battle.log(1)[0].entry.outcome.attack.needs


def test_damage_and_heat_are_one_event_that_undo_takes_back_whole():
    start = begin({"abilities": "HT1/1/-"})
    battle = attack(start, dice=8, overheat=2)
    assert battle.log()[0].text == (
        "Dragon fires at Wasp, overheating by 2, and needs 8. The players roll 8: a hit for 4 damage. "
        "Wasp marks heat 1. Dragon marks heat 2."
    )
    assert (battle.sheet("Wasp").marked, battle.sheet("Dragon").coming_heat) == ((4,), 2)
    assert battle.undo().sheets == start.sheets
    assert Battle.read(battle.written()).sheets == battle.sheets
    after = play(battle, "end-turn")
    assert [(unit.heat, unit.hits) for unit in after.scenario.units] == [(2, ()), (0, ()), (1, (4,))]
    assert needed(attack(after, dice=2)) == 10


def test_undo_takes_back_the_rolls_that_the_attack_called_for():
    start = begin(wasp={"armor": 0})
    battle = play(attack(start, dice=12), "roll", unit="Wasp", dice=7)
    assert (battle.sheet("Wasp").marked, len(battle.sheet("Wasp").due)) == ((2, "mp"), 1)
    assert battle.undo(1).sheets == start.sheets


def test_a_miss_still_heats_the_attacker():
    battle = attack(begin({"hits": ["engine"]}), dice=7, overheat=1)
    assert (battle.sheet("Wasp").marked, battle.sheet("Dragon").coming_heat) == ((), 2)


def test_water_cools_and_a_physical_attack_fires_no_weapon():
    pond = [{"kind": "water", "circle": [10, 24, 2]}]
    assert attack(begin({"heat": 2}, terrain=pond), dice=2).sheet("Dragon").coming_heat == 1
    struck = attack(begin({"heat": 2, "at": [10, 12]}), dice=6, physical=True)
    assert (struck.sheet("Dragon").coming_heat, struck.sheet("Wasp").marked) == (0, (2,))


def test_heat_from_weapons_is_two_at_most_whoever_fires_first():
    start = begin({"abilities": "HT2/2/-"}, {"overheat": 1})
    answer = {"unit": "Wasp", "target": "Dragon", "dice": 2, "overheat": 1}
    first = attack(attack(attack(start, **answer), dice=9), unit="Panther", dice=9)
    last = attack(attack(attack(start, dice=9), unit="Panther", dice=9), **answer)
    assert first.sheet("Wasp").coming_heat == last.sheet("Wasp").coming_heat == 3


@pytest.mark.parametrize(("die", "marked"), [(3, ()), (4, (1,)), (None, (1,))])
def test_minimal_damage_takes_a_die(die, marked):
    assert attack(begin({"damage": "0*/0*/0"}), die=die).sheet("Wasp").marked == marked


@pytest.mark.parametrize(
    ("to", "pace", "needs"), [([10, 12], "ground", 5), ([10, 15], "ground", 7), ([10, 15], "jump", 8)]
)
def test_this_turn_s_moves_are_filled_in(to, pace, needs):
    battle = play(begin(), "move", unit="Wasp", to=to, pace=pace)
    assert needed(attack(battle)) == needs


def test_with_no_map_what_was_said_of_a_move_holds_for_the_turn():
    battle = attack(begin(placed=False), range="long", target_moved="jump", sight="woods")
    assert needed(battle) == 12
    assert needed(attack(battle, unit="Panther", range=3)) == 7
    assert needed(attack(play(battle, "end-turn"), unit="Panther", range=3)) == 6


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"target": "Panther"}, "same side"),
        ({"target": "Dragon"}, "itself"),
        ({"target": "Wsp"}, "Did you mean 'Wasp'"),
        ({"moved": "sprint"}, "it sprinted"),
        ({"sight": "blocked"}, "no shot"),
        ({"overheat": 3}, "has OV 2"),
        ({"physical": True}, "reaches 1 inch"),
    ],
)
def test_refusals(event, cause):
    with pytest.raises(InputError, match=cause):
        attack(begin(), **event)


def test_a_second_tap_or_a_stale_one_is_refused():
    with pytest.raises(InputError, match="has made its attack"):
        attack(attack(begin()))
    with pytest.raises(Stale, match="now needs 8, not 7"):
        attack(begin(), needs=7)
    with pytest.raises(Stale, match="for turn 1"):
        attack(play(begin(), "end-turn"), turn=1)


def test_targets_are_ranked_by_the_chance_to_put_them_out_of_the_fight():
    enemies = {
        "far": {"at": [10, 90]},
        "fresh": {"at": [4, 30], "armor": 9},
        "leaving": {"at": [8, 30], "hits": [7]},
        "worn": {"at": [12, 30], "hits": [4]},
        "marked": {"at": [16, 30], "move": 4},
        "wrecked": {"at": [18, 30], "hits": [8]},
    }
    units = [CARD | {"name": name, "side": "K"} | card for name, card in enemies.items()]
    scenario = Scenario(
        table={"width": 20, "depth": 99},
        sides={"K": {"home": "north"}, "D": {"home": "south"}},
        units=[CARD | {"name": "Wasp", "side": "D", "at": [10, 10]}, *units],
    )
    wasp = scenario.unit("Wasp")
    ranking = rank_targets(Gunnery(scenario, {}), wasp, targets_of(scenario, wasp), "medium", {"marked": [4]})
    assert [found.target.name for found in ranking] == ["marked", "worn", "fresh", "leaving", "far"]
    assert [found.cripples + found.destroys for found in ranking[:2]] == pytest.approx([26 / 36, 15 / 36])
    assert (ranking[3].cripples, ranking[3].destroys) == pytest.approx((0, 15 / 36))
