"""The report's tables, as finished text."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup

from ordviz.drawing.text import percent
from ordviz.models.comparison.model import Comparison
from ordviz.pages.report.findings import Findings, interval

MOST_ROWS = 2_000


@dataclass(frozen=True)
class Table:
    """Its first column names its rows."""

    caption: str
    header: Sequence[object]
    rows: Sequence[Sequence[object]]


def tables(findings: Findings) -> dict[str, Table]:
    """Each table, by the name that the template knows it by."""
    return {
        "answers": _answers(findings.comparison),
        "wins": _wins(findings),
        "checks": _checks(findings),
        "others": _others(findings),
    }


def _answers(comparison: Comparison) -> Table:
    counts = _largest(comparison.counts, comparison)
    sizes = _largest(comparison.groups, comparison)["n"].tolist()
    rows = [
        [group, *(f"{count:,.0f}" for count in row), f"{size:,}"]
        for group, row, size in zip(counts.index, counts.to_numpy(), sizes, strict=True)
    ]
    what = "Weighted counts (weights average 1)" if comparison.weighted else "People"
    total = "People, unweighted" if comparison.weighted else "People in all"
    header = [comparison.group_name or "Group", *comparison.categories, total]
    return Table(f"{what} by answer, lowest answer first{_cut(comparison)}", header, rows)


def _wins(findings: Findings) -> Table:
    kinds = {
        "Observed: from the counts alone": findings.observed,
        "Latent: from the model": findings.latent,
    }
    rows = [[kind, percent(x.estimate, 1), interval(x.lower, x.upper)] for kind, x in kinds.items()]
    caption = f"Win probability of {findings.a} over {findings.b}, where 50% is an even match"
    return Table(caption, ["Kind", "Estimate", f"{findings.level} interval"], rows)


def _checks(findings: Findings) -> Table:
    rows = [[name, figures, _side(side)] for name, figures, side in findings.checks()]
    return Table(f"{findings.a} against {findings.b}", ["Check", "Figures", "Points to"], rows)


def _others(findings: Findings) -> Table:
    comparison, versus = findings.comparison, findings.comparison.versus(findings.reference)
    listed = _largest(versus, comparison).sort_values(["estimate", "observed"], ascending=False)
    rows = [
        [
            *(x.Index, percent(x.observed, 1), interval(x.observed_lower, x.observed_upper)),
            *(percent(x.estimate, 1), interval(x.lower, x.upper), _side(x.verdict)),
        ]
        for x in listed.itertuples()
    ]
    span = f"{findings.level} interval"
    header = [comparison.group_name or "Group", "Observed", span, "Latent", span, "Verdict"]
    caption = f"Win probabilities over {findings.name(findings.reference)}{_cut(comparison)}"
    return Table(caption, header, rows)


def _side(side: str) -> Markup:
    return Markup('<span class="{0}">{0}</span>').format(side)


def _largest(rows: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    return rows[rows.index.isin(comparison.groups["n"].nlargest(MOST_ROWS).index)]


def _cut(comparison: Comparison) -> str:
    return f", for the {MOST_ROWS:,} largest groups" if len(comparison.groups) > MOST_ROWS else ""
