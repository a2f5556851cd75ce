"""A seal, as JSON and as text."""

from collections.abc import Iterator

from rearguard.napoleonic.ruling import Placement, Seal
from rearguard.napoleonic.scenario import Scenario
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import FAINT, STRONG, WARNING, Line, reason_line
from rearguard.views.napoleonic.rulings import situation


def seal_json(seal: Seal) -> Json:
    return {
        "unit": seal.unit,
        "weak_zoc": seal.weak_zoc,
        "needed": seal.needed,
        "placements": [_placement_json(placement) for placement in seal.placements],
        "reasons": reasons_json(seal.reasons),
    } | ({"other": seal_json(seal.other)} if seal.other else {})


def _placement_json(placement: Placement) -> Json:
    return {
        "at": list(placement.at),
        "facing": placement.facing,
        "closes": [list(at) for at in placement.closes],
        "attacks": placement.attacks,
    } | ({"unit": placement.was.name, "from": list(placement.was.at)} if placement.was else {})


def seal_lines(scenario: Scenario, seal: Seal) -> Iterator[Line]:
    """The scenario's own Weak ZOC setting first, then the other."""
    yield Line(f"{seal.unit} ({situation(scenario.unit(seal.unit))})", style=FAINT)
    for found in filter(None, (seal, seal.other)):
        yield Line()
        yield Line(found.headline, style=WARNING if found.needed is None else STRONG)
        for number, placement in enumerate(found.placements, 1):
            yield Line(str(placement), f"  {number}. ")
        yield from map(reason_line, found.reasons)
