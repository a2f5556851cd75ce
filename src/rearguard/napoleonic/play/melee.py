"""A melee in a running battle ends with the defenders beaten, or with their hex held."""

from collections.abc import Iterable

from rearguard.errors import InputError, Stale
from rearguard.game.play import Handler
from rearguard.model import trusted
from rearguard.napoleonic import retreat
from rearguard.napoleonic.play.events import CounterOutcome, HoldMelee, LoseMelee, Retreat, SetRetreat
from rearguard.napoleonic.play.sheet import CounterState, with_loser_renamed
from rearguard.reasons import listed


def _names(state: CounterState, losers: Iterable[str]) -> tuple[str, ...]:
    """Spells out the units that names and hexes stand for. One that has been captured is refused as that."""
    losers = [state.in_play(name).unit.name if name in state.sheets else name for name in losers]
    return tuple(unit.name for unit in state.scenario.named(losers))


def _fresh(state: CounterState, event: LoseMelee) -> None:
    _not_yet_fought(state, event)
    if event.seen_at is None and event.expect is None:
        return
    losers = event.units or state.field.retreat
    if not losers:
        raise Stale("That melee has been settled already.")
    for name in losers:
        if name in state.sheets and state.sheets[name].captured:
            raise Stale(f"{name} has been captured already.")
    event.require_unmoved(state.scenario.named(losers)[0])


def _decide(state: CounterState, event: LoseMelee, _: object) -> CounterOutcome:
    scenario = state.scenario
    losers, label = _names(state, event.units or scenario.retreat), scenario.map.label
    if not losers:
        raise InputError("Name the units that lost the melee.")
    rulings = retreat.rule(scenario, losers)
    if event.to:
        if len(rulings) > 1:
            raise InputError("A hex can be chosen only for one loser at a time.")
        choices = [way.at for way in rulings[0].open] if rulings[0].to else []
        if event.to not in choices:
            cure = f"It can go to {listed(map(label, choices), 'or')}." if choices else "It is captured."
            raise InputError(f"{losers[0]} cannot retreat to {label(event.to)}. {cure}")
    retreats = [Retreat(unit=ruling.unit, start=ruling.at, to=event.to or ruling.to) for ruling in rulings]
    if event.expect is not None and event.expect != {way.unit: way.to for way in retreats}:
        now = " ".join(ruling.headline for ruling in rulings)
        raise Stale(f"The ruling has changed since you saw it, so nobody retreated. {now}")
    return CounterOutcome(retreats=tuple(retreats))


def _confirm(state: CounterState, event: LoseMelee, outcome: CounterOutcome) -> None:
    for way in outcome.retreats:
        if state.in_play(way.unit).unit.at != way.start:
            raise InputError(f"{way.unit} would not stand where it lost that melee.")


def _apply(state: CounterState, event: LoseMelee, outcome: CounterOutcome) -> tuple[CounterState, str]:
    news, label = [], state.field.map.label
    for way in outcome.retreats:
        sheet = state.sheet(way.unit)
        sheet = sheet.with_unit(at=way.to) if way.to else sheet.changed(captured=True)
        state = with_loser_renamed(state.with_sheet(sheet), way.unit, None)
        fate = f"retreats to {label(way.to)}" if way.to else "is captured"
        news.append(f"{way.unit} loses a melee at {label(way.start)} and {fate}.")
    return _spent(state, event.attackers), " ".join(news)


def _spent(state: CounterState, attackers: Iterable[str]) -> CounterState:
    for name in attackers:
        state = state.with_sheet(state.in_play(name).with_unit(attacked=True, points_left=0))
    return state


def _not_yet_fought(state: CounterState, event: HoldMelee | LoseMelee) -> None:
    for name in event.attackers:
        if state.in_play(name).unit.attacked:
            raise Stale(f"{name} has made its melee this turn already.")


def _hold(state: CounterState, event: HoldMelee, _: object) -> tuple[CounterState, str]:
    return _spent(state, event.attackers), f"The attack by {listed(event.attackers)} is beaten off."


def _spelt_out(state: CounterState, event: SetRetreat) -> SetRetreat:
    return trusted(event, units=_names(state, event.units))


def _set_retreat(state: CounterState, event: SetRetreat, _: object) -> tuple[CounterState, str]:
    named = [state.in_play(name).unit.name for name in event.units]
    others = [] if event.lost is None else [name for name in state.field.retreat if name not in named]
    losers = tuple(dict.fromkeys(others if event.lost is False else others + named))
    return state.with_field(retreat=losers), f"The melee is lost by {listed(losers) or 'nobody'}."


LOSE_MELEE = Handler(_apply, fresh=_fresh, decide=_decide, confirm=_confirm)
HOLD_MELEE = Handler(_hold, fresh=_not_yet_fought)
SET_RETREAT = Handler(_set_retreat, tidy=_spelt_out)
