"""Movement, odds and planning again, by brute force, on plain data and with no code from the product."""

import itertools
from fractions import Fraction

from napoleonic import oracle

# Line, column, cavalry, limbered guns and wagon, with the Civil War's figure after a slash.
TABLE = {
    "allowance": "10/12 10/12 14/24 10/12 10",
    "turn": "2 2 3 2 0",
    "about": "1/2 1/2 3/2 4/2 0",
    "clear": "3/2 2 2 2 3/2",
    "forest": "5 5/4 6 8 8",
    "orchard": "3 3 4 6 6",
    "marsh": "4 4 8 - -",
    "building": "2 2 2 2 3",
    "chateau": "2 2 - 2 3",
    "village": "4 2/1 4/2 4/2 4/2",
    "rough": "3/4 3/4 3/6 4/- 4/-",
    "field": "3/2 3/2 3 3/2 5/2",
    **dict.fromkeys(oracle.SPANS, "1 1 1 1 1"),
    **dict.fromkeys(("road", "pike"), "- 1 1 1 1"),
    **dict.fromkeys(("path", "rail"), "- 2 2 2 2"),
    **dict.fromkeys(("stream", "hedge", "gate"), "1 1 2 2 2"),
    "wall": "2/1 2/1 4/2 6 6",
    **dict.fromkeys(("embankment", "fort"), "2 2 4/3 6 6"),
    **dict.fromkeys(("creek", "high-wall"), "0 0 0 0 0"),
    "climb": "1 1 1/2 2 2",
    "rear": "1/0 1/0 1/0 1/0 0",
}
ROADS = {"road", "pike", "path", "rail"}
NEVER = 1_000


def figure(game, unit, row):
    column = {"skirmisher": 1, "cavalry": 2, "leader": 2, "artillery": 3, "wagon": 4}.get(
        unit["kind"], int(unit.get("formation") == "column")
    )
    cell = TABLE[row].split()[column].split("/")[-1 if game["rules"] == "civil-war" else 0]
    return NEVER if cell == "-" else int(cell)


def level(game, at):
    return next((height for height, hexes in game["map"].get("levels", {}).items() if at in hexes), 0)


def points(game, unit):
    unlimbered = unit["kind"] == "artillery" and unit.get("formation") != "limbered"
    if unlimbered or unit.get("formation") == "square" or unit.get("routed") or unit.get("fixed"):
        return -1
    share = Fraction(1, 2) if game["rules"] == "civil-war" else Fraction(2, 3)
    return unit.get(
        "points_left", int(figure(game, unit, "allowance") * (share if unit.get("disordered") else 1))
    )


def start(game, unit):
    return unit["at"], unit["facing"] if oracle.front(game, unit) else None


def step_cost(game, unit, before, after, has_moved):
    """The cost of one step or turn, or NEVER."""
    (a, was), (b, now), facings = before, after, oracle.facings(game)
    if a == b:
        turned = (facings.index(now) - facings.index(was)) % 6 if was else 0
        return {
            1: figure(game, unit, "turn"),
            5: figure(game, unit, "turn"),
            3: figure(game, unit, "about"),
        }.get(turned, NEVER)
    enemies = [other for other in game["units"] if oracle.hostile(game, unit, other)]
    zoc = {at for enemy in enemies for at in oracle.zoc(game, enemy)}
    if b not in oracle.around(a) or not oracle.on_map(game, b) or any(enemy["at"] == b for enemy in enemies):
        return NEVER
    if not (oracle.can_enter(game, unit["kind"], b) and oracle.can_cross(game, a, b)):
        return NEVER
    if a in zoc and (has_moved or (b in zoc and not game["options"].get("weak_zoc"))):
        return NEVER
    way, sides, costs = oracle.WAYS[oracle.around(a).index(b)], oracle.features(game, a, b), [NEVER]
    arc = oracle.arc(game, unit | {"facing": now}, way) if now else "front"
    if arc == "front":
        costs += [figure(game, unit, road) for road in sides & ROADS]
    if was == now and arc != "flank":
        ground = max(figure(game, unit, kind) for kind in oracle.terrain(game, b) - {"water"} or {"clear"})
        extra = sum(figure(game, unit, side) for side in sides - ROADS)
        costs.append(ground + extra + (figure(game, unit, "rear") if arc == "rear" else 0))
    return min(costs) + max(level(game, b) - level(game, a), 0) * figure(game, unit, "climb")


def reach(game, unit):
    """The least cost of each hex and facing, by relaxing every step until nothing changes."""
    home = start(game, unit)
    best, waiting = {(home, False): 0}, [(home, False)]
    while waiting:
        place, has_moved = state = waiting.pop(0)
        for at in (place[0], *oracle.around(place[0])):
            for facing in oracle.facings(game) if home[1] else [None]:
                cost = best[state] + step_cost(game, unit, place, (at, facing), has_moved)
                onward = (at, facing), has_moved or at != place[0]
                if cost <= points(game, unit) and cost < best.get(onward, NEVER):
                    best[onward] = cost
                    waiting.append(onward)
    return {place: min(best.get((place, moved), NEVER) for moved in (False, True)) for place, _ in best}


def check_move(game, move):
    """Replays a move step by step, and returns the unit as it ends."""
    unit = next(unit for unit in game["units"] if unit["name"] == move.unit)
    steps, cost, has_moved = [tuple(step) for step in move.steps], 0, False
    assert steps[0] == start(game, unit)
    for before, after in itertools.pairwise(steps):
        cost += step_cost(game, unit, before, after, has_moved)
        has_moved |= before[0] != after[0]
    assert cost == move.cost <= max(points(game, unit), 0)
    return placed(unit, steps[-1])


def placed(unit, place):
    return unit | {"at": place[0], "facing": place[1] or unit.get("facing")}


def within_limits(game, units):
    """Whether every hex that a unit has moved into is within the stacking limits."""
    pairs = zip(game["units"], units, strict=True)
    entered = {new["at"] for old, new in pairs if old["at"] != new["at"] and new["kind"] != "leader"}
    return not any(oracle.overfull(game, [unit for unit in units if unit["at"] == at]) for at in entered)


def strength(unit):
    usual = {"infantry": 500, "cavalry": 200, "skirmisher": 100, "artillery": 6}
    return unit.get("strength", usual[unit["kind"]]) if unit["kind"] in usual else 0


def value(units):
    return sum(strength(unit) * (50 if unit["kind"] == "artillery" else 1) for unit in units)


def chance(game, units, attackers, at):
    """The area of the rectangle of the two draws in which the defender loses more, by clipping it."""
    stack = [unit for unit in units if unit["at"] == at]
    leaders = {unit["at"] for unit in units if unit["kind"] == "leader"}
    faced = {near for unit in stack for near in oracle.front(game, unit)}
    percent = 100 + 40 * any(unit["at"] not in faced for unit in attackers)
    percent += 20 * any(unit["at"] in leaders for unit in attackers)
    percent -= 10 * max(level(game, at) - min(level(game, unit["at"]) for unit in attackers), 0)
    attack = sum(map(strength, attackers)) * max(percent, 0) / 100
    defence = sum(
        strength(u) * (8 if u["kind"] == "artillery" else 1) / (4 if u.get("routed") else 1) for u in stack
    )
    defence *= 1.2 if at in leaders else 1
    corners, kept = [(20, 40), (100, 40), (100, 160), (20, 160)], []
    for (x0, y0), (x1, y1) in itertools.pairwise([*corners, corners[0]]):
        lead0, lead1 = x0 * attack - y0 * defence, x1 * attack - y1 * defence
        if lead0 > 0:
            kept.append((x0, y0))
        if (lead0 > 0) != (lead1 > 0):
            part = lead0 / (lead0 - lead1)
            kept.append((x0 + part * (x1 - x0), y0 + part * (y1 - y0)))
    return (
        abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in itertools.pairwise(kept + kept[:1]))) / 2 / 9600
    )


def sure_captures(game, units, melees):
    """For each (hex, attackers) in order, who is captured in every run of results. None if one is illegal."""
    worlds, sure = [units], []
    for at, attackers in melees:
        names, onward = {unit["name"] for unit in units if unit["at"] == at}, []
        for world in worlds:
            if not all(oracle.may_attack(game, world, unit, at) for unit in attackers):
                return None
            ends = oracle.ends(game, world, at)
            names &= {name for name, to in ends.items() if to is None}
            onward.append(
                [u | {"at": ends.get(u["name"], u["at"])} for u in world if ends.get(u["name"], True)]
            )
        sure.append(names)
        worlds += onward
    return sure


def positions(game, side):
    """Every position that the side's moves can lead to."""
    choices = [
        [placed(unit, place) for place in reach(game, unit)] if unit["side"] == side else [unit]
        for unit in game["units"]
    ]
    return (list(units) for units in itertools.product(*choices) if within_limits(game, units))


def attacks(game, units, side):
    """For each hex where something can be captured: who is, and each group of attackers with its chance."""
    found = {}
    for at in {unit["at"] for unit in units if unit["side"] != side}:
        able = [unit for unit in units if unit["side"] == side and oracle.may_attack(game, units, unit, at)]
        if able and (names := {name for name, to in oracle.ends(game, units, at).items() if to is None}):
            groups = [group for size in range(len(able)) for group in itertools.combinations(able, size + 1)]
            found[at] = (
                names,
                [(g, chance(game, units, g, at)) for g in groups if not oracle.overfull(game, g)],
            )
    return found


def best_worth(game, side):
    best, by_name = 0, {unit["name"]: unit for unit in game["units"]}
    for units in positions(game, side):
        found = attacks(game, units, side)
        for order in (
            order for size in range(len(found)) for order in itertools.permutations(found, size + 1)
        ):
            for picks in itertools.product(*(found[at][1] for at in order)):
                names = [unit["name"] for group, _ in picks for unit in group]
                most = sum(
                    won * value(map(by_name.get, found[at][0]))
                    for at, (_, won) in zip(order, picks, strict=True)
                )
                if len(names) > len(set(names)) or most <= best + 1e-9:
                    continue
                melees = [(at, group) for at, (group, _) in zip(order, picks, strict=True)]
                if sure := sure_captures(game, units, melees):
                    worths = (
                        won * value(map(by_name.get, held))
                        for held, (_, won) in zip(sure, picks, strict=True)
                    )
                    best = max(best, sum(worths))
    return best


def capturable(game, side):
    """The worth of the side's best attack on each hex that it can win, and all who can be captured."""
    best, names, by_name = {}, set(), {unit["name"]: unit for unit in game["units"]}
    for units in positions(game, side):
        for at, (captured, groups) in attacks(game, units, side).items():
            names |= captured
            if (won := max(won for _, won in groups)) > 1e-12:
                best[at] = max(best.get(at, 0), won * value(map(by_name.get, captured)))
    return best, names


def check_attacks(game, attacks):
    """Checks that the moves and melees are legal, and that every chance and capture is as stated."""
    moves = [move for attack in attacks for move in attack.moves]
    used = [name for attack in attacks for name in {*attack.attackers, *(move.unit for move in attack.moves)}]
    assert len(used) == len(set(used))
    assert len(moves) == len({move.unit for move in moves})
    by_name = {unit["name"]: unit for unit in game["units"]} | {
        move.unit: check_move(game, move) for move in moves
    }
    units = list(by_name.values())
    assert within_limits(game, units)
    melees = [(attack.at, [by_name[name] for name in attack.attackers]) for attack in attacks]
    for attack, (at, attackers), sure in zip(
        attacks, melees, sure_captures(game, units, melees), strict=True
    ):
        assert not oracle.overfull(game, attackers)
        assert abs(attack.chance - chance(game, units, attackers, at)) < 1e-9
        assert set() < set(attack.captures) == sure
        assert abs(attack.worth - attack.chance * value(map(by_name.get, sure))) < 1e-6
