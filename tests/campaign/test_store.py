import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from campaign.forces import END, duel, event, mech, melee, roster

from rearguard.campaign import ending
from rearguard.errors import InputError
from rearguard.store import CampaignStore, NotFound, Stale, Store, StoreError, export, restore

HIT = event("damage", "Dragon", points=1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a war?#%.db"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_another_process_opens_the_same_battle_and_catches_up(path):
    here, there = Store(path), Store(path)
    id = here.begin(duel()).id
    here.play(id, HIT)
    assert there.battle(id).revision == 1
    here.play(id, HIT, key="k")
    here.play(id, END)
    battle = here.undo(id, 3, 1)
    for other in (there, Store(path)):
        assert (other.battle(id).state, other.battle(id).journal()) == (battle.state, battle.journal())


def test_a_request_sent_twice_counts_once(path):
    store = Store(path)
    id = store.begin(duel()).id
    for _ in range(2):
        store.play(id, HIT, key="first")
        Store(path).play(id, HIT, key="second")
    for _ in range(2):
        store.undo(id, 2, key="oops")
    battle = store.play(id, HIT, key="second")
    assert (battle.revision, battle.sheet("Dragon").marked) == (3, (1,))


def test_an_undo_from_a_stale_screen_is_refused(path):
    store = Store(path)
    id = store.begin(duel()).id
    seen = store.play(id, HIT).revision
    store.undo(id, seen)
    store.play(id, END)
    with pytest.raises(Stale):
        store.undo(id, seen)
    assert store.battle(id).turn == 2


def test_battles_are_listed_newest_first_and_can_be_deleted(path):
    store = Store(path)
    assert store.battles() == []
    assert not path.exists()
    first, second = store.begin(duel()).id, store.begin(melee()).id
    store.play(first, event("set-title", title="'); DROP TABLE battles; --"))
    assert [one[:6] for one in store.battles()] == [
        (first, "'); DROP TABLE battles; --", "alpha-strike", 1, 2, 1),
        (second, None, "napoleonic", 1, 3, 0),
    ]
    store.delete(first)
    with pytest.raises(NotFound):
        store.battle(first)
    assert sql(path, "SELECT count(*) FROM journal") == [(0,)]


def fill(path):
    battles, campaign = Store(path), CampaignStore(path)
    id = battles.begin(duel(hits=[10])).id
    for one in (event("damage", "Dragon", points=8), event("roll", "Dragon"), HIT):
        battles.play(id, one, key=str(battles.revision(id)))
    battles.undo(id, 3)
    campaign.record(ending(battles.battle(id)), purse=200)
    campaign.repair("Thunderbolt")
    campaign.fund(12.5, "Davion")
    campaign.record(ending(roster(mech("Thunderbolt", hits=[1]), terrain={"woods": {"extra": 0}})))
    return campaign


def test_each_step_of_a_campaign_is_undone_exactly(path):
    campaign = fill(path)
    assert [step.veterans[0].fate for step in campaign.history("thunderbolt")] == [
        "withdrawn",
        "ready",
        "damaged",
    ]
    with pytest.raises(Stale):
        campaign.undo(3)
    assert [campaign.undo().kind for _ in range(3)] == ["battle", "funds", "repair"]
    now = campaign.campaign()
    assert (now.veteran("Thunderbolt").repair_cost, now.ledger.purses["Davion"]) == (180, 200)
    campaign.undo()
    with pytest.raises(NotFound, match="holds no campaign"):
        campaign.undo()


def test_an_export_imports_without_loss(path, tmp_path):
    campaign, copy = fill(path), tmp_path / "copy.db"
    restore(copy, json.loads(json.dumps(export(path))))
    assert export(copy) == export(path)
    assert CampaignStore(copy).steps() == campaign.steps()
    assert CampaignStore(copy).campaign().reports[-1].setting.terrain_rules["woods"].extra == 0
    with pytest.raises(InputError, match="holds a campaign already"):
        restore(copy, export(path))
    assert export(copy) == export(path)


def test_a_later_change_of_rules_rewrites_no_outcome(path, monkeypatch):
    campaign = fill(path)
    before, (listing,) = campaign.campaign(), Store(path).battles()
    marked = Store(path).battle(listing.id).sheet("Dragon").marked
    monkeypatch.setattr("rearguard.campaign.Profile.price", lambda *_: 1)
    monkeypatch.setattr("rearguard.alphastrike.combat.rolls.result", lambda *_: "crew-killed")
    monkeypatch.setattr("rearguard.alphastrike.combat.rolls.rolls_for", lambda *_: ())
    assert campaign.campaign() == before
    assert Store(path).battle(listing.id).sheet("Dragon").marked == marked


def newer(path):
    fill(path)
    sql(path, "PRAGMA user_version = 3")


def cut_short(length):
    def make(path):
        fill(path)
        path.write_bytes(path.read_bytes()[:length])

    return make


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "newer Rearguard wrote it"),
        (cut_short(5000), "damaged"),
        (cut_short(-100), "damaged"),
        (lambda path: sql(path, "CREATE TABLE steps (x)"), "not a Rearguard database"),
        (lambda path: path.write_text("rules: alpha-strike\n" * 20), "not a Rearguard database"),
        (lambda path: path.write_text("x"), "not a Rearguard database"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused_and_left_alone(path, make, cause):
    make(path)
    before = path.read_bytes()
    for use in (
        CampaignStore(path).campaign,
        lambda: CampaignStore(path).record(ending(duel())),
        Store(path).battles,
    ):
        with pytest.raises(StoreError, match=cause):
            use()
    assert path.read_bytes() == before


@pytest.mark.parametrize("column", ["steps.step", "veterans.veteran", "starts.scenario", "journal.entry"])
@pytest.mark.parametrize("text", ["[]", "{}", "{"])
def test_a_row_that_makes_no_sense_is_damage(path, column, text):
    fill(path)
    sql(path, "UPDATE {} SET {} = '{}'".format(*column.split("."), text))
    with pytest.raises(StoreError, match="damaged"):
        CampaignStore(path).campaign()
        export(path)


def test_the_version_1_file_still_opens_and_takes_more(path):
    shutil.copy(Path(__file__).with_name("version-1.db"), path)
    campaign, store = CampaignStore(path), Store(path)
    now = campaign.campaign()
    assert [(one.unit.name, one.fate, one.repair_cost) for one in now.veterans.values()] == [
        ("Thunderbolt", "ready", 0),
        ("Dragon", "damaged", 120),
        ("Vedette", "abandoned", None),
    ]
    assert now.ledger.purses == {"Davion": 70, "Kurita": 200}
    table, board = (store.battle(one.id) for one in sorted(store.battles(), key=lambda one: one.rules))
    assert (table.turn, table.sheet("Thunderbolt").gone) == (3, "withdrawn")
    assert table.scenario.unit("Dragon").hits == (8, "weapon")
    assert board.scenario.unit("IR 3").at == (6, 4)
    assert store.play(table.id, END).turn == 4
    assert campaign.repair("Dragon").ledger.purses["Kurita"] == 80


def test_an_import_is_checked_and_its_sentences_stay_text(path, tmp_path):
    fill(path)
    data, copy = export(path), tmp_path / "copy.db"
    with pytest.raises(InputError, match="should be step 1"):
        restore(copy, data | {"steps": data["steps"][1:]})
    assert not copy.exists()
    data["steps"][0]["text"] = "\x1b[2J"
    restore(copy, data)
    assert CampaignStore(copy).history()[0].text == r"\x1b[2J"
