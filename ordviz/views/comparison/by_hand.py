"""Fitting by hand: move the curves until the bars meet the observed shares."""

import math
from collections.abc import Hashable

from ordviz.drawing.chart import MARGIN, Axis, Box, Chart
from ordviz.drawing.marks import Bar, Dots, Text
from ordviz.drawing.text import number, percent
from ordviz.errors import DataError
from ordviz.models.comparison.hand_fitting import Target, blank_guess, target_of
from ordviz.models.comparison.model import Comparison
from ordviz.models.scenario import Scenario
from ordviz.views.checks import Window, checked_window
from ordviz.views.comparison.options import figures_of, telling_pair
from ordviz.views.memory import remembered
from ordviz.views.scenario.options import MOST_GROUPS, hues_of, latent_window, shown_scenario
from ordviz.views.scenario.rows import curves_and_bars
from ordviz.views.scene import Options
from ordviz.views.wording import DETAIL_ROOM, brief, quoted

_AT_THE_TOP = 0.005  # of log-likelihood: nearer than this, the readouts cannot tell a difference
_CLOSE = 2.0

_target = remembered(target_of)


def target(comparison: Comparison, scenario: Scenario) -> Target:
    """The counts that a scenario is meant to fit, and the best fit to them."""
    if len(scenario.categories) != len(comparison.categories):
        raise DataError(
            f"scenario must have the comparison's {len(comparison.categories)} answers, "
            f"not {len(scenario.categories)}."
        )
    return _target(comparison, scenario.groups, scenario.link)


def few_groups(model: Comparison, _: Options) -> list[Hashable]:
    """Every group if there are three at most, or else a pair that differs in spread."""
    groups = figures_of(model).groups
    return list(groups if 2 <= len(groups) <= 3 else telling_pair(model, {})[::-1])


def first_guess(model: Comparison, options: Options) -> Scenario:
    groups = figures_of(model, options["groups"]).groups
    if len(groups) > MOST_GROUPS:
        raise DataError(f"groups must name 2 to {MOST_GROUPS} groups, not {len(groups)}.")
    return blank_guess(model, groups)


def window_for_both(model: Comparison, options: Options) -> Window:
    """Room for the first guess and for the best fit."""
    guess = shown_scenario(model, options)
    both = guess, target(model, guess).best or guess
    lows, highs = zip(*(latent_window(each, {"scenario": None}) for each in both), strict=True)
    return min(lows), max(highs)


def by_hand_chart(scenario: Scenario, width: int, *, source: Comparison, window: Window) -> Chart:
    """Move means, spreads and thresholds until the model's bars meet the observed shares, with a
    log-likelihood meter to say how near you are. Then reveal the best fit.
    """
    goal = target(source, scenario)
    observed = goal.counts / goal.counts.sum(axis=1, keepdims=True)
    loglik = goal.loglik_of(scenario)
    short = max(goal.loglik - loglik, 0.0)
    misses = abs(scenario.latent.probabilities - observed)
    row, k = divmod(int(misses.argmax()), misses.shape[1])
    detail = "Every bar meets its observed share."
    if misses[row, k] >= 0.005:
        detail = (
            f"The largest miss is {quoted(scenario.categories[k], DETAIL_ROOM)} for "
            f"{brief(scenario.groups[row])}: {percent(scenario.latent.probabilities[row, k])} in "
            f"the model, {percent(observed[row, k])} observed."
        )
    if goal.best is None:
        detail += " These answers have no best fit: the meter can near its end but never reach it."
    chart = Chart(width, _headline(goal, short), detail, hues_of(source, scenario.groups))
    _meter(chart, goal, loglik, short)
    curves_and_bars(chart, scenario, checked_window(window), observed)
    return chart


def _headline(goal: Target, short: float) -> str:
    if math.isinf(short):
        return "This model rules out an answer that somebody gave."
    if short < _AT_THE_TOP and goal.best is not None:
        return "This is the best fit: nothing makes these answers more likely."
    aim = "the best fit" if goal.best is not None else "its limit"
    gap = f"he log-likelihood is {number(short, 2 if short < 10 else 1)} short of {aim}."
    return f"Close: t{gap}" if short < _CLOSE else f"T{gap}"


def _meter(chart: Chart, goal: Target, loglik: float, short: float) -> None:
    """The distance to the top on a logarithmic axis, so that the last steps show too."""
    powers = math.ceil(math.log10(max(goal.counts.sum(), 100)))
    end, stride = math.log1p(10**powers), math.ceil(powers / (2 if chart.narrow else 4))
    ticks = [
        (-math.log1p(10**p), f"{10**p:,} short")
        for p in range(powers - 1, 0 if chart.narrow or powers > 6 else -1, -stride)
    ]
    y, right = chart.top + 8, chart.width - MARGIN
    aim = "best" if goal.best is not None else "limit"
    chart.notes += [
        Text(MARGIN, y, f"Log-likelihood {number(loglik)}", align="left", bold=True),
        Text(right, y, f"{aim} {number(goal.loglik)}", "muted", 13, "right"),
    ]
    box = Box(MARGIN + 2, y + 13, right - MARGIN - 16, 14)
    panel = chart.panel(box, Axis(-end, 0, (*ticks, (0, aim))), Axis(0, 1))
    at = max(-math.log1p(short), -end)
    tip = f"Log-likelihood {number(loglik, 4)}; {aim} {number(goal.loglik, 4)}"
    panel.add(
        Bar(-end, 0, 0, 1, "wash", tip=tip, scaffold=True),
        Bar(-end, at, 0, 1, "green" if short < _CLOSE else "muted", tip=tip, scaffold=True),
        Dots(at, 0.5, "ink", 7, "diamond", tip=tip),
    )
    chart.reach(chart.height + 8)
