"""League tables of means, and how far a skew of the scale can reshuffle them."""

import numpy as np

from ordviz.core.arrays import Floats, Integers
from ordviz.core.effects.skew import implied_skewness, mean_lift
from ordviz.core.links import Link

_MOST_RANKINGS, _FEWEST_RANKINGS, _RANKS_IN_ALL = 2001, 21, 500_000


def ranks(values: Floats) -> Integers:
    """1 for the highest. Values that differ only by rounding share the better rank.

    Examples
    --------
    >>> ranks(np.array([0.3, 7.0, 0.1 + 0.2, -1.0])).tolist()
    [2, 1, 2, 4]
    """
    order = np.argsort(-values)
    falling = values[order]
    lower = falling[1:] * (1 + 1e-9 * np.sign(falling[1:])) + 1e-12 < falling[:-1]
    found = np.ones(len(values), dtype=np.intp)
    found[order[1:]] = np.maximum.accumulate(np.where(lower, np.arange(2, len(values) + 1), 1))
    return found


def skewed_ranks(link: Link, location: Floats, scale: Floats, skew: float) -> Integers:
    """The ranks of the groups' means after a skew. Infinite means tie."""
    # T keeps every order, so it need not be applied, and nothing can overflow.
    return ranks((location - location.mean() + mean_lift(link, scale, skew)) / scale.mean())


def skews_within(link: Link, scale: float, skewness: float) -> tuple[float, float]:
    """The skews between which a group of this scale keeps its skewness within ± `skewness`.

    The range always holds 0, even for a link that is more lopsided than that by itself.
    """
    side = np.array([-1.0, 1.0])
    near, far = np.zeros(2), np.full(2, 8.0)
    for _ in range(45):
        middle = (near + far) / 2
        beyond = side * implied_skewness(link, side * middle, 1.0) > skewness
        near, far = np.where(beyond, near, middle), np.where(beyond, middle, far)
    return float(-near[0] / scale), float(near[1] / scale)


def rank_ranges(
    link: Link, location: Floats, scale: Floats, skews: tuple[float, float]
) -> tuple[Integers, Integers]:
    """Each group's best and worst rank between two skews that lie either side of 0.

    Spans are halved until each holds one swap at most, which is exact for some dozens of groups.
    With hundreds, the halving stops at a few hundred skews and may miss a fleeting rank.
    """
    count = int(np.clip(_RANKS_IN_ALL / len(location), _FEWEST_RANKINGS, _MOST_RANKINGS))
    # Two means cross once at most, so between two rankings that agree nothing happens.
    ranked = {skew: skewed_ranks(link, location, scale, skew) for skew in (*skews, 0.0)}
    spans = [(skews[0], 0.0), (0.0, skews[1])]
    for low, high in spans:
        if len(ranked) < count and abs(ranked[low] - ranked[high]).sum() > 2:
            middle = (low + high) / 2
            ranked[middle] = skewed_ranks(link, location, scale, middle)
            spans += [(low, middle), (middle, high)] if low < middle < high else []
    seen = np.array(list(ranked.values()))
    return seen.min(axis=0), seen.max(axis=0)
