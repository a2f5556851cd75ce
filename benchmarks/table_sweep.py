"""Holds the referee to its promises on many random tables, and prints each that it breaks.

uv run benchmarks/table_sweep.py [FIRST_SEED [COUNT [PROMISE ...]]]
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from table_promises import PROMISES

from rearguard.alphastrike.movement.warm_up import warm_up


def sweep(first=1000, count=100, *names):
    broken = Counter(dict.fromkeys(names or PROMISES, 0))
    for done, seed in enumerate(range(int(first), int(first) + int(count)), 1):
        for name in broken:
            try:
                fault = next(PROMISES[name](seed), None)
            except Exception as error:
                fault = repr(error)
            if fault:
                broken[name] += 1
                print(f"{seed} {name}: {fault}", flush=True)
        if done % 100 == 0 or done == int(count):
            print(f"Of {done} tables, these many break each promise: {dict(broken)}", flush=True)


if __name__ == "__main__":
    warm_up()
    sweep(*sys.argv[1:])
