"""Reads one hex of a MegaMek board as Alpha Strike's kinds of terrain."""

import re
from typing import NamedTuple

from rearguard import limits
from rearguard.errors import quoted

_HEX = re.compile(r'(-?\d{1,9})(?:\s+(?:"([^"]*)"|([^"\s]+))(?:\s+(?:"[^"]*"|[^"\s]+))?)?')
_TERRAIN = re.compile(r"(\w+):(-?\d{1,9})(?::(-?\d{1,9}))?")
_DECORATION = re.compile(r"\w*fluff|foliage_elev|(?:bldg|bridge|fuel_tank)_\w+")
NO_EXITS_GIVEN = -1
"""As a mask it holds every side."""
_HEIGHTS = {"bridge": "bridge_elev", "building": "bldg_elev", "fuel_tank": "fuel_tank_elev"}

# By MegaMek's name, the kind at level 1, 2 and so on. The last stands for any higher.
_KINDS: dict[str, tuple[str | None, ...]] = {
    "woods": ("woods", "heavy-woods", "ultra-woods"),
    "jungle": ("jungle", "jungle", "ultra-woods"),
    "water": ("water", "deep-water"),
    "magma": ("magma-crust", "lava"),
    "magma_vent": ("magma-crust",),
    "snow": (None, "deep-snow"),
    "building": ("light-building", "building", "heavy-building", "hardened-building"),
    "fuel_tank": ("light-building",),
    "heavy_industrial": ("light-building",),
    "pavement": ("paved",),
    **{name: (name,) for name in ("bridge", "road", "rough", "rubble", "swamp", "sand", "mud")},
    **{name: (name,) for name in ("ice", "fire", "impassable")},
}
_HIGHER = 10**9
# Each has a name, the levels at which our kind is not quite MegaMek's, and the note that says so.
_GUESSES = (
    ("jungle", range(2, 3), "Heavy jungle is taken as jungle, which is milder."),
    ("rough", range(2, _HIGHER), "Ultra rough is taken as rough, which is milder."),
    ("rubble", range(6, _HIGHER), "Ultra rubble is taken as rubble, which is milder."),
    ("swamp", range(2, _HIGHER), "Quicksand is taken as swamp, which is milder."),
    ("fire", range(2, _HIGHER), "An inferno is taken as ordinary fire, which is milder."),
    ("magma_vent", range(_HIGHER), "A magma vent is taken as magma crust, which is milder."),
    ("fuel_tank", range(_HIGHER), "A fuel tank is taken as a light building that never explodes."),
    ("heavy_industrial", range(_HIGHER), "Heavy industrial ground is taken as a light building."),
    ("building", range(5, _HIGHER), "Walls are taken as hardened buildings."),
    ("snow", range(1, 2), "Thin snow is taken as clear."),
    ("water", range(1), "Water of depth 0, a ford, is taken as clear."),
)


class Ground(NamedTuple):
    level: int
    kinds: tuple[str, ...]
    depth: int
    """It is 0 where the kind tells it."""
    height: int
    exits: int | None
    """The exits of its road or bridge are a mask, clockwise from north = 1."""
    notes: tuple[str, ...]


def read_ground(written: str) -> Ground:
    """Reads what follows a hex's label: `0 "woods:1;road:1:9" "theme"`."""
    if not (found := _HEX.fullmatch(written.strip().lower())):
        raise ValueError(f'{quoted(written.strip())} is not a level and terrain, such as: 0 "woods:1" "".')
    levels, exits = _terrains(found[2] or found[3] or "")
    if levels.get("geyser", 0) >= 3:
        levels["magma_vent"] = levels.pop("geyser")
    notes = [note for name, noted, note in _GUESSES if name in levels and levels[name] in noted]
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
    distinct = tuple(dict.fromkeys(filter(None, kinds)))
    return Ground(int(found[1]), distinct, depth if depth > 2 else 0, height, way, tuple(notes))


def _terrains(written: str) -> tuple[dict[str, int], dict[str, int]]:
    levels, exits = {}, {}
    for part in filter(None, "".join(written.split()).split(";")):
        if not (terrain := _TERRAIN.fullmatch(part)):
            raise ValueError(f"{quoted(part)} is not a terrain and its level, such as woods:1.")
        levels[terrain[1]] = int(terrain[2])
        if terrain[3]:
            exits[terrain[1]] = int(terrain[3])
    return levels, exits
