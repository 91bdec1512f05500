"""The report's sentences, tables and pictures, put into its template."""

from collections.abc import Hashable, Sequence
from typing import Any

from markupsafe import Markup

from ordviz.data.labels import headcount
from ordviz.drawing import svg
from ordviz.drawing.text import number
from ordviz.drawing.theme import THEMES
from ordviz.errors import DataError
from ordviz.models.comparison.model import Comparison
from ordviz.pages.html import render
from ordviz.pages.report.caveats import caveats
from ordviz.pages.report.findings import Findings
from ordviz.pages.report.tables import tables
from ordviz.views.scene import Scene


def report_page(
    comparison: Comparison,
    *,
    pair: Sequence[Hashable] | None = None,
    reference: Hashable = None,
    title: str | None = None,
    subtitle: str = "",
) -> str:
    """The whole report, as `report` writes it."""
    if not isinstance(comparison, Comparison):
        raise DataError(
            f"A report is made from what ov.compare returns, not a {type(comparison).__name__}. "
            "From a guide, pass its .value once it shows a result."
        )
    findings = Findings(comparison, pair, reference)
    if title is None:
        title = f"{comparison.answer_name or 'Answers'}, by {comparison.group_name or 'group'}"
    page = render(
        "report.html",
        title=title,
        subtitle=subtitle,
        colors=THEMES["light"],
        font=Markup(svg.FONT),
        comparison=comparison,
        findings=findings,
        about=_about(findings),
        tally=_tally(findings),
        pictures=_pictures(findings),
        tables=tables(findings),
        caveats=caveats(comparison),
        loglik=number(comparison.loglik),
    )
    return str(page)


def _about(findings: Findings) -> str:
    sizes = findings.comparison.groups["n"]
    about = f"{headcount(sizes.sum())} in {len(sizes):,} groups."
    if lost := sum(findings.comparison.left_out.values()):
        about += f" Another {lost:,} {'was' if lost == 1 else 'were'} left out."
    if len(sizes) > 2:
        about += f" {findings.a} and {findings.b} are set out in full, and the rest are listed."
    return about


def _tally(findings: Findings) -> str:
    verdicts = findings.comparison.versus(findings.reference)["verdict"]
    if len(verdicts) < 2:
        return ""
    each = (f"{(verdicts == side).sum():,} {side}" for side in ("higher", "lower", "undecided"))
    return (
        f"The verdicts on the {len(verdicts):,} other groups against "
        f"{findings.name(findings.reference)}: {', '.join(each)}."
    )


def _pictures(findings: Findings) -> dict[str, Markup]:
    comparison, pair = findings.comparison, findings.pair
    pictures = {"answers": _picture(comparison, "answers", show="bars")}
    if not findings.unplaced:
        shown = {"groups": list(pair), "pair": pair, "scenario": findings.telling_scenario()}
        pictures["skew"] = _picture(comparison, "skew", **shown)
    if len(comparison.groups) > 2:
        pictures["versus"] = _picture(comparison, "versus", reference=findings.reference)
    return pictures


def _picture(comparison: Comparison, view: str, **options: Any) -> Markup:
    return Markup(svg.document(Scene.open(comparison, view, **options).chart()))
