"""The datasets that ship with ordviz."""

import tomllib
from functools import cache
from importlib.resources import as_file, files
from typing import Any

import pandas as pd

from ordviz.errors import DataError, listing


def catalogue() -> dict[str, dict[str, Any]]:
    """Each dataset's answer column, the order of its answers, and its credit."""
    path = files(__package__) / "bundled" / "datasets.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def dataset(name: str) -> pd.DataFrame:
    """Load a bundled dataset, with one row for each person, rating or visit.

    Parameters
    ----------
    name : str
        "arthritis", "happiness", "health", "housing", "immigration", "lectures", "personality" or
        "wine".

    Returns
    -------
    DataFrame
        The answer column is an ordered Categorical. ``attrs["answer"]`` names it, and
        ``attrs["credit"]`` says whose data this is. Where rows are not independent,
        ``attrs["cluster"]`` names the columns that `compare` and `fit` then cluster on. In
        `personality`, ``attrs["items"]`` names the answer columns and ``"questions"`` words them.

    Examples
    --------
    >>> import ordviz as ov
    >>> wine = ov.dataset("wine")
    >>> wine.shape, wine["rating"].cat.categories.tolist()
    ((72, 5), [1, 2, 3, 4, 5])
    """
    if (known := str(name).strip().lower()) not in catalogue():
        raise DataError(
            f"There is no dataset called {name!r}. Choose from {listing(catalogue())}, "
            "or load a file of your own with ov.read(path)."
        )
    entry = catalogue()[known]
    frame, order = _stored(known).copy(), entry.pop("order")
    if "questions" in entry:
        entry["items"] = list(entry["questions"])
        labels = dict(zip(order, entry.pop("labels"), strict=True))
        entry["value_labels"] = dict.fromkeys(entry["items"], labels)
    for answer in entry.get("items", [entry["answer"]]):
        frame[answer] = pd.Categorical(frame[answer], order, ordered=True)
    if "n" in frame:
        frame = frame.loc[frame.index.repeat(frame.pop("n"))].reset_index(drop=True)
    frame.attrs.update(entry)
    return frame


@cache
def _stored(name: str) -> pd.DataFrame:
    folder = files(__package__) / "bundled"
    path = next(path for path in folder.iterdir() if path.name.startswith(f"{name}.csv"))
    with as_file(path) as file:
        return pd.read_csv(file, keep_default_na=False, na_values=[""])
