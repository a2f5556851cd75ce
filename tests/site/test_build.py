import gzip
import hashlib
import json
import re
import zipfile
from pathlib import Path

import pytest

import rearguard
from rearguard.errors import InputError
from rearguard.site import packs, pins
from rearguard.site.build import build
from rearguard.site.fetching import obtain
from rearguard.site.pins import Pin
from rearguard.site.publishing import FILES, TOP_FILES, check_target, publish

from .hosting import Host

CONTENT = b"a wheel"
PIN = Pin(
    f"shapely-2.1.2-cp314-cp314-{pins.PLATFORM}.whl",
    hashlib.sha256(CONTENT).hexdigest(),
    "Pyodide's distribution",
)


@pytest.fixture
def distribution(tmp_path, monkeypatch):
    """A stand-in for Pyodide's distribution, on loopback."""
    with Host(tmp_path, "full") as host:
        host.folder.mkdir()
        (tmp_path / "cache").mkdir()
        monkeypatch.setattr(pins, "PYODIDE_DISTRIBUTION", host.url)
        yield host


def fetch(tmp_path, wanted=(PIN,), wheels=None):
    told = []
    return obtain(wanted, wheels, tmp_path / "cache", told.append), told


def test_a_file_is_fetched_once_and_again_if_the_kept_one_is_damaged(distribution, tmp_path):
    (distribution.folder / PIN.file).write_bytes(CONTENT)
    (kept,), _ = fetch(tmp_path)
    fetch(tmp_path)
    assert len(distribution.answered) == 1
    kept.write_bytes(b"damaged")
    assert fetch(tmp_path)[0][0].read_bytes() == CONTENT


def test_every_file_that_cannot_be_had_is_named_and_none_is_kept(distribution, tmp_path):
    (distribution.folder / PIN.file).write_bytes(b"another wheel")
    with pytest.raises(InputError) as refused:
        fetch(tmp_path, [PIN, PIN._replace(file="absent-1-py3-none-any.whl")])
    wrong, absent = map(str, refused.value.problems)
    assert wrong.startswith(PIN.file) and "SHA-256" in wrong and "--wheels" in wrong
    assert absent.startswith("absent-1-py3-none-any.whl") and "not found" in absent
    assert list((tmp_path / "cache").iterdir()) == []


def test_the_users_wheel_for_the_browser_comes_first(distribution, tmp_path):
    (wheels := tmp_path / "wheels").mkdir()
    (wheels / "shapely-2.2.0-cp311-cp311-win_amd64.whl").touch()
    (own := wheels / f"Shapely-2.2.0-cp314-cp314-{pins.PLATFORM}.whl").write_bytes(b"built at home")
    found, told = fetch(tmp_path, wheels=wheels)
    assert (found, distribution.answered) == ([own], [])
    assert "unverified" in told[0]
    (wheels / PIN.file).write_bytes(CONTENT)
    assert fetch(tmp_path, wheels=wheels) == ([wheels / PIN.file], [])


def test_a_build_that_fails_leaves_nothing(distribution, tmp_path, monkeypatch, need):
    need("node")
    monkeypatch.setattr(pins, "RUNTIME", PIN)
    monkeypatch.setattr(pins, "WHEELS", ())
    for cause in ("cannot be had", "not Pyodide's npm package"):
        with pytest.raises(InputError, match=cause):
            build(tmp_path / "www" / "site", tmp_path / "cache")
        assert sorted(path.name for path in tmp_path.iterdir()) == ["cache", "full"]
        (distribution.folder / PIN.file).write_bytes(CONTENT)


def site_of(version):
    return dict.fromkeys([*TOP_FILES, f"{FILES}/{version}/main.js", f"{FILES}/same.bin"], version.encode())


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_a_new_site_replaces_the_old_and_spares_the_users_files(tmp_path):
    publish(site_of("old"), tmp_path / "site")
    (tmp_path / "site" / "CNAME").write_bytes(b"club")
    check_target(tmp_path / "site")
    publish(site_of("new"), tmp_path / "site")
    assert files_in(tmp_path / "site") == site_of("new") | {"CNAME": b"club"}


def test_a_write_that_fails_leaves_the_old_site_whole(tmp_path):
    publish(site_of("old"), tmp_path)
    with pytest.raises(OSError):
        publish(site_of("new") | {"index.html/below": b""}, tmp_path)
    assert files_in(tmp_path) == site_of("old")


def test_another_site_is_never_replaced(tmp_path):
    (tmp_path / "index.html").write_text("The club's own page")
    with pytest.raises(InputError, match="that Rearguard did not write"):
        check_target(tmp_path)
    with pytest.raises(InputError, match="needs a folder"):
        check_target(tmp_path / "index.html")


def test_trimming_keeps_code_and_licenses(tmp_path):
    kept = [
        "numpy/lib/x.py",
        "numpy/x.cpython-314-wasm32-emscripten.so",
        "numpy-2.dist-info/licenses/LICENSE",
    ]
    with zipfile.ZipFile(wheel := tmp_path / "numpy.whl", "w") as archive:
        for name in [*kept, "numpy/lib/tests/test_x.py", "numpy/f2py/x.py", "numpy/x.pyi"]:
            archive.writestr(name, "")
    zipfile.ZipFile(tmp_path / "python_stdlib.zip", "w").close()
    packs.unpack_libraries(tmp_path, [wheel], tmp_path)
    assert set(files_in(tmp_path / packs.LIBRARIES)) == set(kept)


def test_only_host_js_reaches_outside_the_page():
    for script in (Path(rearguard.__file__).parent / "app" / "static").rglob("*.js"):
        found = re.search(
            r"(?<![\w.])(fetch\(|location\.|history\.|URL\(location)", script.read_text("utf-8")
        )
        assert script.name == "host.js" or not found, script.name


def test_the_site_is_small_and_names_nothing_by_its_root(www):
    site = www / "club" / "rearguard"
    assert sum(len(gzip.compress(content, 1)) for content in files_in(site).values()) < 15_000_000
    page = (site / "index.html").read_text("utf-8")
    icons = json.loads((site / "manifest.json").read_bytes())["icons"]
    loaded = re.findall(r'<(?:script|link|img)\b[^>]*\b(?:src|href)="([^"]*)"', page)
    assert len(loaded) > 10
    for address in (*loaded, *(icon["src"] for icon in icons)):
        assert not address.startswith("/") and (site / address).is_file()
