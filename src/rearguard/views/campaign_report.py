"""The after-action report: one HTML page that stands alone and prints well."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from html import escape

from rearguard.campaign import Campaign, Step
from rearguard.views.alphastrike.ending import SCORE_HEADER, score_rows, victory_text
from rearguard.views.campaign import ROSTER_HEADER, accounts, roster_row, summary

_FIGURES = {"Armor", "Structure", "Repair", *SCORE_HEADER[1:]}
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>After-action report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1f23; background: #fff; max-width: 56rem;
  margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.7rem; margin: 0 0 .3rem; }
h2 { font-size: 1.15rem; margin: 2rem 0 .4rem; padding-bottom: .2rem; border-bottom: 2px solid;
  break-after: avoid; }
h2, p { overflow-wrap: anywhere; }
p { margin: .3rem 0; }
table { border-collapse: collapse; width: 100%; margin: .8rem 0; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .3rem .9rem .3rem 0;
  border-bottom: 1px solid #d5d8dc; }
th { font-size: .8rem; color: #555b63; }
td:first-child { font-weight: 600; overflow-wrap: anywhere; min-width: 7em; }
tr { break-inside: avoid; }
.figure { text-align: right; }
.note { color: #555b63; font-style: italic; }
.between { padding-left: .7rem; border-left: 3px solid #9aa1a9; }
@media print { body { font-size: 10pt; margin: 0; max-width: none; } }
@media screen and (max-width: 36rem) {
  tr { display: flex; flex-wrap: wrap; border-bottom: 1px solid #d5d8dc; padding: .25rem 0; }
  th, td { flex: 1 1 1px; min-width: 0; padding: 0; border: 0; font-size: .8rem; }
  th { font-size: .7rem; }
  tr > :first-child { flex-basis: 100%; }
  td:last-child:not(.figure) { flex-basis: 100%; color: #555b63; }
  th:last-child:not(.figure) { display: none; }
}
</style>
<h1>After-action report</h1>"""


def report_html(steps: Sequence[Step]) -> str:
    campaign = reduce(Campaign.after, steps, Campaign())
    veterans = campaign.of_side(None)
    parts = [
        _HEAD,
        _paragraph(f"{summary(campaign, veterans)} Profile: {campaign.ledger.profile.name}."),
        *map(_paragraph, accounts(campaign, veterans)),
        "<h2>The roster now</h2>",
        _table(ROSTER_HEADER, map(roster_row, veterans)),
        *(part for step in steps for part in _step(step)),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _step(step: Step) -> Iterator[str]:
    if not step.report:
        yield _paragraph(step.text, "between")
        return
    yield f"<h2>{escape(step.text)}</h2>"
    yield _paragraph(victory_text(step.report.victory))
    if scores := score_rows(step.report.victory):
        yield _table(SCORE_HEADER, scores)
    rows = ((*roster_row(veteran)[:5], veteran.text) for veteran in step.veterans)
    yield _table((*ROSTER_HEADER[:5], "Why"), rows)
    yield from (_paragraph(note, "note") for note in step.notes)


def _paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(text)}</p>' if kind else f"<p>{escape(text)}</p>"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    kinds = [' class="figure"' if title in _FIGURES else "" for title in header]

    def row(tag: str, cells: Sequence[str]) -> str:
        tagged = (f"<{tag}{kind}>{escape(cell)}</{tag}>" for kind, cell in zip(kinds, cells, strict=True))
        return f"<tr>{''.join(tagged)}</tr>"

    body = "\n".join(row("td", cells) for cells in rows)
    return f"<table><thead>{row('th', header)}</thead><tbody>\n{body}\n</tbody></table>"
