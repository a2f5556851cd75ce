import pytest
from formats.samples import MAP, OOB, SCN, TILLER, problems, read

from rearguard import formats


def test_units_have_their_kind_state_and_a_name_of_their_own():
    scenario, notes = read(SCN, "a.scn")
    assert [(u.name, u.side, u.at, u.facing, u.description, u.strength) for u in scenario.units] == [
        ("Général Un", "French", (0, 1), None, "leader", None),
        ("1/Ligne (1re Brigade)", "French", (1, 1), "E", "infantry", 350),
        ("1/Ligne (1re Brigade) skirmishers", "French", (1, 0), None, "skirmisher", 60),
        ("Batterie", "French", (0, 1), "SE", "limbered artillery", 6),
        ("1/Ligne (2e Brigade)", "French", (0, 2), "NW", "infantry in column", 400),
        ("Hussars", "British", (2, 1), "W", "cavalry in column", 200),
        ("Tren", "Spanish", (2, 1), None, "wagon", None),
    ]
    assert scenario.title == "A small affair"
    assert notes[0].endswith("not on the map: 1.")
    assert "square or routed" in notes[1]
    assert "French against British and Spanish" in notes[2]


def test_a_nation_that_stacks_with_the_french_is_their_ally():
    scenario = read(SCN.replace("300 0 0 262144 2 1", "300 0 0 262144 0 2"), "a.scn").scenario
    assert scenario.options.allies == (("French", "Spanish"),)


def test_the_map_counts_from_zero():
    scenario, notes = read(MAP, "a.map")
    assert scenario.map.terrain == {"forest": ((0, 0),), "water": ((3, 0),), "chateau": ((1, 2),)}
    assert scenario.map.levels == {1: ((1, 1),), 10: ((2, 1),)}
    assert scenario.map.hexsides == {"road": (((2, 0), (3, 1)),), "creek": (((1, 1), (1, 2)),)}
    assert (scenario.map.first, notes) == (0, ())


def test_trimmed_spaces_and_crlf_change_nothing():
    assert read("\r\n".join(line.rstrip() for line in MAP.split("\n")), "a.map") == read(MAP, "a.map")


def test_a_hexside_marked_from_one_side_is_kept_and_noted():
    scenario, notes = read(MAP.replace(" !  ", "    "), "a.map")
    assert scenario.map.hexsides["creek"] == (((1, 1), (1, 2)),)
    assert "only one of their hexes" in notes[0]


def test_a_sub_map_is_numbered_from_its_own_corner():
    hexmap = read("0\nSmall.map\n2 0 2 2\n", "part.map").scenario.map
    assert (hexmap.terrain, hexmap.hexsides) == ({"water": ((1, 0),)}, {"road": (((0, 0), (1, 1)),)})
    assert "odd column" in problems("0\nSmall.map\n1 0 2 2\n", "part.map")[0]
    assert "not lie within" in problems("0\nSmall.map\n2 0 3 2\n", "part.map")[0]


@pytest.mark.parametrize("folders", [("", "", ""), ("Scenarios", "MAPS", "oobs")])
def test_the_map_and_order_of_battle_are_found_in_any_letter_case(tmp_path, folders):
    for folder, (name, data) in zip(folders, TILLER.items(), strict=True):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / name).write_bytes(data)
    assert formats.load(tmp_path / folders[0] / "small.scn") == read(SCN, "a.scn")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Small.oob", "Other.oob", "a.scn:8: It needs the file 'Other.oob'"),
        ("1 2.1 16", "1 2.7 16", "a.scn:19: There is no unit '2.7'"),
        ("1 2.1 16", "1 2.1 3", "a.scn:19: '3' is not a facing"),
        ("262656 0 2", "262656 0", "a.scn:18: A unit is written as"),
        ("262656 0 2", "262656 9 2", "a.scn:18: 1/Ligne (2e Brigade).at: Hex 0902 is off the map"),
    ],
)
def test_a_bad_record_is_shown_on_its_line(old, new, message):
    (problem,) = problems(SCN.replace(old, new), "a.scn")
    assert problem.startswith(message)


def test_an_order_of_battle_saved_as_utf8_still_rules():
    scenario, _ = read(SCN, "a.scn", small_oob="\ufeff" + OOB)
    assert len(scenario.units) == 7


def test_an_order_of_battle_alone_points_to_the_scenario():
    assert "Give the scenario" in problems(OOB, "a.oob")[0]
