"""Draws a position: its counters, zones of control, what closes each hex, and retreats or planned moves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from rearguard.geometry.hexes import Hex, neighbours
from rearguard.napoleonic.ruling import HexRuling, Placement, Ruling
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import zone
from rearguard.views.napoleonic import marks
from rearguard.views.napoleonic.counters import block, counter
from rearguard.views.napoleonic.orders import NO_ORDERS, Orders, OrdersLayer
from rearguard.views.napoleonic.rulings import setting, situation, tally
from rearguard.views.picture import svg
from rearguard.views.picture.canvas import SAMPLE, briefly
from rearguard.views.picture.focus import Focus
from rearguard.views.picture.hexgrid import HexGrid, Window, runs_along
from rearguard.views.picture.paints import PLAIN, army_colours
from rearguard.views.picture.sheet import Picture
from rearguard.views.picture.svg import GREEN, GREY, INK, WHITE, Pixel

_HEX = 108
_SMALL_MAP, _MOST_HEXES = 36, 3000
_MOST_TOLD_IN_FULL = 2
# Each code has a word for its tag on a hexside, and a meaning for the legend.
_TAGS = {
    "enemy-unit": ("enemy", "closed: an enemy holds it"),
    "enemy-zoc": ("ZOC", "closed: enemy ZOC"),
    "terrain": ("terrain", "closed: terrain"),
    "overstacked": ("full", "closed: no room"),
    "off-map": ("edge", "closed: off the map"),
    "friendly-unit": ("friend", "open: a friend holds it"),
    "weak-zoc": ("weak", "open: Weak ZOC"),
    "": ("open", "open"),
}


def draw(scenario: Scenario, rulings: Sequence[Ruling], focus: Focus, orders: Orders = NO_ORDERS) -> Picture:
    chosen, placements = focus.get("unit"), focus.get("placements", ())
    told = [ruling for ruling in rulings if chosen in (None, ruling.unit)]
    units = {unit.name: unit for unit in (*scenario.units, *(placement.unit for placement in placements))}
    main = [chosen] if chosen else [ruling.unit for ruling in told]
    moved = [unit.at for placement in placements for unit in (placement.unit, placement.was) if unit]
    subjects = orders.subjects() or [[units[name].at, *moved] for name in main]
    subjects = subjects or [[at] for at in focus.get("badges", ())] or [[unit.at] for unit in units.values()]
    window = Window.showing(
        scenario.map, focus, subjects, _SMALL_MAP, _MOST_HEXES, 1 if orders.attacks else 2
    )
    field = _Field(scenario, HexGrid(scenario.map, window, _HEX, 14), units.values())
    field.counters(main, {ruling.unit: ruling.headline for ruling in told})
    attackers = [attack.attackers[0] for attack in orders.attacks.values()]
    field.zones({field.camps[units[name].side] for name in attackers or main})
    colours = {side: field.colours[camp] for side, camp in field.camps.items()}
    OrdersLayer(field.grid, units, colours, scenario.series.faces == "corner").draw(orders)
    field.placements(placements)
    field.rulings(told)
    field.badges(focus.get("badges", {}))
    field.grid.notes += (
        [("Place", str(placement)) for placement in placements] + _notes(told) + list(orders.notes)
    )
    outcome = told[0].headline if len(told) == 1 else tally(told) if told else ""
    title = scenario.title or f"{scenario.series.title} Battles: retreat after melee"
    return field.grid.finish(
        focus.get("title") or title, focus.get("subtitle") or f"{outcome} {setting(scenario)}."
    )


def _notes(rulings: Sequence[Ruling]) -> list[tuple[str, str]]:
    if len(rulings) > _MOST_TOLD_IN_FULL or (len(rulings) > 1 and rulings[0].at == rulings[1].at):
        return briefly([f"{ruling.headline} {ruling.reasons[0]}" for ruling in rulings])
    notes = []
    for ruling in rulings:
        if len(rulings) > 1:
            notes.append((ruling.headline, ""))
        for one in ruling.hexes:
            state = f"{one.arc.capitalize()}, {'open' if one.open else 'closed'}."
            words = " ".join([state, *map(str, one.reasons), one.ground_note])
            notes.append((f"{one.direction} {one.label}", words))
        notes += [("Ruling", str(reason)) for reason in ruling.reasons]
    return notes


class _Field:
    def __init__(self, scenario: Scenario, grid: HexGrid, units: Iterable[Unit]) -> None:
        self.scenario, self.grid, self.series = scenario, grid, scenario.series
        self.units = list(units)
        self.camps = {unit.side: unit.side for unit in self.units} | scenario.camps
        self.colours = army_colours(self.camps)

    def counters(self, main: Sequence[str], headlines: Mapping[str, str]) -> None:
        grid, on_top, stacks = self.grid, set(main), defaultdict[Hex, list[Unit]](list)
        for unit in self.units:
            if grid.window.holds(unit.at):
                stacks[unit.at].append(unit)
        shown = [unit for stack in stacks.values() for unit in stack]
        for camp, colours in self.colours.items():
            if sides := dict.fromkeys(unit.side for unit in shown if self.camps[unit.side] == camp):
                grid.key[", ".join(sides)] = block(None, colours)
                if grid.window.size > _MOST_HEXES:
                    # From this far off a counter is a speck, so its whole hex takes its colour.
                    held = grid.outline(unit.at for unit in shown if unit.side in sides)
                    grid.shade.append(svg.shape(held, colours.fill, colours.line, 12, ' fill-opacity=".6"'))
        for kind, routed in dict.fromkeys((unit.kind, unit.routed) for unit in shown):
            grid.key["routed" if routed else kind] = block(None if routed else kind, PLAIN, routed=routed)
        if any(unit.has_front for unit in shown):
            grid.key["facing"] = svg.shape("M-7,5l7-10l7,10z", INK)
        for at, stack in stacks.items():
            stack.sort(key=lambda unit: (unit.name in on_top, unit.has_front))
            x, y = grid.pixel(at)
            top = stack[-1]
            if top.name in on_top:
                grid.shade.append(svg.shape(grid.outline([at]), "#fffbd9d9", GREY, 1.5, ' class="chosen"'))
            for index, unit in enumerate(stack):
                below = min(len(stack) - 1 - index, 3)
                colours = self.colours[self.camps[unit.side]]
                drawing = counter(
                    unit, (x + 4 * below, y - 3 - 3 * below), colours, self.series.faces == "corner"
                )
                tip = f"{headlines.get(unit.name, unit.name + '.')} {situation(self.scenario, unit)}."
                grid.units.append(svg.unit_group(unit.name, at, tip, drawing))
            self._name(top.name, len(stack) - 1, (x, y + 32))

    def _name(self, name: str, others: int, at: Pixel) -> None:
        """Writes a name inside its own hex, so that no two can meet."""
        more = f" +{others}" if others else ""
        if svg.text_width(name, 9.5, bold=True) > 120:
            # A Tiller name ends with its formation, in brackets. The tooltip has all of it.
            name = name.partition(" (")[0]
        size = 12 if svg.text_width(name + more, 12, bold=True) <= 72 else 9.5
        rows = list(svg.wrapped(name + more, size, 76, bold=True))
        if len(rows) > 1:
            rest = " ".join(rows[1:]).removesuffix(more.strip()).strip()
            rows[1:] = [svg.shortened(rest, size, 66 - svg.text_width(more, size), bold=True) + more]
        for index, row in enumerate(rows):
            middle = at[0], at[1] + 9.5 * index - 2 * (len(rows) - 1)
            self.grid.over.append(svg.text(row, middle, size, bold=True, halo=True))

    def zones(self, moving: set[str]) -> None:
        """Shades each camp's ZOC. If only one camp moves or retreats, its own is left out."""
        covered = defaultdict[str, list[Hex]](list)
        for unit in self.units:
            if moving != {camp := self.camps[unit.side]}:
                covered[camp] += zone(unit, self.series, self.scenario.options)
        for camp, hexes in covered.items():
            if shown := self.grid.window.keep(hexes):
                painted = self.grid.paint(self.colours[camp].zone)
                self.grid.shade.insert(0, f'<path class="zoc" d="{self.grid.outline(shown)}" {painted}/>')
                self.grid.key[f"ZOC of {camp}"] = f"<rect {SAMPLE} {painted}/>"

    def placements(self, placements: Sequence[Placement]) -> None:
        dashes = ' stroke-dasharray="5 5"'
        for placement in placements:
            x, y = self.grid.pixel(placement.at)
            self.grid.under.append(svg.disc((x, y - 3), 29, WHITE, GREEN, 2.5, f'{dashes} class="placed"'))
            self.grid.key["placed for the seal"] = svg.disc((0, 0), 9, WHITE, GREEN, 2, dashes)
            if placement.move and len(placement.move.path) > 1:
                self.grid.under.append(marks.trail(list(map(self.grid.pixel, placement.move.path)), GREY))
                self.grid.key["moves from here"] = marks.arrow((-12, 0), (13, 0), GREY)
            elif placement.was and placement.was.at != placement.at:
                self._arrow(placement.was.at, placement.at, GREY, 0, 32)
                self.grid.key["moves from here"] = marks.arrow((-12, 0), (13, 0), GREY)

    def rulings(self, rulings: Sequence[Ruling]) -> None:
        grid, tagged, held = self.grid, set[Hex](), {unit.at for unit in self.units}
        # A hex is tagged for its most hemmed-in unit.
        for ruling in sorted(rulings, key=lambda ruling: len(ruling.open)):
            if not grid.window.holds(ruling.at):
                continue
            # Two losers side by side would put two tags on one hexside.
            if ruling.at not in tagged:
                tagged.update((ruling.at, *neighbours(ruling.at)))
                for bearing, one in zip(range(0, 360, 60), ruling.hexes, strict=True):
                    if one.reasons or one.at != ruling.to:
                        self._tag(ruling, bearing, one)
            if ruling.to:
                grid.shade.append(svg.shape(grid.outline([ruling.to]), "none", GREEN, 3))
                self._arrow(ruling.at, ruling.to, GREEN, 36, 24 if ruling.to in held else 4)
                grid.key["the retreat"] = marks.arrow((-12, 0), (13, 0), GREEN)
            else:
                x, y = grid.pixel(ruling.at)
                grid.over.append(marks.struck((x, y - 3), 25, 3.5))
                grid.key["eliminated"] = marks.struck((0, 0), 8, 2)

    def _tag(self, ruling: Ruling, bearing: int, one: HexRuling) -> None:
        """Tags the hexside that the loser would cross. The tag is solid like a wall if the hex is closed."""
        codes = [reason.code for reason in one.reasons] or [""]
        for code in codes:
            word, meaning = _TAGS[code]
            self.grid.key[meaning] = marks.pill([word], (0, 0), 0, one.open, 30)
        aside = 0
        if any(
            runs_along(feature.removesuffix(" hexside"))
            for feature in one.ground
            if feature.endswith(" hexside")
        ):
            # The tag steps off a stream or a wall, to the side where no name is.
            aside = 13 if one.direction in ("SE", "S", "SW") else -13
        at = svg.toward(self.grid.pixel(ruling.at), bearing, _HEX / 2 + aside)
        pill = marks.pill(
            [_TAGS[code][0] for code in codes], at, (bearing + 90) % 180 - 90, one.open, 44 if aside else 56
        )
        self.grid.over.append(
            f'<g class="{"open" if one.open else "closed"}" data-hex="{one.at[0]},{one.at[1]}">{pill}</g>'
        )

    def _arrow(self, start: Hex, end: Hex, colour: str, after: float, short: float) -> None:
        a, b = self.grid.pixel(start), self.grid.pixel(end)
        if start[0] == end[0]:
            # Straight up or down, it would cover a name and a hex's number.
            a, b = (a[0] + 23, a[1]), (b[0] + 23, b[1])
        bearing = svg.heading(a, b)
        self.grid.under.append(
            marks.arrow(svg.toward(a, bearing, after), svg.toward(b, bearing, -short), colour, 6)
        )

    def badges(self, badges: Mapping[Hex, str]) -> None:
        for at, words in badges.items():
            if self.grid.window.holds(at):
                x, y = self.grid.pixel(at)
                self.grid.over.append(svg.disc((x + 36, y - 14), 13, INK, WHITE, 2))
                size = min(14, 22 / svg.text_width(words or " ", 1, bold=True))
                self.grid.over.append(svg.text(words, (x + 36, y - 14), size, WHITE, bold=True))
