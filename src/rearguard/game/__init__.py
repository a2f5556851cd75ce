"""What a game is to the rest of Rearguard. Shared code asks this value, and never which game it has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rearguard.errors import InputError
from rearguard.model import Piece, Position

if TYPE_CHECKING:
    from rearguard.game.play import Play

Scenario = TypeVar("Scenario", bound=Position)


@dataclass(frozen=True)
class Game(Generic[Scenario]):
    title: str
    scenario: type[Scenario]
    unit: type[Piece]
    rule: Callable[[Scenario, Sequence[str] | None], tuple[Any, ...]]
    """Gives a ruling on each of the named units. A ruling has the `unit`'s name, a `status` and `reasons`."""
    load_play: Callable[[], "Play"]
    """Imports its events and its end of turn, which a command that only rules never needs."""
    has_cards: bool = False
    """Its units are copies of published cards, so a repeat must not be numbered into another card's name."""

    @cached_property
    def play(self) -> "Play":
        return self.load_play()

    def own(self, scenario: Position) -> Scenario:
        """Returns `scenario` for a question that only this game can answer, and refuses any other game's."""
        if not isinstance(scenario, self.scenario):
            raise InputError(f"Only {self.title} can answer that. These rules are {scenario.rules}.")
        return scenario
