"""Moves in a running battle. Each is checked once, and what was found is kept with it."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from rearguard import alphastrike, napoleonic
from rearguard.alphastrike.hits import SHUTDOWN
from rearguard.alphastrike.movement import check, withdrawal
from rearguard.alphastrike.ruling import Verdict
from rearguard.campaign import marking
from rearguard.campaign.events import Move, Outcome
from rearguard.campaign.state import Sheet, State, trusted
from rearguard.errors import InputError
from rearguard.geometry.hexes import Hex, label, neighbours, read_hex
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.ruling import ASSUMED
from rearguard.reasons import OUR_READING, Reason, listed

_VERBS = {"ground": "moves", "sprint": "sprints", "jump": "jumps"}


class IllegalMove(InputError):
    """A move that the players may yet overrule. `verdict` is Alpha Strike's, where one was given."""

    def __init__(self, unit: str, reasons: Iterable[Reason], verdict: Verdict | None = None) -> None:
        self.unit, self.reasons, self.verdict = unit, tuple(reasons), verdict
        super().__init__(" ".join([f"{unit}: the move is illegal.", *(why.text for why in self.reasons)]))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.unit, self.reasons, self.verdict)


def permit(state: State, event: Move) -> None:
    sheet = state.in_play(event.unit)
    if isinstance(sheet.unit, alphastrike.Unit):
        marking.require_in_play(sheet, crewed=True)
        if sheet.unit.at is None:
            raise InputError(f"{sheet.unit.name} has no place on the field to move from.")
        if sheet.moved and not event.overrule:
            raise IllegalMove(sheet.unit.name, _moved_already(sheet))


def _moved_already(sheet: Sheet) -> list[Reason]:
    return [Reason("moved", "It has moved already this turn.", OUR_READING)] if sheet.moved else []


def decide(state: State, event: Move) -> Outcome:
    sheet, scenario = state.sheet(event.unit), state.scenario
    facing = None if event.facing is None else sheet.unit.changed(facing=event.facing).facing
    if isinstance(scenario, napoleonic.Scenario):
        if event.to is None:
            raise InputError(f"Say which hex {sheet.unit.name} moves to.")
        path = _march(scenario, sheet.unit, event)
        reasons = list(_hindrances(scenario, sheet.unit, path))
        if reasons and not event.overrule:
            raise IllegalMove(sheet.unit.name, reasons)
        return Outcome(path=tuple(path), facing=facing, overruled=tuple(why.text for why in reasons))
    if event.to is None:
        return _planned(scenario, sheet, event, facing)
    return _checked(scenario, sheet, event, facing)


def _planned(scenario: alphastrike.Scenario, sheet: Sheet, event: Move, facing: float | None) -> Outcome:
    (ruling,) = withdrawal.rule(scenario, [sheet.unit.name])
    pace = event.pace or ruling.recommended or "ground"
    route = ruling.routes[pace] if ruling.routes else None
    if not route:
        status = ruling.status.replace("-", " ")
        raise InputError(f"{ruling.unit} is {status}, with no route at {pace} pace. Say where it moves to.")
    move = route.moves[0]
    if route.toll:
        # The route's toll is for all of its turns; only a check prices the first one alone.
        along = trusted(event, to=move.end, via=move.path[1:-1], pace=pace)
        return _checked(scenario, sheet, along, facing)
    return Outcome(
        path=move.path,
        mode=move.mode,
        facing=move.facing if facing is None else facing,
        withdrawn=route.turns == 1,
        overruled=tuple(why.text for why in _moved_already(sheet)),
    )


def _checked(scenario: alphastrike.Scenario, sheet: Sheet, event: Move, facing: float | None) -> Outcome:
    unit, pace, to = sheet.unit, event.pace or "ground", scenario.read_place(event.to)
    verdict = check.check(scenario, unit.name, to, event.via, pace)
    if not (verdict.legal or event.overrule):
        raise IllegalMove(unit.name, verdict.reasons, verdict)
    move, toll = verdict.move, verdict.toll
    withdrawing = sheet.now.mobile and scenario.must_withdraw(unit, sheet.now)
    reasons = [*_moved_already(sheet), *(() if verdict.legal else verdict.reasons)]
    return Outcome(
        path=move.path if move else (unit.at, *event.via, to),
        mode=move.mode if move else pace,
        facing=move.facing if facing is None and move and withdrawing else facing,
        withdrawn=verdict.withdrawn or (withdrawing and scenario.at_home(unit, to)),
        damage=toll.damage if toll else 0,
        heat=toll.heat if toll else 0,
        fatal=bool(toll and not toll.survives),
        overruled=tuple(why.text for why in reasons),
    )


def _march(scenario: napoleonic.Scenario, unit: napoleonic.Unit, event: Move) -> list[Hex]:
    try:
        path = [unit.at, *map(read_hex, (*event.via, event.to))]
    except ValueError:
        raise InputError("A move on this map goes from hex to hex, each written as 0507 or [5, 7].") from None
    for at in path:
        if not scenario.map.holds(at):
            raise InputError(scenario.map.off_map(at))
    return path


def _hindrances(scenario: napoleonic.Scenario, unit: napoleonic.Unit, path: list[Hex]) -> Iterator[Reason]:
    """Terrain, enemies and stacking in the hexes named. Movement points are the players' affair."""
    board = Board(scenario)
    board.lift(unit)
    for start, at in pairwise(path):
        if barriers := board.ground.barriers(unit.kind, start, at):
            yield Reason("terrain", f"Hex {label(at)} is closed to it by {listed(barriers)}.", ASSUMED)
        if enemies := tuple(enemy.name for enemy in board.enemies(unit, [at])):
            yield Reason("enemy-unit", f"Hex {label(at)} is held by {listed(enemies)}.", ASSUMED, enemies)
    north, *_ = board.prospects(trusted(unit, at=neighbours(path[-1])[3]))
    if north.excess:
        yield Reason("overstacked", f"Hex {label(path[-1])} would hold {north.excess}.", ASSUMED)


def confirm(state: State, event: Move, outcome: Outcome) -> None:
    """Refuses a recorded move that an undo has taken the ground from under."""
    sheet = state.sheet(event.unit)
    if sheet.unit.at != outcome.path[0]:
        raise InputError(f"{sheet.unit.name} would not stand where that move starts.")
    if outcome.withdrawn and not state.alpha_strike.must_withdraw(sheet.unit, sheet.now):
        raise InputError(f"{sheet.unit.name} would not be withdrawing.")


def apply(state: State, event: Move, outcome: Outcome) -> tuple[State, str]:
    sheet = state.sheet(event.unit)
    if not outcome.path:
        raise InputError("This move has no path.")
    unit, end = sheet.unit, outcome.path[-1]
    moved = trusted(unit, at=end, facing=unit.facing if outcome.facing is None else outcome.facing)
    sheet = sheet._replace(unit=moved, moved=outcome.mode)
    verb = "stands at" if len(outcome.path) == 1 else f"{_VERBS[outcome.mode]} to"
    text = f"{unit.name} {verb} {state.place_label(end)}."
    if outcome.overruled:
        text += f" The players overruled the referee: {' '.join(outcome.overruled)}"
    if isinstance(unit, alphastrike.Unit):
        sheet, sequel = _arrived(sheet, outcome)
        text += sequel
    return state.with_sheet(sheet), text


def _arrived(sheet: Sheet, outcome: Outcome) -> tuple[Sheet, str]:
    text = ""
    if outcome.damage:
        sheet, sequel = marking.mark(sheet, outcome.damage)
        text += f" The terrain does {outcome.damage} damage.{sequel}"
    if outcome.heat:
        sheet = sheet._replace(heat=min(sheet.coming_heat + outcome.heat, SHUTDOWN))
        text += f" The terrain adds {outcome.heat} heat."
    if outcome.fatal:
        if not sheet.coming.destroyed:
            sheet, _ = marking.mark(sheet, "destroyed")
        return sheet, f"{text} It does not survive the crossing."
    if outcome.withdrawn:
        return sheet._replace(gone="withdrawn"), f"{text} It leaves by its home edge, withdrawn."
    return sheet, text
