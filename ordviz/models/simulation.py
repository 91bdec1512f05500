"""Thought experiments on a scenario: repeated surveys, and a group with thresholds of its own."""

from collections.abc import Hashable
from itertools import combinations

import numpy as np

from ordviz.core.arrays import Floats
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
