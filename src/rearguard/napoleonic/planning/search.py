"""Searches for the attacks of most worth on a few targets, by branch and bound.

It chooses what to capture, then who attacks, then the advantage that each attack has. Worth depends on
nothing else, so units are placed only for a choice that would beat the best so far.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from rearguard.napoleonic.closures import ALL_HEXES, members
from rearguard.napoleonic.effort import Effort, Exhausted
from rearguard.napoleonic.melee import Advantage, chance
from rearguard.napoleonic.planning.army import Army
from rearguard.napoleonic.planning.arranging import Arranger, Places, Settled
from rearguard.napoleonic.planning.targets import ATTACKED_FROM, ATTACKS, FLANK, LED, Goal, Target
from rearguard.napoleonic.unit import Unit

_MARGIN = 1e-9  # A gain in worth that is smaller than this is rounding.


class Commitment(NamedTuple):
    """This is a goal that is met, with the places of the units that it relies on."""

    goal: Goal
    places: Places
    worth: float


class _Satisfied(Exception):
    """The search has found an attack that is good enough."""


class Search:
    """One search runs once, over the units that the rest of the plan has left free."""

    def __init__(self, army: Army, targets: Sequence[Target], settled: Settled, effort: Effort) -> None:
        self._army, self._targets, self._settled, self._effort = army, targets, settled, effort
        self._arranger = Arranger(army, targets, settled, effort)
        self._advantages = {target: self._advantages_of(target) for target in targets}
        self._attackers = {target: self._attackers_of(target) for target in targets}
        self._enough = math.inf
        self._unsettled = self.worth = 0.0
        self.best: list[Commitment] = []
        self.proven = False
        """It is true once the search has shown that nothing is worth more."""

    def run(self, to_beat: float = 0, enough: float | None = None) -> list[Commitment]:
        """Returns the best attacks, if they are worth more than `to_beat`. A chance of `enough` will do."""
        self.worth, self._enough = to_beat, enough or self._enough
        try:
            self._choose_captures([], [target for target in self._targets if self._attackers[target]])
        except (Exhausted, _Satisfied):
            return self.best
        self.proven = not self._beats(self._unsettled) and all(target.complete for target in self._targets)
        return self.best

    def _advantages_of(self, target: Target) -> list[tuple[float, Advantage]]:
        """Lists the advantages that might be had, with their factors, the best first."""
        work = self._arranger.work(target)
        starts = work >> ATTACKED_FROM & ALL_HEXES
        flanks = (False, True) if work & FLANK else (False,)
        leaders = (False, True) if work >> LED & starts else (False,)
        climbs = {target.climbs[direction] for direction in members(starts)} or {0}
        advantages = [Advantage(*choice) for choice in product(flanks, leaders, sorted(climbs))]
        return sorted(
            [(advantage.factor(self._army.figures), advantage) for advantage in advantages],
            key=lambda pair: -pair[0],
        )

    def _attackers_of(self, target: Target) -> list[Unit]:
        """The weakest that is sure to win alone comes first, to spare the rest. The strongest follow."""

        def order(unit: Unit) -> tuple[bool, int]:
            is_sure = (
                chance(self._army.figures, unit.men * self._advantages[target][-1][0], target.defence) == 1
            )
            return not is_sure, unit.men if is_sure else -unit.men

        return sorted(
            [unit for unit in target.units if self._arranger.work(target, unit) & ATTACKS], key=order
        )

    def _beats(self, worth: float) -> bool:
        return worth > self.worth + _MARGIN

    def _chance(self, target: Target, men: float) -> float:
        """Returns the chance of so many men with the best advantage that might be had."""
        return chance(self._army.figures, men * self._advantages[target][0][0], target.defence)

    def _most_men(self, attackers: Sequence[Unit], others: Sequence[Unit]) -> float:
        """Returns a number of men that `attackers` cannot exceed by adding any of `others`."""
        series = self._army.board.series
        men, more = sum(unit.men for unit in attackers), [unit.men for unit in others]
        room = max(series.men - self._army.board.load(attackers)[1], 0)
        if series.cavalryman < 1 and any(unit.kind == "cavalry" for unit in others):
            return men + sum(more)
        # One unit may attack alone however large it is.
        return men + max(min(sum(more), room), 0 if attackers else max(more, default=0))

    def _ceiling(self, goal: Goal, others: Sequence[Unit]) -> float:
        return goal.capture.value * self._chance(goal.target, self._most_men(goal.attackers, others))

    def _choose_captures(self, goals: list[Goal], targets: Sequence[Target]) -> None:
        self._effort.spend(2 + len(targets))
        hopes = [*goals, *(Goal(target, target.captures[0]) for target in targets)]
        ceiling = sum(self._ceiling(goal, self._attackers[goal.target]) for goal in hopes)
        if not self._beats(ceiling):
            return
        if targets:
            for capture in targets[0].captures:
                if self._arranger.possible(more := [*goals, Goal(targets[0], capture)]):
                    self._choose_captures(more, targets[1:])
            self._choose_captures(goals, targets[1:])
        elif self._arrange(goals, ceiling) is not None:
            self._choose_attackers([], goals[0], self._attackers[goals[0].target], goals[1:])

    def _choose_attackers(
        self, done: list[Goal], goal: Goal, others: Sequence[Unit], later: Sequence[Goal]
    ) -> None:
        """Tries `goal` with the attackers that it has, and with each of `others` added."""
        taken = {unit.name for one in (*done, goal) for unit in one.attackers}
        if goal.attackers and later:
            self._choose_attackers([*done, goal], later[0], self._untaken(later[0], taken), later[1:])
        elif goal.attackers:
            self._choose_advantages([*done, goal])
        elsewhere = sum(self._ceiling(one, ()) for one in done)
        elsewhere += sum(self._ceiling(one, self._untaken(one, taken)) for one in later)
        self._effort.spend(2 + len(others) // 4 + len(later))
        others = [unit for unit in others if self._army.board.fit([*goal.attackers, unit])]
        tried = set()
        for index, unit in enumerate(others):
            self._effort.spend()
            if not self._beats(elsewhere + self._ceiling(goal, others[index:])):
                break
            if (likeness := self._likeness(unit)) not in tried:
                tried.add(likeness)
                stronger = goal._replace(attackers=(*goal.attackers, unit))
                if self._arranger.possible([*done, stronger, *later]):
                    self._choose_attackers(done, stronger, others[index + 1 :], later)

    def _untaken(self, goal: Goal, taken: Iterable[str]) -> list[Unit]:
        return [unit for unit in self._attackers[goal.target] if unit.name not in taken]

    def _likeness(self, unit: Unit) -> object:
        """Units that are alike in this can take each other's place in any plan."""
        return unit.name if unit.name in self._settled.pinned else (self._army.reach(unit), unit.men)

    def _choose_advantages(self, goals: Sequence[Goal]) -> None:
        if not self._beats(sum(self._ceiling(goal, ()) for goal in goals)):
            return
        choices = []
        for advantages in product(*map(self._with_advantages, goals)):
            self._effort.spend()
            if self._beats(worth := sum(won * goal.capture.value for won, goal in advantages)):
                choices.append((worth, advantages))
        for worth, advantages in sorted(choices, key=lambda choice: -choice[0]):
            if (places := self._arrange([goal for _, goal in advantages], worth)) is not None:
                self.worth = worth
                self.best = [
                    Commitment(goal, own, won * goal.capture.value)
                    for (won, goal), own in zip(advantages, places, strict=True)
                ]
                if all(won >= self._enough for won, _ in advantages):
                    raise _Satisfied
                return

    def _with_advantages(self, goal: Goal) -> list[tuple[float, Goal]]:
        """Gives the chance with each advantage that can win. A tie goes to the least that needs no leader."""
        men, figures = sum(unit.men for unit in goal.attackers), self._army.figures
        chances = [
            (chance(figures, men * factor, goal.target.defence), advantage)
            for factor, advantage in sorted(
                self._advantages[goal.target], key=lambda pair: (pair[1].leader, pair[0])
            )
        ]
        return [(won, goal._replace(advantage=advantage)) for won, advantage in chances if won > 0]

    def _arrange(self, goals: Sequence[Goal], worth: float) -> list[Places] | None:
        """One choice may use only part of the effort. If it is given up, it may have been the best."""
        try:
            return self._arranger.arrange(goals, self._effort.part(max(self._effort.left / 4, 300)))
        except Exhausted:
            self._unsettled = max(self._unsettled, worth)
            self._effort.spend()
            return None
