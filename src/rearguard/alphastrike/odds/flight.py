"""Can a withdrawing unit make it home under fire? The exact odds at each pace, turn by turn."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, cast

from rearguard.alphastrike.hits import Condition
from rearguard.alphastrike.odds.fire import Blow, heat_from_firing
from rearguard.alphastrike.odds.pursuit import (
    Pursuit,
    Volley,
    attack_of,
    choose_pursuers,
    defence_of,
)
from rearguard.alphastrike.odds.routes import Routes, Step
from rearguard.alphastrike.odds.shots import percent
from rearguard.alphastrike.odds.walk import Spread, Walk
from rearguard.alphastrike.ruling import PACES, Pace
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.alphastrike.toll import toll
from rearguard.alphastrike.withdrawal import rule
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
        "Each turn the unit plans its route again, with the damage that it has by then and with the others "
        "standing where they are now. It leaves on reaching the edge, before that turn's fire."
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


class _Flight:
    """Walks the unit home at one pace. Its state is a place, a level of heat, and a state of the `Walk`."""

    def __init__(self, scenario: Scenario, unit: Unit, pace: Pace, routes: Routes, pursuit: Pursuit) -> None:
        self._scenario, self._unit, self._pursuit = scenario, unit, pursuit
        self._fires = pace != "sprint"
        self._hopeless = pursuit.hopeless_fire_control() if self._fires else 0
        self._walk = Walk(unit, self._what_counts)
        self._tally = dict.fromkeys(Fates._fields, 0.0)
        now = self._walk.conditions
        self._next_step = cache(lambda state, heat: routes.next_step(now[state], heat, pace))
        self._attack = cache(lambda state, moved: attack_of(unit, now[state], 0, moved))
        self._defence = cache(lambda state, *stance: defence_of(unit, now[state], *stance))

    def _what_counts(self, now: Condition) -> Condition:
        """Fire-control hits count only until it can hit nothing."""
        most = self._hopeless if any(now.damage) else 0
        return now if now.fire_control_hits <= most else now._replace(fire_control_hits=most)

    def follow(self) -> tuple[Fates, ...] | None:
        walk, tally, start = self._walk, self._tally, (cast(Place, self._unit.at), self._unit.heat)
        if self._fate(walk.start, *start):
            return None
        under_way = {start: {walk.start: 1.0}}
        turns: list[Fates] = []
        while under_way and len(turns) < MOST_TURNS:
            targets = self._move(under_way, len(turns) + 1)
            under_way, tally["under_way"] = defaultdict(lambda: defaultdict(float)), 0
            for (at, heat, volley), spread in targets.items():
                for blows in volley:
                    spread = walk.fire(spread, blows)
                for state, chance in spread.items():
                    fate = self._fate(state, at, heat)
                    tally[fate or "under_way"] += chance
                    if not fate:
                        under_way[at, heat][state] += chance
            *shares, dealt = tally.values()
            # Dividing by the total keeps a certainty at exactly 1, whatever the floats lost on the way.
            turns.append(Fates._make([*(share / sum(shares) for share in shares), dealt]))
        return tuple(turns)

    def _move(
        self, under_way: Mapping[tuple[Place, int], Spread], turn: int
    ) -> Mapping[tuple[Place, int, Volley], Spread]:
        """Moves and fires in every state. What is left is sorted by place, heat and the fire to come."""
        walk, pursuit, tally = self._walk, self._pursuit, self._tally
        targets: dict[tuple[Place, int, Volley], Spread] = defaultdict(lambda: defaultdict(float))
        for (at, heat), spread in under_way.items():
            walk.spend(len(spread))
            for state, chance in spread.items():
                now, step = walk.conditions[state], cast(Step, self._next_step(state, heat)(at))
                price = toll(self._scenario, self._unit, now, [step.exposure]) if step.exposure else None
                if price and not price.survives:
                    tally["destroyed"] += chance
                    continue
                if step.leaves:
                    tally["escaped"] += chance
                    continue
                contact, coming_heat = pursuit.contact(turn, step.end), 0
                if self._fires and not (heat or now.stunned):
                    damage = pursuit.reply(contact, now.damage, self._attack(state, step.moved))
                    tally["damage_dealt"] += chance * damage
                    coming_heat = heat_from_firing(self._unit, now) if damage else 0
                volley = pursuit.volley(contact, self._defence(state, heat, step.moved, step.in_woods))
                if price:
                    volley = ((Blow(price.damage, False, 1),), *volley)
                    coming_heat += price.heat
                targets[step.end, coming_heat, volley][walk.recovered(state)] += chance
        return targets

    def _fate(self, state: int, at: Place, heat: int) -> str | None:
        now = self._walk.conditions[state]
        if now.destroyed:
            return "destroyed"
        if not now.mobile:
            return "immobilized"
        return None if self._next_step(state, heat)(at) else "cut_off"
