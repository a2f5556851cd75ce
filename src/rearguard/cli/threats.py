"""This is the command `rearguard threats`."""

from typing import Annotated

import typer

from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, of_game, read
from rearguard.cli.output import Output, working
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.planning import threats
from rearguard.views.napoleonic.planning import threats_json, threats_lines


def command(
    file: File,
    side: Annotated[
        str, typer.Option("--side", metavar="SIDE", help="The side that is threatened, with its allies.")
    ],
    settings: Settings = None,
    cards: Cards = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
    force: Force = False,
) -> None:
    """Find what the enemy can capture of a side next turn, and the moves that prevent it."""
    output = Output(as_json, svg, force)
    scenario = of_game(read(file, settings, cards), Scenario, "threats")
    with working("Searching"):
        found = threats(scenario, side)

    def picture() -> str:
        from rearguard.views.napoleonic.planning_svg import threats_svg

        return threats_svg(scenario, found)

    output.send(lambda: threats_lines(found), lambda: threats_json(found), picture)
