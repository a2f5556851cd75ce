"""A running battle of any game, as JSON and as text."""

from collections.abc import Iterable, Iterator

from rearguard.battle import AnyBattle, LogLine
from rearguard.views.data import Json
from rearguard.views.games import sheet_views
from rearguard.views.lines import Line, columns


def battle_json(battle: AnyBattle, last: int | None = None) -> Json:
    """Gives the battle with the `last` so many lines of its log, or with all of them."""
    sheet_json = sheet_views(battle.start).sheet_json
    sheets = [
        {"unit": sheet.unit.name, "side": sheet.unit.side, "gone": sheet.gone} | sheet_json(sheet)
        for sheet in battle.sheets.values()
    ]
    return {
        "id": battle.id,
        "revision": battle.revision,
        "turn": battle.turn,
        "scenario": battle.scenario.written(),
        "sheets": sheets,
        "log": log_json(battle.log(last)),
    }


def log_json(log: Iterable[LogLine]) -> list[Json]:
    return [
        {"number": line.number, "turn": line.turn, "text": line.text} | line.entry.written() for line in log
    ]


def log_lines(log: Iterable[LogLine]) -> Iterator[Line]:
    return columns(("Event", "Turn", ""), [(str(line.number), str(line.turn), line.text) for line in log])
