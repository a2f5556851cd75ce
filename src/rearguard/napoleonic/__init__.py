"""HPS / Tiller Napoleonic Battles and Civil War Battles: the retreat after a lost melee."""

from rearguard.geometry.hexmap import HexMap
from rearguard.napoleonic.costs import Costs, Movement
from rearguard.napoleonic.retreat import rule
from rearguard.napoleonic.ruling import HexRuling, Placement, Ruling, Seal
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.series import HexsideRule, Melee, Stacking, TerrainRule
from rearguard.napoleonic.unit import Unit

__all__ = [
    "Costs",
    "HexMap",
    "HexRuling",
    "HexsideRule",
    "Melee",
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
