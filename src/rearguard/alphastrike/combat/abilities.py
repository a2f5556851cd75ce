"""Reads the special abilities that bear on an attack, and names those that are not worked out."""

import re
from functools import lru_cache

from rearguard.alphastrike.card import Card
from rearguard.reasons import OUR_READING, Reason, listed

_RATING = re.compile(r"[\d*/.-]+$")
_ON_A_SHOOTER = re.compile(
    r"C3\w*|NOVA|IF|FLK|ART\w+|AC|I?ATM|LRM|SRM|TOR|REAR|[CIS]?NARC|L?TAG|BTAS?|MTAS?|TSEMP(-O)?|BOMB|REL|DN"
)
_ON_A_TARGET = re.compile(r"RFA|RCA|BRA|ABA|RAMS")
_ON_A_STRIKER = re.compile(r"(I-?)?TSMX?|SAW|AM")


@lru_cache(maxsize=4096)
def _codes(abilities: tuple[str, ...]) -> tuple[str, ...]:
    parts = (part for ability in abilities for part in re.split(r"[(),]", ability))
    return tuple(dict.fromkeys(filter(None, (_RATING.sub("", part) for part in parts))))


def codes(card: Card) -> tuple[str, ...]:
    """Returns a card's abilities without their ratings, those of a turret included: LRM for LRM1/1/1."""
    return _codes(card.abilities)


def heat_value(card: Card, band: int) -> int:
    """Returns the value of HT at a range band, as in HT1/1/-."""
    for ability in card.abilities:
        if found := re.fullmatch(r"HT([\d*/-]+)", ability):
            value = "".join(found[1].split("/")[band : band + 1])
            return int(value[:3]) if value.isdecimal() else 0
    return 0


def not_counted(attacker: Card, target: Card, physical: bool) -> list[Reason]:
    """Names the abilities on either card that could change this attack and are left to the players."""
    bearing = [(attacker, _ON_A_STRIKER if physical else _ON_A_SHOOTER)]
    if not physical:
        bearing.append((target, _ON_A_TARGET))
    reasons = []
    for card, pattern in bearing:
        if named := [code for code in codes(card) if pattern.fullmatch(code)]:
            text = f"Not counted: {card.name}'s {listed(named)}."
            reasons.append(Reason("not-counted", text, OUR_READING, (card.name,)))
    return reasons
