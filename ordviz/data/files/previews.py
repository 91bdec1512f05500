"""The rows that a survey's own author made while trying it out in Qualtrics."""

from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.errors import DataError
from ordviz.notes import Note

_STATUSES = {
    "1": "survey preview",
    "2": "survey test",
    "9": "survey preview spam",
    "17": "offline survey preview",
}


def without_previews(
    frame: pd.DataFrame, questions: dict[Any, str]
) -> tuple[pd.DataFrame, list[Note]]:
    """The real responses, and a note on any others."""
    marks = {name: set(_STATUSES.values()) for name in ("Status", "Response Type")}
    marks["DistributionChannel"] = marks["Distribution Channel"] = {"preview"}
    # Anybody's Status column may hold a 1, so the codes count only under Qualtrics' own wording.
    if questions.get("Status") == "Response Type":
        marks["Status"] = {*_STATUSES, *_STATUSES.values()}
    is_preview = np.zeros(len(frame), dtype=bool)
    for at, name in enumerate(frame.columns):
        if name in marks:
            codes, values = lb.factorize(frame.iloc[:, at])
            is_marked = [lb.key(lb.tidy(value)) in marks[name] for value in values]
            is_preview |= np.array([*is_marked, False])[codes]
    if not is_preview.any():
        return frame, []
    if is_preview.all():
        raise DataError(
            "every row is a Qualtrics preview or test. Export it again once people have answered, "
            "or delete its Status and DistributionChannel columns to try these rows out."
        )
    text = f"Left out {is_preview.sum():,} row(s) that Qualtrics marks as a preview or a test."
    return frame[~is_preview].reset_index(drop=True), [Note("previews", text)]
