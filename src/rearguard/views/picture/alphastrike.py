"""An Alpha Strike position: bases, home edges, routes turn by turn, and the verdict on a move."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import cast

from rearguard.alphastrike.ruling import LegalEnds, Move, Pace, Route, Ruling, Verdict
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.geometry.hexes import Hex
from rearguard.views.alphastrike import route_at, tally, verdict_headline
from rearguard.views.picture import svg
from rearguard.views.picture.canvas import SAMPLE, Canvas, briefly
from rearguard.views.picture.focus import Focus
from rearguard.views.picture.hexgrid import HexGrid, Window
from rearguard.views.picture.paints import LEGAL, PLAIN, Colours, side_colours
from rearguard.views.picture.roster import roster
from rearguard.views.picture.sheet import Picture
from rearguard.views.picture.svg import GREEN, INK, RED, WHITE, Box, Pixel
from rearguard.views.picture.tabletop import Tabletop

_HEX = 52
_SMALL_MAP, _MOST_HEXES = 600, 2500
_MOST_TOLD_IN_FULL, _MOST_NAMED = 2, 300
_MOST_TURNS_TOLD = 12
_DASHES: dict[Pace, str] = {"ground": "", "sprint": "10 7", "jump": "0.1 7"}
_MODES: dict[Pace, str] = {"ground": "ground move", "sprint": "sprint", "jump": "jump"}


def draw(scenario: Scenario, rulings: Sequence[Ruling], focus: Focus) -> Picture:
    verdict, ends = focus.get("verdict"), focus.get("ends")
    chosen = verdict.unit if verdict else focus.get("unit")
    told = [ruling for ruling in rulings if chosen in (None, ruling.unit)]
    title = focus.get("title") or scenario.title or "Alpha Strike: Forced Withdrawal"
    outcome = focus.get("subtitle") or (verdict_headline(verdict) if verdict else _outcome(told))
    routes = {one.unit: route for one in told if not verdict and (route := route_at(one, focus.get("pace")))}
    canvas: Canvas
    if scenario.table:
        canvas = Tabletop(scenario.table)
    elif scenario.map:
        moves = {name: route.moves for name, route in routes.items()}
        if verdict:
            moves[verdict.unit] = tuple(filter(None, (verdict.move, verdict.nearest)))
        subjects = _subjects(
            scenario, [chosen] if chosen else [*moves] or [one.unit for one in told], moves, ends
        )
        canvas = HexGrid(
            scenario.map, Window.showing(scenario.map, focus, subjects, _SMALL_MAP, _MOST_HEXES, 3), _HEX, 24
        )
    else:
        return roster(scenario, told, title, outcome)
    field = _Field(scenario, canvas, {ruling.unit: ruling for ruling in rulings})
    field.homes()
    field.units(chosen)
    if ends:
        field.legal_ends(ends)
    for name, route in routes.items():
        field.route(name, route)
    if verdict:
        field.verdict(verdict)
    field.names(routes)
    if isinstance(canvas, Tabletop):
        canvas.name_areas()
    canvas.notes += _verdict_notes(verdict) if verdict else _notes(told, routes, outcome)
    return canvas.finish(title, outcome)


def _outcome(rulings: Sequence[Ruling]) -> str:
    news = [ruling for ruling in rulings if ruling.status != "fighting"] or rulings
    return news[0].headline if len(news) == 1 else tally(rulings) if rulings else ""


def _subjects(
    scenario: Scenario, names: Sequence[str], moves: Mapping[str, Sequence[Move]], ends: LegalEnds | None
) -> list[list[Hex]]:
    """For each unit, the hexes that a window on a large map should hold."""
    places = {unit.name: [unit.at] for unit in scenario.units if unit.at}
    subjects = []
    for name in [name for name in names if name in places] or places:
        path = [at for move in moves.get(name, ()) for at in move.path]
        subjects.append([*places[name], *path, *(ends.hexes if ends and ends.unit == name else ())])
    return cast(list[list[Hex]], subjects)


def _notes(rulings: Sequence[Ruling], routes: dict[str, Route], heading: str) -> list[tuple[str, str]]:
    news = [ruling for ruling in rulings if ruling.status != "fighting"]
    if len(news) > _MOST_TOLD_IN_FULL:
        return briefly([ruling.headline for ruling in news])
    notes = []
    for ruling in news:
        notes += [] if ruling.headline in heading else [(ruling.headline, "")]
        notes += [
            ("Crippled", str(test.reason)) for test in ruling.checklist if test.code in ruling.crippled_by
        ]
        notes += [
            ("Ruling", str(reason)) for reason in ruling.reasons if reason.code not in ruling.crippled_by
        ]
        if route := routes.get(ruling.unit):
            turns = [(f"Turn {turn}", move.text) for turn, move in enumerate(route.moves, 1)]
            notes += turns if len(turns) <= _MOST_TURNS_TOLD else [*turns[:3], ("…", "and so on"), turns[-1]]
            notes += [("Route", str(reason)) for reason in route.reasons]
    return notes


def _verdict_notes(verdict: Verdict) -> list[tuple[str, str]]:
    notes = [("Move", verdict.move.text)] if verdict.move else []
    notes += [("Ruling", str(reason)) for reason in verdict.reasons]
    return notes + ([("Instead", verdict.nearest.text)] if verdict.nearest else [])


class _Field:
    """Draws on a table and on a hex map alike."""

    def __init__(self, scenario: Scenario, canvas: Canvas, rulings: Mapping[str, Ruling]) -> None:
        self.scenario, self.canvas, self.rulings = scenario, canvas, rulings
        self.colours = side_colours([*scenario.sides, *(unit.side for unit in scenario.units)])
        self.placed = {
            unit.name: (unit, canvas.pixel(unit.at))
            for unit in scenario.units
            if unit.at and self.shows(unit.at)
        }

    def shows(self, at: Place) -> bool:
        return not isinstance(self.canvas, HexGrid) or self.canvas.window.holds(at)

    def radius(self, unit: Unit) -> float:
        return 14 if self.scenario.map else max(unit.base / 2 * self.canvas.scale, 5)

    def homes(self) -> None:
        sides = defaultdict(list)
        for name, side in self.scenario.sides.items():
            for edge in side.home:
                sides[edge].append(name)
        canvas, board = self.canvas, self.scenario.map
        for edge, names in sides.items():
            if (
                isinstance(canvas, HexGrid)
                and board
                and getattr(canvas.window, edge) != getattr(Window.whole(board), edge)
            ):
                continue
            colours = self.colours[names[0]]
            canvas.band(edge, f"Home edge: {', '.join(names)}", colours.fill, colours.ink)

    def units(self, chosen: str | None) -> None:
        canvas = self.canvas
        for unit, _ in self.placed.values():
            canvas.key.setdefault(unit.side or "", _base((0, 0), 8, self.colours[unit.side]))
        for name, (unit, at) in self.placed.items():
            ruling, radius = self.rulings.get(name), self.radius(unit)
            wrecked = (ruling.current if ruling else unit.condition).destroyed
            colours = PLAIN if wrecked else self.colours[unit.side]
            drawing = _base(at, radius, colours, None if wrecked else unit.facing)
            if wrecked:
                drawing += svg.cross(at, radius * 0.6, INK, 2)
                canvas.key["destroyed"] = _base((0, 0), 8, PLAIN) + svg.cross((0, 0), 5, INK, 2)
            elif radius >= 8:
                drawing += svg.text(name[0].upper(), at, min(radius * 1.1, 16), colours.ink, bold=True)
            if ruling and ruling.crippled_by:
                drawing = _ring(at, radius + 4) + drawing
                canvas.key["crippled"] = _ring((0, 0), 9) + _base((0, 0), 5, PLAIN)
            if name == chosen:
                canvas.under.append(svg.disc(at, radius + 10, "#ffe14d", more=' class="chosen" opacity=".6"'))
            canvas.room.take(Box.around(at, 2 * radius + 6, 2 * radius + 6))
            canvas.units.append(
                svg.unit_group(name, cast(Place, unit.at), ruling.headline if ruling else name, drawing)
            )

    def names(self, routes: dict[str, Route]) -> None:
        for name in sorted(self.placed, key=lambda name: name not in routes)[:_MOST_NAMED]:
            unit, at = self.placed[name]
            status = self.rulings[name].status if name in self.rulings else "fighting"
            detail = "" if status == "fighting" else status.replace("-", " ")
            if name in routes and status == "withdrawing":
                detail = f"leaves on turn {routes[name].turns}"
            self.canvas.label(at, self.radius(unit) + 5, name, detail)

    def legal_ends(self, ends: LegalEnds) -> None:
        canvas = self.canvas
        if isinstance(canvas, HexGrid):
            outline = canvas.outline(canvas.window.keep(cast(tuple[Hex, ...], ends.hexes)))
        else:
            outline = "".join(svg.trace(map(canvas.pixel, ring)) + "z" for ring in ends.outlines)
        painted = f'{canvas.paint(LEGAL)} stroke-width="2"'
        canvas.under.insert(0, f'<path class="legal-ends" d="{outline}" fill-rule="evenodd" {painted}/>')
        canvas.key[f"legal ends, {ends.pace} pace"] = f"<rect {SAMPLE} {painted}/>"

    def route(self, name: str, route: Route) -> None:
        if name not in self.placed:
            return
        unit, canvas = self.placed[name][0], self.canvas
        colour = RED if route.toll and route.toll.damage else self.colours[unit.side].line
        for move in route.moves:
            if self.line(move, colour):
                meaning = _MODES[move.mode] + (", at a price" if colour == RED else "")
                canvas.key[meaning] = svg.stroke(
                    "M-12,0h24", RED if colour == RED else INK, 3, _DASHES[move.mode]
                )
        stops = defaultdict(list)
        for turn, move in enumerate(route.moves, 1):
            if len(move.path) > 1 or turn > 1:
                stops[move.end].append((turn, move.facing))
        for end, turns in stops.items():
            self.stop(unit, end, colour, str(turns[0][0]), turns[0][1])
        canvas.key["end of a turn, and facing"] = _stop((0, 0), 7, INK, "1", 90)

    def verdict(self, verdict: Verdict) -> None:
        unit = self.scenario.unit(verdict.unit)
        judged = ("legal move", GREEN, "✓") if verdict.legal else ("illegal move", RED, "✕")
        for move, (meaning, colour, mark) in (
            (verdict.nearest, ("nearest legal move", GREEN, "✓")),
            (verdict.move, judged),
        ):
            if move:
                self.line(move, colour)
                self.stop(unit, move.end, colour, mark, None)
                self.canvas.key[meaning] = _stop((0, 0), 8, colour, mark, None)

    def line(self, move: Move, colour: str) -> bool:
        """Whether any of it is in the picture."""
        canvas = self.canvas
        if len(move.path) < 2 or not any(map(self.shows, move.path)):
            return False
        # A move that is being judged may end far off the table.
        edge = canvas.box.grown(2000)
        points = [
            (min(max(x, edge.left), edge.right), min(max(y, edge.top), edge.bottom))
            for x, y in map(canvas.pixel, move.path)
        ]
        line = svg.cased(svg.trace(points), colour, 3.5, _DASHES[move.mode])
        canvas.under.append(
            f'<svg class="route" {canvas.box.placed} viewBox="{canvas.box.view}">{line}</svg>'
        )
        canvas.room.take_line(points)
        return True

    def stop(self, unit: Unit, end: Place, colour: str, mark: str, facing: float | None) -> None:
        at, radius = (
            self.canvas.pixel(end),
            min(self.radius(unit), 11) if self.scenario.map else self.radius(unit),
        )
        if self.canvas.box.holds(at):
            self.canvas.over.append(_stop(at, max(radius, 8), colour, mark, facing))
            self.canvas.room.take(Box.around(at, 2 * radius + 8, 2 * radius + 8))


def _nose(at: Pixel, radius: float, facing: float | None, colour: str) -> str:
    if facing is None:
        return ""
    spread = math.degrees(min(6 / radius, 0.7))
    corners = [
        svg.toward(at, facing + turn, reach)
        for turn, reach in ((-spread, radius), (0, radius + 7), (spread, radius))
    ]
    return svg.shape(svg.trace(corners) + "z", colour)


def _base(at: Pixel, radius: float, colours: Colours, facing: float | None = None) -> str:
    return _nose(at, radius, facing, INK) + svg.disc(at, radius, colours.fill, INK, 1.5)


def _ring(at: Pixel, radius: float) -> str:
    return svg.disc(at, radius, WHITE, RED, 2.5, ' stroke-dasharray="4 3" stroke-linecap="butt"')


def _stop(at: Pixel, radius: float, colour: str, mark: str, facing: float | None) -> str:
    size = min(radius * 1.2, 16, radius * 2.8 / len(mark))
    return (
        _nose(at, radius, facing, colour)
        + svg.disc(at, radius, WHITE, colour, 2)
        + svg.text(mark, at, size, colour, bold=True)
    )
