"""The one rule of sight, for tables and hex maps. It judges many lines at once, or one with its reason.

The book has players look from the miniature, so all of this is our own reading.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rearguard.alphastrike.combat.landscape import Landscape
from rearguard.alphastrike.combat.sight import Cover, Sight
from rearguard.geometry.hexfield import Array
from rearguard.reasons import OUR_READING, Reason, counted, listed

NEAR = 2
"""Within this many inches of a unit, terrain need only be as high as that unit to intervene."""
BLOCKING_WOODS = 6
HAIR = 1e-3
"""Lengths that differ by less than this many inches are the same."""


@dataclass(frozen=True, eq=False)
class Stature:
    """All that sight asks of a unit on one battlefield. Units that look alike there share one."""

    height: int
    is_mech: bool
    flies: bool
    feet: Array
    """The level that it stands at on each cell."""


class Lines(NamedTuple):
    """Holds lines of sight cut into stretches. The first axis is the stretch, and the rest the line."""

    solid: Array
    """This is the top of the ground or building. A unit's own building does not hide it."""
    canopy: Array
    woods: Array
    """These are the inches of woods, with denser woods counting for more."""
    near_attacker: Array
    near_target: Array


class Findings(NamedTuple):
    """What the rule found. `walls` has an entry for each stretch, and the rest one for each line."""

    attacker_submerged: Array
    target_submerged: Array
    walls: Array
    woods_between: Array
    """The inches of woods that intervene, with denser woods counting for more."""
    in_woods: Array
    in_water: Array
    behind_ridge: Array

    @property
    def cover(self) -> Array:
        """Gives the `Cover` of each line. A greater one is never better for the attacker."""
        submerged = self.attacker_submerged | self.target_submerged
        blocked = submerged | self.walls.any(axis=0) | (self.woods_between > BLOCKING_WOODS - HAIR)
        woods = (self.in_woods | (self.woods_between > 0)) * np.int8(Cover.WOODS)
        partial = (self.in_water | self.behind_ridge) * np.int8(Cover.PARTIAL)
        return np.where(blocked, np.int8(Cover.BLOCKED), woods | partial)


def judge(
    land: Landscape, lines: Lines, attacker: Stature, start: Array, target: Stature, end: Array
) -> Findings:
    """Applies the rule to each line. `start` and `end` are the cells that the two units stand on."""
    attacker_top = attacker.feet[start] + attacker.height
    target_feet = target.feet[end]
    target_top = target_feet + target.height

    # The least height at which terrain intervenes, on each stretch.
    least = np.maximum(attacker_top, target_top)
    least = np.where(lines.near_attacker, np.minimum(least, attacker_top), least)
    least = np.where(lines.near_target, np.minimum(least, target_top), least)

    woods = lines.woods * (lines.canopy >= least)
    ridge = (lines.near_target & (lines.solid == target_feet + 1)).any(axis=0)
    return Findings(
        attacker_submerged=attacker_top <= land.surface[start],
        target_submerged=target_top <= land.surface[end],
        walls=lines.solid >= least,
        woods_between=woods.sum(axis=0),
        in_woods=(land.density[end] > 0) & (not target.flies),
        in_water=(target_feet == land.surface[end] - 1) & target.is_mech,
        behind_ridge=ridge & (attacker_top <= target_top) & target.is_mech,
    )


def explain(found: Findings, line: int, wall_at: Callable[[int], str]) -> Sight:
    """Puts the findings for one line into words. `wall_at` names the ground or building of a stretch."""
    cover = Cover(int(found.cover[line]))
    # Rounding down keeps woods that fall just short of blocking from reading as 6 inches.
    tenths = max(math.floor((found.woods_between[line] + HAIR) * 10), 1)
    woods = f"{counted(tenths / 10, 'inch', 'inches')} of woods"
    if cover == Cover.BLOCKED:
        if found.attacker_submerged[line]:
            cause = "water: the attacker is wholly under it"
        elif found.target_submerged[line]:
            cause = "water: the target is wholly under it"
        elif found.walls[:, line].any():
            cause = wall_at(int(found.walls[:, line].argmax()))
        else:
            cause = woods
        return Sight(cover, Reason("sight-blocked", f"The line of sight is blocked by {cause}.", OUR_READING))

    facts = []
    if found.in_woods[line]:
        facts.append("the target stands in woods")
    elif found.woods_between[line]:
        facts.append(f"it passes through {woods}")
    if found.in_water[line]:
        facts.append("water of depth 1 gives partial cover")
    elif found.behind_ridge[line]:
        facts.append("a rise of one level just in front of the target gives partial cover")
    text = f"There is a line of sight, but {listed(facts)}." if facts else "The line of sight is clear."
    return Sight(cover, Reason("sight", text, OUR_READING))
