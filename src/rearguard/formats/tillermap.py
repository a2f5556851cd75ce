"""A Tiller map. Its hexes count from 0, as the game shows them."""

import re
from collections import defaultdict
from typing import NamedTuple

from rearguard.errors import quoted
from rearguard.formats.source import Draft, Source, too_large
from rearguard.geometry.hexes import Hex, neighbours

_TERRAIN = {
    "f": "forest",
    "o": "orchard",
    "r": "rough",
    "s": "marsh",
    "v": "village",
    "w": "water",
    "b": "building",
    "c": "chateau",
    "e": "field",
    "x": "blocked",
}
_HEXSIDES = (
    "path", "road", "pike", "rail", "stream", "creek", "hedge", "wall",
    "embankment", "high-wall", "gate", "fort",
)  # fmt: skip
_MARK = re.compile("[^ ]")


class Grids(NamedTuple):
    """By layer, its rows of characters."""

    width: int
    height: int
    layers: dict[str, list[str]]


def lines_of(source: Source) -> list[str]:
    """Of any Tiller file. The first is a version, which changes nothing that is read here."""
    source.mind_lines()
    text = source.text("cp1252", "The text is not Windows-1252 (ANSI). Save it as that, as the game does.")
    return re.split(r"\r\n|\r|\n", text)


def read(source: Source) -> Draft:
    grids = _grids(source)
    terrain, levels = _marks(grids.layers["terrain"]), _marks(grids.layers["elevation"])
    notes = [
        f"The terrain {quoted(mark)} is not known, and is taken as clear."
        for mark in terrain
        if mark not in _TERRAIN
    ]
    hexsides = {kind: _sides(grids, kind, notes) for kind in _HEXSIDES if kind in grids.layers}
    by_level: dict[int, list[Hex]] = defaultdict(list)
    for mark in levels.keys() - {"0"}:
        by_level[int(mark, 36)] += levels[mark]
    hexmap = {
        "columns": grids.width,
        "rows": grids.height,
        "first": 0,
        "terrain": {kind: terrain[mark] for mark, kind in _TERRAIN.items() if mark in terrain},
        "levels": dict(sorted(by_level.items())),
        "hexsides": {kind: sides for kind, sides in hexsides.items() if sides},
    }
    return Draft({"rules": "napoleonic", "map": hexmap}, notes)


def _marks(rows: list[str]) -> dict[str, list[Hex]]:
    marks = defaultdict(list)
    for row, cells in enumerate(rows):
        for found in _MARK.finditer(cells):
            marks[found[0]].append((found.start(), row))
    return marks


def _sides(grids: Grids, kind: str, notes: list[str]) -> list[tuple[Hex, Hex]]:
    """Each hexside once, though both of its hexes mark it."""
    marked = {
        (at, near)
        for mark, hexes in _marks(grids.layers[kind]).items()
        for at in hexes
        for side, near in enumerate(neighbours(at))
        if (ord(mark) - 32) >> side & 1 and 0 <= near[0] < grids.width and 0 <= near[1] < grids.height
    }
    if lone := sum((b, a) not in marked for a, b in marked):
        notes.append(f"Hexsides of {kind} that only one of their hexes marks, and that were kept: {lone}.")
    return sorted({(a, b) if a < b else (b, a) for a, b in marked})


def _grids(source: Source) -> Grids:
    lines = lines_of(source)
    if len(lines) > 2 and lines[1].strip().lower().endswith(".map"):
        return _part(source, lines)
    width, height = _numbers(source, lines, 2, "width height")
    if cause := too_large(width, height):
        raise source.error(cause, 2)
    layers, start = {}, 3
    for layer in ("terrain", "elevation", *_HEXSIDES):
        if layer in _HEXSIDES:
            start += 1
            if start > len(lines) or len(present := lines[start - 1].strip()) != 1:
                cause = f"The map is cut short or out of step: the {layer} layer should start here."
                raise source.error(cause, min(start, len(lines)))
            if present == "0":
                continue
        layers[layer] = _rows(source, lines, layer, range(start, start + height), width)
        start += height
    return Grids(width, height, layers)


def _rows(source: Source, lines: list[str], layer: str, numbers: range, width: int) -> list[str]:
    """An editor may have trimmed the spaces that end a row, so only the file's last line must be whole."""
    if numbers.stop > len(lines) or (numbers.stop == len(lines) and len(lines[-1]) < width):
        raise source.error(f"The map is cut short in its {layer} layer.", len(lines))
    rows = [lines[number].rstrip() for number in numbers]
    cell = {"terrain": f".{{0,{width}}}", "elevation": f"[0-9a-zA-Z]{{{width}}}"}.get(
        layer, f"[ -_]{{0,{width}}}"
    )
    for number, row in zip(numbers, rows, strict=True):
        if not re.fullmatch(cell, row):
            raise source.error(f"This is not a row of {width} hexes of the {layer} layer.", number + 1)
    return rows


def _part(source: Source, lines: list[str]) -> Grids:
    """A sub-map: a rectangle of another map, numbered from its own corner."""
    x, y, width, height = _numbers(source, lines, 3, "x y width height")
    whole = _grids(source.open(lines[1].strip(), "Maps", line=2))
    if not (width and height and x + width <= whole.width and y + height <= whole.height):
        raise source.error(f"This does not lie within its map, of {whole.width} by {whole.height}.", 3)
    if x % 2:
        raise source.error(
            "A sub-map that starts in an odd column cannot be read. Start it in an even one.", 3
        )
    layers = {
        name: [row[x : x + width] for row in rows[y : y + height]] for name, rows in whole.layers.items()
    }
    return Grids(width, height, layers)


def _numbers(source: Source, lines: list[str], line: int, wanted: str) -> list[int]:
    words = "".join(lines[line - 1 : line]).split()
    if len(words) != len(wanted.split()) or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise source.error(f"This is not a Tiller map, which has `{wanted}` on this line.", line)
    return [int(word) for word in words]
