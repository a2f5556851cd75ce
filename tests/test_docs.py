"""Runs the examples of the README and the docs, a page at a time, in a scratch folder.

A `console` block's commands must print the lines under them, where `...` stands for anything left out. A
`python` block must run. A `yaml` or `csv` block whose first line is `# name` is saved under that name.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run_session(text):
    scripts = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "80"}
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        command, _, status = command.partition("  # exits ")
        done = subprocess.run(
            command,
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | scripts | {"PYTHONUTF8": "1"},
        )
        assert done.returncode == int(status or 0), f"{command}\n{done.stdout}"
        printed = " ".join(done.stdout.split())
        for piece in re.split(r"\.\.\.|\n", shown):
            assert " ".join(piece.split()) in printed, f"{command}\n{done.stdout}"


def runnable(page):
    return {"console", "python"} & {kind for kind, _ in BLOCK.findall(page.read_text("utf-8"))}


@pytest.mark.parametrize("page", [*filter(runnable, PAGES)], ids=lambda page: page.name)
def test_the_examples_do_what_the_page_says(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, text in BLOCK.findall(page.read_text("utf-8")):
        if kind == "console":
            run_session(text)
        elif kind == "python":
            exec(compile(text, page.name, "exec"), names)
        elif named := re.match(r"# ([\w.-]+\.\w+)\n", text):
            Path(named[1]).write_text(text, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
