"""Times simulated games of 8 against 8 on 32 by 34 hexes, beside the same games through the referee.

uv run benchmarks/simulation.py
"""

import gc
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import inputs

import rearguard
from rearguard.alphastrike.simulation.games import finish
from rearguard.alphastrike.simulation.saved import journals_of
from rearguard.alphastrike.simulation.study import Chunk, Player, Study
from rearguard.battle import Battle, read_event

RIVER = Path(__file__).parents[1] / "examples/simulation/river.yaml"
SCENARIO = rearguard.load(RIVER).with_options(turns=20)

REFEREED = range(2000, 3000, 40)
"""These games of each run go through the referee. They are spread over the last thousand that are timed."""

FROM_COLD = """
import gc, json, sys, time
if sys.argv[2] == "without":
    sys.modules["numba"] = None
gc.set_threshold(50_000)
from rearguard import formats, simulate
simulate(formats.read_scenario(json.load(sys.stdin)), int(sys.argv[1]), jobs=1)
print(time.process_time())
"""


def cpu_seconds_a_game(player, games):
    start = time.process_time()
    for run in (0, 1):
        finish(player.play(Chunk(run, games)))
    return (time.process_time() - start) / (2 * len(games))


def referee_seconds(player, games):
    """Yields each game's time in `Battle.play`. The moves and dice are chosen, and read, beforehand."""
    for run in (0, 1):
        for journal in journals_of(player, Chunk(run, games)).values():
            battle, events = Battle.begin(player.study.scenario(run)), [*map(read_event, journal)]
            start = time.process_time()
            for event in events:
                battle = battle.play(event)
            yield time.process_time() - start


def cold_cpu_seconds(position, games, numba):
    command = [sys.executable, "-c", FROM_COLD, str(games), numba]
    done = subprocess.run(command, input=json.dumps(position), text=True, capture_output=True, check=True)
    return float(done.stdout)


def on_a_larger_map(columns, rows):
    """Returns 16 unhurt 'Mechs, which start on their home edges."""
    position = inputs.hex_map(columns, rows, 16)
    units = [unit | {"at": None, "hits": []} for unit in position["units"]]
    return position | {"units": units, "options": {"turns": 30}}


def peak_megabytes():
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def rows():
    player = Player(Study.of(SCENARIO))
    ours = []
    for first in range(0, 3000, 1000):
        ours.append(cpu_seconds_a_game(player, range(first, first + 1000)))
        yield (
            f"Games {first + 1:,} to {first + 1000:,} each way, one core",
            f"{ours[-1] * 1000:.2f} ms a game",
        )
        yield "Peak memory so far", f"{peak_megabytes():.0f} MB"
    list(referee_seconds(player, range(1)))
    sample = list(referee_seconds(player, REFEREED))
    theirs, spread = statistics.mean(sample), 2 * statistics.stdev(sample) / len(sample) ** 0.5
    yield (
        f"{len(sample)} of the last games through `Battle.play`",
        f"{theirs * 1000:.0f} ± {spread * 1000:.0f} ms",
    )
    yield "Ratio over the first thousand, from cold", f"{theirs / ours[0]:.0f}×"
    yield "Ratio over the last thousand (goal: 100×)", f"{theirs / ours[-1]:.0f}×"

    marks, start = [], time.perf_counter()
    rearguard.simulate(
        SCENARIO, 5000, jobs=2, progress=lambda done, _: marks.append((done, time.perf_counter()))
    )
    (halfway, then), (total, end) = marks[len(marks) // 2], marks[-1]
    yield (
        f"{total:,} games in two processes, from a cold start",
        f"{total / (end - start):,.0f} games a second",
    )
    yield "The later ones of those (goal: 1,000)", f"{(total - halfway) / (end - then):,.0f} games a second"

    for name, position, games in (
        ("200 games each way (goal: 10 s with no numba)", SCENARIO.written(), 200),
        ("The first 50 on 64×68", on_a_larger_map(64, 68), 50),
        ("The first 50 on 128×136", on_a_larger_map(128, 136), 50),
    ):
        both = (cold_cpu_seconds(position, games, numba) for numba in ("with", "without"))
        yield f"{name}, a whole process", "{:.1f} s of CPU; {:.1f} s with no numba".format(*both)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # The command line does the same.
    print("| Job | Figure |\n|---|---|")
    for job, figure in rows():
        print(f"| {job} | {figure} |", flush=True)
