"""Every case of tests/cases/expected.yaml, through `rule --json`."""

from pathlib import Path

import pytest
import yaml

CASES = yaml.safe_load((Path(__file__).parents[1] / "cases/expected.yaml").read_text(encoding="utf-8"))


def found(ruling, key, expected):
    match key:
        case "closed":
            closed = [one for one in ruling["hexes"] if not one["open"]]
            return {one["direction"]: sorted(reason["code"] for reason in one["reasons"]) for one in closed}
        case "turns":
            return {pace: ruling["routes"][pace] and ruling["routes"][pace]["turns"] for pace in expected}
        case "current":
            return {name: ruling["current"][name] for name in expected}
        case "reasons":
            return [" ".join([reason["code"], *reason.get("by", ())]) for reason in ruling["reasons"]]
        case "says":
            told = " ".join(reason["text"] for reason in ruling["reasons"])
            return expected if expected in told else told
        case "cost":
            return pytest.approx(ruling["routes"]["ground"]["cost"], rel=0.005)
    return ruling[key]


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join([case["file"], *case.get("set", ())]))
def test_case(run, case):
    result = run("rule", case["file"], "--json", *(f"--set={setting}" for setting in case.get("set", ())))
    assert (result.status, result.err) == (0, "")
    rulings = {ruling["unit"]: ruling for ruling in result.json["rulings"]}
    for name, expected in case["expect"].items():
        assert {key: found(rulings[name], key, value) for key, value in expected.items()} == expected, name
