from itertools import permutations

import pytest
from formats.samples import FAULTS, MAP, OOB, PDT, SCN, TILLER, problems, read

from rearguard import formats
from rearguard.errors import InputError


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


@pytest.mark.parametrize(
    ("record", "bridges", "noted"),
    [
        ("11 3 0 1 200", {"bridge-n": ((3, 0),)}, False),
        ("11 3 0 2 200", {"bridge-ne": ((3, 0),)}, False),
        ("11 3 0 4 1", {"bridge-se": ((3, 0),)}, False),
        ("11 3 0 4 0", {}, False),
        ("11 4 0 4 200", {}, True),
        ("11 3 0 3 200", {}, True),
    ],
)
def test_bridges(record, bridges, noted):
    scenario, notes = read(SCN.replace("11 3 2 4 200", record), "a.scn")
    assert {kind: hexes for kind, hexes in scenario.map.terrain.items() if "bridge" in kind} == bridges
    assert any("Bridges" in note for note in notes) == noted


def test_a_ship_keeps_its_place_in_the_order_of_battle_and_stays_off_the_map():
    assert len(formats.load(FAULTS / "tiller/boat.scn").scenario.units) == 2
    oob = OOB.replace("\tU 200", "\tG 14 6 b 276 5 Sloop\n\tU 200") + "British G 2 6 b 276 5 Gunboat\n"
    scn = SCN.replace("1 2.1 16", "1 2.1 1 1 14 0 0 0 3 0\n1 4 1 1 2 0 0 0 3 0\n1 2.2 16")
    scenario, notes = read(scn, "a.scn", small_oob=oob.encode("cp1252"))
    assert scenario == read(SCN, "a.scn").scenario
    assert notes[-1].endswith("left out: Sloop, Gunboat.")


def test_a_sub_map_in_an_odd_column_starts_in_the_next():
    assert formats.load(FAULTS / "tiller/odd-submap.scn").scenario.map.columns == 6
    scenario, notes = read("0\nSmall.map\n1 0 2 2\n", "part.map")
    assert scenario == read("0\nSmall.map\n2 0 2 2\n", "part.map").scenario
    assert "odd column" in notes[0]
    assert read("0\nSmall.map\n3 0 1 1\n", "part.map").scenario.map.terrain == {"blocked": ((0, 0),)}


@pytest.mark.parametrize("name", ["a.btl", "a.bte", "pasted"])
def test_a_saved_game_is_read_as_a_scenario(name):
    assert read(SCN, name) == read(SCN, "a.scn")


def test_a_saved_game_gives_its_turn_and_an_encrypted_one_a_cure():
    assert read(SCN.replace("1813 6 21\n", "1813 6 21 9 0 1 0 5 45\n"), "a.btl").scenario.turn == 5
    assert "encrypted" in problems(b"\x8f\x81\x02", "a.bte")[0]


def test_civil_war_files():
    assert formats.load(FAULTS / "tiller/civil-war.scn").scenario.rules == "civil-war"
    scn = SCN.replace("Small.map", "0 0\n0 0\nSmall.map").replace("pdt\n0\n0\n", "pdt\n")
    hexmap = MAP.replace("f  w", "dt w").replace("0\n0\n1.5", "1.5")
    oob = OOB.replace("5 H S", "5 C S").replace("5 B V", "5 H V").encode("cp1252")
    scenario, notes = read(scn, "pasted", small_map=hexmap, small_oob=oob)
    assert [(unit.kind, unit.facing) for unit in scenario.units[3:6]] == [
        ("artillery", "SE"),
        ("infantry", "NW"),
        ("cavalry", "SW"),
    ]
    assert (scenario.map.terrain["field"], scenario.map.terrain["village"]) == (((0, 0),), ((1, 0),))
    assert any("untested" in note for note in notes)
    assert read(hexmap, "a.map").scenario.rules == "civil-war"


def test_the_parameter_data_sets_stacking_movement_and_what_is_closed():
    scenario, notes = read(SCN, "a.scn", small_pdt=PDT)
    assert scenario.stacking.written() == {"units": 8, "men": 2000, "cavalryman": 2, "gun": 125}
    movement = scenario.movement.written()
    assert movement["allowance"] == {"line": 12, "column": 12, "cavalry": 18, "artillery": 11, "wagon": 9}
    assert movement["about_face"] == {"line": 1, "column": 1, "cavalry": 3, "artillery": 4}
    assert list(movement["terrain"]["marsh"].values()) == [4, 4, 8, "closed", "closed"]
    assert list(movement["roads"]["path"].values()) == ["closed", 2, 2, 2, 2]
    assert (scenario.terrain, list(scenario.hexsides)) == ({}, ["creek"])
    assert scenario.hexsides["creek"].closed_to == ("cavalry", "artillery", "wagon")
    assert not any("pdt" in note for note in notes)


def test_from_version_three_the_stacking_limit_is_in_men():
    later = "3" + PDT[1:].replace("80 5 2", "1800 5 3")
    assert read(SCN, "a.scn", small_pdt=later).scenario.stacking.gun == 1800 / 14


@pytest.mark.parametrize(
    "content", [PDT[:150], PDT.replace("12 18 11 9", "1\n12 18 11 9"), PDT.replace("80 5", "80 0"), b"\x81"]
)
def test_parameter_data_of_another_layout_is_not_used(content):
    scenario, notes = read(SCN, "a.scn", small_pdt=content)
    assert scenario == read(SCN, "a.scn").scenario
    assert notes[-1].endswith("so stacking and movement are Waterloo's.")


@pytest.mark.parametrize("folder", ["Scenarios", "Data", "."])
def test_the_parameter_data_is_found_in_the_games_folders(tmp_path, folder):
    for name, data in (TILLER | {"small.pdt": PDT.encode()}).items():
        (place := tmp_path / (folder if name.endswith("pdt") else "Scenarios")).mkdir(exist_ok=True)
        (place / name).write_bytes(data)
    assert formats.load(tmp_path / "Scenarios/small.scn").scenario.stacking.men == 2000


def test_an_upload_can_tell_which_parameter_data_it_lacks():
    files = TILLER | {"small.scn": SCN.encode()}
    assert formats.unsent_parameters(files) == "Small.pdt"
    assert formats.unsent_parameters(files | {"small.PDT": PDT.encode()}) is None
    assert formats.unsent_parameters({"small.map": MAP.encode()}) is None


def test_files_that_come_one_by_one_can_come_in_any_order():
    files = TILLER | {"small.scn": SCN.replace("Small.map", "Part.map").encode()}
    files |= {"part.map": b"0\nSmall.map\n0 0 4 3\n"}
    for *first, last in permutations(files):
        sent = {"small.pdt": PDT.encode()}
        for name in first:
            sent[name] = files[name]
            with pytest.raises(InputError) as refusal:
                formats.read_upload(sent, whole_battle=True)
            missing = {problem.missing.lower() for problem in refusal.value.problems}
            if "small.scn" in sent:
                assert missing <= {name.lower() for name in files if name not in sent}
                assert ("small.oob" in missing) == ("small.oob" not in sent)
            else:
                assert missing == {"the scenario (.scn or .btl)"}
        assert len(formats.read_upload(sent | {last: files[last]}, whole_battle=True).scenario.units) == 7


def test_a_map_alone_is_a_battlefield_unless_a_whole_battle_is_wanted():
    assert formats.read_upload({"a.map": MAP.encode()}) == read(MAP, "a.map")
    with pytest.raises(InputError, match="Give the scenario"):
        formats.read_upload({"a.map": MAP.encode()}, whole_battle=True)


def test_the_notes_fit_a_phone():
    notes = read(SCN, "a.scn").notes
    assert max(map(len, notes)) < 110
    assert not [note for note in notes if "--" in note or "`from`" in note]
