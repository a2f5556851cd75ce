"""Works out one unit's attack on another from where they stand, or from what the players say."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

from rearguard.alphastrike.card import Card
from rearguard.alphastrike.combat import fire
from rearguard.alphastrike.combat.abilities import not_counted
from rearguard.alphastrike.combat.fire import (
    BAND_NAMES,
    BANDS,
    BOOK,
    BandName,
    Combatant,
    Damage,
    Modifier,
    Moved,
    Shot,
)
from rearguard.alphastrike.combat.sight import Cover, CoverName, Sight
from rearguard.alphastrike.hits import Condition, heated_move, out_of_action
from rearguard.alphastrike.movement.planner import MINIMUM_MOVE
from rearguard.alphastrike.movement.tape import HEX, length
from rearguard.alphastrike.ruling import Pace
from rearguard.alphastrike.scenario import Place, Scenario, Unit
from rearguard.errors import InputError, quoted
from rearguard.geometry import hexes
from rearguard.geometry.table import bearing
from rearguard.reasons import OUR_READING, Reason, counted

if TYPE_CHECKING:
    from rearguard.alphastrike.combat.sight_lines import SightLines
    from rearguard.alphastrike.combat.sight_rule import Stature

REAR_ARC = 60
_ASSUMED = "With no places to go by, the line of sight is taken to be clear."


class Declared(NamedTuple):
    """What the players say of an attack. Whatever is None is measured on the battlefield."""

    range: float | BandName | None = None
    sight: CoverName | None = None
    rear: bool | None = None
    overheat: int = 0
    physical: bool = False


class Aim(NamedTuple):
    """An attack as worked out. Where there is no `shot`, the first of `reasons` says why."""

    shot: Shot | None
    inches: float
    sight: Sight
    rear: bool
    reasons: tuple[Reason, ...]


def inches_between(scenario: Scenario, one: Unit, one_at: Place, other: Unit, other_at: Place) -> float:
    """Measures the range from base to base, or by hexes."""
    if scenario.map:
        return HEX * hexes.distance(cast(hexes.Hex, one_at), cast(hexes.Hex, other_at))
    return max(math.dist(one_at, other_at) - (one.base + other.base) / 2, 0)


def on_foot(inches: float) -> Moved:
    """Says how a unit counts as having moved when it covers `inches` on the ground."""
    if round(inches, 6) > MINIMUM_MOVE:
        return "ground"
    return "minimum" if inches else "stood"


def moved_along(scenario: Scenario, path: Sequence[Place], mode: Pace) -> Moved:
    """Says how a unit counts as having moved when it follows `path`, which on a map lists every hex."""
    if mode == "jump":
        return "jump" if path[0] != path[-1] else "stood"
    moved = on_foot(HEX * (len(path) - 1) if scenario.map else length(path))
    return "sprint" if mode == "sprint" and moved == "ground" else moved


def ground_move(scenario: Scenario, card: Card, now: Condition, heat: int) -> float:
    """Returns the inches of clear ground that a unit's Move covers this turn."""
    move = 0 if out_of_action(now, heat) else heated_move(card, now, heat)
    if not move:
        return 0
    return max(move - move % HEX if scenario.map else move, MINIMUM_MOVE)


def moves_of(scenario: Scenario, said: Mapping[str, str]) -> dict[str, Moved]:
    """Reads how the players say that units have moved, and keys it by each unit's exact name."""
    moves = {}
    for name, word in said.items():
        unit, moved = scenario.unit(name), cast(Moved, typed(fire.read_moved, word))
        if moved == "jump" and (not unit.condition.jump or out_of_action(unit.condition, unit.heat)):
            raise InputError(f"{unit.name} cannot jump.")
        moves[unit.name] = moved
    return moves


def typed(read: Callable[[object], str], word: str) -> str:
    """Reads a keyword that a player has typed."""
    try:
        return read(word)
    except ValueError as error:
        raise InputError(str(error)) from None


class Gunnery:
    """Aims attacks in one position. A unit that `moved` does not name has made its ground Move."""

    def __init__(self, scenario: Scenario, moved: Mapping[str, Moved]) -> None:
        self.scenario, self._moved = scenario, moved

    @cached_property
    def sight_lines(self) -> "SightLines":
        from rearguard.alphastrike.combat.sight_lines import sight_lines

        return sight_lines(self.scenario)

    def combatant(self, unit: Unit) -> Combatant:
        now = unit.condition
        moved = self._moved.get(unit.name) or on_foot(ground_move(self.scenario, unit, now, unit.heat))
        return Combatant(unit, now, unit.heat, moved)

    def sight(self, attacker: Unit, target: Unit) -> Sight:
        if attacker.at is None or target.at is None:
            return Sight(Cover.NONE, Reason("assumed", _ASSUMED, OUR_READING))
        return self.sight_lines.sight(self._stature(attacker), attacker.at, self._stature(target), target.at)

    def in_water(self, unit: Unit) -> bool:
        return unit.at is not None and bool(self.sight_lines.in_water(self._stature(unit), unit.at)[0])

    def _stature(self, unit: Unit) -> "Stature":
        return self.sight_lines.stature(unit, unit.condition, bool(unit.under_bridge))

    def aim(self, attacker: Unit, target: Unit, declared: Declared) -> Aim:
        """Returns the shot that `attacker` has at `target`, or why it has none."""
        inches = self._range(attacker, target, declared.range)
        sight = Sight.as_seen(declared.sight) if declared.sight else self.sight(attacker, target)
        rear = self._from_behind(attacker, target) if declared.rear is None else declared.rear
        rear = rear and target.family != "infantry"

        def no_shot(cause: str, source: str = BOOK) -> Aim:
            reason = Reason("no-shot", f"{attacker.name} has no shot: {cause}.", source, (attacker.name,))
            return Aim(None, inches, sight, rear, (reason,))

        if cause := self._cannot_attack(attacker) or self._out_of_reach(attacker, inches, declared):
            return no_shot(cause)
        if sight.blocked:
            return no_shot(sight.reason.text.replace("The", "the", 1).rstrip("."), sight.reason.source)
        band = cast(int, fire.band_at(inches))
        damage = self._damage(attacker, target, band, rear, declared)
        measured = None if isinstance(declared.range, str) else _distance(inches)
        if not (damage.points or damage.notes):
            return no_shot(
                f"it does no damage at {BANDS[band].name} range" + (f" ({measured})" if measured else "")
            )

        skill, *own = fire.attacker_modifiers(self.combatant(attacker), declared.physical)
        if declared.physical:
            reach = Modifier(0, "a physical attack")
        else:
            reach = Modifier(
                BANDS[band].modifier, f"{BANDS[band].name} range" + (f", {measured}" if measured else "")
            )
        modifiers = [skill, reach, *own, *fire.target_modifiers(self.combatant(target), band)]
        modifiers += fire.cover_modifiers(sight.cover)
        if rear:
            modifiers.append(
                Modifier(0, f"within the target's rear {REAR_ARC} degrees: +1 damage", OUR_READING)
            )
        needs = fire.total(modifiers)
        shot = Shot(damage.points, needs, rear, attacker.name, tuple(modifiers), damage.heat, damage.notes)
        return Aim(shot, inches, sight, rear, tuple(not_counted(attacker, target, declared.physical)))

    def _range(self, attacker: Unit, target: Unit, given: float | BandName | None) -> float:
        if attacker.name == target.name:
            raise InputError(f"{target.name} cannot fire at itself.")
        for unit in (attacker, target):
            if unit.is_aerospace:
                raise InputError(
                    f"{unit.name} is an aerospace unit. Work the attack out, and give it as a shot."
                )
            if unit.at is None and given is None:
                raise InputError(f"{unit.name} has no place on the battlefield, so give the range in inches.")
        if given is None:
            start, end = cast(Place, attacker.at), cast(Place, target.at)
            return inches_between(self.scenario, attacker, start, target, end)
        if isinstance(given, str):
            return BANDS[BAND_NAMES.index(given)].inches
        if not 0 <= given < math.inf:
            raise InputError(f"A range is 0 inches or more, not {quoted(given)}.")
        return given

    def _cannot_attack(self, attacker: Unit) -> str | None:
        if cause := fire.cannot_attack(self.combatant(attacker)):
            return cause
        if attacker.bailed_out:
            return "its crew has bailed out"
        return "it has withdrawn" if self.scenario.has_left(attacker) else None

    def _out_of_reach(self, attacker: Unit, inches: float, declared: Declared) -> str | None:
        if not declared.physical:
            return f"{_distance(inches)} is beyond Long range" if fire.band_at(inches) is None else None
        if not fire.can_strike(attacker):
            return "only a 'Mech, a ProtoMech or a unit with MEL makes a physical attack"
        # Bases in neighbouring hexes are less than an inch apart, although the range counts as 2 inches.
        reach = HEX if self.scenario.map else fire.physical_reach(attacker)
        if round(inches, 6) > reach:
            return f"a physical attack reaches {_distance(reach)}, and the range is {_distance(inches)}"
        return None

    def _damage(self, attacker: Unit, target: Unit, band: int, rear: bool, declared: Declared) -> Damage:
        if declared.physical:
            if declared.overheat:
                raise InputError(f"{attacker.name} cannot overheat in a physical attack.")
            if not attacker.size:
                raise InputError(f"A physical attack does damage by Size, so give {attacker.name} its size.")
            return Damage(fire.physical_damage(attacker))
        most = fire.most_overheat(attacker, band)
        if not 0 <= declared.overheat <= most:
            if attacker.overheat and not most:
                raise InputError(f"{attacker.name} cannot overheat at Long range: it has no OVL.")
            raise InputError(
                f"{attacker.name} cannot overheat by {quoted(declared.overheat)}: its card has OV {most}."
            )
        return fire.weapon_damage(attacker, attacker.condition, target, band, declared.overheat, rear)

    def _from_behind(self, attacker: Unit, target: Unit) -> bool:
        if not (attacker.at and target.at) or attacker.at == target.at or target.facing is None:
            return False
        on_map = self.scenario.map is not None
        ends = [hexes.centre(cast(hexes.Hex, at)) if on_map else at for at in (target.at, attacker.at)]
        off_astern = abs((bearing(*ends) - target.facing) % 360 - 180)
        return round(off_astern, 6) < REAR_ARC / 2


def _distance(inches: float) -> str:
    return counted(inches, "inch", "inches")
