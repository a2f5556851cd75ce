"""Draws an Alpha Strike position: bases, home edges, routes turn by turn, and the verdict on a move."""

from collections.abc import Collection, Mapping, Sequence
from typing import cast

from rearguard.alphastrike.ruling import LegalEnds, Move, Route, Ruling, Verdict, read_pace
from rearguard.alphastrike.scenario import Scenario
from rearguard.geometry.hexes import Hex
from rearguard.views.alphastrike.bases import Bases
from rearguard.views.alphastrike.roster import roster
from rearguard.views.alphastrike.rulings import own_reasons, route_at, tally
from rearguard.views.alphastrike.tabletop import Tabletop
from rearguard.views.picture.canvas import Canvas, briefly
from rearguard.views.picture.focus import Focus
from rearguard.views.picture.hexgrid import HexGrid, Window
from rearguard.views.picture.sheet import Picture

_HEX = 52
# A map of up to so many hexes is shown whole. Of a larger one, up to so many are shown around the units.
_SMALL_MAP, _MOST_HEXES = 1200, 20_000
_MOST_TOLD_IN_FULL = 2
_MOST_TURNS_TOLD = 12


def draw(scenario: Scenario, rulings: Sequence[Ruling], focus: Focus) -> Picture:
    verdict, ends = focus.get("verdict"), focus.get("ends")
    chosen = verdict.unit if verdict else focus.get("unit")
    told = [ruling for ruling in rulings if chosen in (None, ruling.unit)]
    title = focus.get("title") or scenario.title or "Alpha Strike: Forced Withdrawal"
    outcome = focus.get("subtitle") or (verdict.headline if verdict else _outcome(told))
    pace = read_pace(focus["pace"]) if focus.get("pace") else None
    routes = {one.unit: route for one in told if not verdict and (route := route_at(one, pace))}
    if routes and pace:
        outcome += f" Drawn at {pace} pace."
    canvas: Canvas
    if scenario.table:
        canvas = Tabletop(scenario.table, scenario.terrain_rules)
    elif scenario.map:
        moves = {name: route.moves for name, route in routes.items()}
        if verdict:
            moves[verdict.unit] = tuple(filter(None, (verdict.move, verdict.nearest)))
        subjects = _subjects(scenario, {chosen} if chosen else moves, moves, ends)
        canvas = HexGrid(
            scenario.map, Window.showing(scenario.map, focus, subjects, _SMALL_MAP, _MOST_HEXES, 3), _HEX, 24
        )
        canvas.mark_heights(scenario.map)
    else:
        return roster(scenario, told, title, outcome)
    bases = Bases(scenario, canvas, {ruling.unit: ruling for ruling in rulings})
    bases.homes()
    bases.units(chosen)
    if ends:
        bases.legal_ends(ends)
    bases.routes(routes)
    if verdict:
        bases.verdict(verdict)
    bases.names(routes)
    if isinstance(canvas, Tabletop):
        canvas.name_areas()
    canvas.notes += _verdict_notes(verdict) if verdict else _notes(told, routes, outcome)
    return canvas.finish(title, outcome)


def _outcome(rulings: Sequence[Ruling]) -> str:
    news = [ruling for ruling in rulings if ruling.status != "fighting"] or rulings
    return news[0].headline if len(news) == 1 else tally(rulings) if rulings else ""


def _subjects(
    scenario: Scenario, names: Collection[str], moves: Mapping[str, Sequence[Move]], ends: LegalEnds | None
) -> list[list[Hex]]:
    """Returns the hexes that a window on a large map should hold for each unit, `names` first."""
    places = {unit.name: [unit.at] for unit in scenario.units if unit.at}
    subjects = []
    for name in sorted(places, key=lambda name: name not in names):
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
        notes += [("Ruling", str(reason)) for reason in own_reasons(ruling)]
        if route := routes.get(ruling.unit):
            turns = route.directions(ruling.turn)
            notes += turns if len(turns) <= _MOST_TURNS_TOLD else [*turns[:3], ("…", "and so on"), turns[-1]]
            notes += [("Route", str(reason)) for reason in route.reasons]
    return notes


def _verdict_notes(verdict: Verdict) -> list[tuple[str, str]]:
    notes = [("Move", verdict.move.text)] if verdict.move else []
    notes += [("Ruling", str(reason)) for reason in verdict.reasons]
    return notes + ([("Instead", verdict.nearest_text)] if verdict.nearest else [])
