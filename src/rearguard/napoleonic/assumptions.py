"""A ruling names the points on which it rests on our reading, and not on Peters' tests or a manual."""

from collections.abc import Collection, Iterator, Sequence

from rearguard.geometry.hexes import neighbours
from rearguard.napoleonic.board import Board, Prospect
from rearguard.napoleonic.closing import zoc_exceptions
from rearguard.napoleonic.ruling import HexRuling
from rearguard.napoleonic.series import ASSUMED, MANUAL
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import front
from rearguard.reasons import Reason, listed

_SAME_RULE = "this series has the Napoleonic game's exceptions to a ZOC"


def assumptions(
    board: Board,
    unit: Unit,
    hexes: Sequence[HexRuling],
    prospects: Sequence[Prospect],
    losers: Collection[str],
) -> list[Reason]:
    """Returns those that decide whether `unit` gets away: behind any closed hex, or every open one."""
    escapes = any(one.open for one in hexes)
    resting: dict[str, list[str]] = {}
    for one, found in zip(hexes, prospects, strict=True):
        if one.open != escapes:
            continue
        grounds = list(
            _opening(board, unit, one, found) if escapes else _closing(board, unit, one, found, losers)
        )
        if grounds:
            resting.setdefault(listed(grounds), []).append(one.label)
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


def _closing(board: Board, unit: Unit, one: HexRuling, found: Prospect, losers: Collection[str]) -> list[str]:
    """Says what each cause of a closed hex assumes. One cause that needs no assumption makes it empty."""
    grounds = []
    for reason in one.reasons:
        if reason.code == "off-map":
            grounds.append("a unit cannot retreat off the map")
        elif reason.code == "overstacked":
            grounds.append("the stacking limit binds a retreat")
            if any(name in losers for name in reason.by):
                grounds.append("the losers retreat one by one, in this order")
        elif reason.code == "terrain":
            grounds.append(f"the terrain table is right about {listed(found.barriers)}")
        elif reason.code == "enemy-unit":
            return []
        elif found.friends and not found.shelter and unit.kind != "skirmisher":
            grounds.append("a leader, a wagon or a fellow loser does not hold a hex open")
        elif any(_zoc_is_attested(board, enemy) for enemy in found.zoc):
            return []
        else:
            grounds.append(f"{found.zoc[0].description} exerts a ZOC there")
    return grounds


def _zoc_is_attested(board: Board, unit: Unit) -> bool:
    """Peters tested only infantry in line or column. The Civil War manual says who exerts a ZOC."""
    return unit.formation != "square" and (unit.kind == "infantry" or board.series.zoc_source == MANUAL)


def _opening(board: Board, unit: Unit, one: HexRuling, found: Prospect) -> Iterator[str]:
    """Says what it assumes that a hex is open."""
    if board.ground.is_bridge(one.at):
        yield "a loser may retreat onto a bridge"
    if found.zoc:
        # Either exception is enough, so one that needs no assumption settles it.
        grounds = [_exception(board, unit, one, reason) for reason in one.reasons]
        if None not in grounds:
            yield from dict.fromkeys(filter(None, grounds))
    elif board.series.zoc_source != MANUAL and not zoc_exceptions(
        found, unit.kind, one.arc, board.options, board.series
    ):
        for enemy in board.enemies(unit, neighbours(one.at)):
            # Peters saw only that a formed unit has no ZOC to its flanks and rear.
            if not enemy.has_front or enemy.formation == "square" or one.at in front(enemy, board.series):
                yield f"{enemy.name} ({enemy.description}) exerts no ZOC there"
                return


def _exception(board: Board, unit: Unit, one: HexRuling, reason: Reason) -> str | None:
    if reason.code == "friendly-unit" and unit.kind == "skirmisher":
        return "friends shelter a skirmisher"
    if reason.code == "weak-zoc" and one.arc != "rear":
        return f"Weak ZOC opens a {one.arc} hex"
    if reason.code == "weak-zoc" and not unit.has_front:
        return "all six hexes of a routed unit or a leader count as rear"
    return _SAME_RULE if board.series.source == ASSUMED else None
