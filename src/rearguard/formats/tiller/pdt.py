"""Reads a Napoleonic title's parameter data: its stacking limits and movement costs."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rearguard.formats.cards import Record
from rearguard.formats.source import Draft, Source
from rearguard.formats.tiller.common import lines_of, needs_scenario
from rearguard.formats.tiller.map import LAYERS
from rearguard.napoleonic.costs import ARMS, MOST_POINTS
from rearguard.napoleonic.series import HEXSIDES, KINDS, MOST_IN_A_HEX, TERRAIN

_VERSION, _STACKING, _ALLOWANCES = 1, 6, 10
_TERRAIN_ROWS = (
    "blocked", "clear", "water", "forest", "orchard", "marsh",
    "building", "chateau", "village", "rough", "field",
)  # fmt: skip
_ROADS = ("path", "road", "pike", "rail")
_MOST_MEN = 100_000


class OtherLayout(ValueError):
    """The file's figures do not fit the layout that the publisher describes."""


def read(source: Source) -> Draft:
    raise needs_scenario(source.name)


def figures_in(source: Source) -> Record:
    """Returns the scenario keys that the file sets, or raises OtherLayout."""
    lines = lines_of(source)
    rows = iter(lines[_ALLOWANCES - 1 :])
    infantry, *other_allowances = _costs(rows, 4)
    terrain = {kind: _costs(rows, len(ARMS)) for kind in _TERRAIN_ROWS}
    hexsides = {kind: _costs(rows, len(ARMS)) for kind in LAYERS}
    climb, turn, about_face = _costs(rows, len(ARMS)), _costs(rows, 3), _costs(rows, 3)
    if not (infantry and all(other_allowances) and all(terrain["clear"])) or any(terrain["blocked"]):
        raise OtherLayout
    roads = {kind: hexsides.pop(kind) for kind in _ROADS}
    return {
        "stacking": _stacking(lines),
        "terrain": _closures(terrain, TERRAIN),
        "hexsides": _closures(hexsides, HEXSIDES),
        "movement": {
            "allowance": _by_arm([infantry, infantry, *other_allowances]),
            "turn": _by_arm([turn[0], *turn]),
            "about_face": _by_arm([about_face[0], *about_face]),
            "climb": _by_arm(climb),
            "terrain": _table(terrain),
            "roads": _table(roads),
            "hexsides": _table(hexsides),
        },
    }


def _numbers(line: str, count: int) -> list[int]:
    words = line.split()
    if len(words) != count or not all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        raise OtherLayout
    return [int(word) for word in words]


def _costs(rows: Iterator[str], count: int) -> list[int]:
    costs = _numbers(next(rows, ""), count)
    if max(costs) > MOST_POINTS:
        raise OtherLayout
    return costs


def _stacking(lines: list[str]) -> Record:
    (version,) = _numbers(lines[_VERSION - 1], 1)
    limit, gun_divisor, cavalry_divisor, counters, _, _, men_to_a_point = _numbers(lines[_STACKING - 1], 7)
    men = limit * men_to_a_point if version < 3 else limit
    if not (gun_divisor and cavalry_divisor and men_to_a_point and 0 < counters <= MOST_IN_A_HEX):
        raise OtherLayout
    # A gun is one point.
    most_guns = men // men_to_a_point // gun_divisor
    if not most_guns or men > _MOST_MEN:
        raise OtherLayout
    return {"units": counters, "men": men, "cavalryman": cavalry_divisor, "gun": men / most_guns}


def _by_arm(figures: list[int]) -> Record:
    return dict(zip(ARMS, figures, strict=False))


def _table(rows: dict[str, list[int]]) -> Record:
    """Returns rows of the movement table. The file writes 0 for what is closed or of no use."""
    return {
        kind: {arm: cost or "closed" for arm, cost in _by_arm(costs).items()} for kind, costs in rows.items()
    }


def _closures(rows: dict[str, list[int]], usual: Mapping[str, Sequence[str]]) -> Record:
    """Returns whom each kind is closed to in a retreat, where that differs from the `usual` table."""
    closures = {}
    for kind, (line, column, cavalry, artillery, wagon) in rows.items():
        costs = {"infantry": line or column, "skirmisher": column, "leader": cavalry or column}
        costs |= {"cavalry": cavalry, "artillery": artillery, "wagon": wagon}
        closed_to = [unit for unit in KINDS if not costs[unit]]
        if set(closed_to) != set(usual[kind]):
            closures[kind] = {"closed_to": closed_to}
    return closures
