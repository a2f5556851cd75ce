"""Any bytes give a scenario or an InputError, and what loads converts and loads again unchanged."""

import random
import re

import pytest
from formats.samples import CARDS, FAULTS, FILES, LINK, LIST_CODE, PDT, UNIT_LIST

from rearguard import formats
from rearguard.errors import InputError

NAMING = b"""rules: alpha-strike
from: [{file: roster.csv, side: Red}]
cards: [mul.json]
map: [[river.board, river.board]]
sides: {Red: {home: south}}
units:
  - {name: Cricket, at: 0101}
  - &a {card: Cricket C-2, side: Red}
  - {<<: *a, hits: [1]}
"""
SEEDS = FILES | {"naming.yaml": NAMING, "part.map": b"0\nsmall.map\n2 0 2 2\n"}
LISTS = {"link.txt": LINK, "code.json": LIST_CODE, "force.mul": UNIT_LIST}
SEEDS |= {name: text.encode() for name, text in (LISTS | {"cards.json": CARDS, "small.pdt": PDT}).items()}
SEEDS |= {name: (FAULTS / name).read_bytes() for name in ("terminal.csv", "armor-left.csv", "jeff-vtol.json")}
SEEDS |= {
    path.name: path.read_bytes() for path in (FAULTS / "tiller").iterdir() if path.stem in ("A", "Open")
}
SEEDS["civil-war.scn"] = (FAULTS / "tiller/civil-war.scn").read_bytes()
NAMED_BY = {"small.oob": "small.scn", "small.pdt": "small.scn", "A.oob": "civil-war.scn"}
NASTY = [
    *b"""0 -1 1e999 NaN 0* [] {} [[]] [{}] {"a":1} null true""".split(),
    *b"""a "" " ' , ; : *a &a << # . / \\ = end Begin units""".split(),
    *(b"", b" ", b"\n", b"\t", b"\r", b"\0", b"\xff", b"9" * 5000, b'"\\ud800"'),
    *(letter.encode() for letter in "²٣ß\u2028\ufeff"),
]


def mutated(data, dice):
    words = re.split(rb'("\w*"|\w+|\n)', data)
    for _ in range(dice.choice((1, 1, 2, 4))):
        at = dice.randrange(len(words))
        words[at : at + dice.choice((0, 1, 1, 1, 2, 9))] = [dice.choice(dice.choice((NASTY, words)))]
    return b"".join(words)


def outcome(name, data):
    main = NAMED_BY.get(name, name)
    files = SEEDS | {name: data}
    try:
        if name in (*LISTS, "cards.json"):
            sent = ("force.mul" if name == "cards.json" else name, "cards.json")
            return formats.read_upload({one: files[one] for one in sent}).scenario
        return formats.read(files[main], main, files).scenario
    except InputError as error:
        assert all(problem.file or "Choose one file" in problem.cause for problem in error.problems)
        assert str(error).encode()
        return None


@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_file(name, rounds=250):
    dice = random.Random(name)
    loaded = [
        outcome(name, data) for data in (SEEDS[name], *(mutated(SEEDS[name], dice) for _ in range(rounds)))
    ]
    assert loaded[0]
    assert any(scenario != loaded[0] for scenario in loaded)
    assert None in loaded or name == "small.pdt"
    for scenario in filter(None, loaded):
        for format in ("yaml", "json"):
            assert formats.read(formats.dump(scenario, format).encode(), f"a.{format}") == (scenario, ())


@pytest.mark.parametrize(
    "name", ["mul.json", "jeff.json", "river.board", "small.scn", "SMALL.MAP", "roster.xlsx", "force.mul"]
)
def test_a_file_that_is_cut_short_is_never_a_smaller_battle(name):
    whole = outcome(name, SEEDS[name])
    assert all(outcome(name, SEEDS[name][:length]) in (None, whole) for length in range(len(SEEDS[name])))
