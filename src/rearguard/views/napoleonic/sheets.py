"""Shows a counter in play as JSON."""

from rearguard.napoleonic.play.sheet import CounterSheet
from rearguard.views.data import Json


def sheet_json(sheet: CounterSheet) -> Json:
    """A counter keeps nothing that the scenario and `gone` do not already say."""
    return {}
