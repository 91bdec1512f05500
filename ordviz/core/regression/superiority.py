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
from ordviz.core.regression.prediction import Prediction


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
    win, by_gap, by_a, by_b = (weights[:, None] * in_batches(with_slopes, *pairs)).T
    by_beta, by_gamma = by_gap @ (a.x - b.x)[0], by_a @ a.z[0] + by_b @ b.z[0]
    gradient = np.concatenate([np.zeros(len(a.fit.thresholds)), by_beta, by_gamma])
    probit = special.ndtri(np.clip(win.sum(), 1e-300, 1 - 1e-16))
    se = delta_error(gradient, a.fit.covariance) / PROBIT.pdf(probit)
    return probit_interval(probit, se, level, a.fit.df)


def approximate_superiority(a: Prediction, b: Prediction, level: float) -> Floats | None:
    """Agresti and Kateri's shortcut from one coefficient. None if the gap differs by row."""
    contrasts = (a.x - b.x)[0]
    if not np.allclose(contrasts, contrasts[0], rtol=0, atol=1e-7):
        return None
    fit = a.fit
    gradient = np.concatenate([np.zeros(len(fit.thresholds)), contrasts[0]])
    curve, shrink = shortcut(fit.link)
    gap, se = shrink * (contrasts[0] @ fit.beta), shrink * delta_error(gradient, fit.covariance)
    bounds = curve.cdf(np.array(wald_interval(gap, se, level, fit.df)))
    return np.array([curve.cdf(gap), se * curve.pdf(gap), *bounds])
