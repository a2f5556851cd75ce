"""Says how terrain and sides look. Each has its own pattern or lightness, so colour is never needed."""

import zlib
from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import NamedTuple

from rearguard.views.picture.svg import INK, PAPER, WHITE


class Paint(NamedTuple):
    """A paint is a ground colour under a `motif`, which is path data repeated every 16 units."""

    name: str
    ground: str
    ink: str
    motif: str

    @property
    def fill(self) -> str:
        return f"url(#rg-{self.name})"

    @property
    def pattern(self) -> str:
        return (
            f'<pattern id="rg-{self.name}" width="16" height="16" patternUnits="userSpaceOnUse">'
            f'<path d="M-1-1h18v18h-18z" fill="{self.ground}"/>'
            f'<path d="{self.motif}" fill="none" stroke="{self.ink}" stroke-linecap="round"/></pattern>'
        )


_RISING = "M-2,2l4-4M-2,10l12-12M0,16l16-16M6,18l12-12M14,18l4-4"
_FALLING = "M-2,14l4,4M-2,6l12,12M0,0l16,16M6-2l12,12M14-2l4,4"
_TREE = "M1.5,4a2.5,2.5 0 1 0 5,0a2.5,2.5 0 1 0-5,0"
_TREES = _TREE + "m8,8a2.5,2.5 0 1 0 5,0a2.5,2.5 0 1 0-5,0"
_WAVE = "M0,4q2-3 4,0t4,0"
_REEDS = "M2,8h8M6,8v-4M4,8l-1.5-3M8,8l1.5-3"
_BRICKS = "M0,.5h16M0,8.5h16M4,0v8M12,8v8"

_TERRAIN = (
    Paint("clear", PAPER, "#b9b29c", ""),
    Paint("paved", "#dddcd8", "#a9a8a2", "M0,.5h16M.5,0v16"),
    Paint("road", "#dccfb4", "#9c8a64", "M2,8h4"),
    Paint("bridge", "#d8bf94", "#80602c", "M0,2h16M0,6h16M0,10h16M0,14h16"),
    Paint("rough", "#e6d9b8", "#9a8250", "M1,6l2.5-3l2.5,3M9,14l2.5-3l2.5,3"),
    Paint("rubble", "#d6d0c8", "#77706a", "M2,3h3v3h-3zM10,13l2-4l2,4z"),
    Paint("woods", "#c5deae", "#5c9150", _TREE),
    Paint("forest", "#b4d39e", "#5c9150", _TREES),
    Paint("heavy-woods", "#8fbc80", "#376b35", _TREES),
    Paint("jungle", "#79b08a", "#24573b", "M4,8v-5M1,2l3,3l3-3M12,16v-5M9,10l3,3l3-3"),
    Paint("ultra-woods", "#5f9660", "#1f4a26", _TREES + "M10,2l4,4M14,2l-4,4M2,10l4,4M6,10l-4,4"),
    Paint("orchard", "#dfebc4", "#6f9a4c", _TREE + "M4,6.5v3"),
    Paint("field", "#f0e5b0", "#c0aa55", "M2,0v6M6,0v6M10,8v6M14,8v6"),
    Paint("swamp", "#c2d6c4", "#47786a", _REEDS),
    Paint("marsh", "#cddfd6", "#47786a", _REEDS),
    Paint("mud", "#c9b296", "#7d6142", "M1,4h5M9,12h5M11,4h1M3,12h1"),
    Paint("sand", "#f5e6b4", "#b08f3c", "M3,3h.5M11,5h.5M6,10h.5M13,13h.5M1,14h.5"),
    Paint("deep-snow", "#fdfeff", "#8aa4bd", "M8,4v8M4.5,6l7,4M4.5,10l7-4"),
    Paint("ice", "#e2f3f8", "#79afc4", "M2,8l5-5M6,8l3-3"),
    Paint("water", "#bfdff2", "#4c8fc0", _WAVE),
    Paint("bridge-n", "#bfdff2", "#4c8fc0", _WAVE + "M12,9v5"),
    Paint("bridge-ne", "#bfdff2", "#4c8fc0", _WAVE + "M10,13l4-3"),
    Paint("bridge-se", "#bfdff2", "#4c8fc0", _WAVE + "M10,10l4,3"),
    Paint("deep-water", "#7fb2dc", "#245f96", _WAVE + "t4,0t4,0M0,12q2-3 4,0t4,0t4,0t4,0"),
    Paint("magma-crust", "#b9a098", "#a13616", "M0,5l5,2l4-4l7,2M5,7l2,5l-3,4M7,12l6,1"),
    Paint("lava", "#f29a62", "#b5330e", "M0,6l4-4l4,4l4-4l4,4M0,14l4-4l4,4l4-4l4,4"),
    Paint("fire", "#fbd38a", "#d1480f", "M8,13c-6-1-2-6 0-10c1,4 6,9 0,10"),
    Paint("village", "#e6d5c8", "#8a5f4a", "M3,10v-4l3-3l3,3v4z"),
    Paint("chateau", "#cfb5b0", "#6e3f3c", "M3,12v-8h2v2h2v-2h2v2h2v-2h2v8z"),
    Paint("light-building", "#e4dcdc", "#8d8181", "M0,.5h16M0,8.5h16"),
    Paint("building", "#cfc5c5", "#7a6d6d", _BRICKS),
    Paint("heavy-building", "#b0a5a5", "#574c4c", _BRICKS + "M12,3v3M4,11v3"),
    Paint("hardened-building", "#948a8a", "#3b3333", _BRICKS + "M0,4.5h16M0,12.5h16"),
    Paint("impassable", "#8c9096", "#33373d", _RISING + _FALLING),
    Paint("blocked", "#8c9096", "#33373d", _RISING + _FALLING),
)
_KNOWN = {paint.name: paint for paint in _TERRAIN}
_HOUSE_RULES = (
    Paint("other-1", "#e3d3ea", "#84609a", "M4,2v5M1.5,4.5h5"),
    Paint("other-2", "#cfe6e4", "#3f8580", "M8,4l4,4l-4,4l-4-4z"),
    Paint("other-3", "#efd5dc", "#a85870", "M4,0v16M12,0v16"),
    Paint("other-4", "#dcdfc0", "#7d823a", "M4,4l8,8M12,4l-8,8"),
)
LEGAL = Paint(
    "legal", "#8fe0c066", "#00785a", "M2,2h.1M10,2h.1M6,6h.1M14,6h.1M2,10h.1M10,10h.1M6,14h.1M14,14h.1"
)


def terrain_paint(kind: str) -> Paint:
    return _KNOWN.get(kind) or _HOUSE_RULES[zlib.crc32(ascii(kind).encode()) % len(_HOUSE_RULES)]


def level_tint(level: int) -> str:
    """Returns a fill that is darker with height, and bluish below level 0."""
    colour, strength = "#8a6420" if level > 0 else "#4a5f80", 0.45 * abs(level) / (abs(level) + 3)
    return f'fill="{colour}" fill-opacity="{strength:.2f}"'


class Colours(NamedTuple):
    """A side's counters are `fill` with marks in `ink`. Its routes and zones are in `line`."""

    fill: str
    ink: str
    line: str
    zone: Paint


_SIDES = (
    Colours("#1f4e96", WHITE, "#1f4e96", Paint("zone-1", "#1f4e961c", "#8aa4cc", _RISING)),
    Colours("#f5b041", INK, "#964b00", Paint("zone-2", "#f5b04130", "#d6a258", _FALLING)),
    Colours(WHITE, INK, "#3d4450", Paint("zone-3", "#3d44501c", "#8b919b", "M0,4h16M0,12h16")),
    Colours("#b8629b", WHITE, "#80306a", Paint("zone-4", "#b8629b26", "#b8629b", "M4,0v16M12,0v16")),
)
PLAIN = Colours("#d5d7da", INK, INK, _SIDES[2].zone)
"""This is for a wreck, and for a legend's sample that stands for any side."""


def side_colours(sides: Iterable[str | None]) -> dict[str | None, Colours]:
    """Gives out the colours in the order in which the sides first appear."""
    return dict(zip(dict.fromkeys(sides), cycle(_SIDES)))


# Armies fight on hills, which are drawn in tan, so none of these is near it.
_ARMIES = (
    Colours("#1f4e96", WHITE, "#1f4e96", Paint("army-1", "#6aa8ff4d", "#3468c0", _RISING)),
    Colours(WHITE, "#9c1238", "#9c1238", Paint("army-2", "#c2185b24", "#bd3d68", _FALLING)),
    Colours("#23262b", WHITE, "#23262b", Paint("army-3", "#23262b24", "#555b66", "M0,4h16M0,12h16")),
    Colours("#7fd1c7", INK, "#00695f", Paint("army-4", "#00897b26", "#1d8f84", "M4,0v16M12,0v16")),
)
_IN_BLUE = {"french", "france", "union"}


def army_colours(camps: Mapping[str, str]) -> dict[str, Colours]:
    """Colours the camp of each side. The French and the Union wear blue, and the rest follow by name."""
    in_blue = {camp for side, camp in camps.items() if side.casefold() in _IN_BLUE}
    return dict(
        zip(sorted(set(camps.values()), key=lambda camp: (camp not in in_blue, camp)), cycle(_ARMIES))
    )
