import math
import random
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest
from odds.dice_oracle import TOTALS, Scripted, Target, Thrown, every_throw

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.odds.distribution import Distribution
from rearguard.alphastrike.odds.escape_odds import escape
from rearguard.alphastrike.odds.pursuers import MOST_PURSUERS
from rearguard.alphastrike.odds.routes import MOST_TURNS
from rearguard.errors import InputError
from rearguard.geometry import hexes

FATES = ("escaped", "immobilized", "destroyed")
MECH = {"move": '8"', "armor": 2, "structure": 10, "damage": "2/2/1", "hits": [7]}
TANK = MECH | {"type": "CV", "move": '10"t'}
DISARMED = {"armor": 5, "structure": 3, "damage": "4/1/0", "hits": ["weapon"] * 2, "abilities": ["CASE"]}
OPEN_TABLE = {"table": {"width": 20, "depth": 120}}
OPEN_MAP = {"map": {"columns": 9, "rows": 20}}


def enemy(at, damage="1/1/1", move=6, **card):
    return {
        "side": "K",
        "at": at,
        "move": move,
        "armor": 4,
        "structure": 4,
        "damage": damage,
        "base": 0,
    } | card


def chase(runner, at, enemies=(), field=OPEN_TABLE):
    units = [
        {"name": "A", "side": "D", "at": at, "base": 0} | runner,
        *({"name": f"P{number}"} | card for number, card in enumerate(enemies, 1)),
    ]
    return Scenario(sides={"D": {"home": "south"}, "K": {"home": "north"}}, units=units, **field)


def straight_south(at, move, heat, pace):
    """Where a move over an empty table ends, its length, and whether it leaves."""
    inches = move - 2 * heat if pace == "ground" else math.ceil(1.5 * (move - 2 * heat))
    inches = max(inches, 2) if inches > 0 else 0
    return (at[0], at[1] - inches), inches, at[1] <= inches


def play(runner, at, enemies, pace, dice, advance=straight_south, apart=math.dist, woods=()):
    """One chase: its end, the turn of that, and the damage that the runner's own shots were worth."""
    unit, heat, dealt, turn = Target(runner), 0, 0, 0
    for hit in runner["hits"]:
        unit.hurt(hit) if isinstance(hit, int) else unit.critical(Scripted([9 if unit.vehicle else 6]))
    while True:
        turn += 1
        stunned, unit.stunned, inches = unit.stunned, False, 0
        if not stunned:
            at, inches, leaves = advance(at, unit.move, heat, pace)
            if leaves:
                return "escaped", turn, dealt
        defence = -4 if stunned else unit.tmm * (inches > 2)
        defence += (unit.letter == "v") + (at in woods)
        gaps = [(other, apart(other["at"], at) - turn * other["move"]) for other in enemies]
        near = [(other, (gap > 6) + (gap > 24)) for other, gap in gaps if gap <= 42]
        best = 0
        if pace == "ground" and not (heat or stunned):
            for other, band in near:
                needs = 4 + 2 * band + 2 * unit.fire_control - (not inches) + (other["move"] > 4)
                best = max(best, unit.damage[band] * sum(p for total, p in TOTALS.items() if total >= needs))
        dealt += best
        heat = int(bool(best and unit.engines and not unit.vehicle))
        for other, band in near:
            unit.shoot(int(other["damage"].split("/")[band]), 4 + 2 * band + defence, False, dice)
        if unit.dead or not unit.move:
            return "destroyed" if unit.dead else "immobilized", turn, dealt


def assert_agrees(turns, games, tolerance):
    """`games` are results of `play`, each with its weight. `tolerance` is for a figure of a given spread."""
    ends, dealt, squares = Counter(), 0, 0
    for (fate, turn, damage), weight in games:
        ends[fate, turn] += weight
        dealt += damage * weight
        squares += damage**2 * weight
    for number, fates in enumerate(turns, 1):
        assert sum(fates[:5]) == pytest.approx(1, abs=1e-14)
        for fate in FATES:
            chance = getattr(fates, fate)
            seen = sum(ends[fate, turn] for turn in range(1, number + 1))
            assert seen == pytest.approx(chance, abs=tolerance(chance * (1 - chance)))
    assert turns[-1].under_way == turns[-1].cut_off == 0
    assert dealt == pytest.approx(turns[-1].damage_dealt, abs=tolerance(abs(squares - dealt**2)))


def assert_simulates(turns, game, count=3000):
    dice = Thrown(random.Random(11))
    games = [(game(dice), 1 / count) for _ in range(count)]
    assert_agrees(turns, games, lambda variance: 4 * math.sqrt(variance / count) + 2 / count)


@pytest.mark.parametrize("pace", ["ground", "sprint"])
@pytest.mark.parametrize("runner", [MECH, TANK, TANK | {"move": '10"v'}])
def test_a_short_chase_agrees_with_every_throw(runner, pace):
    runner, at = runner | {"structure": 6, "hits": [5]}, (10, 19)
    enemies = [enemy((10, 25), "2/2/2", 8)]
    games = every_throw(lambda dice: play(runner, at, enemies, pace, dice))
    assert_agrees(escape(chase(runner, at, enemies), "A").paces[pace], games, lambda _: 1e-11)


@pytest.mark.parametrize("runner", [MECH | {"abilities": ["CASE"]}, TANK, MECH | DISARMED, TANK | DISARMED])
def test_four_pursuers_agree_with_thrown_dice(runner):
    at = (10, 33)
    enemies = [
        enemy((10, 42), "1/1/0"),
        enemy((2, 60), move=8),
        enemy((18, 80), move=4),
        enemy((5, 90), "2/1/0"),
    ]
    found = escape(chase(runner, at, enemies), "A")
    for pace in ("ground", "sprint"):
        assert_simulates(found.paces[pace], lambda dice, pace=pace: play(runner, at, enemies, pace, dice))


def test_damage_changes_the_route_as_a_new_ruling_would():
    woods = [(column, row) for column in range(3, 8) for row in (11, 12, 14, 15)]
    field = {"map": {"columns": 9, "rows": 18, "terrain": {"woods": woods, "lava": [(5, 8), (4, 8)]}}}
    at, enemies = (5, 6), [enemy((5, 1), move=4), enemy((9, 1), "1/0/0")]

    @cache
    def advance(start, move, heat, pace):
        scenario = chase(MECH | {"move": move, "heat": heat}, start, enemies, field)
        moves = rule(scenario, ["A"])[0].routes[pace].moves
        return moves[0].end, 2 * len(moves[0].path) - 2, len(moves) == 1

    def game(dice):
        return play(MECH, at, enemies, "ground", dice, advance, lambda a, b: 2 * hexes.distance(a, b), woods)

    assert_simulates(escape(chase(MECH, at, enemies, field), "A").paces["ground"], game)


@pytest.mark.parametrize("field", [OPEN_MAP, OPEN_TABLE])
@pytest.mark.parametrize("state", [{}, {"heat": 2}, {"heat": 4}, {"move": '4"/8"j'}, {"move": '0"/6"j'}])
def test_unpursued_it_leaves_when_the_ruling_says(field, state):
    scenario = chase(MECH | state, (5, 9), field=field)
    found = escape(scenario, "A")
    for pace, route in rule(scenario)[0].routes.items():
        escaped = found.paces[pace] and [fates.escaped for fates in found.paces[pace]]
        assert escaped == (route and [0] * (route.turns - 1) + [1])


def test_a_jump_is_harder_to_hit_and_spoils_its_own_aim():
    runner = {"type": "BA", "move": '6"j', "armor": 1, "structure": 1, "damage": "1/1/1", "hits": [1]}
    water = {"map": {"columns": 1, "rows": 9, "terrain": {"water": ["0105", "0108"]}}}
    found = escape(chase(runner, "0103", [enemy("0101", move=0)], water), "A")
    # Medium range 2, stood still -1, TMM 1, jumped 1 and battle armor 1: the pursuer needs 8.
    assert found.paces["ground"] is found.paces["sprint"] is None
    assert [fates.escaped for fates in found.paces["jump"]] == pytest.approx([0, 21 / 36])
    mech = escape(chase(MECH | {"move": '2"/6"j'}, "0103", [enemy("0101", skill=12)], water), "A")
    # Short range, jumped 2 and the pursuer's TMM 1: it needs 7.
    assert mech.paces["jump"][0].damage_dealt == pytest.approx(2 * 21 / 36)


def test_losing_its_jump_can_cut_it_off():
    lava = {"map": {"columns": 1, "rows": 12, "terrain": {"lava": ["0110", "0111"]}}}
    turns = escape(chase(MECH | {"move": '6"j'}, "0103", [enemy("0101")], lava), "A").paces["jump"]
    assert 0 < turns[0].cut_off < turns[-1].cut_off < 1
    assert sum(turns[-1][:4]) == pytest.approx(1)
    assert all(a <= b + 1e-12 for one, two in pairwise(turns) for a, b in zip(one[:4], two[:4], strict=True))


def test_the_lava_that_it_stands_in_takes_its_toll():
    lava = {"map": {"columns": 1, "rows": 6, "terrain": {"lava": ["0102", "0103", "0104"]}}}
    scenario = chase(MECH | {"hits": [11]}, "0103", [enemy("0101", "0/0/0")], lava)
    assert escape(scenario, "A").paces["ground"][-1].destroyed == 1


def test_lava_on_the_way_off_the_map_calls_for_its_critical_roll():
    lava = {"map": {"columns": 1, "rows": 3, "terrain": {"lava": ["0101", "0102"]}}}
    (turn,) = escape(chase(MECH, "0101", field=lava), "A").paces["ground"]
    assert (turn.escaped, turn.destroyed) == pytest.approx((34 / 36, 2 / 36))


@pytest.mark.parametrize(("kind", "stranded"), [("deep-water", True), ("rough", False)])
def test_losing_its_armor_closes_deep_water(kind, stranded):
    runner = {"move": '4"', "armor": 1, "structure": 9, "damage": "0/1/0", "hits": ["weapon"] * 2}
    river = {"map": {"columns": 1, "rows": 8, "terrain": {kind: ["0107"]}}}
    first = escape(chase(runner, "0102", [enemy("0101")], river), "A").paces["ground"][0]
    # The pursuer needs 4. Only a natural 12 can do more than strip the armor.
    assert first.cut_off + first.destroyed == pytest.approx(33 / 36 if stranded else 2 / 36 / 36)


def test_a_unit_that_is_cut_off_has_no_pace():
    lava = {"map": {"columns": 1, "rows": 6, "terrain": {"lava": ["0104"]}}}
    found = escape(chase(MECH, "0102", field=lava), "A")
    assert dict(found.paces) == {"ground": None, "sprint": None, "jump": None}
    assert "cut off" in str(found)


def test_pursuers_are_those_that_fight_unless_named():
    others = [
        enemy((3, 2)),
        enemy((4, 2), hits=[6]),
        enemy((5, 2), hits=[8]),
        enemy((6, 2), type="AF", move="5a"),
        enemy(None),
        enemy((7, 2), side="D"),
    ]
    scenario = chase(MECH, (5, 9), others, OPEN_MAP)
    assert escape(scenario, "A").pursuers == ("P1",)
    assert escape(scenario, "A", ["p2", "P2"]).pursuers == ("P2",)
    assert escape(scenario, "A", []).paces["ground"][-1].escaped == 1
    for name in ("P3", "P4", "P5", "P6", "A"):
        with pytest.raises(InputError, match=f"{name} cannot pursue"):
            escape(scenario, "A", [name])


def test_a_pursuer_that_is_shut_down_loses_one_turn():
    turns = escape(chase(MECH, (5, 3), [enemy((5, 1), "5/5/5", heat=4)], OPEN_MAP), "A").paces["ground"]
    # In the second turn it has moved 6 of 20 inches, and needs 7.
    assert [fates.destroyed for fates in turns[:2]] == pytest.approx([0, 21 / 36])


@pytest.mark.parametrize(
    ("runner", "cause"),
    [
        ({"hits": []}, "is fighting"),
        ({"exempt": True}, "is fighting"),
        ({"hits": [12]}, "is destroyed"),
        ({"hits": ["mp"] * 3}, "is immobilized"),
        ({"at": (5, 20)}, "withdrawn"),
        ({"at": None}, "no place"),
        ({"type": "AF", "move": "5a"}, "aerospace"),
    ],
)
def test_only_a_withdrawing_unit_has_escape_odds(runner, cause):
    with pytest.raises(InputError, match=cause):
        escape(chase(MECH | runner, (5, 9), field=OPEN_MAP), "A")


def test_limits():
    turns = escape(chase(MECH | {"move": 2}, (10, 119)), "A").paces["ground"]
    assert (len(turns), turns[-1].under_way) == (MOST_TURNS, 1)
    with pytest.raises(InputError, match=f"limit of {MOST_PURSUERS} pursuers"):
        crowd = chase(MECH, (5, 9), [enemy((5, 1))] * (MOST_PURSUERS + 1), OPEN_MAP)
        escape(crowd, "A", [unit.name for unit in crowd.units[1:]])


def test_odds_say_so_where_they_stop_short_of_the_end():
    found = escape(chase(MECH | {"move": 2}, (10, 119)), "A")
    assert str(found) == "Within 50 turns, A escapes 0% at ground pace and 100% at sprint pace."


def test_a_chase_of_hundreds_of_turns_is_refused_before_they_are_planned():
    far = chase(MECH, (10, 900), [enemy((10, 915))], {"table": {"width": 20, "depth": 1000}})
    with pytest.raises(InputError, match="too far from home for odds of escape"):
        escape(far, "A")


def survives(scenario, pace="ground", **how):
    return escape(scenario, "A", **how).paces[pace][-1].escaped


def across(on_map, kind, row, level=None):
    """A strip of terrain from side to side, on a map 9 by 20 or on a table of the same size."""
    if on_map:
        strip = [(column, row) for column in range(1, 10)]
        return {
            "map": OPEN_MAP["map"] | {"terrain": {kind: strip}, "levels": {level: strip} if level else {}}
        }
    area = {"kind": kind, "rect": [0, 40 - 2 * row, 18, 42 - 2 * row], "level": level}
    return {"table": {"width": 18, "depth": 40, "terrain": [area]}}


def in_row(on_map, row):
    return (5, row) if on_map else (9, 41 - 2 * row)


@pytest.mark.parametrize("on_map", [True, False])
def test_a_ridge_that_it_cannot_cross_or_see_over_stops_a_pursuer(on_map):
    def behind(field, **card):
        return survives(chase(MECH, in_row(on_map, 8), [enemy(in_row(on_map, 2), "3/3/3", **card)], field))

    ridge = across(on_map, "rough", 4, level=3)
    assert behind(across(on_map, "clear", 4)) < behind(ridge, move='8"j') < 0.8
    assert behind(ridge) == 1


@pytest.mark.parametrize("on_map", [True, False])
def test_a_pursuer_that_a_river_stops_fires_from_the_bank(on_map):
    tank = enemy(in_row(on_map, 1), "5/5/5", move='20"t', type="CV")
    turns = escape(chase(MECH, in_row(on_map, 12), [tank], across(on_map, "water", 6)), "A").paces["ground"]
    # From the bank the range is Medium, so it needs 7. Over open ground it would need 5.
    assert turns[0].destroyed == pytest.approx(21 / 36)


@pytest.mark.parametrize("on_map", [True, False])
@pytest.mark.parametrize(
    ("kind", "level", "needs"), [("clear", None, 6), ("woods", None, 7), ("clear", 1, 7)]
)
def test_woods_and_cover_count_in_each_shot(on_map, kind, level, needs):
    turret = enemy(in_row(on_map, 2), "5/5/5", move=0)
    scenario = chase(MECH, in_row(on_map, 9), [turret], across(on_map, kind, 8, level))
    first = escape(scenario, "A", moved={"A": "ground"}).paces["ground"][0]
    assert first.destroyed == pytest.approx(sum(p for total, p in TOTALS.items() if total >= needs))


def test_a_pursuer_goes_around_a_wall_for_its_shot():
    wall = {"kind": "building", "height": 5, "rect": [0, 44, 14, 46]}
    field = {"table": {"width": 20, "depth": 60, "terrain": [wall]}}
    turns = escape(chase(MECH, (5, 40), [enemy((5, 48), "5/5/5")], field), "A").paces["ground"]
    assert turns[0].destroyed == 0 < turns[2].destroyed


def test_a_pursuer_with_no_short_range_weapons_keeps_its_distance():
    boat = enemy((10, 40), "0/5/5", move=20)
    assert escape(chase(MECH, (10, 30), [boat]), "A").paces["ground"][0].destroyed >= 21 / 36


@pytest.mark.parametrize("pace", ["ground", "sprint", "jump"])
@pytest.mark.parametrize("on_map", [True, False])
def test_making_the_planned_move_does_not_change_the_odds(on_map, pace):
    runner, field = MECH | {"move": '6"/8"j'}, across(on_map, "woods", 12)
    enemies = [enemy(in_row(on_map, 3), "2/2/1")]
    before = chase(runner, in_row(on_map, 9), enemies, field)
    move = rule(before, ["A"])[0].routes[pace].moves[0]
    after = chase(runner, move.end, enemies, field)
    assert survives(after, pace, moved={"A": move.mode}) == pytest.approx(survives(before, pace))
    assert survives(after, pace) > survives(before, pace)


def test_what_has_happened_this_turn_counts():
    scenario = chase(MECH, (10, 7), [enemy((10, 17), "5/5/5")])
    moved = {"A": "ground"}
    # Closing in gives it Short range and 5 to hit. Having stood still it is at Medium, and needs 6.
    assert survives(scenario, moved=moved) == pytest.approx(6 / 36)
    assert survives(scenario, moved=moved | {"P1": "stood"}) == pytest.approx(10 / 36)
    assert survives(scenario, moved=moved, attacked=["P1"]) == 1
    assert survives(scenario, moved=moved, attacked=["P1"], marked=[5]) == 0
    slowed = escape(scenario, "A", moved=moved, attacked=["P1"], marked=["mp"]).paces["ground"]
    assert [fates.escaped for fates in slowed[:2]] == [0, 0]


def test_the_likely_pursuers_are_the_nearest_and_those_with_no_nearer_target():
    line = [enemy((2 + 3 * number, 50 + number)) for number in range(6)]
    assert escape(chase(MECH, (2, 40), line), "A").pursuers == ("P1", "P2", "P3")
    found = escape(chase(MECH, (2, 40), [*line, enemy((10, 45), side="D"), enemy(None)]), "A")
    assert found.pursuers == ("P1",)
    assert [reason.code for reason in found.model[:2]] == ["pursuers", "unplaced"]
    unarmed_first = [enemy((2, 45), "0/0/0"), *line, enemy((10, 45), side="D")]
    assert escape(chase(MECH, (2, 40), unarmed_first), "A").pursuers == ("P2",)


def test_there_is_no_figure_while_no_enemy_is_placed():
    with pytest.raises(InputError, match="none of its enemies has a place"):
        escape(chase(MECH, (10, 30), [enemy(None)]), "A")
    assert escape(chase(MECH, (10, 30)), "A").unopposed


def test_leaving_out_freak_outcomes_changes_nothing_that_shows(monkeypatch):
    runner = TANK | {"move": '14"h', "armor": 8, "structure": 6, "hits": [], "ordered_home": True}
    scenario = chase(runner, (10, 40), [enemy((10, 50), "2/2/1", 10)] * 3)
    quick = escape(scenario, "A").paces["ground"][-1]
    monkeypatch.setattr("rearguard.alphastrike.odds.getaway.NEGLIGIBLE", 0)
    monkeypatch.setattr("rearguard.alphastrike.odds.getaway.LEFT_OUT", 0)
    full = escape(scenario, "A").paces["ground"][-1]
    assert quick != full
    assert quick == pytest.approx(full, abs=1e-4)


def test_too_much_work_is_refused_within_the_first_volley(monkeypatch):
    fired = []
    fire = Distribution._fire
    monkeypatch.setattr(Distribution, "_fire", lambda *shot: fired.append(1) or fire(*shot))
    giant = {"move": '20"h/12"j', "armor": 1000, "structure": 1000, "damage": "4/4/4", "abilities": ["CASE"]}
    runner = TANK | giant | {"hits": [], "ordered_home": True}
    scenario = chase(runner, (10, 80), [enemy((10, 85), "2/2/2", 10)] * 100)
    with pytest.raises(InputError, match="too many ways"):
        escape(scenario, "A", [unit.name for unit in scenario.units[1:]])
    assert len(fired) < len(scenario.units)
