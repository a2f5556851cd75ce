"""Small positions for the battle and campaign tests."""

from rearguard import alphastrike, napoleonic
from rearguard.campaign import Battle, read_event

SIDES = {"Davion": {"home": "south"}, "Kurita": {"home": "north"}}


def mech(name, side="Davion", **more):
    card = {"size": 3, "tons": 65, "pv": 30, "move": '8"', "armor": 7, "structure": 6, "damage": "3/3/1"}
    return {"name": name, "side": side} | card | more


def tank(name, side="Davion", **more):
    return mech(name, side, **{"type": "CV", "move": '8"t'} | more)


def roster(*units, **more):
    return alphastrike.Scenario.read({"sides": SIDES, "units": list(units)} | more)


def duel(**more):
    """On a table, the Thunderbolt 12 inches from its edge."""
    units = mech("Thunderbolt", at=[24, 12], **more), mech("Dragon", "Kurita", at=[24, 32])
    return roster(*units, table={"width": 48, "depth": 36})


def melee(*more, **keys):
    units = [
        {"name": "IR 3", "side": "Austria", "at": "0505", "facing": "E"},
        {"name": "57e", "side": "France", "at": "0404", "facing": "E"},
        {"name": "3e", "side": "France", "at": "0405", "facing": "E"},
    ]
    return napoleonic.Scenario.read({"map": {"columns": 9, "rows": 9}, "units": [*units, *more]} | keys)


def event(kind, unit=None, **more):
    return read_event({"kind": kind} | ({"unit": unit} if unit else {}) | more)


def played(start, *events, dice=None):
    battle = start if isinstance(start, Battle) else Battle.begin(start)
    for one in events:
        battle = battle.play(one, dice)
    return battle


END = event("end-turn")
