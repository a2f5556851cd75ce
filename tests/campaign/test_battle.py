import pickle

import pytest
from campaign.forces import END, duel, event, mech, melee, played, roster, tank

from rearguard.campaign import Battle, IllegalMove, read_event
from rearguard.errors import InputError


def status(battle, name):
    return battle.rule([name])[0].status


def due(battle, name):
    return [roll.kind for roll in battle.sheet(name).due]


def last(battle):
    return battle.log(1)[0].text


def test_hits_are_marked_at_once_and_take_effect_in_the_end_phase():
    battle = played(duel(), event("damage", "thunderbolt", points=10), event("roll", "Thunderbolt", dice=7))
    sheet = battle.sheet("Thunderbolt")
    assert (sheet.now.structure, sheet.now.move) == (6, 8)
    assert (sheet.coming.structure, sheet.coming.move) == (3, 4)
    assert status(battle, "Thunderbolt") == "fighting"
    battle = played(battle, END)
    assert (battle.turn, status(battle, "Thunderbolt")) == (2, "withdrawing")
    assert battle.scenario.unit("Thunderbolt").hits == (10, "mp")
    assert last(battle) == "Turn 1 ends. Thunderbolt is crippled (structure) and must withdraw."


@pytest.mark.parametrize(
    ("unit", "attack", "rolls"),
    [
        (mech("A"), {"points": 7}, []),
        (mech("A"), {"points": 8}, ["critical"]),
        (mech("A"), {"points": 1, "natural_twelve": True}, ["critical"]),
        (mech("A"), {"points": 13}, []),
        (mech("A", type="IM"), {"points": 8}, ["critical", "critical"]),
        (mech("A", abilities="ARM"), {"points": 8}, []),
        (tank("A"), {"points": 1}, ["motive"]),
        (tank("A"), {"points": 8}, ["critical", "motive"]),
    ],
)
def test_the_battle_says_which_rolls_are_due(unit, attack, rolls):
    assert due(played(roster(unit), event("damage", "A", **attack)), "A") == rolls


@pytest.mark.parametrize(
    ("unit", "attack", "marked", "rolls"),
    [
        (mech("A"), {"points": 7, "rear": True}, (8,), ["critical"]),
        (mech("A", type="BA"), {"points": 7, "rear": True}, (7,), []),
        (tank("A"), {"points": "0*", "die": 4}, (1,), ["motive"]),
        (tank("A"), {"points": "0*", "die": 3, "natural_twelve": True}, (), []),
        (mech("A"), {"points": "0*", "die": 3, "rear": True}, (1,), []),
        (mech("A"), {"points": "0*", "die": 6, "rear": True}, (2,), []),
    ],
)
def test_minimal_damage_and_rear_hits_are_worked_out(unit, attack, marked, rolls):
    battle = played(roster(unit), event("damage", "A", **attack))
    assert (battle.sheet("A").marked, due(battle, "A")) == (marked, rolls)


def test_the_die_for_minimal_damage_is_thrown_once_and_kept():
    attack = event("damage", "Dragon", points="0*")
    battle = Battle.read(played(duel(), attack, attack, dice=iter([1, 5]).__next__).written())
    assert [line.text for line in battle.log()] == [
        "Rearguard rolls 1 for minimal damage. Dragon takes no damage.",
        "Rearguard rolls 5 for minimal damage. Dragon takes 1 damage.",
    ]
    with pytest.raises(InputError, match="your 1D6"):
        battle.play(attack)
    with pytest.raises(InputError, match="needs a die"):
        event("damage", "Dragon", points=2, die=4)


def test_arm_is_spent_once_for_the_whole_game():
    twelve = event("damage", "A", points=1, natural_twelve=True)
    assert due(played(roster(mech("A", abilities="ARM")), twelve, END, twelve), "A") == ["critical"]


def test_ammunition_under_case_calls_for_a_roll_before_the_motive_roll():
    battle = played(roster(tank("A", abilities="CASE")), event("damage", "A", points=8))
    assert due(played(battle, event("roll", "A", dice=2)), "A") == ["critical", "motive"]


def test_a_result_that_destroys_the_unit_leaves_no_roll_to_make():
    battle = played(roster(tank("A")), event("damage", "A", points=8), event("roll", "A", dice=11))
    assert due(battle, "A") == []


def test_its_own_dice_are_recorded_and_never_thrown_again():
    faces = iter([2, 4])
    battle = played(duel(), event("damage", "Dragon", points=8), event("roll", "Dragon"), dice=faces.__next__)
    assert last(battle) == "Rearguard rolls 6 on the critical table for Dragon: weapon."
    assert Battle.read(battle.written()).sheet("Dragon").marked == (8, "weapon")


def test_a_result_that_the_players_looked_up_settles_the_roll_of_its_kind():
    battle = played(
        roster(tank("A")), event("damage", "A", points=8), event("critical", "A", hit="motive minor")
    )
    assert due(battle, "A") == ["critical"]
    assert due(played(battle, event("critical", "A")), "A") == []


def test_a_turn_does_not_end_with_rolls_due_unless_the_players_overrule():
    battle = played(duel(), event("damage", "Dragon", points=8))
    with pytest.raises(InputError, match="still due for Dragon"):
        battle.play(END)
    battle = battle.play(event("end-turn", overrule=True))
    assert "overruled" in last(battle)
    assert due(battle, "Dragon") == []


def test_a_stunned_crew_loses_exactly_the_next_turn():
    battle = played(roster(tank("A")), event("critical", "A", hit="crew-stunned"))
    assert not battle.sheet("A").now.stunned
    battle = played(battle, event("critical", "A", hit="weapon"), END)
    assert battle.sheet("A").now.stunned
    assert not played(battle, END).sheet("A").now.stunned
    assert not played(roster(tank("A", hits=["crew-stunned"])), END).sheet("A").now.stunned


def test_heat_waits_for_the_end_phase_and_a_shutdown_lasts_one_turn():
    battle = played(duel(), event("heat", "Dragon", level=4))
    levels = [played(battle, *[END] * turns).scenario.unit("Dragon").heat for turns in range(3)]
    assert levels == [0, 4, 0]
    assert played(duel(heat=2), END).scenario.unit("Thunderbolt").heat == 2
    sprint = event("move", "Thunderbolt", to=[24, 10], pace="sprint")
    assert played(duel(heat=2), sprint, END).scenario.unit("Thunderbolt").heat == 0


def test_a_crippled_unit_follows_its_route_and_is_removed_at_the_edge():
    go = event("move", "Thunderbolt")
    battle = played(duel(hits=[10]), go)
    assert battle.scenario.unit("Thunderbolt").at == pytest.approx((24, 4))
    battle = played(battle, END, go)
    assert (battle.sheet("Thunderbolt").gone, status(battle, "Thunderbolt")) == ("withdrawn", "withdrawn")
    with pytest.raises(InputError, match="has left the field"):
        battle.play(event("damage", "Thunderbolt", points=1))


def test_a_unit_crippled_on_its_edge_leaves_in_the_end_phase():
    scenario = roster(mech("A", at="0109"), map={"columns": 3, "rows": 9})
    battle = played(scenario, event("damage", "A", points=10), event("critical", "A"), END)
    assert battle.sheet("A").gone == "withdrawn"


def test_an_illegal_move_is_refused_unless_overruled_and_then_the_log_says_so():
    battle = Battle.begin(duel(hits=[10]))
    with pytest.raises(IllegalMove) as refusal:
        battle.play(event("move", "Thunderbolt", to=[24, 16]))
    assert [why.code for why in pickle.loads(pickle.dumps(refusal.value)).reasons] == ["too-slow"]
    battle = battle.play(event("move", "Thunderbolt", to=[24, 16], overrule=True))
    assert battle.scenario.unit("Thunderbolt").at == (24, 16)
    assert "overruled the referee: It must withdraw as quickly as it can" in last(battle)


def test_a_unit_moves_once_a_turn():
    battle = played(duel(), event("move", "Thunderbolt", to=[24, 14]))
    with pytest.raises(IllegalMove, match="moved already"):
        battle.play(event("move", "Thunderbolt", to=[24, 16]))
    assert (
        played(battle, END, event("move", "Thunderbolt", to=[24, 16])).sheet("Thunderbolt").moved == "ground"
    )


@pytest.mark.parametrize(("hits", "fate"), [([9], "withdrawn"), ([12], "destroyed")])
def test_the_toll_of_lava_is_marked_and_can_kill_on_the_way_out(hits, fate):
    unit = mech("A", at="0101", hits=hits, structure=8 if fate == "withdrawn" else 6, damage="0/1/0")
    unit["hits"] = [*hits, "weapon", "weapon"]
    scenario = roster(unit, map={"columns": 1, "rows": 3, "terrain": {"lava": ["0102"]}})
    battle = played(scenario, event("move", "A", to="0103"))
    assert (battle.sheet("A").marked, battle.sheet("A").heat) == ((3,), 1)
    assert status(played(battle, event("end-turn", overrule=True)), "A") == fate


def test_with_no_map_the_players_say_when_a_unit_has_left():
    battle = played(roster(mech("A", hits=[10])), event("leave", "A"))
    assert status(battle, "A") == "withdrawn"


@pytest.mark.parametrize(
    ("refused", "cause"),
    [
        (event("damage", "Dargon", points=1), "Did you mean 'Dragon'"),
        (event("roll", "Dragon", dice=7), "No roll is due"),
        (event("critical", "Dragon", hit="motive-minor"), "cannot take"),
        (event("bail-out", "Dragon"), "not crippled"),
        (event("damage", "Thunderbolt", points=1), "is destroyed"),
        (event("move", "Dragon"), "no route"),
        (event("lose-melee", units=["Dragon"]), "no 'lose-melee' under"),
    ],
)
def test_what_makes_no_sense_is_refused(refused, cause):
    with pytest.raises(InputError, match=cause):
        Battle.begin(duel(hits=[13])).play(refused)


@pytest.mark.parametrize("data", [None, {}, {"kind": "damge"}, {"kind": "damage", "unit": "A", "points": 0}])
def test_a_bad_event_is_an_input_error(data):
    with pytest.raises(InputError):
        read_event(data)


def test_a_long_battle_still_makes_a_scenario_that_loads():
    battle = played(roster(mech("A", armor=900)), *[event("damage", "A", points=1), END] * 600)
    assert battle.scenario.read(battle.scenario.written()).unit("A").condition.armor == 300
    full = roster(mech("A", hits=["fire-control"] * 500))
    with pytest.raises(InputError, match="limit of 500 hits"):
        played(full, event("damage", "A", points=1))


def test_the_loser_of_a_melee_retreats_to_the_ruled_hex_or_another_open_one():
    battle = Battle.begin(melee(retreat=["ir 3"]))
    after = battle.play(event("lose-melee"))
    assert after.scenario.unit("IR 3").at == battle.rule()[0].to == (6, 4)
    assert after.scenario.retreat == ()
    assert battle.play(event("lose-melee", to="0605")).scenario.unit("IR 3").at == (6, 5)
    with pytest.raises(InputError, match="It can go to 0604 or 0605"):
        battle.play(event("lose-melee", to="0504"))


def test_a_captured_unit_leaves_the_map_but_not_the_record():
    water = {"columns": 9, "rows": 9, "terrain": {"water": ["0604", "0605"]}}
    battle = played(melee(map=water), event("lose-melee", units="IR 3"))
    assert [unit.name for unit in battle.scenario.units] == ["57e", "3e"]
    assert battle.sheet("IR 3").gone == "captured"
    with pytest.raises(InputError, match="captured"):
        battle.play(event("face", "IR 3", facing="W"))
    assert battle.undo().scenario == battle.start


def test_a_napoleonic_move_is_checked_for_terrain_enemies_and_stacking():
    board = {"columns": 9, "rows": 9, "hexsides": {"creek": [["0505", "0506"]]}}
    full = {"name": "IR 4", "side": "Austria", "at": "0604", "facing": "E", "strength": 1500}
    battle = Battle.begin(melee(full, map=board))
    for to, code in [("0506", "terrain"), ("0404", "enemy-unit"), ("0604", "overstacked")]:
        with pytest.raises(IllegalMove) as refusal:
            battle.play(event("move", "IR 3", to=to))
        assert [why.code for why in refusal.value.reasons] == [code]
    with pytest.raises(InputError, match="both in hex 0404"):
        battle.play(event("move", "IR 3", to="0404", overrule=True))
    with pytest.raises(InputError, match="faces a corner"):
        battle.play(event("face", "IR 3", facing="N"))
    unit = battle.play(event("move", "IR 3", to="0605", facing="west")).scenario.unit("IR 3")
    assert (unit.at, unit.facing) == ((6, 5), "W")


def test_a_countdown_follows_a_corrected_measure_and_an_undo():
    move = event("move", "A")
    battle = played(roster(mech("A", hits=[10])), event("measure", "A", to_edge=20), move, END, move)
    assert (battle.scenario.unit("A").to_edge, last(battle)) == (4, "A moves 8 inches, with 4 inches to go.")
    assert battle.undo(2).scenario.unit("A").to_edge == 12
    with pytest.raises(InputError, match="no distance"):
        battle.undo(1)
    battle = played(battle, event("measure", "A", to_edge=9), END, move, END, move)
    assert last(battle) == "A moves 1 inch. It leaves by its home edge, withdrawn."
    assert Battle.read(battle.written()).scenario == battle.scenario


@pytest.mark.parametrize("order", [1, -1])
def test_holding_fire_keeps_the_heat_of_the_terrain(order):
    table = {"width": 48, "depth": 36, "terrain": [{"kind": "fire", "rect": [20, 13, 28, 14]}]}
    taps = event("move", "A", to=[24, 15], via=[[24, 13.5]]), event("hold-fire", "A")
    battle = played(roster(mech("A", at=[24, 12], heat=2), table=table), *taps[::order], END)
    assert battle.scenario.unit("A").heat == 1


def test_a_side_that_breaks_is_told_of_and_leaves_from_its_edge():
    sides = {"Davion": {"home": "south", "break_at": 50}}
    units = mech("A", at=[9, 9]), mech("B", at=[20, 0.625])
    start = roster(*units, sides=sides, table={"width": 48, "depth": 36})
    battle = played(start, event("damage", "A", points=13), END)
    assert "Davion has reached its break point" in last(battle)
    assert battle.sheet("B").gone == "withdrawn"
    assert "break point" not in last(played(battle, END))


def test_an_order_home_can_be_cancelled():
    battle = played(duel(), event("order-home", "Thunderbolt"))
    assert status(battle, "Thunderbolt") == "withdrawing"
    assert status(battle.play(event("order-home", "Thunderbolt", ordered=False)), "Thunderbolt") == "fighting"
