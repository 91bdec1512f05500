"""What a fit by hand starts from, and what it aims at."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.core.likelihood import table_loglik
from ordviz.models.comparison.figures import table_of
from ordviz.models.comparison.model import Comparison
from ordviz.models.scenario import Scenario
from ordviz.models.scoring import midpoints


@dataclass(frozen=True)
class Target:
    """Some groups' counts, and the best that any means, spreads and thresholds can do on them.

    `best` is None where the likelihood has no finite maximum: `loglik` is then its limit.
    """

    counts: Floats
    best: Scenario | None
    loglik: float

    def loglik_of(self, scenario: Scenario) -> float:
        return table_loglik(self.counts, scenario.latent.probabilities)


def target_of(comparison: Comparison, groups: Sequence[Hashable], link: str) -> Target:
    """Fit these groups alone: thresholds shared with other groups could be beaten by hand."""
    table = table_of(comparison, groups)
    fit = Comparison(table, link=link)
    best = fit.scenario() if fit.groups["mean"].notna().all() else None
    return Target(table.counts, best, fit.loglik)


def blank_guess(comparison: Comparison, groups: Sequence[Hashable]) -> Scenario:
    """Every group alike in the middle of evenly spaced thresholds, in the units of the scores."""
    scores = comparison.tally.scores
    means = dict.fromkeys(groups, (scores[0] + scores[-1]) / 2)
    sds = dict.fromkeys(groups, max(len(scores) / 5, 0.6) * np.diff(scores).mean())
    cuts = midpoints(scores).tolist()
    return Scenario(means, sds, cuts, comparison.categories, comparison.link)
