"""Defines one unit's attack on another as an event, and what is kept of how it went."""

from typing import Annotated, Literal

from pydantic import Field

from rearguard.alphastrike.combat.fire import BandName, Moved
from rearguard.alphastrike.combat.sight import CoverName
from rearguard.game.play import UnitEvent
from rearguard.model import Model, Name, keyword

WrittenMove = Annotated[Moved, keyword("a way to move", Moved)]


class Attack(UnitEvent):
    """`unit` attacks `target`. Damage and heat are marked together. What is left out is worked out."""

    kind: Literal["attack"] = "attack"
    target: Name
    dice: int | None = Field(default=None, ge=2, le=12, description="2D6. Left out: the battle rolls them.")
    die: int | None = Field(default=None, ge=1, le=6, description="For 0*. Left out: the battle rolls it.")
    range: Annotated[float, Field(ge=0, le=10_000)] | BandName | None = Field(
        default=None, description="In inches, or its band. Units with no place need it."
    )
    sight: Annotated[CoverName, keyword("a line of sight", CoverName)] | None = None
    rear: bool | None = None
    moved: WrittenMove | None = Field(default=None, description="How the attacker has moved this turn.")
    target_moved: WrittenMove | None = None
    overheat: int = Field(default=0, ge=0, le=20)
    physical: bool = False
    turn: int | None = Field(
        default=None, description="The turn that the sender saw. In another it is stale."
    )
    needs: int | None = Field(
        default=None, description="The number that the sender saw. If it has changed, the attack is stale."
    )


class AttackResult(Model):
    """Holds what the rules and the dice made of an attack, beside the points of damage."""

    needs: int
    moved: WrittenMove
    target_moved: WrittenMove
    die: int | None = Field(default=None, ge=1, le=6, description="For a hit with 0*.")
    rear: bool = False
    heat: int = Field(default=0, ge=0, description="What HT adds to the target if it hits.")
    in_water: bool = Field(default=False, description="The attacker stands in water, which cools it.")
