"""Turns what is marked on a card into hits. The pips are the truth, whatever the criticals would add."""

from collections.abc import Sequence

from rearguard import limits
from rearguard.alphastrike.card import Card
from rearguard.alphastrike.hits import Hit, after_hits, apply_hit, criticals_for, read_hit
from rearguard.formats.cards import Record
from rearguard.formats.force import FieldError, Force, whole
from rearguard.formats.limits import CRITICAL_COUNT

_ORDER_MATTERS = ({"engine", "weapon"}, {"engine", "motive-minor"}, {"motive-minor", "motive-major"})


def points_lost(unit: Record, armor: int, structure: int, force: Force) -> int:
    """Returns the damage that leaves `unit` with this many pips of armor and structure marked off."""
    if structure and armor < whole(unit.get("armor")):
        if structure >= whole(unit.get("structure")):
            return whole(unit.get("armor")) + structure
        force.remark("Structure is marked off while armor is left; counted armor first", unit.get("name", ""))
    return armor + structure


def repeated(hit: str, count: int) -> list[str]:
    if count > CRITICAL_COUNT:
        raise FieldError(f"A count of {count} {hit} hits is past the limit of {CRITICAL_COUNT}.")
    return [hit] * count


def counted_criticals(unit: Record, counts: dict[str, int], force: Force) -> list[str]:
    """Lists the criticals of a card that only says how many of each kind it has, in the order of `counts`."""
    printed, name = Card.model_construct(type=unit.get("type") or "BM"), unit.get("name", "")
    criticals: list[str] = []
    for hit, count in counts.items():
        if hit == "mp" and printed.family == "vehicle":
            hit = "motive-major"
        if hit in criticals_for(printed):
            criticals += repeated(hit, count)
        elif count:
            force.remark(f"This type of unit takes no {hit} hit, so the mark was left out", name)
    if printed.family == "vehicle" and any(pair <= set(criticals) for pair in _ORDER_MATTERS):
        force.remark("The order of hits is not stored; taken as engine, weapon, minor, major motive", name)
    return criticals


def marked_hits(unit: Record, points: int, criticals: Sequence[str], force: Force) -> list[int | str]:
    """Returns hits that cost `points` in all, with any damage that a critical does of itself among them."""
    kept, own_damage = _own_damage(unit, criticals)
    if own_damage > points:
        force.remark("A crash costs 1 point, which was not marked off and was added", unit.get("name", ""))
    return [points - own_damage, *kept] if points > own_damage else [*kept]


def _own_damage(unit: Record, criticals: Sequence[str]) -> tuple[Sequence[str], int]:
    """Returns the criticals that do more than damage, and the damage that those do."""
    if not 0 < len(criticals) <= limits.HITS:
        return criticals, 0
    try:
        keys = {key: unit.get(key) for key in ("type", "move", "tmm", "damage", "abilities")}
        # With armor to spare, no damage can end the count early.
        card = Card.read(keys | {"name": "card", "armor": 2 * limits.HITS, "structure": 1})
        hits = [read_hit(critical) for critical in criticals]
    except ValueError:
        # The scenario's own check reports this, with its place.
        return criticals, 0
    kept: list[Hit] = []
    now = after_hits(card, ())
    for hit in hits:
        after = apply_hit(card, now, hit)
        only_damage = after != now and after._replace(armor=now.armor) == now
        if not only_damage:
            kept.append(hit)
            now = after
    return [str(hit) for hit in kept], card.armor - now.armor
