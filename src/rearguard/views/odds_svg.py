"""Draws odds as a small chart: a bar for each outcome of some shots, or for each pace of an escape."""

from collections.abc import Iterator, Sequence

from rearguard.alphastrike.odds import LEAST_SHOWN, Escape, Fates, Odds, percent
from rearguard.alphastrike.ruling import Pace
from rearguard.reasons import listed
from rearguard.views.alphastrike.odds import chances, dealt_back, fire_outcomes
from rearguard.views.picture.sheet import SWATCH, Picture
from rearguard.views.picture.svg import FLUSH_LEFT, GREEN, GREY, INK, WHITE, Box, escape, text, text_width

_WIDTH = 640
_ROW, _BAR_LEFT = 68, 104
_FLUSH_RIGHT = ' text-anchor="end"'
_TRACK = "#e9ebee"
# The fates are drawn in this order. The green and the red differ in lightness as well as hue.
_FILLS = {
    "escaped": "#6cc5a0",
    "under way": _TRACK,
    "cut off": "#7d8ba1",
    "immobilized": "#f0b429",
    "destroyed": "#7f1712",
}
_BARS = {"fighting": _FILLS["escaped"], "crippled": _FILLS["immobilized"], "destroyed": _FILLS["destroyed"]}


def odds_svg(found: Odds | Escape) -> str:
    return (_escape_chart(found) if isinstance(found, Escape) else _fire_chart(found)).svg()


def _block(box: Box, fill: str) -> str:
    return f'<rect {box.placed} fill="{fill}"/>'


def _fire_chart(found: Odds) -> Picture:
    parts, y = [], 16
    left, right = 90, _WIDTH - 60
    for name, chance, causes in fire_outcomes(found):
        parts += [
            text(name, (0, y), 14, bold=True, more=FLUSH_LEFT),
            _block(Box(left, y - 11, right, y + 11), _TRACK),
            _block(Box(left, y - 11, left + (right - left) * chance, y + 11), _BARS[name]),
            text(percent(chance), (_WIDTH, y), 14, bold=True, more=_FLUSH_RIGHT),
        ]
        y += 24
        for cause, share in causes.items():
            parts += [
                text(cause, (left, y), 12, GREY, more=FLUSH_LEFT),
                text(percent(share), (_WIDTH, y), 12, GREY, more=_FLUSH_RIGHT),
            ]
            y += 17
        y += 10
    shots = "; ".join(f"{shot.attacker}: {shot}" if shot.attacker else str(shot) for shot in found.shots)
    notes = [("", reason.text) for reason in found.reasons]
    title = f"{found.unit} under fire"
    return Picture(title, shots, notes, (), Box(0, 0, _WIDTH, y - 24), "", "\n".join(parts))


def _escape_chart(found: Escape) -> Picture:
    paces = {} if found.unopposed else {pace: turns for pace, turns in found.paces.items() if turns}
    if not paces:
        return Picture(str(found), "", (), (), Box(0, 0, _WIDTH, 0), "", "")
    parts, seen = list[str](), set[str]()
    for row, (pace, turns) in enumerate(paces.items()):
        parts += _pace_row(pace, turns, row * _ROW)
        seen.update(name for name, chance in chances(turns[-1]).items() if chance >= LEAST_SHOWN)
    key = [(_block(SWATCH.grown(-3), fill), name) for name, fill in _FILLS.items() if name in seen]
    best = max(paces, key=lambda pace: paces[pace][-1].escaped)
    title = f"{found.unit}'s best chance of escape is {percent(paces[best][-1].escaped)}, at {best} pace"
    pursued = f"Pursued by {listed(found.pursuers)}." if found.pursuers else ""
    footnote = " ".join(reason.text for reason in found.model)
    box = Box(0, 0, _WIDTH, len(paces) * _ROW - 8)
    return Picture(title, pursued, (), key, box, "", "\n".join(parts), footnote)


def _pace_row(pace: Pace, turns: Sequence[Fates], top: float) -> Iterator[str]:
    """Draws the chance of escape in large figures, beside one bar that all the fates share."""
    end = turns[-1]
    yield text(pace.capitalize(), (0, top + 10), 14, bold=True, more=FLUSH_LEFT)
    yield text(percent(end.escaped), (0, top + 36), 26, GREEN, bold=True, more=FLUSH_LEFT)
    home = next((turn for turn, fates in enumerate(turns, 1) if fates.escaped), None)
    caption = f"home on turn {home} at the soonest, {dealt_back(end)}" if home else dealt_back(end)
    yield text(caption, (_BAR_LEFT, top + 10), 12, GREY, more=FLUSH_LEFT)
    left: float = _BAR_LEFT
    shares = chances(end)
    for name, fill in _FILLS.items():
        if not (chance := shares[name]):
            continue
        box = Box(left, top + 21, left + chance * (_WIDTH - _BAR_LEFT), top + 51)
        yield f"<g><title>{name} {escape(percent(chance))}</title>{_block(box, fill)}</g>"
        labels = (f"{name} {percent(chance)}", percent(chance))
        if label := next((words for words in labels if text_width(words, 13) + 8 < box.width), None):
            yield text(label, (left + box.width / 2, top + 36), 13, WHITE if name == "destroyed" else INK)
        left = box.right
