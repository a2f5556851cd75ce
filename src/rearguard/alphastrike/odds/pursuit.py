"""Works out the fire both ways between a withdrawing unit and the enemies that chase it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from rearguard.alphastrike.combat import fire
from rearguard.alphastrike.combat.aim import ground_move, on_foot
from rearguard.alphastrike.combat.fire import BANDS, Blow, Combatant, Moved, Shot, Volley, band_at
from rearguard.alphastrike.combat.sight import Cover
from rearguard.alphastrike.combat.sight_lines import sight_lines
from rearguard.alphastrike.hits import SHUTDOWN, apply_hit, recovered
from rearguard.alphastrike.odds.waypoints import Chase, EmptyField
from rearguard.alphastrike.scenario import Place, Scenario, Unit

_WAYPOINTS_TRIED = 8
"""A pursuer with no clear shot straight ahead looks for one from this many of its best waypoints."""


class FiringLine(NamedTuple):
    """How one pursuer and the unit stand to each other when they fire."""

    band: int
    moved: Moved
    """This says how the pursuer moved."""
    cover: int
    """This is the unit's `Cover`, and `cover_back` is the pursuer's."""
    cover_back: int = Cover.BLOCKED


class Contact(NamedTuple):
    """Holds each pursuer's line, or None where it is out of range or out of sight."""

    first_turn: bool
    lines: tuple[FiringLine | None, ...]


class Pursuer:
    """One enemy. Where it fires from depends only on the turn and the unit's place, so states still merge."""

    def __init__(self, enemies: "Enemies", pursuer: Unit, moved: Moved | None, attacked: bool) -> None:
        scenario, unit = enemies.field.scenario, enemies.unit
        self.name, self._unit, self._sight = pursuer.name, unit, enemies.sight
        self._has_attacked = attacked
        now, heat = pursuer.condition, pursuer.heat
        later, later_heat = recovered(now), 0 if heat >= SHUTDOWN else heat
        first_move = 0 if moved else ground_move(scenario, pursuer, now, heat)
        later_move = ground_move(scenario, pursuer, later, later_heat)
        self._first = Combatant(pursuer, now, heat, moved or on_foot(first_move))
        self._later = Combatant(pursuer, later, later_heat, on_foot(later_move))
        self._chase = Chase(enemies.field, pursuer, unit, first_move, later_move)
        self._own = enemies.sight.stature(pursuer, now)
        self._quarry = enemies.sight.stature(unit, unit.condition)
        self._covers: dict[tuple[Place, Place], int] = {}
        self._covers_back: dict[tuple[Place, Place], int] = {}
        self._range, self._worth = cache(self._range_between), cache(self._worth_of)

    def combatant(self, first_turn: bool, moved: Moved) -> Combatant:
        return (self._first if first_turn else self._later)._replace(moved=moved)

    def shot(self, first_turn: bool, line: FiringLine, defence: Sequence[int]) -> Shot | None:
        """Returns its shot along `line`, at a unit whose own modifiers at each band are `defence`."""
        attacker = self.combatant(first_turn, line.moved)
        if fire.cannot_attack(attacker) or (first_turn and self._has_attacked):
            return None
        points = fire.weapon_damage(attacker.card, attacker.now, self._unit, line.band).points
        modifiers = fire.attacker_modifiers(attacker) + fire.cover_modifiers(line.cover)
        shot = Shot(points, fire.total(modifiers) + BANDS[line.band].modifier + defence[line.band])
        return shot if shot.damage and shot.chance else None

    def lines(self, turn: int, places: Iterable[Place], goals: Sequence[Place]) -> dict[Place, FiringLine]:
        """Returns its line to each place that it can fire on in `turn`. Its ways lead toward `goals`."""
        chase, first_turn = self._chase, turn == 1
        usual = (self._first if first_turn else self._later).moved
        in_range = [place for place in places if self._bands(turn, place)]
        straight = {}
        for place in in_range:
            end = chase.straight_at(place, turn)
            straight[place] = [(end, usual)] if end else []
        best = self._best_of(first_turn, straight)

        def could_do_better(place: Place) -> bool:
            if place not in best:
                return True
            worth, bands = self._line_worth(first_turn, best[place][1]), self._bands(turn, place)
            return any(self._worth(first_turn, band, usual, Cover.NONE) > worth for band in bands)

        # Ways around the terrain are planned only where running straight gives less than the best shot.
        if self._farthest(turn) and (wanting := list(filter(could_do_better, in_range))):
            on_its_ways = (waypoint for goal in goals for waypoint in chase.waypoints_toward(goal))
            reached: set[tuple[Place, Moved]] = {
                (waypoint.at, "jump" if waypoint.by_jump and waypoint.turn == turn else usual)
                for waypoint in on_its_ways
                if waypoint.turn <= turn
            }
            tried = {
                place: straight[place] + self._promising(reached, first_turn, place) for place in wanting
            }
            best |= self._best_of(first_turn, tried)

        back = [(place, waypoint) for place, (waypoint, _) in best.items()]
        self._look(self._covers_back, back, at_quarry=False)
        return {
            place: line._replace(cover_back=self._covers_back[place, waypoint])
            for place, (waypoint, line) in best.items()
        }

    def gets_a_shot(self, ends: Sequence[Place], goals: Sequence[Place]) -> bool:
        """Says whether it could hurt a unit that ends its turns at `ends`."""
        lines = ((turn, self.lines(turn, [end], goals).get(end)) for turn, end in enumerate(ends, 1))
        return any(line and self._line_worth(turn == 1, line) for turn, line in lines)

    def _bands(self, turn: int, place: Place) -> range:
        """Returns the range bands that it could fire from in `turn`, if no terrain were in its way."""
        inches = self._chase.range_to(self._chase.start, place)
        nearest, farthest = band_at(inches - self._farthest(turn)), band_at(inches)
        if nearest is None:
            return range(0)
        return range(nearest, len(BANDS) if farthest is None else farthest + 1)

    def _farthest(self, turn: int) -> float:
        """Returns the most inches that it can have covered by the end of `turn`, on foot or in jumps."""
        turns_moved = turn if self._chase.reach(1) else turn - 1
        return max(self._chase.reach(turn), turns_moved * self._later.now.jump)

    def _promising(
        self, waypoints: Iterable[tuple[Place, Moved]], first_turn: bool, place: Place
    ) -> list[tuple[Place, Moved]]:
        """Returns the waypoints that would give the best shots if sight were clear, and its start."""
        ranked: list[tuple[float, float, Place, Moved]] = []
        for at, moved in waypoints:
            inches, band = self._range(at, place)
            if band is not None:
                ranked.append((-self._worth(first_turn, band, moved, Cover.NONE), inches, at, moved))
        best = sorted(ranked)[:_WAYPOINTS_TRIED]
        return [*((at, moved) for _, _, at, moved in best), (self._chase.start, "stood")]

    def _best_of(
        self, first_turn: bool, waypoints: Mapping[Place, Sequence[tuple[Place, Moved]]]
    ) -> dict[Place, tuple[Place, FiringLine]]:
        """Picks the best waypoint for each place, of those with a line to it. The first wins a tie."""
        pairs = [(waypoint, place) for place, tried in waypoints.items() for waypoint, _ in tried]
        self._look(self._covers, pairs, at_quarry=True)
        best = {}
        for place, tried in waypoints.items():
            options = []
            for waypoint, moved in tried:
                (_, band), cover = self._range(waypoint, place), self._covers[waypoint, place]
                if band is not None and cover != Cover.BLOCKED:
                    options.append((waypoint, FiringLine(band, moved, cover)))
            if options:
                best[place] = max(options, key=lambda option: self._line_worth(first_turn, option[1]))
        return best

    def _look(
        self, known: dict[tuple[Place, Place], int], pairs: Iterable[tuple[Place, Place]], at_quarry: bool
    ) -> None:
        """Adds to `known` the cover along each line that it lacks, in one batch."""
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            viewer, viewed = (self._own, self._quarry) if at_quarry else (self._quarry, self._own)
            starts, ends = zip(*new, strict=True)
            known.update(zip(new, self._sight.cover(viewer, starts, viewed, ends).tolist(), strict=True))

    def _range_between(self, waypoint: Place, place: Place) -> tuple[float, int | None]:
        """Returns the range in inches, and its band."""
        inches = self._chase.range_to(waypoint, place)
        return inches, band_at(inches)

    def _line_worth(self, first_turn: bool, line: FiringLine) -> float:
        return self._worth(first_turn, line.band, line.moved, line.cover)

    def _worth_of(self, first_turn: bool, band: int, moved: Moved, cover: int) -> float:
        """Returns the damage that it can expect to do with such a shot, to the unit as it moves now."""
        moving = Combatant(self._unit, recovered(self._unit.condition), 0, "ground")
        shot = self.shot(first_turn, FiringLine(band, moved, cover), defence_of(moving))
        return shot.chance * shot.damage if shot else 0


class Enemies:
    """Makes a `Pursuer` of any of a unit's enemies. They all share one view of the battlefield."""

    def __init__(self, scenario: Scenario, unit: Unit, moved: Mapping[str, Moved], attacked: Collection[str]):
        self.unit, self.sight = unit, sight_lines(scenario)
        self.field = EmptyField(scenario)
        self.pursuer = cache(
            lambda enemy: Pursuer(self, enemy, moved.get(enemy.name), enemy.name in attacked)
        )


def defence_of(target: Combatant) -> tuple[int, ...]:
    """Returns what a target adds to the number needed, at each range band."""
    return tuple(fire.total(fire.target_modifiers(target, band)) for band in range(len(BANDS)))


class Pursuit:
    """All of the pursuers together."""

    def __init__(self, unit: Unit, pursuers: Sequence[Pursuer]) -> None:
        self._unit, self._pursuers = unit, pursuers
        self.volley, self.reply = cache(self._volley), cache(self._reply)
        self._blows, self._answer = cache(self._blows_of), cache(self._answer_to)

    def contacts(self, turn: int, places: Collection[Place], goals: Sequence[Place]) -> dict[Place, Contact]:
        """Returns the contact at each place where the unit may end its move of `turn`."""
        lines = [pursuer.lines(turn, places, goals) for pursuer in self._pursuers]
        return {place: Contact(turn == 1, tuple(line.get(place) for line in lines)) for place in places}

    def hopeless_fire_control(self) -> int:
        """Returns the fewest fire-control hits with which the unit could hit no pursuer after this turn."""
        standing = (
            pursuer.combatant(False, moved) for pursuer in self._pursuers for moved in ("stood", "ground")
        )
        easiest = min((min(defence_of(target)) for target in standing), default=0)
        now = self._unit.condition._replace(fire_control_hits=0)
        while fire.total(fire.attacker_modifiers(Combatant(self._unit, now, 0, "stood"))) + easiest <= 12:
            now = apply_hit(self._unit, now, "fire-control")
        return now.fire_control_hits

    def _in_sight(self, contact: Contact) -> list[tuple[Pursuer, FiringLine]]:
        return [(pursuer, line) for pursuer, line in zip(self._pursuers, contact.lines, strict=True) if line]

    def _volley(self, contact: Contact, defence: tuple[int, ...]) -> Volley:
        """Returns those of the pursuers' shots that can hurt."""
        shots = (self._blows(one, contact.first_turn, line, defence) for one, line in self._in_sight(contact))
        return tuple(filter(None, shots))

    def _blows_of(
        self, pursuer: Pursuer, first_turn: bool, line: FiringLine, defence: tuple[int, ...]
    ) -> tuple[Blow, ...]:
        shot = pursuer.shot(first_turn, line, defence)
        return shot.blows(self._unit) if shot else ()

    def _reply(self, contact: Contact, damage: tuple[float, ...], attack: int) -> float:
        """Returns the damage that the unit can expect from its best shot. `0*` is worth just its 0.5."""
        lines = self._in_sight(contact)
        return max(
            (self._answer(one, contact.first_turn, line, damage, attack) for one, line in lines), default=0
        )

    def _answer_to(
        self, pursuer: Pursuer, first_turn: bool, line: FiringLine, damage: tuple[float, ...], attack: int
    ) -> float:
        if line.cover_back == Cover.BLOCKED:
            return 0
        target, now = pursuer.combatant(first_turn, line.moved), self._unit.condition._replace(damage=damage)
        points = fire.weapon_damage(self._unit, now, target.card, line.band).points
        modifiers = fire.target_modifiers(target, line.band) + fire.cover_modifiers(line.cover_back)
        return points * Shot(points, attack + BANDS[line.band].modifier + fire.total(modifiers)).chance
