"""BattleTech Alpha Strike: crippling and Forced Withdrawal."""

from rearguard.alphastrike.movement.terrain import TerrainRule
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.ruling import Move, Route, Ruling, Verdict
from rearguard.alphastrike.scenario import Options, Scenario, Side, Unit
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.table import Area, Table

__all__ = [
    "Area",
    "HexMap",
    "Move",
    "Options",
    "Route",
    "Ruling",
    "Scenario",
    "Side",
    "Table",
    "TerrainRule",
    "Unit",
    "Verdict",
    "rule",
]
