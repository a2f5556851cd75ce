"""Writes Alpha Strike rulings and verdicts as JSON and as text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from rearguard.alphastrike.crippling import BOOK
from rearguard.alphastrike.ruling import Move, Pace, Route, Ruling, Status, Toll, Verdict
from rearguard.alphastrike.scenario import Scenario
from rearguard.reasons import Reason, counted, listed
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import BAD, FAINT, GOOD, STRONG, WARNING, Line, columns, reason_line

_STYLES: dict[Status, str] = {
    "fighting": GOOD,
    "withdrawing": WARNING,
    "withdrawn": "bold cyan",
    "immobilized": BAD,
    "cut-off": BAD,
    "destroyed": BAD,
}


def ruling_json(ruling: Ruling) -> Json:
    now = ruling.current
    return {
        "unit": ruling.unit,
        "status": ruling.status,
        "crippled_by": list(ruling.crippled_by),
        "checklist": [
            {"code": test.code, "crippled": test.crippled, "text": test.text, "source": test.source}
            for test in ruling.checklist
        ],
        "reasons": reasons_json(ruling.reasons),
        "current": {
            "armor": now.armor,
            "structure": now.structure,
            "move": _number(now.move),
            "jump": _number(now.jump),
            "tmm": now.tmm,
            "damage": list(now.damage_labels),
        },
        "recommended": ruling.recommended,
        "leaves_on": ruling.leaves_on,
        "turns_if_firing": ruling.turns_if_firing,
        "routes": ruling.routes
        and {pace: route and route_json(route) for pace, route in ruling.routes.items()},
        "last_resort": ruling.last_resort and route_json(ruling.last_resort),
    }


def route_json(route: Route) -> Json:
    return {
        "pace": route.pace,
        "turns": route.turns,
        "may_fire": route.may_fire,
        "cost": _number(route.cost),
        "moves": [move_json(move) for move in route.moves],
        "reasons": reasons_json(route.reasons),
        "toll": route.toll and _toll_json(route.toll),
    }


def move_json(move: Move) -> Json:
    return {
        "mode": move.mode,
        "cost": _number(move.cost),
        "path": [[_number(x), _number(y)] for x, y in move.path],
        "facing": move.facing,
        "may_fire": move.may_fire,
        "text": move.text,
        "to_edge": None if move.to_edge is None else _number(move.to_edge),
        "under_bridge": move.under_bridge,
    }


def verdict_json(verdict: Verdict) -> Json:
    return {
        "unit": verdict.unit,
        "legal": verdict.legal,
        "reasons": reasons_json(verdict.reasons),
        "move": verdict.move and move_json(verdict.move),
        "toll": verdict.toll and _toll_json(verdict.toll),
        "withdrawn": verdict.withdrawn,
        "nearest": verdict.nearest and move_json(verdict.nearest) | {"pace": verdict.nearest_pace},
    }


def _toll_json(toll: Toll) -> Json:
    return {"damage": toll.damage, "heat": toll.heat, "survives": toll.survives, "text": toll.text}


def _number(value: float) -> float:
    # Fine enough that a path which hugs a hill, read back, still clears it.
    return int(value) if value == int(value) else round(float(value), 4)


def report_lines(_scenario: Scenario, rulings: Sequence[Ruling], pace: Pace | None = None) -> Iterator[Line]:
    """The units that fight on come first and get a line each, unless they were asked for by name."""
    brief = [ruling for ruling in rulings if _is_brief(ruling)]
    for ruling in brief:
        yield Line(" ".join([ruling.headline, *(reason.text for reason in own_reasons(ruling))]))
    if brief:
        yield Line("Pick a unit with --unit NAME to see its checklist.", style=FAINT)
        yield Line()
    for ruling in rulings:
        if not _is_brief(ruling):
            yield from ruling_lines(ruling, pace)
            yield Line()
    if len(rulings) != 1:
        yield Line(tally(rulings), style=STRONG)


def _is_brief(ruling: Ruling) -> bool:
    return ruling.status == "fighting" and not ruling.asked_for


def tally(rulings: Sequence[Ruling]) -> str:
    """Counts the statuses, as in '4 units: 3 fighting and 1 withdrawing.'"""
    counts = Counter(ruling.status for ruling in rulings)
    parts = [f"{counts[status]} {status.replace('-', ' ')}" for status in get_args(Status) if counts[status]]
    return (
        f"{counted(len(rulings), 'unit')}: {listed(parts)}." if rulings else "There are no units to rule on."
    )


def route_at(ruling: Ruling, pace: Pace | None) -> Route | None:
    """Returns the route at `pace` if one is asked for, or else the recommended one or the last resort."""
    return (ruling.routes[pace] if ruling.routes and pace else ruling.route) or ruling.last_resort


def own_reasons(ruling: Ruling) -> list[Reason]:
    """Returns the reasons that neither the checklist nor a route tells."""
    bends = route.reasons if (route := ruling.route) else ()
    return [
        reason for reason in ruling.reasons if reason.code not in ruling.crippled_by and reason not in bends
    ]


def ruling_lines(ruling: Ruling, pace: Pace | None = None) -> Iterator[Line]:
    yield Line(ruling.outcome, style=_STYLES[ruling.status])
    if ruling.prospect:
        yield Line(ruling.prospect, "  ", STRONG)
    if ruling.status != "destroyed":
        yield Line("Any one of these cripples it:", "  ", FAINT, source=BOOK)
        for test in ruling.checklist:
            mark, style = ("x", WARNING) if test.crippled else (" ", FAINT)
            source = "" if test.source == BOOK else test.source
            yield Line(test.text, f"  [{mark}] {test.code:<10}", lead_style=style, source=source)
    for reason in own_reasons(ruling):
        yield reason_line(reason)
    if ruling.routes and ruling.route:
        rows = [
            (f"{'>' if name == ruling.recommended else ' '} {name}", *_at_a_glance(route))
            for name, route in ruling.routes.items()
            if name != "jump" or ruling.current.jump
        ]
        yield Line()
        yield from columns(("  Pace", "Turns", "Inches", "May fire"), rows, "  ")
    if route := route_at(ruling, pace):
        title = f"{'At' if ruling.route else 'The last resort, at'} {route.pace} pace"
        yield from _route_lines(route, title, ruling.turn)
    elif ruling.route:
        yield Line()
        yield Line(f"It has no route at {pace} pace.", "  ")


def _at_a_glance(route: Route | None) -> tuple[str, str, str]:
    if route is None:
        return "-", "-", "no safe route"
    fires = "yes" if route.may_fire else "no"
    if route.fatal:
        fires += ", but the way out destroys it"
    return str(route.turns), f"{round(route.cost, 1):g}", fires


def _route_lines(route: Route, title: str, first_turn: int) -> Iterator[Line]:
    yield Line()
    yield Line(f"{title}:", "  ", STRONG)
    directions = route.directions(first_turn)
    for turn, text in directions:
        yield Line(text, f"    {turn:<{len(directions[-1][0])}}  ", lead_style=STRONG)
    for reason in route.reasons:
        yield reason_line(reason, "    ")


def verdict_lines(verdict: Verdict) -> Iterator[Line]:
    yield Line(verdict.headline, style=GOOD if verdict.legal else BAD)
    if verdict.move:
        yield Line(verdict.move.text, "  Move     ", lead_style=STRONG)
    for reason in verdict.reasons:
        yield (
            reason_line(reason)
            if verdict.legal
            else Line(reason.text, f"  {reason.code:<8} ", "", BAD, reason.source)
        )
    if verdict.toll and not verdict.legal:
        yield Line(verdict.toll.text, "  Price    ", lead_style=STRONG)
    if verdict.nearest:
        yield Line(verdict.nearest_text, "  The nearest legal move: ", lead_style=GOOD)
