"""How a regression was asked for, and merging its categories afterwards."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data.formulas.observations import Observations
from ordviz.errors import DataError, listing
from ordviz.models.code import call, literal


@dataclass(frozen=True)
class Recipe:
    """The arguments of `fit` that decide which cells there are."""

    formula: str
    scale: str | None
    order: Any
    exclude: Any
    counts: Hashable
    weights: Hashable
    merges: tuple[tuple[Any, ...], ...] = ()

    def with_merge(self, categories: tuple[Any, ...]) -> "Recipe":
        return replace(self, merges=(*self.merges, categories))

    def to_code(self, data: str, options: Mapping[str, object]) -> str:
        given = {
            name: list(value) if pd.api.types.is_list_like(value) else value
            for name in ("scale", "order", "exclude", "counts", "weights")
            if (value := getattr(self, name)) is not None
        }
        merges = "".join(f".merge({', '.join(map(literal, merge))})" for merge in self.merges)
        return call("ov.fit", literal(self.formula), data, **given, **options) + merges


def merged_answers(data: Observations, categories: tuple[Any, ...]) -> Observations:
    """The same observations, with adjacent categories made one."""
    known = list(data.categories)
    if unknown := [category for category in categories if category not in known]:
        raise DataError(f"There is no category {listing(unknown)}. They are {listing(known)}.")
    at = sorted({known.index(category) for category in categories})
    if len(at) < 2 or at[-1] - at[0] >= len(at):
        raise DataError(f"merge takes two or more adjacent categories of {listing(known)}.")
    label = " + ".join(str(known[i]) for i in at)
    return replace(
        data,
        categories=(*known[: at[0]], label, *known[at[-1] + 1 :]),
        category=data.category - np.clip(data.category - at[0], 0, len(at) - 1),
    )
