"""A counter is drawn like a wooden block: it is turned to its facing, and its shape is its formation."""

from rearguard.napoleonic.series import Facing, Kind
from rearguard.napoleonic.unit import Unit
from rearguard.views.picture.paints import Colours
from rearguard.views.picture.svg import INK, Pixel, shape, stroke

_BEARINGS: dict[Facing | None, int] = {
    "N": 0, "NE": 30, "E": 90, "SE": 150, "S": 180, "SW": 210, "W": 270, "NW": 330,
}  # fmt: skip
_SIDE_BEARINGS = _BEARINGS | {"NE": 60, "SE": 120, "SW": 240, "NW": 300}
# Each block is given by half its width and half its depth.
_BLOCKS = {"column": (11, 16), "limbered": (11, 16), "square": (14, 14)}
_LINE, _LOOSE = (20, 10), (15, 11)


def counter(unit: Unit, at: Pixel, colours: Colours, faces_corner: bool) -> str:
    bearing = (_BEARINGS if faces_corner else _SIDE_BEARINGS)[unit.facing] if unit.has_front else 0
    wide, deep = _BLOCKS.get(unit.formation or "", _LINE) if unit.has_front else _LOOSE
    nose = shape(f"M-7,{-deep}l7-10l7,10z", INK) if unit.has_front else ""
    drawing = nose + block(unit.kind, colours, wide, deep, unit.routed)
    return f'<g transform="translate({at[0]:.1f} {at[1]:.1f}) rotate({bearing})">{drawing}</g>'


def block(kind: Kind | None, colours: Colours, wide: int = 13, deep: int = 8, routed: bool = False) -> str:
    outline = f"M{-wide},{-deep}H{wide}V{deep}H{-wide}z"
    if routed:
        outline = f"M{-wide},{-deep}H{wide}" + f"l-4,{deep / 2:g}l4,{deep / 2:g}" * 2
        outline += f"H{-wide}" + f"l4,{-deep / 2:g}l-4,{-deep / 2:g}" * 2 + "z"
    x, y = wide - (5 if routed else 3), deep - 3
    symbols: dict[Kind | None, str] = {
        "infantry": stroke(f"M{-x},{-y}L{x},{y}M{-x},{y}L{x},{-y}", colours.ink, 1.6),
        "cavalry": stroke(f"M{-x},{y}L{x},{-y}", colours.ink, 3),
        "artillery": stroke("M0,0h.1", colours.ink, 9),
        "skirmisher": stroke("M-8,2h.1M-3-3h.1M3,3h.1M8-2h.1", colours.ink, 4),
        "leader": shape("M0-7l1.8,4.8l5,.2l-4,3.2l1.4,5l-4.2-3l-4.2,3l1.4-5l-4-3.2l5-.2z", colours.ink),
        "wagon": stroke("M-8-3h16", colours.ink, 3) + stroke("M-5,3h.1M5,3h.1", colours.ink, 5),
    }
    return shape(outline, colours.fill, INK, 1.3) + symbols.get(kind, "")
