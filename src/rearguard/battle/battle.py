"""A running battle: a scenario, and a journal of what has happened since."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic, NamedTuple, Self, TypeVar

from rearguard.battle.journal import Played, SavedBattle, Undone
from rearguard.errors import InputError
from rearguard.game import Game
from rearguard.game.dice import Dice
from rearguard.game.play import Event, Handler, UnitEvent
from rearguard.game.state import AnyState, Sheet, State
from rearguard.games import game_of
from rearguard.model import Piece, Position, trusted

Scenario = TypeVar("Scenario", bound=Position)
Start = TypeVar("Start", bound=Position)
GameSheet = TypeVar("GameSheet", bound=Sheet[Piece])

_CHECKPOINT_EVERY = 50


class LogLine(NamedTuple):
    """An event that stands. `number` is the revision that it made, and names it for an undo."""

    number: int
    turn: int
    text: str
    entry: Played

    @property
    def event(self) -> Event:
        return self.entry.event


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class _Link:
    """A list, newest first, that shares its tail: one more entry costs the same however many there are."""

    value: Any
    earlier: "_Link | None"
    length: int
    before: AnyState | None = None
    """In the log, now and then: the state from which an undo can replay."""


def _linked(link: _Link | None, value: object, before: AnyState | None = None) -> _Link:
    length = link.length if link else 0
    return _Link(value, link, length + 1, None if length % _CHECKPOINT_EVERY else before)


def _newest_first(link: _Link | None) -> Iterator[Any]:
    while link:
        yield link.value
        link = link.earlier


@dataclass(frozen=True, eq=False, repr=False)
class Battle(Generic[Scenario, GameSheet]):
    """It never changes: `play` and `undo` give the next one, or raise InputError."""

    start: Scenario
    state: State[Scenario, GameSheet]
    id: str | None = None
    """Given by a store. A campaign knows a battle again by it."""
    _journal: _Link | None = None
    _log: _Link | None = None

    @staticmethod
    def begin(scenario: Start, id: str | None = None) -> "Battle[Start, Any]":
        return Battle(scenario, game_of(scenario).play.begin(scenario), id)

    @property
    def game(self) -> Game[Scenario]:
        return game_of(self.start)

    @property
    def revision(self) -> int:
        """It grows by one with each event and each undo."""
        return self._journal.length if self._journal else 0

    @property
    def turn(self) -> int:
        return self.state.turn

    @property
    def scenario(self) -> Scenario:
        """The position as it counts now, without what has been marked this turn."""
        return self.state.scenario

    @property
    def sheets(self) -> Mapping[str, GameSheet]:
        """By name: every unit, those that have left the field too."""
        return self.state.sheets

    def sheet(self, name: str) -> GameSheet:
        return self.state.sheet(name)

    def log(self, last: int | None = None) -> list[LogLine]:
        """The events that stand, or the `last` so many of them, oldest first."""
        return [*islice(_newest_first(self._log), last)][::-1]

    def journal(self) -> list[Played | Undone]:
        """Everything that was done, undos included, oldest first."""
        return [*_newest_first(self._journal)][::-1]

    @property
    def latest(self) -> Played | Undone | None:
        """The journal's last entry."""
        return self._journal.value if self._journal else None

    def rule(self, names: Sequence[str] | None = None) -> tuple[Any, ...]:
        return self.game.rule(self.scenario, names)

    def play(self, event: Event, dice: Dice | None = None, key: str | None = None) -> Self:
        """`dice` throws one die, for a roll that the players leave to the battle. `key` is only kept."""
        handler, state = _handler(self.state, event), self.state
        handler.permit(state, event)
        if isinstance(event, UnitEvent):
            event = trusted(event, unit=state.sheet(event.unit).unit.name)
        event = handler.tidy(state, event)
        outcome = handler.decide(state, event, dice) or self.game.play.no_outcome
        battle = self.replay([Played(event, outcome, key)])
        handler.check(battle.state, event)
        return battle

    def undo(self, number: int | None = None, key: str | None = None) -> Self:
        """Takes back the last event that stands, or any other if those after it still make sense."""
        if not self._log:
            raise InputError("There is nothing to undo.")
        return self._undone(Undone(self._log.value.number if number is None else number, key), careful=True)

    def replay(self, entries: Iterable[Played | Undone]) -> Self:
        """Goes on through entries that were accepted before. Nothing is decided or judged again."""
        state, journal, log = self.state, self._journal, self._log
        entries = list(entries)
        first = self.revision + 1
        # An event that is undone within this run need never be applied, nor its undo.
        skipped = {entry.number for entry in entries if isinstance(entry, Undone) and entry.number >= first}
        undos = [entry for entry in entries if isinstance(entry, Undone) and entry.number < first]
        for undo in undos:
            rewound = replace(self, state=state, _log=log)._undone(undo, careful=False)
            state, log = rewound.state, rewound._log
        for number, entry in enumerate(entries, first):
            journal = _linked(journal, entry)
            if isinstance(entry, Played) and number not in skipped:
                state, log = _applied(state, log, number, entry)
        return type(self)(self.start, state, self.id, journal, log)

    def _undone(self, undo: Undone, careful: bool) -> Self:
        lines, log = list[LogLine](), self._log
        state = None
        while log and not (state and lines[-1].number <= undo.number):
            lines.append(log.value)
            state, log = log.before, log.earlier
        if not state or undo.number not in (line.number for line in lines):
            raise InputError(f"There is no event {undo.number} to undo.")
        refusal = f"Event {undo.number} cannot be undone"
        for line in reversed(lines):
            if line.number == undo.number:
                continue
            try:
                if careful and line.number > undo.number:
                    _confirm(state, line.entry)
                state, log = _applied(state, log, line.number, line.entry)
            except InputError as error:
                cause = f"{refusal}, as event {line.number} would no longer make sense. {error}"
                raise InputError(cause) from None
        if careful and lines[0].number != undo.number:
            try:
                state.check()
            except InputError as error:
                raise InputError(f"{refusal}: {error}") from None
        return type(self)(self.start, state, self.id, _linked(self._journal, undo), log)

    def written(self) -> dict[str, Any]:
        """Plain data that `read` turns back into this battle, undone events and all."""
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
        return (
            f"<Battle {self.scenario.title or self.start.rules}, turn {self.turn}, revision {self.revision}>"
        )


AnyBattle = Battle[Position, Sheet[Piece]]
"""A battle of whichever game."""


def _handler(state: AnyState, event: Event) -> Handler[Event]:
    handler = game_of(state.field).play.events.get(type(event))
    if handler is None:
        raise InputError(
            f"There is no '{event.kind}' under this battle's rules, which are {state.field.rules}."
        )
    return handler


def _confirm(state: AnyState, entry: Played) -> None:
    handler = _handler(state, entry.event)
    handler.permit(state, entry.event)
    handler.confirm(state, entry.event, entry.outcome)


def _applied(state: AnyState, log: _Link | None, number: int, entry: Played) -> tuple[AnyState, _Link]:
    after, text = _handler(state, entry.event).apply(state, entry.event, entry.outcome)
    return after, _linked(log, LogLine(number, state.turn, text, entry), state)
