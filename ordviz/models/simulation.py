"""Thought experiments on a scenario: repeated surveys, and a group with thresholds of its own."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial

import numpy as np

from ordviz.core.arrays import Floats, Integers
from ordviz.core.groups.fit import GroupFit, fit_groups
from ordviz.core.groups.many import fit_many
from ordviz.core.groups.pairs import latent_wins, observed_wins
from ordviz.core.intervals import wald_interval
from ordviz.core.variance import Sample
from ordviz.models.scenario import Scenario

_LEVEL = 0.95
_BATCH = 34  # surveys that are fitted together; always the same ones, so that no result shifts


class _Batch:
    """Some surveys, fitted together, but for any that are too sparse for that."""

    def __init__(self, scenario: Scenario, n: int, seed: int, first: int) -> None:
        link, location, scale, thresholds, shares = scenario.latent
        shares = shares / shares.sum(axis=1, keepdims=True)
        draws = (np.random.default_rng([seed, first + at]) for at in range(_BATCH))
        self.people = np.array([draw.multinomial(n, shares) for draw in draws], dtype=float)
        self._scenario, self._sample = scenario, Sample.of(np.concatenate(self.people))
        self._alone: dict[int, GroupFit] = {}
        used = shares.any(axis=0)
        cuts = thresholds[np.flatnonzero(used)[:-1]]
        self._has_unit = len(cuts) > 1
        if not len(cuts):  # all give the same answer, so there will be nothing to fit
            used, cuts = np.full(len(used), True), np.zeros(len(thresholds))
        self._fit, self._is_plain = fit_many(link, self.people[..., used], location, scale, cuts)

    def _others(self, count: int) -> Iterator[tuple[int, GroupFit]]:
        for at in np.flatnonzero(~self._is_plain[:count]).tolist():
            if at not in self._alone:
                people = self.people[at]
                is_binary = np.count_nonzero(people.any(axis=0)) == 2
                self._alone[at] = fit_groups(self._fit.link, Sample.of(people), is_binary)[0]
            yield at, self._alone[at]

    def win_intervals(self, a: int, b: int, scale: str, count: int) -> Floats:
        firsts, sample = self.people.shape[1] * np.arange(count), self._sample
        if scale == "observed":
            return observed_wins(sample, firsts + a, firsts + b, _LEVEL)[:, [0, 2, 3]]
        rows = latent_wins(self._fit, sample, firsts + a, firsts + b, _LEVEL)
        for at, fit in self._others(count):
            rows[at] = latent_wins(fit, sample, np.array([a]), np.array([b]), _LEVEL)[0]
        return rows[:, [0, 2, 3]]

    def estimates(self, count: int) -> Floats:
        found = _with_limits(self._fit).reshape(_BATCH, -1, 2, 3)[:count]
        if not self._has_unit:
            return found * np.nan
        for at, fit in self._others(count):
            pinned = _in_true_units(fit, self._scenario)
            found[at] = _with_limits(pinned) if pinned else np.nan
        return found


class Surveys:
    """Simulated surveys of `n` people a group, each fitted once however often it is asked for."""

    def __init__(self, scenario: Scenario, n: int, seed: int) -> None:
        self._scenario, self._n = scenario, n
        self._batch = cache(partial(_Batch, scenario, n, seed))

    def _first(self, count: int, figures: Callable[[_Batch, int], Floats]) -> Floats:
        starts = range(0, count, _BATCH)
        return np.concatenate([figures(self._batch(at), min(count - at, _BATCH)) for at in starts])

    def win_intervals(self, pair: tuple[Hashable, Hashable], scale: str, count: int) -> Floats:
        """The estimate and its 95% limits from each of the first so many, shape (count, 3)."""
        a, b = map(self._scenario.position, pair)
        return self._first(count, lambda batch, some: batch.win_intervals(a, b, scale, some))

    def estimates(self, count: int) -> Floats:
        """Each group's mean and SD in true units, with their 95% limits: (count, G, 2, 3)."""
        return self._first(count, _Batch.estimates)

    def shares(self, number: int) -> Floats:
        """The answers of one survey, counting from 0."""
        return self._batch(number - number % _BATCH).people[number % _BATCH] / self._n


def _with_limits(fit: GroupFit) -> Floats:
    mean, sd = fit.link.mean_sd(fit.location, fit.scale)
    centres = np.array([mean, np.log(sd)])
    found = np.array([centres, *wald_interval(centres, fit.mean_errors(), _LEVEL)]).T
    found[:, 1] = np.exp(found[:, 1])
    return found


def _in_true_units(fit: GroupFit, truth: Scenario) -> GroupFit | None:
    """The fit with its outermost thresholds at their true values. None if it has only one."""
    finite = np.flatnonzero(np.isfinite(fit.thresholds))
    if not finite.size or fit.thresholds[finite[0]] == fit.thresholds[finite[-1]]:
        return None
    first, last = finite[0], finite[-1]
    return fit.pinned(first, last, truth.thresholds[first], truth.thresholds[last])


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
