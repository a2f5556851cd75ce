"""The reference pages keep up with the code."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from rearguard import formats
from rearguard.alphastrike.movement.terrain import TERRAIN

DOCS = Path(__file__).parents[2] / "docs"


def test_every_key_and_kind_of_terrain_is_described():
    words = set(re.findall(r"`\{?([\w-]+)[`:]", (DOCS / "scenario-file.md").read_text("utf-8")))
    keys = {key for model in formats.schema()["$defs"].values() for key in model["properties"]}
    assert (keys | set(TERRAIN)) - words == set()


# By module, the pattern of its constants that are limits.
LIMITS = {
    "limits": "[A-Z_]+",
    "formats.limits": "[A-Z_]+",
    "errors": "MOST_.*",
    "model": "MOST_.*",
    "napoleonic.costs": "MOST_.*",
    "napoleonic.series": "MOST_.*",
    **{
        f"alphastrike.odds.{name}": "MOST_.*"
        for name in ("shots", "distribution", "routes", "pursuers", "getaway")
    },
    "web.guards": "LARGEST_.*",
}


@pytest.mark.parametrize("module", LIMITS)
def test_every_limit_is_stated(module):
    stated = re.findall(r"\d+(?:,\d+)*", (DOCS / "limits.md").read_text("utf-8"))
    constants = vars(import_module(f"rearguard.{module}"))
    figures = {name: value for name, value in constants.items() if re.fullmatch(LIMITS[module], name)}
    assert figures
    missing = [
        name for name, n in figures.items() if f"{n:,}" not in stated and f"{n / 2**20:g}" not in stated
    ]
    assert missing == []
