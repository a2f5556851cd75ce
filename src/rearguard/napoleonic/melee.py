"""Says who may attack a hex, and works out the exact chance that they win the melee."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rearguard.errors import InputError, Problem
from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.movement import MovementRules
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.series import ASSUMED, Melee
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import front
from rearguard.reasons import Reason, counted, listed

MELEE_ASSUMED = Reason("assumption", "The melee's losses and modifiers are our own figures.", ASSUMED)


class Advantage(NamedTuple):
    """This is what helps or hinders an attack, apart from its numbers."""

    flank: bool
    leader: bool
    climb: int

    def factor(self, figures: Melee) -> float:
        """Returns what the attackers' men are multiplied by. The percentages are added up."""
        gain = (figures.flank if self.flank else 0) + (figures.leader if self.leader else 0)
        return max(1 + (gain - figures.climb * self.climb) / 100, 0)


@dataclass(frozen=True, slots=True)
class Odds:
    """This is the attackers' chance of winning a melee, with the strengths and modifiers behind it."""

    chance: float
    attack: int
    defence: float
    """The strengths are in men, before the modifiers."""
    modifiers: tuple[Reason, ...]

    @property
    def headline(self) -> str:
        return f"{self.attack:,} men attack {self.defence:,.0f}, and win {percent(self.chance)} of the time."

    def __str__(self) -> str:
        return "\n  ".join([self.headline, *map(str, self.modifiers)])


def percent(share: float) -> str:
    """Writes a chance so that only a certainty reads as 0% or 100%."""
    rounded = round(100 * share)
    if rounded == 0 and share > 0:
        return "under 1%"
    return "over 99%" if rounded == 100 and share < 1 else f"{rounded}%"


def odds(scenario: Scenario, defender: str, attackers: Iterable[str]) -> Odds:
    """Returns the odds of `attackers`, where they stand, against a hex or the hex of the unit `defender`."""
    board, at, units = Board(scenario), scenario.named(defender)[0].at, scenario.named(attackers)
    if problems := list(_faults(board, MovementRules(scenario, board.ground), units, at)):
        raise InputError(map(Problem, problems))
    return odds_on(board, scenario.melee, units, at)


def odds_on(board: Board, figures: Melee, attackers: Sequence[Unit], at: Hex) -> Odds:
    """Returns the odds of `attackers`, who must be able to attack `at`."""
    stack, covered = board.stack(at), fronts(board, at)
    flankers = [unit.name for unit in attackers if unit.at not in covered]
    leaders = _leaders(unit for held in dict.fromkeys(u.at for u in attackers) for unit in board.stack(held))
    advantage = Advantage(
        bool(flankers), bool(leaders), max(board.ground.climb(unit.at, at) for unit in attackers)
    )
    modifiers = []
    if advantage.flank:
        text = f"The attack gains {figures.flank:g}%: no defender faces {listed(flankers)}."
        modifiers.append(Reason("flank", text, ASSUMED, tuple(flankers)))
    if advantage.leader:
        text = f"The attack gains {figures.leader:g}% for its leader, {leaders[0]}."
        modifiers.append(Reason("attacking-leader", text, ASSUMED, leaders))
    if advantage.climb:
        levels = counted(advantage.climb, "level")
        text = f"The attack loses {figures.climb * advantage.climb:g}% for climbing {levels}."
        modifiers.append(Reason("climb", text, ASSUMED))
    if leaders := _leaders(stack):
        text = f"The defence gains {figures.leader:g}% for its leader, {leaders[0]}."
        modifiers.append(Reason("defending-leader", text, ASSUMED, leaders))
    men = sum(unit.men for unit in attackers)
    won = chance(figures, men * advantage.factor(figures), defence(figures, stack))
    return Odds(won, men, _defending_men(figures, stack), tuple(modifiers))


def chance(figures: Melee, attack: float, defence: float) -> float:
    """Returns the chance that the defender loses more men. Each loss is drawn evenly from its range."""
    least, most = figures.defender_low * attack, figures.defender_high * attack
    low, high = figures.attacker_low * defence, figures.attacker_high * defence
    if most <= low:
        return 0.0
    if least >= high:
        return 1.0
    if least == most:
        return (most - low) / (high - low)
    # A defender's loss above `high` always wins. From `low` to `high` its chance rises evenly.
    above = max(most - high, 0)
    first, last = max(least, low), min(most, high)
    between = (last - first) * ((first + last) / 2 - low) / (high - low) if first < last else 0
    return (above + between) / (most - least)


def defence(figures: Melee, stack: Sequence[Unit]) -> float:
    """Returns the strength with which a stack defends, its leader included."""
    return _defending_men(figures, stack) * (1 + figures.leader / 100 if _leaders(stack) else 1)


def fronts(board: Board, at: Hex) -> set[Hex]:
    """Returns the hexes that lie in the front of any unit in `at`."""
    return {faced for unit in board.stack(at) for faced in front(unit, board.series)}


def hindrance(unit: Unit, stack: Iterable[Unit]) -> str:
    """Says why a unit may not attack a stack from anywhere. It is empty if it may."""
    if unit.kind not in ("infantry", "cavalry"):
        return "only infantry and cavalry attack"
    for state in ("routed", "fixed", "disordered"):
        if getattr(unit, state):
            return f"it is {state}"
    if unit.formation == "square":
        return "it is in square"
    if unit.attacked:
        return "it has made its melee this turn"
    if unit.kind == "infantry" and any(defender.kind == "cavalry" for defender in stack):
        return "infantry cannot attack cavalry"
    return ""


def hindrance_here(board: Board, movement: MovementRules, unit: Unit, at: Hex) -> str:
    """Says why a unit may not attack the stack in `at` from where it stands. It is empty if it may."""
    if cause := hindrance(unit, board.stack(at)):
        return cause
    if not board.enemies(unit, [at]):
        return "no enemy of its stands there"
    if at not in front(unit, board.series):
        return "that hex is not in its front"
    return "" if movement.can_enter(unit, unit.at, at) else "it could not enter that hex"


def _faults(board: Board, movement: MovementRules, attackers: Sequence[Unit], at: Hex) -> Iterator[str]:
    if not attackers:
        yield "A melee needs an attacker."
    for unit in attackers:
        if cause := hindrance_here(board, movement, unit, at):
            yield f"{unit.name} cannot attack {board.label(at)}: {cause}."
        elif board.are_enemies(unit, attackers[0]) and board.enemies(attackers[0], [at]):
            yield f"{unit.name} and {attackers[0].name} are enemies. Use the units of one side."
    if excess := board.excess(attackers):
        yield f"The attackers are over the stacking limit of the hex: {excess}."


def _defending_men(figures: Melee, stack: Iterable[Unit]) -> float:
    return sum(
        (unit.men + unit.guns * figures.gun) * (figures.routed if unit.routed else 1) for unit in stack
    )


def _leaders(units: Iterable[Unit]) -> tuple[str, ...]:
    return tuple(unit.name for unit in units if unit.kind == "leader")
