"""Reads MegaMek boards, alone or laid side by side."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from rearguard.errors import InputError, quoted
from rearguard.formats.boardhex import NO_EXITS_GIVEN, Ground, read_ground
from rearguard.formats.source import Draft, Source, too_large
from rearguard.geometry.hexes import Hex, neighbours
from rearguard.geometry.hexmap import HexMap

_SIZE = re.compile(r"size\s+(\d{1,9})\s+(\d{1,9})")
_REMARKS = ("#", "option", "tag", "description", "note", "background")
_PAVING = {"road", "bridge", "paved"}
_NO_BANK = {"bridge", "water", "deep-water", "lava", "impassable"}


class _Board(NamedTuple):
    width: int
    rows: list[list[Ground]]


def read(source: Source) -> Draft:
    return side_by_side([[source]])


def side_by_side(layout: Sequence[Sequence[Source]]) -> Draft:
    """Makes one map of boards in rows from north to south, each row from west to east."""
    rows: list[list[Ground]] = []
    for sources in layout:
        boards = [_board(source) for source in sources]
        if len({len(board.rows) for board in boards}) > 1:
            raise InputError("Boards that lie side by side must be equally high.")
        for source, board in zip(sources[:-1], boards, strict=False):
            if board.width % 2:
                cure = "so the hexes of a board to its east would not meet its own. Lay it last in its row."
                raise InputError(f"{quoted(source.name)} has an odd number of columns, {cure}")
        for parts in zip(*(board.rows for board in boards), strict=True):
            rows.append([ground for part in parts for ground in part])
        if len(rows[-1]) != len(rows[0]):
            raise InputError("Each row of boards must be equally wide.")
        if cause := too_large(len(rows[0]), len(rows)):
            raise InputError(cause)
    return _draft(rows)


def _board(source: Source) -> _Board:
    source.check_line_count()
    width = height = number = 0
    hexes: list[Ground] = []
    known: dict[str, Ground] = {}
    # Only remarks can hold more than ASCII, so no byte that matters is replaced.
    for number, written in enumerate(io.TextIOWrapper(io.BytesIO(source.data), "utf-8-sig", "replace"), 1):
        words = written.split(None, 2) or ["#"]
        word = words[0].lower()
        if word == "hex" and width and len(words) == 3:
            if len(hexes) == width * height:
                raise source.error(f"There are more hexes than the size, {width} by {height}, holds.", number)
            try:
                hexes.append(known.get(words[2]) or known.setdefault(words[2], read_ground(words[2])))
            except ValueError as error:
                raise source.error(str(error), number) from None
        elif not width and (size := _SIZE.fullmatch(written.strip().lower())):
            width, height = int(size[1]), int(size[2])
            if cause := too_large(width, height):
                raise source.error(cause, number)
        elif word == "end" and width:
            if len(hexes) < width * height:
                cause = (
                    f"A board of {width} by {height} has {width * height} hexes, and this lists {len(hexes)}."
                )
                raise source.error(cause, number)
            return _Board(width, [hexes[start : start + width] for start in range(0, len(hexes), width)])
        elif not word.startswith(_REMARKS):
            wanted = 'hex 0101 0 "woods:1" ""' if width else "size 16 17"
            cause = f"{quoted(written.strip())} is not a line of a MegaMek board, such as: {wanted}"
            raise source.error(cause + ". Is the file cut short, or not saved as UTF-8?", number)
    raise source.error("The board is cut short: its last line must be `end`.", number)


def _draft(rows: list[list[Ground]]) -> Draft:
    layers: dict[str, dict[Any, list[Hex]]] = {
        key: defaultdict(list) for key in ("terrain", "levels", "depths", "heights")
    }
    # For each kind of ground, the lists that its hexes go in. Column by column, they come out sorted.
    lists: dict[Ground, list[list[Hex]]] = {}
    for ground in dict.fromkeys(chain.from_iterable(rows)):
        figures = {"levels": ground.level, "depths": ground.depth, "heights": ground.height}
        lists[ground] = [layers["terrain"][kind] for kind in ground.kinds]
        lists[ground] += [layers[key][figure] for key, figure in figures.items() if figure]
    roads: dict[Hex, Ground] = {}  # Bridges are among them.
    for column, grounds in enumerate(zip(*rows, strict=True), 1):
        for row, ground in enumerate(grounds, 1):
            at = column, row
            for hexes in lists[ground]:
                hexes.append(at)
            if ground.exits is not None:
                roads[at] = ground
    notes = [note for ground in lists for note in ground.notes]
    if banks := _banks(roads, rows):
        layers["terrain"]["road"] = sorted(layers["terrain"]["road"] + banks)
        notes.append(
            f"Hexes at the ends of bridges that were marked as road, to lead onto them: {len(banks)}."
        )
    if any(
        _is_short_cut(at, ground, roads)
        for at, ground in roads.items()
        if not _PAVING.issuperset(ground.kinds)
    ):
        notes.append("Road hexes that touch count as joined, though the board draws no road between some.")
    hexmap: dict[str, Any] = {
        key: {name: tuple(layer[name]) for name in sorted(layer)} for key, layer in layers.items()
    }
    # These hexes were counted here and not typed, so there is nothing to check in a million of them.
    ready = HexMap.model_construct(columns=len(rows[0]), rows=len(rows), **hexmap)
    return Draft({"rules": "alpha-strike", "map": ready}, notes)


def _banks(roads: dict[Hex, Ground], rows: list[list[Ground]]) -> list[Hex]:
    """Returns the dry hexes at the ends of bridges, which become road so that they lead onto them."""
    banks = set()
    for at, ground in roads.items():
        if "bridge" not in ground.kinds or ground.exits == NO_EXITS_GIVEN:
            continue
        for column, row in _exits(at, ground):
            if 0 < row <= len(rows) and 0 < column <= len(rows[0]) and (column, row) not in roads:
                kinds = rows[row - 1][column - 1].kinds
                if not any(kind in _NO_BANK or kind.endswith("building") for kind in kinds):
                    banks.add((column, row))
    return list(banks)


def _is_short_cut(at: Hex, ground: Ground, roads: dict[Hex, Ground]) -> bool:
    """Tells whether the road spares a unit this hex's terrain from a side where it has no exit."""
    return any(near in roads for near in set(neighbours(at)).difference(_exits(at, ground)))


def _exits(at: Hex, ground: Ground) -> list[Hex]:
    return [near for side, near in enumerate(neighbours(at)) if (ground.exits or 0) >> side & 1]
