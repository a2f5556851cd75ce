"""A campaign is a list of steps. Each keeps its outcome, so a later change of rules rewrites none."""

import hashlib
import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Literal

from pydantic import Field

from rearguard import limits
from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.play.fates import Fate, Victory, find_side, side_of
from rearguard.alphastrike.play.repairs import ACES, Grade, Profile
from rearguard.campaign.score import Total, with_battle
from rearguard.errors import InputError, printable, quoted, suggestion
from rearguard.model import Model, Name, Text, trusted
from rearguard.reasons import listed

_MOST_POINTS = 1_000_000_000


def require_points(points: float) -> None:
    if not 0 <= points <= _MOST_POINTS:
        raise InputError(f"Support points run from 0 to {_MOST_POINTS:,}, not {points:g}.")


class Veteran(Model):
    """This is a unit as one step left it."""

    number: int = Field(ge=1, le=1_000_000_000, description="Units are numbered as they join.")
    id: Name = Field(description="The campaign made it. `unit` has an id only if the players gave it one.")
    unit: Unit
    fate: Fate
    armor: int
    structure: int
    grade: Grade | None = None
    repair_cost: float | None = Field(default=None, ge=0, description="Left out: lost, or with no price.")
    salvaged: bool = False
    salvage_roll: int | None = Field(default=None, ge=2, le=12)
    battles: int = 1
    last_battle: int = Field(description="The number of the last battle that it fought in.")
    merged: tuple[int, ...] = Field(default=(), description="The numbers of the entries merged into it.")
    merged_ids: tuple[Name, ...] = ()
    text: Text

    @property
    def side(self) -> str:
        return side_of(self.unit)

    @property
    def scenario_id(self) -> str:
        """This is the `id` that a scenario gives it."""
        return self.unit.id or self.id

    @property
    def ids(self) -> tuple[str, ...]:
        """A scenario may know it by any of these."""
        return tuple(dict.fromkeys([*self.merged_ids, self.id, self.scenario_id]))

    @property
    def full_name(self) -> str:
        """It is called this in a battle where another side has a unit of its name."""
        return f"{self.unit.name} ({self.side})"[: limits.NAME_LENGTH]

    @property
    def lost(self) -> bool:
        """Says whether it is gone for good, and is only remembered."""
        return self.fate == "abandoned" or (self.fate == "destroyed" and not self.salvaged)

    @property
    def can_fight(self) -> bool:
        return self.fate not in ("abandoned", "destroyed")

    @property
    def needs_repair(self) -> bool:
        return not self.lost and self.fate != "ready"


class Ledger(Model):
    """This holds the campaign's prices, purses and sides. A side with no purse repairs without limit."""

    profile: Profile
    opening_purse: float | None = Field(
        default=None, ge=0, le=_MOST_POINTS, description="What a new side starts with."
    )
    purses: dict[Name, float] = Field(default={})
    side_ids: dict[Name, Name] = Field(default={}, description="Each side's id, by its name.")


class Report(Model):
    """This is what the campaign keeps of one battle."""

    number: int = Field(ge=1)
    title: Name | None = None
    victory: Victory
    setting: Scenario = Field(description="Its options and sides, which the next battle starts from.")
    marks: tuple[str, ...] = Field(description="Its final position's digest, and a running battle's id.")
    revision: int | None = Field(default=None, description="How far a running battle had come.")

    @property
    def name(self) -> str:
        plain = f"Battle {self.number}"
        return plain if re.fullmatch(r"Battle \d+", self.title or plain) else f"{plain}: {self.title}"


class Step(Model):
    """`ledger` is as the step left it, and `veterans` are the units that it touched."""

    number: int = Field(ge=1)
    kind: Literal["battle", "repair", "funds", "removal", "merge"]
    text: Text
    notes: tuple[Text, ...] = ()
    ledger: Ledger
    report: Report | None = None
    veterans: tuple[Veteran, ...] = ()
    renamed_sides: dict[Name, Name] = Field(default={}, description="The new name for each old one.")
    removed: tuple[int, ...] = Field(default=(), description="The numbers of the units that it struck off.")

    @property
    def sentence(self) -> str:
        """This is its text with a full stop, which a battle's name lacks."""
        return f"{self.text}." if self.report else self.text

    def written(self) -> dict[str, Any]:
        data = super().written()
        if self.report:
            data["report"]["setting"] = self.report.setting.written()
        return data


@dataclass(frozen=True)
class Campaign:
    """This is where the steps so far have led. `Campaign()` has had none."""

    steps: int = 0
    ledger: Ledger = field(default_factory=lambda: Ledger(profile=ACES))
    reports: tuple[Report, ...] = ()
    veterans: Mapping[int, Veteran] = field(default_factory=dict)
    """They are keyed by number, in the order in which they joined."""
    id: str = "campaign"
    """A store gives it a random one, with which every id that the campaign makes begins."""
    name: str | None = None
    last_number: int = 0
    """No unit has had a higher number, not even one that was removed."""
    former_sides: Mapping[str, str] = field(default_factory=dict)
    """This gives the present name of a side for each name that it had before."""
    score: Mapping[str, Total] = field(default_factory=dict)
    """This is each side's running score, by its present name."""
    struck_off: Mapping[int, Veteran] = field(default_factory=dict)
    """These entries were removed or merged into others, and are as they stood then."""

    def after(self, *steps: Step) -> "Campaign":
        if not steps:
            return self
        veterans, reports, last_number = dict(self.veterans), list(self.reports), self.last_number
        former, score, struck_off = dict(self.former_sides), self.score, dict(self.struck_off)
        for step in steps:
            if renamed := step.renamed_sides:
                veterans = {number: _on_renamed_side(one, renamed) for number, one in veterans.items()}
                former = {old: renamed.get(side, side) for old, side in former.items()} | renamed
                score = {renamed.get(side, side): total for side, total in score.items()}
            for veteran in step.veterans:
                veterans[veteran.number] = veteran
                last_number = max(last_number, veteran.number)
            for number in veterans.keys() & step.removed:
                struck_off[number] = veterans.pop(number)
            if step.report:
                reports.append(step.report)
                score = with_battle(score, step.report.victory)
        return replace(
            self,
            steps=steps[-1].number,
            ledger=steps[-1].ledger,
            reports=tuple(reports),
            veterans=dict(sorted(veterans.items())),
            last_number=last_number,
            former_sides=former,
            score=score,
            struck_off=struck_off,
        )

    def new_id(self, taken: Container[str], *names: str) -> str:
        """Makes an id from `names`, so that a battle which is undone and recorded again keeps its ids."""
        digests = (hashlib.sha256(ascii((names, attempt)).encode()).hexdigest() for attempt in count())
        return next(id for digest in digests if (id := f"{self.id}-{digest[:6]}") not in taken)

    def made(self, id: str | None) -> bool:
        """Says whether this id is one that the campaign made."""
        return id is not None and id.startswith(f"{self.id}-")

    @cached_property
    def by_id(self) -> Mapping[str, Veteran]:
        """Where the players have given one id to a lost unit and its replacement, this has the later."""
        return {id: veteran for veteran in self.veterans.values() for id in veteran.ids}

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(veteran.side for veteran in self.veterans.values()))

    def of_side(self, side: str | None) -> list[Veteran]:
        """Returns the units of one side, or with None those of every side."""
        found = side and find_side(side, self.sides)
        return [veteran for veteran in self.veterans.values() if not found or veteran.side == found]

    def namesakes(self, name: str, side: str | None = None) -> Sequence[Veteran]:
        """Returns the units of this name, oldest first. An id or a number picks out just one.

        Letter case matters only where it tells two units apart.
        """
        name = printable(unicodedata.normalize("NFC", " ".join(name.split())))
        if self.made(name) and name in self.by_id:
            return [self.by_id[name]]
        among = self.of_side(side)
        if alike := [veteran for veteran in among if veteran.unit.name.casefold() == name.casefold()]:
            return [veteran for veteran in alike if veteran.unit.name == name] or alike
        if picked := [veteran for veteran in among if name in (str(veteran.number), *veteran.ids)]:
            return picked
        if self.made(name):
            raise InputError("That unit is no longer in this campaign.")
        hint = suggestion(name, (veteran.unit.name for veteran in among))
        raise InputError(f"There is no unit called {quoted(name)} in this campaign.{hint}")

    def veteran(self, name: str, side: str | None = None) -> Veteran:
        """Returns the unit that bears this name now."""
        alike = self.namesakes(name, side)
        return only_one(name, [veteran for veteran in alike if not veteran.lost] or alike[-1:])


def only_one(name: str, alike: Sequence[Veteran]) -> Veteran:
    """Returns the one unit that `name` can mean, or says how to choose between several."""
    if len(alike) == 1:
        return alike[0]
    choices = listed((f"unit {one.number} ({one.side}, {one.fate})" for one in alike), "or")
    one_a_side = len({veteran.side for veteran in alike}) == len(alike)
    cure = "Name the side too, or give its number." if one_a_side else "Give its number in place of its name."
    raise InputError(f"{quoted(name)} could be {choices}. {cure}")


def _on_renamed_side(veteran: Veteran, renamed: Mapping[str, str]) -> Veteran:
    if veteran.side not in renamed:
        return veteran
    return trusted(veteran, unit=trusted(veteran.unit, side=renamed[veteran.side]))
