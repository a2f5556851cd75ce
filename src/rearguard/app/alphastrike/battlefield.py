"""What goes on an Alpha Strike battlefield, and beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rearguard import alphastrike, api
from rearguard.alphastrike.ruling import Pace, Verdict
from rearguard.app.alphastrike.cards import CardBattle, CardView, cards, without_routes
from rearguard.app.alphastrike.view_state import CardViewState
from rearguard.app.map_window import map_window
from rearguard.app.memo import Memo
from rearguard.views.picture.sheet import Picture


@dataclass(frozen=True)
class Battlefield:
    picture: Picture
    tool: str
    roster: Sequence[alphastrike.Ruling]
    card: CardView | None = None
    """Of the chosen unit, as are the rest."""
    ruling: alphastrike.Ruling | None = None
    pace: Pace = "ground"
    verdict: Verdict | None = None


def battlefield(battle: CardBattle, memo: Memo, view_state: CardViewState) -> Battlefield:
    """Only the chosen unit's routes are planned. Unless one is chosen, it is the first that must withdraw."""
    scenario = battle.scenario
    roster = {ruling.unit: ruling for ruling in without_routes(battle, scenario.units)}
    bound = (name for name, ruling in roster.items() if ruling.status == "withdrawing")
    waiting = [
        unit.name
        for unit in scenario.units
        if not (unit.at or unit.is_aerospace or battle.sheets[unit.name].gone)
    ]
    usual = "place" if waiting and battle.turn == 1 else "move"
    tool = view_state.tool if view_state.tool in ("move", "place", "terrain") else usual
    name = (
        view_state.unit
        if view_state.unit in roster
        else waiting[0]
        if waiting and tool == "place"
        else next(bound, None)
    )
    window = map_window(scenario, view_state)
    if name is None or tool == "terrain":
        return Battlefield(api.draw(scenario, [*roster.values()], window=window), tool, [*roster.values()])
    sheet = battle.sheets[name]
    ruling = roster[name] = memo.ask(api.rule, name)[0]
    pace = (
        view_state.pace
        if view_state.pace and (view_state.pace != "jump" or sheet.now.jump)
        else ruling.recommended or "ground"
    )
    moving = tool != "place" and sheet.unit.at and not (sheet.gone or sheet.now.destroyed)
    ends = verdict = None
    if moving and ruling.route and not sheet.moved:
        ends = memo.ask(api.legal_ends, name, pace)
    if moving and view_state.to and not sheet.unit.is_aerospace:
        verdict = memo.ask(api.check, name, scenario.read_place(view_state.to), (), pace)
    picture = api.draw(
        scenario, [*roster.values()], unit=name, pace=pace, ends=ends, verdict=verdict, window=window
    )
    return Battlefield(picture, tool, [*roster.values()], cards(battle, [sheet])[0], ruling, pace, verdict)
