"""The options of the latent view, and where its line is gripped."""

from typing import Any, NamedTuple

import numpy as np

from ordviz.checks import one_of
from ordviz.core.links import get_link
from ordviz.drawing.steps import step_above, step_below
from ordviz.errors import DataError
from ordviz.models.regression.model import Regression
from ordviz.models.regression.shaped import Section, ShapedRegression, what_if_along
from ordviz.models.regression.stated import StatedRegression
from ordviz.views.checks import Window
from ordviz.views.memory import remembered
from ordviz.views.regression.options import (
    FEW_LEVELS,
    held_values,
    nothing_held,
    opening_predictor,
    track_of,
)
from ordviz.views.regression.track import Track
from ordviz.views.scene import Options

FREE, NO_INTERCEPT, FIRST_THRESHOLD = IDENTIFICATIONS = ("free", "no intercept", "first threshold")
MOST_PLACES = 6


class Grips(NamedTuple):
    """The position about which the line turns, and the one at which a slope shows most."""

    pivot: float
    far: float


def section_of(value: Any, predictor: str | None, at: Any) -> Section:
    """The stated regression on screen, along its predictor."""
    if not isinstance(value, StatedRegression):
        raise DataError(f"scenario must be a StatedRegression, not a {type(value).__name__}.")
    return Section(value, next(iter(value.ranges)) if predictor is None else predictor, at)


def grips_of(section: Section, identification: str) -> Grips:
    """The line turns about 0, unless that is out of sight and an intercept can make up for it."""
    model, track = section.model, Track(section.predictor)
    if isinstance(model, ShapedRegression):
        far = model.values[int(np.abs(np.subtract(model.shape, model.shape[0])).argmax())]
        return Grips(track.low, track.position(far))
    at_zero = track.low <= 0 <= track.high or identification == NO_INTERCEPT
    pivot = 0.0 if at_zero else track.along(0.5)
    nearer_top = track.high - pivot < (pivot - track.low) / 2
    return Grips(pivot, track.low if nearer_top else track.high)


def identified(value: StatedRegression, identification: str) -> StatedRegression:
    if one_of("identification", identification, IDENTIFICATIONS) == FREE:
        return value
    return value.identified(intercept=identification == FIRST_THRESHOLD)


def checked_places(track: Track, places: Any) -> list[Any]:
    if not isinstance(places, list | tuple) or not 1 <= len(places) <= MOST_PLACES:
        raise DataError(
            f"places must be a list of 1 to {MOST_PLACES} values of {track.name}, not {places!r}."
        )
    return [track.on_axis(place) for place in places]


def is_as_fitted(model: Any, value: StatedRegression, predictor: str | None, at: Any) -> bool:
    """Whether a what-if copy still gives the fit's probabilities."""
    if not isinstance(model, Regression):
        return False
    fitted = _fitted_line(model, predictor, tuple(held_values(model, predictor, at).items()))
    if (fitted.link, len(fitted.thresholds)) != (value.link, len(value.thresholds)):
        return False
    track = Track(next(iter(fitted.predictors.values())))
    positions = np.linspace(track.low, track.high, 3)
    cuts = []
    for line in (fitted, value):
        location, scale = section_of(line, predictor, at).at(positions)
        cuts.append(np.arctan(np.subtract.outer(line.thresholds, location) / scale))
    return bool(np.abs(cuts[0] - cuts[1]).max() < 1e-7)


@remembered
def _fitted_line(
    model: Regression, predictor: str | None, held: tuple[Any, ...], *places: Any
) -> StatedRegression:
    values = [] if predictor is None else track_of(model, predictor).grid(*places)
    return what_if_along(model, predictor, dict(held), values)


def _opening_places(model: Any, options: Options) -> list[Any] | None:
    """Each of a few levels, or else three values well apart."""
    if options["predictor"] is None:
        return None
    track = track_of(model, options["predictor"])
    if track.levels and len(track.levels) <= FEW_LEVELS:
        return list(track.levels)
    return [track.along(share) for share in ((0, 0.5, 1) if track.levels else (0.1, 0.5, 0.9))]


def _what_if_line(model: Any, options: Options) -> StatedRegression | None:
    """A fit's line, to be changed at will; or None where a stated model is itself on screen."""
    predictor = options["predictor"]
    identification = one_of("identification", options["identification"], IDENTIFICATIONS)
    if not isinstance(model, Regression):
        return None if identification == FREE else identified(model, identification)
    held = tuple(held_values(model, predictor, options["at"]).items())
    places = (
        [] if predictor is None else checked_places(track_of(model, predictor), options["places"])
    )
    return identified(_fitted_line(model, predictor, held, *places), identification)


def latent_window(model: Any, options: Options) -> Window:
    """The stretch of the latent axis that holds every threshold, and a curve at any place."""
    value = model if options.get("scenario") is None else options["scenario"]
    held = held_values(model, options["predictor"], options["at"])
    section = section_of(value, options["predictor"], held)
    track = Track(section.predictor)
    location, scale = section.at(np.array([track.position(x) for x in track.grid()]))
    tails = get_link(value.link).quantile(np.array([[0.004], [0.996]]))
    cuts = np.array([cut for cut in value.thresholds if abs(cut) < np.inf])
    reach = (location + scale * tails).ravel()
    ends = np.concatenate([reach, cuts - np.median(scale) / 2, cuts + np.median(scale) / 2])
    unit = 10.0 ** np.floor(np.log10(np.ptp(ends) / 30))
    return step_below(ends.min(), unit), step_above(ends.max(), unit)


def stated_window(model: Any, options: Options) -> Window | None:
    """What a stated model's sliders span. A fit has none."""
    return None if isinstance(model, Regression) else latent_window(model, options)


LATENT_OPTIONS = {
    "predictor": opening_predictor,
    "at": nothing_held,
    "places": _opening_places,
    "identification": FREE,
    "scenario": _what_if_line,
    "window": latent_window,
    "points": 0,
    "seed": 0,
}
