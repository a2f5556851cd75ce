import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rearguard import cli

CASES = Path(__file__).parent.parent / "cases"
BRIGADE = Path(__file__).parents[2] / "examples" / "hps-7-brigade.yaml"
TILLER = Path(__file__).parents[3] / "shared" / "data" / "tiller" / "Scenarios"


@pytest.fixture
def run(capsys):
    def run(command, case, *arguments, status=0):
        with pytest.raises(SystemExit) as stopped:
            cli.main([command, str(CASES / case), *map(str, arguments)])
        assert (stopped.value.code or 0) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in arguments else " ".join((err if status else out).split())

    return run


def words_in(picture):
    return " ".join(" ".join(ElementTree.parse(picture).getroot().itertext()).split())


def test_a_seal_as_json(run):
    found = run("seal", "zoc-3-flank.yaml", "ir 3", "--json")
    assert (found["unit"], found["weak_zoc"], found["needed"]) == ("IR 3", False, 1)
    assert found["placements"] == [{"at": [5, 6], "facing": "NE", "closes": [[5, 6]], "attacks": False}]
    assert (found["other"]["weak_zoc"], found["other"]["placements"][0]["at"]) == (True, [4, 5])


def test_no_seal_is_null_and_says_why(run, tmp_path):
    found = run("seal", "zoc-4-friend.yaml", "IR 3", "--json", "--svg", tmp_path / "seal.svg")
    assert (found["needed"], found["placements"], found["reasons"][0]["by"]) == (None, [], ["IR 7"])
    assert "0405 cannot be closed: it holds IR 7" in words_in(tmp_path / "seal.svg")


def test_a_seal_is_told_for_both_settings_and_drawn_in_place(run, tmp_path):
    text = run("seal", "zoc-2-captured.yaml", "IR 3", "--set", "weak_zoc=on", "--svg", tmp_path / "seal.svg")
    assert "With Weak ZOC on, it takes 1 more unit to seal IR 3. 1. 0405 facing" in text
    assert text.endswith("With Weak ZOC off, IR 3 is already sealed. It captures 500 men.")
    words = words_in(tmp_path / "seal.svg")
    assert words.index("It is held by New unit 1.") < words.index("off, IR 3 is already sealed.")
    ids = re.findall(r' id="(.*?)"', picture := (tmp_path / "seal.svg").read_text("utf-8"))
    assert len(ids) == len(set(ids))
    assert set() < set(re.findall(r'(?:href="|url\()#([\w.-]+)', picture)) <= set(ids)


def test_a_seal_that_serves_both_settings_is_drawn_once(run, tmp_path):
    run("seal", "zoc-1-forward.yaml", "IR 3", "--svg", tmp_path / "seal.svg")
    words = words_in(tmp_path / "seal.svg")
    assert (words.count("Sealing IR 3"), "The same seal works" in words) == (1, True)


@pytest.mark.parametrize("using", [["57e Ligne", "3e Ligne"], ["57e Ligne", "--using", "3e Ligne"]])
def test_using_takes_several_names_either_way(run, using):
    found = run("seal", "zoc-3-flank.yaml", "IR 3", "--using", *using, "--reach", 0, "--json")
    assert [(one["unit"], one["from"], one["at"]) for one in found["placements"]] == [
        ("3e Ligne", [6, 5], [6, 5])
    ]


def test_a_scan_as_json(run):
    first, *rest = run("scan", "zoc-rear-held.yaml", "--json")["rulings"]
    wanted = {"unit": "IR 3", "status": "eliminated", "needed": 0, "nearest_enemy": 1, "saving_facing": "SE"}
    assert {key: first[key] for key in wanted} == wanted
    assert [(ruling["status"], len(ruling["hexes"])) for ruling in rest] == [("retreats", 6)] * 3


def test_a_scan_as_text_and_picture(run, tmp_path):
    text = run("scan", "zoc-rear-held.yaml", "--top", 1, "--near", "--svg", tmp_path / "scan.svg")
    assert (
        "0505 eliminated 0 1 0 IR 3 (Austria, infantry). Captured: 500 men. Facing SE would save it. 4 units"
        in text
    )
    assert "1 would be cut off" in words_in(tmp_path / "scan.svg")


def test_a_plan_as_json_text_and_picture(run, tmp_path):
    found = run("plan", BRIGADE, "--side", "france", "--json", "--svg", tmp_path / "plan.svg")
    assert (found["side"], found["proven_best"]) == ("France", True)
    taken = [[attack[key] for key in ("hex", "captures", "men", "guns")] for attack in found["attacks"]]
    assert taken == [[[7, 4], ["1/IR 3", "2/IR 3"], 800, 0], [[7, 8], ["Battery"], 0, 6]]
    steps = [{"at": [5, 7], "facing": "E"}, {"at": [6, 7], "facing": "E"}]
    assert found["attacks"][1]["moves"] == [{"unit": "3e Ligne", "cost": 3, "steps": steps}]
    for words in (run("plan", BRIGADE, "--side", "France"), words_in(tmp_path / "plan.svg")):
        assert "2. 0708: 100% to capture Battery (6 guns)." in words


def test_threats_as_json_text_and_picture(run, tmp_path):
    found = run("threats", BRIGADE, "--side", "Austria", "--json", "--svg", tmp_path / "threats.svg")
    assert [[move["unit"] for move in threat["remedies"][:1]] for threat in found["threats"]] == [
        ["IR 7"],
        [],
    ]
    for words in (run("threats", BRIGADE, "--side", "Austria"), words_in(tmp_path / "threats.svg")):
        assert "IR 7 moves from 1105" in words and "No one move prevents it." in words


def test_a_hex_is_sealed_by_a_side(run):
    found = run("seal", BRIGADE, "0704", "--using", "France", "--json")
    assert (found["units"], found["men"], found["needed"]) == (
        ["1/IR 3", "2/IR 3"],
        800,
        len(found["placements"]),
    )
    assert all(one["move"]["steps"][-1]["at"] == one["at"] for one in found["placements"])


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["seal", "zoc-3-flank.yaml", "IR", "3"], "Put quotes around a name"),
        (["seal", "zoc-3-flank.yaml", "IR 4"], "Did you mean 'IR 3'?"),
        (["seal", "zoc-3-flank.yaml", "IR 3", "--reach", 2], "Name them with --using"),
        (["seal", "thunderbolt.yaml", "Dragon"], "alpha-strike"),
        (["plan", "thunderbolt.yaml", "--side", "Davion"], "alpha-strike"),
        (["seal", "zoc-3-flank.yaml", "0101"], "There is no unit in hex 0101."),
        (["scan", "zoc-3-flank.yaml", "--side", "French"], "Did you mean 'France'?"),
    ],
)
def test_bad_requests(run, arguments, problem):
    assert problem in run(*arguments, status=2)


@pytest.mark.skipif(not TILLER.is_dir(), reason="The Vitoria scenarios are not here")
def test_vitoria_is_scanned_whole_with_the_eliminated_first(run):
    rulings = run("scan", TILLER / "168.Vitoria2a_21June13Br.scn", "--json")["rulings"]
    statuses = [ruling["status"] for ruling in rulings]
    assert (len({ruling["unit"] for ruling in rulings}), statuses) == (451, sorted(statuses))
