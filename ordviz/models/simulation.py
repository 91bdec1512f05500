"""Thought experiments on a scenario: repeated surveys, and a group with thresholds of its own."""

from collections.abc import Hashable
from itertools import combinations

import numpy as np

from ordviz.core.arrays import Floats, Integers
from ordviz.models.comparison.model import Comparison
from ordviz.models.comparison.table import GroupTable
from ordviz.models.scenario import Scenario


def survey(scenario: Scenario, n: int, seed: int, number: int) -> Comparison:
    """The fit of one simulated survey of ``n`` people a group. Each ``number`` is another one."""
    shares = scenario.latent.probabilities
    rng = np.random.default_rng([seed, number])
    people = rng.multinomial(n, shares / shares.sum(axis=1, keepdims=True)).astype(float)
    table = GroupTable(
        scenario.groups, scenario.categories, people, people, None, [], {}, None, None
    )
    return Comparison(table, link=scenario.link)


class Surveys:
    """Surveys of a scenario, each fitted once however often it is asked for."""

    def __init__(self, scenario: Scenario, n: int, seed: int) -> None:
        self._design = scenario, n, seed
        self._intervals: dict[Hashable, list[tuple[float, float, float]]] = {}
        self._figures: dict[int, tuple[Floats, Floats]] = {}

    def win_intervals(self, pair: tuple[Hashable, Hashable], scale: str, count: int) -> Floats:
        """The estimate, lower and upper limit from each of the first so many, shape (count, 3)."""
        known = self._intervals.setdefault((pair, scale), [])
        for number in range(len(known), count):
            win = survey(*self._design, number).win_probability(*pair, scale)
            known.append((win.estimate, win.lower, win.upper))
        return np.array(known[:count])

    def figures(self, number: int) -> tuple[Floats, Floats]:
        """One survey's shares; and by group its mean and SD in true units, each with its limits."""
        if number not in self._figures:
            fit, truth = survey(*self._design, number), self._design[0]
            pinned = in_true_units(fit, truth)
            columns = [name + end for name in ("mean", "sd") for end in ("", "_lower", "_upper")]
            unknown = np.full((len(truth.groups), len(columns)), np.nan)
            estimates = pinned.groups[columns].to_numpy() if pinned else unknown
            self._figures[number] = fit.shares().to_numpy(), estimates
        return self._figures[number]


def draw_pairs(
    scenario: Scenario, pair: tuple[Hashable, Hashable], count: int, seed: int
) -> tuple[Floats, Floats, Integers]:
    """Pairs of people: their ranks within their groups, latent values and answers, each (count, 2).

    A seed fixes the ranks, so each person stays put as the scenario changes around them.
    """
    link, location, scale, thresholds, _ = scenario.latent
    rows = [scenario.position(group) for group in pair]
    ranks = np.random.default_rng(seed).uniform(1e-12, 1, (count, 2))
    values = location[rows] + scale[rows] * link.quantile(ranks)
    return ranks, values, np.searchsorted(thresholds, values)


def in_true_units(fit: Comparison, truth: Scenario) -> Comparison | None:
    """The fit with its outermost thresholds at their true values. None if it has only one."""
    cuts = fit.thresholds["estimate"].to_numpy()
    usable = np.flatnonzero(np.isfinite(cuts)).tolist()
    apart = [(i, j) for i, j in combinations(usable, 2) if cuts[i] < cuts[j]]
    if not apart:
        return None
    widest = max(apart, key=lambda ends: ends[1] - ends[0])
    return fit.refit(pin={k + 1: truth.thresholds[k] for k in widest})


def own_thresholds(
    scenario: Scenario, group: Hashable, shift: float, stretch: float
) -> tuple[Floats, Scenario]:
    """Move one group's thresholds, and find the shared-threshold scenario with the same answers.

    The group's thresholds are stretched about their middle and then shifted. Returns every
    group's thresholds, shape (G, K − 1), and what a fit to endless data would report.
    """
    shared = scenario.latent.thresholds
    finite = shared[np.isfinite(shared)]
    middle = (finite[0] + finite[-1]) / 2
    thresholds = np.tile(shared, (len(scenario.groups), 1))
    thresholds[scenario.position(group)] = middle + shift + stretch * (shared - middle)
    mean = middle + (scenario.means[group] - shift - middle) / stretch
    apparent = scenario.replace(means={group: mean}, sds={group: scenario.sds[group] / stretch})
    return thresholds, apparent
