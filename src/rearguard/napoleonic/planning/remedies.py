"""A remedy is one friendly unit's move after which no attack can capture any of the threatened units."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rearguard.geometry.hexes import Hex, distance, neighbours
from rearguard.napoleonic.closing import ARC_ORDER
from rearguard.napoleonic.effort import Effort, Exhausted
from rearguard.napoleonic.movement import Move, Place, place_of
from rearguard.napoleonic.planning.answers import Attack
from rearguard.napoleonic.planning.army import Army
from rearguard.napoleonic.planning.replies import Replies
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import arcs

MOST_REMEDIES = 8


class Remedies:
    """This chooses which moves to try against one threat, the likeliest first."""

    def __init__(self, friends: Army, enemies: Sequence[Army], attack: Attack, effort: Effort) -> None:
        self._friends, self._attack, self._effort, self._board = friends, attack, effort, friends.board
        self._threatened = [friends.units[name] for name in attack.captures]
        self._replies = Replies(enemies, attack, self._threatened, effort)
        self._sides = list(
            zip(neighbours(attack.at), arcs(self._threatened[0], self._board.series), strict=True)
        )
        self._path = {at for move in attack.moves if len(move.path) > 1 for at in move.path}

    def find(self) -> tuple[tuple[Move, ...], bool]:
        """Returns the remedies, a friend in a rear hex first, and whether every unit was tried."""
        found: list[Move] = []
        try:
            for unit, place in islice(self._remedies(), MOST_REMEDIES):
                found.append(self._friends.move(unit.name, place))
            all_tried = len(found) < MOST_REMEDIES
        except Exhausted:
            all_tried = False
        rear = [at for at, arc in self._sides if arc == "rear"]
        found.sort(key=lambda move: (move.at not in rear, move.unit in self._attack.captures, move.cost))
        return tuple(found), all_tried

    def _remedies(self) -> Iterator[tuple[Unit, Place]]:
        """Yields the moves that hold a hex open, and then one move of each other unit that can help."""
        helpers = set()
        for unit, place in self._shelters():
            if not self._replies.exist(unit, place):
                helpers.add(unit.name)
                yield unit, place
        span = max((distance(at, self._attack.at) for at in self._path), default=0) + 1
        others = [unit for unit in self._friends.near(self._attack.at, span) if unit not in self._threatened]
        for unit in (*self._threatened, *others):
            if unit.name not in helpers:
                safe = (place for place in self._places(unit) if not self._replies.exist(unit, place))
                if remedy := next(safe, None):
                    yield unit, remedy

    def _shelters(self) -> Iterator[tuple[Unit, Place]]:
        """Yields the moves that would hold a hex open. Every friend's best comes before anyone's second."""
        if not all(self._can_be_sheltered(unit) for unit in self._threatened):
            return
        hexes = [at for at, _ in sorted(self._sides, key=lambda side: ARC_ORDER[side[1]])]
        later: list[tuple[Unit, Place]] = []
        for unit in self._friends.near(self._attack.at, 1):
            if unit.holds_open and (places := self._cheapest_into(unit, hexes)):
                yield unit, places[0]
                later += [(unit, place) for place in places[1:]]
        yield from later

    def _can_be_sheltered(self, unit: Unit) -> bool:
        return (
            self._board.options.friends_shelter_skirmishers if unit.kind == "skirmisher" else unit.can_retreat
        )

    def _cheapest_into(self, unit: Unit, hexes: Sequence[Hex]) -> list[Place]:
        # Its own facing is first, so that it is kept where a turn saves nothing.
        reach, facings = (
            self._friends.reach(unit, self._effort),
            (place_of(unit)[1], *self._board.series.facings),
        )
        return [
            min(
                ((at, facing) for facing in facings if (at, facing) in reach.costs),
                key=reach.costs.__getitem__,
            )
            for at in hexes
            if at != unit.at and at in reach.hexes and self._board.has_room(unit, at)
        ]

    def _places(self, unit: Unit) -> list[Place]:
        """Lists where a unit can stop, cheapest first. One threatened alone tries the safest first."""
        reach, at = self._friends.reach(unit, self._effort), self._attack.at
        hexes = reach.hexes
        if distance(unit.at, at) > 1:
            # It can do good only beside the stack, or with itself or its ZOC on the attackers' paths.
            hexes = hexes & {near for useful in (at, *self._path) for near in (useful, *neighbours(useful))}
        self._effort.spend(2 + len(hexes) // 2)
        roomy = {end for end in hexes if self._board.has_room(unit, end)}
        places = [place for place in reach.costs if place[0] in roomy and place != place_of(unit)]
        if self._threatened == [unit]:
            safety = {end: self._safety(unit, end) for end in roomy}
            places.sort(key=lambda place: safety[place[0]], reverse=True)
        return places

    def _safety(self, unit: Unit, at: Hex) -> tuple[bool, int]:
        """Guesses that a hex is safe if it is beside a friend, or else if few enemies can get near."""
        beside = (
            other for near in neighbours(at) for other in self._board.stack(near) if other.name != unit.name
        )
        if self._can_be_sheltered(unit) and any(
            o.holds_open and o.name in self._friends.units for o in beside
        ):
            return True, 0
        return False, -self._replies.visitors(at)
