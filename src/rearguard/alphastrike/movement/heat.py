"""What heat does to a withdrawal: the heat that a route gives, and the turns that firing costs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from rearguard.alphastrike.hits import SHUTDOWN, Condition, heated_move, out_of_action, recovered
from rearguard.alphastrike.movement.planner import Speed
from rearguard.alphastrike.movement.tape import inches
from rearguard.alphastrike.ruling import Move, Pace
from rearguard.alphastrike.scenario import Unit
from rearguard.reasons import OUR_READING, Reason

MOST_TURNS_FIRING = 30
"""A unit that keeps firing is followed for this many turns."""

_MOST_REPLANS = 100

Moves = tuple[Move, ...]
Start = TypeVar("Start")
"""A way starts from a place or, with no battlefield, from so many inches to go."""


@dataclass(frozen=True, slots=True)
class HeatPlanner(Generic[Start]):
    """Plans a unit's way home again whenever its heat changes, as a running battle would."""

    unit: Unit
    now: Condition
    pace: Pace
    route: Callable[[Start, Speed], Moves | None]
    start_after: Callable[[Move], Start]
    heat_from: Callable[[Move], int] = lambda _move: 0
    """It says how much heat the terrain gives on a move."""
    ends_in_water: Callable[[Move], bool] = lambda _move: False

    def speed(self, heat: int | None) -> Speed:
        """Returns its speed this turn if `heat` is None, and otherwise on a later turn with that heat."""
        return Speed.of(self.unit, self.now if heat is None else recovered(self.now), self.pace, heat)

    def holding_fire(self, start: Start, heat: int | None = None) -> Moves | None:
        """Returns the way home of a unit that never stays hot: each turn has only the last one's heat."""
        done: Moves = ()
        moves = self.route(start, self.speed(heat))
        for _ in range(_MOST_REPLANS):
            if moves is None:
                break
            heats = enumerate(map(self.heat_from, moves[:-1]), 1)
            turns, heat = next(((turns, heat) for turns, heat in heats if heat), (0, 0))
            if not heat:
                break
            done += moves[:turns]
            moves = self.route(self.start_after(done[-1]), self.speed(heat))
        return None if moves is None else done + moves

    def cost_of_firing(self, moves: Moves, turn: int) -> tuple[int | None, list[Reason]]:
        """Says how heat or a stun delays the way home `moves`, which starts on the battle's turn `turn`.

        The number is the turns that it takes if it keeps firing, where that is more and it still gets home.
        """
        unit, now = self.unit, self.now
        reasons, sentences = [], []
        if why := out_of_action(now, unit.heat):
            code = "stunned" if now.stunned else "shutdown"
            reasons.append(
                Reason(code, f"{why.capitalize()}, so it stands for the first turn.", "CE p.48-53")
            )
        elif (move := heated_move(unit, now, unit.heat)) != heated_move(unit, now, 0):
            sentences.append(f"Heat {unit.heat} makes its Move {inches(move)} on the first turn.")
            sentences.append("The route assumes that it holds fire once, which clears the heat.")
        runs_hot = unit.family == "mech" and now.engine_hits > 0
        turns: int | None = len(moves)
        if (sentences or runs_hot) and self.pace != "sprint" and 1 < len(moves) <= MOST_TURNS_FIRING:
            turns = self._turns_firing(moves)
            later = turns is None or turns > len(moves)
            if runs_hot and later:
                sentences.append(
                    "Its engine hit adds 1 heat whenever it fires, so the route has it hold fire."
                )
            if sentences:
                sentences.append(f"If it keeps firing, it {_leaving(turns, len(moves), turn)}.")
        if sentences:
            reasons.append(Reason("heat", " ".join(sentences), OUR_READING))
        return (turns if turns and turns > len(moves) else None), reasons

    def _turns_firing(self, moves: Moves) -> int | None:
        """Follows the unit as it fires whenever it can. Returns None if it has not left by the limit."""
        heat, now = self.unit.heat, self.now
        for turn in range(1, MOST_TURNS_FIRING + 1):
            move, moves = moves[0], moves[1:]
            if not moves:
                return turn
            if out_of_action(now, heat):
                heat = 0
            else:
                heat += now.engine_hits if self.unit.family == "mech" else 0
                if heat and self.ends_in_water(move):
                    heat -= 1
            heat, now = min(heat + self.heat_from(move), SHUTDOWN), recovered(now)
            speed = self.speed(heat)
            # A jump is never slowed, so a plan that jumps next need not be made again.
            if not (moves[0].mode == "jump" and speed.first.jump):
                moves = self.route(self.start_after(move), speed) or ()
            if not moves:
                break
        return None


def _leaving(turns: int | None, planned: int, first_turn: int) -> str:
    if turns is None:
        return f"has not left by turn {first_turn + MOST_TURNS_FIRING - 1}"
    return f"{'still leaves' if turns == planned else 'leaves'} on turn {first_turn + turns - 1}"
