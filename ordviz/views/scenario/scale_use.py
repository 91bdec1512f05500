"""The scale-use view: a group with thresholds of its own passes for a group with another mean."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ordviz.checks import above_zero, number_within
from ordviz.drawing.chart import Chart, Room
from ordviz.drawing.marks import Handle
from ordviz.drawing.steps import latent_step, nearest_step
from ordviz.drawing.text import percent, shorten
from ordviz.models.scenario import Scenario
from ordviz.models.simulation import own_thresholds
from ordviz.views.checks import Window
from ordviz.views.controls import Control, Slider
from ordviz.views.scenario import controls
from ordviz.views.scenario.editing import window_for
from ordviz.views.scenario.rows import curves_and_bars
from ordviz.views.scenario.what_if import WhatIf
from ordviz.views.wording import brief, latent_number


@dataclass(frozen=True)
class ScaleUseOptions:
    shift: float | None = None
    stretch: float = 1.0

    def __post_init__(self) -> None:
        number_within("shift", self.shift or 0, -1e99, 1e99)
        above_zero("stretch", self.stretch)


class ScaleUse(WhatIf[ScaleUseOptions]):
    """The second group of the pair uses the answer scale in its own way. Its answers are then
    exactly those of a group with another mean or spread, so no analysis can tell the two apart.
    """

    name, title, own = "scale_use", "Using the scale differently", ScaleUseOptions

    @cached_property
    def shift(self) -> float:
        """By default, low enough for the second of the pair to look clearly ahead of the first."""
        if self.options.shift is not None:
            return self.options.shift
        # Before any edit, so that moving a mean leaves it alone.
        start, (ahead, behind) = self.whole.select(self.shown), self.pair
        low, high = window = window_for(start)
        wanted = start.means[behind] - start.means[ahead] - 0.5 * start.sds[behind]
        return nearest_step(max(wanted, (low - high) / 4), latent_step(window))

    def draw(self, room: Room) -> Chart:
        scenario, (other, group), window, hues = self.value, self.pair, self.window, self.hues
        shift, stretch = self.shift, self.options.stretch
        thresholds, apparent = own_thresholds(scenario, group, shift, stretch)
        truly, seemingly = (_standing(s, group, other, window) for s in (scenario, apparent))
        headline = f"{brief(group)} is {truly} {brief(other)}, but its answers put it {seemingly}."
        if truly == seemingly:
            headline = f"{brief(group)} is {truly} {brief(other)}, and its answers say so."
        true_chance, seen_chance = (
            percent(s.win_probability(group, other)) for s in (scenario, apparent)
        )
        detail = (
            f"Its latent win probability is truly {true_chance} and seems to be {seen_chance}. "
            "Both pictures give exactly the same answers, so no amount of data can tell them apart."
        )
        if scenario.skew:
            headline = f"Before the skew, {headline}"
        chart = Chart(room, headline.replace("level with.", "level."), detail, hues)
        height = len(scenario.groups) * (88 if len(scenario.groups) == 2 else 66)
        titles = (
            f"The truth: {shorten(brief(group), 130, bold=True)} has its own thresholds",
            "The answers",
        )
        shares = apparent.latent.probabilities
        truth, _ = curves_and_bars(
            chart, scenario, window, None, thresholds, shares, titles, height
        )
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

    def offer(self) -> list[Control]:
        (low, high), name = self.window, shorten(self.pair[1], 130)
        reach, shift, stretch = (high - low) / 4, self.shift, self.options.stretch
        return [
            *controls.group_pickers(self),
            Slider(
                *("shift", f"{name}: shift of thresholds", *self.option("shift")),
                *(-reach, reach, latent_step(self.window)),
                aside=_habit(shift, "stricter", "more generous"),
            ),
            Slider(
                *("stretch", f"{name}: spacing of thresholds", *self.option("stretch")),
                *(0.4, 2, 0.02),
                aside=_habit(stretch - 1, "avoids the ends", "likes the ends"),
                between=(1e-6, 1e6),
            ),
            *controls.group_sliders(self, folded=True),
            *controls.scale_controls(self),
            *controls.pair_controls(self, ("Against", "Own thresholds")),
        ]


def _habit(change: float, more: str, less: str) -> str:
    return more if change > 0 else less if change < 0 else "as the rest"


def _standing(scenario: Scenario, group: Hashable, other: Hashable, window: Window) -> str:
    lead = scenario.means[group] - scenario.means[other]
    size = latent_number(abs(lead), window)
    return "level with" if size == "0" else f"{size} {'above' if lead > 0 else 'below'}"
