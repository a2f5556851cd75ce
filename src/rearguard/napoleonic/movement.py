"""Finds where a unit can get to this turn and facing which way, with the cheapest path to each end."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, Labeller
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.costs import Arm
from rearguard.napoleonic.gait import Gait, Node
from rearguard.napoleonic.ground import Ground
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.series import ASSUMED, MOVEMENT, Facing, Kind
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, counted, listed

MOVEMENT_ASSUMED = Reason(
    "assumption",
    "Moves follow the movement table and our reading of a step. No unit changes formation.",
    ASSUMED,
)

_ARMS: dict[Kind, Arm] = {
    "cavalry": "cavalry",
    "leader": "cavalry",
    "skirmisher": "column",
    "artillery": "artillery",
    "wagon": "wagon",
}
_ROUNDING = 1e-9

Place = tuple[Hex, Facing | None]
"""A place is a hex and a facing."""


class Step(NamedTuple):
    at: Hex
    facing: Facing | None


@dataclass(frozen=True, slots=True)
class Move:
    """The first step is where the unit stands. Each later one is a hex entered, a turn or an about-face."""

    unit: str
    cost: int
    steps: tuple[Step, ...]
    label: Labeller = field(repr=False, compare=False)

    @property
    def at(self) -> Hex:
        return self.steps[-1].at

    @property
    def facing(self) -> Facing | None:
        return self.steps[-1].facing

    @property
    def path(self) -> list[Hex]:
        """These are the hexes from the start to the end, with the turns left out."""
        hexes = [step.at for step in self.steps]
        return [hexes[0], *(at for before, at in pairwise(hexes) if at != before)]

    def __str__(self) -> str:
        start, *entered = map(self.label, self.path)
        points = counted(self.cost, "point")
        if not entered:
            if len(self.steps) == 1:
                return f"{self.unit} stays in {start}."
            return f"{self.unit} turns in {start} to face {self.facing} ({points})."
        by = f" by {listed(entered[:-1])}" if entered[:-1] else ""
        facing = f", facing {self.facing}" if self.facing else ""
        return f"{self.unit} moves from {start}{by} to {entered[-1]}{facing} ({points})."


def reach(scenario: Scenario, name: str) -> tuple[Move, ...]:
    """Returns the cheapest move to every hex and facing in which a unit can end this turn, cheapest first."""
    unit, board = scenario.unit(name), Board(scenario)
    found = MovementRules(scenario, board.ground).reach(board, unit)
    return tuple(found.move(unit, place) for place in found.costs if board.has_room(unit, place[0]))


def place_of(unit: Unit) -> Place:
    """Returns where a unit stands. One that has no front has no facing here."""
    return unit.at, unit.facing if unit.has_front else None


def is_unhindered(board: Board, unit: Unit, path: Sequence[Hex]) -> bool:
    """Says whether the enemy's units and ZOCs let a unit follow a path of hexes."""
    dangers = _Dangers(board, unit)
    steps = enumerate(pairwise(path))
    return not any(dangers.bars(start, to, has_moved=index > 0) for index, (start, to) in steps)


def in_playable_order(board: Board, moves: Iterable[tuple[Unit, Move]]) -> list[Move]:
    """Orders moves so that a unit leaves a full hex before another stops in it, wherever that can be done."""
    waiting, ordered = list(moves), []
    with board.trial():
        while waiting:
            ready = next(
                (index for index, (unit, move) in enumerate(waiting) if board.has_room(unit, move.at)), 0
            )
            unit, move = waiting.pop(ready)
            board.move(unit, move.at, move.facing)
            ordered.append(move)
    return ordered


class Reach:
    """These are all the places that a unit can get to, whether or not there is room to stop in them."""

    def __init__(self, label: Labeller) -> None:
        self.costs: dict[Place, int] = {}
        """The places are listed from the cheapest, which is the start, to the dearest."""
        self.hexes: set[Hex] = set()
        self.refused: set[Hex] = set()
        """It had the points to enter these hexes, and an enemy or a ZOC kept it out."""
        self._label = label
        self._ends: dict[Place, Node] = {}
        self._came_from: dict[Node, Node] = {}

    def move(self, unit: Unit, place: Place) -> Move:
        """Returns the cheapest move to `place`."""
        nodes = [self._ends[place]]
        while nodes[-1] in self._came_from:
            nodes.append(self._came_from[nodes[-1]])
        steps = tuple(Step(at, facing) for at, facing, _ in reversed(nodes))
        return Move(unit.name, self.costs[place], steps, self._label)

    def explore(
        self, steps: Mapping[Node, Sequence[tuple[int, Node]]], board: Board, unit: Unit, points: int
    ) -> None:
        """Runs Dijkstra's search, with one queue for each whole number of points spent."""
        start: Node = (*place_of(unit), False)
        best, queues = {start: 0}, [list[Node]() for _ in range(points + 1)]
        queues[0].append(start)
        dangers = _Dangers(board, unit)
        for spent, queue in enumerate(queues):
            for node in queue:
                if best[node] < spent:
                    continue
                at, facing, has_moved = node
                if (at, facing) not in self.costs:
                    self.costs[at, facing], self._ends[at, facing] = spent, node
                for cost, onward in steps[node]:
                    total, to = spent + cost, onward[0]
                    if total > points:
                        break
                    if total >= best.get(onward, total + 1):
                        continue
                    if to != at and (dangers[at] or dangers[to]) and dangers.bars(at, to, has_moved):
                        self.refused.add(to)
                        continue
                    best[onward], self._came_from[onward] = total, node
                    queues[total].append(onward)
        self.hexes = {at for at, _ in self.costs}


_FREE, _ZOC, _ENEMY = range(3)


class _Dangers(dict[Hex, int]):
    """This says of each hex whether a unit's enemies hold it or cover it. It is filled as it is asked."""

    def __init__(self, board: Board, unit: Unit) -> None:
        self._board, self._unit = board, unit

    def bars(self, start: Hex, to: Hex, has_moved: bool) -> bool:
        """A move ends in a ZOC. One that starts in a ZOC goes straight into another only with Weak ZOC on."""
        if self[start] == _ZOC and (has_moved or (self[to] == _ZOC and not self._board.options.weak_zoc)):
            return True
        return self[to] == _ENEMY

    def __missing__(self, at: Hex) -> int:
        board, unit = self._board, self._unit
        if (stack := board.stack(at)) and board.are_enemies(unit, stack[0]):
            self[at] = _ENEMY
        elif (zoc := board.zoc(at)) and any(board.are_enemies(unit, other) for other in zoc):
            self[at] = _ZOC
        else:
            self[at] = _FREE
        return self[at]


class MovementRules:
    """This is the movement table applied to one map. It remembers what it has worked out about the ground."""

    def __init__(self, scenario: Scenario, ground: Ground) -> None:
        self.table = scenario.movement.over(MOVEMENT[scenario.rules])
        self.series, self.ground = scenario.series, ground
        self._gaits: dict[tuple[Kind, Arm], Gait] = {}

    def points(self, unit: Unit) -> int | None:
        """Returns the points that a unit may spend this turn, or None if it must stay as it is."""
        unlimbered = unit.kind == "artillery" and unit.formation != "limbered"
        if unlimbered or unit.formation == "square" or unit.routed or unit.fixed:
            return None
        if unit.points_left is not None:
            return unit.points_left
        allowance = self._gait(unit).cost(self.table.allowance)
        if allowance is not None and unit.disordered:
            return int(allowance * (self.table.disordered or 0) + _ROUNDING)
        return allowance

    def farthest(self, unit: Unit) -> int:
        """Returns a number of hexes that the unit's move cannot exceed."""
        points, cheapest = self.points(unit), self._gait(unit).cheapest_step
        if points is None:
            return 0
        return points // cheapest if cheapest else self.ground.map.columns + self.ground.map.rows

    def reach(self, board: Board, unit: Unit) -> Reach:
        found, points = Reach(board.label), self.points(unit)
        if points is None:
            # It may not even make a step or a turn that costs nothing.
            found.explore(defaultdict(list), board, unit, 0)
        else:
            found.explore(self._gait(unit), board, unit, points)
        return found

    def can_enter(self, unit: Unit, start: Hex, at: Hex) -> bool:
        """Says whether the ground lets a unit step between two neighbouring hexes, whatever that costs."""
        return self._gait(unit).crossing(start, at) != (None, None)

    def _gait(self, unit: Unit) -> Gait:
        arm = _ARMS.get(unit.kind) or ("column" if unit.formation == "column" else "line")
        if (unit.kind, arm) not in self._gaits:
            self._gaits[unit.kind, arm] = Gait(self.table, self.series, self.ground, unit.kind, arm)
        return self._gaits[unit.kind, arm]
