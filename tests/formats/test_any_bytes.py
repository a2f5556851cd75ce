"""Any bytes give a scenario or an InputError, and what loads converts and loads again unchanged."""

import random
import re

import pytest
from formats.samples import FILES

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
    main = "small.scn" if name == "small.oob" else name
    files = SEEDS | {name: data}
    try:
        return formats.read(files[main], main, files).scenario
    except InputError as error:
        assert all(problem.file for problem in error.problems)
        assert str(error).encode()
        return None


@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_file(name, rounds=250):
    dice = random.Random(name)
    loaded = [
        outcome(name, data) for data in (SEEDS[name], *(mutated(SEEDS[name], dice) for _ in range(rounds)))
    ]
    assert loaded[0]
    assert None in loaded
    for scenario in filter(None, loaded):
        for format in ("yaml", "json"):
            assert formats.read(formats.dump(scenario, format).encode(), f"a.{format}") == (scenario, ())


@pytest.mark.parametrize(
    "name", ["mul.json", "jeff.json", "river.board", "small.scn", "SMALL.MAP", "roster.xlsx"]
)
def test_a_file_that_is_cut_short_is_never_a_smaller_battle(name):
    whole = outcome(name, SEEDS[name])
    assert all(outcome(name, SEEDS[name][:length]) in (None, whole) for length in range(len(SEEDS[name])))
