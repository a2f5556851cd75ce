"""This is the rule for one hex: what closes it, what opens it, and how much a loser likes it."""

from collections.abc import Iterable

from rearguard.napoleonic.board import Prospect
from rearguard.napoleonic.scenario import Options
from rearguard.napoleonic.series import ASSUMED, Arc, Kind, Series
from rearguard.napoleonic.unit import Unit
from rearguard.reasons import Reason, listed

ARC_ORDER = {"rear": 0, "flank": 1, "front": 2, "any": 0}
_OFF_MAP = Reason("off-map", "It is off the map.", ASSUMED)


def judge(
    found: Prospect, kind: Kind, arc: Arc, options: Options, series: Series
) -> tuple[bool, tuple[Reason, ...]]:
    """Says whether the hex is open, with the exceptions that opened it or all the causes that close it."""
    if found.off_map:
        return False, (_OFF_MAP,)
    closing, exceptions = [], []
    if found.barriers:
        who = f"{kind}s" if kind in ("skirmisher", "leader", "wagon") else kind
        closing.append(Reason("terrain", f"It is closed to {who} by {listed(found.barriers)}.", ASSUMED))
    if found.enemies:
        closing.append(_caused("enemy-unit", "It is held by {}.", series.source, found.enemies))
    if found.excess and kind != "leader":
        counted = [friend for friend in found.friends if friend.kind != "leader"]
        text = f"With {{}} there it would make {found.excess}."
        closing.append(_caused("overstacked", text, ASSUMED, counted))
    if found.zoc:
        exceptions = zoc_exceptions(found, kind, arc, options, series)
        if not exceptions:
            closing.append(_caused("enemy-zoc", "It is in the ZOC of {}.", series.zoc_source, found.zoc))
    return not closing, tuple(closing or exceptions)


def zoc_exceptions(found: Prospect, kind: Kind, arc: Arc, options: Options, series: Series) -> list[Reason]:
    """Returns what keeps an enemy ZOC from closing the hex."""
    exceptions = []
    if found.shelter and (kind != "skirmisher" or options.friends_shelter_skirmishers):
        source = ASSUMED if kind == "skirmisher" else series.source
        text = "The enemy ZOC does not close a hex held by a friend: {}."
        exceptions.append(_caused("friendly-unit", text, source, found.shelter))
    if options.weak_zoc and arc in options.weak_zoc_arcs:
        text = f"With Weak ZOC on, the enemy ZOC does not close a {arc} hex."
        exceptions.append(Reason("weak-zoc", text, series.source if arc == "rear" else ASSUMED))
    return exceptions


def preference(found: Prospect, arc: Arc) -> tuple[int, bool]:
    """Ranks an open hex, lowest first. Adjacent enemies break a tie, and then the order from north."""
    return ARC_ORDER[arc], bool(found.zoc)


def _caused(code: str, text: str, source: str, units: Iterable[Unit]) -> Reason:
    names = tuple([unit.name for unit in units])
    return Reason(code, text.format(listed(names)), source, names)
