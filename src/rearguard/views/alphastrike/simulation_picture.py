"""Draws a simulation as a bar chart, and as maps of where units fall."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import cast

from rearguard.alphastrike.simulation.results import Estimate, Results, Run
from rearguard.geometry.hexes import Hex
from rearguard.geometry.hexmap import HexMap
from rearguard.views.alphastrike.bases import Bases
from rearguard.views.alphastrike.simulation import (
    WITH,
    WITHOUT,
    Measure,
    Row,
    basis,
    figure,
    headline,
    setting_of,
)
from rearguard.views.picture.hexgrid import HexGrid, Window
from rearguard.views.picture.sheet import SWATCH, Picture
from rearguard.views.picture.svg import FLUSH_LEFT, GREY, INK, WHITE, Box, disc, shortened, stroke, text

# The two differ in lightness as well as hue, and neither is a side's colour.
_ON, _OFF = "#0b7285", "#c3c8cf"
_FALLEN = "#b3261e"
_PANEL, _GAP = 340, 30
_BAR, _LONGEST = 13, _PANEL - 60
_MAP_SCALE = 30


def chart(results: Results, across: int = 1) -> Picture:
    """Draws a panel for each figure, with `across` panels in a row."""
    parts, top = [], 0.0
    panels = [_panel(heading, rows) for heading, rows in _compared(results)]
    for first in range(0, len(panels), across):
        row = panels[first : first + across]
        for column, (drawing, _) in enumerate(row):
            parts.append(f'<g transform="translate({column * (_PANEL + _GAP)} {top:g})">{drawing}</g>')
        top += max(height for _, height in row) + 14
    key = [
        (f'<rect {SWATCH.grown(-4).placed} fill="{_ON}"/>', "with Forced Withdrawal"),
        (f'<rect {SWATCH.grown(-4).placed} fill="{_OFF}"/>', "without it"),
        (_whisker(-10, 10, 0), "95% interval"),
    ]
    box = Box(0, 0, across * (_PANEL + _GAP) - _GAP, top - 14)
    return Picture(headline(results), basis(results), (), key, box, "", "\n".join(parts))


def _compared(results: Results) -> Iterator[tuple[str, list[Row]]]:
    """Yields each figure with a row for each setting, or for each side where there is only one setting."""
    pairs = results.pairs

    def rows(measure: Measure, pick: Callable[[Run], Estimate]) -> list[Row]:
        return [Row(setting_of(on), measure, pick(on), pick(off)) for on, off in pairs]

    for side in results.runs[0].sides:
        yield f"{side} wins", rows("share", lambda run: run.sides[side].wins)  # noqa: B023
    yield "Turns in a game", rows("count", lambda run: run.turns)
    yield "Draws", rows("share", lambda run: run.draws)
    yield "Units destroyed, all sides", rows("count", lambda run: run.total.destroyed)
    yield "Units withdrawn, all sides", rows("count", lambda run: run.total.withdrawn)
    if any(run.total.repair_cost.mean for run in results.runs):
        yield "Repair bill, all sides", rows("points", lambda run: run.total.repair_cost)


def _panel(heading: str, rows: Sequence[Row]) -> tuple[str, float]:
    """Returns a panel's drawing and its height. Its bars start at 0."""
    highest = max(estimate.high for row in rows for estimate in (row.on, row.off))
    scale = _LONGEST / (1 if rows[0].measure == "share" else highest or 1)
    parts, y = [text(shortened(heading, 14, _PANEL, bold=True), (0, 8), 14, bold=True, more=FLUSH_LEFT)], 20
    for row in rows:
        if row.label:
            parts.append(text(shortened(row.label, 12, _PANEL), (0, y + 8), 12, GREY, more=FLUSH_LEFT))
            y += 17
        for estimate, fill in ((row.on, _ON), (row.off, _OFF)):
            parts.append(_bar(estimate, row.measure, scale, y, fill))
            y += _BAR + 3
    return "".join(parts), y


def _bar(estimate: Estimate, measure: Measure, scale: float, top: float, fill: str) -> str:
    mean, low, high = (1 + value * scale for value in estimate)
    middle = top + _BAR / 2
    return (
        f'<rect {Box(0, top, mean, top + _BAR).placed} fill="{fill}"/>'
        + _whisker(low, high, middle)
        + text(figure(estimate.mean, measure), (high + 6, middle), 12, more=FLUSH_LEFT)
    )


def _whisker(low: float, high: float, y: float) -> str:
    path = f"M{low:.1f},{y - 3:g}v6m0,-3H{high:.1f}m0,-3v6"
    return stroke(path, WHITE, 2.6) + stroke(path, INK, 1.1)


def falls(results: Results) -> list[Picture]:
    """Draws the first setting's map with the rule and without, on one scale."""
    runs = results.pairs[0]
    counts = [sum(map(Counter, run.falls.values()), Counter[Hex]()) for run in runs]
    most = max((units for count in counts for units in count.values()), default=0)
    return [_falls(run, count, most) for run, count in zip(runs, counts, strict=True)]


def _falls(run: Run, counts: Mapping[Hex, float], most: float) -> Picture:
    board = cast(HexMap, run.scenario.map)
    canvas = HexGrid(board, Window.whole(board), _MAP_SCALE, 20)
    # The hexes' numbers would be too small to read.
    canvas.figures.clear()
    bases = Bases(run.scenario, canvas, {})
    bases.homes()
    for unit in run.scenario.units:
        if unit.at:
            x, y = canvas.pixel(unit.at)
            canvas.units.append(_start(x, y, bases.colours[unit.side].fill))
            canvas.key[f"{unit.side} starts"] = _start(0, 0, bases.colours[unit.side].fill)
    radius = _MAP_SCALE / 2
    for at, units in counts.items():
        canvas.over.append(disc(canvas.pixel(at), radius * math.sqrt(units / most), _FALLEN, WHITE))
    if most:
        canvas.key[f"largest: {most:.2g} destroyed a game"] = disc((0, 0), 9, _FALLEN)
    rule = WITH if run.forced_withdrawal else f"{WITHOUT} the rule"
    destroyed = f"{figure(run.total.destroyed.mean, 'count')} destroyed in a game"
    return canvas.finish(f"{rule}: {destroyed}", setting_of(run))


def _start(x: float, y: float, fill: str) -> str:
    return f'<rect {Box.around((x, y), 19, 19).placed} fill="{WHITE}" stroke="{fill}" stroke-width="4"/>'


def sheet(results: Results) -> Picture:
    """Sets the chart above the two maps."""
    bars, maps = chart(results, across=2), falls(results)
    top = bars.box.bottom + 30
    heading = f"Where units fall, at {maps[0].subtitle}" if maps[0].subtitle else "Where units fall"
    parts = [
        bars.drawing,
        text(shortened(heading, 14, bars.box.width, True), (0, top), 14, bold=True, more=FLUSH_LEFT),
    ]
    height = _PANEL * maps[0].box.height / maps[0].box.width
    for column, picture in enumerate(maps):
        left = column * (_PANEL + _GAP)
        parts.append(text(picture.title, (left, top + 20), 12, GREY, more=FLUSH_LEFT))
        frame = Box(left, top + 30, left + _PANEL, top + 30 + height)
        parts.append(f'<svg {frame.placed} viewBox="{picture.box.view}">{picture.drawing}</svg>')
    notes = [("The model", ""), *(("", reason.text) for reason in results.model)]
    box = Box(0, 0, bars.box.width, top + 30 + height)
    return Picture(bars.title, bars.subtitle, notes, [*bars.key, *maps[0].key], box, "", "\n".join(parts))
