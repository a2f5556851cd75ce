"""Every state that fire can leave a unit in, with its chance. Equal states merge, so nothing is sampled.

A state has two parts: its hull, which points of damage wear down, and its systems, which criticals break.
The rules are asked about each part once, and numpy moves the chances of all their combinations.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from rearguard.alphastrike.combat.fire import MISS, TWO_DICE, Blow, Volley
from rearguard.alphastrike.combat.rolls import RollKind, after_arm, arm_ready, result, rolls_for
from rearguard.alphastrike.hits import Condition, Hit, apply_hit, recovered
from rearguard.alphastrike.odds.numbering import Answers, Numbers, Register
from rearguard.alphastrike.scenario import Unit
from rearguard.errors import InputError

MOST_STATES = 500_000
MOST_STEPS = 300_000_000
MOST_STEPS_AHEAD = 100_000_000
"""A question is refused as soon as this much work is seen to lie ahead, and not once it has been done."""
NEGLIGIBLE = 1e-16
"""A float cannot add this chance to 1, so a state as unlikely as this is not followed."""
_CROWDED = 10_000
_STEPS_A_RULING = 500
"""A step moves one state's chance. To ask the rules about one state takes this much longer."""
_WRECKED = 0
"""The number of the systems that every wreck is given, since wrecks differ only in their cause."""

Label = TypeVar("Label", bound=Hashable)
_Due = tuple[RollKind, ...]


class _Hull(NamedTuple):
    armor: int
    structure: int
    arm: bool
    destroyed_by: str | None = None


class _Impact(NamedTuple):
    """A hit, and what it does to the hull."""

    hit: Hit
    points: int
    natural_twelve: bool = False
    destroyed_by: str | None = None


class _States(NamedTuple):
    """Each state is one entry of these columns, which hold the numbers of its parts."""

    group: Numbers
    hull: Numbers
    systems: Numbers
    chance: NDArray[np.float64]

    def where(self, chosen: NDArray[np.bool_]) -> "_States":
        kept = np.flatnonzero(chosen)
        return self if len(kept) == len(chosen) else _States._make(column[kept] for column in self)


_Waiting = defaultdict[_Due, list[_States]]


class Case(NamedTuple, Generic[Label]):
    """States that a caller need not tell apart: of the hull it learns only what `Distribution.turn` says."""

    label: Label
    now: Condition
    chance: float


class Distribution(Generic[Label]):
    """One unit under fire. Each state has a label, which is whatever else the caller follows.

    `matters` blanks the values of a condition that the question does not turn on, so that more states merge.
    Where there are very many states, those with no more than a `negligible` chance are not followed.
    """

    def __init__(
        self, unit: Unit, matters: Callable[[Condition], Condition], negligible: float = NEGLIGIBLE
    ) -> None:
        self._unit, self._matters, self._negligible = unit, matters, negligible
        self._steps = self._states_struck = self._volleys_to_come = 0
        self._hulls, self._systems = Register[_Hull](), Register[Condition]()
        self._impacts, self._dues = Register[_Impact](), Register[_Due]()
        self._tables = {kind: self._table(kind) for kind in ("critical", "motive")}
        self._hits = Register[Hit]()
        self._struck, self._broken = Answers(self._strike_hull), Answers(self._break_systems)
        self._condition = cache(self._condition_of)
        now = unit.condition
        self._hulls.number(_Hull(now.armor, now.structure, arm_ready(unit, unit.hits), now.destroyed_by))
        self._number_systems(now)
        first = np.zeros(1, np.intp)
        self._labels: list[Label] = []
        self._states = _States(first, first, first, np.ones(1))

    def __bool__(self) -> bool:
        """Says whether any state is still followed."""
        return bool(len(self._states.chance))

    def conditions(self) -> Iterator[tuple[Condition, float]]:
        """Yields each state's condition, with its chance."""
        for _, hull, systems, chance in zip(*(column.tolist() for column in self._states), strict=True):
            yield self._condition(hull, systems), chance

    def begin(self, label: Label, volley: Volley, volleys_to_come: int = 0) -> None:
        """Fires the first volley, at the unit as it is now. About `volleys_to_come` more will follow."""
        self._volleys_to_come = volleys_to_come
        self._carry_out(self._states, [(label, volley)])

    def turn(
        self,
        decide: Callable[[Sequence[Case[Label]]], Sequence[tuple[Label, Volley] | None]],
        minds_armor: bool,
    ) -> None:
        """Asks what becomes of each case: a new label and the fire that it takes, or None to let it go.

        Of the hull `decide` is told only whether it is destroyed and, if it `minds_armor`, whether any
        armor is left.
        """
        self._volleys_to_come = max(self._volleys_to_come - 1, 0)
        cases, case_of = self._cases(minds_armor)
        plans = Register[tuple[Label, Volley]]()
        chosen = np.array([plans.number(plan) if plan else -1 for plan in decide(cases)])
        # A stunned crew sits out this turn, and is over it unless a new hit stuns it again.
        rested = np.array([self._systems.number(recovered(now)) for now in tuple(self._systems.values)])
        states = self._states._replace(group=chosen[case_of], systems=rested[self._states.systems])
        self._carry_out(states.where(states.group >= 0), plans.values)

    def _cases(self, minds_armor: bool) -> tuple[list[Case[Label]], Numbers]:
        """Returns the cases, and which of them each state belongs to."""
        states = self._states
        outlines = np.array([self._outline(hull, minds_armor) for hull in tuple(self._hulls.values)])
        shape = len(self._labels), len(self._hulls.values), len(self._systems.values)
        keys, case_of = np.unique(
            _keys(states._replace(hull=outlines[states.hull]), shape), return_inverse=True
        )
        self._spend(_STEPS_A_RULING * len(keys))
        if _STEPS_A_RULING * len(keys) * self._volleys_to_come > MOST_STEPS_AHEAD:
            self._refuse()
        cases = _from_keys(keys, np.bincount(case_of, states.chance), shape)
        return [
            Case(self._labels[group], self._condition(hull, systems), chance)
            for group, hull, systems, chance in zip(*(column.tolist() for column in cases), strict=True)
        ], case_of

    def _carry_out(self, states: _States, plans: Sequence[tuple[Label, Volley]]) -> None:
        """Each state's group is the number of its plan."""
        labels = Register[Label]()
        if plans:
            rounds = list(zip_longest(*(volley for _, volley in plans), fillvalue=(MISS,)))
            for number, shots in enumerate(rounds, 1):
                struck_before = self._states_struck
                states = self._fire(states, shots)
                shots_to_come = len(rounds) - number + len(rounds) * self._volleys_to_come
                self._look_ahead(self._states_struck - struck_before, shots_to_come, shots)
            relabelled = np.array([labels.number(label) for label, _ in plans])
            states = self._merged([states._replace(group=relabelled[states.group])])
        self._labels, self._states = labels.values, states

    def _fire(self, states: _States, shots: Sequence[Sequence[Blow]]) -> _States:
        """Returns the states after one shot at each group, and after all the rolls that it calls for."""
        shares = defaultdict[_Impact, NDArray[np.float64]](lambda: np.zeros(len(shots)))
        for group, blows in enumerate(shots):
            for points, twelve, share in blows:
                shares[_Impact(points, points, twelve and points > 0)][group] += share
        waiting: _Waiting = defaultdict(list)
        for impact, by_group in shares.items():
            landed = states._replace(chance=states.chance * by_group[states.group])
            self._strike(landed.where(landed.chance > 0), self._impacts.number(impact), (), waiting)
        # Those with the most rolls to come go first, and so merge with the rest before these roll.
        while due := max(waiting, key=len, default=()):
            self._roll(self._merged(waiting.pop(due)), due, waiting)
        return self._merged(waiting[()]) if waiting else states

    def _roll(self, states: _States, due: _Due, waiting: _Waiting) -> None:
        """Makes the first of the rolls that are due, in every way that it can fall."""
        table = self._tables[due[0]]
        hits = np.array([self._hits.number(hit) for hit in table])
        chances = np.array(list(table.values())) / 36
        systems, impacts = self._broken.look_up(hits[:, None], states.systems)
        rolled = _States(
            np.tile(states.group, len(hits)),
            np.tile(states.hull, len(hits)),
            systems.ravel(),
            np.outer(chances, states.chance).ravel(),
        )
        self._strike(rolled, impacts.ravel(), due[1:], waiting)

    def _strike(self, states: _States, impacts: Numbers | int, still_due: _Due, waiting: _Waiting) -> None:
        """Lands an impact on each state's hull, and leaves the state waiting for the rolls then due."""
        self._spend(len(states.chance))
        self._states_struck += len(states.chance)
        hulls_left, rolls_called = self._struck.look_up(impacts, states.hull)
        struck = states._replace(hull=hulls_left)
        for number in np.flatnonzero(np.bincount(rolls_called)):
            # The rolls that a result calls for are made before those that were already due.
            due = self._dues.values[number] + still_due
            waiting[due].append(struck.where(rolls_called == number))

    def _merged(self, parts: Sequence[_States]) -> _States:
        """Adds up the chances of equal states."""
        states = _States._make(map(np.concatenate, zip(*parts, strict=True)))
        shape = int(states.group.max(initial=0)) + 1, len(self._hulls.values), len(self._systems.values)
        is_whole = np.array([not hull.destroyed_by for hull in self._hulls.values])
        keys = _keys(
            states._replace(systems=np.where(is_whole[states.hull], states.systems, _WRECKED)), shape
        )
        # A small question stays exact: the bar rises to its full height only as the states grow many.
        negligible = max(self._negligible * min(len(keys) / _CROWDED, 1) ** 3, NEGLIGIBLE)
        # Counting into a cell for every possible state is quicker than sorting, unless most stay empty.
        if math.prod(shape) < 16 * len(keys):
            chances = np.bincount(keys.astype(np.intp, copy=False), states.chance)
            keys = np.flatnonzero(chances > negligible)
            merged = _from_keys(keys, chances[keys], shape)
        else:
            keys, index = np.unique(keys, return_inverse=True)
            merged = _from_keys(keys, np.bincount(index, states.chance), shape)
            merged = merged.where(merged.chance > negligible)
        self._spend(0, len(merged.chance))
        return merged

    def _look_ahead(self, steps_a_shot: int, shots_to_come: int, shots: Sequence[Sequence[Blow]]) -> None:
        """Refuses now if the rest of the shots, at the cost of the last, would be too much work."""
        if steps_a_shot * shots_to_come <= MOST_STEPS_AHEAD:
            return
        # Shots at a wreck cost nothing, and few units outlive twice the shots that should destroy them.
        points = max(sum(blow.points * blow.chance for blow in blows) for blows in shots)
        start = self._hulls.values[0]
        if not points or steps_a_shot * 2 * (start.armor + start.structure) / points > MOST_STEPS_AHEAD:
            self._refuse()

    def _spend(self, steps: int, states: int = 0) -> None:
        """Counts work against the limit, so that no question runs on for long."""
        self._steps += steps
        if self._steps > MOST_STEPS or states > MOST_STATES:
            self._refuse()

    def _refuse(self) -> NoReturn:
        raise InputError(
            f"There are too many ways for this to go for {self._unit.name}. "
            "Ask about fewer shots or pursuers."
        )

    def _table(self, kind: RollKind) -> Counter[Hit]:
        """Counts the ways to throw each result. No effect is a hit of 0 points."""
        ways: Counter[Hit] = Counter()
        for dice, count in TWO_DICE.items():
            ways[result(self._unit, kind, dice) or 0] += count
        return ways

    def _break_systems(self, hit_number: int, systems: int) -> tuple[int, int]:
        """Returns the systems that a result of a roll leaves, and its impact on the hull."""
        self._spend(_STEPS_A_RULING)
        hit, before = self._hits.values[hit_number], self._systems.values[systems]
        after = apply_hit(self._unit, before, hit)
        impact = _Impact(hit, before.armor - after.armor, destroyed_by=after.destroyed_by)
        return _WRECKED if after.destroyed else self._number_systems(after), self._impacts.number(impact)

    def _strike_hull(self, impact_number: int, hull_number: int) -> tuple[int, int]:
        """Returns the hull that an impact leaves, and the rolls that it calls for."""
        self._spend(_STEPS_A_RULING)
        impact, hull = self._impacts.values[impact_number], self._hulls.values[hull_number]
        before = self._condition(hull_number, 0)
        after = apply_hit(self._unit, before, impact.points)
        if cause := after.destroyed_by or impact.destroyed_by:
            return self._hulls.number(_Hull(0, 0, False, cause)), self._dues.number(())
        rolls, arm = after_arm(rolls_for(self._unit, before, impact.hit, impact.natural_twelve), hull.arm)
        due = tuple(roll.kind for roll in rolls)
        return self._hulls.number(_Hull(after.armor, after.structure, arm)), self._dues.number(due)

    def _number_systems(self, now: Condition) -> int:
        # A critical does 1 damage at most, which this armor measures without harm to the structure.
        return self._systems.number(self._matters(now)._replace(armor=1, structure=1, destroyed_by=None))

    def _outline(self, hull: _Hull, minds_armor: bool) -> int:
        """Returns the hull that stands for all those that `decide` cannot tell from this one."""
        if hull.destroyed_by:
            return self._hulls.number(hull)
        start = self._hulls.values[0]
        return self._hulls.number(start._replace(armor=0) if minds_armor and not hull.armor else start)

    def _condition_of(self, hull: int, systems: int) -> Condition:
        armor, structure, _, cause = self._hulls.values[hull]
        return self._systems.values[systems]._replace(armor=armor, structure=structure, destroyed_by=cause)


def _keys(states: _States, shape: tuple[int, int, int]) -> NDArray[np.int64]:
    """Gives each state one number, which equal states share."""
    _, hulls, systems = shape
    return (states.group.astype(np.int64, copy=False) * hulls + states.hull) * systems + states.systems


def _from_keys(keys: NDArray[np.int64], chances: NDArray[Any], shape: tuple[int, int, int]) -> _States:
    rest, systems = np.divmod(keys, shape[2])
    group, hull = np.divmod(rest, shape[1])
    return _States(group.astype(np.intp), hull.astype(np.intp), systems.astype(np.intp), chances)
