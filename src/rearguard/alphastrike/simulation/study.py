"""Cuts a simulation into chunks of games. The answer is the same however they are cut up and shared out."""

import secrets
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rearguard import limits
from rearguard.alphastrike.play.repairs import ACES, Profile
from rearguard.alphastrike.scenario import Scenario
from rearguard.alphastrike.simulation.assumptions import assumptions
from rearguard.alphastrike.simulation.games import finish, play
from rearguard.alphastrike.simulation.lineup import line_up, why_already_over
from rearguard.alphastrike.simulation.map_tables import MapTables
from rearguard.alphastrike.simulation.results import Results, run_of
from rearguard.alphastrike.simulation.settings import Variant, Vary, variants
from rearguard.alphastrike.simulation.setup import Setup
from rearguard.alphastrike.simulation.tally import Tally
from rearguard.alphastrike.simulation.turn import Journals
from rearguard.errors import InputError, quoted
from rearguard.reasons import Reason, counted

GAMES = 1000
SEED = 0

_FIRST_CHUNK = 50
_UNITS_A_CHUNK = 16_000
_MOST_IN_A_CHUNK = 1000


class Chunk(NamedTuple):
    run: int
    games: range


@dataclass(frozen=True)
class Study:
    """Holds all that decides a simulation's answer. It is small, so it can be sent to another process."""

    variants: tuple[Variant, ...]
    model: tuple[Reason, ...]
    games: int
    seed: int
    prices: Profile
    key: str
    """It tells a process that has kept its tables that a chunk belongs to the same study."""

    @classmethod
    def of(
        cls,
        scenario: Scenario,
        games: int = GAMES,
        seed: int = SEED,
        vary: Vary | None = None,
        prices: Profile = ACES,
    ) -> "Study":
        if not (isinstance(games, int) and 1 <= games <= limits.SIMULATED_GAMES):
            raise InputError(
                f"A simulation plays from 1 to {limits.SIMULATED_GAMES:,} games, not {quoted(games)}."
            )
        if not (isinstance(seed, int) and 0 <= seed < 2**64):
            raise InputError(f"A seed is a whole number from 0 to {2**64 - 1}, not {quoted(seed)}.")
        lineups = [(settings, line_up(varied)) for settings, varied in variants(scenario, vary or {})]
        played = tuple(Variant(settings, lineup.scenario) for settings, lineup in lineups)
        notes = dict.fromkeys(note for _, lineup in lineups for note in lineup.notes)
        model = (*notes, *assumptions([variant.scenario for variant in played], prices))
        study = cls(played, model, games, seed, prices, secrets.token_hex(16))
        causes = [why_already_over(study.scenario(run)) for run in range(study.runs)]
        if all(causes):
            raise InputError(f"The battle is over before it starts: {causes[-1]}.")
        return study

    @property
    def runs(self) -> int:
        """Each variant has two runs: the even one with Forced Withdrawal, and the odd one without."""
        return 2 * len(self.variants)

    def scenario(self, run: int) -> Scenario:
        return self.variants[run // 2].scenario.with_options(forced_withdrawal=run % 2 == 0)

    def chunks(self, most: int = _MOST_IN_A_CHUNK) -> Iterator[Chunk]:
        """Yields the same games of every run before the next ones. The first are few, for an early answer."""
        units = len(self.variants[0].scenario.units)
        size, first = min(_UNITS_A_CHUNK // units, most), 0
        while first < self.games:
            games = range(first, min(first + (size if first else min(size, _FIRST_CHUNK)), self.games))
            yield from (Chunk(run, games) for run in range(self.runs))
            first = games.stop


class Player:
    """Plays a study's chunks, and keeps the tables that they fill for the next ones."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._setups: dict[int, Setup] = {}

    def play(self, chunk: Chunk, journals: Journals | None = None) -> Generator[float, None, Tally]:
        variant, without = divmod(chunk.run, 2)
        study = self.study
        return play(self._setup(variant), not without, study.seed, chunk.games, journals)

    def _setup(self, variant: int) -> Setup:
        if variant not in self._setups:
            scenario = self.study.variants[variant].scenario
            known = (setup.map for setup in self._setups.values() if setup.map.suits(scenario))
            self._setups[variant] = Setup(
                scenario, next(known, None) or MapTables(scenario), self.study.prices
            )
        return self._setups[variant]


class Progress:
    """Adds up tallies in the order of `Study.chunks`. Games count once every run has played them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.played = 0
        """This counts the games of all runs together."""
        self._totals: list[Tally] = []
        self._waiting: list[Tally] = []

    @property
    def total(self) -> int:
        return self.study.games * self.study.runs

    def add(self, tally: Tally) -> None:
        self.played += tally.games
        self._waiting.append(tally)
        if len(self._waiting) < self.study.runs:
            return
        if self._totals:
            self._totals = [total + more for total, more in zip(self._totals, self._waiting, strict=True)]
        else:
            self._refuse_if_nothing_happened()
            self._totals = self._waiting
        self._waiting = []

    def results(self) -> Results | None:
        """Returns the figures so far, or None before there are any."""
        study, totals = self.study, self._totals
        runs = tuple(
            run_of(study.scenario(run), study.variants[run // 2].settings, study.prices, tally)
            for run, tally in enumerate(totals)
        )
        return Results(totals[0].games, study.games, study.seed, study.model, runs) if runs else None

    def _refuse_if_nothing_happened(self) -> None:
        if any(tally.attacks for tally in self._waiting):
            return
        scenario = self.study.variants[0].scenario
        turns = counted(scenario.options.turns - scenario.turn + 1, "turn")
        if all(side.tactic == "hold" for side in scenario.sides.values()):
            cause = "Every side holds its ground, out of range or out of sight. Give one the tactic engage."
        else:
            cause = "Look for terrain that keeps them apart, or units too slow to close in the option turns."
        raise InputError(f"The sides never meet: in {turns} no unit had a shot that could do damage. {cause}")


def in_one_process(progress: Progress) -> Iterator[None]:
    """Plays the whole study into `progress`, and pauses after each chunk."""
    player = Player(progress.study)
    for chunk in progress.study.chunks():
        progress.add(finish(player.play(chunk)))
        yield
