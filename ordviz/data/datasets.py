"""The datasets that ship with ordviz."""

import tomllib
from importlib.resources import files
from typing import Any

import pandas as pd

from ordviz.errors import DataError, listing


def catalogue() -> dict[str, dict[str, Any]]:
    """Each dataset's answer column, the order of its answers, and its credit."""
    path = files(__package__) / "bundled" / "datasets.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def dataset(name: str) -> pd.DataFrame:
    """Load a bundled dataset, with one row for each person or rating.

    Parameters
    ----------
    name : {"happiness", "health", "housing", "immigration", "lectures", "wine"}

    Returns
    -------
    DataFrame
        The answer column is an ordered Categorical. ``attrs["answer"]`` names it, and
        ``attrs["credit"]`` says whose data this is.

    Examples
    --------
    >>> import ordviz as ov
    >>> wine = ov.dataset("wine")
    >>> wine.shape, wine["rating"].cat.categories.tolist()
    ((72, 5), [1, 2, 3, 4, 5])
    """
    folder = files(__package__) / "bundled"
    entry = catalogue().get(str(name).strip().lower())
    if entry is None:
        raise DataError(
            f"There is no dataset called {name!r}. Choose from {listing(catalogue())}, "
            "or load a file of your own with ov.read(path)."
        )
    with (folder / f"{name.strip().lower()}.csv").open("rb") as file:
        frame = pd.read_csv(file, keep_default_na=False)
    answer = entry["answer"]
    frame[answer] = pd.Categorical(frame[answer], entry["order"], ordered=True)
    if "n" in frame:
        frame = frame.loc[frame.index.repeat(frame.pop("n"))].reset_index(drop=True)
    frame.attrs.update(answer=answer, credit=entry["credit"])
    return frame
