"""Lists that only name their cards, and the finding and numbering of cards."""

import io
import json
import random
from urllib.parse import quote

import pytest
from formats.samples import CARDS, FAULTS, LINK, LIST_CODE, UNIT_LIST, record

from rearguard import cli, formats
from rearguard.errors import InputError
from rearguard.names import numbered

DECK = formats.read(CARDS.encode(), "cards.json").scenario.units
FORCE = [("Anvil AV-1", 3, "Alpha"), ("Anvil AV-1 2", 4, "Alpha"), ("Grey Cat (Ash Wolf) Prime", 2, None)]
LISTS = {"link.txt": LINK, "code.json": LIST_CODE, "force.mul": UNIT_LIST}


def force(text, cards=DECK):
    return [(unit.name, unit.skill, unit.lance) for unit in formats.read_upload(text, cards).scenario.units]


def refusal(given, cards=DECK):
    with pytest.raises(InputError) as error:
        formats.read_upload(given, cards)
    return [problem.cause for problem in error.value.problems]


def link(units):
    return f"https://mekbay.com/?gs=as&units={quote(units)}"


@pytest.mark.parametrize("name", LISTS)
def test_a_list_reads_the_same_however_it_comes(name, tmp_path, monkeypatch):
    text = LISTS[name]
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(text)
    (tmp_path / "cards.json").write_text(CARDS)
    (tmp_path / "a.yaml").write_text(f"rules: alpha-strike\ncards: cards.json\nfrom: {name}")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert force(text) == force(f"\n  {text}\n") == force(f"```json\n{text}\n```") == FORCE
    pasted = formats.read_upload(text, DECK).scenario
    assert [
        formats.load(name, ["cards.json"]).scenario,
        formats.load("-", ["cards.json"]).scenario,
        formats.load("a.yaml").scenario,
        formats.read_upload({name: text.encode()}, DECK).scenario,
        formats.read_upload({"cards.json": CARDS.encode(), name: text.encode()}).scenario,
    ] == [pasted] * 5


@pytest.mark.parametrize("name", LISTS)
def test_cards_that_the_app_has_stored_still_serve(name):
    stored = formats.dump(formats.read(CARDS.encode(), "cards.json").scenario, "json")
    assert force(LISTS[name], formats.read(stored.encode(), "a.json").scenario.units) == FORCE


@pytest.mark.parametrize("name", LISTS)
def test_a_list_with_no_card_file_asks_for_one(name, tmp_path):
    (cause,) = refusal(LISTS[name], ())
    assert "needs a card file" in cause
    assert "--cards" not in cause
    (tmp_path / name).write_text(LISTS[name])
    with pytest.raises(InputError, match="--cards FILE"):
        formats.load(tmp_path / name)


def test_a_link_can_be_the_commands_file(tmp_path, capsys):
    (cards := tmp_path / "cards.json").write_text(CARDS)
    with pytest.raises(SystemExit):
        cli.main(["convert", LINK, "--cards", str(cards), "--json"])
    scenario = json.loads(capsys.readouterr().out)
    assert (scenario["title"], len(scenario["units"])) == ("Demo Force", 3)


def test_a_megamek_list_with_the_newer_master_unit_list():
    (unit,) = formats.load(FAULTS / "force.mul", [FAULTS / "mul-live.json"]).scenario.units
    assert (unit.name, unit.skill, unit.armor) == ("Anvil ANV-1", 4, 6)


def test_a_file_with_no_cards_is_no_card_file():
    with pytest.raises(InputError, match=r"Open\.map: This is no card file"):
        formats.load(FAULTS / "force.mul", [FAULTS / "tiller/Open.map"])


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("https://mekbay.com/?mul_ids=140:3,1901", [("Anvil AV-1", 3, None), ("Würger", 4, None)]),
        (link("BMAnvil_AV1:3:6"), [("Anvil AV-1", 4, None)]),
        (link(";battle-lance~bmanvil_av1"), [("Anvil AV-1", 4, "Battle Lance")]),
        (link("BMAnvil_AV1|CVWrger"), [("Anvil AV-1", 4, "Group 1"), ("Würger", 4, "Group 2")]),
        (link("BMGreyCat_Prime"), [("Grey Cat (Ash Wolf) Prime", 4, None)]),
        (f"My list: <{link('CVWurger')}> good luck", [("Würger", 4, None)]),
        (f"[InternetShortcut]\r\nURL={link('CVWurger:0')}\r\n", [("Würger", 0, None)]),
    ],
)
def test_the_forms_of_a_link(text, units):
    assert force(text) == units


def test_every_card_that_is_not_found_is_listed():
    assert refusal(link("BMAnvill_AV1,BMAnvil_AV1,BMZzz")) == [
        "There is no card called 'BMAnvill_AV1'. Did you mean 'Anvil AV-1'?",
        "There is no card called 'BMZzz'.",
    ]
    assert refusal(LIST_CODE.replace("140", "141")) == ["There is no card number '141'."] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("https://mekbay.com/?instance=4f2a", "holds no units: it only points"),
        (link("BMAnvil_AV1:"), "Is the link cut short?"),
        (UNIT_LIST[:-9], "not valid XML"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><unit/>', "no DOCTYPE"),
        ("<unit>" * 40, "deeper than the limit"),
        (UNIT_LIST.replace('gunnery="3"', 'gunnery="good"'), "'good' is not a whole number"),
    ],
)
def test_a_broken_list_says_why(text, message):
    assert message in refusal(text)[0]


def test_two_cards_that_are_spelled_alike_are_not_guessed_between():
    cards = formats.read(json.dumps([record(Name="Kite K-11"), record(Name="Kite K1-1")]).encode(), "a.json")
    assert "could be the card" in refusal(link("BMKite_K11"), cards.scenario.units)[0]


def test_the_place_of_the_underscore_tells_two_cards_apart():
    cards = formats.read(json.dumps([record(Name="Kite II C"), record(Name="Kite IIC")]).encode(), "a.json")
    found = force(link("BMKiteIIC,BMKiteII_C,BMKiteIIC_"), cards.scenario.units)
    assert [name for name, _, _ in found] == ["Kite IIC", "Kite II C", "Kite IIC (2)"]


def test_a_megamek_list_gives_pilots_and_says_what_it_leaves_out():
    text = UNIT_LIST.replace("</entity>", '<location index="0"><armor points="1"/></location></entity>', 1)
    scenario, notes = formats.read_upload(text, DECK)
    assert [unit.pilot for unit in scenario.units] == ["Ace", None, "Driver"]
    assert notes[-1] == "MegaMek's damage by location was left out: Anvil AV-1."


def test_a_second_card_is_not_named_as_another_card():
    assert force(link("BMLocustIIC,BMLocustIIC,BMGorgon,BMGorgon")) == [
        (name, 4, None) for name in ("Locust IIC", "Locust IIC (2)", "Gorgon", "Gorgon (2)")
    ]
    assert numbered(["Locust IIC", "Locust"] * 2, cards=())[2:] == ["Locust IIC (2)", "Locust 2"]
    assert numbered(["Locust"] * 2, cards=["LOCUST 2"]) == ["Locust", "Locust 3"]
    assert numbered(["57e Ligne"], taken={"57e Ligne", "57e Ligne 2"}) == ["57e Ligne 3"]


def test_numbered_names_are_distinct_short_enough_and_no_cards():
    dice = random.Random(1)
    pool = [stem + end for stem in ("A", "A B", "A B-1", "x" * 196) for end in ("", " 2", " (2)", " 3")]
    for _ in range(300):
        names, taken, cards = (dice.choices(pool, k=dice.randrange(9)) for _ in range(3))
        unique = numbered(names, taken, cards)
        assert len(set(unique) - set(taken)) == len(names)
        assert not set(unique).difference(names).intersection(cards)
        assert set(names) - set(taken) <= set(unique)
        assert all(len(name) <= 200 for name in unique)


def test_a_search_ranks_the_best_match_first_and_can_count_them_all():
    names = [f"Grey Cat (Ash Wolf) {model}" for model in ("A", "B", "Prime", "AB", "S", "SC")] + [
        "Ash Wolfhound"
    ]
    cards = formats.read(json.dumps([record(Name=name) for name in names]).encode(), "a.json").scenario.units
    found = formats.search_cards(cards, "ash wolf s", None)
    assert ([card.name for card in found[:2]], len(found)) == (names[4:6], 7)
    assert formats.search_cards(cards, "grey cat a", 1)[0].name == names[0]
