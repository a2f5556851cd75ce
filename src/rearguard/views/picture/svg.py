"""Pictures are made of these few SVG elements. All of a user's text passes through `escape`."""

import html
import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rearguard.errors import printable

Pixel = tuple[float, float]

INK, GREY, PAPER, WHITE = "#1d2430", "#5b6470", "#f6f3e8", "#fff"
# These differ in lightness as well as hue, and are never the only sign of anything.
RED, GREEN = "#b3261e", "#00785a"
FONT = "Helvetica,Arial,'Liberation Sans',sans-serif"
FLUSH_LEFT = ' text-anchor="start"'

_WIDTHS = (
    dict.fromkeys(map(chr, range(32, 0x250)), 0.56)
    | dict.fromkeys("ABCDEFGHKNOPQRSTUVXYZw&", 0.72)
    | dict.fromkeys("mMW%@", 0.9)
    | dict.fromkeys("fijltrI .,:;'\"!/()[]-", 0.3)
)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, at: Pixel, width: float, height: float) -> "Box":
        return cls(at[0] - width / 2, at[1] - height / 2, at[0] + width / 2, at[1] + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def view(self) -> str:
        return f"{self.left:.1f} {self.top:.1f} {self.width:.1f} {self.height:.1f}"

    @property
    def placed(self) -> str:
        """Gives the box as the attributes of a rectangle."""
        return f'x="{self.left:.1f}" y="{self.top:.1f}" width="{self.width:.1f}" height="{self.height:.1f}"'

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, at: Pixel) -> bool:
        return self.left <= at[0] <= self.right and self.top <= at[1] <= self.bottom


def escape(words: str) -> str:
    return html.escape(printable(words))


def text_width(words: str, size: float, bold: bool = False) -> float:
    """Returns an estimate that errs on the wide side."""
    return sum([_WIDTHS.get(letter, 1) for letter in words]) * size * (1.08 if bold else 1)


def shortened(words: str, size: float, width: float, bold: bool = False) -> str:
    if text_width(words, size, bold) <= width:
        return words
    words = words[: int(width / size / 0.3)]
    while words and text_width(words, size, bold) > width - size:
        words = words[:-1]
    return words.rstrip() + "…"


def wrapped(words: str, size: float, width: float, bold: bool) -> Iterator[str]:
    row: list[str] = []
    used = 0.0
    # A source in brackets at the end stays in one piece.
    for word in re.findall(r"\[[^\[\]]{,45}\]$|\S+", words):
        length = text_width(word + " ", size, bold)
        if row and used + length > width:
            yield " ".join(row)
            row, used = [], 0
        row.append(shortened(word, size, width, bold))
        used += length
    if row:
        yield " ".join(row)


def text(
    words: str,
    at: Pixel,
    size: float,
    fill: str = INK,
    *,
    bold: bool = False,
    halo: bool = False,
    more: str = "",
) -> str:
    """Draws text with `at` halfway up the letters. A halo keeps them readable over terrain."""
    if bold:
        more += ' font-weight="bold"'
    if halo:
        more += f' stroke="{WHITE}" stroke-width="{size / 4:.1f}" paint-order="stroke"'
    place = f'x="{at[0]:.1f}" y="{at[1] + size * 0.35:.1f}"'
    return f'<text {place} font-size="{size:.3g}" fill="{fill}"{more}>{escape(words)}</text>'


def trace(points: Iterable[Pixel]) -> str:
    """Returns path data through `points`."""
    return "M" + " ".join([f"{x:.1f},{y:.1f}" for x, y in points])


def stroke(path: str, colour: str, width: float, dashes: str = "") -> str:
    dashed = f' stroke-dasharray="{dashes}"' if dashes else ""
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}"{dashed}/>'


def cased(path: str, colour: str, width: float, dashes: str = "") -> str:
    """Draws a line with a white edge, which shows on any ground."""
    return stroke(path, WHITE, width + 3) + stroke(path, colour, width, dashes)


def shape(path: str, fill: str, outline: str = "none", width: float = 1, more: str = "") -> str:
    return f'<path d="{path}" fill="{fill}" stroke="{outline}" stroke-width="{width:g}"{more}/>'


def disc(at: Pixel, radius: float, fill: str, outline: str = "none", width: float = 1, more: str = "") -> str:
    paint = f'fill="{fill}" stroke="{outline}" stroke-width="{width:g}"'
    return f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="{radius:.1f}" {paint}{more}/>'


def cross(at: Pixel, reach: float, colour: str, width: float) -> str:
    x, y, side = at[0] - reach, at[1] - reach, 2 * reach
    return cased(f"M{x:.1f},{y:.1f}l{side:g},{side:g}m0,{-side:g}l{-side:g},{side:g}", colour, width)


def toward(at: Pixel, bearing: float, distance: float) -> Pixel:
    """Returns the point at a compass bearing and a distance from `at`. North is up."""
    angle = math.radians(bearing)
    return at[0] + distance * math.sin(angle), at[1] - distance * math.cos(angle)


def heading(start: Pixel, end: Pixel) -> float:
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1])) % 360


def arrowhead(tip: Pixel, bearing: float, size: float, colour: str) -> str:
    corners = tip, toward(tip, bearing + 152, size), toward(tip, bearing - 152, size)
    return shape(trace(corners) + "z", colour, WHITE, 2, ' paint-order="stroke"')


def unit_group(name: str, at: Pixel, tip: str, drawing: str) -> str:
    """Wraps a unit's drawing in what a page needs to know which unit was touched."""
    data = f'data-unit="{escape(name)}" data-at="{at[0]:g},{at[1]:g}"'
    return f'<g class="unit" {data}><title>{escape(tip)}</title>{drawing}</g>'
