"""All that a person has chosen about one file, and the comparison that follows from it."""

from dataclasses import replace
from typing import Any

from ordviz.data.answers.coding import AnswerSummary
from ordviz.data.tallies import Tally, tally
from ordviz.errors import DataError
from ordviz.explorers.guide.arrangement import Arrangement
from ordviz.explorers.guide.columns import Columns, opening_columns
from ordviz.explorers.guide.origin import Origin
from ordviz.models.code import call
from ordviz.models.comparison.model import Comparison, compare

_USUAL_FIT = {"link": "probit", "equal_variance": False, "level": 0.95}


class Choices:
    """The columns, and an arrangement for each answer column that has been worked on."""

    def __init__(
        self, origin: Origin, order: Any = None, exclude: Any = None, **columns: Any
    ) -> None:
        self.origin = origin
        self._fit: dict[str, Any] = {}
        self._arranged: dict[Any, Arrangement] = {}
        self._use(opening_columns(origin, columns))
        if order is not None or exclude is not None:
            self.arrange(Arrangement.stated(self.summary, order, exclude))

    def carried_to(self, origin: Origin) -> "Choices":
        """The same choices on a corrected file or another sheet, if it has the same columns."""
        columns = self.columns
        named = {role: x for role, x in vars(columns).items() if x is not None}
        needed = self.origin.columns if columns.is_table else named.values()
        if columns.answer is None or not all(name in origin.columns for name in needed):
            return Choices(origin)
        if (own := self._arranged.get(self._question)) is None or not own.is_settled:
            return Choices(origin, **vars(columns))
        return Choices(origin, own.order, own.exclude, **vars(columns))

    def choose(self, **columns: Any) -> None:
        """Give roles to columns, or to none."""
        self._use(replace(self.columns, **columns))

    @property
    def arrangement(self) -> Arrangement:
        if self._question in self._arranged:
            return self._arranged[self._question]
        found = Arrangement.found(self.summary)
        if found.is_settled:
            return found
        # The items of one question share their wording, so the last order given is a good start.
        earlier = (own for own in reversed(self._arranged.values()) if own.is_settled)
        return next(filter(None, map(found.proposed_by, earlier)), found)

    @property
    def is_arranged(self) -> bool:
        return self._question in self._arranged

    def arrange(self, arrangement: Arrangement | None) -> None:
        """Keep an arrangement of the present answers. None goes back to the one found."""
        self._arranged.pop(self._question, None)
        if arrangement is not None:
            self._arranged[self._question] = arrangement

    def edit(self, action: str, key: str, onto: str) -> None:
        """Use one of the list's tools, on the answer with this key where it needs one."""
        now = self.arrangement
        if action == "restore":
            self.arrange(None)
        elif action == "confirm":
            self.arrange(replace(now, is_settled=True))
        elif action == "reverse":
            self.arrange(now.reversed())
        elif action == "drop":
            self.arrange(now.moved(now.step_with(key), now.step_with(onto)))
        else:
            self.arrange(now.edited(action, key))

    @property
    def missing(self) -> str | None:
        """The role that still needs a column, if any."""
        if self.columns.answer is None:
            return "answer"
        return "group" if self.columns.group is None and not self.columns.is_table else None

    def check_answers(self) -> None:
        """Raise if the answer column cannot serve."""
        if self.summary.problem:
            raise DataError(self.summary.problem)

    def tally(self) -> Tally:
        data, names = self.columns.data(self.origin)
        return tally(data, **names, **self._ordering())

    def compare(self) -> Comparison:
        data, names = self.columns.data(self.origin)
        return compare(data, **names, **self._ordering(), **self._fit)

    def keep_fit_of(self, comparison: Comparison) -> None:
        """Use its link and its variances from now on."""
        options = {name: getattr(comparison, name) for name in _USUAL_FIT}
        self._fit = {name: value for name, value in options.items() if value != _USUAL_FIT[name]}

    def code(self, shown: Comparison) -> str:
        """Statements that end by making ``comparison``."""
        names = self.columns.data(self.origin)[1]
        data = self.columns.data_code(self.origin)
        made = call("ov.compare", data, **names, **self._ordering(), **self._fit)
        if self.origin.file is not None:
            return f"{self.origin.code()}\ncomparison = {made}"
        recipe = "".join(f"# {line}\n" for line in f"comparison = {made}".split("\n"))
        return (
            f"# From your DataFrame, here called survey:\n{recipe}\n"
            f"# Or from its counts alone:\ncomparison = {shown.to_code()}"
        )

    @property
    def _question(self) -> Any:
        """What the list of answers depends on."""
        columns = self.columns
        return (columns.answer, columns.group) if columns.is_table else columns.answer

    def _use(self, columns: Columns) -> None:
        self.columns = columns
        try:
            self.summary = columns.summary(self.origin)
        except DataError as error:
            self.summary = AnswerSummary({}, problem=str(error))

    def _ordering(self) -> dict[str, Any]:
        arrangement = self.arrangement
        # An unused step that is left out needs no mention, since the order skips it.
        unused = {label for label, people in self.summary.counts.items() if not people}
        exclude = [label for label in arrangement.exclude if label not in unused]
        return {"order": arrangement.order} | ({"exclude": exclude} if exclude else {})
