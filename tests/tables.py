"""Seeded random tables, and a judge of routes over them that shares no code with the planner."""

import math
import random
from itertools import pairwise

import shapely

from rearguard.alphastrike import Area, Scenario

# For a 'Mech with no armor, straight from the rulebook's table.
RATES = {"clear": 1, "woods": 2, "rough": 2, "heavy-woods": 3, "swamp": 2}
CLOSED = ("lava", "impassable")


def mech(name="A", at=(24, 20), move="8", side="Us", **more):
    card = {"move": move, "armor": 1, "structure": 4, "damage": "1/1/1", "hits": [3]}
    return {"name": name, "side": side, "at": list(at), **card, **more}


def enemy(name, at, **more):
    return mech(name, at, side="Them", hits=[], **more)


def table(terrain, *units, width=48, depth=36, home="south", **more):
    return Scenario.read(
        {
            "table": {"width": width, "depth": depth, "terrain": list(terrain)},
            "sides": {"Us": {"home": home}, "Them": {"home": "north"}},
            "units": list(units),
            **more,
        }
    )


def random_area(dice, kinds, width, depth, on_grid=False, largest=4):
    def number(low, high):
        return dice.randint(math.ceil(low), int(high)) if on_grid else round(dice.uniform(low, high), 2)

    kind, x, y = dice.choice(kinds), number(0, width - 1), number(0, depth - 1)
    area = {"kind": "clear", "level": dice.choice([1, 1, 2, 3])} if kind == "hill" else {"kind": kind}
    shape = dice.random()
    if shape < (0.8 if on_grid else 0.35):
        return area | {"rect": [x, y, x + number(1, 2 * largest), y + number(1, 1.5 * largest)]}
    if shape < 0.65 or on_grid:
        return area | {"circle": [x, y, number(1, 0.8 * largest)]}
    corners = dice.randint(4, 9)
    rays = [
        (dice.uniform(1, largest), 2 * math.pi * (i + dice.random() * 0.6) / corners) for i in range(corners)
    ]
    return area | {
        "polygon": [[round(x + r * math.cos(a), 2), round(y + r * math.sin(a), 2)] for r, a in rays]
    }


def shape_of(area):
    if area.circle:
        return shapely.Point(area.circle[:2]).buffer(area.circle[2], quad_segs=64)
    return shapely.Polygon(area.corners)


def random_table(seed, kinds, pieces=14, width=30, depth=24, enemies=2, friends=0, **unit):
    """A 'Mech called A stands clear of everything, in the northern half."""
    dice = random.Random(seed)
    terrain = [random_area(dice, kinds, width, depth, on_grid=seed % 3 == 0) for _ in range(pieces)]
    # A clearing, so that there is always somewhere to stand.
    clearing = shapely.Point(width / 2, depth - 3).buffer(2.5)
    terrain = [area for area in terrain if not clearing.intersects(shape_of(Area.read(area))) or pieces < 40]
    areas = table(terrain, width=width, depth=depth).table.terrain
    taken = [shape_of(area) for area in areas if area.kind in CLOSED]
    places = []
    while len(places) < 1 + enemies + friends:
        at = (
            round(dice.uniform(1, width - 1), 2),
            round(dice.uniform(2 if places else depth / 2, depth - 1), 2),
        )
        if all(shape.distance(shapely.Point(at)) > 1.7 for shape in taken):
            places.append(at)
            taken.append(shapely.Point(at))
    others = [enemy(f"E{i}", at) for i, at in enumerate(places[1 : 1 + enemies])]
    others += [mech(f"F{i}", at, hits=[]) for i, at in enumerate(places[1 + enemies :])]
    return table(terrain, mech(at=places[0], **unit), *others, width=width, depth=depth)


def forbidden(scenario):
    """Where A's centre cannot be, to within a thousandth of an inch."""
    unit, top = scenario.unit("A"), shapely.box(0, 0, scenario.table.width, scenario.table.depth)
    shapes = [shape_of(area) for area in scenario.table.terrain if area.kind in CLOSED]
    shapes += [
        shapely.Point(u.at).buffer(u.base / 2, quad_segs=64) for u in scenario.units if u.side == "Them"
    ]
    solid = shapely.union_all([*shapes, top.buffer(5).difference(top)])
    return solid.buffer(1e-4).buffer(unit.base / 2 - 1e-3, quad_segs=64)


def assert_keeps_clear(scenario, moves):
    walls = forbidden(scenario)
    for before, move in pairwise([None, *moves]):
        assert math.dist(move.path[0], before.end if before else scenario.unit("A").at) < 1e-4
        walked = shapely.LineString(move.path) if move.mode != "jump" and len(move.path) > 1 else None
        assert not walls.intersects(walked or shapely.Point(move.end)), move
    assert abs(moves[-1].end[1] - scenario.unit("A").base / 2) < 0.011
