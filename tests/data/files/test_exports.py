"""Whole exports of survey tools: our own small ones, then other people's untouched files."""

import pytest

import ordviz as ov
from ordviz.data.answers.coding import summarize_answers
from ordviz.data.columns import guess_columns
from ordviz.data.tallies import tally

TEAM, CANTEEN = "Which team are you in?", "How satisfied are you with the canteen?"
SCALE = ("Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied")
POLL = [[0, 0, 1, 2, 1], [0, 2, 1, 1, 0]]


@pytest.mark.parametrize(
    ("name", "answer", "group"),
    [
        ("google_forms.csv", CANTEEN, TEAM),
        ("microsoft_forms.xlsx", CANTEEN, TEAM),
        ("surveymonkey.csv", "Canteen", TEAM),
        ("qualtrics.csv", "Q2", "Q1"),
    ],
)
def test_each_tool_gives_the_same_poll(samples, name, answer, group):
    frame = ov.read(samples / name)
    found = tally(frame, answer, group)
    assert len(frame) == 9
    assert (found.groups, found.categories) == (("Sales", "Support"), SCALE)
    assert found.totals.tolist() == POLL
    assert found.left_out == {"Not sure": 1}
    guesses = guess_columns(frame)
    assert (guesses.shape, guesses.answer, guesses.group) == ("rows", answer, group)


def test_the_full_wording_is_kept(samples):
    assert ov.read(samples / "qualtrics.csv").attrs["questions"]["Q2"] == CANTEEN
    assert ov.read(samples / "spss.sav").attrs["questions"]["canteen"] == CANTEEN
    monkey = ov.read(samples / "surveymonkey.csv").attrs
    assert monkey["questions"]["Parking"] == "How satisfied are you with these? - Parking"
    assert monkey["notes"] == ["Joined 2 header rows into the column names."]


def test_limesurvey_with_decimal_commas(samples):
    order = ["unzufrieden", "teils/teils", "zufrieden", "sehr zufrieden"]
    frame = ov.read(samples / "limesurvey.csv")
    found = tally(
        frame, "Wie zufrieden sind Sie? [Kantine]", "Abteilung", order=order, weights="Gewicht"
    )
    assert frame.attrs["notes"] == []
    assert found.groups == ("Büro", "Vertrieb")
    assert found.totals.tolist() == [[1, 1.25, 1, 0], [0, 2, 1.75, 1.5]]


@pytest.mark.parametrize("name", ["spss.sav", "stata.dta"])
def test_labelled_files_keep_unused_labels_and_report_missing_codes(samples, name):
    frame = ov.read(samples / name)
    found = tally(frame, "canteen", "team")
    assert found.categories == SCALE
    assert found.totals.tolist() == POLL
    assert frame.attrs["declared_missing"] == {"canteen": {"Ate elsewhere": 1}}
    assert "'Ate elsewhere' (1)" in found.notes[0]


def test_a_saved_table_of_counts(samples):
    found = tally(ov.read(samples / "counts.csv"))
    assert (found.totals.tolist(), found.left_out) == (POLL, {"Not sure": 1})


def test_star_wars(check_data):
    frame = ov.read(check_data / "exports" / "surveymonkey_starwars.csv")
    found = tally(frame, "Jar Jar Binks", "Gender")
    assert len(frame) == 1186
    assert found.groups == ("Female", "Male")
    assert found.categories[0] == "Very unfavorably"
    assert found.totals.tolist() == [[70, 43, 83, 67, 62], [133, 55, 78, 59, 47]]
    assert found.left_out["Unfamiliar (N/A)"] == 108
    assert found.people.sum() + sum(found.left_out.values()) == 1186


def test_ipsos(check_data):
    frame = ov.read(check_data / "exports" / "ipsos_codes.csv")
    with pytest.raises(ov.DataError, match=r"exclude=\[-1\]"):
        tally(frame, "Q2_1", "voter_category", weights="weight")
    found = tally(frame, "Q2_1", "voter_category", weights="weight", exclude=[-1])
    assert (found.categories, found.left_out) == ((1, 2, 3, 4), {-1: 35})
    assert found.totals.sum() == pytest.approx(frame.loc[frame["Q2_1"] > 0, "weight"].sum())
    assert guess_columns(frame).weights == ("weight",)


def test_german_answers_under_two_header_rows(check_data):
    frame = ov.read(check_data / "exports" / "limesurvey_german.csv")
    counts = summarize_answers(frame["Communication"]).counts
    assert counts == {"sehr häufig": 20, "eher häufig": 16, "eher selten": 1, "selten": 2}
    found = tally(frame, "Communication", "Informatik")
    assert found.categories == ("selten", "eher selten", "eher häufig", "sehr häufig")
