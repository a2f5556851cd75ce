"""The work of an open table that nothing is cached for: with numba and without, and at ten times the size.

uv run benchmarks/table_work.py
"""

import subprocess
import sys
import time

import inputs

import rearguard
from rearguard import api
from rearguard.alphastrike import Scenario
from rearguard.alphastrike.movement.warm_up import warm_up


def milliseconds(job, *values, **more):
    began = time.process_time()
    job(*values, **more)
    return (time.process_time() - began) * 1000


def timings(with_numba):
    if with_numba:
        warm_up()
    else:
        sys.modules["numba"] = None
    rearguard.rule(rearguard.load(api.examples()["thunderbolt"]))
    lance = rearguard.load(api.examples()["lance-table"])
    yield "Rule, lance-table", milliseconds(rearguard.rule, lance)
    yield "Then shade a withdrawal", milliseconds(rearguard.legal_ends, lance, "Warhammer")
    yield "Then shade one at jump pace", milliseconds(rearguard.legal_ends, lance, "Griffin", "jump")
    yield (
        "Rule, 24 units and 40 pieces",
        milliseconds(rearguard.rule, Scenario.read(inputs.table(72, 48, 40, 24))),
    )
    if with_numba:
        large, wider = (Scenario.read(inputs.table(width, 152, 400, 240)) for width in (228, 234))
        yield "Rule, 240 units and 400 pieces", milliseconds(rearguard.rule, large)
        x, y = wider.units[0].at
        jump = milliseconds(rearguard.check, wider, wider.units[0].name, (x + 2, y - 4), pace="jump")
        yield "Check an illegal jump among as many", jump


if __name__ == "__main__":
    if sys.argv[1:]:
        for job, figure in timings(sys.argv[1] == "with"):
            print(f"{job}, {sys.argv[1]} numba: {figure:,.0f} ms")
    else:
        for way in ("with", "without"):
            subprocess.run([sys.executable, __file__, way], check=True)
