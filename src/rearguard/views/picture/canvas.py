"""A canvas is a picture while it is being drawn: its layers, its legend and the room left for labels."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from rearguard.views.picture.labels import Room
from rearguard.views.picture.paints import Paint, level_tint, terrain_paint
from rearguard.views.picture.sheet import SWATCH, Picture
from rearguard.views.picture.svg import (
    INK,
    PAPER,
    WHITE,
    Box,
    Pixel,
    shortened,
    stroke,
    text,
    text_width,
    trace,
)

CONTOUR = "#8a6c38"
SAMPLE = SWATCH.grown(-2).placed
_OVERLAY = 'class="overlay" pointer-events="none"'
# Each try says how far off a label goes, in lines of text, and whether it may cover a route.
_LABEL_TRIES = ((0, False), (1.3, False), (0, True), (1.3, True), (3, True), (5, True))
_BAND = 18
_MOST_NOTES = 12


def briefly(sentences: Sequence[str]) -> list[tuple[str, str]]:
    """Makes notes of one sentence each, for when there are too many rulings to tell in full."""
    more = [f"And {len(sentences) - _MOST_NOTES:,} more."] if len(sentences) > _MOST_NOTES else []
    return [("", sentence) for sentence in (*sentences[:_MOST_NOTES], *more)]


class Canvas(ABC):
    """From the bottom up, the layers are `ground`, `shade`, `under`, `figures`, `units` and `over`."""

    def __init__(self, board: str, origin: Pixel, scale: float, field: Box, margin: float) -> None:
        self.scale = scale
        self.field = field
        self.box = field.grown(margin)
        self.room = Room(self.box)
        self.ground: list[str] = []
        self.shade: list[str] = []
        self.figures: list[str] = []
        self.under: list[str] = []
        self.units: list[str] = []
        self.over: list[str] = []
        self.notes: list[tuple[str, str]] = []
        self.footnote = ""
        self.key: dict[str, str] = {}
        """The legend's samples are kept by their meaning."""
        self.terrain_key: dict[str, str] = {}
        self._paints: dict[Paint, None] = {}
        self._data = f'data-board="{board}" data-origin="{origin[0]:g},{origin[1]:g}" data-scale="{scale:g}"'

    @abstractmethod
    def pixel(self, at: tuple[float, float]) -> Pixel:
        """Returns where a point or the middle of a hex is drawn."""

    def shows(self, at: tuple[float, float]) -> bool:
        return True

    def reaches(self, edge: str) -> bool:
        """Says whether that edge of the battlefield is in the picture."""
        return True

    def paint(self, paint: Paint) -> str:
        """Returns the attributes that fill a shape with `paint`."""
        self._paints[paint] = None
        return f'fill="{paint.fill}" stroke="{paint.ink}"'

    def terrain(self, kind: str) -> str:
        """Returns the attributes that fill a shape with a terrain's paint, and adds it to the legend."""
        painted = self.paint(terrain_paint(kind))
        self.terrain_key[kind.replace("-", " ")] = f"<rect {SAMPLE} {painted}/>"
        return painted

    def level(self, level: int) -> str:
        """Returns the attributes of ground at `level`."""
        sample = f'<rect {SAMPLE} {level_tint(2 if level > 0 else -2)} stroke="{CONTOUR}"/>'
        self.terrain_key["higher ground" if level > 0 else "lower ground"] = sample
        return f'{level_tint(level)} stroke="{CONTOUR}" stroke-width="1.5"'

    def label(self, at: Pixel, gap: float, name: str, detail: str = "", size: float = 13) -> None:
        """Puts a label beside `at`, or further off on a line. One with no room anywhere near is left out."""
        name = shortened(name, size, size * 14, bold=True)
        width = max(text_width(name, size, bold=True), text_width(detail, size - 2)) + 6
        height = 2 * size + 2 if detail else size + 3
        for reach, over_lines in _LABEL_TRIES:
            further = reach * size
            if middle := self.room.near(at, gap + further, width, height, over_lines):
                plate = Box.around(middle, width, height)
                if further:
                    end = min(max(at[0], plate.left), plate.right), min(max(at[1], plate.top), plate.bottom)
                    self.under.append(stroke(trace((at, end)), INK, 0.8))
                rows = text(name, (middle[0], plate.top + size / 2 + 1), size, bold=True)
                rows += text(detail, (middle[0], plate.bottom - size / 2), size - 2) if detail else ""
                self.over.append(
                    f'<g class="label"><rect {plate.placed} rx="3" fill="{WHITE}" opacity=".88"/>{rows}</g>'
                )
                return

    def band(self, edge: str, words: str, fill: str = PAPER, ink: str = INK) -> None:
        """Draws a strip of words just outside one edge of the field."""
        left, top, right, bottom = self.field
        strip = {
            "north": Box(left, top - _BAND, right, top),
            "south": Box(left, bottom, right, bottom + _BAND),
            "west": Box(left - _BAND, top, left, bottom),
            "east": Box(right, top, right + _BAND, bottom),
        }[edge]
        x, y = (strip.left + strip.right) / 2, (strip.top + strip.bottom) / 2
        turn = {"west": -90, "east": 90}.get(edge, 0)
        words = shortened(words, 12, max(strip.width, strip.height), bold=True)
        self.room.take(strip)
        self.ground.append(
            f'<g class="home" data-edge="{edge}"><rect {strip.placed} fill="{fill}" stroke="{INK}"/>'
            + text(words, (x, y), 12, ink, bold=True, more=f' transform="rotate({turn} {x:.1f} {y:.1f})"')
            + "</g>"
        )

    def finish(self, title: str, subtitle: str) -> Picture:
        layers: Sequence[tuple[str, list[str]]] = (
            ('class="ground"', self.ground),
            (_OVERLAY, self.shade),
            (_OVERLAY, self.under),
            ('class="figures"', self.figures),
            ('class="units"', self.units),
            (_OVERLAY, self.over),
        )
        parts = [f"<defs>{''.join(paint.pattern for paint in self._paints)}</defs>"]
        for attributes, elements in layers:
            parts += [f"<g {attributes}>", *elements, "</g>"]
        key = [(sample, words) for words, sample in (*self.key.items(), *self.terrain_key.items())]
        return Picture(
            title, subtitle, self.notes, key, self.box, self._data, "\n".join(parts), self.footnote
        )
