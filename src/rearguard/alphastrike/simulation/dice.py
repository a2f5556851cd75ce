"""Dice for games that are played in step. A game throws the same dice whichever games it is played beside."""

from enum import IntEnum, auto

import numpy as np

from rearguard.geometry.hexfield import Array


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


class Dice:
    """One turn's dice for the games numbered in `games`, with a column for each unit.

    Each turn and purpose has a random stream of its own, in which each game has a fixed stretch.
    """

    def __init__(self, seed: int, turn: int, games: Array, units: int) -> None:
        self._seed, self._turn, self._games, self._units = seed, turn, games, units
        self._thrown: dict[tuple[Purpose, int], Array] = {}

    def below(self, bound: int, purpose: Purpose, throw: int = 0) -> Array:
        """Returns whole numbers from 0 up to `bound`. Asking again gives the same, unless `throw` differs."""
        if (purpose, throw) not in self._thrown:
            first, last = int(self._games[0]), int(self._games[-1])
            stream = np.random.PCG64(np.random.SeedSequence([self._turn, purpose, throw, self._seed]))
            stream.advance(first * self._units)
            bits = np.asarray(stream.random_raw((last + 1 - first, self._units)))[self._games - first]
            self._thrown[purpose, throw] = (bits >> np.uint64(1)).astype(np.int64)
        return (self._thrown[purpose, throw] % bound).astype(np.intp)

    def one(self, purpose: Purpose) -> Array:
        return self.below(6, purpose) + 1

    def two(self, purpose: Purpose, throw: int = 0) -> Array:
        """Returns totals of 2D6."""
        first, second = np.divmod(self.below(36, purpose, throw), 6)
        return np.asarray(first + second + 2)
