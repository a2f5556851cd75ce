"""A browser has PyYAML without its C half, and must read and write the same."""

import pytest
import yaml
from formats.samples import FILES, SCENARIO, problems, read
from formats.test_any_bytes import test_a_damaged_file as fuzz

from rearguard import formats
from rearguard.formats import writing, yamltext

SCENARIOS = {name: read(data, name).scenario for name, data in FILES.items() if name != "small.oob"}
WRITTEN = {name: formats.dump(scenario) for name, scenario in SCENARIOS.items()}


@pytest.fixture(autouse=True)
def without_c(monkeypatch):
    monkeypatch.setattr(yamltext, "_Parser", yaml.BaseLoader)
    monkeypatch.setattr(writing, "_Emitter", yaml.BaseDumper)


@pytest.mark.parametrize("name", SCENARIOS)
def test_both_halves_write_what_reads_back_the_same(name):
    assert read(formats.dump(SCENARIOS[name])).scenario == read(WRITTEN[name]).scenario == SCENARIOS[name]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SCENARIO.replace("armor: 4", "armor: x"), "file.yaml:14: units[1].armor"),
        (SCENARIO.encode("cp1252"), "not UTF-8"),
        ('title: "\\UFFFFFFFF"', "not valid YAML"),
        ('title: "\\U00110000"', "not valid YAML"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=range(5),
)
def test_bad_yaml_is_still_refused_in_words(content, message):
    assert message in problems(content)[0]


def test_a_damaged_file():
    fuzz("scenario.yaml", rounds=100)
