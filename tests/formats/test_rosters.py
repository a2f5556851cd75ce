import csv
import io
from datetime import date

import pytest
from formats.samples import FAULTS, FILES, MEGAMEK, MEKBAY, ROSTER, problems, read, workbook

from rearguard import formats

HEADER = "name,move,armor,structure,damage,hits\n"
ROWS = list(csv.reader(io.StringIO(ROSTER)))


def delimited(delimiter):
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(ROWS)
    return stream.getvalue()


def test_a_roster_is_the_scenario_files_units():
    scenario, notes = read(ROSTER, "a.csv")
    assert [
        (unit.name, unit.side, unit.move, unit.tons, unit.hits, unit.exempt) for unit in scenario.units
    ] == [
        ("Anvil AV-1", "Red", '8"', 65, (7, 3), False),
        ("Bäcker", "Red", '10"t', 22.5, ("weapon",), True),
        ("Cricket", "Blue", '10"/6"j', 1200, (), False),
    ]
    assert notes == ()


SAVED = {
    "bom": "\ufeff" + ROSTER,
    "old-mac": ROSTER.replace("\n", "\r"),
    "tabs": delimited("\t"),
    "semicolons": "sep=;\n" + delimited(";").replace("22.5", "22,5"),
    "title": 'Our "force", 3025\n\n' + ROSTER,
    "empty-rows": ROSTER.replace("\n", "\n\n,,,\n"),
    "empty-columns": "".join(f",{line},,\n" for line in ROSTER.splitlines()),
    "spaces": ROSTER.replace(",Red,", " ,\xa0Red , "),
    "headings": ROSTER.replace("name,side", "Unit Name,SIDE").replace("armor", "Armour"),
    "inch-marks": ROSTER.replace('"8"""', "8”").replace('"10""t"', "10T").replace('"10""/6""j"', '10"/6"j'),
    "case": ROSTER.replace("Red,CV", "RED,cv").replace("weapon,yes", "Weapon,TRUE"),
    "numbers": ROSTER.replace(",7,6,", ",7.0,6E+00,").replace("1200", '"1,200"'),
    "kept-as-text": ROSTER.replace("3/3/1", "'3/3/1").replace("1/1/0,ENE,", '="1/1/0",ENE,-'),
    "total-of-every-column": ROSTER + "Total,,,1287.5,28,12,10,,,,\n,Total,,,28,12,10,,,,\n",
    "decomposed-accent": ROSTER.replace("ä", "a\u0308"),
    "headings-and-total": ROSTER.replace("Cricket", f"Second lance\n{ROSTER.split()[0]}\nCricket")
    + "Total,,,9\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_as_people_save_it_is_the_clean_one(way):
    assert read(SAVED[way], "a.csv").scenario == read(ROSTER, "a.csv").scenario


def test_what_is_not_read_is_noted():
    text = "Lance\nname,paint,move,armor,structure,damage,at\nA,Ann,8,1,1,1/1/1,505\nReserves\n"
    assert [note[:42] for note in read(text, "a.csv").notes] == [
        "What is above the column names on line 2 w",
        "A roster has no table or map, so its posit",
        "Columns that were left out: paint.",
        "Rows that hold no unit were left out: line",
    ]


@pytest.mark.parametrize("damage", ["3/3/2001", "03/03/01", "3/3/01", "2001-03-03", "3-Mar", "36953"])
def test_damage_that_became_a_date_gets_cause_and_cure(damage):
    (problem,) = problems(f"{HEADER}A,8,1,1,{damage},\n", "a.csv")
    assert problem.startswith("a.csv:2: ")
    assert "date" in problem
    assert "column as text" in problem


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{HEADER}A,8,7,6,1/1/1,7,3\n", "a.csv:2: This row has more cells"),
        (f"{HEADER}A,8,7,6,1/1/1,7.3\n", "a.csv:2: A.hits[1]: '7.3' is not a whole number"),
        (f"{HEADER}A,8,7,0,1/1/1,\n", "a.csv:2: A.structure: It must be at least 1"),
        (f"{HEADER}A,8,7,6,1/1/1,\nB,8,7,6,1/1/1", "a.csv:3: The file is cut short"),
        (f'{HEADER}A,8,7,6,1/1/1,"7\nB,8,7,6,1/1/1,\n', "a.csv:2: A quote opens"),
        (
            HEADER.replace("hits", "hitz") + "A,8,7,6,1/1/1,9\n",
            "a.csv:1: Unknown column 'hitz'. Did you mean",
        ),
        (HEADER.replace("hits", "Arm") + "A,8,7,6,1/1/1,9\n", "a.csv:1: The columns 'armor' and 'Arm'"),
        (HEADER.replace("hits", "exempt") + "A,8,7,6,1/1/1,maybe\n", "a.csv:2: 'maybe' is neither"),
        (f"{HEADER}A,8,7,6,1/1/1,\nB;8;7;6;1/1/1\n", "a.csv:3: B;8;7;6;1/1/1.move: This is missing"),
        (HEADER, "a.csv: The file holds no units"),
        ("a,b,c\n1,2,3\n", "a.csv:1: No row names the columns"),
        (
            ROSTER.encode("cp1252"),
            "a.csv:3: The text is not UTF-8: its encoding is unknown. In the spreadsheet",
        ),
        (HEADER.encode("utf-16"), "a.csv:1: The text is not UTF-8"),
    ],
)
def test_a_roster_that_could_be_misread_is_refused(content, message):
    assert problems(content, "a.csv")[0].startswith(message)


def test_a_last_cell_that_may_be_cut_short_is_noted():
    assert "taken to be whole" in read(f"{HEADER}A,8,7,6,1/1/1,1", "a.csv").notes[0]


def test_megameks_export():
    scenario, notes = read(MEGAMEK, "a.tsv")
    assert [(unit.name, unit.move, unit.damage, unit.pv, unit.abilities) for unit in scenario.units] == [
        ("Anvil AV-1", '8"/4"j', "3/1/0*", 36, ("CASE", "TUR(1/1/-,IF1)")),
        ("Kite K-2", "6a", "3/2/1/0*", 25, ()),
    ]
    assert notes[0].endswith("no card: 1.")
    assert notes[-1].endswith("movement mode: Railcar, Pod.")


def test_mekbays_export():
    units = read(MEKBAY, "a.csv").scenario.units
    assert [(unit.name, unit.skill, unit.damage, unit.hits) for unit in units] == [
        ("Anvil AV-1", 3, "3/3/0*", (10,)),
        ("Anvil AV-1 2", 4, "3/3/0*", ("destroyed",)),
    ]


def test_a_napoleonic_roster_stands_on_open_ground():
    scenario, notes = read("name,side,at,facing,routed\nIR 3,Austria,505,E,x\n", "a.csv")
    assert (scenario.rules, scenario.units[0].at, scenario.units[0].routed) == ("napoleonic", (5, 5), True)
    assert scenario.map.holds((6, 6))
    assert "open ground" in notes[0]


def test_a_workbook_is_read_from_every_sheet_that_is_a_roster():
    content = workbook(Notes=[["Read me"]], Red=[["Our force"], [], *ROWS[:3]], Blue=[ROWS[0], ROWS[3]])
    scenario, notes = read(content, "a.xlsx")
    assert scenario == read(ROSTER, "a.csv").scenario
    assert notes[-1].endswith("no roster: Notes.")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([date(2001, 3, 3), 1], "made it a date"),
        (["1/1/1", "=3+4"], "The hits is a formula with no value"),
    ],
)
def test_a_workbook_names_the_sheet_and_row_of_a_bad_cell(cells, message):
    content = workbook(Empty=[], Red=[HEADER.strip().split(","), [], ["A", 8, 7.0, 6, *cells]])
    (problem,) = problems(content, "a.xlsx")
    assert problem.startswith("a.xlsx[Red]:3: ")
    assert message in problem


@pytest.mark.parametrize("content", [FILES["roster.xlsx"][:-200], b"\xd0\xcf\x11\xe0 an old .xls"])
def test_a_broken_workbook_gets_a_cure(content):
    assert "save it as .xlsx or CSV" in problems(content, "a.xls")[0]


def anvil(headings, cells):
    return f"name,move,armor,structure,damage,{headings}\nAnvil,8,7,6,3/3/1,{cells}\n"


def test_the_pips_left_and_counted_criticals_are_read():
    units = formats.load(FAULTS / "armor-left.csv").scenario.units
    assert [unit.hits for unit in units] == [(10, "weapon"), ()]


@pytest.mark.parametrize(
    ("headings", "cells", "hits"),
    [
        ("Armor lost,Structure lost", "7,2", (9,)),
        ("Remaining Armour,Current Structure", "2,6", (5,)),
        ("Armor left,Structure left", ",", ()),
        ("Str left", "4", (9,)),
        ("Armor left,Structure left", "3,0", (13,)),
        ("Dmg taken,MP hits,Engine crits", "3,2,x", (3, "engine", "mp", "mp")),
        ("Damage taken,Armor left,Structure left", "8,0,5", (8,)),
        ("Armor left,Armor lost", "3,4", (4,)),
        ("Armor left,Weapon hits", "3,6", (4, *["weapon"] * 4)),
        ("Crits", '"weapon x2, 2 MP"', ("weapon", "weapon", "mp", "mp")),
        ("Crits", "0", ()),
        ("type,Motive hits", "CV,major", ("motive-major",)),
        ("To hit,Ammo left,Engine", "7,3,XL 300", ()),
    ],
)
def test_damage_as_players_record_it(headings, cells, hits):
    assert read(anvil(headings, cells), "a.csv").scenario.units[0].hits == hits


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((FAULTS / "crits-count.csv").read_text(), "a.csv:2: Crits wants kinds of hit"),
        (anvil("Motive hits", "1"), "a.csv:2: Motive hits wants kinds of hit"),
        (anvil("Armor left", "9"), "a.csv:2: The armor left is 9, which is more"),
        (anvil("Armor left,Armor lost", "3,3"), "a.csv:2: The armor left and lost do not add up"),
        (anvil("Damage taken,Armor left", "2,3"), "a.csv:2: The damage taken is 2, but"),
        (anvil("HP left", "3"), "a.csv:1: The column 'HP left' seems to record damage"),
        (anvil("pv", "1.000"), "a.csv:2: The pv '1.000' could be thousands or decimals"),
    ],
)
def test_damage_that_is_unclear_is_never_guessed(content, message):
    assert problems(content, "a.csv")[0].startswith(message)


def test_terminals_export():
    (unit,) = formats.load(FAULTS / "terminal.csv").scenario.units
    assert (unit.name, unit.type, unit.damage, unit.mul_id) == ("Anvil ANV-1", "BM", "3/3/0*", 1)


def test_lances_pilots_overheat_and_thousands():
    (unit,) = read(anvil("Star,Pilot,OV,PV,Id", 'Alpha,Ace,2,"1,000",7'), "a.csv").scenario.units
    assert (unit.lance, unit.pilot, unit.overheat, unit.pv, unit.mul_id) == ("Alpha", "Ace", 2, 1000, None)


def test_sides_with_no_homes_are_kept_in_one_spelling():
    text = anvil("side", "Attacker") + "B,8,7,6,3/3/1,attacker\nC,8,7,6,3/3/1,Defender\n"
    assert list(read(text, "a.csv").scenario.sides) == ["Attacker", "Defender"]
    for rest, sides in (
        ("units: [{name: C, side: Third}]", ["Attacker", "Third"]),
        ("sides: {ATTACKER: {home: south}}", ["ATTACKER", "Defender"]),
    ):
        assert list(read(f"rules: alpha-strike\nfrom: a.csv\n{rest}", a_csv=text).scenario.sides) == sides


def test_a_workbook_that_libreoffice_saved():
    scenario, _ = formats.load(FAULTS.parent / "libreoffice.xlsx")
    assert [(u.name, u.move, u.tons, u.damage, u.hits, u.exempt, u.pv) for u in scenario.units] == [
        ("Anvil AV-1", '8"', 65, "3/3/1", (10, "weapon"), False, 36),
        ("Bäcker", '10"t', 22.5, "2/1/0*", (), True, 1200),
        ("Cricket C-2", '10"/6"j', 20, "1/1/0", (1,), False, 18),
    ]
