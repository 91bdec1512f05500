"""Tables of finished text for a paper, in which users' labels stay text in every format."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup

from ordviz.data.design.wording import Design
from ordviz.models.display import without_math

NO_FIGURE = "–"
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$", "[": "{[}", "]": "{]}", "*": "{*}"}
)


class PaperTable(pd.DataFrame):
    """A DataFrame of text. Its writers keep a label from being run as a formula or as markup."""

    @property
    def _constructor(self) -> "type[PaperTable]":
        return PaperTable

    def _written(self, write: Callable[[str], str]) -> pd.DataFrame:
        def each(value: Any) -> Any:
            return write(value) if isinstance(value, str) else value

        plain = pd.DataFrame(self).map(each).rename(index=each, columns=each)
        return plain.rename_axis(index=each, columns=each)

    def to_csv(self, *arguments: Any, **options: Any) -> Any:
        """As in pandas, with an apostrophe before what a spreadsheet would take for a formula."""
        return self._written(_for_spreadsheet).to_csv(*arguments, **options)

    def to_excel(self, *arguments: Any, **options: Any) -> None:
        """As `to_csv`."""
        self._written(_for_spreadsheet).to_excel(*arguments, **options)

    def to_latex(self, *arguments: Any, **options: Any) -> Any:
        """As in pandas, with every label and figure escaped."""
        escaped = self._written(lambda text: text.translate(_LATEX))
        return escaped.to_latex(*arguments, **options | {"escape": False})

    def to_markdown(self, *arguments: Any, **options: Any) -> Any:
        """As in pandas, with every label escaped and no figure rewritten."""
        escaped = self._written(lambda text: re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", text))
        return escaped.to_markdown(*arguments, **{"disable_numparse": True} | options)

    def _repr_html_(self) -> str:
        table = Markup(self.to_html(border=0, max_rows=400, show_dimensions="truncate"))
        page = Markup('<div class="tex2jax_ignore mathjax_ignore">{}<p>{}</p></div>')
        return str(without_math(page.format(table, self.attrs.get("note", ""))))


def _for_spreadsheet(text: str) -> str:
    is_formula = re.match(r"\s*[-=+@]", text) and not re.fullmatch(r"[-+]?[\d.]+", text)
    return f"'{text}" if is_formula else text


def paper_table(
    rows: Iterable[Sequence[str]], index: pd.Index, columns: Sequence[str], notes: Iterable[str]
) -> PaperTable:
    """The `notes` are joined into ``attrs["note"]``."""
    table = PaperTable(list(rows), index, list(columns), dtype=object)
    table.attrs["note"] = " ".join(filter(None, notes))
    return table


def one_line(label: Hashable) -> str:
    return " ".join(str(label).split())


def figure(value: float, decimals: int = 2) -> str:
    """With a true minus sign."""
    return f"{value:z,.{decimals}f}".replace("-", "−") if math.isfinite(value) else NO_FIGURE


def span(lower: float, upper: float, decimals: int = 2) -> str:
    is_known = math.isfinite(lower) and math.isfinite(upper)
    return f"{figure(lower, decimals)} to {figure(upper, decimals)}" if is_known else NO_FIGURE


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else figure(p, 3)


def share(value: float) -> str:
    return f"{value:.1%}" if math.isfinite(value) else NO_FIGURE


def about_sampling(design: Design, weighted: bool) -> str:
    """What a footnote says of weights, clusters and strata."""
    parts = ["Estimates are weighted; numbers of " + design.units + " are not."] * weighted
    if design.cluster:
        parts.append(f"Errors are clustered by {' and '.join(map(str, design.cluster))}.")
    if design.strata is not None:
        parts.append(f"Errors allow for the strata in {design.strata}.")
    return " ".join([*parts, design.caveat]).strip()
