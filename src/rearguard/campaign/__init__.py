"""A battle's survivors go on to a campaign. These are the names that a program needs to play one."""

from rearguard.alphastrike.play.fates import Ending, Result, Victory, ending
from rearguard.alphastrike.play.repairs import PROFILES, Profile
from rearguard.battle import Battle, IllegalMove, LogLine, read_event
from rearguard.campaign.corrections import merge, remove
from rearguard.campaign.next_scenario import next_battle
from rearguard.campaign.recording import AlreadyRecorded, record
from rearguard.campaign.roster import Campaign, Step, Veteran
from rearguard.campaign.spending import fund, repair
from rearguard.game.play import Event
from rearguard.game.state import Sheet

__all__ = [
    "PROFILES",
    "AlreadyRecorded",
    "Battle",
    "Campaign",
    "Ending",
    "Event",
    "IllegalMove",
    "LogLine",
    "Profile",
    "Result",
    "Sheet",
    "Step",
    "Veteran",
    "Victory",
    "ending",
    "fund",
    "merge",
    "next_battle",
    "read_event",
    "record",
    "remove",
    "repair",
]
