"""Can a withdrawing unit make it home under fire? The exact odds at each pace, turn by turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from rearguard.alphastrike.combat.fire import Blow, Volley
from rearguard.alphastrike.combat.heat import heat_after_turn
from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.movement.harm import toll
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.odds.distribution import Walk
from rearguard.alphastrike.odds.pursuit import (
    Pursuit,
    attack_of,
    choose_pursuers,
    defence_of,
)
from rearguard.alphastrike.odds.routes import Routes, Step
from rearguard.alphastrike.odds.shots import percent
from rearguard.alphastrike.ruling import PACES, Pace
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.errors import InputError
from rearguard.reasons import OUR_READING, Reason, listed

MOST_TURNS = 50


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


@dataclass(frozen=True, slots=True)
class Escape:
    """A withdrawing unit's chances. `model` says what they assume."""

    unit: str
    pursuers: tuple[str, ...]
    paces: Mapping[Pace, tuple[Fates, ...] | None]
    """One entry a turn, so the last is the outcome. None for a pace with no safe route."""
    model: tuple[Reason, ...]

    def __str__(self) -> str:
        ends = [f"{percent(turns[-1].escaped)} at {pace} pace" for pace, turns in self.paces.items() if turns]
        return (
            f"{self.unit} escapes {listed(ends)}." if ends else f"{self.unit} is cut off: it cannot escape."
        )


def escape(scenario: Scenario, name: str, pursuers: Sequence[str] | None = None) -> Escape:
    """The odds that the unit `name` gets off the table, chased by `pursuers`: by default all that fight."""
    unit = scenario.unit(name)
    _refuse_unless_withdrawing(scenario, unit)
    chasing = choose_pursuers(scenario, unit, pursuers)
    routes, pursuit = Routes(scenario, unit), Pursuit(scenario, unit, chasing)
    paces: dict[Pace, tuple[Fates, ...] | None] = dict.fromkeys(PACES)
    for pace in PACES:
        if pace != "jump" or unit.condition.jump:
            paces[pace] = _Flight(scenario, unit, pace, routes, pursuit).follow()
    names = tuple(pursuer.name for pursuer in chasing)
    return Escape(unit.name, names, paces, _model(names))


def _refuse_unless_withdrawing(scenario: Scenario, unit: Unit) -> None:
    now = unit.condition
    if not (scenario.must_withdraw(unit, now) and now.mobile):
        cause = f"is {rule(scenario, [unit.name])[0].status}"
    elif unit.is_aerospace:
        cause = "is an aerospace unit"
    elif unit.at is None:
        cause = "has no place on a table or map"
    elif scenario.at_home(unit, unit.at):
        cause = "has already withdrawn"
    else:
        return
    raise InputError(
        f"{unit.name} {cause}, so it has no escape odds. Give a shot, such as 3@7, for its odds."
    )


def _model(pursuers: tuple[str, ...]) -> tuple[Reason, ...]:
    if not pursuers:
        return (Reason("pursuit", "No enemy pursues it, so nothing fires at it.", OUR_READING),)
    chase = (
        "Each pursuer closes in at its ground Move, straight over any terrain, and fires in every turn "
        "that it is in range. Line of sight is assumed. It keeps its present damage and heat, and never "
        "hits the rear."
    )
    route = (
        "The unit plans its route again whenever damage or heat slows it, with the others standing where "
        "they are now. It leaves on reaching the edge, before that turn's fire."
    )
    reply = (
        "Unless it sprints or has heat to shed, it fires at the pursuer that it can expect to hurt most. "
        "It is followed until it leaves, is immobilized, is cut off or is destroyed."
    )
    return (
        Reason("pursuit", chase, OUR_READING, pursuers),
        Reason("route", route, OUR_READING),
        Reason("return-fire", reply, OUR_READING),
    )


class _Spot(NamedTuple):
    """Where a turn leaves the unit, and at what heat. `at` is None once it is off the table."""

    at: Place | None
    heat: int = 0


class _Flight:
    """Walks the unit home at one pace."""

    def __init__(self, scenario: Scenario, unit: Unit, pace: Pace, routes: Routes, pursuit: Pursuit) -> None:
        self._scenario, self._unit, self._pursuit = scenario, unit, pursuit
        self._fires, self._minds_armor = pace != "sprint", routes.minds_armor
        self._hopeless = pursuit.hopeless_fire_control() if self._fires else 0
        self._turn = 0
        self._tally = dict.fromkeys(Fates._fields, 0.0)
        self._next_step = cache(lambda now, heat: routes.next_step(now, heat, pace))
        self._attack = cache(lambda now, moved: attack_of(unit, now, 0, moved))
        self._defence = cache(partial(defence_of, unit))

    def _what_counts(self, now: Condition) -> Condition:
        """Fire-control hits count only until it can hit nothing."""
        most = self._hopeless if any(now.damage) else 0
        return now if now.fire_control_hits <= most else now._replace(fire_control_hits=most)

    def follow(self) -> tuple[Fates, ...] | None:
        unit, tally = self._unit, self._tally
        walk = Walk(unit, _Spot(unit.at, unit.heat), self._what_counts)
        turns: list[Fates] = []
        while walk and self._turn <= MOST_TURNS:
            dealt, tally["under_way"] = tally["damage_dealt"], 0
            self._turn += 1
            walk.turn(self._go_on, self._minds_armor)
            *shares, _ = tally.values()
            # Dividing by the total keeps a certainty at exactly 1, whatever the floats lost on the way.
            turns.append(Fates._make([*(share / sum(shares) for share in shares), dealt]))
        # The first entry is how things stand before it moves.
        return tuple(turns[1:]) or None

    def _go_on(self, spot: _Spot, now: Condition, chance: float) -> tuple[_Spot, Volley] | None:
        """Counts how the last turn left the unit. If it is still under way, it takes its next step."""
        step = None
        if now.destroyed:
            fate = "destroyed"
        elif not spot.at:
            fate = "escaped"
        elif not now.mobile:
            fate = "immobilized"
        else:
            step = self._next_step(now, spot.heat)(spot.at)
            fate = "under_way" if step else "cut_off"
        self._tally[fate] += chance
        return step and self._take(step, now, spot.heat, chance)

    def _take(self, step: Step, now: Condition, heat: int, chance: float) -> tuple[_Spot, Volley]:
        """Where the step leaves the unit, and all that strikes it: the terrain, and then the pursuers."""
        pursuit, coming_heat = self._pursuit, 0
        terrain: Volley = ()
        if step.exposure and (price := toll(self._scenario, self._unit, now, [step.exposure])):
            points = price.damage if price.survives else now.armor + now.structure
            terrain, coming_heat = ((Blow(points, False, 1),),), price.heat
        if step.leaves:
            return _Spot(None), terrain
        contact = pursuit.contact(self._turn, step.end)
        if self._fires and not (heat or now.stunned):
            damage = pursuit.reply(contact, now.damage, self._attack(now, step.moved))
            self._tally["damage_dealt"] += chance * damage
            coming_heat += heat_after_turn(self._unit, now, 0, fired=damage > 0)
        volley = pursuit.volley(contact, self._defence(now, heat, step.moved, step.in_woods))
        return _Spot(step.end, coming_heat), terrain + volley
