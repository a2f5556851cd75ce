"""This is what a screen of a Napoleonic or Civil War battle can look at."""

from typing import Annotated, Literal

from pydantic import Field

from rearguard.app.screen import BattleScreen
from rearguard.app.view_state import ViewState
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.play.sheet import CounterSheet

_Hex = Annotated[str | None, Field(pattern=r"^-?\d{1,4},-?\d{1,4}$")]


class MeleeViewState(ViewState):
    tool: Literal["move", "place", "terrain", "hexside", "read"] | None = None
    hex: _Hex = None
    """This hex was touched on the map."""
    way: _Hex = None
    """This hex was picked from the six around the loser, which does not select its counters."""
    stack: _Hex = None
    """This stack is selected. Without it, the ruling is on those marked as having lost."""
    mover: str | None = None
    """This unit's reach is shaded."""
    ask: Literal["plan", "threats"] | None = None
    army: str | None = None
    entry: _Hex = None
    """Of a plan or the threats, only the attack on this hex is drawn."""
    find: str | None = Field(default=None, max_length=200)
    seal: bool = False
    weak_zoc: bool | None = None


MeleeScreen = BattleScreen[Scenario, CounterSheet, MeleeViewState]
