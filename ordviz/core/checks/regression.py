"""Test a fitted regression against a larger model that drops one of its assumptions."""

from dataclasses import dataclass, replace

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.core.newton import maximise
from ordviz.core.regression.fit import highest_peak, with_free_coefficients
from ordviz.core.regression.likelihood import RegressionLikelihood, RegressionPoint


@dataclass(frozen=True)
class Evidence:
    """A chi-square statistic, and which test it comes from."""

    statistic: float
    df: int
    test: str


def with_own_cuts(
    model: RegressionLikelihood, structure: Floats, columns: Floats
) -> RegressionLikelihood:
    """Let the columns move each threshold by itself. The new parameters come last."""
    width = 1 + len(columns)
    old = np.kron(model.basis[: model.cuts], np.eye(width)[:, :1])
    # The structure's first column shifts all thresholds alike, which β does already.
    new = np.kron(structure[:, 1:], np.eye(width)[:, 1:])
    slopes = model.basis[model.cuts :]
    basis = np.block([[old, new], [slopes, np.zeros((len(slopes), new.shape[1]))]])
    return replace(model, cut_columns=np.vstack([model.cut_columns, columns]), basis=basis)


def with_scale(model: RegressionLikelihood, columns: Floats) -> RegressionLikelihood:
    """Let the columns change σ. The new parameters come last."""
    return replace(
        model,
        scale_columns=np.vstack([model.scale_columns, columns]),
        basis=with_free_coefficients(model.basis, len(columns)),
    )


def weigh_extension(
    larger: RegressionLikelihood, fitted: Floats, squared_weights: Floats | None
) -> Evidence:
    """Whether the parameters that `larger` has beyond the `fitted` ones are needed.

    A likelihood ratio is not chi-square under survey weights, and means nothing where the larger
    fit lets thresholds cross. The score test, which needs no larger fit, stands in for it there.
    """
    start = np.concatenate([fitted, np.zeros(larger.basis.shape[1] - len(fitted))])
    with np.errstate(all="ignore"):
        null = larger.at(start)
        if null is None or len(start) == len(fitted):
            return Evidence(np.nan, 0, "none")
        score = _score_test(null, len(fitted), squared_weights)
    if squared_weights is not None or score.df == 0:
        return score
    optimum = maximise(larger.at, start, close_enough=1e-9)
    if len(larger.cut_columns) == 1:
        optimum = highest_peak(larger, optimum, len(larger.scale_columns))
    cuts = larger.split(larger.full(optimum.parameters))[0]
    if not optimum.settled or (np.diff(cuts, axis=0) @ larger.cut_columns < 0).any():
        return score
    return Evidence(
        max(2 * (optimum.point.loglik - null.loglik), 0.0), score.df, "likelihood ratio"
    )


def _score_test(null: RegressionPoint, known: int, squared_weights: Floats | None) -> Evidence:
    information = null.information(exact=False).corner
    # The part of the new scores that the known parameters cannot absorb.
    absorbed = np.linalg.lstsq(information[:known, :known], information[:known, known:])[0]
    efficient = np.hstack([-absorbed.T, np.eye(len(information) - known)])
    noise = information if squared_weights is None else null.filling(squared_weights).corner
    variances, axes = np.linalg.eigh(efficient @ noise @ efficient.T)
    real = variances > 1e-10 * np.diag(noise)[known:].max()
    if not real.any():
        return Evidence(np.nan, 0, "none")
    scores = (efficient @ null.gradient()) @ axes[:, real]
    test = "score" if squared_weights is None else "robust score"
    return Evidence(float(scores**2 @ (1 / variances[real])), int(real.sum()), test)
