"""Controls for the parts of a stated regression: its line, spread, thresholds and origin."""

from collections.abc import Callable
from typing import Any

from ordviz.drawing.steps import latent_step, round_step
from ordviz.drawing.text import decimals_for, number, shorten
from ordviz.models.regression.shaped import Section, ShapedRegression
from ordviz.views.checks import checked_window
from ordviz.views.controls import Choice, Control, Slider
from ordviz.views.regression.latent import slope_number
from ordviz.views.regression.latent_options import (
    FIRST_THRESHOLD,
    FREE,
    NO_INTERCEPT,
    grips_of,
    identified,
    section_of,
)
from ordviz.views.regression.options import held_values
from ordviz.views.regression.track import Track
from ordviz.views.scenario import parts as latent
from ordviz.views.scene import Scene
from ordviz.views.wording import latent_number

_IDENTIFICATIONS = {
    "nothing": FREE,
    "the intercept": NO_INTERCEPT,
    "the first threshold": FIRST_THRESHOLD,
}


def section_on(scene: Scene) -> Section:
    predictor = scene.options["predictor"]
    held = held_values(scene.model, predictor, scene.options["at"])
    return section_of(scene.value, predictor, held)


def line_sliders(scene: Scene, fold: str = "") -> list[Control]:
    """The slope, height and spread of the line, and how the spread changes along it."""
    section, fixed = section_on(scene), scene.options.get("identification", FREE)
    window = low, high = checked_window(scene.options["window"])
    track, (pivot, far) = Track(section.predictor), grips_of(section, fixed)
    middle = grips_of(section, FREE).pivot
    near_value, far_value = (track.levels[int(x)] if track.levels else x for x in (middle, far))
    lever, step = float(section.terms(far)[0] - section.terms(pivot)[0]), latent_step(window)

    def access(part: str, read: Callable[[Section], Any], about: float) -> tuple[Any, Any]:
        return (
            lambda scene: float(read(section_on(scene))),
            lambda scene, x: scene.with_value(section_on(scene).moved(about, **{part: x})),
        )

    def write_slope(slope: float) -> str:
        if isinstance(section.model, ShapedRegression):
            ends = (shorten(track.write(value), 80, 13) for value in (near_value, far_value))
            return f"Rise from {' to '.join(ends)}: {slope_number(slope, section, window)}"
        return f"Slope: {slope_number(slope, section, window)} per unit"

    sliders: list[Control] = []
    if lever:
        ends = [(low - high) / abs(lever), (high - low) / abs(lever)]
        if not track.low <= pivot <= track.high:
            # Turning about a distant 0, most slopes would throw the line out of sight.
            ends = sorted((end - section.base) / lever for end in window)
        slopes = ends[0], ends[1], round_step((ends[1] - ends[0]) / 140)
        turn = access("slope", lambda s: s.slope, pivot)
        sliders.append(Slider("slope", "Slope", *turn, *slopes, write_slope, fold=fold))
    place = f" at {shorten(track.write(near_value), 110, 13)}" if lever else ""
    if fixed != NO_INTERCEPT:
        alone = len(scene.value.ranges) == 1 and section.terms(pivot)[0] == 0
        name = "Intercept" if alone else f"Height of the line{place}"
        sliders.append(
            Slider(
                "intercept",
                name,
                *access("height", lambda s: s.at(middle)[0], middle),
                *(low, high, step),
                lambda height: f"{name}: {latent_number(height, window)}",
                fold=fold,
            )
        )
    sliders.append(
        Slider(
            "spread",
            "Spread",
            *access("spread", lambda s: s.at(middle)[1], middle),
            *(2 * (fine := round_step(step / 2)), (high - low) / 2.5, fine),
            lambda spread: (
                f"Spread σ{place * bool(section.scale_slope)}: {latent_number(spread, window)}"
            ),
            fold=fold,
        )
    )
    if lever:
        run = 1 if isinstance(section.model, ShapedRegression) else track.high - track.low
        # The model holds σ at 0, which must stay a number however far away that is.
        most = min(2.5 / run, 200 / max(abs(section.terms(middle)[1]), 1e-9))
        sliders.append(
            Slider(
                "scale",
                "Change in spread",
                *access("scale_slope", lambda s: s.scale_slope, middle),
                *(-most, most, round_step(most / 50)),
                lambda x: f"Change in spread (slope of log σ): {number(x, decimals_for(5 / run))}",
                fold=fold or latent.MORE,
            )
        )
    return sliders


def threshold_sliders(scene: Scene) -> list[Control]:
    """Each threshold that is not fixed at 0."""
    sliders = latent.threshold_sliders(scene)
    return sliders[scene.options.get("identification") == FIRST_THRESHOLD :]


def identification_choice() -> Choice:
    """Move the origin. The window moves with it, so only the numbers on the axis change."""

    def put(scene: Scene, identification: str) -> Scene:
        value = identified(scene.value, identification)
        shift = value.intercept - scene.value.intercept
        window = tuple(end + shift for end in scene.options["window"])
        return scene.with_value(value).with_options(identification=identification, window=window)

    def get(scene: Scene) -> str:
        return scene.options["identification"]

    return Choice("identification", "Identification: fix at 0", get, put, _IDENTIFICATIONS)
