"""What the referee promises a player at an open table. Each function yields the ways in which it fails.

The tables use round numbers, since exact fits are where a referee goes wrong.
"""

import cmath
import math
import random
import re

import shapely
from tables import mech, random_area, table

from rearguard.alphastrike.movement.check import Referee, check, legal_ends
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.ruling import Beneath, OnDeck

WIDTH, DEPTH = 30, 26
HAIRS = (0.05, 0), (-0.05, 0), (0, 0.05), (0, -0.05)
KINDS = ["hill"] * 4 + ["woods"] * 2 + ["heavy-woods", "rough", "lava", "fire", "impassable"]
KINDS += ["water", "deep-water", "building", "road"]
CARDS = [{"move": move} for move in ("2", "4", "4", "6", "8", "8", "12", "4j", "6j", "8j", "10/6j", "4/8j")]
CARDS += [{"type": "CV", "move": move} for move in ("8t", "6t", "10w", "10h", "8v")]
CARDS += [{"type": "CI", "move": "2f"}, {"type": "BA", "move": "6j"}, {"move": "6/8s", "abilities": "UMU"}]


def random_position(seed):
    """Returns the terrain and the units of a table on which A must withdraw to the south."""
    dice = random.Random(seed)
    terrain = [random_area(dice, KINDS, WIDTH, DEPTH, seed % 4 > 0) for _ in range(dice.randint(1, 9))]
    if dice.random() < 0.3:
        south, belt = dice.randint(3, 14), random_area(dice, KINDS, WIDTH, DEPTH)
        belt = {key: belt[key] for key in ("kind", "level") if key in belt}
        terrain.append(belt | {"rect": [0, south, WIDTH, south + dice.choice([0.5, 1, 2, 3])]})
    if seed % 10 == 9:
        x, y = dice.randint(0, 10), dice.randint(3, 14)
        terrain.append({"kind": "bridge", "height": dice.randint(1, 3), "rect": [x, y, x + 20, y + 3]})
    fraction = dice.choice([1, 1, 2, 10])
    x, y = (dice.randint(low * fraction, high * fraction) / fraction for low, high in ((2, 28), (8, 24)))
    card = dice.choice(CARDS) | {"base": dice.choice([1.25] * 5 + [0, 1, 2])}
    card |= dice.choice([{"armor": 2, "structure": 8, "hits": [6]}, {"hits": [], "ordered_home": True}])
    if "type" not in card:
        card["heat"] = dice.choice([0, 0, 0, 1, 2, 4])
    units = [mech(at=(x, y), **card)]
    for number in range(dice.randint(0, 5)):
        at = min(max(x + dice.randint(-6, 6) / 2, 1), WIDTH - 1), dice.randint(3, 2 * int(y) + 2) / 2
        if all(math.dist(at, unit["at"]) > 1 for unit in units):
            units.append(mech(f"B{number}", at, side=dice.choice(["Us", "Them"]), hits=[]))
    return terrain, units


def scenario_of(terrain, units):
    return table(terrain, *units, width=WIDTH, depth=DEPTH)


def mirrored(terrain, units):
    def flipped(area):
        if "rect" in area:
            x0, y0, x1, y1 = area["rect"]
            return area | {"rect": [WIDTH - x0, y0, WIDTH - x1, y1]}
        if "circle" in area:
            return area | {"circle": [WIDTH - area["circle"][0], *area["circle"][1:]]}
        return area | {"polygon": [[WIDTH - x, y] for x, y in area["polygon"]]}

    return [*map(flipped, terrain)], [unit | {"at": [WIDTH - unit["at"][0], unit["at"][1]]} for unit in units]


def printed_points(move):
    return [(float(x), float(y)) for x, y in re.findall(r"to (-?[\d.]+), (-?[\d.]+)", move.text)]


def after(scenario, end, toll=None):
    """Returns the next turn's position for a unit that holds fire, and takes no damage."""
    storey = isinstance(end, Beneath) if isinstance(end, Beneath | OnDeck) else None
    moved = scenario.units[0].changed(at=list(end), heat=toll.heat if toll else 0, under_bridge=storey)
    return scenario.changed(units=[moved, *scenario.units[1:]])


def route_at(scenario, pace):
    ruling = rule(scenario, ["A"])[0]
    return ruling.routes and ruling.routes[pace]


def printed_move_faults(scenario, move, pace):
    if not move.stands and round(move.cost, 1) == 0:
        yield f"a turn of 0 inches: {move.text}"
    *via, end = printed_points(move) or [move.end]
    for by in {tuple(via), ()}:
        verdict = Referee(scenario, "A", pace).verdict(end, by)
        if not verdict.legal:
            yield f"{move.text} from {move.path[0]} by {by} at {pace} pace is refused: {verdict.reasons}"


def printed_moves_arrive_on_time(scenario, dice):
    """Played by its printed figures, with or without the points to go by, each plan is legal and kept."""
    for pace, route in (rule(scenario, ["A"])[0].routes or {}).items():
        position = scenario
        for turns_left in range(route.turns if route and not route.fatal else 0, 0, -1):
            if not route or route.turns > turns_left:
                yield f"{pace} pace takes longer than promised from {position.units[0].at}"
                break
            move = route.moves[0]
            yield from printed_move_faults(position, move, pace)
            if route.turns == 1:
                break
            *via, end = printed_points(move) or [move.end]
            end = type(move.end)(end)
            position = after(
                position, end, route.toll and Referee(position, "A", pace).verdict(end, via).toll
            )
            route = route_at(position, pace)


def nearby(dice, at, within):
    offset = cmath.rect(within * dice.random() ** 0.7, dice.uniform(0, math.tau))
    step = dice.choice([0.1, 0.1, 0.5])
    x, y = (round(round(value / step) * step, 1) for value in (at[0] + offset.real, at[1] + offset.imag))
    return min(max(x, 0), WIDTH), min(max(y, 0), DEPTH)


def legal_moves_lose_no_turn(scenario, dice):
    """A safe move is too slow if it adds a turn, and is not if it saves one, whatever the pace asked for."""
    ruling = rule(scenario, ["A"])[0]
    for pace in ("ground", "sprint", "jump") if ruling.route else ():
        route, referee = ruling.routes[pace] or ruling.route, Referee(scenario, "A", pace)
        for end in [nearby(dice, route.moves[0].end, within) for within in (0.3, 0.6, 2, 8)]:
            verdict = referee.verdict(end)
            if (
                verdict.toll
                or verdict.withdrawn
                or {reason.code for reason in verdict.reasons} - {"too-slow"}
            ):
                continue
            left = route_at(after(scenario, verdict.move.end), route.pace)
            turns = 1 + left.turns if left else math.inf
            if turns > route.turns if verdict.legal else turns < route.turns:
                yield f"{end} at {pace} pace makes {turns} turns of {route.turns}: {verdict.headline}"


def stops_gain_nothing(scenario, dice):
    """A chain of legal moves gets nowhere that one long move could not, and pays for every climb."""
    fighter = scenario.units[0].changed(hits=[], ordered_home=False, heat=0)
    position = scenario = scenario.changed(units=[fighter, *scenario.units[1:]])
    first, paid, moves = Referee(scenario, "A", "ground"), 0, 0
    corners = [corner for area in scenario.table.terrain for corner in area.corners]
    if first.planner.price([first.start, first.start], "ground").obstacles or first.planner.starts_in_harm(
        first.start
    ):
        return
    for _ in range(14):
        here = position.units[0].at
        x, y = nearby(dice, here, 5)
        # Most tries stop on the line of some border, or a hair from it.
        corner, hair = (
            min(corners, key=lambda at: math.dist(at, (x, y))),
            dice.choice([0, 0, 0.004, -0.004, 0.2]),
        )
        end = dice.choice([(x, y), (corner[0] + hair, y), (x, corner[1] + hair)])
        verdict = Referee(position, "A", "ground").verdict(end)
        if verdict.legal and not verdict.toll and scenario.table.holds(end):
            position, paid, moves = (
                after(position, type(verdict.move.end)(end)),
                paid + verdict.move.cost,
                moves + 1,
            )
            whole = first.verdict(type(verdict.move.end)(end))
            readings = first.planner.readings(
                (first.start, type(verdict.move.end)(end)), "ground", first.speed
            )
            cheapest = min(whole.move.cost, *(priced.cost for _, priced in readings))
            if whole.toll or "blocked" in [reason.code for reason in whole.reasons]:
                yield f"{moves} moves get to {end}, which one cannot"
            # Each move's tape may be a quarter inch out, and the least climb costs 2 inches.
            elif cheapest > paid + min(0.25 * moves, 1):
                yield f"{moves} moves to {end} cost {paid}, and one costs {cheapest}"


def offers_are_legal_and_safe(scenario, dice):
    ruling, pace = rule(scenario, ["A"])[0], dice.choice(["ground", "ground", "sprint", "jump"])
    if resort := ruling.last_resort:
        yield from printed_move_faults(scenario, resort.moves[0], resort.pace)
    wanted = nearby(dice, scenario.units[0].at, 14)
    verdict = check(scenario, "A", wanted, pace=pace)
    if verdict.legal:
        return
    if not verdict.nearest:
        yield f"nothing is offered for {wanted} at {pace} pace"
        return
    yield from printed_move_faults(scenario, verdict.nearest, verdict.nearest_pace)
    route = ruling.routes and ruling.routes[verdict.nearest_pace]
    if route and not route.toll and check(scenario, "A", verdict.nearest.end, pace=verdict.nearest_pace).toll:
        yield f"{verdict.nearest.text} takes a toll"


def region(outlines):
    shape = shapely.Polygon()
    for ring in outlines:
        shape = shape.symmetric_difference(shapely.make_valid(shapely.Polygon(ring)))
    return shape


def shading_samples(scenario, dice, count):
    """Yields points, whether the shading and `check` agree on each, and its distance from an outline."""
    if dice.random() < 0.25:
        scenario = scenario.changed(
            units=[scenario.units[0].changed(hits=[], ordered_home=False), *scenario.units[1:]]
        )
    pace = dice.choice(
        ["ground", "sprint", "jump"] if scenario.units[0].condition.jump else ["ground", "sprint"]
    )
    ends, referee = legal_ends(scenario, "A", pace), Referee(scenario, "A", pace)
    shaded, harmful = region(ends.outlines), region(ends.harmful_outlines)
    rims = shapely.MultiLineString([*ends.outlines, *ends.harmful_outlines])
    around = [at for ring in ends.outlines for at in ring] or [referee.start]

    def grade(end):
        verdict = referee.verdict(end)
        return verdict.legal, bool(verdict.legal and verdict.toll)

    for number in range(count):
        (x, y), within = (
            (referee.start, referee.speed.first.reach + 0.5) if number % 2 else (dice.choice(around), 0.7)
        )
        offset = cmath.rect(within * dice.random() ** 0.5, dice.uniform(0, math.tau))
        end = round(x + offset.real, 2), round(y + offset.imag, 2)
        if scenario.table.holds(end) and end != referee.start:
            found, point = grade(end), shapely.Point(end)
            agree = found == (shaded.contains(point), harmful.contains(point))
            away = math.inf if rims.is_empty else rims.distance(point)
            # A wedge of legal ends tapers to a line, which no outline can show.
            if not agree and any(grade((end[0] + x, end[1] + y)) != found for x, y in HAIRS):
                away = 0
            yield f"{end} at {pace} pace, {referee.withdraws=}: {found}", agree, away


def shading_is_the_legal_ends(scenario, dice):
    """They differ only within 0.1 inches of an outline, or 0.05 of where the verdict changes."""
    for sample, agree, away in shading_samples(scenario, dice, 16):
        if not agree and away > 0.1:
            yield f"{away:.2f} inches from an outline, the shading is wrong at {sample}"


def mirror_faults(terrain, units):
    one, other = (rule(scenario_of(*way), ["A"])[0] for way in ((terrain, units), mirrored(terrain, units)))
    if (one.status, one.recommended) != (other.status, other.recommended):
        yield f"{one.headline} In the mirror: {other.headline}"
    for pace, route in (one.routes or {}).items():
        twin = other.routes[pace]
        figures = [(found.turns, found.cost) if found else (0, 0) for found in (route, twin)]
        if figures[0][0] != figures[1][0] or abs(figures[0][1] - figures[1][1]) > 0.01:
            yield f"{pace} pace takes {figures[0]}, and {figures[1]} in the mirror"


def on_a_scenario(promise):
    return lambda seed: promise(scenario_of(*random_position(seed)), random.Random(seed))


PROMISES = {
    "printed": on_a_scenario(printed_moves_arrive_on_time),
    "on time": on_a_scenario(legal_moves_lose_no_turn),
    "chains": on_a_scenario(stops_gain_nothing),
    "offers": on_a_scenario(offers_are_legal_and_safe),
    "shading": on_a_scenario(shading_is_the_legal_ends),
    "mirror": lambda seed: mirror_faults(*random_position(seed)),
}
