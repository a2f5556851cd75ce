import os
import shutil
from pathlib import Path

import platformdirs
import pytest
from web.conftest import browser  # noqa: F401

from rearguard.site.build import build

WHEELS = Path(__file__).parents[3] / "shared" / "wasm"


@pytest.fixture(scope="session")
def need():
    """Gives the path of a program. Its absence skips the test, and under CI fails it."""

    def need(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        if not path:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"There is no {names[0]} on PATH.")
        return path

    return need


@pytest.fixture(scope="session")
def build_site(need):
    wheels = Path(os.environ.get("REARGUARD_WHEELS", WHEELS))
    if not any(wheels.glob("shapely-*.whl")):
        pytest.skip("There is no shapely wheel for the browser here. Name its folder in REARGUARD_WHEELS.")
    need("node")
    cache = platformdirs.user_cache_path("rearguard", appauthor=False) / "site"
    return lambda target, cards=None: build(target, cache, wheels, cards)


@pytest.fixture(scope="session")
def www(build_site, tmp_path_factory):
    """The root of a web host, with the site under a sub-path."""
    root = tmp_path_factory.mktemp("www")
    build_site(root / "club" / "rearguard")
    return root
