"""The end of an Alpha Strike battle, as JSON and as text."""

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
    return victory.model_dump(mode="json") | {"text": victory_text(victory)}


def victory_text(victory: Victory) -> str:
    text = f"{victory.held_by or NOBODY.capitalize()} holds the field."
    if len(victory.scores) > 1:
        text += f" Standard victory: {victory.standard or 'undecided'}."
        text += f" Kill scoring: {victory.kills or 'a draw'}."
    return text


SCORE_HEADER = ("Side", "Standing", "Enemies defeated", "Their PV", "Kill points")


def score_rows(victory: Victory) -> list[tuple[str, ...]]:
    """None for a battle with one side, which scores nothing."""
    return [
        (score.side, *map(str, (score.standing, score.defeated, score.defeated_pv, score.kill_points)))
        for score in victory.scores
        if len(victory.scores) > 1
    ]
