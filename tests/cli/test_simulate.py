import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rearguard.battle import Battle

SKIRMISH = """
rules: alpha-strike
options: {turns: 8}
map: {columns: 5, rows: 9, terrain: {woods: [0204]}}
units:
  - {name: "<b>Wasp", side: Davion & Co, size: 1, move: 8", armor: 1, structure: 2, damage: 2/2/0, skill: 1}
  - {name: Scorpion, side: Kurita, type: CV, size: 1, move: 8"t, armor: 1, structure: 2, damage: 1/1/0}
"""


@pytest.fixture
def simulate(run):
    Path("skirmish.yaml").write_text(SKIRMISH)
    return lambda *words: run("simulate", "skirmish.yaml", "--games", "60", *words)


def test_it_leads_with_one_sentence_and_ends_with_the_model(simulate):
    words = simulate().words
    assert words.startswith("With Forced Withdrawal Davion & Co is favoured, winning ")
    for told in ("60 games each way, seed 0", "Kurita wins", "Repair bill", "Comes home, Kurita Scorpion"):
        assert told in words
    assert "The model [Rearguard's reading] - It is played on the scenario's map of 5 by 9 hexes." in words


def test_the_json_has_the_shape_that_programs_expect(simulate):
    found = simulate("--json", "--seed", "4").json
    assert (found["games"], found["seed"]) == (60, 4)
    assert all(set(reason) >= {"code", "text", "source"} for reason in found["model"])
    assert [run["forced_withdrawal"] for run in found["runs"]] == [True, False]
    for run in found["runs"]:
        sides = run["sides"].values()
        figures = [side[key] for side in sides for key in ("wins", "destroyed", "withdrawn", "repair_cost")]
        assert all(one["low"] <= one["mean"] <= one["high"] for one in (run["turns"], run["draws"], *figures))
        assert run["draws"]["mean"] + sum(side["wins"]["mean"] for side in sides) == pytest.approx(1)
        assert sum(fall["units"] for fall in run["falls"]) == pytest.approx(run["total"]["destroyed"]["mean"])
        assert run["units"]["Scorpion"]["home"]["mean"] == run["sides"]["Kurita"]["home"]["mean"]
    assert (
        found["runs"][0]["total"]["withdrawn"]["mean"] > 0 == found["runs"][1]["total"]["withdrawn"]["mean"]
    )


def test_vary_plays_each_setting_as_if_the_file_said_so(simulate):
    varied = simulate("--json", "--vary", "davion & co.skill=9, 1").json
    assert [run.pop("settings") for run in varied["runs"]] == [{"davion & co.skill": s} for s in "9911"]
    assert [run | {"settings": {}} for run in varied["runs"][2:]] == simulate("--json").json["runs"]
    assert "Davion & Co wins most often at davion & co.skill=1" in varied["summary"]


def test_the_picture_has_the_chart_and_both_maps_and_keeps_names_as_text(simulate):
    assert simulate("--svg", "found.svg").status == 0
    texts = [node.text for node in ElementTree.parse("found.svg").iter("{http://www.w3.org/2000/svg}text")]
    assert {"Davion & Co wins", "Turns in a game", "Where units fall"} <= set(texts)
    assert sum(text.endswith("destroyed in a game") for text in texts) == 2


def test_saved_games_are_the_first_ten_of_each_run_and_are_not_overwritten(simulate):
    found = simulate("--games", "10", "--save-games", "games", "--json").json
    for rule, run in zip(("on", "off"), found["runs"], strict=True):
        saved = [json.loads(path.read_text()) for path in Path("games").glob(f"{rule}-*.json")]
        battles = [Battle.read(game) for game in saved]
        assert len(battles) == 10 and "overrule" not in json.dumps(saved)
        assert {battle.start.options.forced_withdrawal for battle in battles} == {rule == "on"}
        assert sum(battle.turn - 1 for battle in battles) / 10 == run["turns"]["mean"]
    again = simulate("--save-games", "games")
    assert (again.status, again.out) == (2, "") and "already holds saved games" in again.err
    assert simulate("--games", "1", "--save-games", "games", "--force").status == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--vary", "skill"], "is not KEY=A,B"),
        (["--vary", "skill=3,"], "is not KEY=A,B"),
        (["--save-games", "skirmish.yaml"], "is a file, not a folder"),
        (["--svg", "skirmish.yaml"], "must end in .svg"),
    ],
)
def test_a_slip_is_refused_before_any_game(simulate, words, cause):
    done = simulate(*words)
    assert (done.status, done.out) == (2, "") and cause in done.err


def test_a_napoleonic_file_is_refused(run):
    assert "not for this file's rules" in run("simulate", "zoc-1-forward.yaml").err


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal.")
def test_a_terminal_shows_progress_and_ctrl_c_gives_the_figures_so_far(simulate):
    import pty
    import re

    screen, terminal = pty.openpty()
    words = ["simulate", "skirmish.yaml", "--games", "10000000", "--jobs", "2", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "rearguard", *words],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": "1"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while not re.search(rb"\d{3}/20000000", shown):
                shown += os.read(screen, 4096)
            os.killpg(process.pid, signal.SIGINT)
            found = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
            os.close(screen)
    assert process.returncode == 130
    assert 50 <= found["games"] < found["games_asked"] == 10_000_000
