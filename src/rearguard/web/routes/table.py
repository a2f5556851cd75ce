"""What all battles share: the card file, and word of changes."""

from pathlib import Path

from fastapi import APIRouter

from rearguard import alphastrike, formats
from rearguard.views.data import Json
from rearguard.web.desk import TheDesk, units_of
from rearguard.web.uploads import Uploads
from rearguard.web.workers import apart

router = APIRouter(tags=["Cards and changes"])

_IN_PLAY = ("side", "at", "facing", "hits", "heat", "stunned")


def _keep_cards(files: dict[str, bytes], path: Path) -> tuple[tuple[alphastrike.Unit, ...], tuple[str, ...]]:
    scenario, notes = formats.read_upload(files)
    fresh = alphastrike.Scenario.read(
        {"units": [unit.written() | dict.fromkeys(_IN_PLAY) for unit in units_of(scenario)]}
    )
    formats.save(path, formats.dump(fresh, "json"), overwrite=True)
    return fresh.units, notes


@router.post("/cards")
async def load_cards(files: Uploads, desk: TheDesk) -> Json:
    """Replaces the card file with the units in a file, such as the Master Unit List."""
    desk.cards, notes = await apart(_keep_cards, files, desk.card_file)
    return {"cards": len(desk.cards), "notes": notes}


@router.get("/cards")
def search_cards(desk: TheDesk, q: str = "") -> list[Json]:
    """The cards whose names best fit `q`, each as a unit of a scenario file."""
    return [card.written() for card in formats.search_cards(desk.cards, q)]


@router.get("/changes")
async def wait_for_change(desk: TheDesk, seen: str = "") -> Json:
    """Gives a new `stamp` as soon as anything is saved after the one `seen`; otherwise the same, in 20 s."""
    return {"stamp": await desk.changes.after(seen)}
