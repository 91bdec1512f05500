"""Stochastic superiority of one value of a predictor over another, by four methods."""

from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ordviz.checks import one_of
from ordviz.core.effects.difference import shortcut
from ordviz.core.intervals import even_chance_p
from ordviz.core.links import LINKS
from ordviz.core.regression.prediction import Prediction
from ordviz.core.regression.superiority import (
    approximate_superiority,
    latent_superiority,
    observed_superiority,
)
from ordviz.data.formulas.predictors import find_predictor
from ordviz.errors import DataError, FitError
from ordviz.models.estimates import INTERVAL_COLUMNS, WinProbability, nested_index
from ordviz.models.regression.averages import Population
from ordviz.models.regression.fitting import Fitted
from ordviz.models.regression.nominal import refuse_latent
from ordviz.progress import with_progress

METHODS = {
    "exact": "Observed win probability, averaged over rows,",
    "pooled": "Observed win probability, with rows pooled,",
    "latent": "Latent win probability, averaged over rows,",
    "approximate": "Latent win probability, from the coefficient alone,",
}


def as_row(win: WinProbability) -> pd.DataFrame:
    """One win probability as a table of estimates."""
    return pd.DataFrame([{name: getattr(win, name) for name in (*INTERVAL_COLUMNS, "p")}])


class Contrast:
    """Everyone in the data with a predictor at one value, against everyone at another."""

    def __init__(
        self, fitted: Fitted, predictor: str, value: Any, other: Any, held: Mapping[str, Any]
    ) -> None:
        population = Population(fitted, find_predictor(fitted.data.predictors, predictor), held)
        if predictor in held:
            raise DataError(f"{predictor!r} is what is compared, so it cannot be in at= or by=.")
        self._shares, self._predictor = population.shares, predictor
        self._sides = [fitted.prediction(population.at(setting)) for setting in (value, other)]
        self._of_whom = f"of {predictor} = {value} over {predictor} = {other}"
        if held:
            self._of_whom += ", at " + " and ".join(f"{name} = {x}" for name, x in held.items())

    def judge(self, fitted: Fitted, method: str, level: float) -> WinProbability:
        """`fitted` may have any link, but must be of the same cells."""
        one_of("method", method, METHODS)
        a, b = (fitted.predicted(side.x, side.z) for side in self._sides)
        if method in ("latent", "approximate"):
            refuse_latent(fitted.data, self._predictor, f"The {method} method", 'method="exact"')
        tie = 0.0
        if method == "approximate":
            figures = self._approximate(a, b, level)
        elif method == "latent":
            figures = latent_superiority(a, b, self._shares, level)
        else:
            figures, tie = observed_superiority(a, b, self._shares, level, method == "pooled")
        estimate, se, lower, upper = figures.tolist()
        description = f"{METHODS[method]} {self._of_whom}, {fitted.scope}".removesuffix(", ")
        # The curve on whose scale each method makes its interval.
        curves = {"approximate": shortcut(a.fit.link)[0], "latent": LINKS["probit"]}
        p = even_chance_p(curves.get(method, LINKS["logit"]), estimate, se, a.fit.df)
        return WinProbability(description, estimate, se, lower, upper, level, tie, p)

    def _approximate(self, a: Prediction, b: Prediction, level: float) -> np.ndarray:
        has_scale = len(a.fit.gamma) > 0
        figures = None if has_scale else approximate_superiority(a, b, level)
        if figures is None:
            cause = "a scale model" if has_scale else "an interaction"
            raise DataError(
                f"The approximate method needs one coefficient for {self._predictor!r}, and with "
                f'{cause} its effect differs from row to row. Use method="latent" or "exact".'
            )
        return figures

    def table(self, fitted: Fitted, level: float) -> pd.DataFrame:
        """Methods against links. What cannot be done is NaN, with the reason in `note`."""
        rows, pairs = [], list(product(METHODS, LINKS))
        under = cache(lambda link: Fitted(fitted.cells, link, fitted.structure, fitted.unit))
        for method, link in with_progress(pairs, "Comparing methods and links"):
            try:
                result = self.judge(under(link), method, level)
                rows.append([*(getattr(result, name) for name in INTERVAL_COLUMNS), ""])
            except (DataError, FitError) as refusal:
                rows.append([*[np.nan] * len(INTERVAL_COLUMNS), str(refusal)])
        index = nested_index(pairs, ["method", "link"])
        return fitted.scoped(pd.DataFrame(rows, index, [*INTERVAL_COLUMNS, "note"]))
