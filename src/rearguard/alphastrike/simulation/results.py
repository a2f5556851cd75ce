"""Gives what a simulation found, as estimates with their 95% intervals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple, Self, cast

import numpy as np

from rearguard.alphastrike.play.fates import Fate
from rearguard.alphastrike.play.repairs import Profile
from rearguard.alphastrike.scenario import Scenario
from rearguard.alphastrike.simulation.lineup import why_already_over
from rearguard.alphastrike.simulation.tally import FATES, FIGURES, Tally
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexfield import Array, Grid
from rearguard.geometry.hexmap import HexMap
from rearguard.reasons import Reason

_Z = NormalDist().inv_cdf(0.975)
_STUDENTS_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)
"""These are the 97.5th percentile, for 1 to 9 degrees of freedom."""


class Estimate(NamedTuple):
    """This is a mean over the games, and its 95% interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of_share(cls, count: int, games: int) -> Self:
        """Uses Wilson's interval, which stays honest at a share of 0 or 1."""
        middle = (count + _Z**2 / 2) / (games + _Z**2)
        reach = _Z * math.sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
        share = count / games
        return cls(share, min(max(middle - reach, 0), share), max(min(middle + reach, 1), share))

    @classmethod
    def of_mean(cls, total: int, squares: int, games: int, most: float, scale: float = 1) -> Self:
        """Uses Student's interval. One game shows no spread, so it gets all of 0 to `most`."""
        mean = total / games / scale
        if games == 1:
            return cls(mean, 0, max(most, mean))
        freedom = games - 1
        t = _STUDENTS_T[freedom - 1] if freedom <= len(_STUDENTS_T) else _Z + (_Z**3 + _Z) / (4 * freedom - 4)
        reach = t * math.sqrt((games * squares - total**2) / freedom) / games / scale
        return cls(mean, max(mean - reach, 0), max(min(mean + reach, most), mean))

    def differs_from(self, other: Self) -> bool:
        """Says whether the two intervals lie apart."""
        return self.low > other.high or self.high < other.low


class ForceResult(NamedTuple):
    """Says what a game does to a force: numbers of units, and support points."""

    destroyed: Estimate
    withdrawn: Estimate
    home: Estimate
    """This counts the units that come home, which are those neither destroyed nor abandoned."""
    repair_cost: Estimate


class SideResult(NamedTuple):
    wins: Estimate
    destroyed: Estimate
    withdrawn: Estimate
    home: Estimate
    repair_cost: Estimate


class UnitResult(NamedTuple):
    side: str
    home: Estimate
    """This is its chance of coming home."""
    fates: Mapping[Fate, float]


@dataclass(frozen=True, slots=True, repr=False)
class Run:
    """Sums up the games of one setting, with Forced Withdrawal or without it."""

    forced_withdrawal: bool
    settings: Mapping[str, str]
    scenario: Scenario
    """This is the scenario as it was played: on hexes, with every unit placed."""
    already_over: str
    """Says why its games had no turns, if they were over before they started."""
    turns: Estimate
    draws: Estimate
    sides: Mapping[str, SideResult]
    total: ForceResult
    """These are the figures of all sides together."""
    units: Mapping[str, UnitResult]
    falls: Mapping[str, Mapping[Hex, float]]
    """Says for each side how many of its units are destroyed in each hex in an average game."""


@dataclass(frozen=True, slots=True, repr=False)
class Results:
    games: int
    """Each run has this many games. It is less than `asked` if the simulation was stopped early."""
    asked: int
    seed: int
    model: tuple[Reason, ...]
    runs: tuple[Run, ...]
    """Each setting has a run with Forced Withdrawal, and then a run without."""

    @property
    def pairs(self) -> list[tuple[Run, Run]]:
        return list(zip(self.runs[::2], self.runs[1::2], strict=True))


def run_of(scenario: Scenario, settings: Mapping[str, str], prices: Profile, tally: Tally) -> Run:
    games, board = tally.games, cast(HexMap, scenario.map)
    grid = Grid(board.columns, board.rows, board.first)

    def losses(column: int, side: str | None) -> ForceResult:
        units = [unit for unit in scenario.units if side in (None, unit.side)]
        dearest = sum(prices.price(unit, "destroyed") or 0 for unit in units)
        found = {}
        for row, name in enumerate(FIGURES):
            total, squares = tally.figures[:, row, column]
            most, scale = (dearest, 100) if name == "repair_cost" else (len(units), 1)
            found[name] = Estimate.of_mean(total, squares, games, most, scale)
        return ForceResult(**found)

    def unit_result(side: str, counts: list[int]) -> UnitResult:
        fates = dict(zip(FATES, counts, strict=True))
        home = Estimate.of_share(games - fates["destroyed"] - fates["abandoned"], games)
        return UnitResult(side, home, {fate: count / games for fate, count in fates.items()})

    def falls(counts: Array) -> dict[Hex, float]:
        # Cell 0 holds the units that were destroyed before the battle.
        return {grid.hex(cell): int(counts[cell]) / games for cell in np.flatnonzero(counts).tolist() if cell}

    return Run(
        forced_withdrawal=scenario.options.forced_withdrawal,
        settings=settings,
        scenario=scenario,
        already_over=why_already_over(scenario),
        turns=Estimate.of_mean(tally.turns[0], tally.turns[1], games, scenario.options.turns),
        draws=Estimate.of_share(games - int(tally.wins.sum()), games),
        sides={
            side: SideResult(Estimate.of_share(int(tally.wins[index]), games), *losses(index, side))
            for index, side in enumerate(scenario.sides)
        },
        total=losses(-1, None),
        units={
            unit.name: unit_result(str(unit.side), counts)
            for unit, counts in zip(scenario.units, tally.fates.tolist(), strict=True)
        },
        falls=dict(zip(scenario.sides, map(falls, tally.falls), strict=True)),
    )
