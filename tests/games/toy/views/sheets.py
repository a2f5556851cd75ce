def sheet_json(sheet):
    return {"frights": sheet.frights}
