"""Two answers from each person: known answers, and the same data as clusters of two."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ordviz as ov

TRIAL = ov.dataset("arthritis")
LAST = TRIAL[TRIAL.month == 5]


def test_the_trial():
    p = ov.paired(LAST, "baseline", "score")
    assert (p.changes["estimate"] * 293).tolist() == pytest.approx([142, 104, 47])
    win = p.win_probability()
    assert (round(win.estimate, 5), round(win.se, 5)) == (0.63016, 0.01710)
    assert (p.n, p.left_out, p.counts.loc[2, 3]) == (293, {"no answer": 9}, 28)
    assert p.counts.index.name == "baseline" and "293 pairs" in repr(p)


def test_eyes(check_data):
    p = ov.paired(pd.read_csv(check_data / "eyes.csv"), "right", "left", counts="n")
    assert p.changes["estimate"].round(5).tolist() == [0.15661, 0.70831, 0.13508]
    win = p.win_probability()
    assert (round(win.estimate, 5), round(win.se, 5)) == (0.50846, 0.00245)
    with pytest.raises(ov.DataError, match="counts='n'"):
        ov.paired(pd.read_csv(check_data / "eyes.csv"), "right", "left")


@pytest.mark.parametrize("weights", [None, "age"])
@pytest.mark.parametrize("rows", [LAST, TRIAL], ids=["one pair each", "three pairs each"])
def test_a_pair_is_a_cluster_of_two(rows, weights):
    p = ov.paired(rows, "baseline", "score", weights=weights)
    long = rows.dropna().melt(["patient", "age"], ["baseline", "score"], "when", "y")
    for paired, cluster in ((True, "patient"), (False, None)):
        c = ov.compare(long.astype({"y": int}), "y", "when", cluster=cluster, weights=weights)
        ours, theirs = (
            p.win_probability(paired=paired),
            c.win_probability("score", "baseline", "observed"),
        )
        assert [ours.estimate, ours.se, ours.tie] == pytest.approx(
            [theirs.estimate, theirs.se, theirs.tie]
        )
    assert_frame_equal(p.shares(), c.shares(), check_names=False)
    again = eval(p.to_code())
    assert_frame_equal(again.changes, p.changes)
    assert (repr(again), again.win_probability().p) == (
        repr(p),
        pytest.approx(p.win_probability().p),
    )


def test_both_columns_share_one_scale():
    rows = pd.DataFrame(
        {
            "before": ["Disagree", "Neutral", "disagree", "Not sure", None],
            "after": ["Agree", "Agree", "Strongly agree", "Agree", "Agree"],
        }
    )
    p = ov.paired(rows, "before", "after")
    assert p.categories[-4:] == ("Disagree", "Neutral", "Agree", "Strongly agree")
    assert p.changes["estimate"].tolist() == [1, 0, 0]
    assert "Left out 2 pairs with a blank or 'Not sure'." in p.notes
    assert_frame_equal(eval(p.to_code()).counts, p.counts)


def test_a_declared_order_is_kept_and_a_clash_is_refused():
    sizes = pd.Categorical(["wee", "vast", "wee"], ["wee", "fair", "vast"], ordered=True)
    rows = pd.DataFrame({"a": sizes, "b": ["fair", "vast", "vast"]})
    assert ov.paired(rows, "a", "b").categories == ("wee", "fair", "vast")
    rows["b"] = pd.Categorical(rows["b"], ["vast", "fair"], ordered=True)
    with pytest.raises(ov.DataError, match="different scales"):
        ov.paired(rows, "a", "b")
    assert ov.paired(rows, "a", "b", order=["vast", "fair", "wee"]).changes["estimate"]["up"] == 0


@pytest.mark.parametrize("second", [[1, 2, 3, 3] * 5, [4] * 20])
def test_intervals_have_width_when_all_stay_or_all_rise(second):
    p = ov.paired(pd.DataFrame({"a": [1, 2, 3, 3] * 5, "b": second}), "a", "b")
    win = p.win_probability()
    assert win.upper - win.lower > 0.05 and win.se == pytest.approx(0)
    assert (p.changes["upper"] - p.changes["lower"] > 0.15).all()


@pytest.mark.parametrize(
    ("rows", "second", "message"),
    [
        (LAST, "baseline", "both first and second"),
        (LAST, "scor", "Did you mean 'score'"),
        (LAST.assign(score=np.nan), "score", "Fewer than two rows"),
        ([1, 2], "score", "takes a DataFrame"),
    ],
)
def test_bad_input_is_named(rows, second, message):
    with pytest.raises(ov.DataError, match=message):
        ov.paired(rows, "baseline", second)
