"""Read Excel workbooks."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any, BinaryIO

import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.files.cells import decimal_mark, tidy_table
from ordviz.data.files.extras import file_reader
from ordviz.data.files.headers import SAMPLE_ROWS, find_layout
from ordviz.data.files.likeness import as_text, filled
from ordviz.data.limits import refuse_large_file
from ordviz.errors import DataError, listing
from ordviz.progress import with_progress

# What zipfile, the XML parsers and openpyxl raise on a broken workbook.
_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, KeyError, ValueError, OSError, EOFError)
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


def list_sheets(file: BinaryIO) -> list[str]:
    """The names of the visible sheets that hold something."""
    with _workbook(file) as reader:
        return list(_filled_sheets(reader.wb))


def read_spreadsheet(
    file: BinaryIO,
    *,
    sheet: str | int | None,
    decimal: str | None,
    header_rows: int | None,
    skip_rows: int | None,
) -> pd.DataFrame:
    """Read one sheet: the one named, or the only one that holds a table."""
    with _workbook(file) as reader:
        book = reader.wb
        name = _only_table(book) if sheet is None else _named_sheet(book, sheet)
        ragged = list(with_progress(_rows(book[name]), "Reading rows"))
        merged = _merged_ranges(reader, name)
    width = max(map(len, ragged), default=0)
    rows = [[*row, *[None] * (width - len(row))] for row in ragged]
    layout = find_layout([as_text(row) for row in rows[:SAMPLE_ROWS]], header_rows, skip_rows)
    _fill_down(rows, merged, layout.first_person)
    people = rows[layout.first_person :]
    body = pd.DataFrame(people, dtype=object)
    texts = (cell for row in people[:SAMPLE_ROWS] for cell in row if isinstance(cell, str))
    frame = tidy_table(body, layout, decimal or decimal_mark(texts, separator=""))
    frame.attrs["sheet"] = name
    return frame


@contextmanager
def _workbook(file: BinaryIO) -> Iterator[Any]:
    openpyxl = file_reader("openpyxl")
    try:
        with zipfile.ZipFile(file) as archive:
            refuse_large_file(sum(part.file_size for part in archive.infolist()))
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions, none of which bear on the values.
            warnings.filterwarnings("ignore", module="openpyxl")
            reader = openpyxl.reader.excel.ExcelReader(file, read_only=True, data_only=True)
            with closing(reader.archive):
                reader.read()
                yield reader
    except DataError:
        raise
    except _DAMAGE as error:
        raise DataError(
            "it is damaged, locked with a password, or not an Excel workbook. Open it in a "
            "spreadsheet program and save it again as .xlsx or CSV."
        ) from error


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some exporters state a wrong size for the sheet, which would cut rows off.
    sheet.reset_dimensions()
    return map(tuple, sheet.iter_rows(values_only=True))


def _merged_ranges(reader: Any, name: str) -> list[tuple[int, int, int, int]]:
    """Left, top, right and bottom, from 1. openpyxl's quick, read-only sheets do not list them."""
    part = next(link.target for sheet, link in reader.parser.find_sheets() if sheet.name == name)
    bounds = file_reader("openpyxl").utils.range_boundaries
    return [bounds(cells.decode()) for cells in _MERGED.findall(reader.archive.read(part))]


def _fill_down(
    rows: list[list[Any]], merged: list[tuple[int, int, int, int]], first_person: int
) -> None:
    """Give a merged cell's value, which Excel keeps in its top row, to each record it spans."""
    for left, top, _, bottom in merged:
        for row in rows[top:bottom] if top > first_person else []:
            if left <= len(row) and any(cell is not None for cell in row):
                row[left - 1] = rows[top - 1][left - 1]


def _filled_sheets(book: Any) -> dict[str, list[int]]:
    """For each visible sheet with content, how many cells its first rows fill."""
    widths = {
        sheet.title: [len(filled(as_text(row))) for row in islice(_rows(sheet), SAMPLE_ROWS)]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    return {name: rows for name, rows in widths.items() if any(rows)}


def _only_table(book: Any) -> str:
    sheets = _filled_sheets(book)
    tables = [name for name, widths in sheets.items() if sum(n > 1 for n in widths) > 1]
    choices = tables or list(sheets) or book.sheetnames[:1]
    if len(choices) > 1:
        raise DataError(
            f"it has data on several sheets: {listing(choices)}. Choose one, as in "
            f"sheet={choices[0]!r}."
        )
    return choices[0]


def _named_sheet(book: Any, sheet: str | int) -> str:
    names = [worksheet.title for worksheet in book.worksheets]
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        return names[sheet]
    for name in names:
        if lb.key(lb.tidy(name)) == lb.key(lb.tidy(sheet)):
            return name
    raise DataError(f"it has no sheet {sheet!r}. Its sheets are {listing(names)}.")
