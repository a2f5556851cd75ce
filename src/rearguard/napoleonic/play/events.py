"""What players can do only in Napoleonic and Civil War Battles, and what the rules decide about it."""

from typing import Literal

from pydantic import Field

from rearguard.battle.events import FromAPlace, Names
from rearguard.game.play import Event, Outcome
from rearguard.geometry.hexes import WrittenHex
from rearguard.model import Model, Name, Text


class LoseMelee(FromAPlace):
    """These units retreat in order, or are captured."""

    kind: Literal["lose-melee"] = "lose-melee"
    units: Names = Field(default=(), description="Left out: those in the scenario's `retreat`.")
    to: WrittenHex | None = Field(default=None, description="For one unit: another open hex than the first.")
    expect: dict[Name, WrittenHex | None] | None = Field(
        default=None,
        description="The ruling that you saw: each loser's hex, or null if captured. No other is made.",
    )


class SetRetreat(Event):
    """Says who lost the melee. Nothing moves until `lose-melee`."""

    kind: Literal["set-retreat"] = "set-retreat"
    units: Names = ()
    lost: bool | None = Field(
        default=None,
        description="On adds `units` to the losers, and off removes them. Left out: just these.",
    )


class Retreat(Model):
    """`to` is left out for a unit that was captured."""

    unit: Name
    start: WrittenHex
    to: WrittenHex | None = None


class CounterOutcome(Outcome):
    path: tuple[WrittenHex, ...] = ()
    facing: str | None = None
    overruled: tuple[Text, ...] = Field(default=(), description="Why the move was illegal.")
    retreats: tuple[Retreat, ...] = ()
