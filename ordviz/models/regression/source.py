"""Python source for the data behind a fit, so that a fresh kernel can repeat it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ordviz.data.datasets import catalogue, dataset
from ordviz.data.formulas.observations import Observations
from ordviz.errors import DataError
from ordviz.models.code import call, literal
from ordviz.models.regression.recipe import Recipe

_MOST_VALUES = 20_000


def data_source(data: Observations, recipe: Recipe) -> tuple[str, Recipe]:
    """An expression for a frame, and the recipe that makes the same fit of that frame."""
    for name, entry in catalogue().items():
        if entry["answer"] == data.answer_name and _is_dataset(name, data, recipe):
            return f"ov.dataset({literal(name)})", recipe
    cells = _cells(data)
    if len(cells) * (len(data.predictors) + cells.shape[1] - 1) > _MOST_VALUES:
        names = [data.answer_name, *data.predictors, recipe.counts, recipe.weights]
        needed = literal([name for name in names if name is not None])
        return (
            "# Too many rows to write out. First load the DataFrame that was fitted as `data`.\n"
            f"# It needs the columns {needed}.\ndata"
        ), recipe
    rows = data.profiles.iloc[cells["profile"]]
    columns = {name: _column(values) for name, values in rows.items()}
    columns[data.answer_name] = _labelled(cells["category"], data.categories)
    sizes = {}
    for role in cells.columns.intersection(["counts", "weights"]):
        sizes[role] = role
        while sizes[role] in columns:
            sizes[role] += "_"
        columns[sizes[role]] = literal(cells[role].to_numpy())
    entries = "".join(f"\n    {literal(name)}: {source}," for name, source in columns.items())
    plain = Recipe(recipe.formula, recipe.scale, data.categories, None, None, None)
    return call("pd.DataFrame", "{" + entries + "\n}"), replace(plain, **sizes)


def _is_dataset(name: str, data: Observations, recipe: Recipe) -> bool:
    """By content: a frame's attrs survive any filtering or editing."""
    with suppress(DataError):
        bundled = recipe.observe(dataset(name))
        return (
            (bundled.categories, bundled.predictors) == (data.categories, data.predictors)
            and bundled.profiles.equals(data.profiles)
            and all(
                np.array_equal(getattr(bundled, part), getattr(data, part))
                for part in ("profile", "category", "people", "totals")
            )
        )
    return False


def _cells(data: Observations) -> pd.DataFrame:
    cells = pd.DataFrame({"profile": data.profile, "category": data.category})
    if data.weights is not None:
        cells["weights"] = data.weights
    keys, cells["counts"] = list(cells), data.people.astype(np.int64)
    cells = cells.groupby(keys, as_index=False).sum()
    return cells.drop(columns="counts") if (cells["counts"] == 1).all() else cells


def _column(values: pd.Series) -> str:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _labelled(values.cat.codes, tuple(values.cat.categories))
    return literal(values.to_numpy())


def _labelled(codes: pd.Series, labels: tuple[object, ...]) -> str:
    return f"pd.Categorical.from_codes({literal(codes.to_numpy())}, {literal(list(labels))})"
