"""What a fitted regression expects at given rows, with the gradients that errors need."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordviz.core.arrays import Flags, Floats
from ordviz.core.categories import category_probabilities
from ordviz.core.likelihood import edge_of_each_cut, with_infinite_ends
from ordviz.core.links import Link
from ordviz.core.regression.fit import RegressionFit


@dataclass(frozen=True)
class Coefficients:
    """A fit on the whole scale: K − 1 thresholds, β and γ, and the covariance of all three."""

    link: Link
    thresholds: Floats
    beta: Floats
    gamma: Floats
    covariance: Floats

    @classmethod
    def of(cls, fit: RegressionFit, used: Flags) -> "Coefficients":
        """Give unused categories their places back."""
        model = fit.model
        thresholds, beta, gamma = model.split(model.full(fit.parameters))
        edge = edge_of_each_cut(used)
        fixed = np.zeros((1, len(fit.parameters)))
        by_edge = np.vstack([fixed, model.basis[: model.cuts], fixed])
        slopes = np.vstack([by_edge[edge], model.basis[model.cuts :]])
        cuts = with_infinite_ends(thresholds[:, 0])[edge]
        return cls(model.link, cuts, beta, gamma, slopes @ fit.covariance @ slopes.T)


class Prediction:
    """For V sets of n rows each: `x` has shape (V, n, p) and `z` (V, n, q).

    Gradients are in the order of `Coefficients.covariance`, which has P rows.
    """

    def __init__(self, fit: Coefficients, x: Floats, z: Floats) -> None:
        self.fit, self.x, self.z = fit, x, z
        self.location = x @ fit.beta
        self.scale = np.exp(np.clip(z @ fit.gamma, -300.0, 300.0))

    @cached_property
    def probabilities(self) -> Floats:
        """Shape (V, n, K)."""
        return category_probabilities(self.fit.link, self.fit.thresholds, self.location, self.scale)

    def cumulative_gradient(self, weights: Floats) -> Floats:
        """Of Σ weight × P(Y ≤ k) over each set's rows, shape (V, K − 1, P).

        The weights broadcast against (V, n, K − 1).
        """
        cuts = (self.fit.thresholds - self.location[..., None]) / self.scale[..., None]
        cuts = np.clip(cuts, -1e100, 1e100)
        density = weights * self.fit.link.pdf(cuts)
        by_threshold = (density / self.scale[..., None]).swapaxes(1, 2)
        by_gamma = -(density * cuts).swapaxes(1, 2) @ self.z
        diagonal = (by_threshold @ np.ones((cuts.shape[1], 1))) * np.eye(cuts.shape[2])
        return np.concatenate([diagonal, -by_threshold @ self.x, by_gamma], axis=2)

    def average(self, weights: Floats) -> tuple[Floats, Floats]:
        """Σ weight × P(Y = k) over each set's rows, shape (V, K), and its gradient (V, K, P)."""
        gradient = self.cumulative_gradient(weights[:, None])
        return weights @ self.probabilities, np.diff(gradient, axis=1, prepend=0.0, append=0.0)
