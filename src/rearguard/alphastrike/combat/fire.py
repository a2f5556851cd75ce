"""One attack: the number that it needs, and the damage that it may do (CE p.42-44)."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rearguard.alphastrike.card import MINIMAL, Card, damage_label
from rearguard.alphastrike.combat.rolls import points_of_attack
from rearguard.alphastrike.hits import Condition, heated_tmm, out_of_action
from rearguard.errors import InputError, quoted
from rearguard.reasons import OUR_READING, counted

BOOK = "CE p.42-44"
TWO_DICE = {total: 6 - abs(total - 7) for total in range(2, 13)}
"""The ways, out of 36, to throw each total."""

Moved = Literal["stood", "minimum", "ground", "jump"]
"""How a unit moved this turn; `minimum` is no farther than the minimum move."""

_SHOT = re.compile(r"(0\*|\d{1,4})@(-?\d{1,2})\+?(:?r(?:ear)?)?")


class Band(NamedTuple):
    name: str
    inches: int
    modifier: int


BANDS = (Band("Short", 6, 0), Band("Medium", 24, 2), Band("Long", 42, 4))


class Modifier(NamedTuple):
    """One line of the sum that gives the number to hit."""

    value: int
    text: str
    source: str = BOOK


class Blow(NamedTuple):
    """One way that a shot can land. No points is a miss."""

    points: int
    natural_twelve: bool
    chance: float


MISS = Blow(0, False, 1)
Volley = tuple[tuple[Blow, ...], ...]
"""Shots in order, each as the ways that it can land."""


@dataclass(frozen=True, slots=True)
class Shot:
    """An attack for `damage` (0.5 is `0*`) that hits when 2D6 shows `needs` or more."""

    damage: float
    needs: int
    rear: bool = False
    attacker: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    """What `needs` is the sum of, where it was worked out."""

    def __post_init__(self) -> None:
        if self.damage != MINIMAL and (self.damage < 0 or self.damage % 1):
            raise InputError(f"A shot does a whole number of points or 0*, not {quoted(self.damage)}.")

    @classmethod
    def read(cls, text: str) -> "Shot":
        """`3@7`, `0*@9`, or `3@7r` from the rear."""
        found = _SHOT.fullmatch("".join(text.split()).lower())
        if not found:
            raise InputError(
                f"{quoted(text)} is not a shot. Write the damage and the number to hit, as in 3@7, "
                "0*@9, or 3@7r from the rear."
            )
        return cls(MINIMAL if found[1] == "0*" else int(found[1]), int(found[2]), bool(found[3]))

    @property
    def chance(self) -> float:
        """That it hits."""
        return sum(ways for total, ways in TWO_DICE.items() if total >= self.needs) / 36

    def blows(self, target: Card) -> tuple[Blow, ...]:
        """Every way that it can land on `target`. Their chances sum to 1."""
        if not (self.damage and (hits := self.chance)):
            return (MISS,)
        faces = range(1, 7) if self.damage == MINIMAL else [None]
        points = Counter(points_of_attack(target, self.damage, self.rear, die) for die in faces)
        landed = [
            Blow(done, twelve, chance * ways / len(faces))
            for twelve, chance in ((False, hits - 1 / 36), (True, 1 / 36))
            for done, ways in points.items()
        ]
        return tuple(blow for blow in (Blow(0, False, 1 - hits), *landed) if blow.chance)

    def __str__(self) -> str:
        rear = ", from the rear" if self.rear else ""
        return f"{damage_label(self.damage)} damage on {self.needs}+{rear}"


def band_at(inches: float) -> int | None:
    """An index into `BANDS` and a card's damage values; None beyond Long range."""
    # Rounded so that a range of exactly 6 inches is Short, however the floats fall.
    inches = round(inches, 6)
    return next((index for index, band in enumerate(BANDS) if inches <= band.inches), None)


def heat_from_firing(card: Card, now: Condition) -> int:
    return now.engine_hits if card.family == "mech" else 0


def attacker_modifiers(card: Card, now: Condition, heat: int, moved: Moved) -> list[Modifier]:
    """Its Skill, and what its own state adds."""
    minds_moving = card.family != "infantry"
    lines = [
        Modifier(-(minds_moving and moved == "stood"), "the attacker stood still"),
        Modifier(2 * (minds_moving and moved == "jump"), "the attacker jumped"),
        Modifier(heat, "the attacker's heat"),
        Modifier(2 * now.fire_control_hits, counted(now.fire_control_hits, "fire-control hit")),
    ]
    return [Modifier(card.skill, "Skill"), *(line for line in lines if line.value)]


def target_modifiers(
    card: Card, now: Condition, heat: int, moved: Moved, in_woods: bool, band: int
) -> list[Modifier]:
    """What the target adds to an attack from range `band`."""
    flying = card.family == "vehicle" and card.letter in ("v", "g") and now.move > 0
    stealth = (max(band, 1) if card.type == "BA" else band) * card.has("STL")
    lines = [
        Modifier(int(in_woods and not flying), "the target is in woods"),
        Modifier(int(card.type == "BA"), "the target is battle armor"),
        Modifier(int(card.type == "PM"), "the target is a ProtoMech"),
        Modifier(int(flying), "the target is a flying VTOL or WiGE"),
        Modifier(stealth, f"STL at {BANDS[band].name} range"),
    ]
    return [*_movement(card, now, heat, moved), *(line for line in lines if line.value)]


def _movement(card: Card, now: Condition, heat: int, moved: Moved) -> list[Modifier]:
    if not now.mobile:
        return [Modifier(-4, "the target is immobile")]
    if cause := out_of_action(now, heat):
        return [Modifier(-4, f"the target is immobile: {cause}", OUR_READING)]
    if moved in ("stood", "minimum"):
        return [Modifier(0, "the target moved no more than the minimum")]
    tmm = Modifier(heated_tmm(now, heat), "the target moved: its TMM")
    jump = [
        Modifier(1, "the target jumped"),
        Modifier(card.rating("JMPS"), "JMPS"),
        Modifier(-card.rating("JMPW"), "JMPW"),
    ]
    return [tmm, *(line for line in jump if line.value and moved == "jump")]
