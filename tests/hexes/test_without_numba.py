"""Routes are planned where numba is missing, and where it has nowhere to keep its cache."""

import subprocess
import sys

import pytest

ABSENT = """
import sys
sys.modules["numba"] = None
from rearguard.alphastrike.movement.warm_up import warm_up
warm_up()
"""
NO_CACHE = """
from numba.core import caching
def refuse(self):
    raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
"""
TWICE = """
from rearguard import cost_to_edge
for call in range(2):
    print(cost_to_edge([[1], [2], [3]], "south").tolist())
"""


@pytest.mark.parametrize("setting", [ABSENT, NO_CACHE], ids=["absent", "no cache"])
def test_the_answer_is_the_same(setting):
    done = subprocess.run([sys.executable, "-c", setting + TWICE], capture_output=True, text=True)
    assert (done.stderr, done.stdout.splitlines()) == ("", ["[[5], [3], [0]]"] * 2)
