"""What players can do in a running battle, and what the referee decides about it."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field, JsonValue

from rearguard import alphastrike, limits, napoleonic
from rearguard.alphastrike import hits
from rearguard.alphastrike.ruling import Pace
from rearguard.alphastrike.scenario import WrittenPlace
from rearguard.campaign.words import Text
from rearguard.errors import InputError, Problem, quoted
from rearguard.geometry.hexes import WrittenHex
from rearguard.geometry.hexmap import Hexes, HexMap
from rearguard.geometry.table import Area, Inches, Table
from rearguard.model import ONE_OR_MANY, Edge, Level, Model, Name, Piece, Position, choose, fold, keyword

_MOST_POINTS = 10_000

Keys = dict[str, JsonValue]
Names = Annotated[tuple[Name, ...], ONE_OR_MANY]
Kind = Annotated[str, BeforeValidator(lambda kind: fold(str(kind)))]
CriticalHit = Annotated[hits.Critical, keyword("a critical or motive hit", hits.Critical)]
Facing = Annotated[
    float | str,
    Field(description="Alpha Strike: a compass bearing or N, NE and so on. Napoleonic: NE, E ..."),
]


class _Event(Model):
    kind: str
    game: ClassVar[type[Position]] = Position

    def written(self) -> dict[str, Any]:
        return {"kind": self.kind} | super().written()


class _OnCard(_Event):
    game = alphastrike.Scenario
    unit: Name


def _read_points(value: object) -> int | str:
    if (text := str(value).strip()) == "0*":
        return text
    if not (text.isdecimal() and len(text) < 9 and 0 < int(text) <= _MOST_POINTS):
        raise ValueError(f"Damage is 0* or a whole number from 1 to {_MOST_POINTS:,}, not {quoted(value)}.")
    return int(text)


class Damage(_OnCard):
    """One attack that hit. It is marked at once, and takes effect in the End Phase."""

    kind: Literal["damage"] = "damage"
    points: Annotated[int | Literal["0*"], BeforeValidator(_read_points)] = Field(
        description="The attack's damage value, without the 1 for the rear."
    )
    rear: bool = False
    natural_twelve: bool = False
    die: int | None = Field(default=None, ge=1, le=6, description="For 0*. Left out: the battle rolls it.")

    @property
    def plain(self) -> bool:
        """Whether it does just its `points`."""
        return self.points != "0*" and not self.rear

    def faults(self) -> Iterator[Problem]:
        if self.die and self.points != "0*":
            yield Problem("Only an attack of 0* needs a die.", ("die",))


class Roll(_OnCard):
    """The unit's next roll that is due. Without `dice` the battle rolls its own."""

    kind: Literal["roll"] = "roll"
    dice: int | None = Field(default=None, ge=2, le=12, description="The total of 2D6, before modifiers.")


class Critical(_OnCard):
    """A result that the players looked up themselves. It settles a roll of its kind, if one is due."""

    kind: Literal["critical"] = "critical"
    hit: CriticalHit | None = Field(default=None, description="Left out: the next roll due had no effect.")


class Heat(_OnCard):
    """The level of heat that the unit will have after the End Phase."""

    kind: Literal["heat"] = "heat"
    level: int = Field(ge=0, le=hits.SHUTDOWN)


class BailOut(_OnCard):
    """The crew leaves a crippled unit."""

    kind: Literal["bail-out"] = "bail-out"


class Leave(_OnCard):
    """The players say that it has left the field: for a battle with no map, or an aerospace unit."""

    kind: Literal["leave"] = "leave"


class Move(_Event):
    """A move, checked before it is made. Without `to`, a withdrawing unit makes its planned move."""

    kind: Literal["move"] = "move"
    unit: Name
    to: WrittenPlace | None = None
    via: tuple[WrittenPlace, ...] = Field(default=(), max_length=limits.VIA)
    pace: Annotated[Pace, keyword("a pace", Pace)] | None = Field(
        default=None, description="Left out: ground, or for a planned move the recommended pace."
    )
    facing: Facing | None = None
    overrule: bool = Field(default=False, description="Make it even if it is illegal. The log says so.")


class Face(_Event):
    """A change of facing."""

    kind: Literal["face"] = "face"
    unit: Name
    facing: Facing


class LoseMelee(_Event):
    """Napoleonic: these units retreat in order, or are captured."""

    kind: Literal["lose-melee"] = "lose-melee"
    game = napoleonic.Scenario
    units: Names = Field(default=(), description="Left out: those in the scenario's `retreat`.")
    to: WrittenHex | None = Field(default=None, description="For one unit: another open hex than the first.")


class EndTurn(_Event):
    """The End Phase: marked hits and heat take effect."""

    kind: Literal["end-turn"] = "end-turn"
    overrule: bool = Field(default=False, description="Drop the rolls that are still due. The log says so.")


class AddUnits(_Event):
    """A name that is taken is numbered, and a side that is new is added."""

    kind: Literal["add-units"] = "add-units"
    units: Annotated[
        tuple[
            Annotated[
                Keys, BeforeValidator(lambda unit: unit.written() if isinstance(unit, Piece) else unit)
            ],
            ...,
        ],
        ONE_OR_MANY,
    ] = Field(min_length=1, max_length=limits.UNITS, description="Each as in a scenario file.")


class ChangeUnit(_Event):
    """Corrects a unit at once, with no End Phase and no rolls."""

    kind: Literal["change-unit"] = "change-unit"
    unit: Name
    changes: Keys = Field(description="Keys of a unit in a scenario file. Null clears one.")


class PlaceUnit(_Event):
    """Puts a unit down with no check on how it got there. Without `at` it is lifted off the field."""

    kind: Literal["place-unit"] = "place-unit"
    unit: Name
    at: WrittenPlace | None = None
    facing: Facing | None = None


class RemoveUnit(_Event):
    """Takes a unit out of the battle as if it had never been in it."""

    kind: Literal["remove-unit"] = "remove-unit"
    unit: Name


class SetBattlefield(_Event):
    """A table, a hex map, or neither. Alpha Strike units that no longer fit are lifted off."""

    kind: Literal["set-battlefield"] = "set-battlefield"
    table: Table | None = None
    map: HexMap | None = None


class _OnTable(_Event):
    # An area is named by its value. An index would name another one after an undo, or a second phone's edit.
    game = alphastrike.Scenario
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


class PaintHexes(_Event):
    """Replaces the terrain of these hexes, their level, or both."""

    kind: Literal["paint-hexes"] = "paint-hexes"
    hexes: Hexes = Field(min_length=1)
    terrain: Annotated[tuple[Kind, ...], ONE_OR_MANY] | None = None
    level: Level | None = None


class PaintHexside(_Event):
    """Adds one kind to the side between two hexes, or with `present` off takes it away."""

    kind: Literal["paint-hexside"] = "paint-hexside"
    between: tuple[WrittenHex, WrittenHex]
    terrain: Kind
    present: bool = True


class SetSide(_Event):
    """Adds a side, or changes its home edges or its name."""

    kind: Literal["set-side"] = "set-side"
    side: Name
    home: Annotated[tuple[Edge, ...], ONE_OR_MANY] | None = None
    rename: Name | None = None


class RemoveSide(_Event):
    kind: Literal["remove-side"] = "remove-side"
    game = alphastrike.Scenario
    side: Name


class SetOptions(_Event):
    kind: Literal["set-options"] = "set-options"
    options: Keys = Field(description="As in a scenario file. The others stay as they are.")


class SetTitle(_Event):
    kind: Literal["set-title"] = "set-title"
    title: Name


class SetRetreat(_Event):
    """Napoleonic: who lost the melee. Nothing moves until `lose-melee`."""

    kind: Literal["set-retreat"] = "set-retreat"
    game = napoleonic.Scenario
    units: Names = ()


UnitEdit = AddUnits | ChangeUnit | PlaceUnit | RemoveUnit
FieldEdit = (
    SetBattlefield | AddTerrain | MoveTerrain | ChangeTerrain | RemoveTerrain | PaintHexes | PaintHexside
)
Edit = UnitEdit | FieldEdit | SetSide | RemoveSide | SetOptions | SetTitle | SetRetreat
Play = Damage | Roll | Critical | Heat | BailOut | Leave | Move | Face | LoseMelee | EndTurn
Event = Annotated[Play | Edit, Field(discriminator="kind")]

_KINDS = {event.model_fields["kind"].default: event for event in get_args(Play | Edit)}
_read_kind = choose("a kind of event", _KINDS)


def read_event(data: object) -> Event:
    """The event that plain data such as {"kind": "damage", "unit": "Dragon", "points": 3} describes."""
    if not isinstance(data, Mapping) or "kind" not in data:
        raise InputError("An event is a set of keys and values, one of them `kind`.")
    try:
        kind = _read_kind(data["kind"])
    except ValueError as error:
        raise InputError([Problem(str(error), ("kind",))]) from None
    event: Event = _KINDS[kind].read({**data, "kind": kind})
    return event


class Retreat(Model):
    """`to` is left out for a unit that was captured."""

    unit: Name
    start: WrittenHex
    to: WrittenHex | None = None


class Outcome(Model):
    """What the referee or the dice decided. A replay reads this, and never decides again."""

    dice: int | None = Field(default=None, ge=1, le=12, description="Where the battle rolled its own.")
    roll: Literal["critical", "motive"] | None = None
    hit: CriticalHit | None = None
    path: tuple[WrittenPlace, ...] = ()
    mode: Pace = "ground"
    facing: Facing | None = None
    withdrawn: bool = False
    damage: int = Field(default=0, ge=0, description="From the terrain, or an attack that is not plain.")
    heat: int = Field(default=0, ge=0, description="From the terrain crossed, as is `fatal`.")
    fatal: bool = False
    overruled: tuple[Text, ...] = Field(default=(), description="Why the move was illegal.")
    retreats: tuple[Retreat, ...] = ()
