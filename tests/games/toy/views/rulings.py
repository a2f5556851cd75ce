from rearguard.views.data import reasons_json
from rearguard.views.lines import Line


def ruling_json(ruling):
    return {"unit": ruling.unit, "status": ruling.status, "reasons": reasons_json(ruling.reasons)}


def report_lines(scenario, rulings, pace):
    return [Line(f"{ruling.unit} {ruling.status}.") for ruling in rulings]
