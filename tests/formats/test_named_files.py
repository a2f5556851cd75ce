import pytest
from formats.samples import BOARD, FILES, SCENARIO, TILLER, problems, read

from rearguard import formats
from rearguard.errors import InputError

CARDS = "rules: alpha-strike\ncards: mul.json\nunits:\n"


def test_a_unit_can_be_just_a_card():
    text = CARDS + (
        "- card: anvil  av-1\n- {card: Anvil AV-1, Armour: 1, hits: [3]}\n"
        "- {card: Cricket C-2, name: Anvil AV-1}"
    )
    units = read(text).scenario.units
    assert [(unit.name, unit.armor, unit.hits) for unit in units] == [
        ("Anvil AV-1 2", 7, ()),
        ("Anvil AV-1 3", 1, (3,)),
        ("Anvil AV-1", 2, ()),
    ]


def test_a_card_brings_no_damage_or_side_from_its_file():
    (unit,) = read("rules: alpha-strike\ncards: roster.csv\nunits: [card: Anvil AV-1]").scenario.units
    assert (unit.hits, unit.side, unit.structure) == ((), None, 6)


def test_a_near_miss_gets_suggestions_along_with_the_other_problems():
    assert problems(CARDS + "- card: Anvill AV1\n- {card: Cricket C-2, heat: 9}") == [
        "file.yaml:4: units[1].card: There is no card called 'Anvill AV1'. Did you mean 'Anvil AV-1'?",
        "file.yaml:5: units[2].heat: It must be at most 4, not '9'.",
    ]


def test_a_card_needs_a_card_file():
    assert "as in cards: units.json" in problems("rules: alpha-strike\nunits: [card: Anvil]")[0]


@pytest.mark.parametrize(
    ("query", "found"),
    [("av1 ANV", ["Anvil AV-1"]), ("c", ["Cricket", "Bäcker"]), ("crikket", ["Cricket"]), ("zzz", [])],
)
def test_cards_are_searched_as_a_player_types(query, found):
    cards = read(FILES["roster.csv"], "roster.csv").scenario.units
    assert [card.name for card in formats.search_cards(cards, query)] == found


def test_forces_from_two_files_are_placed_and_amended():
    text = """
        rules: alpha-strike
        from: [{file: jeff.json, side: Red}, {file: mul.json, side: Blue}]
        map: river.board
        sides: {Red: {home: south}, Blue: {home: north}}
        units:
          - {name: "anvil av-1 2", at: 0203, hits: [1]}
          - {name: Extra, side: Red, move: 8, armor: 1, structure: 1, damage: 1/1/1}
    """
    scenario = read(text).scenario
    assert [(unit.name, unit.side, unit.at, unit.hits) for unit in scenario.units] == [
        ("Anvil AV-1", "Red", None, (3, "weapon")),
        ("Anvil AV-1 2", "Blue", (2, 3), (1,)),
        ("Cricket C-2", "Blue", None, ()),
        ("Extra", "Red", None, ()),
    ]
    assert scenario.map == read(BOARD, "a.board").scenario.map


def test_a_roster_brings_positions_homes_and_card_names():
    text = "rules: alpha-strike\nfrom: a.csv\ncards: mul.json\nmap: {columns: 9, rows: 9}"
    scenario = read(
        text, a_csv="card,side,home,at\nAnvil AV-1,Red,South,505\nAnvil AV-1,red,,0506\n"
    ).scenario
    assert [(unit.name, unit.at, scenario.home(unit)) for unit in scenario.units] == [
        ("Anvil AV-1", (5, 5), ("south",)),
        ("Anvil AV-1 2", (5, 6), ("south",)),
    ]


def test_units_can_be_a_files_name():
    assert read("rules: alpha-strike\nunits: roster.csv") == read(FILES["roster.csv"], "roster.csv")


def test_a_player_sets_what_a_tiller_file_does_not_tell():
    text = """
        rules: napoleonic
        from: small.scn
        options: {weak_zoc: on}
        units: [{name: Hussars, routed: on}, {name: 1/Ligne (2e Brigade), formation: square}]
        retreat: Hussars
    """
    scenario = read(text).scenario
    assert scenario.unit("Hussars").routed
    assert scenario.unit("1/Ligne (2e Brigade)").formation == "square"
    assert (scenario.options.weak_zoc, scenario.options.allies) == (True, (("British", "Spanish"),))
    assert len(scenario.units) == 7


def test_a_problem_is_shown_in_the_file_that_has_it():
    text = "rules: alpha-strike\nfrom: a.csv\nunits:\n- {name: Bäcker, heat: x}\n- {name: Crickett, heat: 1}"
    found = problems(text, a_csv=FILES["roster.csv"].replace(b"3/3/1", b"3/3"))
    assert found[0].startswith("file.yaml:4: units[1].heat")
    assert "`from` brings no unit called 'Crickett'. Did you mean 'Cricket'?" in found[1]
    assert found[-1].startswith("a.csv:2: Anvil AV-1.damage")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("map: absent.board", "file.yaml:2: map: It needs the file 'absent.board'"),
        ("map: small.map", "file.yaml:2: map: 'small.map' is for napoleonic"),
        ("map: roster.csv", "file.yaml:2: map: 'roster.csv' holds no map"),
        ("map: [river.board, roster.csv]", "file.yaml:2: map: Only MegaMek boards"),
        ("from: {file: roster.csv, sid: Red}", "file.yaml:2: from: Write a file's name"),
        ("from: [[a]]", "file.yaml:2: from: It must be a file's name"),
        ("from: other.yaml", "other.yaml:1: from: 'self.yaml' leads back to itself"),
    ],
)
def test_a_bad_reference_is_one_problem(line, message):
    text = f"rules: alpha-strike\n{line}"
    (problem,) = problems(text, self_yaml=text, other_yaml="from: self.yaml\nrules: alpha-strike")
    assert problem.startswith(message)


def test_files_are_found_beside_the_scenario_as_windows_would(tmp_path):
    (tmp_path / "Boards").mkdir()
    (tmp_path / "Boards" / "River.BOARD").write_text(BOARD)
    (tmp_path / "a.yaml").write_text("rules: alpha-strike\nmap: boards\\river.board")
    assert formats.load(tmp_path / "a.yaml").scenario.map.rows == 3


def test_read_never_touches_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.board").write_text(BOARD)
    for name in ("a.board", tmp_path / "a.board"):
        with pytest.raises(InputError, match="Send that along"):
            formats.read(f"rules: alpha-strike\nmap: {name}".encode(), str(tmp_path / "a.yaml"))


def test_an_upload_is_read_from_the_file_that_names_the_others():
    assert formats.read_upload(TILLER) == read(TILLER["small.scn"], "small.scn")
    assert formats.read_upload({"a.yaml": SCENARIO.encode()}) == read(SCENARIO)
    with pytest.raises(InputError, match="Choose one file"):
        formats.read_upload({name: FILES[name] for name in ("mul.json", "roster.csv")})


def test_a_problem_in_a_borrowed_key_is_shown_where_it_is_written():
    found = problems("rules: alpha-strike\nfrom: base.yaml", base_yaml=SCENARIO.replace("rows: 9", "rows: x"))
    assert found == ["base.yaml:5: map.rows: It must be a whole number, not 'x'."]
