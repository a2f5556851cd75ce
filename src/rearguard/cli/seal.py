"""This is the command `rearguard seal`."""

from typing import Annotated

import typer

from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, of_game, read
from rearguard.cli.output import Output, working
from rearguard.errors import InputError, quoted
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.seal import seal
from rearguard.views.napoleonic.seal import seal_json, seal_lines


def command(
    file: File,
    unit: Annotated[
        str, typer.Argument(metavar="UNIT", help="The unit's name, or a hex for its whole stack.")
    ],
    # An option takes one value, so the names after the first of `--using A B C` arrive here.
    more: Annotated[list[str] | None, typer.Argument(metavar="NAME", hidden=True)] = None,
    using: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME...", help="Use these real units, or a side's, in place of further ones."),
    ] = None,
    reach: Annotated[
        int | None,
        typer.Option(
            "--reach",
            "--within",
            metavar="HEXES",
            help="With --using: let each move this plain distance, whatever the ground. At 0 they only turn.",
        ),
    ] = None,
    settings: Settings = None,
    cards: Cards = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
    force: Force = False,
) -> None:
    """Find the fewest units that cut off UNIT's retreat and make the melee, with Weak ZOC off and on."""
    if more and not using:
        raise InputError(f"{quoted(more[0])} is one word too many. Put quotes around a name with spaces.")
    if reach is not None and not using:
        raise InputError("--reach is for real units. Name them with --using.")
    output = Output(as_json, svg, force)
    scenario = of_game(read(file, settings, cards), Scenario, "seal")
    with working("Sealing"):
        found = seal(scenario, unit, using and [*using, *(more or ())], reach)

    def picture() -> str:
        from rearguard.views.napoleonic.seal_svg import seal_svg

        return seal_svg(scenario, found)

    output.send(lambda: seal_lines(scenario, found), lambda: seal_json(found), picture)
