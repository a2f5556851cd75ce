"""How a game is played event by event: what players can do, and what the rules make of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from rearguard.game.dice import Dice
from rearguard.game.state import AnyState, Sheet, State
from rearguard.model import Model, Name, Position, trusted


class Event(Model):
    """Something that the players do. Each class has a `kind` of its own, which no other game reuses."""

    kind: str

    def written(self) -> dict[str, Any]:
        return {"kind": self.kind} | super().written()


class UnitEvent(Event):
    unit: Name


class Outcome(Model):
    """What the rules or the dice decided about an event. A replay reads this, and never decides again."""


SomeEvent = TypeVar("SomeEvent", bound=Event)


def unchanged(state: AnyState, event: SomeEvent) -> SomeEvent:
    return event


def nothing(*_: object) -> None:
    """Stands for a step that an event does not need."""


def check_position(after: AnyState, event: Event) -> None:
    after.check(ground=False)


@dataclass(frozen=True)
class Handler(Generic[SomeEvent]):
    """The rules for one kind of event. A new one goes through fresh, permit, tidy, decide, apply and check.

    A replay runs only `apply`. An undo also runs `permit` and `confirm` on the events that come after it.
    """

    apply: Callable[[AnyState, SomeEvent, Any], tuple[AnyState, str]]
    """Gives the state after the event and its outcome, and its line for the log."""
    fresh: Callable[[AnyState, SomeEvent], None] = nothing
    """Raises `Stale` for a new event whose sender saw something that is no longer so."""
    permit: Callable[[AnyState, SomeEvent], None] = nothing
    """Refuses an event that makes no sense now."""
    tidy: Callable[[AnyState, SomeEvent], SomeEvent] = unchanged
    """Gives the event as it is to be kept."""
    decide: Callable[[AnyState, SomeEvent, Dice | None], Outcome | None] = nothing
    """Asks the rules and the dice, once."""
    check: Callable[[AnyState, SomeEvent], None] = check_position
    """Refuses the state that the event has led to."""
    confirm: Callable[[AnyState, SomeEvent, Any], None] = nothing
    """Refuses a kept outcome that no longer fits, now that an earlier event is undone."""
    answers: Callable[[AnyState, SomeEvent], int | None] = nothing
    """Gives the number of the event that called for this one, as a hit calls for a roll."""


def _as_it_is(state: AnyState) -> AnyState:
    return state


@dataclass(frozen=True)
class Play:
    sheet: type[Sheet[Any]]
    outcome: type[Outcome]
    events: Mapping[type[Event], Handler[Any]]
    end_turn: Callable[[AnyState], tuple[AnyState, str]]
    """Gives the state once the turn is over, and any sentences on what that has changed."""
    prepare: Callable[[AnyState], AnyState] = _as_it_is
    """Readies the state in which a battle begins."""

    @cached_property
    def kinds(self) -> Mapping[str, type[Event]]:
        return {event.model_fields["kind"].default: event for event in self.events}

    @cached_property
    def no_outcome(self) -> Outcome:
        return self.outcome.model_construct()

    def begin(self, scenario: Position) -> AnyState:
        sheets = {unit.name: self.sheet.of(unit) for unit in scenario.units}
        return self.prepare(State(trusted(scenario, units=()), sheets))
