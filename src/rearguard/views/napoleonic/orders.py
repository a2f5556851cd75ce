"""Draws what has not happened yet: planned moves and melees, remedies, and where a unit can get to."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.melee import percent
from rearguard.napoleonic.movement import Move
from rearguard.napoleonic.planning.answers import Attack
from rearguard.napoleonic.unit import Unit
from rearguard.views.napoleonic import marks
from rearguard.views.napoleonic.counters import counter
from rearguard.views.picture import svg
from rearguard.views.picture.canvas import SAMPLE
from rearguard.views.picture.hexgrid import HexGrid
from rearguard.views.picture.paints import LEGAL, Colours
from rearguard.views.picture.svg import GREEN, INK, RED, WHITE, Box

_DASHES = "2 8"


class Orders(NamedTuple):
    attacks: Mapping[int, Attack] = {}
    """Each attack is marked with its number."""
    moves: Sequence[Move] = ()
    remedies: Sequence[Move] = ()
    reach: Collection[Hex] = ()
    marked: Hex | None = None
    """This hex is outlined, as the one that is being asked about."""
    notes: Sequence[tuple[str, str]] = ()

    def subjects(self) -> list[list[Hex]]:
        """Lists, for each attack and remedy, the hexes that a picture of it must show."""
        subjects = [
            [attack.at, *(at for move in attack.moves for at in move.path)]
            for attack in self.attacks.values()
        ]
        return subjects + [move.path for move in self.remedies]


NO_ORDERS = Orders()


class OrdersLayer:
    """A unit stays drawn where it stands, and a faint copy shows where its move ends."""

    def __init__(
        self, grid: HexGrid, units: Mapping[str, Unit], colours: Mapping[str, Colours], faces_corner: bool
    ) -> None:
        self._grid, self._units, self._colours, self._faces_corner = grid, units, colours, faces_corner
        self._copies: Counter[Hex] = Counter()

    def draw(self, orders: Orders) -> None:
        grid = self._grid
        if shown := grid.window.keep(orders.reach):
            painted = grid.paint(LEGAL)
            grid.shade.append(f'<path class="reach" d="{grid.outline(shown)}" {painted} stroke-width="3"/>')
            grid.key["it can get here this turn"] = f"<rect {SAMPLE} {painted}/>"
        if orders.marked and grid.window.holds(orders.marked):
            grid.shade.append(
                svg.shape(grid.outline([orders.marked]), "#17607d22", "#17607d", 5, ' class="asked"')
            )
        for move in orders.moves:
            self._move(move, self._colours[self._units[move.unit].side].line, "a move")
        for move in orders.remedies:
            self._move(move, GREEN, "a remedy", _DASHES)
        for number, attack in orders.attacks.items():
            if grid.window.holds(attack.at):
                self._attack(number, attack)

    def _move(self, move: Move, colour: str, meaning: str, dashes: str = "") -> None:
        grid, unit = self._grid, self._units[move.unit]
        if not any(map(grid.window.holds, move.path)):
            return
        x, y = grid.pixel(move.at)
        if len(move.path) > 1:
            grid.under.append(
                f'<g class="route">{marks.trail(list(map(grid.pixel, move.path)), colour, dashes)}</g>'
            )
            grid.key[meaning] = svg.stroke("M-12,0h16", colour, 4, dashes) + svg.arrowhead(
                (13, 0), 90, 12, colour
            )
        aside = 5 * min(self._copies[move.at], 3)
        self._copies[move.at] += 1
        middle = x + aside, y - 3 - aside
        ring = svg.disc(middle, 26, WHITE, colour, 2, ' stroke-dasharray="4 4" fill-opacity=".8"')
        copy = counter(
            unit.placed(move.at, move.facing), middle, self._colours[unit.side], self._faces_corner
        )
        grid.over.append(f'<g class="planned">{ring}<g opacity=".7">{copy}</g></g>')
        grid.key["where it ends, and its facing"] = svg.disc(
            (0, 0), 9, WHITE, INK, 1.5, ' stroke-dasharray="3 3"'
        )

    def _attack(self, number: int, attack: Attack) -> None:
        grid, target = self._grid, self._grid.pixel(attack.at)
        grid.shade.append(svg.shape(grid.outline([attack.at]), "#b3261e22", RED, 4, ' class="target placed"'))
        ends = {move.unit: move.at for move in attack.moves}
        for start in dict.fromkeys(ends.get(name, self._units[name].at) for name in attack.attackers):
            bearing = svg.heading(grid.pixel(start), target)
            grid.over.append(
                marks.arrow(svg.toward(target, bearing, -78), svg.toward(target, bearing, -36), RED, 6)
            )
        grid.key["the melee"] = marks.arrow((-12, 0), (13, 0), RED)
        words, middle = f"{number}: {percent(attack.chance)}", (target[0], target[1] - 34)
        plate = Box.around(middle, svg.text_width(words, 12, bold=True) + 8, 17)
        grid.over.append(
            f'<rect {plate.placed} rx="8" fill="{INK}"/>{svg.text(words, middle, 12, WHITE, bold=True)}'
        )
