import pandas as pd
import pytest

import ordviz as ov
from ordviz.data.columns import guess_columns
from ordviz.data.tallies import tally


@pytest.mark.parametrize("name", ["happiness", "health", "housing", "lectures", "wine"])
def test_the_answer_of_each_dataset_comes_first(name):
    frame = ov.dataset(name)
    guesses = guess_columns(frame)
    assert (guesses.shape, guesses.answer) == ("rows", frame.attrs["answer"])
    assert guesses.group not in (None, guesses.answer)


def test_ids_free_text_and_weights_are_neither_answers_nor_groups():
    frame = pd.DataFrame(
        {
            "id": range(30),
            "remark": [f"it was {'very ' * n}fine" for n in range(30)],
            "shop": ["East", "West"] * 15,
            "stars": [1, 2, 3, 4, 5] * 6,
            "final_wt": [0.5, 1.5, 1] * 10,
            "tags": [["a"]] * 30,
        }
    )
    guesses = guess_columns(frame)
    assert (guesses.answers, guesses.groups) == (("stars", "shop"), ("shop", "stars"))
    assert (guesses.weights, guesses.counts) == (("final_wt",), ())


@pytest.mark.parametrize("header", ["n", "COUNT(*)", "f0_"])
def test_the_output_of_a_group_by(header):
    frame = pd.DataFrame({"shop": list("AAABBB"), "y": [1, 2, 3] * 2, header: [30, 4, 3, 1, 4, 5]})
    guesses = guess_columns(frame)
    assert (guesses.shape, guesses.counts) == ("tallies", (header,))
    assert (guesses.answer, guesses.group) == ("y", "shop")


@pytest.mark.parametrize(
    "text",
    [
        "shop,Poor,Fair,Good\nA,3,0,3\nB,1,0,5\n",
        "Shop ID,shop,Never,Some of the time,All the time\n1,A,30,40,30\n2,B,15,41,50\n",
        "year,1,2,3\n2020,3,0,3\n2021,1,0,5\n",
        "ID,shop,nie,selten,oft\n1,A,30,40,30\n2,B,15,41,50\n",
    ],
)
def test_a_wide_table(read_upload, text):
    frame = read_upload(text)
    guesses = guess_columns(frame)
    assert guesses.shape == "table"
    found = tally(frame.set_index(guesses.groups[0])[list(guesses.answers)])
    assert found.totals.tolist() == frame.iloc[:, -3:].to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        "name,age,q1,q2\nAl,34,1,5\nBo,51,2,4\nCy,28,2,2\n",
        "name,1. Food,2. Price\nAl,1,5\nBo,2,4\nCy,2,2\n",
        "shop,stars,count\nA,1,2\nA,1,3\nB,2,2\nB,1,1\n",
    ],
)
def test_people_are_not_taken_for_counts(read_upload, text):
    assert guess_columns(read_upload(text)).shape == "rows"
