"""Finds each pinned file: in the user's own folder, then in the download cache, then at its source."""

import hashlib
import shutil
import subprocess
import sys
import urllib.request
from collections.abc import Callable, Sequence
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

from rearguard.errors import InputError, Problem
from rearguard.site import pins
from rearguard.site.pins import Pin

Tell = Callable[[str], None]

_PATIENCE_SECONDS = 60


class _Unavailable(Exception):
    """One file cannot be had. The message says why."""


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def obtain(wanted: Sequence[Pin], wheels: Path | None, cache: Path, tell: Tell) -> list[Path]:
    """Gives a path for each pin, or names every file that cannot be had."""
    found, problems = [], []
    for pin in wanted:
        try:
            found.append(_supplied(pin, wheels, tell) or _downloaded(pin, cache, tell))
        except _Unavailable as why:
            cause = f"It cannot be had from {pin.source}: {why}"
            advice = "Put a copy in a folder, and name that with --wheels."
            problems.append(Problem(f"{cause.rstrip('.')}. {advice}", file=pin.file))
    if problems:
        raise InputError(problems)
    return found


def _supplied(pin: Pin, wheels: Path | None, tell: Tell) -> Path | None:
    """The user's copy is trusted even where it differs, since it may be a build of their own."""
    if wheels is None:
        return None
    usable = [
        path
        for path in sorted(wheels.iterdir())
        if path.name.lower().startswith(f"{pin.name}-")
        and path.name.endswith(("-none-any.whl", f"-{pins.PLATFORM}.whl"))
        and pin.file.endswith(".whl")
    ]
    if (wheels / pin.file).is_file():
        usable = [wheels / pin.file]
    if len(usable) > 1:
        raise InputError([Problem(f"It holds several wheels of {pin.name}. Leave one.", file=str(wheels))])
    if usable and sha256(usable[0]) != pin.sha256:
        tell(f"Using {usable[0]} unverified: it is not the pinned file.")
    return usable[0] if usable else None


def _downloaded(pin: Pin, cache: Path, tell: Tell) -> Path:
    kept = cache / pin.file
    if kept.is_file() and sha256(kept) == pin.sha256:
        return kept
    tell(f"Fetching {pin.name} {pin.version} from {pin.source}.")
    with TemporaryDirectory(dir=cache) as folder:
        fetched = Path(folder) / pin.file
        _fetch(pin, fetched)
        if not fetched.is_file() or sha256(fetched) != pin.sha256:
            raise _Unavailable(f"what came does not have the SHA-256 {pin.sha256}")
        return fetched.replace(kept)


def _fetch(pin: Pin, target: Path) -> None:
    """pip and npm do the fetching where they can, so that the user's mirror and proxy settings hold."""
    if pin.source == "npm":
        npm = shutil.which("npm")
        if npm is None:
            raise _Unavailable("npm is not installed")
        _run([npm, "pack", "--loglevel=error", f"{pin.name}@{pin.version}"], target.parent)
    elif pin.source == "PyPI":
        platform = target.stem.rpartition("-")[2].split(".")[-1]
        options = ["--no-deps", "--only-binary", ":all:", "--python-version", pins.PYTHON_VERSION]
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        _run([*pip, *options, "--platform", platform, f"{pin.name}=={pin.version}"], target.parent)
    else:
        address = pins.PYODIDE_DISTRIBUTION + pin.file
        try:
            with urllib.request.urlopen(address, timeout=_PATIENCE_SECONDS) as answer:
                target.write_bytes(answer.read())
        except (OSError, HTTPException) as error:
            raise _Unavailable(f"{address} gave {getattr(error, 'reason', error)}") from None


def _run(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        lines = [line for line in done.stderr.splitlines() if line and not line.startswith("WARNING")]
        raise _Unavailable(lines[0] if lines else f"the download ended with status {done.returncode}")
