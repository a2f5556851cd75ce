"""Shows a seal as JSON and as text."""

from collections.abc import Iterator

from rearguard.napoleonic.ruling import Placement, Seal
from rearguard.napoleonic.scenario import Scenario
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import FAINT, STRONG, WARNING, Line, reason_line
from rearguard.views.napoleonic.planning import move_json
from rearguard.views.napoleonic.rulings import losses_json, situation


def seal_json(seal: Seal) -> Json:
    return {
        "unit": seal.unit,
        "hex": list(seal.at),
        "units": list(seal.units),
        **losses_json(seal.captured),
        "weak_zoc": seal.weak_zoc,
        "needed": seal.needed,
        "placements": [_placement_json(placement) for placement in seal.placements],
        "reasons": reasons_json(seal.reasons),
    } | ({"other": seal_json(seal.other)} if seal.other else {})


def _placement_json(placement: Placement) -> Json:
    data: Json = {
        "at": list(placement.at),
        "facing": placement.facing,
        "closes": [list(at) for at in placement.closes],
        "attacks": placement.attacks,
    }
    if placement.was:
        data |= {"unit": placement.was.name, "from": list(placement.was.at)}
    elif placement.unit.kind != "infantry":
        data["kind"] = placement.unit.kind
    if placement.move:
        data["move"] = move_json(placement.move)
    return data


def seal_lines(scenario: Scenario, seal: Seal) -> Iterator[Line]:
    """Tells the seal for the scenario's own Weak ZOC setting first, and then for the other."""
    for unit in scenario.stack(seal.at):
        mate = "" if unit.name in seal.units else " loses with it"
        yield Line(f"{unit.name} ({situation(scenario, unit)}){mate}", style=FAINT)
    for found in filter(None, (seal, seal.other)):
        yield Line()
        yield Line(found.headline, style=WARNING if found.needed is None else STRONG)
        for number, placement in enumerate(found.placements, 1):
            yield Line(str(placement), f"  {number}. ")
        if found.needed is not None:
            yield Line(f"It captures {found.captured}.", "  ")
        yield from map(reason_line, found.reasons)
