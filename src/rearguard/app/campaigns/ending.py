"""Works out the dialog that ends a battle into a campaign."""

from rearguard.app.alphastrike.view_state import CardScreen, CardViewState
from rearguard.app.campaigns.folder import NEW, name_of
from rearguard.campaign import PROFILES, Campaign, Ending, Profile, Step, ending, record
from rearguard.errors import InputError
from rearguard.views.alphastrike.ending import victory_text


def ending_dialog(screen: CardScreen) -> dict[str, object]:
    """Gives what the dialog shows. Its address names the campaign, so no other phone can change that."""
    folder, view_state, battle = screen.service.campaigns, screen.view_state, screen.battle
    campaigns = {number: campaign for number, campaign in folder.all().items() if campaign}
    into = folder.own_number(battle) if view_state.campaign is None else view_state.campaign
    joined = campaigns.get(into)
    # A battle that was reopened offers all that the players chose and rolled the first time.
    tie = folder.store(into).tie(str(battle.id)) if joined else None
    before = tie.undone if tie else None
    ended = ending(battle, view_state.side)
    held_by = view_state.side or _holder_before(ended, before)
    if held_by != view_state.side:
        ended = ending(battle, held_by)
    profile = _profile(joined, before, view_state)
    outlook = _outlook(joined or Campaign(), ended, profile)
    if into != NEW and not joined:
        outlook["obstacle"] = "That campaign is gone, or cannot be read. Choose another."
    names = {number: name_of(number, campaign.name) for number, campaign in reversed(campaigns.items())}
    return outlook | {
        "ending": ended,
        "held_by": held_by,
        "salvage_rolls": {one.unit.name: one.salvage_roll for one in before.veterans} if before else {},
        "choices": {NEW: "A new campaign", **names},
        "into": into,
        "joined": joined,
        "starts": not joined.steps if joined else into == NEW,
        "purse": before.ledger.opening_purse if before else None,
        "profile": profile,
        "PROFILES": PROFILES,
        "victory_text": victory_text,
    }


def _holder_before(ended: Ending, before: Step | None) -> str | None:
    """Returns the side that held the field before the battle was reopened, unless the position says."""
    holder = before.report.victory.held_by if before and before.report else None
    sides = [score.side for score in ended.victory.scores]
    return holder if holder in sides and not ended.victory.held_by else None


def _profile(joined: Campaign | None, before: Step | None, view_state: CardViewState) -> Profile:
    if joined and joined.steps:
        return joined.ledger.profile
    chosen = PROFILES[view_state.profile]
    if before and "profile" not in view_state.model_fields_set:
        return PROFILES.get(before.ledger.profile.name, chosen)
    return chosen


def _outlook(campaign: Campaign, ended: Ending, profile: Profile) -> dict[str, object]:
    """Gives the score and the notes as the campaign would record them, or what stands in the way."""
    try:
        # This trial saves every wreck, so that it notes each one which has no price.
        trial = record(campaign, ended, profile=profile, dice=lambda: 6, again=True)
    except InputError as error:
        return {"victory": ended.victory, "notes": ended.notes, "obstacle": str(error)}
    assert trial.report
    return {"victory": trial.report.victory, "notes": trial.notes, "obstacle": None}
