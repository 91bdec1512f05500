"""The guide's form, described as controls like any others. Each stands in one of its regions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ordviz.data import labels as lb
from ordviz.data.files.reading import ENCODINGS, KINDS
from ordviz.drawing.theme import category_colors
from ordviz.errors import DataError, listing
from ordviz.explorers.guide.arrangement import Step
from ordviz.explorers.guide.choices import Choices
from ordviz.explorers.guide.columns import ROLES, Table
from ordviz.explorers.guide.origin import Origin
from ordviz.explorers.guide.progress import ASSIGNED, CLEARED, Progress
from ordviz.pages.report.caveats import left_out_phrases
from ordviz.views.controls import Button, Choice, Control, Description, button
from ordviz.views.memory import remembered

BAR, SIDE, PROMPT, NOTES = "bar", "side", "prompt", "Notes on the file and the fit"
_LONGEST_OPTION = 110
_TITLES = {
    "answer": "Answer",
    "group": "Group",
    "weights": "Weights",
    "counts": "People in each row",
}
_NOTHING = {"answer": "Choose…", "group": "Choose…", "weights": "None", "counts": "None"}
_DECIMAL_MARKS = {"a point: 1.200 is one and a bit": ".", "a comma: 1.200 is twelve hundred": ","}
# Each tool's words, and the key that does the same in the list.
_TOOLS = {
    "up": ("↑ Up", "Alt+ArrowUp"),
    "down": ("↓ Down", "Alt+ArrowDown"),
    "reverse": ("Reverse", "R"),
    "restore": ("As found", ""),
    "merge": ("Merge with next", "M"),
    "split": ("Split", "S"),
    "toggle": ("Leave out", "Delete"),
}

Follow = Callable[[Choices], Progress]


@dataclass(frozen=True)
class Described(Control):
    """A part of the form that only the guide's script knows how to draw."""

    details: Any = None

    def describe(self) -> Description:
        return {"key": self.key, "name": self.name, "fold": self.fold} | self.details


def _words(key: str, text: str, look: str, region: str) -> Iterator[Control]:
    if text:
        yield Described(key, text, None, _no_input, {"kind": "words", "look": look}, fold=region)


def _no_input(_: Any) -> None:
    raise DataError("That is no control.")


def form_of(
    progress: Progress, follow: Follow, retry: Callable[..., Progress] | None
) -> dict[str, Control]:
    """Every part of the form, by key. `retry` reads with options a file that would not open."""
    choices = progress.choices
    parts = [*_bar(progress), *(_retries(retry) if retry else ()), *_prompt(progress, follow)]
    if choices and progress.prompt not in (ASSIGNED, CLEARED):
        parts += [*_reading(choices, follow), *_menus(choices, follow), *_answers(choices, follow)]
        parts += _footnotes(progress, choices)
    return {part.key: part for part in parts}


def _bar(progress: Progress) -> Iterator[Control]:
    origin, look = progress.choices and progress.choices.origin, "" if progress.choices else "main"
    picker = {"kind": "file", "endings": list(KINDS), "look": look}
    yield Described("upload", "Upload a file", None, _no_input, picker, fold=BAR)
    if origin:
        rows, width = origin.frame.shape
        size = f"{rows:,} row{'s' * (rows != 1)}, {width:,} column{'s' * (width != 1)}"
        yield from _words("file", origin.name, "file", BAR)
        yield from _words("size", size, "aside", BAR)
    for key, name in (("code", "Python code"), ("report", "Download report")):
        yield Button(key, name, None, _no_input, progress.has_result, fold=BAR)


def _retries(retry: Callable[..., Progress]) -> Iterator[Control]:
    def reread(codec: str) -> Progress:
        return retry(encoding=codec)

    codecs = {"Choose…": None, **dict(ENCODINGS)}
    yield Choice("retry-encoding", "Try again in this encoding", None, reread, codecs, fold=BAR)


def _prompt(progress: Progress, follow: Follow) -> Iterator[Control]:
    prompt, choices = progress.prompt, progress.choices
    if prompt is None:
        return
    yield from _words("title", prompt.title, "headline", PROMPT)
    yield from _words("text", prompt.text, "failure" if prompt.kind == "error" else "text", PROMPT)
    if choices and prompt.kind == "order":
        chain = "  <  ".join(_label(step) for step in choices.arrangement.ranked)
        settled = choices.arranging(replace(choices.arrangement, is_settled=True))
        yield from _words("chain", chain, "chain", PROMPT)
        yield button(
            "confirm", "Use this order", partial(follow, settled), look="main", fold=PROMPT
        )
    if choices and prompt in (ASSIGNED, CLEARED):
        yield button(
            "back", f"Back to {choices.origin.name}", partial(follow, choices), fold=PROMPT
        )


def _reading(choices: Choices, follow: Follow) -> Iterator[Control]:
    """The sheet, and the encoding and decimal mark of a file that leaves them in doubt."""
    origin = choices.origin

    def reread(option: str, value: str) -> Progress:
        return follow(choices.on(origin.reread(**{option: value})))

    menu = partial(Choice, drawn_ahead=False, fold=SIDE)
    if origin.sheet is not None:
        sheets = {name: name for name in origin.sheets}
        yield menu("sheet", "Sheet", origin.sheet, partial(reread, "sheet"), sheets)
    if (codec := origin.doubtful_encoding) is not None:
        codecs = dict(ENCODINGS)
        codecs |= {} if codec in codecs.values() else {codec: codec}
        yield menu("encoding", "Letters (encoding)", codec, partial(reread, "encoding"), codecs)
    if (mark := origin.options.get("decimal")) or origin.has_unclear_figures:
        marks = _DECIMAL_MARKS if mark else {"Choose…": None, **_DECIMAL_MARKS}
        yield menu("decimal", "Decimal mark", mark, partial(reread, "decimal"), marks)


def _menus(choices: Choices, follow: Follow) -> Iterator[Control]:
    columns = choices.columns

    def pick(role: str, column: Any) -> Progress:
        return follow(choices.picking(**{role: column}))

    for role in ROLES[: 2 if columns.is_table else None]:
        name = "Rows are named in" if columns.is_table and role == "group" else _TITLES[role]
        options, headings = _menu(choices.origin, role)
        chosen, set = getattr(columns, role), partial(pick, role)
        yield Choice(f"column-{role}", name, chosen, set, options, headings=headings, fold=SIDE)
        if role == "answer":
            yield from _words("wording", _wording(choices.origin, chosen), "wording", SIDE)


@remembered
def _menu(origin: Origin, role: str) -> tuple[dict[str, Any], list[tuple[str, int]]]:
    """A role's options, and the titles of their runs, with the likely ones first."""
    guesses = origin.guesses
    is_table = guesses.shape == "table"
    likely = {"answer": () if is_table else guesses.answers, "group": guesses.groups}
    first = dict.fromkeys(likely[role] if role in likely else getattr(guesses, role))
    rest = [column for column in origin.columns if column not in first]
    runs = [("Likely", list(first)), ("Other columns" if first else "Columns", rest)]
    if role == "answer":
        runs.insert(0 if is_table else 2, ("A table of counts", list(Table)))
    options: dict[str, Any] = {_NOTHING[role]: None}
    headings = []
    for title, run in (run for run in runs if run[1]):
        headings.append((title, len(options)))
        for column in run:
            label = _option(origin, column)
            options[f"{label} ({len(options)})" if label in options else label] = column
    return options, headings


def _option(origin: Origin, column: Any) -> str:
    if isinstance(column, Table):
        return f"Table: {column.value.lower()}"
    name, wording = str(column), origin.wording(column)
    text = f"{name}: {wording}" if wording and name not in wording else name
    # Long headers often differ only at the end, where the item is.
    half = _LONGEST_OPTION // 2
    return text if len(text) <= _LONGEST_OPTION else f"{text[:half]}…{text[-half:]}"


def _wording(origin: Origin, answer: Any) -> str:
    """The question in full, where the menu is too narrow for it."""
    if answer is None or isinstance(answer, Table):
        return ""
    return origin.wording(answer) or (str(answer) if len(str(answer)) > 40 else "")


def _label(step: Step) -> str:
    return " + ".join(map(str, step.labels))


def _answers(choices: Choices, follow: Follow) -> Iterator[Control]:
    """The answers with their counts, and the tools that arrange them."""
    now, about = choices.arrangement, str(choices.question)
    people = {lb.key(label): n for label, n in choices.summary.counts.items()}
    whole = ["reverse", *["restore"] * (now != choices.found)]

    def row(step: Step, color: str = "") -> dict[str, Any]:
        return {
            "keys": step.keys,
            "label": _label(step),
            "count": f"{sum(people.get(key, 0) for key in step.keys):,}",
            "color": color,
            "tag": "left out" if step.is_out else "",
            "edits": [*now.edits_for(step), *whole],
            "words": {"toggle": "Put back"} if step.is_out else {},
        }

    def edit(given: dict[str, str]) -> Progress:
        if given["about"] != about:
            raise DataError("The question had changed by then, so its answers are as they were.")
        action, key = given["action"], given.get("answer", "")
        if action == "restore":
            return follow(choices.arranging(choices.found))
        if action == "drop":
            return follow(choices.arranging(now.moved(*map(now.step_with, (key, given["onto"])))))
        edited = now.reversed() if action == "reverse" else now.edited(action, key)
        return follow(choices.arranging(edited))

    if now.steps:
        rows = [*map(row, now.ranked, category_colors(len(now.ranked))), *map(row, now.left_out)]
        details = {
            "kind": "answers",
            "about": about,
            "rows": rows,
            "tools": _TOOLS,
            "aside": "People",
        }
        yield Described("answers", "Answers, lowest first", None, edit, details, fold=SIDE)


def _footnotes(progress: Progress, choices: Choices) -> Iterator[Control]:
    """Who was left out and why; what the guide has done or not done; and the notes."""
    lines, origin, columns = choices.remarks(), choices.origin, choices.columns
    if progress.people:
        people, left_out = progress.people
        lost = sum(left_out.values())
        total = lb.headcount(people + lost)
        who = f"{lost:,} of {total} left out" if lost else f"{total}, with nobody left out"
        yield from _words("who", who, "title", SIDE)
        lines[:0] = left_out_phrases(left_out)
    if apart := [code for code in choices.summary.apart if code in choices.arrangement.exclude]:
        lines.append(f"Far from the scale, so not ranked: {listing(apart)}.")
    if origin.guesses.weights and columns.weights is None and not columns.is_table:
        lines.append(f"Unweighted, though {listing(origin.guesses.weights[:1])} may hold weights.")
    notes = list(origin.frame.attrs.get("notes", [])) if origin.file else []
    if progress.state and progress.has_result:
        data: Any = progress.state.data
        notes += data.notes
        if progress.state.model is not data:
            lines.insert(0, "The picture is of typed counts, to which none of these choices apply.")
    for at, line in enumerate(lines):
        yield from _words(f"line-{at}", line, "line", SIDE)
    for at, note in enumerate(notes):
        yield from _words(f"note-{at}", note, "line", NOTES)
