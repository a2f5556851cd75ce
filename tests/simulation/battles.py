"""Scenarios for the tests, and short ways to play them."""

import random
from pathlib import Path

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.simulation.games import finish
from rearguard.alphastrike.simulation.study import Chunk, Player, Study

EXAMPLES = Path(__file__).parents[2] / "examples/simulation"
MECH = {"size": 2, "move": '8"', "armor": 3, "structure": 3, "damage": "2/2/1"}

_CARDS = [
    MECH,
    MECH | {"move": '10"j', "overheat": 2, "abilities": "CASE, LRM1/1/1"},
    MECH | {"move": '12"/6"j', "damage": "1/0*/0*", "abilities": "ARM, STL, JMPW1"},
    MECH | {"size": 4, "move": '6"', "damage": "1/0/0", "abilities": "MEL, TSM, SHLD"},
    MECH | {"type": "IM", "armor": 1, "abilities": "BAR, HT1/1/-, BFC"},
    MECH | {"move": '8"/6"s', "abilities": "UMU, AMS, ENE"},
    {
        "type": "CV",
        "size": 3,
        "move": '8"t',
        "armor": 3,
        "structure": 2,
        "damage": "3/3/1",
        "abilities": "MAS",
    },
    {"type": "CV", "size": 1, "move": '14"h', "armor": 2, "structure": 2, "damage": "1/1/0"},
    {"type": "CV", "size": 1, "move": '16"v', "armor": 1, "structure": 2, "damage": "1/1/0*"},
    {"type": "SV", "move": '6"w', "armor": 2, "structure": 3, "damage": "2/1/0", "abilities": "LG"},
    {"type": "PM", "size": 1, "move": '10"', "armor": 2, "structure": 1, "damage": "2/1/0"},
    {"type": "BA", "size": 1, "move": '6"j', "armor": 1, "structure": 2, "damage": "2/1/0"},
    {"type": "CI", "size": 1, "move": '2"f', "armor": 2, "structure": 1, "damage": "1/0*/0"},
]
_KINDS = ["woods"] * 4 + ["heavy-woods", "rough", "water", "water", "deep-water", "lava", "fire", "building"]


def battle(units, board=None, sides=None, **options):
    """Builds a scenario from the units of each side, which are named A1, A2 and so on."""
    homes = dict(zip(units, ("south", "north", "west"), strict=False))
    return Scenario.read(
        {
            "map": board,
            "options": options,
            "sides": {side: {"home": home} | (sides or {}).get(side, {}) for side, home in homes.items()},
            "units": [
                {"name": f"{side}{number}", "side": side} | card
                for side, cards in units.items()
                for number, card in enumerate(cards, 1)
            ],
        }
    )


def random_battle(seed):
    """Crowds a small map with every kind of unit, terrain and order, so that they get in each other's way."""
    rng = random.Random(seed)
    columns, rows = rng.randint(4, 9), rng.randint(8, 14)
    hexes = [(column, row) for column in range(1, columns + 1) for row in range(1, rows + 1)]
    rng.shuffle(hexes)
    terrain, hills = {}, rng.sample(hexes, len(hexes) // 5)
    for at in hexes[: len(hexes) // 3]:
        terrain.setdefault(rng.choice(_KINDS), []).append(at)
    board = {"columns": columns, "rows": rows, "terrain": terrain, "levels": {1: hills[3:], 2: hills[:3]}}
    if rng.random() < 0.3:
        terrain["bridge"] = hexes[-4:]
        board["heights"] = {2: hexes[-4:]}
    rng.shuffle(hexes)

    def unit():
        extras = {
            "at": hexes.pop() if rng.random() < 0.6 else None,
            "skill": rng.randint(1, 4),
            "pv": rng.randint(10, 40),
            "exempt": rng.random() < 0.1,
            "ordered_home": rng.random() < 0.05,
            "hits": [rng.randint(1, 2)] if rng.random() < 0.2 else [],
        }
        card = rng.choice(_CARDS)
        return (
            card | extras | ({"heat": rng.randint(1, 4)} if "type" not in card and rng.random() < 0.2 else {})
        )

    names = "ABC" if rng.random() < 0.2 else "AB"
    sides = {
        name: {
            "tactic": "hold" if rng.random() < 0.15 else "engage",
            "targets": rng.choice(["fighting", "finish"]),
            "break_at": rng.choice([None, None, 60]),
        }
        for name in names
    }
    units = {name: [unit() for _ in range(rng.randint(3, 5))] for name in names}
    return battle(
        units, board, sides, turns=rng.choice([4, 12]), crippling=rng.choice(["aces", "commanders-edition"])
    )


def played(scenario, games, run=0, seed=0):
    """Returns the tally of one run, and the events of each of its games."""
    journals = {number: [] for number in range(games)}
    return finish(Player(Study.of(scenario, games, seed)).play(Chunk(run, range(games)), journals)), journals
