"""Shows a campaign's page: its roster, its history, or one of its units."""

from contextlib import suppress

from rearguard.app.campaigns.folder import name_of
from rearguard.app.routing import Query, Reply
from rearguard.app.screen import Screen
from rearguard.app.service import Service
from rearguard.app.view_state import ViewState
from rearguard.campaign import Campaign, Veteran
from rearguard.errors import InputError
from rearguard.views import campaign as views
from rearguard.views.alphastrike.ending import victory_text


def show_campaign(service: Service, number: int, query: Query) -> Reply:
    screen, view_state = Screen(service), ViewState.model_validate(dict(query))
    store = service.campaigns.store(number)
    overview = store.overview()
    campaign = overview.campaign
    context: dict[str, object] = {
        "view_state": view_state,
        "base": f"/api/campaigns/{number}",
        "number": number,
        "name": name_of(number, campaign.name),
        "overview": overview,
        "campaign": campaign,
        "views": views,
        "victory_text": victory_text,
    }
    if view_state.tab != "history" or not campaign.steps:
        under_way = next((one for one in service.battles.battles() if one.id == overview.under_way), None)
        return screen.show("campaigns/roster.html", under_way=under_way, **context)
    if not view_state.unit:
        kept = {listing.id for listing in service.battles.battles()}
        return screen.show("campaigns/history.html", history=store.steps(), kept=kept, **context)
    veteran = _veteran(campaign, view_state.unit, view_state.side)
    history = store.history(veteran.id) if veteran else []
    return screen.show("campaigns/unit.html", veteran=veteran, history=history, **context)


def _veteran(campaign: Campaign, name: str, side: str | None) -> Veteran | None:
    with suppress(InputError):
        return campaign.veteran(name, side)
    return None
