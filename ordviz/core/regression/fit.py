"""Fit a regression to cells, or say which columns leave it with no finite fit."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ordviz.core.algebra.whitening import Whitening
from ordviz.core.arrays import Floats, Integers, sums_by
from ordviz.core.intervals import delta_error
from ordviz.core.likelihood import pooled_thresholds
from ordviz.core.links import Link
from ordviz.core.newton import Optimum, maximise
from ordviz.core.regression.likelihood import RegressionLikelihood, RegressionPoint

STRUCTURES = ("free", "symmetric", "equidistant")

# Beyond these standard errors, in units of σ and in log σ, an estimate says nothing.
_HOPELESS_LOCATION, _HOPELESS_SCALE = 10.0, 5.0
_WIDEST_LOG_SCALE_RANGE = 10.0
_PILOT_CELLS = 4096
# With few people a scale model's likelihood can have several peaks, so more starts are tried:
# these values of γ, for each of the first few whitened columns in turn.
_FEW_PEOPLE = 200
_OTHER_SPREADS, _COLUMNS_TRIED, _STEPS_FOR_EACH = (-2.5, -1.0, -0.5, 0.5, 1.0, 2.5), 4, 25


class Separation(Exception):
    """The likelihood rises for ever, or is flat, along these columns of one part of the model."""

    def __init__(self, in_scale: bool, columns: list[int], torn_categories: list[int]) -> None:
        self.in_scale, self.columns, self.torn_categories = in_scale, columns, torn_categories


@dataclass(frozen=True)
class RegressionFit:
    """A maximum of the likelihood on whitened columns."""

    model: RegressionLikelihood
    structure: Floats  # from `threshold_basis`
    parameters: Floats
    loglik: float
    covariance: Floats  # of the parameters


def threshold_basis(structure: str, cuts: int) -> Floats:
    """Columns whose combinations are the thresholds allowed. The first shifts them all."""
    if structure == "free":
        return np.tri(cuts)
    from_middle = np.arange(cuts, dtype=float)[:, None] - (cuts - 1) / 2
    if structure == "equidistant":
        return np.hstack([np.ones((cuts, 1)), from_middle])[:, :cuts]
    pairs = np.abs(from_middle) == np.abs(from_middle[: cuts // 2, 0])
    return np.hstack([np.ones((cuts, 1)), np.sign(from_middle) * pairs])


def with_free_coefficients(basis: Floats, count: int) -> Floats:
    """The basis with `count` more coefficients at the end, each a parameter of its own."""
    rows, columns = basis.shape
    grown = np.zeros((rows + count, columns + count))
    grown[:rows, :columns], grown[rows:, columns:] = basis, np.eye(count)
    return grown


def regression_model(
    link: Link, category: Integers, weights: Floats, x: Floats, z: Floats, structure: Floats
) -> RegressionLikelihood:
    """The likelihood with thresholds that are the same for everyone."""
    basis = with_free_coefficients(structure, len(x) + len(z))
    return RegressionLikelihood(link, category, weights, np.ones((1, len(category))), x, z, basis)


def fit_regression(
    model: RegressionLikelihood,
    whitenings: tuple[Whitening, Whitening],
    squared_weights: Floats | None,
) -> RegressionFit:
    """Raises Separation rather than return estimates that have not converged."""
    optimum = climb(model)
    if optimum.information is None or _is_hopeless(model, whitenings, optimum):
        raise _diagnose(model, whitenings, optimum)
    filling = None if squared_weights is None else optimum.point.filling(squared_weights)
    covariance = optimum.information.covariance(filling).shared
    slopes = len(model.location_columns) + len(model.scale_columns)
    structure = model.basis[: model.cuts, : len(optimum.parameters) - slopes]
    return RegressionFit(model, structure, optimum.parameters, optimum.point.loglik, covariance)


def climb(model: RegressionLikelihood) -> Optimum[RegressionPoint]:
    """Maximise from the best start that comes cheaply."""
    pilot = _pilot(model)
    if pilot is not None and (optimum := maximise(model.at, pilot)).information is not None:
        return optimum
    if spreads := len(model.scale_columns):
        # With no scale model the likelihood is concave, so its top is a safe place to set out from.
        start = np.concatenate([climb(_without_scale(model)).parameters, np.zeros(spreads)])
        return highest_peak(model, maximise(model.at, start), spreads)
    start = np.zeros(len(model.basis))
    start[: model.cuts] = pooled_thresholds(model.link, sums_by(model.category, model.weights))
    return maximise(model.at, np.linalg.pinv(model.basis) @ start)


def highest_peak(
    model: RegressionLikelihood, optimum: Optimum[RegressionPoint], spreads: int
) -> Optimum[RegressionPoint]:
    """The optimum, or a higher one found by moving its last `spreads` parameters, which are γ.

    A spike where σ has shrunk onto a few people is no estimate, however high it is.
    """
    if optimum.information is None or not spreads or model.weights.sum() > _FEW_PEOPLE:
        return optimum
    others = optimum.parameters[:-spreads]
    for direction, size in product(np.eye(spreads)[:_COLUMNS_TRIED], _OTHER_SPREADS):
        start = np.concatenate([others, size * direction])
        rival = maximise(model.at, start, most_steps=_STEPS_FOR_EACH)
        if rival.information is None or rival.point.loglik < optimum.point.loglik + 1e-8:
            continue
        covariance = rival.information.covariance().shared
        if not _spread_collapses(model.scale_columns, rival.parameters, covariance):
            optimum = rival
    return optimum


def _pilot(model: RegressionLikelihood) -> Floats | None:
    """The fit of a sample of a long table, which saves half the passes over all of it."""
    count = len(model.category)
    if count <= 4 * _PILOT_CELLS:
        return None
    firsts = model.category.searchsorted(np.arange(model.cuts + 1))
    optimum = climb(model.on_cells(np.union1d(firsts, np.arange(0, count, 13))))
    if optimum.information is None or np.diag(optimum.information.covariance().shared).max() > 1:
        return None
    return optimum.parameters


def _without_scale(model: RegressionLikelihood) -> RegressionLikelihood:
    spreads = len(model.scale_columns)
    return replace(
        model, scale_columns=model.scale_columns[:0], basis=model.basis[:-spreads, :-spreads]
    )


def _is_hopeless(
    model: RegressionLikelihood, whitenings: tuple[Whitening, Whitening], optimum: Optimum
) -> bool:
    """Whether some coefficient, and with it some cell's μ or σ, could be anything at all.

    Either sign alone can be innocent: the first of near-collinearity, the second of an outlier.
    """
    if optimum.information is None:
        return True
    covariance = optimum.information.covariance().shared
    if _spread_collapses(model.scale_columns, optimum.parameters, covariance):
        return True
    end = len(optimum.parameters)
    for columns, whitening, limit in (
        (model.scale_columns, whitenings[1], _HOPELESS_SCALE),
        (model.location_columns, whitenings[0], _HOPELESS_LOCATION),
    ):
        part = slice(end - len(columns), end)
        end, noise = part.start, covariance[part, part]
        if not len(columns) or np.trace(noise) * len(columns) * _largest(columns) ** 2 < limit**2:
            continue
        span = _usual_span(whitening, columns)
        size = np.abs(whitening.matrix @ optimum.parameters[part]) * span
        vague = delta_error(whitening.matrix, noise) * span > limit + size / 2
        if vague.any() and delta_error(columns.T, noise).max() > limit / 2:
            return True
    return False


def _spread_collapses(z: Floats, parameters: Floats, covariance: Floats) -> bool:
    """Whether spreads differ some 20,000-fold on thin evidence: σ has shrunk onto a few people."""
    if not len(z):
        return False
    log_scale = parameters[-len(z) :] @ z
    contrast = z[:, log_scale.argmax()] - z[:, log_scale.argmin()]
    se = delta_error(contrast, covariance[-len(z) :, -len(z) :])
    return bool(np.ptp(log_scale) > _WIDEST_LOG_SCALE_RANGE and se > _HOPELESS_SCALE / 2)


def _largest(values: Floats) -> float:
    return float(max(values.max(), -values.min()))


def _usual_span(whitening: Whitening, columns: Floats) -> Floats:
    """Each original column's interquartile range, or its whole range where that is 0."""
    original = np.linalg.inv(whitening.matrix.T) @ columns
    least, low, high, most = np.percentile(original, [0, 25, 75, 100], axis=1)
    return np.where(high - low > 1e-9 * (most - least), high - low, most - least)


def _diagnose(
    model: RegressionLikelihood, whitenings: tuple[Whitening, Whitening], optimum: Optimum
) -> Separation:
    """Blame the columns whose coefficients have run furthest."""
    in_scale = len(model.scale_columns) > 0
    if in_scale:
        simpler = _without_scale(model)
        if _is_hopeless(simpler, whitenings, simpler_optimum := climb(simpler)):
            model, optimum, in_scale = simpler, simpler_optimum, False
    noise = model.basis @ _rough_covariance(optimum) @ model.basis.T
    _, beta, gamma = model.split(model.full(optimum.parameters))
    columns, theta = (model.scale_columns, gamma) if in_scale else (model.location_columns, beta)
    whitening, last = whitenings[in_scale], slice(len(noise) - len(theta), None)
    span = _usual_span(whitening, columns)
    vagueness = delta_error(whitening.matrix, noise[last, last]) * span
    is_vague = vagueness >= 0.01 * vagueness.max(initial=0)
    reach = (np.abs(whitening.matrix @ theta) * span + 1) * is_vague
    blamed = np.flatnonzero(reach >= reach.max(initial=0) / 3)
    widths = np.diff(np.eye(model.cuts, len(noise)), axis=0)
    torn = np.flatnonzero(delta_error(widths, noise) > _HOPELESS_LOCATION) + 1
    return Separation(in_scale, blamed.tolist(), torn.tolist())


def _rough_covariance(optimum: Optimum) -> Floats:
    """Finite even at the end of a failed climb, and huge in the directions that are flat."""
    with np.errstate(all="ignore"):
        try:
            return optimum.point.information(exact=False).with_ridge(1e-12).covariance().shared
        except np.linalg.LinAlgError:
            return np.eye(len(optimum.parameters))
