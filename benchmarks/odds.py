"""Times escape odds for the hardest kinds of card, refusals past the limits, and sight in bulk.

Run: python benchmarks/odds.py
"""

import itertools
import time
from concurrent.futures import ProcessPoolExecutor
from random import Random

import numpy as np

import rearguard
from rearguard import api
from rearguard.alphastrike import Scenario
from rearguard.alphastrike.combat.sight_lines import sight_lines
from rearguard.alphastrike.odds import escape, odds

# A fast vehicle with much armor lives through the most rolls. These have the figures of such published cards.
RUNNERS = {
    "hovercraft": {"type": "CV", "move": '14"h', "armor": 8, "structure": 7, "damage": "2/1/0*"},
    "jumping WiGE": {"type": "CV", "move": '14"g/14"j', "armor": 6, "structure": 3, "damage": "2/2/0*"},
    "support WiGE": {"type": "SV", "move": '12"g', "armor": 4, "structure": 17, "damage": "3/4/4"},
    "jumping carrier": {"type": "SV", "move": '8"w/8"j', "armor": 3, "structure": 2, "damage": "1/1/0"},
    "jumping 'Mech": {"type": "BM", "move": '10"j', "armor": 10, "structure": 8, "damage": "4/1/0"},
}
PURSUER = {"side": "K", "move": '10"', "armor": 4, "structure": 4, "damage": "2/2/1"}
SIDES = {"D": {"home": "south"}, "K": {"home": "north"}}


def wooded_map():
    dice = Random(1)
    hexes = [(column, row) for column in range(1, 33) for row in range(7, 35)]
    woods, hills = dice.sample(hexes, 130), dice.sample(hexes, 110)
    return {"columns": 32, "rows": 34, "terrain": {"woods": woods}, "levels": {1: hills[:80], 2: hills[80:]}}


def fields():
    """Yields each battlefield with the runner's place, and those of four pursuers."""
    yield (
        "open table, 60 inches",
        {"table": {"width": 48, "depth": 72}},
        (24, 60),
        [(x, 70) for x in (18, 24, 30, 36)],
    )
    river = rearguard.load(api.examples()["lance-table"]).table
    yield "river table, 29 inches", {"table": river}, (29, 29), [(26, 34), (14, 33), (37, 31), (45, 34)]
    yield "32 by 34 hexes, 58 inches", {"map": wooded_map()}, (16, 5), [(x, 1) for x in (10, 14, 18, 22)]


def chase(card, field, at, places):
    """The runner is crippled by weapon hits alone, so that its armor is whole."""
    disarming = ["weapon"] * (1 + int(card["damage"].split("/")[1]))
    pursuers = [PURSUER | {"name": f"P{number}", "at": place} for number, place in enumerate(places)]
    runner = card | {"name": "A", "side": "D", "at": at, "hits": disarming}
    return Scenario(sides=SIDES, units=[runner, *pursuers], **field), [unit["name"] for unit in pursuers]


def seconds(job, *arguments):
    """Returns the least CPU time of two runs, so that loading a library is not counted."""
    times = []
    for _ in range(2):
        began = time.process_time()
        job(*arguments)
        times.append(time.process_time() - began)
    return min(times)


def first_escape(card, field):
    """Returns the CPU time of one call, which is meant to be the first of its process."""
    scenario, pursuers = chase(card, *field)
    began = time.process_time()
    escape(scenario, "A", pursuers)
    return time.process_time() - began


def refused(job, *arguments):
    try:
        job(*arguments)
    except rearguard.InputError:
        return
    raise AssertionError("This was meant to be past the limits.")


def main():
    print("Escape from four pursuers, at every pace, as the first call of a process (goal: 1 s)")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        for (where, *field), (name, card) in itertools.product(fields(), RUNNERS.items()):
            print(f"  {fresh.submit(first_escape, card, field).result():5.2f} s  {name}, {where}")

    print("Refusing too much work")
    giant = RUNNERS["jumping WiGE"] | {
        "move": '20"h/12"j',
        "armor": 0,
        "structure": 10_000,
        "abilities": "CASE",
    }
    crowd = [(10 + number, 70) for number in range(100)]
    scenario, pursuers = chase(giant, {"table": {"width": 120, "depth": 72}}, (60, 60), crowd)
    print(f"  {seconds(refused, escape, scenario, 'A', pursuers):5.2f} s  100 pursuers, 10,000 structure")
    scenario = Scenario(units=[giant | {"name": "A", "damage": "9/9/9"}])
    shots = [f"{1 + number % 5}@7" for number in range(200)]
    print(f"  {seconds(refused, odds, scenario, 'A', shots):5.2f} s  200 shots, 10,000 structure")

    scenario, _ = chase(RUNNERS["jumping 'Mech"], {"map": wooded_map()}, (16, 5), [])
    lines, unit = sight_lines(scenario), scenario.unit("A")
    mech = lines.stature(unit, unit.condition)
    starts, ends = np.random.default_rng(1).integers(1, 33, (2, 200_000, 2))
    print(
        f"Sight on hexes: {len(starts) / seconds(lines.cover, mech, starts, mech, ends):,.0f} lines a second"
    )


if __name__ == "__main__":
    main()
