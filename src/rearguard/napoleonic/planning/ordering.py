"""Finds an order for a plan's melees in which each capture holds, whether those before it are won or lost."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rearguard.geometry.hexes import Hex, distance
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.effort import Effort
from rearguard.napoleonic.melee import hindrance
from rearguard.napoleonic.placements import offsets
from rearguard.napoleonic.retreat import retreat_all
from rearguard.napoleonic.unit import Unit

_ONE_RULING = 8

_World = frozenset[tuple[str, Hex | None]]
"""A world is one run of results. It says where each beaten unit now is, or None if it was captured."""


class Fight(NamedTuple):
    at: Hex
    captures: frozenset[str]
    attackers: tuple[Unit, ...]


def chain(starts: Iterable[Hex], hexes: Collection[Hex], within: int) -> list[Hex]:
    """Returns those of `hexes` that can be got to from `starts` by hops of at most `within` between them."""
    found, waiting = {at: None for at in starts if at in hexes}, list(starts)
    for column, row in waiting:
        for east, south, _ in offsets(column & 1, within):
            if (at := (column + east, row + south)) in hexes and at not in found:
                found[at] = None
                waiting.append(at)
    return list(found)


def safe_order(board: Board, fights: Iterable[Fight], effort: Effort) -> list[Fight] | None:
    """Orders the fights that an earlier result could spoil. The others are safe anywhere after them."""
    by_hex, spoilable = {fight.at: fight for fight in fights}, {}
    for row in _groups(by_hex, 1):
        # Beaten cavalry may fall back into the next hex of a row, which infantry then may not attack.
        has_cavalry = len(row) > 1 and any(unit.kind == "cavalry" for at in row for unit in board.stack(at))
        for at in row:
            if has_cavalry or any(u.can_retreat and u.name in by_hex[at].captures for u in board.stack(at)):
                spoilable[at] = by_hex[at]
    ordered = []
    # A retreat is one hex, so it can change only the melees within two hexes.
    for group in _groups(spoilable, 2):
        defenders = {unit.name: unit for at in group for unit in board.stack(at)}
        order = _Rehearsal(board, defenders, effort).order(
            [spoilable[at] for at in sorted(group)], {frozenset()}
        )
        if order is None:
            return None
        ordered += order
    return ordered


def _groups(hexes: Collection[Hex], within: int) -> Iterator[list[Hex]]:
    seen: set[Hex] = set()
    for at in sorted(hexes):
        if at not in seen:
            seen.update(group := chain([at], hexes, within))
            yield group


class _Rehearsal(NamedTuple):
    """This plays one group of melees through every run of results."""

    board: Board
    defenders: dict[str, Unit]
    effort: Effort

    def order(self, waiting: Sequence[Fight], worlds: set[_World]) -> list[Fight] | None:
        if not waiting:
            return []
        for index, fight in enumerate(waiting):
            rest = [*waiting[:index], *waiting[index + 1 :]]
            won = [self._won(fight, world) for world in worlds]
            if None in won:
                # More melees before it only add to the worlds, so it has no later place either.
                return None
            onward = {self._relevant(world, rest) for world in (*worlds, *filter(None, won))}
            if (order := self.order(rest, onward)) is not None:
                return [fight, *order]
        return None

    def _won(self, fight: Fight, world: _World) -> _World | None:
        """Returns the world after this melee is won, or None if it cannot be fought or a capture fails."""
        with self.board.trial():
            for name, to in world:
                self.board.lift(unit := self.defenders[name])
                if to:
                    self.board.place(unit.placed(to, None))
            losers = self.board.losers(fight.at)
            self.effort.spend(_ONE_RULING * len(losers) + 2 * len(world))
            if any(hindrance(unit, losers) for unit in fight.attackers):
                return None
            retreats = retreat_all(self.board, losers, self.board.options)
        ends = {unit.name: to for unit, to in zip(losers, retreats, strict=True)}
        return None if any(ends[name] for name in fight.captures) else frozenset((dict(world) | ends).items())

    def _relevant(self, world: _World, fights: Sequence[Fight]) -> _World:
        """Forgets the units that neither were nor are beside a melee that is still to be fought."""
        return frozenset(
            (name, to)
            for name, to in world
            if any(
                distance(at, fight.at) <= 1 for at in (self.defenders[name].at, to) if at for fight in fights
            )
        )
