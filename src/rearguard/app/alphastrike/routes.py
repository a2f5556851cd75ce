"""The part of the HTTP API that only Alpha Strike has."""

from pydantic import Field, JsonValue

from rearguard import api, formats
from rearguard.alphastrike.game import GAME
from rearguard.alphastrike.play.fates import ending
from rearguard.alphastrike.ruling import Pace
from rearguard.app.bodies import Question, Saved
from rearguard.app.card_file import units_of
from rearguard.app.routes.battles import played
from rearguard.app.routing import Files, Key, Router
from rearguard.app.service import Service
from rearguard.battle.events import AddUnits
from rearguard.views.alphastrike.ending import ending_json
from rearguard.views.alphastrike.rulings import verdict_json
from rearguard.views.data import Json

router = Router("/api", "Alpha Strike")


class CheckQuestion(Question):
    unit: str
    to: JsonValue = Field(description="A point or a hex, as in a scenario file.")
    via: list[JsonValue] = Field(default=[])
    pace: Pace = "ground"

    def answer(self) -> Json:
        return verdict_json(api.check(self.position(GAME), self.unit, self.to, self.via, self.pace))


@router.post("/check", heavy=True)
def check(service: Service, body: CheckQuestion) -> Json:
    """Whether an Alpha Strike move is legal: `rearguard check --json`."""
    return service.in_worker(body.answer)


def _force_in(files: Files, side: str | None) -> tuple[AddUnits, tuple[str, ...]]:
    scenario, notes = formats.read_upload(files)
    units = [unit.written() | {"at": None, "side": unit.side or side or None} for unit in units_of(scenario)]
    return AddUnits.read({"units": units}), notes


@router.post("/battles/{id}/force", heavy=True)
def add_force(service: Service, id: str, files: Files, key: Key, side: str | None = None) -> Saved:
    """Adds the Alpha Strike units in a file, off the map. Those that name no side join `side`."""
    event, notes = service.in_worker(_force_in, files, side)
    return played(service, id, event, key, notes)


@router.get("/battles/{id}/ending")
def get_ending(service: Service, id: str, held_by: str | None = None) -> Json:
    """Each unit's fate and the score, if the battle stopped now."""
    return ending_json(ending(service.battles.battle(id), held_by))


@router.post("/cards", heavy=True)
def load_cards(service: Service, files: Files) -> Json:
    """Replaces the card file with the units in a file, such as the Master Unit List."""
    notes = service.card_file.replace(files)
    return {"cards": len(service.card_file.cards()), "notes": notes}


@router.get("/cards")
def search_cards(service: Service, q: str = "") -> list[Json]:
    """The cards whose names best fit `q`, each as a unit of a scenario file."""
    return [card.written() for card in formats.search_cards(service.card_file.cards(), q)]
