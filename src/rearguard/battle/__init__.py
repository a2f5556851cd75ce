"""A battle played turn by turn: its journal, undo, and the edits that all games share. It knows no game."""

from rearguard.battle.battle import AnyBattle, Battle
from rearguard.battle.events import IllegalMove, read_event
from rearguard.battle.log import LogLine

__all__ = ["AnyBattle", "Battle", "IllegalMove", "LogLine", "read_event"]
