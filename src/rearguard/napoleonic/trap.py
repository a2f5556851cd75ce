"""Searches for the cheapest seal of one stack under one Weak ZOC setting, or says why there is none."""

import math
from collections.abc import Iterator, Sequence

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.closures import closures, members
from rearguard.napoleonic.effort import Effort, Exhausted
from rearguard.napoleonic.movement import MOVEMENT_ASSUMED
from rearguard.napoleonic.placements import MELEE, ONE_UNIT
from rearguard.napoleonic.retreat import retreat_all
from rearguard.napoleonic.ruling import Losses, Placement, Seal
from rearguard.napoleonic.scenario import Options
from rearguard.napoleonic.sealers import FurtherUnits, Job, RealUnits, Sealers
from rearguard.napoleonic.series import ASSUMED
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, listed

_EFFORT = 30_000
_ONE_RULING = 40
_CANNOT_RETREAT = Reason(
    "cannot-retreat", "It cannot retreat at all, so it only has to be attacked.", ASSUMED
)
_CAVALRY = Reason("cavalry", "Infantry cannot attack this hex, so the attacker has to be cavalry.", ASSUMED)
_UNPROVEN = Reason(
    "not-proven", "The hexes around it are nearly full, and not every seal was tried.", ASSUMED
)


class Trap:
    """One trap answers for each unit of its stack, which all lose together."""

    def __init__(self, board: Board, at: Hex, options: Options, sealers: Sealers) -> None:
        self._board, self._at, self._options, self._sealers = board, at, options, sealers
        self._stack = board.losers(at)
        self._closures = closures(board, at, options, sealers.may_leave)
        self._ruled: dict[tuple[Placement, ...], list[Unit]] = {}

    def seal(self, name: str, wanted: Sequence[Unit]) -> Seal:
        """Returns the cheapest seal that captures all of `wanted`."""
        names = tuple(unit.name for unit in wanted)
        bits = sum(1 << index for index, unit in enumerate(self._stack) if unit.name in names)
        melee = 0 if self._sealers.has_attacker else MELEE
        ways = [way for way in self._closures.ways if way.captured & bits == bits]
        jobs = list(dict.fromkeys(Job(way.hold | way.close | melee, way.close) for way in ways))
        placements, proven = self._cheapest(jobs, names)
        if placements is None:
            reasons, captured, needed = list(self._obstacles(jobs)), Losses(), None
        else:
            reasons = list(self._remarks(wanted, placements))
            captured, needed = Losses.of(self._captured(placements)), len(placements)
        if not (proven and self._closures.complete):
            reasons.append(_UNPROVEN)
        return Seal(
            name, self._at, names, captured, self._options.weak_zoc, needed, placements or (), tuple(reasons)
        )

    def _cheapest(
        self, jobs: Sequence[Job], names: Sequence[str]
    ) -> tuple[tuple[Placement, ...] | None, bool]:
        """Returns the cheapest cover that the retreat rule confirms, and whether that is proved."""
        best, least, least_untried = None, math.inf, math.inf
        # The job with the most work is the surest, and its cost then cuts the search for the others short.
        for job in sorted(jobs, key=lambda job: -job.work.bit_count()):
            effort, cost = Effort(_EFFORT), 0
            try:
                for cost, posts in self._sealers.covers(job, effort):
                    if cost >= least:
                        break
                    placements = tuple(self._sealers.placements(posts))
                    if set(names) <= {unit.name for unit in self._captured(placements)}:
                        best, least = placements, cost
                        break
                    effort.spend(_ONE_RULING * len(self._stack))
            except Exhausted:
                least_untried = min(least_untried, cost // ONE_UNIT)
        return best, least_untried >= (math.inf if best is None else len(best))

    def _captured(self, placements: tuple[Placement, ...]) -> list[Unit]:
        if placements not in self._ruled:
            with self._board.trial():
                for placement in placements:
                    if placement.was:
                        self._board.lift(placement.was)
                    self._board.place(placement.unit)
                ends = retreat_all(self._board, self._stack, self._options)
            self._ruled[placements] = [unit for unit, to in zip(self._stack, ends, strict=True) if not to]
        return self._ruled[placements]

    def _remarks(self, wanted: Sequence[Unit], placements: Sequence[Placement]) -> Iterator[Reason]:
        if not any(unit.can_retreat for unit in wanted):
            yield _CANNOT_RETREAT
        if any(not one.was and one.unit.kind == "cavalry" for one in placements):
            yield _CAVALRY
        if any(one.move for one in placements):
            yield MOVEMENT_ASSUMED

    def _obstacles(self, jobs: Sequence[Job]) -> Iterator[Reason]:
        """Explains the job that comes nearest to being possible."""
        anyone = self._sealers
        if not isinstance(anyone, FurtherUnits):
            anyone = FurtherUnits(self._board, anyone.movement, self._at)
        job = min(jobs, key=lambda job: (anyone.beyond(job).bit_count(), job.work.bit_count()))
        beyond = anyone.beyond(job) & self._sealers.beyond(job)
        if not beyond and isinstance(self._sealers, RealUnits):
            yield self._sealers.shortfall(job)
        elif not beyond:
            yield Reason(
                "choice", "However the attackers stand, the losers' choice of hexes leaves room.", ASSUMED
            )
        for direction in members(beyond & ~MELEE):
            yield self._obstacle(anyone.hexes[direction], zoc_would_close=bool(job.by_zoc >> direction & 1))
        if beyond & MELEE:
            yield Reason("no-attacker", "No unit can stand next to it and make the melee.", ASSUMED)

    def _obstacle(self, at: Hex, zoc_would_close: bool) -> Reason:
        board = self._board
        friends = [unit for unit in board.stack(at) if not board.are_enemies(unit, self._stack[0])]
        names = tuple(friend.name for friend in friends)
        taken = f"it holds {listed(names)}" if friends else "infantry cannot enter it"
        if zoc_would_close:
            code, source, why = "no-post", ASSUMED, "there is nowhere to stand and cover it with a ZOC"
        elif any(friend.holds_open for friend in friends):
            code, source, why = (
                "friendly-unit",
                board.series.source,
                "a ZOC does not close a hex held by a friend",
            )
        else:
            code, source, why = "weak-zoc", board.series.source, "with Weak ZOC on, a ZOC does not close it"
        return Reason(code, f"{board.label(at)} cannot be closed: {taken}, and {why}.", source, names)
