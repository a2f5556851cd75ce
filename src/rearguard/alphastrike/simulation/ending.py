"""Ends many games at once: it finds who won, each unit's fate, and the repair bill."""

from collections.abc import Generator, Iterator
from typing import get_args

import numpy as np

from rearguard.alphastrike.play.fates import fate_of
from rearguard.alphastrike.ruling import Status
from rearguard.alphastrike.simulation.dice import Purpose, TurnDice
from rearguard.alphastrike.simulation.moving import withdrawals
from rearguard.alphastrike.simulation.positions import Positions, Standing, fighting_by_side, take_stock
from rearguard.alphastrike.simulation.setup import Setup
from rearguard.alphastrike.simulation.tables import each
from rearguard.alphastrike.simulation.tally import FATES, FIGURES, Tally, sums
from rearguard.geometry.hexfield import Array

_STATUSES: tuple[Status, ...] = get_args(Status)
_FATE_OF = np.array(
    [
        [[FATES.index(fate_of(status, hurt, holds)) for holds in (False, True)] for hurt in (False, True)]
        for status in _STATUSES
    ]
)
_AFTER_THE_BATTLE = 0
"""The dice for salvage are thrown as if in this turn."""


def add_endings(
    tally: Tally, setup: Setup, forced_withdrawal: bool, seed: int, position: Positions, turns: int
) -> Iterator[None]:
    """Adds to `tally` the games that have ended in this position, after so many turns."""
    standing, games = take_stock(setup, forced_withdrawal, position), len(position.number)
    fighting = fighting_by_side(setup, standing)
    won = fighting & (fighting.sum(axis=1, keepdims=True) == 1)
    holds = won[:, setup.side]

    hurt, cost = each(setup.repair_of, position.state.ravel()).T.reshape(2, *position.state.shape)
    status = yield from _statuses(setup, position, standing)
    fate = _FATE_OF[status, hurt, holds.astype(np.intp)]
    destroyed, abandoned = (fate == FATES.index(lost) for lost in ("destroyed", "abandoned"))

    def salvages(unit: int, dice: int, holds_field: bool) -> bool:
        return setup.prices.salvages(setup.scenario.units[unit], dice, holds_field)

    dice = TurnDice(seed, _AFTER_THE_BATTLE, position.number, len(setup.side)).two(Purpose.SALVAGE)
    home = ~destroyed & ~abandoned
    repaired = home.copy()
    repaired[destroyed] = each(salvages, np.nonzero(destroyed)[1], dice[destroyed], holds[destroyed])
    by_unit = {
        "destroyed": destroyed,
        "withdrawn": fate == FATES.index("withdrawn"),
        "home": home,
        "repair_cost": cost * repaired,
    }
    by_side = np.stack([by_unit[name].astype(np.int64) @ setup.members for name in FIGURES], axis=1)

    tally.games += games
    tally.wins += won.sum(axis=0)
    tally.turns += sums(np.full(games, turns))
    tally.figures += sums(np.concatenate([by_side, by_side.sum(axis=2, keepdims=True)], axis=2))
    np.add.at(tally.fates, (np.arange(len(setup.side)), fate), 1)
    np.add.at(tally.falls, (setup.side[np.nonzero(destroyed)[1]], position.cell[destroyed]), 1)


def _statuses(setup: Setup, position: Positions, standing: Standing) -> Generator[None, None, Array]:
    """Returns each unit's place in `_STATUSES`."""
    cut_off = np.zeros_like(standing.withdrawing)
    moves = yield from withdrawals(setup, position, standing, *np.nonzero(standing.withdrawing))
    cut_off[standing.withdrawing] = [move is None for move in moves]
    found: dict[Status, Array] = {
        "destroyed": setup.states["destroyed"][position.state],
        "withdrawn": position.withdrawn,
        "fighting": standing.fighting,
        "cut-off": cut_off,
        "withdrawing": standing.withdrawing,
    }
    return np.select([*found.values()], [*map(_STATUSES.index, found)], _STATUSES.index("immobilized"))
