"""A campaign is a list of steps. Each keeps its outcome, so a later change of rules rewrites none."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from rearguard import limits
from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.play.fates import Fate, Victory, find_side, side_of
from rearguard.alphastrike.play.repairs import ACES, Grade, Profile
from rearguard.errors import InputError, printable, quoted, suggestion
from rearguard.model import Model, Name, Text
from rearguard.reasons import listed

_MOST_POINTS = 1_000_000_000
# Ways in which two units of one name, letter case aside, are the same unit. The surest comes first.
_LIKENESSES: tuple[Callable[[Unit, Unit], bool], ...] = (
    lambda one, other: (one.name, one.side) == (other.name, other.side),
    lambda one, other: side_of(one).casefold() == side_of(other).casefold(),
    lambda one, other: not (one.side and other.side),
)


def require_points(points: float) -> None:
    if not 0 <= points <= _MOST_POINTS:
        raise InputError(f"Support points run from 0 to {_MOST_POINTS:,}, not {points:g}.")


class Veteran(Model):
    """A unit as one step left it. `number` follows it through the campaign, for a name can be used again."""

    number: int = Field(ge=1, le=1_000_000_000)
    unit: Unit
    fate: Fate
    armor: int
    structure: int
    grade: Grade | None = None
    repair_cost: float | None = Field(default=None, ge=0, description="Left out: lost, or with no price.")
    salvaged: bool = False
    battles: int = 1
    text: Text

    @property
    def side(self) -> str:
        return side_of(self.unit)

    @property
    def full_name(self) -> str:
        """What it is called in a battle where another side has a unit of its name."""
        return f"{self.unit.name} ({self.side})"[: limits.NAME_LENGTH]

    @property
    def lost(self) -> bool:
        """It is gone for good, and is only remembered."""
        return self.fate == "abandoned" or (self.fate == "destroyed" and not self.salvaged)

    @property
    def can_fight(self) -> bool:
        return self.fate not in ("abandoned", "destroyed")

    @property
    def needs_repair(self) -> bool:
        return not self.lost and self.fate != "ready"


class Ledger(Model):
    """The campaign's prices and purses. A side with no purse repairs without limit."""

    profile: Profile
    opening_purse: float | None = Field(
        default=None, ge=0, le=_MOST_POINTS, description="What a new side starts with."
    )
    purses: dict[Name, float] = Field(default={})


class Report(Model):
    """One battle of the campaign."""

    number: int = Field(ge=1)
    title: Name | None = None
    victory: Victory
    setting: Scenario = Field(description="Its options and sides, which the next battle starts from.")
    marks: tuple[str, ...] = Field(description="By these the same battle is known again.")

    @property
    def name(self) -> str:
        plain = f"Battle {self.number}"
        return plain if self.title in (None, plain) else f"{plain}: {self.title}"


class Step(Model):
    """`ledger` is as the step left it, and `veterans` are the units that it touched."""

    number: int = Field(ge=1)
    kind: Literal["battle", "repair", "funds"]
    text: Text
    notes: tuple[Text, ...] = ()
    ledger: Ledger
    report: Report | None = None
    veterans: tuple[Veteran, ...] = ()

    def written(self) -> dict[str, Any]:
        data = super().written()
        if self.report:
            data["report"]["setting"] = self.report.setting.written()
        return data


@dataclass(frozen=True)
class Campaign:
    """Where the steps so far have led. `Campaign()` has had none."""

    steps: int = 0
    ledger: Ledger = field(default_factory=lambda: Ledger(profile=ACES))
    reports: tuple[Report, ...] = ()
    veterans: Mapping[int, Veteran] = field(default_factory=dict)
    """By number, in the order in which they joined."""

    def after(self, step: Step) -> "Campaign":
        reports = (*self.reports, step.report) if step.report else self.reports
        veterans = {**self.veterans, **{veteran.number: veteran for veteran in step.veterans}}
        return Campaign(step.number, step.ledger, reports, veterans)

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(veteran.side for veteran in self.veterans.values()))

    def of_side(self, side: str | None) -> list[Veteran]:
        """With no side, everyone."""
        found = side and find_side(side, self.sides)
        return [veteran for veteran in self.veterans.values() if not found or veteran.side == found]

    def recognise(self, units: Sequence[Unit]) -> list[Veteran | None]:
        """For each unit, the latest of its name and side. Where either has no side, the name is enough."""
        by_name: dict[str, list[Veteran]] = {}
        for veteran in reversed([*self.veterans.values()]):
            for name in (veteran.unit.name, veteran.full_name):
                by_name.setdefault(name.casefold(), []).append(veteran)
        known: list[Veteran | None] = [None] * len(units)
        taken = set[int]()
        for fits in _LIKENESSES:
            for index, unit in enumerate(units):
                for one in by_name.get(unit.name.casefold(), ()):
                    if not known[index] and one.number not in taken and fits(unit, one.unit):
                        known[index] = one
                        taken.add(one.number)
        return known

    def namesakes(self, name: str, side: str | None = None) -> Sequence[Veteran]:
        """The units that have borne this name, oldest first. Letter case matters only to tell two apart."""
        name, among = printable(unicodedata.normalize("NFC", " ".join(name.split()))), self.of_side(side)
        alike = [veteran for veteran in among if veteran.unit.name.casefold() == name.casefold()]
        if not alike:
            hint = suggestion(name, (veteran.unit.name for veteran in among))
            raise InputError(f"There is no unit called {quoted(name)} in this campaign.{hint}")
        return [veteran for veteran in alike if veteran.unit.name == name] or alike

    def veteran(self, name: str, side: str | None = None) -> Veteran:
        """The one that bears this name now."""
        alike = self.namesakes(name, side)
        if len(serving := [veteran for veteran in alike if not veteran.lost]) > 1:
            both = listed(f"{veteran.unit.name} of {veteran.side}" for veteran in serving)
            raise InputError(f"{quoted(name)} could be either of {both}. Name the side too.")
        return (serving or alike)[-1]
