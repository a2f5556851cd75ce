"""Reads the scenario file, and the files that it names under `from`, `map` and `cards`."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from rearguard.errors import InputError, Problem, quoted, suggestion
from rearguard.formats.cards import CardFile, NoCard, Record
from rearguard.formats.document import Document, key_of, value_of
from rearguard.formats.force import text
from rearguard.formats.registry import draft_of, format_of
from rearguard.formats.source import Draft, Source
from rearguard.games import GAMES, rules_of
from rearguard.model import fold
from rearguard.names import numbered

_MERGED = ("options", "sides")
_MOST_SUGGESTIONS = 5  # Each one reads every name.
_MISSING = "This is missing."
_HERE = ""
"""This stands for the scenario itself, in place of a file's name."""


def read(document: Document) -> Draft:
    try:
        return _Assembly(document).draft()
    except InputError as error:
        located = document.locate([*document.problems, *error.problems])
        raise InputError(replace(p, file=p.file or document.source.name) for p in located) from None


class _Assembly:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.source = document.source
        self.rules = rules_of(document.root)
        self.data: Record = dict(document.root)
        self.notes: list[str] = []
        self.problems = list(document.problems)
        self.bases: dict[str, Draft] = {}
        # With `from`: the file and index of each unit, the names that came, and the file of each other key.
        self.origins: list[tuple[str, int]] = []
        self.brought: list[str] = []
        self.lenders: dict[str, str] = {}
        self.map_failed = False
        self.cardless: set[int] = set()

    def draft(self) -> Draft:
        self._map()
        if card_files := self._take("cards"):
            with self._under("cards"):
                cards = [unit for file in card_files for unit in _units(self._read(self._open(file)).data)]
            self.source = replace(self.source, cards=CardFile([*cards, *self.source.cards.units]))
        # `units: lance.csv` is how people guess that it is written.
        roster = self._take("units") if isinstance(value_of(self.data, "units"), str) else []
        if bases := self._take("from") + roster:
            self._build_on(bases)
        self._fill_in_cards()
        return Draft(self.data, self.notes, self.problems, self._locate)

    def _take(self, key: str) -> list[Any]:
        value = self.data.pop(key_of(self.data, key) or key, None)
        return value if isinstance(value, list) else [value] if value else []

    @contextmanager
    def _under(self, key: str) -> Iterator[None]:
        """Puts each problem that is in no other file under `key`."""
        try:
            yield
        except InputError as error:
            raise InputError(p if p.file else p.under(key) for p in error.problems) from None

    def _open(self, name: object) -> Source:
        if not (isinstance(name, str) and name.strip()):
            raise InputError(f"It must be a file's name, not {quoted(name)}.")
        return self.source.open(name.strip())

    def _read(self, source: Source) -> Draft:
        draft = draft_of(source)
        if draft.problems:
            raise InputError(draft.located(draft.problems, source.name))
        if GAMES[rules := rules_of(draft.data)] != GAMES[self.rules]:
            raise InputError(f"{quoted(source.name)} is for {rules}, and this scenario is for {self.rules}.")
        return draft

    def _map(self) -> None:
        key = key_of(self.data, "map")
        if not key or not self.data[key] or isinstance(self.data[key], dict):
            return
        named = self.data[key] if isinstance(self.data[key], list) else [self.data[key]]
        try:
            with self._under("map"):
                draft = self._map_in(
                    named if all(isinstance(row, list) and row for row in named) else [named]
                )
        except InputError as error:
            self.problems += error.problems
            self.map_failed = True
        else:
            self.data[key] = value_of(draft.data, "map")
            self.notes += draft.notes

    def _map_in(self, names: list[list[Any]]) -> Draft:
        layout = [[self._open(name) for name in row] for row in names]
        first, *others = (source for row in layout for source in row)
        if not others:
            if not value_of((draft := self._read(first)).data, "map"):
                raise InputError(f"{quoted(first.name)} holds no map.")
            return draft
        from rearguard.formats.board import side_by_side

        if all(format_of(source) == "board" for source in (first, *others)):
            draft = side_by_side(layout)
            if GAMES[rules_of(draft.data)] == GAMES[self.rules]:
                return draft
        raise InputError("Only MegaMek boards, in Alpha Strike, can be laid side by side.")

    def _build_on(self, bases: list[Any]) -> None:
        """Lays this file's keys over those of the others. Its units amend their namesakes."""
        data: Record = {}
        units: list[Any] = []
        homeless: list[str] = []
        for base in bases:
            with self._under("from"):
                if isinstance(base, dict) and not set(map(fold, base)) <= {"file", "side"}:
                    raise InputError("Write a file's name, or {file: lance.csv, side: Davion}.")
                source = self._open(value_of(base, "file") if isinstance(base, dict) else base)
                draft = self._read(source)
                theirs = _units(draft.data)
            side = value_of(base, "side")
            units += [_over(unit, {"side": side}) if side else unit for unit in theirs]
            self.origins += [(source.name, index) for index in range(len(theirs))]
            self.bases[source.name] = draft
            self.notes += draft.notes
            # A roster's sides with no home must not bar the sides that this file gives its units.
            sides = value_of(draft.data, "sides")
            if isinstance(sides, dict) and sides and all(one == {"home": []} for one in sides.values()):
                homeless += draft.data.pop("sides")
            data = _over(data, draft.data)
            lent = set(map(fold, draft.data)).difference(map(fold, self.data))
            self.lenders |= dict.fromkeys(lent, source.name)
        self.brought = self._numbered([text(value_of(unit, "name")) for unit in units])
        units = [_over(unit, {"name": name}) for unit, name in zip(units, self.brought, strict=True)]
        unamended = {name.casefold(): at for at, name in reversed(list(enumerate(self.brought))) if name}
        for index, unit in enumerate(_units(self.data)):
            if (at := unamended.pop(text(value_of(unit, "name")).casefold(), None)) is None:
                units.append(unit)
                self.origins.append((_HERE, index))
            else:
                units[at] = _over(_over(units[at], unit), {"name": self.brought[at]})
                self.origins[at] = _HERE, index
        self.data = _over(_over(data, self.data), {"units": units})
        if homeless:
            self._keep_sides(homeless, units)

    def _keep_sides(self, homeless: list[str], units: list[Record]) -> None:
        """Adds a roster's sides that units still have, or all the units' sides if the scenario lists none."""
        sides = value_of(self.data, "sides") or {}
        if not isinstance(sides, dict):
            return
        in_use = [side for unit in units if (side := text(value_of(unit, "side")))]
        wanted = set(map(str.casefold, homeless if sides else in_use)) - {text(s).casefold() for s in sides}
        added: Record = {}
        for side in in_use:
            if side.casefold() in wanted:
                wanted.remove(side.casefold())
                added[side] = {}
        self.data = {key: value for key, value in self.data.items() if fold(key) != "sides"}
        self.data["sides"] = sides | added

    def _numbered(self, names: list[str], taken: Container[str] = ()) -> list[str]:
        return numbered(names, taken, self.source.cards.names if GAMES[self.rules].game.has_cards else None)

    def _fill_in_cards(self) -> None:
        """Lays each unit that has a `card` over that card."""
        units = value_of(self.data, "units")
        if not isinstance(units, list):
            return
        keys = {at: key for at, unit in enumerate(units) if (key := key_of(unit, "card"))}
        if not keys:
            return
        if not self.source.cards.units:
            cause = "A unit names a card, so name the file that holds it, as in cards: units.json."
            raise InputError([Problem(cause, ("cards",))])
        units, unnamed = list(units), []
        for at, key in keys.items():
            unit = units[at] = dict(units[at])
            if not (wanted := text(unit.pop(key))):
                continue
            try:
                card = self.source.cards.by_name(wanted)
            except NoCard as error:
                self.cardless.add(at)
                self.problems.append(Problem(str(error), ("units", at, "card")))
                continue
            if not value_of(unit, "name"):
                unnamed.append(at)
            units[at] = _over(card, {key: value for key, value in unit.items() if value})
        # Units that are named in the file keep their names.
        given = {text(value_of(units[at], "name")) for at in set(range(len(units))).difference(unnamed)}
        for at, name in zip(
            unnamed, self._numbered([units[at]["name"] for at in unnamed], given), strict=True
        ):
            units[at]["name"] = name
        self.data = _over(self.data, {"units": units})

    def _locate(self, problems: Sequence[Problem]) -> list[Problem]:
        """Sends each problem to the file that has its cause."""
        by_file: dict[str, list[Problem]] = defaultdict(list)
        incomplete: dict[int, None] = {}
        for problem in problems:
            match problem.path:
                case _ if problem.file or problem.line:
                    by_file[_HERE].append(problem)
                case ("map",) if self.map_failed and problem not in self.problems:
                    pass
                case ("units", int(at), *_) if at in self.cardless and problem.cause == _MISSING:
                    pass
                case ("units", int(at), *rest) if self.origins:
                    file, index = self.origins[at]
                    by_file[file].append(replace(problem, path=("units", index, *rest)))
                    if at >= len(self.brought) > 0 and problem.cause == _MISSING:
                        incomplete[index] = None
                case path:
                    by_file[self.lenders.get(str(path[0]), _HERE) if path else _HERE].append(problem)
        own = [*map(self._no_namesake, list(incomplete)[:_MOST_SUGGESTIONS]), *by_file.pop(_HERE, ())]
        elsewhere = [p for file, found in by_file.items() for p in self.bases[file].located(found, file)]
        return self.document.locate(own) + elsewhere

    def _no_namesake(self, index: int) -> Problem:
        """Explains a unit that lacks keys, which was most likely meant to amend one that `from` brings."""
        name = text(value_of(_units(self.document.root)[index], "name"))
        cause = f"`from` brings no unit called {quoted(name)}.{suggestion(name, self.brought)}"
        return Problem(cause, ("units", index, "name"))


def _units(data: Record) -> list[Record]:
    units = value_of(data, "units") or []
    if not (isinstance(units, list) and all(isinstance(unit, dict) for unit in units)):
        raise InputError([Problem("It must be a list of units, each a set of keys and values.", ("units",))])
    return units


def _over(base: Record, top: Record) -> Record:
    """Returns `base` with the keys of `top`, however either spells them."""
    replaced = set(map(fold, top))
    merged = {key: value for key, value in base.items() if fold(key) not in replaced} | top
    for key, value in top.items():
        if fold(key) in _MERGED and isinstance(under := value_of(base, fold(key)), dict):
            merged[key] = _over(under, value) if isinstance(value, dict) else value or under
    return merged
