"""Fit a regression: climb the likelihood, make sure of the top, and work out the covariance."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ordviz.core.algebra.whitening import leverage
from ordviz.core.arrays import Floats
from ordviz.core.regression.diagnosis import Whitenings, blame, is_usable, refuse_bad_gaps
from ordviz.core.regression.likelihood import RegressionLikelihood
from ordviz.core.regression.starts import climb
from ordviz.core.regression.structure import without_scale
from ordviz.core.variance import covariances
from ordviz.errors import FitError

# A sandwich squares the weights, so rounding swamps a term whose people weigh less than this.
_LIGHTEST = 1e-6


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
    _refuse_weightless_terms(model)
    optimum = climb(model)
    refuse_bad_gaps(model, optimum)
    if not is_usable(model, whitenings, optimum):
        if len(model.scale_columns):
            # If this fails too, the fault lies with the location's columns.
            fit_regression(without_scale(model), whitenings)
        raise blame(model, whitenings, optimum)
    plain, padded = covariances(
        optimum, model.sample, partial(_leverage, model, model.sample.totals)
    )
    return RegressionFit(
        model, optimum.parameters, optimum.point.loglik, plain.shared, padded.shared
    )


def _leverage(
    model: RegressionLikelihood, weights: Floats, squares: Floats | None = None
) -> Floats:
    x, z = model.location_columns, model.scale_columns
    return leverage(np.vstack([x, z]) if len(z) else x, weights, squares)


def _refuse_weightless_terms(model: RegressionLikelihood) -> None:
    people, totals = model.sample.people, model.sample.totals
    if not model.sample.weighted or (totals > _LIGHTEST * people).all():
        return
    # A floor, so that a term with no weight at all is not taken for one that is redundant.
    floored = np.maximum(totals, _LIGHTEST / 100 * people)
    if (_LIGHTEST * _leverage(model, floored) > _leverage(model, people)).any():
        raise FitError(
            "A term rests on people who weigh under a millionth of the average, so its error "
            "cannot be worked out. Rescale the weights within each group, or use compare."
        )
