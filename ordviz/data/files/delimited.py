"""Read CSV and TSV files."""

import codecs
import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, filterfalse, groupby, islice, zip_longest
from typing import BinaryIO, TextIO

import chardet
import pandas as pd

from ordviz.data.files.cells import decimal_mark, is_number, tidy_table
from ordviz.data.files.headers import SAMPLE_ROWS, Layout, find_layout
from ordviz.data.files.likeness import Row, as_text, filled
from ordviz.errors import DataError

# On a tie the earlier wins: commas are common inside cells, and tabs are not.
_SEPARATORS = "\t;|,"
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs", *(f"cp{n}" for n in range(1250, 1259))),
)
_LARGE_FILE_BYTES = 5_000_000
_MARKUP = re.compile(
    # A header may carry a tag such as <b>; a document opens with one of its own, or with one alone.
    r'\s*(<([?!]|(html|head|body|meta|table)\b|\w[^>]*>\s*$)|\[?\s*\{\s*("|$)|\[\s*$)',
    re.I,
)
_QUOTE_ADVICE = "Put quotes round any cell that holds the separator, or save the file again as CSV."


@dataclass(frozen=True)
class _Sample:
    """The first rows as one separator splits them, and the line on which each ends."""

    separator: str
    rows: list[Row]
    ends: list[int]


def read_delimited(
    file: BinaryIO,
    *,
    encoding: str | None,
    decimal: str | None,
    header_rows: int | None,
    skip_rows: int | None,
) -> pd.DataFrame:
    """Read text in columns, finding whatever is not given."""
    encoding = _codec(encoding or _detect(file))
    is_large = file.seek(0, io.SEEK_END) > _LARGE_FILE_BYTES
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        if _MARKUP.match(text.readline(1000)):
            raise DataError("it holds a web page, XML or JSON, not a table. Export it as CSV.")
        sample = _best_sample(text, skip_rows or 0)
        sample = replace(sample, rows=[as_text(row) for row in sample.rows])
        layout = _fit_rows(sample, find_layout(sample.rows, header_rows, skip_rows))
        people = sample.rows[layout.first_person :]
        decimal = decimal or decimal_mark(chain.from_iterable(people), sample.separator)
        coded = _repeating_text(people) if is_large else []
        body = _body(text, sample, layout, decimal, coded)
    except UnicodeError:
        raise DataError(
            f"its text is not {encoding}. Pass the right encoding=, such as 'cp1252' or 'utf-8', "
            "or save it again as CSV UTF-8."
        ) from None
    finally:
        text.detach()  # or the caller's upload would be closed with it
    return tidy_table(body, layout, decimal)


def _telling_bytes(file: BinaryIO) -> bytes:
    """From just before the first accent, which may be on the last line; with none, the start."""
    block = next(filterfalse(bytes.isascii, iter(lambda: file.read(2**16), b"")), None)
    if block is None:
        file.seek(0)
        return file.read(10_000)
    accent = len(block) - len(block.lstrip(bytes(range(128))))
    return block[accent // 1024 * 1024 :] + file.read(2**18)


def _detect(file: BinaryIO) -> str:
    data = _telling_bytes(file)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise DataError(
            "it is not text, so it is damaged or another kind of file under this name. Give it "
            "its true ending (such as .xlsx), or export it again."
        )
    return encoding


def _codec(encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        raise DataError(f"encoding={encoding!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    return "utf-8-sig" if name == "utf-8" else name


def _sample(text: TextIO, separator: str) -> _Sample:
    text.seek(0)
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    sample = _Sample(separator, [], [])
    try:
        for row in islice(reader, SAMPLE_ROWS):
            sample.rows.append([cell.strip() for cell in row])
            sample.ends.append(reader.line_num)
    except csv.Error:
        return _Sample(separator, [], [])
    return sample


def _best_sample(text: TextIO, skip_rows: int) -> _Sample:
    """Choose the separator that splits the longest stretch of rows, header included."""

    def stretch(sample: _Sample) -> int:
        widths = [len(row) for row in sample.rows[skip_rows:] if any(row)]
        runs = [list(run) for is_split, run in groupby(widths, lambda n: n > 1) if is_split]
        equally_wide = Counter(chain.from_iterable(runs)).values()
        if not widths:  # nothing but separators, or a quote that runs away
            return int(bool(sample.ends))
        return max(map(len, runs), default=0) + max(equally_wide, default=0)

    samples = [_sample(text, separator) for separator in _SEPARATORS]
    if not any(sample.ends for sample in samples):
        raise DataError(f"a quote is opened and never closed. {_QUOTE_ADVICE}")
    best = max(samples, key=stretch)
    best = next((other for other in samples if _are_titles_of(best, other, skip_rows)), best)
    rows = [row for row in best.rows[skip_rows:] if any(row)]
    if any(len(row) > 1 for row in rows) and len(rows[0]) == 1:
        # A lone header over "2,5" and "Good, mostly" is one column, not a title over two.
        split = [row for row in rows if len(row) > 1]
        are_decimals = all(len(row) == 2 and "".join(row).lstrip("-").isdigit() for row in split)
        if (2 * len(split) < len(rows) and not _is_table_under_titles(rows)) or are_decimals:
            return _sample(text, "\x1f")
    return best


def _are_titles_of(upper: _Sample, lower: _Sample, skip_rows: int) -> bool:
    """Whether all that one separator splits stands above a wider table with no fewer cells."""
    above, below = (
        {at: len(row) for at, row in enumerate(sample.rows) if at >= skip_rows and len(row) > 1}
        for sample in (upper, lower)
    )
    return (
        bool(above)
        and len(below) >= 2
        and max(above) < min(below)
        and max(above.values()) < min(below.values())
        and sum(above.values()) <= sum(below.values())
    )


def _is_table_under_titles(rows: list[Row]) -> bool:
    is_split = [len(row) > 1 for row in rows]
    return is_split[-2:] == [True, True] and is_split == sorted(is_split)


def _fit_rows(sample: _Sample, layout: Layout) -> Layout:
    """Refuse rows that run past the header, since a stray separator has shifted their cells."""
    if not layout.header:
        return layout
    above = [row for row in sample.rows[: layout.first_person] if any(row)]
    width = max(map(len, above[-len(layout.header) :]))
    people = {at: row for at, row in enumerate(sample.rows) if at >= layout.first_person and row}
    too_long = [at for at, row in people.items() if max(filled(row), default=0) >= width]
    if not too_long:
        return layout
    if [(len(row), row[0]) for row in people.values()] == [
        (width + 1, str(number + 1)) for number in range(len(people))
    ]:
        # R's write.table numbers the rows and gives that column no header.
        header = [["", *row[:-1]] for row in layout.header]
        return replace(layout, names=["Column 1", *layout.names[:-1]], header=header)
    raise DataError(
        f"line {sample.ends[too_long[0]]} has {len(people[too_long[0]])} cells, but the header "
        f"has {width}. {_QUOTE_ADVICE}"
    )


def _repeating_text(people: list[Row]) -> list[int]:
    """The columns to hold as Categoricals, which spares a large file a string for every cell."""
    columns = ([*filter(None, cells)] for cells in zip_longest(*people))
    return [
        at
        for at, cells in enumerate(columns)
        if len(set(cells)) < 0.9 * len(cells) and 2 * sum(map(is_number, cells)) < len(cells)
    ]


def _body(
    text: TextIO, sample: _Sample, layout: Layout, decimal: str, coded: list[int]
) -> pd.DataFrame:
    skipped = sample.ends[layout.first_person - 1] if layout.first_person else 0
    text.seek(0)
    # Skipping spaces slows pandas, so it is kept for files that are typed that way.
    is_spaced = any(f"{sample.separator} " in line for line in islice(text, sample.ends[-1]))
    text.seek(0)
    for _ in range(skipped):
        text.readline()
    try:
        with warnings.catch_warnings():
            # Columns of mixed types are settled afterwards, from their distinct values.
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            return pd.read_csv(
                text,
                sep=sample.separator,
                header=None,
                names=range(len(layout.names)),
                dtype=dict.fromkeys(coded, "category"),
                decimal=decimal,
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=is_spaced,
            )
    except pd.errors.ParserError as error:
        if long := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
            fault = f"line {int(long[2]) + skipped} has {long[3]} cells, not {long[1]}"
        else:
            fault = "a quote is opened and never closed, or the file is cut short"
        raise DataError(f"{fault}. {_QUOTE_ADVICE}") from None
