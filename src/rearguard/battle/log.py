"""The events that stand, each with its line of text. A battle's state is what they make in turn."""

from collections.abc import Iterable
from typing import NamedTuple

from rearguard.battle.history import History
from rearguard.battle.journal import Played
from rearguard.errors import InputError
from rearguard.game.play import Event, Handler
from rearguard.game.state import AnyState, State
from rearguard.games import game_of

_CHECKPOINT_EVERY = 50


class LogLine(NamedTuple):
    """An event that stands. `number` is the revision that it made, and names it for an undo."""

    number: int
    turn: int
    text: str
    entry: Played
    answers: int | None = None
    """The number of the event that called for this one."""

    @property
    def event(self) -> Event:
        return self.entry.event


class _Checkpoint(NamedTuple):
    """This is the state after so many lines, of which the `last` has this number."""

    state: AnyState
    lines: int
    last: int


def handler_of(state: AnyState, event: Event) -> Handler[Event]:
    handler = game_of(state.field).play.events.get(type(event))
    if handler is None:
        rules = state.field.rules
        raise InputError(f"There is no '{event.kind}' under this battle's rules, which are {rules}.")
    return handler


class Log(NamedTuple):
    state: AnyState
    lines: History[LogLine] = History()
    checkpoints: History[_Checkpoint] = History()
    """They keep the state now and then, so that an undo need not replay the whole battle."""

    def then(self, number: int, entry: Played) -> "Log":
        """Returns the log with one more event applied."""
        return self.then_all([(number, entry)])

    def then_all(self, entries: Iterable[tuple[int, Played]]) -> "Log":
        """Returns the log with more events applied, each of which comes with its number."""
        state, lines, checkpoints = self
        for number, entry in entries:
            if len(lines) % _CHECKPOINT_EVERY == 0:
                checkpoints = checkpoints.then(_Checkpoint(state, len(lines), Log(state, lines).last))
            before, event = State(state.field, state.sheets, number), entry.event
            handler = handler_of(before, event)
            state, text = handler.apply(before, event, entry.outcome)
            lines = lines.then(LogLine(number, before.turn, text, entry, handler.answers(before, event)))
        return Log(state, lines, checkpoints)

    @property
    def last(self) -> int:
        """Gives the number of the last event, or 0."""
        return line.number if (line := self.lines.newest) else 0

    def split(self, number: int) -> tuple["Log", list[LogLine]]:
        """Returns the log as it was before event `number`, and the lines from there on, oldest first."""
        if self.last < number:
            return self, []
        state, count, _ = next(one for one in reversed(self.checkpoints) if one.last < number)
        log = Log(state, self.lines.first(count), self.checkpoints.first(count // _CHECKPOINT_EVERY))
        lines = self.lines.last(len(self.lines) - count)
        log = log.then_all((line.number, line.entry) for line in lines if line.number < number)
        return log, [line for line in lines if line.number >= number]
