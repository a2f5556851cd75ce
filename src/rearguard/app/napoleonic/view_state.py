"""What a screen of a Napoleonic or Civil War battle can look at."""

from typing import Literal

from pydantic import Field

from rearguard.app.screen import BattleScreen
from rearguard.app.view_state import ViewState
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.play.sheet import CounterSheet


class MeleeViewState(ViewState):
    tool: Literal["move", "place", "terrain", "hexside"] | None = None
    hex: str | None = Field(default=None, pattern=r"^-?\d{1,4},-?\d{1,4}$")
    seal: bool = False
    weak_zoc: bool | None = None


MeleeScreen = BattleScreen[Scenario, CounterSheet, MeleeViewState]
