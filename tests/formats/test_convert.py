import json
import os

import pytest
import yaml
from formats.samples import FILES, SCENARIO, read

from rearguard import cli, formats
from rearguard.errors import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def run(capsys, line):
    with pytest.raises(SystemExit) as end:
        cli.main(line.split())
    return end.value.code, *capsys.readouterr()


@pytest.mark.parametrize("out", ["out.yaml", "OUT.JSON"])
@pytest.mark.parametrize("name", [name for name in FILES if name != "small.oob"])
def test_every_format_converts_to_the_same_scenario(capsys, name, out):
    status, printed, noted = run(capsys, f"convert {name} -o {out}")
    scenario, notes = formats.load(name)
    assert (status, printed, formats.load(out)) == (0, "", (scenario, ()))
    assert all(note in noted for note in notes)


def test_with_no_out_it_prints_the_scenario_under_its_settings(capsys):
    _, printed, _ = run(capsys, "convert small.scn --set weak_zoc=on")
    assert read(printed).scenario == formats.load("small.scn").scenario.with_options(weak_zoc="on")


def test_json_reports_what_was_written(capsys):
    _, printed, _ = run(capsys, "convert roster.csv -o a.yaml --json")
    assert json.loads(printed) == {"file": "a.yaml", "rules": "alpha-strike", "units": 3}


def test_a_file_is_replaced_only_when_asked(capsys, folder):
    status, _, error = run(capsys, "convert roster.csv -o scenario.yaml")
    assert (status, (folder / "scenario.yaml").read_bytes()) == (2, FILES["scenario.yaml"])
    assert "--force" in error
    assert run(capsys, "convert roster.csv -o scenario.yaml --force")[0] == 0
    assert len(formats.load("scenario.yaml").scenario.units) == 3


@pytest.mark.parametrize(
    "line", ["roster.csv -o a.txt", "roster.csv -o absent/a.yaml", "small.oob -o a.yaml"]
)
def test_a_refusal_writes_nothing(capsys, folder, line):
    assert run(capsys, f"convert {line}")[0] == 2
    assert {path.name for path in folder.iterdir()} == set(FILES)


def test_a_failed_write_leaves_the_old_file_and_no_other(folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        formats.save("scenario.yaml", "new", overwrite=True)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == FILES


def test_the_yaml_is_tidy():
    text = formats.dump(read(SCENARIO).scenario)
    assert "  terrain: {woods: ['0707', '0808']}\n" in text
    assert (
        "  - {name: 'No', side: Red, move: 8\"j, armor: 4, structure: 3, damage: 2/1/0*, at: '0707'," in text
    )


@pytest.mark.parametrize(
    "name",
    ["No", "null", "~", "0707", "1e3", "0x1F", "1:30", "2001-03-03", "a: b", "a #2", "[a], {b}",
     "*a", "<<", "'a\"\\",
     "- a", "a?", "é\u200d😀\\", "\ufeffa"],
)  # fmt: skip
def test_any_name_stays_text_for_any_yaml_reader(name):
    card = {"move": 8, "armor": 1, "structure": 1, "damage": "1/1/1"}
    data = {"rules": "alpha-strike", "sides": {name: {}}, "units": [card | {"name": name, "side": name}]}
    scenario = formats.read_scenario(data)
    text = formats.dump(scenario)
    assert read(text).scenario == scenario
    assert yaml.safe_load(text) == scenario.written()
