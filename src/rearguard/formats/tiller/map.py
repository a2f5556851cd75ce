"""Reads a Tiller map. Its hexes count from 0, as the game shows them."""

import re
from collections import defaultdict
from typing import NamedTuple

from rearguard.errors import quoted
from rearguard.formats.source import Draft, Source, too_large
from rearguard.formats.tiller.common import lines_of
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
    "d": "field",
    "t": "village",
}
_CIVIL_WAR_TERRAIN = "dt"
LAYERS = (
    "path", "road", "pike", "rail", "stream", "creek", "hedge", "wall",
    "embankment", "high-wall", "gate", "fort",
)  # fmt: skip
# By the game's table of costs, a Civil War map has the first nine of those, and then one for railway cuts.
_SHARED_LAYERS = 9
_LABEL = re.compile(r"-?[0-9.]+ -?[0-9.]+ ")
_MARK = re.compile("[^ ]")


class Grids(NamedTuple):
    width: int
    height: int
    layers: dict[str, list[str]]
    """Each layer is rows of characters."""
    series: str
    notes: list[str]


def read(source: Source, series: str | None = None) -> Draft:
    """Reads a map of that series. With none given, the map's own terrain and layers tell."""
    grids = _grids(source, series)
    notes = grids.notes
    terrain: dict[str, list[Hex]] = defaultdict(list)
    for mark, hexes in _marks(grids.layers["terrain"]).items():
        if mark in _TERRAIN:
            terrain[_TERRAIN[mark]] += hexes
        else:
            notes.append(f"The terrain {quoted(mark)} is not known, and is taken as clear.")
    hexsides = {kind: _sides(grids, kind, notes) for kind in LAYERS if kind in grids.layers}
    levels: dict[int, list[Hex]] = defaultdict(list)
    for mark, hexes in _marks(grids.layers["elevation"]).items():
        if mark != "0":
            levels[int(mark, 36)] += hexes
    hexmap = {
        "columns": grids.width,
        "rows": grids.height,
        "first": 0,
        "terrain": {kind: terrain[kind] for kind in _TERRAIN.values() if kind in terrain},
        "levels": dict(sorted(levels.items())),
        "hexsides": {kind: sides for kind, sides in hexsides.items() if sides},
    }
    return Draft({"rules": grids.series, "map": hexmap}, notes)


def _marks(rows: list[str]) -> dict[str, list[Hex]]:
    marks = defaultdict(list)
    for row, cells in enumerate(rows):
        for found in _MARK.finditer(cells):
            marks[found[0]].append((found.start(), row))
    return marks


def _sides(grids: Grids, kind: str, notes: list[str]) -> list[tuple[Hex, Hex]]:
    """Returns each hexside once, though both of its hexes mark it."""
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


def _grids(source: Source, series: str | None) -> Grids:
    lines = lines_of(source)
    if len(lines) > 2 and lines[1].strip().lower().endswith(".map"):
        return _part(source, lines, series)
    width, height = _numbers(source, lines, 2, "width height")
    if cause := too_large(width, height):
        raise source.error(cause, 2)
    layers, start = {}, 3
    for layer in ("terrain", "elevation"):
        layers[layer] = _rows(source, lines, layer, range(start, start + height), width)
        start += height
    if not series and any(mark in row for row in layers["terrain"] for mark in _CIVIL_WAR_TERRAIN):
        series = "civil-war"
    for index, layer in enumerate(LAYERS):
        heading = lines[start].strip() if start < len(lines) else ""
        if len(heading) != 1:
            # A Civil War map has fewer layers, and its labels follow them.
            if series == "civil-war" and index >= _SHARED_LAYERS:
                break
            if not series and index == _SHARED_LAYERS + 1 and _LABEL.match(heading):
                series = "civil-war"
                break
            cause = f"The map is cut short or out of step: the {layer} layer should start here."
            raise source.error(cause, min(start + 1, len(lines)))
        start += 1
        if heading != "0":
            layers[layer] = _rows(source, lines, layer, range(start, start + height), width)
            start += height
    notes = []
    if series == "civil-war" and (others := layers.keys() & LAYERS[_SHARED_LAYERS:]):
        layers = {layer: rows for layer, rows in layers.items() if layer not in others}
        notes.append("Railway cuts, and any other hexsides that only this series has, were left out.")
    return Grids(width, height, layers, series or "napoleonic", notes)


def _rows(source: Source, lines: list[str], layer: str, numbers: range, width: int) -> list[str]:
    # An editor may have trimmed the spaces that end a row, so only the file's last line must be whole.
    if numbers.stop > len(lines) or (numbers.stop == len(lines) and len(lines[-1]) < width):
        raise source.error(f"The map is cut short in its {layer} layer.", len(lines))
    rows = [lines[number].rstrip() for number in numbers]
    patterns = {"terrain": f".{{0,{width}}}", "elevation": f"[0-9a-zA-Z]{{{width}}}"}
    pattern = patterns.get(layer, f"[ -_]{{0,{width}}}")
    for number, row in zip(numbers, rows, strict=True):
        if not re.fullmatch(pattern, row):
            raise source.error(f"This is not a row of {width} hexes of the {layer} layer.", number + 1)
    return rows


def _part(source: Source, lines: list[str], series: str | None) -> Grids:
    """Reads a sub-map: a rectangle of another map, numbered from its own corner."""
    x, y, width, height = _numbers(source, lines, 3, "x y width height")
    whole = _grids(source.open(lines[1].strip(), "Maps", line=2), series)
    if not (width and height and x + width <= whole.width and y + height <= whole.height):
        raise source.error(f"This does not lie within its map, of {whole.width} by {whole.height}.", 3)
    if x % 2:
        # Even columns sit lower in both maps, so the corner must be in an even one.
        x += 1
        whole.notes.append(f"The sub-map starts in an odd column, and is taken to start in the next, {x}.")
        whole.layers["terrain"] = [row.ljust(whole.width) + "x" for row in whole.layers["terrain"]]
    layers = {
        name: [row[x : x + width] for row in rows[y : y + height]] for name, rows in whole.layers.items()
    }
    return whole._replace(width=width, height=height, layers=layers)


def _numbers(source: Source, lines: list[str], line: int, wanted: str) -> list[int]:
    words = "".join(lines[line - 1 : line]).split()
    if len(words) != len(wanted.split()) or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise source.error(f"This is not a Tiller map, which has `{wanted}` on this line.", line)
    return [int(word) for word in words]
