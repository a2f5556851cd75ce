"""Plays the ways out of a fight that need no map: an order, a measured distance, bailing out and leaving."""

from rearguard.alphastrike.movement.tape import inches
from rearguard.alphastrike.play.events import BailOut, Leave, Measure, OrderHome
from rearguard.alphastrike.play.marking import require_crew
from rearguard.alphastrike.play.sheet import CardSheet, CardState
from rearguard.errors import InputError
from rearguard.game.play import Handler, nothing
from rearguard.model import trusted

LEAVES = " It leaves by its home edge, withdrawn."


def _gone_if_home(state: CardState, sheet: CardSheet, text: str) -> tuple[CardState, str]:
    """Puts the sheet into the state, as withdrawn if it must withdraw and is at its edge."""
    state = state.with_sheet(sheet)
    if state.scenario.has_left(sheet.unit):
        return state.with_sheet(sheet.with_unit(withdrawn=True)), text + LEAVES
    return state, text


def _apply_order(state: CardState, event: OrderHome, _: object) -> tuple[CardState, str]:
    sheet = state.sheet(event.unit).with_unit(ordered_home=event.ordered)
    order = "ordered home" if event.ordered else "no longer ordered home"
    return _gone_if_home(state, sheet, f"{sheet.unit.name} is {order}.")


def _permit_measuring(state: CardState, event: Measure) -> None:
    sheet = state.sheet(event.unit)
    sheet.require_crew()
    if sheet.unit.at:
        raise InputError(f"{sheet.unit.name} is on the battlefield, where its way home is measured for you.")


def _tidy_measure(state: CardState, event: Measure) -> Measure:
    return trusted(event, to_edge=state.sheet(event.unit).unit.changed(to_edge=event.to_edge).to_edge)


def _apply_measure(state: CardState, event: Measure, _: object) -> tuple[CardState, str]:
    sheet = state.sheet(event.unit)
    to_edge = sheet.unit.changed(to_edge=event.to_edge).to_edge or 0
    text = f"{sheet.unit.name} is {inches(to_edge)} from its edge."
    return _gone_if_home(state, sheet.with_unit(to_edge=to_edge), text)


def _permit_bail_out(state: CardState, event: BailOut) -> None:
    sheet = state.sheet(event.unit)
    sheet.require_crew()
    if not state.field.crippled_by(sheet.unit, sheet.now):
        wait = " Marked hits take effect in the End Phase." if sheet.marked else ""
        raise InputError(f"{sheet.unit.name} is not crippled, so its crew stays with it.{wait}")


def _apply_bail_out(state: CardState, event: BailOut, _: object) -> tuple[CardState, str]:
    sheet = state.sheet(event.unit).with_unit(bailed_out=True)
    return state.with_sheet(sheet), f"The crew of {sheet.unit.name} bails out."


def _permit_leaving(state: CardState, event: Leave) -> None:
    sheet = state.sheet(event.unit)
    sheet.require_crew()
    if not sheet.now.mobile:
        raise InputError(f"{sheet.unit.name} cannot move, so it cannot leave the field.")


def _apply_leaving(state: CardState, event: Leave, _: object) -> tuple[CardState, str]:
    sheet = state.sheet(event.unit).with_unit(at=None, withdrawn=True)
    return state.with_sheet(sheet), f"{sheet.unit.name} leaves the field, withdrawn."


ORDER_HOME = Handler(_apply_order, permit=require_crew, check=nothing)
MEASURE = Handler(_apply_measure, permit=_permit_measuring, tidy=_tidy_measure, check=nothing)
BAIL_OUT = Handler(_apply_bail_out, permit=_permit_bail_out, check=nothing)
LEAVE = Handler(_apply_leaving, permit=_permit_leaving, check=nothing)
