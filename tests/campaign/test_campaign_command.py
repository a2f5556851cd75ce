import csv
import io
import json
import sys
from pathlib import Path

import pytest
from campaign.forces import END, duel, event, mech, played, roster

from rearguard import cli, formats
from rearguard.store import Store

EXAMPLES = Path(__file__).parents[2] / "examples" / "campaign"
FIRST = str(EXAMPLES / "battle-1.yaml")
HOSTILE = ["=1+1", "+A1", "-2", "@SUM(1)", "007", "1/2", "<script>alert(1)</script>", "[red]Zoë 龍"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, exits=0):
        with pytest.raises(SystemExit) as stop:
            cli.main(["campaign", *words])
        out, err = capsys.readouterr()
        assert stop.value.code == exits, err
        return err if exits else json.loads(out) if "--json" in words else out

    return run


def saved(name, scenario):
    formats.save(name, formats.dump(scenario, "json"))
    return name


def unit(run, name, db="war.db"):
    return next(one for one in run("status", db, "--json")["units"] if one["name"] == name)


def test_the_thunderbolt_withdraws_is_repaired_and_fights_again(run):
    run("record", "war.db", FIRST)
    contract = {"name": "Thunderbolt", "side": "Davion", "fate": "withdrawn", "armor": 0, "structure": 3}
    assert unit(run, "Thunderbolt").items() >= (contract | {"repair_cost": 180}).items()
    run("repair", "war.db", "thunderbolt")
    run("next", "war.db", "-o", "next.yaml")
    scenario = formats.load("next.yaml").scenario
    assert (scenario.unit("Thunderbolt").hits, scenario.unit("Wolverine").hits) == ((), (2,))
    run("record", "war.db", "next.yaml")
    history = run("history", "war.db", "Thunderbolt", "--json")["history"]
    assert [step["units"][0]["fate"] for step in history] == ["withdrawn", "ready", "ready"]


def test_every_command_that_reports_has_json(run):
    assert run("record", "war.db", FIRST, "--held-by", "kurita", "--json")["battle"]["held_by"] == "Kurita"
    assert run("fund", "war.db", "500", "--side", "Davion", "--json")["purses"] == {"Davion": 500}
    assert run("fund", "war.db", "-20", "--side", "Davion", "--json")["purses"] == {"Davion": 480}
    assert run("repair", "war.db", "--all", "--side", "Davion", "--json")["purses"] == {"Davion": 260}
    assert run("undo", "war.db", "--json")["undone"]["kind"] == "repair"
    assert len(run("history", "war.db", "--json")["history"]) == 3
    assert run("next", "war.db", "--json")["title"] == "Battle 2"
    assert run("export", "war.db", "-o", "war.json", "--json") == {"file": "war.json"}
    assert run("import", "copy.db", "war.json", "--json") == {"steps": 3, "battles": []}
    assert run("export", "copy.db", "--json") == run("export", "war.db", "--json")
    assert run("battles", "war.db", "--json") == {"battles": []}


def test_a_running_battle_is_recorded_from_the_app_s_file_or_its_export(run, monkeypatch):
    store = Store("app.db")
    id = store.adopt(played(duel(), event("damage", "Dragon", points=13), END)).id
    run("record", "one.db", "app.db")
    store.begin(duel())
    assert "--battle ID" in run("record", "two.db", "app.db", exits=2)
    assert id in run("battles", "app.db")
    assert "Dragon is destroyed" in run("battles", "app.db", "--battle", id)
    assert run("battles", "app.db", "--battle", id, "--json")["sheets"][1]["now"]["destroyed"]
    exported = run("export", "app.db", "--battle", id)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(exported.encode())))
    run("record", "two.db", "-")
    assert unit(run, "Dragon", "one.db")["fate"] == unit(run, "Dragon", "two.db")["fate"] == "destroyed"
    assert "already recorded" in run("record", "two.db", "app.db", "--battle", id, exits=2)


def test_a_spreadsheet_with_no_sides_is_a_battle_too(run):
    Path("force.csv").write_text("name,size,move,armor,structure,damage,hits\nA,1,8,2,2,1/1/0,1\n")
    run("record", "war.db", "force.csv", "--purse", "50")
    assert "Unassigned has 30 left" in run("repair", "war.db", "A")


@pytest.mark.parametrize("words", [[], ["--held-by", "nobody"], ["--held-by", "Kurita"]])
def test_a_unit_lost_for_want_of_a_named_holder_gets_a_hint(tmp_path, capsys, words):
    with pytest.raises(SystemExit):
        cli.main(["campaign", "record", str(tmp_path / "war.db"), FIRST, *words])
    assert ("--held-by SIDE" in capsys.readouterr().err) == (not words)


def test_a_database_and_a_file_in_the_wrong_order_get_a_hint(run):
    run("record", "war.db", FIRST)
    assert "record DB FILE" in run("record", FIRST, "war.db", exits=2)


@pytest.mark.parametrize("name", ["thunderbolt", "lance-table", "lance-hexes"])
def test_the_bundled_examples_can_be_priced_and_scored(run, name):
    step = run("record", "war.db", str(EXAMPLES.with_name(f"{name}.yaml")), "--json")
    assert step["notes"] == []
    assert step["units"][0]["repair_cost"] == 180


def test_a_group_s_own_profile_starts_from_a_bundled_one(run):
    Path("ours.yaml").write_text(run("profile", "aces").replace("crippled: 60", "crippled: 7"))
    run("record", "war.db", FIRST, "--profile", "ours.yaml")
    assert unit(run, "Thunderbolt")["repair_cost"] == 21
    Path("bad.yaml").write_text("name: ours\nper: weight\n")
    assert "bad.yaml:2: per" in run("record", "new.db", FIRST, "--profile", "bad.yaml", exits=2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["record", "DB", "bad.yaml"], "bad.yaml:2"),
        (["record", "DB", "missing.yaml"], "missing.yaml"),
        (["record", "DB", "cut.json"], "cut.json: This is not valid JSON"),
        (["record", "DB", FIRST, "--again", "--held-by", "Liao"], "no side called 'Liao'"),
        (["record", "DB", FIRST, "--again", "--salvage", "Dragon=7"], "No salvage roll is due"),
        (["record", "DB", FIRST, "--again", "--salvage", "Jenner=13"], "from 2 to 12"),
        (["record", "DB", FIRST, "--again", "--salvage", "7"], "UNIT=2D6"),
        (["record", "DB", FIRST, "--again", "--purse", "nan"], "Support points run from 0"),
        (["record", "DB", FIRST, "--profile", "ace"], "Did you mean 'aces'"),
        (["import", "DB", "bad.yaml"], "not JSON that Rearguard exported"),
        (["repair", "DB"], "--all"),
        (["export", "DB", "-o", "out.pdf"], "cannot be 'pdf'"),
    ],
)
def test_bad_input_changes_nothing_and_makes_no_file(run, words, cause):
    Path("bad.yaml").write_text("rules: alpha-strike\nunits: [{name: A}]\n")
    Path("cut.json").write_text('{"rearguard": "battle", "start": {')
    run("record", "war.db", FIRST)
    before = Path("war.db").read_bytes()
    for db in ("war.db", "new.db"):
        assert cause in run(*(db if word == "DB" else word for word in words), exits=2)
    assert Path("war.db").read_bytes() == before
    assert not Path("new.db").exists()


@pytest.mark.parametrize(
    "words", ["status", "repair A", "fund 5", "undo", "history", "next", "export", "battles"]
)
def test_a_mistyped_database_is_not_created(run, words):
    command, *rest = words.split()
    assert "no such file" in run(command, "wra.db", *rest, exits=2)
    assert not Path("wra.db").exists()


def test_no_file_is_replaced_unasked_and_the_campaign_never(run):
    run("record", "war.json", FIRST)
    run("next", "war.json", "-o", "next.yaml")
    assert "--force" in run("next", "war.json", "-o", "next.yaml", exits=2)
    assert "campaign itself" in run("export", "war.json", "-o", "war.json", "--force", exits=2)


def test_names_stay_text(run):
    battle = roster(*(mech(name, "=X") for name in HOSTILE), sides={}, title="<b>")
    assert all(
        name in run("record", "war.db", saved(f"{n}.json", battle), "--again")
        for n, name in enumerate(HOSTILE[-2:])
    )
    run("export", "war.db", "-o", "roster.csv")
    with Path("roster.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["name"] for row in rows] == [f"'{name}" for name in HOSTILE[:6]] + HOSTILE[6:]
    assert {row["side"] for row in rows} == {"'=X"}
    page = run("export", "war.db", "--format", "html")
    assert "<script>" not in page and "<b>" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page and "<td>=1+1</td>" in page


def test_undo_asks_first_at_a_terminal_and_redo_puts_the_step_back(run, monkeypatch):
    def undo(answer):
        typed = io.StringIO(answer)
        typed.isatty = lambda: True
        monkeypatch.setattr(sys, "stdin", typed)
        return run("undo", "war.db")

    run("record", "war.db", FIRST, "--name", "War")
    assert run("rename", "war.db", "Border war", "--json") == {"name": "Border war"}
    before = run("status", "war.db", "--json")
    assert "Undone" not in undo("\n")
    assert run("status", "war.db", "--json") == before
    assert "Undone: Battle 1: The ford" in undo("y\n")
    assert run("redo", "war.db", "--json")["redone"]["kind"] == "battle"
    assert run("status", "war.db", "--json") == before
    assert "nothing to redo" in run("redo", "war.db", exits=2)
    assert "<h1>Border war: after-action report</h1>" in run("export", "war.db", "--format", "html")


def test_a_unit_is_merged_or_removed_and_keeps_its_story(run):
    run("record", "war.db", FIRST)
    run("record", "war.db", saved("two.json", roster(mech("Thunderblot", hits=[1], pilot="Ann"))))
    run("merge", "war.db", "Thunderblot", "Thunderbolt")
    run("remove", "war.db", "Panther", "2")
    names = [one["name"] for one in run("status", "war.db", "--json")["units"]]
    assert names == ["Thunderbolt", "Vedette", "Dragon", "Jenner"]
    assert "pilot Ann" in run("status", "war.db")
    assert [step["step"] for step in run("history", "war.db", "Thunderbolt", "--json")["history"]] == [
        1,
        2,
        3,
    ]
    assert "Kurita: Panther ready; Dragon damaged; Jenner destroyed." in run("history", "war.db")


def test_a_list_that_only_names_its_cards_is_recorded_with_a_card_file(run):
    cards = saved("cards.json", roster(mech("Anvil AV-1", None), mech("Cricket CR-2", None), sides={}))
    for name, chassis, model in (("one.mul", "Anvil", "AV-1"), ("two.mul", "Cricket", "CR-2")):
        Path(name).write_text(f'<unit><entity chassis="{chassis}" model="{model}"/></unit>')
    assert "--cards" in run("record", "war.db", "one.mul", exits=2)
    run("record", "war.db", "one.mul", "--cards", cards)
    units = run("next", "war.db", "--onto", "two.mul", "--cards", cards, "--json")["units"]
    assert [one["name"] for one in units] == ["Cricket CR-2", "Anvil AV-1"]
