"""Ends an Alpha Strike battle: it decides each unit's fate, who holds the field, and the score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rearguard.alphastrike import Ruling, Scenario, Unit, rule
from rearguard.alphastrike.play.arrivals import Arrival, arrivals
from rearguard.alphastrike.play.end_phase import end_phase
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.alphastrike.ruling import Status
from rearguard.battle import Battle
from rearguard.errors import InputError, quoted, suggestion
from rearguard.model import Model, Name, Position, trusted
from rearguard.reasons import OUR_READING, Reason, some

Fate = Literal["ready", "damaged", "withdrawn", "recovered", "abandoned", "destroyed"]

NOBODY = "nobody"
UNASSIGNED = "Unassigned"
"""Units that name no side are on this one."""

_FOR_ONE_BATTLE = (
    "at",
    "facing",
    "to_edge",
    "under_bridge",
    "heat",
    "stunned",
    "ordered_home",
    "withdrawn",
    "bailed_out",
)


def side_of(unit: Unit) -> str:
    return unit.side or UNASSIGNED


def lasting(unit: Unit) -> Unit:
    """Returns the unit as it is between battles: its hits stay, and all that the battle gave it passes."""
    hits = tuple(hit for hit in unit.hits if hit and hit != "crew-stunned")
    return trusted(unit, hits=hits, **{key: Unit.model_fields[key].default for key in _FOR_ONE_BATTLE})


@dataclass(frozen=True, slots=True)
class Result:
    """This is what became of one unit. `unit` has only its lasting damage."""

    unit: Unit
    fate: Fate
    reason: Reason
    crippled: bool = False
    bailed_out: bool = False
    arrival: Arrival | None = None

    @property
    def defeated(self) -> bool:
        """Says whether it counts for standard victory (CE p.31). A crewed, immobile unit may still fire."""
        return self.bailed_out or self.fate in ("withdrawn", "abandoned", "destroyed")

    @property
    def killed(self) -> bool:
        """Says whether it counts for kill scoring (CE p.127)."""
        return self.bailed_out or self.fate == "destroyed"


class Score(Model):
    """This is one side's score. Its points are PV adjusted for Skill."""

    side: Name
    standing: int
    """This counts its own units that are not defeated."""
    defeated: int
    """This counts the enemy units that are destroyed, withdrawn, abandoned or without a crew."""
    defeated_pv: int
    kill_points: int


class Victory(Model):
    """This says who won under each kind of victory. A side is left out where none did."""

    held_by: Name | None = None
    standard: Name | None = None
    kills: Name | None = None
    scores: tuple[Score, ...] = ()
    decided_by: Literal["field", "turn-limit"] | None = None
    """This says what settled a battle that standard victory leaves undecided."""

    @property
    def winner(self) -> str | None:
        if self.decided_by == "field":
            return self.held_by
        return self.kills if self.decided_by == "turn-limit" else self.standard


@dataclass(frozen=True, slots=True)
class Ending:
    scenario: Scenario
    """This is the position after the last End Phase."""
    results: tuple[Result, ...]
    victory: Victory
    notes: tuple[str, ...] = ()
    battle_id: str | None = None
    revision: int = 0
    """The running battle had come this far."""

    @property
    def salvage(self) -> tuple[str, ...]:
        """Names the wrecks and the abandoned units that are left lying on the field."""
        return tuple(one.unit.name for one in self.results if one.fate in ("destroyed", "abandoned"))


def ending(battle: Battle[Any, Any] | Position, held_by: str | None = None) -> Ending:
    """Returns how the battle ends if it stops now.

    `held_by` is a side or 'nobody'. Unless it is given, the last side fighting holds the field.
    """
    battle = battle if isinstance(battle, Battle) else Battle.begin(battle)
    if not isinstance(battle.scenario, Scenario):
        raise InputError(f"Fates and campaigns are for Alpha Strike. These rules are {battle.start.rules}.")
    if not battle.sheets:
        raise InputError("This battle has no units.")
    waiting = [name for name, sheet in battle.sheets.items() if sheet.due]
    notes = [f"Rolls were still due for {some(waiting)}. They count as no effect."] if waiting else []
    last, _ = end_phase(battle.state)
    scenario, rulings = last.scenario, rule(last.scenario)
    sides = list(dict.fromkeys([*scenario.sides, *map(side_of, scenario.units)]))
    fighting = {side_of(last.sheets[one.unit].unit) for one in rulings if one.status == "fighting"}
    holder = _only(fighting) if held_by is None else _named(held_by, sides)
    came = arrivals(battle)
    results = tuple(_result(last.sheets[one.unit], one, holder, came.get(one.unit)) for one in rulings)
    if held_by is None and not holder and (lost := [r.unit.name for r in results if r.fate == "abandoned"]):
        notes.append(f"Nobody recovers {some(lost)}. If a side holds the field, name it.")
    if unvalued := [result.unit.name for result in results if result.killed and result.unit.pv is None]:
        notes.append(f"With no PV on the card, {some(unvalued)} scored nothing.")
    score = victory(scenario, results, holder)
    return Ending(scenario, results, score, tuple(notes), battle.id, battle.revision)


def _only(sides: set[str]) -> str | None:
    return next(iter(sides)) if len(sides) == 1 else None


def _named(held_by: str, sides: Sequence[str]) -> str | None:
    if held_by.casefold() == NOBODY and held_by not in sides:
        return None
    return find_side(held_by, sides, NOBODY)


def find_side(name: str, sides: Sequence[str], *others: str) -> str:
    """Returns the side of this name. Letter case matters only where it tells two sides apart."""
    alike = (side for side in sides if side.casefold() == name.casefold())
    if found := (name if name in sides else next(alike, None)):
        return found
    raise InputError(f"There is no side called {quoted(name)}.{suggestion(name, [*sides, *others])}")


def fate_of(status: Status, hurt: bool, holds_field: bool) -> Fate:
    """Gives the fate of a unit that has this status when the battle ends."""
    match status:
        case "destroyed":
            return "destroyed"
        case "withdrawn" | "withdrawing":
            return "withdrawn"
        case "immobilized" | "cut-off":
            return "recovered" if holds_field else "abandoned"
        case "fighting":
            return "damaged" if hurt else "ready"


def _result(sheet: CardSheet, ruling: Ruling, holder: str | None, arrival: Arrival | None) -> Result:
    unit, bailed_out = lasting(sheet.unit), sheet.unit.bailed_out
    holds = side_of(unit) == holder
    fate, source = fate_of(ruling.status, bool(unit.hits), holds), OUR_READING
    match ruling.status:
        case "destroyed":
            text, source = f"It is destroyed: {ruling.current.destroyed_by}.", "CE p.48-53"
        case "withdrawn":
            text, source = "It left the field.", "CE p.126"
        case "withdrawing":
            text = "It was withdrawing when the battle ended."
        case "immobilized" | "cut-off":
            plight = "Its crew bailed out" if bailed_out else f"It was {ruling.status.replace('-', ' ')}"
            text = f"{plight}, and {'its side' if holds else holder or NOBODY} holds the field."
        case "fighting":
            text = "It was still fighting at the end." if unit.hits else "It took no lasting damage."
    return Result(unit, fate, Reason(fate, text, source), bool(ruling.crippled_by), bailed_out, arrival)


def sides_fighting(scenario: Scenario) -> set[str | None]:
    """Returns the sides that have a unit whose status is `fighting`, and plans no route to find out."""
    sides: set[str | None] = set()
    for unit in scenario.units:
        now = unit.condition
        is_out = now.destroyed or unit.withdrawn or unit.bailed_out
        if not (unit.side in sides or is_out or scenario.must_withdraw(unit, now)):
            sides.add(unit.side)
    return sides


def victory(scenario: Scenario, results: Sequence[Result], holder: str | None) -> Victory:
    """Returns the score, and the winner under each kind of victory.

    Where standard victory is undecided, the side that holds the field wins. Where none does either and the
    last turn has been reached, kill scoring decides.
    """
    by_side: dict[str, list[Result]] = {}
    for result in results:
        by_side.setdefault(side_of(result.unit), []).append(result)
    scores = tuple(_scores(by_side))
    if len(scores) < 2:
        return Victory(held_by=holder, scores=scores)
    most = max(score.kill_points for score in scores)
    found = Victory(
        held_by=holder,
        standard=_only({score.side for score in scores if score.standing}),
        kills=_only({score.side for score in scores if score.kill_points == most}),
        scores=scores,
    )
    if found.standard:
        return found
    if holder:
        return trusted(found, decided_by="field")
    return trusted(found, decided_by="turn-limit") if scenario.turn >= scenario.options.turns else found


def _scores(by_side: Mapping[str, Sequence[Result]]) -> Iterator[Score]:
    losses = {
        side: (
            sum(one.defeated for one in own),
            sum(one.unit.adjusted_pv or 0 for one in own if one.defeated),
            sum(one.unit.adjusted_pv or 0 for one in own if one.killed),
        )
        for side, own in by_side.items()
    }
    all_defeated, all_pv, all_kills = map(sum, zip((0, 0, 0), *losses.values(), strict=True))
    for side, (defeated, pv, kills) in losses.items():
        yield Score(
            side=side,
            standing=len(by_side[side]) - defeated,
            defeated=all_defeated - defeated,
            defeated_pv=all_pv - pv,
            kill_points=all_kills - kills,
        )
