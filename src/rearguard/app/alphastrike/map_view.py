"""Works out what the Map tab of an Alpha Strike battle shows: the battlefield, and the panel beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rearguard import alphastrike, api
from rearguard.alphastrike.play.sheet import CardSheet
from rearguard.alphastrike.ruling import Pace, Route, Verdict
from rearguard.app.alphastrike.cards import CardBattle, CardView, cards
from rearguard.app.alphastrike.force import in_lances
from rearguard.app.alphastrike.rulings import as_drawn, statuses, way_home
from rearguard.app.alphastrike.view_state import CardViewState
from rearguard.app.map_window import map_window
from rearguard.app.memo import Memo
from rearguard.errors import InputError
from rearguard.model import trusted
from rearguard.views.alphastrike.rulings import route_at
from rearguard.views.picture.sheet import Picture

_MOST_QUEUED = 200


@dataclass(frozen=True)
class MapView:
    picture: Picture
    tool: str
    roster: Sequence[alphastrike.Ruling]
    to_deploy: Sequence[str] = ()
    """Taps on the ground put these units down, one after another."""
    card: CardView | None = None
    """This and the rest are about the chosen unit."""
    ruling: alphastrike.Ruling | None = None
    pace: Pace = "ground"
    verdict: Verdict | None = None

    @property
    def route(self) -> Route | None:
        return route_at(self.ruling, self.pace) if self.ruling else None


def map_view(battle: CardBattle, memo: Memo, view_state: CardViewState) -> MapView:
    """Draws the battlefield for the unit that is chosen, and plans no other unit's routes."""
    scenario, sheets = battle.scenario, in_lances(battle)
    roster = {ruling.unit: ruling for ruling in statuses(memo, map(as_drawn, sheets))}
    waiting = [
        one.unit.name for one in sheets if _on_field(one) and not (one.unit.at or one.unit.is_aerospace)
    ]
    usual = "place" if waiting and battle.turn == 1 else "move"
    tool = view_state.tool if view_state.tool in ("move", "place", "terrain") else usual
    name: str | None = view_state.unit
    if name not in roster:
        name = next(iter(waiting), None) if tool == "place" else _first_to_withdraw(battle, roster)
    window = map_window(scenario, view_state)
    if name is None or tool == "terrain":
        picture = api.draw(scenario, [*roster.values()], window=window)
        return MapView(picture, tool, [*roster.values()], waiting[:_MOST_QUEUED])
    sheet = battle.sheets[name]
    ruling = way_home(memo, sheet)
    pace = _pace(sheet, ruling, view_state.pace)
    if view_state.facing is not None and not sheet.moved:
        ruling = _first_facing(ruling, pace, view_state.facing)
    roster[name] = ruling
    moving = tool != "place" and sheet.unit.at and _on_field(sheet)
    ends = memo.ask(api.legal_ends, name, pace) if moving and ruling.route and not sheet.moved else None
    verdict = _tried_move(battle, memo, sheet, view_state.to, pace) if moving else None
    # A unit that has moved has its turns numbered from the next one.
    numbered = trusted(scenario, turn=ruling.turn)
    picture = api.draw(
        numbered, [*roster.values()], unit=name, pace=pace, ends=ends, verdict=verdict, window=window
    )
    to_deploy = [*dict.fromkeys([name, *waiting[:_MOST_QUEUED]])] if _on_field(sheet) else []
    (card,) = cards(battle, [sheet], memo)
    return MapView(picture, tool, [*roster.values()], to_deploy, card, ruling, pace, verdict)


def _on_field(sheet: CardSheet) -> bool:
    return not (sheet.gone or sheet.now.destroyed)


def _first_to_withdraw(battle: CardBattle, roster: Mapping[str, alphastrike.Ruling]) -> str | None:
    """Picks a unit that must withdraw: one that has yet to move, and one with a route, if there is any."""
    bound = [name for name, ruling in roster.items() if ruling.status in ("withdrawing", "cut-off")]
    return min(
        bound,
        key=lambda name: (bool(battle.sheets[name].moved), roster[name].status == "cut-off"),
        default=None,
    )


def _pace(sheet: CardSheet, ruling: alphastrike.Ruling, asked: Pace | None) -> Pace:
    if asked and (asked != "jump" or sheet.now.jump):
        return asked
    best = ruling.route or ruling.last_resort
    return best.pace if best else "ground"


def _first_facing(ruling: alphastrike.Ruling, pace: Pace, facing: int) -> alphastrike.Ruling:
    """Returns the ruling with the player's own facing for the first turn of the route on show."""
    if not (ruling.routes and (route := route_at(ruling, pace))):
        return ruling
    turned = replace(route, moves=(replace(route.moves[0], facing=facing), *route.moves[1:]))
    if route is ruling.last_resort:
        return replace(ruling, last_resort=turned)
    return replace(ruling, routes={**ruling.routes, pace: turned})


def _tried_move(
    battle: CardBattle, memo: Memo, sheet: CardSheet, to: str | None, pace: Pace
) -> Verdict | None:
    if not to:
        return None
    try:
        return memo.ask(api.check, sheet.unit.name, battle.scenario.read_place(to), (), pace)
    except InputError:
        # The address may have outlived the battlefield that it points into, or the unit's power to move.
        return None
