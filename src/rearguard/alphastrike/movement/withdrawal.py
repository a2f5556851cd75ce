"""Forced Withdrawal (CE p.126): each unit's ruling, with its way home at each pace."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType

from rearguard.alphastrike import status
from rearguard.alphastrike.crippling import checklist
from rearguard.alphastrike.hits import Condition, out_of_action
from rearguard.alphastrike.movement.battlefield import AWAY_FROM, Battlefield, battlefield_of
from rearguard.alphastrike.movement.harm import toll
from rearguard.alphastrike.movement.heat import HeatPlanner, Moves
from rearguard.alphastrike.movement.planner import Obstacle, Planner, Speed
from rearguard.alphastrike.movement.tape import HEX, in_words, inches, length
from rearguard.alphastrike.movement.to_edge import count_down
from rearguard.alphastrike.ruling import PACES, Move, Pace, Route, Ruling, Toll, total_cost
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.reasons import OUR_READING, Reason, counted, listed

BOOK = status.BOOK
_MOST_NAMED = 6
_WORTH_TELLING = 0.5
_TOO_SLOW = "It has no safe route home: it has too little Move left to get there."


def rule(scenario: Scenario, names: Sequence[str] | None = None) -> tuple[Ruling, ...]:
    """Returns one ruling for each unit named, or for every unit, in the scenario's order."""
    field = battlefield_of(scenario)
    if names is None:
        return tuple(rule_unit(field, unit) for unit in scenario.units)
    chosen = {scenario.unit(name).name for name in names}
    return tuple(rule_unit(field, unit, asked_for=True) for unit in scenario.units if unit.name in chosen)


def rule_unit(field: Battlefield, unit: Unit, asked_for: bool = False) -> Ruling:
    scenario, now = field.scenario, unit.condition
    tests = checklist(unit, now, scenario.options.half_structure, scenario.options.crippling)
    failed = () if now.destroyed else tuple(test for test in tests if test.crippled)
    reasons = (*(test.reason for test in failed), *status.house_rule(scenario, unit, now))
    ruling = partial(Ruling, unit.name, crippled_by=tuple(test.code for test in failed), turn=scenario.turn)
    ruling = partial(ruling, checklist=tests, current=now, asked_for=asked_for)
    if settled := status.without_a_route(scenario, unit, now, bool(failed)):
        return ruling(settled[0], reasons=(*reasons, settled[1]))
    way = Countdown(scenario, unit, now) if unit.at is None else WayHome(field, unit, now, unit.at)
    routes = MappingProxyType({pace: way.route(pace) for pace in PACES})
    if not (best := _recommended(routes.values())):
        resort = way.last_resort()
        return ruling("cut-off", reasons=(*reasons, *way.cut_off(resort)), routes=routes, last_resort=resort)
    turns, heat = way.heat_planner(best.pace).cost_of_firing(best.moves, scenario.turn)
    reasons += (status.duty(scenario, unit), *heat, *_leaving_harm(best.toll), *best.reasons)
    return ruling("withdrawing", reasons=reasons, routes=routes, recommended=best.pace, turns_if_firing=turns)


def is_cut_off(field: Battlefield, unit: Unit) -> bool:
    """Whether a unit that must find its way home has none. It is far quicker than a whole ruling."""
    now = unit.condition
    if unit.at is None:
        return not any(map(Countdown(field.scenario, unit, now).route, PACES))
    return not any(map(WayHome(field, unit, now, unit.at).bare_route, PACES))


def _recommended(routes: Iterable[Route | None]) -> Route | None:
    """Picks ground, or jump where that is quicker, and sprint only if it must. But first, one it survives."""
    found = filter(None, routes)
    return min(found, key=lambda route: (route.fatal, route.pace == "sprint", route.turns), default=None)


def _leaving_harm(price: Toll | None) -> Iterator[Reason]:
    if price:
        text = f"It stands in damaging terrain and leaves by the least damaging way, with {price.text}."
        if price.heat:
            text += " The route counts that heat."
        yield Reason("in-damaging-terrain", text, OUR_READING)


def _has_pace(now: Condition, pace: Pace) -> bool:
    return bool(now.jump if pace == "jump" else now.move)


def _may_fire(unit: Unit, now: Condition, move: Move, first: bool, leaves: bool) -> bool:
    return not (move.mode == "sprint" or leaves or (first and out_of_action(now, unit.heat)))


def named(obstacles: Sequence[Obstacle]) -> str:
    """Lists obstacles as 'the lava, Dragon and 3 more'."""
    names = list(dict.fromkeys(obstacle.what for obstacle in obstacles))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    return listed(names)


def units_among(obstacles: Sequence[Obstacle]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(obstacle.unit for obstacle in obstacles if obstacle.unit))


class Countdown:
    """The routes of a unit that has no place, but so many inches to go."""

    def __init__(self, scenario: Scenario, unit: Unit, now: Condition) -> None:
        self.scenario, self.unit, self.now = scenario, unit, now

    def heat_planner(self, pace: Pace) -> HeatPlanner[float]:
        return HeatPlanner(self.unit, self.now, pace, count_down, start_after=lambda move: move.to_edge or 0)

    def route(self, pace: Pace) -> Route | None:
        speed = Speed.of(self.unit, self.now, pace)
        moves = count_down(self.unit.to_edge or 0, speed) if _has_pace(self.now, pace) else None
        if not moves:
            return None
        return Route(pace, tuple(self._told(move, not turn) for turn, move in enumerate(moves)))

    def _told(self, move: Move, first: bool) -> Move:
        leaves, home = not move.to_edge, self.scenario.home(self.unit)
        return replace(
            move,
            facing=AWAY_FROM[home[0]] if home else 0,
            may_fire=_may_fire(self.unit, self.now, move, first, leaves),
            text=in_words(self.scenario, move, leaves),
        )

    def last_resort(self) -> None:
        return None

    def cut_off(self, _resort: Route | None) -> Iterator[Reason]:
        yield Reason("cut-off", _TOO_SLOW, BOOK)


class WayHome:
    """One unit's routes from `start`, with what a player needs to know about each."""

    def __init__(self, field: Battlefield, unit: Unit, now: Condition, start: Place) -> None:
        self.field, self.unit, self.now, self.start = field, unit, now, start
        self.scenario = field.scenario
        self.planner: Planner = field.planner(unit, now)
        self._routes: dict[Pace, Route | None] = {}
        self._heats: dict[tuple[Move, type], int] = {}
        self._speeds: dict[Pace, Speed] = {}

    def speed(self, pace: Pace) -> Speed:
        if pace not in self._speeds:
            self._speeds[pace] = Speed.of(self.unit, self.now, pace)
        return self._speeds[pace]

    @property
    def may_heat(self) -> bool:
        """Whether any terrain here can heat the unit."""
        return self.unit.family == "mech" and self.field.has_hot_terrain

    def _heat_after(self, move: Move) -> int:
        """Returns the heat that a move leaves on a unit that holds fire, which is what the terrain gives."""
        if move.stands or not self.may_heat:
            return 0
        # A place on a bridge equals the one beneath it, so its type is part of the key.
        if (key := (move, type(move.path[0]))) not in self._heats:
            price = self._toll([move])
            self._heats[key] = price.heat if price else 0
        return self._heats[key]

    def heat_planner(
        self, pace: Pace, planner: Planner | None = None, desperate: bool = False
    ) -> HeatPlanner[Place]:
        view = planner or self.planner
        return HeatPlanner(
            self.unit,
            self.now,
            pace,
            view.last_resort if desperate else view.route,
            lambda move: move.end,
            self._heat_after,
            lambda move: view.price(move.path[-1:], "ground").wet,
        )

    def plan(self, planner: Planner, start: Place, pace: Pace, heat: int | None = None) -> Moves | None:
        """Returns `planner`'s safe way home, counting the heat that the way itself gives.

        It starts this turn if `heat` is None, and otherwise on a later turn with that heat.
        """
        if planner is self.planner and not planner.starts_in_harm(start):
            return planner.route(
                start, self.speed(pace) if heat is None else self.heat_planner(pace).speed(heat)
            )
        return self.heat_planner(pace, planner).holding_fire(start, heat)

    def recommended(self) -> Pace | None:
        best = _recommended(map(self.bare_route, PACES))
        return best.pace if best else None

    def route(self, pace: Pace) -> Route | None:
        if not (route := self.bare_route(pace)):
            return None
        return self._told(route, tuple(self._bends(self.speed(pace), route.moves)))

    def bare_route(self, pace: Pace) -> Route | None:
        """Returns the route with its toll, but with no words or facings."""
        if pace not in self._routes:
            moves = self.plan(self.planner, self.start, pace) if _has_pace(self.now, pace) else None
            # A safe route can only leave damaging terrain, so its start tells whether there is any.
            price = self._toll(moves) if moves and self.planner.starts_in_harm(self.start) else None
            self._routes[pace] = Route(pace, moves, toll=price) if moves else None
        return self._routes[pace]

    def last_resort(self) -> Route | None:
        """Returns the least damaging route that it survives, at whichever pace does least harm."""
        paces = [pace for pace in PACES if _has_pace(self.now, pace)]
        found = {pace: self.heat_planner(pace, desperate=True).holding_fire(self.start) for pace in paces}
        routes = [Route(pace, moves, toll=self._toll(moves)) for pace, moves in found.items() if moves]
        survived = [route for route in routes if not route.fatal]
        best = min(survived, key=lambda route: route.toll.damage if route.toll else 0, default=None)
        return self._told(best) if best else None

    def _toll(self, moves: Iterable[Move]) -> Toll | None:
        made = (move for move in moves if not move.stands)
        turns = (self.planner.price(move.path, move.mode, self.now.jump).exposure for move in made)
        return toll(self.scenario, self.unit, self.now, turns)

    def told(self, move: Move, first: bool = True, last: bool = True) -> Move:
        """Returns `move` with its facing, whether it may fire, and its words. Only a `last` one can leave."""
        leaves = last and self.scenario.leaves(self.unit, self.now, move.end)
        passed = partial(self.field.landmarks.passed, self.unit) if self.scenario.table else None
        return Move(
            move.mode,
            move.cost,
            move.path,
            self.field.facing(self.unit, move.end),
            _may_fire(self.unit, self.now, move, first, leaves),
            in_words(self.scenario, move, leaves, passed),
        )

    def _told(self, route: Route, reasons: tuple[Reason, ...] = ()) -> Route:
        moves = [self.told(move, turn == 1, turn == route.turns) for turn, move in enumerate(route.moves, 1)]
        return Route(route.pace, tuple(moves), reasons, route.toll)

    def _bends(self, speed: Speed, moves: Sequence[Move]) -> Iterator[Reason]:
        obstacles, direct = self.planner.detour(self.start, speed)
        if not obstacles:
            return
        longer = self._distance(moves) - self._distance(direct)
        extra = len(moves) - len(direct)
        later = counted(extra, "extra turn") if extra > 0 else "no extra turn"
        jumps, what = any(move.mode == "jump" for move in moves), named(obstacles)
        if longer >= _WORTH_TELLING:
            text = (
                f"It goes {'over or around' if jumps else 'around'} {what}: {inches(longer)} longer, {later}."
            )
        elif jumps:
            text = f"It jumps to get past {what}: {later}."
        elif extra > 0:
            text = f"It is slowed by {what}: {later}."
        elif longer >= 0.05 and total_cost(moves) < self._distance(moves) + 0.01:
            text = f"It skirts {what}: {inches(longer)} longer, {later}."
        else:
            return
        yield Reason("detour", text, BOOK, units_among(obstacles))

    def _distance(self, moves: Sequence[Move]) -> float:
        if self.scenario.map:
            return sum(move.cost if move.mode == "jump" else HEX * (len(move.path) - 1) for move in moves)
        return sum(length(move.path) for move in moves)

    def cut_off(self, resort: Route | None) -> Iterator[Reason]:
        blockers = self.planner.blockers(self.start) if self.now.move else ()
        friends = {unit.name for unit in self.field.standing if unit.side == self.unit.side}
        text = (
            f"It has no safe route home: the way is blocked by {named(blockers)}." if blockers else _TOO_SLOW
        )
        if not friends.isdisjoint(units_among(blockers)):
            text += " It is too slow to pass over a friend."
        yield Reason("cut-off", text, BOOK, units_among(blockers))
        if resort:
            price = f", with {resort.toll.text}" if resort.toll else ""
            turns = counted(resort.turns, "turn")
            text = f"Its least damaging route takes {turns} at {resort.pace} pace{price}."
            yield Reason("last-resort", text, OUR_READING)
        else:
            yield Reason("no-last-resort", "Nor is there a damaging route that it survives.", OUR_READING)
