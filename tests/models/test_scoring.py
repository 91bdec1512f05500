import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ordviz as ov
from ordviz.models.estimates import label_index
from ordviz.models.scoring import answer_scores

COUNTS = np.array([[8, 2, 3, 9], [2, 9, 8, 3]])


def compare(categories):
    return ov.Comparison.from_counts(pd.DataFrame(COUNTS, ["A", "B"], label_index(categories)))


@pytest.mark.parametrize(
    ("categories", "scores"),
    [
        ([0, 1, 2, 3], [0, 1, 2, 3]),
        ([-1.5, -0.5, 0.5, 1.5], [-1.5, -0.5, 0.5, 1.5]),
        ([0, 10, 50, 100], [0, 10, 50, 100]),
        (["Not at all", 1, 2, "Very"], [0, 1, 2, 3]),
        ([0, 1, 2, "3 or more"], [0, 1, 2, 3]),
        (["0 = never", "1 = rarely", "2 = often", "3 = always"], [0, 1, 2, 3]),
        (["-1 bad", "0 fair", "1 good", "2 best"], [-1, 0, 1, 2]),
        (["0-9", "10-19", "20-29", "30+"], [1, 2, 3, 4]),
        ([(1, 2), (3, 4), (5, 6), (7, 8)], [1, 2, 3, 4]),
        ([1, "2 + 3", 4, 5], [1, 2, 3, 4]),
        ([4, 3, 2, 1], [1, 2, 3, 4]),
        (["none", "a few", 10, "many"], [1, 2, 3, 4]),
        (list("abcd"), [1, 2, 3, 4]),
    ],
)
def test_every_figure_uses_the_same_scores(categories, scores):
    c = compare(categories)
    means = COUNTS @ scores / COUNTS.sum(axis=1)
    assert_allclose(c.groups["mean_score"], means)
    assert c.groups["median_score"].tolist() == [scores[2], scores[1]]
    assert_allclose(
        c.thresholds["estimate"].iloc[[0, -1]], [np.mean(scores[:2]), np.mean(scores[2:])]
    )
    assert_allclose(c.scenario().mean_scores(), c.probabilities() @ scores)
    found = c.rescoring("A", "B")
    assert found.estimate == pytest.approx(means[0] - means[1])
    assert_allclose(found.scores.iloc[[0, -1]], [scores[0], scores[-1]])
    assert found.flipped == pytest.approx((COUNTS[0] - COUNTS[1]) @ found.scores / 22)
    assert found.flipped * found.estimate < 0


def test_zero_to_ten(faults):
    rows = pd.read_csv(faults / "zero_to_ten.csv")
    groups = ov.compare(rows, rows.columns[1], "Team").groups
    assert groups["mean_score"].round(2).to_dict() == {"A team": 7.01, "B team": 6.68}


def test_numbers_that_are_not_their_own_scores_are_pointed_out():
    assert [note.kind for note in compare([4, 3, 2, 1]).notes] == ["scores"]
    assert not compare([0, 1, 2, 3]).notes
    assert answer_scores([False, True]).tolist() == [0, 1]
