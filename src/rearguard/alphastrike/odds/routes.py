"""Gives a withdrawing unit's next move, wherever it has got to and whatever damage it has by then."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import NamedTuple, cast

from rearguard.alphastrike.combat.aim import moved_along
from rearguard.alphastrike.combat.fire import Moved
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.movement.planner import MINIMUM_MOVE, Planner, Speed
from rearguard.alphastrike.movement.terrain import Mover
from rearguard.alphastrike.ruling import Move, Pace
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.errors import InputError
from rearguard.geometry.table import Table

MOST_ROUTES = 5_000
MOST_TURNS = 50
_TURNS_OF_A_USUAL_ROUTE = 10


class TurnMove(NamedTuple):
    """One turn's move."""

    end: Place
    moved: Moved
    leaves: bool
    exposure: Mapping[str, float]
    """It holds the inches of Move spent in each kind of damaging terrain that the unit started in."""


NextMove = Callable[[Place], TurnMove | None]
"""It gives None for a place with no safe route."""


class Routes:
    """Plans at most once for each place, kind of movement and speed."""

    def __init__(self, scenario: Scenario, unit: Unit) -> None:
        self._scenario, self._unit = scenario, unit
        self._battlefield = Battlefield(scenario)
        self._planners: dict[Mover, Planner] = {}
        self._next_moves: Callable[[Mover, Speed], NextMove] = cache(
            lambda mover, speed: cache(partial(self._move_from, self._planners[mover], mover, speed))
        )
        self._ahead: dict[tuple[Mover, Speed, Place], tuple[Move, ...]] = {}
        self._places: dict[Place, Place] = {}
        self._planned = 0.0
        self._start = unit.condition
        self.minds_armor = self._armor_can_change_the_way()

    def _armor_can_change_the_way(self) -> bool:
        """Armor matters only where it might drown without any, or starts in damaging terrain."""
        scenario, unit = self._scenario, self._unit
        board, table, rules = scenario.map, scenario.table, scenario.terrain_rules
        kinds = board.terrain if board else [area.kind for area in cast(Table, table).terrain]
        wet = any(rules[kind].depth or rules[kind].harm == "drowning" for kind in kinds)
        return wet or self._battlefield.planner(unit, self._start).starts_in_harm(cast(Place, unit.at))

    def next_move(self, now: Condition, heat: int, pace: Pace) -> NextMove:
        now = now if self.minds_armor else now._replace(armor=self._start.armor)
        mover = Mover.of(self._unit, now)
        if mover not in self._planners:
            self._planners[mover] = self._battlefield.planner(self._unit, now)
        return self._next_moves(mover, Speed.of(self._unit, now, pace, heat))

    def _move_from(self, planner: Planner, mover: Mover, speed: Speed, at: Place) -> TurnMove | None:
        if not speed.first.reach:
            # It stands for this turn, so only whether it will have a way home needs planning.
            onward = speed.later.reach and self._next_moves(mover, speed.next_turn)(at)
            if not onward:
                return None
            if not planner.starts_in_harm(at):
                return TurnMove(at, "stood", False, {})
        moves = self._ahead.get((mover, speed.next_turn, at))
        # It keeps to its route while it can. Heat does not shorten a jump.
        kept = moves and (speed == speed.next_turn or (moves[0].mode == "jump" and speed.first.jump))
        if not (moves := moves if kept else self._plan(planner, at, speed)):
            return None
        mode, path = moves[0].mode, moves[0].path
        # One spot reached by different turns differs in its last digits, and must still merge.
        end = self._places.setdefault((round(path[-1][0], 3), round(path[-1][1], 3)), path[-1])
        self._ahead[mover, speed.next_turn, end] = moves[1:]
        moved = moved_along(self._scenario, path, mode)
        exposed = moved != "jump" and planner.starts_in_harm(at)
        exposure = planner.price(path, mode).exposure if exposed else {}
        leaves = len(moves) == 1 or self._scenario.at_home(self._unit, end)
        return TurnMove(end, moved, leaves, exposure)

    def _plan(self, planner: Planner, at: Place, speed: Speed) -> tuple[Move, ...] | None:
        self._count(at, speed)
        if 0 < speed.later.jump < min(MINIMUM_MOVE, self._start.jump):
            # Walking outdoes what is left of its jump, and a search for such hops is by far the slowest.
            walking = Speed("ground", speed.first._replace(jump=0), speed.later._replace(jump=0))
            return planner.route(at, walking) or planner.route(at, speed)
        return planner.route(at, speed)

    def _count(self, at: Place, speed: Speed) -> None:
        """Counts a route against the limit before it is planned, so that a refusal does not wait for it.

        On a table the rest of the way is planned again after each turn, so work grows as the turns squared.
        """
        turns = 0.0
        if self._scenario.table and speed.later.reach:
            turns = min(self._scenario.home_gaps(self._unit, at).values(), default=0) / speed.later.reach
        too_long = turns > MOST_TURNS
        self._planned += (turns / _TURNS_OF_A_USUAL_ROUTE) ** 2 if too_long else 1
        if self._planned > MOST_ROUTES:
            cause = f"has more ways home than the limit of {MOST_ROUTES:,} routes"
            if too_long:
                cause = f"is too far from home for odds of escape: it could need {turns:.0f} turns"
            raise InputError(f"{self._unit.name} {cause}.")
