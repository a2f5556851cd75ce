"""What each game's folder of views holds. Text, pictures and sheets are each imported only when asked for."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, cast

from rearguard.games import GAMES
from rearguard.model import Position
from rearguard.views.data import Json
from rearguard.views.lines import Line

if TYPE_CHECKING:
    from rearguard.views.picture.focus import Focus
    from rearguard.views.picture.sheet import Picture


class RulingViews(Protocol):
    def ruling_json(self, ruling: Any) -> Json: ...
    def report_lines(self, scenario: Any, rulings: Sequence[Any], pace: Any) -> Iterable[Line]: ...


class PictureViews(Protocol):
    def draw(self, scenario: Any, rulings: Sequence[Any], focus: "Focus") -> "Picture": ...


class SheetViews(Protocol):
    def sheet_json(self, sheet: Any) -> Json:
        """Gives what the game keeps on a sheet, beyond the unit's name and side and whether it is gone."""


def ruling_views(scenario: Position) -> RulingViews:
    return cast(RulingViews, GAMES[scenario.rules].view("rulings"))


def picture_views(scenario: Position) -> PictureViews:
    return cast(PictureViews, GAMES[scenario.rules].view("picture"))


def sheet_views(scenario: Position) -> SheetViews:
    return cast(SheetViews, GAMES[scenario.rules].view("sheets"))
