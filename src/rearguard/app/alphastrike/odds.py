"""The odds, through the HTTP API and as a frame on the battlefield."""

from pydantic import Field

from rearguard.alphastrike.game import GAME
from rearguard.app.alphastrike.view_state import CardScreen
from rearguard.app.bodies import Question
from rearguard.app.routing import Query, Reply, Router
from rearguard.app.service import Service
from rearguard.views.data import Json

router = Router("/api", "Alpha Strike")
pages = Router()


class OddsQuestion(Question):
    unit: str
    shots: list[str] = Field(default=[], description="Such as 3@7. With none: the odds of escape.")
    pursuers: list[str] | None = None

    def answer(self) -> Json:
        from rearguard.alphastrike.odds import escape, odds
        from rearguard.views.alphastrike.odds import odds_json

        scenario = self.position(GAME)
        if self.shots:
            return odds_json(odds(scenario, self.unit, self.shots))
        return odds_json(escape(scenario, self.unit, self.pursuers))


@router.post("/odds", heavy=True)
def odds(service: Service, body: OddsQuestion) -> Json:
    """A unit's chances under fire, or of escape: `rearguard odds --json`."""
    return service.in_worker(body.answer)


@pages.get("/battles/{id}/escape", heavy=True)
def escape_frame(service: Service, id: str, query: Query) -> Reply:
    from rearguard.alphastrike.odds import escape, percent

    screen = CardScreen(service, id, query, GAME)
    unit = screen.scenario.unit(screen.view_state.unit or "")
    found = screen.memo.ask_in_worker(escape, unit.name)
    return screen.show("alphastrike/escape.html", odds=found, jumps=unit.condition.jump, percent=percent)
