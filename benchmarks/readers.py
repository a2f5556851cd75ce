"""Times the readers of lists, marked rosters and Tiller battles, on a usual input and a tenfold one.

    python benchmarks/readers.py

The inputs are made here from a seed. Each figure is the least CPU time of three runs.
"""

import json
import random
import time
from collections.abc import Callable
from functools import partial

from rearguard import formats

CARDS = 8_000
DICE = random.Random(1)


def card_file() -> bytes:
    figures = {"BFType": "BM", "BFMove": '8"', "BFArmor": 6, "BFStructure": 5, "BFPointValue": 30}
    damage = {"BFDamageShort": 3, "BFDamageMedium": 3, "BFDamageLong": 1}
    names = ({"Id": number + 1, "Name": f"Anvil{number // 8} AV-{number % 8}"} for number in range(CARDS))
    return json.dumps([name | figures | damage for name in names]).encode()


def picks(units: int) -> list[int]:
    return DICE.choices(range(CARDS), k=units)


def link(units: int) -> str:
    return "https://mekbay.com/?units=" + ",".join(f"BMAnvil{n // 8}_AV{n % 8}:3" for n in picks(units))


def list_code(units: int) -> str:
    entries = [{"id": f"u{index}", "mulId": n + 1, "skill": 3} for index, n in enumerate(picks(units))]
    lances = [{"name": f"Lance {at}", "units": entries[at : at + 4]} for at in range(0, units, 4)]
    return json.dumps({"lcVersion": 2, "units": entries, "formations": lances})


def unit_list(units: int) -> str:
    entity = '<entity chassis="Anvil{}" model="AV-{}"><pilot gunnery="3" piloting="4"/></entity>\n'
    return f"<unit>{''.join(entity.format(*divmod(n, 8)) for n in picks(units))}</unit>"


def marked_roster(units: int) -> str:
    rows = (f"Unit {n},8,7,6,3/3/1,0,{DICE.randint(1, 6)},{DICE.randint(0, 2)}\n" for n in range(units))
    return "Name,Move,Armor,Structure,Damage,Armor left,Structure left,Weapon hits\n" + "".join(rows)


def tiller_battle(units: int) -> dict[str, bytes]:
    """Returns a battle on a sub-map of 50 hexes for each unit, with a bridge in every tenth row."""
    rows = units // 2
    terrain = ["".join(DICE.choices("    fov", k=102)) for _ in range(rows)]
    whole = ["2", f"102 {rows}", "0", *terrain, *["0" * 102] * rows, *"0" * 12, ""]
    oob = ["2"]
    for nation in ("French", "British"):
        oob += [f"{nation} B Army", "Begin", *(f"U 500 5 I M 1 1 {nation} {n}" for n in range(rows)), "End"]
    scn = ["11", "Battle", *"0" * 4, "part.map", "armies.oob", "main.pdt", *"0" * 4]
    scn += [f"1 {side}.{row + 1} 2 1 500 0 0 0 {side} {row}" for side in (1, 2) for row in range(rows)]
    scn += [*(f"11 50 {row} 1 200" for row in range(0, rows, 10)), "0"]
    part = ["0", "whole.map", f"1 0 100 {rows}"]
    files = {"whole.map": whole, "part.map": part, "armies.oob": oob, "battle.scn": scn}
    return {name: "\n".join(lines).encode() for name, lines in files.items()}


def milliseconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def main() -> None:
    deck = formats.read(card_file(), "cards.json").scenario
    inputs = {
        "MekBay link": (link, 16),
        "Terminal list code": (list_code, 16),
        "MegaMek .mul": (unit_list, 16),
        "Roster with pips left": (marked_roster, 16),
        "Tiller battle": (tiller_battle, 400),
    }
    print(f"{'With ' + format(CARDS, ',') + ' cards loaded':26}{'units':>6}{'usual':>10}{'tenfold':>10}")
    for name, (make, units) in inputs.items():
        jobs = (partial(formats.read_upload, make(count), deck.units) for count in (units, 10 * units))
        print(f"{name:26}{units:6}" + "".join(f"{milliseconds(job):7.0f} ms" for job in jobs))
    for name, job in {
        "Search the cards": partial(formats.search_cards, deck.units, "anvil12 av", None),
        "Write the cards as YAML": partial(formats.dump, deck),
    }.items():
        print(f"{name:26}{CARDS:6}{milliseconds(job):7.0f} ms")


if __name__ == "__main__":
    main()
