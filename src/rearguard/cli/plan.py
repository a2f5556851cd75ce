"""This is the command `rearguard plan`."""

from typing import Annotated

import typer

from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, of_game, read
from rearguard.cli.output import check_svg, save_svg, show, show_json, working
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
    """This turn's best captures for a side, with real units and legal moves."""
    if svg:
        check_svg(svg, force)
    scenario = of_game(read(file, settings, cards), Scenario, "plan")
    with working("Planning"):
        found = plan(scenario, side)
    if svg:
        from rearguard.views.napoleonic.planning_svg import plan_svg

        with working("Drawing"):
            picture = plan_svg(scenario, found)
        save_svg(svg, picture, force)
    if as_json:
        show_json(plan_json(found))
    else:
        show(plan_lines(found))
