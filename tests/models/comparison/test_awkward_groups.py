import numpy as np
import pytest
from numpy.testing import assert_allclose

import ordviz as ov

A, B = [3, 4, 3], [1, 4, 5]


def mentions(result, *phrases):
    return any(all(phrase in note for phrase in phrases) for note in result.notes)


def test_three_categories_are_saturated():
    c = ov.compare({"A": A, "B": B})
    assert c.win_probability("B", "A", "observed").estimate == pytest.approx(0.64)
    assert c.probability_intervals().loc["B", "se"].round(4).tolist() == [0.0949, 0.1549, 0.1581]
    assert_allclose(c.probabilities(), c.shares())
    fit = c.checks().loc["fit to the table"]
    assert mentions(c, "saturated") and "saturated" in fit["note"] and np.isnan(fit["p"])
    equal = c.refit(equal_variance=True).groups
    assert round(equal["mean"].diff().loc["B"] / equal["sd"].loc["B"], 4) == 0.6122


@pytest.mark.parametrize(
    ("slot", "thresholds"),
    [(0, [-np.inf, 2.5, 3.5]), (2, [1.5, 3.5, 3.5]), (3, [1.5, 2.5, np.inf])],
)
def test_an_unused_category_keeps_its_slot(slot, thresholds):
    used = {"A": [3, 4, 2], "B": [1, 3, 5]}
    c = ov.compare({group: np.insert(counts, slot, 0) for group, counts in used.items()})
    expected = ov.compare(used)
    assert_allclose(c.probabilities(), np.insert(expected.probabilities().to_numpy(), slot, 0, 1))
    assert c.thresholds["estimate"].tolist() == thresholds
    assert_allclose(c.versus("A").iloc[:, :4], expected.versus("A").iloc[:, :4])
    assert mentions(c, f"Nobody chose {slot + 1}")


@pytest.mark.parametrize(
    ("odd", "reason", "equal_variance_helps"),
    [
        ([0, 0, 6], "one end category", False),
        ([0, 6, 0], "one category", True),
        ([0, 2, 4], "two adjacent", True),
        ([2, 0, 4], "two end", True),
    ],
)
def test_a_group_with_no_finite_estimate_leaves_the_others_alone(odd, reason, equal_variance_helps):
    c = ov.compare({"A": A, "odd": odd, "B": B})
    assert c.groups.loc["odd", ["mean", "sd", "mean_se", "latent_low"]].isna().all()
    assert_allclose(c.groups.drop("odd"), ov.compare({"A": A, "B": B}).groups)
    assert c.versus("A").loc["odd", "verdict"] == "undecided"
    assert set(c.versus("odd")["verdict"]) == {"undecided"}
    assert mentions(c, "'odd'", reason)
    assert mentions(c, "equal_variance=True") == equal_variance_helps
    assert c.refit(equal_variance=True).groups["mean"].notna().all() == equal_variance_helps
    assert list(c.scenario().probabilities().index) == ["A", "B"]
    with pytest.raises(ov.FitError, match="'odd'"):
        c.scenario(["A", "odd"])


def test_observed_figures_survive_when_latent_ones_do_not():
    c = ov.compare({"A": A, "B": [0, 0, 6]})
    assert c.win_probability("B", "A", "observed").estimate == pytest.approx(0.85)
    none_placed = ov.compare({"A": [3, 4, 0], "B": [0, 1, 3]})
    assert none_placed.groups["mean"].isna().all()
    assert none_placed.versus("A").loc["B", "observed"] == pytest.approx(13 / 14)
    assert "No latent figures for 'A', 'B'" in repr(none_placed)


def test_two_categories_get_equal_variances():
    c = ov.compare({"A": [5, 5], "B": [10, 30]})
    assert_allclose(c.groups[["mean", "sd"]], [[1.5, 1], [1.5 + 0.6744897502, 1]])
    assert mentions(c, "two categories", "equal variances")


@pytest.mark.parametrize(
    "table",
    [
        {"A": [3, 5, 3, 0, 0], "B": [0, 0, 3, 4, 3]},  # no threshold in common
        {"A": [5, 4, 0, 3], "B": [0, 3, 4, 3]},  # B fits inside a category that A would close
        {"A": [4000, 4000, 1, 0], "B": [0, 1, 3000, 3000]},  # joined only by far tails
    ],
)
def test_groups_that_overlap_too_little_are_not_put_on_one_scale(table):
    c = ov.compare(table)
    assert c.groups["mean"].isna().tolist() == [False, True]
    assert mentions(c, "'B'", "overlap too little")
    assert_allclose(c.probabilities(), c.shares(), atol=1e-9)


def test_one_shared_threshold_is_enough():
    assert ov.compare({"A": [3, 4, 3, 0], "B": [0, 3, 4, 3]}).groups["sd_se"].max() < 1


def test_notes_have_kinds():
    kinds = [
        note.kind for note in ov.compare({"A": [*A, 0], "B": [*B, 0], "C": [6, 0, 0, 0]}).notes
    ]
    assert kinds == ["unused", "saturated", "unplaced", "unplaced"]


def test_one_group_far_off_the_scale_does_not_cost_the_others_their_fit():
    c = ov.compare({"A": A, "B": B, "far": [821_693, 1, 146]}, link="logit")
    assert_allclose(c.groups.iloc[:2], ov.compare({"A": A, "B": B}, link="logit").groups, rtol=1e-6)


def test_refit_names_its_options():
    with pytest.raises(ov.DataError, match="'equal_variance'"):
        ov.compare({"A": [3, 4, 3], "B": [1, 4, 5]}).refit(equal_variances=True)
