"""Cards by name."""

import difflib
import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from rearguard.model import Piece

Named = TypeVar("Named", bound=Piece)


def search_cards(cards: Sequence[Named], query: str, limit: int = 20) -> list[Named]:
    """The cards that best fit what a player has typed so far. `cards` are the units of a card file."""
    by_name = {card.name: card for card in cards}
    return [by_name[name] for name in nearest(by_name, query, limit)]


def nearest(names: Iterable[str], query: str, limit: int) -> list[str]:
    """Names with every word of `query`, those that start with it first; or else names spelled like it."""
    words = [_letters(word) for word in query[:200].split()]
    whole, spelled = "".join(words), {name: _letters(name) for name in names}
    if found := [name for name, letters in spelled.items() if all(word in letters for word in words)]:
        return sorted(found, key=lambda name: (not spelled[name].startswith(whole), spelled[name]))[:limit]
    by_letters = {letters: name for name, letters in reversed(spelled.items())}
    return [by_letters[letters] for letters in difflib.get_close_matches(whole, by_letters, n=max(limit, 1))][
        :limit
    ]


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name.casefold())
