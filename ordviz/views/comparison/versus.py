"""Every group's win probability over one of them, with the verdict and each check behind it."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ordviz.checks import one_of
from ordviz.drawing.annotations import footnote
from ordviz.drawing.chart import Axis, Chart, Room, number_axis
from ordviz.drawing.marks import Dots, Line
from ordviz.drawing.text import number, percent
from ordviz.drawing.theme import VERDICT_COLORS
from ordviz.models import estimates
from ordviz.models.comparison.examples import middling_group
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.comparison.model import Comparison
from ordviz.views.comparison.figures import figures_of
from ordviz.views.comparison.listing import Listing
from ordviz.views.comparison.roster import Row, RowList, columns_for, roster, whole_width
from ordviz.views.comparison.stacks import NO_FIGURES, assumed_spread
from ordviz.views.controls import Choice, Control, by_label
from ordviz.views.memory import remembered
from ordviz.views.state import State
from ordviz.views.wording import brief, percent_tick

SCALES = {
    "latent": ("estimate", "lower", "upper"),
    "observed": ("observed", "observed_lower", "observed_upper"),
}
_CHECKS = {
    "win_check": "interval",
    "low_end_check": "low end",
    "high_end_check": "high end",
    "dominance": "answers",
}
_SIGNS = {"higher": "▲", "lower": "▼", "undecided": "–", "crossing": "×", "equal": "="}
_KEY = (
    "▲ higher, ▼ lower. A dot is solid when three checks agree on a verdict: the latent interval "
    "against 50%, and both ends of the middle 95%. “Answers” is dominance, or × if they cross."
)

Table = dict[str, np.ndarray]


_middling_group = remembered(middling_group)


@remembered
def _table(comparison: Comparison, reference: Hashable, groups: tuple[Hashable, ...]) -> Table:
    """`Comparison.versus` for these groups, with a row at 0.5 for the reference itself."""
    position = figures_of(comparison).position
    rows, found = [position(group) for group in groups], {}
    for name, column in comparison.versus(reference).items():
        itself: Any = 0.5 if column.dtype == float else ""
        found[str(name)] = np.insert(column.to_numpy(), position(reference), itself)[rows]
    return found


@dataclass(frozen=True)
class VersusOptions:
    scale: str = "latent"

    def __post_init__(self) -> None:
        one_of("scale", self.scale, SCALES)


class Versus(Listing[VersusOptions]):
    """The chance that a random member of each group is above one of a reference group, with its
    interval, the verdict, and each check behind the verdict.
    """

    name, title, own = "versus", "All against one", VersusOptions
    shared = (*Listing.shared, "reference")

    def wanted_on_list(self) -> tuple[Hashable, ...] | None:
        listed, chosen = self.state.listed, self._chosen
        return listed and tuple(dict.fromkeys([*listed, *[chosen] * (chosen is not None)]))

    @property
    def _chosen(self) -> Hashable:
        """As chosen here, or else the second of the pair that was chosen elsewhere."""
        state = self.state
        return state.pair[1] if state.reference is None and state.pair else state.reference

    @cached_property
    def reference(self) -> Hashable:
        return self.present((self._chosen,), (_middling_group(self.figures),))[0]

    def draw(self, room: Room) -> Chart:
        comparison, figures, search = self.comparison, self.figures, self.search
        reference, scale = self.reference, self.options.scale
        base = figures.position(reference)
        table = _table(comparison, figures.groups[base], figures.groups)
        has_latent = figures.placed[base] and figures.placed.sum() > 1
        scale = scale if has_latent else "observed"
        estimate, lower, upper = (table[column] for column in SCALES[scale])
        chart = Chart(room, *_sentences(figures, table, base, scale, comparison.level))
        listed = roster(figures, estimate, search)
        roomy = not chart.narrow and columns_for(chart, listed) == 1
        step, first = (58, 82) if roomy else (14, 48)
        after = first + 3.5 * step + (82 if roomy else 0)
        ends = [0.45, 0.55, *lower[listed.rows], *upper[listed.rows]]
        low, high = max(np.nanmin(ends) - 0.03, 0), min(np.nanmax(ends) + 0.03, 1)

        def axis(width: float) -> Axis:
            most = int(np.clip(width / 42, 4, 9))
            return number_axis(
                low, high, f"{scale.capitalize()} win probability", most=most, label=percent_tick
            )

        area = whole_width(chart, chart.top + (22 if roomy else 47), 400)
        rows = RowList(chart, figures, listed, area, axis, after=after, marked={base: "ink"})
        rows.rule()
        for panel in rows.panels:
            panel.add(Line(0.5, [panel.y.start, panel.y.end], "muted", 1, scaffold=True))
        for place, heading in enumerate(_CHECKS.values()):
            rows.heading(heading, first + place * step, "center" if roomy else "left", not roomy)
        if roomy:
            rows.heading("verdict", after - 74, "left")
        for row in rows:
            at, name = row.group, figures.names[row.group]
            if at == base:
                rows.write_after(row, "reference", first - 8, "muted", "left")
                rows.cover(row, f"{name} is the reference.")
                continue
            verdict = table["verdict"][at]
            if np.isnan(estimate[at]):
                rows.write_within(row, f"{NO_FIGURES}; observed {percent(table['observed'][at])}")
            else:
                _interval(row, estimate[at], lower[at], upper[at], verdict, rows.pitch)
                rows.write_after(
                    row, percent(estimate[at]), 46 if roomy else 38, VERDICT_COLORS[verdict]
                )
            for place, check in enumerate(_CHECKS):
                result = table[check][at]
                color = VERDICT_COLORS.get(result, "muted")
                rows.write_after(row, _SIGNS[result], first + place * step, color, "center")
            if roomy:
                rows.write_after(row, verdict, after - 74, VERDICT_COLORS[verdict], "left")
            rows.cover(
                row, _tip(table, at, f"{name} over {figures.names[base]}"), ("reference", name)
            )
        footnote(chart, listed.note, _KEY, assumed_spread(comparison) if has_latent else "")
        return chart

    def offer(self) -> list[Control]:
        def choose(group: Hashable) -> State:
            # A reference from outside `groups=` stays on the list when another takes its place.
            listed = self.state.listed and self.wanted_on_list()
            return self.state.but(reference=group, listed=listed)

        groups = by_label(self.figures.groups)
        return [
            Choice("reference", "Reference (or click a group)", self.reference, choose, groups),
            Choice("scale", "Win probability", *self.option("scale"), by_label(SCALES)),
            *self.search_box(),
            *self.spreads_choice(),
        ]


def _interval(
    row: Row, estimate: float, lower: float, upper: float, verdict: str, pitch: float
) -> None:
    color, radius = VERDICT_COLORS[verdict], min(pitch / 5, 6)
    row.panel.add(
        Line([lower, upper], row.y, color, 2 if pitch < 30 else 3),
        Dots(float(estimate), row.y, color, radius, hollow=verdict == "undecided"),
    )


def _tip(table: Table, at: int, who: str) -> str:
    lines = [f"{who}: {table['verdict'][at]}"]
    for scale, columns in SCALES.items():
        estimate, lower, upper = (number(table[column][at], 4) for column in columns)
        known = not np.isnan(table[columns[0]][at])
        lines.append(f"{scale.capitalize()} {f'{estimate} ({lower} to {upper})' if known else '–'}")
    checks = ", ".join(f"{name} {table[check][at]}" for check, name in _CHECKS.items())
    return "\n".join([*lines, f"Checks: {checks}"])


def _sentences(
    figures: GroupFigures, table: Table, base: int, scale: str, level: float
) -> tuple[str, str]:
    reference, chances = brief(figures.called(base)), table[SCALES[scale][0]].copy()
    chances[base] = np.nan
    best = int(np.nanargmax(chances))
    ties = ", with ties as half" if scale == "observed" else ""
    example = (
        f"A random person from {brief(figures.called(best))} is above one from {reference} "
        f"{percent(chances[best])} of the time{ties}."
    )
    intervals = f"Lines are {estimates.percent(level)} intervals."
    if not figures.placed[base] or figures.placed.sum() < 2:
        who = "No other group has" if figures.placed[base] else f"{reference} has no"
        return example, (
            f"{who} latent figures, so this compares the answers themselves, and no verdict can "
            f"be given. {intervals}"
        )
    if len(figures) == 2:
        verdict = f"The verdict is “{table['verdict'][best]}”."
        return example, f"That is the {scale} win probability. {verdict} {intervals}"
    higher, *others = (
        int((table["verdict"] == verdict).sum()) for verdict in ("higher", "lower", "undecided")
    )
    subject = {0: "no group is", 1: "1 group is"}.get(higher, f"{higher:,} groups are")
    lower, undecided = (f"{count:,}" if count else "none" for count in others)
    tally = f"{subject} higher, {lower} lower"
    return f"Against {reference}, {tally} and {undecided} undecided.", f"{example} {intervals}"
