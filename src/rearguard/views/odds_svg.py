"""Odds as a small chart: bars for shots, and a column a turn for each pace of an escape."""

from collections.abc import Iterator, Sequence
from html import escape

from rearguard.alphastrike.odds import LEAST_SHOWN, Escape, Fates, Odds, percent
from rearguard.alphastrike.ruling import Pace
from rearguard.reasons import listed
from rearguard.views.alphastrike.odds import chances, dealt_back, fire_outcomes, telling_turns
from rearguard.views.picture.sheet import SWATCH, Picture
from rearguard.views.picture.svg import GREY, INK, WHITE, Box, stroke, text, trace

_WIDTH = 640
_PLOT_TOP, _PLOT_HEIGHT, _AXIS = 46, 150, 38
_START, _END = ' text-anchor="start"', ' text-anchor="end"'
_TRACK = "#e9ebee"
# In the order that they stack. The green and the red differ in lightness as well as hue.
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
            text(name, (0, y), 14, bold=True, more=_START),
            _block(Box(left, y - 11, right, y + 11), _TRACK),
            _block(Box(left, y - 11, left + (right - left) * chance, y + 11), _BARS[name]),
            text(percent(chance), (_WIDTH, y), 14, bold=True, more=_END),
        ]
        y += 24
        for cause, share in causes.items():
            parts += [
                text(cause, (left, y), 12, GREY, more=_START),
                text(percent(share), (_WIDTH, y), 12, GREY, more=_END),
            ]
            y += 17
        y += 10
    shots = "; ".join(f"{shot.attacker}: {shot}" if shot.attacker else str(shot) for shot in found.shots)
    notes = [("", reason.text) for reason in found.reasons]
    title = f"{found.unit} under fire"
    return Picture(title, shots, notes, (), Box(0, 0, _WIDTH, y - 24), "", "\n".join(parts))


def _escape_chart(found: Escape) -> Picture:
    paces = {pace: turns for pace, turns in found.paces.items() if turns}
    parts, seen = list[str](), set[str]()
    for index, (pace, turns) in enumerate(paces.items()):
        pitch = (_WIDTH - _AXIS + 16) / len(paces)
        plot = Box(
            _AXIS + index * pitch, _PLOT_TOP, _AXIS + (index + 1) * pitch - 16, _PLOT_TOP + _PLOT_HEIGHT
        )
        parts += _panel(pace, turns, plot)
        seen.update(
            name for fates in turns for name, chance in chances(fates).items() if chance >= LEAST_SHOWN
        )
    for share in (0, 0.5, 1) if paces else ():
        at = _AXIS - 6, _PLOT_TOP + _PLOT_HEIGHT * (1 - share)
        parts.append(text(f"{share:.0%}", at, 11, GREY, more=_END))
    key = [(_block(SWATCH.grown(-3), fill), name) for name, fill in _FILLS.items() if name in seen]
    pursued = f"Pursued by {listed(found.pursuers)}." if found.pursuers else ""
    notes = [("", reason.text) for reason in found.model]
    box = Box(0, 0, _WIDTH, _PLOT_TOP + _PLOT_HEIGHT + 34 if paces else 0)
    return Picture(
        f"{found.unit}'s chance of escape" if paces else str(found),
        pursued,
        notes,
        key,
        box,
        "",
        "\n".join(parts),
    )


def _panel(pace: Pace, turns: Sequence[Fates], plot: Box) -> Iterator[str]:
    end = turns[-1]
    yield text(
        f"{pace.capitalize()}: {percent(end.escaped)} escape", (plot.left, 14), 14, bold=True, more=_START
    )
    yield text(dealt_back(end), (plot.left, 32), 12, GREY, more=_START)
    shown = list(telling_turns(turns))
    pitch = plot.width / len(shown)
    # Counted from the last column, so that it always has its label.
    labelled = range(len(shown) - 1, -1, -int(24 // pitch + 1))
    for index, (turn, fates) in enumerate(shown):
        left, y = plot.left + index * pitch, plot.bottom
        for name, fill in _FILLS.items():
            if chance := chances(fates)[name]:
                box = Box(left, y - chance * plot.height, left + pitch * 0.92, y)
                yield f"<g><title>{name} {escape(percent(chance))}</title>{_block(box, fill)}</g>"
                if box.height >= 13 and box.width >= 36:
                    middle = left + box.width / 2, y - box.height / 2
                    yield text(percent(chance), middle, 11, WHITE if name == "destroyed" else INK)
                y = box.top
        if index in labelled:
            yield text(turn, (left + pitch * 0.46, plot.bottom + 11), 11, GREY)
    yield stroke(trace([(plot.left, plot.bottom), (plot.right, plot.bottom)]), GREY, 1)
    yield text("by the end of turn", ((plot.left + plot.right) / 2, plot.bottom + 26), 11, GREY)
