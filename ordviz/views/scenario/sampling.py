"""The sampling view: survey the scenario again and again, and see how the fits scatter."""

from dataclasses import dataclass

import numpy as np

from ordviz.checks import checked_seed, one_of, whole_number
from ordviz.core.arrays import Floats
from ordviz.drawing.annotations import symbol_key
from ordviz.drawing.chart import MARGIN, QUARTER_TICKS, Axis, Box, Chart, Room, number_axis
from ordviz.drawing.group_rows import GUTTER, rows_panel
from ordviz.drawing.marks import Bar, Dots, Line, Symbol, Text
from ordviz.drawing.text import percent, text_width
from ordviz.models.scenario import Scenario
from ordviz.models.simulation import Surveys
from ordviz.views.checks import Pair, Window
from ordviz.views.controls import Choice, Control, button, by_label, counter
from ordviz.views.memory import remembered
from ordviz.views.scenario import controls
from ordviz.views.scenario.what_if import WhatIf
from ordviz.views.wording import brief, latent_number, latent_tip_number

MOST_SAMPLES, MOST_PEOPLE = 100, 1_000_000
WIN_SCALES = "latent", "observed"
_CHANCE_AXIS = Axis(0, 1, QUARTER_TICKS, grid=True, line=False)
_SIZE_STOPS = [5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 2000, 5000]


@dataclass(frozen=True)
class SamplingOptions:
    n: int = 50
    samples: int = 30
    scale: str = "latent"
    seed: int = 0

    def __post_init__(self) -> None:
        whole_number("n", self.n, 1, MOST_PEOPLE)
        whole_number("samples", self.samples, 1, MOST_SAMPLES)
        one_of("scale", self.scale, WIN_SCALES)
        checked_seed(self.seed)


class Sampling(WhatIf[SamplingOptions]):
    """Survey ``n`` people from each group, refit, and set the estimates against the truth. Pile
    up the win probability's intervals to see how many of them catch it.
    """

    name, title, own = "sampling", "Sampling error", SamplingOptions

    def draw(self, room: Room) -> Chart:
        width = room.width
        scenario, pair, window = self.value, self.pair, self.window
        n, samples, scale = self.options.n, self.options.samples, self.options.scale
        surveys, truth = (
            _surveys(scenario, n, self.options.seed),
            scenario.win_probability(*pair, scale),
        )
        intervals = surveys.win_intervals(pair, scale, samples)
        detail = _latest(intervals, truth, pair, n, scale)
        if scale == "latent" and np.count_nonzero(scenario.latent.probabilities.any(axis=0)) == 2:
            detail += (
                " Two answers cannot show a spread, so each fit takes the spreads to be equal."
            )
        chart = Chart(room, _coverage(intervals, truth, scale), detail, self.hues)
        count = len(scenario.groups)
        box = Box(GUTTER, chart.top + 26, curves_width(chart), count * min(row_height(count), 90))
        shares, estimates = surveys.figures(samples - 1)
        _estimates(chart, box, scenario, window, estimates, samples)
        bars_beside(chart, box, box.top - 14, scenario, "True answers", shares)
        box = Box(48, chart.height + 30, width - 48 - MARGIN - 8, 190)
        _pile(chart, box, intervals, truth, scale)
        return chart

    def offer(self) -> list[Control]:
        one, many = (
            controls.more_draws(self, "samples", n, MOST_SAMPLES) for n in (1, MOST_SAMPLES)
        )
        return [
            *controls.group_pickers(self),
            counter("n", "People in each group", *self.option("n"), _SIZE_STOPS, (1, MOST_PEOPLE)),
            counter(
                "samples", "Samples drawn", *self.option("samples"), range(1, MOST_SAMPLES + 1)
            ),
            button("draw-one", "Draw a sample", one),
            button("draw-many", "Draw 100", many),
            Choice("scale", "Win probability", *self.option("scale"), by_label(WIN_SCALES)),
            *controls.group_sliders(self, folded=True),
            *controls.scale_controls(self),
            *controls.pair_controls(self),
        ]


_surveys = remembered(lambda scenario, n, seed: Surveys(scenario.replace(), n, seed))


def _misses(intervals: Floats, truth: float) -> np.ndarray:
    return (intervals[:, 1] > truth) | (intervals[:, 2] < truth)


def _coverage(intervals: Floats, truth: float, scale: str) -> str:
    made = int(np.isfinite(intervals).all(axis=1).sum())
    caught = made - int(_misses(intervals, truth).sum())
    if not made:
        return f"These samples are too sparse to give the {scale} win probability an interval."
    if made == 1:
        return f"This 95% interval {'catches' if caught else 'misses'} the true win probability."
    return f"{caught} of these {made} intervals catch the truth. The aim is 95%."


def _latest(intervals: Floats, truth: float, pair: Pair, n: int, scale: str) -> str:
    estimate, lower, upper = intervals[-1].tolist()
    told = f"{brief(pair[0])}'s {scale} win probability over {brief(pair[1])} is {percent(truth)}."
    found = f"finds {percent(estimate)} ({percent(lower)} to {percent(upper)})."
    found = "has no fit." if np.isnan(estimate) else found
    latest = f"Sample {len(intervals)}, of {n:,} a group, {found}"
    failed = int(np.isnan(intervals[:, 0]).sum())
    return f"{told} {latest}" + (f" In all, {failed} had no fit." if failed else "")


def _estimates(
    chart: Chart, box: Box, scenario: Scenario, window: Window, estimates: Floats, sample: int
) -> None:
    """Each estimate as its distance from the truth, so the axes stay close up and hold still."""
    chart.title(f"How far off is sample {sample}?", MARGIN, box.top - 14, box.right - MARGIN)
    reach, part = (window[1] - window[0]) / 8, (box.width - 26) / 2
    details: list[list[str]] = [[] for _ in scenario.groups]
    for i, (name, truths) in enumerate((("mean", scenario.means), ("SD", scenario.sds))):
        axis = number_axis(-reach, reach, f"error in the {name}", most=4)
        place = box._replace(left=box.left + i * (part + 26), width=part)
        panel = rows_panel(chart, place, axis, scenario.groups)
        panel.add(Line(0, [-0.5, len(details) - 0.5], "ink", 1.3, scaffold=True))
        for row, color in enumerate(chart.hues):
            group, (estimate, lower, upper) = (
                scenario.groups[row],
                estimates[row, 3 * i : 3 * i + 3].tolist(),
            )
            truth = truths[group]
            exact = [latent_tip_number(x, window) for x in (estimate, lower, upper, truth)]
            tip = f"{group}: {name} {exact[0]} ({exact[1]} to {exact[2]}), truly {exact[3]}"
            panel.add(
                Line([lower - truth, upper - truth], row, color, 4, tip=tip),
                Dots(estimate - truth, row, color, 5.5, tip=tip),
            )
            found = latent_number(estimate, window) if estimate == estimate else "no estimate"
            at = panel.inside(np.nan_to_num(estimate - truth), text_width(found, 13, True))
            panel.add(Text(at, row, found, color, 13, bold=True, dy=-15, halo=True))
            details[row].append(f"true {name} {latent_number(truth, window)}")
    label_rows(chart, box, scenario.groups, details)


def _pile(chart: Chart, box: Box, intervals: Floats, truth: float, scale: str) -> None:
    panel = chart.panel(box, number_axis(0, MOST_SAMPLES + 1, "sample"), _CHANCE_AXIS)
    what = f"{scale.capitalize()} win probability" + (
        "" if chart.narrow else ", with 95% intervals"
    )
    chart.title(what, MARGIN, box.top - 14, box.width)
    symbol_key(chart, box.right, box.top - 14, [("misses", Dots(0, 0, "red", shape="diamond"))])
    missed, at = _misses(intervals, truth), np.arange(1.0, len(intervals) + 1)
    thickness = 1.5 if chart.narrow else 2.5
    for some, color, radius in ((~missed, "muted", thickness), (missed, "red", 4)):
        ends = np.column_stack([intervals[some, 1:], np.full(some.sum(), np.nan)])
        shape: Symbol = "diamond" if color == "red" else "circle"
        panel.add(
            Line(at[some].repeat(3), ends.ravel(), color, thickness),
            Dots(at[some], intervals[some, 0], "red" if color == "red" else "ink", radius, shape),
        )
    label_side = 10 if truth > 0.85 else -10
    panel.add(
        Line([0, MOST_SAMPLES + 1], truth, "ink", 1.3),
        Text(
            MOST_SAMPLES + 1,
            truth,
            f"truth {percent(truth, 1)}",
            size=13,
            align="right",
            bold=True,
            dy=label_side,
            halo=True,
        ),
    )
    for index, (estimate, lower, upper) in enumerate(intervals.tolist(), 1):
        found = f"{percent(estimate, 2)} ({percent(lower, 2)} to {percent(upper, 2)})"
        tip = f"Sample {index}: {found if estimate == estimate else 'no fit'}"
        panel.add(Bar(index - 0.5, index + 0.5, 0, 1, "none", tip=tip))
