"""One attack: the number that it needs, and the damage that it may do (CE p.39-48)."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from rearguard.alphastrike.card import MINIMAL, Card, damage_label
from rearguard.alphastrike.combat.abilities import codes, heat_value
from rearguard.alphastrike.combat.heat import has_heat_scale
from rearguard.alphastrike.combat.rolls import points_of_attack
from rearguard.alphastrike.combat.sight import Cover
from rearguard.alphastrike.hits import Condition, heated_tmm, out_of_action
from rearguard.errors import InputError, quoted
from rearguard.model import choose
from rearguard.reasons import OUR_READING, counted

BOOK = "CE p.42-44"
ABILITIES = "CE p.39-48"
TWO_DICE = {total: 6 - abs(total - 7) for total in range(2, 13)}
"""The ways, out of 36, to throw each total."""

Moved = Literal["stood", "minimum", "ground", "sprint", "jump"]
"""How a unit moved this turn. `minimum` is no farther than the minimum move."""

read_moved = choose(
    "a way to move", get_args(Moved), {"jumped": "jump", "sprinted": "sprint", "stood-still": "stood"}
)

_SHOT = re.compile(r"(0\*|\d{1,4})@(-?\d{1,2})\+?(:?r(?:ear)?)?")


class Band(NamedTuple):
    name: str
    inches: int
    modifier: int


BANDS = (Band("Short", 6, 0), Band("Medium", 24, 2), Band("Long", 42, 4))
BandName = Literal["short", "medium", "long"]
BAND_NAMES: tuple[BandName, ...] = get_args(BandName)


class Modifier(NamedTuple):
    """One line of the sum that gives the number to hit."""

    value: int
    text: str
    source: str = BOOK


class Combatant(NamedTuple):
    """A unit as it attacks or is attacked."""

    card: Card
    now: Condition
    heat: int
    moved: Moved


class Damage(NamedTuple):
    """What an attack does if it hits, before the point that a hit from the rear adds."""

    points: float
    heat: int = 0
    """What HT adds to the target's heat."""
    notes: tuple[str, ...] = ()
    """Each thing that made it differ from the value on the card."""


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
    """The lines that `needs` is the sum of, where it was worked out."""
    heat: int = 0
    """The heat that a hit adds to the target."""
    notes: tuple[str, ...] = ()
    """Each thing that made the damage differ from the value on the card."""

    def __post_init__(self) -> None:
        if self.damage != MINIMAL and (self.damage < 0 or self.damage % 1):
            raise InputError(f"A shot does a whole number of points or 0*, not {quoted(self.damage)}.")

    @classmethod
    def read(cls, text: str) -> "Shot":
        """Reads `3@7`, `0*@9`, or `3@7r` for a shot from the rear."""
        found = _SHOT.fullmatch("".join(text.split()).lower())
        if not found:
            raise InputError(
                f"{quoted(text)} is not a shot. Write the damage and the number to hit, as in 3@7, "
                "0*@9, or 3@7r from the rear."
            )
        return cls(MINIMAL if found[1] == "0*" else int(found[1]), int(found[2]), bool(found[3]))

    @property
    def chance(self) -> float:
        """Gives the chance that it hits."""
        return sum(ways for total, ways in TWO_DICE.items() if total >= self.needs) / 36

    def blows(self, target: Card) -> tuple[Blow, ...]:
        """Returns every way that it can land on `target`. Their chances sum to 1."""
        hits = self.chance
        # A shield can stop all of an attack but the point that the rear adds.
        can_hurt = self.damage or (self.rear and self.notes)
        if not (hits and can_hurt):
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


_BAND_LIMITS = [band.inches for band in BANDS]


def band_at(inches: float) -> int | None:
    """Returns an index into `BANDS` and a card's damage values, or None beyond Long range."""
    # Rounded so that a range of exactly 6 inches is Short, however the floats fall.
    index = bisect_left(_BAND_LIMITS, round(inches, 6))
    return index if index < len(BANDS) else None


def total(modifiers: Iterable[Modifier]) -> int:
    return sum(line.value for line in modifiers)


def is_flying(card: Card, now: Condition) -> bool:
    """Says whether it is a VTOL or WiGE that has not been brought down."""
    return card.family == "vehicle" and card.letter in ("v", "g") and now.move > 0


def cannot_attack(attacker: Combatant) -> str | None:
    """Returns why a unit can attack nothing this turn, where that is so."""
    if attacker.now.destroyed:
        return "it is destroyed"
    if attacker.moved == "sprint":
        return "it sprinted"
    return out_of_action(attacker.now, attacker.heat)


def attacker_modifiers(attacker: Combatant, physical: bool = False) -> list[Modifier]:
    """Returns the attacker's Skill, followed by what its own state adds."""
    card, now, heat, moved = attacker
    lines = [Modifier(card.skill, "Skill")]
    if card.family != "infantry" and moved == "stood":
        lines.append(Modifier(-1, "the attacker stood still"))
    if card.family != "infantry" and moved == "jump":
        lines.append(Modifier(2, "the attacker jumped"))
    if card.has("SHLD"):
        lines.append(Modifier(1, "the attacker has SHLD", ABILITIES))
    if physical:
        return lines
    if heat:
        lines.append(Modifier(heat, "the attacker's heat"))
    if now.fire_control_hits:
        lines.append(Modifier(2 * now.fire_control_hits, counted(now.fire_control_hits, "fire-control hit")))
    if card.has("BFC"):
        lines.append(Modifier(1, "the attacker has BFC", ABILITIES))
    elif card.type == "SV" and not card.has("AFC"):
        lines.append(Modifier(2, "a support vehicle with neither AFC nor BFC", ABILITIES))
    return lines


def target_modifiers(target: Combatant, band: int) -> list[Modifier]:
    """Returns what the target's move and its kind add to an attack from range `band`."""
    card, now, _, moved = target
    lines = _movement(target)
    if moved == "stood" and card.has("MAS"):
        lines.append(Modifier(3, "the target stood still with MAS", ABILITIES))
    elif moved == "stood" and card.has("LMAS"):
        lines.append(Modifier(2, "the target stood still with LMAS", ABILITIES))
    if card.type == "BA":
        lines.append(Modifier(1, "the target is battle armor"))
    if card.type == "PM":
        lines.append(Modifier(1, "the target is a ProtoMech"))
    if is_flying(card, now):
        lines.append(Modifier(1, "the target is a flying VTOL or WiGE"))
    if any(map(card.has, ("LG", "VLG", "SLG"))):
        lines.append(Modifier(-1, "the target is large", ABILITIES))
    stealth = max(band, 1) if card.type == "BA" else band
    if stealth and card.has("STL"):
        lines.append(Modifier(stealth, f"STL at {BANDS[band].name} range"))
    return lines


def _movement(target: Combatant) -> list[Modifier]:
    card, now, heat, moved = target
    if not now.mobile:
        return [Modifier(-4, "the target is immobile")]
    if cause := out_of_action(now, heat):
        return [Modifier(-4, f"the target is immobile: {cause}", OUR_READING)]
    if moved in ("stood", "minimum"):
        return [Modifier(0, "the target moved no more than the minimum")]
    if moved != "jump":
        return [Modifier(heated_tmm(now, heat), "the target moved: its TMM")]
    # Heat does not slow a jump, so it takes nothing off the TMM.
    lines = [Modifier(now.tmm, "the target moved: its TMM"), Modifier(1, "the target jumped")]
    if strong := card.rating("JMPS"):
        lines.append(Modifier(strong, "JMPS"))
    if weak := card.rating("JMPW"):
        lines.append(Modifier(-weak, "JMPW"))
    return lines


def cover_modifiers(cover: int) -> list[Modifier]:
    """Returns what a `Cover` that does not block the line of sight adds."""
    lines = []
    if cover & Cover.WOODS:
        lines.append(Modifier(1, "woods"))
    if cover & Cover.PARTIAL:
        lines.append(Modifier(1, "partial cover"))
    return lines


def most_overheat(card: Card, band: int) -> int:
    """Returns how much damage a unit may add by overheating, at range `band`."""
    return card.overheat if BANDS[band].name != "Long" or card.has("OVL") else 0


def weapon_damage(
    card: Card, now: Condition, target: Card, band: int, overheat: int = 0, rear: bool = False
) -> Damage:
    """Returns what a weapon attack by `card` does to `target` if it hits."""
    points, heat, notes = now.damage[band], heat_value(card, band), []
    if overheat:
        points = int(points) + overheat
        notes.append(f"+{overheat} damage for overheating")
    if heat and has_heat_scale(target):
        notes.append(f"HT adds {heat} to the target's heat")
    elif heat:
        notes.append(f"+{heat} damage for HT, as the target has no heat scale")
        points, heat = int(points) + heat, 0
    has_missiles = any(code in ("IF", "LRM", "SRM") for code in codes(card))
    if target.has("AMS") and has_missiles and not rear and points > 1:
        points -= 1
        notes.append("-1 damage for the target's AMS")
    if target.has("SHLD") and points:
        points = max(int(points) - 1, 0)
        notes.append("-1 damage for the target's SHLD")
    return Damage(points, heat, tuple(notes))


def can_strike(card: Card) -> bool:
    """Says whether it has limbs or a melee weapon to make a physical attack with."""
    return card.family in ("mech", "protomech") or card.has("MEL")


def physical_reach(card: Card) -> int:
    """Returns the inches from base to base that a physical attack reaches."""
    return 2 if card.has("MEL") else 1


def physical_damage(card: Card) -> int:
    """Returns 0 for a unit that makes no physical attack, or whose card gives no Size."""
    if not (can_strike(card) and card.size):
        return 0
    return card.size + 1 if card.has("MEL") else card.size
