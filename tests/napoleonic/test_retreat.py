from pathlib import Path

import pytest
import yaml
from napoleonic import oracle
from napoleonic.positions import CENTRE, NE, NW, SE, SW, N, S, enemy, friend, loser, position, ring
from napoleonic.random_games import random_game

from rearguard import formats
from rearguard.errors import InputError
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.retreat import after, rule
from rearguard.napoleonic.zoc import zones

CASES = Path(__file__).parent.parent / "cases"
EXPECTED = [
    case
    for case in yaml.safe_load((CASES / "expected.yaml").read_text(encoding="utf-8"))
    if case["file"].startswith(("zoc-", "civil-war"))
]


def codes(ruling):
    return {
        one.direction: sorted(reason.code for reason in one.reasons) for one in ruling.hexes if not one.open
    }


def said(ruling, code):
    return [reason.text for reason in ruling.reasons if reason.code == code]


def only(scenario):
    (ruling,) = rule(scenario)
    return ruling


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: " ".join([case["file"], *case.get("set", [])]))
def test_case(case):
    options = {key: yaml.safe_load(value) for key, value in (text.split("=") for text in case.get("set", []))}
    ruling = only(formats.load(CASES / case["file"]).scenario.with_options(**options))
    found = {"status": ruling.status, "to": ruling.to and list(ruling.to), "closed": codes(ruling)}
    assert {key: found[key] for key in case["expect"][ruling.unit]} == case["expect"][ruling.unit]


def test_rulings_and_reasons_equal_the_oracle():
    seen = set()
    for seed in range(1500):
        game = random_game(seed)
        found = [
            (r.to, [(h.at, h.arc, h.open, {why.code: set(why.by) for why in h.reasons}) for h in r.hexes])
            for r in rule(Scenario.read(game))
        ]
        assert found == oracle.rule(game), seed
        seen |= {code for _, six in found for *_, reasons in six for code in reasons}
    assert len(seen) == 7


def test_the_other_setting_is_named_exactly_when_it_changes_the_outcome():
    for seed in range(400):
        game = random_game(seed)
        other = game | {"options": game["options"] | {"weak_zoc": not game["options"]["weak_zoc"]}}
        for ruling, (to, _) in zip(rule(Scenario.read(game)), oracle.rule(other), strict=True):
            ending = f"retreat to {to[0]:02}{to[1]:02}." if to else "be eliminated."
            assert [text.endswith(ending) for text in said(ruling, "other-weak-zoc")] == [True] * (
                to != ruling.to
            )


def test_weak_zoc_on_never_closes_a_hex():
    opened = 0
    for seed in range(400):
        scenario = Scenario.read(random_game(seed))
        off, on = (
            {one.at for one in rule(scenario.with_options(weak_zoc=weak))[0].open} for weak in (False, True)
        )
        assert off <= on, seed
        opened += len(on - off)
    assert opened > 50


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("turns", range(6))
def test_turning_or_mirroring_a_position_does_the_same_to_its_open_hexes(turns, mirror):
    def way(index):
        return ((-index if mirror else index) + turns) % 6

    for seed in range(40):
        game = random_game(seed, edges=False)
        moved = {game["units"][0]["at"]: (7 + seed % 2, 8)}
        for _ in range(2):
            for old, new in list(moved.items()):
                moved |= {at: oracle.around(new)[way(index)] for index, at in enumerate(oracle.around(old))}
        facings = oracle.facings(game)
        # A corner lies half a step past the hexside of the same index; in a mirror, half a step short.
        short = mirror and game["rules"] == "napoleonic"
        units = [
            unit | {"at": moved[unit["at"]], "facing": facings[way(facings.index(unit["facing"]) + short)]}
            for unit in game["units"]
        ]
        bridges = {kind: [*oracle.SPANS][way(axis) % 3] for axis, kind in enumerate(oracle.SPANS)}
        ground = game["map"] | {
            "terrain": {
                bridges.get(kind, kind): [moved[at] for at in hexes]
                for kind, hexes in game["map"]["terrain"].items()
            },
            "hexsides": {
                k: [(moved[a], moved[b]) for a, b in sides] for k, sides in game["map"]["hexsides"].items()
            },
        }
        before, turned = (
            rule(Scenario.read(one))[0] for one in (game, game | {"units": units, "map": ground})
        )
        assert {(moved[one.at], one.arc) for one in before.open} == {(one.at, one.arc) for one in turned.open}


@pytest.mark.parametrize(
    ("units", "to", "why"),
    [
        ([enemy(NW, "NW")], SW, "rear comes before flank"),
        ([enemy((3, 6), "NE")], NW, "no enemy ZOC covers it"),
        ([enemy((3, 6), "W")], NW, "fewest enemy units"),
        ([], SW, "clockwise from north"),
    ],
)
def test_the_choice_says_what_decided_it(units, to, why):
    ruling = only(position(loser(), *units, weak_zoc=True))
    assert (ruling.to, ruling.reasons[0].source) == (to, "Assumed")
    assert why in said(ruling, "choice")[0]


@pytest.mark.parametrize(
    ("scenario", "status", "assumed"),
    [
        (position(loser(), *ring(), friend(SW, strength=1400)), "eliminated", "stacking limit"),
        (position(loser(), *ring(), friend(SW, kind="leader")), "eliminated", "does not hold a hex open"),
        (position(loser(), *ring(), terrain={"water": [SW]}, weak_zoc=True), "eliminated", "about water"),
        (
            position(loser(), enemy(NW, "SE", kind="cavalry"), *ring()[1:]),
            "eliminated",
            "cavalry exerts a ZOC",
        ),
        (position(loser(at=(1, 1)), enemy((2, 1), "W")), "eliminated", "off the map"),
        (position(loser(), enemy(NW, "SE", routed=True), *ring()[1:]), "retreats", "exerts no ZOC"),
        (position(loser(routed=True), *ring(), weak_zoc=True), "retreats", "count as rear"),
        (position(loser(), *ring(), weak_zoc=True, weak_zoc_arcs=["flank"]), "retreats", "opens a flank hex"),
        (
            position(loser(kind="skirmisher"), *ring(), friend(SW), friends_shelter_skirmishers=True),
            "retreats",
            "shelter a skirmisher",
        ),
    ],
)
def test_an_assumption_that_decides_is_named(scenario, status, assumed):
    ruling = only(scenario)
    assert ruling.status == status
    assert assumed in "".join(said(ruling, "assumption"))


@pytest.mark.parametrize(
    "scenario",
    [
        position(loser(), *ring()),
        position(loser(), *ring(), weak_zoc=True),
        position(loser(), *ring(), friend(SW)),
        position(loser(), *ring(), terrain={"water": [SW]}),
        position(loser(), enemy(NW, kind="skirmisher")),
    ],
)
def test_an_assumption_that_does_not_decide_is_not_named(scenario):
    assert said(only(scenario), "assumption") == []


@pytest.mark.parametrize("kind", ["artillery", "wagon"])
def test_guns_and_wagons_are_lost_whatever_is_open(kind):
    ruling = only(position(loser(kind=kind)))
    assert (ruling.status, len(ruling.open)) == ("eliminated", 6)
    assert [(reason.code, reason.source) for reason in ruling.reasons] == [("cannot-retreat", "Assumed")]


@pytest.mark.parametrize(("guns", "closed"), [(7, {}), (8, {"SW": ["overstacked"]})])
def test_fourteen_guns_fill_a_hex_exactly(guns, closed):
    battery = loser(kind="artillery", formation="limbered", strength=7)
    assert codes(only(position(battery, friend(SW, kind="artillery", strength=guns)))) == closed


@pytest.mark.parametrize(("kind", "closed"), [("wagon", {"SW": ["overstacked"]}), ("leader", {})])
def test_a_hex_holds_eight_units_and_any_leaders(kind, closed):
    stack = [friend(SW, name=f"Company {n}", strength=10) for n in range(7)]
    assert codes(only(position(loser(), *stack, friend(SW, kind=kind)))) == closed


def test_a_scenario_overrides_the_tables():
    tables = {
        "terrain": {"water": {"closed_to": "none"}, "Vine Yard": {"closed_to": "Infantry"}},
        "hexsides": {"stream": {"closed_to": "all", "unless": "ford"}, "ford": {"closed_to": []}},
        "stacking": {"men": 900},
    }
    scenario = position(
        loser(),
        friend(NW),
        terrain={"water": [N], "vine_yard": [NE]},
        hexsides={"stream": [(CENTRE, SE), (CENTRE, S)], "ford": [(S, CENTRE)], "road": [(CENTRE, SE)]},
        tables=tables,
    )
    assert codes(only(scenario)) == {"NE": ["terrain"], "SE": ["terrain"], "NW": ["overstacked"]}
    assert Scenario.read(scenario.written()) == scenario


def test_closing_clear_ground_closes_every_hex_with_no_terrain():
    scenario = position(loser(), terrain={"forest": [N]}, tables={"terrain": {"clear": {"closed_to": "all"}}})
    assert [one.at for one in only(scenario).open] == [N]


def test_the_first_loser_can_take_the_last_room():
    units = [loser(strength=1000), friend(CENTRE, strength=1000), *ring()]
    scenario = position(*units, weak_zoc=True, retreat=["IR 7", "IR 3"])
    rulings = rule(scenario)
    assert [(ruling.unit, ruling.to) for ruling in rulings] == [("IR 7", SW), ("IR 3", None)]
    done = after(scenario, rulings)
    assert ([(u.name, u.at) for u in done.units if u.side == "Austria"], done.retreat) == ([("IR 7", SW)], ())
    assert after(scenario, rulings[:1]).retreat == ("IR 3",)


def test_names_take_the_place_of_the_losers():
    scenario = position(loser(), *ring())
    assert [ruling.unit for ruling in rule(scenario, ["ligne 44", "Ligne 44"])] == ["Ligne 44"]
    with pytest.raises(InputError, match="Did you mean 'IR 3'"):
        rule(scenario, ["IR3"])


def test_names_are_not_read_as_templates():
    ruling = only(position(loser(), enemy(N, name="{0} {x}")))
    assert ruling.hexes[0].reasons[0].text == "It is held by {0} {x}."


def test_zones_stay_on_the_map():
    scenario = position(loser(), enemy((1, 1), "E"), friend(N, kind="leader"))
    assert {at: [unit.name for unit in units] for at, units in zones(scenario).items()} == {
        NE: ["IR 3"],
        SE: ["IR 3"],
        (2, 1): ["Ligne 11"],
    }
