"""A profile prices repairs and salvages wrecks. The figures are second-hand, from campaign tools."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from pydantic import Field

from rearguard.alphastrike.card import Card, UnitType
from rearguard.alphastrike.scenario import Unit
from rearguard.model import Model, Name, choose, keyed_by, keyword

Grade = Literal["armor", "structure", "crippled", "destroyed"]
Measure = Literal["size", "tons", "unit"]
Points = Annotated[float, Field(ge=0, le=1e9)]

_BY_TYPE = keyed_by(choose("a unit type", get_args(UnitType)))


def grade_of(unit: Unit, destroyed: bool, crippled: bool) -> Grade | None:
    """Gives the worst grade of damage that a unit's lasting hits reach, or None if it has none."""
    if destroyed:
        return "destroyed"
    if crippled:
        return "crippled"
    if unit.condition.structure < unit.structure or any(isinstance(hit, str) for hit in unit.hits):
        return "structure"
    return "armor" if unit.hits else None


class Costs(Model):
    """These are in support points. A unit pays for the worst grade that it has reached, and no other."""

    armor: Points
    structure: Points = Field(description="Structure damage, or any critical or motive hit.")
    crippled: Points
    destroyed: Points = Field(description="For a wreck that was salvaged.")


class Profile(Model):
    """A campaign prices its repairs and salvages its wrecks by one of these."""

    name: Name
    per: Annotated[Measure, keyword("a measure", Measure)] = Field(
        description="What a cost is multiplied by."
    )
    costs: Costs
    factors: Annotated[dict[UnitType, Points], _BY_TYPE] = Field(default={}, description="By unit type.")
    other_factor: Points = Field(default=1, description="For the types that `factors` does not list.")
    salvage_on: Annotated[dict[UnitType, Annotated[int, Field(ge=2, le=13)]], _BY_TYPE] = Field(
        default={},
        description="The 2D6 that saves a wreck. A type not listed is saved if its side holds the field.",
    )

    def price(self, card: Card, grade: Grade | None) -> float | None:
        """Returns a repair's price, or None where the card lacks the Size or the tons that it goes by."""
        if grade is None:
            return 0
        measure = 1 if self.per == "unit" else getattr(card, self.per)
        if measure is None:
            return None
        cost: float = getattr(self.costs, grade) * measure * self.factors.get(card.type, self.other_factor)
        return round(cost, 2)

    def salvages(self, card: Card, dice: int, holds_field: bool) -> bool:
        """Says whether a wreck is saved. `dice` is the 2D6, which counts only for a type that rolls."""
        return dice >= self.salvage_on[card.type] if card.type in self.salvage_on else holds_field


ACES = Profile.model_construct(
    name="aces",
    per="size",
    costs=Costs.model_construct(armor=20.0, structure=40.0, crippled=60.0, destroyed=100.0),
    factors={"BM": 1.0},
    other_factor=0.5,
    salvage_on={"BM": 4, "IM": 4, "CV": 6, "SV": 6, "BA": 8, "CI": 10},
)
HOT_SPOTS = Profile.model_construct(
    name="hot-spots",
    per="tons",
    costs=Costs.model_construct(armor=0.5, structure=2.0, crippled=3.0, destroyed=5.0),
)
PROFILES: Mapping[str, Profile] = {profile.name: profile for profile in (ACES, HOT_SPOTS)}
