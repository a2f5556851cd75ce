"""A running battle: a scenario, and a journal of what has happened since."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

from rearguard.battle import undo
from rearguard.battle.history import History
from rearguard.battle.journal import Entry, Played, Redone, SavedBattle, Undone
from rearguard.battle.log import Log, LogLine, handler_of
from rearguard.errors import InputError
from rearguard.game import Game
from rearguard.game.dice import Dice
from rearguard.game.play import Event, UnitEvent
from rearguard.game.state import Sheet, State
from rearguard.games import game_of
from rearguard.model import Piece, Position, trusted

Scenario = TypeVar("Scenario", bound=Position)
Start = TypeVar("Start", bound=Position)
GameSheet = TypeVar("GameSheet", bound=Sheet[Piece])


@dataclass(frozen=True, eq=False, repr=False)
class Battle(Generic[Scenario, GameSheet]):
    """It never changes: `play`, `undo` and `redo` give the next one, or raise InputError."""

    start: Scenario
    _log: Log
    id: str | None = None
    """A store gives it one. A campaign knows a battle again by it."""
    _journal: History[Entry] = field(default_factory=History)

    @staticmethod
    def begin(scenario: Start, id: str | None = None) -> "Battle[Start, Any]":
        return Battle(scenario, Log(game_of(scenario).play.begin(scenario)), id)

    @property
    def game(self) -> Game[Scenario]:
        return game_of(self.start)

    @property
    def state(self) -> State[Scenario, GameSheet]:
        return self._log.state

    @property
    def revision(self) -> int:
        """It grows by one with each event, each undo and each redo."""
        return len(self._journal)

    @property
    def turn(self) -> int:
        return self.state.turn

    @property
    def scenario(self) -> Scenario:
        """Gives the position as it counts now, without what has been marked this turn."""
        return self.state.scenario

    @property
    def sheets(self) -> Mapping[str, GameSheet]:
        """Gives every unit's sheet by its name, also for those that have left the field."""
        return self.state.sheets

    def sheet(self, name: str) -> GameSheet:
        return self.state.sheet(name)

    def log(self, last: int | None = None) -> list[LogLine]:
        """Returns the events that stand, or the `last` so many of them, oldest first."""
        return self._log.lines.last(last)

    def journal(self, last: int | None = None) -> list[Entry]:
        """Returns all that was done, undos included, or the `last` so many entries, oldest first."""
        return self._journal.last(last)

    @property
    def latest(self) -> Entry | None:
        """Gives the journal's last entry."""
        return self._journal.newest

    def rule(self, names: Sequence[str] | None = None) -> tuple[Any, ...]:
        return self.game.rule(self.scenario, names)

    def play(self, event: Event, dice: Dice | None = None, key: str | None = None) -> Self:
        """Adds an event, and keeps `key` with it. `dice` throws one die, for a roll left to the battle."""
        handler, state = handler_of(self.state, event), self.state
        handler.fresh(state, event)
        handler.permit(state, event)
        if isinstance(event, UnitEvent):
            event = trusted(event, unit=state.sheet(event.unit).unit.name)
        event = handler.tidy(state, event)
        outcome = handler.decide(state, event, dice) or self.game.play.no_outcome
        battle = self.replay([Played(event, outcome, key)])
        handler.check(battle.state, event)
        return battle

    def undo(self, number: int | None = None, key: str | None = None) -> Self:
        """Takes back the last event that stands, or any other, with all that it called for."""
        if not self._log.lines:
            raise InputError("There is nothing to undo.")
        number = self._log.last if number is None else number
        log, gone = undo.without(self._log, number)
        also = tuple(line.number for line in gone if line.number != number)
        return replace(self, _log=log, _journal=self._journal.then(Undone(number, key, also)))

    @property
    def redoable(self) -> Undone | None:
        """Finds the undo that `redo` would reverse. There is none once another event has been played."""
        redone = 0
        for entry in reversed(self._journal):
            if isinstance(entry, Played):
                break
            redone += 1 if isinstance(entry, Redone) else -1
            if redone < 0 and isinstance(entry, Undone):
                return entry
        return None

    def redo(self, key: str | None = None) -> Self:
        """Puts back what the last undo took."""
        if not self.redoable:
            raise InputError("There is nothing to redo.")
        return self.replay([Redone(self.redoable.numbers, key)])

    def replay(self, entries: Iterable[Entry]) -> Self:
        """Goes on through entries that were accepted before. Nothing is decided or judged again."""
        journal, stands = self._journal, dict[int, bool]()
        for entry in entries:
            journal = journal.then(entry)
            if isinstance(entry, Played):
                stands[len(journal)] = True
            else:
                stands.update(dict.fromkeys(entry.numbers, isinstance(entry, Redone)))
        if not stands:
            return replace(self, _journal=journal)
        # An event that is undone within this run is never applied.
        first = min(stands)
        log, later = self._log.split(first)
        stands = {line.number: True for line in later} | stands
        since_first = journal.last(len(journal) - first + 1)
        played = [
            (number, entry)
            for number, entry in enumerate(since_first, first)
            if isinstance(entry, Played) and stands.get(number)
        ]
        return replace(self, _log=log.then_all(played), _journal=journal)

    def written(self) -> dict[str, Any]:
        """Returns plain data that `read` turns back into this battle, undone events and all."""
        journal = tuple(entry.written() for entry in self.journal())
        return SavedBattle.model_construct(id=self.id, start=self.start.written(), journal=journal).written()

    @staticmethod
    def read(data: object) -> "Battle[Position, Any]":
        saved = SavedBattle.read(data)
        battle = Battle.begin(saved.scenario(), saved.id)
        battle = battle.replay(saved.entries(battle.game.play))
        battle.state.verify()
        return battle

    def __repr__(self) -> str:
        title = self.scenario.title or self.start.rules
        return f"<Battle {title}, turn {self.turn}, revision {self.revision}>"


AnyBattle = Battle[Position, Sheet[Piece]]
"""A battle of whichever game."""
