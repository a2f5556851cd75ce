"""The planner answers with attacks: a plan holds a side's own, and a threat is one of the enemy's."""

from collections.abc import Iterator
from dataclasses import dataclass

from rearguard.geometry.hexes import Hex
from rearguard.napoleonic.melee import Odds, percent
from rearguard.napoleonic.movement import Move
from rearguard.napoleonic.ruling import Losses, Ruling
from rearguard.reasons import Reason, counted, listed

GUN_WORTH = 50
"""A captured gun is worth this many men."""


def value_of(captured: Losses) -> int:
    """Returns what a capture is worth, in men, if it is certain."""
    return captured.men + GUN_WORTH * captured.guns


@dataclass(frozen=True, slots=True)
class Attack:
    """An attack is a set of moves and a melee that, if it is won, captures at least one unit."""

    at: Hex
    label: str
    """This is the hex's name on the map."""
    captures: tuple[str, ...]
    captured: Losses
    attackers: tuple[str, ...]
    moves: tuple[Move, ...]
    needs: tuple[str, ...]
    """It also relies on the moves of these units, which other attacks of the plan list."""
    odds: Odds
    rulings: tuple[Ruling, ...]
    """These are the rulings on the whole stack, if this is the first melee to be won."""
    reasons: tuple[Reason, ...]

    @property
    def chance(self) -> float:
        return self.odds.chance

    @property
    def worth(self) -> float:
        """This is the chance times the men captured, with a gun counting as 50."""
        return self.chance * value_of(self.captured)

    @property
    def headline(self) -> str:
        return f"{self.label}: {percent(self.chance)} to capture {listed(self.captures)} ({self.captured})."

    @property
    def melee_words(self) -> str:
        return f"Melee by {listed(self.attackers)}: {self.odds.headline}"

    def __str__(self) -> str:
        parts = (self.headline, *self.moves, self.melee_words, *self.odds.modifiers, *self.reasons)
        return "\n  ".join(map(str, parts))


@dataclass(frozen=True, slots=True)
class Plan:
    """These are a side's attacks, in the order to fight them once every move is made."""

    side: str
    attacks: tuple[Attack, ...]
    moves: tuple[Move, ...]
    """These are the moves of all the attacks, in an order in which to make them."""
    proven_best: bool
    reasons: tuple[Reason, ...]

    @property
    def worth(self) -> float:
        return sum(attack.worth for attack in self.attacks)

    @property
    def headline(self) -> str:
        if not self.attacks:
            return (
                f"{self.side} can capture nothing this turn." if self.proven_best else "No capture was found."
            )
        captured = Losses.total(attack.captured for attack in self.attacks)
        proof = (
            "No plan is worth more."
            if self.proven_best
            else "It is the best plan found, not proved the best."
        )
        return (
            f"{self.side} can capture {captured} in {counted(len(self.attacks), 'melee')}, "
            f"worth {self.worth:,.0f} men on average. {proof}"
        )

    def __str__(self) -> str:
        return "\n".join(map(str, (self.headline, *self.attacks, *self.reasons)))


@dataclass(frozen=True, slots=True)
class Threat:
    """This is the enemy's best attack on one hex, and friendly moves that each prevent its captures."""

    attack: Attack
    remedies: tuple[Move, ...]
    all_tried: bool
    """It is false if the search for remedies stopped before it had tried every unit."""

    @property
    def no_remedy(self) -> str:
        """Says what it means that no remedy is listed."""
        return (
            "No one move prevents it."
            if self.all_tried
            else "No remedy was found, but not every move was tried."
        )

    def __str__(self) -> str:
        remedies = [f"Remedy: {move}" for move in self.remedies] or [self.no_remedy]
        return "\n  ".join([str(self.attack), *remedies])


@dataclass(frozen=True, slots=True)
class Threats:
    """These are the threats to a side, the worst first. One enemy unit may figure in several."""

    side: str
    threats: tuple[Threat, ...]
    reasons: tuple[Reason, ...]

    def __iter__(self) -> Iterator[Threat]:
        return iter(self.threats)

    def __len__(self) -> int:
        return len(self.threats)

    def __getitem__(self, index: int) -> Threat:
        return self.threats[index]

    @property
    def headline(self) -> str:
        if not self.threats:
            if any(reason.code == "undecided" for reason in self.reasons):
                return f"No threat to {self.side} was found."
            return f"The enemy can capture nothing from {self.side} next turn."
        captured = Losses.total(threat.attack.captured for threat in self.threats)
        return f"{self.side} is threatened in {counted(len(self), 'hex', 'hexes')}, with {captured} at stake."

    def __str__(self) -> str:
        return "\n".join(map(str, (self.headline, *self.threats, *self.reasons)))
