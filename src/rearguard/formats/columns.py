"""Tells what each column of a roster holds, from its heading."""

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from rearguard.errors import quoted
from rearguard.formats import limits
from rearguard.model import fold

NO_HEADER = "No row names the columns. A roster needs at least: name, move, armor, structure, damage."

# Each column, then its other headings. Letter case, spaces and punctuation do not count.
_HEADINGS = """
    name unit unitname; chassis; model variant; card; mul_id mulid; id; side; home homeedge;
    type tp unittype; subtype; size sz; tons tonnage; move mv movement; tmm; armor arm; structure str struct;
    damage dmg damagesml dmgsml sml;
    s dmgs short damages; m dmgm medium damagem; l dmgl long damagel; e dmge extreme damagee;
    s* damagesmin; m* damagemmin; l* damagelmin; e* damageemin; overheat ov;
    abilities specials special specialabilities; skill; pv pointvalue points; at hex position; facing; base;
    lance; star; group; pilot pilotname; mechwarrior; to_edge toedge; ordered_home orderedhome;
    hits hit hitstaken; criticals crits crit critical criticalhits crithits critstaken;
    heat currentheat heatlevel; stunned; exempt; destroyed; frontarc frontarcstd;
    armordamage; structuredamage; kind; formation; strength; routed; disordered; fixed; points_left pointsleft
"""
_PIPS = {"armor": "armor arm armorpips", "structure": "structure struct str structurepips internal"}
_STATES = {
    "left": "left remaining remain rem current cur now",
    "lost": "lost loss dmg dmgtaken damagetaken taken hits marked",
}
# The criticals that a column may count, in the order in which they are taken.
COUNTED_CRITICALS = {
    "engine": "engine eng",
    "fire-control": "firecontrol fc",
    "mp": "mp move movement",
    "weapon": "weapon weapons wpn",
    "ammo": "ammo",
    "motive-minor": "motiveminor minormotive",
    "motive-major": "motivemajor majormotive",
    "motive": "motive",
}
_LOOKS_LIKE_DAMAGE = re.compile(
    r"^(?=.*(armor|struct|damage|dmg|health|pips|^hp|hp$))(?=.*(left|lost|taken|remain|current))|crits?$"
)
_DECISIVE = ("hits", "armordamage", "structuredamage")


def _joined(first_words: str, second_words: str) -> list[str]:
    return ["".join(pair) for pair in product(first_words.split(), second_words.split())]


def _known_headings() -> dict[str, str]:
    headings = {heading: group.split()[0] for group in _HEADINGS.split(";") for heading in group.split()}
    headings |= dict.fromkeys(_joined("damage dmg", "taken received suffered sustained marked"), "hits")
    for (pips, pip_words), (state, state_words) in product(_PIPS.items(), _STATES.items()):
        either_order = [*_joined(pip_words, state_words), *_joined(state_words, pip_words)]
        headings |= dict.fromkeys(either_order, pips + state)
    for critical, words in COUNTED_CRITICALS.items():
        spellings = _joined(words, "hit hits crit crits critical criticals")
        headings |= dict.fromkeys(spellings, f"{critical} hits")
    return headings


_COLUMNS = _known_headings()


@lru_cache(maxsize=4096)
def bare(heading: str) -> str:
    """Returns a heading without its letter case, spaces and punctuation."""
    return re.sub(r"[^\w*]", "", fold(heading[:100]))


def columns_in(cells: Sequence[str]) -> list[str | None]:
    """Returns the column that each cell would head."""
    return [_COLUMNS.get(bare(cell[:100])) for cell in cells]


def is_header(cells: Sequence[str]) -> bool:
    found = set(columns_in(cells[: limits.COLUMNS])) - {None}
    return bool(found & {"name", "chassis", "card"}) and len(found) >= (2 if "card" in found else 3)


def why_not_left_out(heading: str, columns: Sequence[str | None]) -> str | None:
    """Returns a refusal for an unknown column that seems to record damage, which would change a ruling."""
    absent = [known for known in _DECISIVE if known not in columns]
    if near := difflib.get_close_matches(bare(heading), absent, n=1, cutoff=0.75):
        return f"Unknown column {quoted(heading)}. Did you mean '{near[0]}'?"
    if _LOOKS_LIKE_DAMAGE.search(bare(heading)):
        return (
            f"The column {quoted(heading)} seems to record damage, and is not understood. Head it "
            "'Damage taken', 'Armor left', 'Structure left' or 'Crits', or rename it to have it left out."
        )
    return None
