"""Running battles of any game: begin one, play events, and download the position."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, cast

from pydantic import Field

from rearguard import api, formats
from rearguard.app.bodies import Body, Saved, WrittenEvent, WrittenScenario
from rearguard.app.card_file import cards_in, looks_like_a_card_file
from rearguard.app.refusals import Refused, ask_first
from rearguard.app.routing import Files, Key, Reply, Router, download
from rearguard.app.screens import screens_of
from rearguard.app.service import Service
from rearguard.battle import Battle, IllegalMove, read_event
from rearguard.battle.events import SetBattlefield
from rearguard.errors import InputError, quoted, suggestion
from rearguard.formats.exports import uploaded_battle
from rearguard.game.play import Event
from rearguard.games import read_scenario
from rearguard.model import Position
from rearguard.views.battle import battle_json
from rearguard.views.data import Json, reasons_json

router = Router("/api/battles", "Battles")


class NewBattle(Body):
    """Give one of the two."""

    scenario: WrittenScenario = None
    example: str | None = Field(default=None, examples=list(api.examples()))


def _example(name: str) -> Position:
    if name not in (examples := api.examples()):
        raise InputError(f"There is no example called {quoted(name)}.{suggestion(name, examples)}")
    return api.load(examples[name])


def played(service: Service, id: str, event: Event, key: Key, notes: Iterable[str] = ()) -> Saved:
    """Plays the event, or refuses an illegal move with its reasons."""
    try:
        return Saved.of(service.battles.play(id, event, key), notes, key)
    except IllegalMove as refused:
        more = screens_of(refused.scenario).explain(service.memo(refused.scenario), event, refused)
        raise Refused(409, refused.problems, reasons=reasons_json(refused.reasons), **more) from None


@router.get("")
def list_battles(service: Service) -> list[Json]:
    """All battles, the most recently changed first."""
    return [listing._asdict() for listing in service.battles.battles()]


@router.post("", status=201)
def begin_battle(service: Service, body: NewBattle, key: Key) -> Saved:
    """Begins a battle from a scenario, or from one of the examples."""
    if (body.scenario is None) == (body.example is None):
        raise InputError("Give a scenario or the name of an example.")
    scenario = read_scenario(body.scenario) if body.example is None else _example(body.example)
    return Saved.of(service.battles.begin(scenario, key))


def _battle_in(files: Files, card_file: Path) -> formats.Loaded:
    return formats.read_upload(files, cards_in(card_file), whole_battle=True)


@router.post("/upload", status=201, heavy=True)
def begin_battle_from_file(
    service: Service, files: Files, key: Key, ask: bool = False, agreed: bool = False
) -> Saved:
    """Begins a battle from a file of any format. With `ask`, a doubtful upload must be `agreed` first."""
    if (saved := uploaded_battle(files)) is not None:
        return Saved.of(service.battles.adopt(Battle.read(saved), key))
    scenario, notes = service.in_worker(_battle_in, files, service.card_file.path)
    if ask and not agreed and looks_like_a_card_file(scenario):
        raise ask_first(
            f"This looks like a card file, which you load under Add units in a battle. "
            f"Begin a battle with all its {len(scenario.units):,} units?",
            agreed=True,
        )
    if ask and not agreed and (name := formats.unsent_parameters(files)):
        question = (
            f"It plays by {name}, in the game's Data folder. Begin without that, with the usual stacking "
            "and movement? Or cancel, and choose that file."
        )
        raise ask_first(question, missing=name, agreed=True)
    return Saved.of(service.battles.begin(scenario, key), notes)


@router.get("/{id}")
def get_battle(service: Service, id: str) -> Json:
    """The position, each unit's sheet, and the log."""
    return battle_json(service.battles.battle(id))


@router.add("DELETE", "/{id}", status=204)
def delete_battle(service: Service, id: str, key: Key) -> None:
    """Deletes it for good. A campaign that has recorded it keeps its record."""
    service.battles.delete(id, key)


@router.post("/{id}/events")
def play_event(service: Service, id: str, body: WrittenEvent, key: Key) -> Saved:
    """Damage, a roll, a move, a turn's end or an edit. An illegal or stale one is refused with 409."""
    return played(service, id, read_event(body), key)


def _battlefield_in(files: Files) -> tuple[Event, tuple[str, ...]]:
    scenario, notes = formats.read_upload(files)
    table = getattr(scenario, "table", None)
    if not (scenario.map or table):
        raise InputError("This file holds no map or table.")
    if getattr(scenario, "terrain", None):
        notes = (*notes, "The file's changes to the terrain table are left out.")
    return SetBattlefield(map=scenario.map, table=table), notes


@router.post("/{id}/battlefield", heavy=True)
def load_battlefield(service: Service, id: str, files: Files, key: Key) -> Saved:
    """Replaces the battlefield with the map or table in a file."""
    event, notes = service.in_worker(_battlefield_in, files)
    return played(service, id, event, key, notes)


@router.get("/{id}/rulings", heavy=True)
def get_rulings(service: Service, id: str, unit: list[str] | None = None) -> Json:
    """Rulings on the position as it stands, in the JSON of `rearguard rule`."""
    return api.rule(service.battles.battle(id).scenario, unit).json()


@router.get("/{id}/scenario")
def download_scenario(service: Service, id: str, format: Literal["yaml", "json"] = "yaml") -> Reply:
    """The position as a scenario file. Hits marked this turn are not yet part of it."""
    scenario = service.battles.battle(id).scenario
    return download(formats.dump(scenario, format), scenario.title or "battle", format)


@router.get("/{id}/picture", heavy=True)
def download_picture(service: Service, id: str, unit: str | None = None, pace: str | None = None) -> Reply:
    """The position and its rulings, as `--svg` draws them."""
    scenario = service.battles.battle(id).scenario
    picture = api.rule(scenario, [unit] if unit else None).svg(pace=cast(Any, pace))
    return download(picture, scenario.title or "battle", "svg")
