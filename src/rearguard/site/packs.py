"""Trims Python and its libraries for a browser, compiles them to bytecode, and packs them in gzip files."""

import gzip
import hashlib
import json
import shutil
import subprocess
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from rearguard.errors import InputError, Problem
from rearguard.site.pins import PYODIDE_VERSION, PYTHON_VERSION

HERE = Path(__file__).parent
STANDARD_LIBRARY = f"lib/python{PYTHON_VERSION}"
LIBRARIES = f"{STANDARD_LIBRARY}/site-packages"

_RUNTIME_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
# The app never imports these. A name stands for a module or a whole package.
_UNUSED_MODULES = """
    _pyrepl _pydatetime _pyio bdb doctest ftplib imaplib mailbox optparse pdb pickletools poplib pydoc smtplib
    tarfile unittest wsgiref xmlrpc numpy/_pyinstaller numpy/_core/include numpy/_core/lib numpy/f2py
    numpy/fft numpy/polynomial numpy/random/_examples numpy/random/lib numpy/testing pydantic/mypy pydantic/v1
""".split()  # noqa: SIM905
_UNUSED_FILES = (
    *("*/tests/*", "*/conftest.py", "*.pyi", "*.pxd", "*.pyx", "*.c", "*.h", "*-linux-gnu.so"),
    *("*.dist-info/RECORD", "*.dist-info/sboms/*"),
)
# Of rich, the app needs only the widths of characters.
_USED_OF_RICH = ("rich/__init__.py", "rich/_extension.py", "rich/cells.py", "rich/_unicode_data/")


def unpack_runtime(package: Path, folder: Path) -> None:
    """Takes Pyodide's own files out of its npm package."""
    folder.mkdir()
    try:
        with tarfile.open(package) as archive:
            for name in _RUNTIME_FILES:
                member = archive.extractfile(f"package/{name}")
                (folder / name).write_bytes(member.read() if member else b"")
    except (tarfile.TarError, KeyError, EOFError, zlib.error):
        raise InputError([Problem("This is not Pyodide's npm package.", file=str(package))]) from None


def unpack_libraries(runtime: Path, wheels: Iterable[Path], root: Path) -> None:
    """Lays out under `root` what the app needs of the standard library and of each wheel."""
    _unzip(runtime / "python_stdlib.zip", root / STANDARD_LIBRARY)
    for wheel in wheels:
        _unzip(wheel, root / LIBRARIES)


def _unzip(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder, [name for name in archive.namelist() if _is_used(name)])
    except (zipfile.BadZipFile, zlib.error):
        raise InputError([Problem("It is damaged, or it is not a wheel.", file=str(path))]) from None


def _is_used(name: str) -> bool:
    if name.startswith("rich/"):
        return name.startswith(_USED_OF_RICH)
    if any(name == f"{module}.py" or name.startswith(f"{module}/") for module in _UNUSED_MODULES):
        return False
    return not any(fnmatchcase(name, pattern) for pattern in _UNUSED_FILES)


def find_node() -> str:
    node = shutil.which("node")
    if node is None:
        raise InputError("Building the site needs Node.js 18 or later, with npm, and it is not installed.")
    return node


def run_in_pyodide(runtime: Path, job: str, mounts: Mapping[str, Path]) -> None:
    """Runs a function of precompiling.py under Node. Only the browser's own Python can write its bytecode."""
    folders = json.dumps({place: str(folder.resolve()) for place, folder in mounts.items()})
    script = HERE / "run_in_pyodide.mjs"
    command = [find_node(), str(script), str(runtime.resolve()), folders, str(HERE / "precompiling.py"), job]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2][:300]
        raise InputError(f"The app does not start in Pyodide with these files and this Node.js: {last_line}")


def pack(root: Path, folder: str) -> bytes:
    """Packs `folder` as python.js reads it: a line of JSON with paths and sizes, and then the files."""
    paths = sorted(path for path in (root / folder).rglob("*") if path.is_file())
    index = [(f"/{path.relative_to(root).as_posix()}", path.stat().st_size) for path in paths]
    return compressed(b"".join([json.dumps(index).encode(), b"\n", *(path.read_bytes() for path in paths)]))


def licenses(root: Path) -> str:
    """Gives the terms of all that the site hands on to its visitors."""
    parts = [
        f"This site is Rearguard (MIT), on Pyodide {PYODIDE_VERSION} (MPL 2.0; source at "
        "https://github.com/pyodide/pyodide), which holds Python (PSF License; https://www.python.org). "
        "The licenses of its libraries follow."
    ]
    for path in sorted((root / LIBRARIES).glob("*.dist-info/**/*")):
        if path.is_file() and path.name.upper().startswith(("LICEN", "COPYING")):
            parts += [
                f"==== {path.relative_to(root / LIBRARIES).as_posix()}",
                path.read_text("utf-8", "replace"),
            ]
    return "\n\n".join(parts)


def compressed(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=6, mtime=0)


def fingerprint(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()[:16]
