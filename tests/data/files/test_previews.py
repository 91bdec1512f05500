import pandas as pd
import pyreadstat
import pytest

import ordviz as ov

HEADER = (
    "Status,Q1,Q2\nResponse Type,Which team are you in?,How old are you?\n"
    '"{""ImportId"":""status""}","{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'
)


@pytest.mark.parametrize(
    ("real", "trial"),
    [("IP Address", "Survey Preview"), ("Imported", "Survey Test"), (0, 1), (16, 17)],
)
def test_previews_leave_no_trace(read_upload, real, trial):
    frame = read_upload(f"{HEADER}{trial},Test,asdf\n{real},A,30\n{trial},A,1\n{real},B,41\n")
    assert frame[["Q1", "Q2"]].to_dict("index") == {
        0: {"Q1": "A", "Q2": 30},
        1: {"Q1": "B", "Q2": 41},
    }
    assert frame.attrs["rows"] == 2
    assert frame.attrs["notes"][-1].kind == "previews" and "2 row(s)" in frame.attrs["notes"][-1]


def test_the_channel_marks_a_preview_when_the_header_rows_are_gone(read_upload):
    frame = read_upload("status,distribution_channel,Q1\n1,preview,3\n0,email,4\n0,qr,5\n")
    assert frame["Q1"].tolist() == [4, 5]


def test_anybody_elses_status_is_left_alone(read_upload):
    assert len(read_upload("Status,Q1\n1,3\n2,4\npreview,5\n")) == 3


def test_previews_in_an_spss_export(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"Status": [1, 0, 0], "Q1": [5, 1, 2]}),
        tmp_path / "poll.sav",
        column_labels=["Response Type", "How was it?"],
        variable_value_labels={"Status": {0: "IP Address", 1: "Survey Preview"}},
    )
    frame = ov.read(tmp_path / "poll.sav")
    assert frame["Q1"].tolist() == [1, 2]
    assert frame.attrs["questions"]["Q1"] == "How was it?"
    assert [note.kind for note in frame.attrs["notes"]] == ["previews"]


def test_nothing_but_previews(read_upload):
    with pytest.raises(ov.DataError, match="every row is a Qualtrics preview"):
        read_upload(f"{HEADER}Survey Preview,A,30\n")
