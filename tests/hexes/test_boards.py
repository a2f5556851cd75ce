"""Withdrawals over real MegaMek boards, where they are at hand."""

import random
from pathlib import Path

import pytest
from hexes.oracle import Oracle
from hexes.positions import crippled, position

from rearguard import formats
from rearguard.alphastrike.movement.check import check
from rearguard.alphastrike.movement.withdrawal import rule

BOARDS = sorted((Path(__file__).parents[3] / "shared/data/megamek/boards").glob("*.board"))
LANCE = [{"move": '8"/6"j'}, {"move": '6"t', "type": "CV"}, {"move": '12"h', "type": "CV"}]


@pytest.mark.skipif(not BOARDS, reason="The MegaMek boards are not beside the repository.")
@pytest.mark.parametrize("path", BOARDS, ids=lambda path: path.stem)
def test_a_lance_withdraws(path):
    board, rng = formats.load(path).scenario.map, random.Random(path.name)
    columns = rng.sample(range(1, board.columns + 1), len(LANCE))
    units = [crippled(card["move"], (column, 2), **card) for column, card in zip(columns, LANCE, strict=True)]
    scenario = position(board, *units)
    for unit, ruling in zip(scenario.units, rule(scenario), strict=True):
        oracle, pace = Oracle(scenario, unit), ruling.recommended or "ground"
        found = ruling.route and oracle.measure(oracle.start(), pace, ruling.route.moves)
        if board.columns * board.rows <= 16 * 17 and pace != "jump":
            assert found == oracle.best(oracle.start(), pace)
        if ruling.route:
            assert check(scenario, unit.name, ruling.route.moves[0].end, pace=pace).legal
        else:
            assert any("blocked by" in reason.text for reason in ruling.reasons)
