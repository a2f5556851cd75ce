"""A draft is a plan while it is being improved. Its moves are made on the army's board."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.effort import Effort, Exhausted
from rearguard.napoleonic.melee import odds_on
from rearguard.napoleonic.movement import Move, Place, in_playable_order, place_of
from rearguard.napoleonic.planning.answers import Attack
from rearguard.napoleonic.planning.army import Army
from rearguard.napoleonic.planning.arranging import Settled
from rearguard.napoleonic.planning.ordering import Fight, chain, safe_order
from rearguard.napoleonic.planning.search import Commitment, Search
from rearguard.napoleonic.planning.targets import Goal, Target
from rearguard.napoleonic.retreat import rule_on
from rearguard.napoleonic.ruling import Losses, Ruling
from rearguard.napoleonic.series import ASSUMED
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, listed

_TO_ADD_A_CAPTURE = 2_000


class Draft:
    """A unit that any commitment relies on is pinned to its place. One that attacks is busy as well."""

    def __init__(self, army: Army) -> None:
        self._army, self._board = army, army.board
        self.commitments: dict[Hex, Commitment] = {}
        self._pinned: dict[str, Place] = {}
        self._uses: Counter[str] = Counter()
        self._busy: set[str] = set()

    def improve(self, targets: Sequence[Target], effort: Effort, enough: float | None = None) -> bool:
        """Plans these targets afresh, and leaves the rest as it is. Says whether the result is proved."""
        old = [self.commitments[target.at] for target in targets if target.at in self.commitments]
        returned = self._release(old)
        disturbed = {target.at for target in targets} | {at for unit, to in returned for at in (unit.at, to)}

        def confirm(goals: Sequence[Goal], changed: Collection[Hex], effort: Effort) -> bool:
            others = chain([*disturbed, *changed], self.commitments, 2)
            fights = map(_fight, [*goals, *(self.commitments[at].goal for at in others)])
            return safe_order(self._board, fights, effort) is not None

        watched = [unit.at for unit, _ in returned if self._was_entered(unit.at)]
        search = Search(self._army, targets, Settled(self._pinned, self._busy, confirm, watched), effort)
        self._commit(search.run(sum(commitment.worth for commitment in old), enough) or old)
        return search.proven

    def _was_entered(self, at: Hex) -> bool:
        return any(
            unit.kind != "leader" and self._army.units[unit.name].at != at for unit in self._board.stack(at)
        )

    def _commit(self, commitments: Iterable[Commitment]) -> None:
        for commitment in commitments:
            self.commitments[commitment.goal.target.at] = commitment
            self._busy.update(unit.name for unit in commitment.goal.attackers)
            for name, place in commitment.places.items():
                self._uses[name] += 1
                if name not in self._pinned:
                    self._pinned[name] = place
                    self._board.move(self._army.units[name], *place)

    def _release(self, commitments: Iterable[Commitment]) -> list[tuple[Unit, Hex]]:
        """Sends back the units that no other attack relies on. Returns each with the hex that it was in."""
        returned = []
        for commitment in commitments:
            del self.commitments[commitment.goal.target.at]
            self._busy.difference_update(unit.name for unit in commitment.goal.attackers)
            for name, place in commitment.places.items():
                self._uses[name] -= 1
                if not self._uses[name]:
                    unit = self._army.units[name]
                    self._board.move(self._standing(name), unit.at, unit.facing)
                    del self._pinned[name]
                    returned.append((unit, place[0]))
        return returned

    def _standing(self, name: str) -> Unit:
        return self._army.units[name].placed(*self._pinned[name])

    def finish(self) -> tuple[list[Attack], list[Move]]:
        """Returns the attacks in the order to fight them, and all their moves. It empties the draft."""
        rulings = {at: rule_on(self._board, self._board.losers(at)) for at in self.commitments}
        fights = self._in_order(self._fights(rulings), rulings)
        # A move is listed under the attack in which the unit fights, or else the first that relies on it.
        owners = {name: fight.at for fight in reversed(fights) for name in self.commitments[fight.at].places}
        owners |= {unit.name: fight.at for fight in fights for unit in fight.attackers}
        moved = [
            self._army.units[name]
            for name, to in self._pinned.items()
            if to != place_of(self._army.units[name])
        ]
        moves = [(unit, self._army.move(unit.name, self._pinned[unit.name])) for unit in moved]
        with self._board.trial():
            for unit in moved:
                self._board.move(self._standing(unit.name), unit.at, unit.facing)
            ordered = in_playable_order(
                self._board, sorted(moves, key=lambda pair: self._board.order[pair[0].name])
            )
        attacks, fallen_back = [], dict[Hex | None, list[str]]()
        for fight in fights:
            own = [move for move in ordered if owners[move.unit] == fight.at]
            needs = self._relied_on(fight, own, [move for move in ordered if owners[move.unit] != fight.at])
            attacks.append(self._attack(fight, rulings[fight.at], own, needs, fallen_back.get(fight.at, ())))
            for ruling in rulings[fight.at]:
                fallen_back.setdefault(ruling.to, []).append(ruling.unit)
        self._release(list(self.commitments.values()))
        return attacks, ordered

    def _fights(self, rulings: dict[Hex, tuple[Ruling, ...]]) -> dict[Hex, Fight]:
        """An attack may capture more than it set out to. That counts if it too holds whatever came before."""
        fights = {at: _fight(commitment.goal) for at, commitment in self.commitments.items()}
        for at in sorted(fights):
            for ruling in rulings[at]:
                if not ruling.to and ruling.unit not in fights[at].captures:
                    more = fights[at]._replace(captures=fights[at].captures | {ruling.unit})
                    around = [more if other == at else fights[other] for other in chain([at], fights, 2)]
                    try:
                        if safe_order(self._board, around, Effort(_TO_ADD_A_CAPTURE)) is not None:
                            fights[at] = more
                    except Exhausted:
                        continue
        return fights

    def _in_order(self, fights: dict[Hex, Fight], rulings: dict[Hex, tuple[Ruling, ...]]) -> list[Fight]:
        """Fights that could be spoilt come first. Another waits if its losers would join a target."""
        ordered = safe_order(self._board, fights.values(), Effort(math.inf))
        assert ordered is not None, "Every commitment was confirmed with those around it."
        waiting = sorted(
            fights.keys() - {fight.at for fight in ordered}, key=lambda at: (-self.commitments[at].worth, at)
        )
        while waiting:
            harmless = (at for at in waiting if not any(ruling.to in waiting for ruling in rulings[at]))
            waiting.remove(at := next(harmless, waiting[0]))
            ordered.append(fights[at])
        return ordered

    def _relied_on(self, fight: Fight, own: Sequence[Move], others: Sequence[Move]) -> list[str]:
        """Names those of the other moves that do some of this attack's work, or make room for its units."""
        places = self.commitments[fight.at].places
        making_room: set[str] = set()
        for at in {move.at for move in own if move.at != move.path[0]}:
            leavers = [self._army.units[move.unit] for move in others if move.path[0] == at != move.at]
            if not self._board.fit([*leavers, *self._board.stack(at)]):
                making_room.update(unit.name for unit in leavers)
        return [move.unit for move in others if move.unit in places or move.unit in making_room]

    def _attack(
        self,
        fight: Fight,
        rulings: tuple[Ruling, ...],
        moves: Sequence[Move],
        needs: Sequence[str],
        joined: Sequence[str],
    ) -> Attack:
        names = sorted((unit.name for unit in fight.attackers), key=self._board.order.__getitem__)
        captured = [ruling for ruling in rulings if ruling.unit in fight.captures]
        return Attack(
            at=fight.at,
            label=self._board.label(fight.at),
            captures=tuple(ruling.unit for ruling in captured),
            captured=Losses.total(ruling.captured for ruling in captured),
            attackers=tuple(names),
            moves=tuple(moves),
            needs=tuple(needs),
            odds=odds_on(self._board, self._army.figures, list(map(self._standing, names)), fight.at),
            rulings=rulings,
            reasons=tuple(dict.fromkeys(_reasons(rulings, captured, needs, joined))),
        )


def _fight(goal: Goal) -> Fight:
    return Fight(goal.target.at, goal.capture.names, goal.attackers)


def _reasons(
    rulings: Sequence[Ruling], captured: Sequence[Ruling], needs: Sequence[str], joined: Sequence[str]
) -> Iterator[Reason]:
    """Names the assumptions that decide the captures, and what the attack has to do with the others."""
    for ruling in captured:
        yield from (reason for reason in ruling.reasons if reason.code in ("assumption", "cannot-retreat"))
    escaped = {ruling.unit for ruling in rulings if ruling.to}
    if any(escaped & set(reason.by) for ruling in captured for one in ruling.hexes for reason in one.reasons):
        yield Reason(
            "assumption", "The room runs out only if the losers choose their hexes as we expect.", ASSUMED
        )
    if needs:
        text = f"It also needs the move of {listed(needs)}, listed under another attack."
        yield Reason("needs-move", text, ASSUMED, tuple(needs))
    if joined:
        text = (
            f"If an earlier melee is won, {listed(joined)} will be in this hex too, which lowers the chance."
        )
        yield Reason("joined", text, ASSUMED, tuple(joined))
