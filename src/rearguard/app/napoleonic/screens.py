"""This lists the tabs of a Napoleonic or Civil War battle, and all else that the game gives the app."""

from typing import get_args

from rearguard.app.napoleonic import routes
from rearguard.app.napoleonic.advice import orders_for
from rearguard.app.napoleonic.board import melee_board
from rearguard.app.napoleonic.brush import brush
from rearguard.app.napoleonic.sides import alliances
from rearguard.app.napoleonic.view_state import MeleeScreen, MeleeViewState
from rearguard.app.routing import Reply
from rearguard.app.screen import log_tab
from rearguard.app.screens import Screens
from rearguard.napoleonic.series import KINDS
from rearguard.napoleonic.unit import Formation
from rearguard.views.napoleonic.rulings import stack_outcome


def _map_tab(screen: MeleeScreen) -> Reply:
    board = melee_board(screen.scenario, screen.view_state, screen.memo)
    return screen.show(
        "napoleonic/melee.html", board=board, brush=brush(screen.battle, screen.view_state, board.losers)
    )


def _battle_tab(screen: MeleeScreen) -> Reply:
    return screen.show("napoleonic/settings.html")


SCREENS = Screens(
    package="rearguard.app.napoleonic",
    tabs={"map": _map_tab, "log": log_tab, "battle": _battle_tab},
    first_tab=lambda scenario: "map",
    view_state=MeleeViewState,
    routers=(routes.router, routes.pages),
    template_names={
        "KINDS": KINDS,
        "FORMATIONS": get_args(Formation),
        "orders_for": orders_for,
        "stack_outcome": stack_outcome,
        "alliances": alliances,
    },
)
