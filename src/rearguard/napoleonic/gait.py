"""A gait is one column of the movement table applied to a map: the cost of each step and turn there."""

from collections.abc import Iterator
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, neighbours
from rearguard.napoleonic.costs import Arm, Costs, Movement
from rearguard.napoleonic.ground import Ground
from rearguard.napoleonic.series import Facing, Kind, Series

Node = tuple[Hex, Facing | None, bool]
"""A node is a hex, a facing, and whether the unit has entered any hex yet, after which a ZOC stops it."""


class Crossing(NamedTuple):
    """These are the costs of entering a neighbouring hex. None means that it cannot be done that way."""

    across: int | None
    by_road: int | None


class Gait(dict[Node, list[tuple[int, Node]]]):
    """This gives each node's steps and turns with their costs, cheapest first. It fills on demand."""

    def __init__(self, table: Movement, series: Series, ground: Ground, kind: Kind, arm: Arm) -> None:
        self._ground, self._kind, self._arm, self._facings = ground, kind, arm, series.facings
        self._arcs = {facing: series.arcs_facing(facing) for facing in series.facings}
        self._terrain, self._roads, self._hexsides = (
            {name: self.cost(row) for name, row in rows.items() if getattr(row, arm) is not None}
            for rows in (table.terrain, table.roads, table.hexsides)
        )
        self._turn, self._about_face, self._climb, self._rear = map(
            self.cost, (table.turn, table.about_face, table.climb, table.rear)
        )
        self._crossings: dict[Hex, list[tuple[int, Hex, Crossing]]] = {}
        steps = (*self._terrain.values(), *self._roads.values())
        self.cheapest_step = min((cost for cost in steps if cost is not None), default=1)

    def cost(self, row: Costs) -> int | None:
        """Returns this arm's figure in a row of the table, or None if it is closed."""
        figure = getattr(row, self._arm)
        return figure if isinstance(figure, int) else None

    def crossing(self, start: Hex, at: Hex) -> Crossing:
        ground, levels = self._ground, self._ground.climb(start, at)
        if (
            not ground.map.holds(at)
            or ground.barriers(self._kind, start, at)
            or (levels and self._climb is None)
        ):
            return Crossing(None, None)
        climb, features = levels * (self._climb or 0), ground.hexside(start, at)
        roads = [cost for feature in features if (cost := self._roads.get(feature)) is not None]
        across = self._across(start, at)
        return Crossing(None if across is None else across + climb, min(roads) + climb if roads else None)

    def _across(self, start: Hex, at: Hex) -> int | None:
        """A hex costs its dearest terrain. A kind that is not in the table costs as clear ground does."""
        total = 0
        for kind in self._ground.terrain(at):
            if (cost := self._terrain.get(kind, self._terrain["clear"])) is None:
                return None
            total = max(total, cost)
        for feature in self._ground.hexside(start, at):
            if (cost := self._hexsides.get(feature, 0)) is not None:
                total += cost
            elif not self._ground.is_crossed(feature, start, at):
                return None
        return total

    def __missing__(self, node: Node) -> list[tuple[int, Node]]:
        self[node] = sorted([*self._steps(node), *self._turns(node)], key=lambda step: step[0])
        return self[node]

    def _turns(self, node: Node) -> Iterator[tuple[int, Node]]:
        at, facing, has_moved = node
        if facing is None:
            return
        index = self._facings.index(facing)
        for cost, sixths in ((self._turn, 1), (self._turn, -1), (self._about_face, 3)):
            if cost is not None:
                yield cost, (at, self._facings[(index + sixths) % 6], has_moved)

    def _steps(self, node: Node) -> Iterator[tuple[int, Node]]:
        start, facing, _ = node
        if start not in self._crossings:
            around = enumerate(neighbours(start))
            self._crossings[start] = [(direction, at, self.crossing(start, at)) for direction, at in around]
        for direction, at, (across, by_road) in self._crossings[start]:
            arc = self._arcs[facing][direction] if facing else "front"
            if across is not None and arc == "front":
                yield across, (at, facing, True)
            elif across is not None and arc == "rear" and self._rear is not None:
                yield across + self._rear, (at, facing, True)
            if by_road is not None and facing is None:
                yield by_road, (at, None, True)
            elif by_road is not None:
                for along, arcs in self._arcs.items():
                    if arcs[direction] == "front":
                        yield by_road, (at, along, True)
