"""A comparison's design as plain values, and back again.

The values are sums, over all clusters, of products of a cluster's totals in two cells. They hold
no row and no ID.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ordviz.data.design.wording import Design
from ordviz.data.labels import PLURALS
from ordviz.errors import DataError

if TYPE_CHECKING:
    from ordviz.core.clusters.clustering import Clustering
    from ordviz.core.clusters.products import Products


def as_values(design: Design, clustering: "Clustering | None") -> dict[str, Any]:
    """What `Comparison.from_counts` takes as `design`. Empty for independent people."""
    values = {name: x for name, x in vars(design).items() if x != getattr(Design, name)}
    if clustering is None:
        return values
    ways = [
        [way.count, _entries(way.products), way.members and _entries(way.members)]
        for way in clustering.ways
    ]
    return values | {"sums": [ways, clustering.scales, clustering.df, clustering.sizes]}


def _entries(products: "Products") -> list[np.ndarray]:
    i, j, values = products.entries()
    return [i, j, values if (values % 1).any() else values.astype(np.int64)]


def from_values(
    values: Mapping[str, Any], shape: tuple[int, ...]
) -> tuple[Design, "Clustering | None"]:
    """For a table of this shape."""
    try:
        design = Design(**{name: x for name, x in values.items() if name != "sums"})
        if design.unit not in PLURALS or design.is_independent == ("sums" in values):
            raise ValueError
        return design, None if design.is_independent else _clustering(*shape, *values["sums"])
    except (AttributeError, IndexError, TypeError, ValueError):
        raise DataError(
            "design must be as to_code() wrote it for these counts. For a design of your own, "
            "give compare the rows, with cluster= and strata=."
        ) from None


def _clustering(groups: int, width: int, *sums: Any) -> "Clustering":
    from ordviz.core.clusters.clustering import Clustering, Way
    from ordviz.core.clusters.products import Products

    def products(entries: Any, cells: int) -> Products:
        i, j = np.array(entries[:2], dtype=np.intp)
        return Products.from_entries(i, j, np.array(entries[2], dtype=float), cells)

    ways, scales, df, sizes = sums
    return Clustering(
        tuple(
            Way(products(own, groups * width), float(count), members and products(members, groups))
            for count, own, members in ways
        ),
        np.array(scales, dtype=float).reshape(len(ways)),
        float(df),
        np.array(sizes, dtype=float).reshape(groups),
        width,
    )
