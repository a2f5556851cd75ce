"""Keeps the running score of a campaign's battles."""

from collections.abc import Mapping
from typing import NamedTuple

from rearguard.alphastrike.play.fates import Victory


class Total(NamedTuple):
    """This counts one side's results so far. A battle that nobody won counts as drawn."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    defeated_pv: int = 0
    kill_points: int = 0


def with_battle(totals: Mapping[str, Total], victory: Victory) -> Mapping[str, Total]:
    """Returns each side's total with one more battle. A battle with only one side scores nothing."""
    if len(victory.scores) < 2:
        return totals
    after = dict(totals)
    for score in victory.scores:
        before = after.get(score.side, Total())
        after[score.side] = Total(
            won=before.won + (victory.winner == score.side),
            drawn=before.drawn + (victory.winner is None),
            lost=before.lost + (victory.winner not in (None, score.side)),
            defeated_pv=before.defeated_pv + score.defeated_pv,
            kill_points=before.kill_points + score.kill_points,
        )
    return after
