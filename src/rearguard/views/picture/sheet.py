"""A finished picture sets its map on a page, between a heading and a legend."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rearguard.views.picture.svg import (
    FLUSH_LEFT,
    FONT,
    GREY,
    INK,
    WHITE,
    Box,
    escape,
    shortened,
    text,
    wrapped,
)

SWATCH = Box(-15, -11, 15, 11)
"""A legend's sample is drawn in this box."""

_MARGIN = 20
_NARROWEST, _WIDEST = 640, 2400
_CLOSEST = 1.25
_SVG = '<svg xmlns="http://www.w3.org/2000/svg"'
_DEFAULTS = f'font-family="{FONT}" text-anchor="middle" stroke-linejoin="round" stroke-linecap="round"'


@dataclass(frozen=True, slots=True, repr=False)
class Picture:
    """The map has the same coordinates in `svg()` and in `bare()`, whatever part of it is shown."""

    title: str
    subtitle: str
    notes: Sequence[tuple[str, str]]
    """Each note is a heading and its sentence."""
    key: Sequence[tuple[str, str]]
    """Each entry is a sample and its meaning."""
    box: Box
    data: str
    """These attributes turn a pointer's position into a place."""
    drawing: str
    footnote: str = ""

    def bare(self) -> str:
        """Returns the map alone."""
        return self._document(self.box, 1, self.drawing)

    def legend(self) -> list[tuple[str, str]]:
        """Returns each sample as a small SVG, with its meaning. The samples use the map's patterns."""
        root = f'{_SVG} viewBox="{SWATCH.view}" width="30" height="22" aria-hidden="true" {_DEFAULTS}>'
        return [(f"{root}{sample}</svg>", words) for sample, words in self.key]

    def svg(self) -> str:
        """Returns the map with its title, legend and notes."""
        zoom = min(max(_NARROWEST / self.box.width, 1), _WIDEST / self.box.width, _CLOSEST)
        width = max(self.box.width * zoom, _NARROWEST)
        page = _Page(width)
        page.paragraph(self.title, 20, bold=True)
        page.paragraph(self.subtitle, 14, GREY)
        above = page.y + 6
        page.y = above + self.box.height * zoom + 12
        page.key(self.key)
        for heading, sentence in self.notes:
            page.note(heading, sentence)
        page.y += 4
        page.paragraph(self.footnote, 11, GREY)
        left = self.box.left - ((width - self.box.width * zoom) / 2 + _MARGIN) / zoom
        top = self.box.top - above / zoom
        sheet = Box(left, top, left + (width + 2 * _MARGIN) / zoom, top + (page.y + _MARGIN) / zoom)
        around = (
            f'<g transform="translate({left:.1f} {top:.1f}) scale({1 / zoom:.5g})">{"".join(page.parts)}</g>'
        )
        return self._document(sheet, zoom, f'<rect {sheet.placed} fill="{WHITE}"/>\n{self.drawing}\n{around}')

    def _repr_svg_(self) -> str:
        return self.svg()

    def _document(self, box: Box, zoom: float, body: str) -> str:
        size = f'width="{box.width * zoom:.0f}" height="{box.height * zoom:.0f}"'
        named = f'role="img" aria-label="{escape(f"{self.title} {self.subtitle}".strip())}"'
        return f'{_SVG} viewBox="{box.view}" {size} {named} {self.data} {_DEFAULTS}>\n{body}\n</svg>\n'


_SIZE = re.compile(r' width="(\d+)" height="(\d+)"')
_ID_OR_LINK = re.compile(r'( id="|href="#|="url\(#)')


def side_by_side(pictures: Sequence[Picture]) -> str:
    """Returns one SVG that holds each picture, from left to right and then in further rows."""
    parts: list[str] = []
    left = top = width = height = 0
    for number, picture in enumerate(pictures):
        # In one document, no two elements may have the same id.
        drawing = _ID_OR_LINK.sub(rf"\g<1>part{number}-", picture.svg())
        wide, high = map(int, _SIZE.findall(drawing)[0])
        if left and left + wide > _WIDEST:
            left, top = 0, height
        parts.append(f'<g transform="translate({left} {top})">{drawing}</g>\n')
        left += wide
        width, height = max(width, left), max(height, top + high)
    size = f'width="{width}" height="{height}"'
    root = f'{_SVG} viewBox="0 0 {width} {height}" {size} {_DEFAULTS}>'
    return f'{root}\n<rect {size} fill="{WHITE}"/>\n{"".join(parts)}</svg>\n'


class _Page:
    """A page sets text from the top down."""

    def __init__(self, width: float) -> None:
        self.width = width
        self.y: float = _MARGIN - 4
        self.parts: list[str] = []

    def paragraph(
        self, words: str, size: float, fill: str = INK, bold: bool = False, indent: float = 0
    ) -> None:
        for row in wrapped(words, size, min(self.width, 1000) - indent, bold):
            at = _MARGIN + indent, self.y + size * 0.7
            self.parts.append(text(row, at, size, fill, bold=bold, more=FLUSH_LEFT) + "\n")
            self.y += size * 1.4

    def key(self, entries: Sequence[tuple[str, str]]) -> None:
        across = int(self.width // 205)
        pitch = self.width / across
        for index, (sample, words) in enumerate(entries):
            row, column = divmod(index, across)
            x, y = _MARGIN + column * pitch + SWATCH.right, self.y + row * 26 + SWATCH.bottom
            meaning = text(shortened(words, 12, pitch - 40), (22, 0), 12, more=FLUSH_LEFT)
            self.parts.append(f'<g transform="translate({x:.1f} {y:.1f})">{sample}{meaning}</g>\n')
        self.y += math.ceil(len(entries) / across) * 26 + 6

    def note(self, heading: str, sentence: str) -> None:
        """A heading with no sentence opens a section. Beside one, it is a short tag."""
        if not sentence:
            self.y += 8
            self.paragraph(heading, 14, bold=True)
            return
        if heading:
            self.parts.append(text(heading, (_MARGIN, self.y + 9.1), 13, GREY, bold=True, more=FLUSH_LEFT))
        self.paragraph(sentence, 13, indent=76 if heading else 0)
