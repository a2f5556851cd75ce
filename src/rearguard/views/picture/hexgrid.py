"""Draws a hex map, or a window on it. Hexes of one kind share one outline, so a large map stays small."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from rearguard.geometry.hexes import Hex, centre, neighbours
from rearguard.geometry.hexmap import HexMap
from rearguard.views.picture.canvas import Canvas
from rearguard.views.picture.focus import Focus
from rearguard.views.picture.paints import terrain_paint
from rearguard.views.picture.svg import GREY, PAPER, Box, Pixel, heading, stroke, text, toward, trace

_MOST_NUMBERED = 2500
_GRID = "#a8a391"
# From a hex's middle, clockwise from its north-west corner, in quarter widths and half heights.
_CORNERS = ((-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0))


class Window(NamedTuple):
    """A window is the first and last column and row that are shown."""

    west: int
    north: int
    east: int
    south: int

    @classmethod
    def whole(cls, board: HexMap) -> "Window":
        return cls(board.first, board.first, board.first + board.columns - 1, board.first + board.rows - 1)

    @classmethod
    def around(cls, hexes: Iterable[Hex], reach: int) -> "Window":
        columns, rows = zip(*hexes, strict=True)
        return cls(min(columns) - reach, min(rows) - reach, max(columns) + reach, max(rows) + reach)

    @classmethod
    def showing(
        cls, board: HexMap, focus: Focus, subjects: Sequence[Sequence[Hex]], small: int, most: int, reach: int
    ) -> "Window":
        """Shows all of a map of up to `small` hexes, or else the first subject and others within `most`."""
        whole = cls.whole(board)
        if asked := focus.get("window"):
            return cls(*asked).within(whole)
        if focus.get("whole") or whole.size <= small or (not subjects and whole.size <= most):
            return whole
        side = math.isqrt(most)
        held = (cls.around(subjects[0], reach) if subjects else cls(0, 0, side, side)).within(whole)
        for subject in subjects[1:]:
            near = cls.around(subject, reach).within(whole)
            wider = cls.around((held[:2], held[2:], near[:2], near[2:]), 0)
            if wider.size <= max(most, held.size):
                held = wider
        return held

    @property
    def size(self) -> int:
        return (self.east - self.west + 1) * (self.south - self.north + 1)

    def within(self, other: "Window") -> "Window":
        """Cuts the window down to `other`. One that misses `other` shows its nearest hexes."""
        west, east = sorted(min(max(column, other.west), other.east) for column in (self.west, self.east))
        north, south = sorted(min(max(row, other.north), other.south) for row in (self.north, self.south))
        return Window(west, north, east, south)

    def holds(self, at: tuple[float, float]) -> bool:
        return self.west <= at[0] <= self.east and self.north <= at[1] <= self.south

    def keep(self, hexes: Iterable[Hex]) -> set[Hex]:
        west, north, east, south = self
        return {at for at in hexes if west <= at[0] <= east and north <= at[1] <= south}


class _Line(NamedTuple):
    colour: str
    width: float
    dashes: str = ""
    crosses: bool = False


_HEXSIDES = {
    "stream": _Line("#2f8fd8", 4.5),
    "creek": _Line("#17579b", 9),
    "hedge": _Line("#3f7d3a", 5, "0.1 7"),
    "wall": _Line("#6b6560", 3, "7 5"),
    "high-wall": _Line("#3b3733", 6),
    "embankment": _Line("#9a7840", 4, "2 7"),
    "fort": _Line("#6e3f3c", 6, "9 9"),
    "gate": _Line("#9a7840", 5, "1 9", crosses=True),
    "path": _Line("#a08658", 2, "5 6", crosses=True),
    "road": _Line("#b59a68", 4, crosses=True),
    "pike": _Line("#8c7a5c", 7, crosses=True),
    "rail": _Line("#55504a", 3, "12 6", crosses=True),
}
_ROADS = {"road": _Line("#a8916a", 8), "bridge": _Line("#6f4f1e", 12)}
# A bridge that names its axis is drawn along this bearing.
_SPANS = {"bridge-n": 0, "bridge-ne": 60, "bridge-se": 120}


def runs_along(feature: str) -> bool:
    """Says whether a feature is drawn along its hexside, as a stream is, and not across it, as a road is."""
    return feature not in _HEXSIDES or not _HEXSIDES[feature].crosses


class HexGrid(Canvas):
    """This is a canvas of hexes. `scale` is the distance between neighbouring hexes."""

    def __init__(self, board: HexMap, window: Window, scale: int, margin: float) -> None:
        self._across, self._down = scale / math.sqrt(12), scale / 2
        field = Box(
            (3 * window.west - 2) * self._across,
            (2 * window.north - 1) * self._down,
            (3 * window.east + 2) * self._across,
            (2 * window.south + 2) * self._down,
        )
        super().__init__("hex", (0, 0), scale, field, margin)
        self.window, self._whole = window, Window.whole(board)
        self.hex_label = board.label
        self.ground.append(self._columns(f'fill="{PAPER}"'))
        for kind, hexes in board.terrain.items():
            if kind not in (*_ROADS, "clear") and (shown := window.keep(hexes)):
                painted = self.paint(terrain_paint(kind)) if kind in _SPANS else self.terrain(kind)
                self.ground.append(f'<path class="terrain" d="{self.outline(shown)}" {painted}/>')
        self.ground.append(self._columns(f'fill="none" stroke="{_GRID}" stroke-width=".8"', define=True))
        self._levels(board)
        self._roads(board)
        self._spans(board)
        self._hexsides(board)
        if window.size <= _MOST_NUMBERED:
            self._numbers()
        if window != self._whole:
            corners = f"{board.label(window[:2])} to {board.label(window[2:])}"
            self.footnote = f"This shows hexes {corners} of a map of {board.columns} by {board.rows}."

    def pixel(self, at: tuple[float, float]) -> Pixel:
        x, y = centre(cast(Hex, at))
        return x * self.scale, -y * self.scale

    def shows(self, at: tuple[float, float]) -> bool:
        return self.window.holds(at)

    def reaches(self, edge: str) -> bool:
        return bool(getattr(self.window, edge) == getattr(self._whole, edge))

    def outline(self, hexes: Iterable[Hex]) -> str:
        """Returns path data around `hexes`, without the sides that two of them share."""
        inside = set(hexes)
        onward = {}
        for at in sorted(inside):
            x, y = 3 * at[0], 2 * at[1] + 1 - (at[0] & 1)
            for side, other in enumerate(neighbours(at)):
                if other not in inside:
                    (x0, y0), (x1, y1) = _CORNERS[side], _CORNERS[side - 5]
                    onward[x + x0, y + y0] = x + x1, y + y1
        rings = []
        while onward:
            start, corner = onward.popitem()
            ring = [start]
            while corner != start:
                ring.append(corner)
                corner = onward.pop(corner)
            rings.append(" ".join([f"{x * self._across:.0f},{y * self._down:.0f}" for x, y in ring]))
        return "".join(f"M{ring}z" for ring in rings)

    def mark_heights(self, board: HexMap) -> None:
        """Writes levels, depths and heights in their hexes, for a game in which they count."""
        if self.window.size > _MOST_NUMBERED:
            return
        figures: dict[Hex, list[str]] = {}
        # No capitals, which would look like the ends of turns.
        for mark, meaning, by_level in (
            ("{:+}", "level", board.levels),
            ("d{}", "depth of water", board.depths),
            ("h{}", "height of a roof or deck", board.heights),
        ):
            for level, hexes in by_level.items():
                for at in sorted(self.window.keep(hexes if level else ())):
                    figures.setdefault(at, []).append(mark.format(level))
                    self.terrain_key[meaning] = text(mark.format(2), (0, 0), 11)
        for at, marks in figures.items():
            x, y = self.pixel(at)
            self.figures.append(text(" ".join(marks), (x, y + self._down - 7), 9, halo=True))

    def _columns(self, paint: str, define: bool = False) -> str:
        """Draws every hex of the window, as copies of one column."""
        west, north, east, south = self.window
        name = f"rg-column-{self.scale:g}-{south - north + 1}"
        copies = [self.pixel((column, north)) for column in range(west, east + 1)]
        parts = [f'<use href="#{name}" x="{x:.1f}" y="{y:g}"/>' for x, y in copies]
        if define:
            a, d = round(self._across, 2), self._down
            one = f"h{2 * a:g}l{a:g},{d:g} {-a:g},{d:g}h{-2 * a:g}l{-a:g},{-d:g}z"
            column = f"M{-a:g},{-d:g}" + f"m0,{2 * d:g}".join([one] * (south - north + 1))
            parts.append(f'<defs><path id="{name}" d="{column}"/></defs>')
        return f"<g {paint}>{''.join(parts)}</g>"

    def _levels(self, board: HexMap) -> None:
        for level, hexes in sorted(board.levels.items()):
            if level and (shown := self.window.keep(hexes)):
                self.ground.append(f'<path class="level" d="{self.outline(shown)}" {self.level(level)}/>')

    def _roads(self, board: HexMap) -> None:
        """Each road hex reaches halfway to those beside it."""
        shown = {kind: self.window.keep(board.terrain.get(kind, ())) for kind in _ROADS}
        paved = set().union(*shown.values())
        for kind, hexes in shown.items():
            spokes = []
            for at in sorted(hexes):
                x, y = self.pixel(at)
                beside = [other for other in neighbours(at) if other in paved]
                for east, south in map(self.pixel, beside or [at]):
                    spokes.append(trace(((x, y), ((x + east) / 2, (y + south) / 2))))
            self._lines(self.ground, kind, _ROADS[kind], spokes)

    def _spans(self, board: HexMap) -> None:
        decks = [
            trace([toward(self.pixel(at), bearing, reach) for reach in (self._down, -self._down)])
            for kind, bearing in _SPANS.items()
            for at in sorted(self.window.keep(board.terrain.get(kind, ())))
        ]
        self._lines(self.ground, "bridge", _ROADS["bridge"], decks)

    def _hexsides(self, board: HexMap) -> None:
        styles = {kind: _HEXSIDES.get(kind, _Line(GREY, 4, "10 6 1 6")) for kind in board.hexsides}
        for kind, style in sorted(styles.items(), key=lambda entry: entry[1].crosses):
            pieces = []
            for a, b in board.hexsides[kind]:
                if (shown := self.window.holds(a) + self.window.holds(b)) == 0:
                    continue
                start, end = map(self.pixel, (a, b) if self.window.holds(a) else (b, a))
                bearing = heading(start, end)
                if style.crosses:
                    ends = start, toward(start, bearing, self._down * shown)
                else:
                    ends = (
                        toward(start, bearing - 30, 2 * self._across),
                        toward(start, bearing + 30, 2 * self._across),
                    )
                pieces.append("M{:.0f},{:.0f} {:.0f},{:.0f}".format(*ends[0], *ends[1]))
            # What runs along a hexside goes over the shading, whose outlines would hide it.
            self._lines(self.ground if style.crosses else self.under, kind, style, pieces)

    def _lines(self, layer: list[str], kind: str, style: _Line, pieces: list[str]) -> None:
        if pieces:
            layer.append(stroke("".join(pieces), *style[:3]))
            self.terrain_key[kind.replace("-", " ")] = stroke("M-10,0h20", *style[:3])

    def _numbers(self) -> None:
        halo = f'stroke="{PAPER}" stroke-opacity=".85" stroke-width="2.5" paint-order="stroke"'
        size = 8 + self.scale // 48
        self.figures.append(f'<g class="hexes" font-size="{size}" fill="{GREY}" {halo}>')
        for column in range(self.window.west, self.window.east + 1):
            x, top = self.pixel((column, 0))
            for row in range(self.window.north, self.window.south + 1):
                y = top + row * self.scale
                place = f'x="{x:.0f}" y="{y - self._down * 0.8 + size * 0.6:.0f}"'
                self.figures.append(
                    f'<text data-hex="{column},{row}" {place}>{self.hex_label((column, row))}</text>'
                )
        self.figures.append("</g>")
