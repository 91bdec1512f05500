"""Observed shares in some sets of people, against those that a fit gives the same people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from ordviz.core.arrays import Floats, Integers, sums_by

# A miss is worth a word if it is this wide, and chance would give one like it in so few samples.
_LEAST_GAP, _RARE = 0.03, 0.002


@dataclass(frozen=True)
class Answers:
    """n rows, with the probabilities that a fit gives each."""

    category: Integers
    people: Floats
    totals: Floats
    squares: Floats  # each row's sum of squared weights
    probabilities: Floats  # (K, n)
    clusters: Sequence[Integers]  # ids that mark rows which are not independent


class Shares:
    """Of each answer, or of it and those above, in B sets of rows. Arrays have shape (B, K)."""

    def __init__(self, answers: Answers, sets: Integers, cumulative: bool = False) -> None:
        self._answers, self._sets, count = answers, sets, len(answers.probabilities)
        self._counted = np.tri(count) if cumulative else np.eye(count)
        self.totals = sums_by(sets, answers.totals)[:, None]
        self._plain_size = self.totals**2 / sums_by(sets, answers.squares)[:, None]
        self.observed = np.minimum(self._by_answer(answers.totals, sets) / self.totals, 1.0)
        expected = [sums_by(sets, answers.totals * p) for p in answers.probabilities]
        self.fitted = np.minimum(np.transpose(expected) @ self._counted / self.totals, 1.0)

    def _by_answer(self, amounts: Floats, sets: Integers) -> Floats:
        width, count = len(self._answers.probabilities), int(sets.max()) + 1
        cells = sets * width + self._answers.category
        return np.bincount(cells, amounts, count * width).reshape(count, width) @ self._counted

    def sizes(self, shares: Floats) -> Floats:
        """How many independent people each set is worth, if these were its true shares."""
        answers, sets = self._answers, self._sets
        # Weights that go with the answers add more noise than their inequality alone would.
        usual = self.totals / sums_by(sets, answers.people)[:, None]
        everyone, squares = np.zeros_like(sets), answers.squares / usual[sets, 0]
        inside = [self._by_answer(x, everyone) for x in (squares, answers.totals)]
        outside = squares.sum() - inside[0], answers.totals.sum() - inside[1]
        heavy, others = (
            np.maximum(top, 0.0) / np.maximum(of, 1e-6) for top, of in (inside, outside)
        )
        by_answer = self.totals / (usual * np.maximum((1 - shares) * heavy + shares * others, 1e-9))
        size = np.minimum(self._plain_size, by_answer)
        by_cluster = np.zeros_like(size)
        for ids in answers.clusters:
            keys, part = np.unique(ids * len(shares) + sets, return_inverse=True)
            given, owner = self._by_answer(answers.totals, part), keys % len(shares)
            residuals = given - sums_by(part, answers.totals)[:, None] * shares[owner]
            by_cluster += np.column_stack([sums_by(owner, x**2) for x in residuals.T])
        spread = shares * (1 - shares)
        # Shares of 0 or 1 show nothing of how alike a cluster's answers are.
        is_seen = (spread > 1e-14) & (by_cluster > 0)
        clustered = np.divide(spread * self.totals**2, by_cluster, out=size.copy(), where=is_seen)
        return np.minimum(size, np.where(spread > 1e-14, clustered, clustered.min(axis=1)[:, None]))

    def clearest_miss(self, looks: int) -> tuple[int, int] | None:
        """The set and category, if any is beyond chance when so many tables are looked at.

        The chance is bounded by exp(−size × divergence) (Chernoff; Hoeffding), which holds for
        rare answers and small sets too. The fit follows the data, so real gaps are smaller still.
        """
        observed, fitted = (np.clip(x, 1e-12, 1 - 1e-12) for x in (self.observed, self.fitted))
        divergence = special.rel_entr(observed, fitted) + special.rel_entr(1 - observed, 1 - fitted)
        gaps, least = np.abs(observed - fitted), np.log(2 * looks * observed.size / _RARE)
        is_clear = (gaps >= _LEAST_GAP) & (self._plain_size * divergence > least)
        if is_clear.any():
            is_clear &= self.sizes(fitted) * divergence > least
        if not is_clear.any():
            return None
        row, category = np.unravel_index((divergence * self.totals * is_clear).argmax(), gaps.shape)
        return int(row), int(category)

    def misses_in_a_trend(self) -> bool:
        """Whether the gaps at each threshold mostly rise or fall from set to set.

        A straight line that should be a curve leaves no such trend, since it was fitted to it.
        """
        weights = self.totals[:, 0] / self.totals.sum()
        gaps = (self.observed - self.fitted).cumsum(axis=1)
        steps = np.arange(len(gaps)) - weights @ np.arange(len(gaps))
        explained = np.square((weights * steps) @ gaps).sum() / (weights @ steps**2)
        return bool(2 * explained > (weights @ gaps**2).sum())
