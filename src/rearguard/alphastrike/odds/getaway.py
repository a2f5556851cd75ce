"""Follows a withdrawing unit home at one pace, through every throw of the dice."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, cast

from rearguard.alphastrike.combat import fire
from rearguard.alphastrike.combat.fire import Blow, Combatant, Moved, Volley
from rearguard.alphastrike.combat.heat import heat_after_turn
from rearguard.alphastrike.hits import Condition, Hit, recovered
from rearguard.alphastrike.movement.harm import toll
from rearguard.alphastrike.odds.distribution import Case, Distribution
from rearguard.alphastrike.odds.pursuit import Contact, Pursuit, defence_of
from rearguard.alphastrike.odds.routes import MOST_TURNS, Routes, TurnMove
from rearguard.alphastrike.ruling import Pace
from rearguard.alphastrike.scenario import Place, Scenario, Unit

NEGLIGIBLE = 1e-9
"""Where the unit can be in very many states, one as unlikely as this is not followed."""
CROWDED = 300
LEFT_OUT = 1e-6
"""In a turn with more than `CROWDED` cases, the least likely are left out, up to this chance in all."""


class Fates(NamedTuple):
    """How things stand at the end of a turn. The five chances sum to 1."""

    escaped: float
    immobilized: float
    cut_off: float
    """Damage has left it no safe route at this pace."""
    destroyed: float
    under_way: float
    damage_dealt: float
    """The points that it can expect to have done so far."""


class SoFar(NamedTuple):
    """What the unit has already done and taken in the present turn."""

    moved: Moved | None
    attacked: bool
    hits: tuple[Hit, ...]
    heat: int


class _Stop(NamedTuple):
    """Where a turn leaves the unit, and at what heat. `at` is None once it is off the table."""

    at: Place | None
    heat: int = 0


class Getaway:
    """One unit's way home at one pace."""

    def __init__(self, scenario: Scenario, unit: Unit, pace: Pace, routes: Routes, so_far: SoFar) -> None:
        self._scenario, self._unit, self._pace = scenario, unit, pace
        self._so_far, self._minds_armor = so_far, routes.minds_armor
        self._next_move = cache(lambda now, heat: routes.next_move(now, heat, pace))
        self._attack = cache(
            lambda now, moved: fire.total(fire.attacker_modifiers(Combatant(unit, now, 0, moved)))
        )
        self._defence = cache(lambda now, heat, moved: defence_of(Combatant(unit, now, heat, moved)))
        self._turn = 1
        self._tally = dict.fromkeys(Fates._fields, 0.0)
        self.moves = self._moves_if_unhurt()

    def _moves_if_unhurt(self) -> list[TurnMove]:
        """Returns its moves if nothing more hits it, or none where it has no safe route."""
        unit, start = self._unit, cast(Place, self._unit.at)
        if self._so_far.moved:
            move: TurnMove | None = TurnMove(start, self._so_far.moved, False, {})
        else:
            move = self._next_move(unit.condition, unit.heat)(start)
        moves: list[TurnMove] = []
        while move and len(moves) < MOST_TURNS:
            moves.append(move)
            if move.leaves:
                break
            move = self._next_move(recovered(unit.condition), 0)(move.end)
        return moves if move else []

    @property
    def goals(self) -> list[Place]:
        """Gives the first, the middle and the last of the places where it expects to be shot at."""
        ends = [move.end for move in self.moves if not move.leaves] or [self.moves[0].end]
        return list(dict.fromkeys([ends[0], ends[len(ends) // 2], ends[-1]]))

    def follow(self, pursuit: Pursuit) -> tuple[Fates, ...]:
        """Returns how things stand at the end of each turn."""
        unit, so_far, tally = self._unit, self._so_far, self._tally
        hopeless = 0 if self._pace == "sprint" else pursuit.hopeless_fire_control()

        def what_counts(now: Condition) -> Condition:
            """Fire-control hits count only until it can hit nothing."""
            most = hopeless if any(now.damage) else 0
            return now if now.fire_control_hits <= most else now._replace(fire_control_hits=most)

        # Hits that are already marked change nothing in this turn, and are in force from its end.
        marked = unit.with_hits((*unit.hits, *so_far.hits), stunned="crew-stunned" in so_far.hits)
        states = Distribution[_Stop](marked, what_counts, NEGLIGIBLE)
        ((stop, volley),) = self._take(
            pursuit, [(Case(_Stop(unit.at, unit.heat), unit.condition, 1), self.moves[0])]
        )
        states.begin(stop._replace(heat=max(stop.heat, so_far.heat)), volley, len(self.moves) - 1)

        turns: list[Fates] = []
        while states and self._turn <= MOST_TURNS:
            dealt, tally["under_way"] = tally["damage_dealt"], 0
            self._turn += 1
            states.turn(lambda cases: self._go_on(pursuit, cases), self._minds_armor)
            *shares, _ = tally.values()
            # Dividing by the total keeps a certainty at exactly 1, whatever the floats lost on the way.
            turns.append(Fates._make([*(share / sum(shares) for share in shares), dealt]))
        return tuple(turns)

    def _go_on(self, pursuit: Pursuit, cases: Sequence[Case[_Stop]]) -> list[tuple[_Stop, Volley] | None]:
        """Counts how the last turn left the unit. Where it is still under way, it takes its next move."""
        least = _least_followed(cases)
        moving: dict[int, tuple[Case[_Stop], TurnMove]] = {}
        for index, case in enumerate(cases):
            stop, now, chance = case
            if now.destroyed:
                self._tally["destroyed"] += chance
            elif not stop.at:
                self._tally["escaped"] += chance
            elif not now.mobile:
                self._tally["immobilized"] += chance
            elif chance < least:
                continue
            elif move := self._next_move(now, stop.heat)(stop.at):
                self._tally["under_way"] += chance
                moving[index] = case, move
            else:
                self._tally["cut_off"] += chance
        plans = dict(zip(moving, self._take(pursuit, list(moving.values())), strict=True))
        return [plans.get(index) for index in range(len(cases))]

    def _take(
        self, pursuit: Pursuit, moving: Sequence[tuple[Case[_Stop], TurnMove]]
    ) -> list[tuple[_Stop, Volley]]:
        """Returns where each move leaves the unit, and what strikes it: terrain, and then pursuers."""
        places = dict.fromkeys(move.end for _, move in moving if not move.leaves)
        contacts = pursuit.contacts(self._turn, places, self.goals)
        plans: list[tuple[_Stop, Volley]] = []
        for case, move in moving:
            terrain, terrain_heat = self._toll(move, case.now)
            if move.leaves:
                plans.append((_Stop(None), terrain))
                continue
            contact = contacts[move.end]
            fired = self._fire_back(pursuit, contact, case, move.moved)
            heat = heat_after_turn(self._unit, case.now, 0, fired, from_terrain=terrain_heat)
            volley = pursuit.volley(contact, self._defence(case.now, case.label.heat, move.moved))
            plans.append((_Stop(move.end, heat), terrain + volley))
        return plans

    def _toll(self, move: TurnMove, now: Condition) -> tuple[Volley, int]:
        """Returns the damage and the heat that the terrain gives."""
        if not (move.exposure and (price := toll(self._scenario, self._unit, now, [move.exposure]))):
            return (), 0
        points = price.damage if price.survives else now.armor + now.structure
        return ((Blow(points, False, 1),),), price.heat

    def _fire_back(self, pursuit: Pursuit, contact: Contact, case: Case[_Stop], moved: Moved) -> bool:
        """Counts the unit's own shot, and says whether it takes one. With heat to shed it holds its fire."""
        first_turn = self._turn == 1
        pace = self._so_far.moved if first_turn and self._so_far.moved else self._pace
        if pace == "sprint" or case.label.heat or case.now.stunned or (first_turn and self._so_far.attacked):
            return False
        damage = pursuit.reply(contact, case.now.damage, self._attack(case.now, moved))
        self._tally["damage_dealt"] += case.chance * damage
        return damage > 0


def _least_followed(cases: Sequence[Case[_Stop]]) -> float:
    """Returns the chance below which a case is left out. Each costs a route, and most are freaks."""
    if len(cases) <= CROWDED:
        return 0
    left_out = 0.0
    for chance in sorted(case.chance for case in cases):
        left_out += chance
        if left_out > LEFT_OUT:
            return chance
    return 1
