"""This game adds to the shared edits, so that what hangs on a unit or a side follows its change."""

import re

from rearguard import limits
from rearguard.battle import forces, ground
from rearguard.battle.events import ChangeUnit, PaintHexside, RemoveUnit, SetBattlefield, SetSide
from rearguard.battle.words import battlefield_text, side_text
from rearguard.errors import InputError
from rearguard.model import fold, trusted
from rearguard.napoleonic.play.events import CounterOutcome
from rearguard.napoleonic.play.sheet import CounterState, with_loser_renamed
from rearguard.napoleonic.series import KINDS
from rearguard.reasons import listed


def tidy_change(state: CounterState, event: ChangeUnit) -> ChangeUnit:
    """Men are not guns, so a unit that becomes or stops being artillery loses its strength and formation."""
    changes = {fold(key): value for key, value in event.changes.items()}
    old = state.sheet(event.unit).unit
    if "kind" not in changes:
        return event
    new = old.changed(kind=changes["kind"], formation=None, facing=old.facing or "NE")
    if (old.kind == "artillery") == (new.kind == "artillery"):
        return event
    cleared = {key: None for key in ("strength", "formation") if key not in changes}
    return trusted(event, changes=event.changes | cleared)


def something_to_erase(state: CounterState, event: PaintHexside) -> None:
    a, b = event.between
    there = [kind for kind, sides in state.field.map.hexsides.items() if (a, b) in sides or (b, a) in sides]
    if not event.present and event.terrain not in there:
        instead = f" It has: {listed(there)}." if there else ""
        raise InputError(f"There is no {event.terrain} on that side to erase.{instead}")


def change_unit(state: CounterState, event: ChangeUnit, outcome: object) -> tuple[CounterState, str]:
    old = state.sheet(event.unit).unit
    after, text = forces.change_unit(state, event, outcome)
    return with_loser_renamed(after, old.name, forces.corrected(old, event).name), text


def remove_unit(state: CounterState, event: RemoveUnit, outcome: object) -> tuple[CounterState, str]:
    state = with_loser_renamed(state, state.sheet(event.unit).unit.name, None)
    return forces.remove_unit(state, event, outcome)


def set_battlefield(state: CounterState, event: SetBattlefield, _: object) -> tuple[CounterState, str]:
    event = ground.with_kept_terrain(state, event)
    if event.table or not event.map:
        raise InputError("These rules need a hex map.")
    return state.with_field(map=event.map), battlefield_text(event)


def counters_to_rename(state: CounterState, event: SetSide, _: object) -> CounterOutcome | None:
    """The page names a new counter for its side, as in 'France infantry 2'. That name follows the side's."""
    made_up, renamed = re.compile(rf"{re.escape(event.side)}( (?:{'|'.join(KINDS)})(?: \d+)?)"), {}
    for name, sheet in state.sheets.items():
        if event.rename and sheet.unit.side == event.side and (found := made_up.fullmatch(name)):
            new = event.rename + found[1]
            if new not in state.sheets and len(new) <= limits.NAME_LENGTH:
                renamed[name] = new
    return CounterOutcome(renamed=renamed) if renamed else None


def set_side(state: CounterState, event: SetSide, outcome: CounterOutcome) -> tuple[CounterState, str]:
    if event.home:
        raise InputError("Only an Alpha Strike side has a home edge.")
    old, new, options = event.side, event.rename or event.side, state.field.options
    allies = [[new if name == old else name for name in names] for names in options.allies]
    state = state.with_field(options=options.changed(allies=allies))
    for name, to in outcome.renamed.items():
        if name in state.sheets:
            state, _ = change_unit(state, ChangeUnit(unit=name, changes={"name": to}), None)
    return forces.with_side_renamed(state, old, new), side_text(event)
