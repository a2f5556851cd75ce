"""Draws a force with no battlefield: each unit's armor and structure, as the bubbles on its card."""

from collections.abc import Sequence

from rearguard.alphastrike.ruling import Ruling
from rearguard.alphastrike.scenario import Scenario
from rearguard.views.picture import svg
from rearguard.views.picture.sheet import Picture
from rearguard.views.picture.svg import FLUSH_LEFT, GREY, INK, PAPER, RED, WHITE, Box

_WIDTH, _ROW = 800, 44
_MOST_ROWS, _MOST_BUBBLES = 60, 20


def roster(scenario: Scenario, rulings: Sequence[Ruling], title: str, subtitle: str) -> Picture:
    cards = {unit.name: unit for unit in scenario.units}
    if len(rulings) > _MOST_ROWS:
        rulings = sorted(rulings, key=lambda ruling: ruling.status == "fighting")
    rows = []
    for index, ruling in enumerate(rulings[:_MOST_ROWS]):
        card, now, y = cards[ruling.unit], ruling.current, (index + 0.5) * _ROW
        fights = ruling.status == "fighting"
        note = f"crippled: {', '.join(ruling.crippled_by)}" if ruling.crippled_by else ""
        values = f"Move {'/'.join(map(str, now.rates))}, damage {'/'.join(now.damage_labels)}"
        rows += [
            f'<rect {Box.around((_WIDTH / 2, y), _WIDTH, _ROW - 4).placed} rx="4" fill="{PAPER}"/>',
            svg.text(
                svg.shortened(card.name, 14, 240, bold=True), (10, y - 8), 14, bold=True, more=FLUSH_LEFT
            ),
            svg.text(values, (10, y + 9), 11, GREY, more=FLUSH_LEFT),
            _bubbles("A", now.armor, card.armor, y - 8),
            _bubbles("S", now.structure, card.structure, y + 8),
            svg.text(
                f"leaves on turn {ruling.leaves_on}" if ruling.route else ruling.status.replace("-", " "),
                (580, y - 8 if note else y),
                14,
                INK if fights else RED,
                bold=not fights,
                more=FLUSH_LEFT,
            ),
            svg.text(note, (580, y + 9), 11, GREY, more=FLUSH_LEFT),
        ]
    key = [
        (svg.text("A", (0, 0), 11, GREY), "armor"),
        (svg.text("S", (0, 0), 11, GREY), "structure"),
        (svg.disc((0, 0), 5.5, INK, INK), "a point lost"),
    ]
    notes = [("", f"And {len(rulings) - _MOST_ROWS:,} more.")] if len(rulings) > _MOST_ROWS else []
    box = Box(0, 0, _WIDTH, max(min(len(rulings), _MOST_ROWS), 1) * _ROW)
    return Picture(title, subtitle, notes, key, box, 'data-board="none"', "\n".join(rows))


def _bubbles(letter: str, left: int, printed: int, y: float) -> str:
    head = svg.text(letter, (265, y), 11, GREY)
    if printed > _MOST_BUBBLES:
        return head + svg.text(f"{left} of {printed}", (276, y), 12, more=FLUSH_LEFT)
    return head + "".join(
        svg.disc((282 + 14 * point, y), 5.5, INK if point < printed - left else WHITE, INK)
        for point in range(printed)
    )
