"""Says whether the enemy could still capture a threatened unit after one friendly move.

The move is first tried against the attacks already known, which rules most moves out at once. Only one that
stops them all is put to a full search for another attack.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from rearguard.geometry.hexes import Hex, distance, neighbours
from rearguard.napoleonic.closures import members
from rearguard.napoleonic.effort import Effort, Exhausted
from rearguard.napoleonic.melee import hindrance_here
from rearguard.napoleonic.movement import Move, Place, is_unhindered
from rearguard.napoleonic.planning.answers import Attack
from rearguard.napoleonic.planning.army import Army
from rearguard.napoleonic.planning.arranging import Arranger, Settled
from rearguard.napoleonic.planning.targets import Goal
from rearguard.napoleonic.retreat import retreat_all
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import zone

_NEAREST_FIRST = 6  # An attack is first sought among this many of the nearest enemies, which is quicker.


@dataclass
class _Known:
    """This is an attack that has been seen to work in some position."""

    army: Army
    at: Hex
    places: Mapping[str, Place]
    paths: Mapping[str, Sequence[Hex]]
    """These are the paths of the units that leave their hex."""
    works_now: bool
    """It works with no friendly move made."""
    captures: dict[object, bool] = field(default_factory=dict)
    """This remembers whether it captures after a friendly move, supposing that its units get through."""

    def __post_init__(self) -> None:
        self.hexes = {at for path in self.paths.values() for at in path}


class Replies:
    """These are the enemy's replies to the moves that are tried against one threat."""

    def __init__(
        self, enemies: Sequence[Army], attack: Attack, threatened: Sequence[Unit], effort: Effort
    ) -> None:
        self._enemies, self._threatened, self._effort = enemies, threatened, effort
        self._at, self._names, self._board = attack.at, frozenset(attack.captures), enemies[0].board
        army = next(army for army in enemies if attack.attackers[0] in army.units)
        places = {name: (army.units[name].at, None) for name in attack.attackers}
        self._known = [_known(army, attack.at, places, attack.moves, works_now=True)]
        self._nearby = [army.reach(unit) for unit in army.near(attack.at, 2)]

    def visitors(self, at: Hex) -> int:
        """Counts the nearby enemies that could now get beside a hex."""
        around = neighbours(at)
        return sum(not reach.hexes.isdisjoint(around) for reach in self._nearby)

    def exist(self, unit: Unit, place: Place) -> bool:
        """Says whether any attack captures a threatened unit once `unit` has taken `place`."""
        board, moved = self._board, unit.placed(*place)
        self._effort.spend()
        blocked = {moved.at, *zone(moved, board.series, board.options)}
        hexes = dict.fromkeys(moved.at if other.name == unit.name else self._at for other in self._threatened)
        known = [attack for attack in self._known if attack.at in hexes]
        if any(attack.works_now and self._is_untouched(attack, unit, moved, blocked) for attack in known):
            return True
        count = len(self._known)
        with board.trial():
            board.move(unit, *place)
            if any(self._works(attack, unit, moved) for attack in known):
                return True
            changed = {unit.at, *zone(unit, board.series, board.options), *blocked}
            found = any(self._search(army.after(changed), at) for army in self._enemies for at in hexes)
        for attack in self._known[count:]:
            attack.works_now = attack.at == self._at and self._gets_through(attack) and self._replayed(attack)
        return found

    def _is_untouched(self, attack: _Known, unit: Unit, moved: Unit, blocked: Collection[Hex]) -> bool:
        """Says, without touching the board, that a move cannot stop an attack that works now."""
        if not attack.hexes.isdisjoint(blocked) or moved.at == attack.at:
            return False
        if any(not other.can_retreat and other.name != unit.name for other in self._threatened):
            return True
        return distance(moved.at, attack.at) > 1 and distance(unit.at, attack.at) > 1

    def _works(self, attack: _Known, unit: Unit, moved: Unit) -> bool:
        if not self._gets_through(attack):
            return False
        # Where the friend ends matters only beside the hex that is attacked, and its facing only in it.
        far = distance(moved.at, attack.at)
        move = (unit.name, moved.at if far <= 1 else None, moved.facing if far == 0 else None)
        if move not in attack.captures:
            attack.captures[move] = self._replayed(attack)
        return attack.captures[move]

    def _gets_through(self, attack: _Known) -> bool:
        self._effort.spend(2)
        units = attack.army.units
        return all(is_unhindered(self._board, units[name], path) for name, path in attack.paths.items())

    def _replayed(self, attack: _Known) -> bool:
        board, army = self._board, attack.army
        with board.trial():
            placed = [board.move(army.units[name], *place) for name, place in attack.places.items()]
            can_attack = any(not hindrance_here(board, army.movement, unit, attack.at) for unit in placed)
            return can_attack and self._captures(attack.at, self._effort)

    def _captures(self, at: Hex, effort: Effort) -> bool:
        losers = self._board.losers(at)
        effort.spend(10 + 8 * len(losers))
        with self._board.trial():
            ends = retreat_all(self._board, losers, self._board.options)
        return any(unit.name in self._names and not to for unit, to in zip(losers, ends, strict=True))

    def _search(self, army: Army, at: Hex) -> bool:
        """Searches for any attack on `at` that captures a threatened unit, and remembers the one it finds."""
        stack, ways = self._board.losers(at), army.closures(at)
        self._effort.spend(10 + 5 * len(stack))
        if not ways.complete:
            raise Exhausted
        wanted = [
            way for way in ways.ways if any(stack[i].name in self._names for i in members(way.captured))
        ]
        if not wanted:
            return False
        settled = Settled({}, (), lambda _goals, _changed, effort: self._captures(at, effort))
        near = army.near(at, 2)
        for units in (near[:_NEAREST_FIRST], near) if len(near) > _NEAREST_FIRST else (near,):
            if not (target := army.target(at, ways._replace(ways=tuple(wanted)), units, self._effort)):
                continue
            arranger = Arranger(army, [target], settled, self._effort)
            for capture in target.captures:
                if found := arranger.arrange([Goal(target, capture)], self._effort):
                    moves = [army.move(name, place) for name, place in found[0].items()]
                    self._known.append(_known(army, at, {}, moves, works_now=False))
                    return True
        return False


def _known(
    army: Army, at: Hex, standing: Mapping[str, Place], moves: Sequence[Move], works_now: bool
) -> _Known:
    places = {**standing, **{move.unit: (move.at, move.facing) for move in moves}}
    return _Known(army, at, places, {move.unit: move.path for move in moves if len(move.path) > 1}, works_now)
