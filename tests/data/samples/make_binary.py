"""Write the binary samples in this folder: python tests/data/files/make_binary.py

Like the text samples, they hold one made-up poll of nine people.
"""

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
    labelled(pyreadstat.write_sav, "spss.sav", 9, missing_ranges={"canteen": [9]})
    labelled(pyreadstat.write_dta, "stata.dta", "a", missing_user_values={"canteen": ["a"]})
