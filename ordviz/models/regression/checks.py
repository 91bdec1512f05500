"""Tests of a regression's assumptions, of one fit against another, and of rescoring."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ordviz.core.algebra.whitening import whiten
from ordviz.core.arrays import Floats
from ordviz.core.checks.regression import Evidence, weigh_extension, with_own_cuts, with_scale
from ordviz.core.intervals import chi_square_p
from ordviz.core.regression.fit import climb, regression_model
from ordviz.data.formulas.observations import Part
from ordviz.errors import DataError, listing
from ordviz.models.display import Displayable, format_number
from ordviz.models.estimates import nested_index
from ordviz.models.regression.fitting import Fitted
from ordviz.models.rescoring import Rescoring, rescore
from ordviz.progress import with_progress

_MOST_OWN_CUTS = 1000


@dataclass(frozen=True, repr=False)
class LikelihoodRatio(Displayable):
    """A test of a smaller fit against a larger one: `statistic`, `df` and `p`.

    Examples
    --------
    >>> import ordviz as ov
    >>> wine = ov.dataset("wine")
    >>> test = ov.fit("rating ~ temp", wine).lr_test(ov.fit("rating ~ temp + contact", wine))
    >>> test.df, test.p < 0.01
    (1, True)
    """

    statistic: float
    df: int
    p: float

    def _sections(self) -> list[str | pd.DataFrame]:
        figures = f"χ² = {self.statistic:.4f} on {self.df} df, p = {format_number(self.p)}."
        return ["Likelihood-ratio test", f"{figures} A small p favours the larger model."]


def check_assumptions(fitted: Fitted) -> pd.DataFrame:
    """The table behind `Regression.checks`."""
    location, scale = fitted.data.location.design.terms, fitted.data.scale.design.terms
    tests = [("proportional odds", term, _proportional_odds) for term in location]
    tests += [("equal variance", term, _equal_variance) for term in location | scale]
    found = {
        (assumption, term): test(fitted, term)
        for assumption, term, test in with_progress(tests, "Checking assumptions")
    }
    return pd.DataFrame(
        [(e.statistic, e.df, chi_square_p(e.statistic, e.df), e.test) for e in found.values()],
        nested_index(list(found), ["assumption", "term"]),
        ["statistic", "df", "p", "test"],
    )


def _whitened(fitted: Fitted, part: Part, columns: list[int]) -> Floats:
    rows = part.matrix[:, columns]
    return whiten(rows).apply(rows, fitted.cells.profile)


def _proportional_odds(fitted: Fitted, term: str) -> Evidence:
    """The model with an effect of this term at each cut against the model with one effect."""
    fit, part = fitted.fit, fitted.data.location
    columns = part.design.terms[term]
    if len(columns) * fit.model.cuts > _MOST_OWN_CUTS:
        return Evidence(np.nan, 0, "none: too many parameters")
    larger = with_own_cuts(fit.model, fit.structure, _whitened(fitted, part, columns))
    return weigh_extension(larger, fit.parameters, fitted.cells.squared_weights)


def _equal_variance(fitted: Fitted, term: str) -> Evidence:
    """The model with this term in its scale against the model without."""
    data, cells, fit = fitted.data, fitted.cells, fitted.fit
    model, parameters, part = fit.model, fit.parameters, data.location
    if term in data.scale.design.terms:
        part = data.scale
        others = [at for t, columns in part.design.terms.items() if t != term for at in columns]
        z = _whitened(fitted, part, others)
        model = regression_model(
            model.link, cells.category, cells.totals, cells.x, z, fit.structure
        )
        optimum = climb(model)
        if not optimum.settled:
            return Evidence(np.nan, 0, "none")
        parameters = optimum.parameters
    larger = with_scale(model, _whitened(fitted, part, part.design.terms[term]))
    return weigh_extension(larger, parameters, cells.squared_weights)


def likelihood_ratio(one: Fitted, other: Fitted) -> LikelihoodRatio:
    """Refuses unless both are fits of the same answers and one contains the other."""
    small, large = sorted((one, other), key=lambda fitted: len(fitted.fit.parameters))
    if small.data.weights is not None or large.data.weights is not None:
        raise DataError(
            "A likelihood ratio is not chi-square under survey weights. Use the z tests in "
            "coefficients, or checks()."
        )
    if not all(
        np.array_equal(getattr(small.data, name), getattr(large.data, name))
        for name in ("position", "category", "people")
    ):
        raise DataError(
            "The two fits are not of the same answers. Fit both to the same rows and categories: "
            "drop rows with a missing value in either model first."
        )
    if small.link != large.link:
        raise DataError("Fits with different links are not nested. Compare their AIC.")
    df = len(large.fit.parameters) - len(small.fit.parameters)
    if df == 0 or not _contains(large, small):
        raise DataError("Neither fit is the other with something added. Compare their AIC.")
    statistic = max(2 * (large.fit.loglik - small.fit.loglik), 0.0)
    return LikelihoodRatio(statistic, df, chi_square_p(statistic, df))


def _contains(large: Fitted, small: Fitted) -> bool:
    keys = large.data.profile * len(small.data.profiles) + small.data.profile
    profiles = np.divmod(pd.unique(keys), len(small.data.profiles))

    def spans(fitted: Fitted, at: np.ndarray) -> list[Floats]:
        x = fitted.cells.x_whitening.apply(fitted.data.location.matrix, at)
        z = fitted.cells.z_whitening.apply(fitted.data.scale.matrix, at)
        return [fitted.fit.structure, *(np.vstack([np.ones(len(at)), c]).T for c in (x, z))]

    return all(
        np.allclose(outer @ np.linalg.lstsq(outer, inner)[0], inner, atol=1e-6)
        for outer, inner in zip(spans(large, profiles[0]), spans(small, profiles[1]), strict=True)
    )


def rescore_coefficient(fitted: Fitted, name: str) -> Rescoring:
    """From the least-squares regressions of 1[Y > k] on the location columns."""
    cells, design = fitted.cells, fitted.data.location.design
    columns = {term: own[0] for term, own in design.terms.items() if len(own) == 1}
    columns |= {column: at for at, column in enumerate(design.names)}
    if not isinstance(name, str) or name not in columns:
        raise DataError(f"{name!r} is not one coefficient. Choose from {listing(design.names)}.")
    shares = cells.totals / cells.totals.sum()
    x = cells.x - (cells.x @ shares)[:, None]
    row = cells.x_whitening.matrix[columns[name]]
    # A least-squares coefficient is a sum of the outcomes, each with a fixed influence.
    influence = np.linalg.solve((x * shares) @ x.T, row) @ x * shares
    by_category = np.zeros(len(cells.used))
    by_category[cells.used] = np.bincount(cells.category, influence)
    description = f"Least-squares coefficient of {design.names[columns[name]]}"
    by_cut = by_category[:0:-1].cumsum()[::-1]
    return rescore(description, fitted.data.categories, by_cut, 100 * np.abs(influence).sum())
