"""Questions about a scenario that is sent with them. Nothing is kept, and the JSON is the command line's."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, JsonValue, SkipValidation

from rearguard import alphastrike, api, formats, napoleonic
from rearguard.alphastrike.odds import escape
from rearguard.alphastrike.odds import odds as odds_under_fire
from rearguard.alphastrike.ruling import Pace
from rearguard.errors import InputError
from rearguard.napoleonic.scan import scan as scan_position
from rearguard.napoleonic.seal import REACH
from rearguard.napoleonic.seal import seal as find_seal
from rearguard.views.alphastrike.odds import odds_json
from rearguard.views.alphastrike.rulings import verdict_json
from rearguard.views.data import Json
from rearguard.views.napoleonic.scan import scan_json
from rearguard.views.napoleonic.seal import seal_json
from rearguard.web.uploads import Uploads
from rearguard.web.workers import apart

router = APIRouter(tags=["Rulings"])

# Described for OpenAPI, but read later and off the event loop, with the file reader's own messages.
WrittenScenario = Annotated[
    SkipValidation[alphastrike.Scenario | napoleonic.Scenario],
    Field(description="As in a scenario file.", json_schema_extra={"required": ["rules"]}),
]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Question(Body):
    scenario: WrittenScenario

    def position(self, game: type[Any] = object) -> Any:
        scenario = formats.read_scenario(self.scenario)
        if not isinstance(scenario, game):
            raise InputError(f"This question is for the other game. These rules are {scenario.rules}.")
        return scenario


class RuleQuestion(Question):
    units: list[str] | None = None

    def answer(self) -> Json:
        return api.rule(self.position(), self.units).json()


class CheckQuestion(Question):
    unit: str
    to: JsonValue = Field(description="A point or a hex, as in a scenario file.")
    via: list[JsonValue] = []
    pace: Pace = "ground"

    def answer(self) -> Json:
        return verdict_json(api.check(self.position(), self.unit, self.to, self.via, self.pace))


class OddsQuestion(Question):
    unit: str
    shots: list[str] = Field(default=[], description="Such as 3@7. With none: the odds of escape.")
    pursuers: list[str] | None = None

    def answer(self) -> Json:
        scenario = self.position(alphastrike.Scenario)
        if self.shots:
            return odds_json(odds_under_fire(scenario, self.unit, self.shots))
        return odds_json(escape(scenario, self.unit, self.pursuers))


class SealQuestion(Question):
    unit: str
    using: list[str] | None = None
    reach: int = REACH

    def answer(self) -> Json:
        return seal_json(find_seal(self.position(napoleonic.Scenario), self.unit, self.using, self.reach))


class ScanQuestion(Question):
    def answer(self) -> Json:
        scenario = self.position(napoleonic.Scenario)
        return scan_json(scenario, scan_position(scenario))


@router.post("/rule")
async def rule(question: RuleQuestion) -> Json:
    """Who must fall back, by which way, and why: `rearguard rule --json`."""
    return await apart(question.answer)


@router.post("/check")
async def check(question: CheckQuestion) -> Json:
    """Whether an Alpha Strike move is legal: `rearguard check --json`."""
    return await apart(question.answer)


@router.post("/odds")
async def odds(question: OddsQuestion) -> Json:
    """A unit's chances under fire, or of escape: `rearguard odds --json`."""
    return await apart(question.answer)


@router.post("/seal")
async def seal(question: SealQuestion) -> Json:
    """The fewest units that cut off a retreat: `rearguard seal --json`."""
    return await apart(question.answer)


@router.post("/scan")
async def scan(question: ScanQuestion) -> Json:
    """Every unit as if it lost a melee now: `rearguard scan --json`."""
    return await apart(question.answer)


def _converted(files: dict[str, bytes]) -> Json:
    scenario, notes = formats.read_upload(files)
    return {"scenario": scenario.written(), "notes": notes}


@router.post("/convert")
async def convert(files: Uploads) -> Json:
    """The scenario in a file of any format, and what its reader guessed or left out."""
    return await apart(_converted, files)
