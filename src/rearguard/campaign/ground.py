"""Edits to a running battle's table or map."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from rearguard import limits, napoleonic
from rearguard.campaign.events import (
    AddTerrain,
    ChangeTerrain,
    FieldEdit,
    MoveTerrain,
    PaintHexes,
    PaintHexside,
    RemoveTerrain,
    SetBattlefield,
)
from rearguard.campaign.state import State, trusted
from rearguard.errors import InputError
from rearguard.geometry.hexes import Hex, label
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.table import Area
from rearguard.reasons import counted, listed

Key = TypeVar("Key", str, int)


def apply(state: State, event: FieldEdit) -> tuple[State, str]:
    match event:
        case SetBattlefield():
            return _set_battlefield(state, event)
        case PaintHexes() | PaintHexside():
            if not (board := state.field.map):
                raise InputError("This battle has no hex map to paint.")
            board, text = _paint(board, event) if isinstance(event, PaintHexes) else _paint_side(board, event)
            return state.with_field(map=board), text
    return _edit_table(state, event)


def _set_battlefield(state: State, event: SetBattlefield) -> tuple[State, str]:
    board, table = event.map, event.table
    text = "The battle has no battlefield."
    if board:
        text = f"The battlefield is a map of {board.columns} by {board.rows} hexes."
    elif table:
        text = f"The battlefield is a table of {table.width:g} by {table.depth:g} inches."
    if isinstance(state.field, napoleonic.Scenario):
        if table or not board:
            raise InputError("These rules need a hex map.")
        return state.with_field(map=board), text
    ground = board or table
    alike = bool(state.field.map) == bool(board)
    lifted = {
        name: sheet._replace(unit=trusted(sheet.unit, at=None))
        for name, sheet in state.sheets.items()
        if sheet.unit.at and not (ground and alike and ground.holds(sheet.unit.at))
    }
    if lifted:
        text += f" That lifts {counted(len(lifted), 'unit')} off the field."
    return state.with_field(map=board, table=table).with_sheets({**state.sheets, **lifted}), text


def _edit_table(
    state: State, event: AddTerrain | MoveTerrain | ChangeTerrain | RemoveTerrain
) -> tuple[State, str]:
    if not (table := state.alpha_strike.table):
        raise InputError("This battle has no table to put terrain on.")
    areas, area = list(table.terrain), event.area
    if not isinstance(event, AddTerrain) and area not in areas:
        raise InputError(f"That {area.kind} is not on the table. It may have been moved or deleted.")
    match event:
        case AddTerrain():
            if len(areas) >= limits.TABLE_AREAS:
                raise InputError(f"A table holds at most {limits.TABLE_AREAS} pieces of terrain.")
            areas.append(area)
            done = "added"
        case MoveTerrain():
            areas[areas.index(area)], done = _shifted(area, *event.by), "moved"
        case ChangeTerrain():
            areas[areas.index(area)], done = event.to, "changed"
        case RemoveTerrain():
            areas.remove(area)
            done = "deleted"
    table = trusted(table, terrain=tuple(areas))
    return state.with_field(table=table), f"Terrain is {done}: {area.name or area.kind}."


def _shifted(area: Area, east: float, north: float) -> Area:
    def point(x: float, y: float) -> tuple[float, float]:
        return round(x + east, 6), round(y + north, 6)

    if area.rect:
        return area.changed(rect=(*point(*area.rect[:2]), *point(*area.rect[2:])))
    if area.circle:
        return area.changed(circle=(*point(*area.circle[:2]), area.circle[2]))
    return area.changed(polygon=[point(*corner) for corner in area.corners])


def _paint(board: HexMap, event: PaintHexes) -> tuple[HexMap, str]:
    hexes, what = dict.fromkeys(event.hexes), []
    for at in hexes:
        if not board.holds(at):
            raise InputError(board.off_map(at))
    if event.terrain is not None:
        kinds = [kind for kind in event.terrain if kind != "clear"]
        what += kinds or ["clear"]
        # A depth or a height belongs to the water or the building that is painted over.
        board = trusted(
            board,
            terrain=_relisted(board.terrain, hexes, kinds),
            depths=_relisted(board.depths, hexes, ()),
            heights=_relisted(board.heights, hexes, ()),
        )
    if event.level is not None:
        what.append(f"level {event.level}")
        board = trusted(board, levels=_relisted(board.levels, hexes, [event.level] if event.level else []))
    if not what:
        raise InputError("Say which terrain or level to paint.")
    where = f"Hex {label(event.hexes[0])} is" if len(hexes) == 1 else f"{len(hexes)} hexes are"
    return board, f"{where} now {listed(what)}."


def _relisted(
    lists: Mapping[Key, tuple[Hex, ...]], hexes: Collection[Hex], under: Collection[Key]
) -> dict[Key, tuple[Hex, ...]]:
    """`lists` with `hexes` under just these keys."""
    kept = {key: [at for at in listing if at not in hexes] for key, listing in lists.items()}
    for key in under:
        kept.setdefault(key, []).extend(hexes)
    return {key: tuple(listing) for key, listing in kept.items() if listing}


def _paint_side(board: HexMap, event: PaintHexside) -> tuple[HexMap, str]:
    a, b = event.between
    others = [side for side in board.hexsides.get(event.terrain, ()) if side not in ((a, b), (b, a))]
    hexsides = board.hexsides | {event.terrain: (*others, (a, b)) if event.present else tuple(others)}
    board = trusted(board, hexsides={kind: sides for kind, sides in hexsides.items() if sides})
    change = "gains" if event.present else "loses"
    return board, f"The side between {label(a)} and {label(b)} {change}: {event.terrain}."
