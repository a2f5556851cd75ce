"""The Jinja environment. It escapes everything that is not marked as already drawn."""

import json
from functools import cache
from typing import get_args

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader, StrictUndefined

from rearguard.app.map_window import DRAWN_WHOLE, WIDEST_WINDOW
from rearguard.app.screens import Screens, all_screens
from rearguard.geometry.hexes import label
from rearguard.model import EdgeName
from rearguard.reasons import counted, listed

_SPELLINGS = {"mp": "MP", "hot-spots": "Hot Spots", "alpha-strike": "Alpha Strike", "civil-war": "Civil War"}


def _words(keyword: str) -> str:
    """Writes 'heavy-woods' as 'Heavy woods'."""
    return _SPELLINGS.get(keyword) or keyword.replace("-", " ").capitalize()


def _dice_choices(dice: int) -> dict[int | str, int | str]:
    return {"": "Roll for me", **{total: total for total in range(dice, 6 * dice + 1)}}


def templates() -> Environment:
    return _environment(*all_screens())


@cache
def _environment(*games: Screens) -> Environment:
    own = PrefixLoader({screens.folder: PackageLoader(screens.package) for screens in games})
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("rearguard.app"), own]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        words=_words,
        sentence=lambda text: text[:1].upper() + text[1:],
        hex=label,
        counted=counted,
        listed=listed,
        figure=lambda number: f"{round(number, 2):,.12g}",
        # Jinja's own tojson leaves double quotes unescaped, which would end an attribute.
        json=json.dumps,
    )
    environment.globals.update(
        GAME_FOLDERS=[screens.folder for screens in games],
        EDGES=get_args(EdgeName),
        DRAWN_WHOLE=DRAWN_WHOLE,
        WIDEST_WINDOW=WIDEST_WINDOW,
        dice_choices=_dice_choices,
    )
    for screens in games:
        environment.globals.update(screens.template_names)
    return environment
