"""A battle played turn by turn, its ending, and the campaign that its survivors go on to. No I/O."""

from rearguard.campaign.battle import Battle, LogLine
from rearguard.campaign.events import Event, read_event
from rearguard.campaign.fates import Ending, Result, Victory, ending
from rearguard.campaign.moving import IllegalMove
from rearguard.campaign.profiles import PROFILES, Profile
from rearguard.campaign.recording import AlreadyRecorded, record
from rearguard.campaign.refit import fund, next_battle, repair
from rearguard.campaign.roster import Campaign, Step, Veteran
from rearguard.campaign.state import Sheet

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
    "next_battle",
    "read_event",
    "record",
    "repair",
]
