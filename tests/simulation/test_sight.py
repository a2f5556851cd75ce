"""The fan of lines that fills the simulation's tables, against the same lines judged one by one."""

import itertools
import random

import numpy as np
import pytest
from odds.test_sight import random_map, statures

from rearguard.alphastrike.combat.sight_fan import Fan
from rearguard.alphastrike.combat.sight_lines import sight_lines
from rearguard.geometry.hexes import distance


@pytest.mark.parametrize(("seed", "reach"), [(0, 21), (1, 21), (2, 5), (3, 1)])
def test_a_fan_has_every_line_in_reach_with_its_own_cover_both_ways(seed, reach):
    spots, scenario = random_map(random.Random(seed), seed % 2)
    sight = sight_lines(scenario)
    for parity in (0, 1):
        fan, centres = Fan(sight, parity, reach), [at for at in spots if at[0] % 2 == parity]
        in_reach = {(a, b): far for a in centres for b in spots if 0 < (far := distance(a, b)) <= reach}
        for one, other in itertools.product(statures(sight).values(), repeat=2):
            found = fan.covers(np.array(centres), one, other)
            here, there = (
                [centres[index] for index in found.centre],
                [*map(sight.grid.hex, found.cell.tolist())],
            )
            assert dict(zip(zip(here, there, strict=True), found.hexes, strict=True)) == in_reach
            assert (found.from_centre == sight.cover(one, here, other, there)).all()
            assert (found.to_centre == sight.cover(other, there, one, here)).all()
