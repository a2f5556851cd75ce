"""A member of a group in Jeff's BattleTech Tools, and the damage marked on it in play."""

from rearguard import limits
from rearguard.alphastrike.card import Card
from rearguard.alphastrike.hits import criticals_for
from rearguard.formats.document import value_of
from rearguard.formats.force import FieldError, Force, Record, damage_of, switch, text, whole
from rearguard.formats.mul import RANGES, given, type_of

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
_ORDER_MATTERS = ({"engine", "weapon"}, {"engine", "motive-minor"}, {"motive-minor", "motive-major"})
_MARKS = ("currentarmor", "currentstructure", *_CRITICALS)
_PENDING = tuple(f"round{mark.removeprefix('current')}" for mark in _MARKS)


def card(record: Record, force: Force) -> Record | None:
    """The card of a member whose keys are folded, if it has one."""
    if not whole(record["structure"]):
        return None
    damage, moves = record.get("damage"), record.get("move")
    if not (isinstance(damage, dict) and isinstance(moves, list)):
        raise FieldError("A member needs its `move` as a list and its `damage` by range.")
    return {
        "name": text(record.get("name")),
        "type": type_of(record.get("type")),
        "size": given(record.get("size")),
        "tons": given(record.get("tonnage")),
        "move": "/".join(text(value_of(move, "move")) + text(value_of(move, "type")) for move in moves),
        "tmm": given(record.get("tmm")),
        "armor": record.get("armor"),
        "structure": record["structure"],
        "damage": damage_of((value_of(damage, at), value_of(damage, f"{at}minimal")) for at in RANGES),
        "overheat": given(record.get("overheat")),
        "abilities": record.get("abilities"),
        "pv": given(record.get("basepoints")),
    }


def in_play(unit: Record, record: Record, force: Force) -> Record:
    """`unit` with the name, skill, heat and hits that the player gave it."""
    unit["name"] = name = text(record.get("customname")) or unit["name"]
    skill = given(record.get("currentskill")) or value_of(record.get("pilot"), "gunnery")
    unit |= {"skill": skill or unit.get("skill"), "heat": given(record.get("currentheat"))}
    if any(_marked(record[mark]) for mark in _PENDING if mark in record):
        force.remark("Damage that waits for the end of the round was left out", name)
    if not (marked := {mark: _marked(record[mark]) for mark in _MARKS if mark in record}):
        return unit
    hits = force.damage_taken(unit, marked.get("currentarmor", 0), marked.get("currentstructure", 0))
    printed = Card.model_construct(type=unit["type"])
    for mark, hit in _CRITICALS.items():
        if hit == "mp" and printed.family == "vehicle":
            hit = "motive-major"
        if hit in criticals_for(printed):
            hits += [hit] * min(marked.get(mark, 0), limits.HITS + 1)
        elif marked.get(mark):
            force.remark(f"This type of unit takes no {hit} hit, so the mark was left out", name)
    if printed.family == "vehicle" and any(pair <= set(hits) for pair in _ORDER_MATTERS):
        force.remark("The order of hits is not stored; taken as engine, weapon, minor, major motive", name)
    return unit | {"hits": hits}


def _marked(boxes: object) -> int:
    """How many boxes are ticked. Some versions of the tool store the count instead."""
    if isinstance(boxes, list):
        return sum(map(switch, boxes))
    return whole(boxes) if text(boxes).isdecimal() else switch(boxes)
