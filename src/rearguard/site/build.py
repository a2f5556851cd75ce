"""Puts the site together: the packs, the scripts, the start page and the service worker."""

import base64
import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rearguard import api
from rearguard.app.routing import LARGEST_UPLOAD, LONGEST_JOB
from rearguard.errors import InputError, Problem
from rearguard.site import packs, pins
from rearguard.site.dispatch import Request, path_pattern
from rearguard.site.fetching import Tell, obtain
from rearguard.site.in_browser import BUILT_IN_CARDS, App, site_routes
from rearguard.site.publishing import FILES, check_target, publish
from rearguard.site.start_page import manifest, start_page

HERE = Path(__file__).parent
PACKAGE = HERE.parent

_RUN_IN_BROWSER = ("__init__.py", "dispatch.py", "in_browser.py")
# The page has no need of these, which only the workers load.
_WORKER_SCRIPTS = ("worker.js", "folder.js", "python.js", "pyodide.js", "pyodide.asm.js")
_ICON_WIDTHS = (192, 512)


def build(
    target: Path, cache: Path, wheels: Path | None = None, cards: str | None = None, tell: Tell = print
) -> int:
    """Writes the site into `target`, and returns how many bytes a first visit downloads at most.

    `cache` keeps downloads and compiled libraries for the next build. `cards` is the text of a card file.
    """
    if wheels and not wheels.is_dir():
        raise InputError([Problem("There is no such folder.", file=str(wheels))])
    try:
        check_target(target)
        packs.find_node()
        cache.mkdir(parents=True, exist_ok=True)
        package, *libraries = obtain([pins.RUNTIME, *pins.WHEELS], wheels, cache, tell)
        compiled = _compiled_libraries(package, libraries, cache, tell)
        with TemporaryDirectory() as scratch:
            tell("Compiling Rearguard.")
            app = _app_pack(compiled, Path(scratch), cards)
            home = App(Path(scratch) / "data").reply(Request("GET", "/")).text
        files = _site_files(compiled, app, str(home))
        publish(files, target)
    except OSError as error:
        cause = f"The site cannot be written: {error.strerror or error}."
        raise InputError([Problem(cause, file=str(error.filename or target))]) from None
    return sum(len(content) for name, content in files.items() if name != "licenses.txt")


def _compiled_libraries(package: Path, wheels: Sequence[Path], cache: Path, tell: Tell) -> Path:
    """Gives a folder with Pyodide in `runtime`, the libraries' bytecode in `lib`, and the packs of both."""
    recipe = [HERE / name for name in ("packs.py", "precompiling.py", "run_in_pyodide.mjs")]
    kept = cache / f"libraries-{packs.fingerprint(path.read_bytes() for path in (package, *wheels, *recipe))}"
    if kept.is_dir():
        return kept
    tell("Compiling the libraries.")
    with TemporaryDirectory(dir=cache) as scratch:
        root = Path(scratch) / "libraries"
        root.mkdir()
        runtime = root / "runtime"
        packs.unpack_runtime(package, runtime)
        packs.unpack_libraries(runtime, wheels, root)
        packs.run_in_pyodide(runtime, "compile_libraries", {"/staged": root / "lib"})
        (root / "libraries.bin").write_bytes(packs.pack(root, "lib"))
        (root / "runtime.bin").write_bytes(packs.compressed((runtime / "pyodide.asm.wasm").read_bytes()))
        try:
            root.rename(kept)
        except OSError:
            if not kept.is_dir():  # Otherwise another build has just made the same.
                raise
    return kept


def _app_pack(compiled: Path, root: Path, cards: str | None) -> bytes:
    copy = root / "app" / "rearguard"
    shutil.copytree(PACKAGE, copy, ignore=_left_out, copy_function=shutil.copyfile)
    (copy / "examples").mkdir()
    for example in api.examples().values():
        shutil.copyfile(example, copy / "examples" / example.name)
    if cards:
        (root / "app" / BUILT_IN_CARDS).write_text(cards, "utf-8")
    packs.run_in_pyodide(
        compiled / "runtime", "compile_app", {"/staged": compiled / "lib", "/app": root / "app"}
    )
    return packs.pack(root, "app")


def _left_out(folder: str, names: list[str]) -> list[str]:
    if Path(folder) == HERE:
        return [name for name in names if name not in _RUN_IN_BROWSER]
    elsewhere = ("cli", "web", "examples", "__main__.py") if Path(folder) == PACKAGE else ()
    return [*elsewhere, "static", "__pycache__"]


def _site_files(compiled: Path, app: bytes, home: str) -> dict[str, bytes]:
    """Gives every file of the site by its address. An unchanged pack keeps its address in a new version."""
    files: dict[str, bytes] = {}

    def add(name: str, content: bytes) -> str:
        stem, ending = name.split(".")
        address = f"{FILES}/{stem}-{packs.fingerprint([content])}.{ending}"
        files[address] = content
        return address

    pack_list, icons = {}, {}
    for name in ("runtime", "libraries", "app"):
        content = app if name == "app" else (compiled / f"{name}.bin").read_bytes()
        pack_list[name] = {"address": add(f"{name}.bin", content), "size": len(content)}
    for width in _ICON_WIDTHS:
        icons[width] = add(f"icon{width}.png", (HERE / f"icon-{width}.png").read_bytes())

    static = _static_files(compiled / "runtime")
    # The service worker and the start page come from the files beside this one.
    made_here = [path.read_bytes() for path in sorted(HERE.iterdir()) if path.is_file()]
    version = packs.fingerprint([*files.values(), *static.values(), *made_here])
    static["site/version.js"] = _constants(
        "export const",
        VERSION=version,
        PACKS=pack_list,
        PYODIDE=json.loads((compiled / "runtime" / "pyodide-lock.json").read_bytes())["info"],
        STANDARD_LIBRARY=f"/{packs.STANDARD_LIBRARY}",
        HEAVY_ROUTES=[f"{route.method} {path_pattern(route.path)}" for route in site_routes() if route.heavy],
        LARGEST_UPLOAD=LARGEST_UPLOAD,
        LONGEST_JOB_SECONDS=LONGEST_JOB,
    )
    folder = f"{FILES}/{version}"
    files |= {f"{folder}/{name}": content for name, content in static.items()}

    scripts = [name for name in static if name.endswith(".js") and Path(name).name not in _WORKER_SCRIPTS]
    scripts.remove("too_old.js")
    page, described = start_page(home, folder, scripts, icons[192]), manifest(icons)
    hashes = {address: _integrity(content) for address, content in files.items()}
    known = _constants("const", VERSION=version, START_PAGE=page, MANIFEST=described, FILES=hashes)
    return files | {
        "index.html": page.encode(),
        "manifest.json": described.encode(),
        "service-worker.js": known + (HERE / "service-worker.js").read_bytes(),
        "licenses.txt": packs.licenses(compiled).encode(),
    }


def _static_files(runtime: Path) -> dict[str, bytes]:
    files = _files_in(PACKAGE / "app" / "static")
    files |= {f"site/{name}": content for name, content in _files_in(HERE / "static").items()}
    files["host.js"] = b'export * from "./site/host.js";\n'
    # Some hosts do not know that .mjs is JavaScript.
    for name in ("pyodide", "pyodide.asm"):
        files[f"site/{name}.js"] = (runtime / f"{name}.mjs").read_bytes()
    return files


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _constants(keyword: str, **values: object) -> bytes:
    return "".join(f"{keyword} {name} = {json.dumps(value)};\n" for name, value in values.items()).encode()


def _integrity(content: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()
