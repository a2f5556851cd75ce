"""Plans a turn of melees: what a side can capture, what it can lose, and how to prevent that."""

from rearguard.napoleonic.planning.answers import Attack, Plan, Threat, Threats
from rearguard.napoleonic.planning.best_plan import plan
from rearguard.napoleonic.planning.enemy_turn import threats

__all__ = ["Attack", "Plan", "Threat", "Threats", "plan", "threats"]
