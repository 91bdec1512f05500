"""The skew view: the means cross while the answers and the win probability stand still."""

import numpy as np

from ordviz.core.effects.skew import INCOME_SKEWNESS, implied_skewness, mean_lift
from ordviz.drawing.chart import Axis, Box, Chart, Panel, number_axis, side_title_offset
from ordviz.drawing.group_rows import GUTTER, beside, curves_width, row_height
from ordviz.drawing.marks import Bar, Dots, Handle, Line, Text
from ordviz.drawing.spacing import spread_out
from ordviz.drawing.text import number, percent, shorten, text_width
from ordviz.models.scenario import Scenario
from ordviz.views.checks import Pair
from ordviz.views.controls import Control
from ordviz.views.scenario import parts
from ordviz.views.scenario.bars import bars_beside
from ordviz.views.scenario.meters import WINS_HEIGHT, win_meters
from ordviz.views.scenario.skewed import means_sentence, skewed_panel
from ordviz.views.scenario.what_if import WhatIf
from ordviz.views.view import NoOptions
from ordviz.views.wording import brief, skew_number

_GAUGE_END = 3 * INCOME_SKEWNESS


class Skew(WhatIf[NoOptions]):
    """One slider stretches the hidden scale. The means cross at the marked reversal point, while
    the answers, the order of the medians and the win probability stand still.
    """

    name, title = "skew", "Skew the scale"
    shared = (*WhatIf.shared, "skew_limit")
    editable = ("skew", "skew_limit")

    def draw(self, width: int) -> Chart:
        scenario, pair, window = self.value, self.pair, self.window
        reversal = scenario.reversal_skew(*pair)
        chance = percent(scenario.win_probability(*pair))
        first, second = map(brief, pair)
        headline = f"However you skew the scale, {first} beats {second} {chance} of the time."
        detail = means_sentence(scenario, pair, window, reversal)
        chart = Chart(width, headline, detail, self.hues)
        count = len(scenario.groups)
        box = Box(GUTTER, chart.top + 24, curves_width(chart), count * min(row_height(count), 96))
        skewed_panel(chart, box, scenario, window)
        bars_beside(chart, box, box.top - 14, scenario, "The answers", self.observed)
        box = Box(48, chart.height + 46, box.right - 48, 164)
        _race(chart, box, scenario, pair, self.skew_limit, reversal)
        box = beside(chart, box._replace(top=box.top - 18), WINS_HEIGHT)
        win_meters(chart, box, scenario, pair)
        _yardstick(chart, box._replace(top=box.bottom + 30, height=66), scenario, pair)
        return chart

    def offer(self) -> list[Control]:
        return [
            parts.skew_slider(self.value.skew, self.with_skew, self.skew_limit),
            *parts.group_pickers(self),
            *(parts.pair_controls(self, fold="") if len(self.shown) > 2 else []),
        ]


def _race(
    chart: Chart, box: Box, scenario: Scenario, pair: Pair, limit: float, reversal: float | None
) -> None:
    """Each mean is read back on the unskewed scale, where the medians do not move at all."""
    link, location, scale, *_ = scenario.latent
    rows, skew = [scenario.position(group) for group in pair], scenario.skew
    location, scale = location[rows], scale[rows]
    skews = np.append(np.linspace(-limit, limit, 41), [reversal or 0, skew])
    means = location[:, None] + mean_lift(link, scale[:, None], skews)
    medians = location + scale * link.quantile(np.array(0.5))
    # The axis is that of normal curves, so a mean that runs off to infinity leaves it alone.
    centres, sds = link.mean_sd(location, scale)
    low, high = (centres - limit * sds**2 / 2).min(), (centres + limit * sds**2 / 2).max()
    pad = 0.14 * (high - low)
    y = number_axis(float(low - pad), float(high + pad), most=5)
    left = max(box.left, side_title_offset(y) - 8)
    box = box._replace(left=left, width=box.right - left)
    panel = chart.panel(
        box, number_axis(-limit, limit, "skew (the dashed lines are the medians)", most=5), y
    )
    chart.title("Where each mean falls on the unskewed scale", 10, box.top - 32, box.right - 10)
    _mark_reversal(panel, reversal, float(means[0, -2]))
    panel.add(Line(skew, [y.start + 20 / panel.y_scale, y.end], "ink", 1.3))
    colors = [chart.hues[row] for row in rows]
    for color, median, line in zip(colors, medians.tolist(), means, strict=True):
        panel.add(
            Line(
                [-limit, limit], median, color, 1.2, dashed=True, tip=f"median {number(median, 4)}"
            ),
            Line(skews[:-2], line[:-2], color, 2.5),
        )
    ends = np.clip(means[:, -3], y.start, y.end) * panel.y_scale + 11
    places = spread_out(ends.tolist(), [16, 16], y.start * panel.y_scale, y.end * panel.y_scale)
    for group, color, place in zip(pair, colors, places, strict=True):
        name = shorten(group, 120, 13, True)
        panel.add(Text(limit, place / panel.y_scale, name, color, 13, "right", True, halo=True))
    panel.add(
        *(
            Dots(skew, float(m), c, 5.5, "diamond")
            for m, c in zip(means[:, -1], colors, strict=True)
        ),
        Handle("skew", skew, y.end, reach=(y.start, y.end)),
    )


def _mark_reversal(panel: Panel, reversal: float | None, height: float) -> None:
    limit, floor = panel.x.end, panel.y.start
    if reversal is None or abs(reversal) > limit:
        far = "never" if reversal is None else f"only at {skew_number(reversal)}"
        panel.add(Text(limit, floor, f"the means cross {far}", "muted", 13, "right", dy=-10))
        return
    label = f"reversal at {skew_number(reversal)}"
    at = panel.inside(reversal, text_width(label, 13, True) + 10)
    panel.add(
        Bar(reversal, np.copysign(limit, reversal), floor, panel.y.end, "wash", scaffold=True),
        Line(reversal, [floor + 20 / panel.y_scale, height], "muted", 1, scaffold=True),
        Dots(reversal, height, "ink", 8, hollow=True, tip=f"The means tie at {reversal:.5g}"),
        Text(at, floor, label, size=13, bold=True, dy=-10, halo=True),
    )


def _yardstick(chart: Chart, box: Box, scenario: Scenario, pair: Pair) -> None:
    link, _, scale, *_ = scenario.latent
    rows = [scenario.position(group) for group in pair]
    values = implied_skewness(link, scale[rows], scenario.skew).tolist()
    axis = number_axis(-_GAUGE_END, _GAUGE_END)
    panel = chart.panel(box._replace(left=box.left + 8, width=box.width - 16), axis, Axis(3, 0))
    chart.title("Skewness that this implies", box.left, box.top - 14, box.width)
    panel.add(
        Bar(-INCOME_SKEWNESS, INCOME_SKEWNESS, 0, 3, "wash", scaffold=True),
        Line(INCOME_SKEWNESS, [0, 0.9], "muted", 1.3, scaffold=True),
        Text(INCOME_SKEWNESS, 0.45, "US incomes", "muted", 13, "left", dx=4),
    )
    for line, (group, row, value) in enumerate(zip(pair, rows, values, strict=True)):
        color, at = chart.hues[row], min(max(value, axis.start), axis.end)
        # The label takes the side of 0 that the bar leaves empty.
        side = 1 if value < 0 else -1
        figure = number(value, 1 if abs(value) < 100 else 0)
        room = box.width / 2 - 16 - text_width(f" {figure}", 13, True)
        label = f"{shorten(group, room, 13, True)} {figure}"
        panel.add(
            Line([0, at], 1.4 + line, color, 3),
            Dots(at, 1.4 + line, color, tip=f"{group}: skewness {number(value, 3)}"),
            Text(0, 1.4 + line, label, color, 13, "left" if side > 0 else "right", True, 8 * side),
        )
