"""A sheet is a counter in play."""

from dataclasses import dataclass
from typing import Literal

from rearguard.game.state import Sheet, State
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.unit import Unit


@dataclass(frozen=True)
class CounterSheet(Sheet[Unit]):
    captured: bool = False

    @property
    def gone(self) -> Literal["captured"] | None:
        return "captured" if self.captured else None

    @property
    def in_position(self) -> bool:
        return not self.captured


CounterState = State[Scenario, CounterSheet]


def with_loser_renamed(state: CounterState, name: str, to: str | None) -> CounterState:
    """Keeps the list of a melee's losers true, for a unit that has a new name or is no longer one of them."""
    if name not in state.field.retreat:
        return state
    losers = (to if loser == name else loser for loser in state.field.retreat)
    return state.with_field(retreat=tuple(filter(None, losers)))
