"""Edits to a running battle's table or map."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from rearguard import limits
from rearguard.battle.events import (
    AddTerrain,
    ChangeTerrain,
    MoveTerrain,
    PaintHexes,
    PaintHexside,
    RemoveTerrain,
    SetBattlefield,
)
from rearguard.errors import InputError
from rearguard.game.play import Event
from rearguard.game.state import AnyState
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexmap import HexMap
from rearguard.geometry.table import Area, Table
from rearguard.model import trusted
from rearguard.reasons import listed

Key = TypeVar("Key", str, int)


def check_ground(after: AnyState, event: Event) -> None:
    after.check()


def check_table(after: AnyState, event: Event) -> None:
    for fault in after.field.table.faults():
        raise InputError(fault.cause)
    after.check()


def with_kept_terrain(state: AnyState, event: SetBattlefield) -> SetBattlefield:
    """Returns the event with the terrain that it asks to keep, less what its new size leaves out."""
    if not event.keep_terrain:
        return event
    if event.map and state.field.map:
        return trusted(event, map=_resized_map(state.field.map, event.map.columns, event.map.rows))
    if event.table and (old := getattr(state.field, "table", None)):
        table = trusted(event.table, terrain=old.terrain)
        outside = {misfit.path[-1] for misfit in table.misfits()}
        inside = tuple(area for index, area in enumerate(old.terrain) if index not in outside)
        return trusted(event, table=trusted(table, terrain=inside))
    raise InputError("The battlefield has been replaced by another kind, so it was not resized.")


def _resized_map(old: HexMap, columns: int, rows: int) -> HexMap:
    board = trusted(old, columns=columns, rows=rows)

    def inside(lists: Mapping[Key, tuple[Hex, ...]]) -> dict[Key, tuple[Hex, ...]]:
        return {key: kept for key, hexes in lists.items() if (kept := tuple(filter(board.holds, hexes)))}

    hexsides = {
        kind: kept
        for kind, sides in old.hexsides.items()
        if (kept := tuple(side for side in sides if any(map(board.holds, side))))
    }
    return trusted(
        board,
        terrain=inside(old.terrain),
        levels=inside(old.levels),
        depths=inside(old.depths),
        heights=inside(old.heights),
        hexsides=hexsides,
    )


def edit_table(
    state: AnyState, event: AddTerrain | MoveTerrain | ChangeTerrain | RemoveTerrain, _: object
) -> tuple[AnyState, str]:
    table: Table | None = state.field.table
    if not table:
        raise InputError("This battle has no table to put terrain on.")
    areas, area = list(table.terrain), event.area
    if not isinstance(event, AddTerrain) and area not in areas:
        raise InputError(f"That {area.common_name} is not on the table. It may have been moved or deleted.")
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
    return state.with_field(table=table), f"Terrain is {done}: {area.name or area.common_name}."


def _shifted(area: Area, east: float, north: float) -> Area:
    def point(x: float, y: float) -> tuple[float, float]:
        return round(x + east, 6), round(y + north, 6)

    if area.rect:
        return area.changed(rect=(*point(*area.rect[:2]), *point(*area.rect[2:])))
    if area.circle:
        return area.changed(circle=(*point(*area.circle[:2]), area.circle[2]))
    return area.changed(polygon=[point(*corner) for corner in area.corners])


def _map_to_paint(state: AnyState) -> HexMap:
    board: HexMap | None = state.field.map
    if not board:
        raise InputError("This battle has no hex map to paint.")
    return board


def paint_hexes(state: AnyState, event: PaintHexes, _: object) -> tuple[AnyState, str]:
    board = _map_to_paint(state)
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
    where = f"Hex {board.label(event.hexes[0])} is" if len(hexes) == 1 else f"{len(hexes)} hexes are"
    return state.with_field(map=board), f"{where} now {listed(what)}."


def _relisted(
    lists: Mapping[Key, tuple[Hex, ...]], hexes: Collection[Hex], under: Collection[Key]
) -> dict[Key, tuple[Hex, ...]]:
    """Returns `lists` with `hexes` under just these keys."""
    kept = {key: [at for at in listing if at not in hexes] for key, listing in lists.items()}
    for key in under:
        kept.setdefault(key, []).extend(hexes)
    return {key: tuple(listing) for key, listing in kept.items() if listing}


def paint_hexside(state: AnyState, event: PaintHexside, _: object) -> tuple[AnyState, str]:
    board = _map_to_paint(state)
    a, b = event.between
    others = [side for side in board.hexsides.get(event.terrain, ()) if side not in ((a, b), (b, a))]
    hexsides = board.hexsides | {event.terrain: (*others, (a, b)) if event.present else tuple(others)}
    board = trusted(board, hexsides={kind: sides for kind, sides in hexsides.items() if sides})
    change = "gains" if event.present else "loses"
    text = f"The side between {board.label(a)} and {board.label(b)} {change}: {event.terrain}."
    return state.with_field(map=board), text
