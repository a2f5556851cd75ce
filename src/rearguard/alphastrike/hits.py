"""What each hit does to a unit (CE p.48-53). A unit's condition is its card plus its hits, in order."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple, get_args

from rearguard.alphastrike.card import MINIMAL, Card, Family, Rate, damage_label, damage_values, rates
from rearguard.errors import quoted
from rearguard.model import choose

Critical = Literal[
    "weapon",
    "mp",
    "engine",
    "fire-control",
    "ammo",
    "crew-stunned",
    "crew-killed",
    "destroyed",
    "motive-minor",
    "motive-major",
    "motive-immobile",
    "drowned",
]
Hit = int | Critical
SHUTDOWN = 4
_SWIMMERS_WALK = 2

# fmt: off
CRITICAL_TABLE: dict[Family, tuple[Critical | None, ...]] = {
    # The results of 2D6, from 2 to 12.
    "mech": ("ammo", "engine", "fire-control", None, "weapon", "mp", "weapon", None, "fire-control",
             "engine", "destroyed"),
    "protomech": ("weapon", "weapon", "fire-control", "mp", None, "mp", None, "mp", "destroyed", "weapon",
                  "weapon"),
    "vehicle": ("ammo", "crew-stunned", "fire-control", "fire-control", None, None, None, "weapon", "weapon",
                "crew-killed", "engine"),
    "fighter": ("destroyed", "fire-control", "engine", "weapon", None, None, None, "weapon", "engine",
                "fire-control", "crew-killed"),
}
# fmt: on
MOTIVE_HITS: tuple[Critical, ...] = ("motive-minor", "motive-major", "motive-immobile")

_read_critical = choose("a hit", get_args(Critical), {"weapons": "weapon", "firecontrol": "fire-control"})


def read_hit(value: object) -> Hit:
    text = str(value).strip()
    if text.isdecimal() and len(text) <= 6:
        return int(text)
    if text.lstrip("-+").replace(".", "").isdecimal():
        raise ValueError(f"{quoted(value)} is not a whole number of points of damage.")
    return _read_critical(value)  # type: ignore[return-value]


def criticals_for(card: Card) -> tuple[Critical, ...]:
    """Returns the hits other than damage that this unit can take."""
    return _criticals(card.family)


@cache
def _criticals(family: Family) -> tuple[Critical, ...]:
    motive = MOTIVE_HITS if family == "vehicle" else ()
    possible = {*CRITICAL_TABLE.get(family, ()), *motive, "destroyed"}
    return tuple(hit for hit in get_args(Critical) if hit in possible)


class Condition(NamedTuple):
    """A unit's values after its hits and before heat. Equal conditions have equal futures."""

    armor: int
    structure: int
    rates: tuple[Rate, ...]
    tmm: int
    damage: tuple[float, ...]
    engine_hits: int = 0
    fire_control_hits: int = 0
    stunned: bool = False
    destroyed_by: str | None = None

    @property
    def destroyed(self) -> bool:
        return self.destroyed_by is not None

    @property
    def move(self) -> float:
        """Its ground Move, or its thrust."""
        return self.rates[0].inches

    @property
    def jump(self) -> float:
        return next((rate.inches for rate in self.rates if rate.letter == "j"), 0)

    @property
    def mobile(self) -> bool:
        return max(self.rates).inches > 0

    @property
    def damage_labels(self) -> tuple[str, ...]:
        return tuple(map(damage_label, self.damage))


def unhurt(card: Card) -> Condition:
    return Condition(
        card.armor, card.structure, rates(card.move), card.printed_tmm, damage_values(card.damage)
    )


def after_hits(card: Card, hits: Sequence[Hit]) -> Condition:
    """A card's list does not say where turns ended, so each hit counts as a turn of its own."""
    now = unhurt(card)
    for hit in hits:
        now = apply_hit(card, recovered(now), hit)
    return now


def recovered(now: Condition) -> Condition:
    """Returns the condition a turn later, when a stunned crew has sat that turn out."""
    return now._replace(stunned=False) if now.stunned else now


def apply_hit(card: Card, now: Condition, hit: Hit) -> Condition:
    """Returns the condition that `hit` leaves."""
    if now.destroyed:
        return now
    match hit:
        case int():
            return _damaged(now, hit)
        case "weapon" if any(now.damage):
            return now._replace(damage=tuple(MINIMAL if d == 1 else max(int(d) - 1, 0) for d in now.damage))
        case "mp" | "motive-major" if now.mobile:
            halved = [max(min(rate.inches // 2, rate.inches - 2), 0) for rate in now.rates]
            return _slowed(card, now, halved, now.tmm // 2)
        case "weapon" | "mp":
            return _damaged(now, 1)
        case "motive-minor":
            return _slowed(card, now, [max(rate.inches - 2, 0) for rate in now.rates], max(now.tmm - 1, 0))
        case "motive-major" | "motive-immobile":
            return _slowed(card, now, [0] * len(now.rates), 0)
        case "engine":
            return _engine_hit(card, now)
        case "fire-control":
            return now._replace(fire_control_hits=now.fire_control_hits + 1)
        case "ammo" if card.has("CASEII") or card.has("ENE"):
            return now
        case "ammo":
            return (
                _damaged(now, 1) if card.has("CASE") else now._replace(destroyed_by="its ammunition exploded")
            )
        case "crew-stunned":
            return now._replace(stunned=True)
        case "crew-killed":
            return now._replace(destroyed_by="its crew was killed")
        case "destroyed":
            return now._replace(destroyed_by="a hit destroyed it outright")
        case "drowned":
            return now._replace(destroyed_by="it went under water with no armor")


def _damaged(now: Condition, points: int) -> Condition:
    structure = max(now.structure - max(points - now.armor, 0), 0)
    cause = None if structure else "it has no structure left"
    return now._replace(armor=max(now.armor - points, 0), structure=structure, destroyed_by=cause)


def _slowed(card: Card, now: Condition, inches: list[float], tmm: int) -> Condition:
    slower = tuple([Rate(left, rate.letter) for left, rate in zip(inches, now.rates, strict=True)])
    crashes = card.family == "vehicle" and card.letter in ("v", "g") and now.move > 0 and inches[0] == 0
    slowed = now._replace(rates=slower, tmm=tmm)
    return _damaged(slowed, 1) if crashes else slowed


def _engine_hit(card: Card, now: Condition) -> Condition:
    now = now._replace(engine_hits=now.engine_hits + 1)
    if now.engine_hits > 1:
        return now._replace(destroyed_by="it took a second engine hit")
    if card.family == "mech":
        return now
    halved = [rate.inches // 2 for rate in now.rates]
    if card.family == "fighter":
        return _slowed(card, now, halved, now.tmm)
    return _slowed(card, now._replace(damage=tuple(int(d) // 2 for d in now.damage)), halved, now.tmm // 2)


def out_of_action(now: Condition, heat: int) -> str | None:
    """Says why it can neither move nor attack this turn, where that is so."""
    if now.stunned:
        return "its crew is stunned"
    return "it is shut down" if heat >= SHUTDOWN else None


def swimming_move(card: Card, now: Condition) -> float | None:
    """Returns its Move for a turn spent wholly in water, if it has one apart from its ground Move."""
    return next(rate.inches for rate in now.rates if rate.letter == "s") if card.swims else None


def heated_move(card: Card, now: Condition, heat: int) -> float:
    """Returns its ground Move at this level of heat. Heat takes inches, so it leaves thrust alone."""
    move = now.rates[0]
    if heat >= SHUTDOWN or not move.inches:
        return 0
    if move.letter == "s" and card.swims and not card.is_aerospace:
        return min(move.inches, _SWIMMERS_WALK)
    if not heat or card.is_aerospace:
        return move.inches
    if card.has("TSM"):
        return max(move.inches + 2 - (2 * heat if heat > 1 else 0), 0)
    return max(move.inches - 2 * heat, 0)


def heated_tmm(now: Condition, heat: int) -> int:
    return max(now.tmm - (heat >= 2), 0)


def sprint(move: float) -> float:
    return math.ceil(move * 1.5)
