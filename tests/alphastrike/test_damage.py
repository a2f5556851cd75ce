"""Hits and crippling. The case files hold more examples, and are run through the command line."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rearguard import InputError
from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.hits import criticals_for, heated_move
from rearguard.alphastrike.movement.withdrawal import rule


def unit(*hits, **card):
    return Unit(
        **{"name": "A", "move": "8", "armor": 7, "structure": 6, "damage": "3/3/1", "hits": hits} | card
    )


def ruling(*hits, options=None, **card):
    return rule(Scenario(units=[unit(*hits, **card)], options=options))[0]


@pytest.mark.parametrize(
    ("hits", "card", "expected"),
    [
        ([9], {}, {"armor": 0, "structure": 4}),
        (["weapon"], {"damage": "2/1/0*"}, {"damage_labels": ("1", "0*", "0")}),
        (["weapon"], {"damage": "0/0/0"}, {"armor": 6}),
        (["mp"], {"move": "10/6j"}, {"move": 5, "jump": 3, "tmm": 1}),
        (["mp"], {"move": "3"}, {"move": 1}),
        (["mp", "mp"], {"move": "2"}, {"move": 0, "armor": 6}),
        (["engine"], {}, {"move": 8, "destroyed": False}),
        (["engine", "engine"], {}, {"destroyed": True}),
        (["engine"], {"type": "CV", "move": "10t"}, {"move": 5, "tmm": 1, "damage_labels": ("1", "1", "0")}),
        (["engine"], {"type": "AF", "move": "7a"}, {"move": 3, "damage_labels": ("3", "3", "1")}),
        (["ammo"], {}, {"destroyed": True}),
        (["ammo"], {"abilities": "CASE"}, {"armor": 6}),
        (["ammo"], {"abilities": "CASEII"}, {"armor": 7, "destroyed": False}),
        (["ammo"], {"abilities": "case 2"}, {"armor": 7, "destroyed": False}),
        (["ammo"], {"abilities": "AC1/1/- CASE-II"}, {"armor": 7, "destroyed": False}),
        (["motive-minor", "motive-major"], {"type": "CV", "move": "12h"}, {"move": 5}),
        (["motive-major", "motive-minor"], {"type": "CV", "move": "12h"}, {"move": 4}),
        (["motive-immobile"] * 2, {"type": "CV", "move": "12v"}, {"move": 0, "armor": 6}),
        (["crew-stunned"], {"type": "CV"}, {"stunned": True}),
        (["crew-stunned", 1], {"type": "CV"}, {"stunned": False}),
        (["destroyed", 3], {}, {"armor": 7}),
    ],
)
def test_hits_apply_in_order(hits, card, expected):
    now = unit(*hits, **card).condition
    assert {key: getattr(now, key) for key in expected} == expected


@pytest.mark.parametrize(
    ("card", "hit"), [("CV", "mp"), ("CI", "weapon"), ("PM", "ammo"), ("BM", "motive-minor")]
)
def test_a_hit_from_another_column_is_refused(card, hit):
    with pytest.raises(InputError, match="cannot take"):
        unit(hit, type=card)


@pytest.mark.parametrize(("abilities", "moves"), [("", [8, 6, 4, 2, 0]), ("TSM", [8, 10, 6, 4, 0])])
def test_heat_and_triple_strength_myomer(abilities, moves):
    card = unit(abilities=abilities)
    assert [heated_move(card, card.condition, heat) for heat in range(5)] == moves


@pytest.mark.parametrize("rounding", ["up", "down"])
def test_the_structure_test_for_every_small_card(rounding):
    for armor in range(3):
        for structure in range(1, 8):
            for points in range(armor + structure):
                left = min(structure, armor + structure - points)
                low = 2 * left <= structure + (rounding == "up") or structure == 1
                found = ruling(points, armor=armor, structure=structure, options={"half_structure": rounding})
                assert bool(found.crippled_by) == (points >= max(armor, 1) and low)


def test_a_fighting_unit_is_told_how_near_it_is():
    assert (
        ruling(8, damage="1/0*/0")
        .reasons[0]
        .text.startswith("It would be crippled by 2 more damage, or 1 weapon hit")
    )


@st.composite
def units_with_hits(draw):
    kind, move = draw(
        st.sampled_from([("BM", "8j"), ("PM", "4"), ("CV", "6t"), ("CV", "4v"), ("AF", "5a"), ("CI", "2f")])
    )
    card = {
        "type": kind,
        "move": move,
        "armor": draw(st.integers(0, 4)),
        "structure": draw(st.integers(1, 6)),
        "damage": draw(st.sampled_from(["2/2/0", "1/0*/0", "3/0/0"])),
        "abilities": draw(st.sampled_from(["", "CASE", "ENE"])),
    }
    hits = st.integers(0, 3) | st.sampled_from(criticals_for(unit(**card)))
    return card, draw(st.lists(hits, max_size=8))


@settings(derandomize=True, deadline=None)
@given(units_with_hits())
def test_more_damage_never_uncripples(drawn):
    card, hits = drawn
    before = set()
    for count in range(len(hits) + 1):
        found = ruling(*hits[:count], **card)
        assert found.status == "destroyed" or before <= set(found.crippled_by)
        before = set(found.crippled_by)
