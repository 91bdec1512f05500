"""Read a table of counts as people type or paste it, and write one the same way."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.ordering import names_a_scale
from ordviz.data.files.cells import is_number
from ordviz.errors import DataError, listing

MOST_CHARACTERS = 2_000_000
EXAMPLE = "Front: 3 4 3"
# Words that announce the line of answers, and words that head a pasted column of names.
_ANNOUNCERS = {"answer", "answers", "scale"}
_CORNERS = _ANNOUNCERS | {"group", "groups", "name", "rating", "score", "team", "class", "year"}
_USE_A_COLON = f"Write each line as a name, a colon and the counts, such as “{EXAMPLE}”."


@dataclass
class _Line:
    number: int
    text: str
    name: str
    cells: list[str]
    has_colon: bool = False

    @property
    def is_announced(self) -> bool:
        return lb.key(self.text.partition(":")[0].strip()) in _ANNOUNCERS

    def refusal(self, problem: str) -> DataError:
        return DataError(f"Line {self.number} ({listing([self.text.strip()])}) {problem}")


def read_typed(text: str) -> pd.DataFrame:
    """Groups × answers from lines of a name and counts, under an optional line of answers.

    Tabs, commas, semicolons, bars or spaces part the counts. ``attrs["announced"]`` says whether
    the answers follow a word such as "Answers:".

    Examples
    --------
    >>> read_typed("no, maybe, yes\\n\\nYear 1: 3 4 3\\nYear 2: 1, 4, 5")
            no  maybe  yes
    Year 1   3      4    3
    Year 2   1      4    5
    """
    if len(text) > MOST_CHARACTERS:
        raise DataError(
            f"The text has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}. "
            "Save it as a file, and use ov.read and ov.compare."
        )
    numbered = enumerate(text.splitlines(), 1)
    lines = [
        _split(number, _plain_marks(line))
        for number, line in numbered
        if re.search(r"[^\s,;|:-]", line)
    ]
    _refuse_typos(lines)
    header = lines.pop(0) if lines and _is_header(lines[0], lines[1:]) else None
    if len(lines) < 2:
        raise DataError(f"Type a line for each of two or more groups, such as “{EXAMPLE}”.")
    labels = _labels(header) if header else []
    _settle_names(lines, labels)
    count = _common_length(lines)
    if header and len(labels) == count + 1:
        labels = labels[1:]
    if header and not len(labels) == count == len({lb.key(x) for x in labels if x}):
        raise header.refusal(
            f"should name {count} different answers, parted by commas, or give a group's counts."
        )
    table = pd.DataFrame(
        [[_amount(cell, line) for cell in line.cells] for line in lines],
        pd.Index(_plain([line.name for line in lines]), dtype=object),
        pd.Index(_plain(labels) or range(1, count + 1), dtype=object),
    )
    table.attrs["announced"] = header is not None and header.is_announced
    return table


def write_typed(groups: Sequence[Any], answers: Sequence[Any], counts: Sequence[Any]) -> str:
    """Text that `read_typed` turns back into this table.

    Examples
    --------
    >>> print(write_typed(["A", "B"], ["no", "yes, gladly"], [[3, 4], [1, 5]]))
    Answers: no, "yes, gladly"
    A: 3 4
    B: 1 5
    """
    labels = (" ".join(str(answer).split()) for answer in answers)
    quoted = ('"' + x.replace('"', '""') + '"' if re.search('[,;|，、"]', x) else x for x in labels)
    lines = [
        f"{' '.join(str(group).split())}: {' '.join(str(int(count)) for count in row)}"
        for group, row in zip(groups, counts, strict=True)
    ]
    return "\n".join([f"Answers: {', '.join(quoted)}", *lines])


def _plain_marks(line: str) -> str:
    """Ordinary spaces, and ordinary marks beside the counts, whatever the keyboard."""
    line = re.sub(r"[^\S\t]", " ", line)
    return re.sub(r"：(?= ?\d)", ":", re.sub(r"(?<=\d)[，、；]", ",", line))


def _is_amount(cell: str) -> bool:
    return is_number(cell.removesuffix("%"))


def _split(number: int, text: str) -> _Line:
    """A line's counts are those after its last colon, or else the numbers that it ends with."""
    name, colon, rest = text.rpartition(":")
    if colon and (cells := _cells(rest.strip())) and all(map(_is_amount, filter(None, cells))):
        return _Line(number, text, name.strip(), cells, has_colon=True)
    cells = _cells(text)
    start = len(cells)
    while start and (_is_amount(cells[start - 1]) or (start > 1 and not cells[start - 1])):
        start -= 1
    return _Line(number, text, " ".join(cells[:start]).strip(" =-–"), cells[start:])


def _cells(text: str) -> list[str]:
    text = text.strip(" |")
    # Counts that have spaces between them keep any commas within them, as in "1,200 950".
    marks = "\t;|" if re.search(r"\d,\d{3}\b", text) and re.search(r"\d \d", text) else "\t;|,"
    separator = next((mark for mark in marks if mark in text), " ")
    cells = _separated(text if separator == "\t" else text.rstrip(",; "), separator)
    if separator != "," or not cells:
        return cells
    # By hand, commas and spaces get mixed: "Front 3, 4 3".
    return [word for cell in cells for word in cell.split() or [""]]


def _separated(text: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise DataError(f"A line is too long to be a row of counts. {_USE_A_COLON}") from None
    return [cell.strip() for cell in cells]


def _refuse_typos(lines: Sequence[_Line]) -> None:
    """Point at a slip such as the 1O in "1 5 1O 6 2", which would pass for part of a name."""
    width = max((len(line.cells) for line in lines), default=0)
    has_names = all(line.name for line in lines if len(line.cells) == width)
    for line in lines:
        if line.has_colon or line.is_announced or len(line.cells) == width:
            continue
        _, colon, rest = line.text.rpartition(":")
        cells = _cells(rest.strip())
        counts = cells if colon else cells[has_names:][-width:]
        slips = [cell for cell in counts if cell and not _is_amount(cell)]
        if len(counts) < 2 or not 0 < 2 * len(slips) <= len(counts):
            continue
        could_be_name = not colon and slips == counts[:1] and not re.search(r"\d", slips[0])
        could_be_answers = line is lines[0] and _could_be_answers(counts, slips, bool(colon))
        if not (could_be_name or could_be_answers):
            raise line.refusal(f"holds {listing(slips[:1])} where a count should be. Correct it.")


def _could_be_answers(cells: list[str], words: list[str], has_name: bool) -> bool:
    """Whether cells read as "1 2 3 more" or "0 5 10+" do."""
    numbers = [lb.tidy_answer(cell) for cell in cells if cell and cell not in words]
    if not all(isinstance(number, int) for number in numbers):
        return True
    counts_up = all(after == before + 1 for before, after in pairwise(numbers))
    is_lookalike = any(re.fullmatch(r"[\dOolI]+", word) for word in words)
    has_bands = any(re.search(r"[-–+<>≤≥]|\dk", word) for word in words)
    return not is_lookalike and (has_bands or len(words) > 1 or (counts_up and not has_name))


def _is_header(first: _Line, rest: Sequence[_Line]) -> bool:
    if first.is_announced or len(first.cells) < 2:
        return True
    if not first.name:
        return first.text.lstrip(" ")[0] in "\t,;" or any(line.name for line in rest)
    steps = [lb.tidy_answer(cell) for cell in first.cells]
    if not any(steps == list(range(start, start + len(steps))) for start in (0, 1)):
        return False
    if lb.key(first.name) in _CORNERS and not first.has_colon:
        return True
    is_pasted = not first.has_colon and re.search(r"[\t,;|]\S", first.text)
    if is_pasted and len(steps) > 2 and len(first.name) > 1 and len(rest) > 1:
        raise first.refusal(
            "could be the answers or a group's counts. If it is the answers, delete "
            f"{listing([first.name])}; if it is counts, put a colon after that name."
        )
    return False


def _labels(header: _Line) -> list[str]:
    text = (header.text.partition(":")[2] if header.is_announced else header.text).strip(" |")
    bare = re.sub(r'"[^"]*"', "", text)
    return _separated(text, next((mark for mark in "\t;|,，、" if mark in bare), " "))


def _settle_names(lines: Sequence[_Line], labels: Sequence[str]) -> None:
    """Find the names that are, or end in, a number."""
    unnamed = not any(line.name for line in lines)
    if unnamed and not _first_column_names(lines, labels):
        for number, line in enumerate(lines, 1):
            line.name = f"Group {number}"
        return
    open_ended = [line for line in lines if line.cells and not line.has_colon]
    series = defaultdict(list)
    for line in open_ended:
        series[line.name].append(lb.natural_order(line.cells[0]))
    numbered = {name for name, ends in series.items() if len(ends) > 1 and _rises(ends)}
    # Where a comma follows one name, as in a CSV file, it follows every name.
    is_csv = any(line.name and f"{line.name}," in line.text for line in open_ended)
    is_csv |= bool(labels) and lb.key(labels[0]) in _CORNERS and "," in lines[0].text
    for line in open_ended:
        if not (line.name or unnamed or "\t" in line.text or is_csv):
            raise line.refusal(f"has no name. {_USE_A_COLON}")
        runs_on = f"{line.name} {line.cells[0]}"
        if not line.name or (
            runs_on in line.text
            and (line.name in numbered or (is_csv and f"{runs_on}," in line.text))
        ):
            line.name = runs_on.strip()
            del line.cells[0]
    seen = set()
    for line in lines:
        if (name := lb.key(line.name)) in seen:
            raise line.refusal(f"repeats a name. Give each group one line. {_USE_A_COLON}")
        seen.add(name)


def _rises(values: Sequence[Any]) -> bool:
    return all(before < after for before, after in pairwise(values))


def _first_column_names(lines: Sequence[_Line], labels: Sequence[str]) -> bool:
    """In a block of numbers, whether the first column holds names such as years."""
    if labels:
        if not labels[0] or len(labels) < len(lines[0].cells):
            return True
        if names_a_scale(labels) or names_a_scale(labels[1:]):
            return not names_a_scale(labels)
    else:
        firsts = [lb.tidy_answer(line.cells[0]) if line.cells else None for line in lines]
        are_years = all(first in range(1900, 2101) for first in firsts)
        if not are_years and (len(lines) < 3 or firsts != list(range(1, len(lines) + 1))):
            return False
    raise lines[0].refusal(f"starts with a number that could be a name or a count. {_USE_A_COLON}")


def _common_length(lines: Sequence[_Line]) -> int:
    for line in lines:
        if len(line.cells) < 2:
            raise line.refusal(f"needs a count for each answer, and nothing else. {_USE_A_COLON}")
        if len(line.cells) != len(lines[0].cells):
            raise line.refusal(
                f"has {len(line.cells)} counts, but line {lines[0].number} has "
                f"{len(lines[0].cells)}. Type 0 for an answer that nobody chose, and a colon "
                "after a name that ends in a number."
            )
    return len(lines[0].cells)


def _amount(cell: str, line: _Line) -> int:
    if not re.fullmatch(r"\d{0,12}|\d{1,3}([, '’]\d{3}){1,3}|\d{1,12}\.0", cell):
        raise line.refusal(
            f"holds {listing([cell])}, but counts are whole numbers of people, 0 or more. "
            "Shares and percentages hide the sample sizes."
        )
    return int(re.sub(r"\.0$|\D", "", cell) or 0)


def _plain(labels: Sequence[str]) -> list[Any]:
    """A label that spells a number exactly is that number, so that "007" keeps its zeros."""
    pairs = zip(lb.tidy_answers(labels), labels, strict=True)
    return [value if str(value) == label else label for value, label in pairs]
