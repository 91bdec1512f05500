"""Fit a table of groups × categories, placing as many groups as the answers allow."""

from dataclasses import dataclass, replace

import numpy as np

from ordviz.core.algebra.arrow import ArrowCovariance
from ordviz.core.arrays import Flags, Floats
from ordviz.core.categories import category_probabilities
from ordviz.core.groups.likelihood import GroupLikelihood
from ordviz.core.groups.overlap import components
from ordviz.core.intervals import delta_variance, standard_error
from ordviz.core.likelihood import edge_of_each_cut, small_sample_factor, with_infinite_ends
from ordviz.core.links import Link
from ordviz.core.newton import maximise

# Beyond this standard error, in log σ or in widths of the scale, an estimate says nothing.
_HOPELESS_ERROR = 5.0


@dataclass(frozen=True)
class GroupFit:
    """Estimates for G groups and K categories. A group that is not placed has NaN."""

    link: Link
    location: Floats  # (G,)
    scale: Floats  # (G,)
    thresholds: Floats  # (K − 1,): repeated or infinite beside a category with no answers
    covariance: ArrowCovariance  # of (μ, log σ) by group, with the thresholds as its shared part

    @property
    def placed(self) -> Flags:
        return ~np.isnan(self.location)

    def probability_errors(self) -> Floats:
        """Standard errors of the fitted probabilities, shape (G, K)."""
        noise = self.covariance
        cuts = (self.thresholds - self.location[:, None]) / self.scale[:, None]
        density = self.link.pdf(cuts)
        by_threshold = density / self.scale[:, None]
        by_own = -np.stack([by_threshold, density * np.where(np.isinf(cuts), 0.0, cuts)], axis=-1)
        by_shared = by_own @ noise.loadings
        by_shared += by_threshold[..., None] * np.nan_to_num(noise.shared_loadings)
        by_own, by_shared = (
            np.diff(cumulative, axis=1, prepend=0.0, append=0.0)
            for cumulative in (by_own, by_shared)
        )
        return standard_error(
            delta_variance(by_own, noise.own) + delta_variance(by_shared, noise.core)
        )

    def pinned(self, first: int, second: int, at_first: float, at_second: float) -> "GroupFit":
        """The same fit in the origin and unit that put two thresholds at given values."""
        width = self.thresholds[second] - self.thresholds[first]
        stretch = (at_second - at_first) / width
        old = self.covariance
        origin_noise = old.shared_loadings[first]
        unit_noise = (old.shared_loadings[second] - origin_noise) / width

        def moved(values: Floats) -> Floats:
            return at_first + stretch * (values - self.thresholds[first])

        def moved_loadings(values: Floats, loadings: Floats) -> Floats:
            distance = np.where(np.isfinite(values), values - self.thresholds[first], np.nan)
            return stretch * (loadings - origin_noise - distance[:, None] * unit_noise)

        loadings = np.stack(
            [moved_loadings(self.location, old.loadings[:, 0]), old.loadings[:, 1] - unit_noise],
            axis=1,
        )
        thresholds = moved(self.thresholds)
        shared_loadings = moved_loadings(self.thresholds, old.shared_loadings)
        at_second_pin = self.thresholds == self.thresholds[second]
        thresholds[at_second_pin], shared_loadings[at_second_pin] = at_second, 0.0
        own = old.own * np.outer([stretch, 1.0], [stretch, 1.0])
        covariance = ArrowCovariance(own, loadings, shared_loadings, old.core)
        return GroupFit(
            self.link, moved(self.location), stretch * self.scale, thresholds, covariance
        )

    def in_answer_units(self, midpoints: Floats) -> "GroupFit":
        """Pin the outermost finite thresholds midway between the scores of their categories."""
        finite = np.flatnonzero(np.isfinite(self.thresholds))
        if len(finite) == 0:
            return self
        first, last = finite[0], finite[-1]
        if self.thresholds[first] < self.thresholds[last]:
            return self.pinned(first, last, midpoints[first], midpoints[last])
        # A single cut gives no unit, so the common SD serves as one.
        cut, stretch, old = midpoints[[first, last]].mean(), 1 / self.link.sd, self.covariance
        return replace(
            self,
            location=cut + stretch * (self.location - self.thresholds[first]),
            scale=stretch * self.scale,
            thresholds=np.where(np.isfinite(self.thresholds), cut, self.thresholds),
            covariance=replace(old, own=stretch**2 * old.own),
        )


def fit_groups(
    link: Link, totals: Floats, people: Floats, squared_weights: Floats | None, equal_variance: bool
) -> tuple[GroupFit, Floats]:
    """The fit of the largest component of groups, and fitted probabilities for every group.

    Where the likelihood has no finite maximum, the probabilities are the limit that it climbs
    towards: each component's own fit, and the observed shares for a group in none.
    """
    # In units of people, the optimiser's tolerance means the same whatever the weights add up to.
    unit = totals.sum() / people.sum()
    totals = totals / unit
    squares = None if squared_weights is None else squared_weights / unit**2

    def fit_of(members: Flags) -> GroupFit | None:
        return _fit_cluster(link, totals, people, squares, members, equal_variance)

    fits = []
    for members in components(totals > 0, equal_variance):
        if fit := fit_of(members):
            fits.append(fit)
        else:
            parts = components((totals > 0) & members[:, None], equal_variance, firm=True)
            fits.extend(filter(None, map(fit_of, parts)))

    probabilities = totals / totals.sum(axis=1, keepdims=True)
    for fit in fits:
        probabilities[fit.placed] = category_probabilities(
            link, fit.thresholds, fit.location[fit.placed], fit.scale[fit.placed]
        )
    if not fits:
        return _nothing_placed(link, *totals.shape), probabilities
    return max(fits, key=lambda fit: (fit.placed.sum(), people[fit.placed].sum())), probabilities


def _fit_cluster(
    link: Link,
    totals: Floats,
    people: Floats,
    squares: Floats | None,
    members: Flags,
    equal_variance: bool,
) -> GroupFit | None:
    """None if the likelihood is too flat to locate its maximum."""
    used = totals[members].sum(axis=0) > 0
    model = GroupLikelihood(link, totals[members][:, used], equal_variance)
    optimum = maximise(model.at, model.start())
    if optimum.information is None:
        return None
    own, thresholds = model.unpack(optimum.parameters)
    covariance = optimum.information.covariance()
    if _is_hopeless(own, thresholds, covariance):
        return None
    if squares is not None:
        factor = small_sample_factor(people[members].sum())
        filling = optimum.point.filling(factor * squares[members][:, used])
        covariance = optimum.information.covariance(filling)

    def for_all_groups(values: Floats, parameter_axes: int) -> Floats:
        """NaN for other groups, and 0 for log σ where that is not a parameter."""
        shape = (len(members), *[2] * parameter_axes, *values.shape[1 + parameter_axes :])
        full = np.zeros(shape)
        full[~members] = np.nan
        full[np.ix_(members, *map(np.arange, values.shape[1:]))] = values
        return full

    edge = edge_of_each_cut(used)
    edge_loadings = np.zeros((len(thresholds) + 2, len(covariance.core)))
    edge_loadings[1:-1][model.free] = covariance.shared_loadings
    covariance = ArrowCovariance(
        for_all_groups(covariance.own, 2),
        for_all_groups(covariance.loadings, 1),
        edge_loadings[edge],
        covariance.core,
    )
    location, log_scale = for_all_groups(own, 1).T
    return GroupFit(
        link, location, np.exp(log_scale), with_infinite_ends(thresholds)[edge], covariance
    )


def _is_hopeless(own: Floats, thresholds: Floats, covariance: ArrowCovariance) -> bool:
    variances = np.diagonal(covariance.within_groups, axis1=1, axis2=2).copy()
    scale = np.exp(own[:, 1]) if own.shape[1] == 2 else 1.0
    # A group far off the scale is located no better than in proportion to that distance.
    reach = np.maximum(own[:, 0], thresholds[-1]) - np.minimum(own[:, 0], thresholds[0])
    variances[:, 0] /= np.maximum(scale, reach) ** 2
    return not (variances < _HOPELESS_ERROR**2).all()


def _nothing_placed(link: Link, groups: int, categories: int) -> GroupFit:
    def unknown(*shape: int) -> Floats:
        return np.full(shape, np.nan)

    covariance = ArrowCovariance(
        unknown(groups, 2, 2), unknown(groups, 2, 1), unknown(categories - 1, 1), unknown(1, 1)
    )
    return GroupFit(link, unknown(groups), unknown(groups), unknown(categories - 1), covariance)
