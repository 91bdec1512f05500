"""Intervals cover and tests hold their size when answers come in clusters, in seeded surveys.

95% intervals must cover 93% with 30 clusters and 90% with 10. The figures of a survey are pooled,
to steady the rate. Each figure alone must lie within three standard errors of that bound.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import special

import ordviz as ov
from ordviz.core.effects.repeats import repeated_errors
from tests.models.test_calibration import Coverage, assert_sizes, observed_win, slack
from tests.reference.answers import plain_probabilities

SURVEYS = 200
CUTS, GAP = np.array([-1.1, -0.35, 0.5, 1.3]), 0.4
SHARES = plain_probabilities("probit", CUTS, np.array([0, GAP]), np.ones(2))
OBSERVED, LATENT = observed_win(SHARES[1], SHARES[0]), special.ndtr(GAP / np.sqrt(2))


@dataclass(frozen=True)
class Study:
    """Two groups, where a share `alike` of the latent variance is each cluster's own."""

    clusters: int
    layout: str = "between"  # or "within", "uneven", "crossed" or "survey"
    size: int = 10
    alike: float = 0.4

    def __str__(self):
        return f"{self.clusters} of {self.size}, {self.layout}"

    @property
    def options(self):
        survey = {"cluster": "c", "strata": "s", "weights": "w"}
        others = {"cluster": ["c", "d"] if self.layout == "crossed" else "c"}
        return survey if self.layout == "survey" else others

    def surveys(self, count):
        random = np.random.default_rng(0)
        sizes = np.full(self.clusters, self.size)
        if self.layout == "uneven":
            sizes = np.resize([3, 3, 6, 6, 12, 12, 24, 24, 5, 5], self.clusters)
        c = np.arange(self.clusters).repeat(sizes)
        d = np.arange(len(c)) % self.size
        g = (d if self.layout == "within" else c) % 2
        for _ in range(count):
            shared = random.normal(size=self.clusters)[c]
            if self.layout == "crossed":
                shared = (shared + random.normal(size=self.size)[d]) / np.sqrt(2)
            own = random.normal(size=len(c))
            latent = GAP * g + np.sqrt(self.alike) * shared + np.sqrt(1 - self.alike) * own
            y = pd.Categorical.from_codes(CUTS.searchsorted(latent), range(1, 6), True)
            w = random.uniform(1, 4, len(c))
            yield pd.DataFrame({"y": y, "g": g, "c": c, "d": d, "s": c % 5, "w": w})


def assert_covers(found, study, surveys):
    least = 0.93 if study.clusters >= 30 else 0.90
    rates = pd.Series({name: np.mean(hits) for name, hits in found.hits.items()})
    assert least <= rates.mean() < 0.99, rates
    assert rates.min() > least - slack(surveys), rates


@pytest.mark.parametrize(
    "study",
    [Study(10), Study(10, "within"), Study(30, "uneven"), Study(30, "crossed", 30)],
    ids=str,
)
def test_a_comparison(study):
    found, p_values = Coverage(), []
    for number, rows in enumerate(study.surveys(SURVEYS)):
        c = ov.compare(rows, "y", "g", pin={2: CUTS[1], 3: CUTS[2]}, **study.options)
        for scale, truth in (("observed", OBSERVED), ("latent", LATENT)):
            found.add(scale, win := c.win_probability(1, 0, scale), truth)
            assert (win.p < 0.05) == (win.lower > 0.5 or win.upper < 0.5)
        found.add("shares", c.probability_intervals(), SHARES.ravel())
        if number % 2:
            p_values.append(c.checks()["p"])
        else:
            found.add("means", groups := c.groups, np.array([0, GAP]), "mean_")
            found.add("sds", groups, 1.0, "sd_")
    assert_covers(found, study, SURVEYS / 2)
    assert_sizes(p_values, SURVEYS / 2)


@pytest.mark.parametrize(
    ("study", "surveys"),
    [(Study(10, "uneven"), SURVEYS), (Study(30, "survey"), 2 * SURVEYS)],
    ids=str,
)
def test_a_regression(study, surveys):
    found, p_values = Coverage(), []
    for number, rows in enumerate(study.surveys(surveys)):
        m = ov.fit("y ~ g", rows, **study.options)
        found.add("coefficient", m.coefficients, GAP)
        found.add("thresholds", m.thresholds, CUTS)
        if number % 2:
            p_values.append(m.checks()["p"].to_numpy())
        else:
            found.add("exact", win := m.superiority("g", 1, 0), OBSERVED)
            assert (win.p < 0.05) == (win.lower > 0.5 or win.upper < 0.5)
    assert_covers(found, study, surveys / 2)
    assert_sizes(p_values, surveys / 2)


def test_the_checks_find_a_real_difference_in_spread():
    found = []
    for rows in Study(60, alike=0.2).surveys(10):
        codes = rows["y"].cat.codes
        rows["y"] = np.where(rows["g"] & (rows["w"] > 2), np.where(codes > 2, 4, 0), codes)
        c = ov.compare(rows, "y", "g", cluster="c")
        found.append(
            [c.checks()["p"].iloc[0], ov.fit("y ~ g", rows, cluster="c").checks()["p"].iloc[1]]
        )
    assert (np.mean(np.less(found, 0.05), axis=0) > 0.7).all()


@pytest.mark.parametrize(
    "study", [Study(10, "within", 2, 0.8), Study(30, "within", 2, 0.8)], ids=str
)
def test_pairs(study):
    found, answers = Coverage(), pd.Index(range(5))
    tables = [rows["y"].cat.codes.to_numpy().reshape(-1, 2) for rows in study.surveys(200)]
    (many,) = Study(100_000, "within", 2, study.alike).surveys(1)
    moves = np.diff(many["y"].cat.codes.to_numpy().reshape(-1, 2))
    truth = np.array([(moves > 0).mean(), (moves == 0).mean(), (moves < 0).mean()])
    for pairs in tables:
        counts = np.bincount(pairs @ [5, 1], minlength=25).reshape(5, 5)
        p = ov.Paired.from_counts(pd.DataFrame(counts, answers, answers))
        found.add("win", p.win_probability(), OBSERVED)
        found.add("changes", p.changes, truth)
    assert_covers(found, study, 200)


@pytest.mark.parametrize(("answers", "alike"), [(1, 0.5), (4, 0.0), (4, 0.6), (3, 1.0)])
def test_the_errors_of_repeated_answers_are_those_of_simulated_studies(answers, alike):
    random, studies, people = np.random.default_rng(0), 1500, 40
    found = repeated_errors(SHARES[::-1], people, answers, alike)
    assert found.win == pytest.approx(OBSERVED)
    for expected, persons in (
        (found.naive, (2, people, answers)),
        (found.between, (2, people, 1)),
        (found.within, (1, people, 1)),
    ):
        latent = np.sqrt(1 - alike) * random.normal(size=(studies, 2, people, answers))
        latent += np.sqrt(alike) * random.normal(size=(studies, *persons)) + [[[0]], [[GAP]]]
        below = (latent.reshape(studies, 2, -1, 1) < CUTS).mean(axis=2)
        shares = np.diff(below, prepend=0, append=1)
        wins = np.einsum("sj,jk,sk->s", shares[:, 1], np.tri(5) - np.eye(5) / 2, shares[:, 0])
        assert wins.std() == pytest.approx(expected, rel=3.5 / np.sqrt(2 * studies))
