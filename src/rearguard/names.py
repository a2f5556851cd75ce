"""Gives each of several units that share a name one of its own."""

import re
from collections.abc import Collection, Container, Sequence

from rearguard import limits

_ROOM_FOR_A_NUMBER = 9


def numbered(
    names: Sequence[str], taken: Container[str] = (), cards: Collection[str] | None = None
) -> list[str]:
    """Returns `names` with a number after each one that is a repeat or is `taken`, as in `Anvil AV-1 2`.

    For a game with cards, `cards` holds the names of those that are known, and may be empty. No numbered name
    is then a card's: a second `Locust IIC` is `Locust IIC (2)`, because `Locust IIC 2` is another design.
    """
    given, last_number, unique = set(names), dict[str, int](), list[str]()
    card_names: set[str] | None = None
    for name in names:
        if not name or (name not in last_number and name not in taken):
            last_number[name] = 1
            unique.append(name)
            continue
        if card_names is None:
            card_names = {card.casefold() for card in cards or ()}
        in_brackets = cards is not None and _may_be_a_chassis(name, card_names)
        stem, new = name[: limits.NAME_LENGTH - _ROOM_FOR_A_NUMBER].rstrip(), name
        while new in given or new in taken or new.casefold() in card_names:
            number = last_number[name] = last_number.get(name, 1) + 1
            # The number has no # before it, as YAML would drop it as a comment.
            new = f"{stem} ({number})" if in_brackets else f"{stem} {number}"
        given.add(new)
        unique.append(new)
    return unique


def _may_be_a_chassis(name: str, card_names: Container[str]) -> bool:
    """Tells whether a bare number after `name` could be a variant. None follows a model code like AV-1."""
    *others, last = name.split(" ")
    is_model_code = re.search(r"\d", last) and not last.isdecimal()
    return not is_model_code and (bool(others) or name.casefold() in card_names)
