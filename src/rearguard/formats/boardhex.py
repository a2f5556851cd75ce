"""One hex of a MegaMek board in Alpha Strike's kinds of terrain."""

import re
from typing import NamedTuple

from rearguard import limits
from rearguard.errors import quoted

_HEX = re.compile(r'(-?\d{1,9})(?:\s+(?:"([^"]*)"|([^"\s]+))(?:\s+(?:"[^"]*"|[^"\s]+))?)?')
_TERRAIN = re.compile(r"(\w+):(-?\d{1,9})(?::(-?\d{1,9}))?")
_DECORATION = re.compile(r"\w*fluff|foliage_elev|(?:bldg|bridge|fuel_tank)_\w+")
NO_EXITS_GIVEN = -1
"""As a mask it holds every side."""
_HEIGHTS = {"bridge": "bridge_elev", "building": "bldg_elev"}

# By MegaMek's name, the kind at level 1, 2 and so on. The last stands for any higher.
_KINDS: dict[str, tuple[str | None, ...]] = {
    "woods": ("woods", "heavy-woods"),
    "water": ("water", "deep-water"),
    "magma": ("magma-crust", "lava"),
    "snow": (None, "deep-snow"),
    "building": ("light-building", "building", "heavy-building", "hardened-building"),
    "pavement": ("paved",),
    **{name: (name,) for name in ("jungle", "bridge", "road", "rough", "rubble", "swamp", "sand", "mud")},
    **{name: (name,) for name in ("ice", "fire", "impassable")},
}
_GUESSES = {
    ("woods", 3): "Ultra-heavy woods are taken as heavy woods.",
    ("building", 5): "Walls are taken as hardened buildings.",
    ("snow", 1): "Thin snow is taken as clear.",
    ("water", 0): "Water of depth 0, a ford, is taken as clear.",
}


class Ground(NamedTuple):
    level: int
    kinds: tuple[str, ...]
    depth: int
    """0 where the kind tells it."""
    height: int
    exits: int | None
    """Of its road or bridge, clockwise from north = 1."""
    notes: tuple[str, ...]


def read_ground(written: str) -> Ground:
    """What follows a hex's label: `0 "woods:1;road:1:9" "theme"`."""
    if not (found := _HEX.fullmatch(written.strip().lower())):
        raise ValueError(f'{quoted(written.strip())} is not a level and terrain, such as: 0 "woods:1" "".')
    levels, exits = _terrains(found[2] or found[3] or "")
    notes = [_GUESSES[terrain] for terrain in levels.items() if terrain in _GUESSES]
    notes += [
        f"The terrain {quoted(name)} is not known, and is taken as clear."
        for name in levels
        if name not in _KINDS and not _DECORATION.fullmatch(name)
    ]
    if levels.get("water", 0) <= 0:
        levels.pop("water", None)
    elif "ice" in levels:
        del levels["water"]
        notes.append("Ice is taken to bear any unit, so the water under it was left out.")
    if "building" in levels and levels.pop("road", None) is not None:
        notes.append("A road under a building was left out.")
    kinds = (_KINDS[name][: max(level, 1)][-1] for name, level in levels.items() if name in _KINDS)
    depth = levels.get("water", 0)
    height = next((levels.get(key, 0) for name, key in _HEIGHTS.items() if name in levels), 0)
    if max(abs(int(found[1])), depth, abs(height)) > limits.LEVEL:
        raise ValueError(f"A level, depth or height is past the limit of {limits.LEVEL}.")
    way = next((exits.get(name, NO_EXITS_GIVEN) for name in ("bridge", "road") if name in levels), None)
    return Ground(
        int(found[1]), tuple(filter(None, kinds)), depth if depth > 2 else 0, height, way, tuple(notes)
    )


def _terrains(written: str) -> tuple[dict[str, int], dict[str, int]]:
    levels, exits = {}, {}
    for part in filter(None, "".join(written.split()).split(";")):
        if not (terrain := _TERRAIN.fullmatch(part)):
            raise ValueError(f"{quoted(part)} is not a terrain and its level, such as woods:1.")
        levels[terrain[1]] = int(terrain[2])
        if terrain[3]:
            exits[terrain[1]] = int(terrain[3])
    return levels, exits
