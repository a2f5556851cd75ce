"""A refit is the event by which a campaign's repairs reach a battle that is already under way."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from rearguard import limits
from rearguard.alphastrike.hits import Hit
from rearguard.alphastrike.play.marking import joined
from rearguard.alphastrike.play.sheet import CardSheet, CardState
from rearguard.alphastrike.scenario import Unit
from rearguard.battle.events import AddUnits
from rearguard.battle.log import handler_of
from rearguard.errors import Problem
from rearguard.game.play import Event, Handler
from rearguard.model import Name
from rearguard.reasons import some


class Refit(Event):
    """Changes what a campaign has sent to this battle. Units are told apart by their `id`.

    A unit that is only in `now` joins, and one that is only in `was` is taken out unless it has been hit.
    One that is in both exchanges its old damage, and keeps the hits of this battle.
    """

    kind: Literal["refit"] = "refit"
    was: tuple[Unit, ...] = Field(default=(), max_length=limits.UNITS)
    now: tuple[Unit, ...] = Field(default=(), max_length=limits.UNITS)
    ids: dict[Name, Name] = Field(
        default={}, max_length=limits.UNITS, description="Ids for units that were sent with none, by name."
    )

    def faults(self) -> list[Problem]:
        if all(unit.id for unit in (*self.was, *self.now)):
            return []
        return [Problem("Each unit of a refit needs its id.")]


def _hits_since(hits: tuple[Hit, ...], old: tuple[Hit, ...]) -> tuple[Hit, ...] | None:
    """Returns the hits that came after the `old` ones, or None if the players have rewritten those."""
    count = len(old)
    if hits[:count] == old:
        return hits[count:]
    # New damage is added to damage that it follows.
    if len(hits) >= count and hits[: count - 1] == old[:-1]:
        grown, last = hits[count - 1], old[-1]
        if isinstance(grown, int) and isinstance(last, int) and grown > last:
            return grown - last, *hits[count:]
    return None


def _refit(state: CardState, event: Refit, outcome: object) -> tuple[CardState, str]:
    was, now = ({unit.id: unit for unit in units} for units in (event.was, event.now))
    for name, id in event.ids.items():
        if name in state.sheets and not state.sheets[name].unit.id:
            state = state.with_sheet(state.sheets[name].with_unit(id=id))
    sheets, repaired, damaged, leaving = dict(state.sheets), list[str](), list[str](), list[str]()
    for name, sheet in state.sheets.items():
        old, new = was.get(sheet.unit.id), now.get(sheet.unit.id)
        if not old or (since := _hits_since(sheet.unit.hits, old.hits)) is None:
            continue
        if new:
            unit = sheet.unit.changed(hits=joined(new.hits, since))
            sheets[name] = replace(sheet, unit=unit, arm=CardSheet.of(unit).arm)
            (damaged if new.hits else repaired).append(name)
        elif not (since or sheet.marked):
            del sheets[name]
            leaving.append(name)
    news = {"Repaired": repaired, "Damage corrected": damaged, "Taken out": leaving}
    sentences = [f"{what}: {some(names)}." for what, names in news.items() if names]
    state = state.with_sheets(sheets)
    present = {sheet.unit.id for sheet in sheets.values()}
    if joining := [unit for id, unit in now.items() if id not in was and id not in present]:
        adding = AddUnits.read({"units": joining})
        handler = handler_of(state, adding)
        state, text = handler.apply(state, handler.tidy(state, adding), outcome)
        sentences.append(text)
    return state, " ".join(["The campaign's roster has changed.", *sentences])


REFIT = Handler(_refit)
