"""The pictures in docs/ are what the program draws. Run this file with Python to draw them again."""

from pathlib import Path

import pytest

from rearguard import api

FOLDER = Path(__file__).parents[2] / "docs/pictures"
NAMES = ("thunderbolt", "lance-table", "lance-hexes", "hps-2-captured", "hps-3-flank", "check")


def drawn(name):
    if name != "check":
        return api.rule(api.load(api.examples()[name])).svg()
    scenario = api.load(api.examples()["lance-hexes"])
    verdict, ends = api.check(scenario, "Warhammer", "1108"), api.legal_ends(scenario, "Warhammer")
    return api.rule(scenario, "Warhammer").svg(verdict=verdict, ends=ends)


@pytest.mark.parametrize("name", NAMES)
def test_picture_is_current(name):
    current = (FOLDER / f"{name}.svg").read_text(encoding="utf-8") == drawn(name)
    assert current, "Run: python tests/views/test_docs_pictures.py"


if __name__ == "__main__":
    for name in NAMES:
        (FOLDER / f"{name}.svg").write_bytes(drawn(name).encode())
