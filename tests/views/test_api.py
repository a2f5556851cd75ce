import json
from pathlib import Path

import pytest

import rearguard
from rearguard import alphastrike, api

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def report():
    return rearguard.rule(rearguard.load(ROOT / "tests/cases/hex-woods.yaml"))


def test_a_report_is_a_sequence_that_also_answers_to_names(report):
    assert [ruling.status for ruling in report] == ["withdrawing", "cut-off", "withdrawn"]
    assert report["hovercraft"] is report[1] is report[-2]
    assert list(report[1:]) == [report[1], report[2]]
    with pytest.raises(rearguard.InputError, match="not among"):
        report[1:]["Tank"]


def test_a_report_explains_and_draws_itself(report):
    assert "Hovercraft is cut off" in str(report)
    assert report._repr_svg_().startswith("<svg")
    assert json.loads(json.dumps(report.json())) == report.json()


def test_one_name_is_not_taken_for_its_letters(report):
    assert [ruling.unit for ruling in rearguard.rule(report.scenario, "Tank")] == ["Tank"]


def test_slips_are_named(report):
    with pytest.raises(TypeError, match="load"):
        rearguard.rule("thunderbolt.yaml")
    with pytest.raises(TypeError, match="untis"):
        report.svg(untis="Tank")


def test_what_a_reader_left_out_is_a_warning(tmp_path):
    (tmp_path / "roster.csv").write_text("Name,Move,Armor,Structure,Damage,Paint\nWasp,10,2,1,1/1/0,red\n")
    with pytest.warns(UserWarning, match="Paint"):
        rearguard.load(tmp_path / "roster.csv")


def test_every_example_is_listed_and_titled():
    assert {path.name for path in api.examples().values()} == {
        path.name for path in ROOT.glob("examples/*.yaml")
    }
    assert all(api.load(path).title for path in api.examples().values())


def test_the_hps_examples_end_as_peters_saw():
    files = [path for name, path in api.examples().items() if name.startswith("hps")][:6]
    assert [api.rule(api.load(path))[0].to for path in files] == [(6, 4), None, (5, 6), (4, 5), None, (4, 5)]


def test_a_withdrawal_with_no_map_is_given_as_json():
    card = {"name": "Wasp", "move": 10, "armor": 1, "structure": 2, "damage": "1/1/0", "hits": [2]}
    (ruling,) = rearguard.rule(alphastrike.Scenario(units=[card | {"to_edge": 22}])).json()["rulings"]
    moves = ruling["routes"]["ground"]["moves"]
    assert [(move["to_edge"], move["path"], move["under_bridge"]) for move in moves] == [
        (12, [], None),
        (2, [], None),
        (0, [], None),
    ]
