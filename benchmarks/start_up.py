"""A whole `rearguard rule` process, beside one that only imports the libraries that it is built on."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

IMPORTS = [sys.executable, "-c", "import numpy, pydantic.main, rich.console, typer"]
EXAMPLES = Path(__file__).parents[1] / "examples"


def seconds(command):
    # An empty compiler cache each time, as on a first run; but byte code is kept, as pip leaves it.
    with tempfile.TemporaryDirectory() as empty:
        settings = os.environ | {"NUMBA_CACHE_DIR": empty, "PYTHONDONTWRITEBYTECODE": ""}
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=settings)
        return time.perf_counter() - began


def rows():
    for job, example in (("the Thunderbolt", "thunderbolt"), ("a melee", "hps-2-captured")):
        rule = [sys.executable, "-m", "rearguard", "rule", EXAMPLES / f"{example}.yaml"]
        ours, theirs = zip(*((seconds(rule), seconds(IMPORTS)) for _ in range(15)), strict=True)
        yield (
            f"`rearguard rule` on {job}",
            statistics.median(ours),
            "the imports",
            statistics.median(theirs),
            0.5,
        )
