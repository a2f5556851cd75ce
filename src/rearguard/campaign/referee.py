"""Sends each event to its rules. `decide` is asked once; `apply` again at every replay."""

from rearguard.campaign import events, forces, ground, marking, melee, moving
from rearguard.campaign.events import Event, Outcome
from rearguard.campaign.marking import Dice
from rearguard.campaign.state import State, trusted
from rearguard.errors import InputError
from rearguard.reasons import listed

NOTHING = Outcome.model_construct()


def decide(state: State, event: Event, dice: Dice | None) -> tuple[Event, Outcome]:
    """The event as it is to be kept, and what the rules or the dice make of it."""
    _permit(state, event)
    if name := getattr(event, "unit", None):
        event = trusted(event, unit=state.sheet(name).unit.name)
    match event:
        case events.Damage(plain=False):
            return event, marking.decide_attack(state, event, dice)
        case events.Roll():
            return event, marking.decide_roll(state, event, dice)
        case events.Move():
            return event, moving.decide(state, event)
        case events.LoseMelee():
            return event, melee.decide(state, event)
    return forces.decide(state, event) if isinstance(event, forces.ForceEdit) else event, NOTHING


def confirm(state: State, event: Event, outcome: Outcome) -> None:
    """Refuses a kept event that no longer makes sense, now that an earlier one is undone."""
    _permit(state, event)
    match event:
        case events.Roll() if state.sheet(event.unit).due[0].kind != outcome.roll:
            raise InputError(f"Another roll would be due for {event.unit}.")
        case events.Move():
            moving.confirm(state, event, outcome)
        case events.LoseMelee():
            melee.confirm(state, outcome)


def _require_game(state: State, event: Event) -> None:
    if not isinstance(state.field, event.game):
        raise InputError(
            f"There is no '{event.kind}' under this battle's rules, which are {state.field.rules}."
        )


def _permit(state: State, event: Event) -> None:
    _require_game(state, event)
    if isinstance(event, marking.CardEvent):
        marking.permit(state, event)
    elif isinstance(event, events.Move):
        moving.permit(state, event)
    elif isinstance(event, events.EndTurn):
        marking.permit_end(state, event)


def check(after: State, event: Event) -> None:
    """Refuses an event that would leave a position that no scenario file could hold."""
    if isinstance(event, events.Damage | events.Roll | events.Critical | events.Move):
        marking.check_room(after.sheet(event.unit))
    if not isinstance(event, marking.CardEvent | events.EndTurn):
        after.check(ground=isinstance(event, events.FieldEdit))


def apply(state: State, event: Event, outcome: Outcome) -> tuple[State, str]:
    """The state after the event, and its line for the log."""
    _require_game(state, event)
    if isinstance(event, marking.CardEvent):
        return marking.apply(state, event, outcome)
    match event:
        case events.EndTurn():
            after, news = marking.end_phase(state)
            return after, f"Turn {state.turn} ends.{news}"
        case events.Move():
            return moving.apply(state, event, outcome)
        case events.LoseMelee():
            return melee.apply(state, outcome)
        case events.SetRetreat():
            losers = tuple(dict.fromkeys(state.in_play(name).unit.name for name in event.units))
            return state.with_field(retreat=losers), f"The melee is lost by {listed(losers) or 'nobody'}."
        case events.SetTitle():
            return state.with_field(title=event.title), f"The battle is now called {event.title}."
        case events.SetOptions():
            return _set_options(state, event)
    return forces.apply(state, event) if isinstance(event, forces.ForceEdit) else ground.apply(state, event)


def _set_options(state: State, event: events.SetOptions) -> tuple[State, str]:
    old = state.field.options
    given = old.read(event.options)
    new = old.changed(**{key: getattr(given, key) for key in given.model_fields_set})
    return state.with_field(options=new), f"The options are set: {forces.differences(old, new)}."
