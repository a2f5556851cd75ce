"""Rules on one-hex retreats by the million, from numpy arrays, for games and bots."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rearguard.errors import InputError
from rearguard.model import choose
from rearguard.napoleonic.board import Prospect
from rearguard.napoleonic.closing import judge, preference
from rearguard.napoleonic.scenario import Options
from rearguard.napoleonic.series import KINDS, MOST_IN_A_HEX, SERIES, Series, SeriesName
from rearguard.napoleonic.unit import Unit
from rearguard.napoleonic.zoc import arcs

OFF_MAP, TERRAIN, ENEMY_UNIT, OVERSTACKED, ENEMY_ZOC, FRIENDLY_UNIT, WEAK_ZOC = (1 << n for n in range(7))
INFANTRY, CAVALRY, ARTILLERY, SKIRMISHER, LEADER, WAGON = range(len(KINDS))

CODES = {
    "off-map": OFF_MAP,
    "terrain": TERRAIN,
    "enemy-unit": ENEMY_UNIT,
    "overstacked": OVERSTACKED,
    "enemy-zoc": ENEMY_ZOC,
    "friendly-unit": FRIENDLY_UNIT,
    "weak-zoc": WEAK_ZOC,
}
"""This gives the bit of each reason. All but the last also describe a hex."""

_STATES = WEAK_ZOC
_MOST_ADJACENT = 6 * MOST_IN_A_HEX
# A table entry, from its lowest bits: reasons (7), open (1), direction (3), adjacent enemies (11), rank.
# The least of a unit's six entries is therefore the hex that it chooses.
_OPEN, _DIRECTION, _ADJACENT, _RANK = 7, 8, 11, 22
_NEVER = 1 << 31
_CHUNK = 16_384  # Cases at a time, so that the working arrays stay in the cache.


class Retreats(NamedTuple):
    to: NDArray[np.int8]
    """Each case retreats in this direction, 0 to 5 clockwise from north, or has -1 if it is eliminated."""
    open: NDArray[np.bool_]
    """Each case has a row that says which of its six hexes are open."""
    reasons: NDArray[np.uint8]
    """Each case has a row with the bits that close each hex, or the exceptions that opened it."""


def retreats(
    hexes: ArrayLike,
    facing: ArrayLike = 0,
    *,
    kind: ArrayLike = INFANTRY,
    routed: ArrayLike = False,
    limbered: ArrayLike = False,
    adjacent_enemies: ArrayLike = 0,
    rules: SeriesName = "napoleonic",
    options: Options | None = None,
) -> Retreats:
    """Rules on each row of `hexes`: the bits of what a loser finds in its six hexes, clockwise from north.

    `facing` counts clockwise from NE, or in `civil-war` from N. It, `kind`, `routed` and `limbered` are one
    value or one for each case. `adjacent_enemies`, shaped like `hexes`, only breaks ties between open hexes.
    """
    try:
        series = SERIES[choose("a series of this game", SERIES)(rules)]  # type: ignore[index]
        shape = np.shape(hexes)
    except ValueError as error:
        raise InputError(str(error)) from None
    if len(shape) != 2 or shape[1] != 6:
        raise InputError(f"hexes must have one row of six for each case, not the shape {shape}.")
    states = _whole("hexes", hexes, _STATES - 1, shape)
    adjacent = _whole("adjacent_enemies", adjacent_enemies, _MOST_ADJACENT, shape)
    # Kind, rout, limber and facing are packed into one number, which picks the rows of the table.
    stance = np.zeros(shape[0], np.int16)
    for name, values, choices in (
        ("kind", kind, len(KINDS)),
        ("routed", routed, 2),
        ("limbered", limbered, 2),
        ("facing", facing, 6),
    ):
        stance = stance * choices + _whole(name, values, choices - 1, shape[:1]).astype(np.int16)

    table = _table(series, options or Options())
    directions = np.arange(6)[:, None] * _STATES
    found = Retreats(np.empty(shape[0], np.int8), np.empty(shape, np.bool_), np.empty(shape, np.uint8))
    for start in range(0, shape[0], _CHUNK):
        part = slice(start, start + _CHUNK)
        index = states[part].T.astype(np.intp, order="C") + directions
        index += stance[part].astype(np.intp) * (6 * _STATES)
        entries = table.take(index)
        low = entries.astype(np.uint8).T
        found.open[part], found.reasons[part] = low >> _OPEN, low & ((1 << _OPEN) - 1)
        best = (entries | adjacent[part].T.astype(np.uint32, order="C") << _ADJACENT).min(axis=0)
        found.to[part] = np.where(best < _NEVER, (best >> _DIRECTION & 7).astype(np.int8), -1)
    return found


def _whole(name: str, values: ArrayLike, most: int, shape: tuple[int, ...]) -> NDArray[np.integer]:
    try:
        array = np.asarray(values)
        spread = np.broadcast_to(array, shape)
    except ValueError:
        raise InputError(f"{name} must be one value, or have the shape {shape}.") from None
    if array.size and (array.dtype.kind not in "biu" or array.min() < 0 or array.max() > most):
        raise InputError(f"{name} must be whole numbers from 0 to {most}.")
    return spread


@lru_cache(maxsize=64)
def _table(series: Series, options: Options) -> NDArray[np.uint32]:
    """Tabulates what the one rule says of every kind of loser, facing, direction and state of a hex."""
    someone = [Unit(name="A unit", side="A side", at=(0, 0), kind="skirmisher")]
    prospects = [
        Prospect(
            off_map=bool(state & OFF_MAP),
            barriers=["terrain"] if state & TERRAIN else (),
            enemies=someone if state & ENEMY_UNIT else (),
            excess="too many" if state & OVERSTACKED else "",
            zoc=someone if state & ENEMY_ZOC else (),
            shelter=someone if state & FRIENDLY_UNIT else (),
        )
        for state in range(_STATES)
    ]
    judged, rows = {}, []
    ranks = sorted({preference(found, arc) for found in prospects for arc in series.arcs})
    for kind, routed, limbered, facing in product(KINDS, (False, True), (False, True), series.facings):
        formation = "limbered" if limbered and kind == "artillery" else None
        unit = someone[0].changed(kind=kind, routed=routed, formation=formation, facing=facing)
        for direction, arc in enumerate(arcs(unit, series)):
            if (kind, arc) not in judged:
                entries = []
                for found in prospects:
                    is_open, reasons = judge(found, kind, arc, options, series)
                    rank = ranks.index(preference(found, arc)) << _RANK | 1 << _OPEN if is_open else _NEVER
                    entries.append(rank | sum(CODES[reason.code] for reason in reasons))
                judged[kind, arc] = np.array(entries, np.uint32)
            rows.append(judged[kind, arc] | direction << _DIRECTION | (0 if unit.can_retreat else _NEVER))
    return np.concatenate(rows)
