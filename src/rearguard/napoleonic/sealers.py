"""A seal is made with further units, which may stand anywhere, or with real ones, which must get there."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, distance, neighbours
from rearguard.model import trusted
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.closures import members
from rearguard.napoleonic.effort import Effort
from rearguard.napoleonic.melee import hindrance, hindrance_here
from rearguard.napoleonic.movement import MovementRules, Place, place_of
from rearguard.napoleonic.placements import (
    MELEE,
    NO_EFFECT,
    ONE_UNIT,
    Cover,
    Effect,
    Post,
    Team,
    covers,
    effects,
)
from rearguard.napoleonic.ruling import Placement
from rearguard.napoleonic.series import ASSUMED, Kind
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, counted, listed


class Job(NamedTuple):
    """This is the work that a seal has to do, and the part of it that a ZOC can do."""

    work: int
    by_zoc: int

    def done_by(self, effect: Effect, attacks: bool) -> int:
        return (effect.holds | effect.covers & self.by_zoc | (MELEE if attacks else 0)) & self.work


class Sealers(ABC):
    """These are the units with which the stack in one hex may be sealed."""

    def __init__(self, board: Board, movement: MovementRules, at: Hex, team: Iterable[Unit] = ()) -> None:
        self.board, self.movement, self.at, self.hexes = board, movement, at, neighbours(at)
        self.names = {unit.name for unit in team}
        self.stack = board.stack(at)
        self.adjacent = board.enemies(self.stack[0], self.hexes)
        staying = (unit for unit in self.adjacent if not self.may_leave(unit))
        self.has_attacker = any(not hindrance_here(board, movement, unit, at) for unit in staying)

    def may_leave(self, unit: Unit) -> bool:
        return unit.name in self.names

    def hexes_of(self, work: int) -> tuple[Hex, ...]:
        return tuple(self.hexes[direction] for direction in members(work & ~MELEE))

    @abstractmethod
    def beyond(self, job: Job) -> int:
        """Returns the work that none of these units can do from any post."""

    @abstractmethod
    def covers(self, job: Job, effort: Effort) -> Iterator[Cover]:
        """Yields the ways to do the job, cheapest first."""

    @abstractmethod
    def placements(self, posts: Sequence[Post]) -> list[Placement]:
        """Turns one of the covers into the units that are placed or moved."""


class FurtherUnits(Sealers):
    """These are new infantry, of which one is cavalry where only cavalry may attack."""

    def __init__(self, board: Board, movement: MovementRules, at: Hex) -> None:
        super().__init__(board, movement, at)
        camps, side = board.camps, self.stack[0].side
        enemies = (other for other, camp in camps.items() if camp != camps[side])
        self._side = self.adjacent[0].side if self.adjacent else next(enemies, f"Against {side[:100]}")
        self._effects = {
            start: by_facing
            for start, by_facing in effects(_RECRUIT, at, board.series, board.options).items()
            if self._is_free(start)
        }
        holds = covered = 0
        for by_facing in self._effects.values():
            for effect in by_facing.values():
                holds |= effect.holds
                covered |= effect.covers
        self._all_together = Effect(holds, covered, faces=True)
        self._can_attack = any(self._attacker_from(start) for start in self.hexes if start in self._effects)

    def _is_free(self, at: Hex) -> bool:
        """Says whether new infantry may be put in a hex. Enemies never share one."""
        if (stack := self.board.stack(at)) and not self.board.are_enemies(self.stack[0], stack[0]):
            return False
        return self.board.ground.admits(_RECRUIT.kind, at)

    def _attacker_from(self, start: Hex) -> Kind | None:
        for unit in (_RECRUIT, _TROOPER):
            if not hindrance(unit, self.stack) and self.movement.can_enter(unit, start, self.at):
                return unit.kind
        return None

    def beyond(self, job: Job) -> int:
        return job.work & ~job.done_by(self._all_together, self._can_attack)

    def _posts(self, job: Job) -> list[Post]:
        posts, ways_out = [], self.hexes_of(job.work)
        for at, by_facing in self._effects.items():
            # Among equally few, prefer an empty hex, beside the defender, in its way and facing it.
            cost = (
                ONE_UNIT + (4 if self.board.stack(at) else 0) + (at not in self.hexes) + (at not in ways_out)
            )
            may_attack = at in self.hexes and self._attacker_from(at) is not None
            for facing, effect in by_facing.items():
                attacks = effect.faces and may_attack
                posts.append(Post(cost + (not effect.faces), at, facing, job.done_by(effect, attacks)))
        return posts

    def covers(self, job: Job, effort: Effort) -> Iterator[Cover]:
        if not self.beyond(job):
            yield from covers(self._posts(job), job.work)

    def placements(self, posts: Sequence[Post]) -> list[Placement]:
        names = (name for n in count(1) if (name := f"New unit {n}").casefold() not in self.board.names)
        attacker = next((post for post in posts if post.work & MELEE), None)
        placements = []
        for post in posts:
            side = stack[0].side if (stack := self.board.stack(post.at)) else self._side
            kind = self._attacker_from(post.at) if post is attacker else "infantry"
            unit = trusted(_RECRUIT, name=next(names), side=side, kind=kind, at=post.at, facing=post.facing)
            placements.append(
                Placement(unit, None, self.hexes_of(post.work), post is attacker, None, self.board.label)
            )
        return placements


_RECRUIT = Unit.model_construct(name="", side="", at=(0, 0))
_TROOPER = Unit.model_construct(name="", side="", at=(0, 0), kind="cavalry")


class RealUnits(Sealers):
    """These move by the movement rules, or by a plain distance of `reach` hexes if that is given."""

    def __init__(
        self, board: Board, movement: MovementRules, at: Hex, team: Sequence[Unit], reach: int | None
    ) -> None:
        super().__init__(board, movement, at, team)
        self._reach, self._team = reach, team
        near = [
            unit
            for unit in team
            if distance(unit.at, at) <= 2 + (movement.farthest(unit) if reach is None else reach)
        ]
        self._reaches = {unit.name: movement.reach(board, unit) for unit in near if reach is None}
        choices = [(unit, list(self._choices(unit))) for unit in near]
        self._units = [
            (unit, own) for unit, own in choices if any(distance(place[0], at) <= 2 for _, place, _ in own)
        ]

    def _choices(self, unit: Unit) -> Iterator[tuple[int, Place, Effect]]:
        """Yields what it costs a unit to take each place that can matter, and its effect there."""
        around = effects(unit, self.at, self.board.series, self.board.options)
        home, facing = place_of(unit)
        yield 0, (home, facing), around.get(home, {}).get(facing, NO_EFFECT)
        if self._reach is None:
            making_room = set[Hex]() if home in around else None
            for (at, turned), points in self._reaches[unit.name].costs.items():
                if effect := around.get(at, {}).get(turned):
                    yield ONE_UNIT + points, (at, turned), effect
                elif making_room is not None and at not in making_room and self.board.has_room(unit, at):
                    making_room.add(at)
                    yield ONE_UNIT + points, (at, turned), NO_EFFECT
            return
        for at, by_facing in around.items():
            far = distance(home, at)
            if far == 0 or (
                far <= self._reach
                and self.board.ground.admits(unit.kind, at)
                and not self.board.enemies(unit, [at])
            ):
                for turned, effect in by_facing.items():
                    yield ONE_UNIT + 8 * far + (turned != facing), (at, turned), effect

    def _posts_by_unit(self, job: Job) -> list[list[Post]]:
        by_unit = []
        for unit, choices in self._units:
            may_attack, cheapest = not hindrance(unit, self.stack), dict[tuple[Hex, Effect], Post]()
            for cost, (at, facing), effect in sorted(choices, key=lambda choice: choice[0]):
                attacks = may_attack and effect.faces and self.movement.can_enter(unit, at, self.at)
                cheapest.setdefault((at, effect), Post(cost, at, facing, job.done_by(effect, attacks)))
            by_unit.append(list(cheapest.values()))
        return by_unit

    def beyond(self, job: Job) -> int:
        left = job.work
        for own in self._posts_by_unit(job):
            for post in own:
                left &= ~post.work
        return left

    def covers(self, job: Job, effort: Effort) -> Iterator[Cover]:
        def allowed(chosen: Sequence[Post]) -> bool:
            effort.spend(3)
            return self._reach is not None or not chosen or self._has_room(chosen)

        return Team(self._posts_by_unit(job), job.work).covers(allowed)

    def _has_room(self, chosen: Sequence[Post]) -> bool:
        """Says whether the hex of the last post holds all who are so far known to end there."""
        at = chosen[-1].at
        there = [unit for (unit, _), post in zip(self._units, chosen, strict=False) if post.at == at]
        if all(unit.at == at or unit.kind == "leader" for unit in there):
            return True
        posted = {unit.name for unit, _ in self._units}
        return self.board.fit([*there, *(unit for unit in self.board.stack(at) if unit.name not in posted)])

    def placements(self, posts: Sequence[Post]) -> list[Placement]:
        placements = []
        for (unit, _), post in zip(self._units, posts, strict=True):
            if post.cost:
                reach = self._reaches.get(unit.name)
                move = reach.move(unit, (post.at, post.facing)) if reach else None
                placed, attacks = unit.placed(post.at, post.facing), bool(post.work & MELEE)
                placements.append(
                    Placement(placed, unit, self.hexes_of(post.work), attacks, move, self.board.label)
                )
        return placements

    def shortfall(self, job: Job) -> Reason:
        """Says why these units cannot do a job that further units could."""
        if self._reach is None:
            within = "with this turn's moves"
        else:
            within = (
                f"with a reach of {counted(self._reach, 'hex', 'hexes')}"
                if self._reach
                else "turning on the spot"
            )
        if beyond := self.beyond(job):
            code, text = "out-of-reach", f"None of them, {within}, can {self._in_words(beyond)}."
        elif undone := Team(self._posts_by_unit(job), job.work).undone():
            code, text = (
                "too-few",
                f"They are too few, {within}: at best, none is left to {self._in_words(undone)}.",
            )
        else:
            code, text = "too-few", f"They cannot do it all, {within}, and keep to the stacking limits."
        return Reason(code, text, ASSUMED, tuple(unit.name for unit in self._team))

    def _in_words(self, work: int) -> str:
        jobs = (
            [f"close {listed(map(self.board.label, hexes), 'or')}"] if (hexes := self.hexes_of(work)) else []
        )
        if work & MELEE:
            jobs.append("make the melee")
        return listed(jobs, "or")
