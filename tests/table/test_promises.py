"""The referee's promises on seeded random tables. benchmarks/table_sweep.py tries many more."""

import pytest
from table_promises import PROMISES

pytestmark = pytest.mark.usefixtures("compiled")


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("promise", PROMISES)
def test_the_promise_is_kept(promise, seed):
    assert list(PROMISES[promise](seed)) == []
