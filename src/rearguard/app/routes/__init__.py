"""The routes that no one game owns, and the list of all routes."""

from rearguard.app import backup, handover
from rearguard.app.campaigns import routes as campaigns
from rearguard.app.routes import battles, pages, questions, undo
from rearguard.app.routing import Route
from rearguard.app.screens import all_screens


def all_routes() -> list[Route]:
    routers = [questions.router, battles.router, undo.router, campaigns.router, campaigns.pages, pages.router]
    routers += [backup.router, handover.router, handover.pages]
    for screens in all_screens():
        routers += screens.routers
    return [route for router in routers for route in router.routes]
