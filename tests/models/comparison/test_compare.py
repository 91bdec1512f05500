"""Estimates from `compare` against R, and what must hold for any table."""

import subprocess
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import stats

import ordviz as ov
from ordviz.models.estimates import label_index
from tests.reference.answers import (
    LINKS,
    SHAPES,
    by_group,
    from_r,
    numerical_slopes,
    plain_loglik,
    plain_probabilities,
    read_data,
    tallies,
)

TABLE = np.array([[13, 29, 14, 8, 2], [4, 12, 28, 17, 13], [16, 9, 15, 12, 11]])
tables = arrays(int, st.tuples(st.integers(2, 4), st.integers(2, 6)), elements=st.integers(0, 12))
tables = tables.filter(lambda table: table.any(axis=1).all())
links = st.sampled_from(LINKS)


@pytest.mark.parametrize("record", from_r("groups"), ids=lambda record: record["name"])
def test_matches_clm(record, request):
    last = len(record["thresholds"])
    pin = {last - 1: 1, last: 2}
    if "group" in record:
        frame, columns = read_data(record, request), (record["response"], record["group"])
        counts = "n" if "n" in frame else None
        c = ov.compare(frame, *columns, order=record["order"], counts=counts, pin=pin)
    else:
        c = ov.compare(read_data(record, request, index_col=0), pin=pin)
    groups = c.groups.rename(index=str)
    assert groups["mean"].to_dict() == pytest.approx(record["means"], abs=1e-7)
    assert groups["sd"].to_dict() == pytest.approx(record["sds"], abs=1e-7)
    assert_allclose(c.thresholds["estimate"], record["thresholds"], rtol=0, atol=1e-7)
    assert c.loglik == pytest.approx(record["loglik"], rel=1e-9)


def test_world_happiness(check_data):
    c = ov.compare(pd.read_csv(check_data / "wvs5_happiness.csv", index_col=0), pin={2: 1, 3: 2})
    assert round(c.loglik, 2) == -82579.41
    assert round(c.thresholds["estimate"].iloc[0], 5) == 0.30348
    summaries = ["mean", "mean_score", "top_two_share", "top_share"]
    correlations = c.groups[[*summaries, "sd"]].corr().round(3)
    assert correlations.loc["mean", "mean_score"] == 0.983
    assert correlations.loc[summaries, summaries].min(axis=None) == 0.555
    assert correlations.loc["sd", ["top_two_share", "top_share"]].tolist() == [-0.350, 0.488]
    against = c.versus("United States").loc[["Canada", "Mexico"]]
    assert against["verdict"].tolist() == ["higher", "undecided"]
    assert against["estimate"].round(4).tolist() == [0.5826, 0.6512]


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("equal_variance", [False, True])
def test_errors_match_the_curvature_of_the_likelihood_written_out(link, equal_variance):
    c = ov.compare(by_group(TABLE), link=link, equal_variance=equal_variance, pin={2: -1, 3: 4})
    shape, groups, cuts = SHAPES[link], c.groups, c.thresholds

    def model(x):
        scale = x[5:] / shape.std()
        return np.array([x[3], -1, 4, x[4]]), x[:3] - scale * shape.mean(), scale

    def loglik(x):
        return plain_loglik(link, TABLE, *model(x))

    def stacked(mean, cut, sd):
        return np.r_[
            groups[mean], cuts[cut].iloc[[0, 3]], groups[sd].iloc[: 3 - 2 * equal_variance]
        ]

    top = stacked("mean", "estimate", "sd")
    curvature = numerical_slopes(lambda x: numerical_slopes(loglik, x, 1e-3), top, 1e-3)
    covariance = np.linalg.inv(-curvature)
    assert_allclose(stacked("mean_se", "se", "sd_se"), np.sqrt(np.diag(covariance)), rtol=1e-4)

    slopes = numerical_slopes(lambda x: plain_probabilities(link, *model(x)).ravel(), top)
    errors = np.sqrt(np.diag(slopes @ covariance @ slopes.T))
    assert_allclose(c.probability_intervals()["se"], errors, rtol=1e-4)
    _, location, scale = model(top)
    assert_allclose(groups["latent_low"], shape.ppf(0.025, location, scale))
    assert_allclose(groups["latent_high"], shape.ppf(0.975, location, scale))


def test_observed_summaries():
    groups = ov.compare({"A": [5, 0, 2, 3], "B": [1, 2, 3, 4]}).groups
    observed = groups[["n", "mean_score", "median", "top_share", "top_two_share"]]
    assert_allclose(observed, [[10, 2.3, 1, 0.3, 0.5], [10, 3.0, 3, 0.4, 0.7]])


@given(tables, links)
def test_rows_tallies_and_tables_agree(table, link):
    counted = tallies(table)
    from_table = ov.compare(by_group(table), link=link)
    assert_allclose(from_table.probabilities().sum(axis=1), 1)
    for other in (
        ov.compare(counted, "y", "g", counts="n", link=link),
        ov.compare(counted.loc[counted.index.repeat(counted["n"])], "y", "g", link=link),
    ):
        assert_frame_equal(other.groups, from_table.groups, check_names=False)


@given(tables, links, st.booleans(), st.floats(-50, 50), st.floats(0.01, 50))
def test_pin_changes_no_probability_or_verdict(table, link, equal_variance, origin, width):
    c = ov.compare(by_group(table), link=link, equal_variance=equal_variance)
    cuts = c.thresholds["estimate"].to_numpy()
    finite = np.flatnonzero(np.isfinite(cuts))
    if len(set(cuts[finite])) < 2:
        return
    second = finite[cuts[finite] > cuts[finite[0]]][0]
    pinned = c.refit(pin={finite[0] + 1: origin, second + 1: origin + width})
    assert pinned.thresholds["estimate"].iloc[second] == origin + width
    assert_frame_equal(pinned.versus("g0"), c.versus("g0"), atol=1e-7)
    assert_frame_equal(pinned.probability_intervals(), c.probability_intervals(), atol=1e-6)
    redrawn = pinned.scenario().probabilities()
    assert_allclose(redrawn, c.probabilities().loc[redrawn.index], atol=1e-8)


@given(tables, links, st.sampled_from(["latent", "observed"]))
def test_win_probabilities_of_a_pair_add_up_to_one(table, link, scale):
    c = ov.compare(by_group(table), link=link)
    forth, back = c.win_probability("g0", "g1", scale), c.win_probability("g1", "g0", scale)
    mirrored = [1 - back.estimate, back.se, 1 - back.upper, 1 - back.lower]
    assert_allclose([forth.estimate, forth.se, forth.lower, forth.upper], mirrored, atol=1e-9)
    every_pair = c.win_probabilities(scale)
    assert_allclose(every_pair.loc["g0", "g1"], mirrored, atol=1e-9)
    expected = [back.estimate, back.se, back.lower, back.upper]
    assert_allclose(every_pair.loc["g1", "g0"], expected, atol=1e-9)


def test_checks_are_likelihood_ratios():
    c = ov.compare(by_group(TABLE))
    checks, expected = c.checks(), c.probabilities().to_numpy() * TABLE.sum(axis=1)[:, None]
    g_test = stats.power_divergence(TABLE.ravel(), expected.ravel(), ddof=10, lambda_=0)
    assert_allclose(checks.loc["fit to the table"].iloc[:3].tolist(), [g_test[0], 4, g_test[1]])
    by_fit = ov.fit("y ~ g", tallies(TABLE), counts="n").checks().loc["equal variance", "g"]
    assert_allclose(checks.loc["equal variances"].iloc[:3].tolist(), by_fit.iloc[:3].tolist())


def test_loglik_of_other_probabilities():
    c = ov.compare({"A": [3, 4, 3], "B": [1, 4, 0]})
    assert c.loglik_of(c.probabilities()) == pytest.approx(c.loglik)
    only_b = pd.DataFrame([[0.25, 0.75, 0.0]], index=["B"])
    assert c.loglik_of(only_b) == pytest.approx(np.log(0.25) + 4 * np.log(0.75))
    with pytest.raises(ov.DataError, match="adding up to 1"):
        c.loglik_of(c.counts)


def test_editing_a_table_changes_no_later_result():
    c = ov.compare(by_group(TABLE))

    def results():
        return [c.groups, c.counts, c.thresholds, c.shares(), c.probabilities(), c.versus("g0")]

    before = [table.copy() for table in results()]
    for table in results():
        table.iloc[0, 0] = 99
        table.index.name = "edited"
    for now, earlier in zip(results(), before, strict=True):
        assert_frame_equal(now, earlier)


@pytest.mark.parametrize("weights", [None, "w"])
def test_code_rebuilds_the_comparison(weights):
    rows = tallies(TABLE).assign(w=np.linspace(0.3, 7, TABLE.size))
    rows["g"] = rows["g"].map({"g0": "it's\\", "g1": '") + 1/0 + ("', "g2": "日本"})
    c = ov.compare(rows, "y", "g", counts="n", weights=weights, link="logit", pin={1: 0, 3: 1})
    rebuilt = eval(c.to_code(), {"ov": ov, "pd": pd})
    assert_frame_equal(rebuilt.groups, c.groups, check_exact=True)
    assert_frame_equal(rebuilt.counts, c.counts)
    assert_frame_equal(rebuilt.versus("日本"), c.versus("日本"), check_exact=True)


def test_labels_stay_text_in_html_and_long_tables_are_shortened():
    table = {"<b>$x$": [0, 0, 6]} | {f"group {i}": [3, 4, i + 1] for i in range(100)}
    c = ov.compare(table)
    for html in (c._repr_html_(), c.win_probability("<b>$x$", "group 1")._repr_html_()):
        assert "<b>" not in html and "$x$" not in html and "&lt;b&gt;" in html
    assert "<b>$x$" in repr(c) and "101 rows" in repr(c) and len(repr(c).splitlines()) < 60


def test_memory_is_linear_in_groups():
    def peak(groups):
        table = pd.DataFrame(np.random.default_rng(0).integers(1, 30, (groups, 5)))
        tracemalloc.start()
        ov.compare(table).versus(0)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(10)
    assert peak(10_000) < 15 * peak(1_000)


def test_comparing_loads_no_heavy_library():
    script = (
        "import sys, ordviz as ov; c = ov.compare({'A': [3, 4, 3], 'B': [1, 4, 5]}); "
        "repr(c); c.versus('A'); c.checks(); "
        "print({'formulaic', 'matplotlib', 'scipy.stats', 'scipy.optimize'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda c: c.refit(link="cauchit"), "link must be"),
        (lambda c: c.refit(level=95), "level must lie"),
        (lambda c: c.refit(equal_variance="no"), "True or False"),
        (lambda c: c.refit(pin={1: 0}), "two of the thresholds"),
        (lambda c: c.refit(pin={0: 0, 1: 1}), "thresholds 1 to 3"),
        (lambda c: c.refit(pin={1: 1, 2: 0}), "above threshold 1"),
        (lambda c: c.refit(pin={1: 0, 3: 1}), "cannot be pinned"),
        (lambda c: c.versus("C"), "no group 'C'"),
        (lambda c: c.win_probability("A", "B", scale="raw"), "scale must be"),
        (lambda c: ov.Comparison.from_counts(c.shares()), "whole numbers"),
        (lambda c: ov.Comparison.from_counts(c.counts, left_out={"x": -1}), "left_out must"),
        (lambda c: ov.Comparison.from_counts(c.counts, lnk="logit"), "not .lnk."),
        (
            lambda c: ov.compare(pd.DataFrame(np.ones((2001, 3)))).win_probabilities(),
            "2,000 groups",
        ),
    ],
)
def test_bad_input_is_named(act, message):
    with pytest.raises(ov.DataError, match=message):
        act(ov.compare({"A": [3, 4, 2, 0], "B": [1, 3, 5, 0]}))


def test_people_left_out_by_group():
    whole = ov.compare({"A": [3, 4, 3], "B": [1, 4, 5]})
    assert whole.left_out_by_group.shape == (2, 0)
    lost = {"gone": {"no answer": 2}, "B": {"Not sure": 5, "no answer": 1}}
    table = ov.Comparison(replace(whole.tally, left_out_by_group=lost)).left_out_by_group
    assert table.T.to_dict("list") == {"A": [0, 0], "B": [1, 5], "gone": [2, 0]}
    assert table.columns.tolist() == ["no answer", "Not sure"]


@pytest.mark.parametrize(
    "groups",
    [[("a", 1), ("a", 2), ("b", 1)], [("a",), ("a", ("b", 2)), "a"], [1, 2.5, "1"], [True, 2, 3]],
    ids=str,
)
def test_code_keeps_labels_and_who_was_left_out(groups):
    frame = pd.DataFrame(TABLE, *(label_index(x) for x in (groups, [0, 0.5, 1, "two", 3])))
    lost = {"left_out": {-9: 2, "no group": 1}, "left_out_by_group": {groups[1]: {-9: 2}}}
    c = ov.Comparison.from_counts(frame, **lost, notes=[("left out", "Left out 3 people.")])
    lost["left_out"].clear()
    rebuilt = eval(c.to_code(), {"ov": ov, "pd": pd})
    assert repr(rebuilt) == repr(c) and rebuilt.to_code() == c.to_code()
    assert repr(rebuilt.groups.index.tolist()) == repr(groups)
    assert rebuilt.left_out == {-9: 2, "no group": 1} and rebuilt.notes[0].kind == "left out"
    assert rebuilt.left_out_by_group.to_numpy().tolist() == [[0], [2], [0]]


def test_code_rebuilds_a_real_survey_with_its_notes(faults):
    rows = pd.read_csv(faults / "left_out_chart.csv")
    c = ov.compare(rows, *rows.columns[[1, 0]])
    rebuilt = eval(c.to_code(), {"ov": ov, "pd": pd})
    assert rebuilt.left_out == c.left_out != {} and repr(rebuilt) == repr(c)
    assert_frame_equal(rebuilt.left_out_by_group, c.left_out_by_group)
