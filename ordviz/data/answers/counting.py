"""The answers that a column holds, and what its own clues say of their order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.codes import LONGEST_USUAL_SCALE
from ordviz.data.answers.numbering import leading_numbers
from ordviz.data.answers.ordering import Given, Ordering, find_order, is_alphabetical
from ordviz.data.answers.scales import known_scale, non_answers
from ordviz.data.limits import MAX_CATEGORIES
from ordviz.errors import DataError, listing
from ordviz.notes import Note

_BLANKED_BY_PANDAS = {"none", "na", "n/a", "null"}
_SPELLINGS_PER_ANSWER = 8
_MOST_WORDED_ANSWERS = 25


@dataclass(frozen=True)
class HeldAnswers:
    """A column's answers, counted. `codes` is each row's position in `counts`, or −1 if blank."""

    values: pd.Series
    codes: np.ndarray
    counts: dict[Any, int]
    missing: int
    non_answers: list[Any]
    notes: list[Note]

    def lost_word(self, scale: Sequence[Any]) -> str | None:
        """Why its blanks may be an answer on this scale, if they may. `read` blanks no "None"."""
        if not self.missing or "file" in self.values.attrs:
            return None
        lost = _BLANKED_BY_PANDAS - {lb.key(x) for x, people in self.counts.items() if people}
        word = next((label for label in scale if lb.key(label) in lost), None)
        return word and (
            f"nobody answered {word!r} and some answers are blank, but pandas reads {word!r} as a "
            "blank. Read the file with ov.read, or with keep_default_na=False; or, if those people "
            "gave no answer, drop their rows"
        )

    def ordering(self, ranked: list[Any], excluded: Sequence[Any] = ()) -> Ordering:
        """The decision about these of its answers. IDs and free text are refused."""
        given = self._given()
        apart = [label for label in ranked if label in self._coded_apart]
        ranked = [label for label in ranked if label not in apart]
        found = find_order(ranked, given, [*self.non_answers, *excluded], self.counts)
        found = replace(found, apart=(*found.apart, *apart))
        if given is not Given.DECLARED:
            self._refuse_non_scale(found)
        # With no levels declared, "None" is expected wherever the wording has room for it.
        expected = ranked if given is Given.DECLARED else ["None"]
        if found.doubt is None and (doubt := self.lost_word(expected)):
            chosen = [label for label in found.scale if self.counts.get(label)]
            if chosen and "none" not in map(lb.key, excluded) and known_scale([*chosen, "None"]):
                return Ordering(tuple(x for x in found.scale if x in ranked), doubt=doubt)
        return found

    @cached_property
    def _coded_apart(self) -> list[Any]:
        """The answers whose codes in a labelled file are all that keeps it from being ordered."""
        is_ordered = getattr(self.values.dtype, "ordered", False)
        return [] if is_ordered else lb.tidy_answers(lb.file_codes(self.values)[1])

    def _given(self) -> Given:
        dtype = self.values.dtype
        if not (isinstance(dtype, pd.CategoricalDtype) and (dtype.ordered or self._coded_apart)):
            return Given.NOTHING
        unranked = [*self.non_answers, *self._coded_apart]
        # Spellings are not yet joined here, as they were not when a program sorted them.
        levels = [x for x in dtype.categories.tolist() if lb.tidy(x) not in unranked]
        if is_alphabetical(levels):
            return Given.NOTHING
        return Given.DECLARED if lb.is_declared(self.values) else Given.LISTED

    def _refuse_non_scale(self, found: Ordering) -> None:
        """Catch the IDs and free text of a file too small to pass the limit on categories."""
        counts = self.counts
        if len(counts) <= LONGEST_USUAL_SCALE:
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
