"""These marks are drawn over a Napoleonic map: arrows, the sign of a capture, and tags on hexsides."""

from collections.abc import Sequence

from rearguard.views.picture import svg
from rearguard.views.picture.svg import GREEN, RED, WHITE, Box, Pixel


def arrow(start: Pixel, tip: Pixel, colour: str, width: float = 3) -> str:
    bearing, head = svg.heading(start, tip), 4 + width * 3
    shaft = svg.cased(svg.trace((start, svg.toward(tip, bearing, -head * 0.8))), colour, width)
    return shaft + svg.arrowhead(tip, bearing, head, colour)


def trail(points: Sequence[Pixel], colour: str, dashes: str = "") -> str:
    """Draws a path through the middles of hexes, from beside one counter to just short of another."""
    start = svg.toward(points[0], svg.heading(points[0], points[1]), 20)
    bearing = svg.heading(points[-2], points[-1])
    tip = svg.toward(points[-1], bearing, -24)
    line = svg.trace([start, *points[1:-1], svg.toward(tip, bearing, -10)])
    return svg.cased(line, colour, 4, dashes) + svg.arrowhead(tip, bearing, 15, colour)


def struck(at: Pixel, radius: float, width: float) -> str:
    slash = svg.trace((svg.toward(at, -45, radius), svg.toward(at, 135, radius)))
    return svg.cased(slash, RED, width) + svg.disc(at, radius, "none", RED, width)


def pill(words: Sequence[str], at: Pixel, turn: int, is_open: bool, width: float) -> str:
    rows = ["+".join(words[:2]), "+".join(words[2:])] if len(words) > 2 else ["+".join(words)]
    size = min(10.5, (width - 4) / max(svg.text_width(row, 1, bold=True) for row in rows))
    fill, ink = (WHITE, GREEN) if is_open else (RED, WHITE)
    box = Box.around((0, 0), width, 6 + 9 * len(rows))
    drawing = (
        f'<rect {box.placed} rx="{7 if is_open else 2}" fill="{fill}" stroke="{ink}" stroke-width="1.2"/>'
    )
    for index, row in enumerate(rows):
        drawing += svg.text(row, (0, 9 * index - 4.5 * (len(rows) - 1) - 0.5), size, ink, bold=True)
    return f'<g transform="translate({at[0]:.1f} {at[1]:.1f}) rotate({turn})">{drawing}</g>'
