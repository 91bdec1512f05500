"""The report's sentences, tables and pictures, put into its template."""

from collections.abc import Hashable, Sequence
from typing import Any

from markupsafe import Markup

from ordviz.core.effects.skew import INCOME_SKEWNESS
from ordviz.drawing import svg
from ordviz.drawing.text import number
from ordviz.drawing.theme import THEMES
from ordviz.errors import DataError
from ordviz.models.battery.model import Battery
from ordviz.models.comparison.model import Comparison
from ordviz.pages.html import render
from ordviz.pages.report.battery import battery_page
from ordviz.pages.report.caveats import caveats, other_notes
from ordviz.pages.report.findings import Findings
from ordviz.pages.report.people import about, pair_sizes, source
from ordviz.pages.report.pictures import picture
from ordviz.pages.report.skew import SkewFindings
from ordviz.pages.report.tables import tables


def report_page(
    comparison: Comparison | Battery,
    *,
    pair: Sequence[Hashable] | None = None,
    reference: Hashable = None,
    title: str | None = None,
    subtitle: str = "",
) -> str:
    """The whole report, as `report` writes it."""
    if isinstance(comparison, Battery):
        return battery_page(comparison, pair, reference, title, subtitle)
    if not isinstance(comparison, Comparison):
        raise DataError(
            f"A report is made from what ov.compare returns, not a {type(comparison).__name__}. "
            "A battery will do too. From a guide, pass its .value once it shows a result."
        )
    findings = Findings(comparison, pair, reference)
    skew = None if findings.unplaced or findings.too_small else SkewFindings(findings)
    if title is None:
        title = f"{comparison.answer_name or 'Answers'}, by {comparison.group_name or 'group'}"
    page = render(
        "report.html",
        title=title,
        subtitle=subtitle or comparison.tally.provenance.question,
        colors=THEMES["light"],
        font=Markup(svg.FONT),
        comparison=comparison,
        findings=findings,
        skew=skew,
        income_skewness=number(INCOME_SKEWNESS, trim=True),
        source=source(comparison),
        about=about(findings),
        pair_sizes=pair_sizes(findings),
        pictures=_pictures(findings, skew),
        tables=tables(findings),
        caveats=caveats(comparison),
        notes=other_notes(comparison),
        loglik=number(comparison.loglik),
    )
    return str(page)


def _pictures(findings: Findings, skew: SkewFindings | None) -> dict[str, list[Markup]]:
    comparison, pair = findings.comparison, findings.pair
    views: dict[str, dict[str, Any]] = {"answers": {"show": "bars"}}
    if skew and (tied := skew.tied()):
        views["skew"] = {"groups": list(pair), "pair": pair, "scenario": tied}
    if len(findings.others) > 1:
        views["versus"] = {"reference": findings.reference, "scale": "observed"}
    return {view: picture(comparison, view, **options) for view, options in views.items()}
