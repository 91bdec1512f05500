"""The options that views of a comparison share: which groups, which pair, and a search."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ordviz.core.arrays import Flags
from ordviz.errors import DataError
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.comparison.model import Comparison
from ordviz.views.checks import Pair, named_groups, two_groups
from ordviz.views.memory import remembered
from ordviz.views.scenario.options import hues_of
from ordviz.views.scene import Options

Groups = list[Hashable] | None

_CANDIDATES = 60


def figures_of(comparison: Comparison, groups: Any = None) -> GroupFigures:
    """The figures of the groups named by `groups=`, or of them all."""
    if groups is None:
        return _figures(comparison, None)
    chosen = named_groups(groups)
    if len(chosen) < 2:
        raise DataError(f"groups must name two or more groups, not {groups!r}.")
    return _figures(comparison, chosen)


_figures = remembered(lambda comparison, groups: GroupFigures(comparison, groups))


def matches(figures: GroupFigures, search: Any) -> Flags:
    """The groups that `search=` finds."""
    if not isinstance(search, str | int):
        raise DataError(f"search must be text, such as {figures.names[0]!r}, not {search!r}.")
    return _matches(figures, str(search))


_matches = remembered(GroupFigures.matching)


def largest(figures: GroupFigures) -> np.ndarray:
    """The groups that are best known, as candidates for an opening example."""
    return np.sort(np.argsort(-figures["n"], kind="stable")[:_CANDIDATES])


def telling_pair(model: Comparison, options: Options) -> Pair:
    """The pair whose answers cross most clearly, or else differ most. The higher comes first."""
    figures = figures_of(model, options.get("groups"))
    if len(figures) < 2:
        raise DataError(f"This view needs two groups, and there is only {figures.groups[0]!r}.")
    rows = largest(figures)
    gaps = figures.above[rows, None] - figures.above[rows]
    lead, contrary = gaps.sum(axis=2), -gaps.min(axis=2)
    # A lead too small to see would make a flip look trivial.
    crossing = np.where(contrary > 1e-9, 1 + np.minimum(lead, contrary), lead / (1 + lead.max()))
    interest = np.where((lead >= 0) & ~np.eye(len(rows), dtype=bool), crossing, -1)
    first, second = np.unravel_index(interest.argmax(), interest.shape)
    return figures.groups[rows[first]], figures.groups[rows[second]]


def pair_positions(figures: GroupFigures, pair: Any) -> tuple[int, int]:
    """Where the two groups of `pair=` stand."""
    pair = two_groups(pair, figures.groups)
    return figures.position(pair[0]), figures.position(pair[1])


def pair_colors(comparison: Comparison, figures: GroupFigures, a: int, b: int) -> dict[int, str]:
    """Two different hues: the ones that the groups have in other views, where they have any."""
    hues = hues_of(comparison, [figures.groups[b], figures.groups[a]])
    return dict(zip((b, a), hues, strict=True))


LIST_OPTIONS: dict[str, Any] = {"groups": None, "search": ""}
