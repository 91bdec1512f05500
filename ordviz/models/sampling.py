"""Join the rows' design to the core's sums."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ordviz.core.arrays import Floats, Integers
from ordviz.data.design.reading import Units
from ordviz.data.design.wording import Design

if TYPE_CHECKING:
    from ordviz.core.clusters.clustering import Clustering


def opening_lines(design: Design, size: float) -> list[str]:
    """What a result says first, unless its rows are independent people."""
    return [f"{design.size(size)}. {design.sentence}"] if design.sentence else []


def clustering_of(
    units: Units | None,
    cell: Integers,
    shape: tuple[int, int],
    people: Floats,
    weights: Floats | None,
    boosts: Sequence[Floats] = (),
) -> "Clustering | None":
    """For rows that lie in these cells of a table. None if they are independent."""
    if units is None:
        return None
    from ordviz.core.clusters.clustering import Clustering  # only now, as it loads scipy.sparse

    return Clustering.of(cell, shape, people, weights, *units, boosts)
