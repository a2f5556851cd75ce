"""Who is let in, and what an upload can do. Every request goes to a server that the test has made."""

import tempfile

import pytest
from web.serving import client_of

from rearguard.web import guards
from rearguard.web.app import create_app
from rearguard.web.guards import Access

HERE = "http://127.0.0.1:8642"
SECRET = "a-long-secret"
EXAMPLE = {"example": "thunderbolt"}


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    return client_of(create_app(tmp_path_factory.mktemp("data"), Access(8642)))


@pytest.fixture(scope="module")
def shared_app(tmp_path_factory):
    return create_app(tmp_path_factory.mktemp("data"), Access(8642, SECRET, ("192.0.2.7",)))


@pytest.fixture
def shared(shared_app):
    return client_of(shared_app)


@pytest.mark.parametrize("host", ["127.0.0.1:8642", "localhost:8642", "LOCALHOST:8642"])
def test_its_own_names_are_answered(private, host):
    assert private.get("/api/battles", headers={"host": host}).status_code == 200


@pytest.mark.parametrize("host", ["other.example:8642", "localhost.other.example:8642", "localhost:1", ""])
def test_a_foreign_host_is_refused(private, host):
    assert private.get("/", headers={"host": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:9"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"},
    ],
)
def test_another_site_cannot_write(private, headers):
    before = private.get("/api/battles").json()
    assert private.post("/api/battles", json=EXAMPLE, headers=headers).status_code == 403
    assert private.get("/api/battles").json() == before
    assert private.post("/api/battles", json=EXAMPLE, headers={"origin": HERE}).status_code == 201


@pytest.mark.parametrize(("use", "status"), [("document", 200), ("iframe", 403), ("image", 403)])
def test_another_site_may_only_link_to_a_page(private, use, status):
    headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": use}
    assert private.get("/", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/openapi.json", "/api/battles", "/nowhere"])
def test_every_answer_has_the_policy(private, path):
    policy = private.get(path).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    "path", ["/", "/share", "/static/main.js", "/openapi.json", "/api/changes", "/nowhere"]
)
@pytest.mark.parametrize("key", [None, "", "wrong", SECRET[:-1], "é"])
def test_when_shared_every_request_needs_the_secret(shared, path, key):
    answer = shared.get(path, params={} if key is None else {"key": key})
    assert answer.status_code == 401
    assert SECRET not in answer.text + str(answer.headers)


def test_the_link_leaves_its_secret_in_a_cookie(shared):
    welcome = shared.get(f"/?key={SECRET}", follow_redirects=False)
    assert (welcome.status_code, welcome.headers["location"]) == (303, "/")
    assert "HttpOnly" in welcome.headers["set-cookie"]
    assert shared.post("/api/battles", json=EXAMPLE).status_code == 201
    assert f"http://192.0.2.7:8642/?key={SECRET}" in shared.get("/share").text


def test_a_battles_page_takes_the_secret_too_and_keeps_the_rest_of_its_address(shared):
    welcome = shared.get(f"/battles/abc?tab=log&key={SECRET}", follow_redirects=False)
    assert (welcome.status_code, welcome.headers["location"]) == (303, "/battles/abc?tab=log")
    assert shared.get("/static/base.css").status_code == 200


@pytest.mark.parametrize(("host", "status"), [("192.0.2.7:8642", 200), ("other.example:8642", 403)])
def test_a_bearer_of_the_secret_still_needs_the_right_host(shared, host, status):
    headers = {"authorization": f"Bearer {SECRET}", "host": host}
    assert shared.get("/api/battles", headers=headers).status_code == status


@pytest.mark.parametrize("declared", [True, False])
def test_a_body_past_the_limit_is_refused(served, declared):
    body = b" " * (guards.LARGEST_JSON + 1)
    answer = served.http.post(
        "/api/battles",
        content=body if declared else iter([body]),
        headers={"content-type": "application/json"},
    )
    assert (answer.status_code, answer.json()["problems"][0]["text"]) == (
        413,
        "That is larger than the limit of 8 MB.",
    )


def test_an_upload_past_the_limit_is_refused(served):
    answer = served.http.post("/api/convert", files={"files": ("big.csv", b" " * guards.LARGEST_UPLOAD)})
    assert answer.status_code == 413


def test_an_upload_stays_in_memory(tmp_path, monkeypatch):
    def size(job, files):
        return {"bytes": len(files["big.csv"])}

    monkeypatch.setattr("rearguard.web.app.in_worker", size)
    private = client_of(create_app(tmp_path, Access(8642)))
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda _: pytest.fail("It went to disk."))
    assert (
        private.post("/api/convert", files={"files": ("big.csv", b" " * 5_000_000)}).json()["bytes"]
        == 5_000_000
    )


@pytest.mark.parametrize("key", ["map", "cards", "from"])
def test_a_scenario_cannot_name_a_file_on_the_servers_disk(served, tmp_path, key):
    name, text = {"map": ("own.board", 'size 1 1\nhex 0101 0 "" ""\nend\n')}.get(
        key, ("own.csv", "name,move,armor,structure,damage\nHidden,8,1,1,1/1/1\n")
    )
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    scenario = ("files", ("battle.yaml", f"rules: alpha-strike\n{key}: '{path}'\n"))
    refused = served.http.post("/api/convert", files=[scenario])
    assert (refused.status_code, refused.json()["problems"][0]["missing"]) == (422, name)
    as_json = {"scenario": {"rules": "alpha-strike", key: str(path)}}
    assert served.http.post("/api/battles", json=as_json).status_code == 422
    assert served.http.post("/api/convert", files=[scenario, ("files", (name, text))]).status_code == 200
