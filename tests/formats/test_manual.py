"""The reference pages keep up with the code."""

import re
from pathlib import Path

import pytest

from rearguard import formats, limits
from rearguard.alphastrike.terrain import TERRAIN
from rearguard.formats import limits as file_limits

DOCS = Path(__file__).parents[2] / "docs"


def test_every_key_and_kind_of_terrain_is_described():
    words = set(re.findall(r"`\{?([\w-]+)[`:]", (DOCS / "scenario-file.md").read_text("utf-8")))
    keys = {key for model in formats.schema()["$defs"].values() for key in model["properties"]}
    assert (keys | set(TERRAIN)) - words == set()


@pytest.mark.parametrize("module", [limits, file_limits])
def test_every_limit_is_stated(module):
    stated = re.findall(r"\d[\d,]*\d", (DOCS / "limits.md").read_text("utf-8"))
    figures = {name: value for name, value in vars(module).items() if name.isupper()}
    written = {name: f"{value >> 20 if name == 'BYTES' else value:,}" for name, value in figures.items()}
    assert {name for name, figure in written.items() if figure not in stated} == set()
