"""The latent view: y* against a predictor, with error curves standing sideways on the line."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from ordviz.checks import checked_seed, one_of, whole_number
from ordviz.core.arrays import Floats
from ordviz.core.categories import category_probabilities
from ordviz.core.links import get_link
from ordviz.drawing.chart import Chart, Room, number_axis
from ordviz.drawing.text import decimals_for, number, percent, shorten
from ordviz.models.regression.shaped import Section, ShapedRegression
from ordviz.models.regression.stated import StatedRegression
from ordviz.views.checks import Window
from ordviz.views.controls import MORE, Choice, Control, button
from ordviz.views.regression.along import (
    answer_colors,
    held_phrase,
    or_higher,
    value_control,
)
from ordviz.views.regression.line import (
    FIRST_THRESHOLD,
    FREE,
    IDENTIFICATIONS,
    NO_INTERCEPT,
    LineView,
    checked_places,
    section_of,
)
from ordviz.views.regression.line_controls import cut_sliders, line_sliders
from ordviz.views.regression.sideways import (
    add_curve_grips,
    draw_curves,
    draw_line,
    draw_people,
    draw_thresholds,
    label_shares,
    latent_panel,
    stand_still,
)
from ordviz.views.regression.track import Track, change_sentence
from ordviz.views.scenario.controls import link_choice
from ordviz.views.state import NOTHING, LineEdits, State
from ordviz.views.wording import latent_number, quoted

MOST_POINTS = 5000
_AXIS_TITLES = {
    FREE: "hidden value y*",
    NO_INTERCEPT: "hidden value y* (no intercept)",
    FIRST_THRESHOLD: "hidden value y* (first threshold at 0)",
}


@dataclass(frozen=True)
class LatentOptions:
    places: Sequence[Any] | None = None  # the predictor's values at which curves stand
    identification: str = FREE  # what is fixed at 0, which moves the axis and no probability
    points: int = 0  # simulated people
    seed: int = 0

    def __post_init__(self) -> None:
        one_of("identification", self.identification, IDENTIFICATIONS)
        whole_number("points", self.points, 0, MOST_POINTS)
        checked_seed(self.seed)


class Latent(LineView[LatentOptions]):
    """The hidden value y* along one predictor. Thresholds cut the error curves that stand
    sideways on the line into the chance of each answer. Drag the line, a threshold or a curve.

    A fit opens on its own line, as a what-if copy that is the explorer's ``value``.
    """

    name, title, own = "latent", "The hidden line", LatentOptions
    shared = (*LineView.shared, "scenario")
    contextual = ("places",)

    @property
    def identification(self) -> str:
        return self.options.identification

    @cached_property
    def places(self) -> list[Any] | None:
        """By default each of a few levels, or else three values well apart."""
        if self.predictor is None:
            return None
        track = self.track
        if self.options.places is not None:
            return checked_places(track, self.options.places)
        if stand_still(track):
            return list(track.levels)
        return [track.along(share) for share in ((0, 0.5, 1) if track.levels else (0.1, 0.5, 0.9))]

    @property
    def stops(self) -> Sequence[Any]:
        return self.places or ()

    @property
    def value(self) -> StatedRegression:
        return self.line

    @property
    def scenario(self) -> StatedRegression | None:
        return self.line if self.is_fit or self.origin else None

    @property
    def is_as_fitted(self) -> bool:
        """Whether the copy still gives the fit's probabilities, wherever its origin lies."""
        fitted, line = self.unedited, self.free
        if (fitted.link, len(fitted.thresholds)) != (line.link, len(line.thresholds)):
            return False
        track, cuts = Track(self.section.predictor), []
        for each in (fitted, line):
            section = section_of(each, self.predictor, self.held)
            location, scale = section.at(np.linspace(track.low, track.high, 3))
            cuts.append(np.arctan(np.subtract.outer(each.thresholds, location) / scale))
        return bool(np.abs(cuts[0] - cuts[1]).max() < 1e-7)

    @property
    def edited(self) -> str:
        is_placed = self.is_fit and (self.edits.start or "intercept" in self.edits.parts)
        if is_placed and self.held:
            return "What if: you have placed this line, so the other predictors no longer move it."
        return ""

    def arguments(self) -> dict[str, Any]:
        arguments = super().arguments()
        if not self.is_fit or self.edits == LineEdits():
            arguments.pop("scenario", None)
        return arguments

    def take(self, option: str, value: Any) -> State:
        return self.started_from(value) if option == "scenario" else super().take(option, value)

    def after(self, control: Control, value: Any) -> State:
        state = super().after(control, value)
        is_jump = control.family == "at" and isinstance(control, Choice)
        if is_jump and not (held := Latent(state)).fits(held.window):
            return state.but(axes=NOTHING)
        return state

    def draw(self, room: Room) -> Chart:
        value, section, window = self.line, self.section, self.window
        identification, points, seed = self.identification, self.options.points, self.options.seed
        track = Track(section.predictor)
        places = self.places or track.stops()
        is_recut = len(value.categories) != len(self.model.categories)
        colors = answer_colors((value if is_recut else self.model).answer_parts)
        positions = np.array([track.position(place) for place in places], dtype=float)
        cuts = np.array(value.thresholds)
        shares = category_probabilities(get_link(value.link), cuts, *section.at(positions))
        origin = "Stated by hand"
        if self.is_fit:
            origin = "As fitted" if self.is_as_fitted else "Moved from the fit"
        origin += f", with {held_phrase(self.model, self.held)}" if self.held else ""
        title = _AXIS_TITLES[identification]
        detail = f"{_equation(section, track, window)} {origin}."
        chart = Chart(room, _headline(value, track, places, shares), detail)
        panel, depth = latent_panel(
            chart, value, track, number_axis(*window, title, most=10), len(places)
        )
        run = draw_curves(
            panel, section, track, places, shares, colors, depth, 0.4 if points else 1
        )
        if points:
            draw_people(panel, section, track, colors, points, seed)
        draw_thresholds(chart, panel, value, colors, window)
        draw_line(panel, section, track, identification)
        label_shares(panel, section, positions, shares)
        add_curve_grips(panel, section, track, places, run)
        return chart

    def offer(self) -> list[Control]:
        points, seed = self.options.points, self.options.seed
        crowds = {f"{n:,}" if n else "none": n for n in sorted({0, 50, 200, 1000, points})}
        other_people = partial(self.with_options, points=points or 200, seed=seed + 1)
        fixed = dict(
            zip(("nothing", "the intercept", "the first threshold"), IDENTIFICATIONS, strict=True)
        )
        controls = [
            *self.predictor_choice(),
            *line_sliders(self),
            Choice(
                "identification", "Identification: fix at 0", *self.option("identification"), fixed
            ),
            Choice("points", "Simulated people", *self.option("points"), crowds),
            *cut_sliders(self),
            *self._place_controls(),
            *self.held_controls(self.held, folded=True),
            link_choice(self.line.link, self._with_link),
            button("seed", "Simulate other people", other_people, fold=MORE),
        ]
        return sorted(controls, key=lambda control: control.fold == MORE)

    def _place_controls(self) -> list[Control]:
        track, places = Track(self.section.predictor), self.places or []

        def move(i: int, value: Any) -> State:
            return self.with_options(places=(*places[:i], value, *places[i + 1 :]))

        fold = "Where the curves stand"
        return [
            value_control(track, f"places-{i}", f"Curve {i + 1}", place, partial(move, i), fold)
            for i, place in enumerate([] if stand_still(track) else places)
        ]

    def _with_link(self, link: str) -> State:
        """An untouched fit is fitted again. Any other line keeps its numbers."""
        if self.is_fit and self.edits == LineEdits():
            return self.refitted("link", link)
        return self.with_line(self.line.replace(link=link))


def _headline(value: StatedRegression, track: Track, places: list[Any], shares: Floats) -> str:
    order = sorted(range(len(places)), key=lambda i: track.position(places[i]))
    first, last = order[0], order[-1]
    if places[first] == places[last]:
        k = int(shares[0].argmax())
        where = "The" if track.low == track.high else f"At {track.phrase(places[0])} the"
        return (
            f"{where} likeliest answer is {quoted(value.categories[k])} ({percent(shares[0, k])})."
        )
    # Always the middle threshold, so that the sentence keeps its subject during a drag.
    spans = enumerate(pairwise([*value.thresholds, np.inf]), 1)
    above = [k for k, (lower, upper) in spans if -np.inf < lower < upper]
    k = above[len(above) // 2]
    chances = shares[order, k:].sum(axis=1).tolist()
    return change_sentence(
        track, (places[first], places[last]), or_higher(value.categories, k), chances
    )


def _equation(section: Section, track: Track, window: Window) -> str:
    scales = section.at(np.array([track.position(x) for x in track.grid()]))[1]
    least, most = (latent_number(scale, window) for scale in (scales.min(), scales.max()))
    spread = f"σ = {least}" if least == most else f"σ from {least} to {most}"
    tail = f"σε, with {spread} ({section.model.link})."
    start, sign = latent_number(section.base, window), "−" if section.slope < 0 else "+"
    size = slope_number(abs(section.slope), section, window)
    if not isinstance(section.model, ShapedRegression):
        return f"y* = {start} {sign} {size} × {shorten(track.name, 130)} + {tail}"
    if len(track.levels) == 2:
        return f"y* = {start} {sign} {size} × [{track.phrase(track.levels[1])}] + {tail}"
    return f"y* = {start} + {tail}" if track.low == track.high else f"y* = the line + {tail}"


def slope_number(slope: float, section: Section, window: Window) -> str:
    """A slope, to the precision that shows in the picture."""
    track = Track(section.predictor)
    run = 1 if isinstance(section.model, ShapedRegression) else track.high - track.low
    return number(slope, decimals_for((window[1] - window[0]) / run), trim=True)
