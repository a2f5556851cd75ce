"""Every kind of unit crosses a belt of every kind of terrain, on a table and on a hex map.

The expected figures are typed out from the rules, and share nothing with the product's own table.
"""

import pytest

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.movement.battlefield import Battlefield
from rearguard.alphastrike.movement.planner import Speed
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.ruling import total_cost

KINDS = [
    "paved", "road", "rough", "rubble", "woods", "heavy-woods", "jungle", "swamp", "mud", "deep-snow", "ice",
    "sand", "water", "deep-water", "magma-crust", "lava", "fire", "building", "impassable",
]  # fmt: skip

# The extra per inch; `x` where it is prohibited, and `!` before a damaging one.
TABLE = """
unit              pav roa rou rub woo hvy jun swa mud sno ice san wat dee cru lav fir bui imp
BM:_              0   0   1   1   1   2   2   1   1   1   1   0   1   3   !0  !1  !0  !2  x
BM:qw             0   0   1   1   1   2   2   1   1   1   1   0   1   3   !0  !1  !0  !2  x
CV:qt             0   0   1   1   1   2   2   1   1   1   1   0   1   3   !0  !1  !0  !2  x
PM:g              0   0   1   1   1   2   2   1   1   1   1   0   1   3   !0  !1  !0  !2  x
BM:_:FR           0   0   1   1   1   2   2   1   1   1   1   0   1   3   !0  !1  0   !2  x
IM:_              0   0   1   1   1   2   2   1   1   1   1   0   1   x   !0  !1  !0  !2  x
IM:_:SEAL         0   0   1   1   1   2   2   1   1   1   1   0   1   3   !0  !1  !0  !2  x
CV:t              0   0   1   1   1   x   x   2   1   1   1   0   x   x   !0  x   !0  !2  x
CI:t              0   0   1   1   1   x   x   2   1   1   1   0   x   x   !0  x   !0  !2  x
CV:t:AMP          0   0   1   1   1   x   x   2   1   1   1   0   3   3   !0  x   !0  !2  x
CV:w              0   0   x   1   x   x   x   2   1   x   1   1   x   x   x   x   !0  !2  x
SV:w:DUN,SEAL,ORO 0   0   x   1   x   x   x   2   1   x   1   0   1   3   x   x   !0  !2  x
SV:w(b):ORO       0   0   x   1   1   x   x   2   1   x   1   1   x   x   x   x   !0  !2  x
SV:w(m):ORO       0   0   x   1   1   x   x   2   1   x   1   1   x   x   x   x   !0  !2  x
CV:h              0   0   1   1   x   x   x   0   0   0   0   0   0   0   !0  x   !0  !2  x
CV:g              0   0   1   1   x   x   x   0   0   0   0   0   0   0   !0  x   !0  !2  x
CV:v              0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   x
BA:v              0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   0   x
CV:n              x   x   x   x   x   x   x   x   x   x   x   x   0   0   x   x   x   x   x
CV:s              x   x   x   x   x   x   x   x   x   x   x   x   0   0   x   x   x   x   x
CI:f              0   0   1   1   0   0   2   2   1   1   1   1   x   x   x   x   !0  0   x
CI:j              0   0   1   1   0   0   2   2   1   1   1   1   x   x   x   x   !0  0   x
CI:m              0   0   1   1   1   2   2   2   1   1   1   1   x   x   x   x   !0  0   x
BA:_              0   0   1   1   0   0   2   2   1   1   1   1   x   x   x   x   !0  0   x
BA:f:UMU,FR,DUN   0   0   1   1   0   0   2   2   1   1   1   1   0   0   x   x   0   0   x
"""
EXPECTED = {name: cells for name, *cells in map(str.split, TABLE.strip().splitlines()[1:])}


def crossing(ground, belt, card, depth=None):
    """Six inches or three hexes to go, of which the middle third is `belt`. Ships sail up to it."""
    shore = "water" if card["move"][-1] in "ns" else "clear"
    # The belt's water lies flush with its banks, so that nobody pays for a change of level.
    swims = card["move"][-1] in "hgvns" and card["type"] != "PM"
    swims = swims or any(ability in str(card.get("abilities")) for ability in ("AMP", "UMU"))
    level = 0 if swims else {"water": 1, "deep-water": 2}.get(belt, 0) if depth is None else depth
    if ground == "map":
        board = {
            "columns": 1,
            "rows": 4,
            "terrain": {shore: ["0101", "0102", "0104"]},
            "levels": {level: "0103"},
        }
        board["terrain"].setdefault(belt, []).append("0103")
        board["depths"] = {} if depth is None else {depth: "0103"}
    else:
        areas = [{"kind": shore, "rect": [0, south, 2, south + 2.5]} for south in (-0.5, 4)]
        areas.append({"kind": belt, "rect": [0, 2, 2, 4], "level": level, "depth": depth})
        board = {"width": 2, "depth": 6.5, "terrain": areas}
    unit = {"name": "A", "side": "A", "at": "0101" if ground == "map" else [1, 6], "base": 0}
    unit |= {"armor": 9, "structure": 8, "damage": "1/0*/0"} | card
    scenario = Scenario.read({ground: board, "sides": {"A": {"home": "south"}}, "units": [unit]})
    return scenario, scenario.units[0]


def cell(scenario, unit):
    """The belt's entry in the table, as the unit's way over it shows."""
    field = Battlefield(scenario)
    planner, speed = field.planner(unit, unit.condition), Speed.of(unit, unit.condition, "ground")
    safe = planner.route(unit.at, speed)
    moves = safe or planner.last_resort(unit.at, speed)
    return f"{'' if safe else '!'}{round((total_cost(moves) - 6) / 2, 2) + 0:g}" if moves else "x"


@pytest.mark.parametrize("ground", ["map", "table"])
@pytest.mark.parametrize("name", EXPECTED)
def test_every_cell(ground, name):
    kind, letter, *abilities = name.split(":")
    card = {"type": kind, "move": f'12"{letter.strip("_")}', "abilities": abilities}
    found = {belt: cell(*crossing(ground, belt, card)) for belt in KINDS}
    assert found == dict(zip(KINDS, EXPECTED[name], strict=True))


@pytest.mark.parametrize("ground", ["map", "table"])
@pytest.mark.parametrize("given_as", ["water", "deep-water"])
def test_water_is_as_deep_as_its_depth_says(ground, given_as):
    def cells(**card):
        return [cell(*crossing(ground, given_as, card, depth)) for depth in range(4)]

    assert cells(type="BM", move='12"') == ["0", "1", "3", "3"]
    assert cells(type="BM", move='12"', hits=[9]) == ["0", "1", "x", "x"]
    assert cells(type="CV", move='12"t') == ["0", "x", "x", "x"]
    assert cells(type="CV", move='12"h', hits=[9]) == ["0", "0", "0", "0"]


@pytest.mark.parametrize("ground", ["map", "table"])
@pytest.mark.parametrize(
    ("belt", "card", "told"),
    [
        ("lava", {"hits": ["weapon"]}, "4 inches of Move in the lava: +1 heat"),
        ("lava", {"hits": [13]}, "4 inches of Move in the lava: +1 heat and 3 damage"),
        (
            "lava",
            {"type": "PM", "hits": ["weapon"]},
            "4 inches of Move in the lava: no damage while it has armor",
        ),
        ("fire", {"type": "PM", "hits": ["weapon"]}, "2 inches of Move in the fire: 1 damage"),
        ("magma-crust", {"hits": [13]}, "2 inches of Move in the magma crust: the crust can break"),
        ("lava", {"hits": [14]}, None),
    ],
)
def test_the_price_of_a_last_resort(ground, belt, card, told):
    (ruling,) = rule(crossing(ground, belt, {"type": "BM", "move": '12"'} | card)[0])
    assert ruling.status == "cut-off"
    assert (ruling.last_resort and ruling.last_resort.toll.text) == told


@pytest.mark.parametrize("ground", ["map", "table"])
def test_a_raised_road_of_the_players_own_stops_a_tank_on_either_ground(ground):
    boards = {
        "map": {"columns": 1, "rows": 5, "terrain": {"causeway": ["0103"]}},
        "table": {"width": 4, "depth": 10, "terrain": [{"kind": "causeway", "rect": [0, 4, 4, 6]}]},
    }
    tank = {
        "name": "A",
        "side": "A",
        "type": "CV",
        "move": '8"t',
        "armor": 1,
        "structure": 2,
        "damage": "1/1/1",
    }
    tank |= {"hits": [2], "at": "0101" if ground == "map" else [2, 9]}
    for height, status in [(1, "withdrawing"), (3, "cut-off")]:
        position = {ground: boards[ground], "sides": {"A": {"home": "south"}}, "units": [tank]}
        scenario = Scenario.read(position | {"terrain": {"causeway": {"paves": True, "height": height}}})
        assert rule(scenario)[0].status == status
