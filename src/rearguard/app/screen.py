"""A screen answers one request for a page. It is drawn whole, and the browser patches itself to match."""

from typing import Any, Generic, TypeVar

from rearguard.app.routing import Query, Reply
from rearguard.app.screens import screens_of
from rearguard.app.service import Service
from rearguard.app.templating import templates
from rearguard.app.view_state import ViewState
from rearguard.battle import Battle
from rearguard.game import Game
from rearguard.game.state import Sheet
from rearguard.model import Piece, Position

Scenario = TypeVar("Scenario", bound=Position)
GameSheet = TypeVar("GameSheet", bound=Sheet[Piece])
View = TypeVar("View", bound=ViewState)

_LINES_A_PAGE = 200


class Screen:
    def __init__(self, service: Service) -> None:
        self.service = service
        # The stamp is read before anything else, so that a change made meanwhile is never missed.
        self._context: dict[str, object] = {
            "stamp": service.stamp,
            "hosting": service.hosting,
            "campaign_folder": service.campaigns,
        }

    def show(self, template: str, **context: object) -> Reply:
        return Reply(templates().get_template(template).render(self._context | context))


class BattleScreen(Screen, Generic[Scenario, GameSheet, View]):
    """A page about one battle. Where only one `game` has that page, another's battle is refused."""

    def __init__(self, service: Service, id: str, query: Query, game: Game[Scenario] | None = None) -> None:
        super().__init__(service)
        battle: Battle[Any, Any] = service.battles.battle(id)
        if game:
            game.own(battle.start)
        self.battle: Battle[Scenario, GameSheet] = battle
        self.scenario, self.memo = self.battle.scenario, service.memo(battle.scenario)
        self.screens = screens_of(self.scenario)
        view_state: Any = self.screens.view_state.model_validate(dict(query))
        self.view_state: View = view_state
        tabs = self.screens.tabs
        self.tab: str = view_state.tab if view_state.tab in tabs else self.screens.first_tab(self.scenario)
        self._context |= {
            "battle": battle,
            "scenario": self.scenario,
            "view_state": view_state,
            "frame": f"{self.screens.folder}/battle.html",
            "tabs": list(tabs),
            "tab": self.tab,
            "base": f"/api/battles/{battle.id}",
            "position": self.memo.token,
            "memo": self.memo,
        }


def log_tab(screen: BattleScreen[Any, Any, Any]) -> Reply:
    skipped = screen.view_state.page * _LINES_A_PAGE
    lines = screen.battle.log(skipped + _LINES_A_PAGE + 1)[::-1][skipped:]
    return screen.show("log.html", lines=lines[:_LINES_A_PAGE], more=len(lines) > _LINES_A_PAGE)
