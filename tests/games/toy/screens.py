from rearguard import draw
from rearguard.app.screen import log_tab
from rearguard.app.screens import Screens

SCREENS = Screens(
    package="games.toy",
    tabs={
        "map": lambda screen: screen.show("toy/pasture.html", picture=draw(screen.scenario)),
        "log": log_tab,
        "battle": lambda screen: screen.show("settings.html"),
    },
    first_tab=lambda scenario: "map",
)
