"""A referee for retreats in wargames: who must fall back, by which way, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rearguard.errors import InputError

if TYPE_CHECKING:
    from rearguard.api import Report, check, draw, legal_ends, load, rule
    from rearguard.geometry.hexfield import cost_to_edge, way_to_edge
    from rearguard.simulating import Simulation, simulate

__all__ = [
    "InputError",
    "Report",
    "Simulation",
    "check",
    "cost_to_edge",
    "draw",
    "legal_ends",
    "load",
    "rule",
    "simulate",
    "way_to_edge",
]

_MODULES = {
    "cost_to_edge": "geometry.hexfield",
    "way_to_edge": "geometry.hexfield",
    "simulate": "simulating",
    "Simulation": "simulating",
}


def __getattr__(name: str) -> Any:
    # Each name is loaded on first use, so that a command pays only for what it runs.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"rearguard.{_MODULES.get(name, 'api')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
