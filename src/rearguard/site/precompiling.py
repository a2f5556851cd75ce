"""Runs in Pyodide while the site is built, so that a phone has nothing to compile when it starts."""

import py_compile
import sys
from pathlib import Path


def compile_libraries() -> None:
    _replace_sources(Path("/staged"), keep_docstrings=False)


def compile_app() -> None:
    """Compiles the modules and the templates, and plans a route, so that a faulty wheel fails the build."""
    _replace_sources(Path("/app"), keep_docstrings=True)
    sys.path += ["/app", *map(str, Path("/staged").glob("*/site-packages"))]
    from rearguard.site.in_browser import App, compile_templates

    compile_templates()
    App(Path("/data")).warm_up()


def _replace_sources(folder: Path, keep_docstrings: bool) -> None:
    for source in sorted(folder.rglob("*.py")):
        py_compile.compile(
            str(source),
            cfile=f"{source}c",
            dfile=str(source.relative_to(folder)),
            doraise=True,
            optimize=0 if keep_docstrings else 2,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        source.unlink()
