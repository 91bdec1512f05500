"""Read CSV and TSV files."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, zip_longest
from typing import BinaryIO, TextIO

import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.files.cells import are_codes, decimal_mark, is_number
from ordviz.data.files.decoding import codec_name, guess_encoding
from ordviz.data.files.headers import SAMPLE_ROWS, Layout, find_layout
from ordviz.data.files.likeness import Row, as_text, filled
from ordviz.data.files.quotes import swallowing_line
from ordviz.data.files.records import ShortLine, tidy_table
from ordviz.errors import DataError

# On a tie the earlier wins: commas are common inside cells, and tabs are not.
_SEPARATORS = "\t;|,"
_LARGE_FILE_BYTES = 5_000_000
_LONGEST_LINE_BYTES = 100_000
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
    encoding, notes = guess_encoding(file) if encoding is None else (codec_name(encoding), [])
    is_large = file.seek(0, io.SEEK_END) > _LARGE_FILE_BYTES
    last_line = _last_line(file, encoding)
    file.seek(0)
    text = io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf-8" else encoding, newline="")
    try:
        if _MARKUP.match(text.readline(1000)):
            raise DataError("it holds a web page, XML or JSON, not a table. Export it as CSV.")
        sample = _best_sample(text, skip_rows or 0)
        sample = replace(sample, rows=[as_text(row) for row in sample.rows])
        layout = _fit_rows(sample, find_layout(sample.rows, header_rows, skip_rows))
        people = sample.rows[layout.first_person :]
        columns = dict(enumerate([*filter(None, cells)] for cells in zip_longest(*people)))
        decimal, unclear = decimal_mark(columns.values(), sample.separator, decimal)
        types = {at: kind for at in columns if (kind := _text_type(columns[at], is_large))}
        types |= dict.fromkeys(unclear, "str")
        body = _body(text, sample, layout, decimal, types)
        if narrower := _narrower_later(body, columns):
            body = _body(text, sample, layout, decimal, dict.fromkeys(narrower, "str") | types)
        if line := swallowing_line(text, body, sample.separator, _lines_above(sample, layout)):
            raise DataError(
                f"a quote opens on line {line} and takes the rows after it into one cell. Remove "
                "or close that quote, or save the file again as CSV."
            )
    except UnicodeError:
        raise DataError(
            f"its text is not {encoding}, or it stops inside a letter. Pass the right encoding=, "
            "such as 'cp1252' or 'utf-8', or save it again as CSV UTF-8."
        ) from None
    finally:
        text.detach()  # or the caller's upload would be closed with it
    frame = tidy_table(body, layout, decimal, unclear, _short_end(last_line, sample, layout))
    frame.attrs.update(encoding=encoding, notes=notes + frame.attrs["notes"])
    return frame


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


def _last_line(file: BinaryIO, encoding: str) -> str:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    start = file.read(4)  # which holds any mark of the byte order
    file.seek(max(size - _LONGEST_LINE_BYTES, 4) // 4 * 4)
    text = (start + file.read()).decode(encoding, "ignore")
    return next(filter(str.strip, reversed(io.StringIO(text, newline=None).readlines())), "")


def _short_end(last_line: str, sample: _Sample, layout: Layout) -> ShortLine | None:
    """The last line, if it stops short and the lines before it do not."""
    if last_line.count('"') % 2 or not lb.tidy(last_line.replace(sample.separator, "")):
        return None  # the end of a cell of several lines, or an empty row
    cells = len(next(csv.reader([last_line], delimiter=sample.separator, skipinitialspace=True)))
    widths = [len(row) for row in sample.rows[layout.first_person :] if any(row)][:-1]
    if widths and cells < min(widths) == max(widths):
        return ShortLine(cells, is_ended=last_line.endswith("\n"))
    return None


def _text_type(cells: list[str], is_large: bool) -> str | None:
    """The type in which to read a column that pandas should not type, from its first cells."""
    distinct = set(cells)
    numbers = set(filter(is_number, distinct))
    is_repeating = len(distinct) < 0.9 * len(cells)
    # The 1.10 that shows 1.1 to be a version may come on the last line.
    if not cells or are_codes(numbers) or (is_repeating and lb.could_be_versions(numbers)):
        return "str"
    is_worded = 2 * sum(cell in numbers for cell in cells) < len(cells)
    # A Categorical spares a large file a string for every cell.
    return "category" if is_large and is_repeating and is_worded else None


def _narrower_later(body: pd.DataFrame, columns: dict[int, list[str]]) -> list[int]:
    """Columns that open with digits of one width and then get smaller, as when zeros are lost."""
    return [
        at
        for at, cells in columns.items()
        if len(widths := set(map(len, cells))) == 1
        and min(widths) > 2
        and all(map(str.isdecimal, cells))
        and body[at].dtype.kind in "iuf"
        and body[at].min() < 10 ** (min(widths) - 1)
    ]


def _lines_above(sample: _Sample, layout: Layout) -> int:
    return sample.ends[layout.first_person - 1] if layout.first_person else 0


def _body(
    text: TextIO, sample: _Sample, layout: Layout, decimal: str, types: dict[int, str]
) -> pd.DataFrame:
    skipped = _lines_above(sample, layout)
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
                dtype=types,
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
