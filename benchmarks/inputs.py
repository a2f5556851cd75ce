"""Invented positions and files of any size. Each comes from a seed, so every run times the same input."""

import csv
import io
import json
import math
from itertools import product
from random import Random

from openpyxl import Workbook

SIDES = {"South": {"home": "south"}, "North": {"home": "north"}}
KINDS = ("woods", "woods", "rough", "water", "heavy-woods", "lava", "rubble", "impassable")
RANGES = ("Short", "Medium", "Long")


def roster(count, seed=0):
    """'Mechs of two sides. Every fourth is crippled, and those are all of the South."""
    dice, units = Random(seed), []
    for index in range(count):
        armor, structure = dice.randint(2, 10), dice.randint(2, 8)
        hits = [armor + structure - 1] if index % 4 == 0 else [dice.randint(1, armor)]
        units.append(
            {
                "name": f"Unit {index}",
                "side": "North" if index % 2 else "South",
                "size": dice.randint(1, 4),
                "pv": dice.randint(15, 60),
                "move": dice.choice(('8"j', '10"/6"j', '12"j', '14"/10"j')),
                "armor": armor,
                "structure": structure,
                "damage": "/".join(str(dice.randint(1, most)) for most in (5, 4, 2)),
                "abilities": ", ".join(dice.sample(("CASE", "IF1", "MEL", "ECM", "REAR1/1/-", "RCN"), 2)),
                "hits": hits,
            }
        )
    return {"rules": "alpha-strike", "sides": SIDES, "units": units}


def _placed(count, places, crippled):
    units = roster(count)["units"]
    for unit, at in zip(units, places, strict=True):
        unit["at"] = list(at)
        if crippled:
            unit["hits"] = [unit["armor"] + unit["structure"] - 1]
    return {"rules": "alpha-strike", "sides": SIDES, "units": units}


def table(width, depth, pieces, count, crippled=False):
    """Each piece of terrain and each unit has a square of its own."""
    dice, terrain = Random(1), []
    squares = list(product(range(3, width, 6), range(3, depth, 6)))
    dice.shuffle(squares)
    for index, (x, y) in enumerate(squares[:pieces]):
        size = round(dice.uniform(1.2, 2.8), 1)
        turns = [math.tau * (corner + dice.random() / 2) / 6 for corner in range(6)]
        shape = (
            {"circle": [x, y, size]},
            {"rect": [x - size, y - 2, x + size, y + 2]},
            {
                "polygon": [
                    [round(x + size * math.cos(a), 2), round(y + size * math.sin(a), 2)] for a in turns
                ]
            },
        )[index % 3]
        terrain.append({"kind": dice.choice(KINDS), **shape})
    places = sorted(squares[pieces : pieces + count], key=lambda at: -at[1])
    return _placed(count, places, crippled) | {"table": {"width": width, "depth": depth, "terrain": terrain}}


def _hexes(columns, rows, kinds, seed):
    """A map with a quarter of its hexes in `kinds` and a tenth on a hill, and its clear hexes."""
    dice, hexes = Random(seed), [[*at] for at in product(range(1, columns + 1), range(1, rows + 1))]
    dice.shuffle(hexes)
    covered, terrain = len(hexes) // 4, {}
    for at in hexes[:covered]:
        terrain.setdefault(dice.choice(kinds), []).append(at)
    levels = {"1": hexes[-len(hexes) // 10 :]}
    return {"columns": columns, "rows": rows, "terrain": terrain, "levels": levels}, hexes[covered:]


def hex_map(columns, rows, count, crippled=False):
    ground, clear = _hexes(columns, rows, KINDS, 2)
    places = sorted([at for at in clear if 1 < at[1] < rows][:count], key=lambda at: at[1])
    return _placed(count, places, crippled) | {"map": ground}


def chase(inches, pursuers, **card):
    """Unit 0 is `inches` from home on an open table, with `pursuers` 8 inches behind it.

    It is crippled with its armor whole and their fire is light: the slow case, with the most rolls.
    """
    position = roster(2 * pursuers)
    disarmed = {"move": '10"j', "armor": 10, "structure": 8, "damage": "4/1/0", "hits": ["weapon"] * 2}
    fleeing = position["units"][0] | disarmed | {"at": [36, inches], "abilities": ""} | card
    chasing = [
        unit | {"at": [20 + n * 1.5 % 42, inches + 8], "damage": "1/1/1"}
        for n, unit in enumerate(position["units"][1::2])
    ]
    return position | {"table": {"width": 72, "depth": inches + 10}, "units": [fleeing, *chasing]}


def armies(columns, rows, count):
    """Two Napoleonic armies that meet in the middle of the map. Unit 0, at their front, has lost a melee."""
    dice = Random(3)
    ground, clear = _hexes(columns, rows, ("forest", "forest", "orchard", "village", "rough", "water"), 3)
    middle = columns / 2 + 0.25
    places = sorted(clear, key=lambda at: abs(at[0] - middle) * dice.uniform(1, 9))[:count]
    units = [
        {
            "name": f"Unit {index}",
            "side": "French" if at[0] < middle else "British",
            "at": at,
            "facing": dice.choice(("NE", "E", "SE") if at[0] < middle else ("NW", "W", "SW")),
            "kind": "cavalry" if index % 5 == 4 else "infantry",
            "strength": dice.randint(200, 700),
        }
        for index, at in enumerate(places)
    ]
    return {"rules": "napoleonic", "map": ground, "units": units, "retreat": ["Unit 0"]}


def _rows(count):
    units = [unit | {"hits": unit["hits"][0]} for unit in roster(count)["units"]]
    return [list(units[0]), *(list(unit.values()) for unit in units)]


def csv_roster(count):
    csv.writer(text := io.StringIO()).writerows(_rows(count))
    return {"roster.csv": text.getvalue().encode()}


def workbook(count):
    book = Workbook()
    for row in _rows(count):
        book.active.append(row)
    book.save(data := io.BytesIO())
    return {"roster.xlsx": data.getvalue()}


def unit_list(count):
    """Records as wide as the Master Unit List's, which has many keys that are not on the card."""
    records = [
        {f"Detail{index}": None if index % 2 else "Not on the card" for index in range(24)}
        | {"Name": unit["name"], "Type": {"Id": 18, "Name": "BattleMech"}, "BFType": "BM"}
        | {f"BF{key.title()}": unit[key] for key in ("size", "move", "armor", "structure", "abilities")}
        | {f"BFDamage{at}": int(value) for at, value in zip(RANGES, unit["damage"].split("/"), strict=True)}
        | {f"BFDamage{at}Min": False for at in RANGES}
        | {"BFDamageExtreme": 0, "BFPointValue": unit["pv"]}
        for unit in roster(count)["units"]
    ]
    return {"units.json": json.dumps({"Units": records}).encode()}


def jeff_group(count):
    members = [
        {key: unit[key] for key in ("name", "size", "armor", "structure")}
        | {"type": "BM", "basePoints": unit["pv"], "abilities": unit["abilities"].split(", ")}
        | {"move": [{"move": 10, "type": ""}], "currentArmor": [True] * min(unit["hits"][0], unit["armor"])}
        | {"damage": dict(zip(map(str.lower, RANGES), map(int, unit["damage"].split("/")), strict=True))}
        for unit in roster(count)["units"]
    ]
    return {"group.json": json.dumps({"name": "Group", "members": members}).encode()}


def board(columns, rows):
    dice, kinds = Random(4), ("", "", "", "", "woods:1;foliage_elev:2", "water:1", "rough:1", "pavement:1")
    lines = [
        f'hex {column:02}{row:02} {dice.choice((0, 0, 0, 1))} "{dice.choice(kinds)}" ""'
        for row, column in product(range(1, rows + 1), range(1, columns + 1))
    ]
    return {"field.board": "\n".join([f"size {columns} {rows}", *lines, "end\n"]).encode()}


def tiller(columns, rows, count):
    """`armies`, as a scenario with its map and order of battle."""
    dice, position = Random(5), armies(columns, rows, count)
    marks = {tuple(at): kind[0] for kind, hexes in position["map"]["terrain"].items() for at in hexes}
    terrain = ["".join(marks.get((x + 1, y + 1), " ") for x in range(columns)) for y in range(rows)]
    levels = ["".join(dice.choices("01234", k=columns)) for _ in range(rows)]
    # A road runs down every fourth column: its mark is the north and south sides of a hex.
    roads = [(")   " * columns)[:columns]] * rows
    ground = ["2", f"{columns} {rows}", "0 30 0 1 1", *terrain, *levels, "0", "1", *roads, *"0" * 10]
    oob, records = ["2"], []
    for number, (side, facing) in enumerate((("French", 2), ("British", 16)), 1):
        units = [unit for unit in position["units"] if unit["side"] == side]
        oob += [f"{side} A Army", "Begin", *(f"U 500 5 I M 1 1 {unit['name']}" for unit in units), "End"]
        for index, unit in enumerate(units, 1):
            x, y = unit["at"]
            records.append(f"1 {number}.{index} {facing} 1 {unit['strength']} 0 0 0 {x - 1} {y - 1}")
    scenario = ["11", "A battle", *"0" * 4, "field.map", "armies.oob", *"0" * 5, *records, "0"]
    files = {"battle.scn": scenario, "field.map": ground, "armies.oob": oob}
    return {name: "\n".join([*lines, ""]).encode() for name, lines in files.items()}


def events(count):
    """For a roster of 24: changes of heat, with an End Phase now and then and a little damage."""
    dice = Random(6)
    for number in range(count):
        if number % 25 == 24:
            yield {"kind": "end-turn", "overrule": True}
        elif number < 24 and number % 4:
            yield {"kind": "damage", "unit": f"Unit {number}", "points": 1}
        else:
            yield {"kind": "heat", "unit": f"Unit {dice.randrange(24)}", "level": dice.randrange(3)}
