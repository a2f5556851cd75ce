import pytest
from napoleonic.positions import CENTRE, NE, SE, enemy, friend, loser, position

from rearguard.battle import Battle
from rearguard.battle.events import read_event
from rearguard.errors import InputError, Stale


def play(battle, kind, **keys):
    return battle.play(read_event({"kind": kind, **keys}))


@pytest.fixture
def battle():
    units = [loser(), friend(CENTRE), friend(SE, name="Reserve", strength=1500), enemy((1, 1), name="57e")]
    return Battle.begin(position(*units, retreat=()))


def test_moves_spend_points_until_the_turn_ends_and_are_kept(battle):
    moved = play(battle, "make-moves", moves=[{"unit": "IR 3", "to": NE, "facing": "SE"}])
    assert [getattr(moved.scenario.unit("IR 3"), key) for key in ("at", "facing", "points_left")] == [
        NE,
        "SE",
        5,
    ]
    assert Battle.read(moved.written()).scenario == moved.scenario
    assert moved.undo().scenario == battle.scenario
    assert play(moved, "end-turn").scenario.unit("IR 3").points_left is None


@pytest.mark.parametrize(
    ("second", "error", "problem"),
    [
        ({"unit": "IR 7", "to": (9, 5)}, InputError, "cannot get to 0905 with 10 points"),
        ({"unit": "IR 7", "to": SE}, InputError, "2,000 men where 1,800 fit"),
        ({"unit": "IR 3", "to": SE}, InputError, "two moves"),
        ({"unit": "57e", "to": (2, 1)}, InputError, "one side at a time"),
        ({"unit": "IR 7", "start": NE, "to": NE}, Stale, "no longer where you saw it"),
    ],
)
def test_one_wrong_move_stops_them_all(battle, second, error, problem):
    with pytest.raises(error, match=problem):
        play(battle, "make-moves", moves=[{"unit": "IR 3", "to": NE}, second])


def test_a_second_tap_on_a_turn_or_a_result_is_stale(battle):
    turn = {"moves": [{"unit": "IR 3", "start": CENTRE, "to": CENTRE, "facing": "W"}]}
    for kind, keys in (("make-moves", turn), ("hold-melee", {"attackers": "57e"})):
        with pytest.raises(Stale):
            play(play(battle, kind, **keys), kind, **keys)


def test_a_hex_is_marked_and_loses_as_its_stack(battle):
    marked = play(battle, "set-retreat", units="0505")
    assert marked.scenario.retreat == ("IR 3", "IR 7")
    for after in (play(marked, "lose-melee"), play(battle, "lose-melee", units=[CENTRE])):
        assert (after.scenario.stack(CENTRE), after.scenario.retreat) == ((), ())
