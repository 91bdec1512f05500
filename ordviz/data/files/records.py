"""Turn the rows under a header into a frame with one row for each record."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.files.cells import typed, whole
from ordviz.data.files.headers import Layout
from ordviz.data.files.likeness import is_error
from ordviz.data.files.previews import without_previews
from ordviz.data.margins import TOTALS
from ordviz.errors import listing
from ordviz.notes import Note

_FOOTNOTE = re.compile(
    r"```|#|\*|©|(sources?|notes?) ?:|(exported|generated|downloaded|end of) ", re.I
)
_MOST_FOOTER_ROWS = 200


class ShortLine(NamedTuple):
    """A file's last line, with fewer cells than the others, and perhaps with no line break."""

    cells: int
    is_ended: bool


def tidy_table(
    body: pd.DataFrame,
    layout: Layout,
    decimal: str,
    unclear: list[int],
    short_end: ShortLine | None = None,
) -> pd.DataFrame:
    """Name and type the columns of `body`, and drop the rows and columns that hold no data."""
    body = body.reindex(columns=range(len(layout.names))).set_axis(layout.names, axis=1)
    rows, notes = len(body), list(layout.notes)
    if (repeats := _repeated_headers(body, layout)).size:
        body = body.drop(index=body.index[repeats])
        text = f"Skipped {repeats.size:,} repeated header row(s) further down."
        notes.append(Note("repeated headers", text))
    if footer := _footer(body):
        body = body.iloc[: min(footer)]
        text = f"Skipped the lines under the table: {listing(footer.values(), 3)}."
        notes.append(Note("footer", text))
    elif short_end:
        body, note = _cut_short(body, short_end)
        notes.append(note)
    body, previews = without_previews(body, layout.questions)
    columns, marked = {}, {}
    for at, (name, values) in enumerate(body.items()):
        if at in unclear:
            columns[name] = lb.as_unclear(values)
            notes.append(Note("unclear figures", lb.doubt_about(columns[name])))
            continue
        if (len(body) < rows or short_end) and isinstance(values.dtype, pd.CategoricalDtype):
            values = values.cat.remove_unused_categories()
        columns[name], marks = typed(values, decimal)
        if marks:
            marked[name] = marks
    frame = _without_empties(pd.DataFrame(columns, copy=False), layout)
    notes += previews + _error_notes(marked)
    frame.attrs = {"notes": notes, "questions": layout.questions, "declared_missing": marked}
    return frame


def _repeated_headers(body: pd.DataFrame, layout: Layout) -> np.ndarray:
    """The positions of rows that copy a header row, as where two exports were pasted together."""
    found = [np.empty(0, dtype=np.intp)]
    for header in layout.header:
        cells = [(body.iloc[:, at], cell) for at, cell in enumerate(header) if cell]
        words = [(values, cell) for values, cell in cells if isinstance(lb.tidy_answer(cell), str)]
        if len(cells) < 2 or not words or any(values.dtype.kind != "O" for values, _ in words):
            continue
        values, word = max(words, key=lambda pair: isinstance(pair[0].dtype, pd.CategoricalDtype))
        rows = np.flatnonzero((values == word).to_numpy(dtype=bool))
        for values, cell in cells:
            rows = rows[[str(lb.tidy(value)) == cell for value in values.iloc[rows]]]
        found.append(rows)
    return np.unique(np.concatenate(found))


def _footer(body: pd.DataFrame) -> dict[int, str]:
    """Closing lines that are no record, by position: a footnote, or a total that adds up."""
    footer: dict[int, str] = {}
    for at in range(len(body) - 1, max(len(body) - _MOST_FOOTER_ROWS, 0), -1):
        labels = enumerate(map(lb.tidy_answer, body.iloc[at]))
        cells = {column: label for column, label in labels if label is not None}
        if not cells:
            continue
        first = next((cell for cell in cells.values() if isinstance(cell, str)), None)
        if first is None or is_error(first):
            break
        is_total = first.casefold().removesuffix(":") in TOTALS
        if len(cells) > 1:
            is_footer = is_total and _adds_up(body.iloc[:at], cells)
        else:
            is_footer = is_total or bool(_FOOTNOTE.match(first))
        if not is_footer or body.shape[1] == 1:
            break
        footer = {at: first} | footer
    return footer


def _adds_up(above: pd.DataFrame, cells: dict[int, Any]) -> bool:
    sums = [
        np.isclose(pd.to_numeric(above.iloc[:, at].astype(object), errors="coerce").sum(), total)
        for at, total in cells.items()
        if isinstance(total, int | float)
    ]
    return bool(sums) and all(sums)


def _cut_short(body: pd.DataFrame, line: ShortLine) -> tuple[pd.DataFrame, Note]:
    """Keep a last line that stops early, but not its last cell if that may be half of another."""
    text = (
        f"The last line has {line.cells} of {body.shape[1]} cells, so the file may be cut short. "
        "Check that the export finished."
    )
    values = body.iloc[:, line.cells - 1]
    last = lb.tidy(values.iloc[-1])
    spellings = {str(lb.tidy(value)) for value in values.dropna().unique()} - {str(last)}
    is_open = last is not None and not line.is_ended
    if is_open and any(other.startswith(str(last)) for other in spellings):
        body = body.copy(deep=False)
        body[values.name] = values.where(np.arange(len(values)) < len(values) - 1)
        text += f" Its last cell, {listing([last])}, may be incomplete and was left out."
    return body, Note("cut short", text)


def _error_notes(marked: dict[Any, dict[str, int]]) -> list[Note]:
    found = [(name, x, n) for name in marked for x, n in marked[name].items() if is_error(x)]
    if not found:
        return []
    names, errors, counts = zip(*found, strict=True)
    text = (
        f"Left out {sum(counts):,} cell(s) with a spreadsheet error "
        f"({listing(dict.fromkeys(errors), 3)}), in {listing(dict.fromkeys(names), 5)}."
    )
    return [Note("error cells", text)]


def _without_empties(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Drop empty rows, and empty columns with no name. A question nobody answered stays."""
    unnamed = [
        name for at, name in enumerate(layout.names) if not any(row[at] for row in layout.header)
    ]
    frame = frame.drop(columns=[name for name in unnamed if frame[name].isna().all()])
    empty = np.arange(len(frame))
    # Numbers are quickest to check, and seldom leave any row in question.
    for name in sorted(frame.columns, key=lambda name: frame[name].dtype.kind == "O"):
        empty = empty[frame[name].iloc[empty].isna().to_numpy()]
        if not empty.size:
            return frame.reset_index(drop=True)
    kept = frame.drop(index=frame.index[empty]).reset_index(drop=True)
    return pd.DataFrame({name: whole(values) for name, values in kept.items()})
