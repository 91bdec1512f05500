"""The models that can be fitted: thresholds with a structure, and terms added or taken away."""

from dataclasses import replace

import numpy as np

from ordviz.core.arrays import Floats, Integers
from ordviz.core.links import Link
from ordviz.core.regression.likelihood import RegressionLikelihood
from ordviz.core.variance import Sample

STRUCTURES = ("free", "symmetric", "equidistant")


def threshold_basis(structure: str, cuts: int) -> Floats:
    """Columns whose combinations are the thresholds allowed. The first shifts them all."""
    if structure == "free":
        return np.tri(cuts)
    from_middle = np.arange(cuts, dtype=float)[:, None] - (cuts - 1) / 2
    if structure == "equidistant":
        return np.hstack([np.ones((cuts, 1)), from_middle])[:, :cuts]
    pairs = np.abs(from_middle) == np.abs(from_middle[: cuts // 2, 0])
    return np.hstack([np.ones((cuts, 1)), np.sign(from_middle) * pairs])


def regression_model(
    link: Link, category: Integers, sample: Sample, x: Floats, z: Floats, structure: Floats
) -> RegressionLikelihood:
    """The likelihood with thresholds that are the same for everyone."""
    basis = _with_free_coefficients(structure, len(x) + len(z))
    return RegressionLikelihood(link, category, sample, np.ones((1, len(category))), x, z, basis)


def structure_of(model: RegressionLikelihood) -> Floats:
    """The `threshold_basis` of a `regression_model`."""
    width = len(model.cut_columns)
    shared = model.basis[: model.cuts * width : width]
    return shared[:, shared.any(axis=0)]


def with_own_cuts(model: RegressionLikelihood, columns: Floats) -> RegressionLikelihood:
    """Let the columns move each threshold by itself. The new parameters come last."""
    before = len(model.cut_columns)
    width, (at_cuts, slopes) = before + len(columns), np.split(model.basis, [model.cuts * before])
    old = np.kron(np.eye(model.cuts), np.eye(width, before)) @ at_cuts
    # The structure's first column shifts all thresholds alike, which β does already.
    new = np.kron(structure_of(model)[:, 1:], np.eye(width)[:, before:])
    basis = np.block([[old, new], [slopes, np.zeros((len(slopes), new.shape[1]))]])
    return replace(model, cut_columns=np.vstack([model.cut_columns, columns]), basis=basis)


def with_nominal(model: RegressionLikelihood, columns: Floats) -> RegressionLikelihood:
    """`with_own_cuts` as a model to fit and report, in which β and γ are still last."""
    larger, old = with_own_cuts(model, columns), model.basis.shape[1]
    first = structure_of(model).shape[1]
    return replace(
        larger, basis=larger.basis[:, np.r_[:first, old : larger.basis.shape[1], first:old]]
    )


def with_scale(model: RegressionLikelihood, columns: Floats) -> RegressionLikelihood:
    """Let the columns change σ. The new parameters come last."""
    return replace(
        model,
        scale_columns=np.vstack([model.scale_columns, columns]),
        basis=_with_free_coefficients(model.basis, len(columns)),
    )


def without_scale(model: RegressionLikelihood) -> RegressionLikelihood:
    """The same σ for everyone, in a model that has scale columns."""
    spreads = len(model.scale_columns)
    return replace(
        model, scale_columns=model.scale_columns[:0], basis=model.basis[:-spreads, :-spreads]
    )


def _with_free_coefficients(basis: Floats, count: int) -> Floats:
    rows, columns = basis.shape
    grown = np.zeros((rows + count, columns + count))
    grown[:rows, :columns], grown[rows:, columns:] = basis, np.eye(count)
    return grown
