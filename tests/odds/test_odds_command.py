import json
import re
from xml.etree import ElementTree

import pytest

from rearguard import cli

NAME = '<b>"Ace" & [red]Co</b>'
CARD = {"move": '8"j', "armor": 2, "structure": 8, "damage": "2/2/1"}
SCENARIO = {
    "rules": "alpha-strike",
    "map": {"columns": 9, "rows": 17},
    "sides": {"D": {"home": "south"}, "K": {"home": "north"}},
    "units": [
        CARD | {"name": NAME, "side": "D", "at": "0505", "hits": [6]},
        CARD | {"name": "Dragon", "side": "K", "at": "0501"},
        CARD | {"name": "Panther", "side": "K", "at": "0801"},
    ],
}


@pytest.fixture
def run(tmp_path, capsys):
    def run(*words, status=0, scenario=SCENARIO):
        file = tmp_path / "chase.json"
        file.write_text(json.dumps(scenario))
        with pytest.raises(SystemExit) as stopped:
            cli.main(["odds", str(file), *words])
        assert (stopped.value.code or 0) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_shots_as_json(run):
    found = json.loads(run("Dragon", "--shot", "6@7", "--shot", "0*@13r", "--json"))
    assert (found["unit"], found["fighting"]) == ("Dragon", pytest.approx(15 / 36))
    assert found["crippled"] == found["crippled_by"]["structure"]
    assert found["fighting"] + found["crippled"] + found["destroyed"] == pytest.approx(1)
    assert [(shot["damage"], shot["rear"]) for shot in found["shots"]] == [("6", False), ("0*", True)]


def test_bars_and_each_modifier_with_its_source(run):
    text = " ".join(
        run(NAME, "--from", "Dragon", "--jumped", NAME, "--stood", "Dragon", "--range", "3").split()
    )
    assert f"After 1 shot {NAME} is fighting 0%" in text
    assert "crippled 95.2% " + "#" * 19 + " " in text
    assert (
        "Dragon: 2 damage on 5+; it hits 83.3% of the time 4 Skill [CE p.42-44] "
        "+0 Short range, 3 inches [CE p.42-44] -1 the attacker stood still [CE p.42-44] "
        "+1 the target moved: its TMM [CE p.42-44] +1 the target jumped [CE p.42-44]"
    ) in text


def test_escape_as_json_and_as_text(run):
    found = json.loads(run(NAME, "--pursuer", "Panther", "--json"))
    ground, sprint = found["paces"]["ground"], found["paces"]["sprint"]
    assert found["pursuers"] == ["Panther"]
    assert ground["escaped"] == ground["turns"][-1]["escaped"] < sprint["escaped"]
    assert ground["damage_dealt"] > sprint["damage_dealt"] == 0
    text = " ".join(run(NAME, "--pursuer", "Panther").split())
    assert f"{sprint['escaped']:.1%} at sprint pace" in text
    assert all(reason["text"] in text for reason in found["model"])


@pytest.mark.parametrize("words", [(), ("--shot", "3@7")])
def test_the_chart_shows_the_figures_and_keeps_a_name_as_text(run, tmp_path, words):
    found = json.loads(run(NAME, *words, "--json", "--svg", str(tmp_path / "odds.svg")))
    shown = " ".join(ElementTree.parse(tmp_path / "odds.svg").getroot().itertext())
    assert NAME in shown
    assert f"{found['crippled'] if words else found['paces']['sprint']['escaped']:.1%}" in shown


@pytest.mark.parametrize("words", [(), ("--shot", "3@7")])
def test_bars_and_tables_fit_a_narrow_terminal(run, monkeypatch, words):
    def figures(width):
        monkeypatch.setenv("COLUMNS", str(width))
        return [line for line in run(NAME, *words).splitlines() if re.match(r"  (\w+ +\S+%|Turn)", line)]

    assert figures(44) == figures(100) != []


def test_a_unit_that_is_cut_off_gets_an_answer(run, tmp_path):
    walled = SCENARIO | {"map": SCENARIO["map"] | {"terrain": {"impassable": [[c, 9] for c in range(1, 10)]}}}
    walled["units"] = [SCENARIO["units"][0] | {"move": '8"'}]
    assert "is cut off" in run(NAME, "--svg", str(tmp_path / "odds.svg"), scenario=walled)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["Dragon"], "Dragon is fighting"),
        (["Dragon", "--shot", "3"], "'3' is not a shot"),
        (["Dragon", "--range", "3"], "from an attacker"),
        (["Dragon", "--sight", "woods"], "from an attacker"),
        ([NAME, "--from", "Dragon", "--overheat", "lots"], "--overheat takes a whole number"),
        ([NAME, "--from", "Dragon", "--sight", "wods"], "Did you mean 'woods'"),
        ([NAME, "--moved", "Dragon=flew"], "not a way to move"),
        ([NAME, "--shot", "3@7", "--pursuer", "Dragon"], "--pursuer is for escape odds"),
    ],
)
def test_refusals(run, words, cause):
    assert cause in run(*words, status=2)


def test_sight_is_overruled_for_all_or_by_name(run):
    words = "--from", "Dragon", "--from", "Panther", "--sight", "woods", "--sight", "panther=blocked"
    found = json.loads(run(NAME, *words, "--json"))
    assert [(shot["attacker"], shot["needs"]) for shot in found["shots"]] == [("Dragon", 8)]
    assert [reason["code"] for reason in found["reasons"]][:2] == ["sight-overruled", "no-shot"]


def test_with_no_enemy_it_gives_no_figure(run, tmp_path):
    alone = SCENARIO | {"units": SCENARIO["units"][:1]}
    assert "%" not in run(NAME, "--svg", str(tmp_path / "odds.svg"), scenario=alone)
    assert "%" not in " ".join(ElementTree.parse(tmp_path / "odds.svg").getroot().itertext())
