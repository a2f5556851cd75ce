"""Campaigns, each known by its number: record a battle, repair, and begin the next."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Response
from pydantic import Field

from rearguard.campaign import PROFILES, Step, ending, next_battle
from rearguard.campaign.events import Names
from rearguard.errors import InputError
from rearguard.model import Name, choose
from rearguard.views.campaign import history_json, roster_csv, status_json, step_json
from rearguard.views.campaign_report import report_html
from rearguard.views.data import Json
from rearguard.web.desk import RequestKey, TheDesk
from rearguard.web.downloads import download
from rearguard.web.routes.battles import Saved
from rearguard.web.routes.referee import Body

router = APIRouter(prefix="/campaigns", tags=["Campaigns"])

Number = Annotated[int, Path(ge=1, le=1_000_000)]


class Record(Body):
    battle: str = Field(description="The id of a running battle.")
    held_by: str | None = Field(
        default=None, description="A side or 'nobody'. Left out: the last one fighting."
    )
    profile: str | None = Field(default=None, examples=list(PROFILES))
    purse: float | None = Field(default=None, description="Support points that each side starts with.")
    salvage: dict[str, int | None] = Field(
        default={}, description="The 2D6 thrown for each wreck, by its name. The others are rolled."
    )
    name: Name | None = Field(default=None, description="For a campaign that this battle starts.")


class Rename(Body):
    name: Name


class Repair(Body):
    units: Names | None = Field(default=None, description="Left out: all that can be repaired.")
    side: str | None = None
    cost: float | None = Field(default=None, description="Of each, in place of the profile's price.")


class Funds(Body):
    points: float = Field(description="Below 0, they are spent.")
    side: str | None = None


class UndoStep(Body):
    step: int = Field(description="The last one that you saw. If there is a later one, nothing is undone.")


@router.get("")
def list_campaigns(desk: TheDesk) -> list[Json]:
    """All campaigns, each with its number, its name and its status."""
    return [
        {"number": number, "name": desk.campaign_name(number)} | status_json(found)
        for number, found in desk.campaigns().items()
        if found
    ]


@router.get("/{number}")
def get_status(number: Number, desk: TheDesk, side: str | None = None) -> Json:
    """The roster: `rearguard campaign status --json`."""
    return status_json(desk.campaign(number).campaign(), side)


@router.get("/{number}/history")
def get_history(number: Number, desk: TheDesk, unit: str | None = None, side: str | None = None) -> Json:
    """Every step, or those that touched one unit."""
    return history_json(desk.campaign(number).history(unit, side))


@router.post("/{number}/battles")
def record_battle(number: Number, record: Record, desk: TheDesk, key: RequestKey) -> Json:
    """Ends a battle into the campaign, which it starts if the number is new."""
    try:
        profile = PROFILES[choose("a profile", PROFILES)(record.profile)] if record.profile else None
    except ValueError as error:
        raise InputError(str(error)) from None
    ended = ending(desk.battles.battle(record.battle), record.held_by)
    thrown = {name: dice for name, dice in record.salvage.items() if dice is not None}

    def write() -> Step:
        step = desk.campaign(number, new=True).record(ended, profile, record.purse, thrown)
        if step.number == 1:
            desk.name_campaign(number, record.name)
        return step

    return step_json(desk.once(key, write))


@router.put("/{number}/name", status_code=204)
def rename_campaign(number: Number, rename: Rename, desk: TheDesk, key: RequestKey) -> None:
    """Gives it another name."""
    desk.campaign(number)
    desk.once(key, lambda: desk.name_campaign(number, rename.name))


@router.post("/{number}/repairs")
def repair_units(number: Number, repair: Repair, desk: TheDesk, key: RequestKey) -> Json:
    """Repairs units in full, from the side's purse if it keeps one."""
    return step_json(
        desk.once(key, lambda: desk.campaign(number).repair(repair.units, repair.side, repair.cost))
    )


@router.post("/{number}/funds")
def add_funds(number: Number, funds: Funds, desk: TheDesk, key: RequestKey) -> Json:
    """Adds support points to a side's purse."""
    return step_json(desk.once(key, lambda: desk.campaign(number).fund(funds.points, funds.side)))


@router.post("/{number}/undo")
def undo_step(number: Number, undo: UndoStep, desk: TheDesk, key: RequestKey) -> Json:
    """Takes back the last step, and gives it."""
    return step_json(desk.once(key, lambda: desk.campaign(number).undo(undo.step)))


@router.post("/{number}/next", status_code=201)
def begin_next_battle(number: Number, desk: TheDesk, key: RequestKey) -> Saved:
    """Begins a battle with every unit that can fight, and the damage that was not repaired."""
    scenario, notes = next_battle(desk.campaign(number).campaign())
    return desk.once(key, lambda: Saved.of(desk.battles.begin(scenario), notes))


@router.get("/{number}/report", response_class=Response)
def download_report(number: Number, desk: TheDesk, format: Literal["html", "csv"] = "html") -> Response:
    """The after-action report to print, or the roster for a spreadsheet."""
    store = desk.campaign(number)
    text = report_html(store.steps()) if format == "html" else roster_csv(store.campaign())
    return download(text, desk.campaign_name(number), format)
