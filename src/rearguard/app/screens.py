"""What a game gives the app: its tabs, its templates and its routes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from rearguard.app.memo import Memo
from rearguard.app.routing import Reply, Router
from rearguard.app.view_state import ViewState
from rearguard.battle import IllegalMove
from rearguard.games import GAMES, Listed, all_games
from rearguard.model import Position
from rearguard.store.merging import Outcome
from rearguard.views.data import Json


def _no_more(memo: Memo, event: object, refused: IllegalMove) -> Json:
    return {}


class OwnFiles(NamedTuple):
    """A game keeps these files in the data folder, and a backup takes them along."""

    noun: str
    """This is what players call one of them."""
    names: str
    """Their names fit this regular expression."""
    merge: Callable[[Path, Path], list[Outcome]]
    """Adds to the first folder what the second holds, and leaves out any file that cannot be read."""


@dataclass(frozen=True, eq=False)
class Screens:
    package: str
    """It has a folder `templates`. Those of `rearguard.app.chess` are known as 'chess/board.html' and so on.

    Its 'battle.html' extends the shared one, and is the frame of every tab. If it has an 'examples.html' and
    a 'new.html', the first page includes them.
    """
    tabs: Mapping[str, Callable[[Any], Reply]]
    """Each draws a `BattleScreen`."""
    first_tab: Callable[[Any], str]
    """Picks the tab on which a scenario opens."""
    view_state: type[ViewState] = ViewState
    routers: Sequence[Router] = ()
    template_names: Mapping[str, object] = field(default_factory=dict)
    """The values and functions that its templates use, beyond what each page is given."""
    card_keys: frozenset[str] = frozenset()
    """If the game has cards, the card file keeps these keys of a unit."""
    own_files: Sequence[OwnFiles] = ()
    explain: Callable[[Memo, Any, IllegalMove], Json] = _no_more
    """Gives more JSON for the refusal of an illegal move."""
    warm_up: Callable[[], None] | None = None
    """Does ahead of need what would make a first tap slow."""
    compile_kernels: Callable[[], None] | None = None
    """Compiles what only large battles need. A worker is sent it too, so it must pickle."""

    @property
    def folder(self) -> str:
        return self.package.rpartition(".")[2]


def _screens(listed: Listed) -> Screens:
    screens: Screens = resolve_name(listed.screens_name)
    return screens


def screens_of(scenario: Position) -> Screens:
    return _screens(GAMES[scenario.rules])


def all_screens() -> list[Screens]:
    return [_screens(listed) for listed in all_games()]
