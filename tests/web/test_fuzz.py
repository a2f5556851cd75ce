"""Schemathesis makes requests from the OpenAPI document. None may be answered with a server error."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from web.serving import Served

from rearguard import api

# Without these, nearly every request would stop at an unknown battle or a scenario that makes no sense.
SCENARIOS = {"seal": "hps-1-forward", "scan": "hps-1-forward", "check": "thunderbolt", "odds": "thunderbolt"}


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("data")) as server:
        yield server


def test_no_request_is_a_server_error(own_server):
    document = own_server.http.get("/openapi.json").json()
    schema = schemathesis.openapi.from_dict(document)
    own_server.http.post("/api/campaigns/1/battles", json={"battle": own_server.begin("thunderbolt")})
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 25
    for operation in operations:
        fuzz(own_server, operation)


def fuzz(server, operation):
    known = {"id": server.begin("thunderbolt"), "number": 1}
    example = SCENARIOS.get(operation.path.removeprefix("/api/"))
    scenario = example and api.load(api.examples()[example]).written()
    cases = operation.as_strategy(schemathesis.GenerationMode.POSITIVE)

    @settings(
        max_examples=60 if operation.path.endswith("events") else 6,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases | operation.as_strategy(schemathesis.GenerationMode.NEGATIVE))
    def send(case):
        case.path_parameters.update({name: known[name] for name in case.path_parameters})
        if isinstance(case.body, dict) and scenario:
            case.body = case.body | {"scenario": scenario, "unit": scenario["units"][0]["name"]}
        elif isinstance(case.body, dict) and "unit" in case.body:
            case.body = case.body | {"unit": "Thunderbolt"}
        case.call_and_validate(base_url=server.url, checks=[schemathesis.checks.not_a_server_error])

    send()
