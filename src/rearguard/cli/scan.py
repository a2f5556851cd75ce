"""This is the command `rearguard scan`."""

from typing import Annotated

import typer

from rearguard import api
from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, of_game, read
from rearguard.cli.output import Output, working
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
    """Rule on every unit as if its stack lost a melee now; the most endangered first."""
    output = Output(as_json, svg, force)
    scenario = of_game(read(file, settings, cards), Scenario, "scan")
    with working("Scanning"):
        dangers = [danger for danger in scan(scenario, side) if danger.nearest_enemy or not near]
    shown = worst(dangers, top)

    def picture() -> str:
        title, words = scenario.title or "Who is in danger", f"{summary(scenario, dangers)} {BADGES}"
        return api.draw(scenario, badges=badges(shown), title=title, subtitle=words).svg()

    output.send(lambda: scan_lines(scenario, dangers, top), lambda: scan_json(scenario, shown), picture)
