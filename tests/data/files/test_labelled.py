import pandas as pd
import pyreadstat
import pytest

import ordviz as ov
from ordviz.data.answers.coding import code_answers

GERMAN = {1: "nie", 2: "selten", 3: "oft"}


@pytest.fixture
def spss(tmp_path):
    def round_trip(codes, labels, missing=None):
        pyreadstat.write_sav(
            pd.DataFrame({"q": codes}),
            tmp_path / "poll.sav",
            variable_value_labels={"q": labels},
            missing_ranges={"q": missing} if missing else None,
        )
        return ov.read(tmp_path / "poll.sav")["q"]

    return round_trip


def test_labels_run_in_code_order(spss):
    coded = code_answers(spss([3, 1, 3], {3: "oft", 1: "nie", 2: "selten"}))
    assert (coded.categories, coded.codes.tolist()) == (("nie", "selten", "oft"), [2, 0, 2])


def test_a_declared_range_is_left_out_and_reported(spss):
    answers = spss([1, 2, 97, 98, 98, None], GERMAN | {98: "weiß nicht"}, [{"lo": 90, "hi": 99}])
    coded = code_answers(answers)
    assert coded.left_out == {"no answer": 4}
    assert "97 (1), 'weiß nicht' (2)" in coded.notes[0]
    assert "weiß nicht" not in code_answers(answers.iloc[:3]).notes[0]


def test_an_undeclared_code_that_stands_apart_is_never_ranked(spss):
    labels = GERMAN | {9: "esse auswärts"}
    with pytest.raises(ov.DataError, match=r"order=\['nie', 'selten', 'oft', 'esse auswärts'\]"):
        code_answers(spss([3, 1, 9], labels))
    assert code_answers(spss([3, 1], labels)).categories == ("nie", "selten", "oft")


def test_an_undeclared_non_answer_is_left_out(spss):
    assert code_answers(spss([3, 1, 8], GERMAN | {8: "Refused"})).left_out == {"Refused": 1}


def test_a_scale_labelled_at_its_ends(spss):
    assert code_answers(spss([1, 2, 4], {1: "low", 5: "top"})).categories == ("low", 2, 3, 4, "top")


@pytest.mark.parametrize("labels", ["Better|Worse|Same", "Too little|Too much|About right"])
def test_a_middle_that_is_coded_last_is_never_the_top(spss, labels):
    with pytest.raises(ov.DataError, match="disagree"):
        code_answers(spss([1, 2, 3], dict(enumerate(labels.split("|"), 1))))


def test_repeated_labels_stay_apart(spss):
    answers = spss([1, 2, 3], {1: "low", 2: "mid", 3: "mid"})
    assert answers.tolist() == ["low", "mid (2)", "mid (3)"]


def test_a_quantity_stays_a_number(spss):
    ages = spss([*range(20, 41), 89, 99], {89: "89 or older", 99: "No answer"})
    assert (ages.max(), ages.count()) == (89, 22)


def test_text_codes_have_no_order(spss):
    answers = spss(["l", "h", ""], {"l": "low", "h": "high"})
    assert answers.tolist()[:2] == ["low", "high"]
    assert not answers.cat.ordered


@pytest.mark.parametrize(
    ("name", "categories", "win"),
    [
        ("dot_labels", ("Cold", 2, 3, 4, "Hot"), 0.7045),
        ("text_codes", ("Tiny", "Small", "Big", "Huge"), 0.79),
        (
            "neutral_coded_last",
            ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"),
            0.7727,
        ),
    ],
)
def test_awkward_labels(faults, name, categories, win):
    c = ov.compare(ov.read(faults / f"{name}.sav"), "answer", "team")
    assert (c.categories, c.left_out) == (categories, {})
    assert c.win_probability("B", "A", scale="observed").estimate == pytest.approx(win, abs=5e-5)


@pytest.mark.parametrize("mark", [".", "-", "..", "…"])
def test_a_mark_is_a_step_between_the_ends_and_no_answer_past_them(spss, mark):
    coded = code_answers(spss([1, 2, 3, 4, 9], {1: "cold", 2: mark, 3: mark, 4: "hot", 9: mark}))
    assert (coded.categories, coded.left_out) == (("cold", 2, 3, "hot"), {mark: 1})


def test_dots_on_a_long_scale(spss):
    labels = dict.fromkeys(range(21), ".") | {0: "cold", 20: "hot"}
    assert code_answers(spss([*range(21)] * 2, labels)).categories == tuple(range(21))


def test_numerals_stored_as_text_run_in_the_order_of_numbers(spss):
    answers = spss(["10", "9", "02", "99"], {"02": "tiny", "9": "big", "10": "huge"}, ["99"])
    assert code_answers(answers).categories == ("tiny", "big", "huge")


@pytest.mark.parametrize("label", ["Not sure/don't recall", "No sabe", "Not applicable - no car"])
def test_a_non_answer_with_the_next_code_is_left_out(spss, label):
    assert code_answers(spss([1, 2, 3, 4], GERMAN | {4: label})).left_out == {label: 1}


def test_a_labelled_code_is_not_fitted_as_an_age(faults):
    survey = ov.read(faults / "labelled_zero.sav")
    assert survey.attrs["declared_missing"] == {"age": {"No best age": 3}}
    slope = ov.fit("answer ~ age", survey).coefficients.loc["age", "estimate"]
    assert slope == pytest.approx(0.1952, abs=5e-5)


@pytest.mark.parametrize(
    ("amounts", "code", "label", "is_amount"),
    [
        (range(18, 96), 99, "Too old to count", False),
        (range(20), -1, "Has no garden", False),
        (range(1000, 30000, 1000), 999999, "Paid in kind", False),
        (range(10, 30), 0, "None", True),
        (range(10, 30), 1000, "1,000 or more", True),
        (range(5, 100, 5), 100, "Very warm", True),
    ],
)
def test_labelled_values_of_a_quantity(spss, amounts, code, label, is_amount):
    values = spss([*amounts, code], {code: label})
    assert (code in values.tolist()) == is_amount
    assert values.attrs["value_labels"] == ({"q": {code: label}} if is_amount else {})


def test_old_stata_in_utf8(faults):
    survey = ov.read(faults / "utf8_old.dta")
    assert (list(survey["team"].cat.categories), survey.attrs["notes"]) == (["Ístby", "Vestby"], [])


@pytest.mark.parametrize("version", [114, 117, 118])
def test_a_guess_at_a_stata_encoding_is_named(tmp_path, version):
    towns = ["München", "Köln", "Düsseldorf", "Gießen"]
    frame = pd.DataFrame({"text": towns, "labelled": pd.Categorical(towns)})
    frame.to_stata(tmp_path / "towns.dta", version=version, write_index=False)
    survey = ov.read(tmp_path / "towns.dta")
    assert survey["text"].tolist() == survey["labelled"].tolist() == towns
    assert [note.kind for note in survey.attrs["notes"]] == ["encoding"] * (version < 118)
