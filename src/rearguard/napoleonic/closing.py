"""The rule for one hex: what closes it, what opens it, and how much a loser likes it."""

from collections.abc import Iterable

from rearguard.napoleonic.board import Prospect
from rearguard.napoleonic.ruling import ASSUMED, PETERS
from rearguard.napoleonic.scenario import Options
from rearguard.napoleonic.series import Arc, Kind
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, listed

_ARC_ORDER = {"rear": 0, "flank": 1, "front": 2, "any": 0}
_OFF_MAP = Reason("off-map", "It is off the map.", ASSUMED)


def judge(found: Prospect, kind: Kind, arc: Arc, options: Options) -> tuple[bool, tuple[Reason, ...]]:
    """Whether the hex is open: if so with the exceptions that opened it, if not with all that close it."""
    if found.off_map:
        return False, (_OFF_MAP,)
    closing, exceptions = [], []
    if found.barriers:
        who = f"{kind}s" if kind in ("skirmisher", "leader", "wagon") else kind
        closing.append(Reason("terrain", f"It is closed to {who} by {listed(found.barriers)}.", PETERS))
    if found.enemies:
        closing.append(_caused("enemy-unit", "It is held by {}.", PETERS, found.enemies))
    if found.excess and kind != "leader":
        counted = [friend for friend in found.friends if friend.kind != "leader"]
        text = "With {} there" if counted else "Even alone there"
        closing.append(_caused("overstacked", f"{text} it would make {found.excess}.", ASSUMED, counted))
    if found.zoc:
        exceptions = zoc_exceptions(found, kind, arc, options)
        if not exceptions:
            closing.append(_caused("enemy-zoc", "It is in the ZOC of {}.", PETERS, found.zoc))
    return not closing, tuple(closing or exceptions)


def zoc_exceptions(found: Prospect, kind: Kind, arc: Arc, options: Options) -> list[Reason]:
    """What keeps an enemy ZOC from closing the hex."""
    exceptions = []
    if found.shelter and (kind != "skirmisher" or options.friends_shelter_skirmishers):
        source = ASSUMED if kind == "skirmisher" else PETERS
        text = "The enemy ZOC does not close a hex held by a friend: {}."
        exceptions.append(_caused("friendly-unit", text, source, found.shelter))
    if options.weak_zoc and arc in options.weak_zoc_arcs:
        text = f"With Weak ZOC on, the enemy ZOC does not close a {arc} hex."
        exceptions.append(Reason("weak-zoc", text, PETERS if arc == "rear" else ASSUMED))
    return exceptions


def preference(found: Prospect, arc: Arc) -> tuple[int, bool]:
    """Lower is better. The fewest adjacent enemies break a tie, and then the first clockwise from north."""
    return _ARC_ORDER[arc], bool(found.zoc)


def _caused(code: str, text: str, source: str, units: Iterable[Unit]) -> Reason:
    names = tuple([unit.name for unit in units])
    return Reason(code, text.format(listed(names)), source, names)
