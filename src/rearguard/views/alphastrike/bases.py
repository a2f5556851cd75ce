"""Draws Alpha Strike's bases, home edges and moves, alike on a table and on a hex map."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from string import ascii_lowercase
from typing import cast

from rearguard.alphastrike.ruling import LegalEnds, Move, Pace, Route, Ruling, Verdict
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.geometry.hexes import Hex
from rearguard.views.picture import svg
from rearguard.views.picture.canvas import SAMPLE, Canvas
from rearguard.views.picture.hexgrid import HexGrid
from rearguard.views.picture.labels import Room
from rearguard.views.picture.paints import LEGAL, PLAIN, Colours, Paint, side_colours
from rearguard.views.picture.svg import GREEN, INK, RED, WHITE, Box, Pixel

_MOST_NAMED = 300
_TAG = 10
_SMALLEST_INSCRIBED = 7
_LINES: dict[Pace, tuple[str, str]] = {
    "ground": ("ground move", ""),
    "sprint": ("sprint", "10 7"),
    "jump": ("jump", "0.1 7"),
}
_HARMFUL = Paint(
    "harmful", "#ffb4a899", "#b3261e", "M0,0l16,16M8-8l16,16M-8,8l16,16M0,16l16-16M-8,8l16-16M8,24l16-16"
)
_ROUTE_COLOURS = ("#1f4e96", "#8b2f7a", "#1d2430", "#0b7285", "#964b00")
# On a hex map routes often share hexes, so each keeps to a lane of its own.
_LANES = ((0, 0), (6, -1), (-6, 1), (11, -3), (-11, 3))


class Bases:
    def __init__(self, scenario: Scenario, canvas: Canvas, rulings: Mapping[str, Ruling]) -> None:
        self.scenario, self.canvas, self.rulings = scenario, canvas, rulings
        self.colours = side_colours([*scenario.sides, *(unit.side for unit in scenario.units)])
        self.placed = {
            unit.name: (unit, unit.at) for unit in scenario.units if unit.at and canvas.shows(unit.at)
        }
        self.stops = Room(canvas.field.grown(_TAG))
        self.initials = _initials(unit.name for unit in scenario.units if unit.at)

    def homes(self) -> None:
        sides = defaultdict(list)
        for name, side in self.scenario.sides.items():
            for edge in side.home:
                sides[edge].append(name)
        for edge, names in sides.items():
            if self.canvas.reaches(edge):
                colours = self.colours[names[0]]
                self.canvas.band(edge, f"Home edge: {', '.join(names)}", colours.fill, colours.ink)

    def units(self, chosen: str | None) -> None:
        canvas = self.canvas
        for side in dict.fromkeys(unit.side for unit, _ in self.placed.values()):
            canvas.key[side or ""] = _base((0, 0), 8, self.colours[side])
        for name, (unit, place) in self.placed.items():
            ruling, radius, at = self.rulings.get(name), self._radius(unit), canvas.pixel(place)
            if (ruling.current if ruling else unit.condition).destroyed:
                drawing = _wreck(at, radius)
                canvas.key["destroyed"] = _wreck((0, 0), 8)
            else:
                colours = self.colours[unit.side]
                drawing = _base(at, radius, colours, unit.facing)
                if radius >= _SMALLEST_INSCRIBED:
                    drawing += _inscribed(self.initials[name], at, radius, colours.ink)
            if ruling and ruling.crippled_by:
                drawing = _ring(at, radius + 4) + drawing
                canvas.key["crippled"] = _ring((0, 0), 9) + _base((0, 0), 5, PLAIN)
            if name == chosen:
                canvas.under.append(svg.disc(at, radius + 10, "#ffe14d99", more=' class="chosen"'))
            self.stops.take(Box.around(at, 1.6 * radius, 1.6 * radius))
            canvas.room.take(Box.around(at, 2 * radius + 6, 2 * radius + 6))
            canvas.units.append(svg.unit_group(name, place, ruling.headline if ruling else name, drawing))

    def names(self, routes: Mapping[str, Route]) -> None:
        canvas, first = self.canvas, len(self.canvas.over)
        for name in sorted(self.placed, key=lambda name: name not in routes)[:_MOST_NAMED]:
            unit, place = self.placed[name]
            canvas.label(
                canvas.pixel(place), self._radius(unit) + 7, name, self._news(name, routes.get(name))
            )
        # A page enlarges labels on a small screen, so they lie beneath the bases and can hide none.
        canvas.figures += ['<g pointer-events="none">', *canvas.over[first:], "</g>"]
        del canvas.over[first:]

    def _news(self, name: str, route: Route | None) -> str:
        status = self.rulings[name].status if name in self.rulings else "fighting"
        if route and status == "withdrawing":
            return (
                "does not survive"
                if route.fatal
                else f"leaves on turn {self.scenario.turn + route.turns - 1}"
            )
        return "" if status == "fighting" else status.replace("-", " ")

    def legal_ends(self, ends: LegalEnds) -> None:
        unit = self.scenario.unit(ends.unit)
        self._shade(unit, ends.hexes, ends.outlines, LEGAL, "legal-ends", f"legal ends, {ends.pace} pace")
        if ends.harmful_hexes or ends.harmful_outlines:
            meaning = "legal, but the terrain harms it"
            self._shade(unit, ends.harmful_hexes, ends.harmful_outlines, _HARMFUL, "harmful-ends", meaning)

    def _shade(
        self,
        unit: Unit,
        hexes: Sequence[Place],
        rings: Sequence[Sequence[Place]],
        paint: Paint,
        name: str,
        meaning: str,
    ) -> None:
        canvas = self.canvas
        if isinstance(canvas, HexGrid):
            outline = canvas.outline(canvas.window.keep(cast(Sequence[Hex], hexes)))
        else:
            outline = "".join(svg.trace(map(canvas.pixel, ring)) + "z" for ring in rings)
            # The region is often a sliver, so the ground that the base could cover is tinted around it.
            canvas.shade.append(svg.stroke(outline, paint.ground, round(2 * self._radius(unit), 1)))
        painted = f'{canvas.paint(paint)} stroke-width="2"'
        canvas.shade.append(f'<path class="{name}" d="{outline}" fill-rule="evenodd" {painted}/>')
        canvas.key[meaning] = f"<rect {SAMPLE} {painted}/>"

    def routes(self, routes: Mapping[str, Route]) -> None:
        key, shown = self.canvas.key, [name for name in routes if name in self.placed]
        for name, colour, lane in zip(shown, cycle(_ROUTE_COLOURS), cycle(_LANES)):
            unit, route = self.placed[name][0], routes[name]
            hurts = self.rulings[name].status == "cut-off"
            tag = self.initials[name] if len(shown) > 1 else ""
            path = [at for move in route.moves for at in move.path]
            self.stops.take_line([self.canvas.pixel(at) for at in path if self.canvas.shows(at)])
            for index, move in enumerate(route.moves):
                if not move.stands:
                    mark, goes_on = f"{tag}{self.scenario.turn + index}", index < route.turns - 1
                    self._move(unit, move, RED if hurts else colour, mark, lane, goes_on)
                    meaning, dashes = _LINES[move.mode]
                    key["last resort" if hurts else meaning] = svg.stroke(
                        "M-12,0h24", RED if hurts else INK, 3, dashes
                    )
            key["end of a turn, and facing"] = _stop((-2, 0), 8, INK, str(self.scenario.turn), 90)

    def verdict(self, verdict: Verdict) -> None:
        unit = self.scenario.unit(verdict.unit)
        judged = ("legal move", GREEN, "✓") if verdict.legal else ("illegal move", RED, "✕")
        if verdict.legal and verdict.toll:
            judged = ("legal move, with a toll", RED, "!")
        for move, (meaning, colour, mark), lane in (
            (verdict.move, judged, _LANES[0]),
            (verdict.nearest, ("nearest legal move", GREEN, "✓"), _LANES[1]),
        ):
            if move:
                self._move(unit, move, colour, mark, lane, False)
                self.canvas.key[meaning] = _stop((0, 0), 8, colour, mark, None)

    def _radius(self, unit: Unit) -> float:
        return 14 if self.scenario.map else max(unit.base / 2 * self.canvas.scale, 5)

    def _move(self, unit: Unit, move: Move, colour: str, mark: str, lane: Pixel, faces: bool) -> None:
        """Draws its line, and a disc where it ends, which shows the facing if it `faces`."""
        canvas = self.canvas
        if not any(map(canvas.shows, move.path)):
            return
        east, south = lane if self.scenario.map else (0, 0)
        points = [(x + east, y + south) for x, y in map(canvas.pixel, move.path)]
        line = svg.cased(svg.trace(points), colour, 3.2, _LINES[move.mode][1])
        # The inner frame cuts off a line that leaves the picture.
        canvas.under.append(
            f'<svg class="route" {canvas.box.placed} viewBox="{canvas.box.view}">{line}</svg>'
        )
        canvas.room.take_line(points)
        if canvas.box.holds(end := points[-1]):
            radius = 11 if self.scenario.map else max(self._radius(unit), 9)
            if not self.stops.claim(Box.around(end, radius * 1.5, radius * 1.5), over_lines=True):
                # A base or another disc is here, so this one shrinks and stands off the route, on a leash.
                beside = self.stops.near(end, radius + 6, 2 * _TAG, 2 * _TAG) or end
                canvas.figures += [svg.cased(svg.trace((end, beside)), colour, 1), svg.disc(end, 4, colour)]
                end, radius = beside, _TAG
            canvas.over.append(_stop(end, radius, colour, mark, move.facing if faces else None))
            canvas.room.take(Box.around(end, 2 * radius + 10, 2 * radius + 10))


def _initials(names: Iterable[str]) -> dict[str, str]:
    """Gives each base a letter or two of its own, but no digit, since a turn's number follows them."""
    initials, used = {}, set[str]()
    for name in names:
        first, *rest = [letter for letter in name if letter.isalpha()] or ["U"]
        choices = (first.upper() + second.lower() for second in ("", *rest, *ascii_lowercase))
        initials[name] = next((choice for choice in choices if choice not in used), first.upper())
        used.add(initials[name])
    return initials


def _nose(at: Pixel, radius: float, facing: float | None, colour: str) -> str:
    if facing is None:
        return ""
    spread = math.degrees(min(6 / radius, 0.7))
    corners = ((-spread, radius), (0, radius + 8), (spread, radius))
    outline = svg.trace(svg.toward(at, facing + turn, reach) for turn, reach in corners)
    return svg.shape(outline + "z", colour, WHITE, 2.5, ' paint-order="stroke"')


def _inscribed(words: str, at: Pixel, radius: float, colour: str) -> str:
    size = min(radius * 1.15, 16, radius * 1.6 / svg.text_width(words, 1, bold=True))
    return svg.text(words, at, size, colour, bold=True)


def _base(at: Pixel, radius: float, colours: Colours, facing: float | None = None) -> str:
    return _nose(at, radius, facing, INK) + svg.disc(at, radius, colours.fill, INK, 1.5)


def _wreck(at: Pixel, radius: float) -> str:
    return _base(at, radius, PLAIN) + svg.cross(at, radius * 0.45, INK, 2)


def _ring(at: Pixel, radius: float) -> str:
    return svg.disc(at, radius, WHITE, RED, 2.5, ' stroke-dasharray="4 3" stroke-linecap="butt"')


def _stop(at: Pixel, radius: float, colour: str, mark: str, facing: float | None) -> str:
    disc = svg.disc(at, radius, WHITE, colour, 2)
    return _nose(at, radius, facing, colour) + disc + _inscribed(mark, at, radius, colour)
