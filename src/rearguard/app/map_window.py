"""Which part of a hex map a page draws."""

from rearguard.app.view_state import ViewState
from rearguard.model import Position
from rearguard.views.picture.hexgrid import Window

DRAWN_WHOLE = 1200
"""A map of up to this many hexes is drawn whole. Of a larger one, the page asks for the part in view."""
WIDEST_WINDOW = 300


def map_window(scenario: Position, view_state: ViewState) -> Window | None:
    """Returns the hexes to draw, or None to let the picture choose the part that matters."""
    if scenario.map and scenario.map.columns * scenario.map.rows <= DRAWN_WHOLE:
        return Window.whole(scenario.map)
    if not view_state.window:
        return None
    asked = Window(*map(int, view_state.window.split(",")))
    return asked.within(Window(*asked[:2], asked.west + WIDEST_WINDOW, asked.north + WIDEST_WINDOW))
