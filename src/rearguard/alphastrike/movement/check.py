"""Is this move a legal withdrawal?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

from rearguard import limits
from rearguard.alphastrike.movement.battlefield import battlefield_of
from rearguard.alphastrike.movement.harm import toll
from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, UNSEEN, Duty, Priced, Speed, fits
from rearguard.alphastrike.movement.tape import inches, length
from rearguard.alphastrike.movement.withdrawal import BOOK, WayHome, named, units_among
from rearguard.alphastrike.ruling import (
    Beneath,
    LegalEnds,
    Move,
    OnDeck,
    Pace,
    Toll,
    Verdict,
    read_pace,
    total_cost,
)
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.errors import InputError, quoted
from rearguard.geometry.places import Place
from rearguard.reasons import OUR_READING, Reason, counted

MOVEMENT = "CE p.32-38"


def check(
    scenario: Scenario, name: str, to: object, via: Sequence[object] = (), pace: str = "ground"
) -> Verdict:
    """Judges moving the unit called `name` to `to`. With no `via` it takes the cheapest safe way."""
    referee = Referee(scenario, name, pace)
    if len(via) > limits.VIA:
        raise InputError(f"A move can go by at most {limits.VIA:,} points.")
    *by, end = (referee.place(value) for value in (*via, to))
    verdict = referee.verdict(end, by)
    if verdict.legal:
        return verdict
    # A unit that must jump or sprint to get home may have no legal move at the pace asked for.
    if not (nearest := referee.nearest(end)) and referee.due_pace not in (None, referee.speed.pace):
        referee = Referee(scenario, name, str(referee.due_pace))
        nearest = referee.nearest(end)
    return replace(verdict, nearest=nearest, nearest_pace=referee.speed.pace if nearest else None)


def legal_ends(scenario: Scenario, name: str, pace: str = "ground") -> LegalEnds:
    """Returns every place where the unit called `name` may end this turn's move."""
    referee = Referee(scenario, name, pace)
    return referee.planner.legal_ends(referee.start, referee.speed, referee)


def _place_of(unit: Unit) -> Place:
    """Returns where a unit stands, or says why it has no move to check."""
    if unit.at is None:
        cause = "has no place on a table or map, so it has no move"
    elif unit.withdrawn or unit.bailed_out:
        cause = f"{'has withdrawn' if unit.withdrawn else 'has no crew left'}, so it has no move"
    elif unit.condition.destroyed or unit.is_aerospace:
        what = "is destroyed" if unit.condition.destroyed else "is an aerospace unit"
        cause = f"{what}, so it has no move on the ground"
    else:
        return unit.at
    raise InputError(f"{quoted(unit.name)} {cause} to check.")


class Referee:
    """Judges one unit's moves at one pace."""

    def __init__(self, scenario: Scenario, name: str, pace: str) -> None:
        self.scenario, self.unit = scenario, scenario.unit(name)
        self.now, self.start = self.unit.condition, _place_of(self.unit)
        self.way = WayHome(battlefield_of(scenario), self.unit, self.now, self.start)
        self.planner, self.speed = self.way.planner, self.way.speed(read_pace(pace))
        self.withdraws = self.now.mobile and scenario.must_withdraw(self.unit, self.now)
        self._duty_through = cache(self._find_duty_through)
        self._plans: dict[Pace, tuple[Move, ...] | None] = {}

    def place(self, value: object) -> Place:
        at = self.scenario.read_place(value)
        if max(map(abs, at)) > 2 * limits.MAP_SIDE:
            raise InputError(f"{at[0]:g}, {at[1]:g} is nowhere near the battlefield.")
        # A place may say whether it is on a bridge or beneath it.
        return type(value)(at) if isinstance(value, Beneath | OnDeck) else at

    def verdict(self, end: Place, via: Sequence[Place] = ()) -> Verdict:
        """The move is legal if any reading of it is. At jump pace it may be a jump or a walk."""
        verdicts = []
        for move, priced in self._readings(end, via):
            verdicts.append(self._verdict(move, priced))
            if verdicts[-1].legal:
                return verdicts[-1]
        return min(verdicts, key=lambda verdict: len(verdict.reasons))

    def _readings(self, end: Place, via: Sequence[Place]) -> Iterator[tuple[Move, Priced]]:
        speed = self.speed
        if end == self.start and not via:
            yield Move(speed.on_foot, 0, (self.start,)), Priced(0, True, (), {})
            return
        modes: tuple[Pace, ...] = (
            ("jump", speed.on_foot) if speed.later.jump and not via else (speed.on_foot,)
        )
        for mode in modes:
            for path, priced in self.planner.readings((self.start, *via, end), mode, speed):
                yield Move(mode, priced.cost, path), priced

    def _verdict(self, move: Move, priced: Priced) -> Verdict:
        faults = [*self._too_far(move, priced)]
        if priced.obstacles:
            text = f"The move is blocked by {named(priced.obstacles)}."
            faults.append(Reason("blocked", text, MOVEMENT, units_among(priced.obstacles)))
        home = self.withdraws and self.scenario.at_home(self.unit, move.end)
        if not (home or priced.obstacles):
            faults += self._too_slow(move.end, priced.exposure)
        price, move = self._toll(priced.exposure), self.way.told(move)
        if faults:
            return Verdict(self.unit.name, False, tuple(faults), move, price)
        notes = (Reason("damaging-terrain", f"It moves with {price.text}.", BOOK),) if price else ()
        return Verdict(self.unit.name, True, notes, move, price, home)

    def _toll(self, exposure: Mapping[str, float]) -> Toll | None:
        return toll(self.scenario, self.unit, self.now, [exposure]) if exposure else None

    def _too_far(self, move: Move, priced: Priced) -> Iterator[Reason]:
        jumps = move.mode == "jump"
        allowed = self.speed.first.jump if jumps else self.speed.first.on_foot(priced.wet)
        paid_for = fits(priced.cost, allowed + self.planner.slack) or (priced.minimum and not jumps)
        if move.stands or (allowed and paid_for):
            return
        has = f"its {'Move' if move.mode == 'ground' else move.mode} is {inches(allowed)}"
        text = f"The move costs {inches(priced.cost)}, and {has if allowed else 'it cannot move this turn'}."
        yield Reason("too-far", text, MOVEMENT)

    def _plan(self, pace: Pace) -> tuple[Move, ...] | None:
        if pace not in self._plans:
            self._plans[pace] = self.way.plan(self.planner, self.start, pace)
        return self._plans[pace]

    @cached_property
    def due_pace(self) -> Pace | None:
        """A move is held to the plan at this pace: its own if that has a safe route, else the recommended."""
        if not self.withdraws:
            return None
        return self.speed.pace if self._plan(self.speed.pace) else self.way.recommended()

    def duties(self, exposure: Mapping[str, float]) -> Sequence[Duty]:
        """Going around damaging terrain is a permission, so a move through it is judged with it open.

        The move's heat counts, and open terrain never allows the unit more turns than the safe plan takes.
        """
        if not (self.due_pace and (plan := self._plan(self.due_pace))):
            return ()
        pace, heat, duties = self.due_pace, self._heat(exposure), []
        heated = self.way.heat_planner(pace).speed(heat)
        through = self._duty_through(frozenset(exposure), heated) if exposure else None
        if through and through.turns < len(plan):
            duties.append(through)
        # A unit that has to walk out of damaging terrain has not chosen to use it.
        if not duties or self.planner.starts_in_harm(self.start):
            way_from = partial(self.way.plan, self.planner, pace=pace, heat=heat)
            to_go = len(plan) - 1, total_cost(plan[1:])
            duties.append(Duty(self.planner, heated, plan[0].end, *to_go, way_from, self.way.may_heat))
        return duties

    def _find_duty_through(self, kinds: frozenset[str], heated: Speed) -> Duty | None:
        """Returns the duty with these kinds of terrain open, of a move that leaves the unit `heated`."""
        planner = self.planner.opening(kinds)
        if not (moves := planner.route(self.start, self.way.speed(heated.pace))):
            return None
        end, way_from = moves[0].end, partial(planner.route, speed=heated)
        rest = way_from(end) if moves[1:] and heated != heated.next_turn else moves[1:]
        return None if rest is None else Duty(planner, heated, end, len(rest), total_cost(rest), way_from)

    def _heat(self, exposure: Mapping[str, float]) -> int:
        price = self._toll(exposure)
        return price.heat if price else 0

    def _too_slow(self, end: Place, exposure: Mapping[str, float]) -> list[Reason]:
        faults = []
        for duty in self.duties(exposure):
            if duty.is_met_by(left := duty.way_from(end)):
                return []
            this = "no safe route home" if left is None else _to_go(len(left), total_cost(left))
            best = f"leaves {_to_go(duty.turns, duty.cost)}" if duty.turns else "reaches the edge"
            pace = "" if duty.speed.pace == self.speed.pace else f", at {duty.speed.pace} pace,"
            text = (
                f"It must withdraw as quickly as it can. This move leaves {this}; the best one{pace} {best}."
            )
            faults.append(Reason("too-slow", text, f"{BOOK}, and {OUR_READING}"))
        return faults[-1:]

    def nearest(self, wanted: Place) -> Move | None:
        """Returns the legal move that ends closest to `wanted`, of those that do the least harm."""
        plan = self._plan(self.due_pace) if self.due_pace else None
        usual = self.verdict(plan[0].end if plan else self.start)
        found = [(usual.toll, self.way.told(plan[0]) if plan else usual.move)] if usual.legal else []
        most_harm = _harm(usual.toll if usual.legal else None)
        for end in self.planner.offers(self.start, self.speed, self, wanted):
            verdict = self.verdict(end)
            if self._can_offer(verdict, end) and _harm(verdict.toll) <= most_harm:
                found.insert(0, (verdict.toll, verdict.move))
                break
        point = self.way.field.point
        ranked = {
            (_harm(price), math.dist(point(move.end), point(wanted))): move for price, move in found if move
        }
        return ranked[min(ranked)] if ranked else None

    def _can_offer(self, verdict: Verdict, end: Place) -> bool:
        """The quarter inch is for a player's tape. A move that the referee offers should not need it."""
        if not (verdict.legal and (move := verdict.move)):
            return False
        first = self.speed.first
        allowed = first.jump if move.mode == "jump" else max(first.ground, first.swim or 0)
        paid_for = move.cost < allowed + UNSEEN or length(move.path) < MINIMUM_MOVE + UNSEEN
        return not self.planner.slack or (paid_for and move.end == end and move.cost >= UNSEEN)


def _harm(price: Toll | None) -> tuple[bool, int, int, bool]:
    """Returns a key that sorts tolls from the mildest to the worst."""
    return (not price.survives, price.damage, price.heat, True) if price else (False, 0, 0, False)


def _to_go(turns: int, cost: float) -> str:
    return f"{counted(turns, 'turn')} and {inches(cost)} of Move to go"
