"""`rearguard.simulate` plays an Alpha Strike scenario many times, with Forced Withdrawal and without it."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

from rearguard.alphastrike.play.repairs import PROFILES, Profile
from rearguard.alphastrike.scenario import Scenario
from rearguard.alphastrike.simulation.results import Results, Run
from rearguard.alphastrike.simulation.saved import SavedGame, saved_games
from rearguard.alphastrike.simulation.settings import Vary
from rearguard.alphastrike.simulation.study import GAMES, SEED, Progress, Study, in_one_process
from rearguard.errors import InputError, quoted
from rearguard.model import Position, choose
from rearguard.reasons import Reason
from rearguard.views.alphastrike.simulation import headline, simulation_json, simulation_lines
from rearguard.views.data import Json
from rearguard.views.lines import Line, plain

MOST_JOBS = 60 if sys.platform == "win32" else 1000
"""Windows allows a pool far fewer processes than other systems do."""

_WORTH_PROCESSES = 400


@dataclass(frozen=True, repr=False)
class Simulation:
    """Holds what the games showed. `str()` tells it, and a notebook draws it."""

    study: Study
    results: Results

    @property
    def games(self) -> int:
        """Each run has this many games."""
        return self.results.games

    @property
    def seed(self) -> int:
        return self.results.seed

    @property
    def model(self) -> tuple[Reason, ...]:
        return self.results.model

    @property
    def runs(self) -> tuple[Run, ...]:
        """Each setting has a run with Forced Withdrawal, and then a run without."""
        return self.results.runs

    @property
    def headline(self) -> str:
        return headline(self.results)

    def battles(self, count: int = 10) -> Iterator[SavedGame]:
        """Yields the first games of each run, played again through the referee as running battles."""
        return saved_games(self.study, min(count, self.games))

    def json(self) -> Json:
        """Returns what `rearguard simulate --json` prints."""
        return simulation_json(self.results)

    def lines(self) -> Iterator[Line]:
        return simulation_lines(self.results)

    def svg(self) -> str:
        """Draws the chart, and the maps of where units fall."""
        from rearguard.views.alphastrike.simulation_picture import sheet

        return sheet(self.results).svg()

    def __str__(self) -> str:
        return plain(self.lines())

    def __repr__(self) -> str:
        return f"<Simulation: {len(self.runs)} runs of {self.games:,} games>"

    def _repr_svg_(self) -> str:
        return self.svg()


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a simulation. `so_far` is None if no game had been played in every run."""

    def __init__(self, so_far: Simulation | None) -> None:
        self.so_far = so_far


def study_of(scenario: Position, games: int, seed: int, vary: Vary | None, repairs: str | Profile) -> Study:
    """Checks a request for a simulation, from wherever it came."""
    if not isinstance(scenario, Position):
        raise TypeError("simulate() takes a scenario. To simulate a file, call simulate(load(path)).")
    if not isinstance(scenario, Scenario):
        raise InputError(f"Only Alpha Strike can be simulated, and these rules are {scenario.rules}.")
    if not isinstance(repairs, Profile):
        try:
            repairs = PROFILES[choose("a set of repair prices", PROFILES)(repairs)]
        except ValueError as error:
            raise InputError(str(error)) from None
    return Study.of(scenario, games, seed, vary, repairs)


def _so_far(progress: Progress) -> Simulation | None:
    results = progress.results()
    return Simulation(progress.study, results) if results else None


def simulate(
    scenario: Position,
    games: int = GAMES,
    seed: int = SEED,
    *,
    vary: Vary | None = None,
    repairs: str | Profile = "aces",
    jobs: int | None = None,
    dask: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Simulation:
    """Plays `games` games with Forced Withdrawal and as many without, for each setting of `vary`.

    The answer depends on `seed`, and never on `jobs`, which is the number of processes, or on `dask`, which
    is a scheduler's address. `progress` is called now and then with the games played and the games in all.
    """
    return run(study_of(scenario, games, seed, vary, repairs), jobs, dask, progress)


def run(
    study: Study,
    jobs: int | None = None,
    dask: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Simulation:
    totals = Progress(study)
    try:
        with closing(_work(totals, jobs, dask)) as work:
            for _ in work:
                if progress:
                    progress(totals.played, totals.total)
    except KeyboardInterrupt:
        raise Interrupted(_so_far(totals)) from None
    simulation = _so_far(totals)
    assert simulation is not None
    return simulation


def _work(progress: Progress, jobs: int | None, dask: str | None) -> Generator[None, None, None]:
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"A simulation runs in from 1 to {MOST_JOBS} processes, not {quoted(jobs)}.")
    if jobs is not None and dask is not None:
        raise InputError("A Dask cluster has its own workers, so give it no number of jobs.")
    is_small = jobs is None and progress.total < _WORTH_PROCESSES
    if dask is None and (jobs == 1 or is_small or sys.platform == "emscripten"):
        yield from in_one_process(progress)
        return

    from rearguard.simulating import workers

    if dask is not None:
        yield from workers.on_dask(progress, dask)
    elif (jobs := jobs or min(workers.cores(), MOST_JOBS)) == 1:
        yield from in_one_process(progress)
    else:
        yield from workers.in_processes(progress, jobs)
