"""The library's front door: load a scenario, rule on it, check a move, and draw any of them."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack, cast, overload

from rearguard import formats
from rearguard.errors import InputError
from rearguard.games import game_of
from rearguard.model import Position
from rearguard.views.data import Json
from rearguard.views.games import picture_views, ruling_views
from rearguard.views.lines import Line, plain
from rearguard.views.picture.focus import Focus

if TYPE_CHECKING:
    from rearguard import alphastrike, napoleonic
    from rearguard.alphastrike.ruling import LegalEnds, Pace, Verdict
    from rearguard.views.picture.sheet import Picture

Ruling = TypeVar("Ruling", covariant=True)

_EXAMPLES = (
    "thunderbolt",
    "lance-table",
    "lance-hexes",
    "hps-1-forward",
    "hps-2-captured",
    "hps-3-flank",
    "hps-4-friend",
    "hps-5-skirmisher",
    "hps-6-weak-zoc",
    "hps-7-brigade",
    "civil-war",
)


@dataclass(frozen=True, repr=False)
class Report(Sequence[Ruling], Generic[Ruling]):
    """The rulings on a scenario. `str()` explains them, and a notebook draws them."""

    scenario: Position
    rulings: tuple[Ruling, ...]

    @overload
    def __getitem__(self, key: int | str) -> Ruling: ...
    @overload
    def __getitem__(self, key: slice) -> "Report[Ruling]": ...
    def __getitem__(self, key: int | str | slice) -> "Ruling | Report[Ruling]":
        """Finds a ruling by its index, or by its unit's name."""
        if isinstance(key, slice):
            return Report(self.scenario, self.rulings[key])
        if not isinstance(key, str):
            return self.rulings[key]
        name = self.scenario.unit(key).name
        for ruling in self.rulings:
            if cast(Any, ruling).unit == name:
                return ruling
        raise InputError(f"{name} is not among the units that were ruled on.")

    def __len__(self) -> int:
        return len(self.rulings)

    def __iter__(self) -> Iterator[Ruling]:
        return iter(self.rulings)

    def json(self) -> Json:
        """Returns the plain data that `rearguard rule --json` prints."""
        ruling_json = ruling_views(self.scenario).ruling_json
        return {"rules": self.scenario.rules, "rulings": [ruling_json(ruling) for ruling in self.rulings]}

    def lines(self, pace: "Pace | None" = None) -> Iterator[Line]:
        """Yields the text for a terminal. `pace` picks the route that is told turn by turn."""
        yield from ruling_views(self.scenario).report_lines(self.scenario, self.rulings, pace)

    def svg(self, **focus: Unpack[Focus]) -> str:
        return draw(self.scenario, self.rulings, **focus).svg()

    def __str__(self) -> str:
        return plain(self.lines())

    def __repr__(self) -> str:
        return f"<Report: {self.scenario.rules}, {len(self):,} ruled>"

    def _repr_svg_(self) -> str:
        return self.svg()


def load(path: str | os.PathLike[str], cards: Iterable[str | os.PathLike[str]] = ()) -> Position:
    """Reads a file of any supported format. What its reader left out or guessed is a warning.

    `cards` are the card files for a list that only names its cards.
    """
    scenario, notes = formats.load(path, [cards] if isinstance(cards, str | os.PathLike) else list(cards))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return scenario


@overload
def rule(
    scenario: "alphastrike.Scenario", names: Iterable[str] | None = None
) -> "Report[alphastrike.Ruling]": ...
@overload
def rule(
    scenario: "napoleonic.Scenario", names: Iterable[str] | None = None
) -> "Report[napoleonic.Ruling]": ...
@overload
def rule(scenario: Position, names: Iterable[str] | None = None) -> Report[Any]: ...
def rule(scenario: Position, names: Iterable[str] | None = None) -> Report[Any]:
    """Rules on `names`. Unless given: all units in Alpha Strike, and otherwise those of `retreat`."""
    if not isinstance(scenario, Position):
        raise TypeError("rule() takes a scenario. To rule on a file, call rule(load(path)).")
    names = [names] if isinstance(names, str) else names
    chosen = None if names is None else list(names)
    return Report(scenario, game_of(scenario).rule(scenario, chosen))


def check(
    scenario: Position, name: str, to: object, via: Iterable[object] = (), pace: str = "ground"
) -> "Verdict":
    """Judges whether an Alpha Strike move is legal. `to` and each of `via` are written as in a file."""
    from rearguard.alphastrike.game import GAME
    from rearguard.alphastrike.movement.check import check

    return check(GAME.own(scenario), name, to, tuple(via), pace)


def legal_ends(scenario: Position, name: str, pace: str = "ground") -> "LegalEnds":
    """Finds everywhere that an Alpha Strike unit may end this turn's move."""
    from rearguard.alphastrike.game import GAME
    from rearguard.alphastrike.movement.check import legal_ends

    return legal_ends(GAME.own(scenario), name, pace)


def draw(scenario: Position, rulings: Sequence[Any] = (), **focus: Unpack[Focus]) -> "Picture":
    """Draws the position, with any `rulings` on it."""
    if unknown := focus.keys() - Focus.__optional_keys__:
        raise TypeError(f"draw() does not take {', '.join(sorted(unknown))}.")
    if unit := focus.get("unit"):
        focus["unit"] = scenario.unit(unit).name
    return picture_views(scenario).draw(scenario, rulings, focus)


def examples() -> dict[str, Path]:
    """Returns the bundled scenario files, by name."""
    package = Path(__file__).parent
    # A wheel carries them inside the package. A checkout has them at its root.
    folder = package / "examples" if (package / "examples").is_dir() else package.parents[1] / "examples"
    return {name: folder / f"{name}.yaml" for name in _EXAMPLES}
