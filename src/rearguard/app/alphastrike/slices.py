"""Plays a simulation a short slice at a time, so that taps are answered between the slices."""

import time
from collections.abc import Generator
from dataclasses import dataclass

from rearguard.alphastrike.scenario import Scenario
from rearguard.alphastrike.simulation.results import Results
from rearguard.alphastrike.simulation.study import Chunk, Player, Progress, Study
from rearguard.alphastrike.simulation.tally import Tally
from rearguard.app.memo import InWorker

_GAMES_A_CHUNK = 200
_MOST_PAUSED = 2


@dataclass
class _Paused:
    player: Player
    chunk: Chunk | None = None
    work: Generator[float, None, Tally] | None = None


_paused: dict[str, _Paused] = {}
"""Keeps what this process was playing, by the key of its study. Another would begin the chunk again."""


def _play_for(seconds: float, study: Study, chunk: Chunk) -> Tally | float:
    """Returns the chunk's tally, or else the share of it that has been played when the time is up."""
    end = time.monotonic() + seconds
    paused = _paused.pop(study.key, None) or _Paused(Player(study))
    if paused.work is None or paused.chunk != chunk:
        paused.chunk, paused.work = chunk, paused.player.play(chunk)
    answer: Tally | float
    try:
        answer = next(paused.work)
        while time.monotonic() < end:
            answer = next(paused.work)
    except StopIteration as finished:
        answer, paused.work = finished.value, None
    _paused[study.key] = paused
    for key in list(_paused)[:-_MOST_PAUSED]:
        del _paused[key]
    return answer


class SlicedSimulation:
    """It gives the answer of `rearguard simulate`. Phones that look at the same position share one."""

    def __init__(self, scenario: Scenario) -> None:
        self._study = Study.of(scenario)
        self._chunks = list(self._study.chunks(_GAMES_A_CHUNK))
        self._tallies: dict[int, Tally] = {}
        self.results: Results | None = None
        """These are the figures so far."""
        self.share = 0.0
        """Says about how much has been played."""

    @property
    def finished(self) -> bool:
        return self.results is not None and self.results.games == self.results.asked

    def advance(self, in_worker: InWorker, seconds: float) -> None:
        if (index := len(self._tallies)) == len(self._chunks):
            return
        answer = in_worker(_play_for, seconds, self._study, self._chunks[index])
        if isinstance(answer, Tally):
            # Two phones may finish one chunk at once, so the tallies are kept by number and added up afresh.
            progress = Progress(self._study)
            for tally in (*map(self._tallies.__getitem__, range(index)), answer):
                progress.add(tally)
            self.results, self._tallies[index] = progress.results(), answer
            answer = 1
        sizes = [len(chunk.games) for chunk in self._chunks]
        played = sum(sizes[:index]) + answer * sizes[index]
        self.share = max(self.share, played / (self._study.games * self._study.runs))
