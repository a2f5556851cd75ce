import json
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from rearguard import cli

ROOT = Path(__file__).parents[2]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        return " ".join(self.out.split())


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in a scratch folder that holds the cases."""
    shutil.copytree(ROOT / "tests/cases", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            cli.main(arguments)
        return Result(stop.value.code, *capsys.readouterr())

    return run
