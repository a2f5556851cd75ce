"""These routes record a campaign's battles, repair its units, and begin its next battle."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from rearguard.app.bodies import Body, Saved
from rearguard.app.campaigns.page import show_campaign
from rearguard.app.refusals import ask_first
from rearguard.app.routing import Key, Query, Reply, Router, download
from rearguard.app.service import Service
from rearguard.battle.events import Names
from rearguard.campaign import PROFILES, AlreadyRecorded, Step, ending
from rearguard.campaign.spending import NoPrice
from rearguard.errors import InputError, Stale
from rearguard.model import Name, choose
from rearguard.store import CampaignStore
from rearguard.store.campaigns import Confirm
from rearguard.views.campaign import history_json, roster_csv, status_json, step_json, undo_question
from rearguard.views.campaign_report import report_html
from rearguard.views.data import Json

router = Router("/api/campaigns", "Campaigns")
pages = Router()

Number = Annotated[int, Field(ge=1, le=1_000_000)]

_UNITS = "Each by its name, its id or its number."
_AGREED = "Left out or out of date: nothing is undone, and the refusal names what would go."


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
    again: bool = Field(default=False, description="Record it even if the campaign has it already.")
    campaign: str | None = Field(default=None, description="The id of the campaign that you mean.")


class Rename(Body):
    name: Name


class Repair(Body):
    units: Names | None = Field(default=None, description=f"{_UNITS} Left out: all that can be repaired.")
    side: str | None = None
    cost: float | None = Field(default=None, description="Of each, in place of the profile's price.")
    battles: int | None = Field(default=None, description="How many you saw. After another, it is refused.")


class Funds(Body):
    points: float = Field(description="Below 0, they are spent.")
    side: str | None = None


class Removal(Body):
    units: Names = Field(description=_UNITS)
    side: str | None = None


class Merge(Body):
    unit: Name = Field(description="The entry that goes.")
    into: Name = Field(description="The entry whose name and side stay.")
    side: str | None = None


class UndoStep(Body):
    """Give `step` or `revision`."""

    step: int | None = Field(
        default=None, description="The last one that you saw. If there is a later one, nothing is undone."
    )
    revision: int | None = Field(default=None, description=_AGREED)


class Reopen(Body):
    battle: str = Field(description="The id of a running battle.")
    revision: int | None = Field(default=None, description=_AGREED)


class RedoStep(Body):
    revision: int | None = Field(default=None, description="The one that you saw, to have it checked.")


@router.get("")
def list_campaigns(service: Service) -> list[Json]:
    """Lists all campaigns, each with its number, its name and its status."""
    return [
        status_json(found) | {"number": number, "name": service.campaigns.name(number)}
        for number, found in service.campaigns.all().items()
        if found and found.steps
    ]


@router.post("", status=201)
def start_campaign(body: Record, service: Service, key: Key) -> Json:
    """Ends a battle into a new campaign. The answer has its `number`."""
    number, step = service.campaigns.start(lambda store: _record(store, body, service, key), key)
    return {"number": number} | step_json(step)


@router.get("/{number}")
def get_status(number: Number, service: Service, side: str | None = None) -> Json:
    """Gives the roster and the running score, as `rearguard campaign status --json` does."""
    return status_json(service.campaigns.store(number).campaign(), side)


@router.get("/{number}/history")
def get_history(number: Number, service: Service, unit: str | None = None, side: str | None = None) -> Json:
    """Gives every step, or those that touched one unit."""
    return history_json(service.campaigns.store(number).history(unit, side))


@router.add("DELETE", "/{number}", status=204)
def delete_campaign(number: Number, service: Service, key: Key) -> None:
    """Deletes it for good. Its battles stay."""
    service.campaigns.delete(number, key)


@router.post("/{number}/battles")
def record_battle(number: Number, body: Record, service: Service, key: Key) -> Json:
    """Ends a battle into the campaign, which it starts if the number is new."""
    campaigns = service.campaigns
    if body.campaign or campaigns.path(number).exists():
        return step_json(_record(campaigns.store(number), body, service, key))
    return step_json(campaigns.start(lambda store: _record(store, body, service, key), key, number)[1])


def _record(store: CampaignStore, body: Record, service: Service, key: Key) -> Step:
    # The battle may have been changed or deleted since this request was first sent.
    if step := store.recorded_under(key):
        return step
    if body.campaign and body.campaign != store.overview().campaign.id:
        raise Stale("That campaign has been deleted, so the battle was not recorded.")
    try:
        profile = PROFILES[choose("a profile", PROFILES)(body.profile)] if body.profile else None
    except ValueError as error:
        raise InputError(str(error)) from None
    ended = ending(service.battles.battle(body.battle), body.held_by)
    thrown = {name: dice for name, dice in body.salvage.items() if dice is not None}
    try:
        return store.record(ended, profile, body.purse, thrown, body.again, key, body.name)
    except AlreadyRecorded as error:
        if (tie := store.tie(body.battle)) and tie.recorded:
            raise
        raise ask_first(
            f"{error} That one ended in just the same way. Record this too?", again=True
        ) from None


@router.add("PUT", "/{number}/name", status=204)
def rename_campaign(number: Number, body: Rename, service: Service, key: Key) -> None:
    """Gives it another name. That is no step, so an undo leaves it."""
    service.campaigns.store(number).rename(body.name, key)


@router.post("/{number}/repairs")
def repair_units(number: Number, body: Repair, service: Service, key: Key) -> Json:
    """Repairs units in full, from the side's purse if it keeps one. The battle under way follows suit."""
    store = service.campaigns.store(number)
    try:
        return step_json(store.repair(body.units, body.side, body.cost, key, body.battles))
    except NoPrice as error:
        raise InputError(f"{error.cause} Repair it at your own price.") from None


@router.post("/{number}/funds")
def add_funds(number: Number, body: Funds, service: Service, key: Key) -> Json:
    """Adds support points to a side's purse."""
    return step_json(service.campaigns.store(number).fund(body.points, body.side, key))


@router.post("/{number}/removals")
def remove_units(number: Number, body: Removal, service: Service, key: Key) -> Json:
    """Takes units off the roster."""
    return step_json(service.campaigns.store(number).remove(body.units, body.side, key))


@router.post("/{number}/merges")
def merge_units(number: Number, body: Merge, service: Service, key: Key) -> Json:
    """Makes one unit of two entries. It has the damage of the one that fought last."""
    return step_json(service.campaigns.store(number).merge(body.unit, body.into, body.side, key))


def _with_news(step: Step, news: str) -> Json:
    """Gives a step that was undone or redone. Its notes are old, and a page would show them as new."""
    return step_json(step) | {"news": news, "notes": []}


def _agreed_at(seen: int | None) -> Confirm:
    """Gives the check that asks the player first, unless they agreed at the campaign's present revision."""

    def confirm(going: Sequence[Step], revision: int) -> None:
        if seen != revision:
            raise ask_first(undo_question(going), revision=revision)

    return confirm


@router.post("/{number}/undo")
def undo_step(number: Number, body: UndoStep, service: Service, key: Key) -> Json:
    """Takes back the last step, and gives it."""
    named_by_step = body.step is not None and body.revision is None
    confirm = None if named_by_step else _agreed_at(body.revision)
    step = service.campaigns.store(number).undo(body.step, key, confirm)
    return _with_news(step, f"Undone: {step.sentence}")


@router.post("/{number}/reopen")
def reopen_battle(number: Number, body: Reopen, service: Service, key: Key) -> Json:
    """Takes back the record of a battle and every step since, so that the battle can be ended again."""
    step = service.campaigns.store(number).reopen(body.battle, key, _agreed_at(body.revision))
    return _with_news(step, "The battle is open again. End it once more when it is right.")


@router.post("/{number}/redo")
def redo_step(number: Number, body: RedoStep, service: Service, key: Key) -> Json:
    """Puts back the step that was undone last, unless another step has been taken since."""
    step = service.campaigns.store(number).redo(body.revision, key)
    return _with_news(step, f"Redone: {step.sentence}")


@router.post("/{number}/next", status=201)
def begin_next_battle(number: Number, service: Service, key: Key) -> Saved:
    """Gives the battle under way, or begins one with every unit that can fight and its unrepaired damage."""
    return Saved.of(*service.campaigns.store(number).next_battle(key))


@router.get("/{number}/report")
def download_report(number: Number, service: Service, format: Literal["html", "csv"] = "html") -> Reply:
    """Gives the after-action report to print, or the roster for a spreadsheet."""
    store, name = service.campaigns.store(number), service.campaigns.name(number)
    text = report_html(store.steps(), name) if format == "html" else roster_csv(store.campaign())
    return download(text, name, format)


@pages.get("/campaigns/{number}")
def campaign_page(number: Number, service: Service, query: Query) -> Reply:
    return show_campaign(service, number, query)
