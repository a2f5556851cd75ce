"""Defines what players can do only in Alpha Strike, and what the rules decide about it."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rearguard.alphastrike import hits
from rearguard.alphastrike.play.attack import AttackResult
from rearguard.alphastrike.ruling import Pace
from rearguard.errors import Problem, quoted
from rearguard.game.play import Event, Outcome, UnitEvent
from rearguard.geometry.places import WrittenPlace
from rearguard.model import Name, Text, keyword

_MOST_POINTS = 10_000

CriticalHit = Annotated[hits.Critical, keyword("a critical or motive hit", hits.Critical)]


def _read_points(value: object) -> int | str:
    if (text := str(value).strip()) == "0*":
        return text
    if not (text.isdecimal() and len(text) < 9 and 0 < int(text) <= _MOST_POINTS):
        raise ValueError(f"Damage is 0* or a whole number from 1 to {_MOST_POINTS:,}, not {quoted(value)}.")
    return int(text)


class Damage(UnitEvent):
    """One attack has hit. It is marked at once, and takes effect in the End Phase."""

    kind: Literal["damage"] = "damage"
    points: Annotated[int | Literal["0*"], BeforeValidator(_read_points)] = Field(
        description="The attack's damage value, without the 1 for the rear."
    )
    rear: bool = False
    natural_twelve: bool = False
    die: int | None = Field(default=None, ge=1, le=6, description="For 0*. Left out: the battle rolls it.")

    @property
    def plain(self) -> bool:
        """Says whether it does just its `points`."""
        return self.points != "0*" and not self.rear

    def faults(self) -> Iterator[Problem]:
        if self.die and self.points != "0*":
            yield Problem("Only an attack of 0* needs a die.", ("die",))


class Roll(UnitEvent):
    """Makes the unit's next roll that is due. Without `dice` the battle rolls its own."""

    kind: Literal["roll"] = "roll"
    dice: int | None = Field(default=None, ge=2, le=12, description="The total of 2D6, before modifiers.")


class Critical(UnitEvent):
    """Marks a result that the players looked up themselves. It settles a roll of its kind, if one is due."""

    kind: Literal["critical"] = "critical"
    hit: CriticalHit | None = Field(default=None, description="Left out: the next roll due had no effect.")


class Heat(UnitEvent):
    """Sets the level of heat that the unit will have after the End Phase."""

    kind: Literal["heat"] = "heat"
    level: int = Field(ge=0, le=hits.SHUTDOWN)


class HoldFire(UnitEvent):
    """It makes no attack this turn, which clears all heat but what enemies and terrain have just given it."""

    kind: Literal["hold-fire"] = "hold-fire"


class Measure(UnitEvent):
    """Says how far a unit with no place is from home. Each planned move counts it down."""

    kind: Literal["measure"] = "measure"
    to_edge: float | str = Field(description="The inches of Move between its base and its home edge.")


class OrderHome(UnitEvent):
    """The unit withdraws although it is not crippled, which is a house rule."""

    kind: Literal["order-home"] = "order-home"
    ordered: bool = Field(default=True, description="Off cancels the order.")


class BailOut(UnitEvent):
    """The crew leaves a crippled unit."""

    kind: Literal["bail-out"] = "bail-out"


class Leave(UnitEvent):
    """The players say that it has left the field: for a battle with no map, or an aerospace unit."""

    kind: Literal["leave"] = "leave"


class RemoveSide(Event):
    """Removes a side that has no units."""

    kind: Literal["remove-side"] = "remove-side"
    side: Name


class CardOutcome(Outcome):
    dice: int | None = Field(default=None, ge=1, le=12, description="Where the battle rolled its own.")
    roll: Literal["critical", "motive"] | None = None
    hit: CriticalHit | None = None
    path: tuple[WrittenPlace, ...] = ()
    inches: float | None = Field(default=None, ge=0, description="The length of a move that has no path.")
    mode: Pace = "ground"
    facing: float | None = None
    under_bridge: bool | None = None
    withdrawn: bool = False
    damage: int = Field(default=0, ge=0, description="From the terrain, or an attack that is not plain.")
    heat: int = Field(default=0, ge=0, description="From the terrain crossed, as is `fatal`.")
    fatal: bool = False
    toll: Text | None = Field(default=None, description="For a fatal move, what destroyed the unit.")
    attack: AttackResult | None = None
    overruled: tuple[Text, ...] = Field(default=(), description="Why the move was illegal.")
