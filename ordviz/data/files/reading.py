"""Read a survey file as its tool exported it."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from ordviz.data.files.archives import gunzipped, unzipped, zipped_names
from ordviz.data.files.decoding import ENCODINGS
from ordviz.data.files.delimited import read_delimited
from ordviz.data.files.labelled import read_labelled
from ordviz.data.files.parquet import read_parquet
from ordviz.data.files.previews import without_previews
from ordviz.data.files.spreadsheets import list_sheets, named_sheet, read_spreadsheet
from ordviz.data.limits import refuse_large_file
from ordviz.errors import DataError, listing

__all__ = ["ENCODINGS", "KINDS", "read", "refuse_unreadable", "sheet_names"]

Source = str | os.PathLike[str] | BinaryIO

_TABLES = {
    ".csv": "text",
    ".tsv": "text",
    ".txt": "text",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".ods": "workbook",
    ".sav": "SPSS",
    ".zsav": "SPSS",
    ".dta": "Stata",
    ".parquet": "Parquet",
}
KINDS = _TABLES | {".zip": "zip", ".gz": "gzip"}


def read(
    path: Source,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_rows: int | None = None,
    skip_rows: int | None = None,
) -> pd.DataFrame:
    """Read a CSV, workbook, SPSS, Stata or Parquet file, with one row for each record in it.

    Separators, titles and the header rows of survey tools are found from the file, so the
    options are seldom needed. The file may be packed in a .zip or a .gz.

    Parameters
    ----------
    path : str, path or binary file
        A file object needs a ``name`` with the file's ending.
    sheet : str or int, optional
        A workbook's sheet, by name or from 0. Needed when several sheets hold tables, or to
        choose among the files in a .zip.
    encoding : str, optional
        The text's encoding, such as ``"cp1252"``.
    decimal : {".", ","}, optional
        The decimal mark.
    header_rows : int, optional
        How many rows the header takes; 0 if there is none.
    skip_rows : int, optional
        How many rows, empty ones included, come before the header.

    Returns
    -------
    DataFrame
        Its ``attrs`` hold ``"notes"`` (what was skipped, joined or blanked), ``"questions"`` (the
        full wording, by column), ``"declared_missing"`` (people by column and missing code),
        ``"file"``, ``"rows"``, a workbook's ``"sheet"``, a text file's ``"encoding"`` and a
        labelled file's ``"value_labels"``.

    Examples
    --------
    >>> import io, ordviz as ov
    >>> upload = io.BytesIO(b"Staff poll\\n\\nteam;pain;weight\\nA;None;0,5\\nB;Mild;1,5\\n")
    >>> upload.name = "poll.csv"
    >>> survey = ov.read(upload)
    >>> survey
      team  pain  weight
    0    A  None     0.5
    1    B  Mild     1.5
    >>> survey.attrs["notes"]
    ["Skipped the title above the table: 'Staff poll'."]
    """
    _check_options(decimal, header_rows=header_rows, skip_rows=skip_rows)
    with _opened(path) as (name, packed):
        member = None
        if len(members := _members(name, packed)) > 1:
            member, sheet = _chosen_member(members, sheet), None
        kind, file = _unpacked(name, packed, member)
        if sheet is not None and kind != "workbook":
            raise DataError("only workbooks have sheets. Leave sheet= out.")
        if kind == "text":
            frame = read_delimited(
                file,
                encoding=encoding,
                decimal=decimal,
                header_rows=header_rows,
                skip_rows=skip_rows,
            )
        elif kind == "workbook":
            frame = read_spreadsheet(
                file, sheet=sheet, decimal=decimal, header_rows=header_rows, skip_rows=skip_rows
            )
        else:
            frame = _read_typed(file, kind, encoding)
        if frame.empty:
            raise DataError("it has no rows of data. Export it with its responses.")
    frame.attrs.update(file=name, rows=len(frame), **({"sheet": member} if member else {}))
    return frame


def sheet_names(path: Source) -> list[str]:
    """What `sheet=` can choose: a workbook's visible, filled sheets, or a .zip's several files.

    Examples
    --------
    >>> import io
    >>> upload = io.BytesIO()
    >>> pd.DataFrame({"mood": [1, 2]}).to_excel(upload, sheet_name="Spring")
    >>> upload.name = "poll.xlsx"
    >>> sheet_names(upload)
    ['Spring']
    """
    with _opened(path) as (name, packed):
        if len(members := _members(name, packed)) > 1:
            return members
        if _kind_of(members[0] if members else name) != "workbook":
            return []
        return list_sheets(_unpacked(name, packed, None)[1])


def _read_typed(file: BinaryIO, kind: str, encoding: str | None) -> pd.DataFrame:
    """A file that states its own names and types, so that only its rows need a look."""
    is_parquet = kind == "Parquet"
    frame = read_parquet(file) if is_parquet else read_labelled(file, kind, encoding=encoding)
    frame, previews = without_previews(frame, frame.attrs["questions"])
    frame.attrs["notes"] = frame.attrs["notes"] + previews
    return frame


def _check_options(decimal: str | None, **row_counts: int | None) -> None:
    if decimal not in (None, ".", ","):
        raise DataError(f"decimal= takes '.' or ',', but got {decimal!r}.")
    for option, rows in row_counts.items():
        if rows is not None and not (isinstance(rows, int) and rows >= 0):
            raise DataError(f"{option}= takes a whole number, 0 or more, but got {rows!r}.")


@contextmanager
def _opened(source: Source) -> Iterator[tuple[str, BinaryIO]]:
    """A file's name and contents. Errors raised meanwhile finish "Cannot read NAME: …"."""
    is_path = isinstance(source, str | os.PathLike)
    if not is_path and not (hasattr(source, "read") and hasattr(source, "name")):
        raise DataError(
            f"read takes a file's path, or a binary file with a .name, not {type(source).__name__}."
        )
    name = Path(source if isinstance(source, str | os.PathLike) else str(source.name)).name
    with _naming(name):
        _kind_of(name)
        with _open(source) as file:
            _check_contents(file)
            yield name, file


def _members(name: str, file: BinaryIO) -> list[str]:
    """The files in a .zip that can be read. No other kind has any."""
    if _kind_of(name) != "zip":
        return []
    if members := zipped_names(file, lambda member: Path(member).suffix.lower() in _TABLES):
        return members
    raise DataError(f"it holds no file that ends in {', '.join(_TABLES)}. Pack one of those.")


def _chosen_member(members: list[str], sheet: str | int | None) -> str:
    if sheet is None:
        raise DataError(
            f"it holds several files: {listing(members)}. Choose one, as in sheet={members[0]!r}."
        )
    return named_sheet(members, sheet)


def _unpacked(name: str, file: BinaryIO, member: str | None) -> tuple[str, BinaryIO]:
    """The kind and contents of the file itself, or of the one that is packed in it."""
    if _kind_of(name) == "zip":
        name = member or _members(name, file)[0]
        file = unzipped(file, name)
    elif name.lower().endswith(".gz"):
        file = gunzipped(file)
    _check_contents(file)
    return _kind_of(name), file


def refuse_unreadable(name: str, size: int) -> None:
    """Raise as `read` would at a file's name and size, for one that has yet to arrive."""
    with _naming(name):
        _kind_of(name)
        refuse_large_file(size)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(f"Cannot read {name!r}: {error}") from error.__cause__


def _kind_of(name: str) -> str:
    """What a file holds: for a .gz, what its name says is inside."""
    inner = name.lower().removesuffix(".gz")
    kind = (KINDS if inner == name.lower() else _TABLES).get(Path(inner).suffix)
    if kind is None:
        raise DataError(
            f"ordviz reads files that end in {', '.join(_TABLES)}, as they are or packed "
            "(poll.zip, poll.csv.gz). Save it as one of those."
        )
    return kind


def _open(source: Source) -> AbstractContextManager[BinaryIO]:
    """A path is opened and later closed; an upload stays open for the next read."""
    if not isinstance(source, str | os.PathLike):
        return nullcontext(source)
    path = Path(source).expanduser()
    try:
        return path.open("rb")
    except OSError as error:
        raise DataError(
            f"{str(error.strerror).lower()} at {path.absolute()}. Check the name and folder."
        ) from None


def _check_contents(file: BinaryIO) -> None:
    if not isinstance(file.read(0), bytes):
        raise DataError("it is open as text. Pass its path, or open it with mode 'rb'.")
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    refuse_large_file(size)
    if not size:
        raise DataError("it is empty. Check that the export finished, or choose another file.")
