"""This is the command `rearguard plan`."""

from typing import Annotated

import typer

from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, of_game, read
from rearguard.cli.output import Output, working
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.planning import plan
from rearguard.views.napoleonic.planning import plan_json, plan_lines


def command(
    file: File,
    side: Annotated[
        str, typer.Option("--side", metavar="SIDE", help="The side that moves, with its allies.")
    ],
    settings: Settings = None,
    cards: Cards = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
    force: Force = False,
) -> None:
    """Find this turn's best captures for a side, with real units and legal moves."""
    output = Output(as_json, svg, force)
    scenario = of_game(read(file, settings, cards), Scenario, "plan")
    with working("Planning"):
        found = plan(scenario, side)

    def picture() -> str:
        from rearguard.views.napoleonic.planning_svg import plan_svg

        return plan_svg(scenario, found)

    output.send(lambda: plan_lines(found), lambda: plan_json(found), picture)
