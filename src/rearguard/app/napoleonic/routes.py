"""The routes that only Napoleonic and Civil War Battles have: seals, scans, and the tour."""

from typing import Annotated

from pydantic import Field

from rearguard import api, napoleonic
from rearguard.app.bodies import Question
from rearguard.app.napoleonic.melee import melee
from rearguard.app.napoleonic.view_state import MeleeScreen, MeleeViewState
from rearguard.app.routing import Query, Reply, Router
from rearguard.app.screen import Screen
from rearguard.app.service import Service
from rearguard.napoleonic.game import GAME
from rearguard.napoleonic.scan import Danger, scan
from rearguard.napoleonic.seal import seal
from rearguard.views.data import Json
from rearguard.views.napoleonic.scan import scan_json
from rearguard.views.napoleonic.seal import seal_json

router = Router("/api", "Napoleonic and Civil War Battles")
pages = Router()

_TOUR = tuple(name for name in api.examples() if name.startswith("hps-"))


class SealQuestion(Question):
    unit: str
    using: list[str] | None = None
    reach: int | None = None

    def answer(self) -> Json:
        return seal_json(seal(self.position(GAME), self.unit, self.using, self.reach))


class ScanQuestion(Question):
    def answer(self) -> Json:
        scenario = self.position(GAME)
        return scan_json(scenario, scan(scenario))


@router.post("/seal", heavy=True)
def find_seal(service: Service, body: SealQuestion) -> Json:
    """The fewest units that cut off a retreat: `rearguard seal --json`."""
    return service.in_worker(body.answer)


@router.post("/scan", heavy=True)
def scan_position(service: Service, body: ScanQuestion) -> Json:
    """Every unit as if it lost a melee now: `rearguard scan --json`."""
    return service.in_worker(body.answer)


@pages.get("/tour/{step}")
def tour(service: Service, step: Annotated[int, Field(ge=1, le=len(_TOUR))], query: Query) -> Reply:
    screen, view_state = Screen(service), MeleeViewState.model_validate(dict(query))
    scenario = GAME.own(api.load(api.examples()[_TOUR[step - 1]]))
    if view_state.weak_zoc is not None:
        scenario = scenario.with_options(weak_zoc=view_state.weak_zoc)
    board = melee(scenario, view_state)
    return screen.show(
        "napoleonic/tour.html",
        step=step,
        steps=len(_TOUR),
        scenario=scenario,
        board=board,
        view_state=view_state,
    )


@pages.get("/battles/{id}/dangers", heavy=True)
def dangers_frame(service: Service, id: str, query: Query) -> Reply:
    screen = MeleeScreen(service, id, query, GAME)
    return screen.show("napoleonic/dangers.html", dangers=screen.memo.ask_in_worker(_near_the_enemy))


def _near_the_enemy(scenario: napoleonic.Scenario) -> list[Danger]:
    """Guns and wagons are lost however they stand, so they come last."""
    near = (danger for danger in scan(scenario) if danger.seal)
    return sorted(near, key=lambda danger: not danger.unit.can_retreat)
