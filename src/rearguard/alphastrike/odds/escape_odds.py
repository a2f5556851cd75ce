"""Can a withdrawing unit make it home under fire? Gives the odds at each pace, turn by turn."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from rearguard.alphastrike.combat.aim import moves_of
from rearguard.alphastrike.combat.fire import Moved
from rearguard.alphastrike.hits import Hit
from rearguard.alphastrike.movement.withdrawal import rule
from rearguard.alphastrike.odds.getaway import Fates, Getaway, SoFar
from rearguard.alphastrike.odds.pursuers import LIKELY_PURSUERS, enemies_of, likely_pursuers, named_pursuers
from rearguard.alphastrike.odds.pursuit import Enemies, Pursuit
from rearguard.alphastrike.odds.routes import MOST_TURNS, Routes
from rearguard.alphastrike.odds.shots import LEAST_SHOWN, percent
from rearguard.alphastrike.ruling import PACES, Pace
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.errors import InputError
from rearguard.reasons import OUR_READING, Reason, counted, listed


@dataclass(frozen=True, slots=True)
class Escape:
    """A withdrawing unit's chances. `model` says what they assume."""

    unit: str
    pursuers: tuple[str, ...]
    paces: Mapping[Pace, tuple[Fates, ...] | None]
    """Each pace has an entry a turn, so the last is the outcome. It is None where there is no safe route."""
    model: tuple[Reason, ...]

    @property
    def unopposed(self) -> bool:
        """Nothing pursues it and nothing else can stop it, so that 100% would tell a player nothing."""
        ends = [turns[-1] for turns in self.paces.values() if turns]
        return bool(ends) and not self.pursuers and all(end.escaped == 1 for end in ends)

    def __str__(self) -> str:
        paces = {pace: turns for pace, turns in self.paces.items() if turns}
        if not paces:
            return f"{self.unit} is cut off: it cannot escape."
        if self.unopposed:
            ends = [f"{counted(len(turns), 'turn')} at {pace} pace" for pace, turns in paces.items()]
            return f"No enemy pursues {self.unit}, so there are no odds to give. It needs {listed(ends)}."
        ends = [f"{percent(turns[-1].escaped)} at {pace} pace" for pace, turns in paces.items()]
        unfinished = any(turns[-1].under_way >= LEAST_SHOWN for turns in paces.values())
        within = f"Within {MOST_TURNS} turns, " if unfinished else ""
        return f"{within}{self.unit} escapes {listed(ends)}."


def escape(
    scenario: Scenario,
    name: str,
    pursuers: Sequence[str] | None = None,
    *,
    moved: Mapping[str, str] = {},
    attacked: Collection[str] = (),
    marked: Sequence[Hit] = (),
    marked_heat: int = 0,
) -> Escape:
    """Returns the odds that the unit `name` gets home, chased by `pursuers`, or else by a likely few.

    In the middle of a turn, `moved` says which units have moved and how, and `attacked` which have had their
    shot. `marked` and `marked_heat` are what the unit has taken, and will feel from the End Phase.
    """
    unit = scenario.unit(name)
    _refuse_unless_withdrawing(scenario, unit)
    chasing = None if pursuers is None else named_pursuers(scenario, unit, pursuers)
    fighting = [one for one in enemies_of(scenario, unit) if not scenario.must_withdraw(one, one.condition)]
    placed = [enemy for enemy in fighting if enemy.at is not None]
    if chasing is None and fighting and not placed:
        raise InputError(
            f"{unit.name} has no escape odds yet: none of its enemies has a place on the battlefield."
        )

    moves, have_attacked = moves_of(scenario, moved), {scenario.unit(one).name for one in attacked}
    so_far = SoFar(moves.get(unit.name), unit.name in have_attacked, tuple(marked), marked_heat)
    routes, enemies = Routes(scenario, unit), Enemies(scenario, unit, moves, have_attacked)
    tried = [pace for pace in PACES if pace != "jump" or unit.condition.jump]
    getaways = {pace: way for pace in tried if (way := Getaway(scenario, unit, pace, routes, so_far)).moves}
    if chasing is None:
        chasing = _likely(scenario, enemies, placed, next(iter(getaways.values()), None))
    pursuit = Pursuit(unit, [enemies.pursuer(enemy) for enemy in chasing])
    paces = {pace: getaways[pace].follow(pursuit) if pace in getaways else None for pace in PACES}

    names = tuple(pursuer.name for pursuer in chasing)
    model = _model(names, so_far.moved)
    if pursuers is None:
        model = (*_left_out(names, fighting), *model)
    return Escape(unit.name, names, paces, model)


def _likely(scenario: Scenario, enemies: Enemies, placed: Sequence[Unit], way: Getaway | None) -> list[Unit]:
    """Judges the enemies by the unit's way home at its first pace."""
    if not way:
        return likely_pursuers(scenario, enemies.unit, cast(Place, enemies.unit.at), placed, lambda _: True)
    ends = [move.end for move in way.moves if not move.leaves]
    return likely_pursuers(
        scenario,
        enemies.unit,
        way.moves[0].end,
        placed,
        lambda enemy: enemies.pursuer(enemy).gets_a_shot(ends, way.goals),
    )


def _refuse_unless_withdrawing(scenario: Scenario, unit: Unit) -> None:
    now = unit.condition
    if scenario.has_left(unit):
        cause = "has already withdrawn"
    elif unit.bailed_out:
        cause = "has been abandoned by its crew"
    elif not (scenario.must_withdraw(unit, now) and now.mobile):
        cause = f"is {rule(scenario, [unit.name])[0].status}"
    elif unit.is_aerospace:
        cause = "is an aerospace unit"
    elif unit.at is None:
        cause = "has no place on a table or map"
    else:
        return
    raise InputError(
        f"{unit.name} {cause}, so it has no escape odds. Give a shot, such as 3@7, for its odds."
    )


def _left_out(pursuers: tuple[str, ...], fighting: Sequence[Unit]) -> list[Reason]:
    reasons = []
    if others := sum(enemy.at is not None and enemy.name not in pursuers for enemy in fighting):
        text = (
            f"The pursuers are the nearest enemy that gets a shot, and those with no nearer target, "
            f"{LIKELY_PURSUERS} at most. That leaves out {counted(others, 'other enemy', 'other enemies')}."
        )
        reasons.append(Reason("pursuers", text, OUR_READING, pursuers))
    if unplaced := sum(enemy.at is None for enemy in fighting):
        text = (
            f"These odds leave out {counted(unplaced, 'enemy', 'enemies')} with no place on the battlefield."
        )
        reasons.append(Reason("unplaced", text, OUR_READING))
    return reasons


def _model(pursuers: tuple[str, ...], moved: Moved | None) -> tuple[Reason, ...]:
    if not pursuers:
        return (Reason("pursuit", "No enemy pursues it, so nothing fires at it.", OUR_READING),)
    chase = (
        "Each pursuer closes in as fast as the terrain lets it, and fires in every turn that it has range "
        "and a line of sight, with woods and cover counted. It keeps its present damage and heat, and never "
        "overheats, gives heat or hits the rear."
    )
    route = (
        "The unit plans its route again whenever damage or heat slows it, with the others standing where "
        "they are now. It leaves on reaching the edge, before that turn's fire."
    )
    reply = (
        "Unless it sprints or has heat to shed, it fires at the pursuer that it can expect to hurt most. "
        "It is followed until it leaves, is immobilized, is cut off or is destroyed."
    )
    reasons = [
        Reason("pursuit", chase, OUR_READING, pursuers),
        Reason("route", route, OUR_READING),
        Reason("return-fire", reply, OUR_READING),
    ]
    if moved:
        text = "It has made this turn's move, so it takes the fire still to come where it stands."
        reasons.insert(0, Reason("has-moved", text, OUR_READING))
    return tuple(reasons)
