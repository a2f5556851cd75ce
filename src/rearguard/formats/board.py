"""MegaMek boards, alone or laid side by side."""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rearguard.errors import InputError, quoted
from rearguard.formats.boardhex import NO_EXITS_GIVEN, Ground, read_ground
from rearguard.formats.source import Draft, Source, too_large
from rearguard.geometry.hexes import Hex, neighbours

_SIZE = re.compile(r"size\s+(\d{1,9})\s+(\d{1,9})")
_REMARKS = ("#", "option", "tag", "description", "note", "background")
_NO_BANK = {"bridge", "water", "deep-water", "lava", "impassable"}


class Board(NamedTuple):
    width: int
    rows: list[list[Ground]]


def read(source: Source) -> Draft:
    return side_by_side([[source]])


def side_by_side(layout: Sequence[Sequence[Source]]) -> Draft:
    """One map of boards in rows from north to south, each row from west to east."""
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


def _board(source: Source) -> Board:
    width = height = number = 0
    hexes: list[Ground] = []
    known: dict[str, Ground] = {}
    # Only remarks can hold more than ASCII, so no byte that matters is replaced.
    for number, written in enumerate(io.TextIOWrapper(io.BytesIO(source.data), "utf-8-sig", "replace"), 1):
        word, *rest = written.split(None, 2) or ["#"]
        word = word.lower()
        if word == "hex" and width and len(rest) == 2:
            if len(hexes) == width * height:
                raise source.error(f"There are more hexes than the size, {width} by {height}, holds.", number)
            try:
                hexes.append(known.get(rest[1]) or known.setdefault(rest[1], read_ground(rest[1])))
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
            return Board(width, [hexes[start : start + width] for start in range(0, len(hexes), width)])
        elif not word.startswith(_REMARKS):
            wanted = 'hex 0101 0 "woods:1" ""' if width else "size 16 17"
            cause = f"{quoted(written.strip())} is not a line of a MegaMek board, such as: {wanted}"
            raise source.error(cause + ". Is the file cut short, or not saved as UTF-8?", number)
    raise source.error("The board is cut short: its last line must be `end`.", number)


def _draft(rows: list[list[Ground]]) -> Draft:
    alike: dict[Ground, list[Hex]] = defaultdict(list)
    for row, grounds in enumerate(rows, 1):
        for column, ground in enumerate(grounds, 1):
            alike[ground].append((column, row))
    layers: dict[str, dict[str | int, list[Hex]]] = {
        key: defaultdict(list) for key in ("terrain", "levels", "depths", "heights")
    }
    for ground, hexes in alike.items():
        for kind in ground.kinds:
            layers["terrain"][kind] += hexes
        for key, figure in (("levels", ground.level), ("depths", ground.depth), ("heights", ground.height)):
            if figure:
                layers[key][figure] += hexes
    notes = [note for ground in alike for note in ground.notes]
    ways = {at: ground for ground, hexes in alike.items() if ground.exits is not None for at in hexes}
    if banks := _banks(ways, rows):
        layers["terrain"]["road"] += banks
        notes.append(
            f"Hexes at the ends of bridges that were marked as road, to lead onto them: {len(banks)}."
        )
    if any(_short_cut(at, ground, ways) for at, ground in ways.items()):
        notes.append("Road hexes that touch count as joined, though the board draws no road between some.")
    hexmap = {key: {name: sorted(layer[name]) for name in sorted(layer)} for key, layer in layers.items()}
    return Draft(
        {"rules": "alpha-strike", "map": {"columns": len(rows[0]), "rows": len(rows), **hexmap}}, notes
    )


def _banks(ways: dict[Hex, Ground], rows: list[list[Ground]]) -> list[Hex]:
    """A bridge is entered from a road, so the dry ground at its exits must be one."""
    banks = set()
    for at, ground in ways.items():
        if "bridge" not in ground.kinds or ground.exits == NO_EXITS_GIVEN:
            continue
        for column, row in _exits(at, ground):
            if 0 < row <= len(rows) and 0 < column <= len(rows[0]) and (column, row) not in ways:
                kinds = rows[row - 1][column - 1].kinds
                if not any(kind in _NO_BANK or kind.endswith("building") for kind in kinds):
                    banks.add((column, row))
    return list(banks)


def _short_cut(at: Hex, ground: Ground, ways: dict[Hex, Ground]) -> bool:
    """Whether the road spares a unit this hex's terrain from a side where it has no exit."""
    unjoined = set(neighbours(at)).difference(_exits(at, ground))
    return bool(set(ground.kinds) - {"road", "bridge", "paved"}) and any(near in ways for near in unjoined)


def _exits(at: Hex, ground: Ground) -> list[Hex]:
    return [near for side, near in enumerate(neighbours(at)) if (ground.exits or 0) >> side & 1]
