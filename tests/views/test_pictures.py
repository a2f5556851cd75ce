import itertools
import math
import random
import re
from xml.etree import ElementTree

import pytest
import shapely

from rearguard import alphastrike, api, formats
from rearguard.alphastrike.movement.terrain import TERRAIN
from rearguard.napoleonic import seal, series
from rearguard.views.picture.paints import terrain_paint

SVG = "{http://www.w3.org/2000/svg}"
CARD = {"move": 8, "armor": 1, "structure": 2, "damage": "1/1/1", "side": "A"}
ODD = '</text><b x="1">&amp;\'\x07'


def example(name):
    return api.load(api.examples()[name])


def field(units, **ground):
    sides = {side: {"home": "south"} for side in ("A", ODD)}
    return alphastrike.Scenario(sides=sides, units=[CARD | unit for unit in units], **ground)


def of_class(picture, name):
    return ElementTree.fromstring(picture).findall(f".//*[@class='{name}']")


def words(picture):
    return [element.text for element in ElementTree.fromstring(picture).iter(f"{SVG}text")]


def pixel(picture, x, y):
    """As a page works it out from the root's attributes."""
    root = ElementTree.fromstring(picture)
    scale, (left, top) = float(root.get("data-scale")), map(float, root.get("data-origin").split(","))
    if root.get("data-board") == "table":
        return left + x * scale, top - y * scale
    return left + x * scale * math.sqrt(3) / 2, top + (y + (0 if x % 2 else 0.5)) * scale


def covered(picture, path, columns, rows):
    """The hexes whose middles a path's rings enclose an odd number of times."""
    rings = [
        shapely.Polygon([tuple(map(float, corner.split(","))) for corner in ring.split()])
        for ring in re.findall("M(.*?)z", path.get("d"))
    ]
    hexes = itertools.product(range(columns + 2), range(rows + 2))
    return {at for at in hexes if sum(shapely.contains_xy(rings, *pixel(picture, *at))) % 2}


@pytest.mark.parametrize("name", api.examples())
def test_an_example_is_self_contained_and_has_every_unit(name):
    scenario = example(name)
    for rulings in ((), api.rule(scenario)):
        picture = api.draw(scenario, rulings)
        for document in (picture.svg(), picture.bare()):
            drawn = {unit.get("data-unit") for unit in of_class(document, "unit")}
            assert drawn == {unit.name for unit in scenario.units}
            assert set(re.findall(r'(?:url\(|href=")#([\w-]+)', document)) <= set(
                re.findall(' id="(.*?)"', document)
            )
            assert not re.search("<style|style=.[^i]|<script", document)
        assert scenario.title in words(picture.svg()) and scenario.title not in words(picture.bare())
        for sample, meaning in picture.legend():
            assert len(ElementTree.fromstring(sample)) and meaning in words(picture.svg())


@pytest.mark.parametrize("name", ["lance-table", "lance-hexes"])
def test_the_root_says_where_a_place_is_drawn(name):
    scenario = example(name)
    picture = api.draw(scenario, window=(3, 2, 12, 9)).bare()
    assert len(of_class(picture, "unit")) >= 4
    for unit in of_class(picture, "unit"):
        base = unit.find(f"{SVG}circle")
        expected = pixel(picture, *scenario.unit(unit.get("data-unit")).at)
        assert (float(base.get("cx")), float(base.get("cy"))) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("seed", range(8))
def test_a_merged_outline_holds_exactly_its_hexes(seed):
    dice = random.Random(seed)
    woods = {at for at in itertools.product(range(1, 9), range(1, 8)) if dice.random() < 0.6}
    picture = api.draw(field([], map={"columns": 8, "rows": 7, "terrain": {"woods": sorted(woods)}})).bare()
    (path,) = of_class(picture, "terrain")
    assert covered(picture, path, 8, 7) == woods


def test_a_melee_shows_the_enemy_zoc_and_each_cause():
    picture = api.rule(example("hps-3-flank")).svg()
    (zoc,) = of_class(picture, "zoc")
    assert covered(picture, zoc, 9, 9) == {(5, 4), (5, 5), (6, 4), (4, 5)}
    tags = {tag.get("data-hex"): "".join(tag.itertext()) for tag in of_class(picture, "closed")}
    assert tags == {"5,4": "ZOC", "6,4": "enemy+ZOC", "6,5": "enemy", "4,5": "ZOC", "4,4": "enemy"}
    assert "the retreat" in words(picture) and "eliminated" not in words(picture)


def test_a_seal_is_drawn_on_the_position_before_it():
    scenario = example("hps-1-forward")
    placements = seal.seal(scenario, "IR 3").placements
    picture = api.draw(scenario, unit="IR 3", placements=placements, badges={(5, 5): "7"}).bare()
    assert len(of_class(picture, "placed")) == len(placements) == 1
    assert {placements[0].unit.name, "7"} <= set(words(picture))


def test_unit_and_pace_pick_the_route():
    report = api.rule(example("lance-hexes"))
    assert len(of_class(report.svg(), "route")) == sum(one.route.turns for one in report if one.route)
    sprint = report.svg(unit="warhammer", pace="sprint")
    assert len(of_class(sprint, "route")) == report["Warhammer"].routes["sprint"].turns
    assert "sprint" in words(sprint) and "ground move" not in words(sprint)


def test_legal_ends_are_shaded():
    scenario = example("lance-hexes")
    ends = api.legal_ends(scenario, "Warhammer")
    picture = api.draw(scenario, ends=ends).bare()
    assert covered(picture, of_class(picture, "legal-ends")[0], 16, 14) == set(ends.hexes) != set()


def test_a_large_map_shows_the_part_that_matters_or_few_shapes():
    units = [
        {"name": name, "side": "A", "at": at, "facing": "E"}
        for name, at in (("Near", [150, 50]), ("Far", [3, 3]))
    ]
    forest = [[column, row] for column in range(1, 100) for row in range(1, 30)]
    board = {"columns": 209, "rows": 101, "terrain": {"forest": forest}}
    report = api.rule(formats.read_scenario({"rules": "napoleonic", "map": board, "units": units}), "Near")
    assert [unit.get("data-unit") for unit in of_class(report.svg(), "unit")] == ["Near"]
    assert "This shows hexes 148,48 to 152,52 of a map of 209 by 101." in words(report.svg())
    whole = report.svg(whole=True)
    assert len(of_class(whole, "unit")) == 2
    assert whole.count("<") < 1000 and len(whole) < 60_000


def test_a_home_edge_outside_the_window_is_not_drawn():
    scenario = example("lance-hexes")
    assert [
        band.get("data-edge") for band in of_class(api.draw(scenario, window=(1, 5, 99, 99)).bare(), "home")
    ] == ["south"]


def test_labels_keep_off_each_other_and_off_bases():
    dice = random.Random(1)
    units = [{"name": f"Marauder {n}", "at": [dice.uniform(10, 38), dice.uniform(10, 26)]} for n in range(24)]
    picture = api.draw(field(units, table={"width": 48, "depth": 36})).bare()
    plates = []
    for label in of_class(picture, "label"):
        x, y, width, height = (float(label[0].get(key)) for key in ("x", "y", "width", "height"))
        plates.append(shapely.box(x, y, x + width, y + height).buffer(-0.2))
    bases = shapely.union_all([shapely.Point(pixel(picture, *unit["at"])).buffer(11) for unit in units])
    assert len(plates) == 24
    assert not any(a.intersects(b) for a, b in itertools.combinations([bases, *plates], 2))


@pytest.mark.parametrize("board", ["table", "map", "roster", "napoleonic"])
def test_names_stay_text(board):
    unit = {"name": ODD, "side": ODD, "at": [2, 2]}
    if board == "napoleonic":
        rest = {"title": ODD, "terrain": {ODD: {"closed_to": "all"}}, "retreat": [ODD]}
        hexes = {"columns": 3, "rows": 3, "terrain": {ODD: [[2, 1]]}}
        scenario = formats.read_scenario(
            {"rules": board, "map": hexes, "units": [unit | {"facing": "E"}], **rest}
        )
    else:
        area = {"kind": ODD, "name": ODD, "rect": [4, 4, 8, 8]}
        ground = {
            "table": {"table": {"width": 12, "depth": 12, "terrain": [area]}},
            "map": {"map": {"columns": 4, "rows": 4, "terrain": {ODD: [[1, 1]]}}},
        }.get(board, {})
        unit |= {"hits": [2]} if ground else {"at": None}
        scenario = field([unit], title=ODD, terrain={ODD: 1}, **ground)
    picture = api.rule(scenario).svg()
    assert not list(ElementTree.fromstring(picture).iter(f"{SVG}b"))
    assert scenario.title in words(picture)


@pytest.mark.parametrize("kinds", [TERRAIN, series.TERRAIN])
def test_no_two_kinds_of_terrain_differ_only_in_colour(kinds):
    paints = [terrain_paint(kind) for kind in kinds]
    assert [paint.name for paint in paints] == list(kinds)
    assert len({paint.motif for paint in paints}) == len(paints)


def test_a_picture_of_one_unit_shows_the_whole_position():
    units = [{"name": "Near", "at": [2, 58], "hits": [2]}, {"name": "Far", "at": [50, 2]}]
    picture = api.rule(field(units, map={"columns": 60, "rows": 60}), "Near").svg(unit="Near")
    assert {unit.get("data-unit") for unit in of_class(picture, "unit")} == {"Near", "Far"}


def test_labels_say_who_is_cut_off_and_count_from_the_turn_of_the_battle():
    units = [{"name": "Free", "at": [1, 3], "hits": [2]}, {"name": "Stuck", "at": [1, 1], "hits": [2]}]
    board = {"columns": 1, "rows": 9, "terrain": {"impassable": ["0102"]}}
    said = words(api.rule(field(units, map=board, turn=4)).svg(unit="Free"))
    assert {"cut off", "leaves on turn 5", "4", "5", "Turn 4", "Turn 5"} <= set(said)


def test_labels_lie_beneath_the_bases():
    picture = api.draw(example("lance-table")).bare()
    assert picture.rindex('class="label"') < picture.index('class="unit"')


def test_harmful_ends_are_shaded_apart():
    board = {"columns": 3, "rows": 3, "terrain": {"fire": ["0303"]}}
    scenario = field([{"name": "U", "at": [1, 1]}], map=board)
    picture = api.draw(scenario, ends=api.legal_ends(scenario, "U")).bare()
    assert covered(picture, of_class(picture, "harmful-ends")[0], 3, 3) == {(3, 3)}


def test_areas_are_drawn_as_they_count_and_a_hill_is_called_one():
    areas = [
        {"kind": "road", "rect": [4, 0, 6, 12]},
        {"kind": "woods", "rect": [2, 2, 8, 4]},
        {"kind": "impassable", "rect": [2, 6, 8, 7]},
        {"kind": "clear", "level": 2, "circle": [9, 9, 1]},
        {"kind": "clear", "level": 1, "circle": [9, 9, 2]},
    ]
    picture = api.draw(field([], table={"width": 12, "depth": 12, "terrain": areas})).bare()
    drawn = [(area.get("data-area"), area[0].text) for area in of_class(picture, "area")]
    assert drawn == [("4", "hill"), ("3", "hill"), ("1", "woods"), ("0", "road"), ("2", "impassable")]
