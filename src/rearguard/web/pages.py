"""The pages. Each is drawn whole, from what is saved and its address. The browser patches itself to match."""

from importlib.resources import files
from typing import Annotated, Any, get_args

import segno
from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, Response

from rearguard import alphastrike, api, formats, napoleonic
from rearguard.alphastrike.card import UnitType
from rearguard.alphastrike.hits import SHUTDOWN
from rearguard.alphastrike.odds import escape
from rearguard.campaign import PROFILES, Battle, ending
from rearguard.errors import InputError
from rearguard.model import EdgeName
from rearguard.napoleonic.scan import Danger, scan
from rearguard.napoleonic.series import HEXSIDES, KINDS, TERRAIN
from rearguard.napoleonic.unit import Formation
from rearguard.views.alphastrike.rulings import own_reasons
from rearguard.views.battle import victory_text
from rearguard.views.campaign import accounts, criticals, fate_label
from rearguard.web import boards
from rearguard.web.cards import cards
from rearguard.web.desk import Desk, Memo, TheDesk
from rearguard.web.look import Look
from rearguard.web.routes.campaigns import Number
from rearguard.web.templating import TEMPLATES

router = APIRouter()

CARDS_A_PAGE = 48
LINES_A_PAGE = 200
TOUR = tuple(name for name in api.examples() if name.startswith("hps-"))

TEMPLATES.globals.update(
    EDGES=get_args(EdgeName),
    UNIT_TYPES=get_args(UnitType),
    SHUTDOWN=SHUTDOWN,
    KINDS=KINDS,
    FORMATIONS=get_args(Formation),
    TERRAIN=TERRAIN,
    HEXSIDES=HEXSIDES,
    PROFILES=PROFILES,
    DRAWN_WHOLE=boards.DRAWN_WHOLE,
    WIDEST_WINDOW=boards.WIDEST_WINDOW,
    dice_choices=lambda dice: {"": "Roll for me"} | {total: total for total in range(dice, 6 * dice + 1)},
    alliances=boards.alliances,
    victory_text=victory_text,
    own_reasons=own_reasons,
    accounts=accounts,
    criticals=criticals,
    fate_label=fate_label,
)


class Screen:
    """Draws a template for one request."""

    def __init__(self, desk: Desk, look: Look) -> None:
        self.desk, self.look = desk, look
        # The stamp is read before anything else, so that a change made meanwhile is never missed.
        self._context = {"stamp": desk.changes.stamp, "look": look, "campaign_name": desk.campaign_name}

    def show(self, template: str, **context: object) -> HTMLResponse:
        return HTMLResponse(TEMPLATES.get_template(template).render(self._context | context))


async def _screen(desk: TheDesk, look: Annotated[Look, Query()]) -> Screen:
    return Screen(desk, look)


TheScreen = Annotated[Screen, Depends(_screen)]


@router.get("/")
def home(screen: TheScreen) -> HTMLResponse:
    return screen.show("home.html", battles=screen.desk.battles.battles(), campaigns=screen.desk.campaigns())


@router.get("/favicon.ico")
def favicon() -> Response:
    # Browsers ask again whenever the address changes, which here is every few taps.
    icon = files("rearguard.web").joinpath("static", "icon.svg").read_bytes()
    return Response(icon, media_type="image/svg+xml", headers={"cache-control": "max-age=86400"})


@router.get("/share")
def share(request: Request, screen: TheScreen) -> HTMLResponse:
    access = request.app.state.access
    links = [access.link(address) for address in access.addresses]
    codes = {
        link: segno.make_qr(link).svg_inline(omitsize=True, light="#fff", title="QR code") for link in links
    }
    return screen.show("share.html", codes=codes)


@router.get("/docs")
def reference(request: Request, screen: TheScreen) -> HTMLResponse:
    return screen.show("reference.html", openapi=request.app.openapi())


@router.get("/tour/{step}")
def tour(step: Annotated[int, Path(ge=1, le=len(TOUR))], screen: TheScreen) -> HTMLResponse:
    scenario: Any = api.load(api.examples()[TOUR[step - 1]])
    if screen.look.weak_zoc is not None:
        scenario = scenario.with_options(weak_zoc=screen.look.weak_zoc)
    board = boards.melee(scenario, screen.look)
    return screen.show("tour.html", step=step, steps=len(TOUR), scenario=scenario, board=board)


@router.get("/battles/{id}")
def battle_page(id: str, screen: TheScreen) -> HTMLResponse:
    desk, look = screen.desk, screen.look
    battle = desk.battles.battle(id)
    scenario, memo = battle.scenario, desk.memo(battle)
    strike = isinstance(scenario, alphastrike.Scenario)
    tabs = ("cards", "map", "log", "battle") if strike else ("map", "log", "battle")
    has_ground = bool(scenario.map or getattr(scenario, "table", None))
    tab = look.tab if look.tab in tabs else "map" if has_ground else "cards"
    context: dict[str, object] = {
        "battle": battle,
        "scenario": scenario,
        "strike": strike,
        "tabs": tabs,
        "tab": tab,
        "has_ground": has_ground,
        "base": f"/api/battles/{battle.id}",
        "position": memo.token,
    }
    if look.dialog == "add":
        context |= {
            "card_count": len(desk.cards),
            "found": formats.search_cards(desk.cards, look.card, 12) if look.card else [],
        }
    if tab == "cards":
        return screen.show("cards.html", **context, **_page_of_cards(battle, look))
    if tab == "log":
        lines = battle.log((look.page + 1) * LINES_A_PAGE + 1)[::-1][look.page * LINES_A_PAGE :]
        return screen.show("log.html", **context, lines=lines[:LINES_A_PAGE], more=len(lines) > LINES_A_PAGE)
    if tab == "battle":
        if look.dialog == "end":
            context |= _ending(battle, desk, look)
        return screen.show("settings.html", **context)
    if isinstance(scenario, napoleonic.Scenario):
        return screen.show("melee.html", **context, board=boards.melee(scenario, look))
    if not has_ground:
        return screen.show("no_battlefield.html", **context)
    return screen.show("battlefield.html", **context, board=boards.battlefield(battle, memo, look))


def _ending(battle: Battle, desk: Desk, look: Look) -> dict[str, object]:
    """It offers first the newest campaign in which any of these units has fought."""
    campaigns, here = desk.campaigns(), {(unit.name, unit.side) for unit in battle.scenario.units}
    known = [
        number
        for number, campaign in campaigns.items()
        if campaign and any((one.unit.name, one.unit.side) in here for one in campaign.veterans.values())
    ]
    fresh = max(campaigns, default=0) + 1
    into = look.campaign or max(known, default=fresh)
    joined = campaigns.get(into)
    return {
        "ending": ending(battle, look.side),
        "campaigns": [*campaigns, fresh],
        "into": into,
        "profile": joined.ledger.profile if joined else PROFILES[look.profile],
    }


def _page_of_cards(battle: Battle, look: Look) -> dict[str, object]:
    wanted = (look.q or "").casefold()
    sheets = [
        sheet
        for name, sheet in battle.sheets.items()
        if look.side in (None, sheet.unit.side) and wanted in name.casefold()
    ]
    rest = sheets[look.page * CARDS_A_PAGE :]
    return {"cards": cards(battle, rest[:CARDS_A_PAGE]), "more": len(rest) > CARDS_A_PAGE}


@router.get("/battles/{id}/escape")
async def escape_frame(id: str, screen: TheScreen) -> HTMLResponse:
    memo = await _position(screen.desk, id, alphastrike.Scenario)
    unit: Any = memo.scenario.unit(screen.look.unit or "")
    return screen.show("escape.html", odds=await memo.ask_apart(escape, unit.name), jumps=unit.condition.jump)


@router.get("/battles/{id}/dangers")
async def dangers_frame(id: str, screen: TheScreen) -> HTMLResponse:
    memo = await _position(screen.desk, id, napoleonic.Scenario)
    return screen.show("dangers.html", dangers=await memo.ask_apart(_near_the_enemy))


async def _position(desk: Desk, id: str, game: type) -> Memo:
    battle = await run_in_threadpool(desk.battles.battle, id)
    if not isinstance(battle.scenario, game):
        raise InputError(f"That is for the other game. These rules are {battle.scenario.rules}.")
    return desk.memo(battle)


def _near_the_enemy(scenario: napoleonic.Scenario) -> list[Danger]:
    """Guns and wagons are lost however they stand, so they come last."""
    near = (danger for danger in scan(scenario) if danger.seal)
    return sorted(near, key=lambda danger: not danger.unit.can_retreat)


@router.get("/campaigns/{number}")
def campaign_page(number: Number, screen: TheScreen) -> HTMLResponse:
    store, look = screen.desk.campaign(number), screen.look
    history = store.history(look.unit, look.side) if look.tab == "history" else None
    return screen.show("campaign.html", number=number, campaign=store.campaign(), history=history)
