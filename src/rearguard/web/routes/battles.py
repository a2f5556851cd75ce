"""Running battles: begin one, play events, undo, and download the position."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi import Body as InBody
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, SkipValidation

from rearguard import api, formats
from rearguard.alphastrike.ruling import Pace
from rearguard.campaign import Battle, Event, IllegalMove, ending, read_event
from rearguard.campaign.events import AddUnits, Edit, Move, Play, SetBattlefield
from rearguard.campaign.state import Scenario
from rearguard.errors import InputError, quoted, suggestion
from rearguard.views.battle import battle_json, ending_json
from rearguard.views.data import Json
from rearguard.web.desk import Desk, Key, RequestKey, TheDesk, units_of
from rearguard.web.downloads import download
from rearguard.web.routes.referee import Body, WrittenScenario
from rearguard.web.uploads import Uploads
from rearguard.web.workers import apart

router = APIRouter(prefix="/battles", tags=["Battles"])

# Each event's own schema gives its `kind` a default, but nothing else tells them apart.
WrittenEvent = Annotated[SkipValidation[Play | Edit], InBody(json_schema_extra={"required": ["kind"]})]


class NewBattle(Body):
    """Give one of the two."""

    scenario: WrittenScenario | None = None
    example: str | None = Field(default=None, examples=list(api.examples()))


class Undo(Body):
    revision: int = Field(
        description="The one that you last saw. If the battle has moved on, nothing is undone."
    )
    number: int | None = Field(default=None, description="Of an event in the log. Left out: the last.")


class Saved(BaseModel):
    id: str
    revision: int
    turn: int
    text: str = Field(description="The last line of its log.")
    notes: list[str] = Field(description="What was guessed or left out.")

    @classmethod
    def of(cls, battle: Battle, notes: tuple[str, ...] = ()) -> "Saved":
        text = "".join(line.text for line in battle.log(last=1))
        return cls(id=str(battle.id), revision=battle.revision, turn=battle.turn, text=text, notes=[*notes])


def _example(name: str) -> Scenario:
    if name not in (examples := api.examples()):
        raise InputError(f"There is no example called {quoted(name)}.{suggestion(name, examples)}")
    return api.load(examples[name])


def _played(desk: Desk, id: str, event: Event, key: str | None, notes: tuple[str, ...] = ()) -> Saved:
    before = desk.battles.battle(id)
    try:
        battle = desk.battles.play(id, event, key)
    except IllegalMove as refused:
        # The page that shows why is asked for next, and need not have the move judged again.
        if refused.verdict and isinstance(event, Move) and desk.battles.revision(id) == before.revision:
            desk.memo(before).keep(refused.verdict, api.check, refused.unit, event.to, event.via, event.pace)
        raise
    desk.changes.announce()
    return Saved.of(battle, notes)


@router.get("")
def list_battles(desk: TheDesk) -> list[Json]:
    """All battles, the most recently changed first."""
    return [listing._asdict() for listing in desk.battles.battles()]


@router.post("", status_code=201)
def begin_battle(new: NewBattle, desk: TheDesk, key: RequestKey) -> Saved:
    """Begins a battle from a scenario, or from one of the examples."""
    if (new.scenario is None) == (new.example is None):
        raise InputError("Give a scenario or the name of an example.")
    scenario = formats.read_scenario(new.scenario) if new.example is None else _example(new.example)
    return desk.once(key, lambda: Saved.of(desk.battles.begin(scenario)))


@router.post("/upload", status_code=201)
async def begin_battle_from_file(files: Uploads, desk: TheDesk, key: RequestKey) -> Saved:
    """Begins a battle from a file of any format that Rearguard reads."""
    scenario, notes = await apart(formats.read_upload, files)
    return await run_in_threadpool(desk.once, key, lambda: Saved.of(desk.battles.begin(scenario), notes))


@router.get("/{id}")
def get_battle(id: str, desk: TheDesk) -> Json:
    """The position, each unit's sheet, and the log."""
    return battle_json(desk.battles.battle(id))


@router.delete("/{id}", status_code=204)
def delete_battle(id: str, desk: TheDesk, key: RequestKey) -> None:
    """Deletes it for good. A campaign that has recorded it keeps its record."""
    desk.once(key, lambda: desk.battles.delete(id))


@router.post("/{id}/events")
def play_event(id: str, event: WrittenEvent, desk: TheDesk, key: Key = None) -> Saved:
    """Damage, a roll, a move, the end of a turn or an edit. An illegal move is refused with 409."""
    return _played(desk, id, read_event(event), key)


@router.post("/{id}/undo")
def undo_event(id: str, undo: Undo, desk: TheDesk, key: Key = None) -> Saved:
    """Takes back an event. An undo from a stale screen is refused with 409."""
    battle = desk.battles.undo(id, undo.revision, undo.number, key)
    desk.changes.announce()
    return Saved.of(battle)


def _force_in(files: dict[str, bytes], side: str | None) -> tuple[Event, tuple[str, ...]]:
    scenario, notes = formats.read_upload(files)
    units = [unit.written() | {"at": None, "side": unit.side or side or None} for unit in units_of(scenario)]
    return AddUnits.read({"units": units}), notes


def _battlefield_in(files: dict[str, bytes]) -> tuple[Event, tuple[str, ...]]:
    scenario, notes = formats.read_upload(files)
    table = getattr(scenario, "table", None)
    if not (scenario.map or table):
        raise InputError("This file holds no map or table.")
    if scenario.terrain:
        notes = (*notes, "The file's changes to the terrain table are left out.")
    return SetBattlefield(map=scenario.map, table=table), notes


@router.post("/{id}/force")
async def add_force(
    id: str, files: Uploads, desk: TheDesk, side: str | None = None, key: Key = None
) -> Saved:
    """Adds the Alpha Strike units in a file, off the map. Those that name no side join `side`."""
    event, notes = await apart(_force_in, files, side)
    return await run_in_threadpool(_played, desk, id, event, key, notes)


@router.post("/{id}/battlefield")
async def load_battlefield(id: str, files: Uploads, desk: TheDesk, key: Key = None) -> Saved:
    """Replaces the battlefield with the map or table in a file."""
    event, notes = await apart(_battlefield_in, files)
    return await run_in_threadpool(_played, desk, id, event, key, notes)


def _report(battle: Battle, names: list[str] | None) -> api.Report[object]:
    return api.Report(battle.scenario, battle.rule(names))


@router.get("/{id}/rulings")
def get_rulings(id: str, desk: TheDesk, unit: Annotated[list[str] | None, Query()] = None) -> Json:
    """Rulings on the position as it stands, in the JSON of `rearguard rule`."""
    return _report(desk.battles.battle(id), unit).json()


@router.get("/{id}/ending")
def get_ending(id: str, desk: TheDesk, held_by: str | None = None) -> Json:
    """Each unit's fate and the score, if the battle stopped now."""
    return ending_json(ending(desk.battles.battle(id), held_by))


@router.get("/{id}/scenario", response_class=Response)
def download_scenario(id: str, desk: TheDesk, format: Literal["yaml", "json"] = "yaml") -> Response:
    """The position as a scenario file. Hits marked this turn are not yet part of it."""
    scenario = desk.battles.battle(id).scenario
    return download(formats.dump(scenario, format), scenario.title or "battle", format)


@router.get("/{id}/picture", response_class=Response)
def download_picture(id: str, desk: TheDesk, unit: str | None = None, pace: Pace | None = None) -> Response:
    """The position and its rulings, as `--svg` draws them."""
    battle = desk.battles.battle(id)
    picture = _report(battle, [unit] if unit else None).svg(pace=pace)
    return download(picture, battle.scenario.title or "battle", "svg")
