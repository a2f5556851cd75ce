"""Every state that fire can leave a unit in, with its chance. Equal states merge, so nothing is sampled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from rearguard.alphastrike.hits import Condition, Hit, apply_hit, unhurt
from rearguard.alphastrike.odds.fire import TWO_DICE, Blow
from rearguard.alphastrike.rolls import RollKind, after_arm, arm_ready, result, rolls_for
from rearguard.alphastrike.scenario import Unit
from rearguard.errors import InputError

MOST_STATES = 20_000
MOST_STEPS = 10_000_000
NEGLIGIBLE = 1e-16
"""A chance too small for a float to add to 1. A state as unlikely as this is not followed."""

Spread = dict[int, float]
"""The chance of each state, by its number in a `Walk`."""
_Due = tuple[RollKind, ...]


class Walk:
    """One unit under fire. A state is a condition, and whether ARM is ready.

    `matters` blanks the values of a condition that the question does not turn on, so that more merge.
    """

    def __init__(self, unit: Unit, matters: Callable[[Condition], Condition]) -> None:
        self._unit = unit
        self._matters = matters
        self._steps = 0
        self._numbers: dict[tuple[Condition, bool], int] = {}
        self._arm: list[bool] = []
        self.conditions: list[Condition] = []
        self._land = cache(self._landing)
        self._roll = cache(self._rolling)
        self._tables = {kind: self._table(kind) for kind in ("critical", "motive")}
        self.start = self._number(unit.condition, arm_ready(unit, unit.hits))

    def fire(self, spread: Spread, blows: Iterable[Blow]) -> Spread:
        """`spread` after one shot and all the rolls that it calls for."""
        spread = {state: chance for state, chance in spread.items() if chance > NEGLIGIBLE}
        waiting: defaultdict[_Due, Spread] = defaultdict(dict, {(): {}})
        for points, twelve, share in blows:
            self.spend(len(spread))
            for state, chance in spread.items():
                after, due = self._land(state, points, twelve) if points else (state, ())
                into = waiting[due]
                into[after] = into.get(after, 0) + chance * share
        # Those with the most rolls to come go first, and so merge with the rest before these roll.
        while due := max(waiting, key=len):
            rolling, rest, kind = waiting.pop(due), due[1:], due[0]
            self.spend(len(rolling))
            next_up = waiting[rest]
            for state, chance in rolling.items():
                if chance > NEGLIGIBLE:
                    for after, more, share in self._roll(state, kind):
                        into = waiting[more + rest] if more else next_up
                        into[after] = into.get(after, 0) + chance * share
        return waiting[()]

    def recovered(self, state: int) -> int:
        """`state` once a stunned crew has sat out its turn."""
        now = self.conditions[state]
        return self._number(now._replace(stunned=False), self._arm[state]) if now.stunned else state

    def spend(self, steps: int) -> None:
        """Counts work against the limit, so that no question runs on for long."""
        self._steps += steps
        if self._steps > MOST_STEPS or len(self.conditions) > MOST_STATES:
            raise InputError(
                f"There are too many ways for this to go for {self._unit.name}: the limit is {MOST_STATES:,} "
                f"states and {MOST_STEPS:,} steps. Ask about fewer shots or pursuers."
            )

    def _table(self, kind: RollKind) -> Counter[Hit | None]:
        ways: Counter[Hit | None] = Counter()
        for dice, count in TWO_DICE.items():
            ways[result(self._unit, kind, dice)] += count
        return ways

    def _rolling(self, state: int, kind: RollKind) -> list[tuple[int, _Due, float]]:
        ways: Counter[tuple[int, _Due]] = Counter()
        for hit, count in self._tables[kind].items():
            ways[self._landing(state, hit, False) if hit else (state, ())] += count
        return [(after, due, count / 36) for (after, due), count in ways.items()]

    def _landing(self, state: int, hit: Hit, natural_twelve: bool) -> tuple[int, _Due]:
        before = self.conditions[state]
        after = apply_hit(self._unit, before, hit)
        if before.stunned:
            # The hits of one turn take effect together, so a later one does not wake the crew.
            after = after._replace(stunned=True)
        rolls, ready = after_arm(rolls_for(self._unit, before, hit, natural_twelve), self._arm[state])
        return self._number(after, ready), tuple([roll.kind for roll in rolls])

    def _number(self, now: Condition, arm: bool) -> int:
        if (number := self._numbers.get((now, arm))) is None:
            if now.destroyed:
                key = unhurt(self._unit)._replace(destroyed_by=now.destroyed_by), False
            else:
                key = self._matters(now), arm
            number = self._numbers[now, arm] = self._numbers.setdefault(key, len(self.conditions))
            if number == len(self.conditions):
                self.conditions.append(key[0])
                self._arm.append(key[1])
        return number
