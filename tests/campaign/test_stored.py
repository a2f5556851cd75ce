"""Data folders that released versions wrote, against what those versions themselves said of them."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from web.serving import client_of

import rearguard
from rearguard.campaign import AlreadyRecorded, ending
from rearguard.store import CampaignStore, Store, StoreError, export, restore, version_1
from rearguard.web.app import create_app
from rearguard.web.guards import Access

STORED = Path(__file__).with_name("stored")
VERSIONS = sorted(path.name for path in STORED.glob("version-*"))


@pytest.fixture
def version():
    return "version-1"


@pytest.fixture
def data(version, tmp_path):
    return shutil.copytree(STORED / version / "data", tmp_path / "data")


@pytest.fixture
def http(data):
    return client_of(create_app(data, Access(8642)))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def user_version(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def differences(then, now, at):
    """Yields what was said then and is not said now. Keys may have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences(value, now.get(key), f"{at} {key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{at} {index}")
    elif then != now:
        yield at, then, now


def changed_answers(http, version):
    said = json.loads((STORED / version / "said.json").read_text("utf-8"))
    found = [one for path, then in said.items() for one in differences(then, http.get(path).json(), path)]
    if version != "version-1":
        # A log's wording is not stored. Comparing it once shows that the events replay alike.
        found = [one for one in found if not re.search(r" log \d+ text$", one[0])]
    # The history now lists each battle's units, which version 1 left out.
    return [(at, then, now) for at, then, now in found if not (at.endswith(" units") and then == [])]


def battle_called(http, title):
    """Returns the id of the oldest battle of this title."""
    return [one["id"] for one in http.get("/api/battles").json() if one["title"] == title][-1]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_folder_says_what_it_said_before_and_after_it_is_migrated(version, data, http):
    before = contents(data)
    assert changed_answers(http, version) == []
    assert contents(data) == before
    exports = [export(path) for path in sorted(data.glob("*.db"))]

    for number in (1, 2):
        http.post(f"/api/campaigns/{number}/funds", json={"side": "Davion", "points": 1}).raise_for_status()
        CampaignStore(data / f"campaign-{number}.db").undo()
    spare = http.post("/api/battles", json={"example": "thunderbolt"}).json()["id"]
    http.delete(f"/api/battles/{spare}").raise_for_status()
    assert set(contents(data)) == {name for name in before if not name.endswith(".name")}
    assert {user_version(path) for path in data.glob("*.db")} == {2}
    assert changed_answers(client_of(create_app(data, Access(8642))), version) == []
    assert list(differences(exports, [export(path) for path in sorted(data.glob("*.db"))], "")) == []


@pytest.mark.parametrize("version", VERSIONS)
def test_every_page_of_a_stored_folder_opens(http):
    battles = [f"/battles/{one['id']}" for one in http.get("/api/battles").json()]
    views = ("", "?tab=log", "?tab=battle&dialog=end")
    for address in ("/", *(battle + view for battle in battles for view in views)):
        assert http.get(address).status_code == 200, address
    for view in ("", "?tab=history", "?tab=history&unit=Dragon&side=Kurita"):
        assert "Rückzug über &lt;den&gt; Fluß" in http.get(f"/campaigns/2{view}").text


@pytest.mark.parametrize("version", VERSIONS)
def test_an_export_imports_as_the_file_that_it_came_from(version, data, tmp_path):
    for name in ("battles", "campaign-1"):
        restore(tmp_path / f"{name}.db", json.loads((STORED / version / f"{name}.json").read_text("utf-8")))
        # An export of version 1 held neither the name nor the battle under way.
        unheld = {"name": None, "next_battles": None} if version == "version-1" else {}
        imported, original = (export(folder / f"{name}.db") | unheld for folder in (tmp_path, data))
        assert imported == original


@pytest.mark.parametrize("version", VERSIONS)
def test_a_recorded_battle_is_still_known_as_recorded(version, data, http):
    ford = battle_called(http, "The ford")
    assert "as battle 1" in http.get(f"/battles/{ford}").text
    assert http.post("/api/campaigns/1/battles", json={"battle": ford}).status_code == 409
    with pytest.raises(AlreadyRecorded, match="as Battle 1"):
        CampaignStore(data / "campaign-1.db").record(ending(Store(data / "battles.db").battle(ford).scenario))
    with pytest.raises(AlreadyRecorded, match="as Battle 2"):
        CampaignStore(data / "campaign-2.db").record(
            ending(rearguard.load(STORED / version / "recorded.yaml"))
        )


@pytest.mark.parametrize("version", VERSIONS)
def test_a_battle_that_was_under_way_goes_on_into_its_campaign_under_new_names(http):
    third, before = battle_called(http, "Battle 3"), http.get("/api/campaigns/1").json()
    for event in (
        {"kind": "set-side", "side": "Davion", "rename": "Federated Suns"},
        {"kind": "change-unit", "unit": "Thunderbolt", "changes": {"name": "Old Thud"}},
    ):
        http.post(f"/api/battles/{third}/events", json=event).raise_for_status()
    assert "Record it in Border war" in http.get(f"/battles/{third}?tab=battle&dialog=end").text
    http.post("/api/campaigns/1/battles", json={"battle": third}).raise_for_status()
    after = http.get("/api/campaigns/1").json()
    assert [unit["id"] for unit in after["units"]] == [unit["id"] for unit in before["units"]]
    assert (after["units"][0]["name"], after["units"][0]["battles"]) == ("Old Thud", 3)
    assert after["purses"] == {"Federated Suns": 432.5, "Kurita": 593}


@pytest.mark.parametrize("version", VERSIONS)
def test_next_battle_opens_the_one_that_was_under_way(http):
    before = http.get("/api/battles").json()
    assert http.post("/api/campaigns/1/next").json()["id"] == battle_called(http, "Battle 3")
    assert http.get("/api/battles").json() == before


@pytest.mark.parametrize("version", VERSIONS)
def test_late_repairs_reach_a_battle_that_was_under_way(data, http):
    third, before = battle_called(http, "Battle 3"), http.get("/api/campaigns/1").json()["units"]
    for event in (
        {"kind": "set-side", "side": "Davion", "rename": "Federated Suns"},
        {"kind": "change-unit", "unit": "Thunderbolt", "changes": {"name": "Old Thud"}},
    ):
        http.post(f"/api/battles/{third}/events", json=event).raise_for_status()
    campaign, battles = CampaignStore(data / "campaign-1.db"), Store(data / "battles.db")
    damage = battles.battle(third).sheet("Old Thud").unit.hits
    assert damage

    campaign.fund(5000, "Davion")
    assert not campaign.repair(None, "Davion").notes
    battle = battles.battle(third)
    fit = [one for one in campaign.campaign().veterans.values() if one.can_fight]
    assert (battle.sheet("Old Thud").unit.hits, battle.sheet("Stinger").marked) == ((), (1,))
    assert (len(battle.sheets), set(battle.scenario.sides)) == (len(fit), {"Federated Suns", "Kurita"})

    campaign.undo()
    assert battles.battle(third).sheet("Old Thud").unit.hits == damage
    http.post("/api/campaigns/1/battles", json={"battle": third}).raise_for_status()
    assert [unit["id"] for unit in http.get("/api/campaigns/1").json()["units"]] == [u["id"] for u in before]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_removed_unit_leaves_the_battle_that_was_under_way(data, http):
    third = battle_called(http, "Battle 3")
    campaign, battles = CampaignStore(data / "campaign-1.db"), Store(data / "battles.db")
    before = set(battles.battle(third).sheets)

    assert not campaign.remove("Thunderbolt").notes
    assert set(battles.battle(third).sheets) == before - {"Thunderbolt"}
    campaign.undo()
    assert set(battles.battle(third).sheets) == before


@pytest.mark.parametrize("version", VERSIONS)
def test_a_merged_unit_is_in_the_battle_that_was_under_way_only_once(data, http):
    third, battles = battle_called(http, "Battle 3"), Store(data / "battles.db")
    before = set(battles.battle(third).sheets)
    assert not CampaignStore(data / "campaign-1.db").merge("Thunderbolt", into="Vedette").notes
    assert set(battles.battle(third).sheets) == before - {"Thunderbolt"} | {"Vedette"}


def test_a_battle_that_another_campaign_has_recorded_is_not_under_way(data, http):
    third = battle_called(http, "Battle 3")
    shutil.copy(data / "campaign-1.db", data / "campaign-9.db")
    http.post("/api/campaigns/1/battles", json={"battle": third}).raise_for_status()
    assert http.post("/api/campaigns/9/next").json()["id"] != third


def test_a_campaign_is_migrated_although_the_battles_beside_it_cannot_be_read(data):
    (data / "battles.db").write_text("This is no database.")
    assert CampaignStore(data / "campaign-1.db").fund(1, "Davion").kind == "funds"


def test_a_migration_that_is_cut_off_leaves_the_file_and_its_name(data, monkeypatch):
    def full_disk(path):
        raise sqlite3.OperationalError("database or disk is full")

    before = contents(data)
    monkeypatch.setattr(version_1, "_name", full_disk)
    with pytest.raises(StoreError, match="Nothing was changed"):
        CampaignStore(data / "campaign-1.db").fund(1, "Davion")
    assert contents(data) == before


def test_a_refused_step_migrates_nothing(data, http):
    before = contents(data)
    assert http.post("/api/campaigns/1/funds", json={"side": "Liao", "points": 1}).status_code == 422
    assert contents(data) == before
    assert user_version(data / "campaign-1.db") == 1


@pytest.mark.parametrize("steps", [[[]], [{"kind": "battle"}], [{"kind": "battle", "veterans": [7]}], "x"])
def test_a_misshapen_export_of_version_1_is_refused(steps, tmp_path):
    with pytest.raises(rearguard.InputError, match="steps"):
        restore(tmp_path / "war.db", {"rearguard": "campaign", "version": 1, "steps": steps})


def test_a_campaign_can_be_started_and_deleted_in_a_folder_of_version_1(data, http):
    assert http.post("/api/campaigns", json={"battle": battle_called(http, "Battle 3")}).json()["number"] == 3
    http.delete("/api/campaigns/1").raise_for_status()
    assert [name for name in contents(data) if name.startswith("campaign-1")] == []


@pytest.mark.parametrize("version", ["version-2"])
def test_version_2_keeps_its_redo_and_its_battle_under_way(data):
    campaign = CampaignStore(data / "campaign-3.db")
    assert campaign.redo().kind == "repair"
    battle, _ = campaign.next_battle()
    assert [(unit.name, unit.side, unit.hits) for unit in battle.scenario.units] == [
        ("Ace", "Suns", ()),
        ("Cat", "Kurita", ()),
    ]
    assert battle.revision == 4
