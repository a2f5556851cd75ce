"""Builds a force from a file, a pasted list, the card file or a saved force."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from rearguard import formats
from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.game import GAME
from rearguard.app.alphastrike import saved_forces
from rearguard.app.alphastrike.view_state import CardScreen
from rearguard.app.bodies import Body, Saved
from rearguard.app.card_file import cards_in, looks_like_a_card_file, units_of
from rearguard.app.refusals import ask_first
from rearguard.app.routes.battles import played
from rearguard.app.routing import Files, Key, Router
from rearguard.app.service import Service
from rearguard.battle.events import AddUnits
from rearguard.errors import InputError, quoted
from rearguard.model import Name, trusted
from rearguard.names import numbered
from rearguard.store import NotFound
from rearguard.views.data import Json

router = Router("/api", "Alpha Strike")

_MATCHES_A_PAGE = 12


def _force_in(given: str | Files, card_file: Path) -> tuple[Scenario, tuple[str, ...]]:
    scenario, notes = formats.read_upload(given, cards_in(card_file))
    units_of(scenario)  # It refuses a file that holds none.
    return GAME.own(scenario), notes


def _joining(
    service: Service, id: str, units: Sequence[Unit], side: str | None, sides: Mapping[str, Json] = {}
) -> AddUnits:
    """Returns the event that adds the units off the map, none of them under another card's name."""
    names, taken = [unit.name for unit in units], service.battles.battle(id).sheets
    if not taken.keys().isdisjoint(names):
        names = numbered(names, taken, [card.name for card in service.card_file.cards()])
    written = [
        unit.written() | {"name": name, "at": None, "side": unit.side or side or None}
        for unit, name in zip(units, names, strict=True)
    ]
    return AddUnits.read({"units": written, "sides": sides})


def _add(
    service: Service, id: str, force: Scenario, side: str | None, key: Key, notes: Sequence[str]
) -> Saved:
    sides = {name: settings.written() for name, settings in force.sides.items()}
    return played(service, id, _joining(service, id, force.units, side, sides), key, notes)


@router.post("/battles/{id}/force", heavy=True)
def add_force(
    service: Service,
    id: str,
    files: Files,
    key: Key,
    side: str | None = None,
    ask: bool = False,
    as_cards: bool = False,
) -> Saved:
    """Adds the Alpha Strike units in a file, off the map. Those that name no side join `side`.

    With `ask`, what looks like a card file is refused with a question. `as_cards` then loads it as one.
    """
    if as_cards:
        notes = service.card_file.replace(files)
        return Saved.of(service.battles.battle(id), [_cards_loaded(service), *notes])
    force, notes = service.in_worker(_force_in, files, service.card_file.path)
    if ask and looks_like_a_card_file(force):
        replacing = ", in place of the one that you have" if service.card_file.cards() else ""
        raise ask_first(
            f"This file holds {len(force.units):,} units and no sides, so it looks like a card file. "
            f"Load it as the card file to pick units from{replacing}?",
            as_cards=True,
        )
    return _add(service, id, force, side, key, notes)


class PastedList(Body):
    text: str = Field(description="A MekBay link, a list code from Terminal's 'Tech Tools, or a file's text.")
    side: Name | None = None


@router.post("/battles/{id}/force/pasted", heavy=True)
def add_pasted_force(service: Service, id: str, body: PastedList, key: Key) -> Saved:
    """Adds the units in pasted text, as from a file."""
    force, notes = service.in_worker(_force_in, body.text, service.card_file.path)
    return _add(service, id, force, body.side, key, notes)


class PickedCard(Body):
    card: Name = Field(description="Its name in the card file.")
    side: Name | None = None
    lance: Name | None = None
    skill: int | None = None


@router.post("/battles/{id}/force/card")
def add_card(service: Service, id: str, body: PickedCard, key: Key) -> Saved:
    """Adds one unit from the card file."""
    card = next((card for card in service.card_file.cards() if card.name == body.card), None)
    if not card:
        raise InputError(f"The card file has no card called {quoted(body.card)}.")
    unit = card.changed(lance=body.lance, skill=card.skill if body.skill is None else body.skill)
    return played(service, id, _joining(service, id, [unit], body.side), key)


class TypedCard(Body):
    unit: Json = Field(description="As in a scenario file.")


@router.post("/battles/{id}/force/typed")
def add_typed_card(service: Service, id: str, body: TypedCard, key: Key) -> Saved:
    """Adds one unit. If its name is taken, it gets one that is no card's in the card file."""
    return played(service, id, _joining(service, id, [Unit.read(body.unit)], None), key)


class NamedForce(Body):
    name: Name


class PickedForce(NamedForce):
    side: Name | None = None


@router.post("/battles/{id}/force/saved")
def add_saved_force(service: Service, id: str, body: PickedForce, key: Key) -> Saved:
    """Adds the units of a saved force."""
    force = saved_forces.named(service.folder, body.name)
    if not force:
        raise NotFound(f"There is no saved force called {quoted(body.name)}. It may have been deleted.")
    return played(service, id, _joining(service, id, force.units, body.side), key)


class ForceToSave(PickedForce):
    battle: str
    replace: bool = Field(default=False, description="Replace a different force of the same name.")


@router.post("/forces")
def save_force(service: Service, body: ForceToSave, key: Key) -> Json:
    """Saves one side of a battle, unhurt, with its lances, pilots and Skills."""
    scenario = GAME.own(service.battles.battle(body.battle).scenario)
    force = saved_forces.unhurt(body.name, (unit for unit in scenario.units if unit.side == body.side))
    if not force.units:
        raise InputError(f"{body.side or 'That side'} has no units to save.")

    def save() -> Json:
        if not body.replace and saved_forces.named(service.folder, force.name) not in (None, force):
            raise ask_first(f"There is already a force called {body.name}. Replace it?", replace=True)
        saved_forces.save(service.folder, force)
        return {"text": f"{body.name} is saved. Add units offers it in any battle."}

    return service.battles.once("save force", key, save)


@router.get("/forces")
def list_forces(service: Service) -> list[Json]:
    """Lists the saved forces, each with its units as in a scenario file."""
    saved = saved_forces.all_saved(service.folder)
    return [{"name": force.name, "units": [unit.written() for unit in force.units]} for force in saved]


@router.post("/forces/delete")
def delete_force(service: Service, body: NamedForce, key: Key) -> Json:
    """Deletes a saved force for good. Battles that have its units keep them."""

    def delete() -> Json:
        saved_forces.delete(service.folder, body.name)
        return {"text": f"{body.name} is deleted."}

    return service.battles.once("delete force", key, delete)


def _cards_loaded(service: Service) -> str:
    count = len(service.card_file.cards())
    return f"{count:,} {'card is' if count == 1 else 'cards are'} loaded. Search by name to add one."


@router.post("/cards", heavy=True)
def load_cards(service: Service, files: Files) -> Json:
    """Replaces the card file with the units in a file, such as the Master Unit List."""
    notes = service.card_file.replace(files)
    return {"cards": len(service.card_file.cards()), "notes": notes, "text": _cards_loaded(service)}


@router.get("/cards")
def search_cards(service: Service, q: str = "") -> list[Json]:
    """Lists the cards whose names best fit `q`, each as a unit of a scenario file."""
    return [card.written() for card in formats.search_cards(service.card_file.cards(), q)]


@dataclass(frozen=True)
class Muster:
    """Holds what the dialog that adds units shows."""

    side: str | None
    joined: Sequence[Unit]
    card_count: int
    found: Sequence[Unit]
    """These are the best matches, at the Skill that is chosen."""
    match_count: int
    saved: Sequence[saved_forces.SavedForce]


def muster(screen: CardScreen) -> Muster:
    """New units join the side that is asked for or on show, or else the first."""
    view_state, scenario = screen.view_state, screen.scenario
    asked = [side for side in (view_state.joins, view_state.side) if side in scenario.sides]
    side = next(iter([*asked, *scenario.sides]), None)
    known = screen.service.card_file.cards()
    matches = formats.search_cards(known, view_state.card, None) if view_state.card else []
    found = matches[: view_state.matches or _MATCHES_A_PAGE]
    if view_state.skill is not None:
        found = [trusted(card, skill=view_state.skill) for card in found]
    joined = [unit for unit in scenario.units if unit.side == side]
    saved = saved_forces.all_saved(screen.service.folder)
    return Muster(side, joined, len(known), found, len(matches), saved)
