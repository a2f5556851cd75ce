"""This is the command `rearguard rule`."""

from typing import Annotated, Any

import typer

from rearguard import api
from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, Whole, read
from rearguard.cli.output import Output, working
from rearguard.errors import InputError


def command(
    file: File,
    units: Annotated[
        list[str] | None, typer.Option("--unit", metavar="NAME", help="Rule on this unit. Repeatable.")
    ] = None,
    settings: Settings = None,
    cards: Cards = None,
    pace: Annotated[
        str | None,
        typer.Option("--pace", metavar="PACE", help="Tell and draw routes at ground, sprint or jump pace."),
    ] = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
    legal: Annotated[
        bool, typer.Option("--legal", help="In the picture, shade where this turn's move may end.")
    ] = False,
    whole: Whole = False,
    force: Force = False,
) -> None:
    """Say who must fall back, by which way, who is cut off, and why."""
    if (legal or whole) and not svg:
        raise InputError(f"--{'legal' if legal else 'whole'} is for a picture. Add --svg PATH.")
    chosen = None
    if pace:
        from rearguard.alphastrike.ruling import read_pace

        chosen = read_pace(pace)
    output = Output(as_json, svg, force)
    scenario = read(file, settings, cards)
    with working("Ruling"):
        report = api.rule(scenario, units or None)

    def picture() -> str:
        ends = api.legal_ends(scenario, *_mover(report, chosen)) if legal else None
        return report.svg(pace=chosen, ends=ends, whole=whole)

    output.send(lambda: report.lines(chosen), report.json, picture)


def _mover(report: api.Report[Any], pace: str | None) -> tuple[str, str]:
    """Returns the one unit whose legal ends are meant, and the pace that its route is drawn at."""
    moving = [ruling for ruling in report if ruling.status == "withdrawing"] or report
    if len(moving) != 1:
        raise InputError("--legal shades the moves of one unit. Pick it with --unit NAME.")
    return moving[0].unit, pace or getattr(moving[0], "recommended", None) or "ground"
