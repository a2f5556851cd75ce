"""The first page, and the page of a battle of any game."""

from typing import Any

from rearguard.app.routing import Query, Reply, Router
from rearguard.app.screen import BattleScreen, Screen
from rearguard.app.service import Service

router = Router()


@router.get("/")
def home(service: Service) -> Reply:
    screen = Screen(service)
    return screen.show(
        "home.html",
        battles=service.battles.battles(),
        campaigns=service.campaigns.all(),
        campaign_name=service.campaigns.name,
    )


@router.get("/battles/{id}")
def battle_page(service: Service, id: str, query: Query) -> Reply:
    screen = BattleScreen[Any, Any, Any](service, id, query)
    return screen.screens.tabs[screen.tab](screen)
