"""The tabs of an Alpha Strike battle, and all else that this game gives the app."""

from typing import get_args

from rearguard import api, formats
from rearguard.alphastrike import Scenario
from rearguard.alphastrike.card import UnitType
from rearguard.alphastrike.game import GAME
from rearguard.alphastrike.hits import SHUTDOWN
from rearguard.app.alphastrike import odds, routes, simulation
from rearguard.app.alphastrike.attack import AttackDialog
from rearguard.app.alphastrike.battlefield import battlefield
from rearguard.app.alphastrike.cards import cards
from rearguard.app.alphastrike.view_state import CardScreen, CardViewState
from rearguard.app.campaigns.ending import ending_dialog
from rearguard.app.memo import Memo
from rearguard.app.routing import Reply
from rearguard.app.screen import log_tab
from rearguard.app.screens import Screens
from rearguard.battle import Battle, IllegalMove, read_event
from rearguard.battle.events import Move
from rearguard.views.alphastrike.rulings import own_reasons, verdict_json
from rearguard.views.data import Json

_CARDS_A_PAGE = 48


def _cards_tab(screen: CardScreen) -> Reply:
    view_state = screen.view_state
    wanted = (view_state.q or "").casefold()
    sheets = [
        sheet
        for name, sheet in screen.battle.sheets.items()
        if view_state.side in (None, sheet.unit.side) and wanted in name.casefold()
    ]
    rest = sheets[view_state.page * _CARDS_A_PAGE :]
    adding = _add_dialog(screen) if view_state.dialog == "add" else {}
    shown = cards(screen.battle, rest[:_CARDS_A_PAGE])
    return screen.show("alphastrike/cards.html", cards=shown, more=len(rest) > _CARDS_A_PAGE, **adding)


def _add_dialog(screen: CardScreen) -> dict[str, object]:
    known, wanted = screen.service.card_file.cards(), screen.view_state.card
    return {"card_count": len(known), "found": formats.search_cards(known, wanted, 12) if wanted else []}


def _map_tab(screen: CardScreen) -> Reply:
    if not (screen.scenario.map or screen.scenario.table):
        return screen.show("alphastrike/no_battlefield.html")
    board = battlefield(screen.battle, screen.memo, screen.view_state)
    return screen.show("alphastrike/battlefield.html", board=board)


def _battle_tab(screen: CardScreen) -> Reply:
    ending = ending_dialog(screen) if screen.view_state.dialog == "end" else {}
    return screen.show("alphastrike/settings.html", **ending)


def _first_tab(scenario: Scenario) -> str:
    return "map" if scenario.map or scenario.table else "cards"


def _explain(memo: Memo, event: Move, refused: IllegalMove) -> Json:
    if not refused.verdict:
        return {"verdict": None}
    # The page that shows why is asked for next, and need not have the move judged again.
    memo.keep(refused.verdict, api.check, refused.unit, event.to, event.via, event.pace)
    return {"verdict": verdict_json(refused.verdict)}


def _warm_up() -> None:
    battle = Battle.begin(GAME.own(api.load(api.examples()["thunderbolt"])))
    battlefield(battle, Memo(battle.scenario), CardViewState())
    for event in ({"kind": "damage", "points": 1}, {"kind": "place-unit", "at": (9, 9)}, {"kind": "move"}):
        battle.play(read_event(event | {"unit": "Thunderbolt"}))


SCREENS = Screens(
    package="rearguard.app.alphastrike",
    tabs={"cards": _cards_tab, "map": _map_tab, "log": log_tab, "battle": _battle_tab},
    first_tab=_first_tab,
    view_state=CardViewState,
    routers=(routes.router, odds.router, odds.pages, simulation.router, simulation.pages),
    template_names={
        "UNIT_TYPES": get_args(UnitType),
        "SHUTDOWN": SHUTDOWN,
        "attack_dialog": AttackDialog,
        "own_reasons": own_reasons,
    },
    explain=_explain,
    warm_up=_warm_up,
)
