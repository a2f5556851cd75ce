"""Is this move a legal withdrawal?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rearguard import limits
from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.movement.harm import toll
from rearguard.alphastrike.movement.planner import Duty, Planner, Priced
from rearguard.alphastrike.movement.tape import inches, length
from rearguard.alphastrike.movement.withdrawal import BOOK, WayHome, named, units_among
from rearguard.alphastrike.ruling import LegalEnds, Move, Pace, Verdict, read_pace, total_cost
from rearguard.alphastrike.scenario import Place, Scenario
from rearguard.errors import InputError, quoted
from rearguard.reasons import OUR_READING, Reason, counted

MOVEMENT = "CE p.32-38"
_ROUNDING = 1e-6
_MOST_TRIED = 40


def check(
    scenario: Scenario, name: str, to: object, via: Sequence[object] = (), pace: str = "ground"
) -> Verdict:
    """The verdict on moving the unit called `name` to `to`. With no `via` it takes the cheapest safe way."""
    referee = Referee(scenario, name, pace)
    if len(via) > limits.VIA:
        raise InputError(f"A move can go by at most {limits.VIA:,} points.")
    *by, end = (referee.place(value) for value in (*via, to))
    verdict = referee.judge(end, by)
    return verdict if verdict.legal else replace(verdict, nearest=referee.nearest(end))


def legal_ends(scenario: Scenario, name: str, pace: str = "ground") -> LegalEnds:
    """Every place where the unit called `name` may end this turn's move."""
    return Referee(scenario, name, pace).legal_ends()


class Referee:
    """Judges one unit's moves at one pace."""

    def __init__(self, scenario: Scenario, name: str, pace: str) -> None:
        unit = scenario.unit(name)
        now = unit.condition
        if unit.at is None:
            raise InputError(
                f"{quoted(unit.name)} has no place on a table or map, so it has no move to check."
            )
        if unit.withdrawn or unit.bailed_out:
            what = "has withdrawn" if unit.withdrawn else "has no crew left"
            raise InputError(f"{quoted(unit.name)} {what}, so it has no move to check.")
        if now.destroyed or unit.is_aerospace:
            what = "is destroyed" if now.destroyed else "is an aerospace unit"
            raise InputError(f"{quoted(unit.name)} {what}, so it has no move on the ground to check.")
        self.scenario, self.unit, self.now, self.start = scenario, unit, now, unit.at
        self.way = WayHome(Battlefield(scenario), unit, now, unit.at)
        self.planner, self.speed = self.way.planner, self.way.speed(read_pace(pace))
        self.bound = now.mobile and scenario.must_withdraw(unit, now)
        self._plans: dict[frozenset[str], tuple[Planner, tuple[Move, ...] | None]] = {}

    def place(self, value: object) -> Place:
        at = self.scenario.read_place(value)
        ground = self.scenario.map or self.scenario.table
        if ground and max(map(abs, at)) > 2 * limits.MAP_SIDE:
            raise InputError(f"{at[0]:g}, {at[1]:g} is nowhere near the battlefield.")
        return at

    def judge(self, end: Place, via: Sequence[Place] = ()) -> Verdict:
        """At jump pace a turn is a jump or a walk, so the move is legal if either is."""
        verdicts = []
        for mode, path in self._readings(end, via):
            verdicts.append(self._verdict(mode, path))
            if verdicts[-1].legal:
                return verdicts[-1]
        return min(verdicts, key=lambda verdict: len(verdict.reasons))

    def __call__(self, end: Place) -> bool:
        return self.judge(end).legal

    def verdict(self, end: Place) -> Verdict:
        return self.judge(end)

    def duties(self, exposure: Mapping[str, float]) -> Sequence[Duty]:
        planner, plan = self._plan(frozenset(exposure))
        return [Duty(planner, self.speed.next_turn, len(plan) - 1, total_cost(plan[1:]))] if plan else []

    def _readings(self, end: Place, via: Sequence[Place]) -> Iterator[tuple[Pace, tuple[Place, ...]]]:
        planner, on_foot = self.planner, self.speed.on_foot
        if end == self.start and not via:
            yield on_foot, (end,)
            return
        if self.speed.pace == "jump" and not via and self.now.jump:
            yield "jump", planner.way_to(self.start, end, "jump") or (self.start, end)
        straight = planner.straight((self.start, *via, end))
        if via:
            yield on_foot, straight
            return
        everything = frozenset(self.scenario.terrain_rules)
        way = planner.way_to(self.start, end, on_foot)
        yield on_foot, way or planner.opening(everything).way_to(self.start, end, on_foot) or straight
        # The cheapest way can be longer than the minimum move where the straight one is not.
        if way and way != straight and planner.price(straight, on_foot).minimum:
            yield on_foot, straight

    def _verdict(self, mode: Pace, path: tuple[Place, ...]) -> Verdict:
        priced = self.planner.price(path, mode, self.now.jump)
        move = self.way.told(Move(mode, priced.cost, path))
        faults = [*self._too_far(move, priced)]
        if priced.obstacles:
            text = f"The move is blocked by {named(priced.obstacles)}."
            faults.append(Reason("blocked", text, MOVEMENT, units_among(priced.obstacles)))
        home = self.bound and self.scenario.at_home(self.unit, move.end)
        if self.bound and not (home or priced.obstacles):
            faults += self._too_slow(move.end, frozenset(priced.exposure))
        price = toll(self.scenario, self.unit, self.now, [priced.exposure])
        if faults:
            return Verdict(self.unit.name, False, tuple(faults), move, price)
        notes = (Reason("damaging-terrain", f"It moves with {price.text}.", BOOK),) if price else ()
        return Verdict(self.unit.name, True, notes, move, price, home)

    def _too_far(self, move: Move, priced: Priced) -> Iterator[Reason]:
        jumps = move.mode == "jump"
        allowed = self.speed.first.jump if jumps else self.speed.first.on_foot(priced.wet)
        if priced.cost <= allowed + self.planner.slack + _ROUNDING or (
            allowed and priced.minimum and not jumps
        ):
            return
        has = f"its {'Move' if move.mode == 'ground' else move.mode} is {inches(allowed)}"
        text = f"The move costs {inches(priced.cost)}, and {has if allowed else 'it cannot move this turn'}."
        yield Reason("too-far", text, MOVEMENT)

    def _plan(self, opened: frozenset[str]) -> tuple[Planner, tuple[Move, ...] | None]:
        if opened not in self._plans:
            planner = self.planner.opening(opened) if opened else self.planner
            self._plans[opened] = planner, planner.route(self.start, self.speed) if self.bound else None
        return self._plans[opened]

    def _too_slow(self, end: Place, opened: frozenset[str]) -> list[Reason]:
        if not (plan := self._plan(frozenset())[1]):
            return []
        fault = self._falls_behind(end, opened)
        # A unit that has to walk out of damaging terrain has not chosen to use it.
        if fault and opened and self.planner.price(plan[0].path, plan[0].mode, self.now.jump).exposure:
            fault = self._falls_behind(end, frozenset())
        return [fault] if fault else []

    def _falls_behind(self, end: Place, opened: frozenset[str]) -> Reason | None:
        planner, plan = self._plan(opened)
        if not plan or math.dist(end, plan[0].end) <= planner.slack:
            return None
        due = plan[1:]
        left = planner.route(end, self.speed.next_turn)
        if left is not None:
            turns = len(left) - (bool(left) and length(left[-1].path) <= planner.slack)
            if turns <= len(due) and total_cost(left) <= total_cost(due) + planner.slack + _ROUNDING:
                return None
        best = f"leaves {_to_go(due)}" if due else "reaches the edge"
        text = f"It must withdraw as quickly as it can. This move leaves {_to_go(left)}; the best one {best}."
        return Reason("too-slow", text, f"{BOOK}, and {OUR_READING}")

    def legal_ends(self) -> LegalEnds:
        return self.planner.legal_ends(self.start, self.speed, self)

    def nearest(self, end: Place) -> Move | None:
        """The legal move that ends closest to `end`."""
        ends, plan = self.legal_ends(), self._plan(frozenset())[1]
        wanted = self.way.field.point(end)
        near = [*ends.hexes, *ends.points_near(end), plan[0].end if plan else self.start]
        for place in sorted(near, key=lambda at: math.dist(self.way.field.point(at), wanted))[:_MOST_TRIED]:
            if (verdict := self.judge(place)).legal:
                return self._without_slack(verdict, plan) if self.planner.slack else verdict.move
        return self.way.told(plan[0]) if plan else None

    def _without_slack(self, verdict: Verdict, plan: Sequence[Move] | None) -> Move | None:
        """The quarter inch is for a player's tape. A move that the referee offers should not need it."""
        assert verdict.move is not None
        end, surely = complex(*verdict.move.end), complex(*(plan[0].end if plan else self.start))
        allowed = self.speed.first.jump if verdict.move.mode == "jump" else self.speed.first.ground
        for share in (0, 0.01, 0.03, 0.1, 0.3, 1):
            place = end + (surely - end) * share
            tried = self.judge((round(place.real, 4), round(place.imag, 4))) if share else verdict
            paid = tried.move and tried.move.cost < allowed + 0.05
            if tried.legal and paid and (tried.withdrawn or len(plan or ()) != 1):
                return tried.move
        return verdict.move


def _to_go(moves: Sequence[Move] | None) -> str:
    if moves is None:
        return "no safe route home"
    return f"{counted(len(moves), 'turn')} and {inches(total_cost(moves))} of Move to go"
