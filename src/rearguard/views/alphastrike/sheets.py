"""Writes an Alpha Strike card in play as JSON."""

from rearguard.alphastrike.combat.rolls import modifier
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.views.data import Json


def sheet_json(sheet: CardSheet) -> Json:
    unit = sheet.unit
    return {
        "now": _condition_json(sheet.now, unit.heat),
        "coming": _condition_json(sheet.coming, sheet.coming_heat),
        "marked": list(sheet.marked),
        "due": [
            {"kind": roll.kind, "why": roll.why, "modifier": modifier(unit, roll.kind)} for roll in sheet.due
        ],
        "moved": sheet.moved,
    }


def _condition_json(now: Condition, heat: int) -> Json:
    return {
        "armor": now.armor,
        "structure": now.structure,
        "move": "/".join(map(str, now.rates)),
        "tmm": now.tmm,
        "damage": list(now.damage_labels),
        "heat": heat,
        "destroyed": now.destroyed,
    }
