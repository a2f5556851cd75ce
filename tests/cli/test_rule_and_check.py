import io
import json
import re
from itertools import pairwise
from pathlib import Path

import pytest
from rich.cells import cell_len


def test_alpha_strike_json_has_the_promised_shape(run):
    thunderbolt, dragon = run("rule", "thunderbolt.yaml", "--json").json["rulings"]
    now = {"armor": 0, "structure": 3, "move": 8, "jump": 0, "tmm": 1, "damage": ["3", "3", "1"]}
    assert thunderbolt["current"] == now
    assert list(thunderbolt["routes"]) == ["ground", "sprint", "jump"]
    moves = thunderbolt["routes"]["ground"]["moves"]
    assert (moves[0]["mode"], moves[0]["path"][0], moves[0]["facing"]) == ("ground", [24, 20], 340)
    assert moves[0]["path"][-1] == pytest.approx([30.06, 14.78], abs=0.15)
    assert all(first["path"][-1] == second["path"][0] for first, second in pairwise(moves))
    assert (dragon["routes"], dragon["recommended"]) == (None, None)
    assert [list(reason) for reason in dragon["reasons"]] == [["code", "text", "source"]]


def test_napoleonic_json_names_the_units_responsible(run):
    (ruling,) = run("rule", "zoc-2-captured.yaml", "--json").json["rulings"]
    assert [one["direction"] for one in ruling["hexes"]] == ["N", "NE", "SE", "S", "SW", "NW"]
    north = ruling["hexes"][0]
    assert (north["at"], north["arc"], north["reasons"][0]["by"]) == ([5, 4], "flank", ["10e Léger"])
    assert "other-weak-zoc" in [reason["code"] for reason in ruling["reasons"]]


def test_text_has_the_checklist_the_paces_and_each_turn(run):
    words = run("rule", "thunderbolt.yaml").words
    assert "[x] structure armor 0 of 7; structure 3 of 6, crippled at 3 or less [ ] weapons" in words
    assert "> ground 3 22.4 yes sprint 2 22.4 no" in words
    assert re.search(
        r"Turn 1 8 inches south-east, past the north-east corner of the lava, to 30[^;]*; face north", words
    )
    assert words.count("goes around the lava") == 1
    assert "7 more damage" in words


def test_pace_picks_the_route_that_is_told(run):
    assert "At sprint pace: Turn 1" in run("rule", "thunderbolt.yaml", "--pace", "Sprint").words
    assert "no route at jump pace" in run("rule", "thunderbolt.yaml", "--pace", "jump").words


@pytest.mark.parametrize("width", [32, 50, 80])
@pytest.mark.parametrize("file", ["thunderbolt.yaml", "hex-woods.yaml", "zoc-3-flank.yaml"])
def test_a_narrow_terminal_loses_no_word(run, monkeypatch, file, width):
    words = run("rule", file).words
    monkeypatch.setenv("COLUMNS", str(width))
    result = run("rule", file)
    assert result.words == words
    assert max(map(len, result.out.splitlines())) <= width


def test_a_unit_that_cannot_move_is_given_no_facing_and_a_fatal_pace_is_marked(run):
    unit = {"name": "A", "side": "A", "at": "0101", "move": 8, "armor": 0, "structure": 4, "damage": "1/1/1"}
    board = {"columns": 1, "rows": 3, "terrain": {"lava": ["0101", "0102"]}}
    position = {"map": board, "sides": {"A": {"home": "south"}}, "units": [unit | {"hits": [2], "heat": 4}]}
    Path("lava.json").write_text(json.dumps({"rules": "alpha-strike", **position}))
    words = run("rule", "lava.json").words
    assert "> ground 2 6 yes, but the way out destroys it" in words
    assert "Turn 1 stands Turn 2" in words


def test_wide_letters_wrap_by_their_columns(run):
    unit = {"name": "雷電 " * 30 + "雷" * 60, "move": 8, "armor": 1, "structure": 2, "damage": "1/1/1"}
    Path("wide.json").write_text(json.dumps({"rules": "alpha-strike", "units": [unit]}))
    out = run("rule", "wide.json").out
    assert (max(map(cell_len, out.splitlines())), out.count("雷")) == (80, 90)


def test_a_long_roster_tells_only_the_crippled_in_full(run):
    card = {"move": 8, "armor": 1, "structure": 2, "damage": "1/1/1"}
    units = [{"name": f"U{number}", "hits": [2] * (number == 7), **card} for number in range(40)]
    Path("long.json").write_text(json.dumps({"rules": "alpha-strike", "units": units}))
    words = run("rule", "long.json").words
    assert (words.count("is fighting"), words.count("[x]"), words.count("[ ]")) == (39, 1, 2)
    assert words.endswith("40 units: 39 fighting and 1 withdrawing.")


def test_unit_picks_who_is_ruled_on(run):
    for file, name in (("thunderbolt.yaml", "Dragon"), ("zoc-1-forward.yaml", "3e Ligne")):
        rulings = run("rule", file, "--unit", name.lower(), "--json").json["rulings"]
        assert [ruling["unit"] for ruling in rulings] == [name]


def test_with_no_loser_it_says_how_to_name_one(run):
    Path("calm.yaml").write_text("rules: napoleonic\nmap: {columns: 3, rows: 3}")
    assert "--unit" in run("rule", "calm.yaml", "--svg", "calm.svg").words


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(Path("zoc-3-flank.yaml").read_bytes())))
    assert run("rule", "-", "--json").json["rulings"][0]["to"] == [5, 6]


def test_notes_go_to_standard_error(run):
    Path("roster.csv").write_text("Name,Move,Armor,Structure,Damage,Paint\nWasp,10,2,1,1/1/0,red\n")
    result = run("rule", "roster.csv", "--json")
    assert result.json["rulings"][0]["unit"] == "Wasp"
    assert "Paint" in result.err


@pytest.mark.parametrize("terminal", [False, True])
def test_a_name_is_never_markup(run, monkeypatch, terminal):
    name = "[red]:smile:[/b] {0}. It"
    text = Path("hex-lava.yaml").read_text().replace("Jumper", json.dumps(name + "\x1b[2J"))
    Path("odd.yaml").write_text(text)
    if terminal:
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.delenv("NO_COLOR", raising=False)
    out = run("rule", "odd.yaml").out
    assert f"{name}\\x1b[2J is withdrawing" in out
    assert ("\x1b[1;33m" in out) == terminal


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rule missing.yaml", "missing.yaml: It cannot be read"),
        ("rule thunderbolt.yaml --unit Dragoon", "Did you mean 'Dragon'?"),
        ("rule thunderbolt.yaml --pace sprnt", "Did you mean 'sprint'?"),
        ("rule thunderbolt.yaml --set half_structure", "is not KEY=VALUE"),
        ("rule thunderbolt.yaml --set half_structure=[", "is not KEY=VALUE"),
        ("rule thunderbolt.yaml --set half_structur=up", "--set: half_structur: Unknown key"),
        ("rule zoc-3-flank.yaml --set weak_zoc=maybe", "on or off"),
        ("rule thunderbolt.yaml --svg thunderbolt.yaml", "must end in .svg"),
        ("rule thunderbolt.yaml --svg -", "must end in .svg"),
        ("rule thunderbolt.yaml --svg nowhere/a.svg", "cannot be written"),
        ("rule thunderbolt.yaml --legal", "Add --svg"),
        ("rule crippling.yaml --legal --svg a.svg", "Pick it with --unit"),
        ("rule zoc-3-flank.yaml --legal --svg a.svg", "Only Alpha Strike"),
        ("check zoc-3-flank.yaml x --to 0101", "Only Alpha Strike"),
        ("check thunderbolt.yaml Thunderbolt --to south", "is not a point"),
        ("demo thunderblot", "Did you mean 'thunderbolt'?"),
        ("demo --save thunderbolt.yaml", "cannot be made a folder"),
        ("rlue", "'rule'"),
    ],
)
def test_bad_input_exits_2_and_changes_no_file(run, arguments, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_picture_replaces_a_picture_and_leaves_the_json_alone(run):
    for extra in ([], ["--legal"]):
        assert (
            run("rule", "hex-lava.yaml", "--json", "--svg", "a.svg", *extra).json["rules"] == "alpha-strike"
        )
        assert ("legal ends, jump pace" in Path("a.svg").read_text(encoding="utf-8")) == bool(extra)


def test_check_passes_the_planned_move(run):
    path = run("rule", "hex-lava.yaml", "--json").json["rulings"][0]["routes"]["ground"]["moves"][0]["path"]
    *via, to = (f"{column},{row}" for column, row in path[1:])
    result = run("check", "hex-lava.yaml", "Jumper", "--to", to, *(f"--via={at}" for at in via), "--json")
    assert (result.status, result.json["legal"], result.json["move"]["path"]) == (0, True, path)


def test_check_exits_1_with_the_cause_and_the_nearest_legal_move(run):
    move = "check", "thunderbolt.yaml", "Thunderbolt", "--to", "28,18"
    result = run(*move, "--json")
    assert (result.status, [reason["code"] for reason in result.json["reasons"]]) == (1, ["too-slow"])
    assert result.json["nearest"]["text"] in run(*move, "--svg", "a.svg").words
    picture = Path("a.svg").read_text(encoding="utf-8")
    assert 'class="legal-ends"' in picture and "nearest legal move" in picture


def test_check_takes_the_pace(run):
    move = "check", "hex-lava.yaml", "Jumper", "--to", "0305"
    assert (run(*move).status, run(*move, "--pace", "jump").status) == (1, 0)
