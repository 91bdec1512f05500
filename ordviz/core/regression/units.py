"""From the whitened fit to the origin and unit in which a regression is reported."""

from dataclasses import dataclass, replace

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.core.regression.diagnosis import Whitenings
from ordviz.core.regression.fit import RegressionFit
from ordviz.core.regression.prediction import Coefficients
from ordviz.errors import FitError

# The unit of the latent line is σ where the scale columns are 0. So many SDs from the data, as for
# a year, that would be an extrapolation which swamps every other coefficient's error.
_FAR_FROM_ZERO = 10


@dataclass(frozen=True)
class Units:
    """A reported latent value is `origin + unit ×` the whitened one."""

    origin: float
    unit: float
    values: Floats  # the thresholds, the intercept if there is one, β and γ
    jacobian: Floats  # of those in the `Coefficients`
    to_scale_origin: Floats  # what to add to the whitened scale columns to make σ = 1 there


def scale_origin(columns: Floats, shares: Floats) -> Floats:
    """0 for each of n × q columns, as in R and Stata; or its mean, where 0 is far outside it."""
    mean = shares @ columns
    is_far = mean**2 > _FAR_FROM_ZERO**2 * (shares @ (columns - mean) ** 2)
    return np.where(is_far & (columns.min(axis=0) * columns.max(axis=0) > 0), mean, 0.0)


def reported_units(
    inner: Coefficients, whitenings: Whitenings, z_origin: Floats, intercept: bool
) -> Units:
    """σ is 1 at `z_origin`. Either μ is 0 where the columns are, or the first threshold is 0."""
    x, z = whitenings
    to_origin = (z.centre - z_origin) @ z.matrix
    if abs(log_unit := to_origin @ inner.gamma) > 100:
        raise FitError(
            "The spread cannot be carried to where the terms of scale= are all 0. "
            "Wrap its numeric predictors in center(...)."
        )
    unit, cuts, slopes = float(np.exp(log_unit)), len(inner.thresholds), len(inner.beta)
    in_beta, in_gamma = slice(cuts, cuts + slopes), slice(cuts + slopes, None)
    finite, uncentre = np.isfinite(inner.thresholds), x.centre @ x.matrix
    centred = np.concatenate([np.where(finite, inner.thresholds, 0.0), inner.beta, inner.gamma])
    jacobian = np.eye(len(centred))
    jacobian[:cuts, in_beta], jacobian[in_beta, in_beta] = uncentre, x.matrix
    jacobian[: cuts + slopes] *= unit
    jacobian[in_gamma, in_gamma] = z.matrix
    values = jacobian @ centred
    jacobian[: cuts + slopes, in_gamma] = np.outer(values[: cuts + slopes], to_origin)
    origin = float(unit * (uncentre @ inner.beta))
    if intercept:
        first = int(finite.argmax())
        origin = float(-unit * inner.thresholds[first])
        values, jacobian = (
            np.concatenate([rows[:cuts] - rows[first], -rows[[first]], rows[cuts:]])
            for rows in (values, jacobian)
        )
    # Element by element, so that repeated and infinite thresholds stay exactly so.
    values[:cuts] = origin + unit * inner.thresholds
    return Units(origin, unit, values, jacobian, to_origin)


def units_with_nominal(
    inner: Coefficients, whitenings: Whitenings, z_origin: Floats, intercept: bool, own: list[int]
) -> Units:
    """`reported_units`, and then each of these location columns' effect at each threshold.

    The thresholds are those where the columns are 0.
    """
    x, (cuts, width), size = whitenings[0], inner.delta.shape, len(inner.covariance)
    # The whitened nominal columns are (columns − centre) @ to_own.
    to_own, ordinary = (x.matrix @ inner.to_nominal)[own], cuts + len(inner.beta) + len(inner.gamma)
    in_delta, to_zero = slice(ordinary, ordinary + inner.delta.size), -x.centre[own] @ to_own
    moved = np.eye(ordinary, size)
    moved[:cuts, in_delta] = np.kron(np.eye(cuts), to_zero)
    at_zero = replace(inner, thresholds=inner.thresholds + inner.delta @ to_zero)
    units = reported_units(at_zero, whitenings, z_origin, intercept)

    effects = units.unit * ((x.matrix[own] @ inner.beta)[:, None] - to_own @ inner.delta.T)
    slopes = np.zeros((width, cuts, size))
    slopes[..., cuts : cuts + len(inner.beta)] = units.unit * x.matrix[own, None]
    slopes[..., in_delta] = -units.unit * np.kron(np.eye(cuts), to_own[:, None])
    slopes[..., cuts + len(inner.beta) : ordinary] = effects[..., None] * units.to_scale_origin
    effects[:, ~np.isfinite(inner.thresholds)] = np.nan
    values, jacobian = (
        np.append(units.values, effects),
        np.vstack([units.jacobian @ moved, *slopes]),
    )
    return replace(units, values=values, jacobian=jacobian)


def in_units(fit: RegressionFit, units: Units) -> RegressionFit:
    """The same optimum with σ = 1 at the reported origin, where each reported slope is linear."""
    z, top = fit.model.scale_columns, fit.parameters.copy()
    top[: len(top) - len(z)] *= units.unit
    model = replace(fit.model, scale_columns=z + units.to_scale_origin[:, None])
    return replace(fit, model=model, parameters=top)
