"""The dice that a caller lends to the rules, for a roll that the players do not make themselves."""

from collections.abc import Callable

from rearguard.errors import InputError

Dice = Callable[[], int]
"""Throws one six-sided die."""


def throw(dice: Dice | None, count: int) -> int:
    if dice is None:
        raise InputError(f"Give the total of your {count}D6: there are no dice here to roll.")
    return sum(dice() for _ in range(count))


def who_rolls(theirs: int | None, own: int | None) -> str:
    return f"The players roll {theirs}" if theirs else f"Rearguard rolls {own}"
