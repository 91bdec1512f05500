"""The answers that a column holds, and what its own clues say of their order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.numbering import leading_numbers
from ordviz.data.answers.ordering import Given, Ordering, find_order, is_alphabetical
from ordviz.data.answers.scales import known_scale, non_answers
from ordviz.data.limits import MAX_CATEGORIES
from ordviz.errors import DataError, listing
from ordviz.notes import Note

HOW_PANDAS_BLANKS = (
    "pandas reads {!r} as a blank. Read the file with ov.read, or with keep_default_na=False"
)
_SPELLINGS_PER_ANSWER = 8
_MOST_WORDED_ANSWERS = 25
_LONGEST_USUAL_SCALE = 11


@dataclass(frozen=True)
class HeldAnswers:
    """A column's answers, counted. `codes` is each row's position in `counts`, or −1 if blank."""

    values: pd.Series
    codes: np.ndarray
    counts: dict[Any, int]
    missing: int
    non_answers: list[Any]
    notes: list[Note]

    @property
    def may_have_lost_words(self) -> bool:
        """Whether its blanks could once have been answers. `read` blanks no "None"."""
        return bool(self.missing) and "file" not in self.values.attrs

    def ordering(self, ranked: list[Any], excluded: Sequence[Any] = ()) -> Ordering:
        """The decision about these of its answers. IDs and free text are refused."""
        given = self._given()
        found = find_order(ranked, given, [*self.non_answers, *excluded])
        if given is not Given.DECLARED:
            self._refuse_non_scale(found)
        is_unwanted = "none" in map(lb.key, excluded)
        if found.doubt is None and not is_unwanted and self._lacks_none(ranked, given):
            cause = HOW_PANDAS_BLANKS.format("None")
            doubt = f"nobody answered 'None' and some answers are blank, but {cause}"
            return Ordering(tuple(x for x in found.scale if x in ranked), doubt=doubt)
        return found

    def _given(self) -> Given:
        dtype = self.values.dtype
        if not (isinstance(dtype, pd.CategoricalDtype) and dtype.ordered):
            return Given.NOTHING
        # Spellings are not yet joined here, as they were not when a program sorted them.
        levels = [x for x in dtype.categories.tolist() if lb.tidy(x) not in self.non_answers]
        if is_alphabetical(levels):
            return Given.NOTHING
        return Given.DECLARED if lb.is_declared(self.values) else Given.LISTED

    def _lacks_none(self, ranked: list[Any], given: Given) -> bool:
        if not self.may_have_lost_words or (given is Given.DECLARED and "None" not in ranked):
            return False
        chosen = [label for label in ranked if self.counts[label]]
        is_answered = any(lb.key(label) == "none" and n for label, n in self.counts.items())
        return bool(chosen) and not is_answered and known_scale([*chosen, "None"]) is not None

    def _refuse_non_scale(self, found: Ordering) -> None:
        """Catch the IDs and free text of a file too small to pass the limit on categories."""
        counts = self.counts
        if len(counts) <= _LONGEST_USUAL_SCALE:
            return
        all_differ = max(counts.values()) == 1
        if found.doubt:
            is_refused = all_differ or len(counts) > _MOST_WORDED_ANSWERS
        else:
            numbers = leading_numbers(found.scale) or [0]
            is_refused = all_differ and (len(found.scale) == len(counts) or max(numbers) > 100)
        if is_refused:
            raise _not_a_scale(self.values, list(counts))


def held_answers(values: pd.Series, people: np.ndarray | None) -> HeldAnswers:
    """Count a column's answers. `people` is how many each row stands for."""
    codes, uniques = lb.factorize(values)
    if len(uniques) > MAX_CATEGORIES * _SPELLINGS_PER_ANSWER:
        raise _not_a_scale(values, uniques)
    codes, labels, notes = lb.merge_spellings(
        codes, uniques, lb.tidy_answers(uniques), exactly=lb.is_declared(values)
    )
    if len(labels) > MAX_CATEGORIES:
        raise _not_a_scale(values, labels)
    missing, *counts = np.bincount(codes + 1, people, len(labels) + 1).round().astype(int).tolist()
    by_label = dict(zip(labels, counts, strict=True))
    return HeldAnswers(values, codes, by_label, missing, non_answers(labels), notes)


def _not_a_scale(values: pd.Series, labels: Sequence[Any]) -> DataError:
    is_wordy = any(isinstance(label, str) and " " in label for label in labels[:20])
    kind = "free text, names or dates" if is_wordy else "an ID or a measurement"
    limit = f" (the limit is {MAX_CATEGORIES})" if len(labels) > MAX_CATEGORIES else ""
    return DataError(
        f"{lb.name_of(values)} looks like {kind}, not answers on a scale: it has {len(labels):,} "
        f"different values{limit}, such as {listing(labels[:3])}. Choose a column with a few "
        "ordered answers, or sort these into bands first."
    )
