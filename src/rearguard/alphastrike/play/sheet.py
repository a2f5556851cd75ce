"""An Alpha Strike card in play, with what has been marked on it this turn."""

from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, Self

from rearguard.alphastrike.combat.fire import Moved
from rearguard.alphastrike.combat.heat import heat_after_turn
from rearguard.alphastrike.combat.rolls import RollKind, arm_ready
from rearguard.alphastrike.hits import SHUTDOWN, Condition, Hit, apply_hit, out_of_action, recovered
from rearguard.alphastrike.scenario import Scenario, Unit
from rearguard.errors import InputError
from rearguard.game.state import Sheet, State
from rearguard.model import trusted


@dataclass(frozen=True)
class DueRoll:
    kind: RollKind
    why: str
    """It completes 'roll for ...'."""
    called_by: int = field(compare=False)
    """This is the number of the event that called for the roll."""


@dataclass(frozen=True)
class CardSheet(Sheet[Unit]):
    """Its `unit` is as it counts now: without what has been marked this turn."""

    marked: tuple[Hit, ...] = ()
    heat: int | None = None
    """This is the level that was marked this turn."""
    due: tuple[DueRoll, ...] = ()
    arm: bool = False
    """It is true while ARM has yet to ignore its one critical roll."""
    moved_as: Moved | None = None
    """This says how its move this turn counts for attacks, by it and on it."""
    attacked: bool = False
    heat_from_weapons: int = 0
    """This adds up the hits with HT that it has taken this turn."""
    heat_from_terrain: int = 0
    holds_fire: bool = False
    destroyed_moving: bool = False
    """It is true if its own move this turn has destroyed it."""

    @classmethod
    def of(cls, unit: Unit) -> Self:
        return cls(unit, arm=arm_ready(unit, unit.hits))

    @property
    def gone(self) -> Literal["withdrawn", "bailed-out"] | None:
        if self.unit.withdrawn:
            return "withdrawn"
        return "bailed-out" if self.unit.bailed_out else None

    @property
    def now(self) -> Condition:
        return self.unit.condition

    @property
    def with_marks(self) -> Unit:
        """Gives its unit, with the hits that are marked added to its own."""
        return trusted(self.unit, hits=(*self.unit.hits, *self.marked))

    @property
    def coming(self) -> Condition:
        """Gives its condition after the End Phase."""
        return reduce(lambda now, hit: apply_hit(self.unit, now, hit), self.marked, recovered(self.now))

    @property
    def coming_heat(self) -> int:
        """Gives its heat after the End Phase. Unless that is marked, a shutdown or a sprint clears it."""
        if self.heat is not None:
            return self.heat
        return 0 if self.unit.heat == SHUTDOWN or self.moved == "sprint" else self.unit.heat

    @property
    def heat_if_it_holds_fire(self) -> int:
        """Holding fire leaves only the heat that enemies and terrain have given it this turn."""
        return heat_after_turn(
            self.unit,
            self.now,
            self.unit.heat,
            fired=False,
            from_weapons=self.heat_from_weapons,
            from_terrain=self.heat_from_terrain,
        )

    @property
    def can_cool(self) -> bool:
        """Says whether it could still hold fire this turn, and would be the cooler for it."""
        free = not (self.attacked or self.out_of_action)
        return free and self.unit.heat > 0 and self.heat_if_it_holds_fire < self.coming_heat

    @property
    def out_of_action(self) -> str | None:
        """Says why it can neither move nor attack this turn, where that is so."""
        return out_of_action(self.now, self.unit.heat)

    def require_in_play(self) -> None:
        if self.unit.withdrawn:
            raise InputError(f"{self.unit.name} has left the field.")
        if self.now.destroyed:
            raise InputError(f"{self.unit.name} is destroyed.")

    def require_crew(self) -> None:
        """Refuses a unit that can do nothing of its own accord."""
        self.require_in_play()
        if self.unit.bailed_out:
            raise InputError(f"The crew of {self.unit.name} has bailed out.")

    def verify(self) -> None:
        super().verify()
        if self.marked:
            self.unit.changed(hits=(*self.unit.hits, *self.marked))


CardState = State[Scenario, CardSheet]
