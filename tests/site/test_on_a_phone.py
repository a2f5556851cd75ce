"""What only the site does: it installs, outlives its browser and its host, shares storage and upgrades."""

import contextlib
import json
import shutil

import psutil
import pytest
from playwright.sync_api import Error, expect
from web.conftest import BROWSERS
from web.serving import Served

from .hosting import Host
from .visiting import HOST, Visitor

CLUB_CARDS = {
    "rules": "alpha-strike",
    "units": [{"name": "Club Locust", "move": 16, "armor": 2, "structure": 2, "damage": "1/1/0"}],
}


class Phone:
    """A browser with a profile on disk. It stands in for Playwright's browser, and has one context."""

    def __init__(self, browser, path, profile):
        self._kind, self._path, self._profile = browser.browser_type, path, profile

    def new_context(self, **options):
        self.context = self._kind.launch_persistent_context(
            self._profile, executable_path=self._path, **options
        )
        return self.context

    def kill(self):
        mark = f"--user-data-dir={self._profile}"
        started = [one for one in psutil.Process().children(recursive=True) if mark in _command(one)]
        assert started
        for process in {*started, *started[0].children(recursive=True)}:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(started, 10)


def _command(process):
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


@pytest.fixture
def phone(browser, need, tmp_path):
    phone = Phone(browser, need(*BROWSERS), tmp_path / "profile")
    yield phone
    with contextlib.suppress(Error):
        phone.context.close()


def test_a_battle_goes_into_a_campaign_with_the_host_stopped_and_the_browser_killed(
    phone, www, served_backup
):
    with Host(www) as host:
        player = Visitor(phone, host.url).open().installed()
        player.sees("now opens with no connection")
        session = player.context.new_cdp_session(player.page)
        assert session.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
    assert [path for path, status in host.answered if status >= 400] == []
    packs = [path for path, _ in host.answered if path.endswith(".bin")]
    assert len(packs) == len(set(packs)) == 3

    player.press("The crippled Thunderbolt")
    player.press("Cards")
    player.press("2 damage", within="Dragon")
    player.sees("3/5", within="Dragon")
    phone.kill()

    player = Visitor(phone, host.url)
    player.context.set_offline(True)
    player.load(f"{host.url}?resume")
    player.started()
    if "/battles/" not in player.page.url:  # The last address may be a moment behind the last tap.
        player.press("A crippled Thunderbolt")
    player.press("Cards")
    player.sees("3/5", within="Dragon")
    player.press("End turn")
    player.press("Battle")
    player.press("End the battle")
    player.fill(Name="The long road")
    player.press("Start a campaign with it")
    player.sees("1 battle fought")

    player.visit("/")
    player.press("Back up or restore")
    with player.page.expect_download() as download:
        player.press("Download a backup")
    player.upload("Restore a backup", served_backup(download.value.path()))
    player.sees("Added 1 battle. Already here: 1 battle and 1 campaign.")
    player.sees("Four regiments")


@pytest.fixture
def served_backup(tmp_path):
    """Opens a backup in `rearguard serve`, begins one more battle there, and gives that one's backup."""

    def served_backup(path):
        with Served(tmp_path / "data") as server:
            server.http.post("/api/backup", files={"files": path.read_bytes()}).raise_for_status()
            assert [one["name"] for one in server.http.get("/api/campaigns").json()] == ["The long road"]
            server.begin("civil-war")
            (tmp_path / "laptop.rearguard").write_bytes(server.http.get("/api/backup").content)
        return tmp_path / "laptop.rearguard"

    return served_backup


def test_a_new_version_takes_over_whole_and_keeps_the_battles(browser, www, build_site, tmp_path):
    shutil.copytree(www, root := tmp_path / "www")
    with Host(root) as host:
        player = Visitor(browser, host.url).open().installed()
        player.press("The crippled Thunderbolt")
        # A tab that nobody has touched would take a new version at once, if it were the only one.
        idle = player.context.new_page()
        idle.add_init_script(NO_PYTHON)
        idle.goto(host.url)
        player.page.bring_to_front()
        old = player.page.evaluate("caches.keys()")
        build_site(host.folder, json.dumps(CLUB_CARDS))

        # While the upload to the host is unfinished, the new version is not taken.
        (pack,) = host.folder.glob("*/app-*.bin")
        whole = pack.read_bytes()
        pack.write_bytes(whole[:1000])
        assert player.page.evaluate(LOOK_FOR_NEW) == "redundant"
        expect(player.page.locator("#new-version")).to_be_hidden()
        pack.write_bytes(whole)
        host.answered.clear()
        assert player.page.evaluate(LOOK_FOR_NEW) == "installed"
        assert {path.rpartition("/")[2] for path, _ in host.answered if path.endswith(".bin")} == {pack.name}
    player.faults.clear()
    expect(idle.locator("#new-version")).to_be_visible()

    player.press("Cards")
    player.press("2 damage", within="Dragon")
    assert len(player.page.evaluate("caches.keys()")) == 2
    with player.page.expect_navigation(), idle.expect_navigation():
        player.control("Use it now").tap()
    player.started().sees("3/5", within="Dragon")
    player.press("Add units")
    player.page.get_by_role("searchbox", name="Search the card file").fill("locu")
    player.sees("Club Locust")
    (new,) = player.page.evaluate("caches.keys()")
    loaded = player.page.evaluate("performance.getEntriesByType('resource').map((file) => file.name)")
    assert [new] != old and not any(old[0].split()[-1] in address for address in loaded)
    player.context.close()


NO_PYTHON = """Worker = class {
  constructor() { setTimeout(() => this.onmessage({ data: { progress: { downloaded: 1 } } }), 1000); }
}"""
LOOK_FOR_NEW = """async () => {
  const { installing } = await (await navigator.serviceWorker.ready).update();
  return new Promise((done) => (installing.onstatechange = () => done(installing.state)));
}"""


@pytest.fixture(scope="module")
def host(www):
    with Host(www) as host:
        yield host


@pytest.fixture(scope="module")
def visitor(browser, host):
    visitor = Visitor(browser, host.url).open().installed()
    yield visitor
    visitor.context.close()


@pytest.fixture
def player(visitor):
    visitor.erase()
    visitor.visit(f"/battles/{visitor.api.begin('thunderbolt')}?tab=cards")
    return visitor


# It sends them all at once. `answers` gives each one's address and status, in the order of finishing.
SEND_ALL = f"""async (requests) => {{
  const {{ request }} = await {HOST};
  const finished = [];
  const post = async ([to, body]) => {{
    const {{ status }} = await request(to, {{ method: "POST", body: JSON.stringify(body) }});
    finished.push([to, status]);
  }};
  window.answers = Promise.all(requests.map(post)).then(() => finished);
}}"""


def test_two_tabs_that_write_at_once_lose_nothing(player):
    tabs = {"a": player, "b": player.in_new_tab("/")}
    events = f"/api/battles/{player.battle_id}/events"
    for name, tab in tabs.items():
        renames = [{"kind": "set-title", "title": f"{name}{count}"} for count in range(20)]
        tab.page.evaluate(SEND_ALL, [[events, rename] for rename in renames])
    for tab in tabs.values():
        assert tab.page.evaluate("answers") == [[events, 200]] * 20
    for tab in tabs.values():
        titles = [line["event"]["title"] for line in tab.api.battle(player.battle_id)["log"]]
        assert sorted(titles) == sorted(f"{name}{count}" for name in tabs for count in range(20))
    tabs["b"].sees(titles[-1])
    tabs["b"].page.close()


def test_a_very_long_battle_can_be_let_go(player):
    """The browser's stack is too short to free a long chain of objects, and Python would not survive it."""
    start = {"rules": "alpha-strike"}
    journal = [{"event": {"kind": "set-title", "title": "Long"}}] * 10_000
    saved = json.dumps({"rearguard": "battle", "start": start, "journal": journal})
    http = player.api.http
    id = http.post("/api/battles/upload", files={"files": ("long.json", saved)}).json()["id"]
    assert player.api.play(id, "end-turn").json()["revision"] == 10_001
    assert http.delete(f"/api/battles/{id}").status_code == 204
    assert player.faults == []


def test_full_storage_refuses_the_tap_and_says_so(phone, host):
    player = Visitor(phone, host.url)
    session = player.context.new_cdp_session(player.page)
    origin = f"http://127.0.0.1:{host.port}"
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 20_000})
    player.open().sees("could not be kept for use with no connection")
    player.press("The crippled Thunderbolt")
    player.sees("storage is full")
    player.press("OK")
    assert player.api.http.get("/api/battles").json() == []
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    player.api.begin("civil-war")
    assert len(player.api.http.get("/api/battles").json()) == 1
    player.sees("has not agreed to keep your battles")


def test_a_tap_is_answered_while_long_work_runs(player):
    card = {"move": 8, "armor": 1, "structure": 2, "damage": "1/1/1"}
    question = {
        "scenario": {"rules": "alpha-strike", "units": [card | {"name": f"U{n}"} for n in range(4000)]}
    }
    player.api.http.post("/api/rule", json={})  # By its answer, the second worker has started.
    events = f"/api/battles/{player.battle_id}/events"
    tap = {"kind": "damage", "unit": "Dragon", "points": 1}
    player.page.evaluate(SEND_ALL, [["/api/rule", question], [events, tap]])
    assert player.page.evaluate("answers") == [[events, 200], ["/api/rule", 200]]


def test_a_position_goes_by_link_and_back_goes_back(player):
    sent = player.battle_id
    player.press("Battle")
    player.press("Send as a link")
    player.sees("serve --share")
    link = player.page.get_by_label("Link").input_value()
    player.load(link[:-30])
    player.sees("not the whole of a position's link")
    player.load(link)
    player.press("Open as a new battle")
    player.sees("goes around the lava")
    assert player.battle_id != sent
    player.page.go_back()
    player.sees("A position for you")
    player.visit("/battles/gone")
    player.sees("There is no battle")


@pytest.mark.parametrize("missing", ["AbortSignal.timeout", "window.DecompressionStream"])
def test_a_browser_that_is_too_old_is_told_so(browser, host, missing):
    page = browser.new_page(service_workers="block")
    page.route("**/*.bin", lambda route: route.abort())
    page.add_init_script(f"delete {missing}")
    page.goto(host.url)
    expect(page.get_by_text("This browser is too old")).to_be_visible()
    expect(page.get_by_role("button")).to_have_count(0)
    page.close()


def test_a_download_that_breaks_off_says_so(browser, www, tmp_path):
    shutil.copytree(www, root := tmp_path / "www")
    with Host(root) as host:
        (pack,) = host.folder.glob("*/libraries-*.bin")
        pack.write_bytes(pack.read_bytes()[:1000])
        page = browser.new_page()
        page.goto(host.url)
        expect(page.get_by_text("Rearguard could not start")).to_be_visible()
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        page.close()
