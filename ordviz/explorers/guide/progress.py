"""One step of a guide's history: the choices, and the result or the question that they lead to."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ordviz.data.limits import MAX_FILE_BYTES
from ordviz.errors import DataError, describe_error
from ordviz.explorers.guide.choices import Choices
from ordviz.models.comparison.model import Comparison
from ordviz.views.state import State

_USUAL_FIT = {"link": "probit", "equal_variance": False, "level": 0.95}


class Prompt(NamedTuple):
    """What a guide says in place of a result, or over one that is not the file's."""

    kind: str
    title: str
    text: str


NO_FILE = Prompt(
    "file",
    "Start from a survey export",
    "Upload a CSV, spreadsheet, SPSS or Stata file, or drop it here. It can have a row a person, "
    f"or counts by group, and hold up to {MAX_FILE_BYTES / 1e9:g} GB. It goes to the computer that "
    "runs this notebook, and is not saved there.",
)
_MISSING = {
    "answer": Prompt(
        "column",
        "Which column holds the answers?",
        "Choose one with a few ordered answers, such as ratings or levels of agreement.",
    ),
    "group": Prompt(
        "column",
        "Which column holds the groups?",
        "A comparison needs a second column that says which group each person is in, such as "
        "their team or country. If the file has none, add one.",
    ),
}
_UNKNOWN_ORDER = Prompt(
    "order",
    "In which order do these answers go?",
    "Their wording does not tell, and a wrong order gives a wrong result. Arrange the list from "
    "lowest to highest, and leave out any answer that is not on the scale.",
)
_LENT_ORDER = Prompt(
    "order",
    "Does the same order hold for this question?",
    "You gave these answers another order than their own on an earlier question. Use it here too, "
    "or press “As found” under the list.",
)
ASSIGNED = Prompt("aside", "", "This comparison was set from Python, not from a file.")
CLEARED = Prompt("cleared", "", "The comparison was cleared from Python.")


@dataclass(frozen=True)
class Progress:
    """While there is no result, `state` is the last one's, so that nothing in it is lost.

    Attributes
    ----------
    people
        How many are in the comparison, and those left out by reason.
    """

    choices: Choices | None = None
    state: State | None = None
    prompt: Prompt | None = NO_FILE
    people: tuple[int, dict[Any, int]] | None = field(default=None, compare=False)

    @property
    def has_result(self) -> bool:
        return self.prompt in (None, ASSIGNED)

    @property
    def fit(self) -> dict[str, Any]:
        """The options of the fit that have been changed in a view."""
        data = self.state and self.state.data
        now = {name: getattr(data, name, usual) for name, usual in _USUAL_FIT.items()}
        return {name: value for name, value in now.items() if value != _USUAL_FIT[name]}

    def showing(self, comparison: Comparison, view: str) -> State:
        return self.state.but(data=comparison) if self.state else State(comparison, view)

    def following(self, choices: Choices, view: str) -> "Progress":
        """The step that these choices lead to. A fault in them is a prompt, and they are kept."""
        stuck = replace(self, choices=choices, people=None)
        try:
            if choices.summary.problem:
                raise DataError(choices.summary.problem)
            if choices.missing:
                return replace(stuck, prompt=_MISSING[choices.missing])
            if not choices.arrangement.is_settled:
                counted = choices.tally()
                prompt = (
                    _LENT_ORDER if choices.found.is_settled and choices.lender else _UNKNOWN_ORDER
                )
                return replace(
                    stuck, prompt=prompt, people=(int(counted.people.sum()), counted.left_out)
                )
            comparison = choices.compare(self.fit)
        except Exception as error:
            return replace(stuck, prompt=Prompt("error", "", describe_error(error)))
        people = int(comparison.tally.people.sum()), comparison.left_out
        return Progress(choices, self.showing(comparison, view), None, people)
