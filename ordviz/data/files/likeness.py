"""Tell a person from a header by how much a row is like the rows under it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ordviz.data import labels as lb
from ordviz.data.answers.scales import is_non_answer, is_scale_wording

Row = list[str]

_FIGURE = re.compile(r"[-+−$€£]?[\d.,]*\d[\d\s.,:/T+Z%-]*( ?[AP]M)?( [A-Z]{3,4}[-+\d:]*)?", re.I)
# As Excel and LibreOffice write them in English, German, French, Spanish and Portuguese.
_ERROR = re.compile(
    r"#[¡¿]?(VALUE|WERT|VALEUR|VALOR|DIV/0|REF|BEZUG|NAME|NOME?|NOMBRE|N[UÚ]M|ZAHL|NULL?|NULO|SPILL|"
    r"CALC|BLOCKED|UNKNOWN|FIELD|CONNECT|BUSY|PYTHON|ERROR|DATA) ?[!?]|#N/?[ADV]|Err:\d{3}"
)
_ROWS_COMPARED = 100


@dataclass(frozen=True)
class Likeness:
    """The evidence on one row.

    Attributes
    ----------
    cells : int
        How many cells it fills.
    matches, repeats : int
        Cells that are like their column, and those among them whose very text recurs in it.
    clashes : list of str
        Words on top of figures, or on top of a well-known scale that lacks them.
    novelties : int
        Cells never seen again in a column whose other values repeat.
    """

    cells: int
    matches: int
    repeats: int
    clashes: list[str]
    novelties: int

    @property
    def is_person(self) -> bool:
        return 2 * self.matches >= self.cells and self.matches > len(self.clashes)


def as_text(cells: Iterable[Any]) -> Row:
    """Cells as tidy text, with "" for a blank."""
    return ["" if label is None else str(label) for label in map(lb.tidy, cells)]


def is_error(cell: str) -> bool:
    """Whether a cell is what a spreadsheet shows for a formula that failed, such as #VALUE!."""
    return _ERROR.fullmatch(cell) is not None


def filled(row: Row) -> set[int]:
    """The positions of the cells that hold something."""
    return {at for at, cell in enumerate(row) if cell}


def compare_row(row: Row, below: list[Row]) -> Likeness:
    """Weigh each cell of a row against its column.

    Examples
    --------
    >>> people = [["A", "3"], ["B", "1"], ["A", "2"]]
    >>> compare_row(["B", "2"], people).is_person, compare_row(["team", "mood"], people).is_person
    (True, False)
    """
    below = below[:_ROWS_COMPARED]
    if len(filled(row)) > 1:
        # Files pasted together repeat their header, which says nothing about the people.
        below = [other for other in below if other != row] or below
    numbers_are_names = _numbers_name_columns(row)
    matches = repeats = novelties = 0
    clashes = []
    for at in filled(row):
        cell = row[at]
        keys = {x: lb.key(x) for x in {other[at] for other in below} if x and not is_error(x)}
        column = [keys[other[at]] for other in below if other[at] in keys]
        distinct = {value for value in set(column) if not is_non_answer(value)}
        are_figures = 5 * sum(map(_is_figure, distinct)) >= 4 * len(distinct) > 0
        if _is_figure(cell):
            matches += (are_figures or not distinct) and not numbers_are_names
        elif lb.key(cell) in column:
            # A tick box holds its own item's name or nothing, so that recurrence is no evidence.
            is_evidence = len(distinct) > 1 or len(column) == len(below)
            matches, repeats = matches + is_evidence, repeats + is_evidence
        elif is_non_answer(cell) or is_error(cell):
            continue
        elif are_figures:
            clashes.append(cell)
        elif distinct and all(map(is_scale_wording, distinct)):
            if is_scale_wording(cell):
                matches += 1
            else:
                clashes.append(cell)
        else:
            novelties += len(column) >= 2 * len(distinct) > 0
    return Likeness(len(filled(row)), matches, repeats, clashes, novelties)


def _is_figure(cell: str) -> bool:
    """A number, a date or a time."""
    return _FIGURE.fullmatch(cell) is not None


def _numbers_name_columns(row: Row) -> bool:
    """Whether a row reads like "team, 1, 2, 3" or "country, 2020", as a table's header does."""
    first, *others = map(lb.tidy_answer, row[min(filled(row), default=0) :])
    has_corner = isinstance(first, str) and not _is_figure(first)
    if not has_corner and row[0]:
        return False
    numbers = [cell for cell in (first, *others) if isinstance(cell, int)]
    steps = [high - low for low, high in pairwise(numbers)]
    if len(steps) < 2:
        return steps == [1] or (bool(numbers) and all(1900 <= year <= 2100 for year in numbers))
    return min(steps) > 0 or max(steps) < 0 or set(steps[:-1]) == {-1}
