"""`Exercise`: a task whose solution is also its check."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from numbers import Real
from textwrap import dedent, shorten
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from ordviz.course.cards import Card, checked_text
from ordviz.course.cells import run_cell
from ordviz.course.matching import kind, matches, plain, written
from ordviz.errors import DataError
from ordviz.pages.html import render
from ordviz.pages.markdown import prose, python


class Exercise(Card):
    """A task that checks its own answers. End a cell with ``exercise.check(answer)``.

    Parameters
    ----------
    task : str
        What to do, in Markdown.
    solution : str
        Python whose last line gives the answer: a number, a name, True or False, a list, or a set
        where order does not matter. It is run, with `ov`, `np` and `pd` at hand, to find the
        right answer, and it is shown folded away.
    mistakes : dict, optional
        For each likely wrong answer, Python that gives it and the feedback that it earns. The code
        runs after the solution, and can use its variables.
    hint, explanation : str, optional
        Shown folded, and after a right answer.
    tolerance : float, optional
        How far off a number may be. By default whole numbers must match, and others must be within
        0.1% or rounded correctly to two or more significant digits.
    given : dict, optional
        Other variables that the solution uses.

    Examples
    --------
    >>> import ordviz as ov
    >>> task = ov.Exercise(
    ...     "What share of the wines were rated 4 or more?",
    ...     'rating = ov.dataset("wine")["rating"]\\n(rating >= 4).mean()',
    ...     mistakes={"(rating > 4).mean()": "That leaves out the 4s."},
    ... )
    >>> task.check(0.26).right
    True
    >>> task.check(7 / 72)
    Not yet. That leaves out the 4s.
    """

    def __init__(
        self,
        task: str,
        solution: str,
        *,
        mistakes: Mapping[str, str] | None = None,
        hint: str = "",
        explanation: str = "",
        tolerance: float | None = None,
        given: Mapping[str, Any] | None = None,
    ) -> None:
        self.task, self.hint, self.explanation = checked_text("task", task), hint, explanation
        self.solution = dedent(checked_text("solution", solution)).strip()
        if tolerance is not None and not (isinstance(tolerance, Real) and tolerance >= 0):
            raise DataError(f"tolerance must be a number, 0 or more, not {tolerance!r}.")
        if not isinstance(mistakes or {}, Mapping):
            raise DataError(f"mistakes must be a dict of code and feedback, not {mistakes!r:.80}.")
        self.tolerance = tolerance
        names = {"ov": import_module("ordviz"), "np": np, "pd": pd, **(given or {})}
        self.expected = _value_of(self.solution, names)
        self.mistakes = [
            (_value_of(str(code), names), checked_text(f"The feedback for {code!r}", feedback))
            for code, feedback in (mistakes or {}).items()
        ]
        for wrong, _ in self.mistakes:
            if matches(wrong, self.expected, tolerance):
                raise DataError(
                    f"The mistake that gives {written(wrong)} would pass as right. "
                    "Leave it out, or set a smaller tolerance."
                )

    def check(self, answer: Any = ...) -> "Attempt":
        """The task with feedback on `answer`. With ``...`` in its place, just the task."""
        if answer is ...:
            return Attempt(self, None, "Put your answer in place of `...`, and run the cell again.")
        answer = plain(answer)
        if matches(answer, self.expected, self.tolerance):
            return Attempt(self, True, self.explanation, answer)
        return Attempt(self, False, self._advice(answer), answer)

    def _advice(self, answer: Any) -> str:
        for wrong, feedback in self.mistakes:
            if matches(answer, wrong, self.tolerance):
                return feedback
        if kind(answer) != kind(self.expected):
            return f"The answer should be {kind(self.expected)}."
        share = isinstance(self.expected, float) and 0 < abs(self.expected) < 1
        if share and matches(answer / 100, self.expected, self.tolerance):
            return "That looks like a percentage. Divide it by 100."
        return "Have a look at the hint." if self.hint else "Read the task once more."

    def html(self, aside: str = "", attempt: "Attempt | None" = None) -> Markup:
        """The card, with an `aside` in Markdown or the feedback on an `attempt`."""
        return render(
            "exercise.html",
            exercise=self,
            expected=written(self.expected),
            aside=aside,
            attempt=attempt,
            yours=shorten(written(attempt.answer), 80, placeholder=" …") if attempt else "",
            prose=prose,
            python=python,
        )

    def __repr__(self) -> str:
        return self.task


@dataclass(frozen=True, repr=False)
class Attempt(Card):
    """An answer to an exercise. `right` is None until there is one."""

    exercise: Exercise
    right: bool | None
    feedback: str
    answer: Any = None

    def html(self) -> Markup:
        if self.right is None:
            return self.exercise.html(aside=self.feedback)
        return self.exercise.html(attempt=self)

    def __repr__(self) -> str:
        opening = {None: self.exercise.task, True: "Right.", False: "Not yet."}[self.right]
        return f"{opening} {self.feedback}".strip()


def _value_of(code: str, names: dict[str, Any]) -> Any:
    try:
        value = plain(run_cell(dedent(code), names))
    except Exception as error:
        advice = " Pass your own variables with given=." if isinstance(error, NameError) else ""
        raise DataError(f"This code failed with {error!r}.{advice}\n{code}") from error
    # Only what can be checked matches itself: NaN does not, nor does a dict.
    if not matches(value, value, None):
        raise DataError(
            "The last line must give a number, a name, True or False, a list or a set, "
            f"but it gives {value!r:.80}:\n{code}"
        )
    return value
