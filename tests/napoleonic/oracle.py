"""The rules again, the slow and literal way, on plain data and with no code from the product."""

import itertools
from fractions import Fraction

WAYS = ["N", "NE", "SE", "S", "SW", "NW"]
CORNERS = {
    "NE": ("N NE", "SE NW"),
    "E": ("NE SE", "S N"),
    "SE": ("SE S", "SW NE"),
    "SW": ("S SW", "NW SE"),
    "W": ("SW NW", "N S"),
    "NW": ("NW N", "NE SW"),
}
SIDES = {"N": "NW N NE", "NE": "N NE SE", "SE": "NE SE S", "S": "SE S SW", "SW": "S SW NW", "NW": "SW NW N"}
SPANS = {"bridge-n": "N S", "bridge-ne": "NE SW", "bridge-se": "SE NW"}
KINDS = ["infantry", "cavalry", "artillery", "skirmisher", "leader", "wagon"]


def around(at):
    c, r = at
    if c % 2 == 0:
        return [(c, r - 1), (c + 1, r), (c + 1, r + 1), (c, r + 1), (c - 1, r + 1), (c - 1, r)]
    return [(c, r - 1), (c + 1, r - 1), (c + 1, r), (c, r + 1), (c - 1, r), (c - 1, r - 1)]


def within(at, reach):
    found = {at}
    for _ in range(reach):
        found |= {near for one in found for near in around(one)}
    return sorted(found)


def facings(game):
    return list(SIDES if game["rules"] == "civil-war" else CORNERS)


def arc(game, unit, way):
    if unit["kind"] in ("skirmisher", "wagon"):
        return "any"
    if unit["kind"] == "leader" or unit.get("routed"):
        return "rear"
    front, flank = (SIDES[unit["facing"]], "") if game["rules"] == "civil-war" else CORNERS[unit["facing"]]
    return "front" if way in front.split() else "flank" if way in flank.split() else "rear"


def front(game, unit):
    return [at for way, at in zip(WAYS, around(unit["at"]), strict=True) if arc(game, unit, way) == "front"]


def zoc(game, unit):
    if unit.get("formation") == "limbered" or not front(game, unit):
        return []
    reach = game["options"].get("square_zoc", "front") if unit.get("formation") == "square" else "front"
    return {"front": front(game, unit), "all": around(unit["at"]), "none": []}[reach]


def hostile(game, a, b):
    sides = {a["side"], b["side"]}
    return len(sides) == 2 and not any(sides <= set(allies) for allies in game["options"].get("allies", []))


def on_map(game, at):
    first = game["map"].get("first", 1)
    return first <= at[0] < first + game["map"]["columns"] and first <= at[1] < first + game["map"]["rows"]


def can_enter(game, kind, at):
    here = terrain(game, at)
    barred = {"water", "blocked"} | {"cavalry": {"chateau"}, "artillery": {"marsh"}, "wagon": {"marsh"}}.get(
        kind, set()
    )
    return not (here - {"water"} if here & set(SPANS) else here) & barred


def terrain(game, at):
    return {name for name, hexes in game["map"].get("terrain", {}).items() if at in hexes}


def features(game, a, b):
    return {
        name for name, sides in game["map"].get("hexsides", {}).items() if (a, b) in sides or (b, a) in sides
    }


def can_cross(game, a, b):
    for end in (a, b):
        spans = " ".join(SPANS.get(kind, "") for kind in terrain(game, end)).split()
        if spans and WAYS[around(a).index(b)] not in spans:
            return False
    here = features(game, a, b)
    return not here & {"creek", "high-wall"} or bool(here & {"path", "road", "pike", "gate"})


def overfull(game, units):
    limit, horse, gun = (1000, 1, 50) if game["rules"] == "civil-war" else (1800, 3, Fraction(1800, 14))
    worth = {
        "infantry": (500, 1),
        "cavalry": (200, horse),
        "skirmisher": (100, 1),
        "artillery": (6, gun),
        "wagon": (0, 0),
    }
    units = [unit for unit in units if unit["kind"] != "leader"]
    men = sum(unit.get("strength", worth[unit["kind"]][0]) * worth[unit["kind"]][1] for unit in units)
    return len(units) > 8 or (men > limit and len(units) > 1)


def hexes(game, units, unit, losers=()):
    """For each direction: its hex, its arc, whether it is open, and {code: names}."""
    options, found = game["options"], []
    enemies = [other for other in units if hostile(game, unit, other)]
    for way, at in zip(WAYS, around(unit["at"]), strict=True):
        friends = [other for other in units if other["at"] == at and not hostile(game, unit, other)]
        closed, opened = {}, {}
        if not (can_enter(game, unit["kind"], at) and can_cross(game, unit["at"], at)):
            closed["terrain"] = set()
        if held := {enemy["name"] for enemy in enemies if enemy["at"] == at}:
            closed["enemy-unit"] = held
        if unit["kind"] != "leader" and overfull(game, [unit, *friends]):
            closed["overstacked"] = {friend["name"] for friend in friends if friend["kind"] != "leader"}
        if covering := {e["name"] for e in enemies if e["at"] in around(at) and at in zoc(game, e)}:
            hosts = {f["name"] for f in friends if f["kind"] not in ("leader", "wagon")} - set(losers)
            if hosts and (unit["kind"] != "skirmisher" or options.get("friends_shelter_skirmishers")):
                opened["friendly-unit"] = hosts
            if options.get("weak_zoc") and arc(game, unit, way) in options.get("weak_zoc_arcs", ["rear"]):
                opened["weak-zoc"] = set()
            if not opened:
                closed["enemy-zoc"] = covering
        if not on_map(game, at):
            closed = {"off-map": set()}
        found.append((at, arc(game, unit, way), not closed, closed or opened))
    return found


def rooted(unit):
    return unit["kind"] == "wagon" or (unit["kind"] == "artillery" and unit.get("formation") != "limbered")


def rule(game):
    """For each loser: where it goes, and its six hexes."""
    units, rulings = [dict(unit) for unit in game["units"]], []
    for name in game["retreat"]:
        unit = next(unit for unit in units if unit["name"] == name)
        enemies = [other for other in units if hostile(game, unit, other)]
        six = hexes(game, units, unit, game["retreat"])
        ranked = [
            (
                ["any", "rear", "flank", "front"].index(side),
                any(at in zoc(game, enemy) for enemy in enemies),
                sum(enemy["at"] in around(at) for enemy in enemies),
                turn,
                at,
            )
            for turn, (at, side, is_open, _) in enumerate(six)
            if is_open and not rooted(unit)
        ]
        if ranked:
            unit["at"] = min(ranked)[-1]
        else:
            units.remove(unit)
        rulings.append((min(ranked)[-1] if ranked else None, six))
    return rulings


def may_attack(game, units, unit, at):
    """Whether it may attack that hex from where it stands."""
    stack = [other for other in units if other["at"] == at]
    return (
        unit["kind"] in ("infantry", "cavalry")
        and not any(unit.get(state) for state in ("routed", "fixed", "disordered", "attacked"))
        and unit.get("formation") != "square"
        and at in front(game, unit)
        and hostile(game, unit, stack[0])
        and can_enter(game, unit["kind"], at)
        and can_cross(game, unit["at"], at)
        and (unit["kind"] == "cavalry" or all(other["kind"] != "cavalry" for other in stack))
    )


def ends(game, units, at):
    """Where each unit of a hex goes when the hex loses."""
    names = [unit["name"] for unit in units if unit["at"] == at]
    return {
        name: to for name, (to, _) in zip(names, rule(game | {"units": units, "retreat": names}), strict=True)
    }


def is_sealed(game, units, defender):
    attacked = any(may_attack(game, units, unit, defender["at"]) for unit in units)
    return attacked and ends(game, units, defender["at"])[defender["name"]] is None


def undone(game, units, defender):
    """For each unit of the stack its open hexes, and the melee if nobody can make it."""
    stack = [unit for unit in units if unit["at"] == defender["at"] and not rooted(unit)]
    names = [unit["name"] for unit in units if unit["at"] == defender["at"]]
    left = {(u["name"], at) for u in stack for at, _, is_open, _ in hexes(game, units, u, names) if is_open}
    attacked = any(may_attack(game, units, unit, defender["at"]) for unit in units)
    return frozenset(left if attacked else left | {"melee"})


def fewest_new(game, defender):
    """Tries a unit in every hex and facing nearby, then every combination of those that close the most."""
    units, trials = game["units"], {}
    for at in within(defender["at"], 2):
        defended = any(unit["at"] == at and not hostile(game, unit, defender) for unit in units)
        if on_map(game, at) and can_enter(game, "infantry", at) and not defended:
            for facing in facings(game):
                new = {"name": "new", "side": "new", "kind": "infantry", "at": at, "facing": facing}
                if may_attack(game, units, new | {"kind": "cavalry"}, defender["at"]):
                    new["kind"] = "cavalry"
                trials[undone(game, [*units, new], defender)] = new
    if not is_sealed(game, [*units, *trials.values()], defender):
        return None
    best = [trials[trial] for trial in trials if not any(other < trial for other in trials)]
    for count in range(8):
        if any(
            is_sealed(game, [*units, *chosen], defender) for chosen in itertools.combinations(best, count)
        ):
            return count
    raise AssertionError("Seven units are always enough")


def fewest_moved(game, defender, names, reach):
    """Tries every hex and facing of every named unit together."""
    choices = []
    for unit in (unit for unit in game["units"] if unit["name"] in names):
        spots = [
            at
            for at in within(unit["at"], reach)
            if on_map(game, at) and can_enter(game, unit["kind"], at)
            if not any(other["at"] == at and hostile(game, unit, other) for other in game["units"])
        ]
        moves = [
            unit | {"at": at, "facing": facing} for at in {unit["at"], *spots} for facing in facings(game)
        ]
        choices.append([(0, unit), *((1, move) for move in moves)])
    others = [unit for unit in game["units"] if unit["name"] not in names]
    counts = [
        sum(moved for moved, _ in plan)
        for plan in itertools.product(*choices)
        if is_sealed(game, [*others, *(unit for _, unit in plan)], defender)
    ]
    return min(counts, default=None)
