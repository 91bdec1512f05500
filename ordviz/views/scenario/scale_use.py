"""The scale-use view: a group with thresholds of its own passes for a group with another mean."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ordviz.checks import above_zero, number_within
from ordviz.drawing.chart import Chart
from ordviz.drawing.marks import Handle
from ordviz.drawing.steps import latent_step, nearest_step
from ordviz.drawing.text import percent, shorten
from ordviz.models.scenario import Scenario
from ordviz.models.simulation import own_thresholds
from ordviz.views.checks import Pair, Window, checked_window
from ordviz.views.scenario.options import checked_pair, hues_of, shown_scenario
from ordviz.views.scenario.rows import curves_and_bars
from ordviz.views.scene import Options
from ordviz.views.wording import brief, latent_number


def telling_shift(model: Any, options: Options) -> float:
    """Thresholds low enough for the second of the pair to look clearly ahead of the first."""
    scenario = shown_scenario(model, options)
    ahead, behind = checked_pair(scenario, options["pair"])
    low, high = checked_window(options["window"])
    wanted = scenario.means[behind] - scenario.means[ahead] - 0.5 * scenario.sds[behind]
    step = latent_step((low, high))
    return nearest_step(max(wanted, (low - high) / 4), step)


def scale_use_chart(
    scenario: Scenario,
    width: int,
    *,
    source: Any,
    pair: Pair,
    window: Window,
    shift: float,
    stretch: float,
) -> Chart:
    """The second group of the pair uses the answer scale in its own way. Its answers are then
    exactly those of a group with another mean or spread, so no analysis can tell the two apart.
    """
    (other, group), window = checked_pair(scenario, pair), checked_window(window)
    shift, stretch = number_within("shift", shift, -1e99, 1e99), above_zero("stretch", stretch)
    thresholds, apparent = own_thresholds(scenario, group, shift, stretch)
    truly, seemingly = (_standing(s, group, other, window) for s in (scenario, apparent))
    headline = f"{brief(group)} is {truly} {brief(other)}, but its answers put it {seemingly}."
    if truly == seemingly:
        headline = f"{brief(group)} is {truly} {brief(other)}, and its answers say so."
    true_chance, seen_chance = (
        percent(s.win_probability(group, other)) for s in (scenario, apparent)
    )
    detail = (
        f"Its latent win probability is truly {true_chance} and seems to be {seen_chance}. Both "
        "pictures give exactly the same answers, so no amount of data can tell them apart."
    )
    if scenario.skew:
        headline = f"Before the skew, {headline}"
    hues = hues_of(source, scenario.groups)
    chart = Chart(width, headline.replace("level with.", "level."), detail, hues)
    height = len(scenario.groups) * (88 if len(scenario.groups) == 2 else 66)
    titles = (
        f"The truth: {shorten(brief(group), 130, bold=True)} has its own thresholds",
        "The answers",
    )
    shares = apparent.latent.probabilities
    truth, _ = curves_and_bars(chart, scenario, window, None, thresholds, shares, titles, height)
    row = scenario.position(group)
    color = chart.hues[row]
    truth.marks[:0] = [
        Handle("shift", cut, row + 0.4, color, reach=(row - 0.3, row + 0.4), shape="diamond")
        for cut in thresholds[row].tolist()
        if abs(cut) < float("inf")
    ]
    titles = "What a fit with shared thresholds reports", "The same answers"
    if np.count_nonzero(shares.any(axis=0)) == 2:
        # A fit to two answers reports no spreads of its own.
        titles = "Other curves, with a shared threshold", titles[1]
    chart.reach(chart.height + 6)
    fitted, _ = curves_and_bars(chart, apparent, window, titles=titles, height=height)
    fitted.marks = [mark for mark in fitted.marks if not isinstance(mark, Handle)]
    return chart


def _standing(scenario: Scenario, group: Hashable, other: Hashable, window: Window) -> str:
    lead = scenario.means[group] - scenario.means[other]
    size = latent_number(abs(lead), window)
    return "level with" if size == "0" else f"{size} {'above' if lead > 0 else 'below'}"
