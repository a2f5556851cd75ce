"""These are the rules of HPS / Tiller Napoleonic Battles and Civil War Battles for melee and retreat."""

from rearguard.geometry.hexmap import HexMap
from rearguard.napoleonic.costs import Costs, Movement
from rearguard.napoleonic.movement import Move
from rearguard.napoleonic.retreat import rule
from rearguard.napoleonic.ruling import HexRuling, Losses, Placement, Ruling, Seal
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.series import HexsideRule, Melee, Stacking, TerrainRule
from rearguard.napoleonic.unit import Unit

__all__ = [
    "Costs",
    "HexMap",
    "HexRuling",
    "HexsideRule",
    "Losses",
    "Melee",
    "Move",
    "Movement",
    "Options",
    "Placement",
    "Ruling",
    "Scenario",
    "Seal",
    "Stacking",
    "TerrainRule",
    "Unit",
    "rule",
]
