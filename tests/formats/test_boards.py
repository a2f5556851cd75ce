import pytest
from formats.samples import BOARD, FAULTS, board, problems, read

from rearguard import api


def one_hex(terrain):
    scenario, notes = read(board(1, 1, {(1, 1): (0, terrain)}), "a.board")
    return scenario.map, notes


@pytest.mark.parametrize(
    ("terrain", "kinds", "noted"),
    [
        ("woods:1;foliage_elev:2;ground_fluff:1:3", {"woods"}, False),
        ("woods:2;road:1:9", {"heavy-woods", "road"}, False),
        ("woods:3", {"ultra-woods"}, False),
        ("jungle:1", {"jungle"}, False),
        ("jungle:3", {"ultra-woods"}, False),
        ("rough:1;rubble:5;swamp:1", {"rough", "rubble", "swamp"}, False),
        ("rubble:6", {"rubble"}, True),
        ("swamp:2", {"swamp"}, True),
        ("swamp:3", {"swamp"}, True),
        ("fire:2", {"fire"}, True),
        ("geyser:3", {"magma-crust"}, True),
        ("fuel_tank:1;fuel_tank_elev:2;fuel_tank_magn:15", {"light-building"}, True),
        ("heavy_industrial:1", {"light-building"}, True),
        ("bridge:1:9;bridge_elev:2;road:1:18;rough:1", {"bridge", "road", "rough"}, False),
        ("jungle:2;mud:1", {"jungle", "mud"}, True),
        ("water:0", set(), True),
        ("water:1", {"water"}, False),
        ("water:2", {"deep-water"}, False),
        ("water:3;ice:1", {"ice"}, True),
        ("magma:1;rough:2", {"magma-crust", "rough"}, True),
        ("magma:2", {"lava"}, False),
        ("snow:1", set(), True),
        ("snow:2", {"deep-snow"}, False),
        ("impassable:0;sand:0", {"impassable", "sand"}, False),
        ("building:1;bldg_cf:15;pavement:1", {"light-building", "paved"}, False),
        ("building:3;road:1", {"heavy-building"}, True),
        ("building:5", {"hardened-building"}, True),
        ("geyser:1", set(), True),
    ],
)
def test_terrain(terrain, kinds, noted):
    hexmap, notes = one_hex(terrain)
    assert (set(hexmap.terrain), bool(notes)) == (kinds, noted)


def test_each_kind_that_is_read_as_a_milder_one_is_named():
    scenario, notes = read((FAULTS / "ultra-jungle.board").read_bytes(), "a.board")
    assert scenario.map.terrain["ultra-woods"] == ((1, 2),)
    assert [note.partition(" is ")[0] for note in notes] == ["Ultra rough", "Quicksand"]


def test_levels_depths_heights_and_the_banks_of_a_bridge():
    hexmap = read(BOARD, "a.board").scenario.map
    assert hexmap.levels == {-1: ((2, 2),), 1: ((1, 1),)}
    assert (hexmap.depths, hexmap.heights) == ({3: ((1, 2),)}, {1: ((1, 2),)})
    assert hexmap.terrain["road"] == ((1, 1), (1, 3))
    assert one_hex("building:2;bldg_elev:4")[0].heights == {4: ((1, 1),)}


def test_a_pier_makes_no_road_over_the_sea():
    text = board(1, 3, {(1, 2): (0, "water:1;bridge:1:9"), (1, 3): (0, "water:1")})
    assert read(text, "a.board").scenario.map.terrain["road"] == ((1, 1),)


def test_hexes_go_by_their_order_and_not_their_label():
    text = board(101, 2, {(101, 1): (0, "rough:1"), (10, 2): (0, "mud:1")}).replace("hex 1002", "hex 0101")
    assert read(text, "a.board").scenario.map.terrain == {"rough": ((101, 1),), "mud": ((10, 2),)}


def test_an_unknown_terrain_is_reported_once():
    text = board(2, 1, {(1, 1): (0, "geyser:1"), (2, 1): (1, "geyser:2")})
    assert read(text, "a.board").notes == ("The terrain 'geyser' is not known, and is taken as clear.",)


def test_remarks_in_any_encoding_change_nothing():
    saved = "# é\r\n\r\n" + BOARD.replace("\n", "  \r\n").replace("tag", 'description "Étang"\ntag').upper()
    assert read(saved.encode("cp1252"), "a.board") == read(BOARD, "a.board")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOARD.removesuffix("end\n"), "a.board:8: The board is cut short"),
        (
            BOARD.replace("size 2 3", "size 2 4"),
            "a.board:9: A board of 2 by 4 has 8 hexes, and this lists 6.",
        ),
        (BOARD.replace("size 2 3", "size 2 2"), "a.board:7: There are more hexes"),
        (BOARD.replace("woods:1", "woods"), "a.board:3: 'woods' is not a terrain and its level"),
        (BOARD.replace("0101 1", "0101 101"), "a.board:3: A level, depth or height is past the limit"),
    ],
)
def test_a_broken_board_is_refused(text, message):
    assert problems(text, "a.board")[0].startswith(message)


def test_boards_lie_side_by_side_and_in_rows():
    text = "rules: alpha-strike\nmap: [[a.board, b.board], [b.board, a.board]]"
    a, b = board(2, 2, {(1, 1): (0, "rough:1")}), board(4, 2, {(4, 2): (2, "")})
    hexmap = read(text, a_board=a, b_board=b).scenario.map
    assert (hexmap.columns, hexmap.rows) == (6, 4)
    assert (hexmap.terrain, hexmap.levels) == ({"rough": ((1, 1), (5, 3))}, {2: ((4, 4), (6, 2))})


def test_a_bridge_reaches_its_bank_on_the_next_board():
    a = board(2, 2, {(2, 1): (0, "water:1;bridge:1:4")})
    hexmap = read("rules: alpha-strike\nmap: [a.board, b.board]", a_board=a, b_board=board(3, 2)).scenario.map
    assert hexmap.terrain["road"] == ((3, 2),)


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("[odd.board, even.board]", "odd number of columns"),
        ("[even.board, river.board]", "equally high"),
        ("[[even.board], [odd.board]]", "equally wide"),
    ],
)
def test_boards_that_do_not_fit_are_refused(layout, message):
    (problem,) = problems(
        f"rules: alpha-strike\nmap: {layout}", odd_board=board(3, 2), even_board=board(2, 2)
    )
    assert message in problem


def test_a_tank_withdraws_over_a_boards_bridge():
    river = {(column, 2): (0, "water:2") for column in (1, 2)} | {(3, 2): (0, "water:2;bridge:1:9")}
    text = """
        rules: alpha-strike
        map: a.board
        sides: {Red: {home: south}}
        units:
          - {name: A, side: Red, type: CV, move: 8t, armor: 1, structure: 2, damage: 1/1/1, at: 0101, hits: 2}
    """
    (ruling,) = api.rule(read(text, a_board=board(3, 3, river)).scenario).json()["rulings"]
    assert ruling["routes"]["ground"]["moves"][0]["path"] == [[1, 1], [2, 1], [3, 1], [3, 2], [3, 3]]
