"""Works out which hexes an attacker must close to capture which units of a stack.

A set of hexes is a number with one bit for each neighbour, clockwise from north. A set of the stack's units
is a number with one bit for each, in the order in which they retreat.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.board import Board, Prospect
from rearguard.napoleonic.closing import ARC_ORDER, zoc_exceptions
from rearguard.napoleonic.scenario import Options
from rearguard.napoleonic.series import Series
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import arcs

ALL_HEXES = 0b111111

_LEFT_OPEN, _COVERED, _HELD = range(3)
_MOST_WORLDS = 64  # Retreats through nearly full hexes are followed down this many branches.


class Closure(NamedTuple):
    """This is one way to capture some of a stack."""

    hold: int
    """An attacker must stand in each of these hexes."""
    close: int
    """Each of these hexes needs an attacker or a ZOC."""
    captured: int


class Closures(NamedTuple):
    """These are the ways to capture any of a stack. None closes a hex that is sure to make no difference."""

    ways: tuple[Closure, ...]
    crowded: bool
    """Some hex has room for only part of the stack.

    Who is captured may then turn on the hex that each loser chooses. The ways allow for every choice, so
    each is only a promise, which the retreat rule has to confirm once the attackers are placed.
    """
    complete: bool
    """It is false if the choices were too many to follow."""


class _Exit(NamedTuple):
    """This is one neighbouring hex, as it matters to the whole stack."""

    states: tuple[tuple[int, int], ...]
    """Each is what the attacker does to the hex, with the units to which it then stays open."""
    load: tuple[int, float] | None
    """This is what stands there. It is None if there is room for all who might come."""
    ranks: tuple[int, ...] = ()
    """This is the rank of the hex's arc for each unit."""


def closures(
    board: Board,
    at: Hex,
    options: Options,
    may_leave: Callable[[Unit], bool],
    can_hold: int = ALL_HEXES,
    can_cover: int = ALL_HEXES,
) -> Closures:
    """Returns the ways to capture units in `at`. An enemy that `may_leave` closes nothing of itself."""
    stack, series = board.losers(at), board.series
    names = {unit.name for unit in stack}
    prospects = [board.prospects(unit, names) if unit.can_retreat else () for unit in stack]
    unit_arcs = [arcs(unit, series) for unit in stack]
    exits: list[_Exit] = []
    for direction in range(6):
        free = under_zoc = 0
        friends: Sequence[Unit] = ()
        for index, unit in enumerate(stack):
            if not unit.can_retreat or _is_shut(found := prospects[index][direction], unit, may_leave):
                continue
            friends = found.friends
            excepted = zoc_exceptions(found, unit.kind, unit_arcs[index][direction], options, series)
            if excepted:
                under_zoc |= 1 << index
            if excepted or all(map(may_leave, found.zoc)):
                free |= 1 << index
        states = [(_LEFT_OPEN, free)]
        if can_cover >> direction & 1 and under_zoc != free:
            states.append((_COVERED, under_zoc))
        if can_hold >> direction & 1 and states[-1][1]:
            states.append((_HELD, 0))
        # The prospects have shown that there is room for any one of them.
        roomy = free.bit_count() < 2 or board.fit([*friends, *(stack[index] for index in members(free))])
        exits.append(_Exit(tuple(states), None if roomy else board.load(friends)))
    # Strengths and arcs matter only in a crowd. Leaving them out otherwise lets many stacks share one answer.
    if not any(one.load for one in exits):
        return _closures(tuple(exits), (None,) * len(stack), series)
    for direction, one in enumerate(exits):
        exits[direction] = one._replace(ranks=tuple(ARC_ORDER[around[direction]] for around in unit_arcs))
    loads = tuple(None if unit.kind == "leader" else unit.load(series) for unit in stack)
    return _closures(tuple(exits), loads, series)


def members(bits: int) -> Iterator[int]:
    """Yields the position of each bit that is set, from the lowest."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _is_shut(found: Prospect, unit: Unit, may_leave: Callable[[Unit], bool]) -> bool:
    """Says whether a hex is closed to a unit whatever the attacker does."""
    if found.off_map or found.barriers or (found.excess and unit.kind != "leader"):
        return True
    return not all(map(may_leave, found.enemies))


@lru_cache(maxsize=512)
def _closures(exits: tuple[_Exit, ...], loads: tuple[float | None, ...], series: Series) -> Closures:
    outcomes: dict[tuple[int, ...], set[int]] = {}
    complete = True
    for picks in product(*(range(len(one.states)) for one in exits)):
        open_to = [one.states[pick][1] for one, pick in zip(exits, picks, strict=True)]
        outcomes[picks], followed_all = _captures(exits, open_to, loads, series)
        complete &= followed_all
    ways = []
    for picks, possible in outcomes.items():
        for captured in sorted(possible - {0}):
            laxer = (
                outcomes[*picks[:way], picks[way] - 1, *picks[way + 1 :]] for way in range(6) if picks[way]
            )
            if {captured} not in laxer:
                states = [one.states[pick][0] for one, pick in zip(exits, picks, strict=True)]
                hold = sum(1 << way for way, state in enumerate(states) if state == _HELD)
                close = sum(1 << way for way, state in enumerate(states) if state == _COVERED)
                ways.append(Closure(hold, close, captured))
    return Closures(tuple(ways), any(one.load for one in exits), complete)


def _captures(
    exits: Sequence[_Exit], open_to: Sequence[int], loads: Sequence[float | None], series: Series
) -> tuple[set[int], bool]:
    """Returns each set of units that may be captured, and whether every choice of hex was followed."""
    sure_to_escape = may_escape = 0
    for one, units in zip(exits, open_to, strict=True):
        may_escape |= units
        if one.load is None:
            sure_to_escape |= units
    trapped = (1 << len(loads)) - 1 & ~may_escape
    if may_escape == sure_to_escape:
        return {trapped}, True
    # A world is what stands in each crowded hex so far, and who has been captured.
    worlds, followed_all = [(tuple(one.load for one in exits), trapped)], True
    for index in members(may_escape):
        if (men := loads[index]) is None:
            continue
        onward: dict[tuple[tuple[tuple[int, float] | None, ...], int], None] = {}
        for filled, captured in worlds:
            choices = {}
            for way, load in enumerate(filled):
                after = load and (load[0] + 1, load[1] + men)
                if open_to[way] >> index & 1 and (after is None or series.fits(*after)):
                    choices[way] = (*filled[:way], after, *filled[way + 1 :])
            if not choices:
                onward[filled, captured | 1 << index] = None
            for way, changed in choices.items():
                if exits[way].ranks[index] == min(exits[other].ranks[index] for other in choices):
                    onward[changed, captured] = None
        followed_all &= len(onward) <= _MOST_WORLDS
        worlds = list(onward)[:_MOST_WORLDS]
    return {captured for _, captured in worlds}, followed_all
