"""Draws an open table: its terrain, and a grid to measure by."""

import math
from collections.abc import Mapping
from itertools import pairwise

from rearguard.alphastrike.movement.terrain import TerrainRule, at_depth
from rearguard.geometry.table import Area, Point, Table
from rearguard.views.picture.canvas import Canvas
from rearguard.views.picture.svg import (
    GREY,
    INK,
    PAPER,
    Box,
    Pixel,
    escape,
    shortened,
    text,
    text_width,
    trace,
)

_WIDTH, _DEPTH = 864, 1300
_MARGIN = 44


class Tabletop(Canvas):
    def __init__(self, table: Table, rules: Mapping[str, TerrainRule]) -> None:
        scale = float(f"{min(_WIDTH / table.width, _DEPTH / table.depth, 72):.3g}")
        field = Box(0, 0, table.width * scale, table.depth * scale)
        super().__init__("table", (0, field.bottom), scale, field, _MARGIN)
        self._table = table
        self.ground += [
            f'<rect {field.placed} fill="{PAPER}"/>',
            # The inner frame cuts off terrain that hangs over the table's side.
            f'<svg {field.placed} viewBox="{field.view}">',
            *(self._area(index, table.terrain[index]) for index in _lowest_first(table, rules)),
            "</svg>",
            *self._rulers(),
            f'<rect {field.placed} fill="none" stroke="{INK}" stroke-width="1.5"/>',
        ]

    def pixel(self, at: Point) -> Pixel:
        return at[0] * self.scale, self.field.bottom - at[1] * self.scale

    def name_areas(self) -> None:
        """It is called last, as these labels give way to all others."""
        for area in self._table.terrain:
            figures = (("level ", area.level), ("depth ", area.depth), ("height ", area.height))
            called = area.name or (area.common_name if area.common_name != area.kind else "")
            words = [called, *(f"{word}{value}" for word, value in figures if value)]
            if name := shortened(", ".join(filter(None, words)), 11, 160):
                width = text_width(name, 11) + 4
                for at in map(self.pixel, _label_spots(area)):
                    if self.room.claim(Box.around(at, width, 13)):
                        self.under.append(text(name, at, 11, halo=True, more=' font-style="italic"'))
                        break

    def _area(self, index: int, area: Area) -> str:
        if area.circle:
            x, y = self.pixel(area.circle[:2])
            outline = f'circle cx="{x:.1f}" cy="{y:.1f}" r="{area.circle[2] * self.scale:.1f}"'
        else:
            outline = f'path d="{trace(map(self.pixel, area.corners))}z"'
        kind = at_depth(area.kind, area.depth)
        paints = [f'fill="{PAPER}" stroke="{GREY}"' if kind == "clear" else self.terrain(kind)]
        if area.level:
            paints.append(self.level(area.level))
        shapes = "".join(f"<{outline} {paint}/>" for paint in paints)
        data = f'data-area="{index}" data-kind="{escape(area.kind)}"'
        return f'<g class="area" {data}><title>{escape(area.name or area.common_name)}</title>{shapes}</g>'

    def _rulers(self) -> list[str]:
        step = next((inches for inches in (1, 2, 6, 12, 24, 60) if inches * self.scale >= 60), 120)
        lines, figures = [], []
        for inches in range(0, math.floor(self._table.width) + 1, step):
            x = inches * self.scale
            lines.append(f"M{x:.1f},0V{self.field.bottom:.1f}")
            figures.append(text(f'{inches}"', (x, self.field.bottom + 30), 11, GREY))
        for inches in range(0, math.floor(self._table.depth) + 1, step):
            y = self.field.bottom - inches * self.scale
            lines.append(f"M0,{y:.1f}H{self.field.right:.1f}")
            figures.append(text(f'{inches}"', (-32, y), 11, GREY))
        self.room.take(Box(self.box.left, self.field.bottom + 22, self.box.right, self.box.bottom))
        self.room.take(Box(self.box.left, self.box.top, -20, self.box.bottom))
        return [f'<path d="{"".join(lines)}" stroke="{INK}" opacity=".12" pointer-events="none"/>', *figures]


def _lowest_first(table: Table, rules: Mapping[str, TerrainRule]) -> list[int]:
    """Orders the areas so that what counts is drawn on top, and hills lie under what grows on them."""
    hills = [
        index for index, area in enumerate(table.terrain) if area.kind == "clear" and area.level is not None
    ]
    order = _hills_in_order(table, hills) if len(hills) > 1 else hills.copy()
    first_road = None
    for index, area in enumerate(table.terrain):
        row = rules[area.kind]
        if area.kind == "clear" and area.level is not None:
            continue
        if first_road is None or row.paves or row.bars_roads or area.kind == "clear":
            if first_road is None and row.paves:
                first_road = len(order)
            order.append(index)
        else:
            order.insert(first_road, index)
            first_road += 1
    return order


def _hills_in_order(table: Table, hills: list[int]) -> list[int]:
    """A hill goes beneath an earlier one that it wholly covers."""
    import shapely

    from rearguard.geometry.shapes import outline

    shapes = {index: outline(table.terrain[index]) for index in hills}
    order = hills[:1]
    for index in hills[1:]:
        covered = shapely.covers(shapes[index], [shapes[earlier] for earlier in order])
        order.insert(int(covered.argmax()) if covered.any() else len(order), index)
    return order


def _label_spots(area: Area) -> list[Point]:
    """The middle of a polygon or a hill may be other ground, so its name sits on its outline."""
    corners = area.corners
    sides = sorted(pairwise((*corners, corners[0])), key=lambda side: -math.dist(*side))[:8]
    if not (area.polygon or area.level):
        sides.insert(0, (corners[0], corners[2]))
    return [((x0 + x1) / 2, (y0 + y1) / 2) for (x0, y0), (x1, y1) in sides]
