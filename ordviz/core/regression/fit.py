"""Fit a regression: climb the likelihood, make sure of the top, and work out the covariance."""

from dataclasses import dataclass

import numpy as np

from ordviz.core.algebra.whitening import leverage
from ordviz.core.arrays import Floats
from ordviz.core.regression.diagnosis import Whitenings, blame, is_usable
from ordviz.core.regression.likelihood import RegressionLikelihood
from ordviz.core.regression.starts import climb
from ordviz.core.regression.structure import without_scale
from ordviz.core.variance import covariances


@dataclass(frozen=True)
class RegressionFit:
    """A maximum of the likelihood on whitened columns."""

    model: RegressionLikelihood
    parameters: Floats
    loglik: float
    plain_covariance: Floats  # as R gives it
    covariance: Floats  # as intervals need it


def fit_regression(model: RegressionLikelihood, whitenings: Whitenings) -> RegressionFit:
    """Raises Separation rather than return estimates that have not converged."""
    optimum = climb(model)
    if not is_usable(model, whitenings, optimum):
        if len(model.scale_columns):
            # If this fails too, the fault lies with the location's columns.
            fit_regression(without_scale(model), whitenings)
        raise blame(model, whitenings, optimum)
    x, z, sample = model.location_columns, model.scale_columns, model.sample
    plain, padded = covariances(
        optimum,
        sample,
        lambda squares: leverage(np.vstack([x, z]) if len(z) else x, sample.totals, squares),
    )
    return RegressionFit(
        model, optimum.parameters, optimum.point.loglik, plain.shared, padded.shared
    )
