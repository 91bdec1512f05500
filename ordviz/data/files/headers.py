"""Find where a sheet's titles end, which rows are its header, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass

from ordviz.data import labels as lb
from ordviz.data.files.likeness import Row, compare_row, filled
from ordviz.errors import DataError, listing
from ordviz.notes import Note

SAMPLE_ROWS = 300
_MOST_TITLE_ROWS = 50
_SURVEYMONKEY_FILLERS = {"response", "open-ended response"}
_NAMES_AN_ANSWER = re.compile(r"\?$|\b(rating|score|stars|answer|response|q\d+)$", re.I)
_UNIT = re.compile(r"[(\[].+[)\]]|[$€£%]")
_QUALTRICS_MARK = "importid"


@dataclass(frozen=True)
class Layout:
    """The top of a sheet: its column names, their full wording, and where the people start."""

    names: list[str]
    questions: dict[str, str]
    header: list[Row]
    first_person: int
    notes: list[Note]


def find_layout(rows: list[Row], header_rows: int | None, skip_rows: int | None) -> Layout:
    """Lay out a sheet from its first rows, given as tidy text.

    `header_rows` and `skip_rows` are found from the rows unless they are given.

    Examples
    --------
    >>> rows = [["Staff poll"], [], ["team", "mood"], ["A", "3"], ["B", "1"]]
    >>> layout = find_layout(rows, None, None)
    >>> layout.names, layout.first_person
    (['team', 'mood'], 3)
    """
    width = max(map(len, rows), default=0)
    places = [at for at, row in enumerate(rows) if any(row) and at >= (skip_rows or 0)]
    if not places:
        raise DataError("it is empty. Check that the export finished, or choose another file.")
    sheet = [rows[at] + [""] * (width - len(rows[at])) for at in places]
    start = _count_titles(sheet, places) if skip_rows is None else 0
    depth = _count_header_rows(sheet[start:]) if header_rows is None else header_rows
    header, notes = sheet[start : start + depth], []
    if start:
        titles = listing((" ".join(filter(None, row)) for row in sheet[:start]), 3)
        notes.append(Note("title", f"Skipped the title above the table: {titles}."))
    if depth != 1:
        joined = f"Joined {depth} header rows into the column names."
        numbered = "Found no header row, so the columns are numbered."
        notes.append(Note("header", joined if depth else numbered))
    names, questions = _names(header, width)
    places.append(len(rows))
    return Layout(names, questions, header, places[min(start + depth, len(sheet))], notes)


def _count_titles(sheet: list[Row], places: list[int]) -> int:
    for at in range(min(len(sheet) - 2, _MOST_TITLE_ROWS)):
        is_set_off = places[at + 1] > places[at] + 1
        if not _is_title(sheet[at], sheet[at + 1 :], is_set_off):
            return at
    return max(min(len(sheet) - 2, _MOST_TITLE_ROWS), 0)


def _is_title(row: Row, below: list[Row], is_set_off: bool) -> bool:
    """Whether a row says something about the table. `is_set_off`: an empty row follows it."""
    cells, used = filled(row), set().union(*map(filled, below))
    following = compare_row(below[0], below[1:])
    if len(cells) == 1 and len(used) > 1:
        is_wide = 2 * sum(len(filled(other)) > 1 for other in below) >= len(below)
        return not following.is_person or (is_wide and min(cells) <= min(used))
    if following.is_person or compare_row(row, below).repeats:
        return False
    first, last = row[min(cells)], row[max(cells)]
    if len(cells) <= 2 and first.endswith(":") and not last.endswith(":"):
        return len(used) > 2 or any(compare_row(r, below[3:]).clashes for r in below[:3])
    if len(used) == 1:
        return any(compare_row(r, below[3:] or below[-1:]).clashes for r in below[:3]) and (
            is_set_off
            or first.startswith("#")
            or _NAMES_AN_ANSWER.search(below[0][min(used)]) is not None
            or not compare_row(below[1], below[2:]).is_person
        )
    if is_set_off and following.clashes and filled(below[0]) >= used:
        return not _is_second_header(row, below) or len(cells) <= 2
    # A header, alone or with the row under it, names most columns.
    return 2 * len((cells | filled(below[0])) & used) <= len(used) or (
        len(cells) == 2 and cells == filled(below[0]) and filled(row) < used and len(used) > 2
    )


def _count_header_rows(sheet: list[Row]) -> int:
    for at, row in enumerate(sheet[:3]):
        if any(cell.startswith("{") and _QUALTRICS_MARK in cell.lower() for cell in row):
            return at + 1
    if compare_row(sheet[0], sheet[1:]).is_person:
        return 0
    return 2 if len(sheet) > 1 and _is_second_header(sheet[0], sheet[1:]) else 1


def _is_second_header(top: Row, below: list[Row]) -> bool:
    """A second row is header only on evidence: in doubt it stays a person, for all to see."""
    row, people = below[0], below[1:]
    found = compare_row(row, people)
    if any(
        cell.lower() in _SURVEYMONKEY_FILLERS and all(other[at] != cell for other in people)
        for at, cell in enumerate(row)
    ):
        return not found.is_person
    unlike = len(found.clashes) + found.novelties
    named = filled(top)
    if gaps := filled(row) - named:
        # Items under a spanning question leave blank the columns that every person fills.
        blanks = sum(all(other[at] for other in people) for at in named - filled(row) if people)
        is_spanned = max(gaps) > min(named) or blanks > 0
        evidence = unlike + len(found.clashes) + blanks
        return is_spanned and evidence > max(1, 3 * found.matches)
    if 4 * found.matches > unlike:
        return False
    if found.clashes and all(_UNIT.fullmatch(cell) for cell in row if cell):
        return True
    is_worded = any(cell.endswith("?") for cell in row) or any(
        cell.count(" ") > 2 for cell in found.clashes
    )
    return len(set(found.clashes)) > 1 or (is_worded and unlike > 1)


def _names(header: list[Row], width: int) -> tuple[list[str], dict[str, str]]:
    """Short, distinct names, and the full wording wherever that is longer."""
    top = header[0] if header else [""] * width
    names, wordings = top, top
    if len(header) > 1:
        under = [
            "" if cell.lower() in _SURVEYMONKEY_FILLERS or cell.startswith("{") else cell
            for cell in header[1]
        ]
        if filled(under) - filled(top):
            names, wordings = _name_items(top, under)
        else:
            wordings = [text or code for code, text in zip(top, under, strict=True)]
    names = _distinct([name or f"Column {at + 1}" for at, name in enumerate(names)])
    pairs = zip(names, wordings, strict=True)
    return names, {name: wording for name, wording in pairs if wording and wording != name}


def _name_items(top: Row, items: Row) -> tuple[Row, Row]:
    """A question spans its items. An item that no other column shares is name enough."""
    questions = list(top)
    for at in range(1, len(top)):
        questions[at] = top[at] or questions[at - 1]
    wordings = [
        f"{question} - {item}" if question and item not in ("", question) else item or own
        for question, own, item in zip(questions, top, items, strict=True)
    ]
    short = [item or own for own, item in zip(top, items, strict=True)]
    uses = Counter(map(lb.key, short))
    pairs = zip(short, wordings, strict=True)
    return [name if uses[lb.key(name)] == 1 else wording for name, wording in pairs], wordings


def _distinct(names: list[str]) -> list[str]:
    taken, seen, distinct = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
