"""Shows the end of an Alpha Strike battle as JSON and as text."""

from rearguard.alphastrike.play.fates import NOBODY, Ending, Victory, side_of
from rearguard.views.data import Json, reasons_json


def ending_json(ending: Ending) -> Json:
    units = [
        {
            "name": result.unit.name,
            "side": side_of(result.unit),
            "fate": result.fate,
            "crippled": result.crippled,
            "bailed_out": result.bailed_out,
            "reasons": reasons_json([result.reason]),
        }
        for result in ending.results
    ]
    return victory_json(ending.victory) | {
        "units": units,
        "salvage": list(ending.salvage),
        "notes": list(ending.notes),
    }


def victory_json(victory: Victory) -> Json:
    return victory.model_dump(mode="json") | {"winner": victory.winner, "text": victory_text(victory)}


def victory_text(victory: Victory) -> str:
    text = f"{victory.held_by or NOBODY.capitalize()} holds the field."
    if len(victory.scores) > 1:
        text += f" Standard victory: {victory.standard or 'undecided'}."
        text += f" Kill scoring: {victory.kills or 'a draw'}."
    if victory.decided_by == "field":
        text += f" {victory.winner} wins by holding the field."
    elif victory.decided_by == "turn-limit":
        result = f"{victory.winner} wins on kill points" if victory.winner else "it is a draw"
        text += f" At the turn limit, {result}."
    return text


SCORE_HEADER = ("Side", "Standing", "Enemies defeated", "Their PV", "Kill points")


def score_rows(victory: Victory) -> list[tuple[str, ...]]:
    """Gives a row for each side. A battle with one side scores nothing, and has no rows."""
    return [
        (score.side, *map(str, (score.standing, score.defeated, score.defeated_pv, score.kill_points)))
        for score in victory.scores
        if len(victory.scores) > 1
    ]
