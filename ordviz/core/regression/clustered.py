"""What clusters can and cannot say of a regression's terms."""

import numpy as np

from ordviz.core.arrays import Floats, Integers, sums_by

# Up to a leverage of one in 14, or an equal share, t on the design's df is caution enough. Both
# numbers were chosen by simulation, for intervals that cover with 10 or 30 uneven clusters.
_FEWEST_PLAIN, _SLOPE = 14, 5.0


def boost(leverage: Floats) -> Floats:
    """A factor on each cluster's squared score, which is small where the fit follows it."""
    excess = leverage - 1 / min(len(leverage), _FEWEST_PLAIN)
    return 1 + _SLOPE * np.where(excess > 1e-9, excess, 0.0)


def cluster_leverage(columns: Floats, cell: Integers, totals: Floats, ids: Integers) -> Floats:
    """How far the fit follows a shift of each cluster, from 0 to 1, given p × cells columns.

    Where the columns mark groups of m equal clusters, it is 1/m.
    """
    from scipy import sparse

    design = np.vstack([np.ones(columns.shape[1]), columns])
    by_cluster = sparse.coo_array((totals, (ids, cell))) @ design.T
    inverse = np.linalg.pinv((design * sums_by(cell, totals)) @ design.T, hermitian=True)
    return ((by_cluster @ inverse) * by_cluster).sum(axis=1) / by_cluster[:, 0]
