"""Shows Napoleonic and Civil War rulings as JSON and as text."""

from collections.abc import Iterator, Sequence

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.ruling import Losses, Ruling
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import counted, listed
from rearguard.views.data import Json, reasons_json
from rearguard.views.lines import BAD, FAINT, GOOD, MOST_IN_FULL, STRONG, Line, reason_line


def losses_json(losses: Losses) -> Json:
    return losses._asdict()


def ruling_json(ruling: Ruling) -> Json:
    return {
        "unit": ruling.unit,
        "status": ruling.status,
        "at": list(ruling.at),
        "to": list(ruling.to) if ruling.to else None,
        **losses_json(ruling.captured),
        "reasons": reasons_json(ruling.reasons),
        "hexes": [
            {
                "direction": one.direction,
                "at": list(one.at),
                "arc": one.arc,
                "open": one.open,
                "ground": list(one.ground),
                "reasons": reasons_json(one.reasons),
            }
            for one in ruling.hexes
        ],
    }


def report_lines(scenario: Scenario, rulings: Sequence[Ruling], _pace: object = None) -> Iterator[Line]:
    if not rulings:
        yield Line(
            "No unit has lost a melee. Name the loser or its hex with --unit, or under `retreat` in the file."
        )
    elif len(rulings) > MOST_IN_FULL:
        for at, stack in by_hex(rulings).items():
            style = "" if all(ruling.to for ruling in stack) else BAD
            yield Line(stack_outcome(stack), f"{scenario.map.label(at)}  ", style)
        yield Line(
            "Pick a hex with --unit HEX to see the reasons, as if only its stack had lost.", style=FAINT
        )
    else:
        units = scenario.named(ruling.unit for ruling in rulings)
        for index, (ruling, unit) in enumerate(zip(rulings, units, strict=True)):
            if index:
                yield Line()
            headline, *rest = ruling_lines(ruling)
            yield from (
                headline,
                Line(f"{situation(scenario, unit)}; {setting(scenario)}.", "  ", FAINT),
                *rest,
            )
    if len(rulings) > 1:
        yield Line()
        yield Line(tally(rulings), style=STRONG)
    elif rulings and not rulings[0].to:
        yield Line(f"Captured: {rulings[0].captured}.", "  ", STRONG)


def by_hex(rulings: Sequence[Ruling]) -> dict[Hex, list[Ruling]]:
    stacks: dict[Hex, list[Ruling]] = {}
    for ruling in rulings:
        stacks.setdefault(ruling.at, []).append(ruling)
    return stacks


def stack_outcome(rulings: Sequence[Ruling]) -> str:
    """Says in a sentence for each fate what becomes of the losers of one hex."""
    ends: dict[str, list[Ruling]] = {}
    for ruling in rulings:
        ends.setdefault(ruling.chosen.label if ruling.chosen else "", []).append(ruling)
    sentences = []
    for end, group in sorted(ends.items()):
        names, one = listed(ruling.unit for ruling in group), len(group) == 1
        if end:
            sentences.append(f"{names} {'retreats' if one else 'retreat'} to {end}.")
        else:
            lost = Losses.total(ruling.captured for ruling in group)
            sentences.append(f"{names} {'is' if one else 'are'} eliminated ({lost}).")
    return " ".join(sentences)


def situation(scenario: Scenario, unit: Unit) -> str:
    """Describes a unit, as in 'Austria: infantry, at 0505, facing E'."""
    facing = f", facing {unit.facing}" if unit.has_front else ""
    states = "".join(f", {state}" for state in ("disordered", "fixed") if getattr(unit, state))
    return f"{unit.side}: {unit.description}{states}, at {scenario.map.label(unit.at)}{facing}"


def setting(scenario: Scenario) -> str:
    return f"Weak ZOC is {'on' if scenario.options.weak_zoc else 'off'}"


def tally(rulings: Sequence[Ruling]) -> str:
    lost = sum(not ruling.to for ruling in rulings)
    captured = f" Captured: {Losses.total(ruling.captured for ruling in rulings)}." if lost else ""
    return (
        f"{counted(len(rulings), 'unit')}: {len(rulings) - lost} retreated and {lost} eliminated.{captured}"
    )


def ruling_lines(ruling: Ruling) -> Iterator[Line]:
    yield Line(ruling.headline, style=GOOD if ruling.to else BAD)
    wide = max(len(one.label) for one in ruling.hexes)
    for one in ruling.hexes:
        mark = ">" if one.at == ruling.to else " "
        state, style = ("open", GOOD) if one.open else ("closed", "red")
        lead = f"  {mark} {one.direction:<2} {one.label:<{wide}} {one.arc:<5}  {state:<6}  "
        rows = [(reason.text, reason.source) for reason in one.reasons]
        if one.ground_note or not rows:
            rows.append((one.ground_note, ""))
        for index, (text, source) in enumerate(rows):
            yield Line(text, " " * len(lead) if index else lead, "", style, source)
    for reason in ruling.reasons:
        yield reason_line(reason)
