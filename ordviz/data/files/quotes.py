"""Find rows that a stray quote has folded into one cell."""

import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice, pairwise

import numpy as np
import pandas as pd

from ordviz.data.files.cells import is_number

_CHUNK_BYTES = 1 << 18
_LINE_END = re.compile(r"\r\n?|\n")


def swallowing_line(
    text: io.TextIOWrapper, body: pd.DataFrame, separator: str, skipped: int
) -> int | None:
    """The line on which a quote opens a cell whose further lines are rows of the table."""
    if _count_lines(text) <= skipped + len(body):
        return None
    text.seek(0)
    first = next(islice(text, skipped, None), "")
    # In prose a space follows a comma. Between cells it does so only in a file typed that way.
    is_spaced = first.count(f"{separator} ") == first.count(separator)
    between = re.compile(re.escape(separator) + ("" if is_spaced else "(?! )"))
    held = cache(lambda at: set(body[at].dropna().unique().tolist()))

    def fit(at: int, cell: str) -> bool | None:
        """Whether a cell belongs in a column, or None if that cannot be told."""
        if body[at].dtype.kind in "iuf" and held(at):
            return bool(is_number(cell)) if cell else None
        return cell in held(at) or None

    for at, cell in _cells_of_several_lines(body, separator):
        lines = _LINE_END.split(cell)
        if _are_rows([between.split(line) for line in lines], at, body.shape[1], fit):
            return _line_of(text, lines)
    return None


def _count_lines(text: io.TextIOWrapper) -> int:
    """No fewer than there are. Counting bytes spares most files any look at their cells."""
    text.seek(0)
    end = 13 if text.readline().endswith("\r") else 10
    text.seek(0)
    count, last = 0, end
    while chunk := bytes(text.buffer.read(_CHUNK_BYTES)):
        count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == end))
        last = chunk[-1]
    return count + (last != end)


def _cells_of_several_lines(body: pd.DataFrame, separator: str) -> Iterator[tuple[int, str]]:
    for at, (_, values) in enumerate(body.items()):
        if values.dtype.kind == "O":
            for cell in getattr(values.dtype, "categories", values).tolist():
                is_broken = isinstance(cell, str) and ("\n" in cell or "\r" in cell)
                if is_broken and cell.count(separator) >= body.shape[1] - 1:
                    yield at, cell


def _are_rows(
    lines: list[list[str]], column: int, width: int, fit: Callable[[int, str], bool | None]
) -> bool:
    """Whether most of a cell's lines hold what the table's other columns do."""
    spans = [(column, width), *[(0, width)] * (len(lines) - 2), (0, column + 1)]
    verdicts = []
    for cells, (start, stop) in zip(lines, spans, strict=True):
        if stop - start > 1 and any(cells):
            placed = zip(range(start, stop), cells, strict=False)
            is_whole = len(cells) >= stop - start
            fits = {fit(at, cell.strip()) for at, cell in placed if is_whole and at != column}
            verdicts.append(True in fits and False not in fits)
    return 2 * sum(verdicts) > len(verdicts)


def _line_of(text: io.TextIOWrapper, lines: list[str]) -> int:
    first, second = (line.replace('"', "") for line in lines[:2])
    text.seek(0)
    for number, (line, following) in enumerate(pairwise(text), 1):
        opens = '"' in line and line.replace('"', "").rstrip("\r\n").endswith(first)
        if opens and following.replace('"', "").startswith(second):
            return number
    return 1
