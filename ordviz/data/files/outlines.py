"""What calamine does not tell of a sheet: its size before it is loaded, and its hidden rows."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, BinaryIO
from xml.etree import ElementTree

from ordviz.data.files.extras import file_reader
from ordviz.data.limits import refuse_large_file, refuse_large_sheet

# The top left and bottom right cells of a merged range, as (row, column) from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]

_FILLED_CELL = re.compile(rb""" r=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>\s*<(?!/)""")
_ANY_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)>")
_HIDDEN_ROW = re.compile(rb"""row(?=[^>]* hidden=["'][1t])[^>]* r=["'](\d+)""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class Outline:
    """How far a sheet's values reach, and its hidden rows, counted from 0.

    `merged` is None where calamine knows the merged cells.
    """

    rows: int
    columns: int
    hidden: list[range]
    merged: list[Merge] | None = None


def outlines(file: BinaryIO) -> dict[str, Outline]:
    """Each sheet's outline. The format is told from the contents, since endings often lie."""
    is_zipped = file.read(2) == b"PK"
    file.seek(0)
    if not is_zipped:
        return dict(_xls_outlines(file))
    with zipfile.ZipFile(file) as archive:
        refuse_large_file(sum(part.file_size for part in archive.infolist()))
        is_ods = "content.xml" in archive.namelist()
        return dict(_ods_outlines(archive) if is_ods else _xlsx_outlines(archive))


def _xlsx_outlines(archive: zipfile.ZipFile) -> Iterator[tuple[str, Outline]]:
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    links = ElementTree.fromstring(archive.read(parts["xl/_rels/workbook.xml.rels"]))
    targets = {link.attrib["Id"]: link.attrib["Target"].lower() for link in links}
    book = ElementTree.fromstring(archive.read(parts["xl/workbook.xml"]))
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = {name.rpartition("}")[2]: value for name, value in sheet.items()}["id"]
        path = targets[link].removeprefix("/").removeprefix("xl/")
        with archive.open(parts[f"xl/{path}"]) as part:
            yield sheet.attrib["name"], _xlsx_outline(part)


def _xlsx_outline(part: IO[bytes]) -> Outline:
    """Found by pattern, since parsing the XML would take longer than calamine takes to read it."""
    rows, columns, hidden, rest = 0, 0, list[int](), b""
    while block := part.read(2**20):
        text = rest + block
        rest = text[-1000:]
        # Cells need not give their address, and then they follow one another with no gaps.
        rows = rows or int(_ANY_VALUE.search(text) is not None)
        if cells := _FILLED_CELL.findall(text):
            rows = max(rows, *map(int, {row for _, row in cells}))
            columns = max(columns, *map(_column_number, {column for column, _ in cells}))
        if b'hidden="1' in text or b'hidden="t' in text or b"hidden='" in text:
            hidden += map(int, _HIDDEN_ROW.findall(text))
    return Outline(rows, columns, [range(row - 1, row) for row in sorted(set(hidden))])


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_outlines(archive: zipfile.ZipFile) -> Iterator[tuple[str, Outline]]:
    def times(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_TABLE}number-{what}", 1))

    top = rows = columns = 0
    hidden, merged = list[range](), list[Merge]()
    with archive.open("content.xml") as part:
        for _, element in ElementTree.iterparse(part):
            if element.tag == f"{_TABLE}table-row":
                left, below = 0, top + times(element, "rows-repeated")
                for cell in element:
                    if (height := times(cell, "rows-spanned")) > 1:
                        merged.append(((top, left), (top + height - 1, left)))
                    left += times(cell, "columns-repeated")
                    if len(cell) or any(name.endswith("value-type") for name in cell.attrib):
                        rows, columns = below, max(columns, left)
                if element.get(f"{_TABLE}visibility", "visible") != "visible":
                    hidden.append(range(top, below))
                top = below
                element.clear()
            elif element.tag == f"{_TABLE}table":
                name = element.get(f"{_TABLE}name", "")
                refuse_large_sheet(name, rows, columns)  # calamine loads all of an .ods at once
                yield name, Outline(rows, columns, hidden, merged)
                top = rows = columns = 0
                hidden, merged = [], []


def _xls_outlines(file: BinaryIO) -> Iterator[tuple[str, Outline]]:
    xlrd = file_reader("xlrd")
    try:
        sheets = xlrd.open_workbook(
            file_contents=file.read(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        ).sheets()
    except Exception as error:  # on a broken file, xlrd fails in whatever line meets the damage
        raise ValueError(error) from error
    blanks = {xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK}
    for sheet in sheets:
        used = (at + 1 for at in range(sheet.nrows) if set(sheet.row_types(at)) - blanks)
        hidden = [range(at, at + 1) for at, row in sorted(sheet.rowinfo_map.items()) if row.hidden]
        yield sheet.name, Outline(max(used, default=0), sheet.ncols, hidden)
