"""Phrases for the log."""

from rearguard.battle.events import SetBattlefield, SetSide
from rearguard.game.state import AnyState
from rearguard.geometry.places import Place
from rearguard.geometry.table import point_label
from rearguard.model import Model
from rearguard.reasons import listed


def place_label(state: AnyState, at: Place) -> str:
    return str(state.field.map.label(at)) if state.field.map else point_label(at)


def differences(old: Model, new: Model) -> str:
    """Says what has changed, as in 'skill 3 and exempt on'."""
    keys = [key for key in type(new).model_fields if getattr(new, key) != getattr(old, key)]
    return listed(f"{key} {_shown(getattr(new, key))}" for key in keys) or "no change"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return "cleared" if value is None else str(value)


def battlefield_text(event: SetBattlefield) -> str:
    if event.map:
        return f"The battlefield is a map of {event.map.columns} by {event.map.rows} hexes."
    if event.table:
        return f"The battlefield is a table of {event.table.width:g} by {event.table.depth:g} inches."
    return "The battle has no battlefield."


def side_text(event: SetSide) -> str:
    news = []
    if event.rename not in (None, event.side):
        news.append(f"is now called {event.rename}")
    if event.home and len(set(event.home)) == 4:
        news.append("has its home at the nearest edge")
    elif event.home is not None:
        news.append(f"has its home to the {listed(event.home)}" if event.home else "has no home edge")
    news += [f"has {key} {_shown(value)}" for key, value in event.changes.items()]
    return f"The side {event.side} {listed(news) or 'is in the battle'}."


def move_text(
    state: AnyState, name: str, verb: str, path: tuple[Place, ...], overruled: tuple[str, ...]
) -> str:
    """Tells of a move along `path`. `overruled` holds the reasons why it was illegal."""
    where = place_label(state, path[-1])
    text = f"{name} stands at {where}." if len(path) == 1 else f"{name} {verb} to {where}."
    return text + overruled_text(overruled)


def overruled_text(reasons: tuple[str, ...]) -> str:
    return f" The players overruled the referee: {' '.join(reasons)}" if reasons else ""
