"""All that a person has chosen about their files, and what follows from it for the present one."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ordviz.data.answers.coding import AnswerSummary
from ordviz.data.tallies import Tally, tally
from ordviz.drawing.text import distinct_end
from ordviz.errors import DataError
from ordviz.explorers.guide.arrangement import Arrangement
from ordviz.explorers.guide.columns import ROLES, Columns, Table, opening_columns
from ordviz.explorers.guide.origin import Origin
from ordviz.frozen import FrozenMapping
from ordviz.models.code import call
from ordviz.models.comparison.model import Comparison, compare
from ordviz.views.state import NOTHING


class Pick(NamedTuple):
    """A column that a person gave a role, and the columns that they chose it from."""

    role: str
    column: Any
    among: tuple[Any, ...]

    def holds_for(self, origin: Origin) -> bool:
        if self.column is None and self.role in ("weights", "counts"):
            return True
        if self.column is None or isinstance(self.column, Table):
            return self.among == origin.columns
        return self.column in origin.columns


@dataclass(frozen=True)
class Choices:
    """It holds no guess, so all of it can be carried to another question, sheet or file.

    Attributes
    ----------
    picks
        The latest first. Each role goes to its latest pick that the file has.
    arranged
        An arrangement for each question that has been worked on, the latest last.
    """

    origin: Origin
    picks: tuple[Pick, ...] = ()
    arranged: FrozenMapping[Arrangement] = NOTHING

    def on(self, origin: Origin) -> "Choices":
        return replace(self, origin=origin)

    def picking(self, **columns: Any) -> "Choices":
        """With roles given to columns, or to none."""
        new = [Pick(role, column, self.origin.columns) for role, column in columns.items()]
        return replace(self, picks=tuple(dict.fromkeys([*new, *self.picks])))

    def arranging(self, arrangement: Arrangement) -> "Choices":
        """With an arrangement of the present answers."""
        others = {key: own for key, own in self.arranged.items() if key != self.question}
        # Work on a column's answers makes it a choice, even if it was a guess.
        picked = self.picking(answer=self.columns.answer)
        return replace(picked, arranged=FrozenMapping(others | {self.question: arrangement}))

    @cached_property
    def picked(self) -> dict[str, Any]:
        return {p.role: p.column for p in reversed(self.picks) if p.holds_for(self.origin)}

    @cached_property
    def columns(self) -> Columns:
        return opening_columns(self.origin, self.picked)

    @property
    def question(self) -> Hashable:
        """What the list of answers depends on."""
        columns = self.columns
        return (columns.answer, columns.group) if columns.is_table else columns.answer

    @cached_property
    def summary(self) -> AnswerSummary:
        try:
            return self.columns.summary(self.origin)
        except DataError as error:
            return AnswerSummary({}, problem=str(error))

    @cached_property
    def found(self) -> Arrangement:
        """The arrangement that the answers give by themselves."""
        return Arrangement.found(self.summary)

    @cached_property
    def lender(self) -> Hashable:
        """The latest other question on the same scale that was arranged, if this one was not."""
        earlier = () if self.question in self.arranged else reversed(list(self.arranged.items()))
        return next((key for key, own in earlier if own.suits(self.found)), None)

    @cached_property
    def arrangement(self) -> Arrangement:
        if self.lender is not None:
            return self.arranged[self.lender].lent_to(self.found)
        own = self.arranged.get(self.question)
        return self.found if own is None else own.covering(self.found)

    def remarks(self) -> list[str]:
        """Choices that are kept but cannot apply here, and one that was carried over."""
        latest = {pick.role: pick for pick in reversed(self.picks)}
        remarks = [
            f"“{distinct_end(pick.column, 200)}” is not among these columns. Your choice is kept."
            for role in ROLES
            if role not in self.picked and (pick := latest.get(role))
            if pick.column is not None and not isinstance(pick.column, Table)
        ]
        if self.lender is not None and self.arrangement != self.found:
            remarks.append(f"Arranged as you did for “{distinct_end(self.lender, 260)}”.")
        return remarks

    @property
    def missing(self) -> str | None:
        """The role that still needs a column, if any."""
        if self.columns.answer is None:
            return "answer"
        return "group" if self.columns.group is None and not self.columns.is_table else None

    def tally(self) -> Tally:
        data, names = self.columns.data(self.origin)
        return tally(data, **names, **self._ordering())

    def compare(self, fit: dict[str, Any]) -> Comparison:
        data, names = self.columns.data(self.origin)
        return compare(data, **names, **self._ordering(), **fit)

    def code(self, shown: Comparison, fit: dict[str, Any]) -> str:
        """Statements that end by making ``comparison``."""
        names = self.columns.data(self.origin)[1]
        data = self.columns.data_code(self.origin)
        made = call("ov.compare", data, **names, **self._ordering(), **fit)
        if self.origin.file is not None:
            return f"{self.origin.code()}\ncomparison = {made}\n"
        recipe = "".join(f"# {line}\n" for line in f"comparison = {made}".split("\n"))
        return (
            f"# From your DataFrame, here called survey:\n{recipe}\n"
            f"# Or from its counts alone:\ncomparison = {shown.to_code()}\n"
        )

    def _ordering(self) -> dict[str, Any]:
        arrangement = self.arrangement
        # An unused step that is left out needs no mention, since the order skips it.
        unused = {label for label, people in self.summary.counts.items() if not people}
        exclude = [label for label in arrangement.exclude if label not in unused]
        return {"order": arrangement.order} | ({"exclude": exclude} if exclude else {})
