"""The dialog that ends a battle into a campaign."""

from rearguard.app.alphastrike.view_state import CardScreen
from rearguard.campaign import PROFILES, ending
from rearguard.views.alphastrike.ending import victory_text


def ending_dialog(screen: CardScreen) -> dict[str, object]:
    """It offers first the newest campaign in which any of these units has fought."""
    campaigns, view_state = screen.service.campaigns.all(), screen.view_state
    here = {(unit.name, unit.side) for unit in screen.scenario.units}
    known = [
        number
        for number, campaign in campaigns.items()
        if campaign and any((one.unit.name, one.unit.side) in here for one in campaign.veterans.values())
    ]
    fresh = max(campaigns, default=0) + 1
    into = view_state.campaign or max(known, default=fresh)
    joined = campaigns.get(into)
    return {
        "ending": ending(screen.battle, view_state.side),
        "campaigns": [*campaigns, fresh],
        "campaign_name": screen.service.campaigns.name,
        "into": into,
        "profile": joined.ledger.profile if joined else PROFILES[view_state.profile],
        "PROFILES": PROFILES,
        "victory_text": victory_text,
    }
