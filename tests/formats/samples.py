"""Small files in each format. The units and maps are invented."""

import io
import json
from pathlib import Path

import pytest
from openpyxl import Workbook

from rearguard import formats
from rearguard.errors import InputError

FAULTS = Path(__file__).parent / "faults"

SCENARIO = """\
rules: alpha-strike
options: {half_structure: down}
map:
  columns: 9
  rows: 9
  terrain: {woods: [0707, 0808]}
  levels: {1: [0101]}
sides:
  Red: {home: south}
units:
  - name: No
    side: Red
    move: 8"j
    armor: 4
    structure: 3
    damage: 2/1/0*
    at: 0707
    hits: [5, weapon]
  - {name: Bäcker, side: Red, type: CV, move: 10"t, armor: 3, structure: 2, damage: 1/1/1, at: [2, 3]}
"""

ROSTER = '''\
name,side,type,tons,move,armor,structure,damage,abilities,hits,exempt
Anvil AV-1,Red,BM,65,"8""",7,6,3/3/1,"CASE, IF1","7, 3",no
Bäcker,Red,CV,22.5,"10""t",3,2,2/1/0*,,weapon,yes
Cricket,Blue,BM,1200,"10""/6""j",2,2,1/1/0,ENE,,no
'''

MEGAMEK = "".join(
    line.replace("|", "\t") + "\n"
    for line in (
        "Chassis|Model|Role|Type|Size|Movement|TMM|Armor|Structure|S|S*|M|M*|L|L*|E|E*|Point Value|Abilities",
        'Anvil|AV-1|Brawler|BM|3|8\\"/4\\"j|1|7|6|3|FALSE|1|FALSE|0|TRUE|0|FALSE|36|CASE, TUR(1/1/-, IF1)',
        'Pillbox||None|CV|1|0\\"|0|0|0|1|FALSE|1|FALSE|0|FALSE|0|FALSE|3|',
        'Railcar||None|SV|1|8\\"ERROR|0|1|1|0|FALSE|0|FALSE|0|FALSE|0|FALSE|3|',
        'Pod||None|UNKNOWN|1|0\\"|0|1|1|0|FALSE|0|FALSE|0|FALSE|0|FALSE|3|',
        "Kite|K-2|None|AF|2|6a|0|4|2|3|FALSE|2|FALSE|1|FALSE|0|TRUE|25|",
    )
)

MEKBAY = '''\
group,chassis,model,pilot,skill,armorDamage,structureDamage,destroyed,PV,SZ,MV,TMM,Str,TP,Arm,dmgS,dmgM,dmgL,dmgE,specials
One,Anvil,AV-1,,3,7,3,FALSE,36,3,"8""",1,6,BM,7,3,3,0*,0,"CASE, IF1"
One,Anvil,AV-1,,4,0,0,TRUE,36,3,"8""",1,6,BM,7,3,3,0*,0,'''


def record(**fields):
    """Of the Master Unit List."""
    return {
        "Name": " Anvil  AV-1 ",
        "Rules": "Standard",
        "Tonnage": 65,
        "Type": {"Name": "BattleMech"},
        "BFType": "bm",
        "BFSize": 3,
        "BFMove": '8"',
        "BFTMM": 0,
        "BFArmor": 7,
        "BFStructure": 6,
        "BFDamageShort": 3,
        "BFDamageMedium": 3,
        "BFDamageLong": 0,
        "BFDamageLongMin": True,
        "BFDamageExtreme": 0,
        "BFDamageExtemeMin": False,
        "BFPointValue": 36,
        "BFAbilities": "CASEII,JMPS 1,TUR(4/3/2,IF1)",
        "Skill": 0,
    } | fields


def member(**fields):
    """Of a group in Jeff's tools."""
    return {
        "name": "Anvil AV-1",
        "customName": "",
        "type": "BM",
        "tmm": 0,
        "armor": 3,
        "structure": 4,
        "basePoints": 36,
        "currentSkill": 3,
        "abilities": ["CASE", "TUR(1/1/0", "IF1)"],
        "move": [{"move": 10, "currentMove": 4, "type": ""}, {"move": 6, "currentMove": 2, "type": "j"}],
        "damage": {"short": 2, "medium": 1, "long": 0, "extreme": 0, "longMinimal": True},
        "currentHeat": 0,
        "currentArmor": [],
        "currentStructure": [],
        "weaponHits": [],
        "vehicleMotive12": False,
    } | fields


MUL = json.dumps(
    {"Units": [record(), record(Name="Cricket C-2", BFArmor=2), record(BFStructure=0)]}, indent=1
)
JEFF = json.dumps(
    {"name": "Alpha", "members": [member(currentArmor=[True] * 3, weaponHits=[True, False])]}, indent=1
)
CARDS = json.dumps(
    [
        record(Id=140),
        record(Id=7, Name="Grey Cat (Ash Wolf) Prime"),
        record(Id=1901, Name="Würger", BFType="CV", BFMove='6"t'),
        *(record(Name=name) for name in ("Locust IIC", "Locust IIC 2", "Gorgon")),
    ]
)
LINK = (
    "https://mekbay.com/?gs=as&name=Demo+Force"
    "&units=Alpha%3Bbattle-lance~BMAnvil_AV1%3A3%2CBMAnvil_AV1%7CBMGreyCatAshWolf_Prime:2"
)
LIST_CODE = json.dumps(
    {
        "lcVersion": 2,
        "name": "Demo Force",
        "rules": "noRes",
        "units": [
            {"id": "a", "mulId": 140, "skill": 3, "customization": {}},
            {"id": "b", "mulId": 140, "skill": 4},
            {"id": "c", "mulId": 7, "skill": 2},
        ],
        "formations": [
            {"id": "unassigned", "name": "Unassigned units", "units": [{"id": "c"}]},
            {"id": "f", "name": "Alpha", "units": [{"id": "a"}, {"id": "b"}]},
        ],
    },
    indent=1,
)
UNIT_LIST = """\
<?xml version="1.0" encoding="UTF-8"?>
<unit version="0.50.0">
  <entity chassis="Anvil" model="AV-1">
    <pilot name="Ace" gunnery="3" piloting="4"/>
    <Force force="First Company|1||Alpha|2||"/>
  </entity>
  <entity chassis="Anvil" model="AV-1"><Force force="Alpha|2||"/></entity>
  <entity chassis="Ash Wolf" model="Prime">
    <crew><crewMember name="Driver" gunnery="2" piloting="3"/><crewMember name="Gunner"/></crew>
  </entity>
</unit>
"""


def board(width, height, hexes=()):
    """`hexes` gives the level and terrain at some columns and rows."""
    lines = (
        f'hex {column:02}{row:02} {level} "{terrain}" ""\n'
        for row in range(1, height + 1)
        for column in range(1, width + 1)
        for level, terrain in [dict(hexes).get((column, row), (0, ""))]
    )
    return f'size {width} {height}\ntag "Test"\n{"".join(lines)}end\n'


BOARD = board(
    2, 3, {(1, 1): (1, "woods:1"), (1, 2): (0, "water:3;bridge:1:9;bridge_elev:1"), (2, 2): (-1, "")}
)

# A creek lies between 1,1 and 1,2, and a road crosses from 2,0 to 3,1.
MAP = "\n".join(
    [
        *("2", "4 3", "0 30 0 1 1"),
        *("f  w", "    ", " c  "),
        *("0000", "01a0", "0000"),
        *("0", "1", "  $ ", "   @", "    ", "0", "0", "0", "1", "    ", " (  ", " !  "),
        *("0", "0", "0", "0", "0", "0"),
        "1.5 1.5 2 1 0 Somewhere\n",
    ]
)
OOB = """\
2
French A Armée
\tBegin
\tL 5 3 51 Général Un
\tB 1re Brigade
\t\tBegin
\t\tU 410 6 I M 77 47 1/Ligne
\t\tU 6 5 B V 20 0 Batterie
\t\tEnd
\tB 2e Brigade
\t\tBegin
\t\tU 400 6 I M 77 47 1/Ligne
\t\tEnd
\tEnd
British B Guards
\tBegin
\tU 200 5 H S 1 1 Hussars
\tEnd
Spanish S 300 199 Tren
"""
SCN = "\n".join(
    [
        *(
            "11",
            "A small affair",
            "1813 6 21",
            "2",
            "2",
            "0",
            "Small.map",
            "Small.oob",
            "Small.pdt",
            "0",
            "0",
            "0",
            "0",
        ),
        "1 1.1 1 1 3 0 0 262144 0 1",
        "1 1.2.1 2 1 350 0 0 512 1 1",
        "1 1.2.1 2 2 60 0 0 8650752 1 0",
        "1 1.2.2 4 1 6 0 0 262656 0 1",
        "1 1.3.1 32 1 400 0 0 262656 0 2",
        "1 2.1 16 1 200 0 0 262144 2 1",
        "1 3 8 1 300 0 0 262144 2 1",
        "2 1813 6 21 8 0 100 5 11 100 14",
        "    1.3.1 1 1 2 0 0 262144",
        "    0",
        "11 3 2 4 200",
        "0",
        "2 0\n",
    ]
)
# Unlike Waterloo's, its infantry can wade a creek.
PDT = "\n".join(
    [
        *("2", "A small war", "0", "5 0 19 0 1 4", "15 60", "80 5 2 8 2 1 25", "6 4 32 24 6", "3 6", "9"),
        "12 18 11 9",
        *("0 0 0 0 0", "3 2 2 2 3", "0 0 0 0 0", "5 5 6 8 8", "3 3 4 6 6", "4 4 8 0 0", "2 2 2 2 3"),
        *("2 2 0 2 3", "4 2 4 4 4", "3 3 3 4 4", "3 3 3 3 5"),
        *("0 2 2 2 2", "0 1 1 1 1", "0 1 1 1 1", "0 2 2 2 2", "1 1 2 2 2", "5 5 0 0 0", "1 1 2 2 2"),
        *("2 2 4 6 6", "2 2 4 6 6", "0 0 0 0 0", "1 1 2 2 2", "2 2 4 6 6"),
        *("1 1 1 2 2", "2 3 2", "1 3 4", "4 4\n"),
    ]
)
TILLER = {"small.scn": SCN.encode("cp1252"), "SMALL.MAP": MAP.encode(), "small.oob": OOB.encode("cp1252")}


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


FILES = TILLER | {
    "scenario.yaml": SCENARIO.encode(),
    "scenario.json": formats.dump(formats.read(SCENARIO.encode(), "s.yaml").scenario, "json").encode(),
    "roster.csv": ROSTER.encode(),
    "megamek.tsv": MEGAMEK.encode(),
    "mekbay.csv": MEKBAY.encode(),
    "mul.json": MUL.encode(),
    "jeff.json": JEFF.encode(),
    "river.board": BOARD.encode(),
    "roster.xlsx": workbook(
        Force=[
            ["name", "move", "armor", "structure", "damage", "hits"],
            ["Anvil", '8"', 7, 6, "3/3/1", 10],
            ["Bäcker", 10, 3, 2, "2/1/0*", "weapon"],
        ]
    ),
}


def read(content, name="file.yaml", **files):
    """`files` replace those of FILES, with `_` for the dot."""
    given = {key.replace("_", "."): _bytes(value) for key, value in files.items()}
    return formats.read(_bytes(content), name, FILES | given)


def problems(content, name="file.yaml", **files):
    with pytest.raises(InputError) as refusal:
        read(content, name, **files)
    return [str(problem) for problem in refusal.value.problems]


def _bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, indent=1)
    return content if isinstance(content, bytes) else content.encode()
