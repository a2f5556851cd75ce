"""The fewest units that capture a defender: every hex closed, and one unit placed to make the melee."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from rearguard import limits
from rearguard.errors import InputError, Problem
from rearguard.geometry.hexes import Hex, distance, label, neighbours
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.closing import judge, zoc_exceptions
from rearguard.napoleonic.placements import MELEE, ONE_UNIT, Effect, Post, effect, effects, fewest, fewest_of
from rearguard.napoleonic.retreat import other_setting
from rearguard.napoleonic.ruling import ASSUMED, PETERS, Placement, Seal
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import arcs
from rearguard.reasons import Reason, counted, listed

REACH = 1


def seal(scenario: Scenario, name: str, using: Iterable[str] | None = None, reach: int = REACH) -> Seal:
    """The fewest further infantry units that capture `name`, if it alone loses a melee.

    With `using`, the fewest of those real units that must move or turn, each by at most `reach` hexes.
    """
    defender, board = scenario.unit(name), Board(scenario)
    settings = scenario.options, other_setting(scenario.options)
    if using is None:
        found, other = (Trap(board, defender, options).with_new_units() for options in settings)
    else:
        attackers = scenario.named(using)
        if problems := list(_unfit(board, defender, attackers, reach)):
            raise InputError(problems)
        for unit in attackers:
            board.lift(unit)
        found, other = (Trap(board, defender, options).with_units(attackers, reach) for options in settings)
    return replace(found, other=other)


def sealed(scenario: Scenario, found: Seal) -> Scenario:
    """The position with the seal in place, and the defender as the loser."""
    placed = {placement.unit.name: placement.unit for placement in found.placements}
    units = {unit.name: unit for unit in scenario.units} | placed
    options = scenario.options.changed(weak_zoc=found.weak_zoc)
    return scenario.changed(options=options, units=list(units.values()), retreat=[found.unit])


def _unfit(board: Board, defender: Unit, attackers: Sequence[Unit], reach: int) -> Iterator[Problem]:
    if not 0 <= reach <= limits.MAP_SIDE:
        yield Problem(f"The reach is a number of hexes from 0 to {limits.MAP_SIDE:,}, not {reach}.")
    enemies = [unit for unit in attackers if board.are_enemies(defender, unit)]
    for unit in attackers:
        if not board.are_enemies(defender, unit):
            yield Problem(f"{unit.name} is not an enemy of {defender.name}, so it cannot help to seal it.")
        elif board.are_enemies(enemies[0], unit):
            yield Problem(f"{unit.name} and {enemies[0].name} are enemies. Use the units of one side.")


class Trap:
    """What is left to do against one defender, under one Weak ZOC setting."""

    def __init__(self, board: Board, defender: Unit, options: Options) -> None:
        self.board, self.defender, self.options = board, defender, options
        self.hexes = neighbours(defender.at)
        self.prospects = board.prospects(defender)
        self.work = 0
        self.zoc_closes = 0
        for index, (found, arc) in enumerate(zip(self.prospects, arcs(defender, board.series), strict=True)):
            if defender.can_retreat and judge(found, defender.kind, arc, options)[0]:
                self.work |= 1 << index
                self.zoc_closes |= (not zoc_exceptions(found, defender.kind, arc, options)) << index
        self.adjacent = board.enemies(defender, self.hexes)
        if not any(self._effect(enemy).holds & MELEE for enemy in self.adjacent):
            self.work |= MELEE

    def with_new_units(self) -> Seal:
        recruit = self._recruit()
        posts = list(self._new_posts(recruit))
        chosen = fewest(posts, self.work)
        if chosen is None:
            return self._seal(None, self._obstacles(self._beyond(posts)))
        names = (name for n in count(1) if (name := f"New unit {n}").casefold() not in self.board.names)
        placements = []
        for post in chosen:
            side = stack[0].side if (stack := self.board.stack(post.at)) else recruit.side
            placements.append(
                self._placement(recruit.model_copy(update={"name": next(names), "side": side}), post)
            )
        return self._seal(placements)

    def with_units(self, attackers: Sequence[Unit], reach: int) -> Seal:
        """`attackers` must be off the board: what each does where it stands is just one of its choices."""
        posts = [list(self._posts_of(unit, reach)) for unit in attackers]
        left, chosen = fewest_of(posts, self.work)
        if not left:
            moved = zip(attackers, chosen, strict=True)
            return self._seal([self._placement(unit, post, unit) for unit, post in moved if post.cost])
        beyond = self._beyond(post for choices in posts for post in choices)
        if beyond_anyone := beyond & self._beyond(self._new_posts(self._recruit())):
            return self._seal(None, self._obstacles(beyond_anyone))
        within = f"with a reach of {counted(reach, 'hex', 'hexes')}" if reach else "turning on the spot"
        if beyond:
            code, text = "out-of-reach", f"None of them, {within}, can {self._to_do(beyond, 'or')}."
        else:
            code = "too-few"
            text = f"They are too few, {within}: at best, none is left to {self._to_do(left, 'or')}."
        return self._seal(None, [Reason(code, text, ASSUMED, tuple(unit.name for unit in attackers))])

    def _new_posts(self, recruit: Unit) -> Iterator[Post]:
        ways_out = self._hexes_of(self.work)
        for at, by_facing in effects(recruit, self.defender.at, self.board.series, self.options).items():
            stack = self.board.stack(at)
            defended = stack and not self.board.are_enemies(self.defender, stack[0])
            if defended or not self._admits(recruit, at):
                continue
            # Among equally few, prefer an empty hex, beside the defender, in its way and facing it.
            cost = ONE_UNIT + 4 * bool(stack) + (at not in self.hexes) + (at not in ways_out)
            for facing, does in by_facing.items():
                if work := self._work(does):
                    yield Post(cost + (not does.holds & MELEE), at, facing, work)

    def _posts_of(self, unit: Unit, reach: int) -> Iterator[Post]:
        yield Post(0, unit.at, unit.facing, self._work(self._effect(unit)))
        if distance(unit.at, self.defender.at) > reach + 2:
            return
        for at, by_facing in effects(unit, self.defender.at, self.board.series, self.options).items():
            far = distance(unit.at, at)
            if far == 0 or (far <= reach and self._admits(unit, at) and not self.board.enemies(unit, [at])):
                for facing, does in by_facing.items():
                    facing = facing or unit.facing
                    yield Post(ONE_UNIT + 8 * far + (facing != unit.facing), at, facing, self._work(does))

    def _admits(self, unit: Unit, at: Hex) -> bool:
        return self.board.ground.map.holds(at) and not self.board.ground.forbids(unit.kind, at)

    def _effect(self, unit: Unit) -> Effect:
        return effect(unit, self.defender.at, self.board.series, self.options)

    def _work(self, does: Effect) -> int:
        return (does.holds | does.covers & self.zoc_closes) & self.work

    def _recruit(self) -> Unit:
        """A further infantry unit, of the side that is attacking."""
        camps, side = self.board.camps, self.defender.side
        enemies = (other for other, camp in camps.items() if camp != camps[side])
        attacker = self.adjacent[0].side if self.adjacent else next(enemies, f"Against {side[:100]}")
        return Unit.model_construct(name="", side=attacker, at=self.defender.at)

    def _placement(self, unit: Unit, post: Post, was: Unit | None = None) -> Placement:
        placed = unit.model_copy(update={"at": post.at, "facing": post.facing})
        return Placement(placed, was, self._hexes_of(post.work), bool(post.work & MELEE))

    def _seal(self, placements: Sequence[Placement] | None, reasons: Iterable[Reason] = ()) -> Seal:
        if placements is not None and not self.defender.can_retreat:
            reasons = [
                Reason("cannot-retreat", "It cannot retreat at all, so it only has to be attacked.", ASSUMED)
            ]
        needed = None if placements is None else len(placements)
        return Seal(
            self.defender.name, self.options.weak_zoc, needed, tuple(placements or ()), tuple(reasons)
        )

    def _hexes_of(self, work: int) -> tuple[Hex, ...]:
        return tuple(at for index, at in enumerate(self.hexes) if work >> index & 1)

    def _to_do(self, work: int, joiner: str) -> str:
        hexes = listed(map(label, self._hexes_of(work)), joiner)
        return listed([f"close {hexes}"] * bool(hexes) + ["make the melee"] * (work >= MELEE), joiner)

    def _beyond(self, posts: Iterable[Post]) -> int:
        """The work that none of `posts` does."""
        left = self.work
        for post in posts:
            left &= ~post.work
        return left

    def _obstacles(self, beyond: int) -> Iterator[Reason]:
        for index, (at, found) in enumerate(zip(self.hexes, self.prospects, strict=True)):
            if not beyond >> index & 1:
                continue
            friends = tuple(friend.name for friend in found.friends)
            taken = f"it holds {listed(friends)}" if friends else "infantry cannot enter it"
            if self.zoc_closes >> index & 1:
                code, source, why = "no-post", ASSUMED, "there is nowhere to stand and cover it with a ZOC"
            elif found.shelter:
                code, source, why = "friendly-unit", PETERS, "a ZOC does not close a hex held by a friend"
            else:
                code, source, why = "weak-zoc", PETERS, "with Weak ZOC on, a ZOC does not close it"
            yield Reason(code, f"{label(at)} cannot be closed: {taken}, and {why}.", source, friends)
        if beyond & MELEE:
            yield Reason("no-attacker", "No infantry can stand next to it to make the melee.", ASSUMED)
