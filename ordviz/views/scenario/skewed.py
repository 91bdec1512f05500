"""The skewed scale with its means and medians, and the sentences about them."""

import math

import numpy as np

from ordviz.core.effects.skew import implied_skewness, mean_lift, skewed_mean, transform
from ordviz.drawing.annotations import label_cuts, symbol_key
from ordviz.drawing.chart import MARGIN, Axis, Box, Chart, Panel
from ordviz.drawing.group_rows import floor_of, label_rows, rows_panel
from ordviz.drawing.marks import Align, Area, Dots, Line, Text
from ordviz.drawing.text import decimals_for, number, shorten
from ordviz.models.scenario import Scenario
from ordviz.views.checks import Pair, Window
from ordviz.views.scenario.rows import curves, draw_curves
from ordviz.views.wording import (
    YARDSTICK,
    brief,
    latent_number,
    latent_tip_number,
    people_of,
    skew_number,
    skewness_words,
)

_TOO_LARGE = "too large"  # for a number that is finite, but overflows


def _mean_number(unskewed: float, skew: float, window: Window) -> str:
    """Where the skew sends a value, with digits enough to tell a close race."""
    value = float(transform(np.array(unskewed), skew))
    if math.isinf(value) and math.isfinite(unskewed):
        return _TOO_LARGE
    size = min(abs(value), 1e300) / 4 if np.isfinite(value) else 0
    span = max(window[1] - window[0], size)
    return number(value, decimals_for(span) + (decimals_for(span) < 3), trim=True)


def skewed_panel(chart: Chart, box: Box, scenario: Scenario, window: Window) -> None:
    """The curves after the skew. The title goes in the 24 pixels above, the labels to the left."""
    link, location, scale, thresholds, _ = scenario.latent
    skew, centre = scenario.skew, (window[0] + window[1]) / 2
    chart.title("The skewed scale", MARGIN, box.top - 14, box.right)
    symbols = [("mean", Dots(0, 0, shape="diamond")), ("median", Dots(0, 0, hollow=True))]
    symbol_key(chart, box.right, box.top - 14, symbols)
    panel = rows_panel(chart, box, Axis(*window), scenario.groups)
    chart.reach(box.bottom + 22)
    base = floor_of(panel, 6)
    draw_curves(panel, scenario, curves(scenario, window, skew), base, chart.hues)
    cuts = transform(thresholds, skew).tolist()
    cut_values = [latent_number(cut, window) if math.isfinite(cut) else "" for cut in cuts]
    label_cuts(panel, (centre + transform(thresholds - centre, skew)).tolist(), cut_values, 12)
    middle = location + scale * link.quantile(np.array(0.5))
    lifted = location + mean_lift(link, scale, skew)
    means, medians = transform(lifted, skew), transform(middle, skew)
    mean_at = centre + skewed_mean(link, location - centre, scale, skew)
    median_at = centre + transform(middle - centre, skew)
    colors = chart.hues
    for x, color in zip(mean_at.tolist(), colors, strict=True):
        panel.add(Line(x, [-0.5, len(colors) - 0.5], color, 1.5, dashed=True, scaffold=True))
    for row, color in enumerate(colors):
        group, floor, at = scenario.groups[row], row + base, float(mean_at[row])
        mean, median = (latent_tip_number(x[row], window) for x in (means, medians))
        tip = f"{group}: mean {mean}, median {median}"
        if not window[0] <= at <= window[1]:
            _point_beyond(panel, at > window[1], floor, color, tip)
        panel.add(
            Dots(at, floor, "paper", 7.5, "diamond", scaffold=True),
            Dots(at, floor, color, 6, "diamond", tip=tip),
            Dots(float(median_at[row]), floor, color, 3.5, hollow=True, tip=tip),
        )
    details = [
        [f"mean {_mean_number(mean, skew, window)}", f"median {_mean_number(median, skew, window)}"]
        for mean, median in zip(lifted.tolist(), middle.tolist(), strict=True)
    ]
    label_rows(chart, box, scenario.groups, details)


def _point_beyond(panel: Panel, is_above: bool, y: float, color: str, tip: str) -> None:
    """An arrow to a mean that has left the picture."""
    edge, inwards = (panel.x.end, -1) if is_above else (panel.x.start, 1)
    across, down = np.array([0, 11, 11]) * inwards, np.array([0, -5.5, 5.5])
    align: Align = "right" if is_above else "left"
    panel.add(
        Area(
            edge + across / panel.x_scale, y + down / panel.y_scale, color, tip=tip, scaffold=True
        ),
        Text(edge, y, "mean", color, 13, align, dy=-14, halo=True),
    )


def means_sentence(scenario: Scenario, pair: Pair, window: Window, reversal: float | None) -> str:
    """Which mean is higher on this scale, and what another scale would do to that."""
    link, location, scale, *_ = scenario.latent
    rows = [scenario.position(group) for group in pair]
    # Judged on the unskewed scale, because far from 0 the skewed means overflow or run together.
    lifted = location[rows] + mean_lift(link, scale[rows], scenario.skew)
    if infinite := [brief(g) for g, mean in zip(pair, lifted, strict=True) if np.isinf(mean)]:
        return (
            f"At this skew the mean of {' and of '.join(infinite)} is infinite: the tail is too "
            "heavy to average. No answer and no win probability has changed."
        )
    now = [_mean_number(y, scenario.skew, window) for y in lifted.tolist()]
    if abs(lifted[0] - lifted[1]) <= 1e-12 * max(map(abs, [*lifted, scale.max()])):
        rest = "No skew can part them." if reversal is None else "Any other skew would part them."
        return f"The two means tie at {now[0]}. {rest}"
    (_, low, behind), (_, high, ahead) = sorted(zip(lifted, now, map(people_of, pair), strict=True))
    lead = f"{ahead} has the higher mean"
    if high != low and _TOO_LARGE not in now:
        lead += f", {high} against {low}"
    opening = lead.replace("the", "The", 1) if lead.startswith("the ") else lead
    if reversal is None:
        why = "With equal spreads, no" if math.isclose(*scale[rows]) else "No"
        return f"{opening}. {why} skew can reverse that."
    if scenario.skew and 0 <= reversal / scenario.skew < 1:
        return f"On this skewed scale {lead}. Yet no answer and no win probability has changed."
    return (
        f"{opening}. Skew the scale past {skew_number(reversal)} and {behind} takes the lead, "
        "though not one answer changes."
    )


def reversal_sentence(scenario: Scenario, pair: Pair, skew: float | None) -> str:
    """The skewness that each of the pair has at the skew which reverses their means."""
    if skew is None:
        return "The means keep their order on every skewed scale."
    link, _, scale, *_ = scenario.latent
    values = implied_skewness(link, scale[[scenario.position(group) for group in pair]], skew)
    first, second = (
        f"{skewness_words(value)} for {shorten(group, 90)}"
        for group, value in zip(pair, values.tolist(), strict=True)
    )
    return f"It takes a skewness {first} and {second.removeprefix('of ')}, where {YARDSTICK}."
