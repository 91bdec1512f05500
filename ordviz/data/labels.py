"""Labels as people type them: which spellings are the same, and how to name them in messages."""

import difflib
import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ordviz.errors import DataError, listing

_NUMBER = re.compile(r"[-+]?(\d{1,15}\.?\d*|\.\d+)")
_INVISIBLE = "\0\x1a\u200b\ufeff "


def tidy(value: Any) -> Any:
    """A plain Python label with no stray spaces and no ".0", or None for a blank."""
    if isinstance(value, str):
        return " ".join(normalize("NFC", value).strip(_INVISIBLE).split()) or None
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return None if pd.isna(value) is True else value


def tidy_answer(value: Any) -> Any:
    """As `tidy`, with text that spells a number turned into that number."""
    label = tidy(value)
    if isinstance(label, str) and _NUMBER.fullmatch(text := label.replace("−", "-")):
        return tidy(float(text))
    return label


def key(label: Any) -> str:
    """What all spellings of a tidy label have in common."""
    text = normalize("NFKC", str(label)).casefold().replace("’", "'")
    return text.removesuffix(".") or text


def factorize(values: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each row's position among the distinct values (−1 if missing), and those values."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.array.codes.astype(np.intp), values.dtype.categories.tolist()
    # Hashing the bare array skips a slow search for missing values in pandas' own text type.
    is_python_text = getattr(values.dtype, "storage", None) == "python"
    try:
        codes, uniques = pd.factorize(np.asarray(values) if is_python_text else values)
    except TypeError:
        raise DataError(
            f"{name_of(values)} holds lists or other containers. Give each row one value."
        ) from None
    return codes, uniques.tolist()


def merge_spellings(
    codes: np.ndarray, uniques: Sequence[Any], clean: Callable[[Any], Any] = tidy
) -> tuple[np.ndarray, list[Any]]:
    """Recode the output of `factorize` so that each label appears once, as most often spelt."""
    labels = [clean(value) for value in uniques]
    positions: dict[str, int] = {}
    merged = [
        -1 if label is None else positions.setdefault(key(label), len(positions))
        for label in labels
    ]
    if len(positions) == len(labels):
        return codes, labels
    rows = np.bincount(codes + 1, minlength=len(labels) + 1)[1:]
    commonest = {merged[i]: labels[i] for i in np.argsort(-rows, kind="stable")[::-1]}
    return recode(codes, merged), [commonest[i] for i in range(len(positions))]


def recode(codes: np.ndarray, new_codes: Sequence[int] | np.ndarray) -> np.ndarray:
    """Look each code up in `new_codes`; −1 stays −1."""
    return np.append(np.asarray(new_codes, dtype=np.intp), -1)[codes]


def name_of(values: pd.Series) -> str:
    """How a message refers to a column."""
    return "The column" if values.name is None else f"Column {listing([values.name])}"


def headcount(people: float) -> str:
    """The words "1 person" or "1,200 people"."""
    return "1 person" if people == 1 else f"{people:,.0f} people"


def column(frame: pd.DataFrame, name: Hashable, role: str) -> pd.Series:
    """The column called `name`, give or take spaces and case, or an error with close matches."""
    if not isinstance(name, Hashable):
        raise DataError(f"{role}= takes the name of one column, not a {type(name).__name__}.")
    if name not in frame.columns:
        if name is not None and frame.index.names.count(name) == 1:
            return pd.Series(frame.index.get_level_values(name), frame.index)
        wanted = key(tidy(name))
        same = [header for header in frame.columns if key(tidy(header)) == wanted]
        if len(same) != 1:
            raise DataError(_no_such_column(frame, name, role))
        name = same[0]
    values = frame[name]
    if isinstance(values, pd.DataFrame):
        raise DataError(f"Several columns are called {name!r}. Rename all but one.")
    return values


def _no_such_column(frame: pd.DataFrame, name: Hashable, role: str) -> str:
    headers = {key(header): header for header in frame.columns}
    close = difflib.get_close_matches(key(name), headers)
    close += [header for header in headers if key(name) in header and header not in close]
    problem = f"{role}={name!r} is not a column."
    if close:
        return f"{problem} Did you mean {' or '.join(repr(headers[h]) for h in close[:3])}?"
    return f"{problem} The columns are {listing(frame.columns)}."
