"""Napoleonic and Civil War Battles, as the one value that shared code asks."""

from typing import TYPE_CHECKING

from rearguard.game import Game
from rearguard.napoleonic import Scenario, Unit, rule

if TYPE_CHECKING:
    from rearguard.game.play import Play


def _play() -> "Play":
    from rearguard.napoleonic.play.handlers import PLAY

    return PLAY


GAME = Game("Napoleonic or Civil War Battles", Scenario, Unit, rule, _play)
