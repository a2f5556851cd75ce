"""These routes belong to Napoleonic and Civil War Battles alone: its questions, its tour and its frames."""

from typing import Annotated

from pydantic import Field

from rearguard import api, napoleonic
from rearguard.app.bodies import Question
from rearguard.app.memo import Memo
from rearguard.app.napoleonic.board import melee_board
from rearguard.app.napoleonic.view_state import MeleeScreen, MeleeViewState
from rearguard.app.routing import Query, Reply, Router
from rearguard.app.screen import Screen
from rearguard.app.service import Service
from rearguard.napoleonic.game import GAME
from rearguard.napoleonic.melee import odds
from rearguard.napoleonic.movement import reach
from rearguard.napoleonic.planning import plan, threats
from rearguard.napoleonic.scan import Danger, scan
from rearguard.napoleonic.seal import seal
from rearguard.views.data import Json
from rearguard.views.napoleonic.planning import move_json, odds_json, plan_json, threats_json
from rearguard.views.napoleonic.scan import by_hex, captured, scan_json
from rearguard.views.napoleonic.seal import seal_json

router = Router("/api", "Napoleonic and Civil War Battles")
pages = Router()

# The first six examples of this game are Peters' own positions.
_TOUR = [name for name in api.examples() if name.startswith("hps-")][:6]


class SealQuestion(Question):
    unit: str
    using: list[str] | None = None
    reach: int | None = None

    def answer(self) -> Json:
        return seal_json(seal(self.position(GAME), self.unit, self.using, self.reach))


class ScanQuestion(Question):
    side: str | None = None

    def answer(self) -> Json:
        scenario = self.position(GAME)
        return scan_json(scenario, scan(scenario, self.side))


class SideQuestion(Question):
    side: str

    def plan(self) -> Json:
        return plan_json(plan(self.position(GAME), self.side))

    def threats(self) -> Json:
        return threats_json(threats(self.position(GAME), self.side))


class ReachQuestion(Question):
    unit: str

    def answer(self) -> Json:
        moves = reach(self.position(GAME), self.unit)
        return {"unit": moves[0].unit, "moves": [move_json(move) for move in moves]}


class MeleeQuestion(Question):
    defender: str = Field(description="A unit, or its hex.")
    attackers: list[str]

    def answer(self) -> Json:
        return odds_json(odds(self.position(GAME), self.defender, self.attackers))


@router.post("/seal", heavy=True)
def find_seal(service: Service, body: SealQuestion) -> Json:
    """Finds the fewest units that cut off a retreat: `rearguard seal --json`."""
    return service.in_worker(body.answer)


@router.post("/scan", heavy=True)
def scan_position(service: Service, body: ScanQuestion) -> Json:
    """Rules on every unit as if its stack lost a melee now: `rearguard scan --json`."""
    return service.in_worker(body.answer)


@router.post("/plan", heavy=True)
def plan_turn(service: Service, body: SideQuestion) -> Json:
    """Plans this turn's best captures for a side: `rearguard plan --json`."""
    return service.in_worker(body.plan)


@router.post("/threats", heavy=True)
def find_threats(service: Service, body: SideQuestion) -> Json:
    """Finds what the enemy can capture next turn, and the remedies: `rearguard threats --json`."""
    return service.in_worker(body.threats)


@router.post("/reach", heavy=True)
def find_reach(service: Service, body: ReachQuestion) -> Json:
    """Gives the cheapest move to every hex and facing in which a unit can end this turn."""
    return service.in_worker(body.answer)


@router.post("/melee", heavy=True)
def melee_odds(service: Service, body: MeleeQuestion) -> Json:
    """Gives the chance that these attackers, where they stand, win a melee, with its modifiers."""
    return service.in_worker(body.answer)


@pages.get("/tour/{step}")
def tour(service: Service, step: Annotated[int, Field(ge=1, le=len(_TOUR))], query: Query) -> Reply:
    screen, view_state = Screen(service), MeleeViewState.model_validate(dict(query))
    scenario = GAME.own(api.load(api.examples()[_TOUR[step - 1]]))
    if view_state.weak_zoc is not None:
        scenario = scenario.with_options(weak_zoc=view_state.weak_zoc)
    board = melee_board(
        scenario, MeleeViewState(hex=view_state.hex, way=view_state.way, tool="read"), Memo(scenario)
    )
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
    stacks = screen.memo.ask_in_worker(_near_the_enemy)
    return screen.show("napoleonic/dangers.html", stacks=stacks, captured=captured)


def _near_the_enemy(scenario: napoleonic.Scenario) -> list[list[Danger]]:
    """Guns and wagons are lost however they stand, so a hex is ranked by its other units, if it has any."""
    near = [danger for danger in scan(scenario) if danger.pressed]
    return list(by_hex(sorted(near, key=lambda danger: not danger.unit.can_retreat)).values())
