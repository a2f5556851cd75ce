"""Writes a data folder through the web app of whichever Rearguard is installed, with what that said of it.

Run it once for each released format, as `python make.py version-2`. Never write a folder again with a later
Rearguard: the tests are there to show that it opens what the earlier one wrote.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from web.serving import Served

CARDS = 'Name,Size,PV,Move,Armor,Structure,Damage\nAnvil AV-1,3,30,8",7,6,3/3/1\nCricket,1,12,10",2,2,1/1/0\n'
WOODS, MOVED = ({"kind": "woods", "rect": [x, 2, x + 4, 6]} for x in (2, 4))
ROUGH = {"kind": "rough", "circle": [40, 30, 2]}
FIRST_FILE = Path(__file__).parents[3] / "examples" / "campaign" / "battle-1.yaml"


def card(name, side, **more):
    printed = {"size": 2, "tons": 50, "pv": 20, "move": 8, "armor": 3, "structure": 3, "damage": "2/2/1"}
    return {"name": name, "side": side} | printed | more


def post(server, path, **body):
    answer = server.http.post(f"/api/{path}", json=body)
    assert answer.is_success, answer.text
    return answer.json()


def play(server, id, *events):
    for kind, keys in events:
        if kind == "undo":
            post(server, f"battles/{id}/undo", revision=server.battle(id)["revision"], **keys)
        else:
            answer = server.play(id, kind, key=f"tap {server.battle(id)['revision']}", **keys)
            assert answer.is_success, answer.text
    return id


def on_a_table(server):
    newcomers = [
        card("Vedette", "Davion", type="CV", move='10"t'),
        card("Jenner", "Kurita"),
        card("Wasp", "Kurita", skill=3),
        card("Spare", "Davion"),
        card("Zoë's 龍", "Davion"),
    ]
    return play(
        server,
        server.begin("thunderbolt"),
        ("set-title", {"title": "The ford"}),
        ("set-options", {"options": {"half_structure": "down"}}),
        ("add-units", {"units": newcomers}),
        ("remove-unit", {"unit": "Spare"}),
        ("change-unit", {"unit": "Wasp", "changes": {"name": "Stinger", "abilities": "CASE"}}),
        ("place-unit", {"unit": "Vedette", "at": [8, 20], "facing": "N"}),
        ("set-side", {"side": "Liao", "home": "east"}),
        ("remove-side", {"side": "Liao"}),
        ("add-terrain", {"area": WOODS}),
        ("move-terrain", {"area": WOODS, "by": [2, 0]}),
        ("change-terrain", {"area": MOVED, "to": MOVED | {"kind": "rubble"}}),
        ("add-terrain", {"area": ROUGH}),
        ("remove-terrain", {"area": ROUGH}),
        ("move", {"unit": "Thunderbolt"}),
        ("move", {"unit": "Dragon", "to": [24, 18], "overrule": True}),
        ("face", {"unit": "Dragon", "facing": "S"}),
        ("heat", {"unit": "Dragon", "level": 2}),
        ("damage", {"unit": "Dragon", "points": 2}),
        ("undo", {}),
        ("damage", {"unit": "Dragon", "points": 5, "rear": True}),
        ("roll", {"unit": "Dragon", "dice": 6}),
        ("damage", {"unit": "Stinger", "points": "0*", "die": 5}),
        ("damage", {"unit": "Vedette", "points": 1}),
        ("critical", {"unit": "Vedette", "hit": "motive-immobile"}),
        ("damage", {"unit": "Jenner", "points": 6}),
        ("damage", {"unit": "Zoë's 龍", "points": 6}),
        ("end-turn", {}),
        ("undo", {"number": 17}),
        ("bail-out", {"unit": "Vedette"}),
        ("move", {"unit": "Thunderbolt", "pace": "sprint"}),
        ("damage", {"unit": "Stinger", "points": 1, "natural_twelve": True}),
        ("end-turn", {"overrule": True}),
    )


def on_hexes(server):
    return play(
        server,
        server.begin("lance-hexes"),
        ("paint-hexes", {"hexes": ["0101", "0102"], "terrain": "woods", "level": 1}),
        ("set-side", {"side": "Kurita", "rename": "Steiner"}),
        ("move", {"unit": "Griffin", "pace": "jump"}),
        ("move", {"unit": "Warhammer"}),
        ("damage", {"unit": "Panther", "points": 3}),
        ("roll", {"unit": "Panther"}),
        ("end-turn", {}),
        ("leave", {"unit": "Locust"}),
        ("damage", {"unit": "Centurion", "points": 1}),
    )


def melees(server):
    skirmishers = {"name": "Jäger", "side": "Austria", "kind": "skirmisher", "at": "0808"}
    play(
        server,
        server.begin("hps-1-forward"),
        ("set-battlefield", {"map": {"columns": 12, "rows": 10}}),
        ("paint-hexside", {"between": ["0101", "0102"], "terrain": "creek"}),
        ("paint-hexes", {"hexes": ["0202"], "terrain": "water"}),
        ("add-units", {"units": [skirmishers]}),
        ("move", {"unit": "Jäger", "to": "0807"}),
        ("set-retreat", {"units": ["Jäger"]}),
        ("undo", {}),
        ("lose-melee", {}),
        ("face", {"unit": "IR 3", "facing": "W"}),
        ("end-turn", {}),
    )
    play(server, server.begin("hps-2-captured"), ("lose-melee", {}))


def campaigns(server):
    salvage = {"Jenner": 9, "Zoë's 龍": 2}
    first = {"name": "Border war", "purse": 600, "held_by": "Kurita", "salvage": salvage}
    post(server, "campaigns/1/battles", battle=on_a_table(server), **first)
    post(server, "campaigns/1/repairs", units=["Thunderbolt"])
    post(server, "campaigns/1/funds", side="Davion", points=12.5)
    post(server, "campaigns/1/funds", side="Kurita", points=-1)
    post(server, "campaigns/1/undo", step=4)
    second = post(server, "campaigns/1/next")["id"]
    play(server, second, ("damage", {"unit": "Thunderbolt", "points": 2}), ("end-turn", {}))
    post(server, "campaigns/1/battles", battle=second)
    post(server, "campaigns/1/repairs", units=["Stinger"], cost=7)
    play(server, post(server, "campaigns/1/next")["id"], ("damage", {"unit": "Stinger", "points": 1}))

    post(server, "campaigns/2/battles", battle=on_hexes(server), profile="hot-spots")
    server.http.put("/api/campaigns/2/name", json={"name": "Rückzug über <den> Fluß"}).raise_for_status()


def since_version_2(server):
    """Adds a third campaign, with what version 1 could not store."""
    units = [
        card("Ace", "Davion", pilot="Ann", id="ace", hits=[1]),
        card("Bee", "Davion"),
        card("Cat", "Kurita"),
    ]
    id = server.begin({"rules": "alpha-strike", "units": units, "options": {"turns": 1}})
    play(
        server,
        id,
        ("attack", {"unit": "Ace", "target": "Cat", "range": 5, "dice": 11}),
        ("hold-fire", {"unit": "Cat"}),
        ("order-home", {"unit": "Bee"}),
        ("measure", {"unit": "Bee", "to_edge": 20}),
        ("move", {"unit": "Bee"}),
        ("end-turn", {"turn": 1, "overrule": True}),
        ("undo", {}),
    )
    post(server, f"battles/{id}/redo", revision=server.battle(id)["revision"])
    post(server, "campaigns", battle=id, purse=100)
    newcomer = ("add-units", {"units": [card("Kat", "Kurita")]})
    renames = ("set-side", {"side": "Davion", "rename": "Suns"}), ("remove-unit", {"unit": "Cat"})
    post(
        server,
        "campaigns/3/battles",
        battle=play(server, post(server, "campaigns/3/next")["id"], newcomer, *renames),
    )
    post(server, "campaigns/3/merges", unit="Kat", into="Cat")
    post(server, "campaigns/3/next")
    post(server, "campaigns/3/removals", units=["Bee"])
    post(server, "campaigns/3/repairs", units=["Ace"])
    post(server, "campaigns/3/undo", step=5)
    orders = [{"unit": "57e Ligne", "to": "0504"}]
    play(
        server,
        server.begin("hps-1-forward"),
        ("make-moves", {"moves": orders}),
        ("hold-melee", {"attackers": ["3e Ligne"]}),
    )


def command(*words):
    subprocess.run([sys.executable, "-m", "rearguard", "campaign", *map(str, words)], check=True)


def main(folder):
    folder.mkdir()
    with Served(folder / "data") as server:
        server.http.post("/api/cards", files={"files": ("cards.csv", CARDS)}).raise_for_status()
        melees(server)
        campaigns(server)
        if folder.name != "version-1":
            since_version_2(server)
        shutil.copy(FIRST_FILE, folder / "recorded.yaml")
        command("record", folder / "data" / "campaign-2.db", folder / "recorded.yaml")
        paths = ["/api/battles", "/api/campaigns", "/api/cards?q=anvil"]
        for battle in server.http.get("/api/battles").json():
            paths += [f"/api/battles/{battle['id']}", f"/api/battles/{battle['id']}/scenario?format=json"]
        for number in (1, 2):
            paths += [f"/api/campaigns/{number}{more}" for more in ("", "/history", "/history?unit=Dragon")]
        if folder.name != "version-1":
            paths += ["/api/campaigns/3", "/api/campaigns/3/history", "/api/campaigns/3/history?unit=Cat"]
        said = {path: server.http.get(path).raise_for_status().json() for path in paths}
    lines = (f"{json.dumps(path)}: {json.dumps(answer)}" for path, answer in said.items())
    (folder / "said.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    for name in ("battles", "campaign-1"):
        command("export", folder / "data" / f"{name}.db", "-o", folder / f"{name}.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
