"""Reads a record of the Master Unit List."""

from rearguard.formats.cards import Record
from rearguard.formats.document import value_of
from rearguard.formats.force import FieldError, Force, card_number, damage_of, full_name, text, whole
from rearguard.model import fold

RANGES = ("short", "medium", "long", "extreme")
_TYPES = {
    "battlemech": "BM",
    "industrialmech": "IM",
    "protomech": "PM",
    "combat-vehicle": "CV",
    "support-vehicle": "SV",
    "infantry": "CI",
    "battle-armor": "BA",
    "aerospace": "AF",
    "advanced-aerospace": "JS",
    "advanced-support": "SS",
    "building": "BD",
}


def card(record: Record, force: Force) -> Record | None:
    """Returns the card of a record whose keys are folded, if it has one."""
    if not text(record.get("bfstructure")):
        raise FieldError("This record has no BFStructure.")
    if not whole(record["bfstructure"]):
        return None
    name = full_name(record.get("name"), record.get("variant"))
    record.setdefault("bfdamageextrememin", record.get("bfdamageextememin"))
    if not (kind := text(record.get("bftype"))):
        kind = value_of(record.get("type"), "name") or _TYPES.get(fold(text(record.get("class"))), "")
        force.remark("The card gives no type, so it was taken from the unit's class", name)
    return {
        "name": name,
        "type": type_of(kind),
        "size": given(record.get("bfsize")),
        "tons": given(record.get("tonnage")),
        "move": record.get("bfmove"),
        "tmm": given(record.get("bftmm")),
        "armor": record.get("bfarmor"),
        "structure": record["bfstructure"],
        "damage": damage_of((record.get(f"bfdamage{at}"), record.get(f"bfdamage{at}min")) for at in RANGES),
        "overheat": given(record.get("bfoverheat")),
        "abilities": record.get("bfabilities"),
        "skill": given(record.get("skill")),
        "pv": given(record.get("bfpointvalue")),
        "mul_id": card_number(record.get("id")),
    }


def type_of(written: object) -> str:
    """Returns a unit type, from its code or the name of its class."""
    return _TYPES.get(fold(text(written)), text(written).upper() or "BM")


def given(value: object) -> object:
    """Returns None for the 0 that these files write where they have no figure."""
    return None if value in ("0", "0.0") else value
