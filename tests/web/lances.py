"""Small Alpha Strike battles, opened on a small phone."""

import pytest

SIDES = {"Attacker": {"home": "south"}, "Defender": {"home": "north"}}
CARD = {"move": 8, "armor": 4, "structure": 4, "damage": "2/2/1", "pv": 30, "size": 2}


@pytest.fixture
def play(join, served):
    """Opens a new battle on a phone that is 720 pixels high."""

    def play(*units, view="tab=cards", server=served, **more):
        id = server.begin({"rules": "alpha-strike", "sides": SIDES, "units": list(units)} | more)
        player = join(f"/battles/{id}?{view}", "phone", server)
        player.page.set_viewport_size({"width": 390, "height": 720})
        return player

    return play


def mech(name, side="Attacker", **more):
    return CARD | {"name": name, "side": side} | more


def scenario(served, player):
    return served.battle(player.battle_id)["scenario"]
