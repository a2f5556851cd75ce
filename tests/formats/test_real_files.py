"""Other people's files, which the project does not ship."""

from pathlib import Path

import pytest

from rearguard import formats
from rearguard.alphastrike.crippling import crippled_by

DATA = Path(__file__).parents[2].parent / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="The third-party sample files are not here.")


@pytest.mark.parametrize(
    ("name", "cards", "no_cards"),
    [("mul/all_units.json", 7642, 963), ("megamek/alpha_strike_stats.tsv", 9184, 1029)],
)
def test_every_published_card_loads_and_none_is_crippled(name, cards, no_cards):
    scenario, notes = formats.load(DATA / name)
    assert len(scenario.units) == cards
    assert any(note.endswith(f"no card: {no_cards}.") for note in notes)
    assert not [unit.name for unit in scenario.units if crippled_by(unit, unit.condition, "up")]


def test_every_board_keeps_its_lava_and_converts():
    paths = sorted((DATA / "megamek" / "boards").iterdir())
    assert len(paths) == 44
    for path in paths:
        scenario = formats.load(path).scenario
        assert len(scenario.map.terrain.get("lava", ())) == path.read_bytes().count(b"magma:2")
        assert formats.read(formats.dump(scenario).encode(), "a.yaml").scenario == scenario


@pytest.mark.parametrize(("number", "units"), [(167, 389), (168, 451)])
def test_vitoria(number, units):
    scenario, notes = formats.load(next((DATA / "tiller" / "Scenarios").glob(f"{number}.*")))
    assert (len(scenario.units), scenario.map.columns, scenario.map.rows) == (units, 209, 101)
    bridges = [at for kind, hexes in scenario.map.terrain.items() if "bridge" in kind for at in hexes]
    assert len(set(bridges).intersection(scenario.map.terrain["water"])) == len(bridges) == 13
    assert 2 * sum(map(len, scenario.map.hexsides.values())) == 13_748
    assert not any("only one of their hexes" in note for note in notes)
