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
    is_preview = np.zeros(len(frame), dtype=bool)
    for at, name in enumerate(frame.columns):
        if marks := _marks(name, questions.get(name, "")):
            codes, values = lb.factorize(frame.iloc[:, at])
            is_marked = [lb.key(lb.tidy(value)) in marks for value in values]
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


def _marks(name: Any, wording: str) -> set[str]:
    """The values that mark a preview in a column of this name and wording."""
    plain = lb.key(name).replace(" ", "").replace("_", "")
    if plain == "distributionchannel":
        return {"preview"}
    if plain not in ("status", "responsetype"):
        return set()
    # Anybody's Status column may hold a 1, so the codes count only under Qualtrics' own wording.
    return {*_STATUSES.values(), *(_STATUSES if lb.key(wording) == "response type" else ())}
