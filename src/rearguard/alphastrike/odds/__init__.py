"""Works out the chance that shots cripple a unit, and that a withdrawing unit gets home."""

from rearguard.alphastrike.combat.fire import Shot
from rearguard.alphastrike.odds.escape_odds import Escape, escape
from rearguard.alphastrike.odds.getaway import Fates
from rearguard.alphastrike.odds.shots import LEAST_SHOWN, Odds, odds, percent

__all__ = ["LEAST_SHOWN", "Escape", "Fates", "Odds", "Shot", "escape", "odds", "percent"]
