"""These are the events that only this game has, and what the rules decide about them."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rearguard import limits
from rearguard.battle.events import FromAPlace, Names
from rearguard.game.play import Event, Outcome
from rearguard.geometry.hexes import Hex, WrittenHex, read_hex
from rearguard.model import ONE_OR_MANY, Model, Name, Text, up_to
from rearguard.napoleonic.costs import MOST_POINTS
from rearguard.napoleonic.scenario import Loser
from rearguard.napoleonic.unit import WrittenFacing

Losers = Annotated[tuple[Loser, ...], ONE_OR_MANY]
_Pair = Annotated[Hex, BeforeValidator(read_hex)]  # It is written as [5, 7], and not as 0507.


class LoseMelee(FromAPlace):
    """These units retreat in order, or are captured."""

    kind: Literal["lose-melee"] = "lose-melee"
    units: Losers = Field(default=(), description="Units or hexes. Left out: the scenario's `retreat`.")
    attackers: Names = Field(default=(), description="These won it, and move and attack no more this turn.")
    to: WrittenHex | None = Field(default=None, description="For one unit: another open hex than the first.")
    expect: dict[Name, WrittenHex | None] | None = Field(
        default=None,
        description="The ruling that you saw: each loser's hex, or null if captured. No other is made.",
    )


class HoldMelee(Event):
    """The defenders hold their hex. The attackers move and attack no more this turn."""

    kind: Literal["hold-melee"] = "hold-melee"
    attackers: Names = Field(min_length=1)


class Order(Model):
    """This says where one unit is to end its move. It takes the cheapest path."""

    unit: Name
    start: WrittenHex | None = Field(
        default=None, description="Where you saw it. If it has left, nothing is done."
    )
    to: WrittenHex
    facing: WrittenFacing | None = Field(default=None, description="Left out: whichever is cheapest.")


class MakeMoves(Event):
    """Moves units by the movement rules, and spends their points. If one move is illegal, none is made."""

    kind: Literal["make-moves"] = "make-moves"
    moves: Annotated[tuple[Order, ...], up_to(limits.UNITS)]


class SetRetreat(Event):
    """Says who lost the melee. Nothing moves until `lose-melee`."""

    kind: Literal["set-retreat"] = "set-retreat"
    units: Losers = ()
    lost: bool | None = Field(
        default=None,
        description="On adds `units` to the losers, and off removes them. Left out: just these.",
    )


class Retreat(Model):
    """`to` is left out for a unit that was captured."""

    unit: Name
    start: WrittenHex
    to: WrittenHex | None = None


class Made(Model):
    """This is a move that was made by the movement rules."""

    unit: Name
    start: WrittenHex
    to: WrittenHex
    facing: WrittenFacing | None = None
    points_left: int = Field(ge=0, le=MOST_POINTS)


class CounterOutcome(Outcome):
    path: tuple[_Pair, ...] = ()
    facing: str | None = None
    overruled: tuple[Text, ...] = Field(default=(), description="Why the move was illegal.")
    retreats: tuple[Retreat, ...] = ()
    moves: tuple[Made, ...] = ()
    renamed: dict[Name, Name] = Field(default={}, description="The new name of each counter that got one.")
