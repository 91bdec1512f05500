import pytest
from hypothesis import given
from hypothesis import strategies as st

import ordviz as ov


def column(read_upload, cells, separator=","):
    rows = "".join(f"{'AB'[at % 2]}{separator}{cell}\n" for at, cell in enumerate(cells))
    return read_upload(f"team{separator}x\n{rows}")["x"]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize(
    "cells",
    [
        ["1.1", "1.10", "1.2"],
        ["1.9", "1.10", "2"],
        ["2.2", "2.20", "2.21"],
        ["02139", "94110", "10001"],
        ["1", "01", "001"],
        ["2E1", "2E2", "20"],
        ["12345678901234567891", "12345678901234567892", "3"],
    ],
)
def test_names_made_of_digits_stay_as_written(read_upload, cells, separator):
    assert column(read_upload, cells, separator).tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        *(["1.10", "1.20", "2.00"], ["1", "1.0", "2"], ["0", "0.5", "10"], ["1e-05", "1E+03", "2"]),
        *(["1.5", "2.50", "3"], ["1.5", "1.50", "1.05"], ["2.000", "950", "0.125"]),
    ],
)
def test_numbers_stay_numbers(read_upload, cells):
    assert column(read_upload, cells).tolist() == list(map(float, cells))


@pytest.mark.parametrize(
    ("early", "late"),
    [
        (["1.1", "1.2"] * 400, "1.10"),
        (["94110", "10001"] * 400, "02139"),
        ([str(code) for code in range(90_000, 90_800)], "02139"),
        ([""] * 800, "02139"),
    ],
)
def test_the_telling_cell_may_come_last(read_upload, early, late):
    assert column(read_upload, [*early, late]).fillna("").tolist() == [*early, late]


def test_versions_in_a_large_file(read_upload):
    frame = read_upload("app,mood\n" + "1.1,Somewhat good\n1.9,Poor\n" * 200_000 + "1.10,Poor\n")
    assert frame["app"].unique().tolist() == ["1.1", "1.9", "1.10"]


def test_na_among_postcodes_is_a_blank(read_upload):
    assert column(read_upload, ["02139", "NA", "94110"]).isna().tolist() == [False, True, False]


@given(st.lists(st.from_regex(r"[0-9]{1,5}", fullmatch=True), min_size=3, max_size=8))
def test_whole_numbers_can_be_written_back(read_upload, cells):
    assert column(read_upload, cells).astype(str).tolist() == cells


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 21)), min_size=3, max_size=8))
def test_no_two_versions_become_one(read_upload, versions):
    assert column(read_upload, [f"{a}.{b}" for a, b in versions]).nunique() == len(set(versions))


def test_padded_answers_are_still_a_scale(read_upload):
    frame = read_upload("team,score\nA,08\nA,10\nB,09\nB,08\nA,09\nB,10\n")
    assert ov.compare(frame, "score", "team").categories == (8, 9, 10)


@pytest.mark.parametrize("error", ["#VALUE!", "#DIV/0!", "#N/A", "#WERT!", "#¡REF!", "Err:502"])
def test_a_failed_formula_is_a_blank_in_any_column(read_upload, error):
    text = f"team,score,mood\n{error},{error},#NAME?\nA,1,Poor\nB,{error},Good\nA,2,Good\n"
    frame = read_upload(text)
    assert frame.fillna(0).to_dict("list") == {
        "team": ["A", "B", "A"],
        "score": [1, 0, 2],
        "mood": ["Poor", "Good", "Good"],
    }
    (note,) = frame.attrs["notes"]
    assert note.kind == "error cells" and "4 cell(s)" in note


def test_other_words_after_a_hash_are_kept(read_upload):
    assert column(read_upload, ["#1", "#WOW!", "#2"]).tolist() == ["#1", "#WOW!", "#2"]


def test_a_question_that_nobody_answered_is_a_column_of_blank_numbers(read_upload):
    assert column(read_upload, ["", "", ""]).dtype == float


@pytest.mark.parametrize(
    ("separator", "pay", "remark", "thousands"),
    [
        (",", ["2.000", "950", "1.200"], "x", ","),
        (",", ["2.000", "50", "1.200"], "0.5", ","),
        ("\t", ["2.000", "950", "1.200"], "x", ","),
        (";", ["2.000", "3.125", "1.200"], "x", ","),
        (";", ["2,000", "950", "1,200"], "x", "."),
    ],
)
def test_an_unclear_mark_is_asked_about_only_where_it_is_used(
    read_upload, separator, pay, remark, thousands
):
    rows = [["AB"[at % 2], str(at % 5 + 1), pay[at % 3], remark] for at in range(30)]
    text = "\n".join(map(separator.join, [["team", "score", "pay", "remark"], *rows]))
    survey = read_upload(text)
    assert survey["pay"].tolist() == pay * 10
    assert [note.kind for note in survey.attrs["notes"]] == ["unclear figures"]
    assert ov.compare(survey, "score", "team").counts.to_numpy().sum() == 30
    survey = survey[1:].rename(columns={"pay": "x"}).merge(survey[["team"]].drop_duplicates())
    for use in (
        lambda: ov.fit("score ~ x", survey),
        lambda: ov.compare(survey, "x", "team"),
        lambda: ov.compare(survey, "score", "team", weights="x"),
        lambda: ov.compare(survey, "score", "team", counts="x"),
        lambda: ov.compare(survey[["team", "score", "x"]][:2]),
    ):
        with pytest.raises(ov.DataError, match=f"decimal='{thousands}' if not"):
            use()
    assert read_upload(text, decimal=thousands)["pay"].tolist()[::3] == [2000] * 10
