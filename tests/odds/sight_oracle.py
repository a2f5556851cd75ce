"""Sight by brute force: it walks along the line in tiny steps, and shares no code with the product."""

import math

DENSITY = {"woods": 1, "heavy-woods": 1.5, "jungle": 1.5}
HEIGHT = {"mech": 2, "tank": 1, "vtol": 4}
CARDS = {
    "mech": {"type": "BM", "move": '8"'},
    "tank": {"type": "CV", "move": '8"h'},
    "vtol": {"type": "CV", "move": '8"v'},
}


def spot(level=0, kinds=(), height=0):
    depth = 2 if "deep-water" in kinds else 1 if "water" in kinds else 0
    density = max([DENSITY.get(kind, 0) for kind in kinds], default=0)
    return {"level": level, "depth": depth, "density": density, "built": height if "building" in kinds else 0}


def verdict(attacker, start, target, end, samples):
    """Each sample is (spot, inches, near the attacker, near the target, what of it can block)."""
    feet = [
        at["level"] - (at["depth"] if who == "mech" else 0) for who, at in ((attacker, start), (target, end))
    ]
    mine, theirs = feet[0] + HEIGHT[attacker], feet[1] + HEIGHT[target]
    if mine <= start["level"] or theirs <= end["level"]:
        return 4
    woods, partial = 0, target == "mech" and end["depth"] == 1
    for at, inches, near_me, near_them, solid in samples:

        def intervenes(height, near_me=near_me, near_them=near_them):
            both = height >= mine and height >= theirs
            return both or (near_me and height >= mine) or (near_them and height >= theirs)

        if solid:
            top = at["level"] + at["built"] if at["built"] and solid == "all" else at["level"] - at["depth"]
            if intervenes(top):
                return 4
            partial |= target == "mech" and near_them and top == feet[1] + 1 and mine <= theirs
        if at["density"] and intervenes(at["level"] + 2):
            woods += inches * at["density"]
    if woods >= 5.999:
        return 4
    return bool(woods or (end["density"] and target != "vtol")) + 2 * partial


def centre(column, row):
    return column * math.sqrt(3) / 2, row + (0 if column % 2 else 0.5)


def hex_under(x, y):
    column, row = round(x / (math.sqrt(3) / 2)), round(y)
    near = [(column + east, row + south) for east in (-1, 0, 1) for south in (-1, 0, 1)]
    return min(near, key=lambda at: math.dist(centre(*at), (x, y)))


def on_hexes(spots, attacker, start, target, end):
    (x0, y0), (x1, y1) = centre(*start), centre(*end)
    length = math.dist((x0, y0), (x1, y1))
    steps, worst = int(length * 40) + 1, 0
    for aside in (1e-7, -1e-7):
        dx, dy = (y0 - y1) * aside, (x1 - x0) * aside
        shares = ((step + 0.37) / steps for step in range(steps))
        crossed = {hex_under(x0 + dx + (x1 - x0) * share, y0 + dy + (y1 - y0) * share) for share in shares}
        samples = [
            (
                spots[at],
                2,
                math.dist(centre(*at), (x0, y0)) < 1.1,
                math.dist(centre(*at), (x1, y1)) < 1.1,
                "all" if at != end else None,
            )
            for at in crossed - {start}
            if at in spots
        ]
        worst = max(worst, verdict(attacker, spots[start], target, spots[end], samples))
    return worst


def under(areas, x, y):
    """The areas do not overlap, except that woods may grow on a hill."""
    level, kinds, height = 0, [], 0
    for area in areas:
        if "rect" in area:
            x0, y0, x1, y1 = area["rect"]
            inside = x0 < x < x1 and y0 < y < y1
        else:
            inside = math.dist(area["circle"][:2], (x, y)) < area["circle"][2]
        if inside:
            kinds.append(area["kind"])
            level, height = area.get("level", level), area.get("height", height)
    return spot(level, kinds, height)


def on_table(areas, attacker, start, target, end, step=0.01):
    length = math.dist(start, end)
    steps = int(length / step) + 1
    along = [(index + 0.5) * length / steps for index in range(steps)]
    spots = [
        under(areas, *(a + (b - a) * inches / length for a, b in zip(start, end, strict=True)))
        for inches in along
    ]
    outdoors = [index for index, at in enumerate(spots) if not at["built"]] or [steps]
    samples = [
        (
            at,
            length / steps,
            inches <= 2,
            length - inches <= 2,
            "all" if outdoors[0] <= index <= outdoors[-1] else "ground",
        )
        for index, (at, inches) in enumerate(zip(spots, along, strict=True))
    ]
    return verdict(attacker, under(areas, *start), target, under(areas, *end), samples)
