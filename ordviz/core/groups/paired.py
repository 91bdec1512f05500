"""Two answers from each person: a table of first × second, whose cells are one group."""

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.core.effects.winning import observed_win, placements
from ordviz.core.intervals import share_test, standard_error, wilson_interval
from ordviz.core.variance import Sample


def changes(sample: Sample, level: float) -> Floats:
    """Rows of estimate, se, lower and upper for the shares who went up, stayed and went down."""
    count = len(sample.totals)
    moves = np.array([np.tri(count, k=-1).T, np.eye(count), np.tri(count, k=-1)])
    shares = np.minimum((moves * sample.totals).sum(axis=(1, 2)) / sample.totals.sum(), 1.0)
    variance, padded, df, fewest = _noise(sample, moves - shares[:, None, None])
    size = np.divide(shares * (1 - shares), padded, out=np.full(3, fewest), where=padded > 1e-30)
    if sample.clustering is None and not sample.weighted:
        size, df = np.full(3, fewest), np.inf
    bounds = wilson_interval(shares, size, level, df)
    return np.column_stack([shares, standard_error(variance), *bounds])


def paired_win(sample: Sample, level: float) -> Floats:
    """Estimate, se, lower, upper and p of a random second answer over a random first one."""
    first, second = (sample.totals.sum(axis=axis) / sample.totals.sum() for axis in (1, 0))
    estimate = observed_win(second, first)[None]
    influence = placements(first) + 1 - placements(second)[:, None] - 2 * estimate
    variance, padded, df, fewest = _noise(sample, influence[None])
    # One more pair, spread over the answers in play, gives width where nobody moved.
    in_play = first + second > 0
    padded = (
        padded + np.square(influence[np.ix_(in_play, in_play)]).mean() / sample.people.sum() ** 2
    )
    size = np.maximum(estimate * (1 - estimate) / np.where(padded > 1e-30, padded, np.inf), fewest)
    return np.concatenate(
        [estimate, standard_error(variance), *share_test(estimate, size, level, df)]
    )


def unpaired(sample: Sample) -> Sample:
    """The first answers and the second, as if they were two groups of different people."""
    return sample.mapped(lambda table: np.array([table.sum(axis=1), table.sum(axis=0)]))


def _noise(sample: Sample, values: Floats) -> tuple[Floats, Floats, float, float]:
    """Of the means of some centred K × K values: variances, the same for intervals, Student's df,
    and the number of independent units."""
    scores = values.reshape(len(values), -1) / sample.totals.sum()
    if (clustering := sample.clustering) is None:
        size = float(sample.mapped(np.ravel).effective_size)
        pairs, squares = sample.people.sum(), scores**2 @ sample.squares.ravel()
        df = max(size - 1, 1.0)
        return squares * pairs / (pairs - 1), squares * size / df, df, size
    plain, kept = map(np.diag, clustering.scatter(scores))
    stretch, freedom = clustering.caution(np.zeros(1, dtype=np.intp))
    return plain, kept * stretch**2, float(freedom[0]), float(clustering.sizes[0])
