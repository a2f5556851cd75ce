"""A remedy is one friendly unit's move after which no attack can capture any of the threatened units.

Each move is first tried against the attacks already known, which rules most out at once. Only a move that
stops all of those is put to a full search for another attack.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, distance, neighbours
from rearguard.napoleonic.closures import members
from rearguard.napoleonic.effort import Effort, Exhausted
from rearguard.napoleonic.melee import hindrance
from rearguard.napoleonic.movement import Move, Place, is_unhindered, place_of
from rearguard.napoleonic.planning.answers import Attack
from rearguard.napoleonic.planning.army import Army
from rearguard.napoleonic.planning.arranging import Arranger, Setting
from rearguard.napoleonic.planning.targets import Goal
from rearguard.napoleonic.retreat import retreat_all
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import arcs, front, zone

MOST_REMEDIES = 8
_NEAREST_FIRST = 6  # An attack is first sought among this many of the nearest enemies, which is quicker.


class _Known(NamedTuple):
    """This is an attack that works unless it is stopped."""

    at: Hex
    moves: Sequence[tuple[Unit, Move]]
    attackers: Sequence[Unit]
    path: frozenset[Hex]
    """These are all the hexes that its moves pass through."""


class Remedies:
    def __init__(
        self, friends: Army, enemies: Sequence[Army], army: Army, attack: Attack, effort: Effort
    ) -> None:
        self._friends, self._enemies, self._effort, self._board = friends, enemies, effort, friends.board
        self._at, self._names = attack.at, frozenset(attack.captures)
        self._threatened = [friends.units[name] for name in attack.captures]
        self._beside = {attack.at, *neighbours(attack.at)}
        self._known = [_known(army, attack.at, attack.moves, [army.units[name] for name in attack.attackers])]
        self._replayed: dict[object, bool] = {}

    def find(self) -> tuple[tuple[Move, ...], bool]:
        """Returns the remedies, and whether every unit was tried."""
        found: list[Move] = []
        tried: set[tuple[str, Place]] = set()
        try:
            for unit, place in self._shelters():
                tried.add((unit.name, place))
                if self._prevents(unit, place):
                    found.append(self._friends.reach(unit).move(unit, place))
                    if len(found) == MOST_REMEDIES:
                        return tuple(found), False
            for unit in self._movers():
                if any(move.unit == unit.name for move in found):
                    continue
                places = (place for place in self._places(unit) if (unit.name, place) not in tried)
                if remedy := next((place for place in places if self._prevents(unit, place)), None):
                    found.append(self._friends.reach(unit).move(unit, remedy))
                    if len(found) == MOST_REMEDIES:
                        return tuple(found), False
        except Exhausted:
            return tuple(found), False
        return tuple(found), True

    def _shelters(self) -> Iterator[tuple[Unit, Place]]:
        """Yields the cheapest way for each friend into each hex beside the stack, its rear hexes first."""
        if not all(unit.can_retreat for unit in self._threatened):
            return
        if (
            any(unit.kind == "skirmisher" for unit in self._threatened)
            and not self._board.options.friends_shelter_skirmishers
        ):
            return
        sides = zip(neighbours(self._at), arcs(self._threatened[0], self._board.series), strict=True)
        hexes = [
            at for at, arc in sorted(sides, key=lambda side: ("rear", "any", "flank", "front").index(side[1]))
        ]
        facings = (None, *self._board.series.facings)
        # Each round gives every friend one more hex, so that the list is not filled by one unit.
        rounds: list[list[tuple[Unit, Place]]] = [[] for _ in hexes]
        for unit in self._friends.near(self._at, 1):
            if not unit.holds_open:
                continue
            costs = self._friends.reach(unit, self._effort).costs
            ends = [
                min(places, key=costs.__getitem__)
                for at in hexes
                if at != unit.at
                and (places := [(at, f) for f in facings if (at, f) in costs])
                and self._board.has_room(unit, at)
            ]
            yield from ((unit, place) for place in ends[:1])
            for later, place in zip(rounds, ends[1:], strict=False):
                later.append((unit, place))
        for later in rounds:
            yield from later

    def _movers(self) -> list[Unit]:
        """Lists the threatened units, and then all that might get in the way of the attack, nearest first."""
        span = max((distance(at, self._at) for at in self._known[0].path), default=0) + 1
        others = [unit for unit in self._friends.near(self._at, span) if unit.name not in self._names]
        return [*self._threatened, *others]

    def _places(self, unit: Unit) -> list[Place]:
        """Lists where a unit can stop, cheapest first. A threatened unit tries the safest hexes first."""
        reach = self._friends.reach(unit, self._effort)
        hexes = reach.hexes
        if unit.name not in self._names and distance(unit.at, self._at) > 1:
            # It can do no good but beside the stack, or with itself or its ZOC on the attackers' paths.
            path = self._known[0].path
            hexes = hexes & {*self._beside, *path, *(near for at in path for near in neighbours(at))}
        self._effort.spend(2 + len(hexes))
        roomy = {at for at in hexes if self._board.has_room(unit, at)}
        places = [place for place in reach.costs if place[0] in roomy and place != place_of(unit)]
        if self._names == {unit.name}:
            exposure = {at: self._exposure(unit, at) for at in roomy}
            places.sort(key=lambda place: exposure[place[0]])
        return places

    def _exposure(self, unit: Unit, at: Hex) -> int:
        """Guesses how open a hex is to attack: not at all beside a friend, and otherwise by the enemy's nearness."""
        around = [other for near in neighbours(at) for other in self._board.stack(near)[:1]]
        if unit.has_front and any(
            other.name in self._friends.units and other.at != unit.at for other in around
        ):
            return -1_000
        return -sum(distance(at, enemy.at) for enemy in self._known[0].attackers[:1])

    def _prevents(self, unit: Unit, place: Place) -> bool:
        board = self._board
        moved = unit.placed(*place)
        self._effort.spend()
        blocked = {moved.at, *zone(moved, board.series, board.options)}
        if any(
            known.path.isdisjoint(blocked) and self._still_captures(known, unit, moved)
            for known in self._known
        ):
            return False
        with board.trial():
            board.move(unit, *place)
            self._effort.spend(4)
            open_to = [
                known for known in self._known if all(is_unhindered(board, u, m.path) for u, m in known.moves)
            ]
        if any(self._still_captures(known, unit, moved) for known in open_to):
            return False
        with board.trial():
            board.move(unit, *place)
            changed = {unit.at, *zone(unit, board.series, board.options), *blocked}
            hexes = {moved.at if other.name == unit.name else self._at for other in self._threatened}
            return not any(
                self._can_capture(army.after(changed), at) for army in self._enemies for at in hexes
            )

    def _still_captures(self, known: _Known, unit: Unit, moved: Unit) -> bool:
        """Says whether a known attack, if its units get through, captures a threatened unit after this move."""
        far = distance(moved.at, known.at)
        if known.at != self._at and (far or unit.name not in self._names):
            return False
        if far > 1 and distance(unit.at, known.at) > 1:
            return True
        if far and any(not other.can_retreat and other.name != unit.name for other in self._threatened):
            return known.at == self._at
        # A facing matters only in the hex that is attacked, and a hex only beside it.
        key = (id(known), unit.name, moved.at if far <= 1 else None, None if far else moved.facing)
        if key not in self._replayed:
            with self._board.trial():
                self._board.move(unit, moved.at, moved.facing)
                for enemy, move in known.moves:
                    self._board.move(enemy, move.at, move.facing)
                stack = self._board.stack(known.at)
                may_attack = any(not hindrance(attacker, stack) for attacker in known.attackers)
                self._replayed[key] = may_attack and self._captures(known.at, self._effort)
        return self._replayed[key]

    def _captures(self, at: Hex, effort: Effort) -> bool:
        losers = self._board.losers(at)
        effort.spend(10 + 8 * len(losers))
        with self._board.trial():
            ends = retreat_all(self._board, losers, self._board.options)
        return any(unit.name in self._names and not to for unit, to in zip(losers, ends, strict=True))

    def _can_capture(self, army: Army, at: Hex) -> bool:
        """Searches for any attack on `at` that captures a threatened unit, and remembers the one it finds."""
        stack, ways = self._board.losers(at), army.closures(at)
        self._effort.spend(10 + 5 * len(stack))
        wanted = [
            way for way in ways.ways if any(stack[i].name in self._names for i in members(way.captured))
        ]
        if not ways.complete:
            raise Exhausted
        if not wanted:
            return False

        def confirm(goals: Sequence[Goal], changed: Collection[Hex], effort: Effort) -> bool:
            return self._captures(at, effort)

        near = army.near(at, 2)
        for units in (near[:_NEAREST_FIRST], near) if len(near) > _NEAREST_FIRST else (near,):
            if not (target := army.target(at, ways._replace(ways=tuple(wanted)), units, self._effort)):
                continue
            arranger = Arranger(army, [target], Setting({}, (), confirm), self._effort)
            for capture in target.captures:
                if found := arranger.arrange([Goal(target, capture)], self._effort):
                    self._remember(army, at, found[0])
                    return True
        return False

    def _remember(self, army: Army, at: Hex, places: Mapping[str, Place]) -> None:
        moves, attackers = [], []
        for name, place in places.items():
            unit = army.units[name]
            moves.append(army.reach(unit).move(unit, place))
            faces = at in front(unit.placed(*place), self._board.series)
            if faces and not hindrance(unit, ()) and army.movement.can_enter(unit, place[0], at):
                attackers.append(unit)
        self._known.append(_known(army, at, moves, attackers))


def _known(army: Army, at: Hex, moves: Sequence[Move], attackers: Sequence[Unit]) -> _Known:
    path = frozenset(step for move in moves if len(move.path) > 1 for step in move.path)
    return _Known(at, [(army.units[move.unit], move) for move in moves], attackers, path)
