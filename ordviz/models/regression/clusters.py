"""Give a regression's cells their clusters, and see that its terms leave some noise to measure."""

from dataclasses import replace

import numpy as np

from ordviz.core.arrays import Floats, Integers, sums_by
from ordviz.core.regression.clustered import boost, cluster_leverage
from ordviz.core.variance import Sample
from ordviz.data.formulas.observations import Observations
from ordviz.errors import FitError, listing
from ordviz.models.sampling import clustering_of
from ordviz.notes import Note

_ALONE = 0.9  # the leverage at which a term rests on one cluster


def with_clusters(
    sample: Sample, data: Observations, cell: Integers, columns: Floats
) -> tuple[Sample, list[Note]]:
    """`cell` is each row's. A cluster that has a term to itself is taken for a single answer."""
    assert data.units is not None
    totals, unseen, notes, boosts = data.totals, np.zeros(len(sample.people)), [], []
    for name, ids in zip(data.design.cluster, data.units.clusters, strict=False):
        leverage = cluster_leverage(columns, cell, totals, ids)
        if (alone := leverage > _ALONE).all():
            raise FitError(
                f"The terms give each cluster of {listing([name])} an effect of its own, which "
                "leaves no variation between clusters to measure. Remove the term that tells them "
                "apart, or pass cluster=None to speak of just these clusters."
            )
        # A stratified survey keeps the intervals that survey programs give it.
        boosts.append(boost(leverage * (data.units.stratum is None or alone)))
        if alone.any():
            unseen += sums_by(cell, totals * (alone * sums_by(ids, totals))[ids])
            text = f"A term rests on one cluster of {listing([name])}, which counts as one answer."
            notes.append(Note("one cluster", text))
    rows = data.units, cell, (1, len(sample.people)), data.people, data.weights
    plain = clustering_of(*rows)
    if all((factors == 1).all() for factors in boosts):
        return replace(sample, clustering=plain), notes
    boosted = clustering_of(*rows, boosts)
    return replace(sample, clustering=boosted, unboosted=plain, unseen=unseen), notes
