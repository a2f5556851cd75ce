"""`rearguard odds`."""

from typing import Annotated

import typer

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.odds import Escape, Odds, escape, odds
from rearguard.cli.arguments import AsJson, File, Settings, SvgPath, UnitName, of_game, read
from rearguard.cli.output import save_svg, show, show_json, working
from rearguard.errors import InputError
from rearguard.views.alphastrike.odds import odds_json, odds_lines
from rearguard.views.odds_svg import odds_svg

Names = list[str] | None


def command(
    file: File,
    unit: UnitName,
    shots: Annotated[
        Names,
        typer.Option(
            "--shot",
            metavar="3@7",
            help="An attack for 3 damage that hits on 7+; 3@7r is from the rear. Repeatable.",
        ),
    ] = None,
    attackers: Annotated[
        Names, typer.Option("--from", metavar="NAME", help="Work out this unit's attack. Repeatable.")
    ] = None,
    stood: Annotated[
        Names, typer.Option(metavar="NAME", help="With --from: this attacker or target stood still.")
    ] = None,
    jumped: Annotated[
        Names, typer.Option(metavar="NAME", help="With --from: this attacker or target jumped.")
    ] = None,
    inches: Annotated[
        float | None,
        typer.Option("--range", metavar="INCHES", help="With --from: the range, as you measured it."),
    ] = None,
    pursuers: Annotated[
        Names,
        typer.Option(
            "--pursuer",
            metavar="NAME",
            help="For escape odds: an enemy that gives chase. Repeatable; by default all that fight.",
        ),
    ] = None,
    settings: Settings = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
) -> None:
    """Exact chances in Alpha Strike: of crippling under the shots given or, with none, of escape."""
    under_fire = shots or attackers or stood or jumped or inches is not None
    if under_fire and pursuers:
        raise InputError(
            "--pursuer is for escape odds, which take no --shot, --from, --stood, --jumped or --range."
        )
    scenario = of_game(read(file, settings), Scenario, "odds")
    found: Odds | Escape
    with working("Working out the odds"):
        if under_fire:
            found = odds(
                scenario,
                unit,
                shots or (),
                attackers or (),
                stood=stood or (),
                jumped=jumped or (),
                inches=inches,
            )
        else:
            found = escape(scenario, unit, pursuers or None)
    if svg:
        save_svg(svg, odds_svg(found))
    if as_json:
        show_json(odds_json(found))
    else:
        show(odds_lines(found))
