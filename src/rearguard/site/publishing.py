"""Puts a finished site into its folder, whole or not at all, and leaves the user's own files there alone."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from rearguard.errors import InputError, Problem

FILES = "rearguard-files"
"""In this folder of the site every name holds a hash of what it names."""
TOP_FILES = ("licenses.txt", "manifest.json", "index.html", "service-worker.js")
"""These files lie at the top of the site, and are replaced in this order."""


def check_target(target: Path) -> None:
    """Refuses a folder in which the site would replace something that is not an earlier site."""
    if target.exists() and not target.is_dir():
        raise InputError([Problem("It is a file, and the site needs a folder.", file=str(target))])
    taken = [name for name in TOP_FILES if (target / name).exists()]
    if taken and not (target / FILES).is_dir():
        cause = f"It holds a {taken[0]} that Rearguard did not write. Choose another folder."
        raise InputError([Problem(cause, file=str(target))])


def publish(files: Mapping[str, bytes], target: Path) -> None:
    """Everything is written aside first. What follows is only renaming, which a full disk does not stop."""
    target = target.resolve()
    nearest = next(folder for folder in (target, *target.parents) if folder.exists())
    with TemporaryDirectory(prefix=".rearguard-", dir=nearest) as scratch:
        draft = Path(scratch) / "site"
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if target.exists():
            _replace(draft, target)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(target)


def _replace(draft: Path, target: Path) -> None:
    """A host that serves `target` meanwhile always has every file that its index.html names."""
    current = {path.name for path in (draft / FILES).iterdir()}
    (target / FILES).mkdir(exist_ok=True)
    for path in sorted(path for path in (draft / FILES).rglob("*") if path.is_file()):
        place = target / path.relative_to(draft)
        place.parent.mkdir(parents=True, exist_ok=True)
        path.replace(place)
    for name in TOP_FILES:
        (draft / name).replace(target / name)
    for path in (target / FILES).iterdir():
        if path.name in current:
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
