"""Python source for the data behind a fit, so that a fresh kernel can repeat it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.coding import NO_ANSWER
from ordviz.data.datasets import catalogue, dataset
from ordviz.data.design.reading import NO_CLUSTER
from ordviz.data.formulas.observations import NO_PREDICTOR, Observations
from ordviz.data.sampling import NO_WEIGHT
from ordviz.errors import DataError
from ordviz.models.code import DATA_NEEDED, call, literal
from ordviz.models.regression.recipe import Recipe

_MOST_VALUES = 20_000
_PLAIN_PARTS = "categories", "answer_parts", "predictors", "left_out", "design"


def data_source(data: Observations, recipe: Recipe, with_rows: bool) -> tuple[str, Recipe]:
    """An expression for a frame, and the recipe that makes the same fit of that frame."""
    for name, entry in catalogue().items():
        if entry["answer"] == data.answer_name and _is_dataset(name, data, recipe):
            return f"ov.dataset({literal(name)})", recipe
    cells = _cells(data)
    if not with_rows or len(cells) * (data.profiles.shape[1] + cells.shape[1] - 2) > _MOST_VALUES:
        used = [data.answer_name, *data.profiles, recipe.counts, recipe.weights, *_units(data)]
        needed = literal([name for name in dict.fromkeys(used) if name is not None])
        return DATA_NEEDED.format(needed), recipe
    names = {role: role for role in cells.columns.intersection(["counts", "weights"])}
    for role in names:
        while names[role] in (data.answer_name, *data.profiles):
            names[role] += "_"
    answers = [*(answer for parts in data.answer_parts for answer in parts), *_excluded(data)]
    columns = {
        name: _column(values, cells["profile"].mask(cells["lacks"] & (name in data.lacking), -1))
        for name, values in data.profiles.items()
    }
    columns[data.answer_name] = _labelled(cells["answer"].to_numpy(), answers)
    columns |= {name: literal(cells[role].to_numpy()) for role, name in names.items()}
    for at, name in enumerate(_units(data)):
        ids = [None if code < 0 else code for code in cells[f"unit {at}"].tolist()]
        columns.setdefault(name, literal(ids))
    entries = "".join(f"\n    {literal(name)}: {source}," for name, source in columns.items())
    remark = "# The last rows only count the people who were left out.\n" * bool(data.left_out)
    plain = Recipe(recipe.formula, recipe.scale, _order(data), _exclude(data, recipe), None, None)
    plain = replace(plain, nominal=recipe.nominal)
    if data.units is not None:
        remark += "# Clusters and strata are numbered afresh, so these are not the data's IDs.\n"
        plain = replace(plain, cluster=list(data.design.cluster) or None, strata=data.design.strata)
    return remark + call("pd.DataFrame", "{" + entries + "\n}"), replace(plain, **names)


def _units(data: Observations) -> dict[Any, np.ndarray]:
    """Each row's cluster and stratum, by the name of the column."""
    if data.units is None:
        return {}
    strata = {} if data.units.stratum is None else {data.design.strata: data.units.stratum}
    return dict(zip(data.design.cluster, data.units.clusters, strict=False)) | strata


def _order(data: Observations) -> list[Any]:
    """A list stands for merged answers, so an answer that is a tuple is put in one too."""
    return [
        list(parts) if len(parts) > 1 or isinstance(parts[0], tuple) else parts[0]
        for parts in data.answer_parts
    ]


def _excluded(data: Observations) -> list[Any]:
    reasons = NO_ANSWER, NO_WEIGHT, NO_PREDICTOR, NO_CLUSTER
    return [key for key in data.left_out if key not in reasons]


def _exclude(data: Observations, recipe: Recipe) -> dict[str, list[Any]] | None:
    """By column, so that nothing has to be decided again from fewer rows."""
    settled = recipe.exclude if isinstance(recipe.exclude, Mapping) else ()
    codes = {name: list(predictor.codes) for name, predictor in data.predictors.items()}
    codes[data.answer_name] = _excluded(data)
    return {name: own for name, own in codes.items() if own or name in settled} or None


def _is_dataset(name: str, data: Observations, recipe: Recipe) -> bool:
    """By content: a frame's attrs survive any filtering or editing."""
    with suppress(DataError):
        bundled = recipe.observe(dataset(name))
        return (
            all(getattr(bundled, part) == getattr(data, part) for part in _PLAIN_PARTS)
            and all(map(np.array_equal, _units(bundled).values(), _units(data).values()))
            and bundled.profiles.equals(data.profiles)
            and all(
                np.array_equal(getattr(bundled, part), getattr(data, part))
                for part in ("profile", "category", "people", "totals")
            )
        )
    return False


def _cells(data: Observations) -> pd.DataFrame:
    """The people who were used, tallied, and then a row for each reason to leave people out.

    An answer is a position among the original answers and then the excluded ones; −1 is a blank.
    """
    firsts = np.cumsum([0, *map(len, data.answer_parts)])
    weights = 1.0 if data.weights is None else data.weights
    keys = {
        "profile": data.profile,
        "answer": firsts[data.category],
        "weights": weights,
    }
    units = {f"unit {at}": codes for at, codes in enumerate(_units(data).values())}
    keys |= units
    used = pd.DataFrame(keys | {"counts": data.people.astype(np.int64)})
    tallies = used.groupby(list(keys), as_index=False).sum().assign(lacks=False)
    rows = {label: (-1, firsts[-1] + at, 1.0) for at, label in enumerate(_excluded(data))}
    rows |= {NO_ANSWER: (-1, -1, 1.0), NO_WEIGHT: (-1, -1, 0.0), NO_PREDICTOR: (0, 0, 1.0)}
    rows[NO_CLUSTER] = -1, -1, 1.0
    left = [
        (*rows[why], *[-(why == NO_CLUSTER)] * len(units), n, why == NO_PREDICTOR)
        for why, n in data.left_out.items()
    ]
    cells = pd.concat([tallies, pd.DataFrame(left, columns=tallies.columns)]) if left else tallies
    needless = {"counts": (cells["counts"] == 1).all(), "weights": data.weights is None}
    return cells.drop(columns=[role for role in needless if needless[role]]).reset_index(drop=True)


def _column(values: pd.Series, profiles: pd.Series) -> str:
    """The values at these profiles, and a blank at −1."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = lb.recode(profiles.to_numpy(), values.array.codes)
        return _labelled(codes, values.cat.categories.tolist())
    known = [*values.tolist(), None]
    source = literal([known[at] for at in profiles])
    # pd.array keeps truth values and whole numbers as they are beside a blank.
    return f"pd.array({source})" if (profiles < 0).any() else source


def _labelled(codes: np.ndarray, labels: list[Any]) -> str:
    source = literal(labels)
    if any(isinstance(label, tuple) for label in labels):
        source = f"pd.Index({source}, tupleize_cols=False)"
    return f"pd.Categorical.from_codes({literal(codes)}, {source})"
