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
    labels = GERMAN | {9: "weiß nicht"}
    with pytest.raises(ov.DataError, match=r"order=\['nie', 'selten', 'oft', 'weiß nicht'\]"):
        code_answers(spss([3, 1, 9], labels))
    assert code_answers(spss([3, 1], labels)).categories == ("nie", "selten", "oft")


def test_an_undeclared_non_answer_is_left_out(spss):
    assert code_answers(spss([3, 1, 8], GERMAN | {8: "Refused"})).left_out == {"Refused": 1}


def test_a_scale_labelled_at_its_ends(spss):
    assert code_answers(spss([1, 2, 4], {1: "low", 5: "top"})).categories == ("low", 2, 3, 4, "top")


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
