"""Draws the tabs of an Alpha Strike battle, and lists all else that this game gives the app."""

from typing import get_args

from rearguard import api
from rearguard.alphastrike import Scenario
from rearguard.alphastrike.card import Card, UnitType
from rearguard.alphastrike.game import GAME
from rearguard.alphastrike.hits import SHUTDOWN
from rearguard.alphastrike.play.moving import FatalMove
from rearguard.app.alphastrike import force, mustering, odds, routes, saved_forces, simulation
from rearguard.app.alphastrike.attack import AttackDialog
from rearguard.app.alphastrike.cards import cards
from rearguard.app.alphastrike.map_view import map_view
from rearguard.app.alphastrike.view_state import CardScreen, CardViewState
from rearguard.app.campaigns.ending import ending_dialog
from rearguard.app.memo import Memo
from rearguard.app.routing import Query, Reply, Router
from rearguard.app.screen import log_tab
from rearguard.app.screens import OwnFiles, Screens
from rearguard.app.service import Service
from rearguard.battle import Battle, IllegalMove, read_event
from rearguard.battle.events import Move
from rearguard.views.alphastrike.rulings import own_reasons, verdict_json
from rearguard.views.data import Json

pages = Router()

_CARDS_A_PAGE = 48
_CARDS_TO_PRINT = 200
_MOST_SHOWN_OPEN = 3


def _page_of_forces(screen: CardScreen, size: int) -> dict[str, object]:
    """Returns the forces that the side, the search and the page number leave, and whether more follow."""
    # The memo's scenario is equal to the battle's, and keeps its sides' losses from one mark to the next.
    view_state, scenario = screen.view_state, GAME.own(screen.memo.scenario)
    side = view_state.side if view_state.side in scenario.losses else None
    wanted = (view_state.q or "").casefold()
    sheets = [
        sheet
        for sheet in force.in_lances(screen.battle)
        if side in (None, sheet.unit.side) and wanted in sheet.unit.name.casefold()
    ]
    rest = sheets[view_state.page * size :]
    shown = cards(screen.battle, rest[:size], screen.memo)
    forces = force.forces(scenario, shown)
    return {"scenario": scenario, "forces": forces, "side": side, "more": len(rest) > size}


def _cards_tab(screen: CardScreen) -> Reply:
    usual = "cards" if len(screen.battle.sheets) <= _MOST_SHOWN_OPEN else "rows"
    return screen.show(
        "alphastrike/cards.html",
        show=screen.view_state.show or usual,
        muster=mustering.muster(screen) if screen.view_state.dialog == "add" else None,
        **_page_of_forces(screen, _CARDS_A_PAGE),
    )


@pages.get("/battles/{id}/print")
def print_page(service: Service, id: str, query: Query) -> Reply:
    screen = CardScreen(service, id, query, GAME)
    return screen.show("alphastrike/print.html", **_page_of_forces(screen, _CARDS_TO_PRINT))


def _map_tab(screen: CardScreen) -> Reply:
    if not (screen.scenario.map or screen.scenario.table):
        return screen.show("alphastrike/no_battlefield.html")
    board = map_view(screen.battle, screen.memo, screen.view_state)
    return screen.show("alphastrike/battlefield.html", board=board)


def _battle_tab(screen: CardScreen) -> Reply:
    ending = ending_dialog(screen) if screen.view_state.dialog == "end" else {}
    return screen.show("alphastrike/settings.html", **ending)


def _first_tab(scenario: Scenario) -> str:
    return "map" if scenario.map or scenario.table else "cards"


def _explain(memo: Memo, event: Move, refused: IllegalMove) -> Json:
    if isinstance(refused, FatalMove):
        return {"question": f"{refused.reasons[0].text} Make it?", "if_agreed": {"ask_if_fatal": False}}
    if not refused.verdict:
        return {"verdict": None}
    # The page that shows why is asked for next, and need not have the move judged again.
    memo.keep(refused.verdict, api.check, refused.unit, event.to, event.via, event.pace)
    return {"verdict": verdict_json(refused.verdict)}


def _warm_up() -> None:
    battle = Battle.begin(GAME.own(api.load(api.examples()["thunderbolt"])))
    map_view(battle, Memo(battle.scenario), CardViewState())
    for event in ({"kind": "damage", "points": 1}, {"kind": "place-unit", "at": (9, 9)}, {"kind": "move"}):
        battle.play(read_event(event | {"unit": "Thunderbolt"}))


def _compile_kernels() -> None:
    from rearguard.alphastrike.movement.warm_up import warm_up

    warm_up()


SCREENS = Screens(
    package="rearguard.app.alphastrike",
    tabs={"cards": _cards_tab, "map": _map_tab, "log": log_tab, "battle": _battle_tab},
    first_tab=_first_tab,
    view_state=CardViewState,
    routers=(
        pages,
        routes.router,
        mustering.router,
        odds.router,
        odds.pages,
        simulation.router,
        simulation.pages,
    ),
    template_names={
        "UNIT_TYPES": get_args(UnitType),
        "SHUTDOWN": SHUTDOWN,
        "attack_dialog": AttackDialog,
        "own_reasons": own_reasons,
        "points": force.points,
        "to_do": force.to_do,
        "why_it_is_over": force.why_it_is_over,
    },
    card_keys=frozenset({"name", "base", *Card.model_fields}),
    own_files=(OwnFiles("saved force", saved_forces.FILE_NAMES, saved_forces.merge),),
    explain=_explain,
    warm_up=_warm_up,
    compile_kernels=_compile_kernels,
)
