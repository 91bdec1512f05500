"""Which column plays which part: the opening guess, and what `compare` is then given."""

from dataclasses import dataclass, fields, replace
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from ordviz.checks import one_of
from ordviz.data import labels as lb
from ordviz.data.answers.coding import AnswerSummary, summarize_answers
from ordviz.data.answers.ordering import names_a_scale
from ordviz.data.answers.pooling import stacked, summarize_items
from ordviz.data.batteries import item_columns
from ordviz.data.design.reading import DEFAULT, cluster_columns, plan_design
from ordviz.data.groups import compared_groups
from ordviz.data.sampling import as_amounts, row_sizes
from ordviz.data.tables import answers_column, count_table, is_sideways
from ordviz.errors import DataError
from ordviz.explorers.guide.origin import Origin
from ordviz.models.code import literal


class Table(Enum):
    """What stands for the answer column when the data is a table of counts."""

    ACROSS = "A column for each answer"
    DOWN = "A row for each answer"


@dataclass(frozen=True)
class Items:
    """What stands for the answer column when several on one scale are shown together."""

    names: tuple[Any, ...]

    def __str__(self) -> str:
        return f"all {len(self.names):,} items"


@dataclass(frozen=True)
class Columns:
    """Column names, or None.

    Attributes
    ----------
    group
        In a table of counts, the column that names the rows.
    paired
        A second answer in each row. The `answer` is then set against it, and no group is used.
    cluster
        `DEFAULT`, or a tuple of none, one or two columns.
    """

    answer: Any = None
    group: Any = None
    weights: Any = None
    counts: Any = None
    paired: Any = None
    cluster: Any = DEFAULT
    strata: Any = None

    @property
    def is_table(self) -> bool:
        return isinstance(self.answer, Table)

    @property
    def items(self) -> list[Any]:
        """Of a battery, but for any that has been given another role."""
        taken = self.group, self.weights, self.counts, self.strata
        names = self.answer.names if isinstance(self.answer, Items) else ()
        return [name for name in names if name not in taken]

    def data(self, origin: Origin) -> tuple[pd.DataFrame, dict[str, Any]]:
        """What `compare`, `battery` or `paired` takes: a frame, and the names of its columns."""
        if not self.is_table:
            names = {"answer": self.answer, "group": self.group}
            if isinstance(self.answer, Items):
                names = {"items": self.items, "group": self.group}
            if self.paired is not None:
                names = {"first": self.answer, "second": self.paired}
            names |= {"weights": self.weights, "counts": self.counts, "strata": self.strata}
            given = {role: x for role, x in names.items() if x is not None}
            if self.cluster is not DEFAULT:
                given["cluster"] = as_argument(self.cluster)
            return origin.frame, given
        table = (
            origin.frame.set_index([self.group]) if self.group in origin.columns else origin.frame
        )
        table = table[self._cells(origin)]
        return (table.T.rename_axis("group") if self.answer is Table.DOWN else table), {}

    def data_code(self, origin: Origin) -> str:
        """The frame of `data`, as an expression in ``survey``."""
        if not self.is_table:
            return "survey"
        index = f".set_index({literal([self.group])})" if self.group in origin.columns else ""
        turn = '.T.rename_axis("group")' if self.answer is Table.DOWN else ""
        return f"survey{index}[{literal(self._cells(origin))}]{turn}"

    def summary(self, origin: Origin) -> AnswerSummary:
        """The answers, counted over the people who can be compared."""
        if self.answer is None:
            return AnswerSummary({})
        if isinstance(self.answer, Items):
            frame = origin.frame
            columns = item_columns(frame, self.items or self.answer.names, "items")
            return summarize_items(columns, self._people(frame), "file" in frame.attrs)
        if not self.is_table:
            values = lb.column(origin.frame, self.answer, "answer")
            people = self._people(origin.frame)
            if self.paired is not None:
                return _of_both(values, lb.column(origin.frame, self.paired, "paired"), people)
            return summarize_answers(values, people=people)
        table = count_table(self.data(origin)[0])
        found = summarize_answers(answers_column(table.answers), people=table.counts.sum(axis=0))
        return replace(found, order_known=found.order_known and names_a_scale(table.answers))

    def _cells(self, origin: Origin) -> list[Any]:
        guesses, numbers = origin.guesses, origin.frame.select_dtypes("number")
        names = guesses.answers if guesses.shape == "table" else numbers.columns.unique()
        if len(cells := [name for name in names if name != self.group]) < 2:
            raise DataError(
                "A table of counts needs two or more columns of numbers. If each row is a person, "
                "choose the answer column."
            )
        return cells

    def _people(self, frame: pd.DataFrame) -> np.ndarray | None:
        try:
            sizes, group = row_sizes(frame, self.counts, self.weights), self.group
            named = () if self.cluster is DEFAULT else self.cluster
            if named or self.strata is not None:
                sizes = plan_design(frame, list(named), self.strata, ()).without_blanks(sizes)
            if group is None or self.paired is not None:
                return sizes.people
            return sizes.people * (compared_groups(lb.column(frame, group, "group")).codes >= 0)
        except DataError:
            return None  # The comparison will name the fault; the answers stay listed meanwhile.


ROLES = tuple(field.name for field in fields(Columns))


def as_argument(cluster: tuple[Any, ...]) -> Any:
    """None, one or two columns as they are written after ``cluster=``."""
    return list(cluster) if len(cluster) > 1 else next(iter(cluster), None)


def _of_both(first: pd.Series, second: pd.Series, people: np.ndarray | None) -> AnswerSummary:
    """The answers in two columns, over the rows that have both."""
    people = (1 if people is None else people) * (first.notna() & second.notna()).to_numpy()
    try:
        return summarize_answers(stacked([first, second], None), people=np.tile(people, 2))
    except DataError:  # They declare different orders, so a person must give one.
        found = summarize_answers(stacked([first, second], ()), people=np.tile(people, 2))
        return replace(found, order_known=False)


def named_columns(origin: Origin, given: dict[str, Any]) -> dict[str, Any]:
    """Each role's column as the frame spells it, or an error with close matches."""

    def spelt(role: str, name: Any) -> Any:
        if role == "cluster":
            if name is DEFAULT or name is ...:
                return DEFAULT
            columns = [] if name is None else cluster_columns(origin.frame, name)
            return tuple(dict.fromkeys(values.name for values in columns))
        if isinstance(name, Items):
            return name
        if role == "answer" and isinstance(name, list | pd.Index) and len(name):
            return Items(
                tuple(dict.fromkeys(x.name for x in item_columns(origin.frame, name, role)))
            )
        is_column = name is not None and not isinstance(name, Table)
        return lb.column(origin.frame, name, role).name if is_column else name

    return {one_of("role", role, ROLES): spelt(role, name) for role, name in given.items()}


def opening_columns(origin: Origin, given: dict[str, Any]) -> Columns:
    """The columns given, and the likeliest for each role that is not."""
    # Clusters and strata may be the group as well, so choosing them changes no guess.
    chosen = {role: x for role, x in given.items() if role not in ("cluster", "strata")}
    guesses, sizes = origin.guesses, (given.get("weights"), given.get("counts"))
    if guesses.shape == "table" and "answer" not in given and sizes == (None, None):
        columns = Columns(Table.ACROSS, chosen.get("group", next(iter(guesses.groups), None)))
        return replace(columns, answer=Table.DOWN) if _is_sideways(origin, columns) else columns
    likely = {
        "answer": [guesses.answer],
        "group": [guesses.group],
        "weights": [name for name in guesses.weights if _averages_one(origin.frame[name])],
        "counts": guesses.counts if guesses.shape == "tallies" else (),
    }
    for role, names in likely.items():
        chosen.setdefault(role, next((x for x in names if x not in chosen.values()), None))
    return Columns(**given | chosen)


def _is_sideways(origin: Origin, columns: Columns) -> bool:
    try:
        return is_sideways(count_table(columns.data(origin)[0]))
    except DataError:
        return False


def _averages_one(values: pd.Series) -> bool:
    """A column called "weight" may be in kilograms, so only the usual kind is taken unasked."""
    try:
        return bool(0.5 <= np.nanmean(as_amounts(values, "weights")) <= 2)
    except DataError:
        return False
