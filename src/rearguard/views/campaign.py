"""Shows a campaign as JSON, as text and as CSV."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from rearguard.alphastrike.play.fates import Fate
from rearguard.campaign import Campaign, Step, Veteran
from rearguard.campaign.words import figure, support_points
from rearguard.reasons import counted, listed, some
from rearguard.views.alphastrike.ending import SCORE_HEADER, score_rows, victory_json, victory_text
from rearguard.views.data import Json
from rearguard.views.lines import STRONG, WARNING, Line, columns

ROSTER_HEADER = ("Unit", "Side", "Fate", "Armor", "Structure", "Repair", "Notes")
RUNNING_SCORE_HEADER = ("Side", "Won", "Drawn", "Lost", "PV defeated", "Kill points")

_MOST_LISTED = 10
# A spreadsheet would run these as a formula, or turn them into a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[=+\-@'＝＋－＠].*|[\d.($][\d\s.,:/%)eE+-]*|true|false", re.IGNORECASE)


def status_json(campaign: Campaign, side: str | None = None) -> Json:
    return {
        "units": [veteran_json(veteran) for veteran in campaign.of_side(side)],
        "battles": len(campaign.reports),
        "steps": campaign.steps,
        "profile": campaign.ledger.profile.name,
        "purses": {side: _number(points) for side, points in campaign.ledger.purses.items()},
        "name": campaign.name,
        "score": [{"side": side, **total._asdict()} for side, total in campaign.score.items()],
    }


def veteran_json(veteran: Veteran) -> Json:
    unit = veteran.unit
    return {
        "name": unit.name,
        "side": unit.side,
        "fate": veteran.fate,
        "armor": veteran.armor,
        "structure": veteran.structure,
        "repair_cost": None if veteran.repair_cost is None else _number(veteran.repair_cost),
        "number": veteran.number,
        "id": veteran.scenario_id,
        "pilot": unit.pilot,
        "full_armor": unit.armor,
        "full_structure": unit.structure,
        "hits": list(unit.hits),
        "grade": veteran.grade,
        "salvaged": veteran.salvaged,
        "needs_repair": veteran.needs_repair,
        "battles": veteran.battles,
        "text": veteran.text,
    }


def step_json(step: Step) -> Json:
    report = step.report
    return {
        "step": step.number,
        "kind": step.kind,
        "text": step.text,
        "notes": list(step.notes),
        "battle": report and {"number": report.number, "title": report.title} | victory_json(report.victory),
        "units": [veteran_json(veteran) for veteran in step.veterans],
        "purses": {side: _number(points) for side, points in step.ledger.purses.items()},
    }


def history_json(steps: Iterable[Step]) -> Json:
    return {"history": [step_json(step) for step in steps]}


def _number(points: float) -> float:
    return int(points) if points == int(points) else points


def fate_label(veteran: Veteran) -> str:
    return "destroyed, salvaged" if veteran.salvaged else veteran.fate


def criticals(veteran: Veteran) -> str:
    """Lists its critical hits, as in 'weapon x2, mp'."""
    hits = Counter(hit for hit in veteran.unit.hits if isinstance(hit, str))
    return ", ".join(hit if times == 1 else f"{hit} x{times}" for hit, times in hits.items())


def roster_row(veteran: Veteran) -> tuple[str, ...]:
    cost = "no price" if veteran.repair_cost is None else figure(veteran.repair_cost)
    pilot = veteran.unit.pilot and f"pilot {veteran.unit.pilot}"
    return (
        veteran.unit.name,
        veteran.side,
        veteran.fate,
        f"{veteran.armor}/{veteran.unit.armor}",
        f"{veteran.structure}/{veteran.unit.structure}",
        cost if veteran.needs_repair else "-",
        "; ".join(filter(None, [pilot, "salvaged" if veteran.salvaged else criticals(veteran)])),
    )


def roster_rows(veterans: Sequence[Veteran]) -> Iterator[tuple[str, ...]]:
    """Yields each unit's row. Namesakes on one side show the numbers that commands know them by."""
    bearers = Counter((veteran.side, veteran.unit.name) for veteran in veterans)
    for veteran in veterans:
        *cells, notes = roster_row(veteran)
        if bearers[veteran.side, veteran.unit.name] > 1:
            notes = "; ".join(filter(None, [f"unit {veteran.number}", notes]))
        yield *cells, notes


def running_score_rows(campaign: Campaign) -> list[tuple[str, ...]]:
    """Gives a row for each side, with the leader first."""
    ranked = sorted(campaign.score.items(), key=lambda one: (-one[1].won, -one[1].kill_points))
    return [(side, *(f"{count:,}" for count in total)) for side, total in ranked]


def fates_by_side(step: Step) -> Iterator[str]:
    """Yields a sentence for each side of a battle, on what became of its units."""
    names = defaultdict[str, defaultdict[Fate, list[str]]](lambda: defaultdict(list))
    for veteran in step.veterans:
        names[veteran.side][veteran.fate].append(veteran.unit.name)
    for side, by_fate in names.items():
        parts = (f"{some(by_fate[fate])} {fate}" for fate in get_args(Fate) if fate in by_fate)
        yield f"{side}: {'; '.join(parts)}."


def undo_question(steps: Sequence[Step]) -> str:
    """Asks whether to take back these steps, and names each of them."""
    first, *later = steps
    what = "Undo this step?" if not first.report else "Take this battle out of the campaign?"
    lines = [what, "", f"• {_headline(first)}"]
    if later:
        lines += [
            "",
            "What came after it goes too:",
            *(f"• {step.sentence}" for step in later[:_MOST_LISTED]),
        ]
        if len(later) > _MOST_LISTED:
            lines.append(f"• And {counted(len(later) - _MOST_LISTED, 'more step')}.")
    return "\n".join([*lines, "", "Redo can put it back, until you take another step."])


def summary(campaign: Campaign, veterans: Sequence[Veteran]) -> str:
    fates = Counter(veteran.fate for veteran in veterans)
    parts = listed(f"{fates[fate]} {fate}" for fate in get_args(Fate) if fates[fate])
    whole = f"{counted(len(veterans), 'unit')} after {counted(len(campaign.reports), 'battle')}"
    return f"{whole}: {parts}." if parts else f"{whole}."


def accounts(campaign: Campaign, veterans: Sequence[Veteran]) -> Iterator[str]:
    """Yields a sentence for each side that has a purse or a repair bill."""
    bills = dict.fromkeys((veteran.side for veteran in veterans), 0.0)
    for veteran in veterans:
        bills[veteran.side] += veteran.repair_cost or 0
    for side, bill in bills.items():
        purse, parts = campaign.ledger.purses.get(side), []
        if purse is not None:
            parts.append(f"has {support_points(purse)}")
        if bill:
            parts.append(f"needs {figure(bill) if parts else support_points(bill)} for repairs")
        if parts:
            yield f"{side} {listed(parts)}."


def status_lines(campaign: Campaign, side: str | None = None) -> Iterator[Line]:
    veterans = campaign.of_side(side)
    if campaign.name:
        yield Line(campaign.name, style=STRONG)
    yield from columns(ROSTER_HEADER, roster_rows(veterans))
    yield Line()
    if score := running_score_rows(campaign):
        yield from columns(RUNNING_SCORE_HEADER, score)
        yield Line()
    yield Line(f"{summary(campaign, veterans)} Profile: {campaign.ledger.profile.name}.", style=STRONG)
    yield from map(Line, accounts(campaign, veterans))


def step_lines(step: Step) -> Iterator[Line]:
    if not step.report:
        yield Line(step.text)
        yield from _note_lines(step)
        return
    yield Line(f"Recorded {step.text}", style=STRONG)
    yield Line(victory_text(step.report.victory))
    if scores := score_rows(step.report.victory):
        yield Line()
        yield from columns(SCORE_HEADER, scores)
    yield Line()
    rows = [(one.unit.name, one.side, one.fate, one.text) for one in step.veterans]
    yield from columns(("Unit", "Side", "Fate", "Why"), rows)
    yield from _note_lines(step)


def _note_lines(step: Step) -> Iterator[Line]:
    if step.notes:
        yield Line()
        yield from (Line(note, "Note: ", lead_style=WARNING) for note in step.notes)


def history_lines(steps: Sequence[Step]) -> Iterator[Line]:
    """Lists a campaign's steps, with the fates of each battle."""
    rows = []
    for step in steps:
        rows.append((str(step.number), _headline(step)))
        if step.report:
            rows += [("", sentence) for sentence in fates_by_side(step)]
    return columns(("Step", "What happened"), rows)


def unit_history_lines(steps: Sequence[Step]) -> Iterator[Line]:
    """Tells the story of the unit, or the namesakes, that these steps carry."""
    several = len({veteran.number for step in steps for veteran in step.veterans}) > 1
    rows = []
    for step in steps:
        for veteran in step.veterans:
            sentences = [step.sentence, veteran.text] if step.report else [veteran.text]
            if several:
                sentences.insert(0, f"Unit {veteran.number}, {veteran.side}.")
            rows.append((str(step.number), veteran.fate, *roster_row(veteran)[3:5], " ".join(sentences)))
    return columns(("Step", "Fate", "Armor", "Structure", "What happened"), rows)


def _headline(step: Step) -> str:
    return f"{step.text}. {victory_text(step.report.victory)}" if step.report else step.text


def roster_csv(campaign: Campaign) -> str:
    """Writes the roster. It starts with a byte-order mark, by which Excel knows UTF-8."""
    keys = (
        "name",
        "side",
        "fate",
        "armor",
        "full_armor",
        "structure",
        "full_structure",
        "repair_cost",
        "battles",
    )
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*keys, "salvaged", "criticals", "pilot"])
    for veteran in campaign.veterans.values():
        cells = map(veteran_json(veteran).get, keys)
        more = "yes" if veteran.salvaged else "no", criticals(veteran), veteran.unit.pilot
        writer.writerow(map(_inert, [*cells, *more]))
    return "\ufeff" + text.getvalue()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.fullmatch(cell) else cell
