"""Where a ruling rests on our reading and not on Peters' tests."""

from collections.abc import Iterator, Sequence

from rearguard.geometry.hexes import label, neighbours
from rearguard.napoleonic.board import Board, Prospect
from rearguard.napoleonic.closing import zoc_exceptions
from rearguard.napoleonic.ruling import ASSUMED, HexRuling
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import front
from rearguard.reasons import Reason, listed


def assumptions(
    board: Board, unit: Unit, hexes: Sequence[HexRuling], prospects: Sequence[Prospect]
) -> list[Reason]:
    """Those that decide whether `unit` gets away: one closed hex is enough, or else every open one."""
    escapes = any(one.open for one in hexes)
    resting: dict[str, list[str]] = {}
    for one, found in zip(hexes, prospects, strict=True):
        if one.open != escapes:
            continue
        grounds = list(_opening(board, unit, one, found) if escapes else _closing(unit, one, found))
        if grounds and all(grounds):
            resting.setdefault(listed(grounds), []).append(label(one.at))
        elif escapes:
            return []
    return [
        Reason(
            "assumption",
            f"{listed(where)} {'is' if len(where) == 1 else 'are'} {'open' if escapes else 'closed'} "
            f"only on the assumption that {grounds}.",
            ASSUMED,
        )
        for grounds, where in resting.items()
    ]


def _closing(unit: Unit, one: HexRuling, found: Prospect) -> Iterator[str]:
    """What each cause assumes; '' for a cause that Peters saw in the game."""
    for reason in one.reasons:
        if reason.code == "off-map":
            yield "a unit cannot retreat off the map"
        elif reason.code == "overstacked":
            yield "the stacking limit binds a retreat"
        elif reason.code == "terrain":
            yield f"the terrain table is right about {listed(found.barriers)}"
        elif reason.code == "enemy-unit":
            yield ""
        elif found.friends and not found.shelter and unit.kind != "skirmisher":
            yield "a leader, a wagon or a fellow loser does not hold a hex open"
        elif any(enemy.kind == "infantry" and enemy.formation != "square" for enemy in found.zoc):
            yield ""
        else:
            yield f"{found.zoc[0].description} exerts a ZOC there"


def _opening(board: Board, unit: Unit, one: HexRuling, found: Prospect) -> Iterator[str]:
    for reason in one.reasons:
        if reason.code == "friendly-unit":
            yield "friends shelter a skirmisher" if reason.source == ASSUMED else ""
        elif reason.source == ASSUMED:
            yield f"Weak ZOC opens a {one.arc} hex"
        else:
            yield "" if unit.has_front else "all six hexes of a routed unit or a leader count as rear"
    if not found.zoc and not zoc_exceptions(found, unit.kind, one.arc, board.options):
        for enemy in board.enemies(unit, neighbours(one.at)):
            # Peters saw only that a formed unit has no ZOC to its flanks and rear.
            if not enemy.has_front or enemy.formation == "square" or one.at in front(enemy, board.series):
                yield f"{enemy.name} ({enemy.description}) exerts no ZOC there"
                return
