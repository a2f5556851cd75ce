import json

import pytest
from campaign.forces import END, duel, event, mech, melee, played, roster, tank
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rearguard.alphastrike.hits import after_hits
from rearguard.campaign import Battle
from rearguard.errors import InputError


def test_an_earlier_event_can_be_undone_and_what_follows_is_told_anew():
    hits = event("damage", "Thunderbolt", points=7), event("damage", "Thunderbolt", points=3)
    battle = played(duel(), *hits, event("critical", "Thunderbolt", hit="weapon"), END)
    assert "crippled" in battle.log()[-1].text
    undone = battle.undo(1)
    # The second hit no longer reaches structure, so the critical that was rolled for it goes too.
    assert undone.scenario.unit("Thunderbolt").hits == (3,)
    assert [(line.number, line.text) for line in undone.log()][-1] == (4, "Turn 1 ends.")
    assert (battle.revision, undone.revision) == (4, 5)


@pytest.mark.parametrize(
    ("start", "events", "cause"),
    [
        (
            duel(),
            [event("move", "Dragon", to=[24, 28]), END, event("move", "Dragon", to=[24, 24])],
            "would not stand where",
        ),
        (duel(), [event("add-units", units=[mech("A")]), event("heat", "A", level=1)], "no unit called 'A'"),
        (
            duel(),
            [
                event("change-unit", "Thunderbolt", changes={"hits": [10]}),
                event("move", "Thunderbolt", pace="sprint"),
            ],
            "would not be withdrawing",
        ),
        (melee(), [event("lose-melee", units="IR 3"), event("move", "57e", to="0505")], "both in hex 0505"),
    ],
)
def test_an_event_that_a_later_one_rests_on_cannot_be_undone(start, events, cause):
    with pytest.raises(InputError, match=f"Event 1 cannot be undone.*{cause}"):
        played(start, *events).undo(1)


def hit_and_rolled():
    """Two hits on a tank, each with its motive roll, and the second with a critical too."""
    return played(
        roster(tank("A", armor=3)),
        event("damage", "A", points=2),
        event("damage", "A", points=5),
        event("roll", "A", dice=9),
        event("critical", "A", hit="weapon"),
        event("roll", "A", dice=11),
    )


@pytest.mark.parametrize(
    ("turns", "number", "gone", "hits"),
    [
        (0, 1, (1, 3), (5, "weapon", "motive-major")),
        (2, 1, (1, 3), (5, "weapon", "motive-major")),
        (0, 2, (2, 4, 5), (2, "motive-minor")),
        (2, 2, (2, 4, 5), (2, "motive-minor")),
        (2, 4, (4, 2, 5), (2, "motive-minor")),
        (0, 5, (5,), (7, "motive-minor", "weapon")),
    ],
)
def test_a_hit_goes_together_with_its_rolls_and_criticals_from_any_turn(turns, number, gone, hits):
    battle = played(hit_and_rolled(), *[END] * turns)
    undone = battle.undo(number)
    assert undone.latest.numbers == gone
    assert (*undone.sheet("A").unit.hits, *undone.sheet("A").marked) == hits
    assert (undone.redo().state, undone.redo().log()) == (battle.state, battle.log())


def test_a_critical_that_no_hit_called_for_stays():
    events = event("damage", "Dragon", points=1), event("critical", "Dragon", hit="mp")
    assert played(duel(), *events).undo(1).sheet("Dragon").marked == ("mp",)


def test_a_killing_hit_is_taken_back_although_it_had_spared_a_roll():
    hits = event("damage", "Dragon", points=8), event("damage", "Dragon", points=9)
    assert played(duel(), *hits, END).undo(2).scenario.unit("Dragon").hits == (8,)


def test_undos_are_redone_newest_first_until_something_else_is_played():
    battle = played(duel(), END, END, END).undo().undo()
    assert [battle.turn, battle.redo().turn, battle.redo().redo().turn] == [2, 3, 4]
    for spent in (battle.redo().redo(), played(battle, END)):
        with pytest.raises(InputError, match="nothing to redo"):
            spent.redo()


def test_only_an_event_that_stands_can_be_undone():
    with pytest.raises(InputError, match="nothing to undo"):
        Battle.begin(duel()).undo()
    battle = played(duel(), END, END).undo(2)
    for number in (0, 2, 3, 4):
        with pytest.raises(InputError, match=f"no event {number}"):
            battle.undo(number)


def test_undo_reaches_back_past_its_checkpoints():
    battle = played(roster(mech("A", armor=9000)), *(event("damage", "A", points=n) for n in range(1, 131)))
    for number in (130, 101, 100, 51, 50, 1):
        battle = battle.undo(number)
    assert battle.sheet("A").marked == (sum(range(131)) - 130 - 101 - 100 - 51 - 50 - 1,)


def test_a_replay_asks_no_referee(monkeypatch):
    battle = played(duel(hits=[10]), event("move", "Thunderbolt"), END, event("move", "Dragon", to=[24, 28]))
    monkeypatch.delattr("rearguard.alphastrike.movement.withdrawal.rule")
    monkeypatch.delattr("rearguard.alphastrike.movement.check.check")
    assert Battle.read(battle.written()).state == battle.state


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer Rearguard"),
        ({"journal": [{"event": {"kind": "end-turn"}}, {"redo": [1]}]}, "no event 1 to redo"),
        ({"journal": [{"redo": []}]}, "all that the last undo took"),
        (
            {"journal": [*[{"event": {"kind": "end-turn"}}] * 2, {"undo": 1}, {"undo": 2}, {"redo": [1]}]},
            "no event 1 to redo",
        ),
        ({"journal": [{"undo": 1}]}, r"journal\[1\]: There is no event 1"),
        ({"journal": [{"event": {"kind": "move", "unit": "Dragon"}}]}, "no path"),
        ({"journal": [{"event": {"kind": "face", "unit": "Dragon", "facing": "up"}}]}, "facing"),
        (
            {"journal": [{"event": {"kind": "critical", "unit": "Dragon", "hit": "crew-killed"}}]},
            "cannot take",
        ),
        ({"journal": [{"event": {"kind": "end-turn"}, "key": "k"}] * 2}, "used twice"),
        ({"start": {"rules": "alpha-strike", "units": 3}}, "start.units"),
    ],
)
def test_a_damaged_export_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        Battle.read(Battle.begin(duel()).written() | change)


def some(kind, **keys):
    return st.fixed_dictionaries(keys).map(lambda chosen: event(kind, **chosen))


NAMES, HEXES = st.sampled_from("ABC"), st.tuples(st.integers(1, 4), st.integers(1, 5))
EDITS = (
    st.just(END),
    some("move", unit=NAMES, to=HEXES, overrule=st.booleans()),
    some("place-unit", unit=NAMES, at=HEXES),
    some("face", unit=NAMES, facing=st.sampled_from(["NE", "W"])),
    some(
        "paint-hexes",
        hexes=st.lists(HEXES, min_size=1, max_size=2),
        terrain=st.sampled_from(["water", "clear"]),
    ),
    some("change-unit", unit=NAMES, changes=st.fixed_dictionaries({"name": st.sampled_from("ABCD")})),
)
ALPHA_STRIKE = st.one_of(
    *[some("damage", unit=NAMES, points=st.integers(1, 5), natural_twelve=st.booleans())] * 3,
    some("roll", unit=NAMES, dice=st.none() | st.integers(2, 12)),
    some("critical", unit=NAMES, hit=st.sampled_from([None, "weapon", "mp", "crew-stunned", "motive-major"])),
    some("heat", unit=NAMES, level=st.integers(0, 4)),
    some("end-turn", overrule=st.just(True)),
    some("move", unit=NAMES),
    some("bail-out", unit=NAMES),
    some("leave", unit=NAMES),
    some("remove-unit", unit=NAMES),
    some("add-units", units=st.just([mech("A", armor=1)])),
    *EDITS,
)
NAPOLEONIC = st.one_of(some("lose-melee", units=st.lists(NAMES, min_size=1, max_size=2)), *EDITS)
BOARD = {"columns": 4, "rows": 5}
GAMES = [
    (
        roster(
            mech("A", at="0102", armor=2, abilities="CASE"),
            tank("B", at="0302", armor=1, structure=8),
            mech("C", "Kurita", at="0204", hits=[10]),
            map=BOARD,
        ),
        ALPHA_STRIKE,
    ),
    (
        melee(
            map=BOARD,
            units=[
                {"name": name, "side": side, "at": at, "facing": "E"}
                for name, side, at in [("A", "X", "0101"), ("B", "Y", "0102"), ("C", "Y", "0303")]
            ],
        ),
        NAPOLEONIC,
    ),
]


class Battles(RuleBasedStateMachine):
    """Whatever is played and undone, the battle is what its standing events alone would make."""

    @initialize(game=st.sampled_from([0, 0, 1]))
    def begin(self, game):
        start, self.events = GAMES[game]
        self.battle = self.follower = Battle.begin(start)
        self.standing, self.undone = {}, []

    @rule(data=st.data(), die=st.integers(1, 6))
    def play(self, data, die):
        for one in data.draw(st.lists(self.events, min_size=1, max_size=3)):
            before = self.battle
            try:
                self.battle = before.play(one, lambda: die)
            except InputError:
                continue
            self.standing[before.revision + 1] = self.battle.latest
            self.undone = []
            assert self.battle.undo().state == before.state
            if one.kind == "end-turn" and self.events is ALPHA_STRIKE:
                for name, sheet in before.sheets.items():
                    expected = after_hits(sheet.unit, [*sheet.unit.hits, *sheet.marked])
                    assert self.battle.sheet(name).now[:7] == expected[:7]

    @precondition(lambda self: self.standing)
    @rule(data=st.data())
    def undo(self, data):
        number = data.draw(st.sampled_from(list(self.standing)))
        try:
            self.battle = self.battle.undo(number)
        except InputError:
            assert number != max(self.standing)
        else:
            self.undone.append({gone: self.standing.pop(gone) for gone in self.battle.latest.numbers})
            assert number in self.undone[-1]

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.battle = self.battle.redo()
        self.standing = dict(sorted((self.standing | self.undone.pop()).items()))

    @rule()
    def catch_up(self):
        self.follower = self.follower.replay(self.battle.journal()[self.follower.revision :])
        assert (self.follower.state, self.follower.log()) == (self.battle.state, self.battle.log())

    @invariant()
    def is_what_its_standing_events_make(self):
        assert [line.number for line in self.battle.log()] == list(self.standing)
        assert Battle.begin(self.battle.start).replay(self.standing.values()).state == self.battle.state
        assert bool(self.battle.redoable) == bool(self.undone)

    @invariant()
    def survives_export_and_holds_a_sound_scenario(self):
        again, scenario = Battle.read(json.loads(json.dumps(self.battle.written()))), self.battle.scenario
        assert (again.state, again.log()) == (self.battle.state, self.battle.log())
        assert again.journal() == self.battle.journal()
        assert scenario.read(scenario.written()) == scenario


TestBattles = Battles.TestCase
TestBattles.settings = settings(max_examples=40, stateful_step_count=20, deadline=None, derandomize=True)
