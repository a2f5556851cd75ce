"""Sums up a force: its lances, its points, and what the players have yet to do this turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.play.fates import sides_fighting
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.alphastrike.scenario import Losses
from rearguard.app.alphastrike.cards import CardBattle, CardView
from rearguard.app.alphastrike.rulings import cut_off, withdrawing
from rearguard.app.memo import Memo
from rearguard.reasons import counted, some


def points(units: Iterable[Unit]) -> int:
    """Adds up the units' PV, adjusted for Skill."""
    return sum(unit.adjusted_pv or 0 for unit in units)


@dataclass(frozen=True)
class Lance:
    name: str | None
    cards: Sequence[CardView]

    @property
    def points(self) -> int:
        return points(view.unit for view in self.cards)


@dataclass(frozen=True)
class Force:
    side: str | None
    units: Sequence[Unit]
    """These are all of the side's units, while `lances` holds only those on this page."""
    losses: Losses
    lances: Sequence[Lance]

    @property
    def points(self) -> int:
        return points(self.units)


def in_lances(battle: CardBattle) -> list[CardSheet]:
    """Returns the sheets by side and then by lance, each lance where its first unit is listed."""
    sides: dict[str | None, dict[str | None, list[CardSheet]]] = {side: {} for side in battle.scenario.sides}
    for sheet in battle.sheets.values():
        sides.setdefault(sheet.unit.side, {}).setdefault(sheet.unit.lance, []).append(sheet)
    return [sheet for lances in sides.values() for lance in lances.values() for sheet in lance]


def forces(scenario: Scenario, cards: Sequence[CardView]) -> list[Force]:
    """Groups cards that are in the order of `in_lances`."""
    found = []
    for side, of_side in groupby(cards, lambda view: view.unit.side):
        lances = [Lance(name, list(views)) for name, views in groupby(of_side, lambda view: view.unit.lance)]
        units = [unit for unit in scenario.units if unit.side == side]
        found.append(Force(side, units, scenario.losses[side], lances))
    return found


@dataclass(frozen=True)
class ToDo:
    """Holds the names of the units that this turn still needs something from."""

    rolls: Sequence[str]
    moves: Sequence[str]

    @property
    def question(self) -> str:
        """Gives what End turn asks first, which is empty if nothing is left to do."""
        sentences = []
        if self.rolls:
            sentences.append(f"Rolls are still due for {some(self.rolls)}.")
        if self.moves:
            has = "has" if len(self.moves) == 1 else "have"
            sentences.append(f"{some(self.moves)} must withdraw, and {has} not moved.")
        return " ".join([*sentences, "End the turn anyway?"]) if sentences else ""


def to_do(battle: CardBattle, memo: Memo) -> ToDo:
    bound = (battle.sheets[unit.name] for unit in memo.ask(withdrawing) if not unit.is_aerospace)
    unmoved = [sheet.unit.name for sheet in bound if not (sheet.moved or sheet.out_of_action)]
    stuck = memo.ask(cut_off) if unmoved else frozenset()
    rolls = [name for name, sheet in battle.sheets.items() if sheet.due]
    return ToDo(rolls, [name for name in unmoved if name not in stuck])


def why_it_is_over(scenario: Scenario) -> str:
    """Says why the battle can be ended now, or nothing while it goes on."""
    if scenario.turn > scenario.options.turns:
        return f"The limit of {counted(scenario.options.turns, 'turn')} has been reached."
    if len({unit.side for unit in scenario.units}) < 2 or len(fighting := sides_fighting(scenario)) > 1:
        return ""
    return f"Only {fighting.pop() or 'one side'} still fights." if fighting else "No unit still fights."
