"""Works out what goes on the melee board, and beside it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from rearguard.app.map_window import map_window
from rearguard.app.memo import Memo
from rearguard.app.napoleonic.advice import Advice, advice
from rearguard.app.napoleonic.view_state import MeleeViewState
from rearguard.geometry.hexes import Hex, neighbours, pair_label, read_hex
from rearguard.napoleonic import HexRuling, Move, Ruling, Scenario, Seal, Unit, rule
from rearguard.napoleonic.movement import reach
from rearguard.napoleonic.seal import seal
from rearguard.napoleonic.zoc import zones
from rearguard.views.data import Json
from rearguard.views.napoleonic.orders import Orders
from rearguard.views.napoleonic.picture import draw
from rearguard.views.picture.sheet import Picture


@dataclass(frozen=True)
class Touched:
    """This is one hex, and all that bears on it."""

    at: Hex
    terrain: Sequence[str]
    hexsides: Sequence[str]
    """These are the features around it, each with the hex beyond it."""
    units: Sequence[Unit]
    zoc: Sequence[Unit]
    ways: Sequence[tuple[Ruling, HexRuling]]
    """This is the hex as each loser next to it finds it."""
    move: Move | None
    """The unit whose reach is shaded would get there by this move."""


@dataclass(frozen=True)
class MeleeBoard:
    picture: Picture
    losers: Sequence[Unit]
    """These are the one selection: every ruling and button on the board is about them."""
    marked: bool
    """They are marked as having lost the melee, and are not merely selected."""
    rulings: Sequence[Ruling]
    mover: Unit | None
    touched: Touched | None
    seal: Seal | None
    advice: Advice | None
    found: Sequence[Unit]
    """These match the search."""

    @property
    def retreats(self) -> dict[str, Hex | None]:
        return {ruling.unit: ruling.to for ruling in self.rulings}

    @property
    def seal_units(self) -> list[Json]:
        return [placement.unit.written() for placement in self.seal.placements] if self.seal else []

    @property
    def kept(self) -> Json:
        """The page writes this into its address, so that the selection outlasts a touch on an empty hex."""
        stack = pair_label(self.losers[0].at) if self.losers and not self.marked else None
        return {"stack": stack, "mover": self.mover.name if self.mover else None}


def melee_board(scenario: Scenario, view_state: MeleeViewState, memo: Memo) -> MeleeBoard:
    touched_at, way, selected = (
        read_hex(at) if at else None for at in (view_state.hex, view_state.way, view_state.stack)
    )
    under_finger = scenario.stack(touched_at) if touched_at else ()
    is_playing = view_state.tool in (None, "move")
    losers, marked = _selection(
        scenario, scenario.stack(selected) if selected else (), under_finger, is_playing
    )
    rulings = memo.ask(rule, tuple(unit.name for unit in losers)) if losers else ()
    mover = _mover(scenario, under_finger, view_state.mover) if is_playing else None
    moves = memo.ask(reach, mover.name) if mover else ()
    asked = touched_at or way
    touched = _touched(scenario, asked, rulings, moves) if asked else None
    advised = advice(scenario, view_state, memo)
    found = None
    if view_state.seal and losers and not advised:
        whole_stack = len(losers) > 1 and losers == scenario.stack(losers[0].at)
        found = memo.ask(seal, pair_label(losers[0].at) if whole_stack else losers[0].name)
    orders = (advised.orders if advised else Orders())._replace(
        reach={move.at for move in moves} if moves[1:] else (), marked=None if touched_at else way
    )
    picture = draw(
        scenario,
        () if advised else rulings,
        {"placements": found.placements if found else (), "window": map_window(scenario, view_state)},
        orders,
    )
    return MeleeBoard(
        picture, losers, marked, rulings, mover, touched, found, advised, _search(scenario, view_state.find)
    )


def _selection(
    scenario: Scenario, selected: tuple[Unit, ...], under_finger: tuple[Unit, ...], is_playing: bool
) -> tuple[tuple[Unit, ...], bool]:
    """Returns the units to rule on, and whether they are the marked losers.

    Marked losers stay selected while counters are touched, so that the attackers can be turned and edited.
    Any other selection follows the stack that is touched, except while counters or ground are being put down.
    """
    marked = scenario.named(scenario.retreat)
    if marked and not selected:
        return marked, True
    stack = (under_finger or selected) if is_playing else (selected or under_finger)
    if marked and set(stack) == set(marked):
        return marked, True
    return stack, False


def _mover(scenario: Scenario, under_finger: Sequence[Unit], name: str | None) -> Unit | None:
    """Of a touched stack it is the unit that was picked, or else the one that is drawn on top."""
    picked = next((unit for unit in under_finger or scenario.units if unit.name == name), None)
    return picked or max(reversed(under_finger), key=lambda unit: unit.has_front, default=None)


def _touched(scenario: Scenario, at: Hex, rulings: Sequence[Ruling], moves: Sequence[Move]) -> Touched:
    ground, hexsides = scenario.map, []
    around = {side: near for near in neighbours(at) for side in ((at, near), (near, at))}
    for kind, sides in ground.hexsides.items():
        if beyond := dict.fromkeys(ground.label(around[side]) for side in sides if side in around):
            hexsides.append(f"{kind.replace('-', ' ')} toward {', '.join(beyond)}")
    # Units of a stack that find a hex alike are told of once.
    ways = {
        (way.open, way.reasons): (ruling, way)
        for ruling in reversed(rulings)
        for way in ruling.hexes
        if way.at == at
    }
    return Touched(
        at,
        [kind for kind, hexes in ground.terrain.items() if at in hexes],
        hexsides,
        scenario.stack(at),
        zones(scenario).get(at, ()),
        list(reversed(ways.values())),
        next((move for move in moves if move.at == at != moves[0].at), None),
    )


def _search(scenario: Scenario, words: str | None) -> list[Unit]:
    """Finds the units whose name or hex has all the words, whatever their case and accents."""
    if not (wanted := _plain(words or "").split()):
        return []
    texts = ((unit, _plain(f"{unit.name} {scenario.map.label(unit.at)}")) for unit in scenario.units)
    return [unit for unit, text in texts if all(word in text for word in wanted)]


def _plain(text: str) -> str:
    return "".join(
        letter
        for letter in unicodedata.normalize("NFKD", text.casefold())
        if not unicodedata.combining(letter)
    )
