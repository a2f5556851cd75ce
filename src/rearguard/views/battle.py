"""A running battle and its ending, as JSON and as text."""

from collections.abc import Iterable, Iterator

from rearguard import alphastrike
from rearguard.alphastrike.combat.rolls import modifier
from rearguard.alphastrike.hits import Condition
from rearguard.campaign import Battle, Ending, LogLine, Sheet, Victory
from rearguard.campaign.fates import NOBODY, side_of
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import Line, columns


def battle_json(battle: Battle, last: int | None = None) -> Json:
    """With the `last` so many lines of its log, or all."""
    return {
        "id": battle.id,
        "revision": battle.revision,
        "turn": battle.turn,
        "scenario": battle.scenario.written(),
        "sheets": [sheet_json(sheet) for sheet in battle.sheets.values()],
        "log": log_json(battle.log(last)),
    }


def sheet_json(sheet: Sheet) -> Json:
    unit = sheet.unit
    common = {"unit": unit.name, "side": unit.side, "gone": sheet.gone}
    if not isinstance(unit, alphastrike.Unit):
        return common
    return common | {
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


def log_json(log: Iterable[LogLine]) -> list[Json]:
    return [
        {"number": line.number, "turn": line.turn, "text": line.text} | line.entry.written() for line in log
    ]


def log_lines(log: Iterable[LogLine]) -> Iterator[Line]:
    return columns(("Event", "Turn", ""), [(str(line.number), str(line.turn), line.text) for line in log])


def ending_json(ending: Ending) -> Json:
    units = [
        {
            "name": result.unit.name,
            "side": side_of(result.unit),
            "fate": result.fate,
            "crippled": result.crippled,
            "bailed_out": result.bailed_out,
            "reasons": reasons_json([result.reason]),
        }
        for result in ending.results
    ]
    return victory_json(ending.victory) | {
        "units": units,
        "salvage": list(ending.salvage),
        "notes": list(ending.notes),
    }


def victory_json(victory: Victory) -> Json:
    return victory.model_dump(mode="json") | {"text": victory_text(victory)}


def victory_text(victory: Victory) -> str:
    text = f"{victory.held_by or NOBODY.capitalize()} holds the field."
    if len(victory.scores) > 1:
        text += f" Standard victory: {victory.standard or 'undecided'}."
        text += f" Kill scoring: {victory.kills or 'a draw'}."
    return text


SCORE_HEADER = ("Side", "Standing", "Enemies defeated", "Their PV", "Kill points")


def score_rows(victory: Victory) -> list[tuple[str, ...]]:
    """None for a battle with one side, which scores nothing."""
    return [
        (score.side, *map(str, (score.standing, score.defeated, score.defeated_pv, score.kill_points)))
        for score in victory.scores
        if len(victory.scores) > 1
    ]
