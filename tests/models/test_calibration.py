"""Every p value holds its size and every interval covers, in seeded surveys of a known population.

Each rate must lie within three standard errors of its target, for the number of surveys drawn.
A cautious test or interval passes that, so each must also have its power, or miss now and then.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import ordviz as ov
from tests.reference.answers import SHAPES, plain_probabilities

SHARES = {
    "five": [10, 21, 38, 21, 10],
    "lopsided": [1, 4, 19, 41, 35],
    "zero to ten": [2, 1, 2, 2, 3, 8, 8, 15, 22, 16, 21],
    "slider": [1] * 31,
}
# Weights that have nothing to do with the answers, from the random source and each person's group.
BY_PERSON = {
    "very unequal": lambda random, group: random.lognormal(0, 1, len(group)),
    "a few heavy": lambda random, group: random.choice([1, 20], len(group), p=[0.85, 0.15]),
    "one light group": lambda random, group: (
        np.where(group, 5000, 1) * random.uniform(1, 2, len(group))
    ),
}
# People who give these answers are harder to reach, and weigh so much more. Kish's correction
# knows only how unequal weights are, so it cannot tell these from the ones above.
BY_ANSWER = {"shy ends": [4, 1, 1, 1, 4], "shy middle": [1, 1, 6, 1, 1]}


@dataclass(frozen=True)
class Design:
    """Groups with means of 0, `gap`, −`gap`, 0… and an SD of 1, except that the second has `sd`."""

    sizes: tuple
    scale: str = "five"
    weights: str | None = None
    gap: float = 0.5
    link: str = "probit"
    sd: float = 1.0

    def __str__(self):
        return f"{len(self.sizes)} of {self.sizes[-1]}, {self.scale}, {self.weights}, {self.link}"

    @property
    def cuts(self):
        return SHAPES[self.link].ppf(np.cumsum(SHARES[self.scale])[:-1] / sum(SHARES[self.scale]))

    @property
    def means(self):
        return self.gap * np.resize([0.0, 1.0, -1.0], len(self.sizes))

    @property
    def shares(self):
        sds = np.where(np.arange(len(self.sizes)) == 1, self.sd, 1.0)
        return plain_probabilities(self.link, self.cuts, self.means, sds)

    @property
    def latent_win(self):
        shape = SHAPES[self.link]
        return shape.cdf(self.gap + self.sd * shape.ppf((np.arange(20_000) + 0.5) / 20_000)).mean()

    def people(self, surveys):
        """Each survey's groups, answers and weights."""
        random, shares = np.random.default_rng(0), self.shares
        by_answer = np.array(BY_ANSWER.get(self.weights, [1] * shares.shape[1]))
        reached = shares / by_answer
        for _ in range(surveys):
            counts = random.multinomial(self.sizes, reached / reached.sum(axis=1, keepdims=True))
            group, answer = np.divmod(np.arange(counts.size).repeat(counts.ravel()), len(by_answer))
            weigh = BY_PERSON.get(self.weights)
            yield group, answer, weigh(random, group) if weigh else by_answer[answer]

    def comparisons(self, surveys, **options):
        shape = self.shares.shape
        for group, answer, weight in self.people(surveys):
            counts, *sums = (
                np.bincount(group * shape[1] + answer, weight**power, np.prod(shape)).reshape(shape)
                for power in range(3 if self.weights else 1)
            )
            yield ov.Comparison.from_counts(pd.DataFrame(counts), *sums, link=self.link, **options)

    def fits(self, surveys, *models):
        """Each model is a formula and its options. `x` has no effect. Refused fits are skipped."""
        random, answers = np.random.default_rng(1), range(1, len(SHARES[self.scale]) + 1)
        common = {"link": self.link, "weights": self.weights and "w"}
        for group, answer, weight in self.people(surveys):
            y, x = pd.Categorical.from_codes(answer, answers, True), random.normal(size=len(group))
            rows = pd.DataFrame({"y": y, "g": pd.Categorical(group), "x": x, "w": weight})
            with suppress(ov.FitError):
                yield [ov.fit(formula, rows, **common, **options) for formula, options in models]


def slack(surveys):
    return 3 * np.sqrt(0.05 * 0.95 / surveys)


def assert_sizes(p_values, surveys, least=0.0):
    """`p_values` has a row for each survey, and a column for each test."""
    p_values = pd.DataFrame(p_values)
    assert (p_values.count() > 0.85 * surveys).all()
    sizes = (p_values < 0.05).sum() / p_values.count()
    assert sizes.between(least, 0.05 + slack(surveys)).all(), sizes


class Coverage:
    def __init__(self):
        self.hits = defaultdict(list)

    def add(self, name, table, truth, prefix=""):
        table = table if isinstance(table, pd.DataFrame) else vars(table)
        lower, upper = (np.atleast_1d(table[prefix + end]) for end in ("lower", "upper"))
        given = ~np.isnan(lower)
        self.hits[name] += ((lower <= truth) & (truth <= upper))[given].tolist()

    def check(self, surveys):
        rates = pd.Series({name: np.mean(hits) for name, hits in self.hits.items()})
        assert min(map(len, self.hits.values())) > 0.25 * surveys
        assert rates.between(0.95 - slack(surveys), 0.995).all(), rates


def observed_win(first, second):
    count = first.shape[-1]
    return first @ (np.tri(count) - np.eye(count) / 2) @ second


@pytest.mark.parametrize(
    ("design", "least"),
    [
        (Design((15,) * 4), 0.01),
        (Design((10,) * 20, "five"), 0.0),
        (Design((200,) * 100, link="logit"), 0.02),
        (Design((80,) * 5, "zero to ten"), 0.02),
        (Design((400, 400, 8, 5, 3), "slider"), 0.0),
        (Design((30,) * 3, weights="very unequal"), 0.01),
        (Design((100,) * 3, "zero to ten", "one light group"), 0.01),
        (Design((400,) * 4, weights="shy ends"), 0.02),
        (Design((300,) * 8, weights="shy middle"), 0.02),
    ],
    ids=str,
)
def test_checks_of_a_comparison(design, least):
    assert_sizes([c.checks()["p"] for c in design.comparisons(300)], 300, least)


def test_hundreds_of_tiny_groups_get_no_p_and_leave_the_large_ones_theirs():
    for c in Design((10,) * 300).comparisons(3):
        checks = c.checks()
        assert checks["p"].isna().all() and checks["note"].str.contains("too few people").all()
    found = [c.checks() for c in Design((150,) * 4 + (10,) * 300).comparisons(200)]
    assert_sizes([checks["p"] for checks in found], 200)
    assert found[0]["note"].str.contains("Of 4 of the largest groups").all()


@pytest.mark.parametrize(
    ("design", "formula", "least"),
    [
        (Design((125,) * 4, "zero to ten", gap=0), "y ~ g", 0.01),
        (Design((10,) * 30), "y ~ g", 0.01),
        (Design((80,) * 3, "lopsided", link="cloglog"), "y ~ g + x", 0.01),
        (Design((30,) * 2, "zero to ten", "very unequal"), "y ~ g + x", 0.0),
        (Design((200,) * 4, weights="shy ends"), "y ~ g", 0.01),
    ],
    ids=str,
)
def test_checks_of_a_regression(design, formula, least):
    found = [m.checks()["p"].to_numpy() for (m,) in design.fits(200, (formula, {}))]
    assert_sizes(found, 200, least)


@pytest.mark.parametrize(
    ("design", "small", "large"),
    [
        (Design((6,) * 25, "zero to ten", gap=0), ("y ~ 1", {}), ("y ~ g", {})),
        (Design((25,) * 10, "zero to ten"), ("y ~ g", {}), ("y ~ g", {"scale": "g"})),
    ],
    ids=["many levels", "many spreads"],
)
def test_one_fit_against_another(design, small, large):
    assert_sizes([a.lr_test(b).p for a, b in design.fits(200, small, large)], 200, 0.01)


@pytest.mark.parametrize(
    "design",
    [Design((60,) * 3, "zero to ten", sd=2.2), Design((120,) * 3, weights="very unequal", sd=2.2)],
    ids=str,
)
def test_checks_find_a_real_difference_in_spread(design):
    """Each row should reject, since the fits have one SD for all."""
    by_groups = [c.checks()["p"] for c in design.comparisons(30, equal_variance=True)]
    by_fit = [m.checks()["p"] for (m,) in design.fits(30, ("y ~ g", {}))]
    assert (np.mean(np.hstack([by_groups, by_fit]) < 0.05, axis=0) > 0.6).all()


@pytest.mark.parametrize(
    ("design", "surveys"),
    [
        (Design((10,) * 2, "lopsided"), 400),
        (Design((30,) * 2, "zero to ten", sd=1.4), 400),
        (Design((100,) * 2, link="cloglog", sd=1.4), 400),
        (Design((20,) * 200, "zero to ten"), 150),
        (Design((30,) * 2, weights="very unequal"), 800),
        (Design((30,) * 2, weights="a few heavy"), 300),
        (Design((60,) * 3, weights="one light group"), 300),
        (Design((150,) * 2, weights="shy ends"), 300),
    ],
    ids=str,
)
def test_intervals_of_a_comparison(design, surveys):
    found, shares, cuts, shape = Coverage(), design.shares, design.cuts, SHAPES[design.link]
    sds = np.where(np.arange(len(shares)) == 1, design.sd, 1.0)
    truths = {"latent": design.latent_win, "observed": observed_win(shares[1], shares[0])}
    for c in design.comparisons(surveys):
        for scale, truth in truths.items():
            found.add(scale, c.win_probability(1, 0, scale), truth)
        found.add("shares", c.probability_intervals(), shares.ravel())
        thresholds = c.thresholds
        pins = np.flatnonzero(thresholds["se"] == 0)
        if len(pins) != 2:
            continue
        # The truth, in the origin and unit that this survey's pins gave.
        line = np.polyfit(cuts[pins], thresholds["estimate"].iloc[pins], 1)
        free, groups = (thresholds["se"] > 0).to_numpy(), c.groups
        found.add("thresholds", thresholds[free], np.polyval(line, cuts[free]))
        found.add("means", groups, np.polyval(line, design.means + sds * shape.mean()), "mean_")
        found.add("sds", groups, line[0] * sds * shape.std(), "sd_")
    found.check(surveys)


@pytest.mark.parametrize(
    ("design", "scale"),
    [
        (Design((20,) * 2, "zero to ten", link="logit"), None),
        (Design((30,) * 2, "lopsided", "very unequal"), None),
        (Design((220,) * 2, weights="one light group", sd=1.3), "g"),
    ],
    ids=str,
)
def test_intervals_of_a_regression(design, scale):
    found, shares, cuts, latent = Coverage(), design.shares, design.cuts, design.latent_win
    rows, at_least = {"g": [0, 1], "x": 0.0}, shares[:, ::-1].cumsum(axis=1)[:, ::-1]
    at_least[:, 0] = 1.0
    for number, (m,) in enumerate(design.fits(100, ("y ~ g + x", {"scale": scale}))):
        found.add("coefficients", m.coefficients, [design.gap, 0.0])
        found.add("thresholds", m.thresholds, cuts)
        found.add("effects", m.effects("g"), shares[1] - shares[0])
        found.add("exact", m.superiority("g", 1, 0), observed_win(shares[1], shares[0]))
        found.add("latent", m.superiority("g", 1, 0, "latent"), latent)
        if number % 2:
            found.add("shares", m.predict_intervals(rows), shares.ravel())
        else:
            found.add("curves", m.curves("g", cumulative=True), at_least.ravel())
        if scale:
            found.add("spread", m.scale_coefficients, np.log(design.sd))
        elif not design.weights and number % 2:
            found.add("profiles", m.profile_intervals(), [design.gap, 0.0])
    found.check(100)


def test_intervals_of_average_effects():
    """Of a slope and a step, under a scale model. The predictors are the same in every survey."""
    random, found, cuts = np.random.default_rng(0), Coverage(), Design((1,)).cuts
    x, z = random.normal(size=300), random.integers(10, size=300)

    def shares(x, z):
        return plain_probabilities("probit", cuts, 0.5 * x + 0.6 * (z > 4), np.exp(0.2 * x))

    slope = (shares(x + 1e-5, z) - shares(x - 1e-5, z)).mean(axis=0) / 2e-5
    step = (shares(x, 9) - shares(x, 0)).mean(axis=0)
    for _ in range(150):
        y = random.multinomial(1, shares(x, z)).argmax(axis=1)
        m = ov.fit("y ~ x + I(z > 4)", pd.DataFrame({"y": y, "x": x, "z": z}), scale="x")
        found.add("slope", m.effects("x"), slope)
        found.add("step", m.effects("z"), step)
    found.check(150)
