"""Units and sides stay themselves through renames, replacements and corrections."""

import random

import pytest
from campaign.forces import END, event, mech, played, roster
from campaign.test_campaign import ENEMY, after

from rearguard.campaign import Battle, Campaign, ending, merge, next_battle, record, remove, repair
from rearguard.campaign.under_way import refit_for
from rearguard.errors import InputError


def recorded(campaign, battle, **keys):
    return campaign.after(record(campaign, ending(battle), **{"dice": lambda: 6} | keys))


def fought(campaign, *events, **keys):
    return recorded(campaign, played(next_battle(campaign).scenario, *events), **keys)


def renamed(unit, name):
    return event("change-unit", unit, changes={"name": name})


def listed(campaign):
    return [(one.unit.name, one.side, one.fate, one.battles) for one in campaign.veterans.values()]


RENAMES = event("set-side", side="Davion", rename="Suns"), renamed("A", "Ace")


@pytest.mark.parametrize("source", ["next", "next, downloaded", "plain"])
def test_a_renamed_side_keeps_its_units_its_purse_and_its_score(source):
    first = after(mech("A", hits=[1]), mech("Dead", hits=[13]), ENEMY, purse=100, salvage={"Dead": 2})
    first = first.after(repair(first, ["A"]))
    battle = played(roster(mech("A"), ENEMY) if source == "plain" else next_battle(first).scenario, *RENAMES)
    second = recorded(first, battle.scenario if "downloaded" in source else battle)
    assert listed(second) == [
        ("Ace", "Suns", "ready", 2),
        ("Dead", "Suns", "destroyed", 1),
        ("Dragon", "Kurita", "ready", 2),
    ]
    assert second.ledger.purses == {"Suns": 40, "Kurita": 100}
    assert {side: total.drawn for side, total in second.score.items()} == {"Suns": 2, "Kurita": 2}
    third = after(mech("Ace"), ENEMY, campaign=second)
    assert (third.sides, third.ledger.purses["Suns"]) == (["Suns", "Kurita"], 40)
    assert list(next_battle(second, onto=roster(mech("Ace"))).scenario.sides) == ["Suns", "Kurita"]


def test_two_sides_and_two_units_can_swap_names():
    first = after(mech("A", hits=[1]), mech("B", "Kurita"), purse=100)
    first = first.after(repair(first, ["A"]))
    swaps = [("Davion", "X"), ("Kurita", "Davion"), ("X", "Kurita")]
    sides = [event("set-side", side=old, rename=new) for old, new in swaps]
    second = fought(first, *sides, renamed("A", "X"), renamed("B", "A"), renamed("X", "B"))
    assert listed(second) == [("B", "Kurita", "ready", 2), ("A", "Davion", "ready", 2)]
    assert second.ledger.purses == {"Kurita": 40, "Davion": 100}


def test_a_side_cannot_take_the_name_of_one_that_sits_the_battle_out():
    first = after(mech("A"), ENEMY)
    events = event("remove-unit", "Dragon"), event("remove-side", side="Kurita")
    with pytest.raises(InputError, match="another side of that name"):
        fought(first, *events, event("set-side", side="Davion", rename="Kurita"))


def test_a_unit_can_change_sides():
    second = fought(after(mech("A"), mech("B"), ENEMY), event("change-unit", "B", changes={"side": "Kurita"}))
    assert [(one.side, one.battles) for one in second.veterans.values()] == [
        ("Davion", 2),
        ("Kurita", 2),
        ("Kurita", 2),
    ]


@pytest.mark.parametrize("source", ["next", "next, downloaded", "plain"])
@pytest.mark.parametrize("salvage", [2, 12])
def test_a_replacement_that_is_destroyed_in_the_same_way_is_another_unit(source, salvage):
    first = after(mech("A", hits=[13]), ENEMY, salvage={"A": salvage})
    start = roster(ENEMY) if source == "plain" else next_battle(first).scenario
    battle = played(start, event("add-units", units=[mech("A")]), event("damage", "A", points=13), END)
    second = recorded(first, battle.scenario if "downloaded" in source else battle)
    assert [(one.unit.name, one.battles) for one in second.veterans.values()] == [
        ("A", 1),
        ("Dragon", 2),
        ("A", 1),
    ]
    assert second.veterans[1] == first.veterans[1]
    assert (second.reports[-1].victory.winner, second.score["Kurita"].kill_points) == ("Kurita", 60)


def test_a_salvaged_wreck_and_its_namesake_both_fight_on():
    second = after(mech("A"), ENEMY, campaign=after(mech("A", hits=[13]), ENEMY))
    assert [one.fate for one in second.namesakes("A")] == ["destroyed", "ready"]
    with pytest.raises(InputError, match=r"unit 1 \(Davion, destroyed\) or unit 3 .* its number"):
        remove(second, ["A"])
    mended = second.after(repair(second, ["A"]))
    assert [unit.name for unit in next_battle(mended).scenario.units] == ["A", "Dragon", "A 2"]
    assert [one.battles for one in fought(mended).veterans.values()] == [2, 3, 2]


def test_the_players_own_ids_come_before_names():
    first = after(mech("A", id="one", hits=[1]), mech("B"), mech("C", id="three"))
    second = after(mech("Ace", id="one", hits=[2]), mech("B", id="two"), mech("C", id="four"), campaign=first)
    assert [(one.unit.name, one.scenario_id, one.battles) for one in second.veterans.values()] == [
        ("Ace", "one", 2),
        ("B", "two", 2),
        ("C", "three", 1),
        ("C", "four", 1),
    ]


def test_a_pilot_stays_with_the_unit_until_the_players_change_that():
    def pilots(campaign):
        return [one.unit.pilot for one in campaign.veterans.values()]

    first = after(mech("A", pilot="Ann", hits=[1]), mech("B", pilot="Bo"), mech("C", pilot="Cy"))
    second = after(mech("A"), mech("B", pilot="Bea"), mech("C"), campaign=first.after(repair(first, ["A"])))
    assert pilots(second) == ["Ann", "Bea", "Cy"]
    third = fought(second, renamed("A", "Ace"), event("change-unit", "C", changes={"pilot": None}))
    assert pilots(third) == ["Ann", "Bea", None]


def test_a_merge_keeps_one_name_and_the_later_damage():
    second = after(mech("Aec", hits=[3]), ENEMY, campaign=after(mech("Ace", pilot="Ann", hits=[1]), ENEMY))
    under_way = next_battle(second, "Davion").scenario
    merged = second.after(merge(second, "Aec", "Ace"))
    assert listed(merged) == [("Ace", "Davion", "damaged", 2), ("Dragon", "Kurita", "ready", 2)]
    assert (merged.veteran("Ace").unit.hits, merged.veteran("Ace").unit.pilot) == ((3,), "Ann")
    later = recorded(merged, played(under_way, event("remove-unit", "Ace")))
    assert [(one.number, one.battles) for one in later.veterans.values()] == [(1, 3), (2, 2)]
    for into, cause in (("Aec", "with itself"), ("Dragon", "both fought in battle 2")):
        with pytest.raises(InputError, match=cause):
            merge(second, "Aec", into)


def test_a_removed_unit_stays_away_and_its_number_is_not_used_again():
    first = after(mech("A"), mech("B"))
    without = first.after(remove(first, ["b"]))
    assert [unit.name for unit in next_battle(without).scenario.units] == ["A"]
    assert list(after(mech("C"), campaign=without).veterans) == [1, 3]


@pytest.mark.parametrize("old", [[2], [2, "weapon"], ["weapon", 2], [1, 1]])
@pytest.mark.parametrize("new", [[], [3], ["mp"], [3, "mp"]])
def test_a_late_repair_takes_off_the_old_damage_and_leaves_the_new(old, new):
    def hit(one):
        return event("damage", "A", points=one) if isinstance(one, int) else event("critical", "A", hit=one)

    first = after(mech("A", hits=old), ENEMY)
    battle = played(next_battle(first).scenario, *map(hit, new), END, renamed("A", "Ace"))
    assert refit_for(first, battle) is None
    mended = first.after(repair(first, ["A"]))
    repaired = battle.play(refit_for(mended, battle))
    assert list(repaired.sheet("Ace").unit.hits) == new
    assert refit_for(mended, repaired) is None
    assert repaired.play(refit_for(first, repaired)).sheet("Ace").now == battle.sheet("Ace").now
    assert Battle.read(repaired.written()).state == repaired.state


def test_a_wreck_that_is_repaired_late_joins_its_side_and_a_benched_unit_stays_out():
    first = after(mech("Wreck", hits=[13]), mech("A"), mech("Benched", hits=[1]), ENEMY)
    battle = played(next_battle(first).scenario, event("remove-unit", "Benched"), *RENAMES)
    joined = battle.play(refit_for(first.after(repair(first, None)), battle))
    assert {unit.name: unit.side for unit in joined.scenario.units} == {
        "Ace": "Suns",
        "Dragon": "Kurita",
        "Wreck": "Suns",
    }
    assert "Wreck" not in joined.play(refit_for(first, joined)).sheets
    hit = joined.play(event("damage", "Wreck", points=1))
    assert hit.play(refit_for(first, hit)).sheet("Wreck").marked == (1,)


@pytest.mark.parametrize("seed", range(12))
def test_random_campaigns_keep_each_unit_apart(seed):
    """Each unit has a weight of its own, which the campaign never looks at, and so tells who it really is."""
    chance, names, side_names = random.Random(seed), "ABCDE", ["Davion", "Kurita", "Liao", "Marik"]
    campaign, battles, weights = Campaign(), {}, iter(range(1, 1000))
    for _ in range(6):
        battle = Battle.begin(next_battle(campaign).scenario if campaign.steps else roster())
        for side in battle.scenario.sides:
            recruit = mech(chance.choice(names), side, tons=next(weights))
            battle = battle.play(event("add-units", units=[recruit]))
        for name in list(battle.sheets):
            if chance.random() < 0.4:
                battle = battle.play(event("damage", name, points=13))
            if (new := chance.choice(names)) not in battle.sheets:
                battle = battle.play(renamed(name, new))
        if (new := chance.choice(side_names)) not in battle.scenario.sides:
            battle = battle.play(event("set-side", side=chance.choice([*battle.scenario.sides]), rename=new))
        for unit in battle.scenario.units:
            battles[unit.tons] = battles.get(unit.tons, 0) + 1
        battle = battle.play(event("end-turn", overrule=True))
        campaign = recorded(
            campaign,
            chance.choice([battle, battle.scenario]),
            purse=10_000,
            dice=lambda: chance.randint(1, 3),
        )
        for veteran in list(campaign.veterans.values()):
            if veteran.needs_repair and chance.random() < 0.5:
                campaign = campaign.after(repair(campaign, [veteran.id]))
        assert [(one.unit.tons, one.battles) for one in campaign.veterans.values()] == list(battles.items())
        assert set(campaign.sides) == set(campaign.ledger.purses) == set(battle.scenario.sides)
