"""This is the part of the HTTP API that only Alpha Strike has."""

from pydantic import Field, JsonValue

from rearguard import api
from rearguard.alphastrike.game import GAME
from rearguard.alphastrike.play.fates import ending
from rearguard.alphastrike.ruling import Pace
from rearguard.app.bodies import Question
from rearguard.app.routing import Router
from rearguard.app.service import Service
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
    """Says whether an Alpha Strike move is legal, as `rearguard check --json` does."""
    return service.in_worker(body.answer)


@router.get("/battles/{id}/ending")
def get_ending(service: Service, id: str, held_by: str | None = None) -> Json:
    """Each unit's fate and the score, if the battle stopped now."""
    return ending_json(ending(service.battles.battle(id), held_by))
