"""Positions made from seeds, as plain data."""

import random

from napoleonic import oracle

HEX_KINDS = ["water", "blocked", "chateau", "marsh", "forest", "village", "bridge-n", "bridge-se"]
HEXSIDE_KINDS = ["creek", "creek", "creek", "high-wall", "road", "path", "pike", "gate", "rail", "stream"]


def random_unit(dice, game, name, side, at):
    kind = dice.choice(["infantry"] * 5 + oracle.KINDS)
    unit = {"name": name, "side": side, "at": at, "kind": kind, "facing": dice.choice(oracle.facings(game))}
    if kind in ("infantry", "artillery"):
        unit["formation"] = dice.choice(
            ["line", "column", "square"] if kind == "infantry" else ["limbered", "unlimbered"]
        )
    if dice.random() < 0.4:
        unit["strength"] = dice.choice(
            [2, 7, 8, 14] if kind == "artillery" else [50, 300, 400, 500, 600, 900]
        )
    return unit | {"routed": dice.random() < 0.12}


def random_game(seed, *, edges=True, crowd=12):
    """A melee around its first unit, with every kind of unit, ground and option."""
    dice = random.Random(seed)
    size, first = dice.choice([4, 9, 9]) if edges else 15, dice.choice([0, 1])
    centre = (dice.choice([0, 1]) + size // 2, size // 2 + first)
    game = {
        "rules": dice.choice(["napoleonic", "napoleonic", "civil-war"]),
        "options": {
            "weak_zoc": dice.random() < 0.5,
            "weak_zoc_arcs": dice.choice([["rear"]] * 4 + [["rear", "flank", "front"], ["flank"]]),
            "square_zoc": dice.choice(["front", "all", "none"]),
            "friends_shelter_skirmishers": dice.random() < 0.3,
            "allies": [["Austria", "Russia"]],
        },
        "map": {"columns": size, "rows": size, "first": first, "terrain": {}, "hexsides": {}},
    }
    nearby = [at for at in oracle.within(centre, 2) + 2 * oracle.around(centre) if oracle.on_map(game, at)]
    for _ in range(dice.randrange(5)):
        game["map"]["terrain"].setdefault(dice.choice(HEX_KINDS), []).append(dice.choice(nearby))
    for at in dice.choices(oracle.around(centre)[:3], k=dice.randrange(4)):
        game["map"]["hexsides"].setdefault(dice.choice(HEXSIDE_KINDS), []).append(
            dice.choice([(centre, at), (at, centre)])
        )
    owners, units = {centre: ["Austria", "Russia"]}, [random_unit(dice, game, "U0", "Austria", centre)]
    for number in range(1, dice.randrange(1, crowd + 1)):
        at = dice.choice(nearby)
        sides = owners.setdefault(at, dice.choice([["France"]] * 4 + [["Austria", "Russia"], ["Sweden"]]))
        units.append(random_unit(dice, game, f"U{number}", dice.choice(sides), at))
    losers = dice.sample(units[1:], min(len(units) - 1, dice.randrange(4)))
    return game | {"units": units, "retreat": [unit["name"] for unit in [units[0], *losers]]}


def random_ground(dice, game, busy):
    """Scatters `busy` features of every kind over the map."""
    ground = game["map"]
    hexes = [(c, r) for c in range(1, ground["columns"] + 1) for r in range(1, ground["rows"] + 1)]
    kinds = [
        "water",
        "water",
        "forest",
        "orchard",
        "marsh",
        "building",
        "chateau",
        "village",
        "rough",
        "field",
    ]
    sides = [
        "road",
        "road",
        "pike",
        "path",
        "rail",
        "stream",
        "hedge",
        "gate",
        "wall",
        "fort",
        "creek",
        "high-wall",
    ]
    ground |= {"terrain": {}, "hexsides": {}, "levels": {}}
    for at in dice.sample(hexes, busy):
        ground["terrain"].setdefault(dice.choice([*kinds, *oracle.SPANS]), []).append(at)
    for at in dice.sample(hexes, busy):
        ground["levels"].setdefault(dice.choice([1, 2]), []).append(at)
    for at in dice.choices(hexes, k=3 * busy):
        ground["hexsides"].setdefault(dice.choice(sides), []).append((at, dice.choice(oracle.around(at))))
    return [at for at in hexes if oracle.can_enter(game, "infantry", at)]


def random_skirmish(seed):
    """A few French and Austrian units on a map so small that many can be cut off."""
    dice = random.Random(seed)
    game = {
        "rules": dice.choice(["napoleonic", "napoleonic", "civil-war"]),
        "options": {"weak_zoc": dice.random() < 0.3},
        "map": {"columns": dice.choice([3, 4]), "rows": dice.choice([3, 4])},
    }
    hexes = random_ground(dice, game, dice.randrange(4))
    dice.shuffle(hexes)
    held = dice.choice([1, 2, 2, 3])
    units = [
        random_unit(dice, game, f"A{n}", "Austria", hexes[n % held]) for n in range(held + dice.randrange(3))
    ]
    for number in range(dice.choice([2, 3, 3, 4])):
        unit = random_unit(dice, game, f"F{number}", "France", dice.choice(hexes[held:]))
        if dice.random() < 0.6:
            unit |= {"kind": "infantry", "formation": dice.choice(["line", "column"]), "routed": False}
            unit["strength"] = dice.choice([300, 600, 900, 1200])
        units.append(unit | {"disordered": dice.random() < 0.05})
    return game | {"units": [unit | {"points_left": dice.choice([0, 2, 3, 4, 5])} for unit in units]}
