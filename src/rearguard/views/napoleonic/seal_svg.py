"""Draws a seal."""

from rearguard.napoleonic.retreat import rule
from rearguard.napoleonic.ruling import Seal
from rearguard.napoleonic.scenario import Scenario
from rearguard.napoleonic.seal import sealed
from rearguard.views.napoleonic.picture import draw
from rearguard.views.picture.hexgrid import Window
from rearguard.views.picture.sheet import Picture, side_by_side

_MOST_SHOWN = 4  # The picture reaches this many hexes from the defender. A longer move runs off it.


def seal_svg(scenario: Scenario, seal: Seal) -> str:
    """Draws the seal for the scenario's own Weak ZOC setting, and beside it the other if that differs."""
    if seal.other and seal.placements and seal.placements == seal.other.placements:
        return _picture(scenario, seal, "The same seal works under the other setting.").svg()
    return side_by_side([_picture(scenario, found) for found in (seal, seal.other) if found])


def _picture(scenario: Scenario, found: Seal, *more: str) -> Picture:
    """Shows the seal in place with the ruling that proves it, or else the ruling that shows the way out."""
    placed = sealed(scenario, found)
    title = f"Sealing {found.subject}: Weak ZOC {'on' if found.weak_zoc else 'off'}"
    words = " ".join([found.headline, *(reason.text for reason in found.reasons), *more])
    near, starts = Window.around([found.at], 2), [one.was.at for one in found.placements if one.was]
    window = Window.around([near[:2], near[2:], *starts], 0).within(Window.around([found.at], _MOST_SHOWN))
    return draw(
        placed,
        rule(placed),
        {"placements": found.placements, "title": title, "subtitle": words, "window": window},
    )
