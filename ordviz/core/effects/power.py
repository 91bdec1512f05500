"""How often a two-sided test tells two groups of n apart, given each one's shares of the answers.

Each test rejects when an estimate lies further from its null than a margin. The margin comes from
the same sample, and in a small one moves with the estimate. So power is the chance that the
estimate less the margin is above 0, found from three moments of that difference by the delta
method. Where a sample has too few outcomes for a smooth curve, they are summed instead.
"""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ordviz.core.arrays import Floats
from ordviz.core.effects.winning import placements

FEWEST, MOST = 2, 10**9  # people in a group
_TINY = 1e-24  # in place of a variance of 0
_SMALL_SAMPLE = 20
_MARGIN_NOISE = 0.01  # how far a margin varies with which of the rarer answers are given
# Outcomes are summed until the count of the commonest answer has this variance.
_LUMPY_UNTIL, _LUMPY_UNTIL_FOR_TWO = 12.0, 100.0


class Moments(NamedTuple):
    """Of one person from each group: ψ, their influence on the estimate, and φ, on its variance."""

    variance: float  # E ψ²
    second: tuple[float, ...]  # E ψφ, E φ²
    third: tuple[float, ...]  # the cumulants of ψ³, ψ²φ, ψφ² and φ³


def _moments(shares: Floats, psi: Floats, phi: Floats) -> Moments:
    """Each argument has a row for each group."""
    weights, psi = shares.ravel(), psi.ravel()
    phi = (phi - (shares * phi).sum(axis=1, keepdims=True)).ravel()
    square = np.array([psi * psi, psi * phi, phi * phi]) * weights
    variance, *second = square.sum(axis=1).tolist()
    return Moments(variance, tuple(second), (*(square @ psi).tolist(), float(square[2] @ phi)))


class Power:
    """The power of one test. `shares` has a row for each of the two groups.

    Attributes
    ----------
    effect
        How far the true value of the estimate lies from the null.
    """

    effect: float
    _own: Moments

    def __init__(self, shares: Floats, alpha: float) -> None:
        self.shares, self.alpha, self.z = shares, alpha, float(-special.ndtri(alpha / 2))
        pooled = shares.sum(axis=0) / 2
        self._commonest = int(pooled.argmax())
        self._others = np.clip(1 - shares[:, self._commonest], 0, 1).tolist()
        is_two = np.sort(pooled)[-2:].sum() > 0.95
        is_floored = max(pooled[0], pooled[-1]) > 0.6
        until = _LUMPY_UNTIL_FOR_TWO if is_two else _LUMPY_UNTIL * is_floored
        self._count_variance = max(_TINY, *(share * (1 - share) for share in self._others))
        self._lumpy_until = until / self._count_variance

    @property
    def has_effect(self) -> bool:
        return abs(self.effect) > 1e-12

    def at(self, n: int) -> float:
        """The power with n people a group."""
        return self._summed(n) if n <= self._lumpy_until else self._smooth(n)

    def trend(self, n: int) -> float:
        """As `at`, without the teeth that whole counts give a curve, unless they are very few."""
        return self.at(n) if n * self._count_variance < 2 else self._smooth(n)

    def people_for(self, power: float) -> int | None:
        """The size of group at which this power is reached. None if no size will do."""
        if not self.has_effect or self._smooth(MOST) < power:
            return None
        large = self._own.variance * ((self.z + float(special.ndtri(power))) / self.effect) ** 2
        guess = _first(lambda n: self._smooth(n) >= power, min(FEWEST + int(large), MOST), 2)
        return _first(lambda n: self.at(n) >= power, guess, 1 + guess // 500)

    def _smooth(self, n: int) -> float:
        raise NotImplementedError

    def _outcomes(self, n: int, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        """The estimate less its null, and the margin, for each row of `a` with each row of `b`."""
        raise NotImplementedError

    def _rejects(self, n: int, a: Floats, b: Floats, effect: Floats, margin: Floats) -> Floats:
        """The power at each of those outcomes, as the rest divide among the other answers."""
        raise NotImplementedError

    @cached_property
    def _rest(self) -> Floats:
        """Each group's shares among those who do not give the commonest answer."""
        rest = self.shares.copy()
        rest[:, self._commonest] = 0
        return rest / np.maximum(rest.sum(axis=1, keepdims=True), 1e-300)

    def _summed(self, n: int) -> float:
        """Over how many in each group give the commonest answer. It is exact for two answers."""
        common, rest = np.arange(self.shares.shape[1]) == self._commonest, self._rest
        (of_a, chances_a), (of_b, chances_b) = (_binomial(n, share) for share in self._others)
        a, b = (common + np.outer(of, rest[g] - common) for g, of in enumerate((of_a, of_b)))
        effect, margin = self._outcomes(n, a, b)
        margin += 1e-10
        is_split = np.count_nonzero(rest.any(axis=0)) > 1
        rejects = self._rejects(n, a, b, effect, margin) if is_split else abs(effect) > margin
        return min(float(chances_a @ rejects @ chances_b), 1.0)

    def _beyond(self, n: int, own: Moments, margin: float, by_psi: float, by_phi: float) -> float:
        """The chance of passing a margin whose square has a log with these slopes in ψ and φ."""
        second, (t0, t1, t2, t3) = (own.variance, *own.second), own.third

        def covariance(u: tuple[float, float], v: tuple[float, float]) -> float:
            mixed = u[0] * v[1] + u[1] * v[0]
            return (u[0] * v[0] * second[0] + mixed * second[1] + u[1] * v[1] * second[2]) / n

        slopes = by_psi, by_phi
        margin /= math.sqrt(1 + covariance(slopes, slopes) / 4)  # the mean of a square root
        power = 0.0
        for side in (1, -1):
            x, y = line = side - margin * by_psi / 2, -margin * by_phi / 2
            sd = math.sqrt(max(covariance(line, line), _TINY))
            third = (x**3 * t0 + 3 * x * x * y * t1 + 3 * x * y * y * t2 + y**3 * t3) / n / n
            third += 0.75 * margin * covariance(line, slopes) ** 2
            skewness = min(max(third / sd**3, -1.5), 1.5) + 1e-7
            z = _as_normal((margin - side * self.effect) / sd, skewness, math.cbrt)
            power += math.erfc(z / math.sqrt(2)) / 2
        return min(power, 1.0)


class WinPower(Power):
    """For the test of the observed win probability, as `core.groups.pairs.observed_wins` makes it.

    Examples
    --------
    >>> shares = np.array([[0.1, 0.3, 0.6], [0.2, 0.4, 0.4]])
    >>> round(WinPower(shares, 0.05).at(50), 1)
    0.6
    """

    def __init__(self, shares: Floats, alpha: float) -> None:
        super().__init__(shares, alpha)
        win, self._own = _win_moments(shares)
        self.effect = win - 0.5
        padded_win, padded = _win_moments(self._padded(_SMALL_SAMPLE, shares)[0])
        self._padding = padded_win - win, padded.variance - self._own.variance
        # The variance that belongs to pairs of people, and to neither of the two alone.
        self._of_pairs = win * (1 - win) - float(shares[0] @ shares[1]) / 4 - self._own.variance

    def _padded(self, n: int, *shares: Floats) -> list[Floats]:
        """The test adds a person to each group, spread over the answers that someone gave."""
        # Only samples with about z² + 1 people off the commonest answer can be significant.
        people = max(n, (self.z**2 + 1) / max(sum(self._others), _TINY))
        in_play = 1 - (1 - self.shares.clip(0, 1)).prod(axis=0) ** people
        return [(n * own + in_play / in_play.sum()) / (n + 1) for own in shares]

    def _smooth(self, n: int) -> float:
        own, kept, part = self._own, n / (n + 1), (_SMALL_SAMPLE + 1) / (n + 1)
        win = 0.5 + self.effect + part * self._padding[0]
        variance = own.variance + part * self._padding[1]
        variance = max(variance - (own.variance - self._of_pairs) * kept**2 / n, _TINY)
        spread = max(win * (1 - win) - own.variance * kept**2 / n, variance)
        margin = self.z / 2 * math.sqrt(variance / spread / n)
        own = own._replace(variance=own.variance + self._of_pairs / n)
        return self._beyond(n, own, margin, kept * (2 * win - 1) / spread, kept / variance)

    def _rejects(self, n: int, a: Floats, b: Floats, effect: Floats, margin: Floats) -> Floats:
        def scatter(own: Floats, rest: Floats, other: Floats) -> Floats:
            wins = placements(other)
            return np.outer(1 - own[:, self._commonest], abs(wins**2 @ rest - (wins @ rest) ** 2))

        variance = (scatter(a, self._rest[0], b) + scatter(b, self._rest[1], a).T) / n
        error = np.sqrt(variance + (_MARGIN_NOISE * margin) ** 2)
        return special.ndtr((effect - margin) / error) + special.ndtr(-(effect + margin) / error)

    def _outcomes(self, n: int, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        effect = a @ placements(b).T - 0.5
        a, b = self._padded(n, a, b)
        beats, loses = placements(b), 1 - placements(a)
        win = a @ beats.T
        variance = a @ (beats**2).T + loses**2 @ b.T - 2 * win**2
        ratio = variance / np.maximum(win * (1 - win), _TINY)
        return effect, self.z / 2 * np.sqrt(np.where(variance > 1e-14, ratio.clip(0, 1), 1) / n)


def _win_moments(shares: Floats) -> tuple[float, Moments]:
    placed = placements(shares)
    win = float(shares[0] @ placed[1])
    psi = np.array([placed[1] - win, 1 - placed[0] - win])
    # A person also moves the placements of everyone in the other group.
    moved = placements(shares * psi)
    own = _moments(shares, psi, psi**2 + 2 * np.array([moved[1], -moved[0]]))
    of_pairs = 6 * float(shares[0] * psi[0] @ moved[1])
    return win, own._replace(third=(own.third[0] + of_pairs, *own.third[1:]))


class ScorePower(Power):
    """For Student's t test on the answers' scores."""

    def __init__(self, shares: Floats, alpha: float, scores: Floats) -> None:
        super().__init__(shares, alpha)
        self._scores = (scores - scores[0]) / (scores[-1] - scores[0])
        means = shares @ self._scores
        psi = (self._scores - means[:, None]) * [[1], [-1]]
        self.effect, self._own = float(means[0] - means[1]), _moments(shares, psi, psi**2)

    def _reach(self, n: int) -> float:
        """The margin, over the root of the sum of the two samples' mean squares."""
        return _critical_t(2 * n - 2, self.alpha) / math.sqrt(n - 1)

    def _smooth(self, n: int) -> float:
        variance = max(self._own.variance, _TINY)
        margin = self._reach(n) * math.sqrt(variance * (n - 1) / n)
        return self._beyond(n, self._own, margin, 0.0, 1 / variance)

    def _rejects(self, n: int, a: Floats, b: Floats, effect: Floats, margin: Floats) -> Floats:
        bend = self._reach(n) ** 2 / (2 * margin)  # the margin's slope in the mean squares
        sides, sums = np.array([1, -1])[:, None, None, None], [np.zeros(())] * 5
        # Axes: the side of the test, the first group's outcome, the second's, and the answer.
        for own, rest, sign in ((a[:, None], self._rest[0], 1), (b[None], self._rest[1], -1)):
            psi = self._scores - rest @ self._scores
            phi = (self._scores - own @ self._scores[:, None]) ** 2
            phi = bend[..., None] * (phi - phi @ rest[:, None])
            line, weight = sides * sign * psi - phi, (1 - own[..., self._commonest]) / n
            square = line * line
            terms = square, square * line / n, line * phi, phi * phi, psi * psi
            sums = [so_far + weight * (x @ rest) for so_far, x in zip(sums, terms, strict=True)]
        variance, third, with_margin, of_margin, of_effect = sums
        sd = np.sqrt(variance + _TINY)
        skewness = np.clip((third + 3 * with_margin**2 / margin) / sd**3, -1.5, 1.5) + 1e-7
        mean = margin / np.sqrt(1 + of_margin / margin**2) - bend * of_effect
        z = (mean - np.array([effect, -effect])) / sd
        return special.ndtr(-_as_normal(z, skewness, np.cbrt)).sum(axis=0)

    def _outcomes(self, n: int, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        x = self._scores
        of_a, of_b = (np.maximum(own @ x**2 - (own @ x) ** 2, 0) for own in (a, b))
        return (a @ x)[:, None] - b @ x, self._reach(n) * np.sqrt(of_a[:, None] + of_b)


class TopBoxPower(ScorePower):
    """For Pearson's chi-squared test of the share in the `top` answers, with no correction.

    With groups of one size, that is a t test on scores of 0 and 1 with another critical value.
    """

    def __init__(self, shares: Floats, alpha: float, top: int) -> None:
        split = np.add.reduceat(shares, [0, shares.shape[1] - top], axis=1)
        super().__init__(split, alpha, np.array([0.0, 1.0]))

    def _reach(self, n: int) -> float:
        return self.z / math.sqrt(max(n - self.z**2 / 2, _TINY))

    def _outcomes(self, n: int, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        pooled = (a[:, 1:] + b[:, 1]) / 2
        return a[:, 1:] - b[:, 1], self.z * np.sqrt(abs(2 * pooled * (1 - pooled)) / n)


@lru_cache(maxsize=512)
def _critical_t(df: int, alpha: float) -> float:
    return float(-special.stdtrit(df, alpha / 2))


def _as_normal(z: Any, skewness: Any, cube_root: Callable[[Any], Any]) -> Any:
    """The normal score of a standardised gamma variable, by Wilson and Hilferty."""
    return 6 / skewness * (cube_root(1 + skewness * z / 2) - 1) + skewness / 6


def _binomial(n: int, chance: float) -> tuple[Floats, Floats]:
    """The shares of n that are at all likely, and the probability of each."""
    mean, reach = n * chance, 4 * math.sqrt(n * chance * (1 - chance)) + 2
    counts = np.arange(max(math.ceil(mean - reach), 0), min(math.floor(mean + reach), n) + 1.0)
    logs = special.xlogy(counts, chance) + special.xlog1py(n - counts, -chance)
    logs -= special.gammaln(counts + 1) + special.gammaln(n - counts + 1)
    chances = np.exp(logs - logs.max())
    return counts / n, chances / chances.sum()


def _first(is_enough: Callable[[int], Any], start: int, step: int) -> int:
    """A size that is enough when one fewer is not, found by striding from `start` and halving."""
    low = high = start
    if is_enough(start):
        while (low := max(high - step, FEWEST - 1)) >= FEWEST and is_enough(low):
            high, step = low, 2 * step
    else:
        while (high := min(low + step, MOST)) < MOST and not is_enough(high):
            low, step = high, 2 * step
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high
