"""Win probabilities between two settings of a regression's predictor.

Each function takes predictions of one set of n rows at setting a and at setting b, with row weights
that add up to 1, and returns the estimate, its standard error and its interval.
"""

import numpy as np
from scipy import special

from ordviz.core.arrays import Floats, in_batches
from ordviz.core.effects.difference import shortcut
from ordviz.core.effects.winning import latent_win_probit, observed_win
from ordviz.core.intervals import delta_error, probability_interval, probit_interval, wald_interval
from ordviz.core.links import PROBIT
from ordviz.core.mixed.population import win_between_units
from ordviz.core.regression.prediction import Coefficients, Prediction


def observed_superiority(
    a: Prediction, b: Prediction, weights: Floats, level: float, pooled: bool
) -> tuple[Floats, float]:
    """On the answers: compared row by row, or after pooling the rows. Also the share of ties."""
    shares_a, shares_b, mix = a.probabilities[0], b.probabilities[0], weights
    if pooled:
        shares_a, shares_b, mix = (weights @ shares_a)[None], (weights @ shares_b)[None], np.ones(1)

    def gradient(own: Prediction, rival: Floats) -> Floats:
        # Moving a person down across a cut matters against rivals on either side of that cut.
        stake = (rival[:, :-1] + rival[:, 1:]) / 2
        return own.cumulative_gradient(weights[:, None] * stake).sum(axis=1)

    estimate = np.array([mix @ observed_win(shares_a, shares_b)])
    se = delta_error(gradient(b, shares_a) - gradient(a, shares_b), a.fit.covariance)
    tie = float(mix @ (shares_a * shares_b).sum(axis=1))
    return np.concatenate([estimate, se, *probability_interval(estimate, se, level, a.fit.df)]), tie


def latent_superiority(a: Prediction, b: Prediction, weights: Floats, level: float) -> Floats:
    """On the latent values, averaged over rows."""

    def with_slopes(gap: Floats, scale_a: Floats, scale_b: Floats) -> Floats:
        probit, slopes = latent_win_probit(a.fit.link, gap, scale_a, scale_b)
        return np.column_stack([special.ndtr(probit), PROBIT.pdf(probit)[:, None] * slopes])

    pairs = np.vstack([a.location - b.location, a.scale, b.scale])
    # With no interaction and no scale model every row poses the same problem.
    if np.ptp(pairs, axis=1).max() < 1e-12:
        pairs = pairs[:, :1]
    if blurred := a.fit.blurred:
        found = win_between_units(a.fit.link, blurred.variance, pairs[0])
        win, by_gap, by_variance = (weights[:, None] * found).T
        by_spread = by_variance.sum(keepdims=True)
    else:
        win, by_gap, by_a, by_b = (weights[:, None] * in_batches(with_slopes, *pairs)).T
        by_spread = by_a @ a.z[0] + by_b @ b.z[0]
    gradient = _gradient(a.fit, by_gap @ (a.x - b.x)[0], by_spread)
    probit = special.ndtri(np.clip(win.sum(), 1e-300, 1 - 1e-16))
    se = delta_error(gradient, a.fit.covariance) / PROBIT.pdf(probit)
    return probit_interval(probit, se, level, a.fit.df)


def approximate_superiority(a: Prediction, b: Prediction, level: float) -> Floats | None:
    """Agresti and Kateri's shortcut from one coefficient. None if the gap differs by row."""
    contrasts = (a.x - b.x)[0]
    if not np.allclose(contrasts, contrasts[0], rtol=0, atol=1e-7):
        return None
    fit = a.fit
    (curve, shrink), gap, by_spread = shortcut(fit.link), contrasts[0] @ fit.beta, np.empty(0)
    if fit.blurred:
        # Across units the coefficient is measured against the whole noise.
        whole = fit.link.sd**2 + fit.blurred.variance
        shrink, by_spread = shrink * fit.link.sd / np.sqrt(whole), np.array([-gap / (2 * whole)])
    se = shrink * delta_error(_gradient(fit, contrasts[0], by_spread), fit.covariance)
    gap *= shrink
    bounds = curve.cdf(np.array(wald_interval(gap, se, level, fit.df)))
    return np.array([curve.cdf(gap), se * curve.pdf(gap), *bounds])


def _gradient(fit: Coefficients, by_beta: Floats, by_spread: Floats) -> Floats:
    """Of a figure in which no threshold plays a part. The spread is γ, or else the variance."""
    gradient, start = np.zeros(len(fit.covariance)), len(fit.thresholds)
    gradient[start : start + len(by_beta)] = by_beta
    start = len(gradient) - 1 if fit.blurred else start + len(by_beta)
    gradient[start : start + len(by_spread)] = by_spread
    return gradient
