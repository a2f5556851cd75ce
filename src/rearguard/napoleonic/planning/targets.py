"""A target is one enemy stack, with what can be captured of it and what each unit can do towards that.

What a unit does from a place is its work, and what a capture takes is its needs. Both are sets of bits. There
are four groups of six, each clockwise from north, and two single bits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.closures import ALL_HEXES, Closures, members
from rearguard.napoleonic.melee import Advantage
from rearguard.napoleonic.movement import Place
from rearguard.napoleonic.planning.answers import value_of
from rearguard.napoleonic.ruling import Losses
from rearguard.napoleonic.unit import Unit

# Each group of six starts at one of these bits: a unit stands in the hex; a unit or a ZOC closes it; an
# attacker stands in it; a leader stands in it.
HELD, CLOSED, ATTACKED_FROM, LED = 0, 6, 12, 18
FLANK, ATTACKS = 1 << 24, 1 << 25
WIDTH = 26
ONLY_ATTACKERS = ALL_HEXES << ATTACKED_FROM | FLANK
"""This work counts only if the unit takes part in the melee."""

_ANY_UNIT = 1e-4  # A leader or a wagon is worth no men, but is still taken where that costs nothing.


class Stance(NamedTuple):
    """This is one place that a unit can take, with the points that it costs and the work done there."""

    cost: int
    moves: bool
    place: Place
    work: int


class Capture(NamedTuple):
    """These units of the stack are captured by meeting any one of `needs`."""

    names: frozenset[str]
    value: float
    needs: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Target:
    at: Hex
    defence: float
    captures: Sequence[Capture]
    """The most valuable comes first."""
    units: Sequence[Unit]
    """These can all end their move within two hexes of it."""
    stances: Mapping[str, Sequence[Stance]]
    """These are the places in which each unit does some work, the cheapest first."""
    climbs: tuple[int, ...]
    """An attack from each neighbouring hex climbs this many levels."""
    complete: bool
    """It is false if there may be captures that are not listed."""

    def climb(self, work: int) -> int:
        """Returns the levels that an attacker who does this work has to climb."""
        return self.climbs[(work >> ATTACKED_FROM & ALL_HEXES).bit_length() - 1]


class Goal(NamedTuple):
    """This is an attack without its places. While it names no attacker, any one will do."""

    target: Target
    capture: Capture
    attackers: tuple[Unit, ...] = ()
    advantage: Advantage | None = None
    """If this is given, the attack must do at least as well in each respect."""


def captures(stack: Sequence[Unit], closures: Closures, possible: int) -> list[Capture]:
    """Groups the closures by who is captured, leaving out those that need work that is not `possible`."""
    by_captured: dict[int, list[int]] = {}
    for way in closures.ways:
        needs = way.hold << HELD | way.close << CLOSED
        if not needs & ~possible:
            by_captured.setdefault(way.captured, []).append(needs)
    found = []
    for captured, choices in by_captured.items():
        units = [stack[index] for index in members(captured)]
        value = value_of(Losses.of(units)) + _ANY_UNIT * len(units)
        found.append(
            Capture(frozenset(unit.name for unit in units), value, tuple(sorted(choices, key=int.bit_count)))
        )
    return sorted(found, key=lambda capture: -capture.value)
