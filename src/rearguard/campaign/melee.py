"""A lost melee in a running Napoleonic or Civil War battle."""

from typing import cast

from rearguard import napoleonic
from rearguard.campaign.events import LoseMelee, Outcome, Retreat
from rearguard.campaign.state import State, trusted
from rearguard.errors import InputError
from rearguard.geometry.hexes import label
from rearguard.napoleonic import retreat
from rearguard.reasons import listed


def decide(state: State, event: LoseMelee) -> Outcome:
    scenario = cast(napoleonic.Scenario, state.scenario)
    losers = [state.in_play(name).unit.name for name in event.units or scenario.retreat]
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
    return Outcome(retreats=tuple(Retreat(unit=r.unit, start=r.at, to=event.to or r.to) for r in rulings))


def confirm(state: State, outcome: Outcome) -> None:
    for way in outcome.retreats:
        if state.in_play(way.unit).unit.at != way.start:
            raise InputError(f"{way.unit} would not stand where it lost that melee.")


def apply(state: State, outcome: Outcome) -> tuple[State, str]:
    news = []
    for way in outcome.retreats:
        sheet = state.sheet(way.unit)
        sheet = (
            sheet._replace(unit=trusted(sheet.unit, at=way.to)) if way.to else sheet._replace(gone="captured")
        )
        state = state.with_sheet(sheet).renamed(way.unit, None)
        fate = f"retreats to {label(way.to)}" if way.to else "is captured"
        news.append(f"{way.unit} loses a melee at {label(way.start)} and {fate}.")
    return state, " ".join(news)
