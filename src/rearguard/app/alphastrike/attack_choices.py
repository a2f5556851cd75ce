"""Holds what a player has tapped about an attack. It is part of the view state."""

from typing import Literal

from pydantic import BaseModel, Field

from rearguard.alphastrike.combat.fire import BandName, Moved
from rearguard.alphastrike.combat.sight import CoverName


class AttackChoices(BaseModel):
    """Whatever is None has not been tapped, and is worked out from the battle."""

    attacker: str | None = None
    target: str | None = None
    reach: BandName | Literal["physical"] | None = None
    moved: Moved | None = None
    target_moved: Moved | None = None
    sight: CoverName | None = None
    rear: bool | None = None
    overheat: int | None = Field(default=None, ge=0, le=20)
    die: int | None = Field(default=None, ge=1, le=6)


ATTACK_KEYS = tuple(AttackChoices.model_fields)
