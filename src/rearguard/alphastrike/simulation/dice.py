"""Throws dice for games that are played in step. A game's dice never depend on the games beside it."""

from enum import IntEnum, auto

import numpy as np

from rearguard.geometry.hexfield import Array

_TOTALS = np.array([first + second for first in range(1, 7) for second in range(1, 7)])


class Purpose(IntEnum):
    INITIATIVE = auto()
    MOVE_ORDER = auto()
    EQUAL_HEXES = auto()
    EQUAL_TARGETS = auto()
    TO_HIT = auto()
    MINIMAL_DAMAGE = auto()
    ROLL_AFTER_ATTACK = auto()
    ROLL_AFTER_TERRAIN = auto()
    SALVAGE = auto()


class TurnDice:
    """Throws one turn's dice for the games numbered in `games`, with a column for each unit.

    Each turn and purpose has a random stream of its own, in which each game has a fixed stretch.
    """

    def __init__(self, seed: int, turn: int, games: Array, units: int) -> None:
        self._seed, self._turn, self._games, self._units = seed, turn, games, units
        self._thrown: dict[tuple[int, Purpose, int], Array] = {}

    def below(self, bound: int, purpose: Purpose, throw: int = 0) -> Array:
        """Returns whole numbers from 0 up to `bound`. Asking again gives the same, unless `throw` differs."""
        if (key := (bound, purpose, throw)) not in self._thrown:
            first, last = int(self._games[0]), int(self._games[-1])
            stream = np.random.PCG64(np.random.SeedSequence([self._turn, purpose, throw, self._seed]))
            stream.advance(first * self._units)
            bits = np.asarray(stream.random_raw((last + 1 - first, self._units)))[self._games - first]
            self._thrown[key] = ((bits >> np.uint64(1)) % np.uint64(bound)).astype(np.intp)
        return self._thrown[key]

    def one(self, purpose: Purpose) -> Array:
        return self.below(6, purpose) + 1

    def two(self, purpose: Purpose, throw: int = 0) -> Array:
        """Returns totals of 2D6."""
        return np.asarray(_TOTALS.take(self.below(len(_TOTALS), purpose, throw)))
