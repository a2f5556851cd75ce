"""Alpha Strike, as the one value that shared code asks."""

from typing import TYPE_CHECKING

from rearguard.alphastrike import Scenario, Unit, rule
from rearguard.game import Game

if TYPE_CHECKING:
    from rearguard.game.play import Play


def _play() -> "Play":
    from rearguard.alphastrike.play.handlers import PLAY

    return PLAY


GAME = Game("Alpha Strike", Scenario, Unit, rule, _play, has_cards=True)
