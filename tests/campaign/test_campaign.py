import pytest
from campaign.forces import END, event, mech, melee, played, roster, tank

from rearguard.campaign import (
    PROFILES,
    AlreadyRecorded,
    Battle,
    Campaign,
    Profile,
    ending,
    fund,
    next_battle,
    record,
    repair,
)
from rearguard.errors import InputError

STUCK = tank("Stuck", hits=["motive-immobile"])
ENEMY = mech("Dragon", "Kurita")


def fates(battle, held_by=None):
    return {result.unit.name: result.fate for result in ending(battle, held_by).results}


def after(*units, campaign=None, held_by=None, **keys):
    campaign = campaign or Campaign()
    scenario = roster(*units, title=f"Fight {campaign.steps}")
    return campaign.after(record(campaign, ending(scenario, held_by), **{"dice": lambda: 6} | keys))


def test_every_unit_has_its_fate():
    units = [
        mech("Fresh", heat=3),
        mech("Dented", hits=[1]),
        mech("Going", hits=[10]),
        mech("Dead", hits=[13]),
    ]
    stubborn, dazed = mech("Stubborn", hits=[10], exempt=True), tank("Dazed", hits=["crew-stunned"])
    assert fates(roster(*units, STUCK, stubborn, dazed)) == {
        "Fresh": "ready",
        "Dented": "damaged",
        "Going": "withdrawn",
        "Dead": "destroyed",
        "Stuck": "recovered",
        "Stubborn": "damaged",
        "Dazed": "ready",
    }


@pytest.mark.parametrize(
    ("held_by", "fate"), [("davion", "recovered"), ("Kurita", "abandoned"), ("Nobody", "abandoned")]
)
def test_the_immobilized_and_the_cut_off_depend_on_who_holds_the_field(held_by, fate):
    board = {"columns": 1, "rows": 3, "terrain": {"impassable": ["0102"]}}
    found = fates(roster(STUCK, mech("Trapped", at="0101", hits=[10]), ENEMY, map=board), held_by)
    assert (found["Stuck"], found["Trapped"]) == (fate, fate)


def test_the_field_goes_to_the_last_side_fighting():
    assert ending(roster(STUCK, ENEMY)).victory.held_by == "Kurita"
    contested = ending(roster(STUCK, mech("A"), ENEMY))
    assert contested.victory.held_by is None
    assert "Nobody recovers Stuck" in contested.notes[0]
    with pytest.raises(InputError, match="Did you mean 'Kurita'"):
        ending(roster(ENEMY), "Kurtia")


def test_the_two_kinds_of_victory_can_disagree():
    battle = played(
        roster(
            mech("Going", hits=[10], pv=50),
            STUCK | {"pv": 7},
            mech("Dead", "Kurita", hits=[13], pv=20),
            ENEMY,
        ),
        event("bail-out", "Stuck"),
    )
    end = ending(battle)
    assert [tuple(score.written().values()) for score in end.victory.scores] == [
        ("Davion", 0, 1, 20, 20),
        ("Kurita", 1, 2, 57, 7),
    ]
    assert (end.victory.standard, end.victory.kills, end.salvage) == ("Kurita", "Davion", ("Stuck", "Dead"))


def test_hits_still_marked_count_and_a_unit_that_has_left_is_kept():
    events = event("leave", "Gone"), event("damage", "A", points=13), event("damage", "B", points=8)
    battle = played(roster(mech("Gone"), mech("A"), mech("B")), *events)
    assert fates(battle) == {"Gone": "withdrawn", "A": "destroyed", "B": "damaged"}
    assert "Rolls were still due for B" in ending(battle).notes[0]


@pytest.mark.parametrize("scenario", [melee(), roster()])
def test_an_ending_needs_alpha_strike_units(scenario):
    with pytest.raises(InputError):
        ending(scenario)


@pytest.mark.parametrize(
    ("hits", "aces", "hot_spots"),
    [
        ([], 0, 0),
        ([7], 60, 32.5),
        ([8], 120, 130),
        (["weapon"], 120, 130),
        ([10], 180, 195),
        ([13], 300, 325),
    ],
)
def test_repairs_are_priced_by_the_profile(hits, aces, hot_spots):
    def costs(name):
        units = mech("A", hits=hits), tank("B", hits=hits), mech("C", type="IM", hits=hits), mech("Holder")
        return [one.repair_cost for one in after(*units, profile=PROFILES[name]).veterans.values()][:3]

    assert costs("aces") == [aces, aces / 2, aces / 2]
    assert costs("hot-spots") == [hot_spots] * 3


@pytest.mark.parametrize("profile", PROFILES.values())
def test_a_bundled_profile_is_valid_data(profile):
    assert Profile.read(profile.written()) == profile


@pytest.mark.parametrize(("kind", "needed"), [("BM", 4), ("CV", 6), ("BA", 8), ("CI", 10)])
def test_a_wreck_is_salvaged_on_its_roll(kind, needed):
    def wreck(total):
        return after(mech("A", type=kind, hits=[13]), salvage={"a": total}).veteran("A")

    assert (wreck(needed).salvaged, wreck(needed - 1).salvaged) == (True, False)
    assert wreck(needed - 1).repair_cost is None


def test_a_wreck_with_no_roll_goes_with_the_field():
    campaign = after(
        mech("A", hits=[13]), mech("B", "Kurita", hits=[13]), ENEMY, profile=PROFILES["hot-spots"]
    )
    assert (campaign.veteran("A").salvaged, campaign.veteran("B").salvaged) == (False, True)


def test_a_repair_is_paid_from_its_own_side_s_purse_or_refused():
    campaign = after(mech("A", hits=[10]), mech("B", hits=[8]), ENEMY, purse=200)
    with pytest.raises(InputError, match="costs 300 support points, and Davion has only 200"):
        repair(campaign, None)
    campaign = campaign.after(repair(campaign, ["a", "A"]))
    assert campaign.ledger.purses == {"Davion": 20, "Kurita": 200}
    assert (campaign.veteran("A").fate, campaign.veteran("A").unit.hits) == ("ready", ())
    campaign = campaign.after(fund(campaign, 100, "davion"))
    assert repair(campaign, ["B"]).ledger.purses["Davion"] == 0
    for points in (-121, float("nan"), float("inf")):
        with pytest.raises(InputError):
            fund(campaign, points, "Davion")


def test_a_card_with_no_size_has_no_price():
    unit = mech("A", hits=[1], size=None)
    assert repair(after(unit), ["A"]).text == "A is repaired."
    with pytest.raises(InputError, match="Give its --cost"):
        repair(after(unit, purse=50), ["A"])
    assert repair(after(unit, purse=50), ["A"], cost=15).ledger.purses == {"Davion": 35}


@pytest.mark.parametrize(
    ("name", "cause"), [("Stuck", "abandoned"), ("Dead", "not salvaged"), ("Dragon", "no repair")]
)
def test_the_lost_and_the_whole_are_not_repaired(name, cause):
    campaign = after(STUCK, mech("Dead", hits=[13]), ENEMY, salvage={"Dead": 2})
    with pytest.raises(InputError, match=cause):
        repair(campaign, [name])


def test_the_next_battle_keeps_unrepaired_damage_and_leaves_out_the_lost():
    hurt = tank("Hurt", hits=[2, "weapon", "crew-stunned"], heat=1)
    campaign = after(mech("Going", hits=[10]), hurt, STUCK, mech("Dead", hits=[13]), ENEMY)
    scenario, notes = next_battle(campaign)
    assert [(unit.name, unit.hits, unit.heat) for unit in scenario.units] == [
        ("Going", (10,), 0),
        ("Hurt", (2, "weapon"), 0),
        ("Dragon", (), 0),
    ]
    assert "Stuck and Dead" in notes[0] and "Going" in notes[1]
    mended = campaign.after(repair(campaign, ["Dead"]))
    assert [unit.name for unit in next_battle(mended, "Davion").scenario.units] == ["Going", "Hurt", "Dead"]


def test_a_new_battlefield_gives_places_and_newcomers_but_revives_nobody():
    campaign = after(mech("A", hits=[2]), mech("Dead", hits=[13]))
    units = mech("A", at=[5, 5]), mech("Dead", at=[9, 9]), ENEMY
    scenario, _ = next_battle(campaign, onto=roster(*units, table={"width": 20, "depth": 20}))
    assert [(unit.name, unit.at, unit.hits) for unit in scenario.units] == [
        ("A", (5, 5), (2,)),
        ("Dragon", None, ()),
    ]
    again, _ = next_battle(after(ENEMY, campaign=campaign), "Kurita", roster(*units, table=scenario.table))
    assert again.units == scenario.units


def test_a_unit_that_sits_a_battle_out_stays_in_the_roster():
    campaign = after(ENEMY, campaign=after(mech("A", hits=[10])))
    assert [(one.unit.name, one.fate) for one in campaign.veterans.values()] == [
        ("A", "withdrawn"),
        ("Dragon", "ready"),
    ]


def test_a_lost_unit_never_comes_back():
    first = after(mech("A", hits=[13]), salvage={"A": 2})
    listed_again = after(mech("A", hits=[13]), campaign=first)
    assert [one.lost for one in listed_again.veterans.values()] == [True]
    step = record(first, ending(roster(mech("A", hits=[10]))))
    assert [one.fate for one in first.after(step).veterans.values()] == ["destroyed", "withdrawn"]
    assert "Taken as new" in step.notes[0]
    assert first.after(step).veteran("A").fate == "withdrawn"


def test_damage_that_vanishes_with_no_repair_is_pointed_out():
    assert (
        "no repair recorded: A"
        in record(after(mech("A", hits=[5])), ending(roster(mech("A", hits=[2])))).notes[0]
    )


def test_one_name_on_two_sides_is_two_units():
    campaign = after(mech("A", "Kurita", hits=[2]), campaign=after(mech("A", hits=[1])))
    with pytest.raises(InputError, match="Name the side"):
        repair(campaign, ["A"])
    assert campaign.veteran("A", "Kurita").armor == 5
    both = next_battle(campaign).scenario
    assert [unit.name for unit in both.units] == ["A", "A (Kurita)"]
    assert [one.number for one in record(campaign, ending(both)).veterans] == [1, 2]


def test_a_wreck_that_is_still_listed_is_not_scored_again():
    first = after(mech("A", hits=[13]), mech("B"), ENEMY)
    second = after(mech("A", hits=[13]), mech("B"), ENEMY, campaign=first)
    assert [[score.kill_points for score in one.victory.scores] for one in second.reports] == [
        [0, 30],
        [0, 0],
    ]
    assert after(mech("A", hits=[13]), campaign=second).reports[-1].victory.scores == ()


@pytest.mark.parametrize(("name", "side"), [("Ace", None), ("ACE", "Davion"), ("ace", "DAVION")])
def test_a_unit_keeps_its_side_and_purse_however_a_later_file_writes_them(name, side):
    first = after(mech("Ace", hits=[1]), ENEMY, purse=100)
    later = roster(mech(name, side, hits=[2]), sides={side: {}} if side else {})
    campaign = first.after(record(first, ending(later)))
    assert [(one.side, one.battles) for one in campaign.veterans.values()] == [("Davion", 2), ("Kurita", 1)]
    assert repair(campaign, ["Ace"]).ledger.purses == {"Davion": 40, "Kurita": 100}
    assert len(next_battle(campaign).scenario.sides) == 2


def test_letter_case_can_still_tell_two_units_apart():
    campaign = after(mech("a"), mech("A", hits=[1]), campaign=after(mech("A", hits=[1])))
    assert [(one.unit.name, one.battles) for one in campaign.veterans.values()] == [("A", 2), ("a", 1)]


def test_the_same_battle_is_known_again():
    units = mech("A", hits=[3]), ENEMY
    battle = Battle.begin(roster(*units), id="abc")
    campaign = Campaign().after(record(Campaign(), ending(battle)))
    for same in (roster(*units[::-1]), played(battle, event("damage", "A", points=1), END)):
        with pytest.raises(AlreadyRecorded, match="as Battle 1"):
            record(campaign, ending(same))
    assert record(campaign, ending(battle), again=True).report.number == 2


def test_a_new_profile_leaves_earlier_prices_alone():
    campaign = after(mech("B", hits=[7]), campaign=after(mech("A", hits=[7])), profile=PROFILES["hot-spots"])
    assert [one.repair_cost for one in campaign.veterans.values()] == [60, 32.5]
