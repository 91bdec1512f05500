import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

import ordviz as ov
from tests.reference.answers import plain_loglik, plain_probabilities
from tests.reference.repeated import CUTS, answers_of, repeated

TABLE = {"a": [0, 0, 3], "b": [20, 30, 50], "c": [9, 5, 2], "d": [40, 40, 20], "e": [1, 0, 0]}


@pytest.mark.parametrize("link", ["probit", "cloglog"])
def test_the_two_ends_are_each_groups_own_best_fit_and_its_likeliest_intercept(link):
    league = ov.compare(TABLE, link=link).league()
    rows = pd.DataFrame(TABLE).T.stack().rename_axis(["g", "y"]).reset_index(name="n")
    m = ov.fit("y ~ (1 | g)", rows, counts="n", link=link)
    assert_allclose(league.table(0.4), m.league().table(0.4), atol=1e-6)
    assert_allclose(league.at(1).estimate, m.random_effects()["estimate"], atol=1e-6)
    assert league.at_an_end.tolist() == [True, False, False, False, True]
    for at, counts in enumerate(TABLE.values()):

        def cost(u, prior, counts=counts):
            return prior * u**2 / 2 - plain_loglik(link, np.array(counts), m.cuts(), u, 1.0)

        def best(prior):
            return optimize.minimize_scalar(cost, bounds=(-3, 3), args=(prior,)).x

        alone = league.at(0).estimate[at]
        assert league.at(1).estimate[at] == pytest.approx(best(league.sd**-2), abs=1e-4)
        if league.at_an_end[at]:
            assert cost(alone, 0) == pytest.approx(np.log(2))
        else:
            assert alone == pytest.approx(best(0), abs=1e-4)
    assert [league.table(pooling).index[0] for pooling in (0, 1)] == ["a", "a"]


@pytest.mark.parametrize(("groups", "sd"), [(60, 0.45), (60, 0.05), (10, 0.4), (25, 1.5)])
def test_intervals_hold_the_true_ranks_and_effects(groups, sd):
    random, hits, widths = np.random.default_rng(0), [], []
    for _ in range(1500 // groups):
        true, sizes = random.normal(0, sd, groups), random.geometric(1 / 40, groups)
        counts = random.multinomial(sizes, plain_probabilities("probit", CUTS, true, 1.0))
        league, rank = (
            ov.Comparison.from_counts(pd.DataFrame(counts)).league(),
            (-true).argsort().argsort() + 1,
        )
        found = [league.at(pooling) for pooling in (0, 0.5, 1)]
        hits.append(
            [((own.best_rank <= rank) & (rank <= own.worst_rank)).mean() for own in found]
            + [((own.lower <= true) & (true <= own.upper)).mean() for own in found]
        )
        widths.append([(own.worst_rank - own.best_rank).mean() for own in found])
    assert np.mean(hits, axis=0).min() > 0.925
    # Where groups really differ, pooling narrows the intervals.
    assert np.mean(widths, axis=0).argmin() == 2 or sd < 0.1


def test_a_league_allows_for_the_predictors_and_the_other_factor():
    random = np.random.default_rng(0)
    rows = repeated(random, [30] * 40, 0.5, within=-1.0, between=1.5).assign(
        h=random.integers(15, size=1200)
    )
    league, true = ov.fit("y ~ arm + after + (1 | h) + (1 | g)", rows).league("g"), rows["u"][::30]
    # What the arms share is put down to `arm`.
    apart = true - true.groupby(rows["arm"]).transform("mean")
    for found in map(league.at, (0, 1)):
        assert np.corrcoef(found.estimate, apart)[0, 1] > 0.85
        assert ((found.lower < true) & (true < found.upper)).mean() >= 0.9


def test_clustered_answers_count_for_less():
    random, hits = np.random.default_rng(0), []
    for _ in range(40):
        true, rows = random.normal(0, 0.3, 20), repeated(random, [15] * 160, 0.6)
        group = rows["g"] % 20
        y = answers_of(true[group] + rows["u"] + random.normal(size=2400))
        found = ov.compare(rows.assign(y=y, group=group), "y", "group", cluster="g").league().at(1)
        rank = (-true).argsort().argsort() + 1
        hits.append((found.best_rank <= rank) & (rank <= found.worst_rank))
    assert 0.925 < np.mean(hits) < 0.995


def test_groups_that_are_alike_could_have_any_rank():
    found = ov.compare({name: [10, 20, 10] for name in "abcd"}).league().at(1)
    assert (
        (found.estimate == 0).all()
        and (found.best_rank == 1).all()
        and (found.worst_rank == 4).all()
    )


def test_refusals():
    weighted = ov.compare(ov.dataset("wine").assign(w=range(1, 73)), "rating", "judge", weights="w")
    for ask, message in [
        (weighted.league, "survey weights"),
        (ov.compare({"a": [1, 2, 3], "b": [3, 2, 1]}).league, "3 units or more"),
        (lambda: ov.compare(TABLE).league().at(1.5), "from 0 to 1"),
    ]:
        with pytest.raises(ov.DataError, match=message):
            ask()
