"""Finds places for units that meet a set of goals, or shows that there are none.

`possible` is quick, and looks only at who can do which work. `arrange` then places the units on the board,
keeps to the stacking limits, and has the real rules confirm the result.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, distance
from rearguard.napoleonic.closures import ALL_HEXES, members
from rearguard.napoleonic.effort import Effort
from rearguard.napoleonic.movement import Place, place_of
from rearguard.napoleonic.planning.army import Army
from rearguard.napoleonic.planning.targets import (
    ATTACKED_FROM,
    ATTACKS,
    FLANK,
    LED,
    ONLY_ATTACKERS,
    WIDTH,
    Goal,
    Stance,
    Target,
)
from rearguard.napoleonic.unit import Unit

Places = dict[str, Place]

_ONE_TARGET = (1 << WIDTH) - 1


class Settled(NamedTuple):
    """This is what the rest of a plan has already settled. Its moves are made on the board."""

    pinned: Mapping[str, Place]
    busy: Collection[str]
    """These units attack other hexes."""
    confirm: Callable[[Sequence[Goal], Collection[Hex], Effort], bool]
    """Says whether the captures hold on the board, given the hexes that units have left and entered."""
    watched: Collection[Hex] = ()
    """Pinned units have moved into these hexes, so they must end within the stacking limits."""


class _Duty(NamedTuple):
    """One unit must attack one target, and climb no more than so many levels. Both are given by number."""

    unit: int
    target: int
    climb: int


class _Task(NamedTuple):
    """This is what is left to do, and the set of units that are still free to do it."""

    needs: int
    free: int
    duties: tuple[_Duty, ...]


_Chosen = dict[int, Stance]


class Arranger:
    """Each target has its own range of bits, so that one number holds a unit's work for them all."""

    def __init__(self, army: Army, targets: Sequence[Target], settled: Settled, effort: Effort) -> None:
        self._army, self._board, self._targets, self._settled = army, army.board, targets, settled
        self._effort = effort
        self._units = list({unit.name: unit for target in targets for unit in target.units}.values())
        self._numbers = {unit.name: number for number, unit in enumerate(self._units)}
        self._stances = [self._stances_of(unit) for unit in self._units]
        # This mask keeps the work that a unit does without taking part in any melee.
        self._help = ~sum(ONLY_ATTACKERS << WIDTH * index for index in range(len(targets)))
        self._free = 0  # This has a bit for each unit that may still be moved.
        self._given = 0  # The other units do this work where they are.
        self._anyone = 0  # Some unit can do this work from some place.
        for number, unit in enumerate(self._units):
            work = _all_work(self._stances[number])
            self._anyone |= work
            if unit.name not in settled.pinned and len(army.reach(unit).costs) > 1:
                self._free |= 1 << number
            else:
                self._given |= work & self._help
        self._known: dict[tuple[int, int, tuple[_Duty, ...]], bool] = {}
        self._helpers: dict[int, list[tuple[int, int]]] = {}
        self._duty_works: dict[_Duty, list[int]] = {}
        self._cut_short = False

    def work(self, target: Target, unit: Unit | None = None) -> int:
        """Returns all the work that a unit, or any unit, can do against a target from some place."""
        work = _all_work(self._stances[self._numbers[unit.name]]) if unit else self._anyone
        return (work >> self._shift(target)) & _ONE_TARGET

    def _shift(self, target: Target) -> int:
        return WIDTH * self._targets.index(target)

    def _is_free(self, number: int) -> bool:
        return bool(self._free >> number & 1)

    def possible(self, goals: Sequence[Goal]) -> bool:
        """Says whether the units could do all the work, if there were room for them wherever they go."""
        return any(self._coverable(*task) for _, task in self._tasks(goals))

    def arrange(self, goals: Sequence[Goal], effort: Effort) -> list[Places] | None:
        """Returns, for each goal, the places of the units that it relies on."""
        tasks = [(needs, task) for needs, task in self._tasks(goals) if self._coverable(*task)]
        # A move that does none of the work can still turn a retreat. Such moves are tried last, fewest first.
        for spare_moves in count():
            self._cut_short = False
            for needs, task in tasks:
                if (chosen := self._place(goals, task, {}, spare_moves, effort)) is not None:
                    return self._by_goal(goals, needs, self._tidied(goals, needs, task, chosen, effort))
            if not self._cut_short:
                break
        return None

    def _stances_of(self, unit: Unit) -> list[Stance]:
        pinned, merged = self._settled.pinned.get(unit.name), dict[Place, Stance]()
        allowed = ~(ATTACKS | ONLY_ATTACKERS) if unit.name in self._settled.busy else -1
        if len(self._targets) == 1 and not pinned:
            return list(self._targets[0].stances.get(unit.name, ()))
        for index, target in enumerate(self._targets):
            for cost, moves, place, work in target.stances.get(unit.name, ()):
                if pinned in (None, place):
                    earlier = merged[place].work if place in merged else 0
                    merged[place] = Stance(cost, moves, place, earlier | (work & allowed) << WIDTH * index)
        return sorted(merged.values())

    def _tasks(self, goals: Sequence[Goal]) -> Iterator[tuple[int, _Task]]:
        """Yields each set of needs that would meet the goals, with the task of meeting it."""
        duties, free = [], self._free
        for goal in goals:
            climb = goal.advantage.climb if goal.advantage else max(goal.target.climbs)
            for unit in goal.attackers:
                duties.append(_Duty(self._numbers[unit.name], self._targets.index(goal.target), climb))
                free &= ~(1 << self._numbers[unit.name])
        for parts in product(*map(self._needs, goals)):
            yield sum(parts), _Task(sum(parts) & ~self._given, free, tuple(duties))

    def _needs(self, goal: Goal) -> list[int]:
        extras = [0 if goal.attackers else ATTACKS]
        if goal.advantage and goal.advantage.leader:
            # A leader and an attacker must share one of these hexes.
            led = members((self.work(goal.target) >> LED) & ALL_HEXES)
            extras = [(1 << LED | 1 << ATTACKED_FROM) << direction for direction in led]
        flank = FLANK if goal.advantage and goal.advantage.flank else 0
        shift = self._shift(goal.target)
        return [(needs | extra | flank) << shift for needs in goal.capture.needs for extra in extras]

    def _coverable(self, needs: int, free: int, duties: tuple[_Duty, ...]) -> bool:
        if not (needs or duties):
            return True
        if (known := self._known.get((needs, free, duties))) is None:
            self._effort.spend()
            if duties:
                known = any(
                    self._coverable(needs & ~work, free, duties[1:]) for work in self._works(duties[0])
                )
            else:
                known = any(
                    self._coverable(needs & ~work, free & ~(1 << number), ())
                    for number, work in self._helpers_for(self._scarcest(needs))
                    if free >> number & 1
                )
            self._known[needs, free, duties] = known
        return known

    def _scarcest(self, needs: int) -> int:
        return min(members(needs), key=lambda need: len(self._helpers_for(need)))

    def _helpers_for(self, need: int) -> list[tuple[int, int]]:
        """Lists the free units that can meet one need, with the most work that each can do besides."""
        if need not in self._helpers:
            self._helpers[need] = [
                (number, work)
                for number in members(self._free if self._help >> need & 1 else 0)
                for work in _greatest(
                    one.work & self._help for one in self._stances[number] if one.work >> need & 1
                )
            ]
            self._effort.spend(len(self._helpers[need]) // 4)
        return self._helpers[need]

    def _works(self, duty: _Duty) -> list[int]:
        if duty not in self._duty_works:
            self._duty_works[duty] = _greatest(stance.work for stance in self._attacks(duty))
        return self._duty_works[duty]

    def _attacks(self, duty: _Duty) -> Iterator[Stance]:
        shift, target = WIDTH * duty.target, self._targets[duty.target]
        counted = self._help | ONLY_ATTACKERS << shift
        for cost, moves, place, work in self._stances[duty.unit]:
            if work >> shift & ATTACKS and target.climb(work >> shift) <= duty.climb:
                yield Stance(cost, moves, place, work & counted)

    def _place(
        self, goals: Sequence[Goal], task: _Task, chosen: _Chosen, spare_moves: int, effort: Effort
    ) -> _Chosen | None:
        """Places the attackers, then a unit for each need, then those in the way, then any spare moves."""
        needs, free, duties = task
        if duties:
            choices = self._best_first(
                needs, ((duties[0].unit, stance) for stance in self._attacks(duties[0]))
            )
        elif needs:
            choices = self._best_first(needs, self._meeting(self._scarcest(needs), free))
        elif (full := self._overfull(chosen)) is not None:
            choices = self._ends([n for n in members(free) if self._units[n].at == full], but_not=full)
        elif spare_moves:
            choices, spare_moves = self._ends(members(free)), spare_moves - 1
        elif self._is_confirmed(goals, chosen, effort):
            return chosen
        else:
            self._cut_short |= bool(free)
            return None
        for number, stance in choices:
            rest = _Task(needs & ~stance.work, free & ~(1 << number), duties[1:])
            effort.spend()
            if not self._coverable(*rest):
                continue
            effort.spend(4)
            unplaced = rest.free | sum(1 << duty.unit for duty in rest.duties)
            with self._board.trial():
                if self._take(number, stance, unplaced):
                    found = self._place(goals, rest, chosen | {number: stance}, spare_moves, effort)
                    if found is not None:
                        return found
        return None

    def _meeting(self, need: int, free: int) -> Iterator[tuple[int, Stance]]:
        for number in members(free):
            for cost, moves, place, work in self._stances[number]:
                if work >> need & 1:
                    yield number, Stance(cost, moves, place, work & self._help)

    def _best_first(self, needs: int, choices: Iterable[tuple[int, Stance]]) -> Iterator[tuple[int, Stance]]:
        """Staying comes first, then doing the most, then the shortest move. A full hex comes last."""
        put_off = []
        for number, stance in sorted(
            choices, key=lambda c: (c[1].moves, -(c[1].work & needs).bit_count(), c[1].cost)
        ):
            if not self._is_free(number) or self._board.has_room(self._units[number], stance.place[0]):
                yield number, stance
            else:
                put_off.append((number, stance))
        yield from put_off

    def _ends(self, numbers: Iterable[int], but_not: Hex | None = None) -> Iterator[tuple[int, Stance]]:
        for number in numbers:
            unit = self._units[number]
            if but_not is None or unit.kind != "leader":
                ends = self._army.ends(unit, self._targets)
                yield from self._best_first(0, ((number, end) for end in ends if end.place[0] != but_not))

    def _take(self, number: int, stance: Stance, unplaced: int) -> bool:
        """Moves a unit, and says whether there is room for it among those that are sure to stay there."""
        unit, at = self._units[number], stance.place[0]
        if not self._is_free(number):
            return True
        self._board.move(unit, *stance.place)
        if at == unit.at or unit.kind == "leader":
            return True
        may_leave = {self._units[other].name for other in members(unplaced)}
        return self._board.fit(other for other in self._board.stack(at) if other.name not in may_leave)

    def _arrivals(self, chosen: _Chosen) -> Iterator[tuple[Unit, Hex]]:
        return ((self._units[number], stance.place[0]) for number, stance in chosen.items() if stance.moves)

    def _overfull(self, chosen: _Chosen) -> Hex | None:
        entered = [at for unit, at in self._arrivals(chosen) if at != unit.at and unit.kind != "leader"]
        hexes = (*entered, *self._settled.watched)
        return next((at for at in hexes if not self._board.fit(self._board.stack(at))), None)

    def _is_confirmed(self, goals: Sequence[Goal], chosen: _Chosen, effort: Effort) -> bool:
        changed = {changed for unit, at in self._arrivals(chosen) for changed in (unit.at, at)}
        return self._settled.confirm(goals, changed, effort)

    def _tidied(
        self, goals: Sequence[Goal], needs: int, task: _Task, chosen: _Chosen, effort: Effort
    ) -> _Chosen:
        """Takes back each move that a later one has made needless."""
        for number in [number for number in chosen if chosen[number].moves and task.free >> number & 1]:
            stay = next((stance for stance in self._stances[number] if not stance.moves), None)
            home = Stance(0, False, place_of(self._units[number]), stay.work & self._help if stay else 0)
            trial = chosen | {number: home}
            if not needs & ~(self._given | _all_work(trial.values())):
                with self._board.trial():
                    for other, stance in trial.items():
                        self._take(other, stance, 0)
                    if self._overfull(trial) is None and self._is_confirmed(goals, trial, effort):
                        chosen = trial
        return chosen

    def _by_goal(self, goals: Sequence[Goal], needs: int, chosen: _Chosen) -> list[Places]:
        """Gives each goal its attackers and the units that meet its needs, and other moves made near it."""
        in_place = [
            (n, one) for n, stances in enumerate(self._stances) if not self._is_free(n) for one in stances
        ]
        helping = [
            (number, stance._replace(work=stance.work & self._help)) for number, stance in sorted(in_place)
        ]
        by_goal, used = [], set()
        for goal in goals:
            left = needs & (_ONE_TARGET << self._shift(goal.target))
            places, attackers = Places(), {unit.name for unit in goal.attackers}
            for number, stance in (*chosen.items(), *sorted(helping, key=lambda pair: pair[1].moves)):
                if stance.work & left or self._units[number].name in attackers:
                    places[self._units[number].name], left = stance.place, left & ~stance.work
                    used.add(number)
            by_goal.append(places)
        for number, stance in chosen.items():
            if stance.moves and number not in used:
                unit = self._units[number]
                far = [min(distance(g.target.at, at) for at in (unit.at, stance.place[0])) for g in goals]
                for places, hexes in zip(by_goal, far, strict=True):
                    if hexes <= max(2, min(far)):
                        places[unit.name] = stance.place
        return by_goal


def _all_work(stances: Iterable[Stance]) -> int:
    work = 0
    for stance in stances:
        work |= stance.work
    return work


def _greatest(works: Iterable[int]) -> list[int]:
    """Keeps each work that is not part of another."""
    kept: list[int] = []
    for work in sorted(set(works), key=int.bit_count, reverse=True):
        if all(work & ~other for other in kept):
            kept.append(work)
    return kept
