"""The form beside the picture. Python says what it holds, as plain text; its script draws that."""

from typing import Any

import anywidget
import traitlets

from ordviz.data import labels as lb
from ordviz.data.files.reading import KINDS
from ordviz.data.limits import MAX_FILE_BYTES
from ordviz.drawing.theme import category_colors
from ordviz.errors import listing
from ordviz.explorers.assets import script, styles
from ordviz.explorers.guide.arrangement import Step
from ordviz.explorers.guide.choices import Choices
from ordviz.explorers.guide.columns import ROLES, Table
from ordviz.explorers.guide.origin import Origin
from ordviz.models.comparison.model import Comparison
from ordviz.pages.report.caveats import left_out_phrases

_LONGEST_OPTION = 110
_NOTHING = {"answer": "Choose…", "group": "Choose…", "weights": "None", "counts": "None"}


class Form(anywidget.AnyWidget):
    """One widget however many columns and answers there are. Input arrives as custom messages."""

    _esm = script("kernel", "guide")
    _css = styles("guide")

    # Apart from the state, so that 500 column names are sent once and not at every click.
    menus = traitlets.Dict().tag(sync=True)
    state = traitlets.Dict().tag(sync=True)
    endings = traitlets.List(list(KINDS)).tag(sync=True)


PROMPTS = {
    "file": {
        "title": "Start from a survey export",
        "text": "Upload a CSV, Excel, SPSS or Stata file, or drop it here. It can have a row for "
        f"each person, or counts by group, and hold up to {MAX_FILE_BYTES / 1e9:g} GB. It goes to "
        "the computer that runs this notebook, and is not saved there.",
    },
    "answer": {
        "title": "Which column holds the answers?",
        "text": "Choose one with a few ordered answers, such as ratings or levels of agreement.",
    },
    "group": {
        "title": "Which column holds the groups?",
        "text": "A comparison needs a second column that says which group each person is in, such "
        "as their team or country. If the file has none, add one.",
    },
    "order": {
        "title": "In which order do these answers go?",
        "text": "Their wording does not tell, and a wrong order gives a wrong result. Arrange the "
        "list from lowest to highest, and leave out any answer that is not on the scale.",
    },
    "assigned": {"title": "", "text": "This comparison was set from Python, not from a file."},
    "edited": {"title": "", "text": "These counts have been edited, and are not the data’s."},
    "cleared": {"title": "", "text": "The comparison was cleared from Python."},
}


def entries(origin: Origin) -> list[Any]:
    """All that a column menu can stand for. The browser knows each by its position here."""
    return [None, *Table, *origin.columns]


def describe_menus(origin: Origin) -> dict[str, Any]:
    """The words of each entry, and each menu as titled runs of entries, the likely ones first."""
    names = [_option(origin, column) for column in origin.columns]
    position = {entry: at for at, entry in enumerate(entries(origin))}
    guesses = origin.guesses
    is_table = guesses.shape == "table"
    likely = {"answer": () if is_table else guesses.answers, "group": guesses.groups}
    likely |= {"weights": guesses.weights, "counts": guesses.counts}
    menus = {}
    for role in ROLES:
        first = dict.fromkeys(likely[role])
        rest = [column for column in origin.columns if column not in first]
        runs = [("Likely", list(first)), ("Other columns" if first else "Columns", rest)]
        if role == "answer":
            runs.insert(0 if is_table else 2, ("A table of counts", list(Table)))
        menus[role] = {
            "nothing": _NOTHING[role],
            "runs": [[title, [position[x] for x in run]] for title, run in runs if run],
        }
    words = ["", *(f"Table: {table.value.lower()}" for table in Table), *names]
    return {"words": words, "roles": menus, "sheets": list(origin.sheets) if origin.sheet else []}


def describe_choices(choices: Choices) -> dict[str, Any]:
    """The columns chosen, and the answers with their counts."""
    origin, columns, arrangement = choices.origin, choices.columns, choices.arrangement
    known = entries(origin)
    rows, width = origin.frame.shape
    people = {lb.key(label): n for label, n in choices.summary.counts.items()}

    def row(step: Step, color: str = "") -> dict[str, Any]:
        return {
            "keys": step.keys,
            "label": " + ".join(map(str, step.labels)),
            "count": f"{sum(people.get(key, 0) for key in step.keys):,}",
            "color": color,
            "edits": arrangement.edits_for(step),
        }

    ranked = arrangement.ranked
    return {
        "file": origin.name,
        "size": f"{rows:,} row{'s' * (rows != 1)}, {width:,} column{'s' * (width != 1)}",
        "sheet": origin.sheet,
        "chosen": {role: known.index(name) for role, name in vars(columns).items()},
        "isTable": columns.is_table,
        "groupTitle": "Rows are named in" if columns.is_table else "Group",
        "wording": _wording(origin, columns.answer),
        "ranked": list(map(row, ranked, category_colors(len(ranked)))),
        "leftOut": list(map(row, arrangement.left_out)),
        "isArranged": choices.is_arranged,
        "remarks": _remarks(choices),
        "notes": list(origin.frame.attrs.get("notes", [])) if origin.file else [],
    }


def describe_result(comparison: Comparison) -> dict[str, Any]:
    """Who is in a comparison, and its notes."""
    people = int(comparison.groups["n"].sum())
    return describe_people(people, comparison.left_out) | {"notes": comparison.notes}


def describe_people(people: int, left_out: dict[Any, int]) -> dict[str, Any]:
    """How many were left out, and why."""
    lost = sum(left_out.values())
    total = lb.headcount(people + lost)
    who = f"{lost:,} of {total} left out" if lost else f"{total}, with nobody left out"
    return {"who": who, "reasons": left_out_phrases(left_out)}


def _remarks(choices: Choices) -> list[str]:
    """What the guide itself has done, or has not done, that a person should know."""
    found, guesses, columns = [], choices.origin.guesses, choices.columns
    if apart := [code for code in choices.summary.apart if code in choices.arrangement.exclude]:
        found.append(f"Far from the scale, so not ranked: {listing(apart)}.")
    if guesses.weights and columns.weights is None and not columns.is_table:
        found.append(f"Unweighted, though {listing(guesses.weights[:1])} may hold weights.")
    return found


def _wording(origin: Origin, answer: Any) -> str:
    """The question in full, where the menu is too narrow for it."""
    if answer is None or isinstance(answer, Table):
        return ""
    return origin.wording(answer) or (str(answer) if len(str(answer)) > 40 else "")


def _option(origin: Origin, column: Any) -> str:
    name, wording = str(column), origin.wording(column)
    text = f"{name}: {wording}" if wording and name not in wording else name
    # Long headers often differ only at the end, where the item is.
    half = _LONGEST_OPTION // 2
    return text if len(text) <= _LONGEST_OPTION else f"{text[:half]}…{text[-half:]}"
