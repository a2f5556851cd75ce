"""Says what a screen of an Alpha Strike battle can look at."""

from typing import Literal

from pydantic import Field

from rearguard.alphastrike import Scenario
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.alphastrike.ruling import Pace
from rearguard.app.alphastrike.attack_choices import ATTACK_KEYS, AttackChoices
from rearguard.app.screen import BattleScreen
from rearguard.app.view_state import ViewState


class CardViewState(AttackChoices, ViewState):
    passing = (*ATTACK_KEYS, "dialog", "to", "area", "facing", "card", "matches", "joins", "lance", "skill")

    q: str | None = Field(default=None, description="What is being searched for among the battle's units.")
    card: str | None = Field(default=None, description="What is being searched for in the card file.")
    joins: str | None = Field(default=None, description="The side that new units join.")
    campaign: int | None = Field(default=None, ge=0)
    lance: str | None = Field(default=None, description="The lance that new units join.")
    skill: int | None = Field(default=None, ge=0, le=12, description="The Skill of new units.")
    matches: int | None = Field(default=None, ge=1, le=100_000, description="How many cards a search lists.")
    show: Literal["rows", "cards"] | None = None
    profile: Literal["aces", "hot-spots"] = "aces"

    shape: Literal["select", "rect", "circle", "polygon", "erase"] | None = None
    area: int | None = Field(default=None, ge=0)
    pace: Pace | None = None
    facing: int | None = Field(default=None, ge=0, lt=360, description="How the next move is to end.")
    pursuers: str | None = Field(default=None, description="A unit and those that chase it, a line each.")
    to: str | None = Field(default=None, description="The end of a move that is being tried.")


CardScreen = BattleScreen[Scenario, CardSheet, CardViewState]
