"""The events that stand, each with its line of text. A battle's state is what they make in turn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Generic, NamedTuple, TypeVar

from rearguard.battle.journal import Played
from rearguard.errors import InputError
from rearguard.game.play import Event, Handler
from rearguard.game.state import AnyState, State
from rearguard.games import game_of

Value = TypeVar("Value")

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


# No link is ever changed, but a frozen one would take twice as long to make.
@dataclass(slots=True, eq=False, repr=False)
class Link(Generic[Value]):
    """A list, newest first, that shares its tail: one more entry costs the same however many there are."""

    value: Value
    earlier: "Link[Value] | None"
    length: int


def linked(link: Link[Value] | None, value: Value) -> Link[Value]:
    return Link(value, link, link.length + 1 if link else 1)


def newest_first(link: Link[Value] | None) -> Iterator[Value]:
    while link:
        yield link.value
        link = link.earlier


def handler_of(state: AnyState, event: Event) -> Handler[Event]:
    handler = game_of(state.field).play.events.get(type(event))
    if handler is None:
        rules = state.field.rules
        raise InputError(f"There is no '{event.kind}' under this battle's rules, which are {rules}.")
    return handler


class Log(NamedTuple):
    state: AnyState
    lines: Link[LogLine] | None = None
    checkpoints: "Link[Log] | None" = None
    """The log as it was now and then, so that an undo need not replay the whole battle."""

    def then(self, number: int, entry: Played) -> "Log":
        """Returns the log with one more event applied."""
        return self.then_all([(number, entry)])

    def then_all(self, entries: Iterable[tuple[int, Played]]) -> "Log":
        """Returns the log with more events applied, each of which comes with its number."""
        state, lines, checkpoints = self
        for number, entry in entries:
            if not lines or lines.length % _CHECKPOINT_EVERY == 0:
                checkpoints = linked(checkpoints, Log(state, lines, checkpoints))
            before, event = State(state.field, state.sheets, number), entry.event
            handler = handler_of(before, event)
            state, text = handler.apply(before, event, entry.outcome)
            lines = linked(lines, LogLine(number, before.turn, text, entry, handler.answers(before, event)))
        return Log(state, lines, checkpoints)

    @property
    def last(self) -> int:
        """Gives the number of the last event, or 0."""
        return self.lines.value.number if self.lines else 0

    def split(self, number: int) -> tuple["Log", list[LogLine]]:
        """Returns the log as it was before event `number`, and the lines from there on, oldest first."""
        if self.last < number:
            return self, []
        log = next(earlier for earlier in newest_first(self.checkpoints) if earlier.last < number)
        lines = [*takewhile(lambda line: line.number > log.last, newest_first(self.lines))][::-1]
        log = log.then_all((line.number, line.entry) for line in lines if line.number < number)
        return log, [line for line in lines if line.number >= number]
