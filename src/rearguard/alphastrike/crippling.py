"""The tests for a crippled unit (CE p.127), and how near a unit is to failing one."""

from dataclasses import dataclass
from itertools import compress
from typing import Literal, get_args

from rearguard.alphastrike.card import Card, damage_label, damage_values, rates
from rearguard.alphastrike.hits import Condition, Critical, apply_hit, criticals_for
from rearguard.reasons import OUR_READING, Reason, counted

TestName = Literal["structure", "weapons", "immobile", "slowed"]
Rounding = Literal["up", "down"]
Edition = Literal["commanders-edition", "aces"]
BOOK = "CE p.127"
ACES = "Aces campaign game, second-hand"

_TESTS: tuple[TestName, ...] = get_args(TestName)
_CRIPPLING_HITS: tuple[Critical, ...] = ("weapon", "mp", "engine", "motive-major", "motive-immobile")
_MOST_HITS_WORTH_NAMING = 6


@dataclass(frozen=True, slots=True)
class Test:
    """One line of the checklist, with the figures that decide it."""

    code: TestName
    crippled: bool
    text: str
    source: str = BOOK

    @property
    def reason(self) -> Reason:
        return Reason(self.code, self.text, self.source)


def structure_threshold(card: Card, rounding: Rounding) -> int:
    return max((card.structure + (rounding == "up")) // 2, 1)


def checklist(
    card: Card, now: Condition, rounding: Rounding, edition: Edition = "commanders-edition"
) -> tuple[Test, ...]:
    tests = _structure(card, now, rounding), _weapons(card, now), _immobile(card, now)
    return (*tests, _slowed(card, now)) if edition == "aces" else tests


def crippled_by(
    card: Card, now: Condition, rounding: Rounding, edition: Edition = "commanders-edition"
) -> tuple[TestName, ...]:
    """Returns the tests that the unit fails. A destroyed unit fails none."""
    if now.destroyed:
        return ()
    failed = (
        _worn_down(card, now, rounding),
        _disarmed(card, now),
        _halted(card, now),
        edition == "aces" and _crawls(card, now),
    )
    return tuple(compress(_TESTS, failed))


def _structure(card: Card, now: Condition, rounding: Rounding) -> Test:
    threshold = structure_threshold(card, rounding)
    text = f"armor {now.armor} of {card.armor}; structure {now.structure} of {card.structure}"
    low = _worn_down(card, now, rounding)
    if not low and now.armor == 0 and now.structure <= threshold:
        return Test("structure", False, f"{text}, and it has lost no point", OUR_READING)
    text += f", crippled at {threshold} or less" + (" with no armor" if now.armor else "")
    return Test("structure", low, text, BOOK if rounding == "up" else f"{BOOK}, with half_structure: down")


def _worn_down(card: Card, now: Condition, rounding: Rounding) -> bool:
    if now.armor or now.structure > structure_threshold(card, rounding):
        return False
    return (now.armor, now.structure) != (card.armor, card.structure)


def _disarmed(card: Card, now: Condition) -> bool:
    return not any(now.damage[1:3]) and any(damage_values(card.damage)[1:3])


def _halted(card: Card, now: Condition) -> bool:
    return not now.mobile and any(rate.inches for rate in rates(card.move))


def _crawls(card: Card, now: Condition) -> bool:
    pairs = zip(now.rates, rates(card.move), strict=True)
    return now.mobile and all(left.inches < printed.inches / 2 for left, printed in pairs if printed.inches)


def _weapons(card: Card, now: Condition) -> Test:
    medium, long = now.damage[1:3]
    text = f"damage {damage_label(medium)} at Medium and {damage_label(long)} at Long"
    if not any(damage_values(card.damage)[1:3]):
        return Test("weapons", False, f"{text}, as it was at the start")
    if 0 < max(medium, long) < 1:
        return Test("weapons", False, f"{text}; 0* still counts as armed", OUR_READING)
    return Test("weapons", _disarmed(card, now), f"{text}, crippled when both are 0")


def _immobile(card: Card, now: Condition) -> Test:
    if not any(rate.inches for rate in rates(card.move)):
        return Test("immobile", False, "Move 0 on the card, which no hit caused", OUR_READING)
    return Test(
        "immobile", _halted(card, now), f"Move {'/'.join(map(str, now.rates))} of {card.move}, crippled at 0"
    )


def _slowed(card: Card, now: Condition) -> Test:
    text = f"Move {'/'.join(map(str, now.rates))} of {card.move}, crippled under half"
    return Test("slowed", _crawls(card, now), text, ACES)


def margin(card: Card, now: Condition, rounding: Rounding, edition: Edition = "commanders-edition") -> Reason:
    """Says how near the unit is to being crippled: '2 more damage, or 1 weapon hit'."""
    points = max(now.armor + max(now.structure - structure_threshold(card, rounding), 0), 1)
    ways = [] if apply_hit(card, now, points).destroyed else [f"{points} more damage"]
    possible = criticals_for(card)
    for hit in (hit for hit in _CRIPPLING_HITS if hit in possible):
        after = now
        for count in range(1, _MOST_HITS_WORTH_NAMING + 1):
            after = apply_hit(card, after, hit)
            if after.destroyed:
                break
            if _disarmed(card, after) or _halted(card, after) or (edition == "aces" and _crawls(card, after)):
                ways.append(counted(count, f"{hit.replace('mp', 'MP')} hit"))
                break
    if not ways:
        return Reason("margin", f"Nothing can cripple it: {points} more damage destroys it.", BOOK)
    return Reason("margin", f"It would be crippled by {', or '.join(ways)}.", BOOK)
