from rearguard.views.picture.sheet import Picture
from rearguard.views.picture.svg import Box, disc, unit_group


def draw(scenario, rulings, focus):
    flock = "".join(
        unit_group(sheep.name, sheep.at, sheep.name, disc((20 * sheep.at[0], 20 * sheep.at[1]), 8, "#fff"))
        for sheep in scenario.units
    )
    return Picture("Sheep", "", (), (), Box(0, 0, 200, 200), 'data-board="hex"', flock)
