"""What a comparison remembers of where its answers came from."""

import io
import pickle

import pandas as pd
import pytest

import ordviz as ov
from ordviz.data.provenance import Provenance
from ordviz.models.comparison.polling import as_typed, compare_typed

ROWS = pd.DataFrame({"y": [1, 2, 3, 2, 3, 3], "g": [*"AAABBB"]})
SPREAD = [0.5, 1.5, 1, 0.8, 1.2, 1]


def provenance(data, **columns):
    return ov.compare(data, "y", "g", **columns).tally.provenance


@pytest.fixture
def survey(tmp_path):
    folder = tmp_path / "private-folder"
    folder.mkdir()
    ROWS.assign(weight=SPREAD).to_excel(folder / "poll.xlsx", sheet_name="Spring", index=False)
    return ov.read(folder / "poll.xlsx")


def test_the_file_sheet_and_weights_outlast_a_refit_and_name_no_folder(survey):
    comparison = ov.compare(survey, "y", "g", weights=" Weight").refit(link="logit")
    assert comparison.tally.provenance == Provenance("poll.xlsx", "Spring", weights="weight")
    assert b"private-folder" not in pickle.dumps(comparison)


def test_typed_counts_are_from_no_file(survey):
    comparison = ov.compare(survey, "y", "g")
    assert compare_typed(as_typed(comparison), comparison).tally.provenance == Provenance()


def test_part_of_a_file_is_not_passed_off_as_the_whole(survey):
    assert provenance(survey).rows is None
    assert provenance(survey.iloc[1:]).rows == (5, 6)
    assert provenance(survey.iloc[1:].assign(n=3), counts="n").rows is None


@pytest.mark.parametrize("name", ["C:\\Users\\me\\poll.csv", "/home/me/poll.csv", "poll.csv"])
def test_an_upload_keeps_only_its_last_name(name):
    upload = io.BytesIO(b"team,1,2,3\nA,3,4,3\nB,1,4,5\n")
    upload.name = name
    table = ov.read(upload).set_index("team")
    assert ov.compare(table).tally.provenance == Provenance("poll.csv")


def test_attrs_of_other_origin_are_ignored():
    frame = ROWS.copy()
    frame.attrs = {"file": 3, "sheet": "S", "rows": "many", "questions": None}
    assert provenance(frame) == Provenance()


@pytest.mark.parametrize(
    ("columns", "roles", "unused"),
    [
        ({"wtssall": SPREAD, "Gewicht": SPREAD, "height": SPREAD}, {}, ("wtssall", "Gewicht")),
        ({"poids": SPREAD, "Ponderación": SPREAD}, {}, ("poids", "Ponderación")),
        ({"wt1": SPREAD, "wt2": SPREAD}, {"weights": "wt2"}, ("wt1",)),
        ({"weight": [3, 1, 2, 2, 5, 1]}, {"counts": "weight"}, ()),
        ({"weight": ["light", "heavy"] * 3, "weight_change": [-1, 2] * 3}, {}, ()),
        ({"How happy are you with your weight?": [1, 2] * 3}, {}, ()),
    ],
)
def test_likely_weights_that_went_unused(columns, roles, unused):
    assert provenance(ROWS.assign(**columns), **roles).unused_weights == unused
