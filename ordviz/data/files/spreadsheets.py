"""Read workbooks: .xlsx, .xls and .ods."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from typing import Any, BinaryIO

import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.files.cells import decimal_mark
from ordviz.data.files.damage import refusing_damage
from ordviz.data.files.extras import file_reader
from ordviz.data.files.headers import SAMPLE_ROWS, find_layout
from ordviz.data.files.likeness import as_text, filled
from ordviz.data.files.outlines import Merge, Outline, outlines
from ordviz.data.files.records import tidy_table
from ordviz.data.limits import refuse_large_sheet
from ordviz.errors import DataError, listing
from ordviz.notes import Note

_DAMAGED = (
    "it is damaged, locked with a password, or not a workbook. Open it in a spreadsheet program "
    "and save it again as .xlsx or CSV."
)


def list_sheets(file: BinaryIO) -> list[str]:
    """The names of the visible sheets that hold something."""
    with _workbook(file) as book:
        return book.filled


def read_spreadsheet(
    file: BinaryIO,
    *,
    sheet: str | int | None,
    decimal: str | None,
    header_rows: int | None,
    skip_rows: int | None,
) -> pd.DataFrame:
    """Read one sheet: the one named, or the only one that holds a table."""
    with _workbook(file) as book:
        name = _only_table(book) if sheet is None else named_sheet(book.names, sheet)
        rows, merged = book.cells(name)
    layout = find_layout([as_text(row) for row in rows[:SAMPLE_ROWS]], header_rows, skip_rows)
    _fill_down(rows, merged, layout.first_person)
    people = {at: rows[at] for at in range(layout.first_person, len(rows)) if rows[at]}
    body = pd.DataFrame(list(people.values()), dtype=object)
    # A stored fraction has no mark to show, but a stored 950 is as telling as a typed one.
    sample = (map(lb.tidy, cells) for cells in body[:SAMPLE_ROWS].T.to_numpy())
    texts = ([str(x) for x in cells if isinstance(x, str | int)] for cells in sample)
    frame = tidy_table(body, layout, *decimal_mark(texts, "", decimal))
    spans = book.outlines[name].hidden
    if hidden := [at + 1 for span in spans for at in span[: len(rows)] if at in people]:
        text = (
            f"Counted {len(hidden):,} row(s) that the sheet hides or filters out: "
            f"{listing(hidden, 5)}. To leave them out, delete them from the sheet."
        )
        frame.attrs["notes"].append(Note("hidden rows", text))
    frame.attrs["sheet"] = name
    return frame


def named_sheet(names: list[str], sheet: str | int) -> str:
    """The sheet at a position, or the one so called, give or take spaces and case."""
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        return names[sheet]
    for name in sorted(names, key=lambda name: name != sheet):
        if lb.key(lb.tidy(name)) == lb.key(lb.tidy(sheet)):
            return name
    raise DataError(f"it has no sheet {sheet!r}. Its sheets are {listing(names)}.")


class _Workbook:
    """An open workbook: the `names` of its worksheets, and those that are visible and `filled`."""

    def __init__(self, file: BinaryIO) -> None:
        self._calamine = calamine = file_reader("python_calamine")
        self.outlines: dict[str, Outline] = outlines(file)
        file.seek(0)
        self._book = calamine.CalamineWorkbook.from_filelike(file)
        sheets = [
            x for x in self._book.sheets_metadata if x.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.names: list[str] = [sheet.name for sheet in sheets]
        visible = (x.name for x in sheets if x.visible == calamine.SheetVisibleEnum.Visible)
        self.filled: list[str] = [name for name in visible if self.outlines[name].rows]

    def cells(self, name: str, most_rows: int | None = None) -> tuple[list[list[Any]], list[Merge]]:
        """A sheet's rows from cell A1, with [] for an empty one, and its merged ranges."""
        outline = self.outlines[name]
        # calamine makes room for every cell, and ends the whole process if there is none.
        refuse_large_sheet(name, outline.rows, outline.columns)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=outline.merged is None)
        rows = sheet.to_python(False, most_rows, preserve_errors=True, empty_as_none=True)
        unusual = {date, self._calamine.CellError}
        for row in rows:
            if row.count(None) == len(row):
                row.clear()
            elif not unusual.isdisjoint(map(type, row)):
                row[:] = [_plain(cell) if type(cell) in unusual else cell for cell in row]
        return rows, sheet.merged_cell_ranges if outline.merged is None else outline.merged


def _plain(cell: Any) -> datetime | str:
    """An error as its text, and midnight, which calamine gives as a date, like any other time."""
    return datetime.combine(cell, time()) if isinstance(cell, date) else cell.value


@contextmanager
def _workbook(file: BinaryIO) -> Iterator[_Workbook]:
    with refusing_damage(_DAMAGED, file_reader("python_calamine").CalamineError):
        yield _Workbook(file)


def _fill_down(rows: list[list[Any]], merged: list[Merge], first_person: int) -> None:
    """Give a merged cell's value, which is kept in its top row, to each record it spans."""
    for (top, left), (bottom, _) in merged:
        if first_person <= top < len(rows) and left < len(rows[top]):
            for row in filter(None, rows[top + 1 : bottom + 1]):
                row[left] = rows[top][left]


def _only_table(book: _Workbook) -> str:
    def is_table(name: str) -> bool:
        return sum(len(filled(as_text(row))) > 1 for row in book.cells(name, SAMPLE_ROWS)[0]) > 1

    tables = list(filter(is_table, book.filled)) if len(book.filled) > 1 else []
    choices = tables or book.filled or book.names[:1]
    if len(choices) > 1:
        raise DataError(
            f"it has data on several sheets: {listing(choices)}. Choose one, as in "
            f"sheet={choices[0]!r}."
        )
    return named_sheet(choices, 0)
