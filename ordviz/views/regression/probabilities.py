"""The probabilities view: the chance of each answer along a predictor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from ordviz.checks import one_of
from ordviz.drawing.chart import Box, Chart, Room, number_axis
from ordviz.drawing.text import percent, text_width
from ordviz.errors import DataError
from ordviz.frozen import FrozenMapping
from ordviz.models import estimates
from ordviz.views.controls import MORE, Choice, Control
from ordviz.views.regression.along import (
    held_phrase,
    held_values,
    most_changed,
    or_higher,
    require_predictors,
    value_control,
)
from ordviz.views.regression.answers import name_answers, names_room
from ordviz.views.regression.chances import draw_chances, draw_readout, is_dotted, label_values
from ordviz.views.regression.curves import MOST_ROWS, Drawn, ceiling, drawn_curves, merged_span
from ordviz.views.regression.line import LineView
from ordviz.views.regression.line_controls import cut_sliders, line_sliders
from ordviz.views.regression.track import Track, change_sentence
from ordviz.views.scenario.controls import link_choice
from ordviz.views.state import State
from ordviz.views.wording import percent_tick, quoted

_HEIGHT = 340
_FEW_CURVES = 6


@dataclass(frozen=True)
class ProbabilitiesOptions:
    others: str = "typical"  # or "average", for the predictors that `at` does not hold
    cumulative: bool = False  # P(Y ≥ j) in place of P(Y = j)
    merge: Sequence[Any] | None = None  # adjacent answers to show as one
    refit: bool = False  # fit the merged answers afresh, which moves the other curves a little
    bands: bool | None = None
    place: Any = None  # where the curves are read off

    def __post_init__(self) -> None:
        one_of("others", self.others, ("typical", "average"))
        for name in ("cumulative", "refit", "bands"):
            one_of(name, getattr(self, name) or False, (False, True))


class Probabilities(LineView[ProbabilitiesOptions]):
    """The chance of each answer, or of that answer or a higher one, along one predictor. A fit
    has bands of uncertainty. Merge two answers, and the other curves stay where they were.
    """

    name, title, own = "probabilities", "Chances of each answer", ProbabilitiesOptions
    contextual = ("place",)

    @classmethod
    def suits(cls, model: Any) -> bool:
        return bool(model.predictors)

    @property
    def value(self) -> Any:
        return self.source

    @property
    def bands(self) -> bool:
        """By default not for many answers, whose bands turn to mud."""
        chosen = self.options.bands
        return len(self.model.categories) <= _FEW_CURVES if chosen is None else chosen

    @property
    def place(self) -> Any:
        """By default the middle of a number's range, or the first level."""
        if self.options.place is None:
            return self.track.along(0 if is_dotted(self.track) else 0.5)
        return self.track.on_axis(self.options.place)

    @cached_property
    def held(self) -> dict[str, Any]:
        averaged = self.options.others == "average"
        return held_values(self.model, self.predictor, self.at, typical=not averaged)

    @property
    def at(self) -> dict[str, Any]:
        """Averaging sets aside all but those that were held in the same call."""
        at = self.state.at
        if self.options.others != "average":
            return dict(at)
        names = self.state.options.get(self._KEPT_IN_AVERAGE, ())
        return {name: value for name, value in at.items() if name in names}

    _KEPT_IN_AVERAGE = name, "at", None

    def given(self, **options: Any) -> State:
        state = super().given(**options)
        kept = (
            {self._KEPT_IN_AVERAGE: tuple(state.at)} if options.get("others") == "average" else {}
        )
        return state.but(options=FrozenMapping({**state.options, **kept}))

    def settled(self) -> dict[str, Any]:
        """A fit has no sliders for its line, and so no window."""
        names = [name for name in self.option_names() if name != "window" or not self.is_fit]
        return {"window": None} | {name: self.setting(name) for name in names}

    def after(self, control: Control, value: Any) -> State:
        return control.set(value) if self.is_fit else super().after(control, value)

    def reset(self, home: State) -> State:
        state = super().reset(home)
        return state.but(lines=self.state.lines) if self.is_fit else state

    def draw(self, room: Room) -> Chart:
        width = room.width
        require_predictors(self.model, self.name)
        model, is_fit, bands, chosen = self.value, self.is_fit, self.bands, self.options
        averaged, cumulative, refit = chosen.others == "average", chosen.cumulative, chosen.refit
        if (averaged or refit) and not is_fit:
            raise DataError('A stated regression has no data for others="average" or refit=True.')
        track, place, held, span = (
            self.track,
            self.place,
            self.held,
            merged_span(model, chosen.merge),
        )
        drawn = drawn_curves(model, track, place, held, averaged, cumulative, span, refit)
        here = drawn.values.index(place)
        conditions = [f"with {held_phrase(model, held)}"] if held else []
        if averaged:
            who = f"{MOST_ROWS:,} people drawn from" if drawn.sampled else "everyone in"
            conditions.append(f"averaged over {who} the data")
        kind = "Bars" if is_dotted(track) else "Bands"
        notes = [_merge_sentence(drawn, refit) if span else _trend(track, drawn, cumulative)]
        notes += [f"Shown {', '.join(conditions)}."] if conditions else []
        notes += (
            [f"{kind}: {estimates.percent(model.level)} intervals."] if bands and is_fit else []
        )
        chart = Chart(room, _headline(track, drawn, here, cumulative), " ".join(notes))

        names = [f"{label} or higher" if cumulative else label for label in drawn.labels]
        if cumulative and (chart.narrow or max(text_width(name, 13) for name in names) > 130):
            names = [f"≥ {label}" for label in drawn.labels]
        names[-1] = drawn.labels[-1]
        top = 1.0 if cumulative else ceiling(model, span, float(drawn.upper.max()))
        title = "chance of this answer or a higher one" if cumulative else "chance of this answer"
        box = Box(66, chart.top + 26, width - 66 - names_room(names, chart.narrow), _HEIGHT)
        pad = box.width / len(track.levels) / 2 if track.levels else 0
        y = number_axis(0, top, title, most=6, grid=True, label=percent_tick)
        panel = chart.panel(box, track.axis(box.width, pad, pad), y)
        draw_chances(panel, track, drawn, bands and is_fit)
        draw_readout(panel, track, drawn, here, names)
        # Many curves cross too often for more than the likeliest to be told apart.
        label_values(
            panel, track, drawn, here, 14 if cumulative or len(names) <= _FEW_CURVES else 1
        )
        ends = [panel.pixel(0, share)[1] for share in drawn.shares[-1].tolist()]
        name_answers(chart, box, names, ends, drawn.colors)
        return chart

    def offer(self) -> list[Control]:
        kinds = {"each answer": False, "each answer or higher": True}
        controls = [
            *self.predictor_choice(),
            value_control(self.track, "place", "Read off at", *self.option("place")),
            *self.held_controls(self.held),
            Choice("cumulative", "Chance of", *self.option("cumulative"), kinds),
            *self._merge_choice(),
        ]
        if not self.is_fit:
            link = link_choice(self.line.link, lambda x: self.with_line(self.line.replace(link=x)))
            return [*controls, *line_sliders(self, "The line"), *cut_sliders(self), link]
        ways = {"held still": "typical", "averaged over the data": "average"}
        others = Choice("others", "Other predictors", *self.option("others"), ways)
        refits, shown = {"keep the fit": False, "fit again": True}, {"shown": True, "hidden": False}
        return [
            *controls,
            *[others] * (len(self.model.predictors) > 1),
            Choice("refit", "After merging", *self.option("refit"), refits, fold=MORE),
            Choice("bands", "Intervals", *self.option("bands"), shown, fold=MORE),
            *self.fit_choices(MORE),
        ]

    def _merge_choice(self) -> list[Control]:
        (merge, remerge), categories = self.option("merge"), self.value.categories
        merges = [*pairwise(categories), *filter(None, [merge])]
        options = {"none": None} | {" + ".join(map(str, each)): each for each in merges}
        return [Choice("merge", "Merge two answers", merge, remerge, options)] * (
            len(categories) > 2
        )


def _headline(track: Track, drawn: Drawn, here: int, cumulative: bool) -> str:
    shares, where = drawn.shares[here], track.phrase(drawn.values[here])
    k = len(shares) // 2 if cumulative else int(shares.argmax())
    if not cumulative:
        return (
            f"At {where} the likeliest answer is {quoted(drawn.labels[k])} ({percent(shares[k])})."
        )
    return f"At {where} the chance of {or_higher(drawn.labels, k)} is {percent(shares[k])}."


def _trend(track: Track, drawn: Drawn, cumulative: bool) -> str:
    k = most_changed(drawn.shares[-1] - drawn.shares[0])
    what = or_higher(drawn.labels, k) if cumulative else quoted(drawn.labels[k])
    ends = drawn.values[0], drawn.values[-1]
    return change_sentence(track, ends, what, drawn.shares[:, k].tolist())


def _merge_sentence(drawn: Drawn, refit: bool) -> str:
    if not refit:
        return "Merging takes out the dashed curves and leaves the others where they were."
    points = percent(drawn.moved, 1).rstrip("%")
    return f"Refitted after merging, the curves move by up to {points} percentage points."
