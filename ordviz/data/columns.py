"""Guess what each column of a frame is for, so that a menu can offer the likely ones first."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.coding import AnswerSummary, summarize_answers
from ordviz.data.answers.ordering import names_a_scale
from ordviz.data.answers.scales import is_scale_wording, known_scale
from ordviz.data.sampling import COUNT_NAMES, as_amounts, says_percent
from ordviz.data.tables import is_total, runs_down
from ordviz.errors import DataError

_SAMPLE_ROWS = 5_000
_TOP_OF_USUAL_SCALES = 10
_ENGLISH_WEIGHT = r"\w*(weight|wgt)\w*|wt\w*|\w*wt|w"
_NAMES = {
    "answer": r"rating|score|stars?|answer|response|grade|nps|q\d+\w*|(satisf|agree|happ)\w*",
    "group": r"group|team|department|dept|country|region|gender|sex|arm|treatment|condition|"
    r"segment|category|class|cohort|site|variant|product|type|age|year|education|income|degree",
    "weight": _ENGLISH_WEIGHT,
    "weight in any language": rf"{_ENGLISH_WEIGHT}|\w*gewicht\w*|poids|peso|pond[eé]ra\w+",
    "count": f"{COUNT_NAMES}|total|num|number",
    "record": r"(respondent|response|collector|user)?id|timestamp|time|(start|end|submit)?date|"
    r"e?mail|ip|ipaddress|status|progress|finished|"
    r"duration|lastpage|startlanguage|seed|userlanguage|distributionchannel",
}


@dataclass(frozen=True)
class ColumnGuesses:
    """What a frame seems to hold. Each tuple of column names has the likeliest first.

    Attributes
    ----------
    shape : {"rows", "tallies", "table"}
        One row a person; one row a group and answer, counted in ``counts[0]``; or one row a
        group, to be used as ``frame.set_index(groups[0])[list(answers)]`` (as it is, if `groups`
        is empty because the index names them).
    answers, groups : tuple
        Columns that could serve. IDs, free text and constant columns are left off.
    weights, counts : tuple
        Columns whose name and values both suit.
    """

    shape: Literal["rows", "tallies", "table"]
    answers: tuple[Hashable, ...]
    groups: tuple[Hashable, ...]
    weights: tuple[Hashable, ...] = ()
    counts: tuple[Hashable, ...] = ()


def guess_columns(frame: pd.DataFrame) -> ColumnGuesses:
    """Rank a frame's columns for each role, and tell rows of people from counts.

    Examples
    --------
    >>> import ordviz as ov
    >>> guesses = guess_columns(ov.dataset("immigration"))
    >>> guesses.shape, guesses.answers[0], guesses.groups[0]
    ('rows', 'policy', 'country')
    """
    # pandas copies attrs into every column taken, which is slow for a file with many questions.
    whole = pd.DataFrame(frame).loc[:, ~frame.columns.duplicated(keep=False)]
    is_sampled = len(whole) > _SAMPLE_ROWS
    columns = dict((whole.sample(_SAMPLE_ROWS, random_state=0) if is_sampled else whole).items())
    amounts = {name: found for name in columns if (found := _amounts(columns[name])) is not None}
    counting = {name: values for name, values in amounts.items() if (values % 1 == 0).all()}
    if table := _as_table(whole, counting):
        return table
    weights = tuple(name for name in weight_columns(whole) if _is_named(name, "weight"))
    counts = _count_columns(whole, counting)
    are_tallies = bool(counts) and _are_tallies(whole, counts[0])
    taken = {*weights, *counts[:are_tallies]}
    others = {name: values for name, values in columns.items() if name not in taken}
    answer_scores = {name: _answer_score(v, summarize_answers(v)) for name, v in others.items()}
    answers = _ranked(answer_scores)
    group_scores = {name: _group_score(v, answer_scores[name]) for name, v in others.items()}
    groups = sorted(_ranked(group_scores), key=lambda name: name in answers[:1])
    shape: Literal["rows", "tallies"] = "tallies" if are_tallies else "rows"
    return ColumnGuesses(shape, answers, tuple(groups), weights, counts)


def weight_columns(frame: pd.DataFrame) -> tuple[Hashable, ...]:
    """The columns whose name and values both suit survey weights: worth a mention, no more."""
    step = len(frame) // _SAMPLE_ROWS + 1
    amounts = (
        (name, _amounts(frame.iloc[::step, at]))
        for at, name in enumerate(frame.columns)
        if _is_named(name, "weight in any language")
    )
    return tuple(name for name, values in amounts if values is not None and values.any())


def _is_named(name: Hashable, role: str) -> bool:
    """Whether a short header has a word that is usual for the role."""
    words = re.findall(r"[^\W_]+", lb.key(name))
    return len(words) <= 5 and any(re.fullmatch(_NAMES[role], word) for word in words)


def _ranked(scores: dict[Hashable, float]) -> tuple[Hashable, ...]:
    return tuple(sorted((name for name in scores if scores[name] > 0), key=lambda x: -scores[x]))


def _amounts(values: pd.Series) -> np.ndarray | None:
    if isinstance(values.dtype, pd.CategoricalDtype) or values.dtype.kind == "b":
        return None
    try:
        amounts = as_amounts(values, "counts")
    except DataError:
        return None
    return amounts[~np.isnan(amounts)]


def _as_table(frame: pd.DataFrame, counting: dict[Hashable, np.ndarray]) -> ColumnGuesses | None:
    """A row for each group, then only counts, under a scale's names or too large for answers."""
    if frame.shape[1] < 2:
        return None
    texts = [name for name in frame.columns if name not in counting]
    has_named_index = frame.index.name is not None or frame.index.dtype.kind == "O"
    first = frame.columns[0]
    groups = texts or ([] if has_named_index else [first])
    answers = [name for name in frame.columns if name not in groups]
    answers = [name for name in answers if not _is_named(name, "record")]
    if len(groups) > 1 or len(answers) < 2 or (groups and frame[groups[0]].duplicated().any()):
        return None
    cells = [counting[name] for name in answers if not is_total(name)]
    headers = [lb.tidy_answer(name) for name in answers if not is_total(name)]
    # Questions are numbered too ("1. Food"), so a leading number alone proves nothing.
    is_plain = any(not isinstance(header, str) or is_scale_wording(header) for header in headers)
    is_sideways = bool(texts) and runs_down(frame[texts[0]])
    if not (is_sideways or (is_plain and names_a_scale(headers))):
        large = sum(values.max(initial=0) > _TOP_OF_USUAL_SCALES for values in cells)
        if 4 * large < 3 * len(cells) or not (texts or has_named_index) or len(cells) < 3:
            return None
    return ColumnGuesses("table", tuple(answers), tuple(groups))


def _count_columns(
    frame: pd.DataFrame, counting: dict[Hashable, np.ndarray]
) -> tuple[Hashable, ...]:
    """Named counts, or else the last column of a GROUP BY if it is too large to be an answer."""
    named = [name for name in counting if _is_named(name, "count") and len(str(name).split()) < 4]
    if named or frame.shape[1] != 3:
        return tuple(sorted(named, key=lambda name: len(str(name))))
    last = frame.columns[-1]
    is_large = last in counting and counting[last].max(initial=0) > _TOP_OF_USUAL_SCALES
    return (last,) if is_large and _are_tallies(frame, last) else ()


def _are_tallies(frame: pd.DataFrame, count: Hashable) -> bool:
    """Whether the other columns cross: their values repeat, but no combination does."""
    keys = []
    for name, values in frame.items():
        if name == count or _is_named(name, "weight") or says_percent(name):
            continue
        codes, distinct = _distinct(values)
        if not 0 < distinct < (codes >= 0).sum():
            return False
        keys.append(codes)
    return len(keys) > 1 and not pd.DataFrame(dict(enumerate(keys))).duplicated().any()


def _distinct(values: pd.Series) -> tuple[np.ndarray, int]:
    """Each row's code and the number of values; a column of lists counts as empty."""
    try:
        codes, uniques = lb.factorize(values)
    except DataError:
        return np.full(len(values), -1), 0
    return codes, len(uniques)


def _answer_score(values: pd.Series, found: AnswerSummary) -> float:
    used = sum(found.counts[label] > 0 for label in found.scale)
    if used < 2:
        return 0
    is_worded = known_scale(found.scale) is not None
    is_declared = found.order_known and isinstance(values.dtype, pd.CategoricalDtype)
    score: float = 1 + 2 * found.order_known + 2 * (is_worded or is_declared)
    score += 3 * (3 <= len(found.scale) <= _TOP_OF_USUAL_SCALES + 1)
    score += _is_named(values.name, "answer")
    # Answers that never repeat are comments, and uneven fractions are weights or measurements.
    if max(found.counts.values()) == 1 or any(
        isinstance(x, float) and x % 0.5 for x in found.scale
    ):
        score /= 3
    # A column that most people skip is often a box for "other".
    score *= min(1.5 - found.missing / len(values), 1)
    return score * _discount(values.name, "group", 0.4) * _discount(values.name, "record", 0.1)


def _group_score(values: pd.Series, answer_score: float) -> float:
    codes, distinct = _distinct(values)
    answered = int((codes >= 0).sum())
    if not 2 <= distinct < answered:
        return 0
    score = 2 + 2 * (values.dtype.kind == "O") + 4 * _is_named(values.name, "group")
    score += 2 * (answered >= 3 * distinct) + answered / len(values) - answer_score / 4
    return max(score, 0.1) * _discount(values.name, "record", 0.2)


def _discount(name: Hashable, role: str, factor: float) -> float:
    return factor if _is_named(name, role) else 1
