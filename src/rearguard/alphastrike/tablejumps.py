"""The jump pace on an open table: turn by turn, every place worth being, until one of them is home.

Jumps can land anywhere, so no fixed graph holds the best route. Each turn tries full moves in many directions and
the rims of everything nearby, and keeps a few places in each square. The route that gets home first is then slid,
one turn's end at a time, to where it is cheapest.
"""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely

from rearguard.alphastrike.planner import MINIMUM_MOVE, Allowance, Speed
from rearguard.alphastrike.ruling import Move
from rearguard.alphastrike.scenario import TOUCHING, Place
from rearguard.alphastrike.tablecourse import Course
from rearguard.alphastrike.tableturns import as_path
from rearguard.geometry.mesh import KERNELS, counting
from rearguard.geometry.mesh_arrays import AT_GOAL, UNREACHED, Floats, Ints, Points
from rearguard.geometry.routes import gap, spread

if TYPE_CHECKING:
    from rearguard.alphastrike.tableplanner import TablePlanner

_COMPASS = np.exp(2j * np.pi * np.arange(16) / 16)
_JOG = (np.arange(-2, 3)[:, None] + 1j * np.arange(-2, 3)).ravel() / 2
_JOGS = (1.2, 0.6, 0.3, 0.15, 0.06, 0.02)
_RIM_SPACING = 0.4
_PLAY = 1e-4
# Of two routes that cost the same, this favours the one whose early turns go further.
_EAGER = 1e-3


class Turn(NamedTuple):
    """The places where one turn can end, each with the cheapest way there."""

    points: Points
    faces: Ints
    costs: Floats
    by: Ints
    """Twice the index of the source of its last leg, plus 1 for a jump. The previous turn's places come first."""
    origins: Ints
    """For each node, the previous turn's place that a walk to it starts from."""
    bends: Ints
    """The nodes that were further sources."""
    parents: Ints

    def only(self, kept: Ints) -> "Turn":
        points, faces, costs, by, *rest = self
        return Turn(points[kept], faces[kept], costs[kept], by[kept], *rest)  # type: ignore[arg-type]


def with_jumps(
    planner: "TablePlanner", start: Place, speed: Speed, walk: tuple[Move, ...] | None
) -> tuple[Move, ...] | None:
    """The best mix of walking and jumping; `walk` itself where no jump improves on it."""
    stands: tuple[Move, ...] = ()
    if not any(speed.first):
        stands, speed, walk = (Move("ground", 0, (start,)),), speed.next_turn, walk and walk[1:]
    best = Search(planner, complex(*start), speed, walk or ()).best() if planner.home else None
    if best and walk and not planner.starts_in_harm(start):
        best = min(walk, best, key=lambda moves: (len(moves), _cost(moves) + 0.01 * (moves is not walk)))
    return (*stands, *moves) if (moves := best or walk) else None


def _cost(moves: Sequence[Move]) -> float:
    return sum(move.cost for move in moves)


@lru_cache(maxsize=48)
def _rims(course: Course) -> tuple[Points, Ints]:
    """Places all along the edges of the ground, to take off from and land on."""
    mesh, nodes = course.mesh, course.nodes
    sheer = np.isfinite(course.faces.rate[mesh.face]) & ~nodes.crossable
    parts = np.ceil(mesh.length / max(_RIM_SPACING, mesh.length[sheer].sum() / 12_000)).astype(np.int64)
    edges, marks = counting(np.where(sheer, parts - 1, 0))
    points = mesh.along(edges, (marks + 1) / parts[edges])
    return np.concatenate([nodes.points, points]), np.concatenate([nodes.arrays.face, mesh.face[edges]])


class Search:
    def __init__(self, planner: "TablePlanner", start: complex, speed: Speed, walk: Sequence[Move]) -> None:
        self.planner, self.course, self.home = planner, planner.course, planner.home
        self.start, self.speed, self.walk = start, speed, walk
        self.stride = max(*speed.later, MINIMUM_MOVE * bool(speed.later.ground))
        self.distance = float(gap(np.array([start]), self.home)[0])

    def best(self) -> tuple[Move, ...] | None:
        fewest = 1 + max(math.ceil((self.distance - TOUCHING - self._reach(0)) / self.stride), 0)
        if len(self.walk) == fewest and _cost(self.walk) < self.distance + 0.01:
            return None
        if straight := self._straight_home(fewest):
            return straight
        if not (self.walk or self._may_connect()):
            return None
        # A tight bound on the turns keeps the search to a narrow cone, and nearly always holds.
        most = len(self.walk) or math.inf
        for turns in dict.fromkeys(min(turns, most) for turns in (fewest, fewest + 1, fewest + 3, most)):
            if found := self._search(turns):
                return self._moves(self._slid(found))
        return None

    def _allowance(self, turn: int) -> Allowance:
        return self.speed.later if turn else self.speed.first

    def _reach(self, turn: int) -> float:
        allowance = self._allowance(turn)
        return max(*allowance, MINIMUM_MOVE * bool(allowance.ground))

    @cached_property
    def _first(self) -> Turn:
        point, face = next(iter(self.course.footholds(self.start)), (self.start, -1))
        none = np.zeros(0, dtype=np.int64)
        return Turn(np.array([point]), np.array([face]), np.zeros(1), none, none, none, none)

    def _straight_home(self, turns: int) -> tuple[Move, ...] | None:
        """Full moves in a straight line cannot be bettered, if they cost no more than their length."""
        feet = self._feet(self._first.points)
        foot = feet[np.abs(feet - self.start).argmin()]
        done = np.cumsum([self._reach(turn) for turn in range(turns)]).clip(max=self.distance)
        found = self._through(
            [np.array([self.start + (foot - self.start) * far / self.distance]) for far in done]
        )
        return (
            self._moves(found)
            if found and found[-1].costs[0] < self.distance * (1 + _EAGER * turns) + 0.01
            else None
        )

    def _may_connect(self) -> bool:
        """False where some gap between the unit and home is wider than its jump."""
        mesh, jump = self.course.mesh, self.speed.later.jump + _PLAY
        faces = mesh.faces[np.isfinite(self.course.faces.rate[:-1])]
        tree = shapely.STRtree(faces)
        reached = fresh = set(
            tree.query(shapely.Point(self.start.real, self.start.imag), "dwithin", self.stride)
        )
        while fresh:
            if (
                gap(shapely.get_coordinates(faces[list(fresh)]).view(np.complex128), self.home).min()
                <= TOUCHING
            ):
                return True
            fresh = set(tree.query(faces[list(fresh)], "dwithin", jump)[1]) - reached
            reached = reached | fresh
        return False

    def _search(self, most: float) -> list[Turn] | None:
        mesh = self.course.mesh
        size = max(min(self.stride / 3, 2), 0.7, math.sqrt(mesh.width * mesh.depth) / 100)
        rows = int(mesh.depth / size) + 1
        # For each square, the furthest east, north, west and south that any turn has reached in it.
        frontiers = np.full(((int(mesh.width / size) + 1) * rows, 4), -np.inf)
        turns = [self._first]
        while len(turns) <= most:
            turn = self._step(turns, None, (most - len(turns)) * self.stride + TOUCHING)
            left = gap(turn.points, self.home)
            if (home := np.flatnonzero(left <= TOUCHING / 2)).size:
                return [*turns, turn.only(home[[turn.costs[home].argmin()]])]
            square = (turn.points.real / size).astype(np.int64) * rows + (turn.points.imag / size).astype(
                np.int64
            )
            extents = (turn.points[:, None] * np.array([1, -1j, -1, 1j])).real
            new = extents > frontiers[square] + 0.02
            np.maximum.at(frontiers, square, extents)
            kept = (new & (extents >= frontiers[square])).any(axis=1) & _firsts(
                square, -extents.T, turn.costs + left
            )
            kept |= np.isin(square, square[kept]) & _firsts(square, (turn.costs + left)[None], left)
            if len(turns) <= len(self.walk):
                kept |= turn.points == complex(*self.walk[len(turns) - 1].end)
            if not kept.any():
                return None
            turns.append(turn.only(np.flatnonzero(kept)))
        return None

    def _step(self, turns: list[Turn], targets: Points | None, within: float = math.inf) -> Turn:
        """Where the next turn can end: among `targets`, or else anywhere likely `within` reach of home."""
        last, allowance, course = turns[-1], self._allowance(len(turns) - 1), self.course
        rates, ground = course.faces.rate[last.faces], allowance.ground
        walks = np.maximum(ground / rates, MINIMUM_MOVE * bool(ground)) * np.isfinite(rates)
        spots = [course.terrain.spots[face] for face in course.terrain.layout.mesh.locate(last.points)]
        jumps = np.array([0 if spot.wet else allowance.jump for spot in spots])
        ceilings = [spot.level + allowance.jump // 2 for spot in spots]
        sources = _sources(last.points, last.faces, last.costs, rates, walks, jumps, ceilings)
        spent, origins, parents = self._walk_to_nodes(sources, ground, targets, within)
        nodes = course.nodes
        bends = np.flatnonzero(
            (spent < ground)
            & (nodes.arrays.juts | (nodes.arrays.face != nodes.arrays.face[parents]) & (parents >= 0))
        )
        points, faces = nodes.points[bends], nodes.arrays.face[bends]
        left = (ground - spent[bends]) / course.faces.rate[faces]
        further = _sources(
            points, faces, last.costs[origins[bends]] + spent[bends], course.faces.rate[faces], left, 0, 0
        )
        if targets is None:
            starts = np.concatenate([last.points, points])
            feet = self._feet(starts).reshape(-1, len(starts))
            heading = feet[np.abs(feet - starts).argmin(axis=0), np.arange(len(starts))] - starts
            onward = points + left * np.exp(1j * np.angle(heading[len(last.points) :]))
            rings = (
                last.points[:, None, None] + np.column_stack([walks, jumps])[:, :, None] * _COMPASS
            ).ravel()
            walked = [complex(*move.end) for move in self.walk[len(turns) - 1 : len(turns)]]
            rims = _rims(course)[0]
            rims = rims[_near(rims, last.points, self._reach(len(turns) - 1))]
            targets = np.unique(np.concatenate([rings, onward, feet.ravel(), rims, walked]))
            targets = targets[gap(targets, self.home) <= within]
        faces = course.mesh.locate(targets)
        left = gap(targets, self.home)
        fit = np.isfinite(course.faces.rate[faces]) & (
            self.planner.crowd.clear(targets) | (left <= TOUCHING / 2)
        )
        targets, faces = targets[fit], faces[fit]
        costs, by = self._hop(np.concatenate([sources, further]), targets, faces)
        self._follow_the_walk(turns, targets, costs, by)
        turn = Turn(targets, faces, costs + _EAGER * left[fit], by, origins, bends, parents)
        return turn.only(np.flatnonzero(np.isfinite(costs)))

    def _follow_the_walk(self, turns: list[Turn], targets: Points, costs: Floats, by: Ints) -> None:
        """The ground route's own turn knows what a straight leg does not: the minimum move, and getting clear."""
        if len(turns) > len(self.walk):
            return
        move, last = self.walk[len(turns) - 1], turns[-1]
        if len(turns) == 1 and np.isfinite(costs).any() and self.planner.starts_in_harm(move.path[0]):
            return
        for source in np.flatnonzero(
            np.abs(last.points - complex(*move.path[0])) < (1e-5 if len(turns) > 1 else 1)
        )[:1]:
            better = (targets == complex(*move.end)) & (last.costs[source] + move.cost < costs)
            costs[better], by[better] = last.costs[source] + move.cost, -1 - source

    def _walk_to_nodes(
        self, sources: Floats, ground: float, targets: Points | None, within: float
    ) -> tuple[Floats, Ints, Ints]:
        """The Move that each node takes to reach this turn, the place that the walk starts from, and its way."""
        course, nodes = self.course, self.course.nodes
        starts = sources[:, 0] + 1j * sources[:, 1]
        near = np.flatnonzero(_near(nodes.points, starts, ground))
        points = nodes.points[near]
        if targets is None:
            spare = np.maximum(gap(points, self.home) - within, 0)
        else:
            spare = np.maximum(np.abs(points - targets[0]) - np.abs(targets - targets[0]).max(), 0)
        afresh = sources * (1, 1, 1, 0, 1, 1, 0, 0)
        cost, by = self._hop(afresh, points, nodes.arrays.face[near], ground - spare)
        spent, origins = np.full(len(nodes.points), -np.inf), np.zeros(len(nodes.points), dtype=np.int64)
        parents = np.full(len(nodes.points), UNREACHED)
        spent[near], origins[near], parents[near] = cost, by // 2, np.where(by < 0, UNREACHED, AT_GOAL)
        if (by < 0).all():
            return np.full(len(nodes.points), np.inf), origins, parents
        spread(nodes, course.faces.rate, course.climbs, spent, parents)
        roots = near
        while (parents[roots] >= 0).any():
            roots = np.where(parents[roots] >= 0, parents[roots], roots)
        origins[near] = origins[roots]
        return spent, origins, parents

    def _hop(
        self, sources: Floats, targets: Points, faces: Ints, most: Floats | None = None
    ) -> tuple[Floats, Ints]:
        costs, by = np.full(len(targets), np.inf) if most is None else most, np.full(len(targets), -1)
        kernels = KERNELS.expecting(len(sources) * len(targets))
        kernels.hop(self.course.mesh.walls, self.course.terrain.ridges, sources, targets, faces, costs, by)
        return costs, by

    def _feet(self, points: Points) -> Points:
        return np.concatenate([goal.nearest(points) for goal in self.home])

    def _through(self, choices: Sequence[Points]) -> list[Turn] | None:
        """The cheapest route that ends each turn on one of that turn's choices."""
        turns = [self._first]
        for targets in choices:
            turns.append(self._step(turns, targets))
            if not len(turns[-1].points):
                return None
        return [*turns[:-1], turns[-1].only(turns[-1].costs.argmin(keepdims=True))]

    def _slid(self, turns: list[Turn]) -> list[Turn]:
        for jog in _JOGS:
            moves = self._moves(turns)
            if _cost(moves) < self.distance * 1.0005:
                break
            choices = [self._end(turns, index) + jog * _JOG for index in range(1, len(turns))]
            feet = self._feet(
                np.concatenate([choices[-1], choices[-2] if len(choices) > 1 else turns[0].points])
            )
            found = self._through([*choices[:-1], np.unique(feet)])
            if found and found[-1].costs[0] < turns[-1].costs[0]:
                turns = found
        return turns

    def _places(self, turns: list[Turn]) -> list[int]:
        """Which of each turn's places the route goes through."""
        places = [0]
        for turn, last in zip(turns[:0:-1], turns[-2::-1], strict=True):
            by = int(turn.by[places[-1]])
            source = by // 2 if by >= 0 else -1 - by
            bend = source - len(last.points)
            places.append(source if bend < 0 else int(turn.origins[turn.bends[bend]]))
        return places[::-1]

    def _end(self, turns: list[Turn], index: int) -> complex:
        return complex(turns[index].points[self._places(turns)[index]])

    def _moves(self, turns: list[Turn]) -> tuple[Move, ...]:
        places, moves = self._places(turns), []
        for index in range(1, len(turns)):
            last, turn, place = turns[index - 1], turns[index], places[index]
            start, end, by = last.points[places[index - 1]], turn.points[place], int(turn.by[place])
            if by < 0:
                moves.append(self.walk[index - 1])
                continue
            bend, way = by // 2 - len(last.points), []
            node = turn.bends[bend] if bend >= 0 else -1
            while node >= 0:
                way.append(self.course.nodes.points[node])
                node = turn.parents[node]
            spent = (
                turn.costs[place]
                - last.costs[places[index - 1]]
                - _EAGER * gap(np.array([end]), self.home)[0]
            )
            path = as_path(map(complex, [self.start if index == 1 else start, *way[::-1], end]))
            moves.append(
                Move(
                    "jump" if by % 2 else "ground",
                    round(float(abs(end - start) if by % 2 else spent), 5),
                    path,
                )
            )
        return tuple(moves)


def _sources(
    points: Points, faces: Ints, costs: Floats, rates: Floats, walks: Floats, jumps: object, ceilings: object
) -> Floats:
    rows = np.empty((len(points), 8))
    for column, values in enumerate((points.real, points.imag, faces, costs, rates, walks, jumps, ceilings)):
        rows[:, column] = values
    rows[:, 5:7] += 1e-6 * (rows[:, 5:7] > 0)
    return rows


def _near(points: Points, others: Points, reach: float) -> "np.typing.NDArray[np.bool_]":
    """Whether each point is within `reach` of the box around `others`."""
    x = points.real.clip(others.real.min(), others.real.max())
    y = points.imag.clip(others.imag.min(), others.imag.max())
    return np.less_equal(np.abs(points - (x + 1j * y)), reach + _PLAY)


def _firsts(groups: Ints, rankings: Floats, ties: Floats) -> "np.typing.NDArray[np.bool_]":
    """Marks the least of each group under each ranking."""
    marked = np.zeros(len(groups), dtype=bool)
    for ranking in rankings:
        order = np.lexsort((ties, ranking, groups))
        marked[order[np.diff(groups[order], prepend=-1) != 0]] = True
    return marked
