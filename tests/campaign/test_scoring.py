"""Who wins a battle, and the running score of a campaign."""

import pytest
from campaign.forces import mech, roster
from campaign.test_campaign import ENEMY, after

from rearguard.campaign import ending
from rearguard.views.alphastrike.ending import victory_text


def test_points_are_adjusted_for_skill():
    units = mech("Ace", pv=52, skill=2, hits=[13]), mech("Green", pv=15, skill=5, hits=[10]), ENEMY
    kurita = ending(roster(*units)).victory.scores[1]
    assert (kurita.kill_points, kurita.defeated_pv) == (72, 85)


@pytest.mark.parametrize(
    ("turn", "held_by", "hits", "winner", "words"),
    [
        (5, None, [13], None, "undecided. Kill scoring: Kurita."),
        (6, None, [13], "Kurita", "At the turn limit, Kurita wins on kill points."),
        (7, None, [13], "Kurita", "At the turn limit, Kurita wins on kill points."),
        (7, None, [], None, "At the turn limit, it is a draw."),
        (2, "Davion", [13], "Davion", "Davion wins by holding the field."),
        (7, "Davion", [13], "Davion", "Davion wins by holding the field."),
    ],
)
def test_the_field_and_then_the_turn_limit_decide_a_battle(turn, held_by, hits, winner, words):
    victory = ending(
        roster(mech("A"), mech("B", hits=hits), ENEMY, turn=turn, options={"turns": 6}), held_by
    ).victory
    assert victory.winner == winner
    assert victory_text(victory).endswith(words)


def test_the_last_side_standing_wins_whoever_is_said_to_hold_the_field():
    assert ending(roster(mech("A", hits=[10]), ENEMY), "Davion").victory.winner == "Kurita"


def test_the_running_score_adds_up_the_battles_that_had_two_sides():
    campaign = after(mech("A", hits=[13]), ENEMY)
    campaign = after(mech("B"), mech("C", "Kurita", hits=[10]), ENEMY, campaign=campaign, held_by="Davion")
    campaign = after(mech("B"), campaign=after(mech("B"), ENEMY, campaign=campaign))
    assert campaign.score == {"Davion": (1, 1, 1, 30, 0), "Kurita": (1, 1, 1, 30, 30)}
