"""Every state that fire can leave a unit in, with its chance. Equal states merge, so nothing is sampled.

A state has two parts: its hull, which points of damage wear down, and its systems, which criticals break.
The rules are asked about each part once, and numpy moves the chances of all their combinations.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, partial
from itertools import zip_longest
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rearguard.alphastrike.combat.fire import MISS, TWO_DICE, Blow, Volley
from rearguard.alphastrike.combat.rolls import RollKind, after_arm, arm_ready, result, rolls_for
from rearguard.alphastrike.hits import Condition, Hit, apply_hit, recovered
from rearguard.alphastrike.scenario import Unit
from rearguard.errors import InputError

MOST_STATES = 500_000
MOST_STEPS = 300_000_000
NEGLIGIBLE = 1e-16
"""A chance too small for a float to add to 1. A state as unlikely as this is not followed."""
_STEPS_A_RULING = 500
"""A step moves one state's chance. To ask the rules about one takes this much longer."""
_CELLS_A_STATE = 40
"""Merging uses a cell for every combination of parts, and most stay empty."""

Key = TypeVar("Key", bound=Hashable)
Label = TypeVar("Label", bound=Hashable)
_Numbers = NDArray[np.intp]
_Due = tuple[RollKind, ...]


class _Register(Generic[Key]):
    """Numbers values in the order that they are met."""

    def __init__(self) -> None:
        self.values: list[Key] = []
        self._numbers: dict[Key, int] = {}

    def __call__(self, value: Key) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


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


class _Rows(NamedTuple):
    """A state a row, by the numbers of its parts."""

    group: _Numbers
    hull: _Numbers
    systems: _Numbers
    chance: NDArray[np.float64]

    def where(self, chosen: NDArray[np.bool_]) -> "_Rows":
        return self if chosen.all() else _Rows._make(column[chosen] for column in self)


_Waiting = defaultdict[_Due, list[_Rows]]


def _each(rule: Callable[[int], ArrayLike], numbers: _Numbers) -> _Numbers:
    """What `rule` gives for each of `numbers`, along the last axis, with one call for each distinct one."""
    distinct = np.flatnonzero(np.bincount(numbers))
    answers = np.array([rule(number) for number in distinct.tolist()])
    index = np.empty(distinct[-1] + 1, np.intp)
    index[distinct] = np.arange(len(distinct))
    return np.moveaxis(answers, 0, -1).take(index[numbers], axis=-1)


class Walk(Generic[Label]):
    """One unit under fire. Each state has a label, which is whatever else the caller follows.

    `matters` blanks the values of a condition that the question does not turn on, so that more merge.
    """

    def __init__(self, unit: Unit, label: Label, matters: Callable[[Condition], Condition]) -> None:
        self._unit, self._start, self._matters = unit, unit.condition, matters
        self._steps = 0
        self._hulls, self._systems = _Register[_Hull](), _Register[Condition]()
        self._impacts, self._dues = _Register[_Impact](), _Register[_Due]()
        self._tables = {kind: self._table(kind) for kind in ("critical", "motive")}
        self._struck, self._rolled = cache(self._strike_hull), cache(self._roll_systems)
        self._outline, self._condition = cache(self._outline_of), cache(self._condition_of)
        now = self._start
        self._hulls(_Hull(now.armor, now.structure, arm_ready(unit, unit.hits), now.destroyed_by))
        self._number_systems(now)
        first = np.zeros(1, np.intp)
        self._labels, self._rows = [label], _Rows(first, first, first, np.ones(1))

    def __bool__(self) -> bool:
        """Whether any state is still followed."""
        return bool(len(self._rows.chance))

    def conditions(self) -> Iterator[tuple[Condition, float]]:
        """Each state's condition, with its chance."""
        for _, hull, systems, chance in zip(*(column.tolist() for column in self._rows), strict=True):
            yield self._condition(hull, systems), chance

    def turn(
        self,
        decide: Callable[[Label, Condition, float], tuple[Label, Volley] | None],
        minds_armor: bool = False,
    ) -> None:
        """Asks what becomes of each state: a new label and the fire that it takes, or None to let it go.

        `decide` is also given the chance. Of the hull it is told only whether it is destroyed and, if it
        `minds_armor`, whether any armor is left.
        """
        plans = _Register[tuple[Label, Volley] | None]()
        let_go, (cases, case_of) = plans(None), self._cases(minds_armor)
        chosen = np.array([plans(decide(*case)) for case in cases])
        rows = self._rows._replace(group=chosen[case_of], systems=_each(self._recovered, self._rows.systems))
        rows = rows.where(rows.group != let_go)
        labels = _Register[Label]()
        if len(rows.chance):
            volleys = [plan[1] if plan else () for plan in plans.values]
            for shots in zip_longest(*volleys, fillvalue=(MISS,)):
                rows = self._fire(rows, shots)
            relabelled = np.array([labels(plan[0]) if plan else 0 for plan in plans.values])
            rows = self._merged([rows._replace(group=relabelled[rows.group])])
        self._labels, self._rows = labels.values, rows

    def _cases(self, minds_armor: bool) -> tuple[list[tuple[Label, Condition, float]], _Numbers]:
        """The states as `decide` sees them, and which of these each row is."""
        rows, outlines = self._rows, _each(partial(self._outline, minds_armor), self._rows.hull)
        shape = len(self._labels), len(self._hulls.values), len(self._systems.values)
        keys = np.ravel_multi_index((rows.group, outlines, rows.systems), shape)
        keys, case_of = np.unique(keys, return_inverse=True)
        self._spend(_STEPS_A_RULING * len(keys))
        columns = *np.unravel_index(keys, shape), np.bincount(case_of, rows.chance)
        return [
            (self._labels[group], self._condition(hull, systems), chance)
            for group, hull, systems, chance in zip(*(column.tolist() for column in columns), strict=True)
        ], case_of

    def _fire(self, rows: _Rows, shots: Sequence[Sequence[Blow]]) -> _Rows:
        """`rows` after one shot at each group, and all the rolls that it calls for."""
        shares = defaultdict[_Impact, NDArray[np.float64]](lambda: np.zeros(len(shots)))
        for group, blows in enumerate(shots):
            for points, twelve, share in blows:
                shares[_Impact(points, points, twelve and points > 0)][group] += share
        waiting: _Waiting = defaultdict(list)
        for impact, by_group in shares.items():
            landed = rows._replace(chance=rows.chance * by_group[rows.group])
            self._strike(landed.where(landed.chance > 0), self._impacts(impact), (), waiting)
        # Those with the most rolls to come go first, and so merge with the rest before these roll.
        while due := max(waiting, key=len):
            self._roll(self._merged(waiting.pop(due)), due, waiting)
        return self._merged(waiting[()])

    def _roll(self, rows: _Rows, due: _Due, waiting: _Waiting) -> None:
        if not len(rows.chance):
            return
        results = _each(lambda systems: self._rolled(systems, due[0]), rows.systems)
        for (systems, impacts), ways in zip(results, self._tables[due[0]].values(), strict=True):
            after = rows._replace(systems=systems, chance=rows.chance * (ways / 36))
            self._strike(after, impacts, due[1:], waiting)

    def _strike(self, rows: _Rows, impacts: _Numbers | int, rest: _Due, waiting: _Waiting) -> None:
        """Lands the impacts, and leaves each row waiting for the rolls that are then due."""
        if not len(rows.chance):
            return
        self._spend(len(rows.chance))
        hulls = len(self._hulls.values)
        hull, more = _each(lambda pair: self._struck(*divmod(pair, hulls)), impacts * hulls + rows.hull)
        rows = rows._replace(hull=hull)
        for number in np.flatnonzero(np.bincount(more)):
            waiting[self._dues.values[number] + rest].append(rows.where(more == number))

    def _merged(self, parts: Sequence[_Rows]) -> _Rows:
        groups = 1 + max(int(part.group.max()) for part in parts)
        shape = groups, len(self._hulls.values), len(self._systems.values)
        cells = math.prod(shape)
        self._spend(cells // 10, cells // _CELLS_A_STATE)
        chances = np.zeros(cells)
        for part in parts:
            np.add.at(chances, (part.group * shape[1] + part.hull) * shape[2] + part.systems, part.chance)
        kept = np.flatnonzero(chances > NEGLIGIBLE)
        self._spend(0, len(kept))
        group, hull, systems = np.unravel_index(kept, shape)
        # Wrecks differ only in their cause.
        whole = np.array([not hull.destroyed_by for hull in self._hulls.values])
        return _Rows(group, hull, systems * whole[hull], chances[kept])

    def _spend(self, steps: int, states: int = 0) -> None:
        """Counts work against the limit, so that no question runs on for long."""
        self._steps += steps
        if self._steps > MOST_STEPS or states > MOST_STATES:
            raise InputError(
                f"There are too many ways for this to go for {self._unit.name}. "
                "Ask about fewer shots or pursuers."
            )

    def _table(self, kind: RollKind) -> Counter[Hit]:
        """The ways to throw each result. No effect is a hit of 0 points."""
        ways: Counter[Hit] = Counter()
        for dice, count in TWO_DICE.items():
            ways[result(self._unit, kind, dice) or 0] += count
        return ways

    def _roll_systems(self, systems: int, kind: RollKind) -> _Numbers:
        """For each result of the table: the systems that it leaves, and its impact."""
        self._spend(_STEPS_A_RULING * len(self._tables[kind]))
        before, results = self._systems.values[systems], []
        for hit in self._tables[kind]:
            after = apply_hit(self._unit, before, hit)
            impact = _Impact(hit, before.armor - after.armor, destroyed_by=after.destroyed_by)
            results.append((0 if after.destroyed else self._number_systems(after), self._impacts(impact)))
        return np.array(results)

    def _strike_hull(self, impact_number: int, hull_number: int) -> tuple[int, int]:
        """The hull that is left, and the rolls that are called for."""
        self._spend(_STEPS_A_RULING)
        impact, hull = self._impacts.values[impact_number], self._hulls.values[hull_number]
        before = self._condition(hull_number, 0)
        after = apply_hit(self._unit, before, impact.points)
        if cause := after.destroyed_by or impact.destroyed_by:
            return self._hulls(_Hull(0, 0, False, cause)), self._dues(())
        rolls, arm = after_arm(rolls_for(self._unit, before, impact.hit, impact.natural_twelve), hull.arm)
        return self._hulls(_Hull(after.armor, after.structure, arm)), self._dues(tuple(r.kind for r in rolls))

    def _number_systems(self, now: Condition) -> int:
        # A critical does 1 damage at most, which this armor measures without harm to the structure.
        return self._systems(self._matters(now)._replace(armor=1, structure=1, destroyed_by=None))

    def _recovered(self, systems: int) -> int:
        """Once a stunned crew has sat out its turn."""
        return self._systems(recovered(self._systems.values[systems]))

    def _outline_of(self, minds_armor: bool, number: int) -> int:
        """The hull that stands for all those that `decide` cannot tell apart."""
        hull, start = self._hulls.values[number], self._hulls.values[0]
        if hull.destroyed_by:
            return number
        return self._hulls(start._replace(armor=0)) if minds_armor and not hull.armor else 0

    def _condition_of(self, hull: int, systems: int) -> Condition:
        armor, structure, _, cause = self._hulls.values[hull]
        return self._systems.values[systems]._replace(armor=armor, structure=structure, destroyed_by=cause)
