"""How a regression was asked for, and merging its categories afterwards."""

from collections.abc import Hashable, Mapping, Set
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data.formulas.observations import Observations, observe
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

    def __post_init__(self) -> None:
        # A set has no order, and is left for `observe` to refuse.
        if not isinstance(self.order, Set):
            object.__setattr__(self, "order", _own_copy(self.order))
        if isinstance(self.exclude, Mapping):
            object.__setattr__(self, "exclude", {k: _own_copy(v) for k, v in self.exclude.items()})
        else:
            object.__setattr__(self, "exclude", _own_copy(self.exclude))

    def with_merge(self, categories: tuple[Any, ...]) -> "Recipe":
        return replace(self, merges=(*self.merges, categories))

    def observe(self, frame: pd.DataFrame) -> Observations:
        options = self.scale, self.order, self.exclude, self.counts, self.weights
        return reduce(merged_answers, self.merges, observe(self.formula, frame, *options))

    def to_code(self, data: str, options: Mapping[str, object]) -> str:
        given = {
            name: value
            for name in ("scale", "order", "exclude", "counts", "weights")
            if (value := getattr(self, name)) is not None
        }
        merges = "".join(f".merge({', '.join(map(literal, merge))})" for merge in self.merges)
        return call("ov.fit", literal(self.formula), data, **given, **options) + merges


def _own_copy(given: Any) -> Any:
    """Labels in fresh lists, so that neither an edit nor a spent iterator changes them later."""
    if isinstance(given, tuple):
        return tuple(map(_own_copy, given))
    return list(map(_own_copy, given)) if pd.api.types.is_list_like(given) else given


def merged_answers(data: Observations, categories: tuple[Any, ...]) -> Observations:
    """The same observations, with adjacent categories made one."""
    known = list(data.categories)
    if unknown := [category for category in categories if category not in known]:
        raise DataError(f"There is no category {listing(unknown)}. They are {listing(known)}.")
    at = sorted({known.index(category) for category in categories})
    if len(at) < 2 or at[-1] - at[0] >= len(at):
        raise DataError(f"merge takes two or more adjacent categories of {listing(known)}.")
    parts = data.answer_parts
    joined = tuple(answer for i in at for answer in parts[i])
    return replace(
        data,
        categories=(*known[: at[0]], " + ".join(map(str, joined)), *known[at[-1] + 1 :]),
        answer_parts=(*parts[: at[0]], joined, *parts[at[-1] + 1 :]),
        category=data.category - np.clip(data.category - at[0], 0, len(at) - 1),
    )
