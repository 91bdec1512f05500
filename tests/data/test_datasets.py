import pytest

import ordviz as ov


@pytest.mark.parametrize(
    ("name", "people", "answer", "lowest", "source"),
    [
        ("happiness", 46_152, "happy", "not too happy", "General Social Survey"),
        ("health", 8_992, "health", "poor", "General Social Survey"),
        ("housing", 1_681, "satisfaction", "Low", "Madsen"),
        ("immigration", 69_148, "policy", "prohibit", "World Values Survey"),
        ("lectures", 73_421, "rating", 1, "ETH Zurich"),
        ("wine", 72, "rating", 1, "Randall"),
    ],
)
def test_one_row_a_person_with_ordered_answers_and_a_credit(name, people, answer, lowest, source):
    frame = ov.dataset(name)
    assert frame[answer].count() == len(frame) == people
    assert frame[answer].min() == lowest
    assert "n" not in frame
    assert source in frame.attrs["credit"]


def test_the_trial_keeps_its_blank_visits():
    trial = ov.dataset("arthritis")
    assert (len(trial), trial["patient"].nunique(), trial["score"].isna().sum()) == (906, 302, 18)
    assert trial["score"].cat.categories.tolist() == [1, 2, 3, 4, 5]


def test_lectures_have_their_students_and_an_edit_stays_in_its_copy():
    edited = ov.dataset("lectures")
    edited.loc[:, "student"] = 0
    edited.attrs["cluster"].clear()
    ratings = ov.dataset("lectures")
    assert ratings[["student", "lecturer", "service"]].nunique().tolist() == [2972, 1128, 2]
    assert ratings.attrs["cluster"] == ["lecturer", "student"]


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(ov.DataError, match="'wine'"):
        ov.dataset("beer")
