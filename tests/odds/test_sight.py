import itertools
import random

import pytest
from odds import sight_oracle as oracle

from rearguard.alphastrike import Scenario, Unit
from rearguard.alphastrike.combat.sight import Cover
from rearguard.alphastrike.combat.sight_lines import sight_lines
from rearguard.alphastrike.odds import odds
from rearguard.errors import InputError

CARD = {"armor": 4, "structure": 4, "damage": "2/2/2"}
UNITS = {name: Unit(name=name, **CARD, **card) for name, card in oracle.CARDS.items()}


def statures(lines):
    return {name: lines.stature(unit, unit.condition) for name, unit in UNITS.items()}


def random_map(rng, first):
    spots, terrain, levels, heights = {}, {}, {}, {}
    for at in itertools.product(range(first, first + 9), range(first, first + 8)):
        kind = rng.choice(["clear"] * 9 + ["woods"] * 3 + ["heavy-woods", "water", "deep-water", "building"])
        level, height = rng.choice([0] * 8 + [1, 1, 2]), rng.randint(1, 3)
        spots[at] = oracle.spot(level, [kind], height)
        terrain.setdefault(kind, []).append(at)
        levels.setdefault(level, []).append(at)
        if kind == "building":
            heights.setdefault(height, []).append(at)
    board = {
        "columns": 9,
        "rows": 8,
        "first": first,
        "terrain": terrain,
        "levels": levels,
        "heights": heights,
    }
    return spots, Scenario(map=board)


def random_table(rng):
    areas = []
    for x, y in itertools.product(range(0, 24, 6), range(0, 18, 6)):
        rect = [x + rng.uniform(0, 2), y + rng.uniform(0, 2), x + rng.uniform(4, 6), y + rng.uniform(4, 6)]
        kind = rng.choice(["hill", "hill", "woods", "heavy-woods", "water", "deep-water", "building"])
        if kind == "hill":
            areas.append({"kind": "clear", "rect": rect, "level": rng.choice([1, 1, 2])})
            if rng.random() < 0.4:
                areas.append({"kind": "woods", "circle": [x + 3, y + 3, 2.5]})
        else:
            areas.append(
                {"kind": kind, "rect": rect} | ({"height": rng.randint(1, 3)} if kind == "building" else {})
            )
    return areas, Scenario(table={"width": 24, "depth": 18, "terrain": areas})


@pytest.mark.parametrize("seed", range(4))
def test_sight_on_hexes_matches_brute_force(seed):
    rng = random.Random(seed)
    spots, scenario = random_map(rng, seed % 2)
    lines, seen = sight_lines(scenario), set()
    for (attacker, viewer), (target, viewed) in itertools.product(statures(lines).items(), repeat=2):
        pairs = [rng.sample(list(spots), 2) for _ in range(15)]
        found = lines.cover(viewer, [a for a, _ in pairs], viewed, [b for _, b in pairs]).tolist()
        assert found == [oracle.on_hexes(spots, attacker, a, target, b) for a, b in pairs]
        assert found == [lines.sight(viewer, a, viewed, b).cover for a, b in pairs]
        seen.update(found)
    assert seen >= {Cover.NONE, Cover.WOODS, Cover.BLOCKED}


@pytest.mark.parametrize("seed", range(4))
def test_sight_on_a_table_matches_brute_force_and_is_the_same_both_ways(seed):
    rng = random.Random(seed)
    areas, scenario = random_table(rng)
    lines = sight_lines(scenario)
    for (attacker, viewer), (target, viewed) in itertools.product(statures(lines).items(), repeat=2):
        starts, ends = ([(rng.uniform(0, 24), rng.uniform(0, 18)) for _ in range(40)] for _ in range(2))
        found = lines.cover(viewer, starts, viewed, ends)
        assert found[:5].tolist() == [
            oracle.on_table(areas, attacker, a, target, b) for a, b in zip(starts[:5], ends, strict=False)
        ]
        back = lines.cover(viewed, ends, viewer, starts)
        assert ((found == Cover.BLOCKED) == (back == Cover.BLOCKED)).all()


def test_on_whole_inches_a_table_s_sight_is_still_the_same_both_ways():
    rng = random.Random(1)
    corners = [(rng.randrange(10), rng.randrange(10)) for _ in range(8)]
    kinds = itertools.cycle(
        [{"kind": "building", "height": 2}, {"kind": "heavy-woods"}, {"kind": "rough", "level": 2}]
    )
    areas = [next(kinds) | {"rect": [x, y, x + 2, y + 2]} for x, y in corners]
    lines = sight_lines(Scenario(table={"width": 12, "depth": 12, "terrain": areas}))
    mech, tank = statures(lines)["mech"], statures(lines)["tank"]
    starts, ends = ([(rng.randint(0, 12), rng.randint(0, 12)) for _ in range(400)] for _ in range(2))
    there, back = lines.cover(mech, starts, tank, ends), lines.cover(tank, ends, mech, starts)
    assert ((there == Cover.BLOCKED) == (back == Cover.BLOCKED)).all()
    assert 50 < (there == Cover.BLOCKED).sum() < 350


def look(start, end, target="mech", attacker="mech", **field):
    lines = sight_lines(Scenario(**field))
    return lines.sight(statures(lines)[attacker], start, statures(lines)[target], end)


def strip(kind, south, north, **more):
    return {"kind": kind, "rect": [0, south, 20, north], **more}


@pytest.mark.parametrize(
    ("terrain", "target", "name", "words"),
    [
        ([], "mech", "clear", "is clear"),
        ([strip("woods", 10, 16)], "mech", "blocked", "blocked by 6 inches of woods"),
        ([strip("woods", 10, 15.98)], "mech", "woods", "5.9 inches of woods"),
        ([strip("heavy-woods", 10, 14)], "mech", "blocked", "6 inches of woods"),
        ([strip("woods", 10, 20)], "vtol", "clear", "is clear"),
        ([strip("woods", 24, 26)], "mech", "woods", "stands in woods"),
        (
            [strip("clear", 10, 12, level=2)],
            "mech",
            "blocked",
            "high ground at 10, 10, which reaches level 2",
        ),
        ([strip("clear", 10, 12, level=1)], "tank", "clear", "is clear"),
        ([strip("clear", 20, 23, level=1)], "mech", "partial", "partial cover"),
        ([strip("clear", 20, 22.9, level=1)], "mech", "clear", "is clear"),
        ([strip("clear", 20, 23, level=1)], "tank", "blocked", "high ground"),
        ([strip("clear", 0, 8, level=1), strip("clear", 20, 23, level=1)], "mech", "clear", "is clear"),
        ([strip("building", 10, 12, height=2)], "mech", "blocked", "a building at 10, 10"),
        ([strip("building", 24, 26, height=3)], "mech", "clear", "is clear"),
        ([strip("bridge", 10, 12, height=3)], "mech", "clear", "is clear"),
        ([strip("water", 20, 28)], "mech", "partial", "water of depth 1"),
        ([strip("deep-water", 20, 28)], "mech", "blocked", "the target is wholly under"),
        ([strip("deep-water", 20, 28)], "tank", "clear", "is clear"),
        ([{"kind": "building", "height": 2, "rect": [10, 10, 14, 14]}], "mech", "blocked", "a building"),
        (
            [{"kind": "building", "height": 2, "polygon": [[10, 12], [14, 8], [14, 16]]}],
            "mech",
            "clear",
            "clear",
        ),
    ],
)
def test_the_reason_on_a_table(terrain, target, name, words):
    sight = look((10, 5), (10, 25), target, table={"width": 20, "depth": 30, "terrain": terrain})
    assert sight.name == name
    assert words in sight.reason.text


def test_on_hexes_the_target_s_hex_counts_and_the_attacker_s_does_not():
    board = {"columns": 9, "rows": 9, "terrain": {"woods": ["0503", "0504", "0505"]}}
    assert "blocked by 6 inches of woods" in look((5, 1), (5, 5), map=board).reason.text
    assert look((5, 5), (5, 1), map=board).name == "woods"


@pytest.mark.parametrize("hill", ["0404", "0405"])
def test_along_a_hexside_the_side_better_for_the_target_counts(hill):
    sight = look((3, 5), (5, 5), map={"columns": 9, "rows": 9, "levels": {2: [hill]}})
    assert f"high ground in hex {hill}" in sight.reason.text


def test_the_players_overrule_the_line_of_sight():
    scenario = Scenario(
        table={"width": 20, "depth": 30, "terrain": [strip("woods", 10, 16)]},
        sides={"K": {"home": "south"}, "D": {"home": "north"}},
        units=[
            CARD | {"name": "Dragon", "side": "K", "move": 8, "at": [10, 5]},
            CARD | {"name": "Wasp", "side": "D", "move": 8, "at": [10, 25]},
        ],
    )
    found = odds(scenario, "Wasp", attackers=["Dragon"])
    assert not found.shots
    assert found.reasons[0].text == "Dragon has no shot: the line of sight is blocked by 6 inches of woods."
    for sight, needs in (("clear", 7), ("Woods", 8), ({"dragon": "partial"}, 8), ("woods and partial", 9)):
        found = odds(scenario, "Wasp", attackers=["Dragon"], sight=sight)
        assert (found.shots[0].needs, found.reasons[0].code) == (needs, "sight-overruled")
    with pytest.raises(InputError, match="not a line of sight"):
        odds(scenario, "Wasp", attackers=["Dragon"], sight="foggy")
    with pytest.raises(InputError, match="Wasp is not one of the attackers"):
        odds(scenario, "Wasp", attackers=["Dragon"], sight={"Wasp": "clear"})
