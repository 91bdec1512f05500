"""Find the order of a set of answers, or find that it cannot be known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ordviz.data.answers.numbering import is_code, leading_numbers, standing_apart, unused_steps
from ordviz.data.answers.scales import is_non_answer, known_scale
from ordviz.data.labels import tidy_answer


@dataclass(frozen=True)
class Ordering:
    """Labels lowest first, the codes kept off that scale, and a note on how it was found."""

    scale: tuple[Any, ...]
    apart: tuple[Any, ...] = ()
    note: str | None = None


def find_order(labels: Sequence[Any], *, declared: bool, excluded: set[Any]) -> Ordering | None:
    """Order labels by declaration, by number or by a well-known scale, and never by alphabet.

    `declared` says that they come in order. Numbers in `excluded` get no slot as unused steps.
    """
    numbers = leading_numbers(labels)
    if numbers is not None:
        return _by_number(dict(zip(numbers, labels, strict=True)), declared, excluded)
    name, scale = known_scale(labels) or (None, [])
    is_jumbled = name is not None and list(labels) not in (scale, scale[::-1])
    # pd.Categorical(answers, ordered=True) declares the alphabet, which nobody meant.
    if declared and not (is_jumbled and list(labels) == sorted(labels)):
        runs_down = len(scale) > 1 and scale == list(reversed(labels))
        note = (
            f"The declared order runs down the {name} scale, so “higher” means nearer to "
            f"{labels[-1]!r}: {_chain(labels)}. Pass order= to turn it round."
        )
        return Ordering(tuple(labels), note=note if runs_down else None)
    if name is None:
        return None
    return Ordering(tuple(scale), note=f"Read as a scale of {name}: {_chain(scale)}.")


def names_a_scale(headers: Iterable[Any]) -> bool:
    """Whether headers, non-answers aside, are numbers or the steps of a well-known scale."""
    labels = [label for label in map(tidy_answer, headers) if not is_non_answer(label)]
    return bool(labels) and find_order(labels, declared=False, excluded=set()) is not None


def _by_number(labelled: dict[float, Any], declared: bool, excluded: set[Any]) -> Ordering:
    are_codes = all(is_code(label) for label in labelled.values())
    apart = standing_apart(list(labelled)) if are_codes else set()
    steps = {number: label for number, label in labelled.items() if number not in apart}
    set_aside = tuple(labelled[number] for number in sorted(apart))
    if declared:
        return Ordering(tuple(steps.values()), set_aside)
    has_words = any(isinstance(label, str) for label in steps.values())
    if are_codes:
        steps |= {step: step for step in unused_steps(list(steps)) if step not in excluded}
    scale = tuple(steps[number] for number in sorted(steps))
    note = f"Ordered by their leading numbers: {_chain(scale)}." if has_words else None
    return Ordering(scale, set_aside, note)


def _chain(labels: Sequence[Any]) -> str:
    return " < ".join(map(str, labels))
