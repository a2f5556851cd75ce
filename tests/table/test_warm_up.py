"""A kernel that the warm-up misses would be compiled while a player waits."""

import re
import subprocess
import sys
from pathlib import Path

import rearguard

SCRIPT = """
from rearguard.alphastrike.movement.warm_up import warm_up
from rearguard.geometry.mesh_calls import KERNELS
warm_up()
kernels = vars(KERNELS.compiled())
print(*(name for name in CALLED if not kernels[name].signatures))
"""


def test_it_compiles_every_kernel_that_a_table_calls():
    source = "".join(path.read_text("utf-8") for path in Path(rearguard.__file__).parent.rglob("*.py"))
    called = sorted(set(re.findall(r"(?:wall|search|slide|hop)_kernels\.(\w+)", source)))
    done = subprocess.run(
        [sys.executable, "-c", f"CALLED = {called}\n{SCRIPT}"], capture_output=True, text=True, check=True
    )
    assert "spread" in called
    assert done.stdout.split() == []
