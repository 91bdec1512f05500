"""Where a tally's answers came from, so that a page that is passed on can say so."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

import pandas as pd

from ordviz.data.columns import weight_columns
from ordviz.data.labels import column


@dataclass(frozen=True)
class Provenance:
    """Names and sizes only: never a cell's contents, and never a folder.

    Attributes
    ----------
    file, sheet, question : str
        As `read` found them, or empty. `question` is the answer column's full wording.
    rows : pair of int, or None
        How many rows were compared and how many the file has, where those differ.
    weights : str
        The column of weights, or empty.
    unused_weights : tuple of str
        Other columns that look like weights.
    """

    file: str = ""
    sheet: str = ""
    question: str = ""
    rows: tuple[int, int] | None = None
    weights: str = ""
    unused_weights: tuple[str, ...] = ()


def of_table(table: Any) -> Provenance:
    """Of a table of counts, which has a file if `read` made it."""
    return Provenance(*_file_and_sheet(table))


def of_rows(
    frame: pd.DataFrame, answer: Hashable, group: Hashable, counts: Hashable, weights: Hashable
) -> Provenance:
    """Of a frame, given the column in each role, or None."""
    file, sheet = _file_and_sheet(frame)
    known = frame.attrs if file else {}
    # attrs outlive filtering. Tallies may have been added up from the file, so theirs say nothing.
    in_file = known.get("rows", len(frame)) if counts is None else len(frame)
    counts, weights = (
        None if name is None else column(frame, name, "column").name for name in (counts, weights)
    )
    used = (answer, group, counts, weights)
    return Provenance(
        file,
        sheet,
        question=str(known.get("questions", {}).get(answer, "")),
        rows=None if in_file == len(frame) else (len(frame), in_file),
        weights="" if weights is None else str(weights),
        unused_weights=tuple(str(name) for name in weight_columns(frame) if name not in used),
    )


def _file_and_sheet(data: Any) -> tuple[str, str]:
    attrs = getattr(data, "attrs", {})
    if not isinstance(file := attrs.get("file"), str):
        return "", ""
    # Anyone can set attrs, and an upload may bear a path. Windows paths split at either slash.
    return PureWindowsPath(file).name, str(attrs.get("sheet", ""))
