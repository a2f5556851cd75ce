import io
import json
import sys

import pytest
from formats.samples import FILES, SCENARIO, problems, read

from rearguard import formats
from rearguard.errors import InputError

UNIT = "move: 8, armor: 1, structure: 2, damage: 1/1/1"
NAPOLEONIC = "rules: napoleonic\nmap: {columns: 9, rows: 9}\n"


def test_scalars_mean_what_a_player_means():
    scenario = read(SCENARIO).scenario
    assert (scenario.units[0].name, scenario.units[0].at) == ("No", (7, 7))
    assert scenario.map.terrain["woods"] == ((7, 7), (8, 8))


@pytest.mark.parametrize("at", ["0507", "507", "5,7", "5, 7", "[5, 7]", "'5,7'"])
def test_a_hex_is_read_in_each_spelling_even_between_braces(at):
    text = f"{NAPOLEONIC}units: [{{name: A, at: {at}, side: X, facing: E}}]"
    assert read(text).scenario.units[0].at == (5, 7)


@pytest.mark.parametrize("name", ["scenario.yaml", "scenario.json"])
@pytest.mark.parametrize(
    "save",
    [lambda data: b"\xef\xbb\xbf" + data, lambda data: data.replace(b"\n", b"\r\n"), bytes.rstrip],
    ids=["bom", "crlf", "no-last-line-break"],
)
def test_an_editor_changes_nothing(name, save):
    assert read(save(FILES[name]), name) == read(SCENARIO)


def test_every_problem_is_reported_with_its_line_however_its_key_is_spelled():
    text = (
        SCENARIO.replace("armor: 4", "Armour: many")
        .replace("half_structure: down", "Half Structure: dwn")
        .replace("at: [2, 3]", "at: [2, 30]")
        .replace("hits: [5, weapon]", "hits:\n      - 5\n      - wepon")
    )
    assert problems(text) == [
        "file.yaml:2: options.half_structure: 'dwn' is not a way to round. Did you mean 'down'?",
        "file.yaml:14: units[1].armor: It must be a whole number, not 'many'.",
        "file.yaml:20: units[1].hits[2]: 'wepon' is not a hit. Did you mean 'weapon'?",
        "file.yaml:21: units[2].at: Hex 0230 is off the map, which runs from 0101 to 0909.",
    ]


def test_a_missing_key_is_on_the_line_of_its_unit():
    assert problems(SCENARIO.replace("    armor: 4\n", "")) == [
        "file.yaml:11: units[1].armor: This is missing."
    ]


def test_a_key_given_twice_is_reported_with_the_other_problems():
    text = SCENARIO.replace("    armor: 4\n", "    armor: 4\n    armor: 5\n    Structure: 1\n    heat: x\n")
    assert problems(text) == [
        "file.yaml:15: units[1].armor: This key is given twice.",
        "file.yaml:17: units[1].heat: It must be a whole number, not 'x'.",
        "file.yaml:18: units[1].structure: This key is given twice.",
    ]


def test_json_has_lines_and_repeated_keys_too():
    text = """{"rules": "alpha-strike", "units": [
        {"name": "A \\" ] \\ud83d\\ude00", "move": 8, "armor": 1, "structure": 2, "damage": [1, 1, 1]},
        {"name": "B", "move": 8, "move": 9, "damage": "1/1/1",
         "armor": true, "structure": 2.0}]}"""
    assert problems(text, "a.json") == [
        "a.json:3: units[2].move: This key is given twice.",
        "a.json:4: units[2].armor: It must be a whole number, not 'true'.",
    ]


def test_anchors_and_merges_share_a_card():
    text = f"rules: alpha-strike\nunits:\n- &a {{name: A, {UNIT}}}\n- {{<<: *a, name: B, Armour: 5}}"
    assert [(unit.name, unit.armor) for unit in read(text).scenario.units] == [("A", 1), ("B", 5)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("  \n", "file.yaml: The file is empty."),
        ("- a\n", "file.yaml:1: This is not a scenario"),
        ("units: []", "file.yaml:1: rules: This is missing."),
        (
            "\nrules: alpha-stike",
            "file.yaml:2: rules: 'alpha-stike' is not a game. Did you mean 'alpha-strike'?",
        ),
        ("rules: a\nunits:\n\t- a", "not tabs"),
        ("rules: a\nunits: [a,\n", "starts on line|bracket"),
        ("rules: a\ntitle: a: b", "file.yaml:2: .*quotes around text"),
        ("rules: a\n---\nrules: b", "file.yaml:2: A second document"),
        ("rules: !!python/object/apply:print [1]", "is a YAML tag"),
        ("rules: &a [*a]", "no anchor"),
        ("? [a]\n: b", "A key must be plain text"),
        ("<<: a", "Only sets of keys"),
        (SCENARIO.encode("cp1252"), "file.yaml:19: .*encoding is unknown.*Save the file as UTF-8"),
    ],
)
def test_what_is_not_a_scenario_gets_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("name", [name for name in FILES if name != "small.oob"])
def test_a_format_is_known_without_its_name(name):
    assert read(FILES[name], "pasted") == read(FILES[name], name)


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SCENARIO.encode()), "ascii"))
    assert formats.load("-") == read(SCENARIO)


@pytest.mark.parametrize("name", ["absent.yaml", ".", "a\0b"])
def test_a_path_that_is_no_file_is_bad_input(tmp_path, name):
    with pytest.raises(InputError, match="It cannot be read"):
        formats.load(tmp_path / name)


def test_plain_data_picks_its_game():
    scenario = formats.read_scenario({"Rules": "Civil War", "map": {"columns": 2, "rows": 2}})
    assert scenario.rules == "civil-war"


@pytest.mark.parametrize(
    ("changes", "valid"),
    [
        ({}, True),
        ({"sides": {"Red": {"home": "south"}}, "options": {"forced_withdrawal": "off"}}, True),
        ({"map": [["a.board", "b.board"]], "cards": "mul.json", "units": [{"card": "Anvil"}]}, True),
        ({"from": {"file": "a.csv", "side": "Red"}, "units": [{"name": "Anvil", "hits": 3}]}, True),
        (
            {
                "rules": "napoleonic",
                "options": {},
                "sides": None,
                "map": None,
                "units": None,
                "from": "a.scn",
            },
            True,
        ),
        ({"rules": "napoleonic", "options": {}, "sides": None, "map": None, "units": None}, False),
        ({"units": [{"name": "Anvil"}]}, False),
        ({"unit": []}, False),
        ({"rules": None}, False),
    ],
)
def test_the_schema_describes_the_file(changes, valid):
    jsonschema = pytest.importorskip("jsonschema_rs")
    data = json.loads(FILES["scenario.json"]) | changes
    data = {key: value for key, value in data.items() if value is not None}
    assert jsonschema.is_valid(formats.schema(), data) == valid
