"""This is the command `rearguard scan`."""

from typing import Annotated

import typer

from rearguard import api
from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, of_game, read
from rearguard.cli.output import check_svg, save_svg, show, show_json, working
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.scan import NEAR, scan
from rearguard.views.napoleonic.scan import BADGES, badges, scan_json, scan_lines, summary, worst


def command(
    file: File,
    side: Annotated[
        str | None, typer.Option("--side", metavar="SIDE", help="Only this side and its allies.")
    ] = None,
    near: Annotated[
        bool, typer.Option("--near", help=f"Only units within {NEAR} hexes of the enemy.")
    ] = False,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the N most endangered.")] = None,
    settings: Settings = None,
    cards: Cards = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
    force: Force = False,
) -> None:
    """Every unit, as if its stack lost a melee now; the most endangered first."""
    if svg:
        check_svg(svg, force)
    scenario = of_game(read(file, settings, cards), Scenario, "scan")
    with working("Scanning"):
        dangers = [danger for danger in scan(scenario, side) if danger.nearest_enemy or not near]
    if svg:
        words = f"{summary(scenario, dangers)} {BADGES}"
        title = scenario.title or "Who is in danger"
        with working("Drawing"):
            picture = api.draw(
                scenario, badges=badges(worst(dangers, top)), title=title, subtitle=words
            ).svg()
        save_svg(svg, picture, force)
    if as_json:
        show_json(scan_json(scenario, worst(dangers, top)))
    else:
        show(scan_lines(scenario, dangers, top))
