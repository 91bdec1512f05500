"""What a fitted regression expects at given rows, with the gradients that errors need."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ordviz.core.arrays import Flags, Floats
from ordviz.core.categories import category_probabilities
from ordviz.core.intervals import standard_error
from ordviz.core.likelihood import edge_of_each_cut, with_infinite_ends
from ordviz.core.links import Link
from ordviz.core.regression.factored import Factored
from ordviz.core.regression.fit import RegressionFit


@dataclass(frozen=True)
class Coefficients:
    """A fit on the whole scale: K − 1 thresholds, β and γ, and the covariances of all three."""

    link: Link
    thresholds: Floats
    beta: Floats
    gamma: Floats
    covariance: Floats
    plain_covariance: Floats
    df: float = np.inf

    @classmethod
    def of(cls, fit: RegressionFit, used: Flags) -> "Coefficients":
        """Give unused categories their places back."""
        model = fit.model
        thresholds, beta, gamma = model.split(fit.parameters)
        edge = edge_of_each_cut(used)
        fixed = np.zeros((1, len(fit.parameters)))
        by_edge = np.vstack([fixed, model.basis[: model.cuts], fixed])
        slopes = np.vstack([by_edge[edge], model.basis[model.cuts :]])
        cuts = with_infinite_ends(thresholds[:, 0])[edge]
        both = [slopes @ matrix @ slopes.T for matrix in (fit.covariance, fit.plain_covariance)]
        return cls(model.link, cuts, beta, gamma, both[0], both[1], model.sample.df)


class Prediction:
    """For V sets of n rows each: `x` has shape (V, n, p) and `z` (V, n, q).

    Only products with `x` and `z` are needed, but for `errors`, so they may be `Factored`.
    Gradients are in the order of `Coefficients.covariance`, which has P rows.
    """

    def __init__(self, fit: Coefficients, x: Any, z: Any) -> None:
        self.fit, self.x, self.z = fit, x, z
        self.location = x @ fit.beta
        self.scale = np.exp(np.clip(z @ fit.gamma, -300.0, 300.0))

    @cached_property
    def probabilities(self) -> Floats:
        """Shape (V, n, K)."""
        return category_probabilities(self.fit.link, self.fit.thresholds, self.location, self.scale)

    def cuts(self) -> Floats:
        """(τ − μ)/σ, kept finite, with shape (V, n, K − 1)."""
        cuts = (self.fit.thresholds - self.location[..., None]) / self.scale[..., None]
        return np.clip(cuts, -1e100, 1e100)

    def gradient(self, by_threshold: Floats, by_log_scale: Floats) -> Floats:
        """Of a sum over each set's rows for each cut, shape (V, K − 1, P).

        The arguments are its terms' derivatives by τ − μ and by log σ, with shape (V, n, K − 1).
        """
        by_threshold, (_, rows, cuts) = by_threshold.swapaxes(1, 2), by_threshold.shape
        diagonal = (by_threshold @ np.ones((rows, 1))) * np.eye(cuts)
        by_gamma = by_log_scale.swapaxes(1, 2) @ self.z
        return np.concatenate([diagonal, -(by_threshold @ self.x), by_gamma], axis=2)

    def cumulative_gradient(self, weights: Floats) -> Floats:
        """Of Σ weight × P(Y ≤ k) over each set's rows, shape (V, K − 1, P).

        The weights broadcast against (V, n, K − 1).
        """
        cuts = self.cuts()
        density = weights * self.fit.link.pdf(cuts)
        return self.gradient(density / self.scale[..., None], -density * cuts)

    def average(self, weights: Floats) -> tuple[Floats, Floats]:
        """Σ weight × P(Y = k) over each set's rows, shape (V, K), and its gradient (V, K, P)."""
        return weights @ self.probabilities, _by_category(
            self.cumulative_gradient(weights[:, None])
        )

    def errors(self, cumulative: bool) -> Floats:
        """The standard error of each row's P(Y = k), or P(Y ≥ k), with shape (V, n, K).

        Each lies between two edges, so its gradient has only two thresholds in it. Multiplying
        out the delta method keeps the work linear in K.
        """
        count = len(self.fit.thresholds)
        covariance, in_beta = self.fit.covariance, slice(count, count + len(self.fit.beta))
        in_gamma = slice(in_beta.stop, None)
        with_x, with_z = self.x @ covariance[in_beta], self.z @ covariance[in_gamma]
        of_location = (with_x[..., in_beta] * self.x).sum(axis=2, keepdims=True)
        of_both = (with_x[..., in_gamma] * self.z).sum(axis=2, keepdims=True)
        of_log_scale = (with_z[..., in_gamma] * self.z).sum(axis=2, keepdims=True)

        cuts = self.cuts()
        density = self.fit.link.pdf(cuts)
        by_cut = density / self.scale[..., None]

        def across(at_cuts: Floats) -> Floats:
            """At the upper edge less at the lower. Nothing moves an infinite edge."""
            edges = np.pad(at_cuts, [(0, 0), (0, 0), (1, 1)])
            return -edges[..., :-1] if cumulative else np.diff(edges)

        own = np.pad(by_cut**2 * np.diag(covariance)[:count], [(0, 0), (0, 0), (1, 1)])
        variance = own[..., :-1]
        if not cumulative:
            variance = variance + own[..., 1:]
            neighbours = np.diag(covariance[:count, :count], 1)
            variance[..., 1:-1] -= 2 * by_cut[..., 1:] * by_cut[..., :-1] * neighbours
        shift, stretch = across(by_cut), across(density * cuts)
        variance += shift * (shift * of_location - 2 * across(by_cut * with_x[..., :count]))
        variance += stretch * (
            stretch * of_log_scale + 2 * shift * of_both - 2 * across(by_cut * with_z[..., :count])
        )
        return standard_error(variance)


class Slopes:
    """How fast the mean probabilities of one set of rows change as a predictor rises for all."""

    def __init__(self, at: Prediction, weights: Floats) -> None:
        self._at, link, scale = at, at.fit.link, at.scale[..., None]
        cuts = at.cuts()
        density = weights[:, None] * link.pdf(cuts)
        bend = density * link.log_pdf_slope(cuts)
        both = bend * cuts + density
        # ∂F/∂μ and then ∂F/∂log σ, each followed by its derivatives by τ − μ and by log σ.
        self._terms = (
            (-density / scale, -bend / scale**2, both / scale),
            (-density * cuts, -both / scale, both * cuts),
        )
        # Most predictors move every row alike, and then share these sums over the rows.
        self._alike = [self._sums(terms, np.ones((1, 1, 1))) for terms in self._terms]

    def _sums(self, terms: tuple[Floats, ...], rates: Floats) -> tuple[Floats, Floats]:
        value, *derivatives = (term * rates for term in terms)
        return value.sum(axis=1), self._at.gradient(*derivatives)

    def average(self, x_rates: Factored, z_rates: Factored) -> tuple[Floats, Floats]:
        """From the rates at which the columns change: shape (1, K), and its gradient (1, K, P)."""
        fit = self._at.fit
        slopes, gradients, direct = [], [], [np.zeros((1, *[len(fit.thresholds)] * 2))]
        for columns, coefficients, terms, alike in zip(
            (x_rates, z_rates), (fit.beta, fit.gamma), self._terms, self._alike, strict=True
        ):
            rates = (columns @ coefficients)[..., None]
            if rates.size == 1:
                slope, gradient = (rates.item() * sums for sums in alike)
                direct.append(alike[0][..., None] @ columns)
            else:
                slope, gradient = self._sums(terms, rates)
                direct.append(terms[0].swapaxes(1, 2) @ columns)
            slopes.append(slope)
            gradients.append(gradient)
        return _by_category(sum(slopes)), _by_category(sum(gradients, np.concatenate(direct, 2)))


def _by_category(changes_by_cut: Any) -> Floats:
    return np.diff(changes_by_cut, axis=1, prepend=0.0, append=0.0)
