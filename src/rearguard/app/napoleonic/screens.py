"""The tabs of a Napoleonic or Civil War battle, and all else that this game gives the app."""

from typing import get_args

from rearguard.app.napoleonic import routes
from rearguard.app.napoleonic.melee import alliances, melee
from rearguard.app.napoleonic.view_state import MeleeScreen, MeleeViewState
from rearguard.app.routing import Reply
from rearguard.app.screen import log_tab
from rearguard.app.screens import Screens
from rearguard.napoleonic.series import HEXSIDES, KINDS, TERRAIN
from rearguard.napoleonic.unit import Formation


def _map_tab(screen: MeleeScreen) -> Reply:
    return screen.show("napoleonic/melee.html", board=melee(screen.scenario, screen.view_state))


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
        "TERRAIN": TERRAIN,
        "HEXSIDES": HEXSIDES,
        "alliances": alliances,
    },
)
