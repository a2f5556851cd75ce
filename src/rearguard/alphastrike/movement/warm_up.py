"""Compiles the route kernels ahead of need, so that a long-lived process never makes a player wait."""

from rearguard.alphastrike.movement.check import check, legal_ends
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.scenario import Scenario
from rearguard.geometry.kernels import compiling_ahead

_CARD = {"side": "A", "armor": 0, "structure": 2, "damage": "1/1/1", "hits": [1]}
_UNITS = [
    _CARD | {"name": "Jumper", "move": "4/6j", "at": [3, 10]},
    _CARD | {"name": "Cut off", "move": "4", "at": [1, 10]},
    _CARD | {"name": "Fighter", "move": "4", "at": [4, 6], "hits": []},
]
_BELTS = [{"kind": "woods", "rect": [0, 4, 9, 5]}, {"kind": "lava", "rect": [0, 7, 12, 8]}]
_HEXES = {"woods": ["0304"], "lava": [[column, 7] for column in range(1, 6)]}


def warm_up() -> None:
    table = {"table": {"width": 12, "depth": 12, "terrain": _BELTS}, "sides": {"A": {"home": "south"}}}
    hexes = {"map": {"columns": 5, "rows": 11, "terrain": _HEXES}, "sides": {"A": {"home": "north"}}}
    with compiling_ahead():
        for ground in (table, hexes):
            scenario = Scenario.read(ground | {"units": _UNITS})
            rule(scenario)
            for pace in ("ground", "jump"):
                check(scenario, "Jumper", (5, 2), pace=pace)
                legal_ends(scenario, "Fighter", pace)
