import pytest
from campaign.forces import duel, event, mech, melee, played, roster

from rearguard.alphastrike import Scenario
from rearguard.campaign import Battle
from rearguard.errors import InputError, Stale

WOODS = {"kind": "woods", "circle": [10, 10, 3]}
LAVA = {"kind": "lava", "rect": [1, 1, 4, 4]}
MAP = {"columns": 5, "rows": 5}


def test_a_battle_can_be_built_from_nothing():
    battle = played(
        Scenario(),
        event("set-title", title="The ford"),
        event("add-units", units=[mech("Locust"), mech("Locust"), mech("Dragon", "Kurita")]),
        event("set-side", side="Davion", home="s"),
        event("set-battlefield", table={"width": 48, "depth": 36}),
        event("add-terrain", area=WOODS),
        event("move-terrain", area=WOODS, by=[2, -1]),
        event("place-unit", "Locust 2", at=[3, 4], facing="NE"),
        event("change-unit", "Locust", changes={"Name": "Scout", "Armour": 2, "pv": None}),
        event("set-side", side="Davion", rename="AFFS"),
        event("remove-unit", "Dragon"),
        event("remove-side", side="Kurita"),
        event("set-options", options={"forced withdrawal": "off"}),
    )
    assert battle.scenario == Scenario.read(
        {
            "title": "The ford",
            "options": {"forced_withdrawal": False},
            "table": {"width": 48, "depth": 36, "terrain": [{"kind": "woods", "circle": [12, 9, 3]}]},
            "sides": {"AFFS": {"home": "south"}},
            "units": [
                mech("Scout", "AFFS", armor=2, pv=None),
                mech("Locust 2", "AFFS", at=[3, 4], facing=45),
            ],
        }
    )
    assert all(line.text.endswith(".") for line in battle.log())


def test_an_edit_finds_its_terrain_after_an_earlier_piece_is_undone():
    adds = event("add-terrain", area=LAVA), event("add-terrain", area=WOODS)
    battle = played(duel(), *adds, event("change-terrain", area=WOODS, to=WOODS | {"kind": "rough"}))
    assert [area.kind for area in battle.undo(1).scenario.table.terrain] == ["rough"]
    assert [area.kind for area in battle.play(event("remove-terrain", area=LAVA)).scenario.table.terrain] == [
        "rough"
    ]
    with pytest.raises(InputError, match="not on the table"):
        battle.undo(2)


def test_painting_replaces_what_was_there():
    board = MAP | {"terrain": {"water": ["0101", "0102"]}, "depths": {3: ["0101"]}, "levels": {1: ["0101"]}}
    battle = played(roster(map=board), event("paint-hexes", hexes=["0101", "0303"], terrain="Woods"))
    assert battle.scenario.map.terrain == {"water": ((1, 2),), "woods": ((1, 1), (3, 3))}
    assert (battle.scenario.map.depths, battle.scenario.map.levels) == ({}, {1: ((1, 1),)})
    battle = battle.play(event("paint-hexes", hexes=["0101", "0102", "0303"], terrain="clear", level=0))
    assert battle.scenario.map.written() == MAP


def test_a_hexside_is_the_same_from_either_hex():
    creek = event("paint-hexside", between=["0101", "0102"], terrain="creek")
    battle = played(melee(), creek, creek)
    assert battle.scenario.map.hexsides == {"creek": (((1, 1), (1, 2)),)}
    gone = event("paint-hexside", between=["0102", "0101"], terrain="creek", present=False)
    assert battle.play(gone).scenario == melee()


def test_a_new_battlefield_lifts_the_units_that_no_longer_fit():
    def places(**field):
        return [unit.at for unit in played(duel(), event("set-battlefield", **field)).scenario.units]

    assert places(table={"width": 30, "depth": 30}) == [(24, 12), None]
    assert places(map={"columns": 40, "rows": 40}) == places() == [None, None]


def test_the_losers_and_the_allies_follow_a_change_of_name():
    scenario = melee(retreat=["IR 3"], options={"allies": ["Austria", "Russia"]})
    renames = (
        event("change-unit", "IR 3", changes={"name": "IR 9"}),
        event("set-side", side="Austria", rename="K"),
    )
    battle = played(scenario, *renames)
    assert (battle.scenario.retreat, battle.scenario.options.allies) == (("IR 9",), (("K", "Russia"),))
    assert battle.play(event("remove-unit", "IR 9")).scenario.retreat == ()
    assert battle.play(event("set-retreat", units=["57E"])).scenario.retreat == ("57e",)


@pytest.mark.parametrize(
    ("scenario", "edit", "cause"),
    [
        (duel(), event("place-unit", "Dragon", at=[99, 1]), "off the table"),
        (duel(), event("change-unit", "Dragon", changes={"name": "Thunderbolt"}), "already a unit"),
        (duel(), event("change-unit", "Dragon", changes={"skil": 3}), "Did you mean 'skill'"),
        (duel(), event("add-units", units=[{"name": "A"}]), r"units\[1\].move"),
        (duel(), event("add-terrain", area=WOODS | {"kind": "wood"}), "Did you mean 'woods'"),
        (duel(), event("remove-side", side="Kurita"), "still has units"),
        (duel(), event("set-side", side="Kurita", rename="Davion"), "already a side"),
        (duel(), event("set-side", side="Kurita", home=[]), "needs a side with a home edge"),
        (duel(), event("paint-hexes", hexes="0101", terrain="woods"), "no hex map"),
        (duel(), event("set-options", options={"weak_zoc": True}), "Unknown key"),
        (melee(), event("paint-hexes", hexes="0101", terrain="lava"), "not among this game's terrain"),
        (melee(), event("paint-hexside", between=["0101", "0303"], terrain="creek"), "do not touch"),
        (melee(), event("set-battlefield", map={"columns": 2, "rows": 2}), "off the map"),
        (melee(), event("place-unit", "IR 3"), "missing"),
        (melee(), event("damage", "IR 3", points=1), "no 'damage' under"),
    ],
)
def test_an_edit_that_leaves_an_impossible_position_is_refused(scenario, edit, cause):
    with pytest.raises(InputError, match=cause):
        Battle.begin(scenario).play(edit)


def test_a_roster_with_no_homes_still_has_its_sides():
    scenario = Scenario.read({"units": [mech("A"), mech("B", "Kurita")]})
    assert list(Battle.begin(scenario).scenario.sides) == ["Davion", "Kurita"]


def test_a_side_with_units_keeps_its_home_against_a_newcomers():
    sides = {"davion": {"home": "east"}, "KURITA": {"home": "west", "break_at": 40}, "Unused": {}}
    joining = event("add-units", units=[mech("B", "davion"), mech("C", "KURITA")], sides=sides)
    scenario = played(roster(mech("A")), joining).scenario
    assert [unit.side for unit in scenario.units] == ["Davion", "Davion", "Kurita"]
    assert scenario.written()["sides"] == {
        "Davion": {"home": ["south"]},
        "Kurita": {"home": ["west"], "break_at": 40},
    }


def test_a_tap_on_a_side_that_was_renamed_elsewhere_makes_no_ghost():
    battle = played(duel(), event("set-side", side="Davion", rename="AFFS"))
    with pytest.raises(Stale, match="no side called 'Davion'"):
        battle.play(event("set-side", side="Davion", rename="Davion", home="west"))
    with pytest.raises(InputError, match="already a side called 'Kurita'"):
        battle.play(event("set-side", side="AFFS", rename="kurita"))


def test_a_new_size_keeps_the_terrain_that_fits():
    smaller = event("set-battlefield", table={"width": 6, "depth": 6}, keep_terrain=True)
    table = played(roster(table={"width": 48, "depth": 36, "terrain": [WOODS, LAVA]}), smaller).scenario.table
    assert [area.kind for area in table.terrain] == ["lava"]
    board = MAP | {"terrain": {"woods": ["0101", "0505"], "lava": ["0504"]}, "levels": {1: ["0202", "0405"]}}
    battle = played(roster(map=board), event("set-battlefield", map=MAP | {"rows": 3}, keep_terrain=True))
    assert (battle.scenario.map.terrain, battle.scenario.map.levels) == ({"woods": ((1, 1),)}, {1: ((2, 2),)})
    with pytest.raises(InputError, match="another kind"):
        battle.play(smaller)
