"""The hex movement rules again, slowly: dictionaries, fractions, and every path tried turn by turn.

It shares only the terrain table's `footing` with the planner.
"""

import random
from fractions import Fraction
from functools import cache

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.movement.hexes.planner import HexGround
from rearguard.alphastrike.movement.terrain import HAZARD, Mover
from rearguard.geometry.hexes import distance, neighbours

# With x in quarters of a hex's width and y in halves of its height, every corner is on whole numbers.
CORNERS = [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)]
MOVES = ['2"', '4"', '5"', '8"', '8"j', '6"/4"j', '3"/8"j', '2"/2"j', '1"', '4"/10"j']
VEHICLES = ['2"t', '6"t', '8"w', '10"h', '6"v', '6"n', '8"g', '6"t/4"j']
KINDS = [
    "woods", "woods", "heavy-woods", "rough", "swamp", "water", "water", "deep-water", "lava", "fire",
    "magma-crust", "building", "impassable", "road", "road", "bridge", "sand",
]  # fmt: skip


def planner_for(scenario, name=None):
    unit = scenario.unit(name) if name else scenario.units[0]
    standing = [other for other in scenario.units if scenario.on_the_ground(other)]
    return HexGround(scenario, standing).planner(unit, unit.condition)


def crippled(name, at, move='8"', side="A", **rest):
    card = {"armor": 2, "structure": 4, "damage": "1/0*/0", "hits": ["weapon"]}
    return {"name": name, "side": side, "at": at, "move": move} | card | rest


def position(board, *units, home="south", **rest):
    sides = {"A": {"home": home}, "B": {"home": "north"}}
    return Scenario.read({"map": board, "sides": sides, "units": list(units)} | rest)


def random_position(seed):
    rng = random.Random(seed)
    columns, rows, first = rng.randint(1, 9), rng.randint(4, 12), rng.randint(0, 1)
    hexes = [(first + column, first + row) for column in range(columns) for row in range(rows)]
    board = {"columns": columns, "rows": rows, "first": first}
    board |= {"terrain": {}, "levels": {}, "depths": {}, "heights": {}}
    kinds, rugged, hilly = rng.sample(KINDS, rng.randint(1, 8)), rng.random() * 0.6, rng.random() ** 2
    for at in hexes:
        for kind in {rng.choice(kinds) for _ in range(2) if rng.random() < rugged}:
            board["terrain"].setdefault(kind, []).append(at)
        for key, chance, values in [
            ("levels", hilly, [-1, 1, 1, 1, 2, 3, 5]),
            ("depths", 0.1, [0, 1, 3]),
            ("heights", 0.05, [0, 1, 4]),
        ]:
            if rng.random() < chance:
                board[key].setdefault(rng.choice(values), []).append(at)
    units = []
    for number, at in enumerate(rng.sample(hexes, rng.randint(1, len(hexes) // 4))):
        card = rng.choice(
            [
                {"move": rng.choice(MOVES), "heat": rng.choice([0, 0, 0, 1, 2, 4])},
                {"move": rng.choice(MOVES), "hits": [2, "weapon"]},
                {"move": rng.choice(MOVES), "heat": 2, "abilities": "TSM"},
                {"move": rng.choice(VEHICLES), "type": "CV", "stunned": rng.random() < 0.2},
                {"move": rng.choice(['2"f', '6"j']), "type": "BA", "hits": [4]},
            ]
        )
        units.append(crippled(f"Unit {number}", at, side="B" if rng.random() < 0.25 else "A", **card))
    return position(board, *units, home=rng.sample(["north", "east", "south", "west"], rng.choice([1, 1, 2])))


@cache
def overflown(start, end):
    """The hexes that the line passes through, each alone, and the pairs between which it runs."""

    def centre(at):
        return 3 * at[0], 2 * at[1] - at[0] % 2

    (x, y), (far_x, far_y) = centre(start), centre(end)
    stretches = {}
    for column in range(min(start[0], end[0]), max(start[0], end[0]) + 1):
        for row in range(min(start[1], end[1]) - 1, max(start[1], end[1]) + 2):
            cx, cy = centre((column, row))
            enters, leaves = Fraction(0), Fraction(1)
            for (ax, ay), (bx, by) in zip(CORNERS, CORNERS[1:] + CORNERS[:1], strict=True):
                inside = (bx - ax) * (y - cy - ay) - (by - ay) * (x - cx - ax)
                gain = (bx - ax) * (far_y - y) - (by - ay) * (far_x - x)
                if gain > 0:
                    enters = max(enters, Fraction(-inside, gain))
                elif gain < 0:
                    leaves = min(leaves, Fraction(-inside, gain))
                elif inside < 0:
                    leaves = Fraction(-1)
            if enters < leaves and (column, row) != start:
                stretches.setdefault((enters, leaves), []).append((column, row))
    return list(stretches.values())


class Oracle:
    def __init__(self, scenario, unit, desperate=False):
        self.scenario, self.unit, self.board, self.desperate = scenario, unit, scenario.map, desperate
        self.mover, self.table = Mover.of(unit, unit.condition), scenario.terrain_rules
        span = range(self.board.first, self.board.first + max(self.board.columns, self.board.rows))
        self.hexes = [(column, row) for column in span for row in span if self.board.holds((column, row))]
        self.kinds = {at: [] for at in self.hexes}
        for kind, hexes in self.board.terrain.items():
            for at in hexes:
                self.kinds[at].append(kind)
        self.levels, self.depths, self.heights = (
            {at: value for value, hexes in given.items() for at in hexes}
            for given in (self.board.levels, self.board.depths, self.board.heights)
        )
        for at, depth in self.depths.items():
            water = {0: "clear", 1: "water"}.get(depth, "deep-water")
            self.kinds[at] = [water if kind.endswith("water") else kind for kind in self.kinds[at]]
        others = [other for other in scenario.units if other is not unit and scenario.on_the_ground(other)]
        self.friends = {other.at for other in others if other.side == unit.side}
        self.enemies = {other.at for other in others if other.side != unit.side}
        self.step, self.footing, self.turns = cache(self.step), cache(self.footing), cache(self.turns)

    def footing(self, at, paved=True):
        return self.mover.footing(self.kinds[at], self.table, paved)

    def has(self, at, *kinds):
        return any(kind in kinds for kind in self.kinds.get(at, ()))

    def depth(self, at):
        usual = 2 if self.has(at, "deep-water") else 1 if self.has(at, "water") else 0
        return usual and self.depths.get(at, usual)

    def top(self, at):
        return self.levels.get(at, 0) + self.heights.get(at, int(self.has(at, "building")))

    def floor(self, at):
        if self.has(at, "bridge") and not self.mover.floats:
            return self.top(at)
        return self.levels.get(at, 0) - (self.depth(at) if self.footing(at).wades else 0)

    def is_home(self, at):
        return self.scenario.at_home(self.unit, at)

    def can_stop(self, at):
        return at not in self.enemies and (at not in self.friends or self.is_home(at))

    def step(self, start, end):
        """Its harm and cost, or None."""
        if end not in self.kinds or (end in self.enemies and not self.mover.flies):
            return None
        roads = [at for at in neighbours(end) if self.has(at, "road") and not self.has(at, "bridge")]
        boards = self.has(end, "bridge") and not roads and not self.depth(start)
        footing = self.footing(end, self.has(start, "road", "bridge") or boards)
        climb = abs(self.floor(end) - self.floor(start))
        if footing.prohibited or climb > self.mover.climb_limit:
            return None
        if footing.hazard > self.footing(start).hazard and not self.desperate:
            return None
        if footing.hazard == HAZARD["drowning"] != self.footing(start).hazard:
            return None
        cost = 2 * footing.rate + climb * self.mover.climb_cost
        return footing.hazard * cost, cost

    def can_jump(self, start, end, jump):
        on_deck = self.has(start, "road", "bridge") and not self.mover.floats
        footing = self.footing(end)
        return (
            0 < distance(start, end) <= jump // 2
            and (on_deck or self.mover.flies or not self.depth(start))
            and not footing.prohibited
            and footing.hazard < (HAZARD["drowning"] if self.desperate else 1)
            and all(
                min(self.top(at) for at in sides if at in self.kinds) <= self.floor(start) + jump // 2
                for sides in overflown(start, end)
            )
        )

    def turns(self, start, allowance):
        """Every (end, harm, cost) of one turn, standing still included."""
        found = latest = {(start, 0, 0)}
        while latest and allowance.ground:
            latest = {
                (end, harm + step[0], cost + step[1])
                for at, harm, cost in latest
                for end in neighbours(at)
                if (step := self.step(at, end)) and (not cost or cost + step[1] <= allowance.ground)
            } - found
            found = found | latest
        found = found | {
            (end, 2 * self.footing(end).hazard, 2 * distance(start, end))
            for end in self.hexes
            if allowance.jump and self.can_jump(start, end, allowance.jump)
        }
        return [turn for turn in found if turn[0] == start or self.can_stop(turn[0])]

    def best(self, start, speed):
        """The least (harm, turns, cost) of any way home, or None."""
        if self.is_home(start):
            return 0, 0, 0
        least, standing, ways, turn = {}, {start: (0, 0)}, [], 0
        while standing:
            turn += 1
            reached = {}
            for at, (harm, cost) in standing.items():
                for end, more_harm, more_cost in self.turns(at, speed.first if turn == 1 else speed.later):
                    total = (harm + more_harm, cost + more_cost)
                    reached[end] = min(total, reached.get(end, total))
            ways += [(harm, turn, cost) for at, (harm, cost) in reached.items() if self.is_home(at)]
            # To come to a hex again on a later turn helps only if it has hurt less.
            standing = {at: way for at, way in reached.items() if at not in least or way[0] < least[at]}
            least |= {at: way[0] for at, way in standing.items()}
        return min(ways, default=None)

    def measure(self, start, speed, moves):
        """The (harm, turns, cost) of `moves`, which must be lawful, and each as long as it can be."""
        harm, at = 0, start
        for turn, move in enumerate(moves):
            allowance = speed.later if turn else speed.first
            assert move.path[0] == at and not self.is_home(at)
            if move.mode == "jump":
                assert len(move.path) == 2 and self.can_jump(*move.path, allowance.jump)
                steps = [(2 * self.footing(move.end).hazard, 2 * distance(*move.path))]
            else:
                assert all(b in neighbours(a) for a, b in zip(move.path, move.path[1:], strict=False))
                steps = list(map(self.step, move.path, move.path[1:]))
                assert move.mode == (speed.on_foot if steps else "ground")
                assert move.cost <= allowance.ground or (len(steps) == 1 and allowance.ground)
                self.cannot_go_on(move, moves[turn + 1 : turn + 2], allowance)
            assert move.cost == sum(cost for _, cost in steps)
            assert move.end == at or self.can_stop(move.end)
            harm, at = harm + sum(harm for harm, _ in steps), move.end
        assert self.is_home(at)
        return harm, len(moves), sum(move.cost for move in moves)

    def cannot_go_on(self, move, following, allowance):
        cost = move.cost
        for ahead in following:
            for a, b in zip(ahead.path, ahead.path[1:] if ahead.mode != "jump" else (), strict=False):
                cost += self.step(a, b)[1]
                assert cost > allowance.ground or not self.can_stop(b)
