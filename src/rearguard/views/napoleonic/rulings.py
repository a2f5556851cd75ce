"""Napoleonic and Civil War rulings, as JSON and as text."""

from collections.abc import Iterator, Sequence

from rearguard.geometry.hexes import label
from rearguard.napoleonic.ruling import Ruling
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import counted
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import BAD, FAINT, GOOD, MOST_IN_FULL, STRONG, Line, reason_line


def ruling_json(ruling: Ruling) -> Json:
    return {
        "unit": ruling.unit,
        "status": ruling.status,
        "at": list(ruling.at),
        "to": list(ruling.to) if ruling.to else None,
        "reasons": reasons_json(ruling.reasons),
        "hexes": [
            {
                "direction": one.direction,
                "at": list(one.at),
                "arc": one.arc,
                "open": one.open,
                "reasons": reasons_json(one.reasons),
            }
            for one in ruling.hexes
        ],
    }


def report_lines(scenario: Scenario, rulings: Sequence[Ruling], _pace: object = None) -> Iterator[Line]:
    if not rulings:
        yield Line(
            "No unit has lost a melee. Name the loser with --unit NAME, or under `retreat` in the file."
        )
    elif len(rulings) > MOST_IN_FULL:
        for ruling in rulings:
            yield Line(f"{ruling.headline} {ruling.reasons[0].text}", style="" if ruling.to else BAD)
        yield Line("Pick a unit with --unit NAME to see its six hexes, as if it alone had lost.", style=FAINT)
    else:
        for index, (ruling, unit) in enumerate(
            zip(rulings, scenario.named(r.unit for r in rulings), strict=True)
        ):
            headline, *rest = ruling_lines(ruling)
            yield from [Line()] * bool(index)
            yield from (headline, Line(f"{situation(unit)}; {setting(scenario)}.", "  ", FAINT), *rest)
    if len(rulings) > 1:
        yield Line()
        yield Line(tally(rulings), style=STRONG)


def situation(unit: Unit) -> str:
    """'Austria: infantry, at 0505, facing E'."""
    facing = f", facing {unit.facing}" if unit.has_front else ""
    return f"{unit.side}: {unit.description}, at {label(unit.at)}{facing}"


def setting(scenario: Scenario) -> str:
    return f"Weak ZOC is {'on' if scenario.options.weak_zoc else 'off'}"


def tally(rulings: Sequence[Ruling]) -> str:
    lost = sum(not ruling.to for ruling in rulings)
    return f"{counted(len(rulings), 'unit')}: {len(rulings) - lost} retreated and {lost} eliminated."


def ruling_lines(ruling: Ruling) -> Iterator[Line]:
    yield Line(ruling.headline, style=GOOD if ruling.to else BAD)
    wide = max(len(label(one.at)) for one in ruling.hexes)
    for one in ruling.hexes:
        mark = ">" if one.at == ruling.to else " "
        state, style = ("open", GOOD) if one.open else ("closed", "red")
        lead = f"  {mark} {one.direction:<2} {label(one.at):<{wide}} {one.arc:<5}  {state:<6}  "
        if not one.reasons:
            yield Line("", lead, lead_style=style)
        for index, reason in enumerate(one.reasons):
            yield Line(reason.text, " " * len(lead) if index else lead, "", style, reason.source)
    for reason in ruling.reasons:
        yield reason_line(reason)
