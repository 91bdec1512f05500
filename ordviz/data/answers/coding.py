"""Turn a column of answers into positions on an ordered scale."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ordviz.data import labels as lb
from ordviz.data.answers.numbering import leading_numbers
from ordviz.data.answers.ordering import Ordering, find_order
from ordviz.data.answers.scales import is_non_answer
from ordviz.data.limits import MAX_CATEGORIES
from ordviz.errors import DataError, listing

NO_ANSWER = "no answer"
_SPELLINGS_PER_ANSWER = 8
_MOST_WORDED_ANSWERS = 25
_LONGEST_USUAL_SCALE = 11


@dataclass(frozen=True)
class CodedAnswers:
    """Answers as positions on a scale.

    Attributes
    ----------
    codes : ndarray of int
        Each row's position in `categories`, or −1 if the row is left out.
    categories : tuple
        The labels, lowest first, including any that nobody chose.
    notes : list of str
        How the order was found, and who was left out.
    left_out : dict
        The number of people left out, by their answer or by ``"no answer"``.
    """

    codes: np.ndarray
    categories: tuple[Any, ...]
    notes: list[str]
    left_out: dict[Any, int]


@dataclass(frozen=True)
class AnswerSummary:
    """What a column holds, before any choice is made.

    Attributes
    ----------
    counts : dict
        People by answer: the `scale`, then `apart`, then `non_answers`.
    scale : tuple
        The answers that can be ranked; lowest first if `order_known`.
    order_known : bool
    non_answers, apart : tuple
        Well-known non-answers, and codes such as 99 that must be placed or excluded.
    missing : int
        People with no answer at all.
    problem : str or None
        Why the column cannot be an answer, if it is free text or an ID. All else is then empty.
    """

    counts: dict[Any, int]
    scale: tuple[Any, ...] = ()
    order_known: bool = False
    non_answers: tuple[Any, ...] = ()
    apart: tuple[Any, ...] = ()
    missing: int = 0
    problem: str | None = None


def summarize_answers(values: pd.Series, *, people: np.ndarray | None = None) -> AnswerSummary:
    """Describe the answers in a column. Unlike `code_answers`, this never raises.

    Examples
    --------
    >>> found = summarize_answers(pd.Series([2, 1, 99, 3, 2, "Not sure"]))
    >>> found.scale, found.apart, found.non_answers, found.counts[2]
    ((1, 2, 3), (99,), ('Not sure',), 2)
    """
    try:
        _, counts, missing = _count(values, people)
        non_answers = tuple(label for label in counts if is_non_answer(label))
        ranked = [label for label in counts if label not in non_answers]
        found = find_order(ranked, declared=_is_declared(values), excluded=set())
        _refuse_non_scale(values, counts, found)
    except DataError as error:
        return AnswerSummary({}, problem=str(error))
    scale, apart = (found.scale, found.apart) if found else (tuple(ranked), ())
    in_order = {label: counts.get(label, 0) for label in (*scale, *apart, *non_answers)}
    return AnswerSummary(in_order, scale, found is not None, non_answers, apart, missing)


def code_answers(
    values: pd.Series,
    *,
    order: Iterable[Any] | None = None,
    exclude: Iterable[Any] | None = None,
    people: np.ndarray | None = None,
) -> CodedAnswers:
    """Place each answer on an ordered scale, or refuse with the `order=` or `exclude=` to pass.

    Parameters
    ----------
    values : Series
        One answer a row.
    order : list, optional
        The answers, lowest first. An entry that is itself a list is merged into one category.
    exclude : list, optional
        Answers to leave out, even if `order` names them.
    people : ndarray, optional
        How many people each row stands for.

    Examples
    --------
    >>> coded = code_answers(pd.Series(["Severe", "None", "mild ", "Not sure", "mild"]))
    >>> coded.categories, coded.codes.tolist(), coded.left_out
    (('None', 'mild', 'Severe'), [2, 0, 1, -1, 1], {'Not sure': 1})
    """
    codes, counts, missing = _count(values, people)
    excluded = {lb.key(label): label for label in tidy_labels(exclude)}
    ranked = [x for x in counts if lb.key(x) not in excluded and not is_non_answer(x)]
    notes = []
    if order is None:
        found = _found_order(values, counts, ranked, list(excluded.values()))
        steps = [[label] for label in found.scale]
        notes += [found.note] if found.note else []
    else:
        steps = stated_order(order, excluded)
    positions = {lb.key(label): at for at, step in enumerate(steps) for label in step}
    unplaced = [label for label in ranked if counts[label] and lb.key(label) not in positions]
    if unplaced:
        raise DataError(
            f"{lb.name_of(values)} holds {listing(unplaced)}, which order= does not list. "
            f"Add them to order=, or pass exclude={[*excluded.values(), *unplaced]!r}."
        )
    left_out = {x: n for x, n in counts.items() if n and lb.key(x) not in positions}
    if not any(n for label, n in counts.items() if label not in left_out):
        held = f"only {listing(left_out)}" if left_out else "nothing"
        raise DataError(f"{lb.name_of(values)} has no answers to rank: it holds {held}.")
    if left_out:
        each = ", ".join(f"{label!r} ({n:,})" for label, n in left_out.items())
        each = each if len(left_out) > 1 else repr(*left_out)
        notes.append(f"Left out {lb.headcount(sum(left_out.values()))} who answered {each}.")
    if missing:
        left_out[NO_ANSWER] = left_out.get(NO_ANSWER, 0) + missing
        notes.append(f"Left out {lb.headcount(missing)} with no answer.{_declared(values)}")
    if absent := excluded.keys() - map(lb.key, counts):
        unseen = listing(label for key, label in excluded.items() if key in absent)
        notes.append(f"exclude= names {unseen}, which nobody answered.")
    categories = tuple(step[0] if len(step) == 1 else " + ".join(map(str, step)) for step in steps)
    new_codes = [positions.get(lb.key(label), -1) for label in counts]
    return CodedAnswers(lb.recode(codes, new_codes), categories, notes, left_out)


def _count(values: pd.Series, people: np.ndarray | None) -> tuple[np.ndarray, dict[Any, int], int]:
    """Each row's position among the labels, the people for each label, and those with none."""
    codes, uniques = lb.factorize(values)
    if len(uniques) > MAX_CATEGORIES * _SPELLINGS_PER_ANSWER:
        raise _not_a_scale(values, uniques)
    codes, labels = lb.merge_spellings(codes, uniques, lb.tidy_answer)
    if len(labels) > MAX_CATEGORIES:
        raise _not_a_scale(values, labels)
    missing, *counts = np.bincount(codes + 1, people, len(labels) + 1).round().astype(int).tolist()
    return codes, dict(zip(labels, counts, strict=True)), missing


def _is_declared(values: pd.Series) -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype) and bool(values.dtype.ordered)


def _declared(values: pd.Series) -> str:
    """What the file said about this column's missing answers, while all its rows are there."""
    declared = values.attrs.get("declared_missing", {}).get(values.name)
    if not declared or values.attrs.get("rows") != len(values):
        return ""
    each = ", ".join(f"{label!r} ({rows:,})" for label, rows in declared.items())
    return f" Over the whole file, these are marked as missing: {each}."


def tidy_labels(given: Any) -> list[Any]:
    """Tidy labels from one label or a list of them."""
    several = given if pd.api.types.is_list_like(given) else [given]
    return [label for label in map(lb.tidy_answer, several) if label is not None]


def stated_order(order: Iterable[Any], excluded: dict[str, Any]) -> list[list[Any]]:
    """The labels of each step of `order=`, without those whose keys are in `excluded`."""
    if not pd.api.types.is_list_like(order, allow_sets=False):
        raise DataError(f"order= takes a list of the answers, lowest first, but got {order!r}.")
    steps = [[x for x in tidy_labels(entry) if lb.key(x) not in excluded] for entry in order]
    seen: dict[str, int] = {}
    for at, step in enumerate(steps):
        for label in step:
            if seen.setdefault(lb.key(label), at) != at:
                raise DataError(f"order= lists {label!r} twice. Give each answer one place.")
    if len(steps) > MAX_CATEGORIES:
        raise DataError(f"order= lists {len(steps):,} answers; the limit is {MAX_CATEGORIES}.")
    return [step for step in steps if step]


def _found_order(
    values: pd.Series,
    counts: dict[Any, int],
    ranked: list[Any],
    excluded: list[Any],
) -> Ordering:
    off_scale = [label for label in counts if label not in ranked] + excluded
    taken = {number for label in off_scale for number in leading_numbers([label]) or []}
    found = find_order(ranked, declared=_is_declared(values), excluded=taken)
    _refuse_non_scale(values, counts, found)
    if found is None:
        raise DataError(
            f"{lb.name_of(values)} has answers whose order is not known. Arrange them lowest "
            f"first and pass order={ranked!r}. Move any that are not on the scale to exclude=."
        )
    if apart := [label for label in found.apart if counts[label]]:
        everything = sorted(
            [*found.scale, *apart], key=lambda label: leading_numbers([label]) or []
        )
        raise DataError(
            f"{lb.name_of(values)} holds {listing(apart)}, apart from its other answers "
            f"({found.scale[0]!r} to {found.scale[-1]!r}), as codes for “no answer” are. Pass "
            f"exclude={[*excluded, *apart]!r} to leave them out, or order={everything!r} to rank "
            "them."
        )
    return found


def _refuse_non_scale(values: pd.Series, counts: dict[Any, int], found: Ordering | None) -> None:
    """Catch the IDs and free text of a file too small to pass the limit on categories."""
    if _is_declared(values) or len(counts) <= _LONGEST_USUAL_SCALE:
        return
    all_differ = max(counts.values()) == 1
    if found is None:
        is_refused = all_differ or len(counts) > _MOST_WORDED_ANSWERS
    else:
        numbers = leading_numbers(found.scale) or [0]
        is_refused = all_differ and (len(found.scale) == len(counts) or max(numbers) > 100)
    if is_refused:
        raise _not_a_scale(values, list(counts))


def _not_a_scale(values: pd.Series, labels: Sequence[Any]) -> DataError:
    is_wordy = any(isinstance(label, str) and " " in label for label in labels[:20])
    kind = "free text, names or dates" if is_wordy else "an ID or a measurement"
    limit = f" (the limit is {MAX_CATEGORIES})" if len(labels) > MAX_CATEGORIES else ""
    return DataError(
        f"{lb.name_of(values)} looks like {kind}, not answers on a scale: it has {len(labels):,} "
        f"different values{limit}, such as {listing(labels[:3])}. Choose a column with a few "
        "ordered answers, or sort these into bands first."
    )
