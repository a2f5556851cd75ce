from napoleonic import oracle
from napoleonic.positions import NE, NW, SW, enemy, friend, loser, position
from napoleonic.random_games import random_game

from rearguard.geometry.hexes import label
from rearguard.napoleonic import Scenario
from rearguard.napoleonic.retreat import rule
from rearguard.napoleonic.scan import scan
from rearguard.napoleonic.seal import seal
from rearguard.views.lines import plain
from rearguard.views.napoleonic.scan import badges, scan_lines, worst


def test_each_unit_is_ruled_and_sealed_as_if_its_stack_lost():
    for seed in range(40):
        scenario = Scenario.read(random_game(seed))
        dangers = scan(scenario)
        assert sorted(danger.unit.name for danger in dangers) == sorted(unit.name for unit in scenario.units)
        for danger in dangers:
            assert danger.ruling in rule(scenario, [label(danger.unit.at)])
            assert danger.seal.placements == seal(scenario, danger.unit.name).placements


def test_a_saving_facing_is_given_exactly_when_one_exists():
    saved = 0
    for seed in range(150):
        game = random_game(seed, crowd=24)
        game["options"]["weak_zoc"] = True
        for danger in scan(Scenario.read(game)):
            if danger.ruling.to:
                assert danger.saving_facing is None
                continue
            name, saving = danger.unit.name, []
            for facing in oracle.facings(game):
                units = [
                    unit | {"facing": facing} if unit["name"] == name else unit for unit in game["units"]
                ]
                if oracle.ends(game, units, danger.unit.at)[name]:
                    saving.append(facing)
            assert danger.saving_facing in (saving or [None]), seed
            saved += bool(saving)
    assert saved > 10


def test_the_most_endangered_come_first():
    far, near = friend((9, 9), name="Reserve"), friend((1, 5), name="Picket")
    trap = [enemy(NW), enemy(SW), enemy(NE, "SW")]
    dangers = [
        d for d in scan(position(far, near, *trap, loser(), weak_zoc=True)) if d.unit.side == "Austria"
    ]
    assert [(d.unit.name, d.ruling.status, d.nearest_enemy, d.seal.needed) for d in dangers] == [
        ("IR 3", "eliminated", 1, 0),
        ("Picket", "retreats", 3, 2),
        ("Reserve", "retreats", 6, 2),
    ]
    assert dangers[0].saving_facing == "SE"


def test_the_baggage_does_not_bury_those_in_danger():
    baggage = [friend((5, row), name=f"Wagon {row}", kind="wagon") for row in (7, 30)]
    trap = [enemy(NW), enemy(SW), enemy(NE, "SW")]
    units = [*baggage, friend((1, 5), name="Picket"), loser(), *trap]
    scenario = Scenario(map={"columns": 9, "rows": 30}, units=units)
    dangers = scan(scenario, "Austria")
    assert [danger.unit.name for danger in dangers] == ["IR 3", "Wagon 7", "Wagon 30", "Picket"]
    assert [danger.unit.name for danger in worst(dangers, 3)] == ["IR 3", "Wagon 7", "Picket"]
    assert (5, 30) not in badges(dangers)
    text = plain(scan_lines(scenario, dangers))
    order = ["IR 3", "Wagon 7", "Also eliminated", "Picket", "More than 12 hexes", "Wagon 30"]
    assert sorted(order, key=text.index) == order


def test_the_nearest_enemy_is_found_up_to_twelve_hexes_away():
    for row, expected in ((17, 12), (18, None)):
        scenario = Scenario(map={"columns": 9, "rows": 20}, units=[loser(), enemy((5, row))])
        assert [danger.nearest_enemy for danger in scan(scenario)] == [expected] * 2


def test_a_side_is_scanned_with_its_allies():
    scenario = position(loser(), friend(SW, side="Russia"), enemy(NE), allies=["Austria", "Russia"])
    assert {danger.unit.name for danger in scan(scenario, "russia")} == {"IR 3", "IR 7"}
