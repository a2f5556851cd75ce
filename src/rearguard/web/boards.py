"""What goes on the map of each game, and beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from rearguard import alphastrike, api, napoleonic
from rearguard.alphastrike.ruling import Pace, Verdict
from rearguard.campaign import Battle
from rearguard.campaign.state import Scenario
from rearguard.geometry.hexes import Hex, read_hex
from rearguard.napoleonic.ruling import HexRuling, Seal
from rearguard.napoleonic.seal import seal
from rearguard.napoleonic.zoc import zones
from rearguard.views.picture.hexgrid import Window
from rearguard.views.picture.sheet import Picture
from rearguard.web.cards import CardView, cards, without_routes
from rearguard.web.desk import Memo
from rearguard.web.look import Look

DRAWN_WHOLE = 1200
"""Hexes. Of a larger map, the page asks for the part that it shows."""
WIDEST_WINDOW = 300


def _window(scenario: Scenario, look: Look) -> Window | None:
    """With none, the picture shows the part that matters."""
    if scenario.map and scenario.map.columns * scenario.map.rows <= DRAWN_WHOLE:
        return Window.whole(scenario.map)
    if not look.window:
        return None
    asked = Window(*map(int, look.window.split(",")))
    return asked.within(Window(*asked[:2], asked.west + WIDEST_WINDOW, asked.north + WIDEST_WINDOW))


@dataclass(frozen=True)
class Battlefield:
    picture: Picture
    tool: str
    roster: Sequence[alphastrike.Ruling]
    card: CardView | None = None
    """Of the chosen unit, as are the rest."""
    ruling: alphastrike.Ruling | None = None
    pace: Pace = "ground"
    verdict: Verdict | None = None


def battlefield(battle: Battle, memo: Memo, look: Look) -> Battlefield:
    """Only the chosen unit's routes are planned. Unless one is chosen, it is the first that must withdraw."""
    scenario = cast(alphastrike.Scenario, battle.scenario)
    roster = {ruling.unit: ruling for ruling in without_routes(battle, scenario.units)}
    bound = (name for name, ruling in roster.items() if ruling.status == "withdrawing")
    waiting = [
        unit.name
        for unit in scenario.units
        if not (unit.at or unit.is_aerospace or battle.sheets[unit.name].gone)
    ]
    usual = "place" if waiting and battle.turn == 1 else "move"
    tool = look.tool if look.tool in ("move", "place", "terrain") else usual
    name = (
        look.unit if look.unit in roster else waiting[0] if waiting and tool == "place" else next(bound, None)
    )
    window = _window(scenario, look)
    if name is None or tool == "terrain":
        return Battlefield(api.draw(scenario, [*roster.values()], window=window), tool, [*roster.values()])
    sheet = battle.sheets[name]
    ruling = roster[name] = battle.amended(memo.ask(api.rule, name)[0])
    pace = (
        look.pace if look.pace and (look.pace != "jump" or sheet.now.jump) else ruling.recommended or "ground"
    )
    moving = tool != "place" and sheet.unit.at and not (sheet.gone or sheet.now.destroyed)
    ends = verdict = None
    if moving and ruling.route and not sheet.moved:
        ends = memo.ask(api.legal_ends, name, pace)
    if moving and look.to and not sheet.unit.is_aerospace:
        verdict = memo.ask(api.check, name, scenario.read_place(look.to), (), pace)
    picture = api.draw(
        scenario, [*roster.values()], unit=name, pace=pace, ends=ends, verdict=verdict, window=window
    )
    return Battlefield(picture, tool, [*roster.values()], cards(battle, [sheet])[0], ruling, pace, verdict)


@dataclass(frozen=True)
class Touched:
    """One hex, and all that bears on it."""

    at: Hex
    terrain: Sequence[str]
    units: Sequence[napoleonic.Unit]
    zoc: Sequence[napoleonic.Unit]
    ways: Sequence[tuple[napoleonic.Ruling, HexRuling]]
    """As each loser next to it finds it."""


@dataclass(frozen=True)
class Melee:
    picture: Picture
    rulings: Sequence[napoleonic.Ruling]
    touched: Touched | None
    seal: Seal | None


def melee(scenario: napoleonic.Scenario, look: Look) -> Melee:
    """It rules on the chosen unit, or else the melee's losers, or else the counter that was touched."""
    at = read_hex(look.hex) if look.hex else None
    stack = [unit for unit in scenario.units if unit.at == at]
    chosen = [unit.name for unit in scenario.units if unit.name == look.unit]
    rulings = api.rule(scenario, chosen or scenario.retreat or [unit.name for unit in stack[-1:]]).rulings
    found = seal(scenario, rulings[0].unit) if look.seal and rulings else None
    touched = None
    if at:
        ways = [(ruling, way) for ruling in rulings for way in ruling.hexes if way.at == at]
        terrain = [kind for kind, hexes in scenario.map.terrain.items() if at in hexes]
        touched = Touched(at, terrain, stack, zones(scenario).get(at, ()), ways)
    placements = found.placements if found else ()
    picture = api.draw(scenario, rulings, placements=placements, window=_window(scenario, look))
    return Melee(picture, rulings, touched, found)


def alliances(scenario: napoleonic.Scenario, side: str, joins: str | None) -> list[list[str]]:
    """The option `allies` once `side` has left its friends, to stand alone or with the side it `joins`."""
    camps: dict[str | None, list[str]] = {}
    for one, camp in (scenario.camps | {side: joins and scenario.camps[joins]}).items():
        camps.setdefault(camp, []).append(one)
    return [sides for sides in camps.values() if len(sides) > 1]
