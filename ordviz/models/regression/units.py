"""From the whitened fit to the origin and unit in which a regression is reported."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ordviz.core.arrays import Floats
from ordviz.core.intervals import standard_error
from ordviz.core.regression.profile import profile_interval
from ordviz.errors import DataError, FitError
from ordviz.models.estimates import estimate_table, nested_index, threshold_index
from ordviz.models.regression.fitting import Fitted
from ordviz.progress import with_progress

# The unit of the latent line is σ where the scale columns are 0. So many SDs from the data, as for
# a year, that would be an extrapolation which swamps every other coefficient's error.
_FAR_FROM_ZERO = 10


class Reported:
    """Thresholds, intercept (if any), β and γ as users see them, with their covariance."""

    def __init__(self, fitted: Fitted, intercept: bool) -> None:
        self._fitted, self._has_intercept = fitted, intercept
        cells, inner, data = fitted.cells, fitted.coefficients, fitted.data
        x_matrix, z_matrix = cells.x_whitening.matrix, cells.z_whitening.matrix
        self.scale_origin = _scale_origin(fitted)
        self._to_origin = (cells.z_whitening.centre - self.scale_origin) @ z_matrix
        log_unit = self._to_origin @ inner.gamma
        if abs(log_unit) > 100:
            raise FitError(
                "The spread cannot be carried to where the terms of scale= are all 0. "
                "Wrap its numeric predictors in center(...)."
            )
        self.unit = np.exp(log_unit)

        cuts, slopes = len(inner.thresholds), len(inner.beta)
        in_beta, in_gamma = slice(cuts, cuts + slopes), slice(cuts + slopes, None)
        finite = np.isfinite(inner.thresholds)
        centred = np.concatenate([np.where(finite, inner.thresholds, 0.0), inner.beta, inner.gamma])
        uncentre = cells.x_whitening.centre @ x_matrix
        jacobian = np.eye(len(centred))
        jacobian[:cuts, in_beta], jacobian[in_beta, in_beta] = uncentre, x_matrix
        jacobian[: cuts + slopes] *= self.unit
        jacobian[in_gamma, in_gamma] = z_matrix
        values = jacobian @ centred
        jacobian[: cuts + slopes, in_gamma] = np.outer(values[: cuts + slopes], self._to_origin)
        # What to add to the whitened μ, once that is in this unit.
        self.origin = float(self.unit * (uncentre @ inner.beta))

        names = list(data.location.design.names)
        if intercept:
            first = int(finite.argmax())
            self.origin = float(-self.unit * inner.thresholds[first])
            values, jacobian = (_first_cut_at_zero(x, cuts, first) for x in (values, jacobian))
            names.insert(0, "Intercept")
        # Element by element, so that repeated and infinite thresholds stay exactly so.
        values[:cuts] = self.origin + self.unit * inner.thresholds
        self.values, self.covariance = values, jacobian @ inner.covariance @ jacobian.T
        self.names = {
            "threshold": list(threshold_index(data.categories)),
            "location": names,
            "scale": list(data.scale.design.names),
        }
        self._starts = {"threshold": 0, "location": cuts, "scale": cuts + len(names)}

    def table(self, part: str, level: float) -> pd.DataFrame:
        """The estimates of the "threshold", "location" or "scale" part."""
        at = slice(self._starts[part], self._starts[part] + len(self.names[part]))
        is_test = part != "threshold"
        index = pd.Index(self.names[part], name="coefficient" if is_test else part, dtype=str)
        se = standard_error(np.diag(self.covariance)[at])
        return estimate_table(index, self.values[at].copy(), se, level, is_test)

    def covariance_table(self) -> pd.DataFrame:
        pairs = [(part, name) for part, names in self.names.items() for name in names]
        index = nested_index(pairs, ["part", "name"])
        known = np.isfinite(self.values)
        return pd.DataFrame(np.where(np.outer(known, known), self.covariance, np.nan), index, index)

    def profile_table(self, part: str, level: float) -> pd.DataFrame:
        """The slopes of the "location" or "scale" part, with profile-likelihood intervals."""
        cells, fit = self._fitted.cells, self._fitted.fit
        if cells.squared_weights is not None:
            raise DataError(
                "Profile intervals need a true likelihood, which survey weights do not give. "
                "Use the Wald intervals in coefficients."
            )
        # With σ = 1 at the reported origin, each reported slope is linear in the parameters.
        model = replace(fit.model, scale_columns=cells.z + self._to_origin[:, None])
        top, first_gamma = fit.parameters.copy(), len(fit.parameters) - len(cells.z)
        top[:first_gamma] *= self.unit
        table = self.table(part, level)[["estimate", "se", "lower", "upper"]]
        if part == "scale":
            matrix, start = cells.z_whitening.matrix, first_gamma
        else:
            matrix, start = cells.x_whitening.matrix, first_gamma - len(cells.x)
            table = table.iloc[int(self._has_intercept) :]
        contrasts = np.zeros((len(matrix), len(top)))
        contrasts[:, start : start + len(matrix)] = matrix
        bounds = np.reshape(
            [
                profile_interval(model, top, contrast, se, level)
                for contrast, se in zip(
                    with_progress(contrasts, "Profiling"), table["se"], strict=True
                )
            ],
            (-1, 2),
        )
        return table.assign(lower=bounds[:, 0], upper=bounds[:, 1])


def _scale_origin(fitted: Fitted) -> Floats:
    """0 for each scale column, as in R and Stata; or its mean, where 0 is far outside the data."""
    columns, shares = fitted.data.scale.matrix, fitted.cells.profile_shares
    mean = shares @ columns
    is_far = mean**2 > _FAR_FROM_ZERO**2 * (shares @ (columns - mean) ** 2)
    return np.where(is_far & (columns.min(axis=0) * columns.max(axis=0) > 0), mean, 0.0)


def _first_cut_at_zero(values: Floats, cuts: int, first: int) -> Floats:
    return np.concatenate([values[:cuts] - values[first], -values[[first]], values[cuts:]])
