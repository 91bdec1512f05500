"""League tables: each unit's effect and the ranks that it could have, with and without pooling."""

import numpy as np

from ordviz.core.arrays import Flags, Floats, Integers, sums_by
from ordviz.core.clusters.clustering import Clustering, between
from ordviz.core.effects.winning import placements
from ordviz.core.intervals import critical_value
from ordviz.core.likelihood import LOCATION
from ordviz.core.mixed.layout import Layout
from ordviz.progress import with_progress

_MOST_DRAWS, _FEWEST_DRAWS, _VALUES_IN_ALL = 4000, 200, 1_500_000
_KINDS_OF_ERROR = 48


def design_effects(counts: Floats, clustering: Clustering) -> Floats:
    """How many answers in each row of a table are worth one independent one, for its position.

    A few clusters say little of that, so each row has one more, like those of all the rows.
    """
    totals, clusters = counts.sum(axis=1), clustering.sizes
    places = placements(counts.sum(axis=0) / totals.sum())
    apart = places - (counts @ places / totals)[:, None]
    ways = clustering, clustering.least or clustering
    seen = np.max([between(apart, way.within(), apart) for way in ways], axis=0)
    plain, others = (counts * apart**2).sum(axis=1), totals / clusters - 1
    # A row's residuals add up to 0, which hides one cluster's worth of their variance.
    shown = (1 - 1 / clusters) * (plain > 1e-12)
    ratio = np.divide(seen, plain, out=np.zeros(len(plain)), where=shown > 0)
    likeness = (ratio - shown).sum() / (shown @ others) if shown @ others > 0 else 1.0
    return np.clip(ratio + (1 - shown) * (1 + np.clip(likeness, 0, 1) * others), 1.0, totals)


def unpooled(layout: Layout, theta: Floats, start: Floats) -> tuple[Floats, Floats, Flags]:
    """Each unit's effect from its own answers, the variance of that, and who is at one end.

    The likelihood of answers that are all at one end rises for ever. Such a unit is put where they
    have an even chance, which is as often too high as too low.
    """
    (unit,), weights, edges = layout.units, layout.weights, layout.edges(theta)
    assert edges is not None
    effects, at_an_end = start.copy(), layout.at_an_end
    with np.errstate(all="ignore"):
        for done in range(200):
            cells = layout.cells(edges, effects[unit])
            score = sums_by(unit, weights * cells.scores()[LOCATION])
            information = sums_by(unit, cells.information(weights)[LOCATION, LOCATION])
            short = np.log(0.5) - sums_by(unit, weights * cells.log_probability)
            step = np.nan_to_num(np.where(at_an_end, short / score, score / information))
            if np.abs(step).max() < 1e-8:
                break
            # A tightening limit, so that no unit can hop to and fro for ever.
            effects += np.clip(step, -(0.95**done), 0.95**done)
    return effects, 1 / np.maximum(information, 1e-12), at_an_end


def ranks_not_ruled_out(effects: Floats, variances: Floats, level: float) -> Integers:
    """The best and worst ranks, shape (2, G), counting only the rivals who clearly differ.

    This assumes nothing of how effects are spread, and holds even if they are all but equal.
    """
    reach, count = critical_value(level), len(effects)
    # Rivals are taken in sets of like error, which keeps the work near linear.
    logs = np.log(variances)
    kind = np.round((logs - logs.min()) / max(np.ptp(logs), 1e-9) * _KINDS_OF_ERROR)
    bounds = np.array([np.ones(count, np.intp), np.full(count, count)])
    for members in (kind == each for each in np.unique(kind)):
        rivals = np.sort(effects[members])
        margin = reach * np.sqrt(variances + variances[members].max())
        bounds[0] += len(rivals) - rivals.searchsorted(effects + margin, "right")
        bounds[1] -= rivals.searchsorted(effects - margin)
    return bounds


def likely_ranks(effects: Floats, variances: Floats, level: float) -> Integers:
    """The middle share of each unit's ranks, shape (2, G), in seeded draws of pooled effects."""
    count, random = len(effects), np.random.default_rng(0)
    draws = int(np.clip(_VALUES_IN_ALL // count, _FEWEST_DRAWS, _MOST_DRAWS))
    ranks, errors = np.empty((draws, count), np.int32), np.sqrt(variances)
    for some in with_progress(np.array_split(ranks, 20), "Ranking"):
        order = np.argsort(-effects + errors * random.standard_normal(some.shape), axis=1)
        np.put_along_axis(some, order, np.arange(1, count + 1), axis=1)
    ranks.sort(axis=0)
    outside = max(int((1 - level) / 2 * (draws + 1)) - 1, 0)
    return ranks[[outside, -1 - outside]].astype(np.intp)
