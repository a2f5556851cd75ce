"""Advice is a plan or the threats for one side, made ready for the melee board."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rearguard.app.memo import Memo
from rearguard.app.napoleonic.sides import armies
from rearguard.app.napoleonic.view_state import MeleeViewState
from rearguard.geometry.hexes import Hex, pair_label
from rearguard.napoleonic import Move, Scenario
from rearguard.napoleonic.board import Board
from rearguard.napoleonic.planning import Attack, Plan, Threat, Threats, plan, threats
from rearguard.napoleonic.retreat import rule_on
from rearguard.views.data import Json
from rearguard.views.napoleonic.orders import Orders
from rearguard.views.picture.paints import army_colours

_ALL_OPEN = 3  # With no more entries than this, each is told in full.


@dataclass(frozen=True)
class Entry:
    number: int
    attack: Attack
    threat: Threat | None
    moves: Sequence[Move]
    """These are its own moves, and any of other attacks that it relies on."""
    retreats: Mapping[str, Hex | None]
    """This is where each defender would go if the melee were won now. It is empty until it can be fought."""
    picked: bool
    open: bool


@dataclass(frozen=True)
class Advice:
    armies: Mapping[str, Sequence[str]]
    army: str
    found: Plan | Threats
    entries: Sequence[Entry]

    @property
    def orders(self) -> Orders:
        """Draws the picked entry, or else all. Threats share units, so only one has its paths drawn."""
        shown = [entry for entry in self.entries if entry.picked] or self.entries
        with_paths = shown if isinstance(self.found, Plan) else shown[:1]
        return Orders(
            {entry.number: entry.attack for entry in shown},
            list(dict.fromkeys(move for entry in with_paths for move in entry.moves)),
            [move for entry in with_paths if entry.threat for move in entry.threat.remedies[:1]],
        )


def advice(scenario: Scenario, view_state: MeleeViewState, memo: Memo) -> Advice | None:
    choices = armies(scenario)
    if not (view_state.ask and choices):
        return None
    # Unless one is chosen, the army is the one that the map shows in the first colour.
    first = next(iter(army_colours(scenario.camps)))
    army = (
        view_state.army
        if view_state.army in choices
        else next(s for s in choices if scenario.camps[s] == first)
    )
    found: Plan | Threats
    rows: list[tuple[Attack, Threat | None, Sequence[Move]]]
    if view_state.ask == "plan":
        found = memo.ask_in_worker(plan, army)
        rows = [(attack, None, _with_needs(found, attack)) for attack in found.attacks]
    else:
        found = memo.ask_in_worker(threats, army)
        rows = [(threat.attack, threat, threat.attack.moves) for threat in found]
    ready = tuple(attack.at for attack, threat, moves in rows if not (threat or moves))
    retreats = memo.ask(_retreats_now, ready) if ready else {}
    entries = []
    for number, (attack, threat, moves) in enumerate(rows, 1):
        picked = pair_label(attack.at) == view_state.entry
        is_open = picked or len(rows) <= _ALL_OPEN
        entries.append(Entry(number, attack, threat, moves, retreats.get(attack.at, {}), picked, is_open))
    return Advice(choices, army, found, entries)


def _retreats_now(scenario: Scenario, hexes: Iterable[Hex]) -> dict[Hex, dict[str, Hex | None]]:
    """An attack's own rulings suppose that all the plan's moves are made, which may not be so yet."""
    board = Board(scenario)
    return {at: {ruling.unit: ruling.to for ruling in rule_on(board, board.losers(at))} for at in hexes}


def _with_needs(found: Plan, attack: Attack) -> list[Move]:
    """A borrowed move may need room made for it in turn, so the whole attack that lists it comes along."""
    attacks = [attack]
    for one in attacks:
        lenders = (other for other in found.attacks if any(move.unit in one.needs for move in other.moves))
        attacks += [other for other in lenders if other not in attacks]
    return [move for move in found.moves if any(move in one.moves for one in attacks)]


def orders_for(moves: Iterable[Move]) -> Json:
    """Returns the event that makes these moves."""
    orders = [
        {"unit": move.unit, "start": move.path[0], "to": move.at, "facing": move.facing} for move in moves
    ]
    return {"kind": "make-moves", "moves": orders}
