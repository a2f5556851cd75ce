"""These are the commands under `rearguard campaign`."""

import io
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from rearguard import alphastrike, campaign, formats, store
from rearguard.cli.arguments import AsJson, Cards, of_game, read
from rearguard.cli.campaign_files import about, read_battle, read_profile, stored_battle
from rearguard.cli.output import note, show, show_json, working, write
from rearguard.errors import InputError, Stale, quoted, suggestion
from rearguard.formats.exports import read_export
from rearguard.reasons import counted
from rearguard.store import CampaignStore
from rearguard.views import battle as battle_views
from rearguard.views import campaign as views
from rearguard.views.campaign_report import report_html
from rearguard.views.lines import Line, columns

command = typer.Typer(help="Keep fates and repairs from battle to battle.", no_args_is_help=True)

Db = Annotated[str, typer.Argument(metavar="DB", help="The campaign's file, such as war.db.")]
BattleFile = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A scenario or roster with its hits, an exported battle, or the app's database."
    ),
]
Side = Annotated[str | None, typer.Option("--side", metavar="SIDE", help="Only this side.")]
BattleId = Annotated[
    str | None, typer.Option("--battle", metavar="ID", help="A running battle, by its id or its title.")
]
Out = Annotated[
    Path | None, typer.Option("--out", "-o", metavar="OUT", help="A file; standard output unless given.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace OUT if it exists.")]

_EXPORTS = ("json", "csv", "html")


@command.command()
def record(
    db: Db,
    file: BattleFile,
    held_by: Annotated[
        str | None,
        typer.Option(metavar="SIDE", help="Who holds the field, or nobody. Default: the last side fighting."),
    ] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME", help="aces (for a new campaign), hot-spots, or a file.")
    ] = None,
    purse: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Start each side with a purse of support points.")
    ] = None,
    salvage: Annotated[
        list[str] | None,
        typer.Option(metavar="UNIT=2D6", help="Your own salvage roll for a wreck. Repeatable."),
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Record it even if it is there already.")] = False,
    battle: BattleId = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What to call a campaign that this starts.")
    ] = None,
    cards: Cards = None,
    as_json: AsJson = False,
) -> None:
    """Take in a finished battle. If DB is new, this starts the campaign."""
    rolls, prices = dict(map(_salvage_roll, salvage or ())), read_profile(profile) if profile else None
    fought = read_battle(file, battle, cards or ())
    with about(file), working("Ruling"):
        ending = campaign.ending(fought, held_by)
    try:
        with working("Recording"):
            step = CampaignStore(db).record(ending, prices, purse, rolls, again, name=name)
    except campaign.AlreadyRecorded as error:
        raise InputError(f"{error} Nothing was changed. If it was fought twice, give --again.") from None
    _show_step(step, as_json)
    if not (held_by or ending.victory.held_by) and any(one.fate == "abandoned" for one in ending.results):
        note("To name that side, run 'rearguard campaign undo DB' and record again with --held-by SIDE.")


def _salvage_roll(text: str) -> tuple[str, int]:
    name, _, total = text.rpartition("=")
    if not (name and total.strip().isdecimal() and len(total) < 9):
        raise InputError(f"--salvage: {quoted(text)} is not UNIT=2D6, as in Locust=7.")
    return name, int(total)


def _answer(as_json: bool, data: object, lines: Iterable[Line]) -> None:
    if as_json:
        show_json(data)
    else:
        show(lines)


def _show_step(step: campaign.Step, as_json: bool) -> None:
    _answer(as_json, views.step_json(step), views.step_lines(step))


@command.command()
def status(db: Db, side: Side = None, as_json: AsJson = False) -> None:
    """Show each unit's fate, its damage and the cost of its repair."""
    with working("Reading"):
        now = CampaignStore(db).campaign()
    _answer(as_json, views.status_json(now, side), views.status_lines(now, side))


@command.command()
def repair(
    db: Db,
    units: Annotated[list[str] | None, typer.Argument(metavar="UNIT...", help="Whom to repair.")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every unit that can be repaired.")] = False,
    side: Side = None,
    cost: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Your own price for each, not the profile's.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Repair units in full, from their side's purse if it has one."""
    if bool(units) == everyone:
        raise InputError("Name the units to repair, or give --all.")
    with working("Repairing"):
        step = CampaignStore(db).repair(units or None, side, cost)
    _show_step(step, as_json)


@command.command(context_settings={"ignore_unknown_options": True})
def fund(
    db: Db,
    points: Annotated[float, typer.Argument(metavar="POINTS", help="Below 0 to spend them.")],
    side: Annotated[str | None, typer.Option("--side", metavar="SIDE", help="Whose purse.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add support points to a side's purse, or start one."""
    with working("Recording"):
        step = CampaignStore(db).fund(points, side)
    _show_step(step, as_json)


@command.command()
def history(
    db: Db,
    unit: Annotated[str | None, typer.Argument(metavar="[UNIT]", help="Left out: every step.")] = None,
    side: Side = None,
    as_json: AsJson = False,
) -> None:
    """Tell one unit's story, or list the campaign's steps."""
    with working("Reading"):
        steps = CampaignStore(db).history(unit, side)
    lines = views.history_lines if unit is None else views.unit_history_lines
    if as_json:
        show_json(views.history_json(steps))
    else:
        show(lines(steps))


@command.command()
def remove(
    db: Db,
    units: Annotated[list[str], typer.Argument(metavar="UNIT...", help="Each by its name or its number.")],
    side: Side = None,
    as_json: AsJson = False,
) -> None:
    """Take units off the roster."""
    with working("Recording"):
        step = CampaignStore(db).remove(units, side)
    _show_step(step, as_json)


@command.command()
def merge(
    db: Db,
    unit: Annotated[str, typer.Argument(metavar="UNIT", help="The entry that goes, by name or number.")],
    into: Annotated[str, typer.Argument(metavar="INTO", help="The entry whose name and side stay.")],
    side: Side = None,
    as_json: AsJson = False,
) -> None:
    """Make one unit of two entries. It has the damage of the one that fought last."""
    with working("Recording"):
        step = CampaignStore(db).merge(unit, into, side)
    _show_step(step, as_json)


@command.command()
def rename(
    db: Db,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Its new name.")],
    as_json: AsJson = False,
) -> None:
    """Give the campaign a name."""
    campaign_store = CampaignStore(db)
    campaign_store.rename(name)
    kept = campaign_store.name()
    _answer(as_json, {"name": kept}, [Line(f"The campaign is now called {kept}.")])


@command.command()
def undo(
    db: Db,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="At a terminal, do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take back the last step, such as a battle or a repair."""
    campaign_store, agreed = CampaignStore(db), None
    # The question is asked outside the transaction, which would keep the app waiting for the answer too.
    if not (yes or as_json) and sys.stdin.isatty():
        agreed = campaign_store.steps()[-1]
        if not typer.confirm(views.undo_question([agreed]) + "\nGo on?", err=True):
            note("Nothing was undone.")
            return

    def as_agreed(going: Sequence[campaign.Step], _revision: int) -> None:
        if agreed and list(going) != [agreed]:
            raise Stale("The campaign has changed meanwhile, so nothing was undone.")

    with working("Undoing"):
        step = campaign_store.undo(confirm=as_agreed)
    _answer(as_json, {"undone": views.step_json(step)}, [Line(step.text, "Undone: ")])


@command.command()
def redo(db: Db, as_json: AsJson = False) -> None:
    """Put back the step that was undone last."""
    with working("Redoing"):
        step = CampaignStore(db).redo()
    _answer(as_json, {"redone": views.step_json(step)}, [Line(step.text, "Redone: ")])


@command.command("next")
def next_battle(
    db: Db,
    onto: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A scenario that gives the battlefield, places and newcomers."),
    ] = None,
    side: Side = None,
    cards: Cards = None,
    out: Out = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write the next battle's scenario. Damage that was not repaired stays."""
    field = of_game(read(onto, cards=cards), alphastrike.Scenario, "campaign next") if onto else None
    ending = out.suffix.lower() if out and str(out) != "-" else ".json" if as_json else ".yaml"
    if ending not in (".yaml", ".yml", ".json"):
        raise InputError(f"-o: {quoted(out)} must end in .yaml or .json.")
    with working("Writing"):
        scenario, notes = campaign.next_battle(CampaignStore(db).campaign(), side, field)
        written = formats.dump(scenario, "json" if ending == ".json" else "yaml")
    _put(written, db, out, force, as_json)
    for text in notes:
        note(text)


@command.command()
def export(
    db: Db,
    out: Out = None,
    format: Annotated[
        str | None, typer.Option(metavar="KIND", help="json, csv or html. Default: by OUT's ending, or json.")
    ] = None,
    battle: BattleId = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write JSON of everything, a CSV roster or an HTML report."""
    kind = (format or (out and out.suffix[1:]) or "json").lower()
    if kind not in _EXPORTS:
        raise InputError(f"An export cannot be {quoted(kind)}.{suggestion(kind, _EXPORTS)}")
    if kind != "json" and (battle or (as_json and not out)):
        raise InputError(f"{'--battle' if battle else '--json'} writes JSON, not {kind}.")
    with about(db), working("Writing"):
        if kind == "csv":
            text = views.roster_csv(CampaignStore(db).campaign())
        elif kind == "html":
            text = report_html(CampaignStore(db).steps(), CampaignStore(db).name())
        else:
            text = json.dumps(stored_battle(db, battle).written() if battle else store.export(db)) + "\n"
    _put(text, db, out, force, as_json)


def _put(text: str, db: str, out: Path | None, force: bool, as_json: bool) -> None:
    if out is None or str(out) == "-":
        # What is piped into a file is UTF-8 and keeps its line ends, whatever the console's habits.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        write(text)
        return
    if out.exists() and out.samefile(db):
        raise InputError(f"-o: {quoted(out)} is the campaign itself.")
    formats.save(out, text, overwrite=force)
    if as_json:
        show_json({"file": str(out)})
    else:
        note(f"Wrote {out}")


@command.command("import")
def restore(
    db: Db,
    file: Annotated[str, typer.Argument(metavar="FILE", help="JSON from export, or a battle from the app.")],
    as_json: AsJson = False,
) -> None:
    """Read an export into DB. It never replaces a campaign."""
    source = formats.open_source(file)
    with about(source.name), working("Importing"):
        steps, battles = store.restore(db, read_export(source))
    text = f"Imported {counted(len(steps), 'step')} and {counted(len(battles), 'running battle')}."
    _answer(as_json, {"steps": len(steps), "battles": [one.id for one in battles]}, [Line(text)])


@command.command()
def battles(db: Db, battle: BattleId = None, as_json: AsJson = False) -> None:
    """List the app's running battles. With --battle, show one's log."""
    if battle:
        with about(db), working("Reading"):
            one = stored_battle(db, battle)
        if as_json:
            show_json(battle_views.battle_json(one))
        else:
            show(battle_views.log_lines(one.log()))
        return
    if not Path(db).exists():
        raise InputError(f"{db}: There is no such file.")
    listings = store.Store(db).battles()
    rows = [(one.id, one.rules, str(one.turn), str(one.units), one.title or "") for one in listings]
    table = (
        columns(("Id", "Rules", "Turn", "Units", "Title"), rows) if rows else [Line("No running battles.")]
    )
    _answer(as_json, {"battles": [one._asdict() for one in listings]}, table)


@command.command()
def profile(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="aces, hot-spots, or a file to check.")
    ] = "aces",
    as_json: AsJson = False,
) -> None:
    """Print a profile of repair costs, to save and edit into your own."""
    import yaml

    data = read_profile(name).model_dump(mode="json")
    if as_json:
        show_json(data)
    else:
        write(yaml.safe_dump(data, sort_keys=False, default_flow_style=None))
