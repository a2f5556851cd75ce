"""What is true of the program whatever the command."""

import io
import os
import signal
import subprocess
import sys
import threading
from importlib.metadata import version
from pathlib import Path

import pytest

from rearguard import api, cli
from rearguard.cli import output

PROGRAM = [sys.executable, "-m", "rearguard"]


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_is_listed_and_has_help(run, name):
    assert f"{name} {cli.COMMANDS[name]}" in run().words
    result = run(name, "--help")
    assert result.status == 0 and f"rearguard {name}" in result.out


def test_version(run):
    assert run("--version").out == f"rearguard {version('rearguard')}\n"


def test_schema(run):
    assert "half_structure" in run("schema").out
    assert run("schema", "--json").json["$schema"].startswith("http")


def test_demo_rules_on_both_games_and_its_advice_works(run):
    words = run("demo").words
    assert "Thunderbolt is withdrawing" in words and "IR 3 is eliminated" in words
    for advice in ("demo --save examples", "rule examples/thunderbolt.yaml"):
        assert f"rearguard {advice}" in words
        assert run(*advice.split()).status == 0
    assert [one["rules"] for one in run("demo", "--json").json["examples"]] == ["alpha-strike", "napoleonic"]


def test_demo_keeps_an_edited_copy(run):
    Path("mine").mkdir()
    Path("mine/thunderbolt.yaml").write_text("edited")
    assert len(run("demo", "--save", "mine", "--json").json["saved"]) == len(api.examples()) - 1
    assert Path("mine/thunderbolt.yaml").read_text() == "edited"


def test_ctrl_c_ends_quietly(run, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(api, "rule", interrupted)
    result = run("rule", "thunderbolt.yaml")
    assert (result.status, result.out, result.err.strip()) == (130, "", "")


def test_ctrl_c_ends_quietly_when_a_library_makes_another_error_of_it(run, monkeypatch):
    def loading(*_):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            print("Traceback", file=sys.stderr)
        raise ImportError

    monkeypatch.setattr(api, "rule", loading)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    result = run("rule", "thunderbolt.yaml")
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert result == (130, "", "")


@pytest.mark.usefixtures("run")
def test_a_closed_pipe_ends_quietly_with_the_usual_status():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "rule", "zoc-3-flank.yaml"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.usefixtures("run")
def test_an_ascii_console_gets_a_ruling_and_only_what_it_needs_is_imported():
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONVERBOSE": "1"}
    done = subprocess.run([*PROGRAM, "rule", "zoc-5-skirmisher.yaml"], capture_output=True, env=environment)
    assert done.returncode == 0 and done.stdout.startswith(rb"J\xe4ger is eliminated.")
    assert b"import 'rearguard.napoleonic.retreat'" in done.stderr
    for heavy in ("numpy", "numba", "shapely", "fastapi", "openpyxl", "rearguard.views.picture.svg"):
        assert f"import '{heavy}'".encode() not in done.stderr


def test_long_work_shows_progress_on_a_terminal(monkeypatch):
    shown = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "Ruling" in text:
                shown.set()
            return super().write(text)

    monkeypatch.setattr("sys.stderr", Terminal())
    monkeypatch.setattr(output, "_PATIENCE_SECONDS", 3600)
    with output.working("Ruling"):
        pass
    assert sys.stderr.getvalue() == ""
    monkeypatch.setattr(output, "_PATIENCE_SECONDS", 0)
    with output.working("Ruling"):
        assert shown.wait(30)
    *_, drawn, wiped, rest = sys.stderr.getvalue().split("\r")
    assert (wiped, rest) == (" " * len(drawn), "")
