"""This is the command `rearguard check`."""

from typing import Annotated

import typer

from rearguard import api
from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, UnitName, Whole, read
from rearguard.cli.output import Output, working
from rearguard.views.alphastrike.rulings import verdict_json, verdict_lines


def command(
    file: File,
    unit: UnitName,
    to: Annotated[
        str, typer.Option("--to", metavar="POINT", help="Where it ends: inches as 30,14.5 or a hex as 0507.")
    ],
    via: Annotated[
        list[str] | None,
        typer.Option("--via", metavar="POINT", help="A point on the way, in order. Repeatable."),
    ] = None,
    pace: Annotated[str, typer.Option("--pace", metavar="PACE", help="ground, sprint or jump.")] = "ground",
    settings: Settings = None,
    cards: Cards = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
    whole: Whole = False,
    force: Force = False,
) -> None:
    """Say whether an Alpha Strike move is a legal withdrawal. Exits with 1 if it is not.

    With no --via, the move takes the cheapest safe way to its end. A picture shades every legal end.
    """
    output = Output(as_json, svg, force)
    scenario = read(file, settings, cards)
    with working("Checking"):
        verdict = api.check(scenario, unit, to, via or (), pace)

    def picture() -> str:
        ends = api.legal_ends(scenario, unit, pace)
        return api.rule(scenario, [unit]).svg(verdict=verdict, ends=ends, whole=whole)

    output.send(lambda: verdict_lines(verdict), lambda: verdict_json(verdict), picture)
    raise typer.Exit(0 if verdict.legal else 1)
