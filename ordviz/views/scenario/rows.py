"""A row for each group: its latent curve cut into answers, with the bars that result beside it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.core.effects.skew import skewed_density, transform
from ordviz.drawing.annotations import label_cuts
from ordviz.drawing.chart import MARGIN, Box, Chart, Panel, most_ticks, number_axis
from ordviz.drawing.group_rows import (
    GUTTER,
    curves_width,
    floor_of,
    label_rows,
    row_height,
    rows_panel,
)
from ordviz.drawing.marks import Area, Handle, Line
from ordviz.drawing.theme import category_colors
from ordviz.models.scenario import Scenario
from ordviz.views.checks import Window
from ordviz.views.scenario.bars import bars_beside
from ordviz.views.wording import latent_number, latent_tip_number, variance_number

GRIP_ROOM = 30  # pixels above the latent panel, for the thresholds' grips and values
# In SDs from the peak, and closest together where the curves bend most.
_STEPS = np.sinh(np.linspace(-1, 1, 61) * 2.2) * 1.5


class Curve(NamedTuple):
    """A density, and the places in ``x`` at which the thresholds cut it."""

    x: Floats
    density: Floats
    cuts: Sequence[int]


def curves(
    scenario: Scenario, window: Window, skew: float = 0.0, thresholds: Floats | None = None
) -> list[Curve]:
    """Each group's density within the window. ``thresholds`` may give each group its own.

    A skew stretches the scale about the window's centre. That is T(y) up to origin and unit, and
    it keeps the curves in view wherever 0 lies.
    """
    link, location, scale, shared, _ = scenario.latent
    centre, half = (window[0] + window[1]) / 2, (window[1] - window[0]) / 2
    low, high = -half, half
    if skew:
        low, high = (
            np.log1p(skew * end) / skew if skew * end > -1 else end * np.inf for end in (low, high)
        )
    found = []
    for g in range(len(location)):
        cuts = (shared if thresholds is None else thresholds[g]) - centre
        y = np.clip(location[g] - centre + scale[g] * link.sd * _STEPS, low, high)
        cuts = np.clip(cuts, y[0], y[-1])
        y = np.sort(np.concatenate([y, cuts]))
        density = skewed_density(link, y, location[g] - centre, scale[g], skew)
        found.append(Curve(centre + transform(y, skew), density, np.searchsorted(y, cuts).tolist()))
    return found


def draw_curves(
    panel: Panel, scenario: Scenario, found: Sequence[Curve], base: float, hues: Sequence[str]
) -> float:
    """Curves of equal area, filled by category. Returns the rise in y for each unit of density."""
    # The scale holds still until a curve would outgrow its row; then all shrink together.
    tallest = max(4 / (panel.x.end - panel.x.start), *(curve.density.max() for curve in found))
    rise = (base + 0.5 + 13 / panel.y_scale) / tallest
    fills = category_colors(len(scenario.categories))
    for row, (curve, color) in enumerate(zip(found, hues, strict=True)):
        floor = row + base
        x, y = curve.x.tolist(), (floor - rise * curve.density).tolist()
        panel.add(Line([panel.x.start, panel.x.end], floor, "grid", 1, scaffold=True))
        edges = [0, *curve.cuts, len(x) - 1]
        for k, fill in enumerate(fills):
            a, b = edges[k], edges[k + 1]
            outline = [x[a], *x[a : b + 1], x[b]], [floor, *y[a : b + 1], floor]
            tip = f"{scenario.groups[row]}: the answer {scenario.categories[k]}"
            panel.add(Area(*outline, fill, tip=tip, scaffold=True))
        panel.add(Line(curve.x, y, color, 2.5))
    return rise


def _latent_panel(
    chart: Chart, box: Box, scenario: Scenario, window: Window, thresholds: Floats | None = None
) -> Panel:
    """Latent curves cut into answers, with grips on thresholds, peaks and shoulders.

    It writes its labels in the gutter, and needs ``GRIP_ROOM`` above it for shared thresholds.
    """
    axis = number_axis(*window, most=most_ticks(*window, box.width))
    panel = rows_panel(chart, box, axis, scenario.groups)
    base = floor_of(panel)
    rise = draw_curves(
        panel, scenario, curves(scenario, window, thresholds=thresholds), base, chart.hues
    )
    link, location, scale, shared, _ = scenario.latent
    rows = len(scenario.groups)
    each = np.tile(shared, (rows, 1)) if thresholds is None else thresholds
    own_rows = np.arange(rows)[:, None] + [-0.5, 0.5, np.nan]
    shown = {k: cut for k, cut in enumerate(scenario.thresholds) if abs(cut) < np.inf}
    for k in shown:
        below, above = scenario.categories[k : k + 2]
        at = " or ".join(
            latent_tip_number(cut, window) for cut in dict.fromkeys(each[:, k].tolist())
        )
        tip = f"Threshold between {below} and {above}: {at}"
        panel.add(Line(each[:, k].repeat(3), own_rows.ravel(), "ink", 1.3, opacity=0.75, tip=tip))
    if thresholds is None:
        for k, cut in shown.items():
            panel.add(
                Handle(f"thresholds-{k}", cut, -0.5, reach=(-0.5, rows - 0.5), shape="diamond")
            )
        cuts = list(shown.values())
        label_cuts(panel, cuts, [latent_number(cut, window) for cut in cuts], -16)
    details = []
    for row, color in enumerate(chart.hues):
        mean, sd = scenario.means[scenario.groups[row]], scenario.sds[scenario.groups[row]]
        z = np.array([0, link.mean + link.sd])
        peak, shoulder = (row + base - rise * link.pdf(z) / scale[row]).tolist()
        panel.add(
            Handle(f"sds-{row}", mean + sd, shoulder, color, shape="square"),
            Handle(f"means-{row}", float(location[row]), peak, color),
        )
        spread = f"SD {latent_number(sd, window)}, var. {variance_number(sd)}"
        details.append([f"mean {latent_number(mean, window)}", spread])
    label_rows(chart, box, scenario.groups, details)
    return panel


def curves_and_bars(
    chart: Chart,
    scenario: Scenario,
    window: Window,
    observed: Floats | None = None,
    thresholds: Floats | None = None,
    probabilities: Floats | None = None,
    titles: tuple[str, str] = ("The hidden scale, cut into answers", "The answers"),
    height: float | None = None,
) -> tuple[Panel, Panel]:
    """The hidden scale and the answers that it gives: side by side, or stacked when narrow."""
    top = chart.height + 10
    height = height or row_height(len(scenario.groups)) * len(scenario.groups)
    width = curves_width(chart)
    chart.title(titles[0], MARGIN, top, GUTTER + width - MARGIN)
    box = Box(GUTTER, top + 8 + (GRIP_ROOM if thresholds is None else 6), width, height)
    latent = _latent_panel(chart, box, scenario, window, thresholds)
    return latent, bars_beside(chart, box, top, scenario, titles[1], observed, probabilities)
