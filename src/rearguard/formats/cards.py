"""Finds cards: by what a player types, and by the name or number that another tool gives them."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, TypeVar

from rearguard.errors import quoted
from rearguard.model import Piece, fold
from rearguard.reasons import listed

Named = TypeVar("Named", bound=Piece)
Record = dict[str, Any]

# A Clan 'Mech has two names, as in `Mad Cat (Timber Wolf) Prime`, and some tools give only one.
_TWO_NAMES = re.compile(r"([^()]+) \(([^()]+)\) (.+)")
_NUMBERED_REPEAT = re.compile(r" \(\d+\)$")
_MOST_SUGGESTIONS = 5  # Each one reads every name.
_MOST_NEAR_MISSES = 20


class NoCard(ValueError):
    """The card file has no single card of that name or number."""


class CardFile:
    """The cards that a list may name. Of two with one name or number, the first counts."""

    def __init__(self, units: Sequence[Mapping[str, Any]] = ()) -> None:
        self.units = units
        self._suggestions = 0

    @cached_property
    def _cards(self) -> list[Record]:
        if not self.units:
            return []
        from rearguard.alphastrike.card import Card

        keys = {fold(field): field for field in Card.model_fields}
        cards = (
            {field: value for key, value in unit.items() if (field := keys.get(fold(key)))}
            for unit in self.units
        )
        return [card | {"name": " ".join(str(card["name"]).split())} for card in cards if card.get("name")]

    @cached_property
    def names(self) -> list[str]:
        return [card["name"] for card in self._cards]

    @cached_property
    def _by_name(self) -> dict[str, Record]:
        return {card["name"].casefold(): card for card in reversed(self._cards)}

    @cached_property
    def _by_number(self) -> dict[str, Record]:
        return {str(card["mul_id"]): card for card in reversed(self._cards) if card.get("mul_id")}

    @cached_property
    def _by_letters(self) -> dict[str, list[Record]]:
        index = defaultdict(list)
        for card in self._by_name.values():
            if not _NUMBERED_REPEAT.search(card["name"]):
                # MekBay drops a letter that has an accent, where others drop only the accent.
                for letters in {_letters(card["name"]), _letters(re.sub(r"[^ -~]", "", card["name"]))}:
                    index[letters].append(card)
        return index

    @cached_property
    def _by_short_name(self) -> dict[str, list[Record]]:
        index = defaultdict(list)
        for card in self._by_name.values():
            if _type_of(card) == "bm" and not _NUMBERED_REPEAT.search(card["name"]):
                for name in _short_names(card["name"]):
                    index[_letters(name)].append(card)
        return index

    def by_number(self, number: str) -> Record:
        """Returns the card that has this number in the Master Unit List."""
        if card := self._by_number.get(number.lstrip("0")):
            return card
        hint = "" if self._by_number else " The card file gives no numbers: use the Master Unit List's."
        raise NoCard(f"There is no card number {quoted(number)}.{hint}")

    def by_name(self, name: str) -> Record:
        """Returns the card called `name`. Punctuation counts only where it tells two cards apart."""
        if card := self._by_name.get(name.casefold()):
            return card
        alike = self._spelled(name) or self._spelled(name.removesuffix(" (Standard)"))
        alike = alike or [
            card
            for short in _short_names(name)
            for card in self._by_letters.get(_letters(short), ())
            if _type_of(card) == "bm"
        ]
        return self._only(alike, name, name)

    def by_code(self, code: str) -> Record:
        """Returns the card for a name with its type in front, as in MekBay's `BMAtlas_AS7D`."""
        kind, name = code[:2].casefold(), code[2:]
        alike = self._spelled(name) if code[:2].isupper() or code.islower() else []
        of_that_type = [card for card in alike if _type_of(card) == kind]
        alike = of_that_type or self._spelled(code) or alike
        if len(alike) > 1:
            alike = _with_model(alike, name.partition("_")[2])
        return self._only(alike, code, name.replace("_", " "))

    def _spelled(self, name: str) -> list[Record]:
        letters = _letters(name)
        return (self._by_letters.get(letters) or self._by_short_name.get(letters, [])) if letters else []

    def _only(self, alike: list[Record], wanted: str, query: str) -> Record:
        if len(alike) == 1:
            return alike[0]
        if alike:
            choices = listed((quoted(card["name"]) for card in alike[:5]), "or")
            raise NoCard(f"{quoted(wanted)} could be the card {choices}.")
        self._suggestions += 1
        near = best_matches(self.names, query)[:3] if self._suggestions <= _MOST_SUGGESTIONS else []
        hint = f" Did you mean {listed(map(quoted, near), 'or')}?" if near else ""
        raise NoCard(f"There is no card called {quoted(wanted)}.{hint}")


def _type_of(card: Record) -> str:
    return str(card.get("type") or "bm").casefold()


def _with_model(alike: list[Record], model: str) -> list[Record]:
    """Tells `Marauder II C`, whose model is C, from `Marauder IIC`, which has none and so fewer words."""
    words = [_words(card["name"]) for card in alike]
    if letters := _letters(model):
        fits = [any("".join(own[start:]) == letters for start in range(len(own))) for own in words]
    else:
        fits = [len(own) == min(map(len, words)) for own in words]
    return list(compress(alike, fits)) or alike


def _short_names(name: str) -> Iterator[str]:
    if both := _TWO_NAMES.fullmatch(name):
        yield f"{both[1]} {both[3]}"
        yield f"{both[2]} {both[3]}"


def search_cards(cards: Sequence[Named], query: str, limit: int | None = 20) -> list[Named]:
    """Returns the cards that fit what a player has typed, best first. With no `limit` it gives them all."""
    by_name = {card.name: card for card in cards}
    return [by_name[name] for name in best_matches(by_name, query)[:limit]]


def best_matches(names: Iterable[str], query: str) -> list[str]:
    """Returns the names that hold every word of `query`, best first; or else names spelled like it."""
    words = _words(query[:200])
    spelled = {name: _letters(name) for name in names}
    if found := [name for name, letters in spelled.items() if all(word in letters for word in words)]:
        return sorted(found, key=lambda name: (_rank(name, words), _in_order(name)))
    by_letters = {letters: name for name, letters in reversed(spelled.items())}
    near = difflib.get_close_matches("".join(words), by_letters, n=_MOST_NEAR_MISSES)
    return [by_letters[letters] for letters in near]


def _rank(name: str, words: list[str]) -> tuple[bool, int, int, bool]:
    """Orders names by an exact match, then by words begun, words typed in full, and a match at the start."""
    typed, spellings = "".join(words), [_letters(one) for one in (name, *_short_names(name))]
    own = _words(name)
    unmatched = []
    for word in words:
        if word in own:
            own.remove(word)
        else:
            unmatched.append(word)
    inside_a_word = sum(not any(other.startswith(word) for other in own) for word in unmatched)
    starts = any(spelling.startswith(typed) for spelling in spellings)
    return typed not in spellings, inside_a_word, len(unmatched), not starts


def _in_order(name: str) -> str:
    """Returns a key that sorts `Locust IIC 2` before `Locust IIC 10`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def _words(text: str) -> list[str]:
    return [letters for word in text.split() if (letters := _letters(word))]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name.casefold()))
