"""The dialog that ends a battle into a campaign."""

from rearguard.app.alphastrike.view_state import CardScreen
from rearguard.app.campaigns.folder import NEW, name_of
from rearguard.campaign import PROFILES, Campaign, ending, record
from rearguard.errors import InputError
from rearguard.views.alphastrike.ending import victory_text


def ending_dialog(screen: CardScreen) -> dict[str, object]:
    """Gives what the dialog shows. Its address names the campaign, so no other phone can change that."""
    folder, view_state = screen.service.campaigns, screen.view_state
    campaigns = {number: campaign for number, campaign in folder.all().items() if campaign}
    into = folder.own_number(screen.battle) if view_state.campaign is None else view_state.campaign
    joined = campaigns.get(into)
    starts = into == NEW or (joined is not None and not joined.steps)
    # A campaign whose only battle was reopened starts again as it did before.
    undone = folder.store(into).overview().redoable if joined and starts else None
    if joined and not starts:
        profile = joined.ledger.profile
    elif undone and "profile" not in view_state.model_fields_set:
        profile = PROFILES.get(undone.ledger.profile.name, PROFILES[view_state.profile])
    else:
        profile = PROFILES[view_state.profile]
    ended = ending(screen.battle, view_state.side)
    victory, notes, obstacle = ended.victory, ended.notes, None
    try:
        # This trial saves every wreck, so that it notes each one which has no price.
        trial = record(joined or Campaign(), ended, profile=profile, dice=lambda: 6, again=True)
    except InputError as error:
        obstacle = str(error)
    else:
        victory, notes = trial.report.victory if trial.report else victory, trial.notes
    if into != NEW and not joined:
        obstacle = "That campaign is gone, or cannot be read. Choose another."
    return {
        "ending": ended,
        "victory": victory,
        "notes": notes,
        "obstacle": obstacle,
        "choices": {NEW: "A new campaign"}
        | {n: name_of(n, one.name) for n, one in reversed(campaigns.items())},
        "into": into,
        "joined": joined,
        "starts": starts,
        "purse": undone.ledger.opening_purse if undone else None,
        "profile": profile,
        "PROFILES": PROFILES,
        "victory_text": victory_text,
    }
