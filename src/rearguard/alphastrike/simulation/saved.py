"""Turns simulated games into running battles, which the referee judges event by event."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rearguard import limits
from rearguard.alphastrike.simulation.games import finish
from rearguard.alphastrike.simulation.study import Chunk, Player, Study
from rearguard.alphastrike.simulation.turn import Journals
from rearguard.battle import Battle
from rearguard.battle.events import read_event


class SavedGame(NamedTuple):
    name: str
    """It is fit for a file, as in `on-01`, or `2-off-10` for the second setting of several."""
    battle: Battle[Any, Any]


def journals_of(player: Player, chunk: Chunk) -> Journals:
    """Plays a chunk, and returns the events of each of its games."""
    journals: Journals = {number: [] for number in chunk.games}
    finish(player.play(chunk, journals))
    return journals


def saved_games(study: Study, count: int) -> Iterator[SavedGame]:
    """Yields the first `count` games of each run."""
    player = Player(study)
    for run in range(study.runs):
        start = study.scenario(run)
        rule = "on" if start.options.forced_withdrawal else "off"
        setting = f"{run // 2 + 1}-" if len(study.variants) > 1 else ""
        for number, events in journals_of(player, Chunk(run, range(count))).items():
            title = f"Simulated game {number + 1}, rule {rule}" + (f": {start.title}" if start.title else "")
            battle = Battle.begin(start.changed(title=title[: limits.NAME_LENGTH]))
            for event in events:
                battle = battle.play(read_event(event))
            yield SavedGame(f"{setting}{rule}-{number + 1:02}", battle)
