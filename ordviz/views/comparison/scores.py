"""The numbers given to the answers, and whether other numbers could flip two mean scores."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.core.effects.ranks import ranks
from ordviz.drawing.annotations import category_key, footnote, label_cuts
from ordviz.drawing.chart import MARGIN, Axis, Box, Chart, Panel, Room, number_axis
from ordviz.drawing.group_rows import GUTTER, rows_panel
from ordviz.drawing.marks import Area, Bar, Handle, Line, Text
from ordviz.drawing.spacing import thin_out
from ordviz.drawing.steps import latent_step, round_step, without_noise
from ordviz.drawing.text import decimals_for, number, percent, shorten, text_width
from ordviz.drawing.theme import category_colors
from ordviz.errors import DataError
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.rescoring import signs_at_cuts
from ordviz.views.checks import Window
from ordviz.views.comparison.listing import Listing
from ordviz.views.controls import Control, button, rising_slider
from ordviz.views.memory import remembered
from ordviz.views.scenario.controls import MOST_THRESHOLD_SLIDERS
from ordviz.views.state import State
from ordviz.views.wording import DETAIL_ROOM, brief, quoted

_ROW = 100


def _checked_scores(scores: Any, count: int) -> Floats:
    """One number for each answer, none below the one before."""
    try:
        values = np.array(scores, dtype=float)
    except (TypeError, ValueError):
        values = np.array([])
    fits = values.shape == (count,) and (abs(values) < 1e15).all()
    if not fits or (np.diff(values) < 0).any() or values[0] == values[-1]:
        raise DataError(
            f"scores must be {count} numbers that rise from the lowest answer to the highest, "
            f"such as {list(range(1, count + 1))}, not {scores!r}."
        )
    return values


def score_number(score: float, window: Window) -> str:
    return number(score, decimals_for(2 * (window[1] - window[0])), trim=True)


@dataclass(frozen=True)
class ScoresOptions:
    scores: Sequence[float] | None = None


class Scores(Listing[ScoresOptions]):
    """Two groups' answers, stacked on the numbers that they are given. Drag the numbers and try
    to flip the mean scores: it can be done exactly when the cuts disagree on who is ahead.
    """

    name, title, own = "scores", "Rescore the answers", ScoresOptions
    shared = ("groups", "pair")
    contextual = ("scores",)
    axis = "scores"

    @property
    def context(self) -> Hashable:
        return self.comparison.categories

    about = context

    @cached_property
    def scores(self) -> list[float]:
        chosen, own = self.options.scores, self.comparison.tally.scores
        return (own if chosen is None else _checked_scores(chosen, len(own))).tolist()

    def usual_window(self) -> Window:
        """The scores, with room to drag the outer ones outwards."""
        pad = round_step((self.scores[-1] - self.scores[0]) / 3)
        return self.scores[0] - pad, self.scores[-1] + pad

    def draw(self, room: Room) -> Chart:
        width = room.width
        figures, window, values = self.figures, self.window, np.array(self.scores)
        a, b = map(figures.position, self.pair)
        means = figures.shares @ values
        decimals = _decimals(means[a] - means[b], window)
        chart = Chart(room, *_sentences(figures, a, b, values, decimals))
        top = category_key(chart, figures.categories, Box(MARGIN, chart.top, width - 2 * MARGIN, 0))
        box = Box(GUTTER, top + 38, width - GUTTER - MARGIN - 12, 2 * _ROW)
        axis = number_axis(*window, most=6 if chart.narrow else 9)
        panel = rows_panel(chart, box, axis, [figures.groups[a], figures.groups[b]])
        chart.notes.append(Text(MARGIN, box.top - 16, "Scores", align="left", bold=True))
        for k, score in enumerate(values.tolist()):
            panel.add(
                Line(score, [-0.5, 1.5], "grid", 1.3, scaffold=True),
                Handle(f"scores-{k}", score, -0.5, reach=(-0.5, 1.5), shape="diamond"),
            )
        label_cuts(panel, values.tolist(), [score_number(v, window) for v in values.tolist()], -17)
        colors, tallest = self.pair_colors(a, b), figures.shares[[a, b]].max()
        for y, at in enumerate((a, b)):
            panel.add(Line(float(means[at]), [-0.5, 1.5], colors[at], 1.5, True, scaffold=True))
            middle, room = box.top + (y + 0.5) * _ROW, GUTTER - MARGIN - 4
            name = shorten(figures.names[at], room, 15, True)
            mean = shorten(number(means[at], decimals), room, 18, True)
            chart.notes += [
                Text(MARGIN, middle - 18, name, colors[at], 15, "left", bold=True),
                Text(MARGIN, middle, "mean score", "muted", 13, "left"),
                Text(MARGIN, middle + 19, mean, size=18, align="left", bold=True),
            ]
        for y, at in enumerate((a, b)):
            _weights_on_a_beam(panel, y, figures, at, values, tallest, colors[at])
        _cuts(
            chart,
            box._replace(top=chart.height + 34, height=96),
            figures,
            a,
            b,
            values,
            window,
            colors,
        )
        if len(figures) > 2:
            moved = np.count_nonzero(ranks(means) != ranks(figures["mean_score"]))
            note = f"All {len(figures):,} groups rank by mean score as they do with even steps."
            if moved:
                note = f"{moved:,} of all {len(figures):,} groups rank otherwise with even steps."
            footnote(chart, note, lines=2 if chart.narrow else 1)
        return chart

    def offer(self) -> list[Control]:
        (scores, rescored), answers = self.option("scores"), self.comparison.categories
        grid, fold = (*self.window, latent_step(self.window)), "Scores" * (len(answers) > 7)
        names = [f"Score for “{shorten(answer, 150)}”" for answer in answers]
        controls = [
            *self.pair_controls(),
            *(
                rising_slider("scores", name, scores, k, rescored, *grid, fold=fold)
                for k, name in enumerate(names if len(names) <= MOST_THRESHOLD_SLIDERS else [])
            ),
            button("even", "Even steps", lambda: self._stretched(np.arange(0.0, len(scores)))),
        ]
        if (flip := _flip(self.comparison, self.pair)) is not None:
            controls.append(button("flip", "Find a flip", lambda: self._stretched(flip.to_numpy())))
        return controls

    def _stretched(self, scores: Floats) -> State:
        """The state with these scores, moved to run between the present lowest and highest."""
        moved = np.interp(scores, scores[[0, -1]], (self.scores[0], self.scores[-1]))
        return self.with_options(scores=tuple(map(without_noise, moved)))


_flip = remembered(lambda comparison, pair: comparison.rescoring(*pair).scores)


def _decimals(gap: float, window: Window) -> int:
    """Enough to show which of two means is the higher."""
    usual = decimals_for(2 * (window[1] - window[0]))
    return usual if abs(gap) < 1e-9 else min(max(usual, decimals_for(250 * abs(gap))), usual + 4)


def _weights_on_a_beam(
    panel: Panel, y: int, figures: GroupFigures, at: int, scores: Floats, tallest: float, color: str
) -> None:
    """A group's shares standing at their scores, balanced on the mean."""
    shares, floor = figures.shares[at].tolist(), y + 0.34
    half = min(panel.box.width / len(shares) / 5, 14) / panel.x_scale
    tops = [floor - 0.58 * share / tallest for share in shares]
    for k, fill in enumerate(category_colors(len(shares))):
        tip = f"{figures.names[at]}, {figures.categories[k]}: {percent(shares[k], 2)}"
        panel.add(Bar(scores[k] - half, scores[k] + half, floor, tops[k], fill, tip=tip))
    labels = [percent(share) for share in shares]
    _label(panel, scores, tops, labels, [-9] * len(labels), 13)
    mean = float(figures.shares[at] @ scores)
    fulcrum = mean + np.array([0, 8, -8, 0]) / panel.x_scale, floor + np.array([0, 0.14, 0.14, 0])
    panel.add(
        Line([scores[0] - half, scores[-1] + half], floor, color, 2.5, scaffold=True),
        Area(*fulcrum, color, tip=f"{figures.names[at]}: mean score {number(mean, 5)}"),
    )


def _cuts(
    chart: Chart,
    box: Box,
    figures: GroupFigures,
    a: int,
    b: int,
    scores: Floats,
    window: Window,
    colors: dict[int, str],
) -> None:
    """Each step is a block as wide as the step and as tall as the lead above that cut, so the
    signed areas add up to the gap in mean scores.
    """
    title = "Who has the larger share above each step? The larger area wins."
    chart.title(
        title.partition(" The")[0] if chart.narrow else title, MARGIN, box.top - 16, box.right
    )
    gaps = figures.above[a] - figures.above[b]
    reach = 1.55 * max(abs(gaps).max(), 0.01)
    panel = chart.panel(box, Axis(*window), Axis(-reach, reach))
    for at, y in ((a, box.top + 0.28 * box.height), (b, box.top + 0.72 * box.height)):
        name = shorten(figures.names[at], GUTTER - MARGIN - 4, 13, True)
        chart.notes.append(Text(MARGIN, y, name, colors[at], 13, "left", bold=True))
    inset, centres = 0.5 / panel.x_scale, (scores[1:] + scores[:-1]) / 2
    for k, gap in enumerate(gaps.tolist()):
        shares = ", ".join(f"{figures.names[g]} {percent(figures.above[g, k], 2)}" for g in (a, b))
        tip = f"Above “{figures.categories[k]}”: {shares}"
        ends, color = (scores[k] + inset, scores[k + 1] - inset), colors[a if gap > 0 else b]
        panel.add(Bar(*ends, 0, gap, color, opacity=0.6, tip=tip))
    panel.add(Line(window, 0, "muted", 1, scaffold=True))
    unit = " points" if len(gaps) * 110 < box.width else ""
    labels = [f"{number(100 * abs(gap), 1, sign=bool(gap))}{unit}" for gap in gaps.tolist()]
    _label(panel, centres, gaps.tolist(), labels, np.where(gaps < 0, 9, -9).tolist(), 12)


def _label(
    panel: Panel, xs: Floats, ys: list[float], labels: list[str], dys: list[int], size: int
) -> None:
    """Figures on the bars: within the panel, and leaving out any that would collide."""
    widths = [text_width(label, size) + 3 for label in labels]
    at = [panel.inside(x, width) for x, width in zip(xs.tolist(), widths, strict=True)]
    for k in thin_out([x * panel.x_scale for x in at], widths):
        panel.add(Text(at[k], ys[k], labels[k], size=size, dy=dys[k], halo=True))


def _sentences(
    figures: GroupFigures, a: int, b: int, scores: Floats, decimals: int
) -> tuple[str, str]:
    gaps = figures.above[a] - figures.above[b]
    lead, usual = gaps @ np.diff(scores) / (scores[-1] - scores[0]), gaps.sum()
    if lead < 0:
        a, b, gaps, lead, usual = b, a, -gaps, -lead, -usual
    ahead, behind = brief(figures.called(a)), brief(figures.called(b))
    high, low = (number(figures.shares[at] @ scores, decimals) for at in (a, b))
    ever_above, ever_below = signs_at_cuts(gaps)
    headline = f"{ahead} has the higher mean score, {high} against {low}."
    if lead < 1e-12:
        headline = f"{ahead} and {behind} tie, with a mean score of {high}."
    if not (ever_above or ever_below):
        return headline, "Their shares are the same for every answer, so no scores can part them."
    if not (ever_above and ever_below):
        higher = ahead if ever_above else behind
        return headline, (
            f"A flip is impossible: {higher} is ahead or level above every step, so no rising "
            "scores can put it behind."
        )
    if lead >= 1e-12 and usual < -1e-12:
        return f"Flipped: {headline}", (
            f"With even steps {behind} leads. Not one answer has changed, and the answers are "
            "still in the same order."
        )
    k = int(gaps.argmin())
    below, above = (quoted(label, DETAIL_ROOM) for label in figures.categories[k : k + 2])
    return headline, (
        f"Other scores can put {behind} ahead. Try a wider step from {below} to {above}, "
        "and narrower ones elsewhere."
    )
