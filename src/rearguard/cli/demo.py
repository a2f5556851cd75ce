"""This is the command `rearguard demo`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from rearguard import api, formats
from rearguard.cli.arguments import AsJson
from rearguard.cli.output import note, show, show_json, working
from rearguard.errors import InputError, quoted, suggestion
from rearguard.views.lines import FAINT, STRONG, Line, columns

_FIRST = ("thunderbolt", "hps-2-captured")
_NEXT = (
    ("rearguard demo --save examples", "Copy the examples, to edit them"),
    ("rearguard rule examples/thunderbolt.yaml", "Rule on a file"),
    ("rearguard rule FILE --svg ruling.svg", "Draw the ruling"),
    ("rearguard serve", "Play in a browser"),
    ("rearguard --help", "See every command"),
)


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[EXAMPLE]...", help=", ".join(api.examples()))
    ] = None,
    save: Annotated[
        Path | None, typer.Option("--save", metavar="DIR", help="Copy the examples into this folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rule on bundled examples of both games, and say how to go on."""
    files = api.examples()
    for name in names or ():
        if name not in files:
            raise InputError(f"{quoted(name)} is not an example.{suggestion(name, files)}")
    if save:
        saved = _save([files[name] for name in names or files], save)
        if as_json:
            show_json({"saved": saved})
        else:
            show(map(Line, saved))
        return
    with working("Ruling"):
        reports = {name: api.rule(api.load(files[name])) for name in names or _FIRST}
    if as_json:
        show_json({"examples": [{"name": name, **report.json()} for name, report in reports.items()]})
        return
    for name, report in reports.items():
        show([Line(report.scenario.title or name, style="bold underline"), Line(), *report.lines(), Line()])
    show(_going_on([name for name in files if name not in reports]))


def _going_on(others: list[str]) -> Iterator[Line]:
    yield Line("How to go on", style="bold underline")
    yield Line()
    for line in list(columns(("", ""), [("rearguard demo EXAMPLE", ", ".join(others)), *_NEXT], "  "))[1:]:
        yield line._replace(lead_style=STRONG, style=FAINT)


def _save(files: list[Path], folder: Path) -> list[str]:
    """A copy that is already there may have been edited, so it stays."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{quoted(folder)} cannot be made a folder: {error.strerror}.") from None
    saved = []
    for file in files:
        if (copy := folder / file.name).exists():
            note(f"Kept {copy}, which was already there.")
        else:
            formats.save(copy, file.read_text(encoding="utf-8"))
            saved.append(str(copy))
    return saved
