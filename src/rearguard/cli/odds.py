"""This is the command `rearguard odds`."""

from typing import Annotated

import typer

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.odds import Escape, Odds, escape, odds
from rearguard.cli.arguments import AsJson, Cards, File, Force, Settings, SvgPath, UnitName, of_game, read
from rearguard.cli.output import Output, working
from rearguard.errors import InputError, quoted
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
    sight: Annotated[
        Names,
        typer.Option(
            metavar="[NAME=]SEEN",
            help="With --from: the line of sight as you see it: clear, woods, partial, woods-and-partial "
            "or blocked.",
        ),
    ] = None,
    overheat: Annotated[
        Names, typer.Option(metavar="[NAME=]N", help="With --from: overheat for this much more damage.")
    ] = None,
    physical: Annotated[
        Names, typer.Option(metavar="NAME", help="With --from: this attacker makes a physical attack.")
    ] = None,
    pursuers: Annotated[
        Names,
        typer.Option(
            "--pursuer",
            metavar="NAME",
            help="For escape odds: an enemy that gives chase. Repeatable; by default a likely few.",
        ),
    ] = None,
    moved: Annotated[
        Names,
        typer.Option(
            metavar="NAME[=HOW]",
            help="For escape odds: this unit has made this turn's move. HOW is ground (the default), sprint, "
            "jump, minimum or stood.",
        ),
    ] = None,
    settings: Settings = None,
    cards: Cards = None,
    as_json: AsJson = False,
    svg: SvgPath = None,
    force: Force = False,
) -> None:
    """Chances in Alpha Strike: of crippling under the shots given or, with none, of escape."""
    under_fire = shots or attackers or stood or jumped or inches is not None or sight or overheat or physical
    if under_fire and (pursuers or moved):
        option = "--pursuer" if pursuers else "--moved"
        raise InputError(
            f"{option} is for escape odds, which take no --shot, no --from and none of its options."
        )
    output = Output(as_json, svg, force)
    scenario = of_game(read(file, settings, cards), Scenario, "odds")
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
                sight=_by_name(sight, attackers),
                overheat={name: _points(text) for name, text in _by_name(overheat, attackers).items()},
                physical=physical or (),
            )
        else:
            found = escape(scenario, unit, pursuers or None, moved=_moves(moved))
    output.send(lambda: odds_lines(found), lambda: odds_json(found), lambda: odds_svg(found))


def _by_name(values: Names, attackers: Names) -> dict[str, str]:
    """Reads NAME=VALUE for one attacker, and a bare VALUE for all that are not named."""
    for_all, named = dict[str, str](), dict[str, str]()
    for written in values or ():
        name, _, value = written.rpartition("=")
        if name:
            named[name.strip()] = value
        else:
            for_all = dict.fromkeys(attackers or [""], value)
    return for_all | named


def _moves(values: Names) -> dict[str, str]:
    """Reads NAME=HOW, and a bare NAME for a move on the ground."""
    split = (written.rsplit("=", 1) if "=" in written else (written, "ground") for written in values or ())
    return {name.strip(): how for name, how in split}


def _points(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 9):
        raise InputError(f"--overheat takes a whole number, as in 2 or Dragon=2, not {quoted(text)}.")
    return int(text)
