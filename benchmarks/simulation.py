"""Times simulated games of 8 against 8 on 32 by 34 hexes, beside the same games through the referee.

uv run benchmarks/simulation.py
"""

import gc
import subprocess
import sys
import time
from pathlib import Path

import rearguard
from rearguard.alphastrike.simulation.games import finish
from rearguard.alphastrike.simulation.saved import journals_of
from rearguard.alphastrike.simulation.study import Chunk, Player, Study
from rearguard.battle import Battle, read_event

RIVER = Path(__file__).parents[1] / "examples/simulation/river.yaml"
SCENARIO = rearguard.load(RIVER).with_options(turns=20)

WITHOUT_NUMBA = """
import sys, time
sys.modules["numba"] = None
import rearguard
rearguard.simulate(rearguard.load(sys.argv[1]).with_options(turns=20), 200, jobs=1)
print(time.process_time())
"""


def cpu_seconds_a_game(player, games):
    start = time.process_time()
    for run in (0, 1):
        finish(player.play(Chunk(run, games)))
    return (time.process_time() - start) / (2 * len(games))


def referee_seconds_a_game(player, games):
    """Counts only `Battle.play`: the moves and dice are chosen, and the events read, beforehand."""
    spent = 0
    for run in (0, 1):
        for journal in journals_of(player, Chunk(run, games)).values():
            battle, events = Battle.begin(player.study.scenario(run)), [*map(read_event, journal)]
            start = time.process_time()
            for event in events:
                battle = battle.play(event)
            spent += time.process_time() - start
    return spent / (2 * len(games))


def peak_megabytes():
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def rows():
    player = Player(Study.of(SCENARIO))
    for first in range(0, 3000, 1000):
        ours = cpu_seconds_a_game(player, range(first, first + 1000))
        yield f"Games {first + 1:,} to {first + 1000:,} each way, one core", f"{ours * 1000:.2f} ms a game"
        yield "Peak memory so far", f"{peak_megabytes():.0f} MB"
    referee_seconds_a_game(player, range(1))
    theirs = referee_seconds_a_game(player, range(2000, 2003))
    yield "Some of the last games through `Battle.play`", f"{theirs * 1000:.0f} ms a game"
    yield "Ratio (goal: 100×)", f"{theirs / ours:.0f}×"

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

    done = subprocess.run([sys.executable, "-c", WITHOUT_NUMBA, RIVER], capture_output=True, check=True)
    yield (
        "200 games each way with no numba, from a cold start (goal: 10 s)",
        f"{float(done.stdout):.1f} s of CPU",
    )


if __name__ == "__main__":
    gc.set_threshold(50_000)  # The command line does the same.
    print("| Job | Figure |\n|---|---|")
    for job, figure in rows():
        print(f"| {job} | {figure} |", flush=True)
