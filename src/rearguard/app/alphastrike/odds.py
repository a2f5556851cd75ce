"""Gives the odds, through the HTTP API and as a frame on the battlefield."""

from typing import TYPE_CHECKING, NamedTuple

from pydantic import Field

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.combat.fire import Moved
from rearguard.alphastrike.game import GAME
from rearguard.alphastrike.hits import Hit
from rearguard.app.alphastrike.view_state import CardScreen
from rearguard.app.bodies import Question
from rearguard.app.routing import Query, Reply, Router
from rearguard.app.service import Service
from rearguard.errors import InputError
from rearguard.views.data import Json

if TYPE_CHECKING:
    from rearguard.alphastrike.odds import Escape

router = Router("/api", "Alpha Strike")
pages = Router()

_ENEMIES_OFFERED = 12


class OddsQuestion(Question):
    """With neither `shots` nor `attackers` it asks for the odds of escape."""

    unit: str
    shots: list[str] = Field(default=[], description="Such as 3@7.")
    attackers: list[str] = Field(default=[], description="Units whose attacks are to be worked out.")
    stood: list[str] = Field(default=[])
    jumped: list[str] = Field(default=[])
    range: float | None = Field(default=None, description="In inches, in place of the measured range.")
    sight: str | dict[str, str] | None = Field(default=None, description="For all attackers, or by name.")
    overheat: int | dict[str, int] = Field(default=0, description="For all attackers, or by name.")
    physical: list[str] = Field(default=[])
    pursuers: list[str] | None = Field(default=None, description="Left out: a likely few.")
    moved: dict[str, Moved] = Field(default={}, description="For an escape: this turn's moves so far.")
    attacked: list[str] = Field(default=[], description="For an escape: who has attacked this turn.")

    def answer(self) -> Json:
        from rearguard.alphastrike.odds import escape, odds
        from rearguard.views.alphastrike.odds import odds_json

        scenario = self.position(GAME)
        if not (self.shots or self.attackers):
            return odds_json(
                escape(scenario, self.unit, self.pursuers, moved=self.moved, attacked=self.attacked)
            )
        found = odds(
            scenario,
            self.unit,
            self.shots,
            self.attackers,
            stood=self.stood,
            jumped=self.jumped,
            inches=self.range,
            sight=self.sight,
            overheat=self.overheat,
            physical=self.physical,
        )
        return odds_json(found)


@router.post("/odds", heavy=True)
def odds(service: Service, body: OddsQuestion) -> Json:
    """Gives a unit's chances under fire, or of escape, as `rearguard odds --json` does."""
    return service.in_worker(body.answer)


class _TurnSoFar(NamedTuple):
    """Holds what an escape needs of a running battle. It can be hashed, so that the answer is kept."""

    moved: tuple[tuple[str, Moved], ...]
    attacked: tuple[str, ...]
    marked: tuple[Hit, ...]
    marked_heat: int


def _escape(scenario: Scenario, name: str, pursuers: tuple[str, ...] | None, turn: _TurnSoFar) -> "Escape":
    from rearguard.alphastrike.odds import escape

    moved, attacked, marked, heat = turn
    return escape(
        scenario, name, pursuers, moved=dict(moved), attacked=attacked, marked=marked, marked_heat=heat
    )


def _turn_so_far(screen: CardScreen, name: str) -> _TurnSoFar:
    sheets = screen.battle.sheets
    own = sheets[name]
    # An attack says how its target moved, but the unit itself has its move to come until it makes one here.
    moves = {other: sheet.moved_as for other, sheet in sheets.items() if other != name or own.moved}
    can_have = {
        other: how for other, how in moves.items() if how and (how != "jump" or sheets[other].now.jump)
    }
    attacked = tuple(other for other, sheet in sheets.items() if sheet.attacked or sheet.holds_fire)
    # Until its heat is settled, by its attack or by the player's mark, the odds choose whether it fires.
    marked_by_player = own.heat is not None and not (own.heat_from_weapons or own.heat_from_terrain)
    heat = own.coming_heat if own.attacked or marked_by_player else own.heat_if_it_holds_fire
    return _TurnSoFar(tuple(can_have.items()), attacked, own.marked, heat)


@pages.get("/battles/{id}/escape", heavy=True)
def escape_frame(service: Service, id: str, query: Query) -> Reply:
    from rearguard.alphastrike.odds import percent
    from rearguard.alphastrike.odds.pursuers import nearest_enemies

    screen = CardScreen(service, id, query, GAME)
    view_state = screen.view_state
    sheet = screen.battle.sheet(view_state.unit or "")
    name = sheet.unit.name
    enemies = [enemy.name for enemy in nearest_enemies(screen.scenario, sheet.unit)]
    # The choice begins with the name of the unit, so that it holds for no other.
    chased, *names = (view_state.pursuers or "").split("\n")
    chosen = tuple(enemy for enemy in enemies if enemy in names) if chased == name else None

    found, no_odds = None, None
    if sheet.coming.destroyed:
        no_odds = "It is destroyed when this turn ends."
    elif sheet.due:
        no_odds = "Make the rolls that are due, for its odds of escape."
    else:
        try:
            found = screen.memo.ask_in_worker(_escape, name, chosen, _turn_so_far(screen, name))
        except InputError as error:
            no_odds = str(error)
    chasing = found.pursuers if found else chosen or ()
    offered = [enemy for index, enemy in enumerate(enemies) if index < _ENEMIES_OFFERED or enemy in chasing]
    switched = {enemy: sorted({*chasing} ^ {enemy}) for enemy in offered}
    return screen.show(
        "alphastrike/escape.html",
        odds=found,
        no_odds=no_odds,
        jumps=sheet.now.jump,
        chasing=chasing,
        links={enemy: view_state.link(pursuers="\n".join([name, *them])) for enemy, them in switched.items()},
        percent=percent,
    )
