"""A regression's estimates as tables."""

import numpy as np
import pandas as pd

from ordviz.core.intervals import standard_error
from ordviz.core.regression.profile import profile_interval
from ordviz.core.regression.units import in_units, reported_units, scale_origin
from ordviz.models.estimates import INTERVAL_COLUMNS, estimate_table, nested_index, threshold_index
from ordviz.models.regression.fitting import Fitted
from ordviz.progress import with_progress


class Reported:
    """Thresholds, intercept (if any), β and γ as users see them, with their covariance."""

    def __init__(self, fitted: Fitted, intercept: bool) -> None:
        cells, inner, data = fitted.cells, fitted.coefficients, fitted.data
        self._fitted = fitted
        self.scale_origin = scale_origin(data.scale.matrix, cells.profile_shares)
        self.units = reported_units(inner, cells.whitenings, self.scale_origin, intercept)
        self._plain, self._padded = (
            self.units.jacobian @ covariance @ self.units.jacobian.T
            for covariance in (inner.plain_covariance, inner.covariance)
        )
        self.names = {
            "threshold": list(threshold_index(data.categories)),
            "location": ["Intercept"] * intercept + list(data.location.design.names),
            "scale": list(data.scale.design.names),
        }
        self._parts = np.repeat(list(self.names), [len(names) for names in self.names.values()])

    def table(self, part: str, level: float) -> pd.DataFrame:
        """The estimates of the "threshold", "location" or "scale" part."""
        at, is_test = self._parts == part, part != "threshold"
        index = pd.Index(self.names[part], name="coefficient" if is_test else part, dtype=str)
        plain, padded = (standard_error(np.diag(x)[at]) for x in (self._plain, self._padded))
        df = self._fitted.coefficients.df
        return estimate_table(index, self.units.values[at], plain, level, is_test, padded, df)

    def covariance_table(self) -> pd.DataFrame:
        pairs = [(part, name) for part, names in self.names.items() for name in names]
        index, known = nested_index(pairs, ["part", "name"]), np.isfinite(self.units.values)
        return pd.DataFrame(np.where(np.outer(known, known), self._plain, np.nan), index, index)

    def profile_table(self, part: str, level: float) -> pd.DataFrame:
        """The slopes of the "location" or "scale" part, with profile-likelihood intervals."""
        self._fitted.need_likelihood("A profile interval", "the intervals in coefficients")
        fit, (x, z) = in_units(self._fitted.fit, self.units), self._fitted.cells.whitenings
        matrix, after = (z.matrix, 0) if part == "scale" else (x.matrix, len(z.matrix))
        contrasts = np.pad(matrix, [(0, 0), (len(fit.parameters) - len(matrix) - after, after)])
        table = self.table(part, level)[INTERVAL_COLUMNS].tail(len(matrix))
        bounds = [
            profile_interval(fit.model, fit.parameters, contrast, se, level)
            for contrast, se in zip(with_progress(contrasts, "Profiling"), table["se"], strict=True)
        ]
        lower, upper = np.reshape(bounds, (-1, 2)).T
        return table.assign(lower=lower, upper=upper)
