"""HPS / Tiller Napoleonic Battles and Civil War Battles: the retreat after a lost melee."""

from rearguard.geometry.hexmap import HexMap
from rearguard.napoleonic.retreat import rule
from rearguard.napoleonic.ruling import HexRuling, Placement, Ruling, Seal
from rearguard.napoleonic.scenario import Options, Scenario
from rearguard.napoleonic.series import HexsideRule, Stacking, TerrainRule
from rearguard.napoleonic.unit import Unit

__all__ = [
    "HexMap",
    "HexRuling",
    "HexsideRule",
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
