"""A toy third game. Sheep stand on a hex map, and one that is frightened out of its nerve bolts north."""

from dataclasses import dataclass, replace
from typing import Literal

from rearguard.battle.handlers import FOR_A_MAP, FOR_ANY_GAME
from rearguard.game import Game
from rearguard.game.play import Handler, Outcome, Play, UnitEvent
from rearguard.game.state import Sheet
from rearguard.games import Listed
from rearguard.geometry.hexes import WrittenHex
from rearguard.geometry.hexmap import HexMap
from rearguard.model import Model, Piece, Position
from rearguard.reasons import Reason


class Sheep(Piece):
    side: str = "Flock"
    at: WrittenHex
    facing: str | None = None
    nerve: int = 2


class Options(Model):
    dog: bool = False


class Scenario(Position):
    rules: Literal["sheep"] = "sheep"
    title: str | None = None
    turn: int = 1
    options: Options = Options()
    map: HexMap
    units: tuple[Sheep, ...] = ()


@dataclass(frozen=True)
class Ruling:
    unit: str
    status: str
    reasons: tuple[Reason, ...]


def rule(scenario, names):
    flock = scenario.units if names is None else map(scenario.unit, names)
    return tuple(
        Ruling(
            sheep.name,
            "grazes" if sheep.nerve > 0 else "bolts",
            (Reason("nerve", f"Its nerve is {sheep.nerve}.", "The shepherd"),),
        )
        for sheep in flock
    )


@dataclass(frozen=True)
class SheepSheet(Sheet):
    frights: int = 0


class Frighten(UnitEvent):
    kind: Literal["frighten"] = "frighten"


def frighten(state, event, outcome):
    sheet = state.sheet(event.unit)
    return state.with_sheet(replace(sheet, frights=sheet.frights + 1)), f"{event.unit} is frightened."


def end_turn(state):
    for sheet in state.sheets.values():
        calmed = replace(sheet, frights=0).with_unit(nerve=sheet.unit.nerve - sheet.frights)
        state = state.with_sheet(calmed)
    return state, ""


PLAY = Play(SheepSheet, Outcome, FOR_ANY_GAME | FOR_A_MAP | {Frighten: Handler(frighten)}, end_turn)
GAME = Game("Sheep", Scenario, Sheep, rule, lambda: PLAY)
LISTED = Listed(("sheep",), "games.toy:GAME", "games.toy.views", "games.toy.screens:SCREENS")
