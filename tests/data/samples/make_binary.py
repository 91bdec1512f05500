"""Write the binary samples in this folder: python tests/data/samples/make_binary.py

Like the text samples, most hold one made-up poll of nine people. It needs LibreOffice.
"""

import subprocess
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat

FOLDER = Path(__file__).parent
TEAMS = {1: "Sales", 2: "Support"}
SCALE = {
    1: "Very dissatisfied",
    2: "Dissatisfied",
    3: "Neutral",
    4: "Satisfied",
    5: "Very satisfied",
}
TEAM_CODES = [1, 2, 1, 2, 1, 2, 1, 2, 1]
ANSWER_CODES = [5, 2, 4, 3, 4, 4, 3, 2]
QUESTIONS = ["Which team are you in?", "How satisfied are you with the canteen?"]


def microsoft_forms() -> None:
    book = openpyxl.Workbook()
    book.active.title = "Sheet1"
    book.active.append(["ID", "Start time", "Completion time", "Email", "Name", *QUESTIONS])
    answers = [SCALE[code] for code in ANSWER_CODES] + ["Not sure"]
    for number, (team, answer) in enumerate(zip(TEAM_CODES, answers, strict=True), start=1):
        start = datetime(2024, 3, 4, 9, number)
        end = start + timedelta(seconds=40)
        book.active.append([number, start, end, "anonymous", None, TEAMS[team], answer])
    book.save(FOLDER / "microsoft_forms.xlsx")


def worked() -> None:
    """A sheet with merged cells, hidden rows and failed formulas, as LibreOffice saves it."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Poll"
    for row in (["Staff poll"], [], ["team", "postcode", "score", "mood", "sent"]):
        sheet.append(row)
    scores = ['="a"+1', 2, "=1+2", "=1/0", 5, 4]
    moods = ["Poor", "Good", "=NA()", "Good", "Fair", "Poor"]
    for at, cells in enumerate(zip("AAABBB", ["02139", "94110"] * 3, scores, moods, strict=True)):
        sheet.append([*cells, datetime(2024, 3, 4, at)])
    sheet.merge_cells("A4:A6")
    for row in (5, 8):
        sheet.row_dimensions[row].hidden = True
    book.create_sheet("Empty")
    lists = book.create_sheet("Lists")
    lists.append(["Poor", 1])
    lists.append(["Fair", 2])
    lists.sheet_state = "hidden"
    with tempfile.TemporaryDirectory() as scratch:
        book.save(draft := Path(scratch) / "worked.xlsx")
        for ending in ("xlsx", "xls", "ods"):
            command = ["soffice", "--headless", "--convert-to", ending, "--outdir", FOLDER, draft]
            subprocess.run(command, check=True)


def labelled(write, name: str, missing_code, **declaration) -> None:
    write(
        pd.DataFrame({"team": TEAM_CODES, "canteen": [*ANSWER_CODES, missing_code]}),
        FOLDER / name,
        column_labels=QUESTIONS,
        variable_value_labels={"team": TEAMS, "canteen": SCALE | {missing_code: "Ate elsewhere"}},
        **declaration,
    )


if __name__ == "__main__":
    microsoft_forms()
    worked()
    labelled(pyreadstat.write_sav, "spss.sav", 9, missing_ranges={"canteen": [9]})
    labelled(pyreadstat.write_dta, "stata.dta", "a", missing_user_values={"canteen": ["a"]})
