"""The events that are not one game's own, and the reader of any game's events."""

import math
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue

from rearguard import limits
from rearguard.errors import InputError, Problem, Stale
from rearguard.game.play import Event, UnitEvent
from rearguard.games import all_games
from rearguard.geometry.hexes import WrittenHex
from rearguard.geometry.hexmap import Hexes, HexMap
from rearguard.geometry.places import WrittenPlace
from rearguard.geometry.table import Area, Inches, Table
from rearguard.model import ONE_OR_MANY, Home, Level, Name, Piece, Position, choose, fold
from rearguard.reasons import Reason

_ROUNDING = 0.08
"""A place that is printed to a tenth of an inch is never this far from the true one."""

Keys = dict[str, JsonValue]
Names = Annotated[tuple[Name, ...], ONE_OR_MANY]
Keyword = Annotated[str, BeforeValidator(lambda word: fold(str(word)))]
Facing = Annotated[float | str, Field(description="As the game's scenario file writes a facing.")]


class FromAPlace(Event):
    """An event that may say where its sender saw the unit."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)
    aliases: ClassVar[Mapping[str, str]] = {"from": "seen_at"}

    seen_at: WrittenPlace | None = Field(
        default=None, alias="from", description="Where you saw the unit. If it is elsewhere, nothing is done."
    )

    def require_unmoved(self, unit: Piece) -> None:
        if self.seen_at and not (unit.at and math.dist(self.seen_at, unit.at) < _ROUNDING):
            raise Stale(f"{unit.name} is no longer where you saw it, so that was not done.")


class Move(FromAPlace, UnitEvent):
    """A move, checked before it is made. Without `to`, a withdrawing unit makes its planned move."""

    kind: Literal["move"] = "move"
    to: WrittenPlace | None = None
    via: tuple[WrittenPlace, ...] = Field(default=(), max_length=limits.VIA)
    pace: Keyword | None = Field(
        default=None,
        description="Left out: ground, or for a planned move the recommended pace.",
        examples=["ground", "sprint", "jump"],
    )
    facing: Facing | None = None
    overrule: bool = Field(default=False, description="Make it even if it is illegal. The log says so.")
    under_bridge: bool | None = Field(default=None, description="Whether it ends beneath a deck, or on it.")
    ask_if_fatal: bool = Field(
        default=False, description="Refuse it with a question if it destroys the unit."
    )


class IllegalMove(InputError):
    """A move in `scenario` that the players may yet overrule. `verdict` is the game's own, if any."""

    def __init__(self, scenario: Position, unit: str, reasons: Iterable[Reason], verdict: Any = None) -> None:
        self.scenario, self.unit, self.reasons, self.verdict = scenario, unit, tuple(reasons), verdict
        super().__init__(" ".join([f"{unit}: the move is illegal.", *(why.text for why in self.reasons)]))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.scenario, self.unit, self.reasons, self.verdict)


class Face(UnitEvent):
    """A change of facing."""

    kind: Literal["face"] = "face"
    facing: Facing


class EndTurn(Event):
    """Ends the turn. What was marked during it takes effect."""

    kind: Literal["end-turn"] = "end-turn"
    turn: int | None = Field(default=None, ge=1, description="The one that you mean. No other is ended.")
    overrule: bool = Field(default=False, description="Drop the rolls that are still due. The log says so.")

    def require_turn(self, turn: int) -> None:
        if self.turn not in (None, turn):
            what = "has ended already" if self.turn and self.turn < turn else "has not begun"
            raise Stale(f"Turn {self.turn} {what}. It is turn {turn}.")


def _written(unit: object) -> object:
    return unit.written() if isinstance(unit, Piece) else unit


class AddUnits(Event):
    """Adds units. A name that is taken is numbered, and a side that is new is added."""

    kind: Literal["add-units"] = "add-units"
    units: Annotated[tuple[Annotated[Keys, BeforeValidator(_written)], ...], ONE_OR_MANY] = Field(
        min_length=1, max_length=limits.UNITS, description="Each as in a scenario file."
    )
    sides: dict[Name, Keys] = Field(default={}, description="Settings for those of their sides that are new.")


class ChangeUnit(UnitEvent):
    """Corrects a unit at once, with no end of turn and no rolls."""

    kind: Literal["change-unit"] = "change-unit"
    changes: Keys = Field(description="Keys of a unit in a scenario file. Null clears one.")


class PlaceUnit(UnitEvent):
    """Puts a unit down with no check on how it got there. Without `at` it is lifted off the field."""

    kind: Literal["place-unit"] = "place-unit"
    at: WrittenPlace | None = None
    facing: Facing | None = None


class RemoveUnit(UnitEvent):
    """Takes a unit out of the battle as if it had never been in it."""

    kind: Literal["remove-unit"] = "remove-unit"


class SetBattlefield(Event):
    """Gives the battle a table, a hex map, or neither."""

    kind: Literal["set-battlefield"] = "set-battlefield"
    table: Table | None = None
    map: HexMap | None = None
    keep_terrain: bool = Field(default=False, description="Only the size changes. What still fits is kept.")


class _OnTable(Event):
    # An area is named by its value. An index would name another one after an undo, or a second phone's edit.
    area: Area


class AddTerrain(_OnTable):
    kind: Literal["add-terrain"] = "add-terrain"


class MoveTerrain(_OnTable):
    kind: Literal["move-terrain"] = "move-terrain"
    by: tuple[Inches, Inches] = Field(description="Inches east and north.")


class ChangeTerrain(_OnTable):
    kind: Literal["change-terrain"] = "change-terrain"
    to: Area


class RemoveTerrain(_OnTable):
    kind: Literal["remove-terrain"] = "remove-terrain"


class PaintHexes(Event):
    """Replaces the terrain of these hexes, their level, or both."""

    kind: Literal["paint-hexes"] = "paint-hexes"
    hexes: Hexes = Field(min_length=1)
    terrain: Annotated[tuple[Keyword, ...], ONE_OR_MANY] | None = None
    level: Level | None = None


class PaintHexside(Event):
    """Adds one kind to the side between two hexes, or with `present` off takes it away."""

    kind: Literal["paint-hexside"] = "paint-hexside"
    between: tuple[WrittenHex, WrittenHex]
    terrain: Keyword
    present: bool = True


class SetSide(Event):
    """Adds a side, or changes its home edges, its name or its other settings."""

    kind: Literal["set-side"] = "set-side"
    side: Name
    home: Home | None = None
    rename: Name | None = None
    changes: Keys = Field(default={}, description="Other keys of a side in a scenario file. Null clears one.")


class SetOptions(Event):
    kind: Literal["set-options"] = "set-options"
    options: Keys = Field(description="As in a scenario file. The others stay as they are.")


class SetTitle(Event):
    kind: Literal["set-title"] = "set-title"
    title: Name


def all_kinds() -> dict[str, type[Event]]:
    """Returns the events of every game, each under its `kind`."""
    return {kind: event for listed in all_games() for kind, event in listed.game.play.kinds.items()}


def read_event(data: object, kinds: Mapping[str, type[Event]] | None = None) -> Event:
    """Returns the event that plain data describes, such as {"kind": "damage", "unit": "Wasp", "points": 3}.

    It is one of `kinds`, or of any game's if none are given.
    """
    if not isinstance(data, Mapping) or "kind" not in data:
        raise InputError("An event is a set of keys and values, one of them `kind`.")
    kinds, kind = kinds or all_kinds(), str(data["kind"])
    try:
        kind = kind if kind in kinds else choose("a kind of event", kinds)(data["kind"])
    except ValueError as error:
        raise InputError([Problem(str(error), ("kind",))]) from None
    return kinds[kind].read({**data, "kind": kind})
