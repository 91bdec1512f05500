"""The effects view: a fit's coefficients, and what one predictor does to each answer's chance."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ordviz.checks import one_of
from ordviz.core.arrays import Floats
from ordviz.drawing.chart import (
    MARGIN,
    Axis,
    Box,
    Chart,
    Room,
    category_axis,
    most_ticks,
    number_axis,
)
from ordviz.drawing.marks import Bar, Dots, Line, Symbol, Text
from ordviz.drawing.spacing import thin_out
from ordviz.drawing.text import number, shorten, text_width
from ordviz.frozen import FrozenMapping
from ordviz.models.estimates import percent
from ordviz.models.regression.model import Regression
from ordviz.models.regression.terms import Coefficient, named_coefficients
from ordviz.views.controls import Choice, Control
from ordviz.views.memory import remembered
from ordviz.views.regression.along import Along, answer_colors, most_changed, require_estimates
from ordviz.views.regression.track import Track
from ordviz.views.wording import quoted

_MOST_ROWS = {"both": 12, "coefficients": 60}
_PARTS = {"both": "both", "coefficients": "coefficients", "average effects": "effects"}
_ROW = 23


class Effect(NamedTuple):
    """One change in a predictor, and what it does to each answer, in percentage points."""

    change: str  # empty for a slope, which is per unit
    estimate: Floats
    lower: Floats
    upper: Floats


@remembered
def _effects(model: Regression, predictor: str) -> Floats:
    """Estimates and limits in percentage points, with shape (changes, K, 3)."""
    figures = 100 * model.effects(predictor)[["estimate", "lower", "upper"]].to_numpy()
    return figures.reshape(-1, len(model.categories), 3)


def _effect(model: Regression, predictor: str, contrast: Any) -> Effect:
    track, changes = Track(model.predictors[predictor]), model.changes(predictor)
    at = [change.value for change in changes].index(contrast)
    words = ""
    if changes[at].kind != "slope":
        words = f"{track.phrase(contrast)} rather than {track.write(changes[at].baseline)}"
    return Effect(words, *_effects(model, predictor)[at].T)


@dataclass(frozen=True)
class EffectsOptions:
    contrast: Any = None  # the value that is set against the predictor's first


class Effects(Along[EffectsOptions]):
    """A fit's coefficients with their intervals, and what one predictor does to the chance of each
    answer, averaged over the people in the data. Click a coefficient to see its predictor's effect.
    """

    name, title, own = "effects", "Effects", EffectsOptions
    panels = ("coefficients", "effects")
    selections = FrozenMapping({"both": panels})
    contextual = ("contrast",)

    @classmethod
    def suits(cls, model: Any) -> bool:
        return isinstance(model, Regression) and bool(model.predictors)

    @cached_property
    def contrast(self) -> Any:
        """By default the value that differs most from the first. A slope has none."""
        values = [change.value for change in self.model.changes(self.predictor)]
        if (chosen := self.options.contrast) is not None:
            return one_of("contrast", self.track.checked(chosen), values)
        sizes = np.abs(_effects(self.model, self.predictor)[:, :, 0]).sum(axis=1)
        return values[int(sizes.argmax())]

    def draw(self, room: Room) -> Chart:
        require_estimates(self.model, self.name)
        model, predictor, contrast, show = (
            self.model,
            self.predictor,
            self.contrast,
            self.show,
        )
        effect, level = _effect(model, predictor, contrast), percent(model.level)
        k = most_changed(effect.estimate)
        size, decimals = effect.estimate[k], _decimals(np.abs(effect.estimate).max(), 2)
        chance = f"chance of {quoted(model.categories[k])}"
        points = f"{number(abs(size), decimals)} points"
        if effect.change:
            subject, way = f"of {effect.change}", "higher" if size > 0 else "lower"
            headline = f"With {effect.change}, the {chance} is {points} {way}."
        else:
            subject, way = (
                f"per unit of {shorten(predictor, 150)}",
                "rises" if size > 0 else "falls",
            )
            headline = f"The {chance} {way} at a rate of {points} {subject}."
        ends = " to ".join(
            number(end[k], decimals, sign=True) for end in (effect.lower, effect.upper)
        )
        detail = (
            f"That is an average over {model.n:,} people, in percentage points ({level} interval "
            f"{ends}). What some answers gain the others lose, so the effects add up to 0."
        )
        chart = Chart(room, headline, detail)
        if show != "effects":
            _coefficients(chart, model, predictor, contrast, _MOST_ROWS[show])
        if show != "coefficients":
            _effect_bars(
                chart, model, effect, f"Average effect {subject}", 170 if show == "both" else 300
            )
        return chart

    def offer(self) -> list[Control]:
        changes, controls = self.model.changes(self.predictor), self.predictor_choice()
        if changes[0].kind == "level" or len(changes) > 1:
            name = f"Set against {shorten(self.track.write(changes[0].baseline), 120, 13)}"
            write = str if self.track.levels else self.track.write
            values = {write(change.value): change.value for change in changes}
            controls.append(Choice("contrast", name, *self.option("contrast"), values))
        return [
            *controls,
            self.show_choice(_PARTS),
            *self.fit_choices(),
        ]


def _decimals(size: float, digits: int) -> int:
    """The decimals that show a number of this size to so many digits."""
    return min(max(digits - 1 - math.floor(math.log10(size)), 0), 9) if size > 0 else 1


def _padded(lower: float, upper: float, share: float) -> tuple[float, float]:
    """Ends that hold 0 and both values, with room to spare."""
    low, high = min(lower, 0.0), max(upper, 0.0)
    pad = share * (high - low) or 1.0
    return low - pad, high + pad


_coefficients_of = remembered(named_coefficients)


def _coefficients(
    chart: Chart, model: Regression, predictor: str, contrast: Any, most: int
) -> None:
    every = _coefficients_of(model)

    def is_chosen(row: Coefficient) -> bool:
        return predictor in row.predictors and row.levels.get(predictor, contrast) == contrast

    kept = sorted(every, key=lambda row: (not is_chosen(row), row.p))[:most]
    rows = [row for row in every if row in kept]
    names = [row.label for row in rows]
    room = min(max(text_width(name, 13) for name in names) + 1, 150 if chart.narrow else 230)
    figures = [_figures(row, chart.narrow) for row in rows]
    left, right = MARGIN + room + 8, max(text_width(text, 13) for text in figures) + 12 + MARGIN
    title = f"Coefficients ({model.link}), with {percent(model.level)} intervals"
    if len(rows) < len(every):
        title = f"{len(rows)} of {len(every)} coefficients ({model.link}): chosen and clearest"
    chart.title(title, MARGIN, chart.height + 10, chart.width - 2 * MARGIN)
    box = Box(left, chart.height + 24, chart.width - left - right, _ROW * len(rows) + 6)
    ends = _padded(min(row.lower for row in rows), max(row.upper for row in rows), 0.06)
    x = number_axis(*ends, most=most_ticks(*ends, box.width, gap=22), grid=True)
    ticks = tuple((at, _row_label(name, room)) for at, name in enumerate(names))
    panel = chart.panel(box, x, Axis(len(rows) - 0.4, -0.6, ticks, line=False), rows=names)
    panel.add(Line(0, [-0.6, len(rows) - 0.4], "ink", 1.2, scaffold=True))
    for at, row in enumerate(rows):
        color = "red" if is_chosen(row) else "muted"
        tip = f"{row.name}: {number(row.estimate, _decimals(abs(row.estimate), 5))}, "
        tip += f"SE {number(row.se, _decimals(row.se, 4))}, p = {row.p:.2g}"
        for name in row.levels:
            tip += f", against {name} = {Track(model.predictors[name]).levels[0]}"
        if row.odds_ratio:
            tip += f", odds ratio {number(row.odds_ratio, 4)}"
        pick = ("predictor", row.predictors[0])
        if len(row.predictors) == 1 and predictor in row.levels:
            pick = ("contrast", str(row.levels[predictor]))
        shape: Symbol = "diamond" if row.in_scale else "circle"
        panel.add(
            Line([row.lower, row.upper], at, color, 2.5),
            Dots(row.estimate, float(at), color, 4.5, shape),
            Bar(*ends, at - 0.5, at + 0.5, "none", tip=tip, pick=pick),
        )
        text_color = "red" if is_chosen(row) else "ink"
        panel.add(Text(ends[1], at, figures[at], text_color, 13, "right", dx=right - MARGIN))


def _row_label(name: str, room: float) -> str:
    """Where room is short, the predictor's name gives way to its level."""
    head, equals, level = name.partition(" = ")
    if equals:
        head = shorten(head, max(room - text_width(equals + level, 13), room / 3), 13)
    return shorten(head + equals + level, room, 13)


def _figures(row: Coefficient, brief: bool) -> str:
    decimals = max(_decimals(max(-row.lower, row.upper), 2), 2 * (row.upper - row.lower < 100))
    estimate, lower, upper = (number(x, decimals) for x in (row.estimate, row.lower, row.upper))
    return estimate if brief else f"{estimate}  ({lower} to {upper})"


def _effect_bars(
    chart: Chart, model: Regression, effect: Effect, title: str, height: float
) -> None:
    top = chart.height + (18 if chart.panels else 10)
    chart.title(title, MARGIN, top, chart.width - 2 * MARGIN)
    y = number_axis(
        *_padded(np.nanmin(effect.lower), np.nanmax(effect.upper), 0.16),
        "percentage points",
        most=8,
    )
    left = max(text_width(label, 13) for _, label in y.ticks) + 36
    box = Box(left, top + 14, chart.width - left - MARGIN, height)
    labels = tuple(map(str, model.categories))
    x = category_axis(labels, box.width, shorten(model.answer_name, box.width, 13))
    panel = chart.panel(box, x, y)
    decimals, half = _decimals(np.abs(effect.estimate).max(), 2), min(0.38, 45 / panel.x_scale)
    texts = [number(size, decimals, sign=size > 0) for size in effect.estimate.round(decimals)]
    widths = [text_width(text, 13, True) + 2 for text in texts]
    centres = [panel.inside(k, width) for k, width in enumerate(widths)]
    labelled = thin_out([centre * panel.x_scale for centre in centres], widths)
    for k, color in enumerate(answer_colors(model.answer_parts)):
        size, lower, upper = (float(part[k]) for part in effect[1:])
        exact = [number(value, decimals + 2, sign=True) for value in (size, lower, upper)]
        tip = "{}: {} percentage points ({} to {})".format(labels[k], *exact)
        if math.isnan(lower):
            lower, upper, tip = 0.0, 0.0, f"{labels[k]}: nobody chose it"
        panel.add(
            Bar(k - half, k + half, 0, size, color, tip=tip),
            Line(k, [lower, upper], "paper", 3.6, opacity=0.7, tip=tip, scaffold=True),
            Line(k, [lower, upper], "ink", 1.8, tip=tip),
        )
        if k in labelled:
            end, dy = (upper, -10) if size >= 0 else (lower, 11)
            panel.add(Text(centres[k], end, texts[k], size=13, bold=True, dy=dy))
    panel.add(Line([x.start, x.end], 0, "ink", 1.2, scaffold=True))
