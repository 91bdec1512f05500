"""League tables: small groups are pulled to the middle, and ranks have limits."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ordviz.checks import checked_level, number_within
from ordviz.core.algebra.whitening import Whitening
from ordviz.core.arrays import Flags, Floats, Integers
from ordviz.core.effects.ranks import ranks
from ordviz.core.intervals import wald_interval
from ordviz.core.links import get_link
from ordviz.core.mixed.fit import MixedFit
from ordviz.core.mixed.layout import Layout
from ordviz.core.mixed.league import design_effects, likely_ranks, ranks_not_ruled_out, unpooled
from ordviz.core.regression.fit import fit_regression
from ordviz.core.regression.structure import regression_model, threshold_basis
from ordviz.core.variance import Sample
from ordviz.data.formulas.random import Grouping, refuse_unfit_units
from ordviz.errors import DataError, FitError
from ordviz.models.display import Displayable
from ordviz.models.estimates import label_index
from ordviz.models.regression.mixed import chosen_factor, with_intercepts

if TYPE_CHECKING:
    from ordviz.models.comparison.model import Comparison
    from ordviz.models.regression.fitting import Fitted


class Standings(NamedTuple):
    """A league at one amount of pooling. Each array has a value for each group."""

    estimate: Floats
    se: Floats
    lower: Floats
    upper: Floats
    rank: Integers  # 1 is the highest
    best_rank: Integers
    worst_rank: Integers


@dataclass(frozen=True, eq=False, repr=False)
class League(Displayable):
    """Each group's effect, from none of the pooling to the fitted amount. Made by `.league()`.

    An effect is a distance from the average group, on the link's usual scale.

    Attributes
    ----------
    name, groups, n
        What the groups are, their labels, and how many answers each has.
    sd : float
        The fitted SD of the true effects.
    at_an_end : ndarray of bool
        Groups whose answers are all the lowest or all the highest. Unpooled, such a group is put
        where that has an even chance.

    Examples
    --------
    >>> import ordviz as ov
    >>> league = ov.compare(ov.dataset("wine"), "rating", "judge").league()
    >>> [round(float(league.at(pooling).estimate.max()), 2) for pooling in (0, 1)]
    [0.84, 0.39]
    >>> league.table().iloc[0][["rank", "best_rank", "worst_rank"]].tolist()
    [1.0, 1.0, 7.0]
    """

    name: Any
    groups: tuple[Any, ...]
    n: Integers
    sd: float
    at_an_end: Flags
    level: float
    _ends: Floats  # unpooled and pooled: the effects, their variances, and the best and worst ranks

    def at(self, pooling: float = 1.0) -> Standings:
        """As arrays, quickly. `pooling` runs from 0, which is none, to 1, the fitted amount."""
        pooling = number_within("pooling", pooling, 0, 1)
        estimate, variance, best, worst = (1 - pooling) * self._ends[0] + pooling * self._ends[1]
        se, rank = np.sqrt(variance), ranks(estimate)
        best = np.minimum(np.floor(best + 1e-9).astype(np.intp), rank)
        worst = np.maximum(np.ceil(worst - 1e-9).astype(np.intp), rank)
        return Standings(estimate, se, *wald_interval(estimate, se, self.level), rank, best, worst)

    def table(self, pooling: float = 1.0) -> pd.DataFrame:
        """`at` as a table of estimates, highest first."""
        columns = self.at(pooling)._asdict() | {"n": self.n}
        table = pd.DataFrame(columns, label_index(self.groups, self.name))
        return table.sort_values("rank", kind="stable")

    def _sections(self) -> list[str | pd.DataFrame]:
        pooled = f"Groups are pooled by the fitted amount. The SD of true effects is {self.sd:.4f}."
        return ["League table", pooled, self.table()]


def league_of_table(comparison: "Comparison", level: float) -> League:
    """From a random intercept for each group, fitted to what the counts are worth."""
    table = comparison.tally
    if table.sample.weighted:
        raise DataError(
            "A league table needs a true likelihood, which survey weights do not give. Compare "
            "without weights=, or use versus."
        )
    people = table.people[:, table.people.any(axis=0)]
    if people.shape[1] < 2:
        raise FitError("Everyone gave the same answer, so there is nothing to rank.")
    answer, group = np.nonzero(people.T)
    name, units = str(table.group_name or "group"), Grouping(group, list(table.groups))
    refuse_unfit_units({name: units}, people)
    if table.clustering is not None:
        people = people / design_effects(table.people, table.clustering)[:, None]
    none, basis = np.empty((0, len(group))), threshold_basis("free", people.shape[1] - 1)
    sample, still = Sample.of(people[group, answer]), Whitening(np.empty(0), np.empty((0, 0)))
    model = regression_model(get_link(comparison.link), answer, sample, none, none, basis)
    fit = with_intercepts(fit_regression(model, (still, still)), {name: group})
    return _league(fit, 0, name, units, table.people.sum(axis=1), level)


def league_of_fit(fitted: "Fitted", factor: str | None, level: float) -> League:
    """Of one factor's units, allowing for the predictors and any other factor."""
    name = chosen_factor(fitted.data.groupings, factor)
    assert isinstance(fitted.fit, MixedFit)
    units = Grouping(fitted.cells.groupings[name], fitted.data.groupings[name].labels)
    factor_at = list(fitted.data.groupings).index(name)
    return _league(fitted.fit, factor_at, name, units, fitted.factors[name].answers, level)


def _league(
    fit: MixedFit, factor: int, name: str, units: Grouping, answers: Floats, level: float
) -> League:
    own, layout, level = fit.factors[factor], Layout(fit.model, [units.codes]), checked_level(level)
    if len(fit.factors) == 1:
        alone, noise, at_an_end = unpooled(layout, fit.parameters, own.modes)
    else:
        alone, noise, at_an_end = own.alone, own.noise, layout.at_an_end
    # An error in the average is the same for all groups, so it moves no rank.
    ends = [
        [alone, noise + own.of_the_mean, *ranks_not_ruled_out(alone, noise, level)],
        [
            own.modes,
            own.variances,
            *likely_ranks(own.modes, own.own_variances, level),
        ],
    ]
    n = answers.astype(np.intp)
    for array in (n, at_an_end):
        array.flags.writeable = False
    return League(name, tuple(units.labels), n, own.sd, at_an_end, level, np.array(ends))
