"""A battle played turn by turn, its ending, and the campaign that its survivors go on to. No I/O."""

from rearguard.campaign.battle import Battle, LogLine
from rearguard.campaign.events import Event, read_event
from rearguard.campaign.moving import IllegalMove
from rearguard.campaign.state import Sheet

__all__ = ["Battle", "Event", "IllegalMove", "LogLine", "Sheet", "read_event"]
