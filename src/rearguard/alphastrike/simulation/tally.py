"""Adds up games. A tally holds only whole numbers, so tallies add up the same in any order."""

from dataclasses import dataclass, fields
from typing import Self, get_args

import numpy as np

from rearguard.alphastrike.play.fates import Fate
from rearguard.alphastrike.simulation.setup import Setup
from rearguard.geometry.hexfield import Array

FATES: tuple[Fate, ...] = get_args(Fate)
FIGURES = ("destroyed", "withdrawn", "home", "repair_cost")
"""These are counted for each side in each game. The repair cost is in hundredths of a point."""


@dataclass(slots=True)
class Tally:
    games: int
    attacks: int
    wins: Array
    """Counts the games that each side won."""
    turns: Array
    """Holds the sum over the games, and the sum of the squares."""
    figures: Array
    """Holds the same two sums, by `FIGURES` and by side. A last column holds all sides together."""
    fates: Array
    """Counts how often each unit, in rows, met each of `FATES`."""
    falls: Array
    """Counts how often a unit of each side, in rows, was destroyed in each cell."""

    @classmethod
    def empty(cls, setup: Setup) -> Self:
        units, sides = setup.members.shape
        return cls(
            games=0,
            attacks=0,
            wins=np.zeros(sides, np.int64),
            turns=np.zeros(2, object),
            figures=np.zeros((2, len(FIGURES), sides + 1), object),
            fates=np.zeros((units, len(FATES)), np.int64),
            falls=np.zeros((sides, setup.map.grid.size), np.int64),
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


def sums(values: Array) -> Array:
    """Adds up the rows and their squares, as Python's integers, which cannot overflow."""
    exact = values.astype(object)
    return np.array([exact.sum(axis=0), (exact * exact).sum(axis=0)], object)
