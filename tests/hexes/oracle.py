"""The hex movement rules again, slowly: dictionaries, fractions, and every path tried turn by turn.

It imports nothing from the product, and reads only the written fields of a scenario. A unit's spot is its
column, its row, and whether it is beneath a deck. It knows the hits that the tests use: damage and `weapon`.
"""

import math
import re
from collections import namedtuple
from fractions import Fraction
from functools import cache
from itertools import pairwise

# With x in quarters of a hex's width and y in halves of its height, every corner is on whole numbers.
CORNERS = [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)]

# The extra per inch for each way of moving, or `x` where it is prohibited.
TABLE = """
kind               mech foot t  w  h  g  n
clear              0    0    0  0  0  0  x
paved              0    0    0  0  0  0  x
road               0    0    0  0  0  0  x
bridge             0    0    0  0  0  0  x
rough              1    1    1  x  1  1  x
rubble             1    1    1  1  1  1  x
woods              1    0    1  x  x  x  x
heavy-woods        2    0    x  x  x  x  x
jungle             2    2    x  x  x  x  x
ultra-woods        x    3    x  x  x  x  x
swamp              1    2    2  2  0  0  x
mud                1    1    1  1  0  0  x
ice                1    1    1  1  0  0  x
deep-snow          1    1    1  x  0  0  x
sand               0    1    0  1  0  0  x
water              1    x    x  x  0  0  0
deep-water         3    x    x  x  0  0  0
magma-crust        0    x    0  x  0  0  x
lava               1    x    x  x  x  x  x
fire               0    0    0  0  0  0  0
light-building     1    0    1  1  1  1  x
building           2    0    2  2  2  2  x
heavy-building     3    0    3  3  3  3  x
hardened-building  4    0    4  4  4  4  x
impassable         x    x    x  x  x  x  x
"""
(_, *MODES), *ROWS = map(str.split, TABLE.strip().splitlines())
EXTRAS = {kind: dict(zip(MODES, cells, strict=True)) for kind, *cells in ROWS}
WOUNDING, DROWNING = 40, 50
Footing = namedtuple("Footing", "rate prohibited hazard")
Allowance = namedtuple("Allowance", "ground jump swim")


def centre(at):
    return 3 * at[0], 2 * at[1] - at[0] % 2


def distance(a, b):
    (x, y), (far_x, far_y) = centre(a), centre(b)
    columns = abs(far_x - x) // 3
    return columns + max(abs(far_y - y) - columns, 0) // 2


@cache
def neighbours(at):
    near = [(at[0] + east, at[1] + south) for east in (-1, 0, 1) for south in (-1, 0, 1)]
    return [other for other in near if distance(at, other) == 1]


@cache
def overflown(start, end):
    """The hexes that the line passes through, each alone, and the pairs between which it runs."""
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


def spot_of(place):
    """The oracle's spot for a place that the product gives."""
    return (*place, type(place).__name__ == "Beneath")


def on_home_edge(scenario, unit, at):
    board = scenario.map
    column, row = at[0] - board.first, at[1] - board.first
    gaps = {"north": row, "south": board.rows - 1 - row, "west": column, "east": board.columns - 1 - column}
    return any(gaps[edge] == 0 for edge in scenario.sides[unit.side].home)


class Oracle:
    def __init__(self, scenario, unit, desperate=False):
        self.scenario, self.unit, self.board, self.desperate = scenario, unit, scenario.map, desperate
        board = self.board
        self.moves = [(int(inches), letter) for inches, letter in re.findall(r'(\d+)"(\w?)', unit.move)]
        self.mode = {"BM": "mech", "BA": "foot"}.get(unit.type) or self.moves[0][1]
        self.armored = sum(hit for hit in unit.hits if isinstance(hit, int)) < unit.armor
        self.hexes = [
            (board.first + column, board.first + row)
            for column in range(board.columns)
            for row in range(board.rows)
        ]
        self.kinds = {at: set() for at in self.hexes}
        for kind, hexes in board.terrain.items():
            for at in hexes:
                self.kinds[at].add(kind)
        self.levels, self.depths, self.heights = (
            {at: value for value, hexes in given.items() for at in hexes}
            for given in (board.levels, board.depths, board.heights)
        )
        for at, depth in self.depths.items():
            water = {0: "clear", 1: "water"}.get(depth, "deep-water")
            self.kinds[at] = {water if kind.endswith("water") else kind for kind in self.kinds[at]}
        # Every unit of the tests is crippled, so one on its home edge has left unless it is exempt.
        others = [
            other
            for other in scenario.units
            if other.name != unit.name and (other.exempt or not on_home_edge(scenario, other, other.at))
        ]
        self.friends = {other.at for other in others if other.side == unit.side}
        self.enemies = {other.at for other in others if other.side != unit.side}
        self.step, self.footing, self.turns = cache(self.step), cache(self.footing), cache(self.turns)
        self.spots = cache(self.spots)

    def allowance(self, pace, first):
        heat = self.unit.heat if first else 0
        if heat == 4 or (first and self.unit.stunned):
            return Allowance(0, 0, None)
        by_letter = {letter: inches for inches, letter in self.moves}
        ground = 2 if self.moves[0][1] == "s" else self.moves[0][0]
        if "TSM" in self.unit.abilities and heat:
            ground = max(ground + (2 if heat == 1 else 2 - 2 * heat), 0)
        else:
            ground = max(ground - 2 * heat, 0)
        return Allowance(
            math.ceil(1.5 * ground) if pace == "sprint" else ground,
            by_letter.get("j", 0) if pace == "jump" else 0,
            by_letter.get("s"),
        )

    def buildings(self, at):
        return {kind for kind in self.kinds[at] if kind.endswith("building")}

    def decks(self, at):
        return self.kinds.get(at, set()) & {"bridge"}

    def deck_height(self, at):
        """A hex's height is its road's only if it has no building or bridge."""
        embankment = "road" in self.kinds[at] and not self.buildings(at)
        return self.heights.get(at, 0) if self.decks(at) or embankment else 0

    def depth(self, at):
        usual = 2 if "deep-water" in self.kinds[at] else 1 if "water" in self.kinds[at] else 0
        return usual and self.depths.get(at, usual)

    def spots(self, at):
        if at not in self.kinds:
            return []
        room = self.deck_height(at) >= (2 if self.mode == "mech" else 1)
        passes = room and self.decks(at) and not self.depth(at) and self.mode not in "vn"
        return [(*at, False), (*at, True)] if passes else [(*at, False)]

    def present(self, spot):
        return self.kinds[spot[:2]] - (self.decks(spot[:2]) if spot[2] else set())

    def paved(self, spot):
        return bool(self.present(spot) & {"road", "bridge"})

    def wet(self, spot):
        return bool(self.depth(spot[:2])) and self.mode != "v" and (self.mode == "n" or not self.paved(spot))

    def extra(self, kind):
        if kind.endswith("water") and {"AMP", "UMU"} & set(self.unit.abilities):
            return 3 if "AMP" in self.unit.abilities else 0
        extra = EXTRAS[kind][self.mode]
        off_road = self.unit.type == "SV" and kind not in ("road", "bridge", "paved", "fire")
        return None if extra == "x" else int(extra) + off_road

    def hazard(self, kind):
        if kind.endswith("building"):
            return 0 if self.mode == "foot" else 3
        if kind == "deep-water":
            floats = self.mode in "hgn" or "AMP" in self.unit.abilities
            return 0 if floats or self.armored else DROWNING
        if (kind == "lava" and not self.armored) or (kind == "fire" and self.mode != "mech"):
            return WOUNDING
        return {"magma-crust": 1, "fire": 2, "lava": 4}.get(kind, 0)

    def footing(self, spot, by_road=True):
        at, kinds = spot[:2], self.present(spot) - {"clear"}
        if self.mode == "v":
            return Footing(1, "impassable" in kinds, 0)
        if self.paved(spot) and by_road and self.mode != "n":
            lava = set() if self.decks(at) and not spot[2] else {"lava"}
            kinds &= {"road", "bridge", "impassable", "fire"} | self.buildings(at) | lava
        else:
            kinds -= {"road", "bridge"}
        if kinds <= {"fire"}:
            kinds |= {"clear"}
        extras = list(map(self.extra, kinds))
        return Footing(1 + max(extra or 0 for extra in extras), None in extras, max(map(self.hazard, kinds)))

    def top(self, at):
        return self.levels.get(at, 0) + max(self.heights.get(at, int(bool(self.buildings(at)))), 0)

    def floor(self, spot):
        at = spot[:2]
        wades = self.mode not in "hgnv" and not {"AMP", "UMU"} & set(self.unit.abilities)
        if self.paved(spot) and not spot[2] and self.mode not in "nv":
            return self.levels.get(at, 0) + self.deck_height(at)
        return self.levels.get(at, 0) - (self.depth(at) if wades else 0)

    def is_home(self, spot):
        return on_home_edge(self.scenario, self.unit, spot)

    def can_stop(self, spot):
        return spot[:2] not in self.enemies and (spot[:2] not in self.friends or self.is_home(spot))

    def start(self):
        """Unless it is said, a unit is beneath a deck only where no walk from that deck leads off it."""
        deck, *beneath = self.spots(self.unit.at)
        if not beneath or self.unit.under_bridge is not None:
            return beneath[0] if beneath and self.unit.under_bridge else deck
        reached = [deck]
        for spot in reached:
            if spot[2] or len(self.spots(spot[:2])) == 1:
                return deck
            reached += [end for end in self.around(spot) if end not in reached and self.price(spot, end)]
        return beneath[0]

    def around(self, spot):
        return [end for at in neighbours(spot[:2]) for end in self.spots(at)]

    def price(self, start, end):
        """The hazard and cost of a step that the terrain allows, or None."""
        roads = [at for at in neighbours(end[:2]) if "road" in self.kinds.get(at, ()) and not self.decks(at)]
        boards = bool(self.decks(end[:2])) and not end[2] and not roads and not self.depth(start[:2])
        footing = self.footing(end, self.paved(start) or boards)
        climb = 0 if self.mode == "v" else abs(self.floor(end) - self.floor(start))
        if footing.prohibited or climb > (2 if self.mode == "mech" else 1):
            return None
        return footing.hazard, 2 * footing.rate + climb * (2 if self.mode == "mech" else 4)

    def step(self, start, end):
        """Its harm and cost, or None."""
        if (end[:2] in self.enemies and self.mode != "v") or not (price := self.price(start, end)):
            return None
        (hazard, cost), here = price, self.footing(start).hazard
        if (hazard > here and not self.desperate) or hazard == DROWNING != here:
            return None
        return hazard * cost, cost

    def can_jump(self, start, end, jump):
        footing = self.footing(end)
        return (
            0 < distance(start, end) <= jump // 2
            and not (self.wet(start) or start[2] or end[2] or footing.prohibited)
            and footing.hazard < (DROWNING if self.desperate else 1)
            and all(
                min(self.top(at) for at in sides if at in self.kinds) <= self.floor(start) + jump // 2
                for sides in overflown(start[:2], end[:2])
            )
        )

    def can_pay(self, allowance, steps, cost, wet):
        limit = allowance.swim if wet and allowance.swim is not None else allowance.ground
        return cost <= limit or (steps == 1 and bool(limit or allowance.ground))

    def turns(self, start, allowance):
        """Every (end, harm, cost) of one turn, standing still included."""
        found, latest, seen, steps = {(start, 0, 0)}, {(start, 0, 0, self.wet(start))}, set(), 0
        while latest:
            steps += 1
            latest = {
                (end, harm + step[0], cost + step[1], wet and self.wet(end))
                for at, harm, cost, wet in latest
                if cost < max(allowance.ground, allowance.swim or 0)
                for end in self.around(at)
                if (step := self.step(at, end))
            } - seen
            seen |= latest
            found |= {way[:3] for way in latest if self.can_pay(allowance, steps, *way[2:])}
        for end in ((*at, False) for at in self.hexes if allowance.jump):
            if self.can_jump(start, end, allowance.jump):
                found.add((end, 2 * self.footing(end).hazard, 2 * distance(start, end)))
        return [turn for turn in found if turn[0] == start or self.can_stop(turn[0])]

    def best(self, start, pace, first=True):
        """The least (harm, turns, cost) of any way home, or None. Heat and a stun count if it is `first`."""
        if self.is_home(start):
            return 0, 0, 0
        least, standing, ways, turn = {}, {start: (0, 0)}, [], 0
        while standing:
            turn += 1
            reached, allowance = {}, self.allowance(pace, first and turn == 1)
            for at, (harm, cost) in standing.items():
                for end, more_harm, more_cost in self.turns(at, allowance):
                    total = (harm + more_harm, cost + more_cost)
                    reached[end] = min(total, reached.get(end, total))
            ways += [(harm, turn, cost) for at, (harm, cost) in reached.items() if self.is_home(at)]
            # To come to a hex again on a later turn helps only if it has hurt less.
            standing = {at: way for at, way in reached.items() if at not in least or way[0] < least[at]}
            least |= {at: way[0] for at, way in standing.items()}
        return min(ways, default=None)

    def measure(self, start, pace, moves):
        """The (harm, turns, cost) of `moves`, which must be lawful, and each as long as it can be."""
        harm, at = 0, start
        for turn, move in enumerate(moves):
            allowance, path = self.allowance(pace, turn == 0), list(map(spot_of, move.path))
            assert path[0] == at and not self.is_home(at)
            if move.mode == "jump":
                assert len(path) == 2 and self.can_jump(*path, allowance.jump)
                steps = [(2 * self.footing(path[-1]).hazard, 2 * distance(*path))]
            else:
                assert all(b in self.around(a) for a, b in pairwise(path))
                steps = list(map(self.step, path, path[1:]))
                assert move.mode == ("sprint" if steps and pace == "sprint" else "ground")
                assert self.can_pay(allowance, len(steps), move.cost, all(map(self.wet, path)))
                if allowance.swim is None:
                    self.cannot_go_on(move, moves[turn + 1 : turn + 2], allowance)
            assert move.cost == sum(cost for _, cost in steps)
            assert path[-1] == at or self.can_stop(path[-1])
            harm, at = harm + sum(harm for harm, _ in steps), path[-1]
        assert self.is_home(at)
        return harm, len(moves), sum(move.cost for move in moves)

    def cannot_go_on(self, move, following, allowance):
        cost = move.cost
        for ahead in following:
            for a, b in pairwise(map(spot_of, ahead.path) if ahead.mode != "jump" else ()):
                cost += self.step(a, b)[1]
                assert cost > allowance.ground or not self.can_stop(b)
