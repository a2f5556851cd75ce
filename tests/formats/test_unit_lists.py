from itertools import product

import pytest
from formats.samples import FAULTS, MUL, member, problems, read, record

import rearguard
from rearguard import formats


def only(content):
    (unit,) = read(content, "a.json").scenario.units
    return unit


@pytest.mark.parametrize("wrap", [lambda r: r, lambda r: [r], lambda r: {"Units": [r], "Crumbs": []}])
def test_a_record_of_the_master_unit_list(wrap):
    assert only(wrap(record())).written() == {
        "name": "Anvil AV-1",
        "size": 3,
        "tons": 65,
        "move": '8"',
        "armor": 7,
        "structure": 6,
        "damage": "3/3/0*",
        "abilities": ["CASEII", "JMPS1", "TUR(4/3/2,IF1)"],
        "pv": 36,
    }


@pytest.mark.parametrize("key", ["BFDamageExtemeMin", "BFDamageExtremeMin"])
def test_minimal_extreme_damage_under_either_spelling(key):
    assert only(record(**{key: True})).damage == "3/3/0*/0*"


def test_what_is_left_out_numbered_or_guessed_is_noted():
    untyped = record(BFType=None, Type={"Name": "Combat Vehicle"}, BFMove='6"t')
    scenario, notes = read([record(), untyped, record(Name="Anvil AV-1 2"), record(BFStructure=0)], "a.json")
    assert [(unit.name, unit.type) for unit in scenario.units] == [
        ("Anvil AV-1", "BM"),
        ("Anvil AV-1 3", "CV"),
        ("Anvil AV-1 2", "BM"),
    ]
    assert notes == (
        "Records left out because they have structure 0, and so no card: 1.",
        "Repeated names that were numbered: 1.",
        "The card gives no type, so it was taken from the unit's class: Anvil AV-1.",
    )


def test_a_bad_record_is_named_and_never_dropped():
    found = problems([record(BFMove="fast"), 7, {"Name": "Bare"}], "a.json")
    assert found[0].startswith("a.json:2: [1].Anvil AV-1.move: 'fast' is not a Move.")
    assert found[1:] == [
        "a.json:25: [2]: This is not a unit's record.",
        "a.json:26: [3]: This record has no BFStructure.",
    ]


def test_a_list_that_is_cut_short_is_an_error():
    assert "cut short" in problems(MUL[: MUL.rindex("},") + 1], "a.json")[0]


def test_a_member_has_its_printed_move_and_the_damage_marked_in_play():
    marks = {
        "currentArmor": [True, True, True],
        "currentStructure": [True, True, False, False],
        "mpControlHits": [True, False],
        "weaponHits": 1,
        "currentHeat": 2,
    }
    unit = only({"name": "Alpha", "members": [member(customName="Old Tom", **marks)]})
    assert (unit.name, unit.move, unit.skill, unit.heat) == ("Old Tom", '10"/6"j', 3, 2)
    assert (unit.hits, unit.abilities) == ((5, "mp", "weapon"), ("CASE", "TUR(1/1/0,IF1)"))
    assert (unit.condition.structure, unit.condition.move, unit.damage) == (2, 5, "2/1/0*")


def test_an_older_group_holds_records_of_the_master_unit_list():
    unit = only({"name": "Alpha", "units": [record(currentArmor=[True, False], currentSkill=2)]})
    assert (unit.hits, unit.skill) == ((1,), 2)


@pytest.mark.parametrize(
    ("marks", "hits", "note"),
    [
        ({"type": "CV", "vehicleMotive12": True}, ("motive-immobile",), None),
        (
            {"type": "CV", "vehicleMotive11": [True], "vehicleMotive910": [True]},
            ("motive-minor", "motive-major"),
            "order of hits",
        ),
        ({"type": "BA", "weaponHits": [True]}, (), "takes no weapon hit"),
        ({"currentStructure": [True]}, (1,), "counted armor first"),
        ({"currentStructure": [True] * 4}, (7,), None),
        ({"roundArmor": [True]}, (), "end of the round"),
    ],
)
def test_marks_become_hits_and_each_guess_is_noted(marks, hits, note):
    scenario, notes = read({"members": [member(**marks)]}, "a.json")
    assert scenario.units[0].hits == hits
    assert [note in text for text in notes] == ([True] if note else [])


def test_a_backup_has_its_force_and_then_its_other_favourites():
    hurt = {"name": "Alpha", "members": [member(currentArmor=[True])]}
    favourites = [
        {"name": "Alpha", "members": [member()]},
        {"name": "Spare", "members": [member(name="Kite")]},
    ]
    scenario, notes = read({"favoriteASGroups": favourites, "currentASForce": {"groups": [hurt]}}, "a.json")
    assert [(unit.name, unit.hits) for unit in scenario.units] == [("Anvil AV-1", (1,)), ("Kite", ())]
    assert [note.rpartition(": ")[2] for note in notes] == ["Alpha.", "Spare."]
    assert len(read({"favoriteASGroups": favourites, "currentASForce": None}, "a.json").scenario.units) == 2


def test_a_crash_that_the_pips_show_is_not_counted_twice():
    scenario = formats.load(FAULTS / "jeff-vtol.json").scenario
    assert (scenario.units[0].condition.structure, rearguard.rule(scenario)[0].status) == (1, "immobilized")


@pytest.mark.parametrize("letter", ["", "v", "g", "t"])
def test_whatever_the_criticals_the_pips_are_the_truth(letter):
    for points, weapon, mp, engine in product(range(1, 7), (0, 4), (0, 1, 4), (0, 1)):
        marks = {"currentArmor": min(points, 3), "currentStructure": max(points - 3, 0)}
        marks |= {"weaponHits": weapon, "mpControlHits": mp, "engineHits": engine}
        move = [{"move": 4, "type": letter}]
        now = only({"members": [member(type="CV" if letter else "BM", move=move, **marks)]}).condition
        assert (now.armor + now.structure, now.destroyed) == (7 - points, False)


def test_a_station_keeps_its_fraction_of_a_move():
    assert formats.load(FAULTS / "jeff-station.json").scenario.units[0].move == "0.2k"


def test_the_newer_list_gives_the_variant_apart():
    units = formats.load(FAULTS / "mul-live.json").scenario.units
    assert [(unit.name, unit.mul_id) for unit in units] == [("Anvil ANV-1", 100001), ("Anvil ANV-7X", 100002)]
    assert units[0].abilities == ("CT3", "TUR(0*/-/-)", "JMPS1")
    assert only(record(Name="Anvil", Variant="A")).name == "Anvil A"
    assert only(record(Name="Anvil AV-1", Variant="AV-1 ")).name == "Anvil AV-1"


def test_a_group_is_a_lance():
    unit = only({"groups": [{"name": "Alpha", "members": [member(overheat=2, pilot={"name": "Ace"})]}]})
    assert (unit.lance, unit.pilot, unit.overheat) == ("Alpha", "Ace", 2)
