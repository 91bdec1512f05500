"""The report's sections, tables and pictures."""

from collections.abc import Hashable, Sequence
from importlib.resources import files
from typing import Any

import pandas as pd

from ordviz.data.labels import headcount
from ordviz.drawing import svg
from ordviz.drawing.text import number, percent
from ordviz.drawing.theme import THEMES
from ordviz.errors import DataError
from ordviz.models.comparison.model import Comparison
from ordviz.pages.report.caveats import caveats
from ordviz.pages.report.findings import Findings, interval
from ordviz.pages.report.markup import Markup, paragraphs, table, tag
from ordviz.views.scene import Scene

MOST_ROWS = 2_000
_MOST_UNFOLDED = 60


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
    colors = "".join(f"--{name}:{color};" for name, color in THEMES["light"].items())
    rules = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    head = tag(
        "head",
        Markup('<meta charset="utf-8">'),
        Markup('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", title),
        tag("style", Markup(f":root{{{colors}--font:{svg.FONT}}}{rules}")),
    )
    sections = (_summary, _answers, _wins, _verdict, _skew, _others, _caveats)
    parts = (part for section in sections for part in section(findings))
    main = tag("main", tag("h1", title), *paragraphs(subtitle), *parts)
    page = "<!doctype html>" + tag("html", head, tag("body", main), lang="en")
    # A label cut in the middle of an emoji cannot be written as UTF-8.
    return page.encode(errors="replace").decode()


def _summary(findings: Findings) -> list[Markup]:
    sizes = findings.comparison.groups["n"]
    about = f"{headcount(sizes.sum())} in {len(sizes):,} groups."
    if lost := sum(findings.comparison.left_out.values()):
        about += f" Another {lost:,} {'was' if lost == 1 else 'were'} left out."
    if len(sizes) > 2:
        about += f" {findings.a} and {findings.b} are set out in full, and the rest are listed."
    return [
        tag("p", about, class_="quiet"),
        tag(
            "div",
            tag("p", findings.verdict(), class_="verdict"),
            *paragraphs(f"{findings.verdict_reason()} {_direction(findings.comparison)}"),
            *paragraphs(findings.observed_sentence()),
            *paragraphs("" if findings.unplaced else findings.skew_sentence(), _tally(findings)),
            class_="summary",
        ),
    ]


def _tally(findings: Findings) -> str:
    verdicts = findings.comparison.versus(findings.reference)["verdict"]
    if len(verdicts) < 2:
        return ""
    each = (f"{(verdicts == side).sum():,} {side}" for side in ("higher", "lower", "undecided"))
    return (
        f"The verdicts on the {len(verdicts):,} other groups against "
        f"{findings.name(findings.reference)}: {', '.join(each)}."
    )


def _direction(comparison: Comparison) -> str:
    lowest, highest = comparison.categories[0], comparison.categories[-1]
    return f"“Higher” means nearer to “{highest}” than to “{lowest}”."


def _answers(findings: Findings) -> list[Markup]:
    comparison = findings.comparison
    counts = _largest(comparison.counts, comparison)
    sizes = _largest(comparison.groups, comparison)["n"].tolist()
    rows = (
        [group, *(f"{count:,.0f}" for count in row), f"{size:,}"]
        for group, row, size in zip(counts.index, counts.to_numpy(), sizes, strict=True)
    )
    what = "Weighted counts (weights average 1)" if comparison.weighted else "People"
    caption = f"{what} by answer, lowest answer first{_cut(comparison)}"
    total = "People, unweighted" if comparison.weighted else "People in all"
    header = [comparison.group_name or "Group", *comparison.categories, total]
    return [
        tag("h2", "The answers"),
        _picture(comparison, "answers", show="bars"),
        _folded(len(counts), table(caption, header, rows)),
    ]


def _wins(findings: Findings) -> list[Markup]:
    kinds = {
        "Observed: from the counts alone": findings.observed,
        "Latent: from the model": findings.latent,
    }
    rows = [[kind, percent(x.estimate, 1), interval(x.lower, x.upper)] for kind, x in kinds.items()]
    caption = f"Win probability of {findings.a} over {findings.b}, where 50% is an even match"
    return [
        tag("h2", "How often one is above the other"),
        *paragraphs(findings.observed_sentence(), findings.latent_sentence()),
        table(caption, ["Kind", "Estimate", f"{findings.level} interval"], rows),
    ]


def _verdict(findings: Findings) -> list[Markup]:
    rule = (
        "One group is called higher than another only if it is clearly the likelier to be above, "
        "and is also above at both ends of the latent scale. This is a strict rule of thumb."
    )
    checks = [[name, figures, _side(side)] for name, figures, side in findings.checks()]
    caption = f"{findings.a} against {findings.b}"
    return [
        tag("h2", "The verdict"),
        tag("p", tag("strong", findings.verdict()), f" {findings.verdict_reason()}"),
        *paragraphs(rule),
        *([table(caption, ["Check", "Figures", "Points to"], checks)] if checks else []),
        *paragraphs(findings.dominance_sentence()),
    ]


def _skew(findings: Findings) -> list[Markup]:
    why = (
        "Answers give an order but no distances. Stretching one end of the scale behind them "
        "changes no answer and no win probability, yet it can change which mean is higher."
    )
    parts = [
        tag("h2", "How much skew would reverse the means"),
        *paragraphs(why, findings.skew_sentence()),
    ]
    if findings.unplaced:
        return parts
    shown = {"groups": list(findings.pair), "scenario": findings.telling_scenario()}
    caption = "This picture shows the model’s shares, which can differ from the counted ones."
    picture = _picture(findings.comparison, "skew", caption, pair=findings.pair, **shown)
    return [*parts, picture, *paragraphs(findings.skew_detail())]


def _others(findings: Findings) -> list[Markup]:
    comparison, versus = findings.comparison, findings.comparison.versus(findings.reference)
    if len(versus) < 2:
        return []
    reference = findings.name(findings.reference)
    listed = _largest(versus, comparison).sort_values(["estimate", "observed"], ascending=False)
    rows = (
        [
            *(x.Index, percent(x.observed, 1), interval(x.observed_lower, x.observed_upper)),
            *(percent(x.estimate, 1), interval(x.lower, x.upper), _side(x.verdict)),
        ]
        for x in listed.itertuples()
    )
    span = f"{findings.level} interval"
    header = [comparison.group_name or "Group", "Observed", span, "Latent", span, "Verdict"]
    caption = f"Win probabilities over {reference}{_cut(comparison)}"
    return [
        tag("h2", f"Every group against {reference}"),
        _picture(comparison, "versus", reference=findings.reference),
        _folded(len(listed), table(caption, header, rows)),
    ]


def _caveats(findings: Findings) -> list[Markup]:
    comparison = findings.comparison
    items = (tag("li", tag("strong", f"{name}."), f" {text}") for name, text in caveats(comparison))
    method = (
        f"Made with ordviz from counts alone: an ordered {comparison.link} model with thresholds "
        f"that all groups share. Log-likelihood {number(comparison.loglik)}."
    )
    return [
        tag("h2", "Caveats"),
        tag("ul", *items),
        tag("h2", "Notes"),
        tag("ul", *(tag("li", note) for note in (*comparison.notes, method)), class_="quiet"),
    ]


def _picture(comparison: Comparison, view: str, caption: str = "", **options: Any) -> Markup:
    chart = Scene.open(comparison, view, **options).chart()
    return tag("figure", Markup(svg.document(chart)), *[tag("figcaption", caption)] * bool(caption))


def _side(side: str) -> Markup:
    return tag("span", side, class_=side)


def _largest(rows: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    return rows[rows.index.isin(comparison.groups["n"].nlargest(MOST_ROWS).index)]


def _cut(comparison: Comparison) -> str:
    return f", for the {MOST_ROWS:,} largest groups" if len(comparison.groups) > MOST_ROWS else ""


def _folded(rows: int, content: Markup) -> Markup:
    if rows <= _MOST_UNFOLDED:
        return content
    return tag("details", tag("summary", f"Show the table of {rows:,} groups"), content)
