"""Reads a member of a group in Jeff's BattleTech Tools, and the damage marked on it in play."""

from rearguard.formats.cards import Record
from rearguard.formats.document import value_of
from rearguard.formats.force import (
    FieldError,
    Force,
    card_number,
    damage_of,
    full_name,
    label,
    switch,
    text,
    whole,
)
from rearguard.formats.master_unit_list import RANGES, given, type_of
from rearguard.formats.pips import counted_criticals, marked_hits, points_lost

# In the order in which they are applied, which the file does not store.
_CRITICALS = {
    "enginehits": "engine",
    "firecontrolhits": "fire-control",
    "mpcontrolhits": "mp",
    "weaponhits": "weapon",
    "vehiclemotive910": "motive-minor",
    "vehiclemotive11": "motive-major",
    "vehiclemotive12": "motive-immobile",
}
_MARKS = ("currentarmor", "currentstructure", *_CRITICALS)
_PENDING = tuple(f"round{mark.removeprefix('current')}" for mark in _MARKS)


def card(record: Record, force: Force) -> Record | None:
    """Returns the card of a member whose keys are folded, if it has one."""
    if not whole(record["structure"]):
        return None
    damage, moves = record.get("damage"), record.get("move")
    if not (isinstance(damage, dict) and isinstance(moves, list)):
        raise FieldError("A member needs its `move` as a list and its `damage` by range.")
    return {
        "name": full_name(record.get("name"), record.get("variant")),
        "type": type_of(record.get("type")),
        "size": given(record.get("size")),
        "tons": given(record.get("tonnage")),
        "move": "/".join(map(_move, moves)),
        "tmm": given(record.get("tmm")),
        "armor": record.get("armor"),
        "structure": record["structure"],
        "damage": damage_of((value_of(damage, at), value_of(damage, f"{at}minimal")) for at in RANGES),
        "overheat": given(record.get("overheat")),
        "abilities": record.get("abilities"),
        "pv": given(record.get("basepoints")),
        "mul_id": card_number(record.get("mulid")),
    }


def _move(move: object) -> str:
    """Returns one Move value. The tool splits `0.2k` into its digits, 2, and the rest, `.k`."""
    digits, letter = text(value_of(move, "move")), text(value_of(move, "type"))
    if letter.startswith("."):
        return f"{whole(digits) / 10:g}{letter[1:]}"
    return digits + letter


def in_play(unit: Record, record: Record, force: Force) -> Record:
    """Returns `unit` with the name, pilot, skill, heat and hits that the player gave it."""
    unit["name"] = name = text(record.get("customname")) or unit["name"]
    skill = given(record.get("currentskill")) or value_of(record.get("pilot"), "gunnery")
    unit |= {"skill": skill or unit.get("skill"), "heat": given(record.get("currentheat"))}
    unit["pilot"] = label(value_of(record.get("pilot"), "name"))
    if any(_marked(record[mark]) for mark in _PENDING if mark in record):
        force.remark("Damage that waits for the end of the round was left out", name)
    if not (marked := {mark: _marked(record[mark]) for mark in _MARKS if mark in record}):
        return unit
    points = points_lost(unit, marked.get("currentarmor", 0), marked.get("currentstructure", 0), force)
    criticals = counted_criticals(unit, {hit: marked.get(mark, 0) for mark, hit in _CRITICALS.items()}, force)
    return unit | {"hits": marked_hits(unit, points, criticals, force)}


def _marked(boxes: object) -> int:
    """Counts the boxes that are ticked. Some versions of the tool store the count instead."""
    if isinstance(boxes, list):
        return sum(map(switch, boxes))
    return whole(boxes) if text(boxes).isdecimal() else switch(boxes)
