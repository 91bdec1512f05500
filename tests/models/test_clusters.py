"""Errors under clusters and strata: against R, and against the sandwich written out."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import special, stats

import ordviz as ov
from tests.reference.answers import from_r, numerical_slopes, plain_probabilities, read_data

R = from_r("dependent")
DESIGNS = {
    "one way": {"cluster": "a"},
    "two ways": {"cluster": ["a", "b"], "weights": "w"},
    "survey": {"cluster": "a", "strata": "s", "weights": "w"},
    "strata alone": {"strata": "s", "counts": "k"},
}
every_design = pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)


def named(record):
    return record["name"]


@pytest.fixture(scope="module")
def rows():
    random = np.random.default_rng(3)
    a, b, g = (random.integers(0, count, 900) for count in (24, 30, 3))
    shared = random.normal(size=(24, 3))[a, g] + random.normal(size=(30, 3))[b, g]
    latent = 0.4 * g + 0.6 * shared + random.normal(size=24)[a] * 0.5 + random.normal(size=900)
    columns = {"y": np.digitize(latent, [-1, 0.3, 1.5]) + 1, "g": g, "a": a, "b": b, "s": b % 3}
    return pd.DataFrame(columns | {"w": random.uniform(1, 9, 900), "k": random.integers(1, 4, 900)})


def scatter(rows, scores, cluster=None, strata=None, **_):
    """Of each row's scores, as the textbook has it."""
    stratum = rows[strata] if strata else 0 * rows["g"]

    def one_way(ids):
        sums = pd.DataFrame(scores).groupby([stratum, *ids]).sum()
        return sum(len(own) * np.cov(own.to_numpy().T) for _, own in sums.groupby(level=0))

    if isinstance(cluster, list):
        first, second = (rows[name] for name in cluster)
        return one_way([first]) + one_way([second]) - one_way([first, second])
    return one_way([rows[cluster] if cluster else rows.index])


@pytest.mark.parametrize("record", R["clustered"] + R["surveyed"], ids=named)
def test_fits_match_sandwich_and_survey(record, request):
    options = {
        x: record[x] for x in ("order", "link", "cluster", "strata", "weights") if x in record
    }
    m = ov.fit(record["formula"], read_data(record, request), **options)
    for table, part in ((m.thresholds, "thresholds"), (m.coefficients, "coefficients")):
        expected = pd.DataFrame(record[part]).T
        assert_allclose(table[["estimate", "se"]], expected[["estimate", "se"]], rtol=1e-4)
    df = record.get("design_df") or min(count for _, count in m.design.sources) - 1
    slopes = m.coefficients
    assert_allclose(
        slopes["upper"], expected["estimate"] + stats.t.ppf(0.975, df) * expected["se"], 1e-4
    )
    assert_allclose(
        stats.t.isf(slopes["p"] / 2, df), abs(expected["estimate"]) / expected["se"], 1e-4
    )


@pytest.mark.parametrize("record", R["wins"], ids=named)
def test_observed_wins_match_r_by_default(record):
    c = ov.compare(ov.dataset(record["name"].split()[0]), record["answer"], record["group"])
    win = c.win_probability(record["a"], record["b"], "observed")
    assert [win.estimate, win.se] == pytest.approx([record["estimate"], record["se"]], rel=1e-8)


def test_twelve_pairs_of_departments_differ_where_independence_finds_seventy_three():
    def told_apart(**options):
        c = ov.compare(ov.dataset("lectures"), "rating", "department", **options)
        return (c.win_probabilities("observed")["lower"] > 0.5).sum()

    assert (told_apart(), told_apart(cluster=None)) == (12, 73)


@every_design
def test_latent_errors_are_the_sandwich_written_out(rows, design):
    c = ov.compare(rows, "y", "g", **design)
    if "counts" in design:
        rows = rows.loc[rows.index.repeat(rows["k"])].reset_index(drop=True)
    weights = rows["w"].to_numpy() if "weights" in design else np.ones(len(rows))

    def shares(x):
        return plain_probabilities("probit", np.array([1.5, x[6], 3.5]), x[:3], np.exp(x[3:6]))

    def scores(x):
        return numerical_slopes(lambda x: weights * np.log(shares(x))[rows.g, rows.y - 1], x)

    def latent_win(x):
        return special.ndtr((x[2] - x[0]) / np.hypot(*np.exp(x[[3, 5]])))

    groups, cut = c.groups, c.thresholds.iloc[1]
    best = np.concatenate([groups["mean"], np.log(groups["sd"]), [cut["estimate"]]])
    bread = np.linalg.inv(numerical_slopes(lambda x: scores(x).sum(axis=0), best, 1e-4))

    def errors(function, **design):
        slopes = np.atleast_2d(numerical_slopes(function, best)) @ bread
        return np.diag(slopes @ scatter(rows, scores(best), **design) @ slopes.T)

    for function, found in (
        (lambda x: x, [*groups["mean_se"], *(groups["sd_se"] / groups["sd"]), cut["se"]]),
        (lambda x: shares(x).ravel(), c.probability_intervals()["se"]),
        (latent_win, c.win_probability(2, 0).se),
    ):
        expected = errors(function, **design)
        if isinstance(design.get("cluster"), list):
            halved = (errors(function, cluster="a") + errors(function, cluster="b")) / 2
            expected = np.maximum(expected, halved)
        assert_allclose(found, np.sqrt(expected), rtol=1e-4)


@pytest.mark.parametrize("name", ["one way", "survey", "strata alone"])
def test_a_comparison_with_one_spread_has_the_errors_of_the_regression(rows, name):
    design = DESIGNS[name]
    c = ov.compare(rows, "y", "g", equal_variance=True, **design)
    m = ov.fit("y ~ C(g)", rows, **design)
    assert c.win_probability(2, 0).se == pytest.approx(m.superiority("g", 2, 0, "latent").se, 1e-5)


@every_design
def test_copied_code_gives_the_same_errors_and_holds_no_id(rows, design):
    rows = rows.assign(a="secret" + rows["a"].astype(str), b=rows["b"] + 987_000)
    rows.loc[:6, ["a", "s"]], rows.loc[5:9, "y"] = None, None
    c, m = ov.compare(rows, "y", "g", **design), ov.fit("y ~ g", rows, **design)
    assert not any(x in model.to_code() for x in ("secret", "987000,") for model in (c, m))
    again = eval(c.to_code())
    for other in (again, pickle.loads(pickle.dumps(c)), eval(again.to_code()), c.refit()):
        assert (other.design, other.notes, other.left_out) == (c.design, c.notes, c.left_out)
        for table in (lambda x: x.groups, lambda x: x.versus(0), lambda x: x.checks()):
            assert_frame_equal(table(other), table(c), rtol=1e-7)
    again = eval(m.to_code())
    assert (again.design, again.left_out) == (m.design, m.left_out)
    assert_frame_equal(again.coefficients, m.coefficients, rtol=1e-7)


def test_code_for_a_large_design_names_its_rows():
    data = ov.dataset("lectures")
    c = ov.compare(data, "rating", "lecturer")
    assert "ov.dataset('lectures')" in c.to_code()
    assert_frame_equal(eval(c.to_code()).groups, c.groups)
    # The same counts, with the students shuffled.
    data["student"] = np.random.default_rng(0).permutation(data["student"])
    c = ov.compare(data, "rating", "lecturer")
    assert "ov.dataset" not in c.to_code() and len(c.to_code()) < 500
    assert_frame_equal(eval(c.to_code()).groups, c.groups)


def test_code_keeps_a_choice_of_independent_rows():
    m = ov.fit("score ~ treatment", ov.dataset("arthritis"), cluster=None)
    assert_frame_equal(eval(m.to_code()).coefficients, m.coefficients)


def test_copies_of_each_answer_add_nothing(rows):
    once = rows.assign(id=range(len(rows)))
    copied = pd.concat([once] * 5)
    plain, clustered = (ov.compare(x, "y", "g").versus(0) for x in (once, copied))
    assert_allclose(clustered["observed_se"], plain["observed_se"], rtol=2e-3)
    assert_allclose(clustered["se"], plain["se"], rtol=0.05)
    plain, clustered = (ov.fit("y ~ g", x).checks()["p"] for x in (once, copied))
    assert_allclose(clustered, plain, atol=0.05)


def test_tallies_with_counts_are_their_rows(rows):
    spread = rows.loc[rows.index.repeat(rows["k"])]
    for options in ({"cluster": ["a", "b"]}, {"strata": "s", "weights": "w"}):
        tallied = ov.fit("y ~ g", rows, counts="k", **options)
        assert_frame_equal(tallied.coefficients, ov.fit("y ~ g", spread, **options).coefficients)


def test_every_interval_of_a_regression_uses_t():
    m = ov.fit("rating ~ temp + contact", ov.dataset("wine"), cluster="judge")
    reach, effects = stats.t.ppf(0.975, 8), m.effects()
    assert_allclose(effects["upper"] - effects["estimate"], reach * effects["se"])
    win = m.superiority("temp", "warm", "cold")
    tables = m.predict_intervals({"temp": "warm", "contact": "no"}), m.curves("temp"), vars(win)
    for x in tables:
        rise = special.logit(x["upper"]) - special.logit(x["estimate"])
        assert_allclose(rise, reach * x["se"] / (x["estimate"] * (1 - x["estimate"])))
    assert m.superiority("temp", "warm", "cold", "approximate").p == pytest.approx(
        m.coefficients["p"].iloc[0]
    )
    assert m.merge(4, 5).design == m.refit(link="logit").design == m.design


def test_what_needs_a_likelihood_is_refused():
    small, large = (ov.fit(f"score ~ {x}", ov.dataset("arthritis")) for x in ("1", "month"))
    assert np.isnan(large.aic)
    for work in (large.profile_intervals, lambda: small.lr_test(large)):
        with pytest.raises(ov.DataError, match=r"independent answers.*cluster=None"):
            work()


def test_a_group_or_a_term_in_one_cluster_claims_no_precision(rows):
    rows = rows.assign(g=rows["g"].mask(rows["a"] == 0, 9))
    c = ov.compare(rows, "y", "g", cluster="a")
    assert c.groups["mean_se"].isna().tolist() == [False, False, False, True]
    win = c.win_probability(9, 0, "observed")
    assert win.upper - win.lower > 0.8 and c.versus(0).loc[9, "verdict"] == "undecided"
    assert "one cluster" in [note.kind for note in c.notes]
    m = ov.fit("y ~ C(g)", rows, cluster="a")
    widths = m.coefficients["upper"] - m.coefficients["lower"]
    assert widths.iloc[-1] > 4 > 1.5 > widths.iloc[0]
    with pytest.raises(ov.FitError, match="each cluster of 'a'"):
        ov.fit("y ~ C(a)", rows, cluster="a")


@pytest.mark.parametrize("seed", range(40))
def test_tiny_awkward_samples_get_real_intervals_or_a_named_error(seed):
    random = np.random.default_rng(seed)
    size, answers = random.integers(6, 40), random.integers(2, 6)
    values = random.integers(0, [answers, 3, 5, 4, 2], (size, 5))
    rows = pd.DataFrame(values, columns=list("ygabs")).assign(w=random.lognormal(size=size), k=2)
    options = list(DESIGNS.values())[seed % 4] | {"order": range(answers + 1)}
    try:
        c = ov.compare(rows, "y", "g", **options)
    except ov.DataError as error:
        assert "single" in str(error)
        return
    wins = c.win_probabilities("observed")
    assert (wins["upper"] - wins["lower"] > 0.05).all()
    assert not (c.win_probabilities()["se"] == 0).any()
    assert not (c.checks()["p"] < 1e-4).any() and repr(c) and len(c.probability_intervals())


def test_win_odds_and_cliffs_delta_have_the_interval_of_the_win_probability():
    win = ov.compare({"A": [30, 40, 30], "B": [10, 40, 50]}).win_probability("B", "A", "observed")
    limits = np.array([win.lower, win.upper])
    assert_allclose(win.cliffs_delta_interval, 2 * limits - 1)
    assert_allclose(np.log(win.win_odds_interval), special.logit(limits))
    samples = np.repeat([1, 2, 3], [10, 40, 50]), np.repeat([1, 2, 3], [30, 40, 30])
    assert stats.norm.isf(win.p / 2) == pytest.approx(-stats.brunnermunzel(*samples)[0], 0.06)


def test_three_answers_that_agree_by_luck_are_no_surer_for_being_clustered():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"g": np.repeat(list("ABC"), [120, 120, 3])})
    rows["y"] = np.where(rows["g"] == "C", 2, random.integers(1, 5, len(rows)))
    rows["rater"] = np.arange(len(rows)) % 40
    plain, clustered = (
        ov.compare(rows, "y", "g", equal_variance=True, cluster=cluster).groups.loc["C", "mean_se"]
        for cluster in (None, "rater")
    )
    assert clustered == pytest.approx(plain, rel=0.1)
