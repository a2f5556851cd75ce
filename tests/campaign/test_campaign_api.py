"""The campaigns' HTTP API across restarts, crashes and retries. Each request meets a new app."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from campaign.forces import event, mech, roster

from rearguard.app.campaigns import routes
from rearguard.app.refusals import Refused, refusal
from rearguard.app.service import Service
from rearguard.errors import InputError, Stale
from rearguard.store import NotFound, campaign_rows, export, restore


class App:
    def __init__(self, folder):
        self.folder = folder

    @property
    def service(self):
        return Service(self.folder)

    def __call__(self, route, number=None, key=None, **body):
        given = {} if number is None else {"number": number}
        if model := route.__annotations__.get("body"):
            given["body"] = model(**body)
        return route(service=self.service, key=key, **given)

    def battle(self, *units):
        units = units or (mech("A", hits=[1]), mech("B", hits=[2]), mech("C", "Kurita"))
        return self.service.battles.begin(roster(*units)).id

    def start(self, *units):
        return self(routes.start_campaign, battle=self.battle(*units), purse=500)["number"]

    def everything(self):
        return {path.name: export(path) for path in self.folder.glob("*.db")}


@pytest.fixture
def app(tmp_path):
    return App(tmp_path / "data")


def test_every_write_counts_once_after_a_restart_and_after_its_ground_has_changed(app):
    first, second = app.battle(), app.battle(mech("Ay", hits=[3]))
    writes = [
        (routes.start_campaign, None, {"battle": first, "purse": 500, "name": "War"}),
        (routes.start_campaign, None, {"battle": first}),
        (routes.record_battle, 7, {"battle": first}),
        (routes.delete_campaign, 2, {}),
        (routes.delete_campaign, 7, {}),
        (routes.rename_campaign, 1, {"name": "Border war"}),
        (routes.rename_campaign, 1, {"name": "Long war"}),
        (routes.add_funds, 1, {"side": "Davion", "points": 5}),
        (routes.record_battle, 1, {"battle": second}),
        (routes.reopen_battle, 1, {"battle": second, "revision": 3}),
        (routes.redo_step, 1, {}),
        (routes.merge_units, 1, {"unit": "Ay", "into": "A"}),
        (routes.repair_units, 1, {"units": ["A"], "battles": 2}),
        (routes.undo_step, 1, {"step": 5}),
        (routes.remove_units, 1, {"units": ["B"]}),
        (routes.begin_next_battle, 1, {}),
    ]

    def send_all():
        return [app(route, number, f"tap {n}", **body) for n, (route, number, body) in enumerate(writes)]

    answers = send_all()
    for id in (first, second):
        app.service.battles.delete(id)
    before = app.everything()
    assert send_all() == answers
    assert app.everything() == before
    assert (before["campaign-1.db"]["name"], len(before["campaign-1.db"]["steps"])) == ("Long war", 5)
    assert app.start() == 8


def test_a_crash_between_the_two_files_starts_one_campaign_and_begins_one_battle(app, monkeypatch, tmp_path):
    id = app.battle()
    shutil.copy(app.folder / "battles.db", tmp_path / "before.db")
    first = app(routes.start_campaign, key="start", battle=id)
    shutil.copy(tmp_path / "before.db", app.folder / "battles.db")
    assert app(routes.start_campaign, key="start", battle=id) == first
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(campaign_rows, "add_next_battle", lambda *_: 1 / 0)
        app(routes.begin_next_battle, 1, "next")
    begun = app(routes.begin_next_battle, 1, "next").id
    assert {one.id for one in app.service.battles.battles()} == {id, begun}


def test_phones_that_tap_at_once_get_a_campaign_each_and_one_next_battle(app):
    ids = [app.battle() for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        started = pool.map(lambda id: app(routes.start_campaign, key=id, battle=id)["number"], ids)
        assert sorted(started) == [1, 2, 3, 4]
        (begun,) = set(pool.map(lambda id: app(routes.begin_next_battle, 1, id).id, ids))
    app.service.battles.delete(begun)
    assert app(routes.begin_next_battle, 1).id != begun


def test_an_undo_asks_again_if_something_else_would_go_by_then(app):
    def question(**body):
        with pytest.raises(Refused) as asked:
            app(routes.undo_step, 1, **body)
        return asked.value.more["question"], asked.value.more["if_agreed"]

    app.start()
    app(routes.repair_units, 1, units=["A"])
    text, agreed = question()
    assert "A is repaired" in text
    app(routes.undo_step, 1, step=2)
    app(routes.repair_units, 1, units=["B"])
    text, agreed = question(**agreed)
    assert "B is repaired" in text
    assert app(routes.undo_step, 1, **agreed)["news"].startswith("Undone: B is repaired")
    with pytest.raises(Stale):
        app(routes.redo_step, 1, **agreed)
    app(routes.add_funds, 1, side="Davion", points=1)
    with pytest.raises(InputError, match="nothing to redo"):
        app(routes.redo_step, 1)


def test_a_tap_whose_ground_has_gone_is_refused(app):
    app.start()
    seen = app.service.campaigns.store(1).campaign()
    app(routes.record_battle, 1, battle=app.battle(mech("A", hits=[9])))
    with pytest.raises(Stale):
        app(routes.repair_units, 1, units=["A"], battles=1)
    app(routes.delete_campaign, 1)
    with pytest.raises(NotFound):
        app(routes.record_battle, 1, battle=app.battle(), campaign=seen.id)
    app(routes.record_battle, 1, battle=app.battle())
    with pytest.raises(Stale):
        app(routes.record_battle, 1, battle=app.battle(mech("Z")), campaign=seen.id)


def test_another_battle_with_the_same_end_is_recorded_once_the_player_agrees(app):
    app.start()
    twin = app.battle()
    with pytest.raises(Refused) as asked:
        app(routes.record_battle, 1, battle=twin)
    assert app(routes.record_battle, 1, battle=twin, **asked.value.more["if_agreed"])["step"] == 2


def test_a_corrected_battle_reaches_the_next_one_that_is_under_way(app):
    battles, first = app.service.battles, app.battle()
    app(routes.start_campaign, battle=first)
    second = app(routes.begin_next_battle, 1).id
    app(routes.reopen_battle, 1, battle=first, revision=1)
    battles.play(first, event("remove-unit", "A"))
    battles.play(first, event("damage", "C", points=4))
    app(routes.record_battle, 1, battle=first)
    assert app(routes.begin_next_battle, 1).id == second
    assert {unit.name: unit.hits for unit in battles.battle(second).scenario.units} == {"B": (2,), "C": (4,)}


def test_an_export_carries_the_name_the_redo_and_the_battle_under_way(app, tmp_path):
    app.start()
    app(routes.rename_campaign, 1, name="War")
    begun = app(routes.begin_next_battle, 1).id
    app(routes.repair_units, 1, units=["A"])
    app(routes.undo_step, 1, step=2)
    copy = App(tmp_path / "copy")
    copy.folder.mkdir()
    for name, data in app.everything().items():
        restore(copy.folder / name, data)
    assert copy.everything() == app.everything()
    assert copy(routes.redo_step, 1)["kind"] == "repair"
    assert copy(routes.begin_next_battle, 1).id == begun
    assert copy.service.battles.battle(begun).sheet("A").unit.hits == ()


def test_no_refusal_shows_a_path_or_an_option(tmp_path, monkeypatch):
    def refused(route, number, **body):
        with pytest.raises(InputError) as error:
            app(route, number, **body)
        return refusal("/api/", error.value).text

    monkeypatch.chdir(tmp_path)
    app = App(Path("secret-folder"))
    app.start(mech("A", hits=[1], size=None))
    texts = [refused(routes.repair_units, 1, units=["A"])]
    app(routes.undo_step, 1, step=1)
    texts += [refused(routes.begin_next_battle, 1), refused(routes.undo_step, 1, step=1)]
    app.service.campaigns.path(1).write_text("x" * 5000)
    texts += [refused(routes.add_funds, 1, points=1), refused(routes.add_funds, 2, points=1)]
    assert "your own price" in texts[0]
    assert [text for text in texts if "secret-folder" in text or "--" in text] == []
    app(routes.delete_campaign, 1)
    assert app.service.campaigns.all() == {}
