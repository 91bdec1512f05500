"""Both win probabilities with their uncertainty, for many pairs of groups at once."""

import numpy as np

from ordviz.core.arrays import Flags, Floats, Integers, in_batches
from ordviz.core.effects.winning import latent_win_probit, observed_win, placements
from ordviz.core.groups.fit import GroupFit
from ordviz.core.intervals import probit_interval, standard_error, wilson_interval
from ordviz.core.variance import Sample, padding

# Figures that are closer than this, in SDs, differ by the optimiser's rounding alone.
LEVEL_WITHIN = 1e-6


def latent_wins(fit: GroupFit, a: Integers, b: Integers, level: float) -> Floats:
    """Rows of estimate, se, lower and upper for group a[i] over group b[i]: the delta method."""

    def batch(a: Integers, b: Integers) -> Floats:
        gap = fit.location[a] - fit.location[b]
        probit, slopes = latent_win_probit(fit.link, gap, fit.scale[a], fit.scale[b])
        variance = fit.covariance.of_pairs(a, b, slopes[:, :2], slopes[:, ::2] * [-1.0, 1.0])
        return probit_interval(probit, standard_error(variance) * (a != b), level)

    return in_batches(batch, a, b)


def verdict_checks(
    fit: GroupFit, a: Integers, b: Integers, latent: Floats
) -> tuple[Flags, Flags, Flags]:
    """Which checks put a[i] above b[i], and which below: the `latent_wins`, then each end.

    Also which ends are extrapolated, with both percentiles past the outermost threshold.
    """
    ends, cuts = fit.middle_95(), fit.thresholds[np.isfinite(fit.thresholds)]
    end_gaps = (ends[:, a] - ends[:, b]) / fit.scale[b]
    above = np.vstack([latent[:, 2] > 0.5, end_gaps > LEVEL_WITHIN])
    below = np.vstack([latent[:, 3] < 0.5, end_gaps < -LEVEL_WITHIN])
    under, over = ends < cuts.min(initial=np.inf), ends > cuts.max(initial=-np.inf)
    return above, below, (under[:, a] & under[:, b]) | (over[:, a] & over[:, b])


def gaps(fit: GroupFit, a: int, b: int) -> Floats:
    """Group a's true mean less group b's, and the same of log σ: two rows of estimate and se."""
    lift_a, lift_b = fit.scale[[a, b]] * fit.link.mean
    lead = fit.location[a] + lift_a - fit.location[b] - lift_b
    slopes_a, slopes_b = np.array([[1, lift_a], [0, 1]]), -np.array([[1, lift_b], [0, 1]])
    variance = fit.covariance.of_pairs(np.full(2, a), np.full(2, b), slopes_a, slopes_b)
    return np.column_stack([[lead, np.log(fit.scale[a] / fit.scale[b])], standard_error(variance)])


def observed_wins(sample: Sample, a: Integers, b: Integers, level: float) -> Floats:
    """Rows of estimate, se, lower and upper.

    The error is Brunner and Munzel's. It is 0 for groups that do not overlap, and too small for
    a group that happens to be unanimous. So the interval is Wilson's, at the sample size that the
    variance implies once each group has one more person, spread over the answers in play.
    """
    counts, squares = sample.at_effective_size()
    sizes = counts.sum(axis=1, keepdims=True)
    # Wilson's interval is itself worth about half of the padding.
    padded = padding(sizes) / 2 * sample.weighted

    def batch(a: Integers, b: Integers) -> Floats:
        estimate, variance = _brunner_munzel(counts[a], squares[a], counts[b], squares[b])
        in_play = counts[a] + counts[b] > 0
        extra = in_play / in_play.sum(axis=1, keepdims=True)

        def smoothed(group: Integers) -> tuple[Floats, Floats]:
            more = counts[group] + extra
            return more, squares[group] + extra + padded[group] * more

        smooth, smooth_variance = _brunner_munzel(*smoothed(a), *smoothed(b))
        # No win probability is less certain than a share of the smaller group.
        smaller = np.minimum(sizes[a, 0], sizes[b, 0])
        size = np.zeros(len(a))
        np.divide(smooth * (1 - smooth), smooth_variance, out=size, where=smooth_variance > 1e-30)
        lower, upper = wilson_interval(estimate, np.maximum(size, smaller), level)
        rows = np.column_stack([estimate, standard_error(variance), lower, upper])
        rows[a == b] = [0.5, 0.0, 0.5, 0.5]
        return rows

    return in_batches(batch, a, b)


def _brunner_munzel(
    counts_a: Floats, squares_a: Floats, counts_b: Floats, squares_b: Floats
) -> tuple[Floats, Floats]:
    """The win probability and its variance, which is NaN for a group of one."""
    size_a, size_b = counts_a.sum(axis=1), counts_b.sum(axis=1)
    shares_a, shares_b = counts_a / size_a[:, None], counts_b / size_b[:, None]
    estimate = observed_win(shares_a, shares_b)
    variance = np.zeros(len(estimate))
    for size, squares, wins in (
        (size_a, squares_a, placements(shares_b)),
        (size_b, squares_b, 1 - placements(shares_a)),
    ):
        scatter = (squares * (wins - estimate[:, None]) ** 2).sum(axis=1)
        variance += scatter / np.where(size > 1 + 1e-9, size * (size - 1), np.nan)
    return estimate, variance
