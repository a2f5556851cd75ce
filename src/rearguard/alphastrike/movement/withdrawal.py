"""Forced Withdrawal (CE p.126): each unit's status, and its way home at each pace."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

from rearguard.alphastrike.crippling import BOOK as CRIPPLING
from rearguard.alphastrike.crippling import checklist, margin
from rearguard.alphastrike.hits import SHUTDOWN, Condition, out_of_action
from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.movement.harm import toll
from rearguard.alphastrike.movement.planner import Obstacle, Planner, Speed
from rearguard.alphastrike.movement.tape import in_words, inches, length
from rearguard.alphastrike.ruling import PACES, Move, Pace, Route, Ruling, Status, total_cost
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.reasons import OUR_READING, Reason, counted, listed

BOOK = "CE p.126"
HOUSE_RULE = "House rule"
_MOST_NAMED = 6
_WORTH_TELLING = 0.5


def rule(scenario: Scenario, names: Sequence[str] | None = None) -> tuple[Ruling, ...]:
    """One ruling for each unit named, or for every unit, in the scenario's order."""
    field = Battlefield(scenario)
    chosen = None if names is None else {scenario.unit(name).name for name in names}
    return tuple(rule_unit(field, unit) for unit in scenario.units if chosen is None or unit.name in chosen)


def rule_unit(field: Battlefield, unit: Unit) -> Ruling:
    scenario, now = field.scenario, unit.condition
    tests = checklist(unit, now, scenario.options.half_structure, scenario.options.crippling)
    failed = () if now.destroyed else tuple(test for test in tests if test.crippled)
    codes, reasons = tuple(test.code for test in failed), [test.reason for test in failed]
    reasons += _house_rule(scenario, unit, now)
    if settled := _without_a_route(scenario, unit, now, bool(failed)):
        return Ruling(unit.name, settled[0], codes, tests, now, (*reasons, settled[1]))
    assert unit.at is not None
    way = WayHome(field, unit, now, unit.at)
    routes = {pace: way.route(pace) for pace in PACES}
    best = _recommended(routes)
    resort = None if best else way.last_resort()
    reasons += way.going(best) if best else way.cut_off(resort)
    status: Status = "withdrawing" if best else "cut-off"
    pace = best.pace if best else None
    return Ruling(
        unit.name, status, codes, tests, now, tuple(reasons), MappingProxyType(routes), pace, resort
    )


def _recommended(routes: Mapping[Pace, Route | None]) -> Route | None:
    """Ground, or jump where that is quicker; sprint only if it must. But first, one that it survives."""
    found = filter(None, routes.values())
    return min(found, key=lambda route: (route.fatal, route.pace == "sprint", route.turns), default=None)


def _house_rule(scenario: Scenario, unit: Unit, now: Condition) -> Iterator[Reason]:
    cause = scenario.withdrawal_cause(unit, now)
    if cause == "ordered-home":
        yield Reason(cause, "It has been ordered home, by a house rule.", HOUSE_RULE)
    elif cause == "break-point" and unit.side:
        lost, total, in_points = scenario.losses[unit.side]
        text = (
            f"{unit.side} breaks at {scenario.sides[unit.side].break_at:g}%, by a house rule: {lost} of its "
            f"{total} {'points' if in_points else 'units'} are crippled, withdrawn or destroyed."
        )
        yield Reason(cause, text, HOUSE_RULE)


def _without_a_route(
    scenario: Scenario, unit: Unit, now: Condition, crippled: bool
) -> tuple[Status, Reason] | None:
    """Settles the status of every unit but one that has to find its way home."""
    if now.destroyed:
        return "destroyed", Reason("destroyed", f"{str(now.destroyed_by).capitalize()}.", "CE p.48-53")
    if unit.withdrawn:
        return "withdrawn", Reason("withdrawn", "It has left the field.", OUR_READING)
    if unit.bailed_out:
        return "immobilized", Reason("bailed-out", "Its crew has bailed out.", "CE p.161")
    if not scenario.must_withdraw(unit, now):
        return "fighting", _why_it_fights(scenario, unit, now, crippled)
    if not now.mobile:
        text = f"It cannot move. It stays and may fire{', and its crew may bail out' if crippled else ''}."
        return "immobilized", Reason("immobilized", text, f"{CRIPPLING}, p.161")
    if unit.is_aerospace:
        text = "It must leave. No ground route is planned for an aerospace unit."
        return "withdrawing", Reason("aerospace", text, BOOK)
    if scenario.has_left(unit):
        return "withdrawn", Reason("withdrawn", "It has reached its home edge, and is removed.", BOOK)
    if unit.at is None:
        return "withdrawing", Reason("must-withdraw", _duty(scenario, unit), BOOK)
    return None


def _why_it_fights(scenario: Scenario, unit: Unit, now: Condition, crippled: bool) -> Reason:
    options = scenario.options
    if not crippled:
        return margin(unit, now, options.half_structure, options.crippling)
    if not options.forced_withdrawal:
        return Reason("rule-off", "It is crippled, but Forced Withdrawal is off.", BOOK)
    return Reason("exempt", "It is crippled, but exempt from Forced Withdrawal.", BOOK)


def _duty(scenario: Scenario, unit: Unit) -> str:
    edge = f"the {listed(home, 'or')} edge" if (home := scenario.home(unit)) else "its home edge"
    return f"From its next Movement Phase it must make for {edge} as quickly as it can."


def named(obstacles: Sequence[Obstacle]) -> str:
    """'the lava, Dragon and 3 more'."""
    names = list(dict.fromkeys(obstacle.what for obstacle in obstacles))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    return listed(names)


def units_among(obstacles: Sequence[Obstacle]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(obstacle.unit for obstacle in obstacles if obstacle.unit))


class WayHome:
    """One unit's routes from `start`, with what a player needs to know about each."""

    def __init__(self, field: Battlefield, unit: Unit, now: Condition, start: Place) -> None:
        self.field, self.unit, self.now, self.start = field, unit, now, start
        self.scenario = field.scenario
        self.planner: Planner = field.planner(unit, now)

    def speed(self, pace: Pace) -> Speed:
        return Speed.of(self.unit, self.now, pace)

    def _has(self, pace: Pace) -> bool:
        return bool(self.now.jump if pace == "jump" else self.now.move)

    def route(self, pace: Pace) -> Route | None:
        speed = self.speed(pace)
        moves = self.planner.route(self.start, speed) if self._has(pace) else None
        if not moves:
            return None
        # A safe route can only leave damaging terrain, so its first move tells whether there is any.
        first = next(move for move in moves if len(move.path) > 1)
        exposed = first.mode != "jump" and self.planner.starts_in_harm(self.start)
        return self._told(speed, moves, tuple(self._bends(speed, moves)), exposed)

    def last_resort(self) -> Route | None:
        """The least damaging route that it survives, at whichever pace does least harm."""
        speeds = [self.speed(pace) for pace in PACES if self._has(pace)]
        found = ((speed, self.planner.last_resort(self.start, speed)) for speed in speeds)
        routes = [self._told(speed, moves, (), True) for speed, moves in found if moves]
        survived = [route for route in routes if not route.fatal]
        return min(survived, key=lambda route: route.toll.damage if route.toll else 0, default=None)

    def told(self, move: Move, first: bool = True) -> Move:
        """`move` with its facing, whether it may fire, and its words."""
        leaves = self.scenario.leaves(self.unit, self.now, move.end)
        silenced = first and out_of_action(self.now, self.unit.heat)
        return Move(
            move.mode,
            move.cost,
            move.path,
            self.field.facing(self.unit, move.end),
            not (move.mode == "sprint" or leaves or silenced),
            in_words(self.scenario, move, leaves),
        )

    def _told(self, speed: Speed, moves: Sequence[Move], reasons: tuple[Reason, ...], exposed: bool) -> Route:
        price = None
        if exposed:
            turns = (self.planner.price(move.path, move.mode, self.now.jump).exposure for move in moves)
            price = toll(self.scenario, self.unit, self.now, turns)
        told = tuple(self.told(move, not turn) for turn, move in enumerate(moves))
        return Route(speed.pace, told, reasons, price)

    def _bends(self, speed: Speed, moves: Sequence[Move]) -> Iterator[Reason]:
        obstacles, direct = self.planner.detour(self.start, speed)
        if not obstacles:
            return
        longer = self._distance(moves) - self._distance(direct)
        extra = len(moves) - len(direct)
        later = counted(extra, "extra turn") if extra > 0 else "no extra turn"
        jumps, what = any(move.mode == "jump" for move in moves), named(obstacles)
        if longer >= _WORTH_TELLING:
            text = f"It goes {'over or ' * jumps}around {what}: {inches(longer)} longer, {later}."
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
            return sum(move.cost if move.mode == "jump" else 2 * len(move.path) - 2 for move in moves)
        return sum(length(move.path) for move in moves)

    def going(self, route: Route) -> Iterator[Reason]:
        yield Reason("must-withdraw", _duty(self.scenario, self.unit), BOOK)
        if self.unit.heat >= SHUTDOWN:
            yield Reason("shutdown", "It is shut down, so it stands for the first turn.", "CE p.48-53")
        elif self.now.stunned:
            yield Reason("stunned", "Its crew is stunned, so it stands for the first turn.", "CE p.48-53")
        elif (first := self.speed("ground").first.ground) != self.now.move:
            text = (
                f"Heat {self.unit.heat} makes its Move {inches(first)} on the first turn. "
                "The route assumes that it holds fire once, which clears the heat."
            )
            yield Reason("heat", text, OUR_READING)
        if route.toll:
            text = (
                f"It stands in damaging terrain and leaves by the least damaging way, with {route.toll.text}."
            )
            yield Reason("in-damaging-terrain", text, OUR_READING)
        yield from route.reasons

    def cut_off(self, resort: Route | None) -> Iterator[Reason]:
        blockers = self.planner.blockers(self.start) if self.now.move else ()
        friends = {unit.name for unit in self.field.standing if unit.side == self.unit.side}
        if blockers:
            slow = " It is too slow to pass over a friend." * (not friends.isdisjoint(units_among(blockers)))
            text = f"It has no safe route home: the way is blocked by {named(blockers)}.{slow}"
        else:
            text = "It has no safe route home: it has too little Move left to get there."
        yield Reason("cut-off", text, BOOK, units_among(blockers))
        if resort:
            price = f", with {resort.toll.text}" if resort.toll else ""
            turns = counted(resort.turns, "turn")
            text = f"Its least damaging route takes {turns} at {resort.pace} pace{price}."
            yield Reason("last-resort", text, OUR_READING)
        else:
            yield Reason("no-last-resort", "Nor is there a damaging route that it survives.", OUR_READING)
