"""Positions on hex maps for the tests, by hand and at random."""

import random

from rearguard.alphastrike import HexMap, Scenario
from rearguard.alphastrike.movement.battlefield import Battlefield

MOVES = ['2"', '4"', '5"', '8"', '8"j', '6"/4"j', '3"/8"j', '2"/2"j', '1"', '4"/10"j']
VEHICLES = ['2"t', '6"t', '8"w', '10"h', '6"v', '6"n', '8"g', '6"t/4"j']
SPECIALISTS = [
    {"move": '8"/2"s', "abilities": "UMU"},
    {"move": '4"/8"s', "abilities": "UMU", "heat": 2},
    {"move": '6"s', "type": "BA", "abilities": "UMU", "hits": [4]},
    {"move": '8"t', "type": "CV", "abilities": "AMP", "hits": [2, "weapon"]},
    {"move": '8"w', "type": "SV"},
]
KINDS = [
    "woods", "woods", "heavy-woods", "rough", "swamp", "water", "water", "deep-water", "lava", "fire",
    "magma-crust", "building", "impassable", "road", "road", "bridge", "bridge", "sand", "ultra-woods",
]  # fmt: skip


def planner_for(scenario, name=None):
    unit = scenario.unit(name) if name else scenario.units[0]
    return Battlefield(scenario).planner(unit, unit.condition)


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
    given = {at for listed in board["heights"].values() for at in listed}
    for at in board["terrain"].get("bridge", ()):
        if at not in given and rng.random() < 0.7:
            board["heights"].setdefault(rng.choice([1, 2, 2, 3]), []).append(at)
    # Lakes give a swimmer whole turns in water.
    if rng.random() < 0.2:
        board["terrain"].setdefault("water", []).extend(at for at in hexes if rng.random() < 0.7)
    return random_units(HexMap.read(board), rng, rng.randint(1, len(hexes) // 4))


def random_units(board, rng, count):
    hexes = [
        (board.first + column, board.first + row)
        for column in range(board.columns)
        for row in range(board.rows)
    ]
    units = []
    for number, at in enumerate(rng.sample(hexes, count)):
        card = rng.choice(
            [
                {"move": rng.choice(MOVES), "heat": rng.choice([0, 0, 0, 1, 2, 4])},
                {"move": rng.choice(MOVES), "hits": [2, "weapon"]},
                {"move": rng.choice(MOVES), "heat": 2, "abilities": "TSM"},
                {"move": rng.choice(VEHICLES), "type": "CV", "stunned": rng.random() < 0.2},
                {"move": rng.choice(['2"f', '6"j']), "type": "BA", "hits": [4]},
                rng.choice(SPECIALISTS),
            ]
        )
        units.append(crippled(f"Unit {number}", at, side="B" if rng.random() < 0.25 else "A", **card))
    return position(board, *units, home=rng.sample(["north", "east", "south", "west"], rng.choice([1, 1, 2])))
