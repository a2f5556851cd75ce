"""Text for a terminal, before its width is known. It is never parsed for markup, so a name stays a name."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from rearguard.errors import printable
from rearguard.reasons import Reason

GOOD, WARNING, BAD, FAINT, STRONG = "bold green", "bold yellow", "bold red", "dim", "bold"

MOST_IN_FULL = 30
"""A report on more units than this gives one line to each ruling that needs no more."""

_NARROW_INDENT = 7


class Line(NamedTuple):
    """`text` wraps under the end of `lead`, and `source` follows it in brackets. Styles are rich's."""

    text: str = ""
    lead: str = ""
    style: str = ""
    lead_style: str = ""
    source: str = ""


def reason_line(reason: Reason, lead: str = "  ") -> Line:
    return Line(reason.text, lead, source=reason.source)


def columns(header: Sequence[str], rows: Iterable[Sequence[str]], indent: str = "") -> Iterator[Line]:
    """Yields a table whose last column wraps."""
    table = [header, *rows]
    widths = [max(map(cell_len, column)) + 2 for column in zip(*table, strict=True)]
    for index, (*cells, last) in enumerate(table):
        lead = "".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=False)
        )
        style = "" if index else FAINT
        yield Line(last, indent + lead, style, style)


def layout(lines: Iterable[Line], width: int) -> Iterator[tuple[str, str]]:
    """Yields pieces of text, newlines included, each with its style."""
    for line in lines:
        yield from _wrapped(line, max(width, 20))


def plain(lines: Iterable[Line], width: int = 80) -> str:
    return "".join([text for text, _ in layout(lines, width)]).rstrip("\n")


@lru_cache(maxsize=4096)
def _wrapped(line: Line, width: int) -> tuple[tuple[str, str], ...]:
    lead, text = printable(line.lead), printable(line.text)
    hang = cell_len(lead)
    source = f"[{line.source}]" if line.source else ""
    if not (text or source):
        return (lead.rstrip(), line.lead_style), ("\n", "")
    spans = [(lead, line.lead_style)]
    whole = f"{text} {source}".strip()
    if hang + cell_len(whole) > width:
        if hang > width * 0.55:
            # Too little room is left beside the lead.
            hang = _NARROW_INDENT
            own_row = f"{lead.rstrip()}\n" if lead.strip() else ""
            spans = [(own_row, line.lead_style), (" " * hang, "")]
        words = text.split() + ([source] if 0 < len(source) <= width - hang else source.split())
        whole = ("\n" + " " * hang).join(_rows(words, width - hang))
    cut = whole.rindex("[") if source else len(whole)
    return *spans, (whole[:cut], line.style), (whole[cut:], FAINT), ("\n", "")


def _rows(words: Iterable[str], width: int) -> list[str]:
    """Wraps as `textwrap` would, but by columns: a Chinese letter takes two."""
    rows: list[str] = []
    for word in words:
        if rows and cell_len(longer := f"{rows[-1]} {word}") <= width:
            rows[-1] = longer
        else:
            rows += chop_cells(word, width) if cell_len(word) > width else [word]
    return rows
