import json
from pathlib import Path

from campaign.forces import event, mech, melee, played, roster, tank

from rearguard.battle.events import all_kinds
from rearguard.campaign import Battle, ending, events
from rearguard.views.alphastrike.ending import ending_json
from rearguard.views.battle import battle_json


def test_a_battle_shows_each_card_now_and_after_the_end_phase():
    events = event("damage", "A", points=2), event("heat", "A", level=1)
    data = json.loads(json.dumps(battle_json(played(roster(tank("A", move='12"h')), *events), last=1)))
    (sheet,) = data["sheets"]
    assert [(sheet[when]["armor"], sheet[when]["heat"]) for when in ("now", "coming")] == [(7, 0), (5, 1)]
    assert sheet["due"] == [{"kind": "motive", "why": "damage to a vehicle", "modifier": 1}]
    assert [(line["number"], line["event"]["kind"]) for line in data["log"]] == [(2, "heat")]
    assert battle_json(Battle.begin(melee()))["sheets"][0] == {
        "unit": "IR 3",
        "side": "Austria",
        "gone": None,
    }


def test_an_ending_gives_fates_with_their_reasons_and_both_scores():
    data = ending_json(ending(roster(mech("A", hits=[13]), mech("B", "Kurita"))))
    assert [unit["fate"] for unit in data["units"]] == ["destroyed", "ready"]
    assert "no structure left" in data["units"][0]["reasons"][0]["text"]
    assert (data["salvage"], data["scores"][1]["kill_points"]) == (["A"], 30)
    assert data["text"] == "Kurita holds the field. Standard victory: Kurita. Kill scoring: Kurita."


def test_every_kind_of_event_has_its_class_and_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "campaign.md").read_text("utf-8")
    for kind, event_class in all_kinds().items():
        assert getattr(events, event_class.__name__) is event_class
        assert f"`{kind}`" in manual
