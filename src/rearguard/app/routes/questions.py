"""Questions about a scenario of any game. Nothing is kept, and the JSON is the command line's."""

from rearguard import api, formats
from rearguard.app.bodies import Question
from rearguard.app.routing import Files, Router
from rearguard.app.service import Service
from rearguard.games import read_scenario
from rearguard.views.data import Json

router = Router("/api", "Rulings")


class RuleQuestion(Question):
    units: list[str] | None = None

    def answer(self) -> Json:
        return api.rule(read_scenario(self.scenario), self.units).json()


@router.post("/rule", heavy=True)
def rule(service: Service, body: RuleQuestion) -> Json:
    """Says who must fall back, by which way, and why, as `rearguard rule --json` does."""
    return service.in_worker(body.answer)


def _converted(files: Files) -> Json:
    scenario, notes = formats.read_upload(files)
    return {"scenario": scenario.written(), "notes": notes}


@router.post("/convert", heavy=True)
def convert(service: Service, files: Files) -> Json:
    """Gives the scenario in a file of any format, and what its reader guessed or left out."""
    return service.in_worker(_converted, files)
