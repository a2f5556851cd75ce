"""Times `plan` and `threats` as whole processes, on fronts of growing length and on a real battle.

Run it with the path of a Tiller scenario, such as Vitoria's, to time that too. Its armies are first moved
into contact: each stack that is not French walks towards the nearest French one, until it is two hexes off.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

from rearguard import formats
from rearguard.geometry.hexes import distance, neighbours
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.ground import Ground
from rearguard.napoleonic.zoc import front

GAP = 2
KINDS = ["infantry"] * 6 + ["cavalry", "artillery", "skirmisher", "leader"]


def front_line(rows, seed=1):
    """Two ragged lines, two hexes apart, each with reserves behind it."""
    dice, units = random.Random(seed), []
    for side, facing, columns in (("French", "E", (9, 8, 6)), ("Allied", "W", (11, 12, 14))):
        for at in ((column, row) for column in columns for row in range(1, rows + 1)):
            for _ in range(dice.choice([0, 0, 0, 1, 2, 2])):
                kind = dice.choice(KINDS)
                strength = {"infantry": dice.randrange(300, 800), "cavalry": dice.randrange(100, 300)}.get(
                    kind
                )
                unit = {"side": side, "at": at, "facing": facing, "kind": kind, "strength": strength}
                units.append(unit | {"name": f"{side} {len(units)}"})
    woods = [(dice.randint(1, 20), dice.randint(1, rows)) for _ in range(2 * rows)]
    roads = [((column, row), (column + 1, row)) for row in range(3, rows, 10) for column in range(1, 20)]
    ground = {"columns": 20, "rows": rows, "terrain": {"forest": woods}, "hexsides": {"road": roads}}
    return Scenario(map=ground, units=units)


def in_contact(scenario):
    """Gives each stack that is not French the nearest free hex that lies two or more from the French."""
    ground, french = Ground(scenario), {unit.at for unit in scenario.army("French")}
    away, waiting = dict.fromkeys(french, 0), deque(sorted(french))
    while waiting and away[waiting[0]] < GAP + 2:
        at = waiting.popleft()
        for near in neighbours(at):
            if near not in away and scenario.map.holds(near) and not ground.forbids("cavalry", near):
                away[near] = away[at] + 1
                waiting.append(near)
    free = {at for at, far in away.items() if far >= GAP and not ground.forbids("artillery", at)}
    ends = {}
    for start in dict.fromkeys(unit.at for unit in scenario.units if unit.at not in french):
        ends[start] = min(free, key=lambda at: (distance(at, start) + 20 * away[at], at))
        free.remove(ends[start])

    def moved(unit):
        at = ends[unit.at]
        enemy = min(french, key=lambda held: (distance(held, at), held))
        turned = [unit.placed(at, facing) for facing in scenario.series.facings]
        return min(turned, key=lambda one: sum(distance(near, enemy) for near in front(one, scenario.series)))

    return scenario.changed(units=[unit if unit.at in french else moved(unit) for unit in scenario.units])


def timed(name, scenario, sides, folder):
    path = Path(folder, "position.json")
    path.write_text(json.dumps(scenario.written()), "utf-8")
    for side in sides:
        for command, key in (("plan", "attacks"), ("threats", "threats")):
            before, started = os.times(), time.perf_counter()
            run = [sys.executable, "-m", "rearguard", command, str(path), "--side", side, "--json"]
            found = json.loads(subprocess.run(run, capture_output=True, check=True).stdout)[key]
            wall, after = time.perf_counter() - started, os.times()
            cpu = after.children_user + after.children_system - before.children_user - before.children_system
            print(
                f"{name:<22}{len(scenario.units):>5} units  {command:<8}{side:<9}{len(found):>4} {key:<8}"
                f"{wall:>6.2f} s wall{cpu:>6.2f} s CPU"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for rows in (25, 50, 100, 200):
            timed(f"Front of {rows} hexes", front_line(rows), ["French"], folder)
        for file in sys.argv[1:]:
            battle = in_contact(formats.load(file).scenario)
            other = next(unit.side for unit in battle.units if unit not in battle.army("French"))
            timed(Path(file).stem[:20], battle, ["French", other], folder)
