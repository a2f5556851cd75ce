"""Campaigns, each known by its number: record a battle, repair, and begin the next."""

from typing import Annotated, Literal

from pydantic import Field

from rearguard.app.bodies import Body, Saved
from rearguard.app.routing import Key, Query, Reply, Router, download
from rearguard.app.screen import Screen
from rearguard.app.service import Service
from rearguard.app.view_state import ViewState
from rearguard.battle.events import Names
from rearguard.campaign import PROFILES, ending, next_battle
from rearguard.errors import InputError
from rearguard.model import Name, choose
from rearguard.views.alphastrike.ending import victory_text
from rearguard.views.campaign import (
    accounts,
    criticals,
    fate_label,
    history_json,
    roster_csv,
    status_json,
    step_json,
)
from rearguard.views.campaign_report import report_html
from rearguard.views.data import Json

router = Router("/api/campaigns", "Campaigns")
pages = Router()

Number = Annotated[int, Field(ge=1, le=1_000_000)]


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
def list_campaigns(service: Service) -> list[Json]:
    """All campaigns, each with its number, its name and its status."""
    return [
        {"number": number, "name": service.campaigns.name(number)} | status_json(found)
        for number, found in service.campaigns.all().items()
        if found
    ]


@router.get("/{number}")
def get_status(number: Number, service: Service, side: str | None = None) -> Json:
    """The roster: `rearguard campaign status --json`."""
    return status_json(service.campaigns.store(number).campaign(), side)


@router.get("/{number}/history")
def get_history(number: Number, service: Service, unit: str | None = None, side: str | None = None) -> Json:
    """Every step, or those that touched one unit."""
    return history_json(service.campaigns.store(number).history(unit, side))


@router.post("/{number}/battles")
def record_battle(number: Number, body: Record, service: Service, key: Key) -> Json:
    """Ends a battle into the campaign, which it starts if the number is new."""
    try:
        profile = PROFILES[choose("a profile", PROFILES)(body.profile)] if body.profile else None
    except ValueError as error:
        raise InputError(str(error)) from None
    ended = ending(service.battles.battle(body.battle), body.held_by)
    thrown = {name: dice for name, dice in body.salvage.items() if dice is not None}

    step = service.campaigns.store(number, new=True).record(ended, profile, body.purse, thrown, key=key)
    if step.number == 1:
        service.campaigns.rename(number, body.name)
    return step_json(step)


@router.add("PUT", "/{number}/name", status=204)
def rename_campaign(number: Number, body: Rename, service: Service, key: Key) -> None:
    """Gives it another name."""
    service.campaigns.store(number)
    service.campaigns.rename(number, body.name)


@router.post("/{number}/repairs")
def repair_units(number: Number, body: Repair, service: Service, key: Key) -> Json:
    """Repairs units in full, from the side's purse if it keeps one."""
    return step_json(service.campaigns.store(number).repair(body.units, body.side, body.cost, key=key))


@router.post("/{number}/funds")
def add_funds(number: Number, body: Funds, service: Service, key: Key) -> Json:
    """Adds support points to a side's purse."""
    return step_json(service.campaigns.store(number).fund(body.points, body.side, key=key))


@router.post("/{number}/undo")
def undo_step(number: Number, body: UndoStep, service: Service, key: Key) -> Json:
    """Takes back the last step, and gives it."""
    return step_json(service.campaigns.store(number).undo(body.step, key=key))


@router.post("/{number}/next", status=201)
def begin_next_battle(number: Number, service: Service, key: Key) -> Saved:
    """Begins a battle with every unit that can fight, and the damage that was not repaired."""
    scenario, notes = next_battle(service.campaigns.store(number).campaign())
    return Saved.of(service.battles.begin(scenario, key), notes)


@router.get("/{number}/report")
def download_report(number: Number, service: Service, format: Literal["html", "csv"] = "html") -> Reply:
    """The after-action report to print, or the roster for a spreadsheet."""
    store = service.campaigns.store(number)
    text = report_html(store.steps()) if format == "html" else roster_csv(store.campaign())
    return download(text, service.campaigns.name(number), format)


@pages.get("/campaigns/{number}")
def campaign_page(service: Service, number: Number, query: Query) -> Reply:
    screen, view_state = Screen(service), ViewState.model_validate(dict(query))
    store = service.campaigns.store(number)
    return screen.show(
        "campaigns/campaign.html",
        view_state=view_state,
        number=number,
        campaign=store.campaign(),
        campaign_name=service.campaigns.name,
        history=store.history(view_state.unit, view_state.side) if view_state.tab == "history" else None,
        accounts=accounts,
        criticals=criticals,
        fate_label=fate_label,
        victory_text=victory_text,
    )
