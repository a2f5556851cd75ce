"""Positions made by hand, around the middle of a small map."""

from napoleonic import oracle

from rearguard.napoleonic import Scenario

CENTRE = (5, 5)
N, NE, SE, S, SW, NW = oracle.around(CENTRE)


def loser(**fields):
    return {"name": "IR 3", "side": "Austria", "at": CENTRE, "facing": "E"} | fields


def friend(at, **fields):
    return loser(name="IR 7", at=at) | fields


def enemy(at, facing="E", **fields):
    return {"name": f"Ligne {at[0]}{at[1]}", "side": "France", "at": at, "facing": facing} | fields


def position(
    *units, terrain=None, hexsides=None, tables=None, rules="napoleonic", retreat=("IR 3",), **options
):
    """On a map of 9 by 9."""
    ground = {"columns": 9, "rows": 9, "terrain": terrain, "hexsides": hexsides}
    return Scenario(rules=rules, options=options, map=ground, units=units, retreat=retreat, **tables or {})


def ring():
    """Three enemies that close all six hexes; SW is a rear hex, and closed only by a ZOC."""
    return [enemy(NW, "SE"), enemy(NE, "W"), enemy(S, "NE")]
